//! The instructions on integers of several words. Each is used only where working word by word would
//! not fold to something as short.

use super::Selector;
use crate::back::gcn::compare::Comparison;
use crate::back::gcn::generic::Generic;
use crate::back::ir::Operand;
use crate::back::isel::Op::{self, *};
use crate::back::isel::integer::WideValue;
use crate::back::isel::{ONES, ZERO};

impl Selector {
    pub(super) fn on_several_words(
        &mut self,
        op: Op,
        a: &WideValue,
        b: &WideValue,
    ) -> Option<WideValue> {
        let is_constant = a
            .words
            .iter()
            .chain(&b.words)
            .all(|it| it.constant().is_some());
        match op {
            _ if is_constant => None,
            Add | Sub => self.wide_sum(op, a, b),
            _ if a.words.len() != 2 => None,
            Shl | LShr | AShr => self.wide_shift(op, a, b.low()),
            _ => self.wide_comparison(op, a, b).map(WideValue::from),
        }
    }

    pub(super) fn carry(&mut self, op: Op, a: Operand, b: Operand) -> Operand {
        let kind = Generic::Wide(if op == Carry { Add } else { Sub });
        let high = self.build(kind, &[a, ZERO, b, ZERO], 2).word(1);
        self.op(And, [high, 1.into()])
    }

    fn wide_sum(&mut self, op: Op, a: &WideValue, b: &WideValue) -> Option<WideValue> {
        let count = a.words.len();
        let widest = |this: &Self, word| this.width(a.word(word)).max(this.width(b.word(word)));
        let never_carries =
            b.low() == ZERO || op == Add && (a.low() == ZERO || widest(self, 0) < 32);
        if count == 2 && never_carries || b.words.iter().all(|&it| it == ZERO) {
            return None;
        }
        let inputs = Vec::from_iter(
            [a, b]
                .into_iter()
                .flat_map(|it| (0..count).map(|word| it.word(word))),
        );
        let sum = self.build(Generic::Wide(op), &inputs, count);
        if op == Add {
            self.limit_width(sum.word(count - 1), widest(self, count - 1) + 1);
        }
        Some(WideValue {
            bits: a.bits,
            ..sum
        })
    }

    fn wide_shift(&mut self, op: Op, a: &WideValue, count: Operand) -> Option<WideValue> {
        let is_one_word = a.low() == ZERO || a.word(1) == ZERO || self.is_sign_extended(a);
        if count
            .constant()
            .is_some_and(|it| is_one_word || !(1..32).contains(&it))
        {
            return None;
        }
        let shifted = self.build(Generic::Wide(op), &[a.word(0), a.word(1), count], 2);
        let high = self.width(a.word(1));
        let width = match (op, count.constant()) {
            (Shl, Some(count)) => high + count,
            (LShr, count) => high.saturating_sub(count.unwrap_or(0)),
            _ => 32,
        };
        self.limit_width(shifted.word(1), width);
        Some(WideValue {
            bits: a.bits,
            ..shifted
        })
    }

    fn wide_comparison(&mut self, op: Op, a: &WideValue, b: &WideValue) -> Option<Operand> {
        let [lows, highs] = [0, 1].map(|it| [a.word(it), b.word(it)]);
        let ignores_lows = match op {
            UGt | SGt => lows[0] == ZERO || lows[1] == ONES,
            UGe | SGe => lows[0] == ONES || lows[1] == ZERO,
            _ => lows[0] == lows[1],
        };
        Some(if highs.iter().all(|it| it.constant().is_some()) {
            return None;
        } else if self.is_sign_extended(a) && self.is_sign_extended(b) {
            self.op(op, lows)
        } else if ignores_lows {
            self.op(op, highs)
        } else {
            self.compare(
                Comparison::of(op, 2)?,
                &[lows[0], highs[0], lows[1], highs[1]],
            )
        })
    }
}
