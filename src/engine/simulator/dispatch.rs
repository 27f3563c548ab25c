//! One launch, as the chip sees it.

use std::fmt;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::panic::RefUnwindSafe;
use std::time::Duration;

use super::memory::Memory;
use super::observe::{Profile, TraceSink, TraceStep};
use super::{gcn, terascale};
use crate::description::abi::stated::StatedBits;
use crate::description::abi::{BufferSlot, NdRange};
use crate::description::device::{Chip, Encoding};
use crate::runtime::{Launch, RunError};

/// The state that a driver programs before it starts a kernel. The simulator sets nothing else.
#[derive(Clone)]
#[must_use]
pub struct Dispatch<'a> {
    pub(super) name: &'a str,
    pub(super) chip: Chip,
    pub(super) entry: u64,
    pub(super) range: NdRange,
    registers: Vec<(u32, u32)>,
    pub(super) user_registers: Vec<u32>,
    pub(super) slots: Vec<BoundSlot>,
    pub(super) scratch: Option<u64>,
    pub(super) skew: i8,
    pub(super) time_limit: Duration,
    pub(super) threads: Option<NonZeroUsize>,
    pub(super) trace: Option<([u32; 3], &'a TraceSink<'a>)>,
}

/// Memory that TeraScale code reaches through a numbered slot.
#[derive(Clone, Debug)]
pub(super) struct BoundSlot {
    pub(super) slot: BufferSlot,
    pub(super) index: u32,
    pub(super) addresses: Range<u64>,
    pub(super) stride: u32,
}

impl<'a> Dispatch<'a> {
    /// A launch over `range` of the kernel whose first instruction is at the address `entry`. Errors
    /// call it `name`.
    pub fn new(name: &'a str, chip: Chip, entry: u64, range: NdRange) -> Self {
        Dispatch {
            name,
            chip,
            entry,
            range,
            registers: Vec::new(),
            user_registers: Vec::new(),
            slots: Vec::new(),
            scratch: None,
            skew: 0,
            time_limit: Launch::DEFAULT_TIME_LIMIT,
            threads: None,
            trace: None,
        }
    }

    /// Writes one of the chip's registers, by its byte address. Those that the simulator reads are the
    /// ones in a kernel's [`register_words`](crate::inspect::Kernel::register_words); each starts as 0.
    pub fn register(mut self, address: u32, value: u32) -> Self {
        self.registers.push((address, value));
        self
    }

    /// On GCN, sets the words that the driver loads from `s0` on.
    pub fn user_registers(mut self, words: &[u32]) -> Self {
        self.user_registers = words.into();
        self
    }

    /// On TeraScale, binds `addresses` to a slot, with `stride` bytes from one index to the next.
    pub fn bind(
        mut self,
        slot: BufferSlot,
        index: u32,
        addresses: Range<u64>,
        stride: u32,
    ) -> Self {
        self.slots
            .retain(|bound| (bound.slot, bound.index) != (slot, index));
        self.slots.push(BoundSlot {
            slot,
            index,
            addresses,
            stride,
        });
        self
    }

    /// Says where scratch memory starts. It need not be mapped: the simulator keeps each wave's apart,
    /// at the size that the registers state.
    pub fn scratch(mut self, address: u64) -> Self {
        self.scratch = Some(address);
        self
    }

    /// Replaces [`Launch::DEFAULT_TIME_LIMIT`].
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = limit;
        self
    }

    /// Limits the threads that run work-groups. The default is one for each core.
    pub fn threads(mut self, threads: NonZeroUsize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Hands `sink` each instruction that the work-item with this global id executes.
    pub fn trace(
        mut self,
        item: [u32; 3],
        sink: &'a (impl Fn(&TraceStep) + Send + Sync + RefUnwindSafe),
    ) -> Self {
        self.trace = Some((item, sink));
        self
    }

    /// Runs every work-group to its end.
    ///
    /// # Errors
    ///
    /// If the chip could not start this, or with the first fault of the lowest group that has one.
    pub fn run(&self, memory: &Memory) -> Result<(), RunError> {
        self.execute(memory, false).map(drop)
    }

    /// As [`run`](Self::run), and counts what is executed, which takes longer.
    pub fn profile(&self, memory: &Memory) -> Result<Profile, RunError> {
        self.execute(memory, true)
    }

    pub(super) fn execute(&self, memory: &Memory, profile: bool) -> Result<Profile, RunError> {
        match self.chip.processor().encoding() {
            Encoding::Evergreen | Encoding::Cayman => terascale::run(self, memory, profile),
            Encoding::SouthernIslands | Encoding::SeaIslands => gcn::run(self, memory, profile),
            other => Err(self.invalid(format!("the instructions of {other} are not simulated, since no driver launches kernels there"))),
        }
    }

    /// A field of the programmed registers.
    pub(super) fn stated(&self, bits: StatedBits) -> u32 {
        let last = self
            .registers
            .iter()
            .rfind(|(address, _)| Some(*address) == bits.register);
        last.map_or(0, |&(_, word)| bits.of(word))
    }

    pub(super) fn invalid(&self, reason: String) -> RunError {
        RunError::InvalidLaunch {
            kernel: self.name.into(),
            reason,
        }
    }
}

impl fmt::Debug for Dispatch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dispatch")
            .field("name", &self.name)
            .field("chip", &self.chip)
            .field("entry", &self.entry)
            .field("range", &self.range)
            .finish_non_exhaustive()
    }
}
