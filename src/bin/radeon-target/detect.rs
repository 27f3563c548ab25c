//! `radeon-target detect`

use std::path::{Path, PathBuf};

use radeon_target::Environment;
use radeon_target::identify::{Card, detect};
use schemars::JsonSchema;
use serde::Serialize;

use crate::table::Table;
use crate::{Context, Failure, output};

#[derive(clap::Args)]
pub struct Args {
    /// The root of sysfs [default: $RADEON_TARGET_SYSFS, or /sys]
    #[arg(long, value_name = "DIR")]
    sysfs: Option<PathBuf>,
}

/// This machine's AMD cards, the primary first.
#[derive(Serialize, JsonSchema)]
pub struct DetectReport {
    /// Those from R600 to Sea Islands.
    cards: Vec<CardReport>,
    /// Older and newer ones.
    other_cards: Vec<CardReport>,
}

/// A card; what its driver does not expose is null.
#[derive(Serialize, JsonSchema)]
struct CardReport {
    address: String,
    pci_id: String,
    chip: Option<&'static str>,
    primary: bool,
    driver: Option<String>,
    memory_bytes: Option<u64>,
    clock_mhz: Option<u32>,
}

pub fn cards(sysfs: Option<&Path>, context: &Context) -> Result<Vec<Card>, Failure> {
    let Some(root) = sysfs.or(context.environment.sysfs()) else {
        // A system without sysfs has no card that we can see.
        return Ok(detect(Path::new("/sys")).unwrap_or_default());
    };
    let origin = if sysfs.is_some() {
        "--sysfs"
    } else {
        Environment::SYSFS
    };
    detect(root).map_err(|error| {
        Failure::refused(format_args!(
            "{origin}: cannot read {}: {error}",
            root.display()
        ))
    })
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let report = |card: Card| CardReport {
        address: card.address().into(),
        pci_id: format!("1002:{:04x}", card.pci_id()),
        chip: card.chip().map(|chip| chip.name()),
        primary: card.is_primary(),
        driver: card.driver().map(String::from),
        memory_bytes: card.memory(),
        clock_mhz: card.clock_mhz(),
    };
    let found = cards(args.sysfs.as_deref(), context)?
        .into_iter()
        .map(report);
    let (cards, other_cards): (Vec<_>, Vec<_>) = found.partition(|card| card.chip.is_some());
    if context.json {
        return output::json(&DetectReport { cards, other_cards });
    }
    let mut table = Table::new(["address", "PCI id", "chip", "driver", "memory", "clock"]);
    for card in &cards {
        let cells = [
            Some(card.address.clone()),
            Some(card.pci_id.clone()),
            card.chip.map(String::from),
            card.driver.clone(),
            card.memory_bytes
                .map(|bytes| format!("{} MiB", bytes >> 20)),
            card.clock_mhz.map(|clock| format!("{clock} MHz")),
        ];
        table.row(cells.map(|cell| cell.unwrap_or("-".into())));
    }
    if cards.is_empty() {
        outln!("no card from R600 to Sea Islands was found")
    } else {
        output::print(table)
    }
    for card in other_cards {
        outln!(
            "{} ({}) is an older or newer AMD card",
            card.address,
            card.pci_id
        );
    }
    Ok(())
}
