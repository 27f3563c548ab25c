//! OpenCL's built-ins on doubles and halves, which libclc lacks for r600.
//!
//! They are written in ordinary floating-point IR, which the optimiser understands and
//! [`lower`](super::lower) replaces afterwards.

use super::Software;
use super::format::{FloatFormat, Rounding};
use super::routine::Routine;
use crate::diagnostic::Error;
use crate::llvm::RealPredicate::*;
use crate::llvm::RealPredicate::{self};
use crate::llvm::{Builder, Kind, Linkage, Opcode, Predicate, Type, Value};
use crate::pipeline::builtins::{self, mangle::Symbol};
use crate::pipeline::optimizer::Optimizer;
use inkwell::module::Module;

/// Built-ins that are an intrinsic, with their number of operands.
const INTRINSICS: &[(&str, &str, usize)] = &[
    ("sqrt", "sqrt", 1),
    ("fma", "fma", 3),
    ("mad", "fmuladd", 3),
    ("fmin", "minnum", 2),
    ("fmax", "maxnum", 2),
    ("min", "minnum", 2),
    ("max", "maxnum", 2),
    ("fabs", "fabs", 1),
    ("copysign", "copysign", 2),
    ("floor", "floor", 1),
    ("ceil", "ceil", 1),
    ("trunc", "trunc", 1),
    ("rint", "rint", 1),
    ("round", "round", 1),
];

const RELATIONS: &[(&str, RealPredicate)] = &[
    ("isequal", LLVMRealOEQ),
    ("isnotequal", LLVMRealUNE),
    ("isgreater", LLVMRealOGT),
    ("isgreaterequal", LLVMRealOGE),
    ("isless", LLVMRealOLT),
    ("islessequal", LLVMRealOLE),
    ("islessgreater", LLVMRealONE),
    ("isordered", LLVMRealORD),
    ("isunordered", LLVMRealUNO),
];

/// With their masks for `llvm.is.fpclass`.
const CLASSES: &[(&str, i64)] = &[
    ("isnan", 0x003),
    ("isinf", 0x204),
    ("isfinite", 0x1f8),
    ("isnormal", 0x108),
];

/// Suffixes, each with the intrinsic that rounds that way to a whole number.
const ROUNDINGS: &[(&str, Rounding, &str)] = &[
    ("_rte", Rounding::NearestEven, "rint"),
    ("_rtz", Rounding::TowardZero, "trunc"),
    ("_rtp", Rounding::Up, "ceil"),
    ("_rtn", Rounding::Down, "floor"),
];

/// Gives a body to each declared built-in on software types that the routines can serve.
///
/// The others stay undefined, to be linked or refused by name.
pub(in crate::pipeline) fn define_builtins(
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
        if signature.is_empty() {
            continue;
        }
        let (result, operands) = (function.value_type().result(), function.parameters());
        let concerned =
            wanted.covers(result) || operands.iter().any(|operand| wanted.covers(operand.ty()));
        // libclc's own software fma flushes subnormals.
        if !(concerned
            || wanted.fma_f32
                && name == "fma"
                && FloatFormat::of(result) == Some(FloatFormat::Single))
        {
            continue;
        }
        let block = function.append_block();
        let builder = Builder::at_end(block);
        let (name, rounding) = match ROUNDINGS.iter().find(|(suffix, ..)| name.ends_with(suffix)) {
            Some(&(suffix, rounding, intrinsic)) => (
                &name[..name.len() - suffix.len()],
                Some((rounding, intrinsic)),
            ),
            None => (name, None),
        };
        let builtin = Builtin {
            builder: &builder,
            name,
            signature,
            rounding,
            operands: &operands,
            result,
        };
        let Some(value) = builtin.body() else {
            block.erase();
            continue;
        };
        builder.ret((result.kind() != Kind::LLVMVoidTypeKind).then_some(value));
        function.set_linkage(Linkage::LLVMLinkOnceODRLinkage);
        function.forget_declaration();
    }
    Ok(())
}

struct Builtin<'a> {
    builder: &'a Builder,
    /// Without the rounding suffix.
    name: &'a str,
    signature: &'a str,
    rounding: Option<(Rounding, &'static str)>,
    operands: &'a [Value],
    result: Type,
}

