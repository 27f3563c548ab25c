//! Arithmetic on the vector unit, with the patterns that make one instruction of several operations.

use super::Selection;
use super::operands::Source;
use super::scalar::is_literal;
use crate::back::gcn::machine::{MachineOp, Words};
use crate::back::gcn::registers::Bank;
use crate::back::ir::Operand::{self, Constant};
use crate::back::isel::Op::{self, *};
use crate::back::isel::{ONES, SIGN, ZERO};
use crate::isa::generated::gcn_forms::Op as Opcode;

impl Selection<'_> {
    pub(super) fn vector_instruction(&mut self, op: Opcode, inputs: &[Operand]) -> Words {
        let mut sources = self.sources(op, inputs);
        self.vector(op, &mut sources)
    }

    pub(super) fn vector_op(&mut self, op: Op, inputs: &[Operand]) -> Operand {
        let [a, b, c] = [0, 1, 2].map(|it| inputs.get(it).copied().unwrap_or(ZERO));
        let orders = [[a, b], [b, a]];
        if let Some((opcode, sources)) = orders
            .into_iter()
            .find_map(|[a, b]| self.combined(op, a, b))
        {
            return self.vector_instruction(opcode, &sources)[0];
        }
        let (opcode, sources): (_, &[Operand]) = match op {
            IfZero => return self.vector_choice(a, c, b),
            And if self.is_lane_mask(a) => return self.vector_choice(a, b, ZERO),
            And if self.is_lane_mask(b) => return self.vector_choice(b, a, ZERO),
            Add | Sub => {
                let words = self.words(inputs);
                return self.chain(Bank::Vector, op == Sub, &words[..1], &words[1..])[0];
            }
            FAdd => return self.float_sum(a, b),
            FMad => {
                let sources = [a, b, c].map(|it| self.with_modifiers(&[it], true));
                return self.multiply_add(sources);
            }
            Mul | UMul24 => match self.narrow_product(op, [a, b]) {
                Some(([multiply, _], [x, y])) => (multiply, &[x, y]),
                None => (Opcode::VMulLoU32, inputs),
            },
            Xor if b == ONES => (Opcode::VNotB32, &[a]),
            Shl | LShr | AShr => (vector_opcode(op), &[b, a]),
            PopCount => (vector_opcode(op), &[a, ZERO]),
            _ => (vector_opcode(op), inputs),
        };
        self.vector_instruction(opcode, sources)[0]
    }

    /// The instructions for a product of 24 bits by 24, without and with an addend, and their factors. They
    /// are four times as fast as a full product, and extend their factors themselves.
    fn narrow_product(&self, op: Op, factors: [Operand; 2]) -> Option<([Opcode; 2], [Operand; 2])> {
        if op == UMul24 {
            let unmasked = |factor| match self.def(factor) {
                Some(
                    (And, [inner, Constant(0xff_ffff), _]) | (UBfe, [inner, ZERO, Constant(24)]),
                ) => inner,
                _ => factor,
            };
            return Some((
                [Opcode::VMulU32U24, Opcode::VMadU32U24],
                factors.map(unmasked),
            ));
        }
        let [x, y] = factors.map(|factor| match (self.def(factor), factor) {
            (Some((SBfe, [inner, ZERO, Constant(24)])), _) => Some(inner),
            (Some((SBfe, [_, _, Constant(..=24)]) | (AShr, [_, Constant(8..32), _])), _) => {
                Some(factor)
            }
            (_, Constant(bits)) => (bits.wrapping_add(1 << 23) < 1 << 24).then_some(factor),
            _ => (self.source.frame.bits_of(factor).width < 24).then_some(factor),
        });
        Some(([Opcode::VMulI32I24, Opcode::VMadI32I24], [x?, y?]))
    }

    /// An instruction of three sources for `op`, together with the operation that defines `a`.
    fn combined(&self, op: Op, a: Operand, b: Operand) -> Option<(Opcode, [Operand; 3])> {
        use Opcode::*;
        let (inner, [x, y, _]) = self.foldable(a, Bank::Vector)?;
        // None of these can have a literal, and only one source can be scalar.
        let is_scalar = |it: &&Operand| {
            it.vreg()
                .map_or(is_literal(**it), |it| self.bank_for(it) == Bank::Scalar)
        };
        let bounds = y.constant().zip(b.constant());
        let (opcode, sources) = match (op, inner) {
            (Add, Mul | UMul24) => {
                let ([_, multiply_add], [x, y]) = self.narrow_product(inner, [x, y])?;
                (multiply_add, [x, y, b])
            }
            (And, Xor) if y == ONES && !self.is_lane_mask(a) && !self.is_lane_mask(b) => {
                (VBfiB32, [x, ZERO, b])
            }
            (Or, Xor) if y == ONES && !self.is_lane_mask(a) && !self.is_lane_mask(b) => {
                (VBfiB32, [x, b, ONES])
            }
            (Or | Xor | Add, And) => {
                let (And, [p, q, _]) = self.foldable(b, Bank::Vector)? else {
                    return None;
                };
                let pairs = [[x, y], [y, x]]
                    .into_iter()
                    .flat_map(|[mask, then]| [[mask, then, p, q], [mask, then, q, p]]);
                let is_inverse = |it: &[Operand; 4]| {
                    self.complemented(it[2]) == Some(it[0])
                        || it[0]
                            .constant()
                            .is_some_and(|mask| it[2] == Constant(!mask))
                };
                let [mask, then, _, otherwise] = pairs.into_iter().find(is_inverse)?;
                (VBfiB32, [mask, then, otherwise])
            }
            (Add, Sub) if let Some([p, q]) = self.extremes([y, x], [UMin, UMax]) => {
                (VSadU32, [p, q, b])
            }
            (SMax, SMin) if let Some(it) = self.median(a, b, [SMin, SMax]) => (VMed3I32, it),
            (UMax, UMin) if let Some(it) = self.median(a, b, [UMin, UMax]) => (VMed3U32, it),
            (SMin, SMin) => (VMin3I32, [x, y, b]),
            (SMax, SMax) => (VMax3I32, [x, y, b]),
            (UMin, UMin) => (VMin3U32, [x, y, b]),
            (UMax, UMax) => (VMax3U32, [x, y, b]),
            (FMin, FMin) => (VMin3F32, [x, y, b]),
            (FMax, FMax) => (VMax3F32, [x, y, b]),
            (SMin | UMin, SMax) if bounds.is_some_and(|(low, high)| low <= high && high < SIGN) => {
                (VMed3I32, [x, y, b])
            }
            (SMin, SMax)
                if bounds.is_some_and(|(low, high)| low.cast_signed() <= high.cast_signed()) =>
            {
                (VMed3I32, [x, y, b])
            }
            (SMax, SMin)
                if bounds.is_some_and(|(high, low)| low.cast_signed() <= high.cast_signed()) =>
            {
                (VMed3I32, [x, y, b])
            }
            (UMin, UMax) if bounds.is_some_and(|(low, high)| low <= high) => (VMed3U32, [x, y, b]),
            _ => return None,
        };
        (sources.iter().filter(is_scalar).count() <= 1).then_some((opcode, sources))
    }

    /// The two values of which `pair` is the minimum and the maximum, by these operations.
    fn extremes(&self, pair: [Operand; 2], ops: [Op; 2]) -> Option<[Operand; 2]> {
        let [(min, [a, b, _]), (max, [c, d, _])] = [self.def(pair[0])?, self.def(pair[1])?];
        ([min, max] == ops && ([a, b] == [c, d] || [a, b] == [d, c])).then_some([a, b])
    }

    /// The three values, if `low` is `min(a, b)` and `high` is `min(max(a, b), c)`.
    fn median(&self, low: Operand, high: Operand, ops: [Op; 2]) -> Option<[Operand; 3]> {
        let (_, [p, q, _]) = self
            .foldable(high, Bank::Vector)
            .filter(|it| it.0 == ops[0])?;
        [[p, q], [q, p]].into_iter().find_map(|[greater, c]| {
            let [a, b] = self.extremes([low, greater], ops)?;
            Some([a, b, c])
        })
    }

    /// `v_mad_f32` rounds twice and flushes, so where subnormals are flushed it is a product and a sum.
    fn float_sum(&mut self, a: Operand, b: Operand) -> Operand {
        for [term, addend] in [[a, b], [b, a]] {
            let (product, negate) = match self.foldable(term, Bank::Vector) {
                Some((Xor, [inner, Constant(SIGN), _])) => (inner, true),
                _ => (term, false),
            };
            if let Some((FMul, [x, y, _])) = self.foldable(product, Bank::Vector)
                && !self.source.frame.info.keeps_subnormals
            {
                let mut sources = [x, y, addend].map(|it| self.with_modifiers(&[it], true));
                sources[0].negate ^= negate;
                return self.multiply_add(sources);
            }
        }
        let mut sources = [a, b].map(|it| self.with_modifiers(&[it], true));
        if sources[0].negate && !sources[1].negate {
            sources.swap(0, 1);
        }
        let op = if std::mem::take(&mut sources[1].negate) {
            Opcode::VSubF32
        } else {
            Opcode::VAddF32
        };
        self.vector(op, &mut sources)[0]
    }

    fn multiply_add(&mut self, mut sources: [Source; 3]) -> Operand {
        if sources[0].is_literal() {
            sources.swap(0, 1);
        }
        if let [Constant(bits)] = &mut sources[1].words[..]
            && sources[0].negate
            && *bits != 0
        {
            (*bits, sources[0].negate) = (*bits ^ SIGN, false);
        }
        let [x, y, z] = sources.each_ref().map(|it| self.is_in_vectors(it));
        // Two forms of one word have a literal, as a factor or as the addend.
        let op = match sources.iter().all(Source::is_plain) {
            true if sources[1].is_literal() && x && z => Opcode::VMadmkF32,
            true if sources[2].is_literal() && x && y => Opcode::VMadakF32,
            _ => return self.vector(Opcode::VMadF32, &mut sources)[0],
        };
        self.emit_vector(MachineOp::Vector(op), op, &sources)[0]
    }
}

