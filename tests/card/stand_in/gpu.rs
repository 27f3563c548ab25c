//! The card's part: executes a relocated stream, with the simulator for its kernel.
//!
//! It starts each stream with no state and with stale caches, and takes the harshest reading of each rule.
//! The addresses are from AMD's register guide, and no figure comes from the library's stream builder.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::Mutex;
use std::time::Duration;

use radeon_target::abi::{BufferSlot, NdRange};
use radeon_target::emulate::{Fault, RunError};
use radeon_target::simulate::{BufferKind, Device, Dispatch, Simulator};
use radeon_target::{Chip, Isa};
use test_support::pm4::{self, Packet};

const GRBM_GFX_INDEX: u32 = 0x802c;
pub const WAIT_UNTIL: u32 = 0x8040;
const VGT_NUM_INDICES: u32 = 0x8970;
const VGT_COMPUTE_THREAD_GROUP_SIZE: u32 = 0x89ac;
const SQ_CONFIG: u32 = 0x8c00;
const SQ_THREAD_RESOURCE_MGMT_2: u32 = 0x8c1c;
const SQ_LSTMP_RING_BASE: u32 = 0x8e10;
pub const SQ_LSTMP_RING_SIZE: u32 = 0x8e14;
const CB_TARGET_MASK: u32 = 0x28238;
const SPI_COMPUTE_INPUT_CNTL: u32 = 0x286e8;
const SPI_COMPUTE_NUM_THREAD_X: u32 = 0x286ec;
const SQ_LSTMP_RING_ITEMSIZE: u32 = 0x28830;
pub const SQ_PGM_START_LS: u32 = 0x288d0;
const VGT_GS_MODE: u32 = 0x28a40;
const VGT_SHADER_STAGES_EN: u32 = 0x28b54;
const CB_IMMED0_BASE: u32 = 0x28b9c;
const CB_COLOR0_BASE: u32 = 0x28c60;
const CB_COLOR0_INFO: u32 = 0x28c70;
pub const CB_COLOR0_DIM: u32 = 0x28c78;
const ALU_CONST_CACHE_LS_0: u32 = 0x28f40;
const ALU_CONST_BUFFER_SIZE_LS_0: u32 = 0x28fc0;
const CONTEXT_REGISTERS: Range<u32> = 0x28000..0x29000;
/// The descriptor of the compute stage's fetch buffer 0. Each has eight words.
pub const FETCH_BUFFERS: u32 = 0x30000 + 816 * 32;

const CS_PARTIAL_FLUSH: u32 = 0x07;
const CACHE_FLUSH_AND_INV: u32 = 0x16;
const WAIT_3D_IDLE: u32 = 1 << 15;
const CB0_DEST_BASE: u32 = 1 << 6;
const TC_ACTION: u32 = 1 << 23;
const VC_ACTION: u32 = 1 << 24;
const CB_ACTION: u32 = 1 << 25;
const SH_ACTION: u32 = 1 << 27;

/// An object of the submission.
pub struct Placed {
    pub address: u64,
    pub bytes: Vec<u8>,
    pub may_be_written: bool,
}

/// Why the card hangs, or would overwrite another program's memory.
type Result<T> = std::result::Result<T, String>;

pub struct Gpu<'a> {
    chip: Chip,
    skew: i8,
    objects: &'a mut [Placed],
    /// What kernels have done that the simulator calls a fault.
    faults: &'a mut Vec<RunError>,
    /// Of the context registers, only those of the compute context.
    registers: HashMap<u32, u32>,
    /// Each shader engine's copy of the two registers of its ring.
    rings: Vec<HashMap<u32, u32>>,
    invalidated: u32,
    is_busy: bool,
    holds_context: bool,
    /// The RAT's address and contents, until the colour cache is flushed.
    unflushed: Option<(u64, Vec<u8>)>,
}

fn ensure(holds: bool, what: &str) -> Result<()> {
    holds.then_some(()).ok_or_else(|| what.into())
}

impl<'a> Gpu<'a> {
    pub fn new(
        chip: Chip,
        skew: i8,
        objects: &'a mut [Placed],
        faults: &'a mut Vec<RunError>,
    ) -> Self {
        Gpu {
            chip,
            skew,
            objects,
            faults,
            registers: HashMap::new(),
            rings: vec![HashMap::new(); chip.shader_engines() as usize],
            invalidated: 0,
            is_busy: false,
            holds_context: false,
            unflushed: None,
        }
    }

    pub fn execute(mut self, words: &[u32]) -> Result<()> {
        let packets = pm4::packets(words);
        ensure(
            packets[0].opcode == pm4::CONTEXT_CONTROL,
            "CONTEXT_CONTROL must come first",
        )?;
        packets.iter().try_for_each(|it| self.step(it))?;
        ensure(
            self.selected_engine().is_none(),
            "the next program's writes would reach one engine",
        )
    }

