//! The DWARF line table, which maps instructions to source lines.

use std::ops::Range;

use gimli::write::{
    Address, AttributeValue, DwarfUnit, EndianVec, LineProgram, LineString, Sections,
};
use gimli::{Encoding, Format, LineEncoding, LittleEndian};

use super::ir::SourceLine;
use super::ir::error::CodegenError;
use crate::common::diagnostic::Location;
use crate::description::device::Processor;

/// The lines of one function.
pub(super) struct Sequence<'a> {
    /// Its offsets in `.text`, which serve as its addresses.
    pub code: Range<usize>,
    /// Each offset from its start at which the line changes, in order.
    pub lines: &'a [(usize, SourceLine)],
    pub locations: &'a [Location],
}

/// The name and contents of each section; none if there are no source lines.
pub(super) fn sections(
    processor: Processor,
    sequences: &[Sequence],
) -> Result<Vec<(&'static str, Vec<u8>)>, CodegenError> {
    let dwarf_encoding = Encoding {
        address_size: processor.abi().data().address_bytes as u8,
        format: Format::Dwarf32,
        version: 4,
    };
    let mut locations = sequences.iter().flat_map(|it| it.locations);
    let Some(first) = locations.next() else {
        return Ok(Vec::new());
    };
    let (main, encoding) = (file_name(first.file()), LineEncoding::default());
    let mut program = LineProgram::new(dwarf_encoding, encoding, file_name("."), None, main, None);
    let mut end = 0;
    for sequence in sequences {
        program.begin_sequence(Some(Address::Constant(sequence.code.start as u64)));
        for &(offset, line) in sequence.lines {
            let location = line.of(sequence.locations);
            program.row().address_offset = offset as u64;
            program.row().line = location.map_or(0, |it| it.line().into());
            let file = file_name(location.unwrap_or(first).file());
            program.row().file = program.add_file(file, program.default_directory(), None);
            program.generate_row();
        }
        program.end_sequence(sequence.code.len() as u64);
        end = sequence.code.end;
    }

    let mut dwarf = DwarfUnit::new(dwarf_encoding);
    dwarf.unit.line_program = program;
    let root = dwarf.unit.get_mut(dwarf.unit.root());
    root.set(
        gimli::DW_AT_low_pc,
        AttributeValue::Address(Address::Constant(0)),
    );
    root.set(gimli::DW_AT_high_pc, AttributeValue::Udata(end as u64));
    let (mut written, mut sections) = (Sections::new(EndianVec::new(LittleEndian)), Vec::new());
    let result = dwarf.write(&mut written).and_then(|()| {
        written.for_each_mut(|id, bytes| {
            sections.extend(Some((id.name(), bytes.take())).filter(|it| !it.1.is_empty()));
            Ok(())
        })
    });
    result.map_err(|it| CodegenError::Object(it.to_string()))?;
    Ok(sections)
}

/// DWARF can hold neither an empty name nor a NUL.
fn file_name(name: &str) -> LineString {
    let name = Some(name).filter(|it| !it.is_empty()).unwrap_or("?");
    LineString::String(name.replace('\0', "?").into_bytes())
}
