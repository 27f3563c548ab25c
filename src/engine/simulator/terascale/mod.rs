//! The simulator of R600, R700, Evergreen and Cayman. It shares no instruction semantics with the compiler, so
//! that each checks the other.
//!
//! Decoding, once for each kernel:
//! - `setup`: the registers and bindings that the driver has programmed.
//! - `program`: the control-flow program and its clauses.
//! - `lower`: turns an ALU clause into steps.
//! - `hazards`: finds results that are used too early for lack of a `BARRIER` bit.
//! - `unsupported`: the instructions that are not simulated.
//!
//! Execution:
//! - `running`, `rows`: a wave's state, and its registers.
//! - `flow`, `plain_flow`, `stack`: control flow, its fast path, and the stack of lane masks.
//! - `step`: runs an ALU clause.
//! - `arithmetic`, `doubles`, `float`: ALU operations, and the floating-point modes.
//! - `formula`: lifts such an operation to a whole wave.
//! - `fetch`, `plain_fetch`, `format`: loads from global memory, their fast path, and data formats.
//! - `store`: stores and atomics on global memory.
//! - `returns`: the return buffer, which takes the results of atomics.
//! - `local`, `scratch`: local and scratch memory.
//! - `shader`: what only vertex and pixel shaders have.
//! - `observe`: the trace and the profile.

mod arithmetic;
mod doubles;
mod fetch;
mod float;
mod flow;
mod format;
mod formula;
mod hazards;
mod local;
mod lower;
mod observe;
mod plain_fetch;
mod plain_flow;
mod program;
mod returns;
mod rows;
mod running;
mod scratch;
mod setup;
mod shader;
mod stack;
mod step;
mod store;
pub(crate) mod unsupported;

use std::sync::atomic::{AtomicU32, Ordering};

use super::context::{RunContext, Spares};
use super::lanes::{self, LANES};
use super::profile::Profile;
use super::schedule;
use super::wave::{Core, GroupState, Position, WaveEnd, WaveFault, WavePlace};
use crate::description::abi::{EntryRegister, EntryValue};
use crate::description::generated::abi::GROUP_LOCAL_WORDS;
use crate::description::generated::stream::WAVE_SLOTS;
use crate::runtime::{Dispatch, RunError};
use program::DecodedProgram;
use rows::{LaneRow, Rows};
use running::{RunningWave, TeraScaleWave};
use scratch::ScratchMemory;
use setup::{ChipSetup, DecodingState};
pub(super) use shader::run as run_shader;

/// A decoded kernel, which serves every dispatch that has the same state.
pub(super) struct DecodedKernel {
    state: DecodingState,
    program: DecodedProgram,
}

impl DecodedKernel {
    /// Roughly how much memory it takes.
    pub(super) fn bytes(&self) -> usize {
        self.program.bytes
    }
}

struct TeraScaleCore<'a> {
    setup: ChipSetup<'a>,
    program: &'a DecodedProgram,
    spares: &'a Spares,
    /// The rows that hold words of the constant buffers, with their values in this dispatch.
    uniforms: Vec<(LaneRow, u32)>,
    entry: Vec<EntryRegister>,
    local_bytes: u32,
    waves_made: AtomicU32,
}

/// `cached` is what the last dispatch of this code has left there.
pub(super) fn run(
    dispatch: &Dispatch<'_>,
    context: &RunContext<'_>,
    cached: &mut Option<DecodedKernel>,
) -> Result<Profile, RunError> {
    let entry = dispatch.entry;
    if context.memory.holding(entry, 0).is_none() {
        return Err(dispatch.invalid(format!("there is no code at {entry:#x}")));
    }
    let setup = ChipSetup::new(dispatch, context.memory, context.skew);
    let state = setup.decoding_state();
    cached.take_if(|it| it.state != state || !it.program.pool.has_same_bounds(&setup));
    let kernel = cached.get_or_insert_with(|| DecodedKernel {
        state,
        program: program::decode(&setup, setup.code()),
    });
    let core = TeraScaleCore {
        entry: dispatch.chip.processor().abi().entry_registers(&[]),
        local_bytes: 4 * dispatch.stated(GROUP_LOCAL_WORDS),
        ..TeraScaleCore::new(setup, &kernel.program, context.spares)
    };
    schedule::run(&core, dispatch, context)
}

impl<'a> TeraScaleCore<'a> {
    /// With no entry registers and no local memory.
    fn new(setup: ChipSetup<'a>, program: &'a DecodedProgram, spares: &'a Spares) -> Self {
        TeraScaleCore {
            program,
            spares,
            uniforms: program.pool.uniform_values(&setup).collect(),
            setup,
            entry: Vec::new(),
            local_bytes: 0,
            waves_made: AtomicU32::new(0),
        }
    }
}

impl Core for TeraScaleCore<'_> {
    type Wave = TeraScaleWave;

    fn local_bytes(&self) -> u32 {
        self.local_bytes
    }

    fn scratch_bytes(&self) -> u64 {
        ScratchMemory::host_bytes(self.setup.scratch_words)
    }

    /// Each needs its own `SE_ID` and `HW_WAVE_ID`, by which code numbers the return buffer.
    fn max_waves(&self) -> u32 {
        WAVE_SLOTS * self.setup.chip().shader_engines()
    }

    fn new_wave(&self) -> TeraScaleWave {
        let mut rows = Rows::new(
            self.spares.rows.take(),
            self.program.pool.rows(),
            &self.setup,
        );
        rows[LaneRow::LANE] = lanes::each(|lane| lane as u32);
        for (&value, &row) in &self.program.pool.constants {
            rows[row] = [value; LANES];
        }
        for &(row, value) in &self.uniforms {
            rows[row] = [value; LANES];
        }
        TeraScaleWave::new(rows, self.waves_made.fetch_add(1, Ordering::Relaxed))
    }

    fn retire(&self, wave: TeraScaleWave) {
        self.spares.rows.keep(wave.rows.into_spare());
    }

    fn start(&self, wave: &mut TeraScaleWave, place: &WavePlace<'_>) {
        wave.start(place, &self.setup);
        for register in &self.entry {
            let row = LaneRow::of(register.register(), register.channel().unwrap_or(0));
            wave.rows[row] = match register.value() {
                EntryValue::LocalIdX => place.local_ids[0],
                EntryValue::LocalIdY => place.local_ids[1],
                EntryValue::LocalIdZ => place.local_ids[2],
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
            wave,
            group,
            notes: Vec::new(),
        };
        running.run(self.program)
    }

    fn position(&self, wave: &TeraScaleWave) -> Position {
        wave.position()
    }

    fn describe(&self, position: Position) -> (i64, String) {
        let (control, at) = ((position >> 32) as usize, position as u32);
        (
            at.into(),
            observe::text_at(&self.setup, self.setup.code(), control, at as usize),
        )
    }
}