    fn step(&mut self, packet: &Packet) -> Result<()> {
        let wide = |low: u32, high: u32| u64::from(high & 0xff) << 32 | u64::from(low);
        match (packet.opcode, &packet.body[..]) {
            (pm4::DISPATCH_DIRECT, &[x, y, z, 1]) if packet.is_compute => {
                self.dispatch([x, y, z])?
            }
            (pm4::CP_DMA, &[from, from_high, to, to_high, size]) => {
                let bytes = self
                    .bytes(wide(from, from_high), size.into(), false)?
                    .to_vec();
                self.bytes(wide(to, to_high), size.into(), true)?
                    .copy_from_slice(&bytes);
            }
            (pm4::EVENT_WRITE, &[event]) if event & 0x3f == CS_PARTIAL_FLUSH => {
                self.is_busy = false
            }
            (pm4::EVENT_WRITE, &[CACHE_FLUSH_AND_INV]) => self.flush()?,
            (pm4::SURFACE_SYNC, &[actions, ..]) => {
                self.invalidated |= actions;
                if actions & CB_ACTION != 0 && actions & CB0_DEST_BASE != 0 {
                    ensure(!self.holds_context, "Cayman hangs without DEALLOC_STATE")?;
                    self.flush()?;
                }
            }
            (pm4::DEALLOC_STATE, _) => self.holds_context = false,
            (pm4::NOP | pm4::CONTEXT_CONTROL | pm4::EVENT_WRITE | pm4::CLEAR_STATE, _) => {}
            _ => {
                ensure(!packet.writes().is_empty(), "a packet is unknown")?;
                (packet.writes().into_iter()).for_each(|it| self.set(it, packet.is_compute));
            }
        }
        Ok(())
    }

    fn selected_engine(&self) -> Option<usize> {
        let index = self
            .registers
            .get(&GRBM_GFX_INDEX)
            .filter(|&it| it >> 31 == 0)?;
        Some((index >> 16 & 0x3fff) as usize)
    }

    fn set(&mut self, (address, value): (u32, u32), is_compute: bool) {
        match address {
            WAIT_UNTIL => {
                self.is_busy &= value & WAIT_3D_IDLE == 0 || self.chip.isa() == Isa::Vliw4
            }
            SQ_LSTMP_RING_BASE | SQ_LSTMP_RING_SIZE => {
                let engines = self
                    .selected_engine()
                    .map_or(0..self.rings.len(), |it| it..it + 1);
                for ring in &mut self.rings[engines] {
                    ring.insert(address, value);
                }
            }
            _ if CONTEXT_REGISTERS.contains(&address) && !is_compute => {}
            _ => drop(self.registers.insert(address, value)),
        }
    }

    fn get(&self, address: u32) -> Result<u32> {
        let value = self.registers.get(&address).copied();
        value.ok_or_else(|| format!("register {address:#x} is never set"))
    }

    fn address_in(&self, register: u32) -> Result<u64> {
        Ok(u64::from(self.get(register)?) << 8)
    }

    /// A flush that does not wait for the kernel misses its stores.
    fn flush(&mut self) -> Result<()> {
        let is_idle = !self.is_busy;
        if let Some((address, bytes)) = self.unflushed.take_if(|_| is_idle) {
            self.bytes(address, bytes.len() as u64, true)?
                .copy_from_slice(&bytes);
        }
        Ok(())
    }

    /// The index of the object that has these bytes, and their offset in it.
    fn find(&self, address: u64, size: u64, is_written: bool) -> Result<(usize, u64)> {
        let holds = |it: &Placed| {
            it.address <= address && address + size <= it.address + it.bytes.len() as u64
        };
        let index = self.objects.iter().position(holds);
        let index =
            index.ok_or_else(|| format!("{size} bytes at {address:#x} are in no object"))?;
        let object = &self.objects[index];
        ensure(
            object.may_be_written || !is_written,
            "an object is written but not listed so",
        )?;
        Ok((index, address - object.address))
    }

    fn bytes(&mut self, address: u64, size: u64, is_written: bool) -> Result<&mut [u8]> {
        let (index, offset) = self.find(address, size, is_written)?;
        Ok(&mut self.objects[index].bytes[offset as usize..][..size as usize])
    }

    fn check_state(&self, items: u32) -> Result<()> {
        let is_compute =
            self.get(VGT_GS_MODE)? & 1 << 14 != 0 && self.get(VGT_SHADER_STAGES_EN)? == 2;
        ensure(is_compute, "the pipeline is not set to compute")?;
        ensure(
            self.get(SPI_COMPUTE_INPUT_CNTL)? == 7,
            "the kernel gets no ids",
        )?;
        let counts = [
            self.get(VGT_NUM_INDICES)?,
            self.get(VGT_COMPUTE_THREAD_GROUP_SIZE)?,
        ];
        ensure(counts == [items; 2], "the sizes of a group disagree")?;
        let is_rat = self.get(CB_COLOR0_INFO)? & 1 << 26 != 0 && self.get(CB_TARGET_MASK)? == 0xf;
        ensure(is_rat, "RAT 0 is not enabled alone")?;
        let caches = SH_ACTION
            | TC_ACTION
            | if self.get(SQ_CONFIG)? & 1 != 0 {
                VC_ACTION
            } else {
                0
            };
        ensure(
            self.invalidated & caches == caches,
            "the kernel starts with stale caches",
        )
    }

