//! The directives around the code in an object's listing, from which the assembler makes the object
//! again: sections, data, symbols, relocations, and each kernel's declaration.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;

use super::routine::Routine;
use crate::description::device::{Chip, Isa};
use crate::isa::assembler::relocation::RELOCATIONS;
use crate::isa::assembler::{GCN_PADDING, HIDDEN};
use crate::object::assembly::declaration::Declaration;
use crate::object::compiled::{CompiledObject, DataSymbol};
use crate::object::loader::resolves_correctly;
use crate::object::printf::PrintfFormat;
use crate::object::{Kernel, Relocation};

/// The bytes on a line of data.
const ROW: usize = 16;

/// A symbol as the assembler reads it.
pub(crate) struct Name<'a>(pub &'a str);

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = self
            .0
            .starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && self
                .0
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"_.$".contains(&byte));
        match is_plain {
            true => f.write_str(self.0),
            false => write!(f, "{:?}", self.0),
        }
    }
}

enum Mark<'a> {
    Symbol(&'a DataSymbol),
    Relocation(&'a Relocation),
}

pub(super) struct Outline<'a> {
    object: &'a CompiledObject,
    routines: &'a [Routine<'a>],
    chip: Chip,
    /// GCN listings hide these lines from `llvm-mc`, for which they stay a plain run of code.
    prefix: String,
    /// The name of each section, made unique.
    sections: Vec<String>,
    /// The data symbols of each section. One whose name is not unique is left out.
    symbols: Vec<Vec<&'a DataSymbol>>,
    is_unique: HashMap<&'a str, bool>,
    exported: HashSet<&'a str>,
    /// The indices of the routines that a relocation refers to by a label.
    labelled: HashSet<usize>,
    has_scratch: bool,
    formats: Arc<[PrintfFormat]>,
    /// How many sections have been begun, and how much of the last has been listed.
    begun: usize,
    done: usize,
    /// What is still to come in that section, the nearest last.
    marks: Vec<(usize, Mark<'a>)>,
}

impl<'a> Outline<'a> {
    pub fn new(object: &'a CompiledObject, routines: &'a [Routine<'a>], chip: Chip) -> Self {
        let mut is_unique = HashMap::new();
        let data_symbols = &object.linkage.data_symbols;
        for name in routines
            .iter()
            .filter_map(Routine::name)
            .chain(data_symbols.iter().map(|it| &*it.name))
        {
            is_unique
                .entry(name)
                .and_modify(|it| *it = false)
                .or_insert(true);
        }
        let mut symbols = vec![Vec::new(); object.sections().len()];
        for symbol in data_symbols.iter().filter(|it| is_unique[&*it.name]) {
            symbols[symbol.section].push(symbol);
        }
        let mut seen = HashSet::new();
        let sections =
            object
                .sections()
                .iter()
                .enumerate()
                .map(|(index, it)| match seen.insert(it.name()) {
                    true => it.name().into(),
                    false => format!("{}.{index}", it.name()),
                });
        let mut outline = Self {
            object,
            routines,
            chip,
            prefix: if chip.isa() == Isa::Gcn {
                format!("{HIDDEN} ")
            } else {
                String::new()
            },
            sections: sections.collect(),
            symbols,
            is_unique,
            exported: object.linkage.exported.iter().map(String::as_str).collect(),
            labelled: HashSet::new(),
            has_scratch: object.kernels().iter().any(|it| it.scratch() > 0),
            formats: Arc::default(),
            begun: 0,
            done: 0,
            marks: Vec::new(),
        };
        for (section, contents) in object.sections().iter().enumerate() {
            let targets = contents
                .relocations()
                .iter()
                .filter_map(|it| outline.target(section, it).2);
            let targets: Vec<_> = targets.collect();
            outline.labelled.extend(targets);
        }
        outline
    }

    fn line(&self, out: &mut dyn Write, text: impl fmt::Display) -> io::Result<()> {
        writeln!(out, "{}{text}", self.prefix)
    }

    /// All that precedes the heading of the routine with this index.
    pub fn before(&mut self, index: usize, out: &mut dyn Write) -> io::Result<()> {
        let routine = &self.routines[index];
        let name = Name(routine.name().unwrap_or_default());
        if let Some(shader) = self.object.gsh.get(index) {
            return shader.print(name, out);
        }
        let (section, offset) = routine.position();
        self.enter(section + 1, out)?;
        let kernel = routine
            .kernel()
            .filter(|it| it.header().is_some() || it.record.is_some());
        let start = offset - kernel.and_then(Kernel::header).map_or(0, <[u8]>::len);
        // These directives pad by themselves.
        let is_aligned = kernel.is_some() || self.chip.isa() != Isa::Gcn;
        let alignment = self.chip.processor().abi().data().code_alignment as usize;
        let gap = self.object.sections()[section]
            .bytes()
            .get(self.done..start)
            .unwrap_or_default();
        let is_gap = is_aligned
            && self.done.next_multiple_of(alignment) == start
            && self.next_mark() >= start;
        let is_filled = |with: [u8; 4]| is_gap && gap.chunks(4).all(|it| it == with);
        match (
            self.chip.isa() == Isa::Gcn,
            is_filled([0; 4]),
            is_filled(GCN_PADDING),
        ) {
            (true, _, true) | (false, true, _) => {}
            (false, _, true) => {
                let word = u32::from_le_bytes(GCN_PADDING);
                self.line(
                    out,
                    format_args!(".p2alignl {}, {word:#x}", alignment.ilog2()),
                )?;
            }
            _ => self.data(start, out)?,
        }
        self.done = offset;
        if let Some(kernel) = kernel {
            let declaration = Declaration::of(kernel, self.chip, self.has_scratch);
            match declaration.stage {
                Some(stage) => self.line(out, format_args!(".shader {name}, {}", stage.name()))?,
                None => self.line(out, format_args!(".kernel {name}"))?,
            }
            for line in declaration.lines(self.chip, &mut self.formats) {
                self.line(out, line)?;
            }
        } else {
            if is_aligned {
                self.line(out, ".program")?;
            }
            if let Some(name) = routine.name() {
                self.declare(name, "function", self.exported.contains(name), out)?;
            }
        }
        match self.labelled.contains(&index) {
            true => self.line(out, format_args!(".Lroutine{index}:")),
            false => Ok(()),
        }
    }

    /// Whether [`within`](Self::within) has nothing for a line that ends at this offset.
    #[inline(always)]
    pub fn has_nothing_before(&self, end: usize) -> bool {
        // On TeraScale a directive would end the group, so they wait for the routine's end.
        self.next_mark() >= self.done + end || self.prefix.is_empty()
    }

    /// All that precedes a line of a routine's code, which has these offsets in the routine.
    pub fn within(&mut self, start: usize, end: usize, out: &mut dyn Write) -> io::Result<()> {
        match self.has_nothing_before(end) {
            true => Ok(()),
            false => self.marks(self.done + start, self.done + end, out),
        }
    }

    pub fn after(&mut self, index: usize, out: &mut dyn Write) -> io::Result<()> {
        if !self.object.gsh.is_empty() {
            return Ok(());
        }
        let routine = &self.routines[index];
        self.done += routine.code().len();
        if let Some(name) = routine.name().map(Name) {
            self.line(out, format_args!(".size {name}, .-{name}"))?;
        }
        self.marks(self.done, self.done, out)
    }

    pub fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if !self.object.gsh.is_empty() {
            return Ok(());
        }
        self.enter(self.sections.len() + 1, out)?;
        let mut undefined = self
            .object
            .sections()
            .iter()
            .flat_map(|it| it.relocations())
            .filter(|it| it.target().is_none());
        let mut seen = HashSet::new();
        undefined.try_for_each(|it| match seen.insert(it.symbol()) {
            true => self.line(out, format_args!(".globl {}", Name(it.symbol()))),
            false => Ok(()),
        })
    }

