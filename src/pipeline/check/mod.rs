//! Finds what the device or its back end cannot compile, so that the user gets every error at once, and
//! LLVM does not abort.
//!
//! - `sizes`: types and data too large to optimise. This runs first.
//! - `arithmetic`, `atomics`, `calls`, `graphics`, `memory`, `operations`: single instructions.
//! - `foreign`: intrinsics and inline assembly for another chip.
//! - `resources`: a kernel's work-group size, registers and memory, in the IR and in the object.
//! - `machine_code`: verifies the object's instructions.
//!
//! This file applies the checks to everything that each kernel reaches.

mod arithmetic;
mod atomics;
mod calls;
mod foreign;
mod graphics;
mod machine_code;
mod memory;
mod operations;
mod resources;
mod sizes;

use std::collections::{HashMap, HashSet};

use inkwell::module::Module;

pub(super) use foreign::is_deferred;
pub(crate) use machine_code::of_code;
pub(crate) use resources::of_object;
pub(crate) use sizes::within_limits;

use crate::common::diagnostic::{Cause, Diagnostic};
use crate::llvm::{CallGraph, Function, ModuleExt};
use crate::transforms::target::Target;

pub(super) fn of_module(target: &Target, module: &Module<'_>) -> Vec<Diagnostic> {
    let graph = CallGraph::new(module);
    let recursive = graph.recursive();
    let functions = module.definitions();
    let own: HashMap<_, _> = functions
        .iter()
        .map(|&function| (*function, of_function(target, function, &recursive)))
        .collect();

    let mut findings = Vec::new();
    for &root in functions
        .iter()
        .filter(|function| function.is_entry() || !function.is_internal())
    {
        let reachable = graph.reachable(root);
        let mut of_root = resources::of_entry(target, root, &reachable);
        of_root.extend(graphics::of_tables(target, root, &reachable));
        for global in &reachable {
            of_root.extend(own.get(global).into_iter().flatten().cloned());
            of_root.extend(
                global
                    .is_variable()
                    .then(|| memory::of_variable(target, *global))
                    .flatten(),
            );
        }
        // Report each message once for a kernel. The first has the earliest line.
        let mut said = HashSet::new();
        of_root.retain(|finding| said.insert(finding.message().to_owned()));
        let place = |finding: Diagnostic| match finding.location() {
            Some(_) => finding,
            None => finding.at(root.location()),
        };
        findings.extend(of_root.into_iter().map(place).map(|finding| {
            if root.is_entry() {
                finding.in_kernel(root.name())
            } else {
                finding
            }
        }));
    }
    if !target.settings().relocatable && !functions.iter().any(|function| function.is_entry()) {
        findings.push(Diagnostic::warning(
            Cause::Input,
            "the program has no kernel and no shader",
        ));
    }
    findings
}

fn of_function(
    target: &Target,
    function: Function,
    recursive: &HashSet<Function>,
) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for instruction in function.instructions() {
        let found = [
            calls::of_instruction(
                target,
                instruction,
                recursive.contains(&function).then_some(recursive),
            ),
            memory::of_instruction(target, instruction),
            atomics::of_instruction(target, instruction),
            operations::of_instruction(target, instruction),
            foreign::of_instruction(target, instruction),
            graphics::of_instruction(target, instruction),
            arithmetic::of_instruction(target, instruction),
        ];
        findings.extend(
            found
                .into_iter()
                .flatten()
                .map(|finding| finding.at(instruction.location())),
        );
    }
    findings.extend(operations::of_control_flow(target, function));
    findings.extend(operations::of_shader_arguments(target, function));
    findings.extend(memory::of_constant_reads(target, function));
    let mut said = HashSet::new();
    findings.retain(|finding| said.insert(finding.message().to_owned()));
    findings
}
