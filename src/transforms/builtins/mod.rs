//! Where OpenCL's built-in functions come from.
//!
//! This file has the providers, in their order. `queries` puts ids and sizes in place of the calls
//! that ask for them, as `work_item` builds them for each back end, and `fences` does so for fences.
//! `sources` has the built-ins that are written in OpenCL C, `intrinsics` those that LLVM has too, and
//! `overloads` those that a namesake stands in for. `libclc` cuts the rest out of that library, and
//! `patches` corrects it. `folds` limits what the optimiser makes of their calls, and `expansions`
//! has the intrinsics that are expanded after it.
//! `media` says what AMD's instructions for bytes and bit fields compute, and `images` makes
//! the functions on images cheap.
//! `mangle` reads and writes the functions' names, and `tests` calls every one that clang declares.

pub(crate) mod expansions;
mod fences;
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
    sources::provide,
    intrinsics::provide,
    soft_float::define_conversions,
    overloads::provide,
    libclc::borrow,
    libclc::provide,
    fences::provide,
];

/// Provides the built-ins that `module` calls, and those that they call in turn.
pub(crate) fn provide(target: &Optimizer, module: &Module<'_>) -> Result<(), Error> {
    let own = module.definitions().iter().map(|it| it.name()).collect();
    let mut asked = vec![HashSet::new(); PROVIDERS.len()];
    loop {
        let undefined = undefined_names(module);
        // What one provider brings may call for any other, so each turn starts from the first.
        let next = PROVIDERS
            .iter()
            .zip(&mut asked)
            .find_map(|(provider, asked)| {
                let mut names = undefined.clone();
                names.retain(|name| asked.insert(name.clone()));
                (!names.is_empty()).then_some((provider, names))
            });
        let Some((provider, names)) = next else {
            upgrade::intrinsics::respell(module, target.processor());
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

/// Whether `symbol` takes a type that LLVM has no arithmetic for on the device. No chip has halves.
fn takes_foreign_type(target: &Optimizer, symbol: Symbol<'_>) -> bool {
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
