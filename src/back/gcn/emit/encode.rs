//! Writes a function's machine code, and notes what the object must fill in.

use super::body::Body;
use super::function::{KernelResources, MachineFunction, Reference, Symbol};
use super::relax::branch_words;
use crate::back::ir::SourceLine;
use crate::back::ir::error::CodegenError;
use crate::common::diagnostic::Location;
use crate::isa::generated::gcn_forms::Op;

/// The machine code of a function.
#[derive(Debug)]
pub(crate) struct FunctionCode {
    pub(super) name: String,
    /// It may be changed until the object is written, as when the callees' needs are known.
    pub kernel: Option<KernelResources>,
    pub(super) bytes: Vec<u8>,
    pub(super) fixups: Vec<Fixup>,
    /// Each offset at which the line changes, in order.
    pub(super) lines: Vec<(usize, SourceLine)>,
    pub(super) locations: Vec<Location>,
}

/// A literal that holds an addend, to which the loader adds its distance to a symbol.
#[derive(Debug)]
pub(super) struct Fixup {
    pub offset: usize,
    pub symbol: Symbol,
    pub is_high: bool,
}

pub(super) fn run(body: &Body, function: &MachineFunction) -> Result<FunctionCode, CodegenError> {
    let offsets = body.offsets();
    let mut code = FunctionCode {
        name: function.name.clone(),
        kernel: function.kernel.clone(),
        bytes: Vec::with_capacity(offsets[body.insts.len()]),
        fixups: Vec::new(),
        lines: Vec::new(),
        locations: function.locations.clone(),
    };
    // What the last `s_getpc_b64` gives.
    let mut base = 0;
    for (inst, &offset) in body.insts.iter().zip(&offsets) {
        let mut instruction = inst.instruction;
        match (
            inst.target.map(|it| offsets[it as usize]),
            inst.note.reference,
        ) {
            (Some(target), _) if instruction.form.is_branch => {
                let words = branch_words(offset, target).ok_or(CodegenError::Length)?;
                instruction = instruction.with_branch(words);
            }
            (Some(target), _) => {
                instruction = instruction.with_literal(target.wrapping_sub(base) as u32);
            }
            (_, Some(it @ (Reference::Low(symbol, past) | Reference::High(symbol, past)))) => {
                let literal = offset + 4;
                let addend = i32::try_from(past.saturating_add((literal - base) as i64)).ok();
                let addend = addend.filter(|it| *it >= 0).ok_or_else(|| {
                    CodegenError::Object(format!("no relocation holds the offset {past}"))
                })?;
                instruction = instruction.with_literal(addend as u32);
                code.fixups.push(Fixup {
                    offset: literal,
                    symbol,
                    is_high: matches!(it, Reference::High(..)),
                });
            }
            _ if inst.op() == Op::SGetpcB64 => base = offset + instruction.size(),
            _ => {}
        }
        if code.lines.last().is_none_or(|it| it.1 != inst.note.line) {
            code.lines.push((offset, inst.note.line));
        }
        for word in instruction.words() {
            code.bytes.extend_from_slice(&word.to_le_bytes());
        }
    }
    Ok(code)
}
