//! Directives: those of LLVM's assembler for data, sections and symbols, and ours for entry points.

use crate::isa::assembler::Stage;
use crate::isa::assembler::error::{Error, Result, fail};
use crate::isa::assembler::expression::Base;
use crate::isa::assembler::output::{Output, Place, SymbolKind};
use crate::isa::assembler::relocation::{Fixup, FixupKind, RELOCATIONS, fitted};
use crate::isa::assembler::scanner::{Scanner, is_float};

const LARGEST_ALIGNMENT: u32 = 1 << 16;

#[derive(Clone, Copy)]
pub(super) enum Directive {
    Data(usize),
    Float,
    /// With whether a NUL follows.
    Ascii(bool),
    Zero,
    Fill,
    /// With whether its operand is a logarithm, and the bytes of what it pads with.
    Align(bool, usize),
    Org,
    Set,
    Section,
    /// It is named like the section that it goes to.
    Switch,
    Global,
    Type,
    Size,
    Reloc,
    HsaKernel,
    Kernel,
    Shader,
    /// It describes an entry point, and is read by whoever writes the object.
    Annotation,
    /// It has no effect on a loaded object.
    Ignored,
}

use Directive::*;

const DIRECTIVES: &[(Directive, &[&str])] = &[
    (Data(4), &[".long", ".int", ".4byte"]),
    (Data(1), &[".byte"]),
    (Data(2), &[".short", ".2byte"]),
    (Data(8), &[".quad", ".8byte"]),
    (Float, &[".float"]),
    (Ascii(false), &[".ascii"]),
    (Ascii(true), &[".asciz", ".string"]),
    (Zero, &[".zero", ".space", ".skip"]),
    (Fill, &[".fill"]),
    (Align(true, 1), &[".p2align"]),
    (Align(true, 4), &[".p2alignl"]),
    (Align(false, 1), &[".balign", ".align"]),
    (Org, &[".org"]),
    (Set, &[".set", ".equ"]),
    (Section, &[".section"]),
    (Switch, &[".text", ".data", ".bss", ".rodata"]),
    (Global, &[".globl", ".global"]),
    (Type, &[".type"]),
    (Size, &[".size"]),
    (Reloc, &[".reloc"]),
    (HsaKernel, &[".amdgpu_hsa_kernel"]),
    (Kernel, &[".kernel"]),
    (Shader, &[".shader"]),
    (
        Ignored,
        &[
            ".file",
            ".ident",
            ".hidden",
            ".protected",
            ".local",
            ".amd_amdgpu_isa",
            ".amdgpu_lds",
            ".addrsig",
            ".addrsig_sym",
        ],
    ),
    (
        Annotation,
        &[
            ".argument",
            ".attributes",
            ".config",
            ".entry",
            ".float_mode",
            ".group_items",
            ".group_size",
            ".header",
            ".local_memory",
            ".needs",
            ".printf_format",
            ".prints",
            ".registers",
            ".scalar_registers",
            ".scratch",
            ".stack_entries",
            ".stack_size",
            ".unknown_arguments",
            ".unknown_qualifiers",
        ],
    ),
];

impl Directive {
    pub fn named(name: &str, at: usize) -> Result<Self> {
        let found = DIRECTIVES.iter().find(|it| it.1.contains(&name));
        let known = DIRECTIVES.iter().flat_map(|it| it.1).copied();
        Ok(found
            .ok_or_else(|| Error::unknown(at, "directive", name, known))?
            .0)
    }

    /// Whether the code before it is complete.
    pub fn ends_program(self) -> bool {
        matches!(self, Org | Section | Switch | Size | Kernel | Shader)
    }
}

