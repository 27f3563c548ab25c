//! The instructions on bytes and bit fields that OpenCL's media operations stand for.

use super::{ONES, Selector};
use crate::back::ir::Operand::{self, Constant};
use crate::isa::generated::terascale::Opcode::{self, *};

const UNPACK: [Opcode; 4] = [Ubyte0Flt, Ubyte1Flt, Ubyte2Flt, Ubyte3Flt];

impl Selector {
    /// Selects the equivalent of an `amdgcn` intrinsic, given its name without `llvm.`.
    pub fn media(&mut self, stem: &str, [a, b, c]: [Operand; 3]) -> Option<Operand> {
        let opcode = match stem.strip_prefix("amdgcn.")? {
            "alignbyte" => ByteAlignInt,
            "lerp" => LerpUint,
            "sad.u8" => SadAccumUint,
            "sad.hi.u8" => SadAccumHiUint,
            "ubfe" => BfeUint,
            "sbfe" => BfeInt,
            _ => return None,
        };
        // The chip uses five bits of the width, while the known bits take a constant width as it
        // is.
        let c = match (opcode, c) {
            (BfeUint | BfeInt, Constant(width)) => Constant(width % 32),
            _ => c,
        };
        Some(self.op(opcode, [a, b, c]))
    }

    /// Matches the conversion of one byte to a float, and a shifted mask of low bits.
    pub(super) fn fold_media(
        &mut self,
        opcode: Opcode,
        [a, b, _]: [Operand; 3],
    ) -> Option<Operand> {
        match (opcode, self.def(a)?) {
            (UintToFlt | IntToFlt, (BfeUint, [word, Constant(first @ (8 | 16)), Constant(8)])) => {
                Some(self.op(UNPACK[first as usize / 8], [word]))
            }
            (UintToFlt | IntToFlt, (AndInt, [word, Constant(0xff), _])) => {
                Some(self.op(UNPACK[0], [word]))
            }
            (UintToFlt | IntToFlt, (LshrInt, [word, Constant(24), _])) => {
                Some(self.op(UNPACK[3], [word]))
            }
            (LshlInt, (XorInt, [above, ONES, _])) => match self.def(above)? {
                (LshlInt, [ONES, width, _]) if self.width(width).max(self.width(b)) <= 5 => {
                    Some(self.op(BfmInt, [width, b]))
                }
                _ => None,
            },
            _ => None,
        }
    }
}
