//! PCI ids in their many spellings.

use super::words::Word;
use crate::description::device::Chip;

/// The PCI vendor id of every Radeon.
pub const AMD: u16 = 0x1002;

pub(super) struct PciId {
    pub vendor: u16,
    pub device: u16,
}

impl PciId {
    pub fn chip(&self) -> Option<Chip> {
        Chip::from_pci_id(self.device).filter(|_| self.vendor == AMD)
    }
}

/// Four hexadecimal digits, with or without `0x` or `h`.
pub(super) fn hex(text: &str) -> Option<u16> {
    let digits = text
        .strip_prefix("0x")
        .or(text.strip_suffix('h'))
        .unwrap_or(text);
    u16::from_str_radix(digits, 16)
        .ok()
        .filter(|_| digits.len() == 4)
}

/// The first PCI id in the text, whoever the vendor is.
pub(super) fn find(words: &[Word]) -> Option<PciId> {
    let starts = || (0..words.len()).map(|start| &words[start..]);
    starts().find_map(with_vendor).or_else(|| {
        let is_amd = words
            .iter()
            .any(|word| word.is_brand() || hex(word.text) == Some(AMD));
        let only_labels = words
            .iter()
            .rev()
            .skip(1)
            .all(|word| is_label(word.text) || word.text == "pci");
        let device = starts()
            .find_map(labelled_device)
            .filter(|_| is_amd || only_labels)?;
        Some(PciId {
            vendor: AMD,
            device,
        })
    })
}

fn is_label(word: &str) -> bool {
    matches!(
        word,
        "dev" | "device" | "deviceid" | "devid" | "chipid" | "id"
    )
}

fn with_vendor(words: &[Word]) -> Option<PciId> {
    let (first, rest) = words.split_first()?;
    // A modalias: v00001002d00006898sv…
    if let Some((vendor, tail)) = first
        .text
        .strip_prefix("v0000")
        .and_then(|it| it.split_at_checked(4))
    {
        return Some(PciId {
            vendor: hex(vendor)?,
            device: hex(tail.strip_prefix("d0000")?.get(..4)?)?,
        });
    }
    // FreeBSD's pciconf: chip=0x68981002
    if first.text == "chip" {
        let (device, vendor) = rest.first()?.text.split_at_checked(6)?;
        return Some(PciId {
            vendor: hex(vendor)?,
            device: hex(device)?,
        });
    }
    let vendor = hex(first.text)?;
    let labels = rest.iter().take_while(|word| is_label(word.text)).count();
    let device = rest.get(labels)?;
    // `lspci -n` puts the class in front: "0300: 1002:6898".
    let is_pair = device.gap == ":" || labels > 0 && !first.gap.ends_with('[') && vendor > 0x0fff;
    let is_amd = vendor == AMD && !device.gap.contains('.');
    (is_pair || is_amd).then_some(PciId {
        vendor,
        device: hex(device.text)?,
    })
}

/// A device id with no vendor beside it: `Device 6898`, `ChipID = 0x6898` or Mesa's `(0x6898)`.
fn labelled_device(words: &[Word]) -> Option<u16> {
    let [label, value, ..] = words else {
        return None;
    };
    let bracketed = value.gap.ends_with('(') && value.text.starts_with("0x");
    // ANGLE pads the id to eight digits, and Mesa prints the vendor's id in the same way.
    let digits = value
        .text
        .strip_prefix("0x0000")
        .filter(|digits| digits.len() == 4);
    hex(digits.unwrap_or(value.text)).filter(|&id| id != AMD && (bracketed || is_label(label.text)))
}

/// Whether the text describes a bridge or an audio function. Those carry the name of their GPU.
pub(super) fn is_another_function(words: &[Word]) -> bool {
    let is_display = |word: &Word| matches!(word.text, "vga" | "display" | "3d");
    let is_other = |word: &Word| {
        matches!(
            word.text,
            "audio" | "hdmi" | "bridge" | "port" | "iommu" | "psp" | "sata"
        )
    };
    // A line of lspci begins with an address, [domain:]bus:device.function, and then the class.
    let is_function = |pair: &[Word]| {
        (
            pair[0].gap,
            pair[0].text.len(),
            pair[1].gap,
            pair[1].text.len(),
        ) == (":", 2, ".", 1)
    };
    let address = words.windows(2).take(3).position(is_function);
    let class = address.filter(|_| words[0].text.bytes().all(|it| it.is_ascii_hexdigit()));
    let class = class
        .and_then(|position| words.get(position + 2))
        .filter(|word| word.gap.trim_end_matches('"') == " ");
    class.map_or_else(
        || words.iter().any(is_other),
        |class| !is_display(class) && !class.is_brand(),
    )
}
