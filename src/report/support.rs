//! What the compiler supports on a subtarget. Several reports include this.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::table::{field, listed, section, size};
use crate::description::abi::ScalarType;
use crate::description::device::ExecutionMode;
use crate::description::subtarget::{Limit, Operation, Subtarget};

/// What `compile` does for a device, with the default back end.
#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct PipelineFacts {
    /// `hardware`, `software` or `unsupported`, by operation.
    operations: BTreeMap<&'static str, &'static str>,
    /// The runtime requirement of each operation that Mesa cannot launch.
    needs: BTreeMap<&'static str, &'static str>,
    /// OpenCL C extensions.
    extensions: Vec<&'static str>,
    /// Sizes are in bytes.
    limits: BTreeMap<&'static str, u32>,
    /// `flushed`, `kept` or `selectable`, for each type of float that is not refused.
    subnormals: BTreeMap<&'static str, &'static str>,
    /// Whether llvm.fmuladd on floats rounds once where subnormals are kept.
    fuses_multiply_add: bool,
}

impl From<&Subtarget> for PipelineFacts {
    fn from(gpu: &Subtarget) -> Self {
        let operations = || Operation::ALL.iter().copied();
        let subnormals = |&ty: &ScalarType| Some((ty.name(), gpu.subnormals(ty)?.name()));
        Self {
            operations: operations()
                .map(|it| (it.name(), gpu.support(it).name()))
                .collect(),
            needs: operations()
                .filter_map(|it| Some((it.name(), gpu.need(it)?.name())))
                .collect(),
            extensions: gpu.extensions().map(|it| it.name()).collect(),
            limits: Limit::ALL
                .iter()
                .map(|&it| (it.name(), gpu.limit(it)))
                .collect(),
            subnormals: ScalarType::ALL.iter().filter_map(subnormals).collect(),
            fuses_multiply_add: gpu.fuses_multiply_add(),
        }
    }
}

/// The word for an operation's execution mode in text reports.
pub(super) fn verdict(mode: ExecutionMode) -> &'static str {
    match mode {
        ExecutionMode::Hardware => "native",
        ExecutionMode::Software => "emulated",
        ExecutionMode::Unsupported => "refused",
    }
}

/// Lists the operations by the mode that `support` gives each.
pub(super) fn write_operations(
    f: &mut fmt::Formatter<'_>,
    support: impl Fn(Operation) -> ExecutionMode,
) -> fmt::Result {
    ExecutionMode::ALL.iter().rev().try_for_each(|&mode| {
        let operations = Operation::ALL.iter().filter(|&&it| support(it) == mode);
        field(f, verdict(mode), listed(operations))
    })
}

pub(super) fn write(f: &mut fmt::Formatter<'_>, gpu: &Subtarget) -> fmt::Result {
    let facts = PipelineFacts::from(gpu);
    section(f, "What compiles")?;
    field(
        f,
        "target",
        format_args!("{}, processor {}", gpu.triple(), gpu.processor()),
    )?;
    write_operations(f, |operation| gpu.support(operation))?;
    let needs = facts
        .needs
        .iter()
        .map(|(operation, need)| format!("{operation} (needs {need})"));
    field(f, "not in Mesa", listed(needs))?;
    field(f, "extensions", listed(&facts.extensions))?;
    let subnormals = facts
        .subnormals
        .iter()
        .map(|(ty, treatment)| format!("{ty} {treatment}"));
    field(f, "subnormals", listed(subnormals))?;
    let rounding = match facts.fuses_multiply_add {
        true => "rounds once where subnormals are kept",
        false => "rounds twice",
    };
    field(f, "multiply-add", rounding)?;

    section(f, "Limits")?;
    let (items, default) = (
        gpu.limit(Limit::WorkGroupSize),
        gpu.default_work_group_size(),
    );
    field(
        f,
        "work-group",
        format_args!("{items} work-items; default {default}"),
    )?;
    for (label, limit, whose) in [
        ("local memory", Limit::LocalMemory, "work-group"),
        ("private memory", Limit::PrivateMemory, "work-item"),
        ("constant data", Limit::ConstantData, "program"),
        ("arguments", Limit::Arguments, "kernel"),
    ] {
        field(
            f,
            label,
            format_args!("{} a {whose}", size(gpu.limit(limit))),
        )?;
    }
    let [lanes, bits] = [Limit::VectorLanes, Limit::IntegerBits].map(|it| gpu.limit(it));
    field(
        f,
        "types",
        format_args!("vectors of {lanes} lanes, integers of {bits} bits"),
    )
}
