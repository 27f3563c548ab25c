//! Assembles text into an object.
//!
//! This file makes the ELF file, and verifies it.
//! - `declaration`, `arguments`: what directives state about a kernel or shader. They are read here,
//!   and printed for listings.
//! - `state`: the header and register settings that follow from that.

mod arguments;
pub(super) mod declaration;
pub(super) mod state;

use std::collections::{BTreeMap, BTreeSet};

use ::object::elf;

use super::compiled::CompiledObject;
use super::machine_code::MachineCode;
use super::writer::{
    ELFOSABI_AMDGPU_MESA3D, ElfFile, ElfRelocation, ElfSection, ElfSymbol, KERNEL_SYMBOL,
};
use super::{config, description};
use crate::description::device::Isa;
use crate::isa::assembler::Assembler;
use crate::isa::assembler::error::{AssemblyError, Error, Result, fail};
use crate::isa::assembler::output::{Output, Place, Section, SymbolKind, TEXT};
use crate::isa::assembler::relocation::Target;
use declaration::Declaration;

impl Assembler {
    /// An ELF object with the kernels and shaders that `.kernel` and `.shader` declare.
    ///
    /// # Errors
    ///
    /// With the first mistake in the text, or the first rule that the code breaks.
    pub fn object(self, source: &str) -> std::result::Result<Vec<u8>, AssemblyError> {
        let object = self.read(source, self.header_bytes()).and_then(|output| {
            let declarations = Declaration::of_entries(&output)?;
            self.finish(output, declarations)
        });
        object.map_err(|it| it.located(source))
    }

    /// An object whose kernel `main` is this bare code. Its arguments are unknown, and it has all of a
    /// group's local memory.
    ///
    /// # Errors
    ///
    /// With the first rule that the code breaks. The error's place has no meaning.
    pub fn wrap_kernel(self, code: &[u8]) -> std::result::Result<Vec<u8>, AssemblyError> {
        let local = self.chip.local_memory_per_group();
        let source = format!(".kernel main\n.unknown_arguments\n.local_memory {local}");
        let object = self
            .read(&source, self.header_bytes())
            .and_then(|mut output| {
                output.emit(code, 0)?;
                output.entries[0].end = Some(output.here().offset);
                let declarations = Declaration::of_entries(&output)?;
                self.finish(output, declarations)
            });
        object.map_err(|it| it.located(&source))
    }

    fn header_bytes(self) -> usize {
        self.chip.processor().abi().data().header_bytes
    }

    fn finish(self, mut output: Output, declarations: Vec<Declaration>) -> Result<Vec<u8>> {
        let is_declared = output.symbols.iter().any(|it| it.kind != SymbolKind::Label);
        if let Some(&(_, at)) = output.sections[TEXT].statements.first()
            && output.entries.is_empty()
            && !is_declared
        {
            fail!(
                at,
                "an object needs `.kernel NAME` or `.shader NAME, STAGE` before its code; bare code needs neither"
            );
        }
        let has_scratch = declarations.iter().any(|it| it.scratch > 0);
        let mut records = BTreeMap::new();
        for (entry, declaration) in output.entries.iter().zip(&declarations) {
            let (header, record) = declaration.state(self.chip, has_scratch);
            let before = &mut output.sections[entry.start.section].bytes[..entry.start.offset];
            before[entry.start.offset - header.len()..].copy_from_slice(&header);
            records.insert(entry.start, record);
        }
        // Records have no names, so each function needs one to keep the order.
        let functions = output
            .symbols
            .iter()
            .filter(|it| it.kind == SymbolKind::Function && !it.is_temporary());
        for place in functions.filter_map(|it| it.place()) {
            records
                .entry(place)
                .or_insert_with(|| state::function_record(self.chip));
        }
        let words = records.values().flatten().flatten();
        let config: Vec<u8> = words.flat_map(|it| it.to_le_bytes()).collect();
        let descriptions: Vec<_> = declarations
            .into_iter()
            .filter_map(|it| it.description)
            .collect();
        let description = description::write(&descriptions);

        let (symbols, indices) = self.symbols(&output);
        let mut sections: Vec<_> = output
            .sections
            .iter()
            .map(|it| elf_section(it, &indices))
            .collect();
        if !output.entries.is_empty() {
            sections.push(ElfSection::new(config::SECTION, &config, 4));
            sections.push(ElfSection::new(description::SECTION, &description, 4));
        }
        let file = ElfFile {
            processor: self.chip.processor(),
            os_abi: if self.chip.isa() == Isa::Gcn {
                ELFOSABI_AMDGPU_MESA3D
            } else {
                elf::ELFOSABI_NONE
            },
            sections,
            symbols,
        };
        let bytes = file.write().map_err(|it| Error::new(0, it))?;
        self.check(&bytes, &output).map(|()| bytes)
    }

