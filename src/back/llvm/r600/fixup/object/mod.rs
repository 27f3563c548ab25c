//! Applies the fix-ups of `code` to each kernel of an ELF object. A kernel may grow, so this moves the
//! later kernels and the constant data, and updates symbols and relocations.
//!
//! - `tests`: checks that the result computes what LLVM's code was meant to.
//! - `trace`: the symbolic execution that those tests use.

#[cfg(test)]
mod tests;
#[cfg(test)]
mod trace;

use std::collections::BTreeMap;
use std::ops::Range;

use object::elf::{self, FileHeader32, Rel32, SectionHeader32, Sym32};
use object::read::elf::{FileHeader, SectionHeader, Sym};
use object::{LittleEndian, pod};

use super::code::{fix_up_kernel, may_leave_arrays_uncounted};
use crate::description::abi::Need;
use crate::description::device::Encoding;
use crate::description::generated::abi::GPRS;
use crate::isa::terascale::program::PROGRAM_ALIGNMENT;
use crate::isa::terascale::tables::is_terascale;
use crate::object::compiled::CompiledObject;

const LE: LittleEndian = LittleEndian;

/// The object with its code and register counts fixed. `None` if there is nothing to fix, as on GCN. Bugs
/// without a workaround are left for the verifier. `array_registers` maps a kernel's name to the first
/// register after its private arrays.
pub(super) fn fix_up_object(
    object: &CompiledObject,
    array_registers: impl Fn(&str) -> u32,
) -> Option<Vec<u8>> {
    let encoding = Some(object.processor().encoding()).filter(|&it| is_terascale(it))?;
    let waits_for_writes = |code: &[u8]| {
        let mut kernels = object.kernels().iter();
        kernels.any(|it| it.needs().contains(&Need::UncachedReads) && it.code() == code)
    };
    let mut bytes = fix_up_code(encoding, object.elf(), waits_for_writes)
        .unwrap_or_else(|| object.elf().to_vec());
    for kernel in CompiledObject::parse(&bytes).ok()?.kernels() {
        let needed = array_registers(kernel.name());
        if needed > kernel.registers() && may_leave_arrays_uncounted(encoding, kernel.code()) {
            // The count is in the value of the record's first register.
            let word = bytes
                .get_mut(kernel.record.as_ref()?.range.start + 4..)?
                .first_chunk_mut()?;
            *word = GPRS
                .set(u32::from_le_bytes(*word), needed.min(GPRS.of(u32::MAX)))
                .to_le_bytes();
        }
    }
    (bytes != object.elf()).then_some(bytes)
}

/// `waits_for_writes` tells, from a kernel's code, whether it reads what it has written.
fn fix_up_code(
    encoding: Encoding,
    bytes: &[u8],
    waits_for_writes: impl Fn(&[u8]) -> bool,
) -> Option<Vec<u8>> {
    let mut file = EditedElf::read(bytes)?;
    let is_code = |it: &SectionHeader32<_>| it.sh_flags(LE).contains(elf::SHF_EXECINSTR);
    let mut changed = false;
    for section in 0..file.headers.len() {
        if is_code(&file.headers[section]) {
            let functions = file.functions(section)?;
            if let Some((code, moves)) = fix_up_section(
                encoding,
                &file.contents[section],
                &functions,
                &waits_for_writes,
            ) {
                file.contents[section] = code;
                file.relocate(section, &moves)?;
                changed = true;
            }
        }
    }
    changed.then(|| file.write())
}

/// How the contents of a code section have moved.
#[derive(Default)]
struct CodeMoves {
    /// From each of these old offsets on, everything has moved by this many bytes.
    shifts: BTreeMap<usize, usize>,
    /// The old end and the new size of each fixed function, by its old start.
    fixed: BTreeMap<usize, (usize, usize)>,
    /// The new offsets of each literal in those functions, by its old offset.
    literals: BTreeMap<usize, Vec<usize>>,
}

impl CodeMoves {
    fn shift_at(&self, old: usize) -> usize {
        self.shifts.range(..=old).next_back().map_or(0, |it| *it.1)
    }

    /// The new offsets of a word that has a relocation.
    fn places_of(&self, old: usize) -> Vec<usize> {
        match self.fixed.range(..=old).next_back() {
            Some((_, &(end, _))) if old < end => {
                self.literals.get(&old).cloned().unwrap_or_default()
            }
            _ => vec![old + self.shift_at(old)],
        }
    }
}

fn fix_up_section(
    encoding: Encoding,
    old: &[u8],
    functions: &[Range<usize>],
    waits_for_writes: impl Fn(&[u8]) -> bool,
) -> Option<(Vec<u8>, CodeMoves)> {
    let (mut new, mut moves, mut copied) = (Vec::new(), CodeMoves::default(), 0);
    for (index, function) in functions.iter().enumerate() {
        let code = old.get(function.clone())?;
        let Some(fixed) = fix_up_kernel(encoding, code, waits_for_writes(code)) else {
            continue;
        };
        new.extend(old.get(copied..function.start)?);
        let start = new.len();
        new.extend(&fixed.code);
        moves
            .fixed
            .insert(function.start, (function.end, fixed.code.len()));
        for (from, to) in fixed.literals {
            moves
                .literals
                .entry(function.start + from)
                .or_default()
                .push(start + to);
        }
        // The padding before the next function may be reused, but a table may directly follow the last one.
        let padded = function.end.next_multiple_of(PROGRAM_ALIGNMENT);
        copied = functions
            .get(index + 1)
            .map_or(function.end, |next| next.start.min(padded));
        if copied < old.len() {
            let needed = new
                .len()
                .saturating_sub(copied)
                .next_multiple_of(PROGRAM_ALIGNMENT);
            let shift = needed.max(moves.shift_at(copied));
            new.resize(copied + shift, 0);
            moves.shifts.insert(copied, shift);
        }
    }
    new.extend(old.get(copied..)?);
    (!moves.fixed.is_empty()).then_some((new, moves))
}

