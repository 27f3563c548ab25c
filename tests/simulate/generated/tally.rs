//! What has come of a campaign.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use super::random::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Passed,
    Wrong,
    Faulted,
    Refused,
    Crashed,
}

#[derive(Clone, Copy, Default)]
pub struct Seeds {
    pub all: usize,
    pub failed: usize,
}

#[derive(Default)]
pub struct Tally {
    pub seeds: Seeds,
    /// Of the seeds that have one kind. The others are under `None`.
    kinds: BTreeMap<Option<Kind>, Seeds>,
    /// By device and level.
    runs: BTreeMap<String, BTreeMap<Outcome, usize>>,
}

impl Tally {
    pub fn add_run(&mut self, configuration: String, outcome: Outcome) {
        *self
            .runs
            .entry(configuration)
            .or_default()
            .entry(outcome)
            .or_default() += 1;
    }

    pub fn add_seed(&mut self, kinds: &[Kind], has_failed: bool) {
        let kind = (kinds.len() == 1).then(|| kinds[0]);
        for seeds in [&mut self.seeds, self.kinds.entry(kind).or_default()] {
            seeds.all += 1;
            seeds.failed += usize::from(has_failed);
        }
    }
}

impl Display for Seeds {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} seeds failed", self.failed, self.all)
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (kind, seeds) in &self.kinds {
            let kind = kind.map_or("Several kinds".into(), |kind| format!("{kind:?}"));
            writeln!(f, "{kind}: {seeds}")?;
        }
        for (configuration, outcomes) in &self.runs {
            writeln!(f, "{configuration}: {outcomes:?}")?;
        }
        self.seeds.fmt(f)
    }
}
