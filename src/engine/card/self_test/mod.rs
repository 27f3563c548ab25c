//! The self-test, which finds out step by step what a card does right.
//!
//! - `steps`: the table of steps, with the work that needs each.
//! - `trial`: runs one step on a device, and compares the card with the simulator.
//! - `inputs`: the operands of the steps' kernels, which are in `kernels/`.
//! - `record`: the file of results.

mod inputs;
mod record;
mod steps;
mod trial;

use std::path::{Path, PathBuf};

pub use record::{Record, StepOutcome, StepResult};
pub use steps::Step;

use super::queue::Queue;
use super::{Card, CardError, KernelDriver};
use crate::description::device::Chip;
use crate::runtime::Device;

/// Tries a card on ever more demanding work, and compares each result with the simulator's.
///
/// **A failure can hang the display.** So each step is on disk before it is tried, and a later run leaves
/// out one that did not end.
#[derive(Debug)]
#[must_use]
pub struct SelfTest {
    card: Card,
    path: PathBuf,
    retries: bool,
}

impl SelfTest {
    /// A test of the card behind `driver`, to be recorded in the directory `records`. This submits and
    /// writes nothing.
    ///
    /// # Errors
    ///
    /// If the card is not of a chip that can be driven, or its last record cannot be read.
    pub fn new(driver: Box<dyn KernelDriver>, records: &Path) -> Result<SelfTest, CardError> {
        let queue = Queue::new(driver)?;
        let path = Record::path(records, queue.identity.pci_id);
        let last = Record::of_card(&path, queue.identity.pci_id)?;
        let record = Record::succeeding(last, &queue.identity);
        Ok(SelfTest {
            card: Card::unchecked(queue, record),
            path,
            retries: false,
        })
    }

    /// Whether to try again the steps at which the card has hung.
    pub fn retry(mut self, retries: bool) -> Self {
        self.retries = retries;
        self
    }

    /// The card's chip.
    pub fn chip(&self) -> Chip {
        self.card.subtarget().nearest_chip()
    }

    /// The file that the record goes to.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Tries each step that the chip has, and tells `starting` of it first. A reset ends the test.
    ///
    /// # Errors
    ///
    /// If the record cannot be written. A step that fails is in the record.
    pub fn run(mut self, mut starting: impl FnMut(&Step)) -> Result<Record, CardError> {
        let chip = self.chip();
        for step in Step::all().iter().filter(|step| step.is_for(chip)) {
            if self.card.record.result(step).is_some() && !self.retries {
                continue;
            }
            self.card.required = step.prerequisites();
            let trial = trial::Trial::new(step, chip);
            let (outcome, detail) = match self.card.permit(trial.used()) {
                Err(lack) => (StepOutcome::Skipped, lack.to_string()),
                Ok(()) => {
                    self.note(step, StepOutcome::Started, String::new())?;
                    starting(step);
                    match (trial.compare(&mut self.card), self.card.check()) {
                        (_, Err(error)) => (StepOutcome::Hung, error.to_string()),
                        (Err(difference), _) => (StepOutcome::Failed, difference),
                        (Ok(()), _) => (StepOutcome::Passed, String::new()),
                    }
                }
            };
            self.note(step, outcome, detail)?;
            if outcome == StepOutcome::Hung {
                break;
            }
        }
        Ok(self.card.record)
    }

    fn note(
        &mut self,
        step: &'static Step,
        outcome: StepOutcome,
        detail: String,
    ) -> Result<(), CardError> {
        self.card.record.set(step, outcome, &detail);
        self.card.record.save(&self.path)
    }
}
