//! The way from LLVM's module into our own code generator, `super::terascale`.
//!
//! This file makes an object of the kernels. `kernel` walks one of them, and its `instruction`s,
//! `intrinsic`s and `access`es to memory, each `atomic` and `copy` among them, become calls of the
//! generator's selector. A value of any type is a flat list of numbers there, as `shape` lays out.
//! `origin` finds to which memory a pointer leads, `private` gathers the private arrays, and `tables`
//! lays out the constant tables. `null` keeps the null pointer apart from any buffer, and `writes`
//! chooses the path to global memory. `doubles` has the operations on doubles that are no software,
//! and `needs` says what a kernel takes from its runtime.

mod access;
mod atomic;
mod copy;
pub(crate) mod doubles;
mod instruction;
mod intrinsic;
mod kernel;
pub(crate) mod needs;
mod null;
mod private;
mod shape;
mod tables;
mod writes;

use std::fmt::Display;

use inkwell::module::Module;

use super::ir::error::GenerateError;
use super::terascale::elf::ObjectParts;
use crate::common::diagnostic::{Cause, Diagnostic, Error, Remedy};
use crate::llvm::{CallGraph, Layout, ModuleExt};
use crate::object::CompiledObject;
use crate::object::machine_code::MachineCode;
use crate::pipeline::{Codegen, choice};
use crate::transforms::launch::{description, rules, settle};
pub(crate) use access::gep_terms;
use kernel::KernelTranslator;
pub(crate) use kernel::blocks_in_order;
use private::PrivateArrays;
use tables::ConstantTables;

/// What the translation gives, or why it stops.
type Translated<T> = Result<T, Diagnostic>;

fn lacks(what: impl Display) -> Diagnostic {
    let message = format!("the direct back end does not compile {what}");
    Diagnostic::error(Cause::Unsupported, message)
        .with_help("try LLVM's back end")
        .remedied_by(Remedy::Backend)
}

pub(crate) fn object(target: &Codegen, module: &Module<'_>) -> Result<CompiledObject, Error> {
    if let Some(other) = choice::non_kernel(module) {
        return Err(lacks(other).into());
    }
    let (layout, graph) = (Layout::of(module), CallGraph::new(module));
    let tables = ConstantTables::of(module, layout)?;
    let mut kernels = Vec::new();
    for kernel in module.kernels() {
        let variables = graph.reachable(kernel);
        let code = PrivateArrays::of(kernel, layout).and_then(|private| {
            let budget = rules::register_budget(target, kernel);
            super::terascale::generate(target.chip, budget, &private.sizes, |places| {
                let arrays = (&private, places);
                KernelTranslator::translate(target, module, kernel, &variables, &tables, arrays)
            })
        });
        let code = code.map_err(|it| it.in_kernel(kernel.name()))?;
        if code.uses_ring() {
            needs::note_ring(kernel);
        }
        kernels.push((kernel.symbol(), code));
    }
    let mut parts = ObjectParts {
        kernels,
        tables: tables.bytes,
        table_names: tables.names,
        description: description::section(target, module)?,
    };
    let write = |parts: &ObjectParts| {
        CompiledObject::parse(&parts.write(target.processor())?).map_err(|it| broken(&it))
    };
    let object = write(&parts)?;
    if !settle::is_crowded(target, &object) {
        return Ok(object);
    }
    let smallest = (0..parts.kernels.len()).min_by_key(|&it| {
        let (code, largest) = (&parts.kernels[it].1, target.chip.max_work_group_size());
        (
            !target.chip.holds_stacks(code.stack_entries, largest),
            code.registers,
        )
    });
    parts.kernels.rotate_left(smallest.unwrap_or(0));
    Ok(write(&parts)?)
}

fn broken(error: &dyn Display) -> Diagnostic {
    Diagnostic::error(Cause::Crash, error.to_string())
}

/// The object as `disassemble` shows it, since the generator writes no text.
pub(crate) fn listing(target: &Codegen, object: &CompiledObject) -> Result<Vec<u8>, Diagnostic> {
    let code = MachineCode::of_object(object, target.chip).map_err(|it| broken(&it))?;
    let mut text = Vec::new();
    (code.write_listing(&mut text, false)).map_err(|it| broken(&it))?;
    Ok(text)
}

impl From<GenerateError> for Diagnostic {
    fn from(error: GenerateError) -> Diagnostic {
        match error {
            GenerateError::Registers => Diagnostic::error(Cause::Registers, error.to_string())
                .with_help("allow more registers, or ask for a smaller group"),
            GenerateError::PrivateMemory(_) => {
                Diagnostic::error(Cause::PrivateMemory, error.to_string())
                    .with_help("keep fewer values alive at once, or use smaller private arrays")
            }
            GenerateError::Length => Diagnostic::error(Cause::Unsupported, error.to_string())
                .with_help("unroll or inline less, or split the kernel"),
            GenerateError::Object(_) => Diagnostic::error(Cause::Backend, error.to_string()),
        }
    }
}