impl<'a> Output<'a> {
    /// `start` is at the directive's name, and `scanner` after it.
    pub(super) fn directive(
        &mut self,
        directive: Directive,
        mut start: Scanner<'a>,
        scanner: &mut Scanner<'a>,
    ) -> Result<()> {
        let at = start.at;
        match directive {
            Data(_) | Float | Ascii(_) | Global => loop {
                self.item(directive, scanner)?;
                if !scanner.eat(",") {
                    break;
                }
            },
            Zero => {
                let count = self.constant(scanner, u32::MAX)?;
                let byte = self.optional(scanner, 0xff)?.unwrap_or(0);
                self.fill(count as usize, &[byte as u8], at)?;
            }
            Fill => {
                let count = self.constant(scanner, u32::MAX)? as usize;
                let width = self.optional(scanner, 8)?.unwrap_or(1) as usize;
                let value = u64::from(self.optional(scanner, u32::MAX)?.unwrap_or(0));
                if width > 0 {
                    let mut bytes = value.to_le_bytes();
                    bytes[..width].rotate_right(self.here().offset % width);
                    self.fill(count.saturating_mul(width), &bytes[..width], at)?;
                }
            }
            Align(is_logarithm, width) => {
                let bytes = match is_logarithm {
                    true => 1 << self.constant(scanner, LARGEST_ALIGNMENT.ilog2())?,
                    false => self.constant(scanner, LARGEST_ALIGNMENT)?,
                };
                if !bytes.is_power_of_two() {
                    fail!(at, "an alignment must be a power of two");
                }
                let pattern = self
                    .optional(scanner, u32::MAX >> (32 - 8 * width))?
                    .map(u32::to_le_bytes);
                self.align(bytes as usize, pattern.as_ref().map(|it| &it[..width]), at)?;
            }
            Org => {
                let (offset, here) = (self.constant(scanner, u32::MAX)?, self.here().offset);
                let Some(count) = (offset as usize).checked_sub(here) else {
                    fail!(
                        at,
                        "the section has already reached {here:#x}; move what follows, and change the code that has its address"
                    );
                };
                self.fill(count, &[0], at)?;
            }
            Set => {
                let name = scanner.name()?;
                scanner.expect(",")?;
                self.assign(name, scanner, at)?;
            }
            Section => self.enter_section(scanner)?,
            Switch => self.switch_to(start.symbol().into()),
            Type => {
                let index = self.symbol(scanner.name()?, at);
                scanner.expect(",")?;
                self.symbols[index].kind = match () {
                    () if scanner.eat_word("@function") => SymbolKind::Function,
                    () if scanner.eat_word("@object") => SymbolKind::Object,
                    () => return Err(scanner.expected("`@function` or `@object`")),
                };
            }
            HsaKernel => {
                let index = self.symbol(scanner.name()?, at);
                self.symbols[index].kind = SymbolKind::Kernel;
            }
            Size => {
                let index = self.symbol(scanner.name()?, at);
                scanner.expect(",")?;
                self.symbols[index].size = Some(self.constant(scanner, i32::MAX as u32)? as usize);
            }
            Reloc => self.state_relocation(scanner)?,
            Kernel => self.begin_entry(scanner.name()?, None, at)?,
            Shader => {
                let name = scanner.name()?;
                scanner.expect(",")?;
                let (word_at, word) = (scanner.at, scanner.word());
                let stage = Stage::ALL.into_iter().find(|it| it.name() == word);
                let unknown =
                    || Error::unknown(word_at, "stage", word, Stage::ALL.map(Stage::name));
                self.begin_entry(name, Some(stage.ok_or_else(unknown)?), at)?;
            }
            Annotation => {
                self.annotate(at);
                scanner.skip_rest()?;
            }
            Ignored => scanner.skip_rest()?,
        }
        Ok(())
    }

    pub(super) fn annotate(&mut self, at: usize) {
        let entry = self.entries.last_mut();
        entry
            .map_or(&mut self.preamble, |it| &mut it.annotations)
            .push(at);
    }

