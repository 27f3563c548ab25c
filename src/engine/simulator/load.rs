//! Putting an object in memory, as Mesa's loaders do.

use super::memory::Memory;
use crate::description::abi::convention::Convention;
use crate::object::{CompiledObject, Relocation};

/// Unused addresses between neighbours, so that a stray access hits nothing.
const GAP: u64 = 64 << 10;

/// No device has so much memory for a program.
const MAX_SECTION_BYTES: u64 = 1 << 30;

/// Hands out addresses, from the bottom up.
pub(super) struct Placer(pub(super) u64);

impl Placer {
    pub(super) fn take(&mut self, size: usize) -> u64 {
        let address = self.0;
        self.0 = (address + size as u64 + GAP).next_multiple_of(GAP);
        address
    }
}

/// Maps the object's sections, and gives the address of each. `symbols` are those of the driver.
pub(super) fn sections(
    object: &CompiledObject,
    memory: &mut Memory,
    placer: &mut Placer,
    symbols: &[(&str, u32)],
) -> Result<Vec<u64>, String> {
    let sections = object.sections();
    if sections
        .iter()
        .fold(0, |total: u64, it| total.saturating_add(it.size()))
        > MAX_SECTION_BYTES
    {
        return Err(format!(
            "its sections take more than {} GiB",
            MAX_SECTION_BYTES >> 30
        ));
    }
    let addresses: Vec<_> = sections
        .iter()
        .map(|it| placer.take(it.size() as usize))
        .collect();
    let convention = object.processor().abi().data();
    for (section, &address) in sections.iter().zip(&addresses) {
        let mut bytes = section.bytes().to_vec();
        // Loads take whole words, and up to sixteen of them at once.
        bytes.resize((section.size() as usize).next_multiple_of(64), 0);
        for relocation in section.relocations().iter().filter(|_| convention.links) {
            let own = relocation
                .target()
                .and_then(|(index, offset)| Some(addresses.get(index)?.wrapping_add(offset)));
            let drivers = symbols
                .iter()
                .find(|(name, _)| *name == relocation.symbol());
            let target = own.or(drivers.map(|&(_, value)| value.into()));
            let symbol = relocation.symbol().escape_debug();
            let target = target.ok_or_else(|| format!("the object leaves `{symbol}` undefined"))?;
            relocate(convention, &mut bytes, address, relocation, target).ok_or_else(|| {
                format!(
                    "no driver applies the relocation of type {} against `{symbol}`",
                    relocation.kind()
                )
            })?;
        }
        let name = format!("the section {}", section.name().escape_debug());
        let mapped = match section.is_writable() {
            true => memory.map(&name, address, &bytes),
            false => memory.map_read_only(&name, address, &bytes),
        };
        mapped.map_err(|error| error.to_string())?;
    }
    Ok(addresses)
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
