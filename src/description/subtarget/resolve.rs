//! Subtargets from any name of a device: retail names, PCI ids, generations and lists.

use alloc::vec::Vec;

use super::Subtarget;
use crate::description::device::parse_error::{Quoted, trimmed_span};
use crate::description::device::{Chip, Generation, ParseError, ParseErrorKind, names};
use crate::description::identify::{identify, out_of_range, triple, why_no_chip};

/// Stands for every chip in a list.
const ALL: &str = "all";

/// # Making one from any name
impl Subtarget {
    /// Like [`new`](Self::new), but the device may be any text that [`identify`] resolves to one
    /// chip.
    pub fn resolve(device: &str, features: &str) -> Result<Self, ParseError> {
        if Chip::named(device).is_some() || triple::newer_feature(device).is_some() {
            return Self::new(device, features);
        }
        let found = identify(device);
        let (chips, advice) = match (found.chip(), Generation::named(device)) {
            (Some(chip), _) => return Self::new(chip.name(), features),
            (_, Some(generation)) => (generation.chips().collect(), "name one"),
            _ if found.chips().is_empty() => return Self::new(device, features),
            _ => (found.chips().to_vec(), "name one, or give the PCI id"),
        };
        let chips: Vec<_> = chips.into_iter().map(Chip::name).collect();
        let message = format_args!(
            "{} may be any of {}: {advice}",
            Quoted(device.trim()),
            chips.join(", ")
        );
        Err(ParseError::new(
            ParseErrorKind::UnknownDevice,
            trimmed_span(device),
            message,
        ))
    }

    /// The subtargets of a colon-separated list of devices, generations and `all`.
    ///
    /// Empty entries are skipped, and a chip appears once, where it is first named. A name that
    /// is both a chip's and a generation's (`r600`, `SI`) means the chip.
    ///
    /// ```
    /// let gpus = radeon_target::Subtarget::resolve_list("r700::1002:6898:rv770:hd6970", "")?;
    /// let names: Vec<_> = gpus.iter().map(|gpu| gpu.device_name()).collect();
    /// assert_eq!(names, ["rv770", "rv730", "rv710", "rv740", "latte", "cypress", "cayman"]);
    /// # Ok::<(), radeon_target::ParseError>(())
    /// ```
    pub fn resolve_list(devices: &str, features: &str) -> Result<Vec<Self>, ParseError> {
        let listed = Self::resolve_entries(devices, features);
        // A line of lspci or clinfo has colons of its own, but does not begin with a device.
        let is_one_line = || {
            let first = entries(devices).first().map_or("", |entry| entry.1);
            let is_address = first.bytes().all(|byte| byte.is_ascii_digit());
            let is_device =
                Self::resolve_entries(first, "").is_ok() || !identify(first).chips().is_empty();
            let is_label = devices.contains(": ") || first == "pci";
            let is_gpu = identify(devices).chip().is_some() || out_of_range(devices).is_some();
            is_label && (is_address || !is_device) && is_gpu
        };
        match listed {
            Err(_) if is_one_line() => Ok(alloc::vec![Self::resolve(devices, features)?]),
            listed => listed,
        }
    }

    fn resolve_entries(devices: &str, features: &str) -> Result<Vec<Self>, ParseError> {
        let mut subtargets = Vec::<Self>::new();
        for (start, entry) in entries(devices) {
            let generation = Generation::named(entry).filter(|_| Chip::named(entry).is_none());
            let members: Vec<_> = match generation {
                Some(generation) => generation.chips().map(Chip::name).collect(),
                None if names::same(entry, ALL) => Chip::all().map(Chip::name).collect(),
                None => alloc::vec![entry],
            };
            for device in members {
                let subtarget =
                    Self::resolve(device, features).map_err(|error| match error.kind() {
                        ParseErrorKind::UnknownDevice
                            if error.suggestion().is_none() && why_no_chip(entry).is_none() =>
                        {
                            let generations = Generation::ALL.iter().map(|it| it.name());
                            error
                                .shifted(start)
                                .suggest(names::nearest(entry, generations))
                        }
                        ParseErrorKind::UnknownDevice => error.shifted(start),
                        _ => error,
                    })?;
                if subtargets.iter().all(|it| it.chip != subtarget.chip) {
                    subtargets.push(subtarget);
                }
            }
        }
        Ok(subtargets)
    }
}

/// The non-empty entries of a list and where each starts. A PCI id keeps its own colon.
fn entries(list: &str) -> Vec<(usize, &str)> {
    let mut entries = Vec::new();
    let (mut start, mut end) = (0, 0);
    for piece in list.split(':') {
        end += piece.len();
        let is_vendor =
            start + piece.len() == end && matches!(piece.trim(), "1002" | "0x1002" | "[1002");
        if !is_vendor || end == list.len() {
            entries.push((start, &list[start..end]));
            start = end + 1;
        }
        end += 1;
    }
    entries.retain(|(_, entry)| !entry.trim().is_empty());
    entries
}
