//! The tables of td/stream.td.

use std::fmt::Write;

use crate::Result;
use crate::emit::Kind::*;
use crate::emit::{Enum, Fields, File};
use crate::records::Records;

const OPCODE: Enum = Enum {
    class: "Opcode",
    prefix: "Op",
};

const BUFFER: Enum = Enum {
    class: "StreamBuffer",
    prefix: "Buffer",
};

const ENCODING: Enum = Enum {
    class: "Encoding",
    prefix: "Encoding",
};

const COMMAND: Fields = &[
    ("opcode", Variant(OPCODE)),
    ("name", Str),
    ("address", Optional(&Hex)),
    ("words", Slice(&Hex)),
    ("is_compute", Bool),
    ("encoding", Optional(&Variant(ENCODING))),
    ("vertex_cache", Optional(&Bool)),
];

pub fn stream(records: &Records) -> Result<String> {
    let mut file = File::new(
        records,
        "use super::llvm::Encoding;
         use crate::description::stream::writer::{Command, CommandSequence, OpcodeData};",
    );
    file.enumeration(OPCODE, "What a packet of a command stream does.")?;
    file.enumeration(BUFFER, "A buffer whose address a command stream holds.")?;
    let opcode: Fields = &[("number", Hex), ("first_register", Hex)];
    file.table("Opcode", "OPCODES", "OpcodeData", opcode)?;
    for record in records.of("StreamFigure")? {
        let (name, value) = (record.def, record.get("value")?);
        writeln!(file.text, "\npub(crate) const {name}: u32 = {value};")?;
    }
    file.constants("Command", COMMAND)?;
    let sequence: Fields = &[("commands", Slice(&Inline("Command", COMMAND)))];
    file.constants("CommandSequence", sequence)?;
    Ok(file.text)
}
