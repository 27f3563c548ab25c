//! The direct back end's entry point: translates a module of LLVM IR, and builds its object.
//!
//! This is the only part of the direct back end that uses LLVM. It walks each kernel and shader, and
//! calls instruction selection (`terascale::isel`) for each instruction.
//! - `kernel`: a kernel's parameters, variables, blocks and values.
//! - `shape`: flattens vectors and aggregates into scalars.
//! - `instruction`, `intrinsic` and `doubles`: arithmetic and calls.
//! - `access`, `atomic` and `copy`: loads and stores, atomics, and `memcpy` and its kin.
//! - `graphics`: a shader's inputs, uniforms, textures and exports.
//! - `private`: collects the private arrays.
//! - `constant_data`: lays out the constant variables.
//! - `null`: keeps the null pointer distinct from every buffer.
//! - `writes`: chooses between cached and cacheless writes to global memory.
//! - `needs`: records a kernel's runtime requirements.
//! - `listings`: the notes that show the IR after a pass.

mod access;
mod atomic;
mod constant_data;
mod copy;
mod doubles;
mod graphics;
mod instruction;
mod intrinsic;
mod kernel;
mod listings;
mod needs;
mod null;
mod private;
mod shape;
mod writes;

use std::fmt::Display;

use inkwell::module::Module;

use super::Code;
use super::ir::error::CodegenError;
use super::terascale::compile::{self as codegen, RegisterBudget};
use super::terascale::elf::ObjectParts;

use crate::common::diagnostic::{Cause, Diagnostic, Error, Remedy};
use crate::description::device::Abilities;
use crate::llvm::{CallGraph, Function, Layout, ModuleExt};
use crate::object::CompiledObject;
use crate::object::machine_code::MachineCode;
use crate::transforms::attributes::stated_group_items;
use crate::transforms::launch::{description, notes, rules};
use crate::transforms::shaders;
use crate::transforms::target::Target;
use constant_data::ConstantData;
use kernel::KernelTranslator;
use private::PrivateArrays;

/// The registers within which a shader is compiled if it fits. The vertex and the pixel stage share
/// 256, so this leaves each room for a few waves.
const SHADER_REGISTERS: u32 = 40;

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
pub(super) fn compile(
    target: &Target,
    module: &Module<'_>,
    with_listing: bool,
) -> Result<Code, Error> {
    let mut diagnostics = Vec::new();
    let object = object(target, module, &mut diagnostics).map_err(|it| it.after(&diagnostics))?;
    Ok(Code {
        listing: with_listing.then(|| listing(target, &object)).transpose()?,
        object,
        diagnostics,
    })
}

/// Adds warnings, and the listings that were asked for, to `diagnostics`, even if it fails.
fn object(
    target: &Target,
    module: &Module<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<CompiledObject, Error> {
    if let Some(other) = foreign_definition(module) {
        return Err(unsupported(other).into());
    } else if !target.can(Abilities::MEMORY_OPS) && !module.kernels().is_empty() {
        return Err(unsupported(format_args!(
            "kernels for {}",
            target.chip.generation().title()
        ))
        .into());
    }
    let (layout, graph) = (Layout::of(module), CallGraph::new(module));
    let data = ConstantData::of(module, layout)?;
    let mut kernels = Vec::new();
    for kernel in module.definitions().into_iter().filter(is_compiled) {
        let variables = graph.reachable(kernel);
        let mut passes = listings::instrumentation(target.settings());
        let code = graphics::entry_of(target.chip, kernel).and_then(|shader| {
            let private = PrivateArrays::of(kernel, layout, shader.map_or(0, |it| it.inputs))?;
            let budget = register_budget(target, kernel);
            let select = |array_layout: &_| {
                let arrays = (&private, array_layout);
                KernelTranslator::translate(
                    target,
                    module,
                    (kernel, shader),
                    &variables,
                    &data,
                    arrays,
                )
            };
            codegen::compile(target.chip, budget, &private.sizes, &mut passes, select)
        });
        diagnostics.extend(listings::notes(&kernel.name(), &passes, target.settings()));
        let code = code.map_err(|it| it.in_kernel(kernel.name()))?;
        match kernel.is_kernel() {
            true => needs::note(target, kernel, layout, &code),
            false => diagnostics.extend(needs::of_shader(kernel, &code)),
        }
        kernels.push((kernel.symbol(), code));
    }
    let mut parts = ObjectParts {
        kernels,
        description: description::section(target, module)?,
        ..ObjectParts::default()
    };
    // A shader has its tables in its code.
    if !module.kernels().is_empty() || parts.kernels.is_empty() {
        (parts.constant_data, parts.constant_symbols) = (data.bytes, data.names);
    }
    let write = |parts: &ObjectParts| {
        CompiledObject::parse(&parts.write(target.processor())?).map_err(|it| internal_error(&it))
    };
    let object = write(&parts)?;
    if !notes::is_crowded(target, &object) {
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

/// The register limits that respect the user's cap, and let the work-groups of `kernel` be
/// launched.
fn register_budget(target: &Target, kernel: Function) -> RegisterBudget {
    let cap = target.settings().max_registers.unwrap_or(u32::MAX);
    if !kernel.is_kernel() {
        let (wanted, max) = (SHADER_REGISTERS.min(cap), cap);
        return RegisterBudget { wanted, max };
    }
    let for_group = |items| rules::most_registers(target, items).min(cap);
    let largest = target.chip.max_work_group_size();
    let required = stated_group_items(target, kernel);
    RegisterBudget {
        wanted: for_group(required.unwrap_or(largest)),
        max: for_group(required.unwrap_or(1)),
    }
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
            CodegenError::InvalidIr { .. } => internal_error(&error),
            CodegenError::Object(_) => Diagnostic::error(Cause::Backend, error.to_string()),
        }
    }
}
