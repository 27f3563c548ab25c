//! Translates a module for TeraScale.
//!
//! - `kernel`: a kernel's parameters and variables.
//! - `memory`, `floats` and `calls`: the instructions that are not translated alike for all families.
//! - `graphics`: a shader's inputs, uniforms, textures and exports.
//! - `private`: collects the private arrays.
//! - `constant_data`: gives the constant variables their addresses.
//! - `writes`: chooses between cached and cacheless writes to global memory.
//! - `needs`: records a kernel's runtime requirements.

mod calls;
mod constant_data;
mod floats;
mod graphics;
mod kernel;
mod memory;
mod needs;
mod private;
mod writes;

use inkwell::module::Module;

use super::function::Translator;
use super::{foreign_definition, internal_error, is_compiled, listings, unsupported};
use crate::back::terascale::compile::{self as codegen, RegisterBudget};
use crate::back::terascale::elf::ObjectParts;
use crate::common::diagnostic::{Diagnostic, Error};
use crate::description::device::Abilities;
use crate::llvm::{CallGraph, Function, Layout, ModuleExt};
use crate::object::CompiledObject;
use crate::transforms::attributes::stated_group_items;
use crate::transforms::launch::{description, notes, rules};
use crate::transforms::target::Target;
use constant_data::ConstantData;
use kernel::Kernel;
use private::PrivateArrays;

/// The registers within which a shader is compiled if it fits. The vertex and the pixel stage share
/// 256, so this leaves each room for a few waves.
const SHADER_REGISTERS: u32 = 40;

/// Adds warnings, and the listings that were asked for, to `diagnostics`, even if it fails.
pub(super) fn object(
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
                Translator::<Kernel>::translate(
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
        (parts.constant_data, parts.constant_symbols) = (data.0.bytes, data.0.names);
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
