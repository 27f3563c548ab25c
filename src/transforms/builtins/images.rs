//! Optimises the image functions, and tells the user how images are passed.
//!
//! In `sources/images.cl` each read or write begins by loading the image's header and decoding its format.
//! The optimiser would share that work only where one use dominates another.

use std::collections::{HashMap, HashSet};

use inkwell::module::Module;

use super::mangle::Symbol;
use crate::common::diagnostic::{Cause, Diagnostic, Error, Severity};
use crate::description::abi::ArgumentKind;
use crate::description::device::Abilities;
use crate::llvm::{Builder, CallGraph, Function, ModuleExt, Value};
use crate::transforms::launch::parameters;
use crate::transforms::legalize::calls;
use crate::transforms::optimizer::Optimizer;
use crate::transforms::passes;

const HEADER: &str = "__radeon_image_header";
const FORMAT: &str = "__radeon_image_format";

pub(crate) fn is_image_function(symbol: Symbol<'_>) -> bool {
    symbol.parameters.contains("ocl_image") || symbol.name == "__translate_sampler_initializer"
}

/// Inlines everything that uses an image, so that constant samplers fold, and makes each kernel load a
/// header and decode a format once.
pub(crate) fn share_formats(target: &Optimizer, module: &Module<'_>) -> Result<(), Error> {
    let named = |name| (module.definitions().into_iter()).find(|it| it.name() == name);
    let Some(header) = named(HEADER) else {
        return Ok(());
    };
    let graph = CallGraph::new(module);
    calls::within_inlining_limit(target, &graph, |_| true)?;
    let mut users = HashSet::from([header]);
    for function in graph.bottom_up() {
        if !function.is_entry() && graph.callees(function).iter().any(|it| users.contains(it)) {
            users.insert(function);
            calls::force_inlining(function);
        }
    }
    // The helpers stay calls for now: they are simplified once, and inlined with constant arguments.
    let builtins = header.calls().into_iter().map(|it| it.block().function());
    let helpers = builtins.flat_map(|it| graph.reachable(it));
    let helpers: HashSet<_> = helpers.map(Value::name).collect();
    passes::run(target, module, "always-inline,globaldce,function(sroa)")?;

    // Loading the header before any pixel is written avoids a read-after-write hazard. A format takes many
    // registers, so one that is used once is not hoisted.
    for (name, least_calls) in [(HEADER, 1), (FORMAT, 2)] {
        named(name).inspect(|&function| call_at_entry(function, least_calls));
    }
    let functions = module.definitions().into_iter();
    (functions.filter(|it| helpers.contains(&it.name()))).for_each(calls::force_inlining);
    Ok(())
}

/// Hoists the calls of `function` on one argument into the entry block, if there are at least
/// `least_calls`.
fn call_at_entry(function: Function, least_calls: usize) {
    let callers = function.calls().into_iter().map(|it| it.block().function());
    for caller in callers.collect::<HashSet<_>>() {
        let mut calls = caller.instructions();
        calls.retain(|it| it.callee() == Some(function));
        let mut counts = HashMap::new();
        for call in &calls {
            *counts.entry(call.operand(0)).or_insert(0) += 1;
        }
        let entry_end = caller.blocks()[0].instructions().pop();
        let mut shared = HashMap::new();
        for call in calls {
            let argument = call.operand(0);
            let is_known = !argument.is_instruction() || argument.is_in_entry_block();
            if !is_known || counts[&argument] < least_calls {
                continue;
            }
            let first = *shared.entry(argument).or_insert_with(|| {
                let place = entry_end.filter(|_| !call.is_in_entry_block());
                let builder = Builder::before(place.unwrap_or(call));
                builder.call_value(*function, function.value_type(), &[argument])
            });
            call.replace(first);
        }
    }
}

/// Notes the arguments of each kernel that a host must pass differently from OpenCL's way.
pub(crate) fn note_arguments(target: &Optimizer, module: &Module<'_>) -> Vec<Diagnostic> {
    if !target.can(Abilities::MEMORY_OPS) {
        return Vec::new();
    }
    let note = |kernel: Function| {
        let layout = parameters::layout(kernel, module, target.processor().abi()).ok()?;
        let clause = |(kind, noun, passed)| {
            let arguments = layout.arguments().iter().enumerate();
            let names: Vec<_> = (arguments.filter(|(_, it)| it.kind() == kind))
                .map(|(index, it)| match it.name() {
                    "" => index.to_string(),
                    name => format!("`{name}`"),
                })
                .collect();
            let plural = if names.len() > 1 { "s" } else { "" };
            (!names.is_empty()).then(|| format!("the {noun}{plural} {} {passed}", names.join(", ")))
        };
        let kinds = [
            (ArgumentKind::Image, "image", "in a buffer with a header"),
            (ArgumentKind::Sampler, "sampler", "in 32 bits"),
        ];
        let clauses: Vec<_> = kinds.into_iter().filter_map(clause).collect();
        (!clauses.is_empty()).then(|| {
            let message = format!(
                "the texture units are not used: pass {}",
                clauses.join(", and ")
            );
            Diagnostic::new(Severity::Note, Cause::Images, message).in_kernel(kernel.name())
        })
    };
    module.kernels().into_iter().filter_map(note).collect()
}
