//! Where OpenCL's built-in functions come from.
//!
//! This file has the providers, in their order. `queries` puts ids and sizes in place of the calls
//! that ask for them, as `work_item` builds them for each back end, and `fences` does so for fences.
//! `sources` has the built-ins that are written in OpenCL C, and `libclc` cuts the rest out of that
//! library. `media` says what AMD's instructions for bytes and bit fields compute.
//! `mangle` reads and writes the functions' names.

mod fences;
pub(crate) mod libclc;
pub(super) mod mangle;
pub(crate) mod media;
mod queries;
mod sources;
pub(super) mod work_item;

use std::collections::HashSet;

use inkwell::module::Module;

use super::optimizer::Optimizer;
use super::{adapt, soft_float};
use crate::diagnostic::Error;
use crate::llvm::{Function, ModuleExt};

/// Defines those of the named functions that it has, or replaces their calls.
type Provider = fn(&Optimizer, &Module<'_>, &[String]) -> Result<(), Error>;

/// The first that has a function provides it.
const PROVIDERS: &[Provider] = &[
    queries::provide,
    sources::provide,
    soft_float::define_builtins,
    libclc::provide,
    fences::provide,
];

/// Provides the built-ins that `module` calls, and those that they call in turn.
pub(super) fn provide(target: &Optimizer, module: &Module<'_>) -> Result<(), Error> {
    let mut asked = vec![HashSet::new(); PROVIDERS.len()];
    loop {
        let undefined = module.undefined().into_iter().map(|it| it.name());
        let undefined: Vec<_> = undefined.collect();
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
            adapt::intrinsics::respell(module, target.processor());
            return Ok(());
        };
        provider(target, module, &names)?;
    }
}

/// The functions of `module` among `names` that are still undefined.
pub(super) fn wanted(module: &Module<'_>, names: &[String]) -> Vec<Function> {
    let mut functions = module.undefined();
    functions.retain(|function| names.contains(&function.name()));
    functions
}
