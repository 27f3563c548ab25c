//! A listing as text. All that is not an instruction or a label is a comment to LLVM's assembler.

use std::io::{self, Write};

use super::routine::{MachineCode, Routine};
use crate::isa::line::{Line, LineKind};
use crate::isa::text::{Text, hex_digits};

/// The listing is written in pieces of about this size.
const PIECE: usize = 64 << 10;
/// Where the comment starts, unless the text is longer.
const COMMENT_COLUMN: usize = 52;

impl MachineCode<'_> {
    /// Writes a line for each instruction, with its offset and, if `with_words`, its encoding. The
    /// text is written in large pieces as it is made, so `out` needs no buffer.
    ///
    /// # Errors
    ///
    /// With the first error of `out`.
    pub fn write_listing(&self, mut out: impl Write, with_words: bool) -> io::Result<()> {
        self.write_pieces(&mut out, with_words)
    }

    fn write_pieces(&self, out: &mut dyn Write, with_words: bool) -> io::Result<()> {
        let mut piece = Vec::with_capacity(2 * PIECE);
        for (index, routine) in self.routines().iter().enumerate() {
            if index > 0 {
                piece.push(b'\n');
            }
            heading(routine, &mut piece)?;
            let offset_digits = (routine.code().len() | 0x1000).ilog(16) as usize + 1;
            routine.disassemble(|line| {
                append(line, offset_digits.min(8), with_words, &mut piece);
                write_if_full(&mut piece, out)
            })?;
            write_if_full(&mut piece, out)?;
        }
        out.write_all(&piece)
    }
}

#[inline]
fn write_if_full(piece: &mut Vec<u8>, out: &mut dyn Write) -> io::Result<()> {
    if piece.len() >= PIECE {
        out.write_all(piece)?;
        piece.clear();
    }
    Ok(())
}

fn heading(routine: &Routine, piece: &mut Vec<u8>) -> io::Result<()> {
    let Some((section, offset)) = routine.place() else {
        return Ok(());
    };
    let is_plain = |name: &str| {
        let mut bytes = name.bytes();
        name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && bytes.all(|byte| byte.is_ascii_alphanumeric() || b"_.$".contains(&byte))
    };
    match routine.name() {
        Some(name) if is_plain(name) => write!(piece, "{name}: ")?,
        Some(name) => write!(piece, "{name:?}: ")?,
        None => {}
    }
    let (kind, size, section) = (routine.kind(), routine.code().len(), section.escape_debug());
    writeln!(piece, "; {kind}, {size} bytes at {section}+{offset:#x}")
}

#[inline]
fn append(line: &Line, offset_digits: usize, with_words: bool, piece: &mut Vec<u8>) {
    if matches!(line.kind(), LineKind::Label | LineKind::Clause) {
        piece.extend_from_slice(line.text.as_bytes());
        return piece.push(b'\n');
    }
    let start = piece.len();
    piece.extend_from_slice(b"    ");
    if let Some(group) = line.group() {
        group_and_slot(group, line.slot(), piece);
    }
    piece.extend_from_slice(line.text.as_bytes());
    // Copies of a fixed size that are then cut back are the quickest.
    let comment = piece.len().max(start + COMMENT_COLUMN - 1);
    piece.extend_from_slice(&[b' '; COMMENT_COLUMN]);
    piece.truncate(comment);
    piece.extend_from_slice(b" ; ");
    let offset = (line.offset() as u32) << (4 * (8 - offset_digits));
    piece.extend_from_slice(&hex_digits(offset));
    piece.truncate(comment + 3 + offset_digits);
    if with_words {
        piece.push(b':');
        for word in line.words() {
            piece.push(b' ');
            piece.extend_from_slice(&hex_digits(word));
        }
    }
    piece.push(b'\n');
}

fn group_and_slot(group: u32, slot: Option<char>, piece: &mut Vec<u8>) {
    let mut text = Text::new();
    let digits = group.max(1).ilog10() as u8 + 1;
    text.push_padded(b"    ", 4u8.saturating_sub(digits));
    text.decimal(group);
    match slot {
        Some(slot) => text.push_padded(&[b' ', slot as u8, b':', b' '], 4),
        None => text.push("    "),
    }
    piece.extend_from_slice(text.as_bytes());
}
