//! The operations on words that both families have, in which every expansion is written.

/// A shift or a bit field uses the low five bits of each count, except that `Shl` by more than 31 is
/// unspecified. A comparison gives a *mask*: all ones if it holds, and otherwise 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Add,
    Sub,
    /// 1 if the sum of its sources overflows.
    Carry,
    /// 1 if their difference is negative.
    Borrow,
    Mul,
    /// Of the low 24 bits of each source.
    UMul24,
    UMulHi,
    SMulHi,
    UMin,
    UMax,
    SMin,
    SMax,

    And,
    Or,
    Xor,
    Shl,
    LShr,
    AShr,
    /// The low word of `a:b >> c`.
    AlignBit,
    /// The same, with `c` in bytes.
    AlignByte,
    /// The `c` bits of `a` from bit `b` on.
    UBfe,
    SBfe,
    /// The bits of `b` where `a` has ones, and of `c` elsewhere.
    Bfi,
    /// `a` ones, from bit `b` on.
    Bfm,
    PopCount,
    /// The leading zeros, or all ones for 0.
    FindHigh,
    /// The trailing zeros, or all ones for 0.
    FindLow,
    BitReverse,

    Eq,
    Ne,
    UGt,
    UGe,
    SGt,
    SGe,
    /// `b` if `a` is 0, and otherwise `c`.
    IfZero,

    // On each of four bytes.
    Lerp,
    Sad,
    SadHigh,

    FAdd,
    FMul,
    /// It rounds the product too, and flushes subnormals.
    FMad,
    Fma,
    FMin,
    FMax,
    FEq,
    /// It alone holds for a NaN.
    FNe,
    FGt,
    FGe,
    Trunc,
    Floor,
    Ceil,
    RoundEven,
    Fract,

    // These are approximate, and flush subnormals.
    Rcp,
    Sqrt,
    Rsq,
    RsqClamped,
    Exp2,
    Log2,
    Sin,
    Cos,

    UToF,
    SToF,
    /// Of a whole number.
    FToU,
    FToS,
    Byte0ToFloat,
    Byte1ToFloat,
    Byte2ToFloat,
    Byte3ToFloat,
    HalfToFloat,
    FloatToHalf,
}

impl Op {
    /// How many sources it has.
    pub fn arity(self) -> usize {
        use Op::*;
        match self {
            AlignBit | AlignByte | UBfe | SBfe | Bfi | IfZero | Lerp | Sad | SadHigh | FMad
            | Fma => 3,
            Add | Sub | Carry | Borrow | Mul | UMul24 | UMulHi | SMulHi | UMin | UMax | SMin
            | SMax => 2,
            And | Or | Xor | Shl | LShr | AShr | Bfm | FAdd | FMul | FMin | FMax => 2,
            _ => 1 + usize::from(self.compares()),
        }
    }

    /// Whether its result is a float that is no signalling NaN, and is flushed if the mode says so.
    pub fn gives_canonical_float(self) -> bool {
        use Op::*;
        let converts = matches!(
            self,
            UToF | SToF | Byte0ToFloat | Byte1ToFloat | Byte2ToFloat | Byte3ToFloat
        );
        converts || matches!(self, FAdd | FMul | FMad | Fma)
    }

    pub fn compares(self) -> bool {
        use Op::*;
        matches!(
            self,
            Eq | Ne | UGt | UGe | SGt | SGe | FEq | FNe | FGt | FGe
        )
    }
}
