//! `list`

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::facts::ChipFacts;
use super::table::{Table, size};
use crate::description::device::{Capabilities, Chip};
use crate::description::subtarget::Subtarget;

/// The chips that pass the filters.
#[derive(Debug, Serialize, JsonSchema)]
pub struct ListReport {
    chips: Vec<ChipFacts>,
    #[serde(skip)]
    table: Table,
}

impl ListReport {
    /// These chips, in this order.
    pub fn new(chips: &[Chip]) -> Self {
        let mut table = Table::new([
            "chip",
            "generation",
            "ISA",
            "units",
            "wavefront",
            "local",
            "doubles",
            "processor",
        ]);
        for &chip in chips {
            let doubles = Subtarget::from(chip)
                .hardware()
                .contains(Capabilities::DOUBLE_OPS);
            table.row([
                chip.to_string(),
                chip.generation().to_string(),
                chip.isa().to_string(),
                super::facts::compute_units(chip),
                super::facts::wavefront_size(chip),
                size(chip.local_memory_per_group()),
                if doubles { "yes" } else { "no" }.to_string(),
                chip.processor().to_string(),
            ]);
        }
        ListReport {
            chips: chips.iter().copied().map(Into::into).collect(),
            table,
        }
    }
}

impl fmt::Display for ListReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.table.fmt(f)
    }
}
