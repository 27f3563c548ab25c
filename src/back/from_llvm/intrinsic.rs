//! The intrinsics that every family translates alike.

use super::Translated;
use super::function::{Family, Translator};
use super::instruction::unknown;
use crate::back::ir::Operand;
use crate::back::isel::Op;
use crate::back::isel::integer::Signedness::{self, Signed, Unsigned};
use crate::back::isel::integer::WideValue;
use crate::back::isel::{Selector, TargetLowering};
use crate::llvm::Value;

/// The prefixes of intrinsics that are only hints to the optimiser.
const HINTS: [&str; 11] = [
    "assume",
    "dbg.",
    "donothing",
    "experimental.noalias.scope.decl",
    "fake.use",
    "invariant.",
    "lifetime.",
    "prefetch",
    "pseudoprobe",
    "sideeffect",
    "var.annotation",
];

/// The first letter of a name such as `smax` or `uadd.sat` gives its signedness.
pub(super) fn sign_of(name: &str) -> Signedness {
    if name.starts_with('s') {
        Signed
    } else {
        Unsigned
    }
}

/// Whether an intrinsic computes on floating-point numbers.
pub(super) fn is_on_floats(call: Value, name: &str) -> bool {
    let only_passes = matches!(name, "arithmetic.fence" | "is.constant" | "fake.use");
    !only_passes && call.operand(0).ty().scalar().is_real()
}

impl<F: Family> Translator<'_, F> {
    /// The intrinsics that every family translates alike: all but those on floating point, and a
    /// family's own.
    pub fn common_intrinsic(&mut self, call: Value, name: &str) -> Translated<Vec<WideValue>> {
        if HINTS.iter().any(|it| name.starts_with(it)) {
            let has_result = !call.ty().is_void();
            Ok(Vec::from_iter(
                has_result.then(|| WideValue::constant(32, 0)),
            ))
        } else if !call.accesses().is_empty() {
            self.fill_or_copy(call, name).map(|()| Vec::new())
        } else if name.ends_with(".with.overflow") {
            let sign = sign_of(name);
            self.pair(call, |isel, a, b| match &name[1..4] {
                "mul" => Some(isel.overflowing_product(a, b, sign)),
                other => Some(isel.overflowing(a, b, sign, other == "sub")),
            })
        } else if call.ty().is_void() {
            Err(unknown(call))
        } else {
            self.each_lane(call, |this, inputs, bits| {
                on_integers(&mut this.isel, name, inputs, bits)
            })
        }
    }

    /// An intrinsic that returns a struct of two scalars or two vectors. `lane` gets the first and the
    /// last operand, and its second result is sign-extended or truncated.
    pub fn pair(
        &mut self,
        call: Value,
        lane: impl Fn(
            &mut Selector<F::Lowering>,
            &WideValue,
            &WideValue,
        ) -> Option<(WideValue, Operand)>,
    ) -> Translated<Vec<WideValue>> {
        let (first, widths) = (call.operand(0), self.widths(call.ty())?);
        let last = call.inputs().pop().unwrap_or(first);
        let (left, right) = (self.value(first)?, self.value(last)?);
        let (mut results, mut seconds) = (Vec::new(), Vec::new());
        for (a, b) in left.iter().zip(&*right) {
            let (result, second) = lane(&mut self.isel, a, b).ok_or_else(|| unknown(call))?;
            results.push(result);
            seconds.push(self.isel.resize(&second.into(), widths[left.len()], Signed));
        }
        Ok([results, seconds].concat())
    }
}

fn on_integers<T: TargetLowering>(
    isel: &mut Selector<T>,
    name: &str,
    inputs: &[&WideValue],
    bits: u32,
) -> Option<WideValue> {
    let sign = sign_of(name);
    let count = |isel: &mut Selector<T>, word: Operand| isel.resize(&word.into(), bits, Unsigned);
    Some(match (name, inputs) {
        ("expect" | "expect.with.probability" | "arithmetic.fence", [a, ..]) => (*a).clone(),
        ("annotation" | "ptr.annotation", [a, ..]) => (*a).clone(),
        ("launder.invariant.group" | "strip.invariant.group", [a]) => (*a).clone(),
        ("is.constant", _) => WideValue::constant(bits, 0),
        ("objectsize", [_, wants_least, ..]) => {
            let [least, greatest] = Selector::<T>::bounds(bits, Unsigned);
            isel.select(wants_least.low(), &least, &greatest)
        }
        ("ptrmask", [a, b]) => isel.bitwise(Op::And, a, b),
        ("abs", [a, _]) => isel.magnitude(a),
        ("smin" | "umin", [a, b]) => isel.min_max(a, b, sign, false),
        ("smax" | "umax", [a, b]) => isel.min_max(a, b, sign, true),
        ("sadd.sat" | "uadd.sat", [a, b]) => isel.saturating(a, b, sign, false),
        ("ssub.sat" | "usub.sat", [a, b]) => isel.saturating(a, b, sign, true),
        ("scmp" | "ucmp", [a, b]) => {
            let masks = [(b, a), (a, b)].map(|(a, b)| isel.is_greater(a, b, sign, false));
            let order = isel.op(Op::Sub, masks);
            isel.resize(&order.into(), bits, Signed)
        }
        ("fshl" | "fshr", [high, low, by]) => isel.funnel(high, low, by, name == "fshl"),
        ("bswap", [a]) => isel.reverse_bytes(a),
        ("bitreverse", [a]) => isel.reverse_bits(a),
        ("ctpop", [a]) => {
            let ones = isel.count_ones(a);
            count(isel, ones)
        }
        ("ctlz" | "cttz", [a, _]) => {
            let zeros = isel.count_zeros(a, name == "ctlz");
            count(isel, zeros)
        }
        ("convert.from.fp16", [a]) if bits == 32 => isel.op(Op::HalfToFloat, [a.low()]).into(),
        (_, [a, b, c]) if bits == 32 => isel.media(name, [a, b, c].map(|it| it.low()))?.into(),
        _ => return None,
    })
}
