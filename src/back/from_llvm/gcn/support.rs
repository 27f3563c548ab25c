//! Finds what this back end leaves to LLVM's.

use inkwell::module::Module;
use rustc_hash::FxHashSet;

use super::assembly::Assembly;
use super::launch::LaunchValue;
use super::memory::{is_global, space_of};
use super::{intrinsics, reals};
use crate::back::from_llvm::shape;
use crate::description::device::Feature;
use crate::description::layout::AddressSpace;
use crate::llvm::{Function, Layout, ModuleExt, Opcode, Type, Value, is_under};
use crate::transforms::target::Target;

/// Describes the first part of a module that is meant for a linker or a graphics driver.
pub(super) fn linked_construct(target: &Target, module: &Module<'_>) -> Option<String> {
    let is_other = |it: &Function| !it.is_kernel() && (it.is_entry() || !it.is_internal());
    let is_undefined = |it: &Value| it.is_declaration() && it.is_used();
    if let Some(other) = module.definitions().into_iter().find(is_other) {
        Some(format!("`{}`, which is no kernel", other.name()))
    } else if target.settings().relocatable {
        Some("a relocatable object as its output".into())
    } else if let Some(it) = module.variables().into_iter().find(is_undefined) {
        Some(format!("`{}`, a variable that is not defined", it.name()))
    } else if let Some(alias) = module.aliases().first() {
        Some(format!("the alias `{}`", alias.name()))
    } else {
        (module.has_assembly()).then(|| "assembly outside its functions".into())
    }
}

/// Describes the first construct of an optimised module that this back end lacks. None comes from standard
/// OpenCL C that Clover can launch.
pub(crate) fn unsupported_construct(target: &Target, module: &Module<'_>) -> Option<String> {
    let (layout, mut seen) = (Layout::of(module), FxHashSet::default());
    let of_function = |it: &Function| match it.name().strip_prefix("llvm.") {
        Some(name) => it
            .calls()
            .first()
            .filter(|&&call| !has_intrinsic(target, call))
            .map(|_| format!("`llvm.{name}`")),
        None => (it.value_type().is_variadic() && !it.is_declaration())
            .then(|| format!("`{}`, which is variadic", it.name())),
    };
    let mut of_type = |ty: Type| {
        (seen.insert(ty) && !has_type(layout, ty)).then(|| format!("a value of the type `{ty}`"))
    };
    let of_instruction = |it: Value| {
        let mut values = it
            .operands()
            .filter(|it| it.is_constant() || it.is_argument())
            .chain([it]);
        values
            .find_map(|it| of_type(it.ty()).or_else(|| of_cast(it)))
            .or_else(|| of_assembly(target, layout, it))
    };
    let dumps = target.subtarget.has_feature(Feature::DumpCode);
    (linked_construct(target, module))
        .or_else(|| dumps.then(|| "the feature `+DumpCode`".into()))
        .or_else(|| module.functions().iter().find_map(of_function))
        .or_else(|| module.instructions().into_iter().find_map(of_instruction))
}

fn has_intrinsic(target: &Target, call: Value) -> bool {
    let (stem, record) = (call.intrinsic_stem().unwrap_or_default(), target.record());
    let own = stem
        .strip_prefix("amdgcn.")
        .and_then(|it| intrinsics::instruction_for(it, call.operand(0).ty().bits() == 64));
    own.is_some()
        || LaunchValue::of(target, &stem).is_some()
        || record
            .selected_intrinsics
            .iter()
            .any(|it| is_under(&stem, it))
}

fn has_type(layout: Layout, ty: Type) -> bool {
    let is_pointer_known = is_global(ty)
        || matches!(
            space_of(ty),
            Some(AddressSpace::Local | AddressSpace::Private)
        );
    ty.is_void()
        || (ty.scalar().space().is_none() || is_pointer_known)
            && reals::is_known(ty)
            && shape::leaves(layout, ty).is_ok()
            && ty
                .member_count()
                .is_none_or(|_| ty.members().into_iter().all(|it| has_type(layout, it)))
}

/// A generic pointer reaches local and private memory only through apertures.
fn of_cast(value: Value) -> Option<String> {
    let opcode = value.opcode()?;
    let leaves_global = || {
        !(is_global(value.ty()) && is_global(value.operand(0).ty())
            || value.operand(0).is_zero() && is_global(value.operand(0).ty()))
    };
    match opcode {
        Opcode::LLVMAddrSpaceCast if leaves_global() => {
            Some("a generic pointer to local or private memory".into())
        }
        Opcode::LLVMIndirectBr | Opcode::LLVMInvoke | Opcode::LLVMCallBr | Opcode::LLVMVAArg => {
            Some(format!("`{}`", value.printed()))
        }
        _ if value.is_constant() => value.operands().find_map(of_cast),
        _ => None,
    }
}

fn of_assembly(target: &Target, layout: Layout, instruction: Value) -> Option<String> {
    instruction.called().filter(|it| it.is_inline_asm())?;
    let is_known = Assembly::of(layout, instruction)
        .is_some_and(|it| !it.opaque.names_frame_registers() && it.assembles(target.chip));
    (!is_known).then(|| "inline assembly that the direct back end does not take".into())
}
