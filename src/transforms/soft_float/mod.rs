//! Software floating point, for the operations that a device or its back end lacks.
//!
//! The routines are built as IR on demand, so that they need no compiler, suit every data layout and LLVM
//! version, and use nothing that the r600 back end lacks: no 128-bit integers, no tables and no memory.
//! Values keep their types in loads, stores, phis and selects, which it does support. This file finds the
//! instructions to replace.
//!
//! - `native`: the operations on doubles that use the chip's instructions instead.
//! - `routine`: defines and calls the function for each operation.
//! - `arithmetic`, `compare`, `convert`: the bodies of those functions.
//! - `format`: unpacking and rounding for each IEEE 754 format.
//! - `word`: integer expressions that build IR.
//! - `conversions`: OpenCL's conversions with an explicit rounding mode.

mod arithmetic;
mod compare;
mod conversions;
mod convert;
mod format;
pub(crate) mod native;
mod routine;
mod word;

use inkwell::module::Module;

use super::legalize::comparisons;
use super::optimizer::Optimizer;
use super::passes;
use crate::common::diagnostic::{Cause, Diagnostic, Error, Severity};
use crate::description::device::{Abilities, Capabilities};
use crate::llvm::{Builder, ModuleExt, Opcode, RmwOperation, Type, Value};
use crate::transforms::target::Target;
pub(crate) use conversions::define_conversions;
use format::{FloatFormat, Rounding};
use native::DoubleOperation;
use routine::Routine;

/// Marks a function in which the optimiser may have narrowed a double division to a float one.
const MAY_NARROW: &str = "radeon-target-may-narrow";

const DOUBLES: &str = "double arithmetic";

/// What must be emulated: the subtarget offers it, and the back end does not.
#[derive(Clone, Copy)]
struct Software {
    fp64: bool,
    fp16: bool,
    fma_f32: bool,
    /// Correctly rounded division and square roots of floats.
    exact_f32: bool,
}

impl Software {
    fn of(target: &Optimizer) -> Software {
        let emulated = |capability, ability| {
            target.key.capabilities.contains(capability) && !target.can(ability)
        };
        Software {
            fp64: emulated(Capabilities::DOUBLE_OPS, Abilities::FP64),
            fp16: emulated(Capabilities::HALF_OPS, Abilities::FP16),
            // OpenCL and LLVM promise `fma` on every device.
            fma_f32: !target.can(Abilities::FMA_F32),
            // LLVM rounds those correctly only on the chips for which it supports doubles.
            exact_f32: target.settings.exact_division && !target.can(Abilities::FP64),
        }
    }

    fn covers(self, ty: Type) -> bool {
        match FloatFormat::of(ty) {
            Some(FloatFormat::Double) => self.fp64,
            Some(FloatFormat::Half) => self.fp16,
            Some(FloatFormat::Single) | None => false,
        }
    }
}

/// The optimiser makes `(float)((double)a / b)` a division of floats, which it takes to be exact.
pub(crate) fn note_divisions(target: &Optimizer, module: &Module<'_>) {
    let divides_doubles = |it: Value| {
        it.is_a(Opcode::LLVMFDiv) && FloatFormat::of(it.ty()) == Some(FloatFormat::Double)
    };
    if Software::of(target).fp64 && module.instructions().into_iter().any(divides_doubles) {
        for function in module.definitions() {
            function.set_string_attribute(MAY_NARROW, "");
        }
    }
}

