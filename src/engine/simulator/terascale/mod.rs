//! The simulator of Evergreen and Cayman. It shares no instruction semantics with the compiler, so
//! that each checks the other.
//!
//! Decoding, once for each dispatch:
//! - `setup`: the registers and bindings that the driver has programmed.
//! - `program`: the control-flow program and its clauses.
//! - `lower`: turns an ALU clause into steps.
//! - `hazards`: finds results that are used too early for lack of a `BARRIER` bit.
//! - `unsupported`: the instructions that are not simulated.
//!
//! Execution:
//! - `running`, `rows`: a wave's state, and its registers.
//! - `flow`, `stack`: control flow, and the stack of lane masks.
//! - `step`: runs an ALU clause.
//! - `arithmetic`, `doubles`, `float`: ALU operations, and the floating-point modes.
//! - `fetch`, `plain_fetch`, `format`: loads from global memory, their fast path, and data formats.
//! - `store`: stores and atomics on global memory.
//! - `local`, `scratch`: local and scratch memory.
//! - `observe`: the trace and the profile.

mod arithmetic;
mod doubles;
mod fetch;
mod float;
mod flow;
mod format;
mod hazards;
mod local;
mod lower;
mod observe;
mod plain_fetch;
mod program;
mod rows;
mod running;
mod scratch;
mod setup;
mod stack;
mod step;
mod store;
mod unsupported;

use std::sync::atomic::{AtomicU32, Ordering};

use super::lanes::{self, LANES};
use super::memory::Memory;
use super::profile::Profile;
use super::schedule;
use super::wave::{Core, GroupState, WaveEnd, WaveFault, WavePlace};
use crate::description::abi::{EntryRegister, EntryValue};
use crate::description::generated::abi::GROUP_LOCAL_WORDS;
use crate::description::subtarget::Subtarget;
use crate::runtime::{Dispatch, RunError};
use program::DecodedProgram;
use rows::{LaneRow, Rows};
use running::{RunningWave, TeraScaleWave};
use setup::ChipSetup;

/// The bytes that the 24 bits of `ADDR` can address.
const MAX_CODE_BYTES: u64 = 8 << 24;

struct TeraScaleCore<'a> {
    setup: ChipSetup<'a>,
    /// From the kernel's first instruction to the end of its buffer.
    code: Vec<u8>,
    program: DecodedProgram,
    entry: Vec<EntryRegister>,
    local_bytes: u32,
    waves_made: AtomicU32,
}

pub(super) fn run(
    dispatch: &Dispatch<'_>,
    memory: &Memory,
    profile: bool,
    skew: i8,
) -> Result<Profile, RunError> {
    let entry = dispatch.entry;
    let code = memory.buffer_at(entry).and_then(|buffer| {
        let length = (buffer.address + buffer.size).checked_sub(entry)?;
        memory.read(entry, length.min(MAX_CODE_BYTES) as usize)
    });
    let code = code.ok_or_else(|| dispatch.invalid(format!("there is no code at {entry:#x}")))?;
    let setup = ChipSetup::new(dispatch, memory, skew);
    let core = TeraScaleCore {
        program: program::decode(&setup, &code),
        setup,
        code,
        entry: Subtarget::from(dispatch.chip).abi().entry_registers(&[]),
        local_bytes: 4 * dispatch.stated(GROUP_LOCAL_WORDS),
        waves_made: AtomicU32::new(0),
    };
    schedule::run(&core, dispatch, memory, profile)
}

impl Core for TeraScaleCore<'_> {
    type Wave = TeraScaleWave;

    fn local_bytes(&self) -> u32 {
        self.local_bytes
    }

    fn new_wave(&self) -> TeraScaleWave {
        let mut rows = Rows::poisoned(self.program.pool.rows(), self.setup.host);
        rows[LaneRow::LANE] = lanes::each(|lane| lane as u32);
        for (&value, &row) in &self.program.pool.constants {
            rows[row] = [value; LANES];
        }
        TeraScaleWave::new(rows, self.waves_made.fetch_add(1, Ordering::Relaxed))
    }

    fn start(&self, wave: &mut TeraScaleWave, place: &WavePlace) {
        wave.start(place, &self.setup);
        let local_ids = lanes::each(|lane| place.local_id(lane as u32));
        for register in &self.entry {
            let row = LaneRow::of(register.register(), register.channel().unwrap_or(0));
            wave.rows[row] = match register.value() {
                EntryValue::LocalIdX => local_ids.map(|id| id[0]),
                EntryValue::LocalIdY => local_ids.map(|id| id[1]),
                EntryValue::LocalIdZ => local_ids.map(|id| id[2]),
                EntryValue::GroupIdX => [place.group_id[0]; LANES],
                EntryValue::GroupIdY => [place.group_id[1]; LANES],
                EntryValue::GroupIdZ => [place.group_id[2]; LANES],
                _ => continue,
            };
        }
    }

    fn run(
        &self,
        wave: &mut TeraScaleWave,
        group: &mut GroupState<'_>,
    ) -> Result<WaveEnd, WaveFault> {
        let mut running = RunningWave {
            setup: &self.setup,
            code: &self.code,
            wave,
            group,
            notes: Vec::new(),
        };
        running.run(&self.program)
    }

    fn position(&self, wave: &TeraScaleWave) -> (i64, String) {
        let text = observe::text_at(&self.setup, &self.code, wave.control, wave.at as usize);
        (wave.at.into(), text)
    }
}
