//! Writes the ELF object: the kernels and then the constant data in `.text`, with no relocations.

use ::object::write::elf::{FileHeader, SectionHeader, Sym, Writer};
use ::object::{Endianness, elf};

use super::debug_line;
use super::encode::KernelCode;
use crate::back::ir::CONSTANT_DATA_BASE;
use crate::back::ir::error::CodegenError;
use crate::description::abi::stated::StatedBits;
use crate::description::device::Processor;
use crate::description::generated::abi::{GPRS, LOCAL_WORDS, RING_WORDS, STACK_ENTRIES};
use crate::object::{config, description};

/// The size of the widest fetch, so that no variable needs more fetches than it must.
const CONSTANT_DATA_ALIGNMENT: usize = 16;

/// All that goes into an object.
#[derive(Default)]
pub(crate) struct ObjectParts {
    pub kernels: Vec<(String, KernelCode)>,
    /// The bytes from [`CONSTANT_DATA_BASE`] on.
    pub constant_data: Vec<u8>,
    /// The name of each constant variable, and its range in those bytes.
    pub constant_symbols: Vec<(String, std::ops::Range<usize>)>,
    /// The section that describes the kernels to a runtime.
    pub description: Vec<u8>,
}

struct TextSymbol<'a> {
    name: &'a str,
    bytes: std::ops::Range<usize>,
    is_kernel: bool,
}

impl ObjectParts {
    pub fn write(&self, processor: Processor) -> Result<Vec<u8>, CodegenError> {
        let alignment = processor.abi().data().code_alignment;
        let (text, symbols) = self.text(alignment as usize);
        let has_scratch = self.kernels.iter().any(|it| it.1.uses_scratch());
        let records = self
            .kernels
            .iter()
            .flat_map(|it| record(&it.1, has_scratch));
        let config: Vec<_> = records.collect();
        let code = elf::SHF_ALLOC | elf::SHF_EXECINSTR;
        let plain = elf::SectionFlags(0);
        let mut sections = vec![(".text", &text[..], code, alignment)];
        if !self.kernels.is_empty() {
            sections.push((config::SECTION, &config, plain, 4));
            sections.push((description::SECTION, &self.description, plain, 4));
        }
        let starts = symbols
            .iter()
            .filter(|it| it.is_kernel)
            .map(|it| it.bytes.start);
        let placed: Vec<_> = starts.zip(self.kernels.iter().map(|it| &it.1)).collect();
        let lines =
            debug_line::sections(&placed).map_err(|it| CodegenError::Object(it.to_string()))?;
        sections.extend(
            lines
                .iter()
                .map(|(name, bytes)| (*name, &bytes[..], plain, 1)),
        );
        let written = write_file(processor, &sections, &symbols);
        written.map_err(|error| CodegenError::Object(error.to_string()))
    }

    /// The symbols of constant variables come first, since they are local.
    fn text(&self, alignment: usize) -> (Vec<u8>, Vec<TextSymbol<'_>>) {
        let (mut text, mut kernels, mut bases) = (Vec::new(), Vec::new(), Vec::new());
        for (name, code) in &self.kernels {
            let start = text.len().next_multiple_of(alignment);
            text.resize(start, 0);
            text.extend(&code.bytes);
            bases.extend(code.constant_data_fixups.iter().map(|it| start + it));
            kernels.push(TextSymbol {
                name,
                bytes: start..text.len(),
                is_kernel: true,
            });
        }
        let start = text.len().next_multiple_of(CONSTANT_DATA_ALIGNMENT);
        if !self.constant_data.is_empty() {
            text.resize(start, 0);
            text.extend(&self.constant_data);
            text.resize(text.len().next_multiple_of(4), 0);
        }
        let base = (start as u32)
            .wrapping_sub(CONSTANT_DATA_BASE)
            .to_le_bytes();
        for offset in bases {
            text[offset..][..base.len()].copy_from_slice(&base);
        }
        let constant_data = self
            .constant_symbols
            .iter()
            .map(|(name, bytes)| TextSymbol {
                name,
                bytes: start + bytes.start..start + bytes.end,
                is_kernel: false,
            });
        (text, constant_data.chain(kernels).collect())
    }
}

