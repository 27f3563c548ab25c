//! Cutting from libclc the few functions that a program calls.
//!
//! Even with no body read, opening the library takes as long as optimising a small kernel. So each
//! thread opens it once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use inkwell::module::Module;

use crate::device::Processor;
use crate::diagnostic::{Cause, Diagnostic, Error};
use crate::llvm::Library;
use crate::pipeline::link;
use crate::pipeline::optimizer::Optimizer;
use crate::toolchain::Toolchain;
use crate::toolchain::linked::LLVM_VERSION;

thread_local! {
    static LIBRARIES: RefCell<HashMap<PathBuf, Library>> = RefCell::default();
}

pub(super) fn provide(
    target: &Optimizer,
    module: &Module<'_>,
    names: &[String],
) -> Result<(), Error> {
    let mut names = names.to_vec();
    names.retain(|name| name.starts_with("_Z") || name.starts_with("__clc"));
    if names.is_empty() {
        return Ok(());
    }
    let cut = with_library(target, |library| {
        library.extract(&names, |empty| target.retarget(empty))
    })?;
    link::by_need(module, "libclc", &cut)
}

/// Opens the library ahead of need, while a worker would be idle. A failure comes again in `provide`.
pub(crate) fn prefetch(target: &Optimizer) {
    let _ = with_library(target, |_| ());
}

fn with_library<T>(target: &Optimizer, work: impl FnOnce(&Library) -> T) -> Result<T, Diagnostic> {
    let toolchain = Toolchain::new(LLVM_VERSION, &target.settings.tool_environment());
    let path = toolchain
        .libclc(with_a_library(target.key.processor))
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

/// libclc begins with Evergreen. Its oldest library assumes nothing of the chip but memory operations,
/// so it serves the earlier ones too, and the checks see what a built-in really does.
fn with_a_library(own: Processor) -> Processor {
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
