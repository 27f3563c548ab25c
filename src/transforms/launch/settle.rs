//! Figures that are known only once the back end has run.
//!
//! If the code depends on one, [`revise`] notes it in the module, and the back end runs again. What
//! only the object states, [`restate`] corrects there.

use std::collections::HashMap;

use inkwell::module::Module;

use super::rules;
use crate::back::llvm::edit::ObjectEditor;
use crate::description::abi::{ArgumentLayout, ParameterType};
use crate::description::device::{Abilities, Errata};
use crate::description::generated::abi as bits;
use crate::llvm::{Function, ModuleExt};
use crate::object::{CompiledObject, Kernel, loader};
use crate::pipeline::Codegen;

/// A number that is kept as an attribute of a kernel.
pub(super) struct KernelNote(&'static str);

/// Where in local memory the kernel's arguments start.
pub(super) const LOCAL_BASE: KernelNote = KernelNote("radeon-target-local-base");
/// The scratch memory that it gets beyond its fixed frames.
pub(super) const STACK_BYTES: KernelNote = KernelNote("radeon-target-stack-bytes");

impl KernelNote {
    pub fn of(&self, kernel: Function) -> Option<u32> {
        kernel.string_attribute(self.0)?.parse().ok()
    }

    pub fn set(&self, kernel: Function, value: u32) {
        kernel.set_string_attribute(self.0, &value.to_string());
    }
}

/// Each kernel of `module` with its code.
pub(super) fn paired<'a>(
    module: &Module<'_>,
    object: &'a CompiledObject,
) -> Vec<(Function, &'a Kernel)> {
    let by_name: HashMap<_, _> = object.kernels().iter().map(|it| (it.name(), it)).collect();
    let with_code = |kernel: Function| Some((kernel, *by_name.get(&*kernel.symbol())?));
    module.kernels().into_iter().filter_map(with_code).collect()
}

/// Returns whether the back end must run again. No change undoes another, so that ends.
pub(crate) fn revise(target: &Codegen, module: &Module<'_>, object: &CompiledObject) -> bool {
    let mut changed = false;
    for (kernel, code) in paired(module, object) {
        changed |= raise_local_base(kernel, code);
        changed |= trim_stack(target, kernel, code);
        changed |= spare_registers(target, kernel, code);
    }
    changed || put_smallest_first(target, module, object)
}

/// Where the driver gives each kernel the registers of the first, whether that leaves another no room.
pub(crate) fn is_crowded(target: &Codegen, object: &CompiledObject) -> bool {
    let is_crowded_on =
        |chip| (object.kernels().iter()).any(|it| loader::is_crowded(object, it, chip));
    is_crowded_on(target.chip) || is_crowded_on(object.chip())
}

fn put_smallest_first(target: &Codegen, module: &Module<'_>, object: &CompiledObject) -> bool {
    if !is_crowded(target, object) {
        return false;
    }
    let kernels = paired(module, object);
    let smallest = (0..kernels.len()).min_by_key(|&index| kernels[index].1.registers());
    let before = &kernels[..smallest.unwrap_or(0)];
    before.iter().for_each(|(kernel, _)| kernel.move_last());
    !before.is_empty()
}

/// Where local arguments start if a kernel's own arrays end at `end`; `None` if it has none.
pub(crate) fn local_base(layout: &ArgumentLayout, end: u32) -> Option<u32> {
    let alignments = layout
        .arguments()
        .iter()
        .filter_map(|argument| match argument.ty() {
            ParameterType::Local(pointee) => Some(pointee.align()),
            _ => None,
        });
    end.checked_next_multiple_of(alignments.max()?)
}

fn raise_local_base(kernel: Function, code: &Kernel) -> bool {
    let base = code
        .layout()
        .and_then(|it| local_base(it, code.local_memory()));
    let higher = base.filter(|&base| base > LOCAL_BASE.of(kernel).unwrap_or(0));
    higher.map(|base| LOCAL_BASE.set(kernel, base)).is_some()
}

/// Code without frames needs no stack, and the default one gives way to large frames.
fn trim_stack(target: &Codegen, kernel: Function, code: &Kernel) -> bool {
    let most = target.processor().abi().data().max_private_bytes;
    let room = match target.settings().stack_size {
        _ if code.stated(bits::SCRATCH_ENABLED) != Some(1) => 0,
        Some(_) => u32::MAX,
        None => most.saturating_sub(code.scratch()),
    };
    (code.stack_size() > room)
        .then(|| STACK_BYTES.set(kernel, room))
        .is_some()
}

/// A back end that cannot spill knows no bound on registers either. Its scheduler spends them to fill
/// slots, and `optnone` turns that off.
fn spare_registers(target: &Codegen, kernel: Function, code: &Kernel) -> bool {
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

/// The object's bytes with each statement corrected; `None` if they are right as they are.
pub(crate) fn restate(
    target: &Codegen,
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

/// Whether the source asks for fewer waves than the chip holds, which LLVM brings about by padding.
fn limits_its_waves(target: &Codegen, kernel: Function) -> bool {
    let waves = kernel
        .string_attribute("amdgpu-waves-per-eu")
        .unwrap_or_default();
    let most = waves
        .split_once(',')
        .and_then(|(_, most)| most.trim().parse().ok());
    most.is_some() && most < target.chip.data().max_waves_per_simd
}
