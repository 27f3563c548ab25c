//! The kernel header and the record of `.AMDGPU.config` that a declaration stands for. They are
//! what LLVM writes for the same resources.

use super::declaration::Declaration;
use crate::description::device::shader::StageRegisters;
use crate::description::device::{Chip, Isa};
use crate::description::generated::abi as bits;
use crate::description::generated::intrinsics::STAGES as STAGE_REGISTERS;
use crate::isa::assembler::Stage;
use crate::isa::generated::terascale::{OpcodeRole, REGISTER_COUNT};
use crate::isa::terascale::program::Program;
use crate::isa::terascale::{Instruction, Section};
use crate::object::header::{self, KernelHeader, Record, address};

/// How the names of each stage's registers end.
const STAGES: [(Stage, &str); 4] = [
    (Stage::Vertex, "VS"),
    (Stage::Copy, "VS"),
    (Stage::Pixel, "PS"),
    (Stage::Geometry, "GS"),
];

/// The stage whose record begins with this register. `.config` names the register of any other.
pub(super) fn stage_of(register: &str) -> Stage {
    STAGES
        .iter()
        .find(|it| register.ends_with(it.1))
        .map_or(Stage::Vertex, |it| it.0)
}

/// TeraScale's generations have some registers at different addresses.
pub(crate) fn address_of(chip: Chip, name: &str) -> Option<u32> {
    let others = || {
        STAGE_REGISTERS
            .iter()
            .filter(|it| !it.encodings.contains(&chip.processor().encoding()))
    };
    let is_foreign = |address| others().any(|it| [it.resources, it.ring].contains(&address));
    let mut registers = chip.processor().abi().data().registers.iter();
    Some(
        registers
            .find(|it| it.name == name && !is_foreign(it.address))?
            .address,
    )
}

/// Whether an ALU instruction of a TeraScale program is as `is_it` says.
pub(crate) fn has_instruction(
    chip: Chip,
    code: &[u8],
    is_it: impl Fn(&Instruction) -> bool,
) -> bool {
    let program = Program::read(chip.processor().encoding(), code);
    let clauses = program
        .clauses
        .iter()
        .filter(|it| it.section() == Section::Alu && it.end <= code.len());
    clauses
        .flat_map(|it| program.groups(it))
        .any(|it| it.each().any(&is_it))
}

pub(super) fn kills(chip: Chip, stage: Option<Stage>, code: &[u8]) -> bool {
    chip.isa() != Isa::Gcn
        && stage == Some(Stage::Pixel)
        && has_instruction(chip, code, |it| it.role() == OpcodeRole::Kill)
}

pub(super) fn most_registers(chip: Chip) -> u32 {
    match chip.isa() {
        Isa::Gcn => (bits::VGPR_GRANULES.of(!0) + 1) * chip.data().register_granule,
        _ => REGISTER_COUNT as u32,
    }
}

pub(super) fn most_scalar_registers(chip: Chip) -> u32 {
    (bits::SGPR_GRANULES.of(!0) + 1) * chip.data().scalar_register_granule
}

pub(super) fn function_record(chip: Chip) -> Record {
    match chip.isa() {
        Isa::Gcn => header::function_record(),
        _ => vec![[address(bits::GPRS), 0], [address(bits::LOCAL_WORDS), 0]],
    }
}

impl Declaration {
    /// Its header, which may be empty, and its record. TeraScale records must have one
    /// length, so if the object `has_scratch`, each has the scratch size.
    pub(super) fn state(&self, chip: Chip, has_scratch: bool) -> (Vec<u8>, Record) {
        let layout = self.description.as_ref().map(|it| &it.layout);
        let gcn = KernelHeader {
            entry: &self.entry_values(),
            registers: self.registers,
            scalar_registers: self.scalar_registers,
            local_memory: self.local_memory,
            scratch: self.scratch,
            has_dynamic_stack: false,
            argument_bytes: layout.map_or(0, |it| it.suffix_end()),
            float_mode: self.float_mode,
        };
        let mut header = Vec::new();
        let mut record = match (chip.isa(), self.stage) {
            (Isa::Gcn, None) => {
                let mut words = gcn.words(chip);
                for &[offset, word] in &self.header {
                    words[offset as usize / 4] = word;
                }
                header = words.iter().flat_map(|it| it.to_le_bytes()).collect();
                gcn.record(&words, chip)
            }
            (Isa::Gcn, Some(_)) => {
                let counts = gcn
                    .granules(chip)
                    .into_iter()
                    .fold(0, |word, it| it.0.set(word, it.1));
                let (field, ring) = (bits::SHADER_WAVE_SCRATCH_KIB, gcn.wave_scratch_kib(chip));
                let ring = (ring > 0).then(|| [address(field), field.set(0, ring)]);
                [[0, counts]].into_iter().chain(ring).collect()
            }
            (_, stage) => {
                let counts =
                    bits::STACK_ENTRIES.set(bits::GPRS.set(0, self.registers), self.stack_entries);
                let (second, ring) = match stage {
                    None => (
                        [address(bits::LOCAL_WORDS), self.local_memory.div_ceil(4)],
                        address(bits::RING_WORDS),
                    ),
                    Some(stage) => (
                        [
                            address(bits::KILL_ENABLE),
                            bits::KILL_ENABLE.set(0, self.kills.into()),
                        ],
                        StageRegisters::of(chip.processor().encoding(), stage == Stage::Pixel).ring,
                    ),
                };
                let mut record = vec![[address(bits::GPRS), counts], second];
                record.extend(has_scratch.then(|| [ring, self.scratch.div_ceil(4)]));
                record
            }
        };
        let registers = chip.processor().abi().data().registers;
        if let Some(&(_, ending)) = STAGES.iter().find(|it| Some(it.0) == self.stage) {
            let first = registers
                .iter()
                .find(|it| it.begins_record && it.name.ends_with(ending));
            record[0][0] = first
                .and_then(|it| address_of(chip, it.name))
                .unwrap_or_default();
        }
        let mut places: std::collections::HashMap<_, _> =
            record.iter().map(|it| it[0]).zip(0..).collect();
        for &pair in &self.config {
            let begins_record = registers
                .iter()
                .any(|it| it.address == pair[0] && it.begins_record);
            match if begins_record {
                0
            } else {
                *places.entry(pair[0]).or_insert(record.len())
            } {
                index if index == record.len() => record.push(pair),
                index => record[index] = pair,
            }
        }
        (header, record)
    }
}
