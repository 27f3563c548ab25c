//! What the waves of a dispatch share, and the state in which each starts.

use std::ops::Range;
use std::sync::Mutex;

use super::blocks::SharedPages;
use super::execute::RunningWave;
use super::registers::{EXEC, GcnWave, ScalarFile, ScalarPlace};
use super::scoreboard::Scoreboard;
use crate::description::abi::{EntryRegister, EntryValue};
use crate::description::device::Encoding;
use crate::description::generated::abi as bits;
use crate::engine::simulator::context::RunContext;
use crate::engine::simulator::lanes::LANES;
use crate::engine::simulator::local::MAX_WAVES;
use crate::engine::simulator::memory::Memory;
use crate::engine::simulator::profile::Profile;
use crate::engine::simulator::schedule;
use crate::engine::simulator::simd::HostVectors;
use crate::engine::simulator::wave::{
    Core, GroupState, POISON, Position, WaveEnd, WaveFault, WavePlace,
};
use crate::isa::generated::gcn_state::{
    GROUP_FIRST_WAVE, GROUP_WAVE, GROUP_WAVES, MODE_CLAMPS_NAN, MODE_FLOAT, MODE_IEEE,
    START_CLAMPS_NAN, START_FLOAT, START_IEEE,
};
use crate::runtime::Dispatch;
use crate::runtime::RunError;

/// The blocks of a kernel that waves have reached, which serve every dispatch that has the same state.
pub(in crate::engine::simulator) struct DecodedKernel {
    /// The numbers of VGPRs and SGPRs, and whether there is a trace.
    state: (u32, u32, bool),
    pages: SharedPages,
}

impl DecodedKernel {
    /// Roughly how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.pages.bytes()
    }
}

pub(super) struct GcnProgram<'a> {
    pub encoding: Encoding,
    pub memory: &'a Memory,
    pub host: HostVectors,
    pub entry: u64,
    pub vector_registers: u32,
    pub scalar_registers: u32,
    /// The scratch addresses that a group's waves divide among them, and each wave's share in
    /// bytes.
    pub scratch: Option<Range<u64>>,
    pub wave_scratch: u32,
    pub pages: &'a SharedPages,
    /// Whether a trace may show any result, so that even dead ones must be computed.
    pub is_traced: bool,
    /// Held during a 64-bit atomic, since memory is made of 32-bit words.
    pub wide_atomics: Mutex<()>,
    local_bytes: u32,
    mode: u32,
    user_registers: &'a [u32],
    set_by_chip: Vec<EntryRegister>,
}

/// `cached` is what the last dispatch of this code has left there.
pub(in crate::engine::simulator) fn run(
    dispatch: &Dispatch<'_>,
    context: &RunContext<'_>,
    cached: &mut Option<DecodedKernel>,
) -> Result<Profile, RunError> {
    let (chip, user_sgprs) = (dispatch.chip.data(), dispatch.stated(bits::USER_SGPRS));
    let abi = dispatch.chip.processor().abi();
    let first = u64::from(dispatch.stated(bits::RSRC1));
    let wave_scratch = dispatch.stated(bits::WAVE_SCRATCH_KIB) << 10;
    let given = dispatch.user_registers.len().min(user_sgprs as usize);
    // One more byte, so that a wave without scratch memory still overflows it.
    let span = u64::from(MAX_WAVES) * u64::from(wave_scratch) + 1;
    let vector_registers = (dispatch.stated(bits::VGPR_GRANULES) + 1) * chip.register_granule;
    let scalar_registers =
        (dispatch.stated(bits::SGPR_GRANULES) + 1) * chip.scalar_register_granule;
    let state = (vector_registers, scalar_registers, dispatch.trace.is_some());
    cached.take_if(|it| it.state != state);
    let kernel = cached.get_or_insert_with(|| DecodedKernel {
        state,
        pages: SharedPages::default(),
    });
    let program = GcnProgram {
        encoding: dispatch.chip.processor().encoding(),
        memory: context.memory,
        host: HostVectors::detect(),
        entry: dispatch.entry,
        vector_registers,
        scalar_registers,
        scratch: dispatch
            .scratch
            .map(|start| start..start.saturating_add(span)),
        wave_scratch,
        pages: &kernel.pages,
        is_traced: dispatch.trace.is_some(),
        wide_atomics: Mutex::new(()),
        local_bytes: dispatch.stated(bits::LOCAL_GRANULES) * chip.local_memory_granule,
        mode: START_FLOAT.get(first) << MODE_FLOAT.0
            | START_CLAMPS_NAN.get(first) << MODE_CLAMPS_NAN.0
            | START_IEEE.get(first) << MODE_IEEE.0,
        user_registers: &dispatch.user_registers[..given],
        set_by_chip: abi.place_registers(Some(user_sgprs), |switch| dispatch.stated(switch)),
    };
    let ended = schedule::run(&program, dispatch, context);
    cached.take_if(|it| it.pages.has_foreign_code());
    ended
}

