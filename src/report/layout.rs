//! `layout`

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::facts::address_spaces;
use crate::description::layout::{DataLayout, Dialect, LayoutChange};
use crate::description::subtarget::Subtarget;

/// A data layout.
#[derive(Debug, Serialize, JsonSchema)]
pub struct LayoutReport {
    device_name: String,
    dialect: &'static str,
    data_layout: &'static str,
    /// The number of each address space that the dialect has.
    address_spaces: BTreeMap<&'static str, u32>,
    /// With `--diff`, what changes.
    changes: Option<Vec<Change>>,
    #[serde(skip)]
    text: String,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "LayoutChange")]
struct Change {
    subject: String,
    before: Option<String>,
    after: Option<String>,
    moves_sizes: bool,
}

impl LayoutReport {
    /// The layout of `gpu` in `dialect`, and its differences from `other`.
    pub fn new(gpu: &Subtarget, dialect: Dialect, other: Option<&DataLayout<'_>>) -> Self {
        let layout = gpu.data_layout(dialect);
        let diff = other.map(|other| layout.diff(other));
        let change = |change: &LayoutChange| Change {
            subject: change.subject().to_string(),
            before: change.before().map(Into::into),
            after: change.after().map(Into::into),
            moves_sizes: change.moves_sizes(),
        };
        LayoutReport {
            device_name: gpu.device_name().into(),
            dialect: dialect.name(),
            data_layout: layout.as_str(),
            address_spaces: address_spaces(dialect),
            text: match &diff {
                Some(diff) if diff.is_empty() => "the layouts mean the same".into(),
                Some(diff) => diff.to_string(),
                None => layout.to_string(),
            },
            changes: diff.map(|diff| diff.changes().iter().map(change).collect()),
        }
    }

    /// Whether it was compared with a layout that means something else.
    pub fn differs(&self) -> bool {
        self.changes.as_ref().is_some_and(|it| !it.is_empty())
    }
}

impl fmt::Display for LayoutReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.text)
    }
}
