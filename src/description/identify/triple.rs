//! LLVM's names for a target: triples such as `amdgpu7.01-amd-amdhsa`, and target ids such as
//! `gfx700:xnack+`.

use alloc::format;
use alloc::string::String;

use super::unsupported_gpus;
use crate::description::device::{Chip, Processor};

/// The architecture of the triples of LLVM 23. The version of the processor follows it.
pub(crate) const ARCHITECTURE: &str = "amdgpu";

/// The `gfx` name that a triple or its architecture stands for: `gfx701` for `amdgpu7.01`, and the
/// generation `gfx7` for `amdgpu7`.
pub(crate) fn gfx_name(triple: &str) -> Option<String> {
    let architecture = triple.trim().split('-').next()?.to_ascii_lowercase();
    let version = architecture.strip_prefix(ARCHITECTURE)?;
    let (major, rest) = version.split_once('.').unwrap_or((version, ""));
    let is_major = !major.is_empty() && major.bytes().all(|byte| byte.is_ascii_digit());
    // After a single digit, as in `amdgpu10.3`, the name is that of a family.
    let minor = if rest.len() == 2 { rest } else { "" };
    let is_version =
        is_major && rest.len() <= 2 && rest.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_version.then(|| format!("gfx{major}{minor}"))
}

/// `text` with each versioned architecture spelt as `amdgpu gfx701`.
pub(super) fn with_gfx_names(text: &str) -> String {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '.';
    let mut named = String::new();
    for piece in text.split_inclusive(|c| !is_part(c)) {
        let word = piece.trim_end_matches(|c| !is_part(c));
        match gfx_name(word) {
            Some(name) => named.extend([ARCHITECTURE, " ", &name, &piece[word.len()..]]),
            None => named.push_str(piece),
        }
    }
    named
}

/// The first word of `text` that is a feature of newer GPUs only.
pub(crate) fn newer_feature(text: &str) -> Option<&'static str> {
    let mut known = unsupported_gpus().features.iter().copied();
    known.find(|feature| {
        let mut words = text.split(|c: char| !c.is_ascii_alphanumeric());
        words.any(|word| word.eq_ignore_ascii_case(feature))
    })
}

/// The processor that `text` names, if no chip has it.
pub(crate) fn processor_without_chip(text: &str) -> Option<Processor> {
    let text = with_gfx_names(&super::lower_case(text));
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric());
    let named = |word| Processor::all().find(|it| it.name() == word);
    words.find_map(|word| named(word).filter(|_| Chip::named(word).is_none()))
}
