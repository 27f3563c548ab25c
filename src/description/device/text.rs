//! The description's values as text: `Display`, `FromStr` and, with the feature `serde`, the same
//! text as a serialised string.

use core::fmt;
use core::str::FromStr;

use super::names::same;
use super::parse_error::trimmed_span;
use super::{
    Abilities, AmdilGeneration, Capabilities, Capability, Chip, Encoding, ExecutionMode, Feature,
    Generation, Isa, OccupancyLimit, ParseError, Processor,
};
use crate::description::abi::{Addressing, ChannelOrder, ChannelType, Filter, ImageType};
use crate::description::generated::abi::{
    ArgumentKind, BoundBuffer, BufferSlot, EntryValue, LaunchValue, Need, RegisterBank, ScalarType,
};
use crate::description::generated::stream::{Opcode, StreamBuffer};
use crate::description::generated::support::{Limit, Operation, Subnormals};
use crate::description::identify::Evidence;
use crate::description::layout::{AddressSpace, Dialect};
use crate::description::llvm_target::CallingConvention;
use crate::description::subtarget::{Extension, Resource};

/// `Serialize` and `Deserialize` for a type with `Display` and `FromStr`.
macro_rules! serde_as_text {
    ($($type:ty),*) => {$(
        #[cfg(feature = "serde")]
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        #[cfg(feature = "serde")]
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}

/// `Display` and serde for a type with a `name` method.
macro_rules! display_by_name {
    ($($type:ty),*) => {$(
        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        serde_as_text!($type);
    )*};
}

/// `Display`, `FromStr` and serde for an enum with `ALL` and `name`.
macro_rules! text_by_name {
    ($($type:ty: $noun:literal),*) => {$(
        impl FromStr for $type {
            type Err = ParseError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let found = Self::ALL.iter().find(|it| same(it.name(), text));
                let names = Self::ALL.iter().map(|it| it.name());
                found.copied().ok_or_else(|| ParseError::unknown_name($noun, text, names))
            }
        }

        display_by_name!($type);
    )*};
}

/// `Display`, `FromStr` and serde for a set, written as a comma-separated list of names.
macro_rules! text_by_members {
    ($($type:ty: $noun:literal, $members:expr);*) => {$(
        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut names = $members.filter(|(_, it)| self.contains(*it)).map(|(name, _)| name);
                f.write_str(names.next().unwrap_or_default())?;
                names.try_for_each(|name| write!(f, ",{name}"))
            }
        }

        impl FromStr for $type {
            type Err = ParseError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                parse_members($noun, text, $members)
            }
        }

        serde_as_text!($type);
    )*};
}

fn parse_members<Set: Copy + FromIterator<Set>>(
    noun: &str,
    text: &str,
    members: impl Iterator<Item = (&'static str, Set)> + Clone,
) -> Result<Set, ParseError> {
    let mut end = 0;
    let member = |entry: &str| {
        let start = end;
        end += entry.len() + 1;
        let found = members.clone().find(|(name, _)| same(name, entry));
        let names = members.clone().map(|(name, _)| name);
        let unknown = || ParseError::unknown_name(noun, entry, names).shifted(start);
        (!trimmed_span(entry).is_empty()).then(|| found.map(|(_, it)| it).ok_or_else(unknown))
    };
    text.split(',').filter_map(member).collect()
}

serde_as_text!(super::WorkGroupSize);
display_by_name!(Chip, Generation, Processor);
text_by_name!(
    Opcode: "packet",
    StreamBuffer: "buffer",
    AddressSpace: "address space",
    Addressing: "addressing mode",
    AmdilGeneration: "AMDIL generation",
    ArgumentKind: "argument kind",
    BoundBuffer: "buffer",
    BufferSlot: "slot",
    CallingConvention: "calling convention",
    Capability: "capability",
    ChannelOrder: "channel order",
    ChannelType: "channel type",
    Dialect: "dialect",
    Encoding: "encoding",
    EntryValue: "entry value",
    Evidence: "kind of evidence",
    ExecutionMode: "execution mode",
    Extension: "extension",
    Feature: "feature",
    Filter: "filter",
    ImageType: "image type",
    Isa: "instruction set",
    LaunchValue: "launch value",
    Limit: "limit",
    Need: "runtime requirement",
    OccupancyLimit: "occupancy limit",
    Operation: "operation",
    RegisterBank: "register bank",
    Resource: "resource",
    ScalarType: "type",
    Subnormals: "subnormal mode"
);
text_by_members!(
    Abilities: "ability", Abilities::spellings();
    Capabilities: "capability", Capability::ALL.iter().map(|&it| (it.name(), Capabilities::from(it)))
);
