//! Writes the ELF object. `.text` has the kernels, since Mesa reads its start as a header, and then the
//! other functions. Addresses are left to the loader, as relocations with their addends in place.

use std::ops::Range;

use ::object::elf;

use super::encode::FunctionCode;
use super::function::{KernelResources, Symbol};
use crate::back::debug_line::{self, Sequence};
use crate::back::ir::error::CodegenError;
use crate::description::device::Chip;
use crate::description::generated::abi::{EntryValue, RegisterBank};
use crate::isa::gcn::Special;
use crate::isa::generated::gcn_names::{FILE_SCALAR, FILE_VECTOR};
use crate::object::header::{self, KernelHeader};
use crate::object::writer::{
    ELFOSABI_AMDGPU_MESA3D, ElfFile, ElfRelocation, ElfSection, ElfSymbol, KERNEL_SYMBOL,
};
use crate::object::{config, description};

/// All that goes into an object.
#[derive(Default)]
pub(crate) struct ObjectParts {
    /// In any order.
    pub functions: Vec<FunctionCode>,
    pub constant_data: Variables,
    /// With any of these the kernels need `writable_data`, and Clover refuses the object.
    pub writable_data: Variables,
    /// The section that describes the kernels to a runtime.
    pub description: Vec<u8>,
}

/// The contents of `.rodata`, or of `.data`.
#[derive(Default)]
pub(crate) struct Variables {
    pub bytes: Vec<u8>,
    pub alignment: u64,
    /// The name of each, and its range in the bytes.
    pub symbols: Vec<(String, Range<usize>)>,
    /// The offset of each pointer of 64 bits, and the symbol and offset at which it points. Clover's
    /// loader and ours both fill these in, whatever the offset's sign.
    pub pointers: Vec<(usize, Symbol, i64)>,
}

const TEXT: usize = 0;

/// `.text`, and the records of `.AMDGPU.config` in its order.
#[derive(Default)]
struct Text {
    bytes: Vec<u8>,
    config: Vec<u8>,
    /// For each function, the range of its symbol, which includes a kernel's header.
    ranges: Vec<Range<usize>>,
}

impl ObjectParts {
    pub fn write(&self, chip: Chip) -> Result<Vec<u8>, CodegenError> {
        let (processor, text) = (chip.processor(), self.text(chip)?);
        let abi = processor.abi().data();
        let data = self.data_sections(abi.table_section);
        let (symbols, index_of) = self.symbols(&text, &data);
        let relocation = |offset: usize, (bytes, first, relative), symbol| {
            let mut rules = abi.relocations.iter().rev();
            let rule =
                rules.find(|it| (it.bytes, it.first, it.relative) == (bytes, first, relative));
            ElfRelocation {
                offset: offset as u64,
                kind: rule.expect("td/abi.td has these relocations").kind,
                symbol: index_of(symbol),
            }
        };

        let (mut relocations, mut sequences) = (Vec::new(), Vec::new());
        for (code, range) in self.functions.iter().zip(&text.ranges) {
            let start = range.end - code.bytes.len();
            relocations.extend(code.fixups.iter().map(|it| {
                let half = (4, 32 * u32::from(it.is_high), true);
                relocation(start + it.offset, half, it.symbol)
            }));
            sequences.push(Sequence {
                code: start..range.end,
                lines: &code.lines,
                locations: &code.locations,
            });
        }
        relocations.sort_by_key(|it| it.offset);
        sequences.sort_by_key(|it| it.code.start);
        let mut sections = vec![ElfSection {
            flags: elf::SHF_ALLOC | elf::SHF_EXECINSTR,
            relocations,
            ..ElfSection::new(".text", &text.bytes, abi.code_alignment)
        }];
        for section in &data {
            let pointers = section.variables.pointers.iter();
            let pointers = pointers.map(|it| relocation(it.0, (8, 0, false), it.1));
            sections.push(section.to_elf(pointers.collect()));
        }
        if self.functions.iter().any(|it| it.kernel.is_some()) {
            sections.push(ElfSection::new(config::SECTION, &text.config, 4));
            sections.push(ElfSection::new(description::SECTION, &self.description, 4));
        }
        let lines = debug_line::sections(processor, &sequences)?;
        sections.extend(lines.iter().map(|it| ElfSection::new(it.0, &it.1, 1)));
        let file = ElfFile {
            processor,
            os_abi: ELFOSABI_AMDGPU_MESA3D,
            sections,
            symbols,
        };
        (file.write()).map_err(|error| CodegenError::Object(error.to_string()))
    }

    /// The index and code of each kernel, or of each other function.
    fn of_kind(&self, is_kernel: bool) -> impl Iterator<Item = (usize, &FunctionCode)> {
        let all = self.functions.iter().enumerate();
        all.filter(move |it| it.1.kernel.is_some() == is_kernel)
    }

    fn text(&self, chip: Chip) -> Result<Text, CodegenError> {
        let alignment = chip.processor().abi().data().code_alignment as usize;
        let mut text = Text {
            ranges: vec![0..0; self.functions.len()],
            ..Text::default()
        };
        for (index, code) in self.of_kind(true).chain(self.of_kind(false)) {
            let mut start = text.bytes.len();
            let record = match &code.kernel {
                Some(resources) => {
                    let header = resources.header(chip)?;
                    let words = header.words(chip);
                    start = start.next_multiple_of(alignment);
                    text.bytes.resize(start, 0);
                    text.bytes
                        .extend(words.iter().flat_map(|it| it.to_le_bytes()));
                    header.record(&words, chip)
                }
                None => header::function_record(),
            };
            let record = record.into_iter().flatten();
            text.config.extend(record.flat_map(u32::to_le_bytes));
            text.bytes.extend(&code.bytes);
            text.ranges[index] = start..text.bytes.len();
        }
        Ok(text)
    }

