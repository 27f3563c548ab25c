//! Comparing names as people type them, and suggesting the nearest.

use smallvec::SmallVec;

/// The bytes of a name that matter: no case, blanks, `-` or `_`.
fn significant(name: &str) -> impl Iterator<Item = u8> {
    name.trim()
        .bytes()
        .filter(|byte| !matches!(byte, b' ' | b'-' | b'_'))
        .map(|byte| byte.to_ascii_lowercase())
}

pub(crate) fn same(left: &str, right: &str) -> bool {
    significant(left).eq(significant(right))
}

/// The candidate that `typed` most likely meant, if any is close.
pub(crate) fn nearest(
    typed: &str,
    candidates: impl IntoIterator<Item = &'static str>,
) -> Option<&'static str> {
    const LONGEST: usize = 32;
    let typed: SmallVec<[u8; LONGEST]> = significant(typed).take(LONGEST).collect();
    let score = |candidate: &'static str| {
        let known: SmallVec<[u8; LONGEST]> = significant(candidate).collect();
        let edits = distance(&typed, &known);
        let close = edits <= typed.len().max(known.len()) / 3;
        let begun = typed.len() >= 3 && known.starts_with(&typed);
        (close || begun).then_some((edits, candidate))
    };
    let best = candidates
        .into_iter()
        .filter_map(score)
        .min_by_key(|(edits, _)| *edits);
    best.map(|(_, candidate)| candidate)
}

/// Edit distance, with a swap of neighbours counted as one edit.
fn distance(left: &[u8], right: &[u8]) -> usize {
    type Row = SmallVec<[usize; 32]>;
    let mut older = Row::new();
    let mut last: Row = (0..=right.len()).collect();
    for (i, a) in left.iter().enumerate() {
        let mut row: Row = smallvec::smallvec![i + 1];
        for (j, b) in right.iter().enumerate() {
            let mut edits = (last[j] + usize::from(a != b))
                .min(last[j + 1] + 1)
                .min(row[j] + 1);
            if i > 0 && j > 0 && *a == right[j - 1] && *b == left[i - 1] {
                edits = edits.min(older[j - 1] + 1);
            }
            row.push(edits);
        }
        older = core::mem::replace(&mut last, row);
    }
    last[right.len()]
}

/// `Display` for a type with a `name` method and, with the `serde` feature, the same as a string.
macro_rules! display_by_name {
    ($($type:ty),*) => {$(
        impl core::fmt::Display for $type {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.pad(self.name())
            }
        }

        #[cfg(feature = "serde")]
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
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

/// `FromStr` for an enum with `ALL` and `name`.
macro_rules! parse_by_name {
    ($($type:ty: $noun:literal),*) => {$(
        impl core::str::FromStr for $type {
            type Err = super::ParseError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let found = Self::ALL.iter().find(|it| same(it.name(), text));
                let names = Self::ALL.iter().map(|it| it.name());
                found.copied().ok_or_else(|| super::ParseError::unknown_name($noun, text, names))
            }
        }
    )*};
}

use super::{
    AmdilGeneration, Capability, Chip, Encoding, ExecutionMode, Feature, Generation, Isa, Processor,
};
use crate::layout::{AddressSpace, Dialect};
use crate::subtarget::Resource;

display_by_name!(
    AddressSpace,
    AmdilGeneration,
    Capability,
    Chip,
    Dialect,
    ExecutionMode
);
display_by_name!(Encoding, Feature, Generation, Isa, Processor, Resource);
parse_by_name!(
    AddressSpace: "address space",
    AmdilGeneration: "AMDIL generation",
    Capability: "capability",
    Dialect: "dialect",
    Encoding: "encoding",
    ExecutionMode: "execution mode",
    Feature: "feature",
    Isa: "instruction set",
    Resource: "resource"
);
