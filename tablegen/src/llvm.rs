//! The tables of td/llvm.td.

use crate::Result;
use crate::emit::Kind::*;
use crate::emit::{Enum, Fields, File};
use crate::records::Records;

pub const ENCODING: Enum = Enum {
    class: "Encoding",
    prefix: "Encoding",
};

const BACKEND: Fields = &[
    ("triple", Str),
    (
        "layouts",
        Slice(&Inline("LayoutSince", &[("since", Int), ("text", Str)])),
    ),
    ("features", Flags("FeatureSet")),
    ("intrinsic_prefix", Str),
    ("local_id", Str),
    ("group_id", Str),
    ("barrier", Str),
    ("implicit_arguments", Str),
    ("implicit_arguments_space", Int),
    ("dispatch_packet", Optional(&Str)),
    ("local_size", Str),
    ("global_size", Str),
    ("group_count", Str),
    ("reserved_registers", Int),
    ("reserved_stack_bytes", Int),
    ("lowest_register_cap", Int),
    ("processor_macros", Slice(&Str)),
];

const ERRATUM: Fields = &[
    ("name", Str),
    ("doc", Str),
    ("llvm", Slice(&Int)),
    ("silent", Bool),
    ("workaround", Str),
];

const PROCESSOR: Fields = &[
    ("name", Str),
    ("elf_machine", Hex),
    ("backend", Handle("Backend")),
    ("encoding", Variant(ENCODING)),
    ("libclc_file", Optional(&Str)),
    ("abilities", Flags("Abilities")),
    ("gfx", Int),
    ("fast_fma", Bool),
    ("errata", Flags("Errata")),
];

pub fn llvm(records: &Records) -> Result<String> {
    let mut file = File::new(
        records,
        "use super::features::FeatureSet;
         use crate::description::device::processor::{AbilityData, Backend, BackendData, ErratumData, LayoutSince, ProcessorData};",
    );
    let doc = "What LLVM's back end can emit for a processor, whatever the silicon has.";
    file.flags("Ability", "pub struct Abilities: u32", doc)?;
    let fields: Fields = &[("name", Str), ("flag_bit", Int)];
    file.table("Ability", "ABILITIES", "AbilityData", fields)?;
    file.flags(
        "Erratum",
        "pub(crate) struct Errata: u128",
        "What a back end gets wrong.",
    )?;
    file.table("Erratum", "ERRATA", "ErratumData", ERRATUM)?;
    file.enumeration(ENCODING, "A set of machine instructions, with their bits.")?;
    file.table("Backend", "BACKENDS", "BackendData", BACKEND)?;
    file.table("Processor", "PROCESSORS", "ProcessorData", PROCESSOR)?;
    Ok(file.text)
}
