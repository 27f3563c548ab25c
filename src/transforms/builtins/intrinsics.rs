//! Maps between built-ins and the LLVM intrinsics for the same functions.
//!
//! A function that every back end or `soft_float` computes exactly becomes the intrinsic, which the
//! optimiser understands. For the others, the intrinsic becomes a call of the built-in.

use inkwell::module::Module;

use super::libclc;
use super::mangle::{self, DOUBLE, FLOAT, HALF, MangledType, Symbol};
use crate::common::diagnostic::Error;
use crate::description::device::Abilities;
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Builder, Kind, ModuleExt, Opcode, Type, Value};
use crate::transforms::optimizer::Optimizer;

/// Each built-in that becomes an intrinsic, that intrinsic, and its number of operands.
const EXACT: &[(&str, &str, usize)] = &[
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

/// Intrinsics that the back ends only approximate on floats, and lack on doubles.
const APPROXIMATED: [&str; 7] = ["sin", "cos", "pow", "exp", "exp10", "log", "log10"];

/// Intrinsics that no back end has.
const MISSING: [&str; 10] = [
    "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "sincos", "modf",
];

pub(super) fn provide(
    target: &Optimizer,
    module: &Module<'_>,
    names: &[String],
) -> Result<(), Error> {
    for function in super::wanted(module, names) {
        let (mangled, ty) = (function.name(), function.value_type().result());
        let (name, operands) = (Symbol::parse(&mangled).name, function.parameters());
        // libclc 19 leaves it undefined for the least integer.
        if name == "abs"
            && is_signed(Symbol::parse(&mangled))
            && is_unary(&operands, ty)
            && ty.is_integer()
        {
            super::define(function, |builder| {
                Some(builder.intrinsic("abs", &[ty], &[operands[0], builder.int(1).zero()]))
            });
        }
        // libclc divides by a square root, which only GCN's back end makes one instruction.
        let is_root = matches!(name, "rsqrt" | "half_rsqrt" | "native_rsqrt");
        if is_root
            && libclc::is_foreign(target)
            && is_unary(&operands, ty)
            && ty.scalar().is_float()
        {
            super::define(function, |builder| {
                Some(builder.assemble(ty, |lane| {
                    let x = builder.member(operands[0], lane);
                    builder.intrinsic("r600.recipsqrt.ieee", &[x.ty()], &[x])
                }))
            });
        }
        let is_better_than_libclc = match element(ty) {
            Some(DOUBLE) => !target.can(Abilities::FP64),
            // libclc's `fma` is in software, and its `sqrt` is approximate.
            Some(FLOAT) => name == "fma" || name == "sqrt" && target.settings.exact_division,
            other => other == Some(HALF),
        };
        let found = EXACT
            .iter()
            .find(|it| (it.0, it.2) == (name, operands.len()));
        let fits = |operand: &Value| [ty, ty.scalar()].contains(&operand.ty());
        if let Some((_, intrinsic, _)) = found
            && is_better_than_libclc
            && operands.iter().all(fits)
        {
            super::define(function, |builder| {
                // LLVM computes a half `fma` in floats, and so rounds twice. A double has enough precision.
                let widens =
                    name == "fma" && element(ty) == Some(HALF) && target.can(Abilities::FP64);
                let wide = if widens {
                    ty.with_scalar(builder.double())
                } else {
                    ty
                };
                let widen = |&it| builder.resize_float(builder.broadcast(it, ty), wide);
                let operands: Vec<_> = operands.iter().map(widen).collect();
                Some(builder.resize_float(builder.intrinsic(intrinsic, &[wide], &operands), ty))
            });
        }
    }
    Ok(())
}

fn is_signed(symbol: Symbol<'_>) -> bool {
    ["c", "s", "i", "l"].iter().any(|code| symbol.takes(code))
}

fn is_unary(operands: &[Value], ty: Type) -> bool {
    matches!(operands, [only] if only.ty() == ty)
}

/// Replaces `frem` and the inexact intrinsics with calls of built-ins.
///
/// This runs before libclc is linked, whose `native_` functions must keep those intrinsics.
pub(crate) fn call_builtins(target: &Optimizer, module: &Module<'_>) {
    let functions = module.definitions();
    // A shader is written for the chip's own instructions, and cannot read libclc's tables.
    let has_shader = functions.iter().any(|it| it.is_entry() && !it.is_kernel());
    for (_, call) in module.intrinsic_calls() {
        let first = call.inputs().first().map(|it| it.ty());
        let (Some(stem), Some(element)) = (call.intrinsic_stem(), first.and_then(element)) else {
            continue;
        };
        let is_double = element == DOUBLE;
        let is_software = is_double && !target.can(Abilities::FP64)
            || element == HALF && !target.can(Abilities::FP16);
        let is_needed = match stem.as_str() {
            "exp2" | "log2" => is_double || is_software,
            "ldexp" | "frexp" => is_software,
            // Otherwise its expansion is cheaper.
            "powi" => !has_shader && (is_software || is_double && !call.operand(1).is_constant()),
            stem if APPROXIMATED.contains(&stem) => {
                is_double || is_software || !(has_shader || call.may_approximate())
            }
            stem => MISSING.contains(&stem),
        };
        if is_needed {
            call_builtin(call, if stem == "powi" { "pown" } else { &stem });
        }
    }
    for instruction in module.instructions() {
        if instruction.is_a(Opcode::LLVMFRem) {
            call_builtin(instruction, "fmod");
        }
    }
}

/// Replaces the intrinsics on doubles that libclc uses and TeraScale lacks.
pub(super) fn replace_gcn_intrinsics(module: &Module<'_>) {
    for (name, call) in module.intrinsic_calls() {
        match name.as_str() {
            "ldexp.f64.i32" => call_builtin(call, "__radeon_ldexp"),
            "amdgcn.rsq.f64" => {
                let (builder, ty) = (Builder::before(call), call.ty());
                let root = builder.intrinsic("sqrt", &[ty], &call.inputs());
                call.replace(builder.binary(Opcode::LLVMFDiv, ty.real(1.0), root));
            }
            _ => {}
        }
    }
}

/// The mangled code of a floating-point type, or of its lanes.
fn element(ty: Type) -> Option<&'static str> {
    match ty.scalar().kind() {
        Kind::LLVMHalfTypeKind => Some(HALF),
        Kind::LLVMFloatTypeKind => Some(FLOAT),
        Kind::LLVMDoubleTypeKind => Some(DOUBLE),
        _ => None,
    }
}

