//! Setting a launch up as Mesa's Clover does, from `td/abi.td` and the object.

use std::ops::Range;

use super::dispatch::Dispatch;
use super::load::{self, Placer};
use super::memory::Memory;
use super::wave::POISON;
use crate::description::abi::stated::StatedBits;
use crate::description::abi::{
    Abi, ArgumentLayout, ArgumentValue, BoundBuffer, EntryValue, LaunchValue, NdRange, Need,
    ParameterType, RegisterBank,
};
use crate::description::device::Chip;
use crate::description::generated::abi::{
    ELEMENT_SIZE, LOCAL_GRANULES, LOCAL_WORDS, PRIVATE_ELEMENT_SIZE, WAVE_SCRATCH_KIB,
};
use crate::object::{CompiledObject, Kernel};
use crate::runtime::launch::Contents;
use crate::runtime::{Argument, printf};

// Where things are put. All lie above 4 GiB, so that an address that loses its upper half shows.
const PROGRAM: u64 = 1 << 36;
const SCRATCH: u64 = 1 << 38;
const POOL: u64 = 1 << 40;

/// The constant cache reads lines of this many bytes.
const CACHE_LINE: usize = 256;

/// Memory and registers, ready for the kernel to start.
pub(super) struct Submission<'a> {
    pub(super) memory: Memory,
    pub(super) dispatch: Dispatch<'a>,
    /// For each argument that is a buffer, its address and its size. That of `printf` is the last.
    pub(super) buffers: Vec<Option<(u64, usize)>>,
}

/// `arguments` must suit `layout`.
pub(super) fn submit<'a>(
    object: &CompiledObject,
    kernel: &'a Kernel,
    chip: Chip,
    layout: &ArgumentLayout,
    range: NdRange,
    arguments: &[Argument],
) -> Result<Submission<'a>, String> {
    let abi = chip.processor().abi();
    let (mut memory, mut placer) = (Memory::new(), Placer(PROGRAM));
    let descriptor = scratch_descriptor(abi, kernel);
    let symbols: Vec<_> = abi
        .data()
        .driver_symbols
        .iter()
        .copied()
        .zip(descriptor.iter().copied())
        .collect();
    let sections = load::sections(object, &mut memory, &mut placer, &symbols)?;
    let code = sections[kernel.section()];

    // Where buffers are bound, a pointer is an offset in their pool.
    let origin = if abi.bindings().is_empty() { 0 } else { POOL };
    let (mut pool, mut buffers, mut values) = (Placer(POOL), Vec::new(), Vec::new());
    if kernel.needs().contains(&Need::NonzeroAddresses) {
        pool.take(0);
    }
    let printed = printf::empty_buffer(layout);
    let own = (arguments.iter()).zip(layout.arguments().iter().map(|it| it.ty()));
    let all = own.chain(printed.iter().map(|it| (it, ParameterType::Global)));
    for (index, (argument, ty)) in all.enumerate() {
        let mut buffer = None;
        values.push(match (&argument.0, ty) {
            (Contents::Value { bytes, .. }, _) => ArgumentValue::Bytes(bytes),
            (Contents::Buffer(bytes), _) => {
                let address = pool.take(bytes.len());
                memory
                    .map(&format!("argument {index}"), address, bytes)
                    .map_err(|error| error.to_string())?;
                buffer = Some((address, bytes.len()));
                ArgumentValue::Address(address - origin)
            }
            (&Contents::Same(earlier), _) => {
                buffer = buffers[earlier];
                values[earlier]
            }
            (&(Contents::Local(bytes) | Contents::LocalOrNull(bytes)), ParameterType::Local(_)) => {
                ArgumentValue::Local(bytes.try_into().unwrap_or(u32::MAX))
            }
            _ => ArgumentValue::Address(0),
        });
        buffers.push(buffer);
    }
    let filled = layout
        .fill(&range, &values)
        .map_err(|error| error.to_string())?;
    let mut upload = |name, mut bytes: Vec<u8>| -> Result<Range<u64>, String> {
        let poison = POISON
            .to_le_bytes()
            .into_iter()
            .cycle()
            .skip(bytes.len() % 4);
        bytes.extend(poison.take(bytes.len().next_multiple_of(CACHE_LINE) - bytes.len()));
        let address = placer.take(bytes.len());
        memory
            .map_read_only(name, address, &bytes)
            .map_err(|error| error.to_string())?;
        Ok(address..address + bytes.len() as u64)
    };
    let block = upload("the kernel's arguments", filled.bytes().into())?;
    let packet = upload("the dispatch packet", abi.fill_dispatch_packet(&range))?;

    let mut dispatch = Dispatch::new(kernel.name(), chip, code + kernel.entry_offset(), range);
    for binding in abi.bindings() {
        let addresses = match binding.buffer() {
            BoundBuffer::Arguments => block.clone(),
            BoundBuffer::GlobalPool => POOL..pool.0,
            BoundBuffer::Code => {
                code..code
                    + object.sections()[kernel.section()]
                        .size()
                        .next_multiple_of(4)
            }
            BoundBuffer::Returns => continue,
        };
        dispatch = dispatch.bind(binding.slot(), binding.index(), addresses, binding.stride());
    }
    dispatch = super::needs::meet(dispatch, kernel, &range, &mut memory)?;
    let supplied = |value| {
        let wide = |address: u64| vec![address as u32, (address >> 32) as u32];
        let count = |axis: usize| vec![range.get(LaunchValue::GroupCount)[axis]];
        match value {
            EntryValue::ScratchDescriptor if kernel.scratch() == 0 => vec![POISON; 4],
            EntryValue::ScratchDescriptor => descriptor.clone(),
            EntryValue::DispatchPacket => wide(packet.start),
            EntryValue::Arguments => wide(block.start),
            EntryValue::GroupCountX => count(0),
            EntryValue::GroupCountY => count(1),
            EntryValue::GroupCountZ => count(2),
            // Mesa neither writes nor skips the others.
            _ => Vec::new(),
        }
    };
    let asked = kernel
        .entry_registers()
        .iter()
        .filter(|it| it.bank() == RegisterBank::Sgpr);
    dispatch = dispatch.user_registers(
        &asked
            .flat_map(|it| supplied(it.value()))
            .collect::<Vec<_>>(),
    );
    dispatch = program(dispatch, kernel, filled.local_memory())?;
    Ok(Submission {
        memory,
        dispatch,
        buffers,
    })
}

