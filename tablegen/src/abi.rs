//! The tables of td/abi.td.

use std::fmt::Write;

use crate::Result;
use crate::emit::Kind::{self, *};
use crate::emit::{Enum, Fields, File};
use crate::records::Records;

const fn named(class: &'static str, prefix: &'static str) -> Enum {
    Enum { class, prefix }
}

const LAUNCH_VALUE: Enum = named("LaunchValue", "Launch");
const BOUND_BUFFER: Enum = named("BoundBuffer", "Bound");
const BUFFER_SLOT: Enum = named("BufferSlot", "Slot");
const ENTRY_VALUE: Enum = named("EntryValue", "Entry");
const REGISTER_BANK: Enum = named("RegisterBank", "Bank");

const SPACE: Enum = named("AddressSpace", "Space");

const ENUMS: [(Enum, &str); 8] = [
    (named("ScalarType", "Scalar"), "A scalar type of OpenCL C."),
    (named("ArgumentKind", "Kind"), "How an argument is passed."),
    (
        named("Need", "Need"),
        "Something that a kernel takes from its runtime, and Mesa's Clover does not give.",
    ),
    (LAUNCH_VALUE, "A figure of a launch that the driver passes."),
    (BOUND_BUFFER, "A buffer that the driver binds on TeraScale."),
    (BUFFER_SLOT, "A way in which TeraScale code reaches memory."),
    (ENTRY_VALUE, "What a register holds when a kernel starts."),
    (REGISTER_BANK, "A kind of register."),
];

const LAUNCH_FIELDS: Kind = Slice(&Inline(
    "LaunchField",
    &[
        ("value", Variant(LAUNCH_VALUE)),
        ("offset", Int),
        ("width", Int),
        ("count", Int),
    ],
));

const BINDING: Fields = &[
    ("slot", Variant(BUFFER_SLOT)),
    ("index", Int),
    ("buffer", Variant(BOUND_BUFFER)),
    ("stride", Int),
];

const STATED_BITS: Fields = &[
    ("first", Int),
    ("width", Int),
    ("register", Optional(&Hex)),
    ("header", Optional(&Int)),
    ("descriptor", Optional(&Int)),
    ("key", Optional(&Str)),
];

const ENTRY_RULE: Fields = &[
    ("value", Variant(ENTRY_VALUE)),
    ("bank", Variant(REGISTER_BANK)),
    ("words", Int),
    ("fixed", Optional(&Int)),
    ("enable", Optional(&Inline("StatedBits", STATED_BITS))),
    ("enabled_from", Int),
    ("from_driver", Bool),
    ("supplied", Bool),
];

const PROGRAM_REGISTER: Fields = &[("name", Str), ("address", Hex), ("begins_record", Bool)];

const RELOCATION: Fields = &[
    ("kind", Int),
    ("bytes", Int),
    ("first", Int),
    ("relative", Bool),
];

const ENCODINGS: Kind = Slice(&Variant(named("Encoding", "Encoding")));

const CONVENTION: Fields = &[
    ("encodings", ENCODINGS),
    ("driverless", ENCODINGS),
    ("prefix", LAUNCH_FIELDS),
    ("suffix", LAUNCH_FIELDS),
    ("suffix_alignment", Int),
    ("address_bytes", Int),
    ("local_offset_bytes", Int),
    ("sampler_bytes", Int),
    ("printf_buffer_bytes", Int),
    ("dispatch_packet", LAUNCH_FIELDS),
    ("dispatch_packet_bytes", Int),
    ("bindings", Slice(&Inline("Binding", BINDING))),
    ("needed_bindings", Slice(&Inline("Binding", BINDING))),
    ("entry", Slice(&Inline("EntryRule", ENTRY_RULE))),
    ("buffer_at_null", Bool),
    ("first_kernel_is_floor", Bool),
    ("max_private_bytes", Int),
    ("max_ring_bytes", Int),
    ("default_stack_bytes", Int),
    (
        "registers",
        Slice(&Inline("ProgramRegister", PROGRAM_REGISTER)),
    ),
    ("code_alignment", Int),
    ("header_bytes", Int),
    ("blank_header", Slice(&Hex)),
    ("table_section", Str),
    ("links", Bool),
    ("relocations", Slice(&Inline("RelocationRule", RELOCATION))),
    ("driver_symbols", Slice(&Str)),
    ("scratch_descriptor", Slice(&Hex)),
];

const REGISTER_ARRAY: &str = "
/// Registers that lie `stride` bytes apart.
#[derive(Clone, Copy)]
pub(crate) struct RegisterArray {
    first: u32,
    stride: u32,
}

impl RegisterArray {
    /// The address of register number `index`.
    pub fn at(self, index: u32) -> u32 {
        self.first + self.stride * index
    }
}
";

pub fn abi(records: &Records) -> Result<String> {
    let mut file = File::new(
        records,
        "#![cfg_attr(not(feature = \"_llvm\"), allow(dead_code))]

         use super::layouts::AddressSpace;
         use super::llvm::Encoding;
         use crate::description::abi::arguments::LaunchField;
         use crate::description::abi::convention::{AllOnesNull, Binding, Convention, ProgramRegister, RelocationRule};
         use crate::description::abi::entry::EntryRule;
         use crate::description::abi::stated::StatedBits;
         use crate::description::abi::types::{ScalarData, Stored};",
    );
    for (of, doc) in ENUMS {
        file.enumeration(of, doc)?;
    }
    file.table("ScalarType", "SCALARS", "ScalarData", &[("bytes", Int)])?;
    file.table("ArgumentKind", "KINDS", "Stored", &[("stored", Int)])?;
    file.table("Need", "NEEDS", "Stored", &[("stored", Int)])?;
    let space: Fields = &[("space", Variant(SPACE))];
    file.table("AllOnesNull", "ALL_ONES_NULLS", "AllOnesNull", space)?;
    file.table("Convention", "CONVENTIONS", "Convention", CONVENTION)?;
    file.constants("StatedBits", STATED_BITS)?;
    file.text += REGISTER_ARRAY;
    for register in records.of("DriverRegister")? {
        let address = serde_json::from_value::<u32>(register.get("address")?.clone())?;
        let (ty, value) = match register.get("stride")?.as_u64() {
            Some(stride) => (
                "RegisterArray",
                format!("RegisterArray {{ first: {address:#x}, stride: {stride} }}"),
            ),
            None => ("u32", format!("{address:#x}")),
        };
        let name = register.def;
        writeln!(file.text, "\npub(crate) const {name}: {ty} = {value};")?;
    }
    Ok(file.text)
}
