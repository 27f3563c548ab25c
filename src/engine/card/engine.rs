//! A card as an [`Engine`].

use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};

use super::{Card, CardError};
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::common::program::Source;
use crate::description::subtarget::Subtarget;
use crate::engine::simulator::launch::{ObjectCompiler, object_of};
use crate::runtime::engine::sealed::Schedule;
use crate::runtime::{Engine, Launch, Runs};

/// Runs programs on a [`Card`], one launch at a time.
///
/// It takes a [`Source`] whose bytes are an object or a Clover binary, and other sources too if it was made
/// by `CardEngine::with_compiler`.
#[derive(Debug)]
pub struct CardEngine<'a> {
    card: Mutex<Card>,
    pub(crate) compiler: Option<&'a dyn ObjectCompiler>,
}

impl CardEngine<'_> {
    /// An engine for objects, which needs no LLVM.
    pub fn new(card: Card) -> Self {
        let (card, compiler) = (Mutex::new(card), None);
        CardEngine { card, compiler }
    }
}

impl Engine for CardEngine<'_> {
    fn run(
        &self,
        source: &Source,
        subtarget: &Subtarget,
        launches: Vec<Launch>,
    ) -> Result<Runs, Error> {
        let lock = || self.card.lock().unwrap_or_else(PoisonError::into_inner);
        let unusable = |error: CardError| Diagnostic::error(Cause::Card, error.to_string());
        lock().check().map_err(unusable)?;
        let (object, mut runs) = object_of(self.compiler, source, subtarget)?;
        let mut card = lock();
        card.set_subtarget(subtarget).map_err(unusable)?;
        for launch in launches {
            if self.is_cancelled() {
                return Err(Diagnostic::cancelled().into());
            }
            runs.results.push(card.run_object(&object, &launch));
        }
        Ok(runs)
    }
}

impl Schedule for CardEngine<'_> {
    fn concurrency(&self) -> NonZeroUsize {
        self.compiler
            .map_or(NonZeroUsize::MIN, |it| it.concurrency())
    }

    fn is_cancelled(&self) -> bool {
        self.compiler.is_some_and(|it| it.is_cancelled())
    }
}
