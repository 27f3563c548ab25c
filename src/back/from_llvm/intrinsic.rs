//! Calls. After inlining, only those of intrinsics are left.

use super::instruction::unknown;
use super::kernel::KernelTranslator;
use super::{Translated, unsupported};
use crate::back::ir::Operand;
use crate::back::terascale::isel::Selector;
use crate::back::terascale::isel::integer::Signedness::{self, Signed, Unsigned};
use crate::back::terascale::isel::integer::WideValue;
use crate::description::abi::LaunchValue;
use crate::isa::generated::terascale::Opcode as Alu;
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
fn sign_of(name: &str) -> Signedness {
    if name.starts_with('s') {
        Signed
    } else {
        Unsigned
    }
}

impl KernelTranslator<'_> {
    pub fn call(&mut self, call: Value) -> Translated<Vec<WideValue>> {
        let assembly = call.called().and_then(Value::assembly);
        // Empty inline assembly is only an optimisation barrier, and has done its work.
        if call.ty().is_void() && assembly.is_some_and(|text| text.trim().is_empty()) {
            return Ok(Vec::new());
        }
        let Some(name) = call.intrinsic_stem() else {
            return Err(match call.callee() {
                Some(callee) => unsupported(format_args!("a call of `{}`", callee.name())),
                None => unsupported("inline assembly, or a call through a pointer"),
            });
        };
        let (full, backend) = (format!("llvm.{name}"), self.target.processor().backend());
        if HINTS.iter().any(|it| name.starts_with(it)) {
            let has_result = !call.ty().is_void();
            return Ok(Vec::from_iter(
                has_result.then(|| WideValue::constant(32, 0)),
            ));
        } else if self.isel.is_shader()
            && let Some(results) = self.graphics(call)?
        {
            return Ok(results);
        } else if full == backend.barrier {
            self.isel.barrier();
            return Ok(Vec::new());
        } else if let Some(word) = self.launch_value(&full) {
            return Ok(vec![word.into()]);
        } else if !call.accesses().is_empty() {
            return self.fill_or_copy(call, &name).map(|()| Vec::new());
        } else if name == "frexp" || name.ends_with(".with.overflow") {
            return self.pair(call, &name);
        } else if call.ty().is_void() {
            return Err(unknown(call));
        }
        let is_on_floats = (call.inputs().first()).is_some_and(|it| it.ty().scalar().is_float());
        self.each_lane(call, |this, inputs, bits| {
            let isel = &mut this.isel;
            (on_integers(isel, &name, inputs, bits))
                .or_else(|| on_floats(isel, &name, inputs, bits).filter(|_| is_on_floats))
        })
    }

    /// An id, a size, or the address of the implicit arguments.
    fn launch_value(&mut self, name: &str) -> Option<Operand> {
        let (backend, abi) = (
            self.target.processor().backend(),
            self.target.processor().abi(),
        );
        if name == backend.implicit_arguments {
            let mut suffix =
                (self.arguments.as_ref()?.implicit_arguments()).skip(abi.data().prefix.len());
            return Some((suffix.next()?.offset() - abi.data().suffix.first()?.offset()).into());
        }
        let (stem, axis) = name.rsplit_once('.')?;
        let axis = ["x", "y", "z"].iter().position(|&it| it == axis)?;
        if stem == backend.local_id {
            return Some(self.isel.local_id(axis));
        } else if stem == backend.group_id {
            return Some(self.isel.group_id(axis));
        }
        let sizes = [
            (backend.local_size, LaunchValue::LocalSize),
            (backend.global_size, LaunchValue::GlobalSize),
            (backend.group_count, LaunchValue::GroupCount),
        ];
        let (_, value) = sizes.into_iter().find(|it| it.0 == stem)?;
        Some(self.isel.launch_size(value, axis))
    }

    /// An intrinsic that returns a struct of two scalars or two vectors.
    fn pair(&mut self, call: Value, name: &str) -> Translated<Vec<WideValue>> {
        let (first, widths) = (call.operand(0), self.widths(call.ty())?);
        let last = call.inputs().pop().unwrap_or(first);
        let (left, right) = (self.value(first)?, self.value(last)?);
        let (isel, sign) = (&mut self.isel, sign_of(name));
        let (mut results, mut seconds) = (Vec::new(), Vec::new());
        for (a, b) in left.iter().zip(&*right) {
            let (result, second) = match &name[1..4] {
                "add" => isel.overflowing(a, b, sign, false),
                "sub" => isel.overflowing(a, b, sign, true),
                "mul" => isel.overflowing_product(a, b, sign),
                _ if first.ty().scalar().is_float() => {
                    let [fraction, exponent] = isel.split_float(a.low());
                    (fraction.into(), exponent)
                }
                _ => return Err(unknown(call)),
            };
            results.push(result);
            seconds.push(isel.resize(&second.into(), widths[left.len()], Signed));
        }
        Ok([results, seconds].concat())
    }
}

