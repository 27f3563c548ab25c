//! Writes a disassembly as text. On GCN, everything but instructions and labels is a comment in
//! LLVM's assembler syntax.

use std::io::{self, Write};

use super::outline::{Name, Outline};
use super::routine::{MachineCode, Routine};
use crate::isa::line::{Line, LineKind};
use crate::isa::text::{Text, hex_digits};

/// The output buffer is flushed at about this size.
const FLUSH_SIZE: usize = 32 << 10;
/// An upper bound on a line without its encoding words, including what fixed-size copies overshoot.
const LONGEST_LINE: usize = 1024;
/// Few instructions have a longer text.
const USUAL_TEXT: usize = 64;
/// Where the comment starts, unless the text is longer.
const COMMENT_COLUMN: usize = 52;

impl MachineCode<'_> {
    /// Writes a line for each instruction, with its offset and, if `with_words`, its encoding. The
    /// listing of a whole object has directives too, so that it assembles to the same kernels.
    /// Output is buffered internally, so `out` needs no buffer.
    ///
    /// # Errors
    ///
    /// With the first error of `out`.
    pub fn write_listing(&self, mut out: impl Write, with_words: bool) -> io::Result<()> {
        self.write_buffered(&mut out, with_words)
    }

    fn write_buffered(&self, out: &mut dyn Write, with_words: bool) -> io::Result<()> {
        let mut buffer = OutputBuffer {
            bytes: vec![0; FLUSH_SIZE + LONGEST_LINE],
            length: 0,
            out,
        };
        let mut outline = self
            .object
            .map(|it| Outline::new(it, self.routines(), self.chip()));
        for (index, routine) in self.routines().iter().enumerate() {
            if index > 0 {
                buffer.write_all(b"\n")?;
            }
            outline
                .as_mut()
                .map_or(Ok(()), |it| it.before(index, &mut buffer))?;
            heading(routine, &mut buffer)?;
            let columns = Columns {
                offset_digits: (routine.code().len() | 0x1000).ilog(16).min(7) as u8 + 1,
                with_words,
            };
            // An error is kept apart, so that the usual line needs no call and no stack frame.
            let mut error = None;
            let _ = routine.disassemble(
                #[inline(always)]
                |line| {
                    let end = line.offset() + line.bytes().len();
                    let is_alone = outline.as_ref().is_none_or(|it| it.has_nothing_before(end));
                    if is_alone && buffer.append_usual(line, columns) {
                        return Ok(());
                    }
                    append_any(&mut buffer, &mut outline, line, columns, &mut error)
                },
            );
            error.map_or(Ok(()), Err)?;
            outline
                .as_mut()
                .map_or(Ok(()), |it| it.after(index, &mut buffer))?;
        }
        outline.map_or(Ok(()), |mut it| it.finish(&mut buffer))?;
        buffer.flush()
    }
}

#[derive(Clone, Copy)]
struct Columns {
    offset_digits: u8,
    with_words: bool,
}

#[cold]
fn append_any(
    buffer: &mut OutputBuffer,
    outline: &mut Option<Outline>,
    line: &Line,
    columns: Columns,
    error: &mut Option<io::Error>,
) -> Result<(), ()> {
    let (start, end) = (line.offset(), line.offset() + line.bytes().len());
    let within = outline
        .as_mut()
        .map_or(Ok(()), |it| it.within(start, end, buffer));
    let appended = within.and_then(|()| buffer.append(line, columns));
    appended.map_err(|it| *error = Some(it))
}

/// An output buffer that always has room for one more line. So a line can be assembled from fixed-size
/// copies, each overwriting the excess of the one before.
struct OutputBuffer<'a> {
    bytes: Vec<u8>,
    length: usize,
    out: &'a mut dyn Write,
}

impl Write for OutputBuffer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.advance(0)?;
        let written = (&mut self.bytes[self.length..]).write(bytes)?;
        self.advance(written)?;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        let length = std::mem::take(&mut self.length);
        self.out.write_all(&self.bytes[..length])
    }
}

