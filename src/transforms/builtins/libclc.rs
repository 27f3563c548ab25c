//! Extracts from libclc the functions that a program calls.
//!
//! Even when loaded lazily, the library takes as long to open as a small kernel takes to optimise. So each
//! thread opens it once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use inkwell::module::Module;

use super::mangle::{DOUBLE, HALF, Symbol};
use super::{intrinsics, patches};
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::description::device::{Abilities, Processor};
use crate::llvm::{Library, ModuleExt};
use crate::toolchain::Toolchain;
use crate::toolchain::linked::LLVM_VERSION;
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
    let is_builtin = |name: &str| name.starts_with("_Z") || name.starts_with("__clc");
    link_from(own_library(target), target, module, names, is_builtin)
}

/// Links the double and half functions from GCN's libclc, where they are portable. r600's has none.
pub(super) fn borrow(
    target: &Optimizer,
    module: &Module<'_>,
    names: &[String],
) -> Result<(), Error> {
    let has_doubles = |it: &Processor| it.abilities().contains(Abilities::FP64);
    let lender = Processor::all().find(|it| has_doubles(it) && it.libclc_file().is_some());
    let Some(lender) = lender.filter(|it| it.triple() != target.processor().triple()) else {
        return Ok(());
    };
    let is_lent = |name: &str| {
        [DOUBLE, HALF]
            .iter()
            .any(|it| Symbol::parse(name).takes(it))
    };
    if names.iter().any(|name| is_lent(name)) {
        link_from(lender, target, module, names, is_lent)?;
        intrinsics::replace_gcn_intrinsics(module);
    }
    Ok(())
}

fn link_from(
    owner: Processor,
    target: &Optimizer,
    module: &Module<'_>,
    names: &[String],
    may_have: impl Fn(&str) -> bool,
) -> Result<(), Error> {
    let names: Vec<_> = names.iter().filter(|name| may_have(name)).collect();
    if names.is_empty() {
        return Ok(());
    }
    let originals: Vec<_> = names.iter().map(|name| original(name)).collect();
    let cut = |library: &Library| library.extract(&originals, |empty| target.retarget(empty));
    link::edited_by_need(
        module,
        "libclc",
        &with_library(owner, target, cut)?,
        |cut| {
            patches::apply(cut);
            let renamed: HashMap<_, _> = originals.iter().zip(names).collect();
            for function in cut.functions() {
                if let Some(name) = renamed.get(&function.name()) {
                    function.set_name(name);
                }
            }
        },
    )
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
    let _ = with_library(own_library(target), target, |_| ());
}

fn with_library<T>(
    owner: Processor,
    target: &Optimizer,
    work: impl FnOnce(&Library) -> T,
) -> Result<T, Diagnostic> {
    let toolchain = Toolchain::new(LLVM_VERSION, &target.settings.tool_environment());
    let path = toolchain
        .libclc(owner)
        .map_err(|error| Diagnostic::error(Cause::Toolchain, error.to_string()))?;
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

/// libclc starts at Evergreen. Its oldest library assumes only memory operations, so it serves earlier
/// chips too, and the checks then report what a built-in really needs.
fn own_library(target: &Optimizer) -> Processor {
    let own = target.processor();
    let mut candidates = [own].into_iter().chain(Processor::all());
    candidates
        .find(|other| other.triple() == own.triple() && other.libclc_file().is_some())
        .unwrap_or(own)
}

fn open(path: &Path) -> Result<Library, Diagnostic> {
    let bitcode = std::fs::read(path).map_err(|error| error.to_string());
    bitcode.and_then(Library::open).map_err(|why| {
        let message = format!("cannot read {}: {why}", path.display());
        Diagnostic::error(Cause::Toolchain, message)
            .with_help(format!("install libclc {LLVM_VERSION}"))
    })
}
