//! The description of devices, through the library. This needs neither the command nor `std`.
//!
//! - `chips`, `features`, `layouts`, `llvm_target`, `occupancy`, `identify`, `text`: each part of the description.
//! - `original`: answers recorded from the original AMDIL code, in `tests/data/golden/`.
//! - `databases`: the system's lists of PCI ids.
//! - `target_data`: sizes and alignments, compared with LLVM's.
//! - `allocation`: ordinary input allocates nothing.

mod allocation;
mod chips;
mod databases;
mod features;
mod identify;
mod layouts;
mod llvm_target;
mod occupancy;
mod original;
#[cfg(feature = "_llvm")]
mod target_data;
mod text;

use proptest::test_runner::{Config, RngSeed};
use radeon_target::Chip;

fn golden(name: &str) -> String {
    std::fs::read_to_string(format!(
        "{}/tests/data/golden/{name}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

fn golden_json(name: &str) -> serde_json::Value {
    serde_json::from_str(&golden(name)).unwrap()
}

fn golden_rows(name: &str) -> Vec<Vec<String>> {
    let text = golden(name);
    let rows = text.lines().filter(|line| !line.starts_with('#'));
    rows.map(|line| line.split('\t').map(String::from).collect())
        .collect()
}

fn chip(name: &str) -> Chip {
    name.parse().unwrap()
}

fn seeded() -> Config {
    Config {
        cases: 512,
        rng_seed: RngSeed::Fixed(5870),
        failure_persistence: None,
        ..Config::default()
    }
}
