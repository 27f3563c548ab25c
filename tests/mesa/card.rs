//! The simulator in the card's place. It is told nothing but what Mesa submitted.

use radeon_target::abi::{BufferSlot, NdRange};
use radeon_target::{Chip, Isa, simulate};

use crate::registers::*;
use crate::submission::{Dispatch, Memory};

pub fn execute(chip: Chip, submitted: &Dispatch, memory: &mut Memory) {
    let mut simulated = simulate::Memory::new();
    for (address, bytes) in memory.buffers() {
        simulated.map("a buffer", address, bytes).unwrap();
    }
    let mut dispatch = match chip.isa() {
        Isa::Gcn => on_gcn(chip, submitted),
        _ => on_terascale(chip, submitted, memory),
    };
    for (&address, &value) in &submitted.registers {
        dispatch = dispatch.register(address, value);
    }
    if let Err(error) = dispatch.run(&simulated) {
        panic!("{chip}: {error}");
    }
    let changed = memory.buffers().filter_map(|(address, before)| {
        let after = simulated.read(address, before.len()).unwrap();
        (after != before).then_some((address, after))
    });
    for (address, bytes) in changed.collect::<Vec<_>>() {
        memory.write(address, &bytes);
    }
}

fn range(submitted: &Dispatch, first_size: u32) -> NdRange {
    let group = [0, 4, 8].map(|step| submitted.registers[&(first_size + step)] & 0xffff);
    let global = [0, 1, 2].map(|axis| submitted.groups[axis] * group[axis]);
    NdRange::new(&global, &group).unwrap()
}

fn on_gcn(chip: Chip, submitted: &Dispatch) -> simulate::Dispatch<'static> {
    let register = |address| submitted.registers[&address];
    let entry =
        u64::from(register(COMPUTE_PGM_LO)) << 8 | u64::from(register(COMPUTE_PGM_HI)) << 40;
    let resources = register(COMPUTE_PGM_RSRC2);
    let user: Vec<_> = (0..resources >> 1 & 31)
        .map(|index| COMPUTE_USER_DATA_0 + 4 * index)
        .map(|address| submitted.registers.get(&address).copied().unwrap_or(!0))
        .collect();
    let range = range(submitted, COMPUTE_NUM_THREAD_X);
    let dispatch = simulate::Dispatch::new("submitted", chip, entry, range).user_registers(&user);
    match resources & 1 {
        0 => dispatch,
        _ => dispatch.scratch(u64::from(user[0]) | u64::from(user[1] & 0xffff) << 32),
    }
}

fn on_terascale(chip: Chip, submitted: &Dispatch, memory: &Memory) -> simulate::Dispatch<'static> {
    let entry = submitted.addresses[&SQ_PGM_START_LS];
    let range = range(submitted, SPI_COMPUTE_NUM_THREAD_X);
    let constants = submitted.addresses[&ALU_CONST_CACHE_LS_0];
    let cached = u64::from(submitted.registers[&ALU_CONST_BUFFER_SIZE_LS_0]) * 256;
    let pool = memory.rest_of_buffer(submitted.addresses[&CB_COLOR0_BASE]);
    let mut dispatch = simulate::Dispatch::new("submitted", chip, entry, range)
        .bind(
            BufferSlot::ConstantBuffer,
            0,
            constants..constants + cached,
            16,
        )
        .bind(BufferSlot::Rat, 0, pool, 4);
    for (&index, fetch) in &submitted.fetch_buffers {
        let addresses = fetch.address..fetch.address + u64::from(fetch.size);
        dispatch = dispatch.bind(BufferSlot::FetchBuffer, index, addresses, fetch.stride);
    }
    dispatch
}
