//! What the assembler has made so far: sections, symbols, and the kernels and shaders in them.
#![cfg_attr(not(feature = "inspect"), allow(dead_code))]

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ops::Range;

use crate::description::device::parse_error::Quoted;
use crate::description::device::{Chip, Isa};
use crate::isa::assembler::error::{Error, Result, fail};
use crate::isa::assembler::expression::{Base, Value};
use crate::isa::assembler::relocation::{Fixup, Relocation};
use crate::isa::assembler::{GCN_PADDING, Stage};
use crate::isa::finding::Finding;

/// The most bytes of padding, which are all that a short text can ask for in bulk.
const MOST_PADDING: usize = 16 << 20;
/// The index of `.text`.
pub(crate) const TEXT: usize = 0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub section: usize,
    pub offset: usize,
}

#[derive(Default)]
pub(crate) struct Section<'a> {
    pub name: Cow<'a, str>,
    pub bytes: Vec<u8>,
    /// The size of a section that holds only zeros, and so no bytes.
    pub zeros: Option<usize>,
    pub align: usize,
    pub is_loaded: bool,
    pub is_code: bool,
    pub is_writable: bool,
    pub fixups: Vec<Fixup>,
    pub relocations: Vec<Relocation>,
    /// The offset of each statement's bytes, and of its text. They are in order.
    pub statements: Vec<(usize, usize)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum SymbolKind {
    #[default]
    Label,
    Function,
    Object,
    /// A kernel whose header the text spells out.
    Kernel,
}

#[derive(Default)]
pub(crate) struct Symbol<'a> {
    pub name: Cow<'a, str>,
    /// A number, or a place as its base.
    pub value: Option<Value>,
    pub kind: SymbolKind,
    pub is_global: bool,
    pub size: Option<usize>,
    /// Where the text first names it.
    pub at: usize,
}

/// A kernel or shader.
pub(crate) struct Entry {
    pub symbol: usize,
    /// `None` for a kernel.
    pub stage: Option<Stage>,
    /// Its first instruction. A kernel's header lies before it.
    pub start: Place,
    pub end: Option<usize>,
    pub at: usize,
    /// Where the text has the directives and settings that describe it.
    pub annotations: Vec<usize>,
}

pub(crate) struct Output<'a> {
    pub source: &'a str,
    pub chip: Chip,
    /// The room to leave before each kernel.
    pub header_bytes: usize,
    pub sections: Vec<Section<'a>>,
    pub current: usize,
    pub symbols: Vec<Symbol<'a>>,
    pub entries: Vec<Entry>,
    /// The annotations before the first entry.
    pub preamble: Vec<usize>,
    /// What `.` means in an expression that is read a second time.
    pub dot: Option<Place>,
    /// Where the text has instructions that index registers, in order.
    pub indexed: Vec<usize>,
    section_names: BTreeMap<Cow<'a, str>, usize>,
    symbol_names: BTreeMap<Cow<'a, str>, usize>,
    padding: usize,
}

impl Symbol<'_> {
    pub fn place(&self) -> Option<Place> {
        match self.value?.base? {
            Base::Here(place) => Some(place),
            _ => None,
        }
    }

    /// Whether it is left out of an object's symbols.
    pub fn is_temporary(&self) -> bool {
        self.name.starts_with(".L")
    }
}

impl Section<'_> {
    pub fn size(&self) -> usize {
        self.bytes.len() + self.zeros.unwrap_or(0)
    }
}

impl<'a> Output<'a> {
    pub fn new(source: &'a str, chip: Chip, header_bytes: usize) -> Self {
        let mut output = Self {
            source,
            chip,
            header_bytes,
            sections: Vec::new(),
            current: TEXT,
            symbols: Vec::new(),
            entries: Vec::new(),
            preamble: Vec::new(),
            dot: None,
            indexed: Vec::new(),
            section_names: BTreeMap::new(),
            symbol_names: BTreeMap::new(),
            padding: 0,
        };
        output.switch_to(".text".into());
        output
    }