/// The object's register words, with what the driver adds for local arguments and scratch memory.
fn program<'a>(
    mut dispatch: Dispatch<'a>,
    kernel: &Kernel,
    local_arguments: u32,
) -> Result<Dispatch<'a>, String> {
    let chip = dispatch.chip;
    let (local, limit) = (
        u64::from(kernel.local_memory()) + u64::from(local_arguments),
        chip.local_memory_per_group(),
    );
    if local > limit.into() {
        return Err(format!(
            "it needs {local} bytes of local memory, and the device has {limit}"
        ));
    }
    let abi = chip.processor().abi().data();
    let most = abi.max_private_bytes.max(abi.max_ring_bytes);
    if kernel.scratch() > most {
        return Err(format!(
            "it needs {} bytes of scratch memory, and a work-item has {most}",
            kernel.scratch()
        ));
    }
    for word in kernel.register_words() {
        dispatch = dispatch.register(word.address(), word.value());
    }
    let with = |dispatch: Dispatch<'a>, bits: StatedBits, value| {
        let whole = StatedBits {
            first: 0,
            width: 32,
            ..bits
        };
        let word = bits.set(dispatch.stated(whole), value);
        dispatch.register(bits.register.expect("these fields lie in registers"), word)
    };
    // Each family reads its own of these.
    dispatch = with(dispatch, LOCAL_WORDS, (local as u32).div_ceil(4));
    dispatch = with(
        dispatch,
        LOCAL_GRANULES,
        (local as u32).div_ceil(chip.data().local_memory_granule),
    );
    dispatch = with(
        dispatch,
        WAVE_SCRATCH_KIB,
        (kernel.scratch() * chip.wavefront_size()).div_ceil(1024),
    );
    Ok(if kernel.scratch() > 0 {
        dispatch.scratch(SCRATCH)
    } else {
        dispatch
    })
}

/// The buffer descriptor by which GCN's lanes each reach their own scratch memory.
fn scratch_descriptor(abi: Abi, kernel: &Kernel) -> Vec<u32> {
    let &[low, high, size, format] = abi.data().scratch_descriptor else {
        return Vec::new();
    };
    let element_size = kernel.stated(PRIVATE_ELEMENT_SIZE).unwrap_or(0);
    vec![
        low | SCRATCH as u32,
        high | (SCRATCH >> 32) as u32,
        size,
        ELEMENT_SIZE.set(format, element_size),
    ]
}
