//! Patches the resource usage that LLVM has recorded in an object, and in its listing.

use std::collections::HashMap;

use ::object::read::elf::{ElfFile64, FileHeader, Rel, SectionHeader, Sym};
use ::object::{LittleEndian, SymbolIndex, elf};

use crate::description::abi::stated::StatedBits;
use crate::description::generated::abi as bits;
use crate::object::compiled::CompiledObject;
use crate::object::config;
use crate::object::kernel::Kernel;
use crate::object::wire::word_at;

pub(super) struct ObjectEditor<'a> {
    object: &'a CompiledObject,
    bytes: Vec<u8>,
}

impl<'a> ObjectEditor<'a> {
    pub fn new(object: &'a CompiledObject) -> Self {
        let bytes = object.elf().to_vec();
        Self { object, bytes }
    }

    /// The patched bytes; `None` if nothing has changed.
    pub fn finish(self) -> Option<Vec<u8>> {
        (self.bytes != self.object.elf()).then_some(self.bytes)
    }

    /// Sets `field` wherever the kernel has it: in its header, its config record, both or neither.
    pub fn set(&mut self, kernel: &Kernel, field: StatedBits, value: u32) {
        let in_header =
            (kernel.header.as_ref()).and_then(|it| Some(it.range.start + field.header?));
        let in_record = (kernel.record.as_ref())
            .and_then(|it| Some(it.range.start + config::place_in_record(it, field)?));
        for place in in_header.into_iter().chain(in_record) {
            self.update(place, |word| field.set(word, value));
        }
    }

    fn update(&mut self, place: usize, change: impl FnOnce(u32) -> u32) {
        if let Some(word) = word_at(&self.bytes, place) {
            self.bytes[place..][..4].copy_from_slice(&change(word).to_le_bytes());
        }
    }

    /// Applies the relocations of debug sections, which Mesa refuses, and disables their relocation
    /// sections. The loaded sections are taken to be contiguous from address 0. If this fails, the check
    /// against the loader's rules reports the object.
    pub fn resolve_unloaded_relocations(&mut self) -> Option<()> {
        let (data, endian) = (self.object.elf(), LittleEndian);
        let file = ElfFile64::<LittleEndian>::parse(data).ok()?;
        let (sections, symbols) = (file.elf_section_table(), file.elf_symbol_table());
        let (mut addresses, mut end) = (HashMap::new(), 0u64);
        for (index, header) in sections.enumerate() {
            if header.sh_flags(endian).contains(elf::SHF_ALLOC)
                && header.sh_type(endian) != elf::SHT_NOTE
            {
                let address = end.next_multiple_of(header.sh_addralign(endian).max(1));
                addresses.insert(index, address);
                end = address + header.sh_size(endian);
            }
        }
        for (index, header) in sections.enumerate() {
            let target = header.info_link(endian);
            let Some((entries, _)) = header
                .rel(endian, data)
                .ok()?
                .filter(|_| !addresses.contains_key(&target))
            else {
                continue;
            };
            let start = sections.section(target).ok()?.sh_offset(endian);
            for entry in entries {
                let number = SymbolIndex(entry.r_sym(endian) as usize);
                let symbol = symbols.symbol(number).ok()?;
                let home = symbols.symbol_section(endian, symbol, number).ok()?;
                let base = home.and_then(|it| addresses.get(&it)).unwrap_or(&0);
                // Debug sections hold absolute addresses, whose upper halves stay 0.
                let address = (base + symbol.st_value(endian)) as u32;
                self.update((start + entry.r_offset(endian)) as usize, |addend| {
                    addend.wrapping_add(address)
                });
            }
            let size = size_of_val(header);
            let place = file.elf_header().e_shoff(endian) as usize + index.0 * size;
            self.bytes[place..][..size].fill(0);
        }
        Some(())
    }
}

/// The fields that an [`ObjectEditor`] may have changed and that a listing's kernel header shows.
const LISTED: [StatedBits; 5] = [
    bits::VGPR_GRANULES,
    bits::SGPR_GRANULES,
    bits::LOCAL_GRANULES,
    bits::PRIVATE_BYTES,
    bits::LOCAL_BYTES,
];

/// LLVM's listing of `object`, with the directives for registers and memory updated to match the object.
pub(super) fn patch_listing(listing: &[u8], object: &CompiledObject) -> Vec<u8> {
    let mut headers = object.kernels().iter().filter(|it| it.header().is_some());
    let mut words = object
        .linkage
        .config
        .as_chunks()
        .0
        .iter()
        .map(|&it| u32::from_le_bytes(it));
    let (mut kernel, mut in_config, mut patched) = (None, false, Vec::new());
    for line in listing.split_inclusive(|&byte| byte == b'\n') {
        let text = String::from_utf8_lossy(line);
        let mut parts = text.split_whitespace();
        let first = parts.next().unwrap_or_default();
        let new = match first {
            ".long" if in_config => words.next().map(|word| format!("\t.long\t{word}\n")),
            ".section" | ".text" => {
                in_config = parts
                    .next()
                    .is_some_and(|it| it.starts_with(config::SECTION));
                None
            }
            ".amd_kernel_code_t" | ".end_amd_kernel_code_t" => {
                kernel = if first.starts_with(".end") {
                    None
                } else {
                    headers.next()
                };
                None
            }
            _ => (LISTED.iter().find(|field| field.key == Some(first)))
                .and_then(|&field| kernel?.stated(field))
                .map(|value| format!("\t\t{first} = {value}\n")),
        };
        patched.extend_from_slice(new.as_ref().map_or(line, String::as_bytes));
    }
    patched
}
