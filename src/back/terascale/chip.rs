//! What the tables in `td/` say of a chip, in the form that the passes need.

use crate::description::abi::{Abi, BoundBuffer, BufferSlot};
use crate::description::device::{Chip, Encoding};
use crate::description::subtarget::Limit;
use crate::isa::generated::terascale::{Opcode, SOURCES, Slots, SourceKind, WordFormat};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::REGISTER_COUNT;
use crate::isa::terascale::tables::Limits;

pub(super) struct ChipInfo {
    pub encoding: Encoding,
    pub limits: &'static Limits,
    pub abi: Abi,
    /// The most registers that a work-item can have.
    pub registers: u32,
    /// The most scratch memory that it can have, in elements of four words.
    pub scratch_elements: u32,
    pub wavefront_size: u32,
    /// The instruction that loads an index for registers.
    pub load_index: Opcode,
    pub idles_after_indexed_write: bool,
    /// The bits and the `SRC_SEL` of each constant that needs no literal.
    inline_constants: Vec<(u32, u16)>,
    /// The first `SRC_SEL` of a literal, of a pop from the LDS queue, of a pixel shader's parameters,
    /// and of two constant cache windows.
    pub literal_select: u16,
    pub queue_select: u16,
    pub parameter_select: u16,
    pub window_selects: [u16; 2],
}

impl ChipInfo {
    pub fn of(chip: Chip) -> ChipInfo {
        let encoding = chip.processor().encoding();
        let limits = Limits::of(encoding);
        let persistent = REGISTER_COUNT as u32 - limits.clause_temporaries;
        // Leave out the halves of double constants: no other compiler uses them as plain words.
        let inline = (SOURCES.iter())
            .filter(|row| row.kind == SourceKind::Inline && !row.name().contains("DBL"));
        ChipInfo {
            encoding,
            limits,
            abi: chip.processor().abi(),
            registers: chip.max_registers_per_work_item().min(persistent),
            scratch_elements: Limit::PrivateMemory.on(chip) / 16,
            wavefront_size: chip.wavefront_size(),
            load_index: match chip.data().needs_mova_gpr {
                true => Opcode::MovaGprInt,
                false => Opcode::MovaInt,
            },
            idles_after_indexed_write: chip.data().idles_after_indexed_write,
            inline_constants: inline.map(|row| (row.value, row.first)).collect(),
            literal_select: source_select(SourceKind::Literal, 0),
            queue_select: source_select(SourceKind::QueuePop, 0),
            parameter_select: source_select(SourceKind::Parameter, 0),
            window_selects: [0, 1].map(|it| source_select(SourceKind::Cache, it)),
        }
    }

    pub fn has(&self, opcode: Opcode) -> bool {
        opcode.row().number(self.encoding).is_some()
    }

    /// An instruction with every field 0.
    pub fn blank(&self, opcode: Opcode) -> Instruction {
        Instruction::blank(self.encoding, opcode).expect("only what the chip has is selected")
    }

    pub fn slots(&self, opcode: Opcode) -> Slots {
        match opcode.row().slots(self.encoding) {
            Slots::Trans => Slots::Trans,
            _ => opcode.row().scheduled_slots(self.encoding),
        }
    }

    /// The clause that runs a fetch of this format. Evergreen runs all through the texture cache,
    /// since some of its chips have no other.
    pub fn fetch_clause(&self, format: WordFormat) -> Opcode {
        match format {
            _ if self.has(Opcode::Tc) => Opcode::Tc,
            WordFormat::Texture => Opcode::Tex,
            _ => Opcode::Vtx,
        }
    }

    pub fn inline_constant(&self, bits: u32) -> Option<u16> {
        let found = self.inline_constants.iter().find(|it| it.0 == bits);
        found.map(|it| it.1)
    }

    /// The index at which the driver binds a buffer. For fetches, it is the binding with a stride
    /// of one byte.
    pub fn binding(&self, slot: BufferSlot, buffer: BoundBuffer) -> u32 {
        let bindings = (self.abi.bindings().iter()).chain(self.abi.data().needed_bindings);
        let mut found = bindings.filter(|it| it.slot() == slot && it.buffer() == buffer);
        let found = found.find(|it| slot != BufferSlot::FetchBuffer || it.stride() == 1);
        found.expect("td/abi.td binds each buffer").index()
    }
}

/// The first `SRC_SEL` of a kind of source. `value` tells the windows and the queues apart.
fn source_select(kind: SourceKind, value: u32) -> u16 {
    let row = (SOURCES.iter()).find(|row| row.kind == kind && row.value == value);
    row.expect("the tables have each kind of source").first
}
