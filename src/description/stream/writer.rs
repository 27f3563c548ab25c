//! Turns the records of `td/stream.td` into words.

use alloc::vec::Vec;

use super::{CommandStream, Opcode, Packet, Relocation, StreamBuffer, StreamError};
use crate::description::device::{Chip, Encoding};
use crate::description::generated::abi::{
    PACKET_COMPUTE, PACKET_COUNT, PACKET_OPCODE, PACKET_TYPE,
};
use crate::description::generated::stream::{FILLER, OPCODES, STREAM_ALIGNMENT};

/// The words of an entry in Linux's list of buffers. A relocation is an offset in that list.
const LIST_ENTRY_WORDS: u32 = 4;

/// See `Opcode` in td/stream.td.
pub(crate) struct OpcodeData {
    pub number: u32,
    pub first_register: u32,
}

/// See `Command` in td/stream.td.
#[derive(Clone, Copy)]
pub(crate) struct Command {
    pub opcode: Opcode,
    pub name: &'static str,
    pub address: Option<u32>,
    pub words: &'static [u32],
    pub is_compute: bool,
    pub encoding: Option<Encoding>,
    pub vertex_cache: Option<bool>,
}

/// See `CommandSequence` in td/stream.td.
pub(crate) struct CommandSequence {
    pub commands: &'static [Command],
}

pub(super) struct Writer(CommandStream);

impl Writer {
    pub fn new(chip: Chip, buffers: Vec<(StreamBuffer, u64)>) -> Result<Self, StreamError> {
        if !chip.has_command_stream() {
            return Err(StreamError::UnsupportedChip(chip));
        }
        Ok(Writer(CommandStream {
            chip,
            words: Vec::new(),
            packets: Vec::new(),
            buffers,
            relocations: Vec::new(),
        }))
    }

    pub fn sequence(&mut self, sequence: &CommandSequence) {
        for command in sequence.commands {
            self.emit(command, &[]);
        }
    }

    /// Appends the command if it is for this chip, with the bits of `values` added to its first words.
    /// Returns the index of the first of those.
    pub fn emit(&mut self, command: &Command, values: &[u32]) -> usize {
        let CommandStream {
            chip,
            words,
            packets,
            ..
        } = &mut self.0;
        let start = words.len();
        if (command.encoding).is_some_and(|it| it != chip.processor().encoding())
            || (command.vertex_cache).is_some_and(|it| it != chip.data().has_vertex_cache)
        {
            return start;
        }
        let opcode = &OPCODES[command.opcode as usize];
        let offset = command.address.map(|it| (it - opcode.first_register) / 4);
        let count = command.words.len() as u32 + u32::from(offset.is_some());
        words.push(
            PACKET_TYPE.set(0, 3)
                | PACKET_COUNT.set(0, count - 1)
                | PACKET_OPCODE.set(0, opcode.number)
                | PACKET_COMPUTE.set(0, command.is_compute.into()),
        );
        words.extend(offset);
        let body = words.len();
        words.extend(command.words);
        for (index, value) in values.iter().enumerate() {
            words[body + index] |= value;
        }
        packets.push(Packet {
            opcode: command.opcode,
            name: command.name,
            register: command.address,
            is_compute: command.is_compute,
            words: start..words.len(),
        });
        body
    }

    /// Sets a register to the address of `buffer` plus `units` of 256 bytes.
    pub fn point(&mut self, command: &Command, buffer: StreamBuffer, units: u32) {
        let word = self.emit(command, &[units]);
        self.relocate(buffer, word, None);
    }

    /// Makes `word` of the last packet an offset in `buffer`.
    pub fn relocate(&mut self, buffer: StreamBuffer, word: usize, high_word: Option<usize>) {
        let buffer = self.name_buffer(buffer);
        self.0.relocations.push(Relocation {
            word,
            buffer,
            high_word,
        });
    }

    /// Appends the `NOP` that tells Linux the last packet's buffer, and returns that buffer's index.
    pub fn name_buffer(&mut self, buffer: StreamBuffer) -> usize {
        const NOP: Command = Command {
            opcode: Opcode::Nop,
            name: "",
            address: None,
            words: &[0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        };
        let index = self.0.buffers.iter().position(|it| it.0 == buffer);
        let index = index.expect("the stream lists each buffer that it binds");
        self.emit(
            &Command {
                name: buffer.name(),
                ..NOP
            },
            &[index as u32 * LIST_ENTRY_WORDS],
        );
        index
    }

    pub fn finish(mut self) -> CommandStream {
        let words = &mut self.0.words;
        words.resize(
            words.len().next_multiple_of(STREAM_ALIGNMENT as usize),
            FILLER,
        );
        self.0
    }
}
