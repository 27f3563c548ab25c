//! Built-ins that are defined by calling another overload of the same name.

use inkwell::module::Module;

use super::mangle::{self, DOUBLE, FLOAT, HALF, MangledType, Symbol};
use super::sources;
use crate::common::diagnostic::Error;
use crate::llvm::{Builder, Function, Opcode, Type, Value};
use crate::transforms::optimizer::Optimizer;

/// The floating-point functions that work on each lane independently.
const LANEWISE: &str = "acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt clamp \
    cos cosh cospi degrees erf erfc exp exp10 exp2 expm1 fdim fma fmod fract frexp hypot ilogb ldexp lgamma \
    lgamma_r log log10 log1p log2 logb maxmag minmag mix modf nan nextafter pow pown powr radians remainder \
    remquo rootn rsqrt sign sin sincos sinh sinpi smoothstep step tan tanh tanpi tgamma";

const GEOMETRIC: &str = "cross distance dot length normalize";

/// The functions that only move data, without any lane count at the end of the name.
const MOVING: &str = "bitselect select shuffle vload vstore";

fn is_among(list: &str, name: &str) -> bool {
    list.split(' ').any(|it| it == name)
}

pub(super) fn provide(
    target: &Optimizer,
    module: &Module<'_>,
    names: &[String],
) -> Result<(), Error> {
    for function in super::wanted(module, names) {
        let mangled = function.name();
        let symbol = Symbol::parse(&mangled);
        let Some(overload) = Overload::of(function, symbol) else {
            continue;
        };
        let name = symbol.name;
        let is_emulated = super::takes_emulated_type(target, symbol);
        let is_lanewise = is_among(LANEWISE, name);
        if is_lanewise && overload.result.lanes().is_some() {
            let is_in_sources = sources::offers(Symbol::parse(&overload.scalar()));
            if is_in_sources || is_emulated {
                super::define(function, |builder| overload.by_lane(builder));
            }
        } else if symbol.takes(HALF) && (is_lanewise || is_among(GEOMETRIC, name)) {
            super::define(function, |builder| Some(overload.by_floats(builder)));
        } else if is_emulated && is_among(MOVING, name.trim_end_matches(char::is_numeric)) {
            super::define(function, |builder| Some(overload.by_integers(builder)));
        } else if let Some(offset) = overload.narrow_offset() {
            super::define(function, |builder| {
                Some(overload.by_wide_offset(builder, offset))
            });
        }
    }
    Ok(())
}

/// Defines what libclc 19 lacks: `mad_hi`, and some overloads of `smoothstep` on vectors.
pub(super) fn complete(_: &Optimizer, module: &Module<'_>, names: &[String]) -> Result<(), Error> {
    for function in super::wanted(module, names) {
        let mangled = function.name();
        let Some(overload) = Overload::of(function, Symbol::parse(&mangled)) else {
            continue;
        };
        match overload.name {
            "mad_hi" => super::define(function, |builder| overload.by_mul_hi(builder)),
            "smoothstep" if overload.result.lanes().is_some() => {
                super::define(function, |builder| overload.by_lane(builder));
            }
            _ => {}
        }
    }
    Ok(())
}

/// A function to be defined.
struct Overload<'a> {
    name: &'a str,
    types: Vec<MangledType>,
    parameters: Vec<Value>,
    result: Type,
}

