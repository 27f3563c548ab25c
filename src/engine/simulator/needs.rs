//! What a runtime sets up beyond Clover, for a kernel of our own back end that states the need.

use super::dispatch::Dispatch;
use super::memory::Memory;
use super::terascale::setup::{return_base, uncached};
use crate::description::abi::{BoundBuffer, BufferSlot, LaunchValue, NdRange, Need};
use crate::object::Kernel;

const RETURNS: u64 = 1 << 39;
/// The most bytes of a return buffer, which has a word for each work-item.
const LARGEST_RETURNS: u64 = 1 << 30;

pub(super) fn meet<'a>(
    mut dispatch: Dispatch<'a>,
    kernel: &Kernel,
    range: &NdRange,
    memory: &mut Memory,
) -> Result<Dispatch<'a>, String> {
    let abi = dispatch.chip.processor().abi().data();
    let needs = |need| kernel.needs().contains(&need);
    for binding in abi.bindings.iter().chain(abi.needed_bindings) {
        let (slot, index) = (binding.slot(), binding.index());
        let (register, value) = match (slot, binding.buffer()) {
            (BufferSlot::FetchBuffer, BoundBuffer::GlobalPool) if needs(Need::UncachedReads) => {
                uncached(index)
            }
            (BufferSlot::Rat, BoundBuffer::GlobalPool) if needs(Need::ReturnBuffer) => {
                return_base(index, RETURNS)
            }
            (_, BoundBuffer::Returns) if needs(Need::ReturnBuffer) => {
                let sizes = range.get(LaunchValue::GlobalSize).into_iter();
                let bytes = sizes.map(u64::from).fold(4, u64::saturating_mul);
                if bytes > LARGEST_RETURNS {
                    return Err(format!(
                        "its return buffer takes {bytes} bytes, and the simulator has {LARGEST_RETURNS}"
                    ));
                }
                (memory.map("the return buffer", RETURNS, &vec![0; bytes as usize]))
                    .map_err(|error| error.to_string())?;
                dispatch = dispatch.bind(slot, index, RETURNS..RETURNS + bytes, binding.stride());
                uncached(index)
            }
            _ => continue,
        };
        dispatch = dispatch.register(register, value);
    }
    Ok(dispatch)
}