/// Replaces the arithmetic that the back end lacks.
///
/// Gives a note for each kind that it replaced, and an error for each operation without a routine.
pub(crate) fn lower(target: &Target, module: &Module<'_>) -> Result<Vec<Diagnostic>, Error> {
    let wanted = Software::of(&target.optimizer);
    let (mut used, mut findings) = (Vec::new(), Vec::new());
    for function in module.definitions() {
        for instruction in function.instructions() {
            let format = software_format(instruction, wanted);
            let Some(format) =
                format.filter(|_| DoubleOperation::of(target, instruction).is_none())
            else {
                continue;
            };
            let Some(replacement) = replace(instruction) else {
                let refusal = refusal(instruction, format).in_kernel(function.name());
                findings.extend((!findings.contains(&refusal)).then_some(refusal));
                continue;
            };
            let what = match format {
                FloatFormat::Double => DOUBLES,
                FloatFormat::Half => "half arithmetic",
                _ if instruction.inputs().len() == 3 => "`fma` on floats",
                _ => "correct rounding of `/` and `sqrt` on floats",
            };
            instruction.replace(replacement);
            // Otherwise the optimiser turns the routines' bit tests back into floating point.
            function.add_attribute("noimplicitfloat");
            used.extend((!used.contains(&what)).then_some(what));
        }
    }
    if !used.is_empty() {
        // `instcombine` goes first: on the long block that inlining makes, its time is quadratic.
        let passes = "function(instcombine<no-verify-fixpoint>,early-cse),always-inline,globaldce,\
            function(early-cse,bdce,adce)";
        comparisons::fence(module);
        passes::run(&target.optimizer, module, passes)?;
        comparisons::unfence(module);
        lower_reintroduced(target, module)?;
    }
    findings.extend(used.into_iter().map(|what| {
        let processor = target.processor();
        let why = match what == DOUBLES && native::uses_instructions(target) {
            true => format!("but for sums and products, which {processor} has instructions for"),
            false => format!("since LLVM cannot emit it for {processor}"),
        };
        let message = format!("{what} is emulated in software, {why}");
        Diagnostic::new(Severity::Note, Cause::Emulated, message)
    }));
    Ok(findings)
}

/// Lowers what the cleanup passes have introduced. They form `copysign` from integer code despite
/// `noimplicitfloat`, and in code that was not optimised before they narrow float operations to halves.
fn lower_reintroduced(target: &Target, module: &Module<'_>) -> Result<(), Error> {
    let (wanted, mut has_changed) = (Software::of(&target.optimizer), false);
    for instruction in module.instructions() {
        if software_format(instruction, wanted).is_some()
            && DoubleOperation::of(target, instruction).is_none()
            && let Some(replacement) = replace(instruction)
        {
            instruction.replace(replacement);
            has_changed = true;
        }
    }
    match has_changed {
        true => passes::run(&target.optimizer, module, "always-inline,globaldce"),
        false => Ok(()),
    }
}

/// The emulated format because of which `instruction` must be replaced.
fn software_format(instruction: Value, wanted: Software) -> Option<FloatFormat> {
    use Opcode::*;
    let opcode = instruction.opcode()?;
    if instruction.ty().scalar().is_float() {
        let is_root = || instruction.intrinsic_stem().as_deref() == Some("sqrt");
        let may_be_narrowed = || {
            let function = instruction.block().function();
            function.string_attribute(MAY_NARROW).is_some() && !instruction.may_approximate()
        };
        if opcode == LLVMFDiv && (wanted.exact_f32 || may_be_narrowed())
            || wanted.exact_f32 && is_root()
        {
            return instruction
                .error_bound()
                .is_none()
                .then_some(FloatFormat::Single);
        }
    }
    let computes = match opcode {
        LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv | LLVMFRem | LLVMFNeg | LLVMFCmp => true,
        LLVMFPExt | LLVMFPTrunc | LLVMFPToSI | LLVMFPToUI | LLVMSIToFP | LLVMUIToFP => true,
        LLVMAtomicRMW => {
            instruction.ty().is_real()
                && instruction.rmw_operation() != Some(RmwOperation::LLVMAtomicRMWBinOpXchg)
        }
        LLVMCall => match instruction.intrinsic_stem()?.as_str() {
            "fma" if FloatFormat::of(instruction.ty()) == Some(FloatFormat::Single) => {
                return wanted.fma_f32.then_some(FloatFormat::Single);
            }
            _ => true,
        },
        _ => false,
    };
    if !computes {
        return None;
    }
    let types = instruction
        .inputs()
        .into_iter()
        .chain([instruction])
        .map(Value::ty);
    let formats: Vec<_> = types
        .filter_map(|ty| Some((FloatFormat::of(ty)?, wanted.covers(ty))))
        .collect();
    // Every chip has instructions that convert between half and float.
    if matches!(opcode, LLVMFPExt | LLVMFPTrunc)
        && formats
            .iter()
            .all(|&(format, _)| format != FloatFormat::Double)
    {
        return None;
    }
    [FloatFormat::Double, FloatFormat::Half]
        .into_iter()
        .find(|&format| formats.contains(&(format, true)))
}