    pub(super) fn assign(
        &mut self,
        name: alloc::borrow::Cow<'a, str>,
        scanner: &mut Scanner<'a>,
        at: usize,
    ) -> Result<()> {
        let (start, value) = (scanner.at, self.expression(scanner)?);
        let value = match self.place_of(value) {
            Some((section, offset @ 0..0x8000_0000)) => {
                let offset = offset as usize;
                Base::Here(Place { section, offset }).into()
            }
            // LLVM sets symbols from later ones. Such a symbol is an error only where it is used.
            _ if value.base.is_some() => Base::Unresolved(start).into(),
            _ => value,
        };
        self.define(name, value, at).map(drop)
    }

    fn optional(&mut self, scanner: &mut Scanner<'a>, most: u32) -> Result<Option<u32>> {
        scanner
            .eat(",")
            .then(|| self.constant(scanner, most))
            .transpose()
    }

    /// One operand of a directive that takes a list.
    fn item(&mut self, directive: Directive, scanner: &mut Scanner<'a>) -> Result<()> {
        let start = *scanner;
        match directive {
            Data(width) => self.datum(width, scanner),
            Float => match scanner.until(b", \t").parse::<f32>() {
                Ok(float) => self.emit(&float.to_le_bytes(), start.at),
                Err(_) => Err(start.expected("a float")),
            },
            Ascii(has_end) => {
                let mut bytes = scanner.string()?;
                bytes.extend(has_end.then_some(0));
                self.emit(&bytes, start.at)
            }
            _ => {
                let index = self.symbol(scanner.name()?, start.at);
                self.symbols[index].is_global = true;
                Ok(())
            }
        }
    }

    pub fn datum(&mut self, width: usize, scanner: &mut Scanner<'a>) -> Result<()> {
        let at = scanner.at;
        if is_float({ *scanner }.numeral()) {
            fail!(at, "expected an integer; `.float` takes a float");
        }
        let value = self.expression(scanner)?;
        if value.base.is_some() {
            self.defer(0, FixupKind::Data(width), at);
        }
        self.emit(&fitted(value.number, width, at)?[..width], at)
    }

    fn enter_section(&mut self, scanner: &mut Scanner<'a>) -> Result<()> {
        let (at, count) = (scanner.at, self.sections.len());
        let name = match scanner.peek() {
            b'"' => scanner.name()?,
            _ => scanner.until(b", \t").into(),
        };
        if name.is_empty() || name.contains('\0') {
            fail!(at, "expected the name of a section");
        }
        self.switch_to(name);
        if scanner.eat(",") {
            let (flags, is_new) = (scanner.string()?, self.sections.len() > count);
            let has_no_bytes = scanner.eat(",") && scanner.eat_word("@nobits");
            if is_new {
                let section = self.section();
                section.is_loaded = flags.contains(&b'a');
                section.is_writable = flags.contains(&b'w');
                section.is_code = flags.contains(&b'x');
                section.zeros = has_no_bytes.then_some(0);
                section.align = 1;
            }
            // The rest concerns a linker.
            scanner.skip_rest()?;
        }
        Ok(())
    }

    fn state_relocation(&mut self, scanner: &mut Scanner<'a>) -> Result<()> {
        let (at, value) = (scanner.at, self.expression(scanner)?);
        let offset = match (self.place_of(value), value.base) {
            (Some((section, offset)), _) if section == self.current => offset,
            (_, None) => value.number,
            _ => fail!(at, "expected a place in this section"),
        };
        let Ok(offset @ 0..) = i32::try_from(offset) else {
            fail!(at, "the relocation lies outside its section");
        };
        scanner.expect(",")?;
        let kind = if scanner.peek().is_ascii_digit() {
            scanner.number(0xff)?
        } else {
            let (at, name) = (scanner.at, scanner.word());
            let unknown = || Error::unknown(at, "relocation", name, RELOCATIONS.map(|it| it.name));
            RELOCATIONS
                .iter()
                .find(|it| it.name == name)
                .ok_or_else(unknown)?
                .kind
        };
        scanner.expect(",")?;
        let fixup = Fixup {
            offset: offset as usize,
            dot: self.here().offset,
            at: scanner.at,
            kind: FixupKind::Stated(kind),
        };
        self.section().fixups.push(fixup);
        self.expression(scanner).map(drop)
    }
}
