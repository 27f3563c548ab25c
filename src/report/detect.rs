//! `detect`

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::table::Table;
use crate::description::identify::Card;

/// This machine's AMD cards, the primary first.
#[derive(Debug, Serialize, JsonSchema)]
pub struct DetectReport {
    /// Those from R600 to Sea Islands.
    cards: Vec<CardReport>,
    /// Older and newer ones.
    other_cards: Vec<CardReport>,
}

/// A card; what its driver does not expose is null.
#[derive(Debug, Serialize, JsonSchema)]
struct CardReport {
    address: String,
    pci_id: String,
    chip: Option<&'static str>,
    primary: bool,
    driver: Option<String>,
    memory_bytes: Option<u64>,
    clock_mhz: Option<u32>,
}

impl DetectReport {
    /// Reports the cards that [`detect`](crate::identify::detect) found.
    pub fn new(cards: &[Card]) -> Self {
        let report = |card: &Card| CardReport {
            address: card.address().into(),
            pci_id: format!("1002:{:04x}", card.pci_id()),
            chip: card.chip().map(|chip| chip.name()),
            primary: card.is_primary(),
            driver: card.driver().map(String::from),
            memory_bytes: card.memory(),
            clock_mhz: card.clock_mhz(),
        };
        let (cards, other_cards) = cards
            .iter()
            .map(report)
            .partition(|card| card.chip.is_some());
        DetectReport { cards, other_cards }
    }
}

impl fmt::Display for DetectReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = Table::new(["address", "PCI id", "chip", "driver", "memory", "clock"]);
        for card in &self.cards {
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
        if self.cards.is_empty() {
            writeln!(f, "no card from R600 to Sea Islands was found")?;
        } else {
            table.fmt(f)?;
        }
        for CardReport {
            address, pci_id, ..
        } in &self.other_cards
        {
            writeln!(f, "{address} ({pci_id}) is an older or newer AMD card")?;
        }
        Ok(())
    }
}
