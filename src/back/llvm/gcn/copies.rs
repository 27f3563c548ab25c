//! The back end unrolls a copy of up to 1,024 bytes, and a longer one by 256. If it is not aligned to
//! a word, each byte is then live in a register of its own, and register allocation takes minutes.
//! Such a copy becomes a loop of short ones.

use inkwell::module::Module;

use crate::common::diagnostic::Error;
use crate::llvm::Opcode::{LLVMAdd, LLVMPtrToInt, LLVMSub};
use crate::llvm::{Builder, Function, ModuleExt, Predicate, Value, alignment_at};
use crate::transforms::passes;
use crate::transforms::target::Target;

/// The bytes of each short copy.
const CHUNK: u32 = 32;

pub(crate) fn roll_unaligned(target: &Target, module: &Module<'_>) -> Result<(), Error> {
    let mut copies = module.intrinsic_calls();
    copies.retain(|(name, call)| {
        (name.starts_with("memcpy") || name.starts_with("memmove"))
            && call.argument_alignment(0).min(call.argument_alignment(1)) < 4
            && length(*call).is_some_and(|it| it >= 2 * CHUNK)
    });
    if copies.is_empty() {
        return Ok(());
    }
    // The C API cannot split a block, so each loop is built as a function and inlined.
    for (_, copy) in copies {
        let function = build_loop(copy);
        Builder::before(copy).call_function(function, &copy.inputs()[..2]);
        copy.erase();
    }
    passes::run(&target.optimizer, module, "always-inline")
}

fn length(copy: Value) -> Option<u32> {
    copy.operand(2).as_int()?.try_into().ok()
}

/// A function of the destination and the source that does what `copy` does.
fn build_loop(copy: Value) -> Function {
    let (caller, length) = (copy.block().function(), length(copy).unwrap_or(0));
    let signature = copy.ty().function(&[0, 1].map(|it| copy.operand(it).ty()));
    let function = caller.add_sibling("copy", signature);
    function.make_internal();
    function.add_attribute("alwaysinline");
    let (pointers, [entry, body, exit]) = (
        function.parameters(),
        [(); 3].map(|()| function.append_block()),
    );
    let builder = Builder::at_end(entry);
    let copy_part = |offset: Value, bytes: u32| {
        let mut arguments = copy.inputs();
        for index in 0..2 {
            arguments[index] = builder.gep(builder.int(8), pointers[index], &[offset]);
        }
        arguments[2] = arguments[2].ty().constant(bytes.into());
        let part = builder.call_value(
            copy.called().expect("it is a call"),
            copy.called_type(),
            &arguments,
        );
        for index in 0..2 {
            // Going down, offsets count from the end.
            let alignment = alignment_at(copy.argument_alignment(index), CHUNK | length);
            part.set_argument_alignment(index, alignment);
        }
    };
    let (rest, goes_down) = (length % CHUNK, must_go_down(&builder, copy, &pointers));
    builder.jump(body);

    builder.move_to(body);
    let done = builder.phi(builder.int(32));
    let from_end = builder.binary(LLVMSub, builder.i32(length - CHUNK), done);
    copy_part(builder.select(goes_down, from_end, done), CHUNK);
    let next = builder.binary(LLVMAdd, done, builder.i32(CHUNK));
    done.add_incoming(builder.i32(0), entry);
    done.add_incoming(next, body);
    let has_more = builder.compare(Predicate::LLVMIntNE, next, builder.i32(length - rest));
    builder.branch(has_more, body, exit);

    builder.move_to(exit);
    if rest > 0 {
        let offset = builder.select(goes_down, builder.i32(0), builder.i32(length - rest));
        copy_part(offset, rest);
    }
    builder.ret(None);
    function
}

/// Whether this is a `memmove` whose destination lies above its source.
fn must_go_down(builder: &Builder, copy: Value, pointers: &[Value]) -> Value {
    if copy.intrinsic_stem().as_deref() != Some("memmove") {
        return builder.int(1).zero();
    }
    // The low words decide that wherever the two overlap.
    let [to, from] = [0, 1].map(|it| builder.cast(LLVMPtrToInt, pointers[it], builder.int(32)));
    let distance = builder.binary(LLVMSub, to, from);
    builder.compare(Predicate::LLVMIntSGT, distance, builder.i32(0))
}