    /// Each engine needs a ring of its own, with room for every wave that it may run at once.
    fn check_rings(&self) -> Result<()> {
        let waves = match self.chip.isa() {
            Isa::Vliw4 => 256,
            _ => self.get(SQ_THREAD_RESOURCE_MGMT_2)? >> 8 & 0xff,
        };
        let item = 4 * u64::from(self.get(SQ_LSTMP_RING_ITEMSIZE)?);
        let (needed, mut free) = (item * u64::from(waves * self.chip.wavefront_size()), 0);
        for ring in self.rings.iter().filter(|_| item > 0) {
            let [base, size] = [SQ_LSTMP_RING_BASE, SQ_LSTMP_RING_SIZE]
                .map(|it| ring.get(&it).map_or(0, |&units| u64::from(units) << 8));
            ensure(size >= needed, "an engine's ring is too small")?;
            ensure(base >= free, "two engines share a ring")?;
            self.find(base, size, true)?;
            free = base + size;
        }
        Ok(())
    }

    fn dispatch(&mut self, groups: [u32; 3]) -> Result<()> {
        let [x, y, z] = [0, 4, 8].map(|it| self.get(SPI_COMPUTE_NUM_THREAD_X + it));
        let group = [x?, y?, z?];
        self.check_state(group.iter().product())?;
        self.check_rings()?;

        let faults = Mutex::new(Vec::new());
        let simulator = (Simulator::new().skew_estimates(self.skew))
            .tolerate_faults(|fault| faults.lock().unwrap().push(fault.clone()));
        let mut device = simulator.device(&self.chip.into());
        // The simulator works on copies, which stand for the caches.
        let mut copies = HashMap::new();
        let mut cached = |address: u64, size: u64, is_written: bool| -> Result<_> {
            let (index, offset) = self.find(address, size, is_written)?;
            let (object, kinds) = (
                &self.objects[index],
                [BufferKind::ReadOnly, BufferKind::Data],
            );
            let copy = *copies.entry(index).or_insert_with(|| {
                let (kind, size) = (
                    kinds[usize::from(object.may_be_written)],
                    object.bytes.len(),
                );
                let copy = device.allocate("an object", kind, size as u64).unwrap();
                device.write(copy, 0, &object.bytes).unwrap();
                copy
            });
            let start = device.address(copy).unwrap() + offset;
            Ok((start..start + size, (copy, offset)))
        };

        let range =
            NdRange::new(&[0, 1, 2].map(|axis| groups[axis] * group[axis]), &group).unwrap();
        let entry = cached(self.address_in(SQ_PGM_START_LS)?, 8, false)?.0.start;
        let mut dispatch = Dispatch::new("submitted", self.chip, entry, range)
            .threads(NonZeroUsize::MIN)
            .time_limit(Duration::from_secs(600));
        for (&address, &value) in &self.registers {
            dispatch = dispatch.register(address, value);
        }
        let size = self.address_in(ALU_CONST_BUFFER_SIZE_LS_0)?;
        let constants = cached(self.address_in(ALU_CONST_CACHE_LS_0)?, size, false)?.0;
        dispatch = dispatch.bind(BufferSlot::ConstantBuffer, 0, constants, 16);
        for index in 0..176 {
            if let [Ok(low), Ok(last), Ok(format)] =
                [0, 4, 8].map(|it| self.get(FETCH_BUFFERS + 32 * index + it))
            {
                let address = u64::from(format & 0xff) << 32 | u64::from(low);
                let addresses = cached(address, u64::from(last) + 1, false)?.0;
                dispatch = dispatch.bind(
                    BufferSlot::FetchBuffer,
                    index,
                    addresses,
                    format >> 8 & 0x7ff,
                );
            }
        }
        if let Ok(address) = self.address_in(CB_IMMED0_BASE) {
            // Mesa's size: 256 waves of 64 words for each engine.
            let returns = cached(address, u64::from(self.chip.shader_engines()) << 16, true)?.0;
            dispatch = dispatch.register(CB_IMMED0_BASE, (returns.start >> 8) as u32);
        }
        let (rat, size) = (
            self.address_in(CB_COLOR0_BASE)?,
            4 * (u64::from(self.get(CB_COLOR0_DIM)?) + 1),
        );
        let (addresses, (copy, offset)) = cached(rat, size, true)?;
        let ended = device.submit(&dispatch.bind(BufferSlot::Rat, 0, addresses, 4));

        let mut stored = vec![0; size as usize];
        device.read(copy, offset, &mut stored).unwrap();
        let mut faults = faults.lock().unwrap().clone();
        faults.extend(ended.err());
        // A card drops an access that is out of bounds. After any other fault, no result is to be trusted.
        if faults.iter().all(|it| {
            matches!(
                it,
                RunError::Fault {
                    fault: Fault::OutOfBounds { .. },
                    ..
                }
            )
        }) {
            self.unflushed = Some((rat, stored));
        }
        self.faults.extend(faults);
        (self.is_busy, self.holds_context) = (true, self.chip.isa() == Isa::Vliw4);
        Ok(())
    }
}
