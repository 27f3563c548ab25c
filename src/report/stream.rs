//! `stream`

use std::fmt;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::table::Table;
use crate::description::stream::{CommandStream, Packet, Relocation, StreamBuffer};
use crate::engine::card::{BufferContents, CapturedLaunch};

/// The command stream of one launch, and the buffers that it needs.
#[derive(Debug, Serialize, JsonSchema)]
pub struct StreamReport<'a> {
    chip: &'static str,
    kernel: &'a str,
    /// In the order of the list that Linux must be given.
    buffers: Vec<BufferReport<'a>>,
    /// The whole stream, with its padding. Each address in it is an offset in a buffer.
    words: &'a [u32],
    /// The words to which a buffer's address must be added. Linux does that by itself.
    relocations: Vec<RelocationReport>,
    packets: Vec<PacketReport<'a>>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct BufferReport<'a> {
    /// "code", "arguments", "global_pool", "returns" or "scratch_ring".
    name: &'static str,
    /// Its least size in bytes.
    size: u64,
    /// Whether the card writes to it.
    written: bool,
    /// What the host must put in it. The other bytes may have any value.
    contents: Vec<ContentsReport<'a>>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct ContentsReport<'a> {
    /// Such as "argument 0".
    name: &'a str,
    offset: u64,
    size: usize,
    /// The first bytes, each as two hexadecimal digits. The rest are zeros.
    #[schemars(with = "String")]
    bytes: Hexadecimal<'a>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct RelocationReport {
    /// An index in `words`.
    word: usize,
    /// An index in `buffers`.
    buffer: usize,
    /// The bits by which the address is shifted right before it is added: 8 or 0.
    shift: u32,
    /// For a shift of 0, the word whose low byte takes bits 32 to 39 of the sum.
    high_word: Option<usize>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct PacketReport<'a> {
    /// The index of its header in `words`.
    word: usize,
    /// Such as "SET_CONTEXT_REG".
    opcode: &'static str,
    /// Whether it is for the compute context, and not that of graphics.
    compute: bool,
    /// Its event, the first register that it sets, or the buffer that a NOP names.
    name: Option<&'static str>,
    /// That register's byte address.
    register: Option<u32>,
    /// The words after the header and the register's offset.
    values: &'a [u32],
}

#[derive(Debug)]
struct Hexadecimal<'a>(&'a [u8]);

impl fmt::Display for Hexadecimal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = self
            .0
            .iter()
            .rposition(|&it| it != 0)
            .map_or(0, |it| it + 1);
        self.0[..end]
            .iter()
            .try_for_each(|it| write!(f, "{it:02x}"))
    }
}

impl Serialize for Hexadecimal<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'a> StreamReport<'a> {
    /// The report of a launch.
    pub fn new(launch: &'a CapturedLaunch) -> Self {
        let stream = launch.stream();
        let contents = |it: &'a BufferContents| ContentsReport {
            name: it.name(),
            offset: it.offset(),
            size: it.bytes().len(),
            bytes: Hexadecimal(it.bytes()),
        };
        let buffer = |&(buffer, size): &(StreamBuffer, u64)| {
            let own = launch.contents().iter().filter(|it| it.buffer() == buffer);
            BufferReport {
                name: buffer.name(),
                size,
                written: buffer.is_written(),
                contents: own.map(contents).collect(),
            }
        };
        let relocation = |it: &Relocation| RelocationReport {
            word: it.word(),
            buffer: it.buffer(),
            shift: it.shift(),
            high_word: it.high_word(),
        };
        StreamReport {
            chip: stream.chip().name(),
            kernel: launch.kernel(),
            buffers: stream.buffers().iter().map(buffer).collect(),
            words: stream.words(),
            relocations: stream.relocations().iter().map(relocation).collect(),
            packets: stream
                .packets()
                .iter()
                .map(|it| packet(stream, it))
                .collect(),
        }
    }
}

fn packet<'a>(stream: &'a CommandStream, packet: &Packet) -> PacketReport<'a> {
    PacketReport {
        word: packet.words().start,
        opcode: packet.opcode().name(),
        compute: packet.is_compute(),
        name: packet.name(),
        register: packet.register(),
        values: &stream.words()[packet.values()],
    }
}

impl fmt::Display for StreamReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kernel, words) = (self.kernel.escape_debug(), self.words.len());
        writeln!(f, "{kernel} on {}: {words} words\n", self.chip)?;
        let mut buffers = Table::new(["buffer", "bytes", "holds"]);
        for buffer in &self.buffers {
            let parts = buffer.contents.iter();
            let parts = Vec::from_iter(parts.map(|it| format!("{} at {:#x}", it.name, it.offset)));
            buffers.row([
                buffer.name.into(),
                buffer.size.to_string(),
                parts.join(", "),
            ]);
        }
        buffers.fmt(f)?;
        writeln!(f)?;
        let mut packets = Table::new(["word", "packet", "context", "name", "address", "values"]);
        for it in &self.packets {
            let values = Vec::from_iter(it.values.iter().map(|it| format!("{it:#x}")));
            packets.row([
                it.word.to_string(),
                it.opcode.into(),
                if it.compute { "compute" } else { "" }.into(),
                it.name.unwrap_or_default().into(),
                it.register.map_or(String::new(), |it| format!("{it:#x}")),
                values.join(" "),
            ]);
        }
        packets.fmt(f)
    }
}