    /// Finishes and begins sections until `count` have been begun.
    fn enter(&mut self, count: usize, out: &mut dyn Write) -> io::Result<()> {
        let sections = self.object.sections();
        while self.begun < count {
            if let Some(last) = self.begun.checked_sub(1) {
                self.data(sections[last].size() as usize, out)?;
                self.marks(self.done, usize::MAX, out)?;
            }
            let index = self.begun;
            (self.begun, self.done) = (index + 1, 0);
            let Some(section) = sections.get(index) else {
                break;
            };
            let flags = [
                (true, "a"),
                (section.is_writable(), "w"),
                (section.is_code(), "x"),
            ];
            let flags: String = flags.iter().filter(|it| it.0).map(|it| it.1).collect();
            let kind = if section.bytes().len() as u64 == section.size() {
                ""
            } else {
                ", @nobits"
            };
            if index > 0 || section.name() != ".text" {
                self.line(
                    out,
                    format_args!(".section {:?}, \"{flags}\"{kind}", self.sections[index]),
                )?;
            }
            let starts_aligned = self
                .routines
                .first()
                .is_some_and(|it| it.position().0 == index && it.kernel().is_some());
            if !starts_aligned {
                self.line(out, format_args!(".balign {}", section.align()))?;
            }
            // A loader that does not link leaves the right ones as they are.
            let links = self.chip.processor().abi().data().links;
            let relocations = section
                .relocations()
                .iter()
                .filter(|it| links || !resolves_correctly(self.object, it));
            self.marks = relocations
                .map(|it| (it.offset() as usize, Mark::Relocation(it)))
                .collect();
            self.marks.extend(
                self.symbols[index]
                    .iter()
                    .map(|it| (it.offset as usize, Mark::Symbol(it))),
            );
            self.marks.sort_by_key(|it| std::cmp::Reverse(it.0));
        }
        Ok(())
    }

    fn next_mark(&self) -> usize {
        self.marks.last().map_or(usize::MAX, |it| it.0)
    }

