//! Meets the runtime requirements that a kernel of the direct back end states, and Clover ignores.

use super::allocations::Allocations;
use crate::description::abi::{BoundBuffer, BufferSlot, Need};
use crate::description::generated::abi::{CB_IMMED_BASE, FETCH_UNCACHED, SQ_VTX_CONSTANT_WORD3};
use crate::object::Kernel;
use crate::runtime::launch::Contents;
use crate::runtime::{Argument, Buffer, BufferKind, DeviceError, Dispatch};

pub(super) fn meet<'a>(
    mut dispatch: Dispatch<'a>,
    kernel: &Kernel,
    arguments: &[Argument],
    allocations: &mut Allocations<'_>,
) -> Result<Dispatch<'a>, DeviceError> {
    let abi = dispatch.chip.processor().abi().data();
    let needs = |need| kernel.needs().contains(&need);
    let mut returns = None;
    if needs(Need::ReturnBuffer) && !abi.needed_bindings.is_empty() {
        // Compiled code numbers it by the wave, but that of release 0.1.0 by the work-item. A device
        // gives memory only to what is used.
        let sizes = dispatch.range.global_size.into_iter().map(u64::from);
        let bytes = (sizes.fold(4, u64::saturating_mul)).max(dispatch.chip.return_buffer_size());
        let (_, address) = allocations.allocate("the return buffer", BufferKind::Return, bytes)?;
        returns = Some(address..address + bytes);
    }
    if !needs(Need::EmbeddedPointers) {
        dispatch.passed = Some(places(arguments).map(|it| it.0).collect());
    }
    let reads_uncached = needs(Need::UncachedReads) || may_overlap_in_part(arguments);
    let uncached = |dispatch: Dispatch<'a>, index| {
        dispatch.register(SQ_VTX_CONSTANT_WORD3.at(index), FETCH_UNCACHED.set(0, 1))
    };
    for binding in abi.bindings.iter().chain(abi.needed_bindings) {
        let (slot, index) = (binding.slot(), binding.index());
        dispatch = match (slot, binding.buffer(), &returns) {
            (BufferSlot::FetchBuffer, BoundBuffer::GlobalPool, _) if reads_uncached => {
                uncached(dispatch, index)
            }
            (BufferSlot::Rat, BoundBuffer::GlobalPool, Some(returns)) => {
                // The register counts units of 256 bytes.
                dispatch.register(CB_IMMED_BASE.at(index), (returns.start >> 8) as u32)
            }
            (_, BoundBuffer::Returns, Some(returns)) => {
                uncached(dispatch, index).bind(slot, index, returns.clone(), binding.stride())
            }
            _ => dispatch,
        };
    }
    Ok(dispatch)
}

/// Whether two arguments point to different places in one buffer. The compiler states a kernel's needs
/// for buffers that are identical or disjoint.
fn may_overlap_in_part(arguments: &[Argument]) -> bool {
    let mut inner = places(arguments).filter(|&(_, offset)| offset != 0);
    inner.any(|(buffer, offset)| places(arguments).any(|it| it.0 == buffer && it.1 != offset))
}

/// The buffer and the offset of each argument that is already on the device.
fn places(arguments: &[Argument]) -> impl Iterator<Item = (Buffer, u64)> {
    arguments.iter().filter_map(|argument| match argument.0 {
        Contents::DeviceBuffer(buffer, offset) => Some((buffer, offset)),
        _ => None,
    })
}
