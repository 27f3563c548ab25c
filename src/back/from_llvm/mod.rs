//! The direct back end's entry point: translates a module of LLVM IR, and builds its object.
//!
//! This is the only part of the direct back end that uses LLVM. It walks each function, and calls
//! instruction selection (`isel`) for each instruction.
//! - `function`: a function's blocks and values, and the trait for what each family does its own way.
//! - `shape`: flattens vectors and aggregates into scalars.
//! - `instruction` and `intrinsic`: arithmetic on integers, vectors and aggregates.
//! - `access`, `atomic` and `copy`: loads, atomics, and `memcpy` and its kin.
//! - `static_data`: lays out the variables.
//! - `null`: keeps the null pointer distinct from every buffer.
//! - `listings`: the notes that show the IR after a pass.
//! - `terascale` and `gcn`: each family's launch ABI, memory, floating point and intrinsics.

mod access;
mod atomic;
mod copy;
mod function;
mod gcn;
mod instruction;
mod intrinsic;
mod listings;
mod null;
mod shape;
mod static_data;
mod terascale;

use std::fmt::Display;

use inkwell::module::Module;

use super::Code;
use super::ir::error::CodegenError;
use crate::common::diagnostic::{Cause, Diagnostic, Error, Remedy};
use crate::common::program::Emit;
use crate::description::device::Isa;
use crate::llvm::{Function, ModuleExt};
use crate::object::CompiledObject;
use crate::object::machine_code::MachineCode;
use crate::transforms::shaders;
use crate::transforms::target::Target;

pub(crate) use gcn::unsupported_construct as unsupported_on_gcn;

type Translated<T> = Result<T, Diagnostic>;

fn unsupported(what: impl Display) -> Diagnostic {
    let message = format!("the direct back end does not compile {what}");
    Diagnostic::error(Cause::Unsupported, message)
        .with_help("try LLVM's back end")
        .remedied_by(Remedy::Backend)
}

/// Describes the first definition that this back end cannot compile: a shader of another stage, or an
/// exported function.
pub(crate) fn foreign_definition(module: &Module<'_>) -> Option<String> {
    let is_other = |it: &Function| !is_compiled(it) && (it.is_entry() || !it.is_internal());
    let other = module.definitions().into_iter().find(is_other)?;
    Some(format!(
        "`{}`, which is no kernel, vertex shader or pixel shader",
        other.name()
    ))
}

fn is_compiled(function: &Function) -> bool {
    function.is_kernel() || shaders::draws(*function)
}

/// The entry point of the direct back end.
pub(super) fn compile(target: &Target, module: &Module<'_>, emit: Emit) -> Result<Code, Error> {
    let mut diagnostics = Vec::new();
    let object = match target.chip.isa() {
        Isa::Gcn => gcn::object(target, module, emit, &mut diagnostics),
        _ => terascale::object(target, module, &mut diagnostics),
    };
    let object = object.map_err(|it| it.after(&diagnostics))?;
    Ok(Code {
        listing: (emit == Emit::Assembly)
            .then(|| listing(target, &object))
            .transpose()?,
        object,
        diagnostics,
    })
}

fn internal_error(error: &dyn Display) -> Diagnostic {
    Diagnostic::error(Cause::Crash, error.to_string())
}

/// The object's disassembly, since the code generator writes no assembly text.
fn listing(target: &Target, object: &CompiledObject) -> Result<Vec<u8>, Diagnostic> {
    let code = MachineCode::of_object(object, target.chip).map_err(|it| internal_error(&it))?;
    let mut text = Vec::new();
    (code.write_listing(&mut text, false)).map_err(|it| internal_error(&it))?;
    Ok(text)
}

impl From<CodegenError> for Diagnostic {
    fn from(error: CodegenError) -> Diagnostic {
        match error {
            CodegenError::Registers => Diagnostic::error(Cause::Registers, error.to_string())
                .with_help("allow more registers, or ask for a smaller group"),
            CodegenError::PrivateMemory(_) => {
                Diagnostic::error(Cause::PrivateMemory, error.to_string())
                    .with_help("keep fewer values live at once, or use smaller private arrays")
            }
            CodegenError::Length => Diagnostic::error(Cause::Unsupported, error.to_string())
                .with_help("unroll or inline less, or split the kernel"),
            CodegenError::StrayBranch(_) => {
                Diagnostic::error(Cause::Unsupported, error.to_string())
                    .with_help("branch to a label")
            }
            CodegenError::Assembly(_) => Diagnostic::error(Cause::Backend, error.to_string()),
            CodegenError::InvalidIr { .. } => internal_error(&error),
            CodegenError::Object(_) => Diagnostic::error(Cause::Backend, error.to_string()),
        }
    }
}