/// An ELF file with no segments, whose sections can change their sizes.
struct EditedElf {
    header: FileHeader32<LittleEndian>,
    headers: Vec<SectionHeader32<LittleEndian>>,
    contents: Vec<Vec<u8>>,
    symbol_table: usize,
}

impl EditedElf {
    fn read(bytes: &[u8]) -> Option<Self> {
        let header = FileHeader32::<LittleEndian>::parse(bytes).ok()?;
        let headers = header.section_headers(LE, bytes).ok()?;
        let contents = headers
            .iter()
            .map(|it| Some(it.data(LE, bytes).ok()?.to_vec()));
        Some(Self {
            header: *header,
            headers: headers.to_vec(),
            contents: contents.collect::<Option<_>>()?,
            symbol_table: headers
                .iter()
                .position(|it| it.sh_type(LE) == elf::SHT_SYMTAB)?,
        })
    }

    fn symbols(&self) -> Option<Vec<Sym32<LittleEndian>>> {
        Some(
            pod::slice_from_all_bytes(&self.contents[self.symbol_table])
                .ok()?
                .to_vec(),
        )
    }

    fn functions(&self, section: usize) -> Option<Vec<Range<usize>>> {
        let mut symbols = self.symbols()?;
        symbols.retain(|it| it.st_type() == elf::STT_FUNC && is_in(it, section));
        symbols.sort_by_key(|it| it.st_value(LE));
        symbols.dedup_by_key(|it| it.st_value(LE));
        let range = |it: &Sym32<_>| {
            let start = it.st_value(LE) as usize;
            start..start + it.st_size(LE) as usize
        };
        Some(symbols.iter().map(range).collect())
    }

    /// Updates the symbols and relocations of a section, and the addends that point into it.
    fn relocate(&mut self, section: usize, moves: &CodeMoves) -> Option<()> {
        let mut symbols = self.symbols()?;
        for symbol in symbols.iter_mut().filter(|it| is_in(it, section)) {
            let old = symbol.st_value(LE) as usize;
            if let Some(&(_, size)) = moves.fixed.get(&old).filter(|_| symbol.st_size(LE) != 0) {
                symbol.st_size.set(LE, size as u32);
            }
            symbol.st_value.set(LE, (old + moves.shift_at(old)) as u32);
        }
        self.contents[self.symbol_table] = pod::bytes_of_slice(&symbols).to_vec();
        for table in 0..self.headers.len() {
            if self.headers[table].sh_type(LE) != elf::SHT_REL {
                continue;
            }
            let patched = self.headers[table].sh_info(LE) as usize;
            let mut relocations: Vec<Rel32<_>> = pod::slice_from_all_bytes(&self.contents[table])
                .ok()?
                .to_vec();
            if patched == section {
                relocations = relocations.iter().flat_map(|it| moved(it, moves)).collect();
            }
            for relocation in &relocations {
                let symbol = symbols.get(relocation.r_sym(LE) as usize)?;
                if symbol.st_type() == elf::STT_SECTION && is_in(symbol, section) {
                    let place = self
                        .contents
                        .get_mut(patched)?
                        .get_mut(relocation.r_offset.get(LE) as usize..)?;
                    let place = place.first_chunk_mut()?;
                    let address = u32::from_le_bytes(*place);
                    // Code refers only to tables, which follow all code, whatever offset the addend
                    // includes.
                    let named = if patched == section {
                        usize::MAX
                    } else {
                        address as usize
                    };
                    *place = address
                        .wrapping_add(moves.shift_at(named) as u32)
                        .to_le_bytes();
                }
            }
            self.contents[table] = pod::bytes_of_slice(&relocations).to_vec();
        }
        Some(())
    }

    fn write(mut self) -> Vec<u8> {
        let mut file = vec![0; size_of_val(&self.header)];
        for (header, contents) in self.headers.iter_mut().zip(&self.contents).skip(1) {
            file.resize(
                file.len()
                    .next_multiple_of(header.sh_addralign(LE).max(1) as usize),
                0,
            );
            header.sh_offset.set(LE, file.len() as u32);
            if header.sh_type(LE) != elf::SHT_NOBITS {
                header.sh_size.set(LE, contents.len() as u32);
            }
            file.extend(contents);
        }
        file.resize(file.len().next_multiple_of(4), 0);
        self.header.e_shoff.set(LE, file.len() as u32);
        file.extend(pod::bytes_of_slice(&self.headers));
        file[..size_of_val(&self.header)].copy_from_slice(pod::bytes_of(&self.header));
        file
    }
}

fn is_in(symbol: &Sym32<LittleEndian>, section: usize) -> bool {
    usize::from(symbol.st_shndx(LE).0) == section
}

/// A copy of the relocation for each new offset of its word.
fn moved(
    relocation: &Rel32<LittleEndian>,
    moves: &CodeMoves,
) -> impl Iterator<Item = Rel32<LittleEndian>> + use<> {
    let mut relocation = *relocation;
    let places = moves.places_of(relocation.r_offset.get(LE) as usize);
    places.into_iter().map(move |place| {
        relocation.r_offset.set(LE, place as u32);
        relocation
    })
}
