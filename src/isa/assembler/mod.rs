//! The assembler's parts that both families share. Each family parses its own instructions.
//!
//! This file has [`Assembler`], and the loop over statements.
//! - `scanner`, `expression`: tokens and integer expressions.
//! - `directives`: data, sections and symbols.
//! - `output`, `relocation`: the result, and the values that are filled in last.
//! - `error`: errors, and their lines and columns.

mod directives;
pub(crate) mod error;
pub(crate) mod expression;
pub(crate) mod output;
pub(crate) mod relocation;
pub(crate) mod scanner;

use alloc::borrow::Cow;
use alloc::vec::Vec;

use crate::description::device::Chip;
use crate::isa::finding::StatedResources;
use crate::isa::set::InstructionSet;
use crate::isa::{gcn, terascale};
use directives::Directive;
use error::{AssemblyError, Result};
use output::{Output, Place, TEXT};
use scanner::Scanner;

/// `s_nop 0`, with which LLVM pads code.
pub(crate) const GCN_PADDING: [u8; 4] = 0xbf80_0000_u32.to_le_bytes();

/// What starts a statement that other assemblers must take for a comment.
pub(crate) const HIDDEN: &str = ";!";

/// The stage of the graphics pipeline that runs a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// A vertex shader.
    Vertex,
    /// A pixel shader.
    Pixel,
    /// A geometry shader.
    Geometry,
    /// The shader that copies a geometry shader's vertices out, as a vertex shader would.
    Copy,
}

impl Stage {
    pub(crate) const ALL: [Self; 4] = [Self::Vertex, Self::Pixel, Self::Geometry, Self::Copy];

    /// Its name in `.shader`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::Pixel => "pixel",
            Self::Geometry => "geometry",
            Self::Copy => "copy",
        }
    }
}

/// Turns text into machine code for one chip. docs/assembler.md has the syntax.
///
/// ```
/// use radeon_target::Chip;
/// use radeon_target::isa::Assembler;
///
/// let assembler = Assembler::new("tahiti".parse::<Chip>()?);
/// assert_eq!(assembler.code("s_endpgm")?, [0x00, 0x00, 0x81, 0xbf]);
///
/// let error = assembler.code("s_nop 0\nv_mov_b32 s0, v1").unwrap_err();
/// assert_eq!((error.line(), error.column()), (2, 11));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Assembler {
    pub(crate) chip: Chip,
    pub(crate) verifies: bool,
    pub(crate) stage: Option<Stage>,
}

/// A family's parser of instructions.
pub(crate) trait Syntax<'a> {
    /// Reads a statement that is no label or shared directive, or returns false if it is a
    /// directive that the family does not have.
    fn statement(&mut self, scanner: &mut Scanner<'a>, output: &mut Output<'a>) -> Result<bool>;

    /// `scanner` is after the label's colon.
    fn label(
        &mut self,
        name: Cow<'a, str>,
        at: usize,
        _scanner: &mut Scanner<'a>,
        output: &mut Output<'a>,
    ) -> Result<()> {
        output.label(name, at)
    }

    /// Emits what it has held back, before a directive emits more.
    fn flush(&mut self, _output: &mut Output<'a>) -> Result<()> {
        Ok(())
    }

    fn end_program(&mut self, _output: &mut Output<'a>) -> Result<()> {
        Ok(())
    }
}

impl Assembler {
    /// An assembler that verifies what it makes.
    pub fn new(chip: Chip) -> Self {
        Self {
            chip,
            verifies: true,
            stage: None,
        }
    }

    /// Sets whether code that breaks a rule of the verifier is an error.
    #[must_use]
    pub fn verify(self, verifies: bool) -> Self {
        Self { verifies, ..self }
    }

    /// Makes a text that has neither `.kernel` nor `.shader` a shader of this stage, named `main`.
    #[must_use]
    pub fn stage(self, stage: Stage) -> Self {
        let stage = Some(stage);
        Self { stage, ..self }
    }

    /// Bare code: the section `.text`, with no kernel headers.
    ///
    /// # Errors
    ///
    /// With the first mistake in the text, or the first rule that the code breaks. Bare code can
    /// have neither other sections nor relocations.
    pub fn code(self, source: &str) -> core::result::Result<Vec<u8>, AssemblyError> {
        self.bare(source).map_err(|it| it.located(source))
    }

    fn bare(self, source: &str) -> Result<Vec<u8>> {
        let mut output = self.read(source, 0)?;
        output.expect_bare()?;
        if self.verifies {
            let verify = |start, code: &[u8]| {
                let set = InstructionSet::from(self.chip);
                output.refuse(start, &set.verify(code, &StatedResources::default()))
            };
            let text = &output.sections[TEXT].bytes;
            if output.entries.is_empty() && !text.is_empty() {
                verify(
                    Place {
                        section: TEXT,
                        offset: 0,
                    },
                    text,
                )?;
            }
            for entry in &output.entries {
                verify(entry.start, output.code_of(entry))?;
            }
        }
        Ok(output.sections.swap_remove(TEXT).bytes)
    }

    pub(crate) fn read(self, source: &str, header_bytes: usize) -> Result<Output<'_>> {
        let mut output = Output::new(source, self.chip, header_bytes);
        let set = InstructionSet::from(self.chip);
        if set.is_gcn() {
            statements(gcn::parse::Parser::new(set.encoding()), &mut output)?;
        } else {
            statements(terascale::parse::Parser::new(set.encoding()), &mut output)?;
        }
        output.end_entry();
        output.resolve_fixups()?;
        output.check_sizes()?;
        if let (Some(stage), []) = (self.stage, &output.entries[..]) {
            output.adopt_text(stage)?;
        }
        Ok(output)
    }
}

fn statements<'a>(mut syntax: impl Syntax<'a>, output: &mut Output<'a>) -> Result<()> {
    let mut scanner = Scanner::new(output.source, 0);
    scanner.eat("\u{feff}");
    loop {
        line(&mut syntax, &mut scanner, output)?;
        if !scanner.next_line() {
            return syntax.end_program(output);
        }
    }
}

fn line<'a>(
    syntax: &mut impl Syntax<'a>,
    scanner: &mut Scanner<'a>,
    output: &mut Output<'a>,
) -> Result<()> {
    scanner.eat(HIDDEN);
    // A setting of a Wii U shader.
    if let Some(comment) = output.source[scanner.at..].strip_prefix(';')
        && let setting = comment.trim_start_matches([' ', '\t'])
        && setting.starts_with('$')
    {
        output.annotate(output.source.len() - setting.len());
    }
    while !scanner.at_end() && scanner.peek() != b'#' {
        let (start, mut after) = (*scanner, *scanner);
        let name = match after.peek() {
            b'"' => after.name()?,
            _ => after.symbol().into(),
        };
        if start.at != after.at && after.eat(":") {
            *scanner = after;
            syntax.label(name, start.at, scanner, output)?;
            continue;
        }
        if start.at != after.at && after.eat("=") {
            *scanner = after;
            syntax.flush(output)?;
            output.assign(name, scanner, start.at)?;
        } else if !syntax.statement(scanner, output)? {
            *scanner = after;
            let directive = Directive::named(&name, start.at)?;
            match directive.ends_program() {
                true => syntax.end_program(output)?,
                false => syntax.flush(output)?,
            }
            output.directive(directive, start, scanner)?;
        }
        return scanner.expect_end();
    }
    Ok(())
}