    /// Those that have variables or that something refers to.
    fn data_sections(&self, constant_name: &'static str) -> Vec<DataSection<'_>> {
        let both = [
            (Symbol::ConstantData, constant_name, &self.constant_data),
            (Symbol::WritableData, ".data", &self.writable_data),
        ];
        let fixups = self.functions.iter().flat_map(|it| &it.fixups);
        let pointers = both.iter().flat_map(|it| &it.2.pointers);
        let used = fixups.map(|it| it.symbol).chain(pointers.map(|it| it.1));
        let present = both
            .iter()
            .filter(|it| !it.2.bytes.is_empty() || used.clone().any(|used| used == it.0));
        present
            .map(|it| DataSection::new(it.0, it.1, it.2))
            .collect()
    }

    /// The symbols, of which only the kernels are global, and the index of each target of a relocation.
    fn symbols<'a>(
        &'a self,
        text: &Text,
        data: &[DataSection<'a>],
    ) -> (Vec<ElfSymbol<'a>>, impl Fn(Symbol) -> usize + use<>) {
        let local = |kind| elf::SymbolInfo::new(elf::STB_LOCAL, kind);
        let (mut symbols, mut of_sections) = (Vec::new(), Vec::new());
        for (number, section) in (TEXT + 1..).zip(data) {
            of_sections.push((section.symbol, symbols.len()));
            symbols.push(ElfSymbol::new("", local(elf::STT_SECTION), number, 0..0));
            symbols.extend(section.variables.symbols.iter().map(|(name, range)| {
                ElfSymbol::new(name, local(elf::STT_OBJECT), number, range.clone())
            }));
        }
        let mut of_functions = vec![0; self.functions.len()];
        for (index, code) in self.of_kind(false).chain(self.of_kind(true)) {
            let info = match code.kernel {
                Some(_) => elf::SymbolInfo::new(elf::STB_GLOBAL, KERNEL_SYMBOL),
                None => local(elf::STT_FUNC),
            };
            of_functions[index] = symbols.len();
            let range = text.ranges[index].clone();
            symbols.push(ElfSymbol::new(&code.name, info, TEXT, range));
        }
        let index_of = move |symbol| match symbol {
            Symbol::Function(index) => of_functions[index],
            _ => (of_sections.iter().find(|it| it.0 == symbol))
                .map(|it| it.1)
                .expect("a section that is referred to is written"),
        };
        (symbols, index_of)
    }
}

struct DataSection<'a> {
    symbol: Symbol,
    name: &'static str,
    variables: &'a Variables,
    /// With the addends of the pointers.
    bytes: Vec<u8>,
}

impl<'a> DataSection<'a> {
    fn new(symbol: Symbol, name: &'static str, variables: &'a Variables) -> Self {
        let mut bytes = variables.bytes.clone();
        for &(offset, _, addend) in &variables.pointers {
            bytes[offset..][..8].copy_from_slice(&addend.to_le_bytes());
        }
        Self {
            symbol,
            name,
            variables,
            bytes,
        }
    }

    fn to_elf(&self, relocations: Vec<ElfRelocation>) -> ElfSection<'_> {
        let is_writable = self.symbol == Symbol::WritableData;
        let alignment = self.variables.alignment.max(4);
        let mut section = ElfSection::new(self.name, &self.bytes, alignment);
        if is_writable && relocations.is_empty() && self.bytes.iter().all(|it| *it == 0) {
            section = ElfSection::new(".bss", &[], alignment);
            section.zeros = Some(self.bytes.len() as u64);
        }
        ElfSection {
            flags: match is_writable {
                true => elf::SHF_ALLOC | elf::SHF_WRITE,
                false => elf::SHF_ALLOC,
            },
            relocations,
            ..section
        }
    }
}

impl KernelResources {
    fn header(&self, chip: Chip) -> Result<KernelHeader<'_>, CodegenError> {
        let entry = self.entry_registers(chip);
        let filled = |bank| {
            let in_bank = entry.iter().filter(|it| it.bank() == bank);
            in_bank.map(|it| it.register() + it.words()).max()
        };
        let lowest_special =
            match self.uses_flat_scratch || self.entry.contains(&EntryValue::FlatScratch) {
                true => Special::FlatScratch,
                false => Special::Vcc,
            };
        let numbered = filled(RegisterBank::Sgpr).unwrap_or(0);
        let scalars =
            self.scalar_registers.max(numbered) + u32::from(lowest_special.data().reserves);
        let vectors = (self.vector_registers).max(filled(RegisterBank::Vgpr).unwrap_or(0));
        if scalars > FILE_SCALAR.count.into() || vectors > FILE_VECTOR.count.into() {
            return Err(CodegenError::Registers);
        }
        Ok(KernelHeader {
            entry: &self.entry,
            registers: vectors,
            scalar_registers: scalars,
            local_memory: self.local_bytes,
            scratch: self.scratch_bytes,
            has_dynamic_stack: self.has_dynamic_stack,
            argument_bytes: self.argument_bytes,
            float_mode: self.float_mode.unwrap_or(header::default_float_mode(chip)),
        })
    }
}
