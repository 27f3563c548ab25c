//! OpenCL's built-in functions. No one library has them all, and all correct, so several providers are
//! tried in order.
//!
//! The providers:
//! - `queries`: the work-item functions, which `work_item` builds for each back end.
//! - `synchronization`: barriers and fences.
//! - `copies`: copies between local and global memory.
//! - `sources`: built-ins written in OpenCL C.
//! - `intrinsics`: built-ins that are LLVM intrinsics.
//! - `overloads`: built-ins defined by another overload of the same name.
//! - `libclc`: the rest, with the corrections in `patches`.
//! - `overloads` again, for what an older libclc lacks.
//!
//! The other parts:
//! - `folds`: limits how the optimiser folds calls of built-ins.
//! - `expansions`: expands intrinsics after the optimiser.
//! - `images`: optimises the image functions.
//! - `media`: the semantics of AMD's byte and bit-field instructions.
//! - `mangle`: parses and builds mangled names.
//! - `tests`: checks that every built-in that clang declares is provided.

mod copies;
pub(crate) mod expansions;
mod folds;
pub(crate) mod images;
pub(crate) mod intrinsics;
pub(crate) mod libclc;
pub(crate) mod mangle;
pub(crate) mod media;
mod overloads;
mod patches;
mod queries;
mod sources;
mod synchronization;
#[cfg(test)]
mod tests;
pub(crate) mod work_item;

use std::collections::HashSet;

use inkwell::module::Module;

use super::optimizer::Optimizer;
use super::{soft_float, upgrade};
use crate::common::diagnostic::Error;
use crate::description::device::Abilities;
use crate::llvm::{Builder, Function, Linkage, ModuleExt, Value};
use mangle::{DOUBLE, HALF, Symbol};

/// Defines those of the named functions that it has, or replaces their calls. The names are sorted.
type Provider = fn(&Optimizer, &Module<'_>, &[String]) -> Result<(), Error>;

/// The first that has a function provides it.
const PROVIDERS: &[Provider] = &[
    queries::provide,
    synchronization::provide,
    copies::provide,
    sources::provide,
    intrinsics::provide,
    soft_float::define_conversions,
    overloads::provide,
    libclc::provide,
    overloads::complete,
];

/// Provides the built-ins that `module` calls, and those that they call in turn.
pub(crate) fn provide(target: &Optimizer, module: &Module<'_>) -> Result<(), Error> {
    let own = module.definitions().iter().map(|it| it.name()).collect();
    let mut asked = vec![HashSet::new(); PROVIDERS.len()];
    loop {
        let undefined = undefined_names(module);
        // A provided function may call any other, so each iteration starts again from the first provider.
        let next = PROVIDERS
            .iter()
            .zip(&mut asked)
            .find_map(|(provider, asked)| {
                let mut names = undefined.clone();
                names.retain(|name| asked.insert(name.clone()));
                (!names.is_empty()).then_some((provider, names))
            });
        let Some((provider, names)) = next else {
            upgrade::intrinsics::translate(module, target.processor());
            folds::restrict(target, module, &own);
            return Ok(());
        };
        provider(target, module, &names)?;
    }
}

fn undefined_names(module: &Module<'_>) -> Vec<String> {
    let mut names: Vec<_> = module.undefined().into_iter().map(|it| it.name()).collect();
    names.sort();
    names
}

/// Whether `symbol` takes a type that the device emulates in software. No chip has half arithmetic.
fn takes_emulated_type(target: &Optimizer, symbol: Symbol<'_>) -> bool {
    symbol.takes(HALF) || symbol.takes(DOUBLE) && !target.can(Abilities::FP64)
}

/// The functions of `module` among `names` that are still undefined.
pub(crate) fn wanted(module: &Module<'_>, names: &[String]) -> Vec<Function> {
    let mut functions = module.undefined();
    functions.retain(|function| names.binary_search(&function.name()).is_ok());
    functions
}

/// Makes `function` return what `body` builds. If that is `None`, it stays undefined.
pub(crate) fn define(function: Function, body: impl FnOnce(&Builder) -> Option<Value>) {
    let block = function.append_block();
    let builder = Builder::at_end(block);
    let Some(value) = body(&builder) else {
        return block.erase();
    };
    builder.ret((!function.value_type().result().is_void()).then_some(value));
    function.set_linkage(Linkage::LLVMLinkOnceODRLinkage);
    function.forget_declaration();
}