/// A kernel's record in `.AMDGPU.config`: pairs of a register and its value. All records must have
/// one length, so if the object `has_scratch`, each has the scratch size.
fn record(code: &KernelCode, has_scratch: bool) -> impl Iterator<Item = u8> + use<> {
    let register = |bits: StatedBits| bits.register.expect("TeraScale states it in a register");
    let words = [
        register(GPRS),
        STACK_ENTRIES.set(GPRS.set(0, code.registers), code.stack_entries),
        register(LOCAL_WORDS),
        code.local_bytes.div_ceil(4),
    ];
    let scratch = has_scratch.then(|| [register(RING_WORDS), code.scratch_words]);
    (words.into_iter().chain(scratch.into_iter().flatten())).flat_map(u32::to_le_bytes)
}

/// Each section is a name, contents, flags and an alignment. The symbols lie in the first.
fn write_file(
    processor: Processor,
    sections: &[(&str, &[u8], elf::SectionFlags, u64)],
    symbols: &[TextSymbol<'_>],
) -> ::object::write::Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut writer = Writer::new(Endianness::Little, false, &mut file);
    writer.reserve_file_header();
    let mut reserved = Vec::new();
    for &(name, bytes, _, alignment) in sections {
        let name = writer.add_section_name(name.as_bytes());
        let offset = writer.reserve(bytes.len() as u64, alignment);
        reserved.push((writer.reserve_section_index(), name, offset));
    }
    let text = reserved[0].0;
    writer.reserve_null_symbol_index();
    let mut names = Vec::new();
    for symbol in symbols {
        writer.reserve_symbol_index(Some(text));
        names.push(writer.add_string(symbol.name.as_bytes()));
    }
    writer.require_strtab();
    writer.reserve_symtab_section_index();
    writer.reserve_symtab();
    writer.reserve_strtab_section_index();
    writer.reserve_strtab()?;
    writer.reserve_shstrtab_section_index();
    writer.reserve_shstrtab()?;
    writer.reserve_section_headers();

    writer.write_file_header(&FileHeader {
        os_abi: elf::ELFOSABI_NONE,
        abi_version: 0,
        e_type: elf::ET_REL,
        e_machine: elf::EM_AMDGPU,
        e_entry: 0,
        e_flags: elf::FileFlags(processor.elf_machine().into()),
    })?;
    for &(_, bytes, _, alignment) in sections {
        writer.write_align(alignment);
        writer.write(bytes);
    }
    writer.write_null_symbol();
    for (symbol, name) in symbols.iter().zip(names) {
        let st_info = match symbol.is_kernel {
            true => elf::SymbolInfo::new(elf::STB_GLOBAL, elf::STT_FUNC),
            false => elf::SymbolInfo::new(elf::STB_LOCAL, elf::STT_OBJECT),
        };
        writer.write_symbol(&Sym {
            section: Some(text.0),
            st_name: writer.string_offset(Some(name)),
            st_info,
            st_value: symbol.bytes.start as u64,
            st_size: symbol.bytes.len() as u64,
            st_other: elf::SymbolOther(0),
            st_shndx: elf::SHN_UNDEF,
        });
    }
    writer.write_strtab();
    writer.write_shstrtab();
    writer.write_null_section_header();
    for (&(_, bytes, sh_flags, sh_addralign), (_, name, sh_offset)) in sections.iter().zip(reserved)
    {
        writer.write_section_header(&SectionHeader {
            sh_name: writer.section_name_offset(Some(name)),
            sh_type: elf::SHT_PROGBITS,
            sh_flags,
            sh_offset,
            sh_size: bytes.len() as u64,
            sh_addralign,
            ..SectionHeader::default()
        });
    }
    let locals = symbols.iter().filter(|it| !it.is_kernel).count();
    writer.write_symtab_section_header(1 + locals as u32);
    writer.write_strtab_section_header();
    writer.write_shstrtab_section_header();
    Ok(file)
}
