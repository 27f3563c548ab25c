//! The sections, symbols and relocations of an ELF file.

use std::collections::HashMap;
use std::sync::Arc;

use ::object::read::elf::{Crel, FileHeader, SectionHeader, SectionTable, Sym};
use ::object::{Endianness, FileKind, SectionIndex, elf};

use super::compiled::{CompiledObject, DataSymbol, Linkage};
use super::error::{InspectError, damaged};
use super::functions::{self, FunctionSymbol};
use super::section::{FileBytes, Function, Relocation, Section};
use super::{config, description};
use crate::description::device::Processor;

/// The symbol type of a kernel that begins with a header.
pub(super) const STT_AMDGPU_HSA_KERNEL: u8 = 10;

/// Names may overlap in the string table, so a small file could expand to gigabytes of them. This
/// limits their total length, relative to the file's.
const NAME_BYTES_FOR_EACH_BYTE: usize = 16;

pub(super) fn is_elf(bytes: &[u8]) -> bool {
    bytes.starts_with(&elf::ELFMAG)
}

pub(super) fn read(bytes: &[u8]) -> Result<CompiledObject, InspectError> {
    match FileKind::parse(bytes).map_err(damaged)? {
        FileKind::Elf32 => ElfReader::<elf::FileHeader32<Endianness>>::read(bytes),
        _ => ElfReader::<elf::FileHeader64<Endianness>>::read(bytes),
    }
}

/// The index of a loaded section, and an offset in it.
type SectionPlace = (usize, u64);

struct ElfReader<'a, Elf: FileHeader> {
    bytes: &'a [u8],
    endian: Elf::Endian,
    table: SectionTable<'a, Elf>,
    name_budget: usize,
    object: CompiledObject,
    /// For each loaded section, its index in `object` and its address.
    loaded: HashMap<SectionIndex, (usize, u64)>,
    /// The name and location of each symbol.
    symbols: Vec<(Arc<str>, Option<SectionPlace>)>,
    functions: Vec<FunctionSymbol>,
    descriptors: HashMap<String, FileBytes>,
}

impl<'a, Elf: FileHeader<Endian = Endianness>> ElfReader<'a, Elf> {
    fn read(bytes: &'a [u8]) -> Result<CompiledObject, InspectError> {
        let header = Elf::parse(bytes).map_err(damaged)?;
        let endian = header.endian().map_err(damaged)?;
        let processor = processor(header, endian)?;
        let mut reader = Self {
            bytes,
            endian,
            table: header.sections(endian, bytes).map_err(damaged)?,
            name_budget: bytes.len().saturating_mul(NAME_BYTES_FOR_EACH_BYTE),
            object: CompiledObject {
                processor,
                file: FileBytes::new(bytes),
                clover_offset: None,
                sections: Vec::new(),
                kernels: Vec::new(),
                functions: Vec::new(),
                function_names: Vec::new(),
                undefined_symbols: Vec::new(),
                linkage: Linkage::default(),
                #[cfg(feature = "isa")]
                gsh: Vec::new(),
            },
            loaded: HashMap::new(),
            symbols: Vec::new(),
            functions: Vec::new(),
            descriptors: HashMap::new(),
        };
        let named = reader.read_sections()?;
        reader.read_symbols()?;
        reader.read_relocations()?;

        let (mut object, abi) = (reader.object, processor.abi());
        object.linkage.text = object.sections.iter().position(|it| it.name == ".text");
        let config = named.get(config::SECTION);
        object.linkage.config = config.cloned().unwrap_or_default();
        let records = config.map(|section| config::records(section, abi));
        functions::classify(&mut object, reader.functions, records, &reader.descriptors)?;
        let described = named.get(description::SECTION).map_or(&[][..], |it| it);
        functions::describe(&mut object, description::read(described, abi)?);
        Ok(object)
    }

    fn name(&mut self, bytes: ::object::Result<&[u8]>) -> Result<String, InspectError> {
        let bytes = bytes.map_err(damaged)?;
        self.name_budget = (self.name_budget.checked_sub(bytes.len()))
            .ok_or_else(|| damaged("the total length of its names far exceeds the file's size"))?;
        Ok(String::from_utf8_lossy(bytes).into_owned())
    }

    /// Keeps the loaded sections, and returns the others by name.
    fn read_sections(&mut self) -> Result<HashMap<String, FileBytes>, InspectError> {
        let (endian, mut others) = (self.endian, HashMap::new());
        for (index, header) in self.table.enumerate() {
            let name = self.name(self.table.section_name(endian, header))?;
            let (offset, size) = header.file_range(endian).unwrap_or_default();
            let bytes = (self.object.file.part(offset, size))
                .ok_or_else(|| damaged("a section lies outside the file"))?;
            let (flags, address) = (header.sh_flags(endian), header.sh_addr(endian).into());
            self.object.linkage.is_linked |= address != 0;
            if !flags.contains(elf::SHF_ALLOC) || header.sh_type(endian) == elf::SHT_NOTE {
                others.entry(name).or_insert(bytes);
                continue;
            }
            self.loaded
                .insert(index, (self.object.sections.len(), address));
            self.object.sections.push(Section {
                name,
                bytes,
                size: header.sh_size(endian).into(),
                align: header.sh_addralign(endian).into().max(1),
                is_code: flags.contains(elf::SHF_EXECINSTR),
                is_writable: flags.contains(elf::SHF_WRITE),
                relocations: Vec::new(),
            });
        }
        Ok(others)
    }