    /// Lists the section as data up to `end`.
    fn data(&mut self, end: usize, out: &mut dyn Write) -> io::Result<()> {
        let section = &self.object.sections()[self.begun - 1];
        let bytes = section.bytes();
        // TeraScale code has the addresses of its tables as plain numbers, so they must not move.
        let mut is_pinned = self.prefix.is_empty() && section.is_code();
        while self.done < end {
            if !is_pinned {
                self.marks(self.done, self.done + 1, out)?;
            }
            let stop = end.min(self.next_mark()).max(self.done);
            let run = bytes.get(self.done..stop);
            let zeros = run.map_or(stop - self.done, |it| {
                it.iter().take_while(|&&it| it == 0).count()
            });
            let row = run.map_or(&[][..], |it| &it[..it.len().min(ROW)]);
            self.done += if std::mem::take(&mut is_pinned) {
                let skipped = if self.done + zeros == self.next_mark() {
                    zeros
                } else {
                    zeros / 4 * 4
                };
                self.line(out, format_args!(".org {:#x}", self.done + skipped))?;
                skipped
            } else if zeros >= ROW || run.is_none() {
                let zeros = if self.done + zeros == stop {
                    zeros
                } else {
                    zeros / 4 * 4
                };
                self.line(out, format_args!(".zero {zeros}"))
                    .map(|()| zeros)?
            } else if let (words @ [_, ..], _) = row.as_chunks() {
                let words: Vec<_> = words
                    .iter()
                    .map(|it| format!("{:#010x}", u32::from_le_bytes(*it)))
                    .collect();
                self.line(out, format_args!(".long {}", words.join(", ")))
                    .map(|()| 4 * words.len())?
            } else {
                let bytes: Vec<_> = row.iter().map(|it| format!("{it:#04x}")).collect();
                self.line(out, format_args!(".byte {}", bytes.join(", ")))
                    .map(|()| bytes.len())?
            };
        }
        Ok(())
    }

    /// Lists the marks before `end`, from the offset `dot`.
    #[cold]
    fn marks(&mut self, dot: usize, end: usize, out: &mut dyn Write) -> io::Result<()> {
        while let Some((offset, mark)) = self.marks.pop_if(|it| it.0 < end) {
            let place = Sum(".", (offset as i64).wrapping_sub(dot as i64));
            match mark {
                Mark::Symbol(symbol) => {
                    let name = Name(&symbol.name);
                    self.declare(&symbol.name, "object", symbol.is_global, out)?;
                    self.line(out, format_args!(".size {name}, {}", symbol.size))?;
                    match place.1 {
                        0 => self.line(out, format_args!("{name}:"))?,
                        _ => self.line(out, format_args!("{name} = {place}"))?,
                    }
                }
                Mark::Relocation(relocation) => {
                    let named = RELOCATIONS.iter().find(|it| it.kind == relocation.kind());
                    let kind =
                        named.map_or_else(|| relocation.kind().to_string(), |it| it.name.into());
                    let (base, addend, _) = self.target(self.begun - 1, relocation);
                    self.line(
                        out,
                        format_args!(".reloc {place}, {kind}, {}", Sum(&base, addend)),
                    )?;
                }
            }
        }
        Ok(())
    }

    fn declare(
        &self,
        name: &str,
        kind: &str,
        is_global: bool,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        if is_global {
            self.line(out, format_args!(".globl {}", Name(name)))?;
        }
        self.line(out, format_args!(".type {}, @{kind}", Name(name)))
    }

    /// A relocation's target as a name and an addend, and the routine whose label that name is. An
    /// address in code counts from its routine, so that it stays right when other code changes.
    fn target(&self, section: usize, relocation: &Relocation) -> (String, i64, Option<usize>) {
        let stored = self.object.sections()[section]
            .bytes()
            .get(relocation.offset() as usize..)
            .unwrap_or_default();
        let rule = self
            .chip
            .processor()
            .abi()
            .data()
            .relocation(relocation.kind());
        let addend = relocation
            .addend()
            .or_else(|| match rule.map_or(4, |it| it.bytes) {
                8 => stored.first_chunk().map(|it| i64::from_le_bytes(*it)),
                _ => stored
                    .first_chunk()
                    .map(|it| i32::from_le_bytes(*it).into()),
            });
        let (addend, name) = (addend.unwrap_or(0), relocation.symbol());
        let Some((section, offset)) = relocation
            .target()
            .filter(|_| self.is_unique.get(name) != Some(&true))
        else {
            return (Name(name).to_string(), addend, None);
        };
        let address = addend.wrapping_add(offset as i64);
        let after = self
            .routines
            .partition_point(|it| it.position() <= (section, address as usize));
        let holder = after.checked_sub(1).filter(|&index| {
            let (routine, (within, start)) =
                (&self.routines[index], self.routines[index].position());
            within == section
                && address as usize - start < routine.code().len()
                && !self.prefix.is_empty()
        });
        match holder {
            Some(index) => (
                format!(".Lroutine{index}"),
                address - self.routines[index].position().1 as i64,
                holder,
            ),
            None => (format!("{:?}", self.sections[section]), address, None),
        }
    }
}

struct Sum<'a>(&'a str, i64);

impl fmt::Display for Sum<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self(base, 0) => f.write_str(base),
            Self(base, addend) => write!(f, "{base}{addend:+}"),
        }
    }
}
