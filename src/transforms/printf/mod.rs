//! Lowers `printf` to records in the buffer that Clover supplies and prints.
//!
//! This runs after the optimiser, so a dead call costs nothing, and a format may have been passed through
//! variables and functions. This file replaces the calls and keeps the table of formats.
//!
//! - `literals`: finds the strings that a pointer may point to.
//! - `record`: turns a call's arguments into a format and data words.
//! - `buffer`: builds the code that appends a record.

mod buffer;
mod literals;
mod record;

use inkwell::module::Module;

use super::legalize::calls::force_inlining;
use super::passes;
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::description::device::Abilities;
use crate::llvm::{Builder, CallGraph, Function, ModuleExt, Opcode, Predicate, Value};
use crate::object::printf::{self, PrintfFormat};
use crate::transforms::target::Target;
use literals::Literal;
use record::PrintRecord;

/// Metadata of each kernel that prints: the module's serialised formats, one byte in each operand.
const TABLE: &str = "radeon_target.printf";

/// What `printf` is called while the optimiser runs.
const HIDDEN: &str = "__radeon_printf";

/// The formats by which to read the buffer of `kernel`. There are none if it does not print.
pub(crate) fn formats(kernel: Function) -> Vec<PrintfFormat> {
    let operands = kernel.metadata(TABLE).unwrap_or_default().into_iter();
    let bytes: Option<Vec<_>> = operands.map(|it| Some(it.as_int()? as u8)).collect();
    (bytes.and_then(|bytes| printf::from_bytes(&bytes))).unwrap_or_default()
}

/// Whether `kernel` takes the buffer.
pub(crate) fn prints(kernel: Function) -> bool {
    kernel.metadata(TABLE).is_some()
}

/// Renames `printf`, which on GCN the optimiser would lower for an HSA runtime.
pub(crate) fn hide(module: &Module<'_>) {
    if let Some(printf) = undefined(module, "printf") {
        printf.set_name(HIDDEN);
    }
}

fn undefined(module: &Module<'_>, name: &str) -> Option<Function> {
    module.undefined().into_iter().find(|it| it.name() == name)
}

/// Lowers the calls. Where that is impossible they stay, and the checks report why.
pub(crate) fn lower(target: &Target, module: &Module<'_>) -> Result<(), Error> {
    let Some(printf) = undefined(module, HIDDEN) else {
        return Ok(());
    };
    if target.settings().relocatable
        || !target.can(Abilities::RETURNING_GLOBAL_ATOMICS)
        || !(callers(module, printf).iter()).all(|it| it.is_kernel() || it.is_internal())
    {
        printf.set_name("printf");
        return Ok(());
    }
    if printf.calls().into_iter().any(|it| records(it).is_err()) {
        // A string may be a parameter of its function, or lie in a variable on the stack.
        let recursive = CallGraph::new(module).recursive();
        let callers = callers(module, printf).into_iter();
        (callers.filter(|it| !it.is_kernel() && !recursive.contains(it))).for_each(force_inlining);
        let passes = "always-inline,function(sroa,instsimplify)";
        passes::run(&target.optimizer, module, passes)?;
    }

    let (callers, kernels) = (callers(module, printf), module.kernels());
    // IR that was lowered before may have gained calls since.
    let earlier = kernels.iter().find(|&&it| prints(it));
    let mut table = earlier.map(|&it| formats(it)).unwrap_or_default();
    let mut errors = Vec::new();
    let instructions = callers.iter().flat_map(|it| it.instructions());
    for call in instructions.filter(|it| it.callee() == Some(printf)) {
        match records(call) {
            Ok(records) => replace(target, call, &records, &mut table),
            Err(why) => errors.push(
                Diagnostic::error(Cause::Source, format!("`printf`: {why}"))
                    .at(call.location())
                    .with_help("correct the call, by the rules of section 6.12.13 of OpenCL 1.2"),
            ),
        }
    }
    Error::unless_clean(errors)?;

    let byte = |byte| module.int_type(8).constant(i64::from(byte as i8));
    let stored: Vec<_> = printf::to_bytes(&table).into_iter().map(byte).collect();
    for kernel in kernels {
        if callers.contains(&kernel) || prints(kernel) {
            kernel.set_metadata(TABLE, &stored);
        }
    }
    for caller in callers {
        caller.remove_string_attributes(|key| key == "amdgpu-no-implicitarg-ptr");
    }
    passes::run(&target.optimizer, module, "always-inline,globaldce")
}

/// The functions that call `printf`, directly or not.
fn callers(module: &Module<'_>, printf: Function) -> Vec<Function> {
    let (graph, mut functions) = (CallGraph::new(module), module.definitions());
    functions.retain(|&function| graph.reachable(function).contains(&printf));
    functions
}

/// A record for each format that `call` may be given. The optimiser merges calls that are alike.
fn records(call: Value) -> Result<Vec<(Value, PrintRecord)>, String> {
    let arguments = call.inputs();
    let is_call_of_c = call.ty().is_integer() && call.ty().lanes().is_none();
    let (&format, arguments) = (arguments.split_first())
        .filter(|_| is_call_of_c)
        .ok_or("it must take a format and return an `int`")?;
    let formats = literals::whole(format).ok_or("the format must be a string literal")?;
    let record = |Literal { variable, bytes }| Ok((variable, PrintRecord::new(&bytes, arguments)?));
    formats.into_iter().map(record).collect()
}

/// Undoes C's promotion of a float to a double, which may be emulated in software.
fn unpromoted(argument: Value) -> Value {
    match argument.is_a(Opcode::LLVMFPExt) {
        true => argument.operand(0),
        false => argument,
    }
}

/// Replaces `call` with a call of a new `alwaysinline` function, which writes one of `records`.
fn replace(
    target: &Target,
    call: Value,
    records: &[(Value, PrintRecord)],
    table: &mut Vec<PrintfFormat>,
) {
    let promoted = call.inputs();
    let arguments: Vec<_> = promoted.iter().copied().map(unpromoted).collect();
    let types: Vec<_> = arguments.iter().map(|it| it.ty()).collect();
    let function = (call.block().function()).add_sibling("print", call.ty().function(&types));
    function.make_internal();
    force_inlining(function);

    let (builder, parameters) = (
        Builder::at_end(function.append_block()),
        function.parameters(),
    );
    for (variable, record) in records {
        let (chosen, next) = (function.append_block(), function.append_block());
        let is_chosen = builder.compare(Predicate::LLVMIntEQ, parameters[0], *variable);
        builder.branch(is_chosen, chosen, next);
        builder.move_to(chosen);
        let known = table.iter().position(|it| *it == record.format);
        table.extend(known.is_none().then(|| record.format.clone()));
        let number = builder.i32(known.map_or(table.len(), |index| index + 1) as u32);
        let words = [vec![number], record.words(&builder, &parameters[1..])].concat();
        buffer::append(&builder, target.processor(), &words, next);
        builder.ret(Some(call.ty().zero()));
        builder.move_to(next);
    }
    builder.ret(Some(call.ty().constant(-1)));

    call.replace(Builder::before(call).call_function(function, &arguments));
    let mut promotions = promoted;
    while let Some(it) = promotions.pop() {
        if it != unpromoted(it) && !it.is_used() && !promotions.contains(&it) {
            it.erase();
        }
    }
}
