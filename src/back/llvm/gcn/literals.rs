//! A constant of 64 bits that one block needs in both vector and scalar registers may be loaded by
//! `s_mov_b64`, whose literal has only the low word (fixed by LLVM's pull request 200576).
//!
//! It takes a constant that is a valid literal elsewhere: a double whose low word is 0, or a small
//! negative integer. A `phi`, an atomic or an address is what ties it to one kind of register, so there
//! its high word is hidden.

use inkwell::module::Module;

use crate::llvm::Opcode::{LLVMAdd, LLVMBitCast, LLVMGetElementPtr, LLVMPHI, LLVMSub};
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

/// LLVM 19 cuts these too, though not the other constants.
pub(crate) fn hide_offsets(module: &Module<'_>) {
    let instructions = module.instructions().into_iter();
    for address in instructions.filter(|it| it.is_a(LLVMGetElementPtr)) {
        hide_negative_offsets(address);
    }
}

/// The back end scales an index, and moves a constant out of one that is a sum.
fn hide_negative_offsets(address: Value) {
    let counts_bytes = address.element_type().and_then(|it| it.int_width()) == Some(8);
    for (place, index) in (0..).zip(Vec::from_iter(address.operands())).skip(1) {
        let (user, place, sign) = match index.opcode() {
            Some(LLVMAdd) => (index, 1, 1),
            Some(LLVMSub) => (index, 1, -1),
            _ => (address, place, 1),
        };
        let term = user.operand(place);
        let Some(number) = term.as_int().filter(|_| term.ty().int_width() == Some(64)) else {
            continue;
        };
        let offset = number.wrapping_mul(sign);
        if offset < 0 && !(counts_bytes && INLINE_INTEGERS.contains(&offset)) {
            user.set_operand(place, with_hidden_high_word(term, number as u64, user));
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
    (is_literal && !is_inline && high != 0).then(|| with_hidden_high_word(constant, bits, user))
}

fn with_hidden_high_word(constant: Value, bits: u64, user: Value) -> Value {
    let builder = Builder::before(user);
    let words = [
        builder.i32(bits as u32),
        builder.opaque_copy(builder.i32((bits >> 32) as u32), "=s,0"),
    ];
    let pair = builder.assemble(builder.int(32).vector(2), |index| words[index as usize]);
    builder.cast(LLVMBitCast, pair, constant.ty())
}
