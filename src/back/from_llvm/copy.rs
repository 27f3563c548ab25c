//! Expands `memset`, `memcpy` and `memmove`.

use super::Translated;
use super::function::{Family, Translator};
use super::instruction::unknown;
use crate::back::ir::Operand;
use crate::back::isel::Op;
use crate::back::isel::integer::Signedness::Unsigned;
use crate::back::isel::integer::WideValue;
use crate::back::isel::memory::MemOperand;
use crate::back::isel::{Selector, TargetLowering};
use crate::llvm::Value;

/// The most bytes that one instruction moves.
const WIDEST_ACCESS: u32 = 16;
/// A copy that needs more accesses than this becomes a loop.
const UNROLLED_ACCESSES: u32 = 32;

impl<F: Family> Translator<'_, F> {
    /// `memset`, `memcpy` or `memmove`.
    pub fn fill_or_copy(&mut self, call: Value, name: &str) -> Translated<()> {
        let (length, is_volatile) = (
            self.scalar(call.operand(2))?.low(),
            !call.operand(3).is_zero(),
        );
        let mut mem =
            |it| self.mem_operand(call.operand(it), call.argument_alignment(it), is_volatile);
        let to = mem(0)?;
        let from = (!name.starts_with("memset")).then(|| mem(1)).transpose()?;
        let pattern = match from {
            Some(_) => Operand::Constant(0),
            None => {
                let byte = self.scalar(call.operand(1))?.low();
                self.isel.op(Op::Mul, [byte, 0x0101_0101.into()])
            }
        };
        let copy = BlockCopy {
            to,
            from,
            pattern,
            may_overlap: name == "memmove",
        };
        copy.run(&mut self.isel, length)
            .ok_or_else(|| unknown(call))
    }
}

/// Fills bytes with `pattern`, or copies them.
pub(super) struct BlockCopy<T: TargetLowering> {
    pub to: MemOperand<T::Memory>,
    pub from: Option<MemOperand<T::Memory>>,
    pub pattern: Operand,
    pub may_overlap: bool,
}

impl<T: TargetLowering> BlockCopy<T> {
    /// `None` if the memory cannot be written.
    pub fn run(&self, isel: &mut Selector<T>, length: Operand) -> Option<()> {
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
                self.piece(isel, self.to.after(offset), from, step.min(bytes - offset))
            });
        }
        let step = 1 << (length.constant().unwrap_or(1) | widest).trailing_zeros();
        let to = isel.whole_address(self.to);
        let from = self.from.map(|it| isel.whole_address(it));
        let is_backwards = match from.filter(|_| self.may_overlap) {
            Some(from) if from.bits == to.bits => isel.is_greater(&to, &from, Unsigned, false),
            _ => Operand::Constant(0),
        };
        let mut result = Some(());
        let mut body = |isel: &mut Selector<T>, state: &[WideValue]| {
            let done = isel.op(Op::Add, [state[0].low(), step.into()]);
            let from_end = isel.op(Op::Sub, [length, done]);
            let offset = isel.select_word(is_backwards, from_end, state[0].low());
            let mut moved = |mem: MemOperand<_>| MemOperand {
                alignment: mem.alignment.min(step),
                ..isel.advance(mem, offset)
            };
            let (to, from) = (moved(self.to), self.from.map(moved));
            result = self.piece(isel, to, from, step);
            (vec![done.into()], isel.op(Op::Ne, [done, length]))
        };
        isel.if_else(length, &[], |isel, has_bytes| {
            if has_bytes {
                isel.do_while(&[WideValue::constant(32, 0)], &mut body);
            }
            Vec::new()
        });
        result
    }

    fn piece(
        &self,
        isel: &mut Selector<T>,
        to: MemOperand<T::Memory>,
        from: Option<MemOperand<T::Memory>>,
        bytes: u32,
    ) -> Option<()> {
        let value = match from {
            Some(from) => T::load(isel, from, bytes),
            None => {
                let words = WideValue::from_fn((8 * bytes).next_multiple_of(32), |_| self.pattern);
                isel.resize(&words, 8 * bytes, Unsigned)
            }
        };
        T::store(isel, to, &value)
    }
}