fn replace(instruction: Value) -> Option<Value> {
    use Opcode::*;
    let builder = Builder::before(instruction);
    let (result, mut operands) = (instruction.ty(), instruction.inputs());
    let rounding = Rounding::NearestEven;
    let routine = match instruction.opcode()? {
        LLVMFAdd => Routine::Add,
        LLVMFSub => Routine::Subtract,
        LLVMFMul => Routine::Multiply,
        LLVMFDiv => Routine::Divide,
        LLVMFNeg => Routine::Negate,
        LLVMFCmp => Routine::Compare(instruction.real_predicate() as u32),
        LLVMFPExt | LLVMFPTrunc => Routine::ToFormat(FloatFormat::of(result)?, rounding),
        opcode @ (LLVMFPToSI | LLVMFPToUI) => Routine::ToInteger {
            bits: result.bits(),
            signed: opcode == LLVMFPToSI,
        },
        opcode @ (LLVMSIToFP | LLVMUIToFP) => Routine::FromInteger {
            signed: opcode == LLVMSIToFP,
            rounding,
        },
        LLVMCall => match instruction.intrinsic_stem()?.as_str() {
            "sqrt" => Routine::SquareRoot,
            // One rounding is cheaper than two, and is what the chips with doubles do.
            "fma" | "fmuladd" => Routine::FusedMultiplyAdd,
            "fabs" => Routine::Absolute,
            "copysign" => Routine::CopySign,
            "canonicalize" => Routine::Canonicalize,
            "is.fpclass" => Routine::IsInClass(operands.pop()?.as_int()? as u32),
            "minnum" | "minimumnum" => Routine::Extremum {
                greater: false,
                nan_wins: false,
            },
            "maxnum" | "maximumnum" => Routine::Extremum {
                greater: true,
                nan_wins: false,
            },
            "minimum" => Routine::Extremum {
                greater: false,
                nan_wins: true,
            },
            "maximum" => Routine::Extremum {
                greater: true,
                nan_wins: true,
            },
            "rint" | "nearbyint" | "roundeven" => Routine::ToWholeNumber(Rounding::NearestEven),
            "round" => Routine::ToWholeNumber(Rounding::NearestAway),
            "trunc" => Routine::ToWholeNumber(Rounding::TowardZero),
            "ceil" => Routine::ToWholeNumber(Rounding::Up),
            "floor" => Routine::ToWholeNumber(Rounding::Down),
            "fptosi.sat" => Routine::ToInteger {
                bits: result.bits(),
                signed: true,
            },
            "fptoui.sat" => Routine::ToInteger {
                bits: result.bits(),
                signed: false,
            },
            _ => return None,
        },
        _ => return None,
    };
    routine.apply(&builder, &operands, result)
}

fn refusal(instruction: Value, format: FloatFormat) -> Diagnostic {
    let operation = match (instruction.intrinsic(), instruction.opcode()) {
        (Some(name), _) => format!("`llvm.{name}`"),
        (_, Some(Opcode::LLVMFRem)) => format!("`frem` on {}", instruction.ty()),
        (_, Some(Opcode::LLVMAtomicRMW)) => format!("`atomicrmw` on {}", instruction.ty()),
        _ => format!(
            "converting {} to {}",
            instruction.operand(0).ty(),
            instruction.ty()
        ),
    };
    let cause = if format == FloatFormat::Double {
        Cause::Doubles
    } else {
        Cause::Unsupported
    };
    let refusal = Diagnostic::error(
        cause,
        format!("{operation} is not among the operations that are done in software"),
    );
    refusal
        .at(instruction.location())
        .with_help("do it on floats")
}