    fn read_symbols(&mut self) -> Result<(), InspectError> {
        let endian = self.endian;
        let table = (self.table.symbols(endian, self.bytes, elf::SHT_SYMTAB)).map_err(damaged)?;
        let from_driver = self.object.processor.abi().data().driver_symbols;
        for (index, symbol) in table.enumerate() {
            let name = self.name(table.symbol_name(endian, symbol))?;
            let section = table
                .symbol_section(endian, symbol, index)
                .map_err(damaged)?;
            let place = section
                .and_then(|it| self.loaded.get(&it))
                .map(|&(index, address)| {
                    (index, symbol.st_value(endian).into().wrapping_sub(address))
                });
            let kind = symbol.st_type();
            let shown = match place {
                Some((index, _)) if kind == elf::STT_SECTION => {
                    let name = self.object.sections[index].name.clone();
                    self.name(Ok(name.as_bytes()))?.into()
                }
                _ => Arc::from(&*name),
            };
            self.symbols.push((shown, place));
            if symbol.is_undefined(endian) {
                if !name.is_empty() && !from_driver.contains(&&*name) {
                    self.object.undefined_symbols.push(name);
                }
                continue;
            }
            if symbol.st_bind() == elf::STB_GLOBAL {
                self.object.linkage.exported.push(name.clone());
            }
            let contents = || {
                let size = symbol.st_size(endian).into();
                let part = |(index, at): (usize, u64)| {
                    Some((index, at, self.object.sections[index].bytes.part(at, size)?))
                };
                (place.and_then(part)).ok_or_else(|| damaged("a symbol lies outside its section"))
            };
            let has_header = kind.0 == STT_AMDGPU_HSA_KERNEL;
            if section.is_some() && (kind == elf::STT_FUNC || has_header) {
                let (section, entry_offset, code) = contents()?;
                self.functions.push(FunctionSymbol {
                    function: Function {
                        name,
                        section,
                        entry_offset,
                        code,
                    },
                    has_header,
                    exported: !symbol.is_local(),
                });
                continue;
            } else if let Some(kernel) = name.strip_suffix(".kd").filter(|_| section.is_some()) {
                self.descriptors.insert(kernel.to_owned(), contents()?.2);
            }
            if let Some((section, offset)) = place.filter(|_| kind == elf::STT_OBJECT) {
                self.object.linkage.data_symbols.push(DataSymbol {
                    name,
                    section,
                    offset,
                    size: symbol.st_size(endian).into(),
                    is_global: !symbol.is_local(),
                });
            }
        }
        Ok(())
    }

    fn read_relocations(&mut self) -> Result<(), InspectError> {
        let (endian, bytes) = (self.endian, self.bytes);
        let mut room = bytes.len() / size_of::<Elf::Rel>();
        // Skip dynamic relocations, which name no section and use another symbol table.
        for header in self.table.iter().filter(|it| it.sh_info(endian) != 0) {
            let entries: Vec<_> = match header.rel(endian, bytes).map_err(damaged)? {
                Some((list, _)) => list.iter().map(|it| Crel::from_rel(it, endian)).collect(),
                None => match header.rela(endian, bytes).map_err(damaged)? {
                    Some((list, _)) => list
                        .iter()
                        .map(|it| Crel::from_rela(it, endian, false))
                        .collect(),
                    None => continue,
                },
            };
            room = (room.checked_sub(entries.len()))
                .ok_or_else(|| damaged("its relocations overlap"))?;
            let target = header.info_link(endian);
            let Some(&(index, address)) = self.loaded.get(&target) else {
                let target = self.table.section(target).map_err(damaged)?;
                let name = self.name(self.table.section_name(endian, target))?;
                self.object.linkage.relocated_unloaded.push(name);
                continue;
            };
            let section = &mut self.object.sections[index];
            for entry in entries {
                let offset = entry.r_offset.wrapping_sub(address);
                let (symbol, target) = (self.symbols.get(entry.r_sym as usize))
                    .filter(|_| offset < section.size)
                    .ok_or_else(|| damaged("a relocation has an invalid symbol or offset"))?;
                section.relocations.push(Relocation {
                    offset,
                    kind: entry.r_type.0,
                    symbol: symbol.clone(),
                    target: *target,
                    addend: (header.sh_type(endian) == elf::SHT_RELA).then_some(entry.r_addend),
                });
            }
        }
        Ok(())
    }
}

fn processor<Elf: FileHeader>(
    header: &Elf,
    endian: Elf::Endian,
) -> Result<Processor, InspectError> {
    let machine = header.e_machine(endian);
    if machine != elf::EM_AMDGPU {
        return Err(InspectError::ForeignMachine(machine.0));
    }
    let flag = header.e_flags(endian).0 as u8;
    Processor::all()
        .find(|it| it.elf_machine() == flag)
        .ok_or(InspectError::UnknownProcessor(flag))
}
