//! Translates a module for GCN.
//!
//! - `program`: what the functions share: the call graph, and where variables are.
//! - `function`: a function's parameters, and each kind of instruction.
//! - `launch`: the values of a launch, and how they reach a callee.
//! - `frame`: private arrays.
//! - `memory`, `reals`, `intrinsics`, `calls` and `assembly`: the instructions that are not translated
//!   alike for all families.
//! - `support`: what is left to LLVM's back end.

mod assembly;
mod calls;
mod frame;
mod function;
mod intrinsics;
mod launch;
mod memory;
mod program;
mod reals;
mod support;

use inkwell::module::Module;
use rustc_hash::FxHashMap;

use super::static_data::StaticData;
use super::{Translated, internal_error, listings, unsupported};
use crate::back::gcn::compile::{self, CompiledFunction};
use crate::back::gcn::emit::{KernelResources, ObjectParts, Variables};
use crate::back::gcn::regalloc::Demands;
use crate::back::gcn::registers::Bank;
use crate::back::passes::Instrumentation;
use crate::common::diagnostic::{Diagnostic, Error};
use crate::common::program::Emit;
use crate::isa::generated::gcn_state::{MODE_DOUBLE_SUBNORMALS, MODE_SINGLE_SUBNORMALS};
use crate::llvm::{CallGraph, Value};
use crate::object::CompiledObject;
use crate::object::raw::DEFAULT_ENTRY;
use crate::transforms::attributes::keeps_subnormals;
use crate::transforms::launch::{description, notes, stack};
use crate::transforms::target::Target;
use function::FunctionTranslator;
use program::Program;
pub(crate) use support::unsupported_construct;

/// Adds the listings that were asked for to `diagnostics`, even if it fails.
pub(super) fn object(
    target: &Target,
    module: &Module<'_>,
    emit: Emit,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<CompiledObject, Error> {
    if let Some(construct) = support::linked_construct(target, module) {
        return Err(unsupported(construct).into());
    }
    let graph = CallGraph::new(module);
    stack::reserve(target, module, &graph);
    let program = Program::of(target, module, &graph)?;
    let mut compiled = Vec::<CompiledFunction>::new();
    let mut overwritten = Vec::new();
    for (index, &function) in program.functions.iter().enumerate() {
        let mut passes = listings::instrumentation(target.settings());
        let result = compile_function(
            &program,
            index,
            (&compiled, &overwritten),
            emit,
            &mut passes,
        );
        diagnostics.extend(listings::notes(
            &function.name(),
            &passes,
            target.settings(),
        ));
        let result = result.map_err(|it| it.in_kernel(function.name()))?;
        let callees = program.callees[index]
            .iter()
            .map(|&it| overwritten.get(it).copied().unwrap_or([u32::MAX; 2]));
        overwritten.push(callees.fold(result.registers, |all, it: [u32; 2]| {
            [all[0].max(it[0]), all[1].max(it[1])]
        }));
        compiled.push(result);
    }
    let [constant_data, writable_data] = program.data.each_ref().map(|it| variables(&program, it));
    let (constant_data, writable_data) = (constant_data?, writable_data?);

    let parts = ObjectParts {
        functions: compiled.into_iter().map(|it| it.code).collect(),
        constant_data,
        writable_data,
        description: description::section(target, module)?,
    };
    let bytes = parts.write(target.chip).map_err(Diagnostic::from)?;
    Ok(CompiledObject::parse(&bytes).map_err(|it| internal_error(&it))?)
}

/// Its callees have been compiled, except for those through which it may call itself. `overwritten` has
/// the registers that each of them and its own callees use.
fn compile_function(
    program: &Program<'_>,
    index: usize,
    (compiled, overwritten): (&[CompiledFunction], &[[u32; 2]]),
    emit: Emit,
    passes: &mut Instrumentation,
) -> Translated<CompiledFunction> {
    let function = program.functions[index];
    let (ir, local_bytes) = FunctionTranslator::translate(program, index, overwritten)?;
    let called = if function.is_kernel() {
        program.called_from(index)
    } else {
        Vec::new()
    };
    let callee_frames = stack_depth(program, index, &called, compiled);
    let demands = Demands {
        limit: program.register_limit(function),
        // Bare code has no header in which to decline a register.
        entry: if emit == Emit::Raw {
            DEFAULT_ENTRY.into()
        } else {
            Vec::new()
        },
        uses_scratch: callee_frames > 0 || ir.frame.info.array_bytes > 0,
    };
    let mut result = compile::compile(program.chip, function.symbol(), ir, &demands, passes)?;
    if let Some(own) = result.code.kernel.take() {
        let most = |bank: Bank| {
            called
                .iter()
                .map(|&it| compiled[it].registers[bank as usize])
                .fold(result.registers[bank as usize], u32::max)
        };
        let fixed = result.frame_bytes.saturating_add(callee_frames);
        let room = stack::room(program.target, Some(fixed).filter(|&it| it > 0));
        let stack = notes::STACK_BYTES.of(function).map(|it| it.min(room));
        if let Some(bytes) = stack {
            notes::STACK_BYTES.set(function, bytes);
        }
        let single = MODE_SINGLE_SUBNORMALS.mask() * u64::from(keeps_subnormals(function));
        result.code.kernel = Some(KernelResources {
            vector_registers: most(Bank::Vector),
            scalar_registers: most(Bank::Scalar),
            scratch_bytes: fixed.saturating_add(stack.unwrap_or(0)),
            has_dynamic_stack: stack.is_some(),
            local_bytes,
            argument_bytes: program.arguments[index]
                .as_ref()
                .map_or(0, |it| it.suffix_end()),
            float_mode: Some((MODE_DOUBLE_SUBNORMALS.mask() | single) as u32),
            ..own
        });
    }
    Ok(result)
}

/// The most bytes that the frames of the functions `called` from a kernel take at once, if none is active
/// twice.
fn stack_depth(
    program: &Program<'_>,
    kernel: usize,
    called: &[usize],
    compiled: &[CompiledFunction],
) -> u32 {
    let frames = called.iter().map(|&it| compiled[it].frame_bytes);
    if called
        .iter()
        .any(|&caller| program.callees[caller].iter().any(|&it| it >= caller))
    {
        return frames.fold(0, u32::saturating_add);
    }
    let mut depths = FxHashMap::<usize, u32>::default();
    let deepest = |depths: &FxHashMap<_, _>, caller: usize| {
        program.callees[caller]
            .iter()
            .filter_map(|it| depths.get(it).copied())
            .max()
            .unwrap_or(0)
    };
    for (&function, frame) in called.iter().zip(frames) {
        depths.insert(function, frame.saturating_add(deepest(&depths, function)));
    }
    deepest(&depths, kernel)
}

fn variables(program: &Program<'_>, data: &StaticData) -> Translated<Variables> {
    let pointer = |&(at, global, offset): &(usize, Value, i64)| {
        let refusal = || {
            unsupported(format_args!(
                "the address of `{}` in a variable",
                global.name()
            ))
        };
        let (symbol, start) = program.symbol_of(global).ok_or_else(refusal)?;
        Ok((at, symbol, offset.wrapping_add(start.into())))
    };
    Ok(Variables {
        bytes: data.bytes.clone(),
        alignment: data.alignment,
        symbols: data.names.clone(),
        pointers: data
            .pointers
            .iter()
            .map(pointer)
            .collect::<Translated<_>>()?,
    })
}