/// Replaces `instruction` with a call of `name` for each lane, if OpenCL has an overload for its types.
fn call_builtin(instruction: Value, name: &str) {
    let (inputs, ty) = (instruction.inputs(), instruction.ty());
    let mangled = |ty: Type| {
        let code = element(ty).or((ty.scalar().int_width() == Some(32)).then_some("i"));
        code.map(MangledType::scalar)
    };
    // The second of two results comes through a pointer.
    let second = ty.member_count().map(|_| ty.member(1));
    let private = llvm::space(AddressSpace::Private);
    let pointer = second.map(|ty| {
        let pointer = format!("PU3AS{private}");
        Some(MangledType {
            pointer,
            ..mangled(ty)?
        })
    });
    let types = inputs.iter().map(|it| mangled(it.ty())).chain(pointer);
    let Some(types) = types.collect::<Option<Vec<_>>>() else {
        return;
    };
    let (symbol, caller) = (
        mangle::overload(name, types),
        instruction.block().function(),
    );
    // The built-in may be defined in terms of this instruction.
    if caller.name() == symbol {
        return;
    }
    let (builder, first) = (Builder::before(instruction), inputs[0].ty());
    let slot = second.map(|ty| {
        let entry = Builder::before(caller.blocks()[0].instructions()[0]);
        (
            ty.scalar(),
            entry.alloca(ty.scalar(), entry.i32(1), ty.bits() / 8),
        )
    });
    let mut seconds = Vec::new();
    let result = builder.assemble(first, |lane| {
        let arguments = inputs.iter().map(|&it| builder.member(it, lane));
        let arguments: Vec<_> = arguments.chain(slot.map(|(_, at)| at)).collect();
        let result = builder.call(&symbol, first.scalar(), &arguments);
        seconds.extend(slot.map(|(ty, at)| builder.load(ty, at, ty.bits() / 8)));
        result
    });
    instruction.replace(match second {
        Some(second) => {
            let both = [
                result,
                builder.assemble(second, |lane| seconds[lane as usize]),
            ];
            builder.assemble(ty, |index| both[index as usize])
        }
        None => result,
    });
}
