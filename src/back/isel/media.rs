//! The instructions on bytes and bit fields that OpenCL's media operations stand for.

use super::Op::{self, *};
use super::{ONES, Selector, TargetLowering};
use crate::back::ir::Operand::{self, Constant};

const UNPACK: [Op; 4] = [Byte0ToFloat, Byte1ToFloat, Byte2ToFloat, Byte3ToFloat];

impl<T: TargetLowering> Selector<T> {
    /// Selects the equivalent of an `amdgcn` intrinsic, given its name without `llvm.`.
    pub fn media(&mut self, stem: &str, [a, b, c]: [Operand; 3]) -> Option<Operand> {
        let op = match stem.strip_prefix("amdgcn.")? {
            "alignbyte" => AlignByte,
            "lerp" => Lerp,
            "sad.u8" => Sad,
            "sad.hi.u8" => SadHigh,
            "ubfe" => UBfe,
            "sbfe" => SBfe,
            _ => return None,
        };
        // The chip uses five bits of the width, while the known bits take a constant width as it
        // is.
        let c = match (op, c) {
            (UBfe | SBfe, Constant(width)) => Constant(width % 32),
            _ => c,
        };
        Some(self.op(op, [a, b, c]))
    }

    /// Matches the conversion of one byte to a float, and a shifted mask of low bits.
    pub fn fold_media(&mut self, op: Op, [a, b, _]: [Operand; 3]) -> Option<Operand> {
        match (op, self.def(a).filter(|_| self.target.has(Bfm))?) {
            (UToF | SToF, (UBfe, [word, Constant(first @ (8 | 16)), Constant(8)])) => {
                Some(self.op(UNPACK[first as usize / 8], [word]))
            }
            (UToF | SToF, (And, [word, Constant(0xff), _])) => Some(self.op(UNPACK[0], [word])),
            (UToF | SToF, (LShr, [word, Constant(24), _])) => Some(self.op(UNPACK[3], [word])),
            (Shl, (Xor, [above, ONES, _])) => match self.def(above)? {
                (Shl, [ONES, width, _]) if self.width(width).max(self.width(b)) <= 5 => {
                    Some(self.op(Bfm, [width, b]))
                }
                _ => None,
            },
            _ => None,
        }
    }
}
