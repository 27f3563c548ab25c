//! Ordering and classification.

use super::format::Float;
use super::word::IrWord;

/// `fcmp`, whose predicate has a bit for each outcome: equal, greater, less and unordered.
pub(super) fn compare<'b>(x: Float<'b>, y: Float<'b>, predicate: u32) -> IrWord<'b> {
    let key = |x: Float<'b>| x.negative().pick(-x.magnitude(), x.magnitude());
    let (left, right) = (key(x), key(y));
    let ordered = any_of(
        predicate,
        &[left.equals(right), left.greater(right), left.less(right)],
    );
    (x.is_nan() | y.is_nan()).pick(ordered.flag(predicate & 8 != 0), ordered)
}

/// The greater or lesser number, with −0 below +0.
pub(super) fn extremum<'b>(
    x: Float<'b>,
    y: Float<'b>,
    greater: bool,
    nan_wins: bool,
) -> IrWord<'b> {
    let key = |x: Float<'b>| x.negative().pick(!x.magnitude(), x.magnitude());
    let with_nan = || match nan_wins {
        true => x.nan_or(y.nan_or(y.bits)),
        false => y.is_nan().pick(x.nan_or(x.bits), y.bits),
    };
    (x.is_nan() | y.is_nan()).branch(with_nan, || {
        (key(x).less(key(y)) ^ i64::from(greater)).pick(x.bits, y.bits)
    })
}

/// `llvm.is.fpclass`, whose mask runs from the two NaNs through −∞ up to +∞.
pub(super) fn is_in_class(x: Float<'_>, mask: u32) -> IrWord<'_> {
    let quiet = (x.bits & x.format.quiet_bit()).is_set();
    let small = x.magnitude().below(x.format.smallest_normal());
    let normal = !small & x.magnitude().below(x.format.infinity());
    let by_size = [x.is_zero(), small & !x.is_zero(), normal, x.is_infinite()];
    let mut classes = vec![x.is_nan() & !quiet, x.is_nan() & quiet];
    classes.extend(by_size.iter().rev().map(|&class| class & x.negative()));
    classes.extend(by_size.iter().map(|&class| class & !x.negative()));
    any_of(mask, &classes)
}

fn any_of<'b>(mask: u32, conditions: &[IrWord<'b>]) -> IrWord<'b> {
    let chosen = conditions
        .iter()
        .enumerate()
        .filter(|(bit, _)| mask >> bit & 1 != 0);
    chosen.fold(conditions[0].flag(false), |any, (_, &condition)| {
        any | condition
    })
}
