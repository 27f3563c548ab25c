//! Putting an object in memory, as Mesa's loaders do.

use super::memory::Memory;
use crate::object::{CompiledObject, Relocation};

/// Unused addresses between neighbours, so that a stray access hits nothing.
const GAP: u64 = 64 << 10;

/// The ELF types of relocations, from LLVM's AMDGPUUsage.
const ABS32_LO: u32 = 1;
const ABS32_HI: u32 = 2;
const ABS64: u32 = 3;
const REL32: u32 = 4;
const REL64: u32 = 5;
const ABS32: u32 = 6;
const REL32_LO: u32 = 10;
const REL32_HI: u32 = 11;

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
    let links = object.processor().abi().data().links;
    for (section, &address) in sections.iter().zip(&addresses) {
        let mut bytes = section.bytes().to_vec();
        // Loads take whole words, and up to sixteen of them at once.
        bytes.resize((section.size() as usize).next_multiple_of(64), 0);
        for relocation in section.relocations().iter().filter(|_| links) {
            let own = relocation
                .target()
                .and_then(|(index, offset)| Some(addresses.get(index)?.wrapping_add(offset)));
            let drivers = symbols
                .iter()
                .find(|(name, _)| *name == relocation.symbol());
            let target = own.or(drivers.map(|&(_, value)| value.into()));
            let symbol = relocation.symbol().escape_debug();
            let target = target.ok_or_else(|| format!("the object leaves `{symbol}` undefined"))?;
            relocate(&mut bytes, address, relocation, target).ok_or_else(|| {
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

fn relocate(bytes: &mut [u8], base: u64, relocation: &Relocation, target: u64) -> Option<()> {
    let kind = relocation.kind();
    let width = if matches!(kind, ABS64 | REL64) { 8 } else { 4 };
    let slot = bytes
        .get_mut(usize::try_from(relocation.offset()).ok()?..)?
        .get_mut(..width)?;
    let in_place = match *slot {
        [a, b, c, d] => i32::from_le_bytes([a, b, c, d]).into(),
        _ => i64::from_le_bytes(slot.try_into().ok()?),
    };
    let absolute = target.wrapping_add_signed(relocation.addend().unwrap_or(in_place));
    let relative = absolute.wrapping_sub(base + relocation.offset());
    let value = match kind {
        ABS32 | ABS32_LO | ABS64 => absolute,
        ABS32_HI => absolute >> 32,
        REL32 | REL32_LO | REL64 => relative,
        REL32_HI => relative >> 32,
        _ => return None,
    };
    slot.copy_from_slice(&value.to_le_bytes()[..width]);
    Some(())
}
