//! Links a program's units, and what it needs from the user's libraries and from those of built-ins.

use std::collections::HashMap;

use inkwell::module::Module;

use super::optimizer::Optimizer;
use super::upgrade::{self, ModuleRole};
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::llvm::{self, Linkage, ModuleExt, diagnostics};
use crate::object::functions::KERNEL_TWIN;

/// Links the whole of each unit into `program`.
pub(crate) fn units<'ctx>(
    program: Module<'ctx>,
    units: Vec<Module<'ctx>>,
) -> Result<Module<'ctx>, Error> {
    let (mut definers, mut errors) = (HashMap::new(), Vec::new());
    for unit in &units {
        for global in defined_globals(unit) {
            let name = global.name();
            // A C99 `inline` function belongs to its unit, and another may have one of that name.
            if global.linkage() == Linkage::LLVMAvailableExternallyLinkage {
                global.make_internal();
            } else if global.linkage() == Linkage::LLVMExternalLinkage
                && !name.starts_with(KERNEL_TWIN)
                && let Some(first) = definers.insert(name.clone(), unit.label())
            {
                let message = format!(
                    "`{name}` is defined twice: in {first} and in {}",
                    unit.label()
                );
                let help = "keep one definition, or make them `static`";
                errors.push(Diagnostic::error(Cause::Link, message).with_help(help));
            }
        }
    }
    Error::unless_clean(errors)?;
    (units.into_iter()).try_for_each(|unit| link_in(&program, unit))?;
    Ok(program)
}

/// Links the user's libraries. They may use each other in any order.
pub(crate) fn libraries(target: &Optimizer, module: &Module<'_>) -> Result<(), Error> {
    let mut units = target.settings.libraries.iter();
    let load = |unit| upgrade::load(target, module.get_context(), unit, ModuleRole::Library);
    let Some(all) = units.next().map(load).transpose()? else {
        return Ok(());
    };
    for unit in units {
        let library = load(unit)?;
        // Weak definitions are all kept, and give way to those that are there already.
        relink(&library, Linkage::LLVMWeakODRLinkage);
        link_in(&all, library)?;
    }
    relink(&all, Linkage::LLVMLinkOnceODRLinkage);
    link_in(module, all)
}

/// Links what `module` needs of `bitcode`, which was made for its target.
pub(super) fn by_need(module: &Module<'_>, name: &str, bitcode: &[u8]) -> Result<(), Error> {
    edited_by_need(module, name, bitcode, |_| ())
}

/// As [`by_need`], after applying `edit` to the library.
pub(super) fn edited_by_need(
    module: &Module<'_>,
    name: &str,
    bitcode: &[u8],
    edit: impl FnOnce(&Module<'_>),
) -> Result<(), Error> {
    let library = llvm::parse(module.get_context(), name, bitcode)
        .map_err(|message| Diagnostic::error(Cause::Crash, message))?;
    edit(&library);
    relink(&library, Linkage::LLVMLinkOnceODRLinkage);
    link_in(module, library)
}

/// Refuses calls whose type does not match the callee's. They are valid IR, which the optimiser would treat
/// as unreachable.
pub(crate) fn check_calls(module: &Module<'_>) -> Result<(), Error> {
    let mut errors = Vec::new();
    for function in module.definitions() {
        for call in function.calls() {
            if call.called_type() != function.value_type() {
                let message = format!(
                    "`{}` is called as `{}` but defined as `{}`",
                    function.name(),
                    call.called_type(),
                    function.value_type()
                );
                errors.push(
                    Diagnostic::error(Cause::Link, message)
                        .at(call.location())
                        .with_help("make the declaration match the definition"),
                );
            } else if !function.is_entry() {
                call.set_call_convention(function.convention());
            }
        }
    }
    Error::unless_clean(errors).map(drop)
}

/// Gives every external definition `linkage`. The linker takes a `linkonce` one only if it is used.
fn relink(library: &Module<'_>, linkage: Linkage) {
    for global in defined_globals(library).filter(|it| !it.is_internal()) {
        global.set_linkage(linkage);
    }
}

fn defined_globals(module: &Module<'_>) -> impl Iterator<Item = llvm::Value> {
    let functions = module.functions().into_iter().map(|function| *function);
    let globals = functions.chain(module.variables()).chain(module.aliases());
    globals.filter(|global| !global.is_declaration())
}

fn link_in<'ctx>(module: &Module<'ctx>, library: Module<'ctx>) -> Result<(), Error> {
    let (linked, mut messages) = diagnostics::capture(module.get_context(), Cause::Link, || {
        module.link_in(library)
    });
    if !linked && !messages.iter().any(Diagnostic::is_error) {
        messages.push(Diagnostic::error(Cause::Link, "a library does not link"));
    }
    Error::unless_clean(messages).map(drop)
}
