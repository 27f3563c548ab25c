//! The semantics of the media instructions, in plain IR.
//!
//! LLVM has intrinsics for them only on GCN, and `sources/media.cl` uses those names on TeraScale too. The
//! direct back end selects the instructions. LLVM's TeraScale back end and the JIT use these expansions.

use crate::llvm::Opcode::*;
use crate::llvm::{Builder, Predicate, Value};

/// Builds the result of the intrinsic with this stem, if it is one of them.
pub(crate) fn compute(builder: &Builder, stem: &str, operands: &[Value]) -> Option<Value> {
    let &[a, b, c] = operands else {
        return None;
    };
    let bits = PackedWords(builder);
    let add = |a, b| builder.binary(LLVMAdd, a, b);
    Some(match stem.strip_prefix("amdgcn.")? {
        "ubfe" => bits.bit_field(a, b, c, false),
        "sbfe" => bits.bit_field(a, b, c, true),
        "alignbyte" => builder.intrinsic("fshr", &[a.ty()], &[a, b, bits.up(c, 3)]),
        "lerp" => bits.sum_over(4, |byte| {
            let [a, b] = [a, b].map(|it| bits.field(it, 8 * byte, 8));
            let sum = add(add(a, b), bits.field(c, 8 * byte, 1));
            bits.up(bits.field(sum, 1, 8), 8 * byte)
        }),
        "sad.u8" => add(bits.distances(a, b, 8, false), c),
        "sad.hi.u8" => add(bits.up(bits.distances(a, b, 8, false), 16), c),
        "sad.u16" => add(bits.distances(a, b, 16, false), c),
        "msad.u8" => add(bits.distances(a, b, 8, true), c),
        "qsad.pk.u16.u8" => bits.windows(a, b, c, false),
        "mqsad.pk.u16.u8" => bits.windows(a, b, c, true),
        _ => return None,
    })
}

struct PackedWords<'a>(&'a Builder);

impl PackedWords<'_> {
    fn up(&self, value: Value, count: u32) -> Value {
        (self.0).binary(LLVMShl, value, value.ty().splat(count.into()))
    }

    fn field(&self, value: Value, first: u32, width: u32) -> Value {
        let moved = (self.0).binary(LLVMLShr, value, value.ty().splat(first.into()));
        (self.0).binary(LLVMAnd, moved, value.ty().splat((1 << width) - 1))
    }

    fn sum_over(&self, count: u32, term: impl Fn(u32) -> Value) -> Value {
        (1..count).fold(term(0), |sum, it| self.0.binary(LLVMAdd, sum, term(it)))
    }

    /// The sum of absolute differences of the fields of two words. If `is_masked`, a 0 in `b` is skipped.
    fn distances(&self, a: Value, b: Value, width: u32, is_masked: bool) -> Value {
        let builder = self.0;
        self.sum_over(32 / width, |index| {
            let [a, b] = [a, b].map(|it| self.field(it, width * index, width));
            let [most, least] =
                ["umax", "umin"].map(|it| builder.intrinsic(it, &[a.ty()], &[a, b]));
            let distance = builder.binary(LLVMSub, most, least);
            let is_zero = || builder.compare(Predicate::LLVMIntEQ, b, b.ty().zero());
            match is_masked {
                true => builder.select(is_zero(), b, distance),
                false => distance,
            }
        })
    }

    /// Quad SAD: adds to each short of `sums` the SAD of `word` and a four-byte window that slides along
    /// `bytes`.
    fn windows(&self, bytes: Value, word: Value, sums: Value, is_masked: bool) -> Value {
        let builder = self.0;
        self.sum_over(4, |index| {
            let window = builder.resize(self.field(bytes, 8 * index, 32), word.ty());
            let distance = builder.resize(self.distances(window, word, 8, is_masked), sums.ty());
            let sum = builder.binary(LLVMAdd, distance, self.field(sums, 16 * index, 16));
            self.up(self.field(sum, 0, 16), 16 * index)
        })
    }

    fn bit_field(&self, value: Value, offset: Value, width: Value, is_signed: bool) -> Value {
        let (builder, ty) = (self.0, value.ty());
        let shift = if is_signed { LLVMAShr } else { LLVMLShr };
        let wrap = |count| self.field(builder.resize(count, ty), 0, ty.bits().ilog2());
        let unused = wrap(builder.binary(LLVMSub, width.ty().zero(), width));
        let at_top = builder.binary(LLVMShl, builder.binary(shift, value, wrap(offset)), unused);
        let is_empty = builder.compare(Predicate::LLVMIntEQ, unused, ty.zero());
        builder.select(is_empty, ty.zero(), builder.binary(shift, at_top, unused))
    }
}
