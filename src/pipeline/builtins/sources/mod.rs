//! Built-ins that are written in OpenCL C, in the files beside this one.
//!
//! A file is compiled when a program first calls for it, and is then kept for the life of the
//! process. Only the functions that a program needs are linked. A file may call any built-in, but
//! once it declares a name, clang hides the other overloads of that name from the rest of the file.

use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use inkwell::module::Module;

use super::mangle::Symbol;
use crate::device::Processor;
use crate::diagnostic::{Diagnostic, Error};
use crate::opencl;
use crate::pipeline::link;
use crate::pipeline::optimizer::Optimizer;

struct SourceFile {
    name: &'static str,
    text: &'static str,
    /// Whether the file is worth compiling for a function. It need not define all that pass.
    offers: fn(Symbol<'_>) -> bool,
}

/// A row of [`FILES`]. Any headers come first, and are put in front of the file.
macro_rules! file {
    ($([$($header:literal),+],)? $name:literal, $offers:expr) => {
        SourceFile {
            name: $name,
            text: concat!(
                $($("#line 1 \"", $header, "\"\n", include_str!($header),)+)?
                "#line 1 \"", $name, "\"\n", include_str!($name)
            ),
            offers: $offers,
        }
    };
}

#[rustfmt::skip]
const FILES: &[SourceFile] = &[
    file!("angles.cl", |it| matches!(it.name, "degrees" | "radians") && it.parameters == "d"),
    file!("media.cl", |it| it.name.starts_with("amd_") && it.is_mangled()),
];

/// The chosen clang, the processor and the file's name.
type CompiledKey = (Option<OsString>, Processor, &'static str);

static COMPILED: LazyLock<Mutex<HashMap<CompiledKey, Arc<[u8]>>>> = LazyLock::new(Mutex::default);

pub(super) fn provide(
    target: &Optimizer,
    module: &Module<'_>,
    names: &[String],
) -> Result<(), Error> {
    for file in FILES {
        let mut symbols = names.iter().map(|name| Symbol::parse(name));
        if let Some(symbol) = symbols.find(|&symbol| (file.offers)(symbol)) {
            link::by_need(module, file.name, &file.bitcode(target, symbol)?)?;
        }
    }
    Ok(())
}

impl SourceFile {
    fn bitcode(&self, target: &Optimizer, wanted: Symbol<'_>) -> Result<Arc<[u8]>, Diagnostic> {
        let (settings, processor) = (&target.settings, target.processor());
        let key = (settings.clang.clone(), processor, self.name);
        let compiled = || COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(bitcode) = compiled().get(&key) {
            return Ok(bitcode.clone());
        }
        let environment = settings.tool_environment();
        let bitcode = opencl::compile_builtins(&environment, processor, self.text, wanted.name)?;
        Ok(compiled().entry(key).or_insert(bitcode.into()).clone())
    }
}