    #[inline]
    pub fn section(&mut self) -> &mut Section<'a> {
        &mut self.sections[self.current]
    }

    #[inline]
    pub fn here(&self) -> Place {
        Place {
            section: self.current,
            offset: self.sections[self.current].size(),
        }
    }

    pub fn section_named(&self, name: &str) -> Option<usize> {
        self.section_names.get(name).copied()
    }

    /// A new section gets the flags that its name usually has.
    pub fn switch_to(&mut self, name: Cow<'a, str>) {
        self.end_entry();
        let count = self.sections.len();
        self.current = *self.section_names.entry(name.clone()).or_insert(count);
        if self.current < count {
            return;
        }
        let is =
            |stem| (name.strip_prefix(stem)).is_some_and(|it| it.is_empty() || it.starts_with('.'));
        let (is_code, is_writable) = (is(".text"), is(".data") || is(".bss"));
        self.sections.push(Section {
            zeros: is(".bss").then_some(0),
            align: if is_code { 4 } else { 1 },
            is_loaded: is_code || is_writable || is(".rodata"),
            is_code,
            is_writable,
            name,
            ..Section::default()
        });
    }

    /// Appends the bytes of the statement at `at`.
    #[inline]
    pub fn emit(&mut self, bytes: &[u8], at: usize) -> Result<()> {
        let section = self.section();
        if section.zeros.is_some() {
            fail!(at, "this section holds only zeros; use `.zero`, or `.data`");
        }
        section.statements.push((section.bytes.len(), at));
        section.bytes.extend_from_slice(bytes);
        Ok(())
    }

    /// Appends `count` bytes, of `pattern` as it would lie if it were repeated from the start.
    pub fn fill(&mut self, count: usize, pattern: &[u8], at: usize) -> Result<()> {
        if let (Some(zeros), [0]) = (&mut self.section().zeros, pattern) {
            *zeros = zeros.saturating_add(count);
            if *zeros > i32::MAX as usize {
                fail!(at, "the section is larger than the limit of 2 GiB");
            }
            return Ok(());
        }
        self.spend_padding(count, at)?;
        self.emit(&[], at)?;
        let bytes = &mut self.section().bytes;
        let phase = bytes.len() % pattern.len();
        bytes.extend(pattern.iter().cycle().skip(phase).take(count));
        Ok(())
    }

    pub fn spend_padding(&mut self, count: usize, at: usize) -> Result<()> {
        self.padding = self.padding.saturating_add(count);
        if self.padding > MOST_PADDING {
            fail!(
                at,
                "the padding exceeds the limit of {} MiB",
                MOST_PADDING >> 20
            );
        }
        Ok(())
    }

    /// Pads to a multiple of `bytes`, by default as LLVM does.
    pub fn align(&mut self, bytes: usize, pattern: Option<&[u8]>, at: usize) -> Result<()> {
        let (is_gcn, section) = (self.chip.isa() == Isa::Gcn, self.section());
        let (size, is_code) = (section.size(), section.is_code);
        if bytes > section.align {
            // The file is padded too.
            section.align = bytes;
            self.spend_padding(bytes, at)?;
        }
        let count = size.next_multiple_of(bytes) - size;
        if pattern.is_none() && is_gcn && is_code {
            self.fill(count % 4, &[0], at)?;
            return self.fill(count / 4 * 4, &GCN_PADDING, at);
        }
        self.fill(count, pattern.unwrap_or(&[0]), at)
    }

    /// The index of the symbol with this name, which need not be defined yet.
    pub fn symbol(&mut self, name: Cow<'a, str>, at: usize) -> usize {
        *self.symbol_names.entry(name).or_insert_with_key(|name| {
            self.symbols.push(Symbol {
                name: name.clone(),
                at,
                ..Symbol::default()
            });
            self.symbols.len() - 1
        })
    }

    pub fn define(&mut self, name: Cow<'a, str>, value: Value, at: usize) -> Result<usize> {
        if name.is_empty() || name.contains('\0') {
            fail!(at, "a name can neither be empty nor hold a NUL");
        }
        let index = self.symbol(name, at);
        if self.symbols[index].value.replace(value).is_some() {
            fail!(at, "{} is defined twice", Quoted(&self.symbols[index].name));
        }
        Ok(index)
    }

    /// An entry's name may be repeated as a label.
    pub fn label(&mut self, name: Cow<'a, str>, at: usize) -> Result<()> {
        let is_repeated =
            |it: &Entry| it.start == self.here() && self.symbols[it.symbol].name == name;
        if !self.entries.last().is_some_and(is_repeated) {
            self.define(name, Base::Here(self.here()).into(), at)?;
        }
        Ok(())
    }

    pub fn begin_entry(
        &mut self,
        name: Cow<'a, str>,
        stage: Option<Stage>,
        at: usize,
    ) -> Result<()> {
        self.end_entry();
        if !self.section().is_code {
            fail!(at, "this section holds no code; go back to `.text`");
        }
        self.align(
            self.chip.processor().abi().data().code_alignment as usize,
            None,
            at,
        )?;
        if stage.is_none() {
            self.fill(self.header_bytes, &[0], at)?;
        }
        let symbol = self.define(name, Base::Here(self.here()).into(), at)?;
        self.symbols[symbol].is_global = true;
        self.entries.push(Entry {
            symbol,
            stage,
            start: self.here(),
            end: None,
            at,
            annotations: Vec::new(),
        });
        Ok(())
    }

    pub fn end_entry(&mut self) {
        if let Some(entry) = self.entries.last_mut() {
            entry
                .end
                .get_or_insert(self.sections[entry.start.section].size());
        }
    }

    /// Checks that `.text` is all there is.
    pub fn expect_bare(&self) -> Result<()> {
        if let Some(relocation) = self.sections[TEXT].relocations.first() {
            fail!(
                relocation.at,
                "only a loader knows this address; write an ELF object"
            );
        }
        let others = self.sections[TEXT + 1..].iter().filter(|it| it.is_loaded);
        match others.flat_map(|it| &it.statements).next() {
            Some(&(_, at)) => fail!(at, "this is outside `.text`; write an ELF object"),
            None => Ok(()),
        }
    }

    /// Makes all of `.text` a shader.
    pub fn adopt_text(&mut self, stage: Stage) -> Result<()> {
        let start = Place {
            section: TEXT,
            offset: 0,
        };
        let symbol = self.symbol("main".into(), 0);
        if self.symbols[symbol].place() != Some(start) {
            self.define(
                "main".into(),
                Base::Here(start).into(),
                self.symbols[symbol].at,
            )?;
        }
        self.symbols[symbol].is_global = true;
        self.sections[TEXT].align = self.chip.processor().abi().data().code_alignment as usize;
        self.entries.push(Entry {
            symbol,
            stage: Some(stage),
            start,
            end: Some(self.sections[TEXT].size()),
            at: 0,
            annotations: core::mem::take(&mut self.preamble),
        });
        Ok(())
    }

    /// Symbols must lie within their sections, and entries apart.
    pub fn check_sizes(&self) -> Result<()> {
        let mut limits = alloc::vec![None; self.symbols.len()];
        for entry in &self.entries {
            limits[entry.symbol] = entry.end;
        }
        for (symbol, limit) in self.symbols.iter().zip(limits) {
            if let Some(place) = symbol.place()
                && place.offset + symbol.size.unwrap_or(0)
                    > limit.unwrap_or(self.sections[place.section].size())
            {
                fail!(
                    symbol.at,
                    "{} goes past the end of its section or entry",
                    Quoted(&symbol.name)
                );
            }
        }
        Ok(())
    }

    /// The offsets of an entry's code in its section.
    pub fn range_of(&self, entry: &Entry) -> Range<usize> {
        let (start, size) = (entry.start.offset, self.symbols[entry.symbol].size);
        start..size.map(|it| start + it).or(entry.end).unwrap_or(start)
    }

    pub fn code_of(&self, entry: &Entry) -> &[u8] {
        &self.sections[entry.start.section].bytes[self.range_of(entry)]
    }

    /// Fails with the first finding in the code at `start`, at the statement that it comes from.
    pub fn refuse(&self, start: Place, findings: &[Finding]) -> Result<()> {
        let Some(finding) = findings.first() else {
            return Ok(());
        };
        let statements = &self.sections[start.section].statements;
        let after = statements.partition_point(|it| it.0 <= start.offset + finding.offset());
        let at = statements[..after].last().map_or(0, |it| it.1);
        Err(Error::new(at, finding.message()).with_rule(finding.rule()))
    }
}