impl Builtin<'_> {
    /// `None` if the name is unknown, or is declared with types that OpenCL does not give it.
    fn body(&self) -> Option<Value> {
        if let Some(target) = self.name.strip_prefix("convert_") {
            self.convert(target)
        } else if self.name.starts_with("vstore") {
            self.store()
        } else if self.rounding.is_some() {
            None
        } else if self.name.starts_with("vload") {
            self.load()
        } else if matches!(self.name, "shuffle" | "shuffle2") {
            self.shuffle()
        } else if self.result.is_integer() {
            self.relation()
        } else {
            self.math()
        }
    }

    fn math(&self) -> Option<Value> {
        let (builder, ty) = (self.builder, self.result);
        let operands: Vec<_> = self
            .operands
            .iter()
            .map(|&operand| builder.broadcast(operand, ty))
            .collect();
        let same_type = |operands: &[Value]| operands.iter().all(|operand| operand.ty() == ty);
        match (self.name, &operands[..]) {
            ("select", &[no, yes, mask])
                if same_type(&[no, yes]) && mask.ty() == ty.with_bits(mask.ty().bits()) =>
            {
                let test = if ty.lanes().is_some() {
                    Predicate::LLVMIntSLT
                } else {
                    Predicate::LLVMIntNE
                };
                Some(builder.select(builder.compare(test, mask, mask.ty().zero()), yes, no))
            }
            _ if !same_type(&operands) => None,
            ("bitselect", &[no, yes, mask]) => {
                let [no, yes, mask] = [no, yes, mask].map(|operand| builder.bits_of(operand));
                let changes = builder.binary(
                    Opcode::LLVMAnd,
                    builder.binary(Opcode::LLVMXor, no, yes),
                    mask,
                );
                Some(builder.cast(
                    Opcode::LLVMBitCast,
                    builder.binary(Opcode::LLVMXor, no, changes),
                    ty,
                ))
            }
            ("clamp", &[x, low, high]) => {
                let raised = builder.intrinsic("maxnum", &[ty], &[x, low]);
                Some(builder.intrinsic("minnum", &[ty], &[raised, high]))
            }
            _ => {
                let found = INTRINSICS
                    .iter()
                    .find(|&&(name, _, arity)| name == self.name && arity == operands.len());
                Some(builder.intrinsic(found?.1, &[ty], &operands))
            }
        }
    }

    fn relation(&self) -> Option<Value> {
        let builder = self.builder;
        let holds = match *self.operands {
            [x, ..] if x.ty().lanes() != self.result.lanes() => return None,
            [x] if self.name == "signbit" => {
                let bits = builder.bits_of(x);
                builder.compare(Predicate::LLVMIntSLT, bits, bits.ty().zero())
            }
            [x] => {
                let &(_, mask) = CLASSES.iter().find(|(name, _)| *name == self.name)?;
                builder.intrinsic(
                    "is.fpclass",
                    &[x.ty()],
                    &[x, builder.int(32).constant(mask)],
                )
            }
            [x, y] if x.ty() == y.ty() => builder.compare_floats(
                RELATIONS.iter().find(|(name, _)| *name == self.name)?.1,
                x,
                y,
            ),
            _ => return None,
        };
        // True is 1 in a scalar and −1 in a vector.
        Some(builder.resize_lanes(holds, self.result.bits(), self.result.lanes().is_some()))
    }

    fn convert(&self, target: &str) -> Option<Value> {
        let (builder, to) = (self.builder, self.result);
        let &[x] = self.operands else { return None };
        if x.ty().lanes() != to.lanes() {
            return None;
        }
        if x.ty().is_integer() {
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

    fn load(&self) -> Option<Value> {
        let &[offset, pointer] = self.operands else {
            return None;
        };
        let (element, lanes) = (self.result.scalar(), self.result.lanes()?);
        let address = self
            .lane_addresses(element, lanes, offset, pointer)
            .filter(|_| self.name == format!("vload{lanes}"))?;
        Some(self.builder.assemble(self.result, |lane| {
            self.builder
                .load(element, address(lane), element.bits() / 8)
        }))
    }

    fn store(&self) -> Option<Value> {
        let (&[data, offset, pointer], Kind::LLVMVoidTypeKind) =
            (self.operands, self.result.kind())
        else {
            return None;
        };
        let lanes = data.ty().lanes().unwrap_or(1);
        let as_halves = || self.round_to(data, data.ty().with_scalar(self.builder.half()));
        let (data, stride) = match self.name.trim_end_matches(|c: char| c.is_ascii_digit()) {
            "vstore" if data.ty().is_real() => (data, lanes),
            "vstore_half" => (as_halves()?, lanes),
            "vstorea_half" => (as_halves()?, lanes.next_power_of_two()),
            _ => return None,
        };
        let element = data.ty().scalar();
        let address = self.lane_addresses(element, stride, offset, pointer)?;
        for lane in 0..lanes {
            self.builder.store(
                self.builder.member(data, lane),
                address(lane),
                element.bits() / 8,
            );
        }
        Some(data)
    }

    /// Where the lanes of vector number `offset` lie.
    fn lane_addresses(
        &self,
        element: Type,
        stride: u32,
        offset: Value,
        pointer: Value,
    ) -> Option<impl Fn(u32) -> Value> {
        let (builder, index) = (self.builder, offset.ty());
        if index.kind() != Kind::LLVMIntegerTypeKind
            || pointer.ty().kind() != Kind::LLVMPointerTypeKind
        {
            return None;
        }
        let first = builder.gep(
            element,
            pointer,
            &[builder.binary(Opcode::LLVMMul, offset, index.constant(stride.into()))],
        );
        Some(move |lane: u32| builder.gep(element, first, &[index.constant(lane.into())]))
    }

    fn shuffle(&self) -> Option<Value> {
        let builder = self.builder;
        let (&mask, sources) = self.operands.split_last()?;
        let width = sources.first()?.ty().lanes()?;
        let well_typed = mask.ty() == self.result.with_bits(self.result.bits())
            && sources
                .iter()
                .all(|source| source.ty() == self.result.scalar().vector(width));
        if !well_typed {
            return None;
        }
        Some(builder.assemble(self.result, |lane| {
            let index = builder.resize_lanes(builder.member(mask, lane), 32, false);
            let bits = |mask: u32| builder.binary(Opcode::LLVMAnd, index, builder.i32(mask));
            let from = |source| builder.extract_lane(source, bits(width - 1));
            match *sources {
                [first, second] => builder.select(
                    builder.compare(Predicate::LLVMIntEQ, bits(width), builder.i32(0)),
                    from(first),
                    from(second),
                ),
                _ => from(sources[0]),
            }
        }))
    }
}
