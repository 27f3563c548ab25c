//! Uploads an object's sections and applies its relocations, as Mesa's loaders do.

use super::allocations::Allocations;
use super::clover::scratch_descriptor;
use crate::description::abi::convention::Convention;
use crate::object::{CompiledObject, Relocation};
use crate::runtime::{BufferKind, DeviceError};

/// No device has this much memory for a program.
const MAX_SECTION_BYTES: u64 = 1 << 30;

/// A load takes whole words, and up to sixteen at once, so a section is padded to this.
const WIDEST_LOAD: u64 = 64;

/// Allocates one buffer for each section, in order.
pub(super) fn upload(
    object: &CompiledObject,
    allocations: &mut Allocations<'_>,
) -> Result<(), DeviceError> {
    let sections = object.sections();
    let sizes = sections.iter().map(|it| it.size());
    if sizes.fold(0, u64::saturating_add) > MAX_SECTION_BYTES {
        return Err(DeviceError::InvalidObject(format!(
            "its sections take more than {} GiB",
            MAX_SECTION_BYTES >> 30
        )));
    }
    let mut placed = Vec::new();
    for section in sections {
        let name = format!("the section {}", section.name().escape_debug());
        let kind = match section.is_writable() {
            true => BufferKind::Data,
            false => BufferKind::ReadOnly,
        };
        let size = section.size().next_multiple_of(WIDEST_LOAD);
        placed.push(allocations.allocate(&name, kind, size)?);
    }

    let abi = object.processor().abi();
    let convention = abi.data();
    // The driver's symbols are the descriptor's first words, which do not hold the element size.
    let descriptor = scratch_descriptor(abi, allocations.device.scratch_address(), 0);
    let resolve = |relocation: &Relocation| {
        let own = (relocation.target())
            .and_then(|(index, offset)| Some(placed.get(index)?.1.wrapping_add(offset)));
        let mut drivers = convention.driver_symbols.iter().zip(&descriptor);
        let drivers = drivers.find(|(name, _)| **name == relocation.symbol());
        own.or(drivers.map(|(_, &word)| word.into()))
    };
    for (section, &(buffer, address)) in sections.iter().zip(&placed) {
        let mut bytes = section.bytes().to_vec();
        bytes.resize(buffer.size() as usize, 0);
        for relocation in section.relocations().iter().filter(|_| convention.links) {
            let symbol = relocation.symbol().escape_debug();
            let target = resolve(relocation).ok_or_else(|| {
                DeviceError::InvalidObject(format!("the object leaves `{symbol}` undefined"))
            })?;
            relocate(convention, &mut bytes, address, relocation, target).ok_or_else(|| {
                DeviceError::InvalidObject(format!(
                    "no driver applies the relocation of type {} against `{symbol}`",
                    relocation.kind()
                ))
            })?;
        }
        allocations.device.write(buffer, 0, &bytes)?;
    }
    Ok(())
}

fn relocate(
    convention: &Convention,
    bytes: &mut [u8],
    base: u64,
    relocation: &Relocation,
    target: u64,
) -> Option<()> {
    let rule = convention.relocation(relocation.kind())?;
    let slot = bytes
        .get_mut(usize::try_from(relocation.offset()).ok()?..)?
        .get_mut(..rule.bytes)?;
    let in_place = match *slot {
        [a, b, c, d] => i32::from_le_bytes([a, b, c, d]).into(),
        _ => i64::from_le_bytes(slot.try_into().ok()?),
    };
    let absolute = target.wrapping_add_signed(relocation.addend().unwrap_or(in_place));
    let origin = if rule.relative {
        base + relocation.offset()
    } else {
        0
    };
    let value = absolute.wrapping_sub(origin) >> rule.first;
    slot.copy_from_slice(&value.to_le_bytes()[..rule.bytes]);
    Some(())
}
