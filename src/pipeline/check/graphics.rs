//! Checks textures, exports and constant buffers on TeraScale, where LLVM aborts on what it cannot encode.

use crate::common::diagnostic::{Cause, Diagnostic};
use crate::description::device::Isa;
use crate::description::device::shader::{Immediate, ShaderResources};
use crate::description::generated::intrinsics::GRAPHICS;
use crate::llvm::Value;
use crate::transforms::target::Target;

pub(super) fn of_instruction(target: &Target, instruction: Value) -> Option<Diagnostic> {
    if target.chip.isa() == Isa::Gcn {
        return None;
    }
    of_constant_buffer(target, instruction).or_else(|| of_call(instruction))
}

fn refuse(what: String, help: &str) -> Diagnostic {
    Diagnostic::error(Cause::Unsupported, what).with_help(help)
}

fn of_constant_buffer(target: &Target, instruction: Value) -> Option<Diagnostic> {
    let spaces = ShaderResources::get().constant_spaces();
    let access = (instruction.accesses().into_iter()).find(|it| spaces.contains(&it.space()))?;
    let buffer = access.space() - spaces.start;
    if access.writes {
        let what = format!("constant buffer {buffer} is written");
        return Some(refuse(what, "export the value"));
    }
    let how = if access.ty?.size(target.data()) % 4 != 0 {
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

fn of_call(call: Value) -> Option<Diagnostic> {
    let name = call.intrinsic()?;
    let known = GRAPHICS.iter().find(|it| it.names.contains(&&*name))?;
    if !known.selected {
        let what = format!("the back end has no `llvm.{name}`");
        return Some(refuse(
            what,
            "sample with `llvm.r600.tex` or `llvm.r600.texc`",
        ));
    }
    // The callee is the last operand.
    let operands: Vec<_> = call.operands().collect();
    let mut last = operands
        .iter()
        .rev()
        .skip(1)
        .zip(known.immediates.iter().rev());
    last.find_map(|(operand, immediate)| of_immediate(&name, operand.as_int(), immediate))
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
