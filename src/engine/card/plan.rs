//! Turns a dispatch into a command stream, and verifies its code.

use std::ops::Range;

use super::code::{self, CodeUse, Provided};
use crate::description::abi::{Binding, BoundBuffer, BufferSlot};
use crate::description::generated::abi::{
    CB_IMMED_BASE, FETCH_UNCACHED, GPRS, GROUP_LOCAL_WORDS, RING_WORDS, SQ_PGM_RESOURCES_2_LS,
    SQ_VTX_CONSTANT_WORD3, STACK_ENTRIES,
};
use crate::description::stream::{CommandStream, StreamBuffer, StreamBuilder, StreamError};
use crate::isa::StatedResources;
use crate::runtime::{Dispatch, HostMemory};

/// The stream of a dispatch that has the launch ABI's bindings, and no state that a stream lacks.
pub(super) struct Plan {
    pub(super) stream: CommandStream,
    pub(super) used: CodeUse,
    bound: Bound,
}

/// Each slot of a dispatch, as the ABI's binding with its addresses.
struct Bound(Vec<(Binding, Range<u64>)>);

impl Plan {
    /// `find_code` gives the bytes of the read-only buffer that starts with these addresses.
    pub(super) fn new<'m>(
        dispatch: &Dispatch<'_>,
        find_code: impl FnOnce(Range<u64>) -> Option<&'m HostMemory>,
    ) -> Result<Plan, String> {
        let chip = dispatch.chip;
        if !chip.has_command_stream() {
            return Err(StreamError::UnsupportedChip(chip).to_string());
        }
        let bound = Bound::of(dispatch)?;
        bound.check_registers(dispatch)?;
        let size = |buffer| {
            bound
                .find(buffer)
                .map_or(0, |it| it.end.saturating_sub(it.start))
        };
        let code = bound.find(StreamBuffer::Code).unwrap_or_default();
        let entry = dispatch.entry.wrapping_sub(code.start);
        let pool_flags = bound.fetch_flags(BoundBuffer::GlobalPool);
        let provided = Provided {
            bindings: bound.0.iter().map(|it| it.0).collect(),
            ring_words: dispatch.stated(RING_WORDS),
            reads_uncached: pool_flags.is_some_and(|it| FETCH_UNCACHED.of(dispatch.word(it)) != 0),
        };
        let (registers, stack_entries) = (dispatch.stated(GPRS), dispatch.stated(STACK_ENTRIES));
        let builder = StreamBuilder::new(chip, dispatch.range)
            .code(size(StreamBuffer::Code), entry)
            .arguments(size(StreamBuffer::Arguments))
            .global_pool(size(StreamBuffer::GlobalPool))
            .registers(registers)
            .stack_entries(stack_entries)
            .float_modes(dispatch.word(SQ_PGM_RESOURCES_2_LS))
            .local_memory(4 * dispatch.stated(GROUP_LOCAL_WORDS))
            .scratch(4 * provided.ring_words)
            .uncached_reads(provided.reads_uncached);
        builder.check().map_err(|error| error.to_string())?;

        let section = find_code(code).ok_or_else(|| misplaced(StreamBuffer::Code))?;
        let mut bytes = vec![0; (size(StreamBuffer::Code) - entry) as usize];
        (section.read(entry as usize, &mut bytes)).map_err(|error| error.to_string())?;
        let stated = StatedResources::default()
            .with_registers(registers)
            .with_stack_entries(stack_entries);
        let used = code::verify(chip, &bytes, &stated, &provided)?;

        // Code that numbers the return buffer by the wave needs no more of it for a larger launch.
        let returns = match size(StreamBuffer::Returns) {
            1.. if used.reads_wave_id => chip.return_buffer_size(),
            bound => bound,
        };
        let stream = builder.return_buffer(returns).build();
        Ok(Plan {
            stream: stream.map_err(|error| error.to_string())?,
            used,
            bound,
        })
    }

    /// Where the dispatch has one of the stream's buffers. Empty for the ring.
    pub(super) fn addresses(&self, buffer: StreamBuffer) -> Range<u64> {
        self.bound.find(buffer).unwrap_or_default()
    }
}

pub(super) fn misplaced(buffer: StreamBuffer) -> String {
    format!("its `{buffer}` is not bound from the start of such a buffer, and within it")
}

impl Bound {
    fn of(dispatch: &Dispatch<'_>) -> Result<Bound, String> {
        let (abi, mut bound) = (dispatch.chip.processor().abi().data(), Bound(Vec::new()));
        for slot in &dispatch.slots {
            let key = (slot.slot, slot.index, slot.stride);
            let mut all = abi.bindings.iter().chain(abi.needed_bindings);
            let binding = all.find(|it| (it.slot(), it.index(), it.stride()) == key);
            let agrees = |it: &&Binding| {
                (bound.find(it.buffer().into())).is_none_or(|it| it == slot.addresses)
            };
            let binding = binding.filter(agrees).ok_or_else(|| {
                format!(
                    "its {} {} is not bound as the launch ABI has it",
                    slot.slot, slot.index
                )
            })?;
            bound.0.push((*binding, slot.addresses.clone()));
        }
        Ok(bound)
    }

    fn find(&self, buffer: StreamBuffer) -> Option<Range<u64>> {
        let found = self.0.iter().find(|it| buffer == it.0.buffer().into());
        found.map(|it| it.1.clone())
    }

    /// The register that can make the fetch buffer over `buffer` uncached.
    fn fetch_flags(&self, buffer: BoundBuffer) -> Option<u32> {
        let mut bindings = self.0.iter().map(|it| it.0);
        let fetch =
            bindings.find(|it| (it.slot(), it.buffer()) == (BufferSlot::FetchBuffer, buffer))?;
        Some(SQ_VTX_CONSTANT_WORD3.at(fetch.index()))
    }

    /// Refuses state that the stream would drop. It sets up a return buffer of its own.
    fn check_registers(&self, dispatch: &Dispatch<'_>) -> Result<(), String> {
        let carried = [
            GPRS.register,
            GROUP_LOCAL_WORDS.register,
            RING_WORDS.register,
            Some(SQ_PGM_RESOURCES_2_LS),
            self.fetch_flags(BoundBuffer::GlobalPool),
            self.fetch_flags(BoundBuffer::Returns),
            self.find(StreamBuffer::Returns)
                .map(|_| CB_IMMED_BASE.at(0)),
        ];
        let mut written = dispatch.registers.iter().map(|it| it.0);
        match written.find(|&it| !carried.contains(&Some(it)) && dispatch.word(it) != 0) {
            Some(address) => Err(format!(
                "a command stream cannot carry its value of register {address:#x}"
            )),
            None => Ok(()),
        }
    }
}
