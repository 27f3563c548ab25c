//! Values that are filled in once all labels are known, and the relocations that remain.

use crate::description::device::parse_error::Quoted;
use crate::isa::assembler::error::{Result, fail};
use crate::isa::assembler::expression::{Base, Value};
use crate::isa::assembler::output::{Output, Place, SymbolKind, TEXT};
use crate::isa::assembler::scanner::Scanner;

/// How the text names an ELF type of relocation. The numbers are from LLVM's AMDGPUUsage.
pub(crate) struct RelocationName {
    pub kind: u32,
    pub name: &'static str,
    pub suffix: &'static str,
}

const fn named(kind: u32, name: &'static str, suffix: &'static str) -> RelocationName {
    RelocationName { kind, name, suffix }
}

const ABS64: u32 = 3;
const ABS32: u32 = 6;

pub(crate) const RELOCATIONS: [RelocationName; 11] = [
    named(1, "R_AMDGPU_ABS32_LO", "@abs32@lo"),
    named(2, "R_AMDGPU_ABS32_HI", "@abs32@hi"),
    named(ABS64, "R_AMDGPU_ABS64", ""),
    named(4, "R_AMDGPU_REL32", ""),
    named(5, "R_AMDGPU_REL64", "@rel64"),
    named(ABS32, "R_AMDGPU_ABS32", ""),
    named(7, "R_AMDGPU_GOTPCREL", "@gotpcrel"),
    named(8, "R_AMDGPU_GOTPCREL32_LO", "@gotpcrel32@lo"),
    named(9, "R_AMDGPU_GOTPCREL32_HI", "@gotpcrel32@hi"),
    named(10, "R_AMDGPU_REL32_LO", "@rel32@lo"),
    named(11, "R_AMDGPU_REL32_HI", "@rel32@hi"),
];

/// Bytes that wait for an expression, which is read again at the end.
#[derive(Clone, Copy)]
pub(crate) struct Fixup {
    pub offset: usize,
    /// The offset that `.` stands for.
    pub dot: usize,
    /// Where the text has the expression.
    pub at: usize,
    pub kind: FixupKind,
}

#[derive(Clone, Copy)]
pub(crate) enum FixupKind {
    /// A number of this many bytes.
    Data(usize),
    /// The distance of a GCN branch.
    Branch,
    /// The relocation of this type that `.reloc` asks for.
    Stated(u32),
}

/// Its addend is stored in place.
#[cfg_attr(not(feature = "inspect"), allow(dead_code))]
pub(crate) struct Relocation {
    pub offset: usize,
    pub kind: u32,
    pub target: Target,
    pub at: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Target {
    Section(usize),
    Symbol(usize),
}

/// The bytes of a number, which may be signed or not.
pub(crate) fn fitted(number: i64, width: usize, at: usize) -> Result<[u8; 8]> {
    if width < 8 && !(-1 << (8 * width - 1)..1 << (8 * width)).contains(&number) {
        fail!(at, "{number} does not fit in {} bits", 8 * width);
    }
    Ok(number.to_le_bytes())
}

impl Output<'_> {
    /// Notes that the bytes at `ahead` of the current place wait for the expression at `at`.
    pub fn defer(&mut self, ahead: usize, kind: FixupKind, at: usize) {
        let dot = self.here().offset;
        let offset = dot + ahead;
        self.section().fixups.push(Fixup {
            offset,
            dot,
            at,
            kind,
        });
    }

    pub fn resolve_fixups(&mut self) -> Result<()> {
        for section in 0..self.sections.len() {
            self.current = section;
            for fixup in core::mem::take(&mut self.section().fixups) {
                self.dot = Some(Place {
                    section,
                    offset: fixup.dot,
                });
                let value = self.expression(&mut Scanner::new(self.source, fixup.at))?;
                self.resolve(fixup, value)?;
            }
        }
        Ok(())
    }