impl<'a> Overload<'a> {
    /// `None` if its declared types differ from those in its mangled name.
    fn of(function: Function, symbol: Symbol<'a>) -> Option<Overload<'a>> {
        let (types, parameters) = (symbol.types()?, function.parameters());
        let agree = |(named, parameter): (&MangledType, &Value)| match named.pointer.is_empty() {
            true => named.lanes == parameter.ty().lanes(),
            false => parameter.ty().space().is_some(),
        };
        let is_consistent =
            types.len() == parameters.len() && types.iter().zip(&parameters).all(agree);
        is_consistent.then(|| Overload {
            name: symbol.name,
            types,
            parameters,
            result: function.value_type().result(),
        })
    }

    fn symbol_with(&self, change: impl Fn(MangledType) -> MangledType) -> String {
        mangle::overload(self.name, self.types.iter().cloned().map(change))
    }

    fn scalar(&self) -> String {
        self.symbol_with(|ty| MangledType { lanes: None, ..ty })
    }

    /// The position of the offset of a `vload…` or `vstore…`, if it has 32 bits. libclc's has 64.
    fn narrow_offset(&self) -> Option<usize> {
        let at = (["vload", "vstore"].iter()).position(|it| self.name.starts_with(it))?;
        let is_narrow = *self.types.get(at)? == MangledType::scalar("j");
        (is_narrow && self.parameters[at].ty().int_width() == Some(32)).then_some(at)
    }

    fn by_wide_offset(&self, builder: &Builder, offset: usize) -> Value {
        let (mut types, mut arguments) = (self.types.clone(), self.parameters.clone());
        types[offset] = MangledType::scalar("m");
        arguments[offset] = builder.resize(arguments[offset], builder.int(64));
        builder.call(&mangle::overload(self.name, types), self.result, &arguments)
    }

    fn by_mul_hi(&self, builder: &Builder) -> Option<Value> {
        let &[a, b, c] = &self.parameters[..] else {
            return None;
        };
        (c.ty() == self.result && c.ty().is_integer()).then(|| {
            let callee = mangle::overload("mul_hi", self.types[..2].iter().cloned());
            let product = builder.call(&callee, self.result, &[a, b]);
            builder.binary(Opcode::LLVMAdd, product, c)
        })
    }

    fn by_lane(&self, builder: &Builder) -> Option<Value> {
        let lanes = self.result.lanes();
        if self
            .types
            .iter()
            .any(|ty| ty.lanes.is_some() && ty.lanes != lanes)
        {
            return None;
        }
        let scalar = self.scalar();
        let call = |arguments: &[Value]| builder.call(&scalar, self.result.scalar(), arguments);
        let Some(last) = self.types.last().filter(|ty| !ty.pointer.is_empty()) else {
            return Some(builder.loop_over_lanes(self.result, &self.parameters, call));
        };
        // A loop would index the second result, and so keep a private one out of registers.
        let second = if last.element == "i" {
            builder.int(32)
        } else {
            self.result.scalar()
        };
        let (out, alignment, mut seconds) = (*self.parameters.last()?, second.bits() / 8, vec![]);
        let result = builder.assemble(self.result, |lane| {
            let place = builder.gep(second, out, &[builder.i32(lane)]);
            let of_lane = |&it: &Value| {
                if it == out {
                    place
                } else {
                    builder.member(it, lane)
                }
            };
            let first = call(&self.parameters.iter().map(of_lane).collect::<Vec<_>>());
            seconds.push(builder.load(second, place, alignment));
            first
        });
        // The optimiser keeps only this store, and can pass its value on to the caller's load.
        let whole = builder.assemble(second.vector(lanes?), |lane| seconds[lane as usize]);
        builder.store(whole, out, alignment);
        Some(result)
    }

    /// A float has over twice a half's precision, so the error is little more than the final rounding.
    fn by_floats(&self, builder: &Builder) -> Value {
        let callee = self.symbol_with(|ty| ty.replacing(HALF, FLOAT));
        let widened = |ty: Type| ty.with_scalar(builder.float());
        self.forward(builder, &callee, widened, |value, ty| {
            builder.resize_float(value, ty)
        })
    }

    fn by_integers(&self, builder: &Builder) -> Value {
        let callee = self.symbol_with(|ty| ty.replacing(HALF, "s").replacing(DOUBLE, "l"));
        let cast = |value, ty| builder.cast(Opcode::LLVMBitCast, value, ty);
        self.forward(builder, &callee, |ty| ty.with_bits(ty.bits()), cast)
    }

    /// Calls the overload `callee`, converting each floating-point argument and the result.
    fn forward(
        &self,
        builder: &Builder,
        callee: &str,
        other: impl Fn(Type) -> Type,
        convert: impl Fn(Value, Type) -> Value,
    ) -> Value {
        let pass = |&it: &Value| {
            if it.ty().is_real() {
                convert(it, other(it.ty()))
            } else {
                it
            }
        };
        let arguments: Vec<_> = self.parameters.iter().map(pass).collect();
        match self.result.is_real() {
            true => convert(
                builder.call(callee, other(self.result), &arguments),
                self.result,
            ),
            false => builder.call(callee, self.result, &arguments),
        }
    }
}
