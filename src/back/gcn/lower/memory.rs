//! Addresses, loads, stores and atomic operations.
//!
//! The constant part of an address is added last, so that accesses can have it as their offset. They
//! are built a word at a time; `merge` joins them once it is known which are uniform.

use super::Selector;
use crate::back::gcn::access::{Access, Memory, Space};
use crate::back::gcn::generic::{Generic, Inst};
use crate::back::ir::Operand;
use crate::back::isel::atomic::AtomicOp;
use crate::back::isel::integer::WideValue;
use crate::back::isel::{Op, ZERO, memory};
use crate::isa::generated::gcn_forms::Op as Opcode;

pub(crate) type MemOperand = memory::MemOperand<Memory>;

/// Larger constants stay in the address, so that sums of offsets cannot overflow.
const MAX_OFFSET: u32 = 1 << 28;

impl Selector {
    /// An address as a sum of another and a constant.
    fn split_address(&self, address: &WideValue) -> (WideValue, i64) {
        let split = match (&address.words[..], self.def(address.low())) {
            (&[low, high], _) => (self.target.offsets.get(&[low, high]))
                .map(|&(base, offset)| (WideValue::of_words(base), offset)),
            (&[Operand::Constant(offset)], _) => Some((ZERO.into(), offset.cast_signed().into())),
            (_, Some((Op::Add, [base, Operand::Constant(offset), _]))) => {
                Some((base.into(), offset.cast_signed().into()))
            }
            _ => None,
        };
        (split.filter(|it| it.1.unsigned_abs() < MAX_OFFSET.into())).unwrap_or((address.clone(), 0))
    }

    /// `address`, plus each of `distances` and a constant.
    pub fn offset(
        &mut self,
        address: &WideValue,
        distances: &[WideValue],
        constant: i64,
    ) -> WideValue {
        let (mut sum, earlier) = self.split_address(address);
        let constant = earlier.wrapping_add(constant);
        for distance in distances {
            sum = self.add_to_address(&sum, distance);
        }
        let result = self.add_to_address(&sum, &WideValue::constant(sum.bits, constant));
        if let [low, high] = result.words[..]
            && constant != 0
        {
            self.target
                .offsets
                .insert([low, high], ([sum.word(0), sum.word(1)], constant));
        }
        result
    }

    fn add_to_address(&mut self, address: &WideValue, distance: &WideValue) -> WideValue {
        if address.bits == 32 || distance.words.iter().all(|&it| it == ZERO) {
            return self.add(address, distance);
        }
        self.build(
            Generic::Offset,
            &[&address.words[..], &distance.words].concat(),
            2,
        )
    }

    /// Notes that the buffer at `address` is aligned to a word, and ends with a whole one.
    pub fn note_word_buffer(&mut self, address: &WideValue) {
        if !self.target.word_buffers.contains(&address.low()) {
            self.target.word_buffers.push(address.low());
        }
    }

    /// The words of the address, and the rest of the access.
    fn access(&mut self, mut mem: MemOperand, bytes: u32) -> (WideValue, Access) {
        if mem.offset >= MAX_OFFSET {
            mem = MemOperand {
                offset: 0,
                ..self.advance(mem, mem.offset.into())
            };
        }
        let (base, anchor) = self.split_address(&mem.pointer());
        let access = Access {
            memory: mem.kind,
            offset: anchor as i32 + mem.offset as i32,
            anchor: anchor as i32,
            bytes: bytes as u8,
            alignment: mem.alignment.min(16) as u8,
            second: 0,
            is_signed: false,
            is_unclobbered: false,
        };
        (base, access)
    }

    pub fn load(&mut self, mem: MemOperand, bytes: u32) -> WideValue {
        let (base, access) = self.access(mem, 4);
        let is_ragged = mem.alignment < 4 || !bytes.is_multiple_of(4);
        if let Ok(offset) = u32::try_from(access.offset)
            && is_ragged
            && !mem.is_volatile
            && self.target.word_buffers.contains(&base.low())
        {
            let words = MemOperand::new(mem.kind, &base, 4).after(offset & !3);
            let words = self.load(words, (offset % 4 + bytes).next_multiple_of(4));
            return self.extract(&words, 8 * (offset % 4), 8 * bytes);
        }
        let mut whole = WideValue::constant(8 * bytes, 0);
        for (offset, size) in memory::pieces(bytes, widest(mem)) {
            let (base, access) = self.access(mem.after(offset), size);
            let results = Vec::from_iter((0..size.div_ceil(4)).map(|_| self.vreg(8 * size)));
            self.push(Inst {
                is_volatile: mem.is_volatile,
                ..Inst::new(Generic::Load(access), &base.words, &results)
            });
            let piece = WideValue::from_fn(8 * size, |it| Operand::VReg(results[it]));
            self.insert_bits(&mut whole, 8 * offset, &piece);
        }
        whole
    }