fn vector_opcode(op: Op) -> Opcode {
    use Opcode::*;
    match op {
        UMulHi => VMulHiU32,
        SMulHi => VMulHiI32,
        UMin => VMinU32,
        UMax => VMaxU32,
        SMin => VMinI32,
        SMax => VMaxI32,
        And => VAndB32,
        Or => VOrB32,
        Xor => VXorB32,
        Shl => VLshlrevB32,
        LShr => VLshrrevB32,
        AShr => VAshrrevI32,
        AlignBit => VAlignbitB32,
        AlignByte => VAlignbyteB32,
        UBfe => VBfeU32,
        SBfe => VBfeI32,
        Bfi => VBfiB32,
        Bfm => VBfmB32,
        PopCount => VBcntU32B32,
        FindHigh => VFfbhU32,
        FindLow => VFfblB32,
        BitReverse => VBfrevB32,
        Lerp => VLerpU8,
        Sad => VSadU8,
        SadHigh => VSadHiU8,
        FMul => VMulF32,
        Fma => VFmaF32,
        FMin => VMinF32,
        FMax => VMaxF32,
        Trunc => VTruncF32,
        Floor => VFloorF32,
        Ceil => VCeilF32,
        RoundEven => VRndneF32,
        Fract => VFractF32,
        Rcp => VRcpF32,
        Sqrt => VSqrtF32,
        Rsq => VRsqF32,
        RsqClamped => VRsqClampF32,
        Exp2 => VExpF32,
        Log2 => VLogF32,
        Sin => VSinF32,
        Cos => VCosF32,
        UToF => VCvtF32U32,
        SToF => VCvtF32I32,
        FToU => VCvtU32F32,
        FToS => VCvtI32F32,
        Byte0ToFloat => VCvtF32Ubyte0,
        Byte1ToFloat => VCvtF32Ubyte1,
        Byte2ToFloat => VCvtF32Ubyte2,
        Byte3ToFloat => VCvtF32Ubyte3,
        HalfToFloat => VCvtF32F16,
        FloatToHalf => VCvtF16F32,
        Add | Sub | Mul | UMul24 | Carry | Borrow | IfZero | FAdd | FMad => {
            unreachable!("{op:?} has a case of its own")
        }
        Eq | Ne | UGt | UGe | SGt | SGe | FEq | FNe | FGt | FGe => {
            unreachable!("{op:?} is a `Compare`")
        }
    }
}
