//! A dispatch: one launch, as the registers and bindings that the chip sees.

use std::fmt;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::panic::RefUnwindSafe;
use std::time::Duration;

use super::loader::lines;
use super::trace::{TraceSink, TraceStep};
use super::{Buffer, CodePlace, Launch, RunError};
use crate::description::abi::stated::StatedBits;
use crate::description::abi::{BufferSlot, NdRange};
use crate::description::device::Chip;
use crate::object::CompiledObject;

/// The value of every word that nothing has written. It is a NaN as a float and, repeated, as a
/// double. As an address it lies outside every buffer.
pub(crate) const POISON: u32 = 0xfffd_ead1;

/// The state that a driver programs before it starts a kernel. A device sets nothing else.
///
/// The loader builds one for each launch. An emulator can build its own, and [`run`](Self::run) it.
#[derive(Clone)]
#[must_use]
pub struct Dispatch<'a> {
    pub(crate) name: &'a str,
    pub(crate) chip: Chip,
    pub(crate) entry: u64,
    pub(crate) range: NdRange,
    pub(crate) registers: Vec<(u32, u32)>,
    pub(crate) user_registers: Vec<u32>,
    pub(crate) slots: Vec<BoundSlot>,
    pub(crate) scratch: Option<u64>,
    pub(crate) time_limit: Duration,
    pub(crate) threads: Option<NonZeroUsize>,
    pub(crate) trace: Option<([u32; 3], &'a TraceSink<'a>)>,
    /// The object that the code came from, and the entry's offset in its section.
    pub(crate) origin: Option<(&'a CompiledObject, u64)>,
    /// The device's buffers that the launch passes. `None` if the kernel may reach others too.
    pub(crate) passed: Option<Vec<Buffer>>,
}

/// Memory that TeraScale code reaches through a numbered slot.
#[derive(Clone, Debug)]
pub(crate) struct BoundSlot {
    pub(crate) slot: BufferSlot,
    pub(crate) index: u32,
    pub(crate) addresses: Range<u64>,
    pub(crate) stride: u32,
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
            time_limit: Launch::DEFAULT_TIME_LIMIT,
            threads: None,
            trace: None,
            origin: None,
            passed: None,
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

    /// Says where scratch memory starts. It need not be mapped: the simulator gives each wave its
    /// own, of the size that the registers state.
    pub fn scratch(mut self, address: u64) -> Self {
        self.scratch = Some(address);
        self
    }

    /// Replaces [`Launch::DEFAULT_TIME_LIMIT`]. [`Duration::MAX`] is no limit.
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

    /// The last value written to the register at `address`.
    pub(crate) fn word(&self, address: u32) -> u32 {
        let last = self.registers.iter().rfind(|it| it.0 == address);
        last.map_or(0, |it| it.1)
    }

    /// A field of the programmed registers.
    pub(crate) fn stated(&self, field: StatedBits) -> u32 {
        field.register.map_or(0, |it| field.of(self.word(it)))
    }

    /// Writes one field, and keeps the rest of its register.
    pub(crate) fn with_field(self, field: StatedBits, value: u32) -> Self {
        let address = field.register.expect("the field lies in a register");
        let word = field.set(self.word(address), value);
        self.register(address, word)
    }

    /// The instruction at `offset` from the entry, with its line of source if that is known.
    pub(crate) fn place(&self, offset: i64, instruction: String) -> Box<CodePlace> {
        let locate =
            |(object, entry): (_, u64)| lines::locate(object, entry.wrapping_add_signed(offset));
        Box::new(CodePlace {
            offset,
            instruction,
            location: self.origin.and_then(locate),
        })
    }

    pub(crate) fn invalid(&self, reason: String) -> RunError {
        RunError::invalid_launch(self.name, reason)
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