    fn resolve(&mut self, fixup: Fixup, value: Value) -> Result<()> {
        let Fixup { offset, at, .. } = fixup;
        let (number, width) = match fixup.kind {
            FixupKind::Branch => (self.distance(fixup, value)?, 2),
            FixupKind::Data(width) if value.base.is_none() => (value.number, width),
            FixupKind::Data(width) => match self.place_of(value) {
                // Where the loader does not link, an address is an offset in `.text`.
                Some((TEXT, address)) if !self.chip.processor().abi().data().links => {
                    (address, width)
                }
                _ if width < 4 => fail!(at, "an address does not fit in {} bits", 8 * width),
                _ => {
                    let kind = value
                        .relocation
                        .unwrap_or(if width == 8 { ABS64 } else { ABS32 });
                    (self.relocate(fixup, kind, value)?, width)
                }
            },
            FixupKind::Stated(kind) => {
                let rule = self.chip.processor().abi().data().relocation(kind);
                let width = rule.map_or(4, |it| it.bytes);
                (self.relocate(fixup, kind, value)?, width)
            }
        };
        let bytes = fitted(number, width, at)?;
        match self.section().bytes.get_mut(offset..offset + width) {
            Some(place) => place.copy_from_slice(&bytes[..width]),
            None => fail!(at, "the relocation lies outside its section"),
        }
        Ok(())
    }

    fn distance(&self, fixup: Fixup, target: Value) -> Result<i64> {
        let bytes = match (self.place_of(target), target.base) {
            (Some((section, offset)), _) if section == self.current => {
                offset.wrapping_sub(fixup.offset as i64 + 4)
            }
            (Some(_), _) => fail!(fixup.at, "the target is in another section"),
            (None, Some(Base::Symbol(index))) => {
                fail!(
                    fixup.at,
                    "{} is not defined",
                    Quoted(&self.symbols[index].name)
                )
            }
            _ => fail!(fixup.at, "expected a label"),
        };
        match i16::try_from(bytes / 4) {
            Ok(words) if bytes % 4 == 0 => Ok(words.into()),
            _ => fail!(
                fixup.at,
                "a branch cannot go {bytes} bytes; it reaches whole words within 128 KiB"
            ),
        }
    }

    /// Adds a relocation and returns its addend. As in LLVM, the target of one in an operand is
    /// the section of a local symbol.
    fn relocate(&mut self, fixup: Fixup, kind: u32, value: Value) -> Result<i64> {
        let Fixup { offset, at, .. } = fixup;
        let is_stated = matches!(fixup.kind, FixupKind::Stated(_));
        let named = match value.base {
            Some(Base::Symbol(index)) => Some((index, &self.symbols[index])),
            Some(Base::Unresolved(at)) => fail!(
                at,
                "an address can only have a number added, or one of its section subtracted"
            ),
            _ => None,
        };
        let (target, addend) = match (named, self.place_of(value)) {
            (Some((index, it)), Some(_))
                if it.is_global
                    || is_stated && (it.kind != SymbolKind::Label || !it.is_temporary()) =>
            {
                (Target::Symbol(index), value.number)
            }
            (_, Some((section, offset))) => (Target::Section(section), offset),
            (Some((index, it)), None) if it.value.is_none() => {
                let from_driver = self.chip.processor().abi().data().driver_symbols;
                match self.section_named(&it.name) {
                    Some(section) => (Target::Section(section), value.number),
                    None if it.is_global || from_driver.contains(&&*it.name) => {
                        (Target::Symbol(index), value.number)
                    }
                    None => fail!(
                        at,
                        "{} is not defined; `.globl` declares a symbol of another object",
                        Quoted(&it.name)
                    ),
                }
            }
            _ => fail!(at, "expected an address"),
        };
        self.section().relocations.push(Relocation {
            offset,
            kind,
            target,
            at,
        });
        Ok(addend)
    }
}
