//! Cutting from libclc the few functions that a program calls.
//!
//! Even with no body read, opening the library takes as long as optimising a small kernel. So each
//! thread opens it once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use inkwell::context::Context;
use inkwell::module::Module;

use crate::device::Processor;
use crate::diagnostic::{Cause, Diagnostic};
use crate::llvm::{self, diagnostics};
use crate::pipeline::Codegen;
use crate::toolchain::Toolchain;
use crate::toolchain::linked::LLVM_VERSION;

thread_local! {
    static LIBRARIES: RefCell<HashMap<PathBuf, Library>> = RefCell::default();
}

struct Library {
    /// Declared first, since it borrows the others.
    module: Module<'static>,
    _context: Context,
    _bitcode: Vec<u8>,
}

/// Bitcode with those of `names` that libclc defines, and all that they need.
pub(crate) fn cut(target: &Codegen, names: &[String]) -> Result<Vec<u8>, Diagnostic> {
    with_library(target, |library| {
        let empty = library.get_context().create_module("libclc");
        target.retarget(&empty);
        llvm::extract(library, names, empty)
    })
}

/// Opens the library ahead of need, while a worker would be idle. A failure comes again in `cut`.
pub(crate) fn prefetch(target: &Codegen) {
    let _ = with_library(target, |_| ());
}

fn with_library<T>(target: &Codegen, work: impl FnOnce(&Module<'_>) -> T) -> Result<T, Diagnostic> {
    let toolchain = Toolchain::new(LLVM_VERSION, &target.settings().libclc_environment());
    let path = toolchain
        .libclc(with_a_library(target.class.processor))
        .map_err(|error| Diagnostic::error(Cause::Toolchain, error.to_string()))?;
    LIBRARIES.with_borrow_mut(|libraries| {
        let library = match libraries.entry(path) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let library = Library::open(new.key())?;
                new.insert(library)
            }
        };
        Ok(work(&library.module))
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

fn unusable(path: &Path, why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(
        Cause::Toolchain,
        format!("cannot read {}: {why}", path.display()),
    )
    .with_help(format!("install libclc {LLVM_VERSION}"))
}

impl Library {
    fn open(path: &Path) -> Result<Library, Diagnostic> {
        let bitcode = std::fs::read(path).map_err(|error| unusable(path, error))?;
        let context = Context::create();
        let (module, messages) = diagnostics::capture(&context, Cause::Link, || {
            llvm::open_lazily(&context, &bitcode)
        });
        let module = module.ok_or_else(|| {
            unusable(
                path,
                messages.iter().map(Diagnostic::message).collect::<String>(),
            )
        })?;
        // SAFETY: `Library` drops the module before its context and its bitcode, neither of which moves.
        let module = unsafe { std::mem::transmute::<Module<'_>, Module<'static>>(module) };
        Ok(Library {
            module,
            _context: context,
            _bitcode: bitcode,
        })
    }
}
