//! Writes a relocatable ELF file.

use ::object::write::elf::{FileHeader, Rel, SectionHeader, Sym, Writer};
use ::object::{Endianness, elf};

use crate::description::device::{Isa, Processor};

pub(crate) const ELFOSABI_AMDGPU_MESA3D: elf::OsAbi = elf::OsAbi(66);
/// The type of the symbol of a kernel that begins with a header.
pub(crate) const KERNEL_SYMBOL: elf::SymbolType =
    elf::SymbolType(super::elf::STT_AMDGPU_HSA_KERNEL);

/// The contents of an object file.
pub(crate) struct ElfFile<'a> {
    pub processor: Processor,
    pub os_abi: elf::OsAbi,
    pub sections: Vec<ElfSection<'a>>,
    /// The local ones must come first.
    pub symbols: Vec<ElfSymbol<'a>>,
}

pub(crate) struct ElfSection<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
    /// The size of a section that has no bytes in the file, such as `.bss`.
    pub zeros: Option<u64>,
    pub flags: elf::SectionFlags,
    pub align: u64,
    /// Their addends are stored in place.
    pub relocations: Vec<ElfRelocation>,
}

pub(crate) struct ElfSymbol<'a> {
    pub name: &'a str,
    pub info: elf::SymbolInfo,
    /// An index into the sections; `None` if it is undefined.
    pub section: Option<usize>,
    pub offset: u64,
    pub size: u64,
}

pub(crate) struct ElfRelocation {
    pub offset: u64,
    pub kind: u32,
    /// An index into the symbols.
    pub symbol: usize,
}

#[cfg(feature = "_llvm")]
impl<'a> ElfSymbol<'a> {
    /// A symbol that is defined.
    pub fn new(
        name: &'a str,
        info: elf::SymbolInfo,
        section: usize,
        bytes: std::ops::Range<usize>,
    ) -> Self {
        Self {
            name,
            info,
            section: Some(section),
            offset: bytes.start as u64,
            size: bytes.len() as u64,
        }
    }
}

impl<'a> ElfSection<'a> {
    /// A section that is not loaded.
    pub fn new(name: &'a str, bytes: &'a [u8], align: u64) -> Self {
        Self {
            name,
            bytes,
            zeros: None,
            flags: elf::SectionFlags(0),
            align,
            relocations: Vec::new(),
        }
    }
}

impl ElfFile<'_> {
    pub fn write(&self) -> ::object::write::Result<Vec<u8>> {
        let relocated =
            || (self.sections.iter().enumerate()).filter(|it| !it.1.relocations.is_empty());
        let table_names: Vec<_> = relocated().map(|it| format!(".rel{}", it.1.name)).collect();

        let mut file = Vec::new();
        let is_64 = self.processor.chip().isa() == Isa::Gcn;
        let mut writer = Writer::new(Endianness::Little, is_64, &mut file);
        writer.reserve_file_header();
        let mut sections = Vec::new();
        for section in &self.sections {
            let name = writer.add_section_name(section.name.as_bytes());
            let offset = writer.reserve(section.bytes.len() as u64, section.align);
            sections.push((writer.reserve_section_index(), name, offset));
        }
        let mut tables = Vec::new();
        for ((_, section), name) in relocated().zip(&table_names) {
            writer.reserve_section_index();
            let name = writer.add_section_name(name.as_bytes());
            let count = section.relocations.len();
            tables.push((name, writer.reserve_relocations(count, false)));
        }
        writer.reserve_null_symbol_index();
        let mut names = Vec::new();
        for symbol in &self.symbols {
            writer.reserve_symbol_index(symbol.section.map(|it| sections[it].0));
            names
                .push((!symbol.name.is_empty()).then(|| writer.add_string(symbol.name.as_bytes())));
        }
        writer.require_strtab();
        let symtab = writer.reserve_symtab_section_index();
        writer.reserve_symtab();
        writer.reserve_strtab_section_index();
        writer.reserve_strtab()?;
        writer.reserve_shstrtab_section_index();
        writer.reserve_shstrtab()?;
        writer.reserve_section_headers();

        writer.write_file_header(&FileHeader {
            os_abi: self.os_abi,
            abi_version: 0,
            e_type: elf::ET_REL,
            e_machine: elf::EM_AMDGPU,
            e_entry: 0,
            e_flags: elf::FileFlags(self.processor.elf_machine().into()),
        })?;
        for section in &self.sections {
            writer.write_align(section.align);
            writer.write(section.bytes);
        }
        for (_, section) in relocated() {
            writer.write_align_relocation();
            for it in &section.relocations {
                let entry = Rel {
                    r_offset: it.offset,
                    r_sym: it.symbol as u32 + 1,
                    r_type: elf::RelocationType(it.kind),
                    r_addend: 0,
                };
                writer.write_relocation(false, &entry);
            }
        }
        writer.write_null_symbol();
        for (symbol, name) in self.symbols.iter().zip(names) {
            writer.write_symbol(&Sym {
                section: symbol.section.map(|it| sections[it].0.0),
                st_name: writer.string_offset(name),
                st_info: symbol.info,
                st_value: symbol.offset,
                st_size: symbol.size,
                st_other: elf::SymbolOther(0),
                st_shndx: elf::SHN_UNDEF,
            });
        }
        writer.write_strtab();
        writer.write_shstrtab();
        writer.write_null_section_header();
        for (section, &(_, name, sh_offset)) in self.sections.iter().zip(&sections) {
            writer.write_section_header(&SectionHeader {
                sh_name: writer.section_name_offset(Some(name)),
                sh_type: section.zeros.map_or(elf::SHT_PROGBITS, |_| elf::SHT_NOBITS),
                sh_flags: section.flags,
                sh_offset,
                sh_size: section.zeros.unwrap_or(section.bytes.len() as u64),
                sh_addralign: section.align,
                ..SectionHeader::default()
            });
        }
        for ((index, section), (name, offset)) in relocated().zip(tables) {
            let (target, count) = (sections[index].0, section.relocations.len());
            writer.write_relocation_section_header(name, target, symtab, offset, count, false);
        }
        let is_local = |it: &&ElfSymbol| it.info.st_bind() == elf::STB_LOCAL;
        writer.write_symtab_section_header(1 + self.symbols.iter().filter(is_local).count() as u32);
        writer.write_strtab_section_header();
        writer.write_shstrtab_section_header();
        Ok(file)
    }
}
