//! Values that are known only after the back end has run.
//!
//! If the code depends on one, [`update_module`] records it in the module, and the back end runs again. If
//! only the object's metadata does, [`patch_object`] corrects it there.

use inkwell::module::Module;

use super::edit::ObjectEditor;
use super::gcn::pressure;
use crate::description::device::{Abilities, Errata};
use crate::description::generated::abi as bits;
use crate::llvm::Function;
use crate::object::{CompiledObject, Kernel};
use crate::transforms::launch::notes::{LOCAL_BASE, STACK_BYTES, is_crowded, local_base, paired};
use crate::transforms::launch::{rules, stack};
use crate::transforms::target::Target;

/// Returns whether the back end must run again. No change undoes another, so the iteration terminates.
pub(super) fn update_module(target: &Target, module: &Module<'_>, object: &CompiledObject) -> bool {
    let mut changed = false;
    for (kernel, code) in paired(module, object) {
        changed |= raise_local_base(kernel, code);
        changed |= trim_stack(target, kernel, code);
        changed |= reduce_register_pressure(target, kernel, code);
        if target.suffers(Errata::RELOADED_PARTS | Errata::LOOP_SPILLS) {
            changed |= pressure::mark_if_high(module, kernel, code);
        }
    }
    changed || put_smallest_first(target, module, object)
}

fn put_smallest_first(target: &Target, module: &Module<'_>, object: &CompiledObject) -> bool {
    if !is_crowded(target, object) {
        return false;
    }
    let kernels = paired(module, object);
    let smallest = (0..kernels.len()).min_by_key(|&index| kernels[index].1.registers());
    let before = &kernels[..smallest.unwrap_or(0)];
    before.iter().for_each(|(kernel, _)| kernel.move_last());
    !before.is_empty()
}

fn raise_local_base(kernel: Function, code: &Kernel) -> bool {
    let base = code
        .layout()
        .and_then(|it| local_base(it, code.local_memory()));
    let higher = base.filter(|&base| base > LOCAL_BASE.of(kernel).unwrap_or(0));
    higher.map(|base| LOCAL_BASE.set(kernel, base)).is_some()
}

fn trim_stack(target: &Target, kernel: Function, code: &Kernel) -> bool {
    let fixed = (code.stated(bits::SCRATCH_ENABLED) == Some(1)).then(|| code.scratch());
    let room = stack::room(target, fixed);
    (code.stack_size() > room)
        .then(|| STACK_BYTES.set(kernel, room))
        .is_some()
}

/// A back end that cannot spill has no register limit either. Its scheduler uses more registers to fill
/// VLIW slots, and `optnone` turns that off.
fn reduce_register_pressure(target: &Target, kernel: Function, code: &Kernel) -> bool {
    let may_help = !target.can(Abilities::SCRATCH_MEMORY) && !kernel.has_attribute("optnone");
    if !may_help || rules::unfit_group(target, kernel, code).is_none() {
        return false;
    }
    for excluded in ["alwaysinline", "minsize", "optsize"] {
        kernel.remove_attribute(excluded);
    }
    kernel.add_attribute("noinline");
    kernel.add_attribute("optnone");
    true
}

/// The object's bytes with its metadata corrected; `None` if nothing needs correcting.
pub(super) fn patch_object(
    target: &Target,
    module: &Module<'_>,
    object: &CompiledObject,
) -> Option<Vec<u8>> {
    let chip = target.chip.data();
    let mut editor = ObjectEditor::new(object);
    for (kernel, code) in paired(module, object) {
        if let Some(base) = LOCAL_BASE.of(kernel) {
            editor.set(code, bits::LOCAL_BYTES, base);
            editor.set(
                code,
                bits::LOCAL_GRANULES,
                base.div_ceil(chip.local_memory_granule),
            );
            editor.set(code, bits::LOCAL_WORDS, base.div_ceil(4));
        }
        if code.stack_size() > 0 {
            let bytes = code.scratch().saturating_add(code.stack_size());
            let for_a_wave = bytes.saturating_mul(chip.wavefront_size);
            editor.set(code, bits::PRIVATE_BYTES, bytes);
            editor.set(code, bits::WAVE_SCRATCH_KIB, for_a_wave.div_ceil(1024));
        }
        if target.suffers(Errata::PADDED_REGISTERS) && !limits_its_waves(target, kernel) {
            let granules = |count: u32, granule| count.max(1).div_ceil(granule) - 1;
            let scalar = code.scalar_registers().unwrap_or(0);
            editor.set(
                code,
                bits::VGPR_GRANULES,
                granules(code.registers(), chip.register_granule),
            );
            editor.set(
                code,
                bits::SGPR_GRANULES,
                granules(scalar, chip.scalar_register_granule),
            );
        }
    }
    if target.processor().abi().data().links && !target.settings().relocatable {
        editor.resolve_unloaded_relocations();
    }
    editor.finish()
}

/// Whether the source limits occupancy, which LLVM implements by padding the register count.
fn limits_its_waves(target: &Target, kernel: Function) -> bool {
    let waves = kernel
        .string_attribute("amdgpu-waves-per-eu")
        .unwrap_or_default();
    let most = waves
        .split_once(',')
        .and_then(|(_, most)| most.trim().parse().ok());
    most.is_some() && most < target.chip.data().max_waves_per_simd
}
