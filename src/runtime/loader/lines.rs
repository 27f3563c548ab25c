//! From an instruction to its line of source, by the object's debug information.

use gimli::{AttributeValue, DebugLine, DebugLineOffset, DebugLineStr, EndianSlice, LittleEndian};
use object::{Object, ObjectSection};

use crate::common::diagnostic::Location;
use crate::object::CompiledObject;

/// The line of the instruction at `offset` in `.text`.
///
/// These objects keep each addend in its place, so addresses are such offsets with no relocation.
pub(in crate::runtime) fn locate(object: &CompiledObject, offset: u64) -> Option<Location> {
    let file = object::File::parse(object.elf()).ok()?;
    let section = |name| {
        file.section_by_name(name)
            .and_then(|it| it.data().ok())
            .unwrap_or_default()
    };
    let programs = DebugLine::new(section(".debug_line"), LittleEndian);
    let names = DebugLineStr::from(EndianSlice::new(section(".debug_line_str"), LittleEndian));
    let address_bytes = object.processor().abi().size_type().size() as u8;
    let mut start = 0;
    loop {
        let mut rows = programs
            .program(DebugLineOffset(start), address_bytes, None, None)
            .ok()?
            .rows();
        start +=
            rows.header().unit_length() + usize::from(rows.header().format().initial_length_size());
        let mut last = None::<gimli::LineRow>;
        while let Some((header, &row)) = rows.next_row().ok()? {
            if let Some(found) =
                last.filter(|last| (last.address()..row.address()).contains(&offset))
            {
                let name = match found.file(header)?.path_name() {
                    AttributeValue::String(name) => name,
                    AttributeValue::DebugLineStrRef(offset) => names.get_str(offset).ok()?,
                    _ => return None,
                };
                let line = found.line()?.get().try_into().ok()?;
                return Some(Location::new(name.to_string_lossy().into(), line));
            }
            last = (!row.end_sequence()).then_some(row);
        }
    }
}
