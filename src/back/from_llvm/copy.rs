//! Fills and copies of blocks of memory.

use super::Translated;
use super::instruction::unknown;
use super::kernel::KernelTranslator;
use crate::back::ir::Datum;
use crate::back::terascale::isel::Selector;
use crate::back::terascale::isel::integer::Number;
use crate::back::terascale::isel::integer::Signedness::Unsigned;
use crate::back::terascale::isel::memory::MemoryPlace;
use crate::isa::generated::terascale::Opcode as Alu;
use crate::llvm::Value;

/// The most bytes that one instruction moves.
const WIDEST_ACCESS: u32 = 16;
/// A copy of more accesses than this is a loop.
const UNROLLED_ACCESSES: u32 = 32;

impl KernelTranslator<'_> {
    /// `memset`, `memcpy` or `memmove`.
    pub fn fill_or_copy(&mut self, call: Value, name: &str) -> Translated<()> {
        let (length, is_volatile) = (
            self.scalar(call.operand(2))?.low(),
            !call.operand(3).is_zero(),
        );
        let mut place = |it| self.place(call.operand(it), call.argument_alignment(it), is_volatile);
        let to = place(0)?;
        let from = (!name.starts_with("memset"))
            .then(|| place(1))
            .transpose()?;
        let pattern = match from {
            Some(_) => Datum::Constant(0),
            None => {
                let byte = self.scalar(call.operand(1))?.low();
                self.select.op(Alu::MulloInt, [byte, 0x0101_0101.into()])
            }
        };
        let copy = BlockCopy {
            to,
            from,
            pattern,
            may_overlap: name == "memmove",
        };
        copy.run(&mut self.select, length)
            .ok_or_else(|| unknown(call))
    }
}

/// Fills bytes with `pattern`, or copies them.
struct BlockCopy {
    to: MemoryPlace,
    from: Option<MemoryPlace>,
    pattern: Datum,
    may_overlap: bool,
}

impl BlockCopy {
    /// `None` if the memory cannot be written.
    fn run(&self, select: &mut Selector, length: Datum) -> Option<()> {
        let alignment = (self.from.iter()).fold(self.to.alignment, |all, it| all.min(it.alignment));
        let widest = if alignment < 4 {
            alignment
        } else {
            WIDEST_ACCESS
        };
        if let Some(bytes) = length
            .constant()
            .filter(|it| it / widest <= UNROLLED_ACCESSES)
        {
            let step = if self.may_overlap {
                bytes.max(1)
            } else {
                widest
            };
            let mut offsets = (0..bytes).step_by(step as usize);
            return offsets.try_for_each(|offset| {
                let from = self.from.map(|it| it.after(offset));
                self.piece(
                    select,
                    self.to.after(offset),
                    from,
                    step.min(bytes - offset),
                )
            });
        }
        let step = 1 << (length.constant().unwrap_or(1) | widest).trailing_zeros();
        let to = select.address(self.to);
        let from = self.from.map(|it| select.address(it));
        let is_backwards = match from.filter(|_| self.may_overlap) {
            Some(from) => select.op(Alu::SetgtUint, [to, from]),
            None => Datum::Constant(0),
        };
        let mut result = Some(());
        let mut round = |select: &mut Selector, state: &[Number]| {
            let done = select.op(Alu::AddInt, [state[0].low(), step.into()]);
            let from_end = select.op(Alu::SubInt, [length, done]);
            let offset = select.choose_word(is_backwards, from_end, state[0].low());
            let mut moved = |place: MemoryPlace| MemoryPlace {
                base: select.op(Alu::AddInt, [place.base, offset]),
                alignment: place.alignment.min(step),
                ..place
            };
            let (to, from) = (moved(self.to), self.from.map(moved));
            result = self.piece(select, to, from, step);
            (vec![done.into()], select.op(Alu::SetneInt, [done, length]))
        };
        select.either(length, &[], |select, has_bytes| {
            if has_bytes {
                select.repeat(&[Number::constant(32, 0)], &mut round);
            }
            Vec::new()
        });
        result
    }

    fn piece(
        &self,
        select: &mut Selector,
        to: MemoryPlace,
        from: Option<MemoryPlace>,
        bytes: u32,
    ) -> Option<()> {
        let value = match from {
            Some(from) => select.load(from, bytes),
            None => {
                let words = Number::from_fn((8 * bytes).next_multiple_of(32), |_| self.pattern);
                select.resize(&words, 8 * bytes, Unsigned)
            }
        };
        select.store(to, &value)
    }
}
