//! Atomic operations, and the extension of narrow loads.

use super::float_mode::extreme;
use crate::engine::simulator::gather;
use crate::isa::gcn::semantics::{AccessWidth, AtomicOp};

impl AtomicOp {
    /// The new value of one or two `words`. A swap stores `a` if the old value equals `b`.
    pub(super) fn apply(self, old: u64, a: u64, b: u64, words: u8) -> u64 {
        let is_wide = words > 1;
        let signed = |bits: u64| {
            if is_wide {
                bits as i64
            } else {
                (bits as i32).into()
            }
        };
        let float = |bits: u64| {
            if is_wide {
                f64::from_bits(bits)
            } else {
                f32::from_bits(bits as u32).into()
            }
        };
        let float_extreme = |is_greatest| {
            let chosen = extreme(float(old), float(a), is_greatest, false);
            if chosen.to_bits() == float(old).to_bits() {
                old
            } else {
                a
            }
        };
        let choose = |takes_operand| if takes_operand { a } else { old };
        match self {
            Self::Swap => a,
            Self::CompareSwap => choose(old == b),
            Self::FloatCompareSwap => choose(float(old) == float(b)),
            Self::SwapIfMarked => {
                let marked = (a >> 31 & 0x1_0000_0001) * u64::from(u32::MAX);
                old & !marked | a & marked & 0x7fff_ffff_7fff_ffff
            }
            Self::Add => old.wrapping_add(a),
            Self::Subtract => old.wrapping_sub(a),
            Self::SubtractFrom => a.wrapping_sub(old),
            Self::Increment if old >= a => 0,
            Self::Increment => old + 1,
            Self::Decrement if old == 0 || old > a => a,
            Self::Decrement => old - 1,
            Self::Wrap => old.checked_sub(a).unwrap_or(old.wrapping_add(b)),
            Self::SignedMin => choose(signed(a) < signed(old)),
            Self::SignedMax => choose(signed(a) > signed(old)),
            Self::UnsignedMin => old.min(a),
            Self::UnsignedMax => old.max(a),
            Self::FloatMin => float_extreme(false),
            Self::FloatMax => float_extreme(true),
            Self::And => old & a,
            Self::Or => old | a,
            Self::Xor => old ^ a,
            Self::MaskOr => old & !a | b,
        }
    }
}

impl AccessWidth {
    #[inline(always)]
    pub(super) fn bytes(self) -> u32 {
        match self {
            Self::Byte | Self::SignedByte => 1,
            Self::Short | Self::SignedShort => 2,
            Self::Words | Self::Channels => 4,
        }
    }

    #[inline(always)]
    pub(super) fn is_signed(self) -> bool {
        matches!(self, Self::SignedByte | Self::SignedShort)
    }

    /// Zero-extends or sign-extends the loaded bytes, which are the low ones of `word`.
    #[inline(always)]
    pub(super) fn extend(self, word: u32) -> u32 {
        gather::extend(word, self.bytes(), self.is_signed())
    }
}
