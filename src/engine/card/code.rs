//! Checks a kernel before a card gets it.
//!
//! A card keeps what other programs have bound. So code that uses a slot which the stream leaves alone
//! would reach their memory, whatever its object states.

use std::collections::HashSet;

use crate::description::abi::{Binding, BoundBuffer, BufferSlot};
use crate::description::device::Chip;
use crate::engine::simulator::terascale::unsupported;
use crate::isa::generated::terascale::{Opcode, WITHOUT_RETURN, WordField, WordFormat};
use crate::isa::terascale::program::Program;
use crate::isa::terascale::{Instruction, Section};
use crate::isa::{InstructionSet, StatedResources};

/// What a stream sets up for a kernel.
pub(super) struct Provided {
    pub(super) bindings: Vec<Binding>,
    pub(super) ring_words: u32,
    pub(super) reads_uncached: bool,
}

/// What a launch asks of the card, which decides the steps of the self-test that it needs.
#[derive(Clone, Debug, Default)]
pub(crate) struct CodeUse {
    /// With the operations of `MEM_RAT`.
    pub(super) opcodes: HashSet<Opcode>,
    pub(super) reads_uncached: bool,
    pub(super) reads_wave_id: bool,
}

impl CodeUse {
    pub(super) fn has_any(&self, opcodes: &[Opcode]) -> bool {
        opcodes.iter().any(|it| self.opcodes.contains(it))
    }

    pub(super) fn has_returns(&self) -> bool {
        WITHOUT_RETURN.iter().any(|it| self.opcodes.contains(&it.0))
    }
}

/// `code` starts with the kernel, and may go on with others.
pub(super) fn verify(
    chip: Chip,
    code: &[u8],
    stated: &StatedResources,
    provided: &Provided,
) -> Result<CodeUse, String> {
    let encoding = chip.processor().encoding();
    let outline = Program::read(encoding, code);
    let ends = outline.clauses.iter().map(|it| it.end - it.uncounted);
    let code = &code[..ends.fold(outline.control_end, usize::max).min(code.len())];
    if let Some(finding) = InstructionSet::from(chip).verify(code, stated).first() {
        return Err(format!("its code does not verify: {finding}"));
    }

    let program = Program::read(encoding, code);
    let mut instructions = Vec::from_iter(program.control().filter_map(|it| it.1));
    for clause in &program.clauses {
        match clause.section() {
            Section::Alu => {
                let members = program.groups(clause).flat_map(|group| group.members);
                instructions.extend(members.map(|it| it.instruction));
            }
            _ => instructions.extend(program.fetches(clause).filter_map(|it| it.1)),
        }
    }
    let mut used = CodeUse {
        reads_uncached: provided.reads_uncached,
        ..CodeUse::default()
    };
    for instruction in &instructions {
        if let Some(lack) = provided.lack(instruction) {
            return Err(format!("`{instruction}` uses {lack}"));
        }
        used.opcodes.insert(instruction.opcode());
        used.opcodes.extend(instruction.rat_operation());
        used.reads_wave_id |= instruction.section() == Section::Alu
            && (instruction.sources()).any(|it| it.row.is_some_and(|it| it.name() == "HW_WAVE_ID"));
    }
    Ok(used)
}

impl Provided {
    /// What the instruction uses that a card must not be asked for.
    fn lack(&self, instruction: &Instruction) -> Option<String> {
        use {Opcode::*, WordField::*};
        let (opcode, get) = (instruction.opcode(), |field| instruction.get(field));
        if let Some(reason) = unsupported::reason(opcode) {
            return Some(format!("an operation {reason}"));
        }
        let unset = |what: &str| Some(format!("{what}, which the launch does not set up"));
        let indirect = [
            ResourceIndex,
            BankIndex0,
            BankIndex1,
            BankIndex2,
            BankIndex3,
            AltConst,
        ];
        if indirect.iter().any(|&it| instruction.is_set(it)) {
            return unset("a buffer that is chosen at run time or is another stage's");
        }
        let windows = [
            (KcacheMode0, KcacheBank0),
            (KcacheMode1, KcacheBank1),
            (KcacheMode2, KcacheBank2),
            (KcacheMode3, KcacheBank3),
        ];
        let locked = windows.iter().filter(|it| instruction.is_set(it.0));
        let mut slots = Vec::from_iter(locked.map(|it| (BufferSlot::ConstantBuffer, get(it.1))));
        match instruction.format() {
            WordFormat::Vertex => slots.push((BufferSlot::FetchBuffer, get(Buffer))),
            WordFormat::Rat => slots.push((BufferSlot::Rat, get(RatId))),
            _ => {}
        }
        let is_bound = |slot: &_| {
            self.bindings
                .iter()
                .any(|it| (it.slot(), it.index()) == *slot)
        };
        if let Some((slot, index)) = slots.into_iter().find(|it| !is_bound(it)) {
            return unset(&format!("{slot} {index}"));
        }
        let operation = instruction.rat_operation();
        let has_returns = self
            .bindings
            .iter()
            .any(|it| it.buffer() == BoundBuffer::Returns);
        match opcode {
            MemExport | MemExportCombined | MemRdScatter => unset("the scatter buffer"),
            LoopStart | LoopStartNoAl if get(CfConst) != 0 => {
                unset("a loop constant after the first")
            }
            // The chip clamps an index to ARRAY_SIZE.
            MemWrScratch | MemRdScratch => {
                let is_indexed = instruction.is_set(Indexed) || get(Type) & 1 != 0;
                let last =
                    get(ArrayBase) + get(BurstCount) + get(ArraySize) * u32::from(is_indexed);
                let words = (last + 1) * (get(ElemSize) + 1);
                unset(&format!("{} bytes of scratch memory", 4 * words))
                    .filter(|_| words > self.ring_words)
            }
            _ if !has_returns && WITHOUT_RETURN.iter().any(|it| Some(it.0) == operation) => {
                unset("a return buffer")
            }
            _ => None,
        }
    }
}
