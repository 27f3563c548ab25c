//! Writes the ELF object: the kernels and then the constant data in `.text`, with no relocations.

use ::object::elf;

use super::encode::KernelCode;
use crate::back::debug_line::{self, Sequence};
use crate::back::ir::error::CodegenError;
use crate::back::terascale::ir::CONSTANT_DATA_BASE;
use crate::description::abi::stated::StatedBits;
use crate::description::device::Processor;
use crate::description::device::shader::StageRegisters;
use crate::description::generated::abi::{
    GPRS, KILL_ENABLE, LOCAL_WORDS, RING_WORDS, STACK_ENTRIES,
};
use crate::object::writer::{ElfFile, ElfSection, ElfSymbol};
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

impl<'a> TextSymbol<'a> {
    fn to_elf(&self) -> ElfSymbol<'a> {
        let info = match self.is_kernel {
            true => elf::SymbolInfo::new(elf::STB_GLOBAL, elf::STT_FUNC),
            false => elf::SymbolInfo::new(elf::STB_LOCAL, elf::STT_OBJECT),
        };
        ElfSymbol::new(self.name, info, 0, self.bytes.clone())
    }
}

impl ObjectParts {
    pub fn write(&self, processor: Processor) -> Result<Vec<u8>, CodegenError> {
        let alignment = processor.abi().data().code_alignment;
        let (text, symbols) = self.text(alignment as usize);
        let has_scratch = self.kernels.iter().any(|it| it.1.uses_scratch());
        let records = self
            .kernels
            .iter()
            .flat_map(|it| record(processor, &it.1, has_scratch));
        let config: Vec<_> = records.collect();
        let mut sections = vec![ElfSection {
            flags: elf::SHF_ALLOC | elf::SHF_EXECINSTR,
            ..ElfSection::new(".text", &text, alignment)
        }];
        if !self.kernels.is_empty() {
            sections.push(ElfSection::new(config::SECTION, &config, 4));
        }
        if self.kernels.iter().any(|it| it.1.shader.is_none()) {
            sections.push(ElfSection::new(description::SECTION, &self.description, 4));
        }
        let kernels = symbols.iter().filter(|it| it.is_kernel).zip(&self.kernels);
        let sequences = kernels.map(|(symbol, (_, code))| Sequence {
            code: symbol.bytes.clone(),
            lines: &code.lines,
            locations: &code.locations,
        });
        let lines = debug_line::sections(processor, &Vec::from_iter(sequences))?;
        sections.extend(
            lines
                .iter()
                .map(|(name, bytes)| ElfSection::new(name, bytes, 1)),
        );
        let file = ElfFile {
            processor,
            os_abi: elf::ELFOSABI_NONE,
            sections,
            symbols: symbols.iter().map(TextSymbol::to_elf).collect(),
        };
        (file.write()).map_err(|error| CodegenError::Object(error.to_string()))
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

/// The record of a kernel or a shader in `.AMDGPU.config`: pairs of a register and its value. All records must have
/// one length, so if the object `has_scratch`, each has the scratch size.
fn record(
    processor: Processor,
    code: &KernelCode,
    has_scratch: bool,
) -> impl Iterator<Item = u8> + use<> {
    let register = |bits: StatedBits| bits.register.expect("TeraScale states it in a register");
    let (resources, second, ring) = match code.shader {
        Some(shader) => {
            let stage = StageRegisters::of(processor.encoding(), shader.is_pixel);
            let control = [register(KILL_ENABLE), KILL_ENABLE.set(0, code.kills.into())];
            (stage.resources, control, stage.ring)
        }
        None => {
            let local = [register(LOCAL_WORDS), code.local_bytes.div_ceil(4)];
            (register(GPRS), local, register(RING_WORDS))
        }
    };
    let used = STACK_ENTRIES.set(GPRS.set(0, code.registers), code.stack_entries);
    let words = [resources, used, second[0], second[1]];
    let scratch = has_scratch.then_some([ring, code.scratch_words]);
    (words.into_iter().chain(scratch.into_iter().flatten())).flat_map(u32::to_le_bytes)
}
