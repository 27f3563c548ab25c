//! What Mesa sends to the card, and as much of the card as copies memory.
//!
//! A submission is a stream of command packets and the buffers that it may touch. Playing it does
//! its copies, and hands each dispatch to the caller, who sees nothing but the submitted state and
//! whose writes reach the host. No figure here comes from the library, which is under test.

use std::collections::HashMap;
use std::io::{self, Read, Write};

// Packets.
const NOP: u32 = 0x10;
const DISPATCH_DIRECT: u32 = 0x15;
const DRAW_INDEX_AUTO: u32 = 0x2d;
const CP_DMA: u32 = 0x41;
const DMA_DATA: u32 = 0x50;
const SET_RESOURCE: u32 = 0x6d;
/// Those that set registers, each with the address from which it counts.
const SET_REGISTERS: [(u32, u32); 4] = [
    (0x68, 0x8000),
    (0x69, 0x28000),
    (0x76, 0xb000),
    (0x79, 0x30000),
];
/// A NOP that pads, and has no body whatever its count says.
const PADDING: u32 = 0xffff_1000;

/// The resource that compute kernels know as fetch buffer 0.
const FIRST_COMPUTE_RESOURCE: u32 = 816;
const COPY_ENGINE_RING: u64 = 2;

struct Buffer {
    address: u64,
    bytes: Vec<u8>,
    changed: bool,
}

/// The buffers of a submission. On TeraScale they have no addresses, so they are given some.
pub struct Memory(Vec<Buffer>);

impl Memory {
    fn find(&self, address: u64) -> (usize, usize) {
        let holds =
            |it: &Buffer| (it.address..it.address + it.bytes.len() as u64).contains(&address);
        let index = self.0.iter().position(holds);
        let index = index.unwrap_or_else(|| panic!("{address:#x} is in no submitted buffer"));
        (index, (address - self.0[index].address) as usize)
    }

    pub fn read(&self, address: u64, size: usize) -> &[u8] {
        let (index, offset) = self.find(address);
        &self.0[index].bytes[offset..][..size]
    }

    /// The little-endian integer of `size` bytes.
    pub fn number(&self, address: u64, size: u32) -> u64 {
        let bytes = self.read(address, size as usize).iter().rev();
        bytes.fold(0, |high, &byte| high << 8 | u64::from(byte))
    }

    /// The address and the bytes of each buffer.
    pub fn buffers(&self) -> impl Iterator<Item = (u64, &[u8])> {
        self.0.iter().map(|it| (it.address, &it.bytes[..]))
    }

    /// The addresses from `address` to the end of its buffer.
    pub fn rest_of_buffer(&self, address: u64) -> std::ops::Range<u64> {
        let (index, offset) = self.find(address);
        address..address + (self.0[index].bytes.len() - offset) as u64
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) {
        let (index, offset) = self.find(address);
        self.0[index].bytes[offset..][..bytes.len()].copy_from_slice(bytes);
        self.0[index].changed = true;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct FetchBuffer {
    pub address: u64,
    pub size: u32,
    pub stride: u32,
}

/// The state of the card when it is told to start a kernel, or to draw.
#[derive(Default)]
pub struct Dispatch {
    pub groups: [u32; 3],
    pub vertices: u32,
    /// The whole submission.
    pub words: Vec<u32>,
    /// By byte address; one that Mesa never wrote is absent.
    pub registers: HashMap<u32, u32>,
    /// On TeraScale, the whole address in each register that names a buffer.
    pub addresses: HashMap<u32, u64>,
    pub fetch_buffers: HashMap<u32, FetchBuffer>,
    /// Those of all stages, by the word at which each descriptor starts.
    pub resources: HashMap<u32, FetchBuffer>,
}

struct Packet<'a> {
    code: u32,
    body: &'a [u32],
    /// On TeraScale, the buffers that its addresses are relative to.
    bases: Vec<u64>,
}

pub struct Submission {
    words: Vec<u32>,
    has_addresses: bool,
    memory: Memory,
}

impl Submission {
    /// The next one that hook.c sends; `None` once the host has ended.
    pub fn receive(hook: &mut impl Read) -> Option<Submission> {
        let ring = read_number(hook).ok()?;
        assert_ne!(ring, COPY_ENGINE_RING, "the copy engine is not modelled");
        let commands = read_bytes(hook).ok()?;
        let (mut buffers, mut has_addresses) = (Vec::new(), false);
        for place in 1..=read_number(hook).ok()? {
            let address = read_number(hook).ok()?;
            has_addresses |= address != 0;
            buffers.push(Buffer {
                address: if address == 0 { place << 40 } else { address },
                bytes: read_bytes(hook).ok()?,
                changed: false,
            });
        }
        let words = commands.as_chunks().0.iter();
        Some(Submission {
            words: words.copied().map(u32::from_le_bytes).collect(),
            has_addresses,
            memory: Memory(buffers),
        })
    }

