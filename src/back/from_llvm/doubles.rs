//! The operations on doubles that use the chip's instructions, and not software floating point.

use crate::back::terascale::isel::Selector;
use crate::back::terascale::isel::integer::WideValue;
use crate::transforms::soft_float::native::DoubleOperation;

impl DoubleOperation {
    pub(super) fn apply(self, isel: &mut Selector, inputs: &[&WideValue]) -> WideValue {
        let x = inputs[0];
        match self {
            DoubleOperation::Sum => isel.double_sum(x, inputs[1]),
            DoubleOperation::Difference => {
                let negated = isel.map_high_word(inputs[1], Selector::negate);
                isel.double_sum(x, &negated)
            }
            DoubleOperation::Product => isel.double_product(x, inputs[1], inputs.get(2).copied()),
            DoubleOperation::Negation => isel.map_high_word(x, Selector::negate),
            DoubleOperation::Magnitude => isel.map_high_word(x, Selector::absolute),
            DoubleOperation::CopySign => {
                isel.map_high_word(x, |isel, high| isel.copy_sign(high, inputs[1].word(1)))
            }
        }
    }
}
