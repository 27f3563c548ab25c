//! Finds chip names in free text. Many are also ordinary words, so a match needs context.

use alloc::format;
use alloc::vec::Vec;

use super::unsupported_gpus;
use super::words::Word;
use crate::description::device::{Chip, Generation, names};

/// Words that show a text to be about a GPU.
const CONTEXT: [&str; 10] = [
    "amdgpu", "radeonsi", "radv", "drm", "dri", "mesa", "gallium", "opencl", "gpu", "cal",
];

/// Words that may surround a name in a text that is otherwise only names.
const FILLER: [&str; 17] = [
    "device", "name", "board", "cl", "chip", "chipset", "family", "asic", "card", "gpu",
    "graphics", "xt", "pro", "le", "gl", "lp", "mcpu",
];

/// Words of the figures that a list of devices gives for each.
const UNITS: [&str; 12] = [
    "mb", "mib", "gb", "gib", "mhz", "cu", "cus", "mcu", "compute", "units", "cores", "memory",
];

/// Words that mark a company name, as in `Palm, Inc.`
const COMPANY_SUFFIXES: [&str; 3] = ["corp", "inc", "ltd"];

/// Words after which a tool prints the name of a device.
const LABELS: [&str; 8] = [
    "adapter",
    "board",
    "device",
    "devicename",
    "gpu",
    "graphics",
    "name",
    "renderer",
];

fn is_context(word: &Word) -> bool {
    word.is_brand() || CONTEXT.contains(&word.text.trim_end_matches(char::is_numeric))
}

fn is_label(word: &Word) -> bool {
    LABELS.contains(&word.letters_and_rest().0)
}

pub(super) fn hints_at_a_gpu(word: &Word) -> bool {
    is_context(word) || is_label(word)
}

/// Whether a name between these words is a whole field of a line about a device. It is in
/// `Device #1: Spectre, 8MCU` and `Bonaire (Graphics IP v7)`, but not in
/// `Device: Cypress Keyboard`.
fn is_a_field(before: &[Word], after: &[Word]) -> bool {
    let next = after.first();
    let ends = next.is_none_or(|next| {
        (next.follows_punctuation() || FILLER.contains(&next.text))
            && !COMPANY_SUFFIXES.contains(&next.text)
    });
    let starts = match before.iter().rfind(|word| !word.is_number()) {
        Some(word) => is_label(word),
        None => {
            next.is_some_and(|next| next.gap.contains(['(', '[']))
                && after.iter().any(hints_at_a_gpu)
        }
    };
    starts && ends
}

/// Whether the text begins as an entry of a numbered list does: `1)`, `[0]`, `#2` or `Device 0:`.
fn is_numbered(words: &[Word]) -> bool {
    let is_number =
        |word: &Word| word.is_number() || is_label(word) && word.text.ends_with(char::is_numeric);
    let mut heading = words
        .iter()
        .take_while(|word| word.is_number() || is_label(word));
    heading.any(is_number)
}

fn is_figure(word: &Word) -> bool {
    UNITS.contains(&word.text.trim_start_matches(char::is_numeric))
}

pub(super) fn find(words: &[Word]) -> Vec<Chip> {
    let (has_context, is_numbered) = (words.iter().any(is_context), is_numbered(words));
    let (mut sure, mut doubtful, mut only_names) = (Vec::new(), Vec::new(), true);
    let mut index = 0;
    while let Some(word) = words.get(index) {
        // Unless it stands alone, `GPU7` numbers a device.
        if is_label(word) && words.len() > 1 {
            index += 1;
            only_names &= FILLER.contains(&word.text) || is_context(word) || is_numbered;
            continue;
        }
        // Try two words first, so that Winter Park does not match Park.
        let next = words
            .get(index + 1)
            .filter(|next| !next.is_number() || words.len() == 2);
        let pair = next.map(|next| chips_called(&format!("{}{}", word.text, next.text)));
        let (chips, length) = pair
            .filter(|it| !it.is_empty())
            .map_or_else(|| (chips_called(word.text), 1), |it| (it, 2));
        only_names &= !chips.is_empty()
            || FILLER.contains(&word.text)
            || word.is_number()
            || is_context(word)
            || is_numbered && is_figure(word);

        // An alias such as Sun or Spectre counts only straight after the vendor's name.
        let introduced =
            index > 0 && (is_context(&words[index - 1]) || words[index - 1].text == "inc");
        let is_distinct =
            word.text.starts_with("gfx") || chips.iter().any(|chip| chip.name() == word.text);
        if has_context && (introduced || is_distinct)
            || is_a_field(&words[..index], &words[index + length..])
        {
            sure.extend(chips);
        } else {
            doubtful.extend(chips);
        }
        index += length;
    }
    if only_names {
        sure.append(&mut doubtful);
    }
    // R600 is also the name of a driver and of a generation.
    let is_generation = |chip: &Chip| Generation::named(chip.name()).is_some();
    if !sure.iter().all(is_generation) {
        sure.retain(|chip| !is_generation(chip));
    }
    sure
}

fn chips_called(name: &str) -> Vec<Chip> {
    let is_called = |chip: &Chip| {
        chip.spellings()
            .chain(chip.data().shared_names.iter().copied())
            .any(|it| names::same(it, name))
    };
    Chip::all().filter(is_called).collect()
}

/// Whether the text names an older or newer AMD chip, which may share a retail name with a
/// supported one.
pub(super) fn names_unsupported_chip(words: &[Word]) -> bool {
    let code_names = unsupported_gpus().code_names;
    let is_one_name = |pair: &[Word]| code_names.contains(&&*[pair[0].text, pair[1].text].concat());
    words.windows(2).any(is_one_name)
        || words.iter().any(|word| {
            let letters = word.text.trim_end_matches(|c: char| c.is_ascii_digit());
            let is_numbered =
                matches!(letters, "rv" | "rs" | "gfx") && word.text.len() >= letters.len() + 3;
            code_names.contains(&letters) || is_numbered && chips_called(word.text).is_empty()
        })
}