impl Core for GcnProgram<'_> {
    type Wave = GcnWave;

    fn local_bytes(&self) -> u32 {
        self.local_bytes
    }

    fn scratch_bytes(&self) -> u64 {
        self.wave_scratch.into()
    }

    fn new_wave(&self) -> GcnWave {
        GcnWave::new(self.vector_registers as usize)
    }

    fn start(&self, wave: &mut GcnWave, place: &WavePlace<'_>) {
        wave.scalars = ScalarFile::POISONED;
        for row in &mut wave.rows[..self.vector_registers as usize] {
            row.0 = [POISON; LANES];
        }
        wave.scratch.clear();
        (wave.next, wave.at, wave.scc) = (self.entry, self.entry, POISON & 1 != 0);
        (wave.index, wave.barriers) = (place.index, 0);
        Scoreboard::restart(&mut wave.scoreboard);
        wave.set_mode(self.mode);
        let active = u64::MAX >> (LANES as u32 - place.items);
        wave.scalars.set(EXEC, active);
        for (code, &word) in (0..).zip(self.user_registers) {
            wave.scalars.set(ScalarPlace::word(code), word.into());
        }
        for register in &self.set_by_chip {
            let mut local_id = |dimension: usize| {
                let (row, items) = (register.register() as usize, place.items as usize);
                wave.rows[row].0[..items].copy_from_slice(&place.local_ids[dimension][..items]);
                None
            };
            let word = match register.value() {
                EntryValue::GroupIdX => Some(place.group_id[0]),
                EntryValue::GroupIdY => Some(place.group_id[1]),
                EntryValue::GroupIdZ => Some(place.group_id[2]),
                EntryValue::GroupInfo => Some(group_info(place)),
                EntryValue::ScratchOffset => Some(place.index * self.wave_scratch),
                EntryValue::LocalIdX => local_id(0),
                EntryValue::LocalIdY => local_id(1),
                EntryValue::LocalIdZ => local_id(2),
                _ => None,
            };
            if let Some(word) = word {
                wave.scalars
                    .set(ScalarPlace::word(register.register() as u16), word.into());
            }
        }
    }

    fn run(&self, wave: &mut GcnWave, group: &mut GroupState<'_>) -> Result<WaveEnd, WaveFault> {
        let mut pages = std::mem::take(&mut wave.pages);
        let mut running = RunningWave {
            program: self,
            wave,
            group,
            noted: Vec::new(),
        };
        let end = self.host.run(
            #[inline(always)]
            |_| running.run(&mut pages),
        );
        wave.pages = pages;
        end
    }

    fn position(&self, wave: &GcnWave) -> Position {
        wave.at
    }

    fn describe(&self, address: Position) -> (i64, String) {
        (self.offset_of(address), self.text_at(address))
    }
}

impl GcnProgram<'_> {
    pub fn offset_of(&self, address: u64) -> i64 {
        address.wrapping_sub(self.entry) as i64
    }
}

fn group_info(place: &WavePlace<'_>) -> u32 {
    let waves = place
        .group_size
        .iter()
        .product::<u32>()
        .div_ceil(LANES as u32);
    waves << GROUP_WAVES.0
        | place.index << GROUP_WAVE.0
        | u32::from(place.index == 0) << GROUP_FIRST_WAVE.0
}
