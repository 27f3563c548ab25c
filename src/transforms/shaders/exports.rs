//! Moves a shader's exports to its end, where all paths have met.
//!
//! The last export of each type tells the chip that the whole wave is done with that type, so it must run
//! exactly once. A type that the shader leaves out gets an export that writes nothing, as in Mesa's code,
//! since the chip waits for it.

use std::collections::{BTreeMap, BTreeSet};

use inkwell::module::Module;

use super::is_pixel_shader;
use crate::common::diagnostic::Error;
use crate::description::device::Isa;
use crate::description::device::shader::ShaderResources;
use crate::llvm::{Builder, Function, ModuleExt, Opcode, Value};
use crate::transforms::passes;
use crate::transforms::target::Target;

pub(crate) const EXPORT: &str = "llvm.r600.store.swizzle";

/// The type and the slot of an export; `None` if they are no constants.
pub(crate) fn destination(export: Value) -> Option<(u32, u32)> {
    let [slot, kind] = [1, 2].map(|it| u32::try_from(export.operand(it).as_int()?).ok());
    kind.zip(slot)
}

pub(crate) fn gather(target: &Target, module: &Module<'_>) -> Result<(), Error> {
    let mut has_variables = false;
    for shader in module.definitions() {
        if let Some(is_pixel) = is_pixel_shader(shader).filter(|_| target.chip.isa() != Isa::Gcn) {
            has_variables |= gather_in(shader, is_pixel);
        }
    }
    match has_variables {
        true => passes::run_required(&target.optimizer, module, "mem2reg"),
        false => Ok(()),
    }
}

/// Returns whether it has added stack slots.
fn gather_in(shader: Function, is_pixel: bool) -> bool {
    let mut exports = shader.instructions();
    exports.retain(|it| it.callee().is_some_and(|it| it.name() == EXPORT));
    // The checks refuse an export to a variable slot.
    let Some(places) = exports
        .iter()
        .map(|&it| destination(it))
        .collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    let mut ends = Vec::from_iter(shader.blocks().into_iter().map(|it| it.terminator()));
    ends.retain(|it| it.is_a(Opcode::LLVMRet) || it.is_a(Opcode::LLVMUnreachable));
    let mut wanted = BTreeSet::from_iter(places.iter().copied());
    let is_gathered = wanted.len() == places.len()
        && matches!(ends[..], [end] if exports.iter().all(|it| it.block() == end.block()));
    for slots in ShaderResources::get().export_slots(is_pixel) {
        if wanted.iter().all(|it| it.0 != slots.kind) {
            wanted.insert((slots.kind, slots.first));
        }
    }
    if is_gathered && wanted.len() == places.len() {
        return false;
    }

    let entry = Builder::before(shader.blocks()[0].first());
    let register = entry.float().vector(4);
    let variables = BTreeMap::from_iter(
        wanted
            .into_iter()
            .map(|it| (it, entry.alloca(register, entry.i32(1), 16))),
    );
    for (export, place) in exports.into_iter().zip(places) {
        Builder::before(export).store(export.operand(0), variables[&place], 16);
        export.erase();
    }
    let exit = shader.append_block();
    for end in ends {
        Builder::before(end).jump(exit);
        end.erase();
    }
    let builder = Builder::at_end(exit);
    for ((kind, slot), variable) in variables {
        let value = builder.load(register, variable, 16);
        builder.call(
            EXPORT,
            builder.void(),
            &[value, builder.i32(slot), builder.i32(kind)],
        );
    }
    // No TeraScale shader returns its result anywhere.
    let result = shader.value_type().result();
    builder.ret((!result.is_void()).then(|| result.undef()));
    true
}
