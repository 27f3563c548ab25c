//! Identifies chips from a PCI id, a line of `lspci`, a renderer string or a retail name.
//!
//! - `words`: splits the text into words.
//! - `pci`: matches PCI ids.
//! - `code_name`: matches chip names and aliases.
//! - `retail`: matches the retail names of cards.
//! - `out_of_range`: recognises GPUs that are too old or too new.
//! - `triple`: reads LLVM's triples and target ids.
//! - `sysfs`: lists this machine's cards.

mod code_name;
mod out_of_range;
mod pci;
mod retail;
#[cfg(feature = "std")]
mod sysfs;
pub(crate) mod triple;
mod words;

use alloc::string::{String, ToString};
use alloc::vec::Vec;

pub use pci::AMD;
#[cfg(feature = "std")]
pub use sysfs::{Card, detect};

use super::device::{Chip, names};
pub(crate) use out_of_range::{OutOfRange, UnsupportedGpus, unsupported_gpus};
use words::Word;

/// Text past this length is ignored. No tool prints a longer line about a GPU.
const MAX_TEXT: usize = 4096;

/// The result of [`identify`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Identification {
    chips: Vec<Chip>,
    evidence: Option<Evidence>,
    may_be_newer: bool,
}

/// The part of a text that decided an [`Identification`], strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Evidence {
    /// A PCI device id.
    PciId,
    /// A `CALtarget` number or enumerator.
    CalTarget,
    /// The name of a chip, or an alias.
    ChipName,
    /// A name under which cards were sold.
    RetailName,
}

impl Evidence {
    /// Every value.
    pub const ALL: &'static [Self] = &[
        Self::PciId,
        Self::CalTarget,
        Self::ChipName,
        Self::RetailName,
    ];

    /// Its name in reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::PciId => "pci_id",
            Self::CalTarget => "cal_target",
            Self::ChipName => "chip_name",
            Self::RetailName => "retail_name",
        }
    }
}

impl Identification {
    fn new(chips: impl IntoIterator<Item = Chip>, evidence: Evidence) -> Self {
        let mut chips: Vec<_> = chips.into_iter().collect();
        chips.sort_by_key(|chip| chip.0);
        chips.dedup();
        Self {
            evidence: (!chips.is_empty()).then_some(evidence),
            chips,
            may_be_newer: false,
        }
    }

    /// The chips that the text may mean. If there are several, only the PCI id can tell them apart.
    pub fn chips(&self) -> &[Chip] {
        &self.chips
    }

    /// The chip, if there is exactly one.
    pub fn chip(&self) -> Option<Chip> {
        self.chips
            .first()
            .copied()
            .filter(|_| self.chips.len() == 1)
    }

    /// The evidence for the result, if any chip was found.
    pub fn evidence(&self) -> Option<Evidence> {
        self.evidence
    }

    /// Whether the retail name was also used for a GPU newer than Sea Islands.
    pub fn may_be_newer(&self) -> bool {
        self.may_be_newer
    }
}

/// Finds the chips that one line of text may mean. It never guesses: a newer or foreign GPU, or a
/// card's audio function, gives none.
///
/// ```
/// use radeon_target::identify::identify;
///
/// let name = |text| identify(text).chip().map(|chip| chip.name());
/// assert_eq!(name("1002:6898"), Some("cypress"));
/// assert_eq!(name("ATI Mobility Radeon(TM) HD 5870"), Some("juniper"));
/// assert_eq!(identify("Radeon R7 250").chips().len(), 2);
/// assert!(identify("Radeon RX 5700").chips().is_empty());
/// ```
pub fn identify(text: &str) -> Identification {
    let text = triple::with_gfx_names(&lower_case(text));
    let words = words::split(&text);
    if let [only] = &words[..]
        && let Some(found) = bare_number(only.text)
    {
        return found;
    }
    if let Some(id) = pci::find(&words) {
        return Identification::new(id.chip(), Evidence::PciId);
    }
    if let Some(chip) = cal_target(&words) {
        return Identification::new(chip, Evidence::CalTarget);
    }
    if pci::is_another_function(&words) || code_name::names_unsupported_chip(&words) {
        return Identification::default();
    }
    let named = Identification::new(code_name::find(&words), Evidence::ChipName);
    let sold = retail::find(&words);
    if named.chips.is_empty() {
        return sold;
    }
    let both = named
        .chips
        .iter()
        .copied()
        .filter(|chip| sold.chips.contains(chip));
    let both = Identification::new(both, Evidence::ChipName);
    if both.chips.is_empty() { named } else { both }
}

/// Whether a text that matches no supported chip names an older or a newer GPU.
pub(crate) fn out_of_range(text: &str) -> Option<OutOfRange> {
    if !identify(text).chips.is_empty() {
        return None;
    }
    let text = triple::with_gfx_names(&lower_case(text));
    let words = words::split(&text);
    let sold_newer = || retail::chips_sold_as(&words).contains(&None);
    out_of_range::find(&words).or_else(|| sold_newer().then_some(OutOfRange::Newer))
}

/// Completes the sentence "X is …" for a text that names no supported chip, but something near one.
pub(crate) fn why_no_chip(text: &str) -> Option<String> {
    let without_chip = || {
        let like = triple::processor_without_chip(text)?.chip();
        Some(alloc::format!(
            "a processor of LLVM's that no known chip has; the nearest chip is `{like}`"
        ))
    };
    out_of_range(text)
        .map(|it| it.to_string())
        .or_else(without_chip)
}

fn lower_case(text: &str) -> String {
    text[..text.floor_char_boundary(MAX_TEXT)].to_ascii_lowercase()
}

/// Identifies a bare number: a CAL target, or else a PCI id or a model number. `6770` is both of
/// the last two.
fn bare_number(text: &str) -> Option<Identification> {
    if text.len() <= 2 && (text == "0" || !text.starts_with('0')) {
        return Some(Identification::new(
            Chip::from_cal_target(text.parse().ok()?),
            Evidence::CalTarget,
        ));
    }
    let by_id = Chip::from_pci_id(pci::hex(text)?);
    let sold = retail::find(&words::split(&alloc::format!("radeon {text}")));
    let evidence = if sold.chips.is_empty() {
        Evidence::PciId
    } else {
        Evidence::RetailName
    };
    Some(Identification::new(
        sold.chips.into_iter().chain(by_id),
        evidence,
    ))
}

/// `CAL_TARGET_SUMO`, `CAL target 12`, `CALtarget=12` or `cal:12`.
fn cal_target(words: &[Word]) -> Option<Option<Chip>> {
    let texts: Vec<_> = words.iter().map(|word| word.text).collect();
    let value = (0..texts.len()).find_map(|start| match texts[start..] {
        ["cal", "target", value, ..] | ["caltarget", value, ..] => Some(value),
        ["cal" | "target", value] if start == 0 && value.len() <= 2 => Some(value),
        _ => None,
    })?;
    let by_name = |chip: &Chip| {
        chip.data()
            .cal_target_names
            .iter()
            .any(|name| names::same(name, value))
    };
    Some(
        Chip::all()
            .find(by_name)
            .or_else(|| Chip::from_cal_target(value.parse().ok()?)),
    )
}