impl OutputBuffer<'_> {
    #[inline]
    fn advance(&mut self, bytes: usize) -> io::Result<()> {
        self.length += bytes;
        if self.length >= FLUSH_SIZE {
            self.flush()?;
        }
        Ok(())
    }

    /// Takes a short instruction of GCN, if the buffer is not due to be flushed.
    #[inline(always)]
    fn append_usual(&mut self, line: &Line, columns: Columns) -> bool {
        let is_usual = line.kind() == LineKind::Instruction
            && line.group().is_none()
            && line.text.as_bytes().len() <= USUAL_TEXT
            && !columns.with_words;
        let room = self
            .bytes
            .get_mut(self.length..)
            .and_then(|it| it.first_chunk_mut());
        let Some(room) = room.filter(|_| is_usual) else {
            return false;
        };
        let end = put_line(room, b"    ", line, columns);
        room[end] = b'\n';
        self.length += end + 1;
        true
    }

    fn append(&mut self, line: &Line, columns: Columns) -> io::Result<()> {
        if matches!(
            line.kind(),
            LineKind::Label | LineKind::Clause | LineKind::Program
        ) {
            self.write_all(line.text.as_bytes())?;
            return self.write_all(b"\n");
        }
        self.advance(0)?;
        let room = self.bytes[self.length..]
            .first_chunk_mut()
            .expect("there is room");
        let end = match line.group() {
            Some(group) => put_line(
                room,
                group_and_slot(group, line.slot()).as_bytes(),
                line,
                columns,
            ),
            None => put_line(room, b"    ", line, columns),
        };
        room[end] = b':';
        self.advance(end + usize::from(columns.with_words))?;
        for word in line.words().filter(|_| columns.with_words) {
            let room = &mut self.bytes[self.length..][..9];
            room[0] = b' ';
            room[1..].copy_from_slice(&hex_digits(word));
            self.advance(9)?;
        }
        self.bytes[self.length] = b'\n';
        self.advance(1)
    }
}

/// Writes a line up to the end of its offset, and returns its length.
#[inline(always)]
fn put_line(room: &mut [u8; LONGEST_LINE], margin: &[u8], line: &Line, columns: Columns) -> usize {
    let mut put = |at: usize, bytes: &[u8]| {
        room[at..][..bytes.len()].copy_from_slice(bytes);
        at + bytes.len()
    };
    let (start, text) = (put(0, margin), line.text.as_bytes());
    put(start, &line.text.padded()[..USUAL_TEXT]);
    if text.len() > USUAL_TEXT {
        put(start, text);
    }
    put(start + text.len(), &[b' '; COMMENT_COLUMN - 4]);
    let comment = put((start + text.len()).max(COMMENT_COLUMN - 1), b" ;  ") - 1;
    let offset = (line.offset() as u32) << (4 * (8 - columns.offset_digits));
    put(comment, &hex_digits(offset));
    comment + usize::from(columns.offset_digits)
}

fn heading(routine: &Routine, buffer: &mut OutputBuffer) -> io::Result<()> {
    let Some((section, offset)) = routine.place() else {
        return Ok(());
    };
    if let Some(name) = routine.name() {
        write!(buffer, "{}: ", Name(name))?;
    }
    let (kind, size, section) = (routine.kind(), routine.code().len(), section.escape_debug());
    writeln!(buffer, "; {kind}, {size} bytes at {section}+{offset:#x}")
}

fn group_and_slot(group: u32, slot: Option<char>) -> Text {
    let mut text = Text::new();
    text.push("    ");
    let digits = group.max(1).ilog10() as u8 + 1;
    text.push_padded(b"    ", 4u8.saturating_sub(digits));
    text.decimal(group);
    match slot {
        Some(slot) => text.push_padded(&[b' ', slot as u8, b':', b' '], 4),
        None => text.push("    "),
    }
    text
}
