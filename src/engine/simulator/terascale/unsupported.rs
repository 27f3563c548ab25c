//! The instructions that are not simulated, and why.

use crate::isa::generated::terascale::{Opcode, OpcodeRole, WordFormat};
use crate::runtime::Fault;

/// The fault for an instruction that the simulator leaves out.
pub(super) fn unsupported(opcode: Opcode) -> Option<Fault> {
    let name = opcode.row().name();
    reason(opcode).map(|reason| not_simulated(name, reason))
}

pub(super) fn not_simulated(what: &str, reason: &str) -> Fault {
    Fault::NotSimulated(format!("{what}, {reason},"))
}

pub(super) fn invalid(what: impl Into<String>) -> Fault {
    Fault::InvalidCode(what.into())
}

pub(super) const GRAPHICS: &str = "which is for graphics";
pub(super) const UNDOCUMENTED: &str = "which the manuals do not describe fully";

fn reason(opcode: Opcode) -> Option<&'static str> {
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
