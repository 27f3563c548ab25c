//! A constant of 64 bits that one block needs in both vector and scalar registers may be loaded by
//! `s_mov_b64`, whose literal has only the low word (fixed by LLVM's pull request 200576).
//!
//! It takes a constant that is a valid literal elsewhere: a double whose low word is 0, or a small
//! negative integer. A `phi` or an atomic is what ties it to one kind of register, so there its high
//! word is hidden.

use inkwell::module::Module;

use crate::llvm::Opcode::{LLVMBitCast, LLVMPHI};
use crate::llvm::{Builder, ModuleExt, Value};

/// These need no literal. From the manual's table of operands.
const INLINE_INTEGERS: std::ops::RangeInclusive<i64> = -16..=64;
const INLINE_MAGNITUDES: [f64; 4] = [0.5, 1.0, 2.0, 4.0];

pub(crate) fn hide_high_words(module: &Module<'_>) {
    for instruction in module.instructions() {
        if instruction.is_a(LLVMPHI) {
            let edges = instruction.incoming();
            for (index, &(value, from)) in edges.iter().enumerate() {
                // Edges from one block must agree.
                let copy = match edges[..index].iter().position(|it| it.1 == from) {
                    Some(first) => Some(instruction.operand(first as u32)),
                    None => hidden(value, from.terminator()),
                };
                instruction.set_operand(index as u32, copy.unwrap_or(value));
            }
        } else if instruction.is_atomic() {
            for (index, value) in (0..).zip(Vec::from_iter(instruction.operands())) {
                instruction.set_operand(index, hidden(value, instruction).unwrap_or(value));
            }
        }
    }
}

/// A stand-in for `constant`, built before `user`, if it needs one.
fn hidden(constant: Value, user: Value) -> Option<Value> {
    let (ty, words) = (constant.ty(), constant.constant_words()?);
    let [low, high] = words.try_into().ok().filter(|_| ty.bits() == 64)?;
    let bits = u64::from(high) << 32 | u64::from(low);
    let is_literal = match ty.is_integer() {
        true => i32::try_from(bits as i64).is_ok(),
        false => low == 0,
    };
    let is_inline = INLINE_INTEGERS.contains(&(bits as i64))
        || INLINE_MAGNITUDES.contains(&f64::from_bits(bits).abs());
    (is_literal && !is_inline && high != 0).then(|| {
        let builder = Builder::before(user);
        let words = [
            builder.i32(low),
            builder.opaque_copy(builder.i32(high), "=s,0"),
        ];
        let pair = builder.assemble(builder.int(32).vector(2), |index| words[index as usize]);
        builder.cast(LLVMBitCast, pair, ty)
    })
}
