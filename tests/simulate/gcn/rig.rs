//! A launch of bare code, set up through the lower call.

use radeon_target::abi::NdRange;
use radeon_target::simulate::{Dispatch, Memory};

const CODE: u64 = 0x10_0000_0000;
const DATA: u64 = 0x20_0000_0000;
const SCRATCH: u64 = 0x30_0000_0000;
pub const DATA_BYTES: usize = 1024;

const COMPUTE_PGM_RSRC1: u32 = 0xb848;
const COMPUTE_PGM_RSRC2: u32 = 0xb84c;
const COMPUTE_TMPRING_SIZE: u32 = 0xb860;

/// The code, and a buffer called `data` in which each byte holds the low bits of its offset.
pub fn memory(code: &[u8]) -> Memory {
    let (mut memory, data) = (Memory::new(), (0..DATA_BYTES).map(|offset| offset as u8));
    memory.map_read_only("code", CODE, code).unwrap();
    memory.map("data", DATA, &data.collect::<Vec<_>>()).unwrap();
    memory
}

pub fn data(memory: &Memory) -> Vec<u32> {
    let bytes = memory.read(DATA, DATA_BYTES).unwrap();
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|word| u32::from_le_bytes(*word))
        .collect()
}

/// Starts at `offset` in the code, with 32 registers of each kind, LLVM's usual mode, 1 KiB of scratch
/// memory for each wave, and two granules of local memory.
///
/// `s[0:3]` describes the data and `s[4:7]` scratch memory. `s8` is the group's id, `s9` the wave's place
/// in it, `s10` its offset in scratch memory, and `v0` the local id.
pub fn dispatch<'a>(chip: &str, offset: u64, groups: u32, items: u32) -> Dispatch<'a> {
    let range = NdRange::new(&[groups * items], &[items]).unwrap();
    let data = [
        DATA as u32,
        (DATA >> 32) as u32,
        DATA_BYTES as u32,
        0x0002_7fac,
    ];
    let scratch = [
        SCRATCH as u32,
        (SCRATCH >> 32) as u32 | 1 << 31,
        u32::MAX,
        0x00e8_f000,
    ];
    Dispatch::new("k", chip.parse().unwrap(), CODE + offset, range)
        .register(
            COMPUTE_PGM_RSRC1,
            7 | 3 << 6 | 0xc0 << 12 | 1 << 21 | 1 << 23,
        )
        .register(COMPUTE_PGM_RSRC2, 1 | 8 << 1 | 1 << 7 | 1 << 10 | 2 << 15)
        .register(COMPUTE_TMPRING_SIZE, 1 << 12)
        .user_registers(&[data, scratch].concat())
        .scratch(SCRATCH)
}
