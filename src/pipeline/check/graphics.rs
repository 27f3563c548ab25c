//! Checks TeraScale's textures, exports and constant buffers, and what each stage may do.

use crate::common::diagnostic::{Cause, Diagnostic, Remedy};
use crate::description::device::Isa;
use crate::description::device::shader::{GraphicsIntrinsics, Immediate, ShaderResources};
use crate::llvm::{Function, Value, is_under};
use crate::transforms::shaders::{draws, exports, is_pixel_shader, table_bytes};
use crate::transforms::target::Target;

pub(super) fn of_instruction(target: &Target, instruction: Value) -> Option<Diagnostic> {
    if target.chip.isa() == Isa::Gcn {
        return None;
    }
    of_constant_buffer(target, instruction).or_else(|| {
        let name = instruction.intrinsic()?;
        let stage = is_pixel_shader(instruction.block().function());
        (of_call(target, instruction, &name, stage))
            .or_else(|| of_export(instruction, stage?))
            .or_else(|| stage.and_then(|_| of_work_item(target, &name)))
    })
}

fn refuse(what: String, help: &str) -> Diagnostic {
    Diagnostic::error(Cause::Unsupported, what).with_help(help)
}

/// Checks the size of the tables that the direct back end would put in a shader's code.
pub(super) fn of_tables(
    target: &Target,
    entry: Function,
    reachable: &[Value],
) -> Option<Diagnostic> {
    let bytes = table_bytes(target, reachable);
    let most = ShaderResources::get().table_bytes;
    (target.record().selects_graphics && draws(entry) && bytes > most.into()).then(|| {
        let what =
            format!("the shader's constant tables have {bytes} bytes, and the limit is {most}");
        refuse(what, "put large tables in a constant buffer")
    })
}

fn of_constant_buffer(target: &Target, instruction: Value) -> Option<Diagnostic> {
    let spaces = ShaderResources::get().constant_spaces();
    let access = (instruction.accesses().into_iter()).find(|it| spaces.contains(&it.space()))?;
    let buffer = access.space() - spaces.start;
    if access.writes {
        let what = format!("constant buffer {buffer} is written");
        return Some(refuse(what, "export the value"));
    }
    let how = if target.record().selects_graphics {
        return None;
    } else if access.ty?.size(target.data()) % 4 != 0 {
        "in other units than 32-bit words"
    } else if !access.pointer.is_constant() && instruction.alignment() < 16 {
        // LLVM would drop the low bits of the address.
        "at a variable address that is not aligned to 16 bytes"
    } else {
        return None;
    };
    let what = format!("constant buffer {buffer} is read {how}");
    Some(refuse(
        what,
        "load a whole `<4 x float>`, and take it apart",
    ))
}

/// `stage` says whether the caller is a pixel or a vertex shader, if it is either.
fn of_call(target: &Target, call: Value, name: &str, stage: Option<bool>) -> Option<Diagnostic> {
    let known = GraphicsIntrinsics::of(name)?;
    if known.needs_pixels && stage == Some(false) {
        let what = format!("a vertex shader calls `llvm.{name}`, which needs pixels");
        return Some(refuse(what, "do that in the pixel shader"));
    } else if !known.selected && stage.is_none() {
        let what = format!("`llvm.{name}` is called outside a vertex or pixel shader");
        return Some(refuse(
            what,
            "call it in one, or sample with `llvm.r600.tex`",
        ));
    } else if !known.selected && !target.record().selects_graphics {
        let what = format!("LLVM's back end has no `llvm.{name}`");
        return Some(refuse(what, "use the direct back end").remedied_by(Remedy::Backend));
    }
    let operands = call.inputs();
    let mut last = operands.iter().rev().zip(known.immediates.iter().rev());
    last.find_map(|(operand, immediate)| of_immediate(name, operand.as_int(), immediate))
}

fn of_export(call: Value, is_pixel: bool) -> Option<Diagnostic> {
    (call.callee()?.name() == exports::EXPORT).then_some(())?;
    let ((kind, slot), resources) = (exports::destination(call)?, ShaderResources::get());
    let [first, second] = resources.export_slots(is_pixel);
    if first.has(kind, slot) || second.has(kind, slot) {
        return None;
    }
    let kinds = [
        (&resources.pixels, "a pixel"),
        (&resources.position, "a position"),
        (&resources.parameters, "a parameter"),
    ];
    let (_, exported) = kinds.into_iter().find(|it| it.0.kind == kind)?;
    let (stage, names) = match is_pixel {
        true => ("pixel", ["a colour", "the depth"]),
        false => ("vertex", ["a position", "a parameter"]),
    };
    let ways = [first, second]
        .into_iter()
        .zip(names)
        .map(|(slots, name)| match slots.count - 1 {
            0 => format!("{name} to slot {} of kind {}", slots.first, slots.kind),
            more => format!(
                "{name} to slots {} to {} of kind {}",
                slots.first,
                slots.first + more,
                slots.kind
            ),
        });
    Some(refuse(
        format!("a {stage} shader exports {exported} to slot {slot}"),
        &format!("export {}", Vec::from_iter(ways).join(", or ")),
    ))
}

/// OpenCL's work-item functions have become these intrinsics, so the message names what they give.
fn of_work_item(target: &Target, name: &str) -> Option<Diagnostic> {
    let (backend, name) = (target.processor().backend(), format!("llvm.{name}"));
    let uses = [
        (backend.local_id, "a work-item's id"),
        (backend.group_id, "a work-group's id"),
        (backend.local_size, "the size of a work-group"),
        (backend.global_size, "the size of a launch"),
        (backend.group_count, "the number of work-groups"),
        (
            backend.implicit_arguments,
            "the offset or the dimensions of a launch",
        ),
        (backend.barrier, "a barrier"),
    ];
    let (_, what) = uses.into_iter().find(|it| is_under(&name, it.0))?;
    let what = format!("a shader uses {what}, which only kernels have");
    Some(refuse(
        what,
        "a shader gets its inputs from its parameters and from constant buffers",
    ))
}

fn of_immediate(intrinsic: &str, value: Option<i64>, immediate: &Immediate) -> Option<Diagnostic> {
    let (meaning, values) = (immediate.meaning, immediate.values());
    let found = match value {
        Some(value) if values.contains(&value) => return None,
        Some(value) => value.to_string(),
        None => "no constant".into(),
    };
    let (least, most) = values.into_inner();
    Some(refuse(
        format!("the {meaning} of `llvm.{intrinsic}` is {found}"),
        &format!("give a constant from {least} to {most}"),
    ))
}
