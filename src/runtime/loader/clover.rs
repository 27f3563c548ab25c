//! Builds a dispatch as Mesa's Clover does, from `td/abi.td` and the object.

use std::ops::Range;

use super::Refusal;
use super::allocations::Allocations;
use crate::description::abi::{
    Abi, ArgumentBuffer, BoundBuffer, EntryValue, LaunchValue, NdRange, RegisterBank,
};
use crate::description::device::Isa;
use crate::description::generated::abi::{
    ELEMENT_SIZE, LOCAL_GRANULES, LOCAL_WORDS, PRIVATE_ELEMENT_SIZE, WAVE_SCRATCH_KIB,
};
use crate::object::Kernel;
use crate::runtime::dispatch::POISON;
use crate::runtime::{BufferKind, DeviceError, Dispatch};

/// The constant cache reads lines of this many bytes.
const CACHE_LINE: usize = 256;

/// `code` is where the kernel's section was loaded.
pub(super) fn dispatch<'a>(
    allocations: &mut Allocations<'_>,
    kernel: &'a Kernel,
    code: Range<u64>,
    range: NdRange,
    arguments: &ArgumentBuffer,
) -> Result<Dispatch<'a>, Refusal> {
    let chip = allocations.device.subtarget().nearest_chip();
    let abi = chip.processor().abi();
    let block = upload_constants(allocations, "the kernel's arguments", arguments.bytes())?;
    let packet = abi.fill_dispatch_packet(&range);
    let packet = upload_constants(allocations, "the dispatch packet", &packet)?;

    let entry = code.start + kernel.entry_offset();
    let mut dispatch = Dispatch::new(kernel.name(), chip, entry, range);
    for binding in abi.bindings() {
        let addresses = match binding.buffer() {
            BoundBuffer::Arguments => block.clone(),
            BoundBuffer::GlobalPool => allocations.device.global_pool(),
            BoundBuffer::Code => code.clone(),
            BoundBuffer::Returns => continue,
        };
        dispatch = dispatch.bind(binding.slot(), binding.index(), addresses, binding.stride());
    }

    let scratch = allocations.device.scratch_address();
    let supplied = |value| {
        let wide = |address: u64| vec![address as u32, (address >> 32) as u32];
        let count = |axis: usize| vec![range.get(LaunchValue::GroupCount)[axis]];
        match value {
            EntryValue::ScratchDescriptor if kernel.scratch() == 0 => vec![POISON; 4],
            EntryValue::ScratchDescriptor => {
                let element_size = kernel.stated(PRIVATE_ELEMENT_SIZE).unwrap_or(0);
                scratch_descriptor(abi, scratch, element_size)
            }
            EntryValue::DispatchPacket => wide(packet.start),
            EntryValue::Arguments => wide(block.start),
            EntryValue::GroupCountX => count(0),
            EntryValue::GroupCountY => count(1),
            EntryValue::GroupCountZ => count(2),
            // Mesa neither writes nor skips the others.
            _ => Vec::new(),
        }
    };
    let user_registers: Vec<_> = (kernel.entry_registers().iter())
        .filter(|it| it.bank() == RegisterBank::Sgpr)
        .flat_map(|it| supplied(it.value()))
        .collect();
    dispatch = dispatch.user_registers(&user_registers);
    if kernel.scratch() > 0 {
        dispatch = dispatch.scratch(scratch);
    }
    program_registers(dispatch, kernel, arguments.local_memory())
}

/// Uploads `bytes`, padded with poison to a whole line of the constant cache.
fn upload_constants(
    allocations: &mut Allocations<'_>,
    name: &str,
    bytes: &[u8],
) -> Result<Range<u64>, DeviceError> {
    let words = bytes.len().next_multiple_of(CACHE_LINE) / 4;
    let mut padded = POISON.to_le_bytes().repeat(words);
    padded[..bytes.len()].copy_from_slice(bytes);
    let (buffer, address) = allocations.upload(name, BufferKind::ReadOnly, &padded)?;
    Ok(address..address + buffer.size())
}

/// Writes the object's register words, with what the driver adds for local and scratch memory.
fn program_registers<'a>(
    mut dispatch: Dispatch<'a>,
    kernel: &Kernel,
    local_arguments: u32,
) -> Result<Dispatch<'a>, Refusal> {
    let (chip, scratch) = (dispatch.chip, kernel.scratch());
    let local = u64::from(kernel.local_memory()) + u64::from(local_arguments);
    let limit = chip.local_memory_per_group();
    if local > limit.into() {
        let reason = format!("it needs {local} bytes of local memory, and the device has {limit}");
        return Err(reason.into());
    }
    let abi = chip.processor().abi().data();
    let limit = abi.max_private_bytes.max(abi.max_ring_bytes);
    if scratch > limit {
        let reason =
            format!("it needs {scratch} bytes of scratch memory, and a work-item has {limit}");
        return Err(reason.into());
    }
    for word in kernel.register_words() {
        dispatch = dispatch.register(word.address(), word.value());
    }
    let (local, granule) = (local as u32, chip.data().local_memory_granule);
    let wave_scratch = scratch * chip.wavefront_size();
    Ok(match chip.isa() {
        Isa::Gcn => dispatch
            .with_field(LOCAL_GRANULES, local.div_ceil(granule))
            .with_field(WAVE_SCRATCH_KIB, wave_scratch.div_ceil(1024)),
        _ => dispatch.with_field(LOCAL_WORDS, local.div_ceil(4)),
    })
}

/// The buffer descriptor through which each lane of GCN reaches its own scratch memory. It is empty
/// on TeraScale.
pub(super) fn scratch_descriptor(abi: Abi, address: u64, element_size: u32) -> Vec<u32> {
    let &[low, high, size, format] = abi.data().scratch_descriptor else {
        return Vec::new();
    };
    vec![
        low | address as u32,
        high | (address >> 32) as u32,
        size,
        ELEMENT_SIZE.set(format, element_size),
    ]
}