    pub fn store(&mut self, mem: MemOperand, value: &WideValue) {
        for (offset, size) in memory::pieces(value.bits.div_ceil(8), widest(mem)) {
            let (base, access) = self.access(mem.after(offset), size);
            let piece = self.extract(value, 8 * offset, 8 * size);
            self.push(Inst {
                is_volatile: mem.is_volatile,
                ..Inst::new(
                    Generic::Store(access),
                    &[&base.words[..], &piece.words].concat(),
                    &[],
                )
            });
        }
    }

    pub(super) fn atomic_rmw(
        &mut self,
        mem: MemOperand,
        update: &AtomicOp,
        value: &WideValue,
        is_wanted: bool,
    ) -> Option<WideValue> {
        let size = [32, 64].iter().position(|&it| it == value.bits)?;
        let [global, local, returning] = atomic_opcodes(update).map(|it| it[size]);
        let expected = match update {
            AtomicOp::CompareExchange(expected) => &expected.words[..],
            _ => &[],
        };
        // The two units take a comparand in opposite places.
        let (op, data) = match mem.kind.space {
            Space::Global => (global, [&value.words[..], expected]),
            Space::Local => (
                if is_wanted { returning } else { local },
                [expected, &value.words],
            ),
            Space::Private => return None,
        };
        let (base, access) = self.access(mem, value.bits / 8);
        let results = if is_wanted || op == returning {
            value.words.len()
        } else {
            0
        };
        let old = self.build(
            Generic::Atomic(access, op),
            &[&base.words[..], data[0], data[1]].concat(),
            results,
        );
        Some(WideValue::from_fn(value.bits, |it| old.word(it)))
    }
}

/// An atomic access of two words must stay whole. Scratch memory is interleaved word by word.
fn widest(mem: MemOperand) -> u32 {
    let is_whole = mem.is_volatile && mem.kind.space != Space::Private;
    mem.alignment.min(if is_whole { 8 } else { 4 })
}

/// For global memory, and for local memory without and with a result; each for one word and for two.
#[rustfmt::skip]
fn atomic_opcodes(update: &AtomicOp) -> [[Opcode; 2]; 3] {
    use AtomicOp::*;
    use Opcode::*;
    match update {
        Exchange => [[BufferAtomicSwap, BufferAtomicSwapX2], [DsWrxchgRtnB32, DsWrxchgRtnB64], [DsWrxchgRtnB32, DsWrxchgRtnB64]],
        Add => [[BufferAtomicAdd, BufferAtomicAddX2], [DsAddU32, DsAddU64], [DsAddRtnU32, DsAddRtnU64]],
        Subtract => [[BufferAtomicSub, BufferAtomicSubX2], [DsSubU32, DsSubU64], [DsSubRtnU32, DsSubRtnU64]],
        And => [[BufferAtomicAnd, BufferAtomicAndX2], [DsAndB32, DsAndB64], [DsAndRtnB32, DsAndRtnB64]],
        Or => [[BufferAtomicOr, BufferAtomicOrX2], [DsOrB32, DsOrB64], [DsOrRtnB32, DsOrRtnB64]],
        Xor => [[BufferAtomicXor, BufferAtomicXorX2], [DsXorB32, DsXorB64], [DsXorRtnB32, DsXorRtnB64]],
        SignedMin => [[BufferAtomicSmin, BufferAtomicSminX2], [DsMinI32, DsMinI64], [DsMinRtnI32, DsMinRtnI64]],
        SignedMax => [[BufferAtomicSmax, BufferAtomicSmaxX2], [DsMaxI32, DsMaxI64], [DsMaxRtnI32, DsMaxRtnI64]],
        UnsignedMin => [[BufferAtomicUmin, BufferAtomicUminX2], [DsMinU32, DsMinU64], [DsMinRtnU32, DsMinRtnU64]],
        UnsignedMax => [[BufferAtomicUmax, BufferAtomicUmaxX2], [DsMaxU32, DsMaxU64], [DsMaxRtnU32, DsMaxRtnU64]],
        Increment => [[BufferAtomicInc, BufferAtomicIncX2], [DsIncU32, DsIncU64], [DsIncRtnU32, DsIncRtnU64]],
        Decrement => [[BufferAtomicDec, BufferAtomicDecX2], [DsDecU32, DsDecU64], [DsDecRtnU32, DsDecRtnU64]],
        CompareExchange(_) => [[BufferAtomicCmpswap, BufferAtomicCmpswapX2], [DsCmpstB32, DsCmpstB64], [DsCmpstRtnB32, DsCmpstRtnB64]],
    }
}