    /// Gives the buffers back to the host.
    pub fn finish(self, hook: &mut impl Write) -> io::Result<()> {
        for buffer in self.memory.0 {
            hook.write_all(&[buffer.changed.into()])?;
            if buffer.changed {
                hook.write_all(&buffer.bytes)?;
            }
        }
        Ok(())
    }

    pub fn play(&mut self, card: &mut impl FnMut(&Dispatch, &mut Memory)) {
        let (mut state, memory) = (Dispatch::default(), &mut self.memory);
        state.words.clone_from(&self.words);
        let listed: Vec<_> = memory.0.iter().map(|buffer| buffer.address).collect();
        let listed = (!self.has_addresses).then_some(&listed[..]);
        for Packet { code, body, bases } in packets(&self.words, listed) {
            let wide = |low: u32, high: u32| u64::from(high & 0xffff) << 32 | u64::from(low);
            match (code, body) {
                (DISPATCH_DIRECT, &[x, y, z, ..]) => {
                    state.groups = [x, y, z];
                    card(&state, memory);
                }
                (DRAW_INDEX_AUTO, &[vertices, ..]) => {
                    state.vertices = vertices;
                    card(&state, memory);
                }
                (SET_RESOURCE, &[slot, low, last, format, ..]) if !bases.is_empty() => {
                    let buffer = FetchBuffer {
                        address: bases[0] + u64::from(low),
                        size: last.wrapping_add(1),
                        stride: format >> 8 & 0x7ff,
                    };
                    let index = (slot / 8).wrapping_sub(FIRST_COMPUTE_RESOURCE);
                    state.fetch_buffers.insert(index, buffer);
                    state.resources.insert(slot, buffer);
                }
                (CP_DMA, &[from, control, to, to_high, size]) => {
                    let base = |place| bases.iter().rev().nth(place).copied().unwrap_or(0);
                    let (from, to) = (base(1) + wide(from, control), base(0) + wide(to, to_high));
                    transfer(memory, control, from, to, size);
                }
                (DMA_DATA, &[control, from, from_high, to, to_high, size]) => {
                    transfer(
                        memory,
                        control,
                        wide(from, from_high),
                        wide(to, to_high),
                        size,
                    );
                }
                _ => state.set_registers(code, body, bases.first()),
            }
        }
    }
}

impl Dispatch {
    fn set_registers(&mut self, code: u32, body: &[u32], base: Option<&u64>) {
        let Some((_, start)) = SET_REGISTERS.iter().find(|(setter, _)| *setter == code) else {
            return;
        };
        let first = start + 4 * (body[0] & 0xffff);
        self.registers
            .extend((first..).step_by(4).zip(body[1..].iter().copied()));
        if let Some(base) = base {
            self.addresses
                .insert(first, base + (u64::from(body[1]) << 8));
        }
    }
}

/// Where buffers have no addresses, NOPs after a packet name its buffers by their place in `listed`.
fn packets<'a>(mut words: &'a [u32], listed: Option<&[u64]>) -> Vec<Packet<'a>> {
    let mut packets = Vec::<Packet>::new();
    while let Some(&head) = words.split_off_first() {
        if head >> 30 != 3 || head == PADDING {
            continue;
        }
        let (code, length) = (head >> 8 & 0xff, (head >> 16 & 0x3fff) as usize + 1);
        let body = words.split_off(..length).expect("a packet is cut short");
        match (code, body, listed, packets.last_mut()) {
            (NOP, &[place], Some(listed), Some(last)) => {
                last.bases.push(listed[place as usize / 4])
            }
            (NOP, ..) => {}
            _ => packets.push(Packet {
                code,
                body,
                bases: Vec::new(),
            }),
        }
    }
    packets
}

/// A copy, a fill with the low word of `from`, or a prefetch, as `control` says.
fn transfer(memory: &mut Memory, control: u32, from: u64, to: u64, size: u32) {
    const FROM_WORD: u32 = 2;
    let size = (size & 0x1f_ffff) as usize;
    if size == 0 || from == to {
        return;
    }
    let bytes = match control >> 29 & 3 {
        FROM_WORD => (from as u32).to_le_bytes().repeat(size / 4),
        _ => memory.read(from, size).to_vec(),
    };
    memory.write(to, &bytes);
}

fn read_number(hook: &mut impl Read) -> io::Result<u64> {
    let mut bytes = [0; 8];
    hook.read_exact(&mut bytes)?;
    Ok(u64::from_ne_bytes(bytes))
}

fn read_bytes(hook: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; read_number(hook)? as usize];
    hook.read_exact(&mut bytes)?;
    Ok(bytes)
}
