//! Bare code: machine code without a container.

use super::compiled::CompiledObject;
use super::error::InspectError;
use super::loader::resolves_correctly;
use crate::common::input::is_spirv;
#[cfg(feature = "isa")]
use crate::description::generated::abi::EntryValue;

/// What a GCN kernel gets in registers if nothing says otherwise: all that compiled code reads.
#[cfg(feature = "isa")]
pub(crate) const DEFAULT_ENTRY: [EntryValue; 9] = [
    EntryValue::ScratchDescriptor,
    EntryValue::DispatchPacket,
    EntryValue::Arguments,
    EntryValue::GroupIdX,
    EntryValue::GroupIdY,
    EntryValue::GroupIdZ,
    EntryValue::LocalIdX,
    EntryValue::LocalIdY,
    EntryValue::LocalIdZ,
];

/// Refuses bytes that someone has given as bare code, and that plainly are none.
///
/// # Errors
///
/// If they are SPIR-V, or text such as a dump in hexadecimal.
pub fn check_raw(bytes: &[u8]) -> Result<(), InspectError> {
    // An instruction or two may happen to be printable, but no program is.
    const SHORTEST_TEXT: usize = 16;
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let is_text = text
        .iter()
        .all(|it| it.is_ascii_graphic() || it.is_ascii_whitespace());
    let is_dump = || {
        text.len() >= 8
            && text
                .iter()
                .all(|it| it.is_ascii_hexdigit() || b" \t\r\n,x".contains(it))
    };
    if is_spirv(bytes) {
        Err(InspectError::SpirV)
    } else if is_text && (text.len() >= SHORTEST_TEXT || is_dump()) {
        Err(InspectError::Text)
    } else {
        Ok(())
    }
}

impl CompiledObject {
    /// Its bare code. On TeraScale that is `.text`, with every program and constant table. On GCN it
    /// is the instructions of the only kernel or shader, without a header.
    ///
    /// `None` if the code needs more than that: relocations, other sections, or on GCN other
    /// kernels or functions.
    pub fn to_raw(&self) -> Option<&[u8]> {
        let mut relocations = self.sections.iter().flat_map(|it| it.relocations());
        if self.processor.abi().data().links {
            let [kernel] = &self.kernels[..] else {
                return None;
            };
            let code: usize = self
                .sections
                .iter()
                .filter(|it| it.is_code)
                .map(|it| it.bytes.len())
                .sum();
            let is_alone = code == kernel.code().len() + kernel.header().map_or(0, <[u8]>::len);
            return (is_alone && relocations.next().is_none()).then(|| kernel.code());
        }
        let text = self.sections[self.linkage.text?].bytes();
        relocations
            .all(|it| resolves_correctly(self, it))
            .then_some(text)
    }
}
