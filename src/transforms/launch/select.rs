//! Restricts a program to the kernels that were asked for.

use std::collections::HashSet;

use inkwell::module::Module;

use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::llvm::{CallGraph, Function, ModuleExt};
use crate::transforms::optimizer::Optimizer;
use crate::transforms::passes;

/// Drops the other entry points, and everything that only they use. An entry point that a chosen kernel
/// calls stays until it is inlined.
pub(crate) fn keep_chosen(target: &Optimizer, module: &Module<'_>) -> Result<(), Error> {
    let wanted = &target.settings.kernels;
    if wanted.is_empty() {
        return Ok(());
    }
    let entries = module.definitions().into_iter().filter(|it| it.is_entry());
    let entries: Vec<_> = entries.collect();
    let names: Vec<_> = entries.iter().map(|entry| entry.name()).collect();
    let unknown = wanted.iter().filter(|name| !names.contains(name));
    Error::unless_clean(unknown.map(|name| no_such_kernel(name, &names)).collect())?;

    let graph = CallGraph::new(module);
    let (chosen, others): (Vec<Function>, _) =
        (entries.into_iter()).partition(|entry| wanted.contains(&entry.name()));
    others.iter().for_each(|entry| entry.make_internal());
    let used: HashSet<_> = chosen.iter().flat_map(|&it| graph.reachable(it)).collect();
    let unused = module
        .variables()
        .into_iter()
        .filter(|it| !used.contains(it));
    for variable in unused.filter(|it| !it.is_declaration() && !target.settings.relocatable) {
        variable.make_internal();
    }
    module.drop_annotations();
    passes::run(target, module, "globaldce")
}

fn no_such_kernel(name: &str, known: &[String]) -> Diagnostic {
    let message = format!("the program has no kernel `{}`", name.escape_debug());
    let known: Vec<_> = known
        .iter()
        .map(|it| it.escape_debug().to_string())
        .collect();
    Diagnostic::error(Cause::Request, message).with_help(match known.is_empty() {
        true => "it has none at all".into(),
        false => format!("it has {}", known.join(", ")),
    })
}
