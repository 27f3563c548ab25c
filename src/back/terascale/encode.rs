//! Encodes a kernel: its control flow, then its fetch clauses, then its ALU clauses.

use super::bundle::Bundle;
use super::clauses::{ControlOperand, ControlProgram};
use crate::back::ir::SourceLine;
use crate::back::ir::error::CodegenError;
use crate::back::terascale::ir::KernelIr;
use crate::back::terascale::ir::graphics::ShaderEntry;
use crate::common::diagnostic::Location;
use crate::isa::generated::terascale::{OpcodeRole, WordField};
use crate::isa::terascale::group::SLOT_SIZE;
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::tables::Section;

/// The machine code of a kernel or a shader, and the resources that it must declare.
#[derive(Debug)]
pub(crate) struct KernelCode {
    pub(super) bytes: Vec<u8>,
    /// The offsets of the literals that stand for `Operand::ConstantDataOffset`.
    pub(super) constant_data_fixups: Vec<usize>,
    pub(crate) registers: u32,
    pub(crate) stack_entries: u32,
    pub(super) local_bytes: u32,
    pub(super) scratch_words: u32,
    pub(super) shader: Option<ShaderEntry>,
    /// Whether it may discard pixels.
    pub(super) kills: bool,
    /// Each offset at which the line changes, in order.
    pub(super) lines: Vec<(usize, SourceLine)>,
    pub(super) locations: Vec<Location>,
}

pub(super) fn encode(
    program: &ControlProgram,
    kernel: &KernelIr,
) -> Result<KernelCode, CodegenError> {
    let control_size = program.control.len() * SLOT_SIZE;
    let mut code = KernelCode {
        bytes: vec![0; control_size],
        constant_data_fixups: Vec::new(),
        registers: program.registers,
        stack_entries: program.stack_entries,
        local_bytes: kernel.frame.local_bytes,
        lines: Vec::new(),
        locations: kernel.locations.clone(),
        scratch_words: 4 * program.scratch_elements,
        shader: kernel.frame.shader,
        kills: false,
    };
    for (number, (.., line)) in program.control.iter().enumerate() {
        code.note_line(number * SLOT_SIZE, *line);
    }
    let mut addresses = vec![0; program.control.len()];
    // Fetches come first, so that only they need padding, and only once.
    for ((_, body, _), address) in program.control.iter().zip(&mut addresses) {
        if let ControlOperand::Fetches(fetches) = body {
            let start = (code.bytes.len()).next_multiple_of(Section::Fetch.instruction_size());
            code.bytes.resize(start, 0);
            fetches.iter().for_each(|it| code.add(it.0, it.1));
            *address = start / SLOT_SIZE;
        }
    }
    let mut control = Vec::with_capacity(control_size);
    for ((instruction, body, _), mut address) in program.control.iter().zip(addresses) {
        match body {
            ControlOperand::Target(target) => address = *target,
            ControlOperand::Bundles(bundles) => {
                address = code.bytes.len() / SLOT_SIZE;
                bundles.iter().for_each(|it| code.add_bundle(it));
            }
            ControlOperand::None | ControlOperand::Fetches(_) => {}
        }
        let address = u32::try_from(address).ok();
        let placed = address.and_then(|it| instruction.try_with(WordField::Addr, it));
        control.extend(placed.ok_or(CodegenError::Length)?.encode());
    }
    code.bytes[..control_size].copy_from_slice(&control);
    Ok(code)
}

impl KernelCode {
    pub(crate) fn uses_scratch(&self) -> bool {
        self.scratch_words > 0
    }

    fn note_line(&mut self, offset: usize, line: SourceLine) {
        if self.lines.last().is_none_or(|it| it.1 != line) {
            self.lines.push((offset, line));
        }
    }

    fn add(&mut self, instruction: Instruction, line: SourceLine) {
        self.note_line(self.bytes.len(), line);
        self.bytes.extend(instruction.encode());
    }

    fn add_bundle(&mut self, bundle: &Bundle) {
        self.kills |= bundle.has_role(OpcodeRole::Kill);
        let mut members = bundle.members().peekable();
        while let Some(&(instruction, line)) = members.next() {
            self.add(
                instruction.with(WordField::Last, members.peek().is_none()),
                line,
            );
        }
        for literal in &bundle.literals {
            if literal.constant().is_none() {
                self.constant_data_fixups.push(self.bytes.len());
            }
            (self.bytes).extend(literal.constant().unwrap_or(0).to_le_bytes());
        }
        let end = self.bytes.len().next_multiple_of(SLOT_SIZE);
        self.bytes.resize(end, 0);
    }
}
