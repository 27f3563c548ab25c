//! The steps of the self-test. docs/cards.md lists them.

use std::fmt;

use super::inputs::{self, Operands};
use crate::description::device::Chip;
use crate::engine::card::code::CodeUse;
use crate::isa::generated::terascale::Opcode::{self, *};
use crate::isa::generated::terascale::WordFormat;
use crate::isa::terascale::has_doubles;

/// One step of a [self-test](super::SelfTest).
pub struct Step {
    name: &'static str,
    description: &'static str,
    needed_by: NeededBy,
    pub(super) work: Work,
    pub(super) operands: Operands,
    pub(super) global_size: &'static [u32],
    pub(super) group_size: &'static [u32],
    /// Whether each result may be either float beside the true value.
    pub(super) is_estimate: bool,
    needs_doubles: bool,
}

/// The launches that a card gets only if it has passed a step.
enum NeededBy {
    All,
    Opcodes(&'static [Opcode]),
    Use(fn(&CodeUse) -> bool),
    /// The step checks the simulator, or a safeguard. No compiled code depends on it.
    Nothing,
}

pub(super) enum Work {
    Copy,
    Empty,
    /// This text, in the frame of `kernels/frame.s`.
    Kernel(&'static str),
    /// The same, with the pool bound only as far as the middle of the last buffer.
    Overrun(&'static str),
}

macro_rules! kernel {
    ($name:literal, $needed_by:expr, $description:literal) => {
        kernel!($name in $name, $needed_by, $description)
    };
    ($name:literal in $file:literal, $needed_by:expr, $description:literal) => {
        Step {
            work: Work::Kernel(include_str!(concat!("kernels/", $file, ".s"))),
            ..Step::new($name, $needed_by, $description)
        }
    };
}

use NeededBy::{All, Nothing, Opcodes, Use};

/// The first steps each add one part of the machine. The rest, the probes, build only on these.
const CLIMB: usize = 10;

const SCRATCH: &[Opcode] = &[MemWrScratch, MemRdScratch];

#[rustfmt::skip]
static STEPS: [Step; 30] = [
    Step { work: Work::Copy, ..Step::new("copy", All, "Copies to the card and back") },
    Step::new("empty", All, "A kernel that does nothing"),
    kernel!("store", All, "Stores of ids and arguments, in three dimensions").over(&[16, 6, 4], &[8, 3, 2]),
    kernel!("loads", All, "Fetches from the pool, the arguments and the code"),
    kernel!("branches", All, "`JUMP` and `ELSE` pop only when taken").with(inputs::conditions),
    kernel!("barriers", Use(uses_local_memory), "Local memory and barriers").over(&[1024], &[256]),
    kernel!("uncached_reads", Use(|it| it.reads_uncached), "An uncached fetch sees an acknowledged store").over(&[1024], &[256]),
    kernel!("atomics", Opcodes(&[MemRat]), "Atomics and stores through the colour cache"),
    kernel!("return_buffer", Use(CodeUse::has_returns), "The results of atomics").over(&[4096], &[64]),
    // More waves than any chip runs at once, so that the ring's places are used again.
    kernel!("scratch_ring", Opcodes(SCRATCH), "Scratch memory").over(&[36864], &[64]),

    Step { work: Work::Overrun(include_str!("kernels/bounds.s")), ..Step::new("bounds", Nothing, "Past the pool's end a store is dropped, and a fetch gives 0") },
    kernel!("long_loops", Opcodes(&[LoopStartDx10]), "No loop constant limits `LOOP_START_DX10`").over(&[64], &[64]),
    kernel!("store_order", Opcodes(&[MemRatCacheless]), "A work-item's stores past the cache stay in order"),
    kernel!("atomic_order", Opcodes(&[MemRat]), "Its accesses through the cache stay in order"),
    kernel!("cached_reads", Opcodes(&[RatNopRtn]), "`NOP_RTN` sees a store through the cache"),
    kernel!("return_index", Use(|it| it.has_returns() && !it.reads_wave_id), "A work-item may use any word of the return buffer").over(&[4096], &[64]),
    kernel!("narrow_stores", Opcodes(&[RatMskor, RatStoreByte, RatStoreShort]), "Stores of bytes and shorts"),
    kernel!("unused_channels", Opcodes(&[MemRat]), "Stores and atomics ignore unused channels"),
    kernel!("scratch_order", Opcodes(SCRATCH), "A scratch read need not wait for writes to other elements"),
    kernel!("local_compare", Opcodes(&[LdsCmpStore]), "The order of `LDS_CMP_STORE`'s operands"),
    kernel!("reciprocals", Opcodes(&[RecipIeee, RecipsqrtIeee, SqrtIeee]), "Reciprocals and roots are faithfully rounded").with(inputs::positive_floats).estimating(),
    kernel!("logarithms", Opcodes(&[LogIeee, ExpIeee]), "Logarithms and exponentials are too").with(inputs::positive_floats).estimating(),
    kernel!("int_to_float", Opcodes(&[IntToFlt, UintToFlt]), "`INT_TO_FLT` and `UINT_TO_FLT` round to nearest"),
    kernel!("half_subnormals" in "halves", Opcodes(&[Flt32ToFlt16]), "`FLT32_TO_FLT16` keeps subnormals").with(inputs::subnormal_halves),
    kernel!("doubles", Use(uses_doubles), "Doubles round correctly, and a flushed result keeps its sign").with(inputs::doubles).with_doubles(),
    kernel!("half_rounding" in "halves", Nothing, "`FLT32_TO_FLT16` rounds to nearest").with(inputs::positive_floats),
    kernel!("shifts", Nothing, "Shifts mask their count to five bits"),
    kernel!("float_to_int", Nothing, "How `FLT_TO_INT` and `FLT_TO_UINT` round").with(inputs::positive_floats),
    kernel!("min_max", Nothing, "`MIN` and `MAX` return a subnormal operand unflushed").with(inputs::subnormal_floats),
    kernel!("double_estimates", Nothing, "`RECIP_64`, `RECIPSQRT_64` and `SQRT_64` give a low word of 0").with(inputs::positive_floats).with_doubles(),
];

fn uses_local_memory(used: &CodeUse) -> bool {
    let mut opcodes = used.opcodes.iter();
    opcodes.any(|it| *it == GroupBarrier || it.row().format == WordFormat::Lds)
}

fn uses_doubles(used: &CodeUse) -> bool {
    used.opcodes
        .iter()
        .any(|it| it.row().name().ends_with("_64"))
}

impl Step {
    const fn new(name: &'static str, needed_by: NeededBy, description: &'static str) -> Step {
        Step {
            name,
            description,
            needed_by,
            work: Work::Empty,
            operands: inputs::words,
            global_size: &[256],
            group_size: &[64],
            is_estimate: false,
            needs_doubles: false,
        }
    }

    const fn over(mut self, global_size: &'static [u32], group_size: &'static [u32]) -> Step {
        (self.global_size, self.group_size) = (global_size, group_size);
        self
    }

    const fn with(mut self, operands: Operands) -> Step {
        self.operands = operands;
        self
    }

    const fn estimating(mut self) -> Step {
        self.is_estimate = true;
        self
    }

    const fn with_doubles(mut self) -> Step {
        self.needs_doubles = true;
        self
    }

    /// Every step, in the order in which they are tried.
    pub fn all() -> &'static [Step] {
        &STEPS
    }

    /// Its name in a record.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it tries, or the assumption that it checks.
    pub fn description(&self) -> &'static str {
        self.description
    }

    /// Whether a card that fails it is refused some kernels.
    pub fn restricts(&self) -> bool {
        !matches!(self.needed_by, Nothing)
    }

    /// Whether the chip has what it tries.
    pub fn is_for(&self, chip: Chip) -> bool {
        !self.needs_doubles || has_doubles(chip)
    }

    pub(crate) fn is_needed_by(&self, used: &CodeUse) -> bool {
        match self.needed_by {
            All => true,
            Opcodes(opcodes) => used.has_any(opcodes),
            Use(is_needed) => is_needed(used),
            Nothing => false,
        }
    }

    pub(super) fn number(&self) -> usize {
        STEPS.iter().take_while(|it| it.name != self.name).count()
    }

    /// The steps that it may build on.
    pub(super) fn prerequisites(&self) -> &'static [Step] {
        &STEPS[..self.number().min(CLIMB)]
    }
}

impl fmt::Debug for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
