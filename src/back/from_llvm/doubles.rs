//! Sums and products of doubles, by the chip's own instructions.

use crate::back::terascale::isel::Selector;
use crate::back::terascale::isel::integer::Number;
use crate::transforms::soft_float::native::DoubleOperation;

impl DoubleOperation {
    pub(super) fn apply(self, select: &mut Selector, inputs: &[&Number]) -> Number {
        let x = inputs[0];
        match self {
            DoubleOperation::Sum => select.double_sum(x, inputs[1]),
            DoubleOperation::Difference => {
                let negated = select.resigned(inputs[1], Selector::negate);
                select.double_sum(x, &negated)
            }
            DoubleOperation::Product => select.double_product(x, inputs[1], inputs.get(2).copied()),
            DoubleOperation::Negation => select.resigned(x, Selector::negate),
            DoubleOperation::Magnitude => select.resigned(x, Selector::absolute),
            DoubleOperation::CopySign => {
                select.resigned(x, |select, high| select.copy_sign(high, inputs[1].word(1)))
            }
        }
    }
}
