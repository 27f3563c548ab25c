//! The DWARF line table, which maps instructions to source lines.

use gimli::write::{
    Address, AttributeValue, DwarfUnit, EndianVec, LineProgram, LineString, Result, Sections,
};
use gimli::{Encoding, Format, LineEncoding, LittleEndian};

use super::encode::KernelCode;

const ENCODING: Encoding = Encoding {
    address_size: 4,
    format: Format::Dwarf32,
    version: 4,
};

/// The name and contents of each section; none if there are no source lines. Each kernel comes with
/// its offset in `.text`, which serves as its address.
pub(super) fn sections(kernels: &[(usize, &KernelCode)]) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let mut locations = kernels.iter().flat_map(|it| &it.1.locations);
    let Some(first) = locations.next() else {
        return Ok(Vec::new());
    };
    let (main, encoding) = (file_name(first.file()), LineEncoding::default());
    let mut program = LineProgram::new(ENCODING, encoding, file_name("."), None, main, None);
    let mut end = 0;
    for &(start, code) in kernels {
        program.begin_sequence(Some(Address::Constant(start as u64)));
        for &(offset, line) in &code.lines {
            let location = line.of(&code.locations);
            program.row().address_offset = offset as u64;
            program.row().line = location.map_or(0, |it| it.line().into());
            let file = file_name(location.unwrap_or(first).file());
            program.row().file = program.add_file(file, program.default_directory(), None);
            program.generate_row();
        }
        program.end_sequence(code.bytes.len() as u64);
        end = start + code.bytes.len();
    }

    let mut dwarf = DwarfUnit::new(ENCODING);
    dwarf.unit.line_program = program;
    let root = dwarf.unit.get_mut(dwarf.unit.root());
    root.set(
        gimli::DW_AT_low_pc,
        AttributeValue::Address(Address::Constant(0)),
    );
    root.set(gimli::DW_AT_high_pc, AttributeValue::Udata(end as u64));
    let (mut written, mut sections) = (Sections::new(EndianVec::new(LittleEndian)), Vec::new());
    dwarf.write(&mut written)?;
    written
        .for_each_mut(|id, bytes| {
            sections.extend(Some((id.name(), bytes.take())).filter(|it| !it.1.is_empty()));
            Ok(())
        })
        .map(|()| sections)
}

/// DWARF can hold neither an empty name nor a NUL.
fn file_name(name: &str) -> LineString {
    let name = Some(name).filter(|it| !it.is_empty()).unwrap_or("?");
    LineString::String(name.replace('\0', "?").into_bytes())
}
