//! Atomic operations. One on global memory writes its result to a return buffer, from which the
//! work-item then fetches it, as in Mesa's shaders.

use super::memory::{MemOperand, MemoryKind};
use super::{Selector, ZERO};
use crate::back::ir::Operand;
use crate::back::isel::Op::*;
use crate::back::isel::atomic::AtomicOp;
use crate::description::abi::BoundBuffer;
use crate::isa::generated::terascale::Opcode::*;
use crate::isa::generated::terascale::WITHOUT_RETURN;

impl Selector {
    /// Returns the old word if it `is_wanted`, or `None` if this memory has no atomics.
    pub(super) fn atomic_rmw(
        &mut self,
        mem: MemOperand,
        update: &AtomicOp,
        value: Operand,
        is_wanted: bool,
    ) -> Option<Operand> {
        let [global, local, returning] = match update {
            AtomicOp::Exchange => [RatStoreTyped, LdsXchgRet, LdsXchgRet],
            AtomicOp::Add => [RatAdd, LdsAdd, LdsAddRet],
            AtomicOp::Subtract => [RatSub, LdsSub, LdsSubRet],
            AtomicOp::And => [RatAnd, LdsAnd, LdsAndRet],
            AtomicOp::Or => [RatOr, LdsOr, LdsOrRet],
            AtomicOp::Xor => [RatXor, LdsXor, LdsXorRet],
            AtomicOp::SignedMin => [RatMinInt, LdsMinInt, LdsMinIntRet],
            AtomicOp::SignedMax => [RatMaxInt, LdsMaxInt, LdsMaxIntRet],
            AtomicOp::UnsignedMin => [RatMinUint, LdsMinUint, LdsMinUintRet],
            AtomicOp::UnsignedMax => [RatMaxUint, LdsMaxUint, LdsMaxUintRet],
            AtomicOp::CompareExchange(_) => [RatCmpxchgInt, LdsCmpStore, LdsCmpXchgRet],
            AtomicOp::Increment | AtomicOp::Decrement => return None,
        };
        let expected = match update {
            AtomicOp::CompareExchange(expected) => Some(expected.low()),
            _ => None,
        };
        match mem.kind {
            MemoryKind::Global => {
                let comparand =
                    u8::from(expected.is_some()) << self.target.chip.limits.comparand_channel;
                let index = is_wanted.then(|| self.return_index());
                let data: Vec<_> = [value].into_iter().chain(index).chain(expected).collect();
                if !is_wanted {
                    self.write(mem, global, 0b01 | comparand, &data);
                    return Some(ZERO);
                }
                let &(returning, _) = WITHOUT_RETURN.iter().find(|it| it.1 == global)?;
                self.write(mem, returning, 0b11 | comparand, &data);
                Some(self.returned())
            }
            MemoryKind::Local => {
                let address = [self.address(mem)].into_iter();
                let sources: Vec<_> = address.chain(expected).chain([value]).collect();
                let opcode = if is_wanted { returning } else { local };
                Some(self.local(opcode, &sources, 32, false))
            }
            _ => None,
        }
    }

    /// Reads the word that contains `mem` through the colour cache, as Mesa reads an image that a
    /// shader writes.
    pub(super) fn read_through_cache(&mut self, mem: MemOperand) -> Operand {
        let index = self.return_index();
        self.write(mem, RatNopRtn, 0b11, &[ZERO, index]);
        self.returned()
    }

    /// The work-item's word of the return buffer.
    fn returned(&mut self) -> Operand {
        let index = self.return_index();
        let offset = self.op(Shl, [index, 2.into()]);
        let mem = MemOperand::new(MemoryKind::Global, &offset.into(), 4);
        self.fetch(mem, BoundBuffer::Returns, 4).low()
    }
}
