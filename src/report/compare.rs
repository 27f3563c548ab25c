//! `compare`

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::facts::{DeviceFacts, ability_names, capability_names};
use super::support;
use super::table::{Table, field, listed, section, size};
use crate::description::device::{Abilities, Capability, Chip, ExecutionMode};
use crate::description::subtarget::{CommonGround, Limit, Operation, Subtarget};

/// Several devices, and what they have in common.
#[derive(Debug, Serialize, JsonSchema)]
pub struct CompareReport {
    devices: Vec<DeviceFacts>,
    common: Common,
    #[serde(skip)]
    table: Table,
    #[serde(skip)]
    gpus: Vec<Subtarget>,
}

/// What one kernel may rely on.
#[derive(Debug, Serialize, JsonSchema)]
struct Common {
    /// In hardware on all.
    hardware: Vec<&'static str>,
    /// Supported on all, and in software on at least one.
    software: Vec<&'static str>,
    /// What LLVM can emit for all.
    abilities: Vec<String>,
    min_wavefront_size: u32,
    max_wavefront_size: u32,
    max_work_group_size: u32,
    local_memory_per_group: u32,
}

impl CompareReport {
    /// `None` if there are no devices. With `all`, the text also shows the rows that are the same
    /// for every device.
    pub fn new(gpus: &[Subtarget], all: bool) -> Option<Self> {
        let ground = CommonGround::of(gpus)?;
        let common = Common {
            hardware: capability_names(ground.hardware()),
            software: capability_names(ground.supported() - ground.hardware()),
            abilities: ability_names(ground.abilities()),
            min_wavefront_size: ground.min_wavefront_size(),
            max_wavefront_size: ground.max_wavefront_size(),
            max_work_group_size: ground.max_work_group_size(),
            local_memory_per_group: ground.local_memory_per_group(),
        };

        Some(CompareReport {
            devices: gpus.iter().map(Into::into).collect(),
            common,
            table: side_by_side(gpus, all),
            gpus: gpus.into(),
        })
    }
}

impl fmt::Display for CompareReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let common = &self.common;
        self.table.fmt(f)?;
        section(f, "In common")?;
        support::write_operations(f, |operation| {
            let modes = self.gpus.iter().map(|gpu| gpu.support(operation));
            modes.fold(ExecutionMode::Hardware, Ord::min)
        })?;
        let (most, multiple) = (common.max_work_group_size, common.max_wavefront_size);
        field(
            f,
            "work-group",
            format_args!("at most {most} work-items, best a multiple of {multiple}"),
        )?;
        field(f, "local memory", size(common.local_memory_per_group))?;
        field(f, "LLVM can emit", listed(&common.abilities))?;
        field(f, "AMDIL hardware", listed(&common.hardware))?;
        field(f, "AMDIL software", listed(&common.software))
    }
}

fn side_by_side(gpus: &[Subtarget], all: bool) -> Table {
    let mut table = Table::new(
        [""].into_iter()
            .chain(gpus.iter().map(Subtarget::device_name)),
    );
    let mut row = |label: &str, always: bool, cell: &dyn Fn(&Subtarget, Chip) -> String| {
        let cells: Vec<_> = gpus
            .iter()
            .map(|gpu| cell(gpu, gpu.nearest_chip()))
            .collect();
        if always || cells.iter().any(|cell| *cell != cells[0]) {
            table.row([label.to_owned()].into_iter().chain(cells));
        }
    };
    row("generation", true, &|_, chip| chip.generation().to_string());
    row("ISA", true, &|_, chip| chip.isa().to_string());
    row("compute units", true, &|_, chip| {
        super::facts::compute_units(chip)
    });
    row("wavefront", true, &|_, chip| {
        super::facts::wavefront_size(chip)
    });
    row("local memory", true, &|_, chip| {
        size(chip.local_memory_per_group())
    });
    row("pointer bits", true, &|gpu, _| {
        if gpu.is_64bit() { "64" } else { "32" }.into()
    });
    row("processor", true, &|_, chip| chip.processor().to_string());
    row("private memory", true, &|gpu, _| {
        size(gpu.limit(Limit::PrivateMemory))
    });
    for &operation in Operation::ALL {
        row(operation.name(), all, &|gpu, _| {
            support::verdict(gpu.support(operation)).into()
        });
    }
    for &capability in Capability::ALL {
        row(&format!("AMDIL {capability}"), all, &|gpu, _| {
            gpu.mode(capability).to_string()
        });
    }
    for (name, ability) in Abilities::all().iter_names() {
        let emits = |chip: Chip| {
            if chip.processor().abilities().contains(ability) {
                "yes"
            } else {
                "no"
            }
        };
        row(
            &format!("LLVM emits {}", name.to_lowercase()),
            all,
            &|_, chip| emits(chip).into(),
        );
    }
    table
}
