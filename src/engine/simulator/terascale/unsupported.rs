//! The instructions that are not simulated, and why.

use crate::isa::generated::terascale::{Opcode, OpcodeRole, WordFormat};
use crate::runtime::{Fault, ShaderStage};

/// The fault for an instruction that the simulator leaves out, in a shader of `stage` or else in a
/// kernel.
pub(super) fn unsupported(opcode: Opcode, stage: Option<ShaderStage>) -> Option<Fault> {
    let name = opcode.row().name();
    let reason = match stage {
        Some(stage) if stage != only_stage(opcode).unwrap_or(stage) => {
            return Some(invalid(format!("a {stage} shader cannot have {name}")));
        }
        Some(_) => reason_in_shader(opcode),
        None => reason(opcode),
    };
    reason.map(|reason| not_simulated(name, reason))
}

pub(super) fn not_simulated(what: &str, reason: &str) -> Fault {
    Fault::NotSimulated(format!("{what}, {reason},"))
}

pub(super) fn invalid(what: impl Into<String>) -> Fault {
    Fault::InvalidCode(what.into())
}

pub(super) const GRAPHICS: &str = "which is for graphics";
pub(super) const UNDOCUMENTED: &str = "which the manuals do not describe fully";
pub(super) const OTHER_STAGES: &str = "which is for another stage of the pipeline";

/// The stage that alone has an instruction.
fn only_stage(opcode: Opcode) -> Option<ShaderStage> {
    use Opcode::*;
    match opcode {
        CallFs | Semantic => Some(ShaderStage::Vertex),
        Kill | InterpXy | InterpZw | InterpX | InterpZ => Some(ShaderStage::Pixel),
        InterpLoadP0 | InterpLoadP10 | InterpLoadP20 => Some(ShaderStage::Pixel),
        _ => (opcode.row().role == OpcodeRole::Kill).then_some(ShaderStage::Pixel),
    }
}

fn reason_in_shader(opcode: Opcode) -> Option<&'static str> {
    use Opcode::*;
    Some(match (opcode, opcode.row().format) {
        (GetNumberOfSamples, _) => "which is for multisampled textures",
        (GetLerp | Pass | SetCubemapIndex | MemReduction | MemRdReduc, _)
        | (PushElse | PopJump | PopPush | PopPushElse, _)
        | (PushWqm | PopWqm | ElseWqm | ReactivateWqm, _)
        | (Muladd64 | Muladd64M2 | Muladd64M4 | Muladd64D2, _) => UNDOCUMENTED,
        (_, WordFormat::ShareRead | WordFormat::ShareWrite) => "which is for compute shaders",
        (MemScratch | Cube, _) | (_, WordFormat::Texture | WordFormat::Export) => return None,
        _ if only_stage(opcode).is_some() => return None,
        _ => return reason(opcode).map(|it| if it == GRAPHICS { OTHER_STAGES } else { it }),
    })
}

/// Why a kernel cannot have the instruction here.
pub(crate) fn reason(opcode: Opcode) -> Option<&'static str> {
    use Opcode::*;
    let row = opcode.row();
    Some(match (opcode, row.format) {
        (MemWrScratch | MemExport | MemExportCombined, _) => return None,
        (_, WordFormat::Texture) => "which is for images",
        (
            _,
            WordFormat::Export
            | WordFormat::BufferExport
            | WordFormat::Semantic
            | WordFormat::Tessellation,
        )
        | (CallFs | EmitVertex | EmitCutVertex | CutVertex | Kill | Cube, _)
        | (PushWqm | PopWqm | ElseWqm | ReactivateWqm, _)
        | (InterpXy | InterpZw | InterpX | InterpZ, _)
        | (InterpLoadP0 | InterpLoadP10 | InterpLoadP20, _) => GRAPHICS,
        _ if row.role == OpcodeRole::Kill => GRAPHICS,
        (Gds | GlobalWaveSync, _) | (_, WordFormat::Gds) => {
            "which needs the global data share that no driver gives to an OpenCL kernel"
        }
        (Halt | Interrupt | InterruptAndSleep, _) => "which waits for the driver",
        (StoreFlags | LoadStoreFlags, _) => "which reads the flags of float exceptions",
        (Lds1a | Lds1a1d | Lds2a, _) => "which is for the chip's own use",
        (SetLdsSize | LdsDealloc | Reactivate | AluReactivateBefore, _) => UNDOCUMENTED,
        _ => return None,
    })
}