    /// The object's symbols, the local ones first, and the index of each target of a relocation.
    fn symbols<'a>(self, output: &'a Output) -> (Vec<ElfSymbol<'a>>, BTreeMap<Target, usize>) {
        let relocations = output.sections.iter().flat_map(|it| &it.relocations);
        let mut targets: BTreeSet<_> = relocations.map(|it| it.target).collect();
        let named = output
            .symbols
            .iter()
            .enumerate()
            .filter(|it| it.1.place().is_some() && !it.1.is_temporary());
        targets.extend(named.map(|it| Target::Symbol(it.0)));
        let is_global = |target: &Target| match *target {
            Target::Symbol(index) => {
                output.symbols[index].is_global || output.symbols[index].value.is_none()
            }
            Target::Section(_) => false,
        };
        let mut targets = Vec::from_iter(targets);
        // Mesa pairs the global symbols with the records, in the order of their code.
        targets.sort_by_key(|it| match *it {
            Target::Symbol(index) if is_global(it) => Some(output.symbols[index].place()),
            _ => None,
        });

        let entries: BTreeMap<_, _> = output.entries.iter().map(|it| (it.symbol, it)).collect();
        let typed = output
            .symbols
            .iter()
            .filter(|it| it.kind != SymbolKind::Label)
            .filter_map(|it| it.place());
        let header = |stage: Option<_>| stage.map_or(self.header_bytes(), |_| 0);
        let headers = entries.values().map(|it| Place {
            offset: it.start.offset - header(it.stage),
            ..it.start
        });
        let starts: BTreeSet<_> = typed.chain(headers).collect();
        let symbol = |target: &Target| {
            let bind = if is_global(target) {
                elf::STB_GLOBAL
            } else {
                elf::STB_LOCAL
            };
            let (name, kind, section, bytes) = match *target {
                Target::Section(section) => ("", elf::STT_SECTION, Some(section), 0..0),
                Target::Symbol(index) => {
                    let symbol = &output.symbols[index];
                    let (kind, bytes) = match (entries.get(&index), symbol.place(), symbol.kind) {
                        (Some(entry), ..) => {
                            let (code, header) = (output.range_of(entry), header(entry.stage));
                            let kind = if header > 0 {
                                KERNEL_SYMBOL
                            } else {
                                elf::STT_FUNC
                            };
                            (kind, code.start - header..code.end)
                        }
                        (_, None, _) => (elf::STT_NOTYPE, 0..0),
                        (_, Some(place), SymbolKind::Label) => {
                            (elf::STT_NOTYPE, place.offset..place.offset)
                        }
                        (_, Some(place), kind) => {
                            // Without `.size`, it goes up to the next.
                            let next = starts
                                .range(
                                    Place {
                                        offset: place.offset + 1,
                                        ..place
                                    }..,
                                )
                                .next();
                            let next = next
                                .filter(|it| it.section == place.section)
                                .map(|it| it.offset);
                            let end = symbol.size.map(|it| place.offset + it).or(next);
                            let kind = match kind {
                                SymbolKind::Function => elf::STT_FUNC,
                                SymbolKind::Kernel => KERNEL_SYMBOL,
                                _ => elf::STT_OBJECT,
                            };
                            (
                                kind,
                                place.offset..end.unwrap_or(output.sections[place.section].size()),
                            )
                        }
                    };
                    (
                        &*symbol.name,
                        kind,
                        symbol.place().map(|it| it.section),
                        bytes,
                    )
                }
            };
            ElfSymbol {
                name,
                info: elf::SymbolInfo::new(bind, kind),
                section,
                offset: bytes.start as u64,
                size: bytes.len() as u64,
            }
        };
        (
            targets.iter().map(symbol).collect(),
            targets.into_iter().zip(0..).collect(),
        )
    }

    /// Reads the object back, as its users will.
    fn check(self, bytes: &[u8], output: &Output) -> Result<()> {
        let unreadable = |error| {
            Error::new(
                0,
                format_args!("the symbols and sections make no valid object: {error}"),
            )
        };
        let object = CompiledObject::parse(bytes).map_err(unreadable)?;
        if self.verifies {
            for routine in MachineCode::of_object(&object, self.chip)
                .map_err(unreadable)?
                .routines()
            {
                let (name, offset) = routine.place().unwrap_or_default();
                let section = output.section_named(name).unwrap_or(TEXT);
                output.refuse(
                    Place {
                        section,
                        offset: offset as usize,
                    },
                    &routine.verify(),
                )?;
            }
        }
        Ok(())
    }
}

fn elf_section<'a>(section: &'a Section, symbols: &BTreeMap<Target, usize>) -> ElfSection<'a> {
    let flags = [
        (section.is_loaded, elf::SHF_ALLOC),
        (section.is_code, elf::SHF_EXECINSTR),
        (section.is_writable, elf::SHF_WRITE),
    ];
    let relocations = section.relocations.iter().map(|it| ElfRelocation {
        offset: it.offset as u64,
        kind: it.kind,
        symbol: symbols[&it.target],
    });
    ElfSection {
        zeros: section.zeros.map(|it| it as u64),
        flags: flags
            .iter()
            .filter(|it| it.0)
            .fold(elf::SectionFlags(0), |all, it| all | it.1),
        relocations: relocations.collect(),
        ..ElfSection::new(&section.name, &section.bytes, section.align as u64)
    }
}
