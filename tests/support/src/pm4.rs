//! The packets of a TeraScale command stream, by AMD's *Evergreen Acceleration* guide. No figure here
//! comes from the library.

use std::ops::Range;

pub const NOP: u32 = 0x10;
pub const CLEAR_STATE: u32 = 0x12;
pub const DEALLOC_STATE: u32 = 0x14;
pub const DISPATCH_DIRECT: u32 = 0x15;
pub const CONTEXT_CONTROL: u32 = 0x28;
pub const CP_DMA: u32 = 0x41;
pub const SURFACE_SYNC: u32 = 0x43;
pub const EVENT_WRITE: u32 = 0x46;

/// A packet of type 2, which does nothing.
pub const FILLER: u32 = 0x8000_0000;

/// The packets that set registers, each with the address from which it counts.
const SETTERS: [(u32, u32); 5] = [
    (0x68, 0x8000),
    (0x69, 0x28000),
    (0x6c, 0x3a200),
    (0x6d, 0x30000),
    (0x6f, 0x3cff0),
];

#[derive(Clone, Debug)]
pub struct Packet {
    pub opcode: u32,
    pub is_compute: bool,
    pub body: Vec<u32>,
    /// Where it lies in the stream, with its header.
    pub words: Range<usize>,
}

impl Packet {
    /// The address and the value of each register that it sets.
    pub fn writes(&self) -> Vec<(u32, u32)> {
        let Some((_, base)) = SETTERS.iter().find(|it| it.0 == self.opcode) else {
            return Vec::new();
        };
        let addresses = (base + 4 * self.body[0]..).step_by(4);
        addresses.zip(self.body[1..].iter().copied()).collect()
    }
}

pub fn packets(words: &[u32]) -> Vec<Packet> {
    let (mut packets, mut at) = (Vec::new(), 0);
    while let Some(&header) = words.get(at) {
        let start = at;
        at += 1;
        if header != FILLER {
            assert_eq!(header >> 30, 3, "word {start} is no packet of type 3");
            at += (header >> 16 & 0x3fff) as usize + 1;
            packets.push(Packet {
                opcode: header >> 8 & 0xff,
                is_compute: header & 2 != 0,
                body: words[start + 1..at].into(),
                words: start..at,
            });
        }
    }
    packets
}

/// Replaces each packet that `is_unwanted` with fillers.
pub fn remove(words: &mut [u32], mut is_unwanted: impl FnMut(&Packet) -> bool) {
    for packet in packets(words).into_iter().filter(|it| is_unwanted(it)) {
        words[packet.words].fill(FILLER);
    }
}

/// Changes each value that is written to the register at `address`.
pub fn change(words: &mut [u32], address: u32, change: impl Fn(u32) -> u32) {
    for packet in packets(words) {
        if let Some(index) = packet.writes().iter().position(|it| it.0 == address) {
            let word = &mut words[packet.words.start + 2 + index];
            *word = change(*word);
        }
    }
}
