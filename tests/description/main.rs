//! The description of devices, through the library: no command and no `std` feature needed.

mod allocation;
mod chips;
mod features;
mod identify;
mod layouts;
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
