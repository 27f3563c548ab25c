//! Extracts from libclc the functions that a program calls.
//!
//! One file serves every chip: the build for GCN under HSA, since libclc drops its others after version 22.
//! The providers before this one have the functions that depend on the launch ABI or the size of a pointer.
//!
//! Even when loaded lazily, the library takes as long to open as a small kernel takes to optimise. So each
//! thread opens it once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use inkwell::module::Module;

use super::mangle::Symbol;
use super::{intrinsics, patches};
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::llvm::{Library, ModuleExt};
use crate::toolchain::linked::LLVM_VERSION;
use crate::toolchain::{Toolchain, producer};
use crate::transforms::link;
use crate::transforms::optimizer::Optimizer;

thread_local! {
    static LIBRARIES: RefCell<HashMap<PathBuf, Library>> = RefCell::default();
}

pub(super) fn provide(
    target: &Optimizer,
    module: &Module<'_>,
    names: &[String],
) -> Result<(), Error> {
    let is_builtin = |name: &&String| name.starts_with("_Z") || name.starts_with("__clc");
    let names: Vec<_> = names.iter().filter(is_builtin).collect();
    if names.is_empty() {
        return Ok(());
    }
    let originals: Vec<_> = names.iter().map(|name| original(name)).collect();
    let cut = |library: &Library| library.extract(&originals, |empty| target.retarget(empty));
    link::edited_by_need(module, "libclc", &with_library(target, cut)?, |cut| {
        patches::apply(cut);
        let renamed: HashMap<_, _> = originals.iter().zip(names).collect();
        for function in cut.functions() {
            if let Some(name) = renamed.get(&function.name()) {
                function.set_name(name);
            }
        }
    })?;
    if is_foreign(target) {
        intrinsics::replace_gcn_intrinsics(module);
    }
    Ok(())
}

/// Whether the library was built for another back end than the device's.
pub(super) fn is_foreign(target: &Optimizer) -> bool {
    !target.processor().triple().starts_with("amdgcn")
}

/// Whether the library is older than this major version. It may be older than LLVM.
pub(crate) fn is_before(target: &Optimizer, version: u32) -> bool {
    let own = path(target).ok().and_then(|it| producer::of_file(&it));
    own.unwrap_or(LLVM_VERSION) < version
}

/// Maps a name such as `libclc_sin`, which `sources` uses, to the library's own.
fn original(name: &str) -> String {
    let symbol = Symbol::parse(name);
    match symbol.name.strip_prefix("libclc_") {
        Some(name) => Symbol { name, ..symbol }.mangled(),
        None => name.into(),
    }
}

/// Opens the library early, while a worker is idle. `provide` reports any failure later.
pub(crate) fn prefetch(target: &Optimizer) {
    let _ = with_library(target, |_| ());
}

fn path(target: &Optimizer) -> Result<PathBuf, Diagnostic> {
    Toolchain::new(LLVM_VERSION, &target.settings.tool_environment())
        .hsa_libclc()
        .map_err(|error| Diagnostic::error(Cause::Toolchain, error.to_string()))
}

fn with_library<T>(target: &Optimizer, work: impl FnOnce(&Library) -> T) -> Result<T, Diagnostic> {
    let path = path(target)?;
    LIBRARIES.with_borrow_mut(|libraries| {
        let library = match libraries.entry(path) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let library = open(new.key())?;
                new.insert(library)
            }
        };
        Ok(work(library))
    })
}

fn open(path: &Path) -> Result<Library, Diagnostic> {
    Library::open(path).map_err(|why| {
        let message = format!("cannot read {}: {why}", path.display());
        Diagnostic::error(Cause::Toolchain, message)
            .with_help(format!("install libclc {LLVM_VERSION}"))
    })
}
