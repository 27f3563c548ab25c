//! Built-ins that are written in OpenCL C, in the files beside this one.
//!
//! A file is compiled when a program first needs it, and is cached for the life of the process. Only the
//! functions that a program needs are linked. A file may call any built-in, but once it declares a name,
//! clang hides the other overloads of that name from the rest of the file. The prefix `libclc_` names that
//! library's function, even where a file has its own.

use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use inkwell::module::Module;

use super::mangle::{DOUBLE, FLOAT, HALF, Symbol};
use crate::common::diagnostic::{Diagnostic, Error};
use crate::description::device::Processor;
use crate::front;
use crate::transforms::link;
use crate::transforms::optimizer::Optimizer;

struct SourceFile {
    name: &'static str,
    text: &'static str,
    /// Whether the file may define a function. False positives only cost a compilation.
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
    file!(["image_formats.h", "image_sampling.h"], "images.cl", super::images::is_image_function),
    file!("media.cl", |it| it.name.starts_with("amd_") && it.is_mangled()),
    file!(["maths.h"], "half.cl", |it| is_scalar(it, HALF, "fract modf sincos nextafter") || it == Symbol::new("nan", "t")),
    file!(["maths.h", "float.cl"], "real.cl", |it| is_scalar(it, FLOAT, "cospi fdim fract lgamma lgamma_r sinpi tanpi tgamma")),
    file!(["maths.h", "double.cl"], "real.cl", |it| is_scalar(it, DOUBLE, PATCHED_DOUBLES) || it == Symbol::new("nan", "m")),
    file!(["maths.h"], "geometric.cl", |it| matches!(it.name, "distance" | "length" | "normalize") && (it.takes(FLOAT) || it.takes(DOUBLE))),
    file!(["maths.h"], "ldexp.cl", |it| it == Symbol::new("__radeon_ldexp", "di")),
];

const PATCHED_DOUBLES: &str = "asin asinpi atan atanpi cospi erf expm1 fract nextafter pow powr sin sincos sinpi tan tanpi tgamma";

/// Whether `symbol` is one of `names`, on scalars of the type `element`.
fn is_scalar(symbol: Symbol<'_>, element: &str, names: &str) -> bool {
    symbol.parameters.starts_with(element) && names.split(' ').any(|name| name == symbol.name)
}

pub(super) fn offers(symbol: Symbol<'_>) -> bool {
    FILES.iter().any(|file| (file.offers)(symbol))
}

/// The chosen clang, the processor and the file's text.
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
        let key = (settings.clang.clone(), processor, self.text);
        let compiled = || COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(bitcode) = compiled().get(&key) {
            return Ok(bitcode.clone());
        }
        let environment = settings.tool_environment();
        let bitcode = front::compile_builtins(&environment, processor, self.text, wanted.name)?;
        Ok(compiled().entry(key).or_insert(bitcode.into()).clone())
    }
}
