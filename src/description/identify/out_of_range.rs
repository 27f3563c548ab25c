//! Recognises AMD's GPUs before R600 and after Sea Islands, so that an error can say that they are
//! unsupported.

use core::fmt;

use super::code_name;
use super::words::Word;
use crate::description::generated::chips::UNSUPPORTED_GPUS;

/// See `UnsupportedGpus` in td/chips.td.
pub(crate) struct UnsupportedGpus {
    pub code_names: &'static [&'static str],
    pub families: &'static [&'static str],
    pub products: &'static [&'static str],
    pub first_gfx: u32,
    pub first_gcn: u32,
    #[cfg_attr(not(feature = "inspect"), expect(dead_code))]
    pub first_elf_machine: u8,
    pub older_names: &'static [&'static str],
    pub features: &'static [&'static str],
}

pub(crate) fn unsupported_gpus() -> &'static UnsupportedGpus {
    &UNSUPPORTED_GPUS[0]
}

/// Which side of the supported range a GPU is on. `Display` completes the sentence "X is …".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OutOfRange {
    Older,
    Newer,
}

impl fmt::Display for OutOfRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Older => "too old: nothing older than R600 is supported",
            Self::Newer => "too new: nothing newer than Sea Islands is supported",
        })
    }
}

pub(super) fn find(words: &[Word]) -> Option<OutOfRange> {
    // Many of the names are ordinary words.
    let is_about_a_gpu = words.len() <= 3 || words.iter().any(code_name::hints_at_a_gpu);
    let known = unsupported_gpus();
    words.iter().enumerate().find_map(|(index, word)| {
        let (letters, rest) = word.letters_and_rest();
        let next = words.get(index + 1).map_or("", |next| next.text);
        let number = if rest.is_empty() { next } else { rest };
        let is_newer = match letters {
            // In `gfx90a` or `gfx1030`, all but the last two characters are the major version.
            "gfx" if rest.len() > 2 => rest[..rest.len() - 2].parse().is_ok_and(is_new_gfx),
            "gfx" => rest.parse().is_ok_and(is_new_gfx),
            "gcn" => number.parse().is_ok_and(|it: u32| it >= known.first_gcn),
            _ => {
                is_about_a_gpu
                    && (known.code_names.contains(&letters) || known.families.contains(&letters))
                    // The Radeon Pro line, as opposed to an edition such as the HD 2600 Pro.
                    || (word.text, next) == ("radeon", "pro")
            }
        };
        let is_older = is_about_a_gpu && known.older_names.contains(&word.text);
        let older = is_older.then_some(OutOfRange::Older);
        is_newer.then_some(OutOfRange::Newer).or(older)
    })
}

fn is_new_gfx(major: u32) -> bool {
    major >= unsupported_gpus().first_gfx
}
