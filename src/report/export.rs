//! `export`

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::facts::{DeviceFacts, address_spaces};
use crate::description::device::{Capability, Chip, Feature, Generation};
use crate::description::layout::Dialect;
use crate::description::subtarget::Subtarget;

/// The whole database.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Database {
    /// Each chip with an empty feature string.
    devices: Vec<DeviceFacts>,
    generations: Vec<Term>,
    capabilities: Vec<Term>,
    features: Vec<Term>,
    /// For each dialect, the number of each address space that it has.
    address_spaces: BTreeMap<&'static str, BTreeMap<&'static str, u32>>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct Term {
    name: &'static str,
    description: &'static str,
}

impl Default for Database {
    fn default() -> Self {
        let term = |name, description| Term { name, description };
        Database {
            devices: Chip::all()
                .map(|chip| (&Subtarget::from(chip)).into())
                .collect(),
            generations: Generation::ALL
                .iter()
                .map(|it| term(it.name(), it.description()))
                .collect(),
            capabilities: Capability::ALL
                .iter()
                .map(|it| term(it.name(), it.description()))
                .collect(),
            features: Feature::ALL
                .iter()
                .map(|it| term(it.name(), it.description()))
                .collect(),
            address_spaces: Dialect::ALL
                .iter()
                .map(|&it| (it.name(), address_spaces(it)))
                .collect(),
        }
    }
}
