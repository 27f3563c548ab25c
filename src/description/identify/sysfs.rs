//! This machine's cards, as Linux shows them in sysfs.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::pci::{self, AMD};
use crate::description::device::Chip;

/// An AMD display controller. What its driver does not expose is `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Card {
    address: String,
    pci_id: u16,
    primary: bool,
    driver: Option<String>,
    memory: Option<u64>,
    clock_mhz: Option<u32>,
}

impl Card {
    /// Its PCI address, such as `0000:01:00.0`.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Its PCI device id.
    pub fn pci_id(&self) -> u16 {
        self.pci_id
    }

    /// Its chip, unless it is older than R600 or newer than Sea Islands.
    pub fn chip(&self) -> Option<Chip> {
        Chip::from_pci_id(self.pci_id)
    }

    /// Whether the machine booted with it as its display.
    pub fn is_primary(&self) -> bool {
        self.primary
    }

    /// The kernel driver bound to it: `radeon`, `amdgpu` or another.
    pub fn driver(&self) -> Option<&str> {
        self.driver.as_deref()
    }

    /// Its bytes of video memory, which only `amdgpu` exposes.
    pub fn memory(&self) -> Option<u64> {
        self.memory
    }

    /// Its shader clock in MHz: the highest level under `amdgpu`, the present one under `radeon`.
    pub fn clock_mhz(&self) -> Option<u32> {
        self.clock_mhz
    }
}

/// The AMD cards under a sysfs root, usually `/sys`: the primary first, then by address.
///
/// No card is an empty list; it is an error only if the root cannot be read.
pub fn detect(sysfs: &Path) -> io::Result<Vec<Card>> {
    sysfs.read_dir()?;
    let nested = sysfs.join("sys");
    let root = if nested.is_dir() { &nested } else { sysfs };
    // The PCI bus also lists cards with no driver, but a container may expose only DRM's.
    let mut cards: Vec<_> = entries(&root.join("bus/pci/devices"))
        .filter_map(|it| card(&it))
        .collect();
    if cards.is_empty() {
        let is_card = |path: &PathBuf| {
            file_name(path).is_some_and(|it| {
                it.strip_prefix("card")
                    .is_some_and(|n| n.parse::<u32>().is_ok())
            })
        };
        cards.extend(
            entries(&root.join("class/drm"))
                .filter(is_card)
                .filter_map(|it| card(&it.join("device"))),
        );
    }
    cards.sort_by(|a, b| {
        b.primary
            .cmp(&a.primary)
            .then_with(|| a.address.cmp(&b.address))
    });
    Ok(cards)
}

fn card(device: &Path) -> Option<Card> {
    let read = |name| attribute(&device.join(name));
    let id = |name| pci::hex(&read(name)?.to_ascii_lowercase());
    let uevent = read("uevent").unwrap_or_default();
    let event = |key: &str| {
        uevent
            .lines()
            .find_map(|line| line.strip_prefix(key))
            .map(String::from)
    };
    let is_display = read("class").is_none_or(|class| class.starts_with("0x03"));
    if id("vendor")? != AMD || !is_display {
        return None;
    }
    let real_name = || file_name(&device.canonicalize().ok()?).filter(|name| name != "device");
    Some(Card {
        address: event("PCI_SLOT_NAME=")
            .or_else(real_name)
            .or_else(|| file_name(device.parent()?))?,
        pci_id: id("device")?,
        primary: read("boot_vga").is_some_and(|it| it == "1"),
        driver: device
            .join("driver")
            .read_link()
            .ok()
            .and_then(|it| file_name(&it))
            .or_else(|| event("DRIVER=")),
        memory: read("mem_info_vram_total").and_then(|bytes| bytes.parse().ok()),
        clock_mhz: read("pp_dpm_sclk")
            .and_then(|levels| highest_level(&levels))
            .or_else(|| present_clock(device)),
    })
}

/// The levels are lines such as `1: 925Mhz *`.
fn highest_level(levels: &str) -> Option<u32> {
    let mhz = |line: &str| {
        line.to_ascii_lowercase()
            .split_once(':')?
            .1
            .split_once("mhz")?
            .0
            .trim()
            .parse()
            .ok()
    };
    levels.lines().filter_map(mhz).max()
}

fn present_clock(device: &Path) -> Option<u32> {
    let hertz = entries(&device.join("hwmon"))
        .find_map(|monitor| attribute(&monitor.join("freq1_input")))?;
    u32::try_from(hertz.parse::<u64>().ok()? / 1_000_000).ok()
}

/// The text of an attribute, which is at most a page.
fn attribute(path: &Path) -> Option<String> {
    let mut text = String::new();
    let file = File::open(Some(path).filter(|path| path.is_file())?).ok()?;
    file.take(4096).read_to_string(&mut text).ok()?;
    Some(text.trim().into())
}

fn entries(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    directory
        .read_dir()
        .into_iter()
        .flatten()
        .filter_map(|entry| Some(entry.ok()?.path()))
}

fn file_name(path: &Path) -> Option<String> {
    Some(path.file_name()?.to_string_lossy().into())
}
