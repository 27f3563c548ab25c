//! OpenCL's `convert_…` and `vstore_half…` in each rounding mode, where libclc's are missing or wrong.
//!
//! Those that round as LLVM's instructions do become those instructions, which the optimiser understands
//! and [`lower`](super::lower) replaces afterwards.

use inkwell::module::Module;

use super::Software;
use super::format::{FloatFormat, Rounding};
use super::routine::Routine;
use crate::common::diagnostic::Error;
use crate::llvm::{Builder, Opcode, Type, Value};
use crate::transforms::builtins;
use crate::transforms::builtins::mangle::Symbol;
use crate::transforms::optimizer::Optimizer;

/// Suffixes, each with the intrinsic that rounds that way to a whole number.
const ROUNDINGS: &[(&str, Rounding, &str)] = &[
    ("_rte", Rounding::NearestEven, "rint"),
    ("_rtz", Rounding::TowardZero, "trunc"),
    ("_rtp", Rounding::Up, "ceil"),
    ("_rtn", Rounding::Down, "floor"),
];

pub(crate) fn define_conversions(
    target: &Optimizer,
    module: &Module<'_>,
    names: &[String],
) -> Result<(), Error> {
    let wanted = Software::of(target);
    for function in builtins::wanted(module, names) {
        let mangled = function.name();
        let Symbol {
            name,
            parameters: signature,
        } = Symbol::parse(&mangled);
        let (result, operands) = (function.value_type().result(), function.parameters());
        let mut types = operands.iter().map(|it| it.ty()).chain([result]);
        if signature.is_empty()
            || !(types.any(|ty| wanted.covers(ty)) || is_wrong_in_libclc(target, name))
        {
            continue;
        }
        let suffix = ROUNDINGS.iter().find(|(suffix, ..)| name.ends_with(suffix));
        let name = &name[..name.len() - suffix.map_or(0, |it| it.0.len())];
        builtins::define(function, |builder| {
            let rounding = suffix.map(|&(_, rounding, intrinsic)| (rounding, intrinsic));
            let conversion = ConversionCall {
                builder,
                signature,
                rounding,
                operands: &operands,
                result,
            };
            match name.trim_end_matches(|c: char| c.is_ascii_digit()) {
                "vstore_half" => conversion.store(|lanes| lanes),
                "vstorea_half" => conversion.store(u32::next_power_of_two),
                _ => conversion.convert(name.strip_prefix("convert_")?),
            }
        });
    }
    Ok(())
}

fn is_wrong_in_libclc(target: &Optimizer, name: &str) -> bool {
    let has = |parts: &[&str]| parts.iter().any(|it| name.contains(it));
    // The smallest numbers wrongly round to zero, and a NaN does not saturate to zero.
    let in_all = has(&["vstore"]) && has(&["_rtp", "_rtn"]) || has(&["_sat"]);
    // The largest integers are one ulp off.
    let in_19 = has(&["_half", "_float", "_double"]) && has(&["_rtz", "_rtp", "_rtn"]);
    in_all || in_19 && builtins::libclc::is_before(target, 22)
}

/// Its methods return `None` for types for which OpenCL has no such overload.
struct ConversionCall<'a> {
    builder: &'a Builder,
    signature: &'a str,
    rounding: Option<(Rounding, &'static str)>,
    operands: &'a [Value],
    result: Type,
}

impl ConversionCall<'_> {
    fn convert(&self, target: &str) -> Option<Value> {
        let (builder, to) = (self.builder, self.result);
        let &[x] = self.operands else { return None };
        if x.ty().lanes() != to.lanes() {
            return None;
        }
        if x.ty().is_integer() {
            FloatFormat::of(to)?;
            let signed = self.signature.ends_with(['a', 'c', 's', 'i', 'l']);
            let rounding = self
                .rounding
                .map_or(Rounding::NearestEven, |(rounding, _)| rounding);
            return Routine::FromInteger { signed, rounding }.apply(builder, &[x], to);
        }
        if !to.is_integer() {
            return self.round_to(x, to);
        }
        FloatFormat::of(x.ty())?;
        let whole = self.rounding.map_or(x, |(_, intrinsic)| {
            builder.intrinsic(intrinsic, &[x.ty()], &[x])
        });
        // Without `_sat` a value out of range may give anything, so both forms saturate.
        let intrinsic = if target.starts_with('u') {
            "fptoui.sat"
        } else {
            "fptosi.sat"
        };
        Some(builder.intrinsic(intrinsic, &[to, x.ty()], &[whole]))
    }

    fn round_to(&self, x: Value, to: Type) -> Option<Value> {
        let (_, format) = FloatFormat::of(x.ty()).zip(FloatFormat::of(to))?;
        match self.rounding {
            Some((rounding, _)) if to.bits() < x.ty().bits() => {
                Routine::ToFormat(format, rounding).apply(self.builder, &[x], to)
            }
            _ => Some(self.builder.resize_float(x, to)),
        }
    }

    /// `stride` says how many halves a vector of so many lanes takes up.
    fn store(&self, stride: fn(u32) -> u32) -> Option<Value> {
        let (builder, half) = (self.builder, self.builder.half());
        let &[data, offset, pointer] = self.operands else {
            return None;
        };
        let (lanes, index) = (data.ty().lanes().unwrap_or(1), offset.ty());
        index
            .int_width()
            .zip(pointer.ty().space())
            .filter(|_| self.result.is_void())?;
        let data = self.round_to(data, data.ty().with_scalar(half))?;
        let first = builder.binary(
            Opcode::LLVMMul,
            offset,
            index.constant(stride(lanes).into()),
        );
        let first = builder.gep(half, pointer, &[first]);
        for lane in 0..lanes {
            let address = builder.gep(half, first, &[index.constant(lane.into())]);
            builder.store(builder.member(data, lane), address, 2);
        }
        Some(data)
    }
}