fn on_integers(
    isel: &mut Selector,
    name: &str,
    inputs: &[&WideValue],
    bits: u32,
) -> Option<WideValue> {
    let sign = sign_of(name);
    let count = |isel: &mut Selector, word: Operand| isel.resize(&word.into(), bits, Unsigned);
    Some(match (name, inputs) {
        ("expect" | "expect.with.probability" | "arithmetic.fence", [a, ..]) => (*a).clone(),
        ("annotation" | "ptr.annotation", [a, ..]) => (*a).clone(),
        ("launder.invariant.group" | "strip.invariant.group", [a]) => (*a).clone(),
        ("is.constant", _) => WideValue::constant(bits, 0),
        ("objectsize", [_, wants_least, ..]) => {
            let [least, greatest] = Selector::bounds(bits, Unsigned);
            isel.select(wants_least.low(), &least, &greatest)
        }
        ("ptrmask", [a, b]) => isel.bitwise(Alu::AndInt, a, b),
        ("abs", [a, _]) => isel.magnitude(a),
        ("smin" | "umin", [a, b]) => isel.min_max(a, b, sign, false),
        ("smax" | "umax", [a, b]) => isel.min_max(a, b, sign, true),
        ("sadd.sat" | "uadd.sat", [a, b]) => isel.saturating(a, b, sign, false),
        ("ssub.sat" | "usub.sat", [a, b]) => isel.saturating(a, b, sign, true),
        ("scmp" | "ucmp", [a, b]) => {
            let masks = [(b, a), (a, b)].map(|(a, b)| isel.is_greater(a, b, sign, false));
            let order = isel.op(Alu::SubInt, masks);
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
        ("convert.from.fp16", [a]) if bits == 32 => isel.op(Alu::Flt16ToFlt32, [a.low()]).into(),
        (_, [a, b, c]) if bits == 32 => isel.media(name, [a, b, c].map(|it| it.low()))?.into(),
        _ => return None,
    })
}

/// The first input is a float of 32 bits.
fn on_floats(
    isel: &mut Selector,
    name: &str,
    inputs: &[&WideValue],
    bits: u32,
) -> Option<WideValue> {
    let words: Vec<_> = inputs.iter().map(|it| it.low()).collect();
    Some(match (name, &words[..]) {
        ("fabs", &[x]) => isel.absolute(x).into(),
        ("copysign", &[x, y]) => isel.copy_sign(x, y).into(),
        ("convert.to.fp16", &[x]) => isel.float_to_half(x),
        ("is.fpclass", &[x, classes]) => {
            let mask = isel.is_in_classes(x, classes.constant()?);
            isel.mask_to_boolean(mask)
        }
        ("fptosi.sat" | "fptoui.sat", &[x]) => {
            isel.float_to_integer_saturating(x, bits, sign_of(&name[4..]))
        }
        ("r600.recipsqrt.ieee", &[x]) => isel.op(Alu::RecipsqrtIeee, [x]).into(),
        ("r600.recipsqrt.clamped", &[x]) => isel.op(Alu::RecipsqrtClamped, [x]).into(),
        ("ldexp", &[x, _]) if inputs[1].bits <= 32 => {
            let exponent = isel.resize(inputs[1], 32, Signed).low();
            isel.float_function(name, &[x, exponent])?.into()
        }
        _ if inputs.iter().any(|it| it.bits != 32) => return None,
        _ => isel.float_function(name, &words)?.into(),
    })
}
