//! The trait for anything that builds a source and runs its kernels.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Launch, Outputs, RunError};
use crate::common::diagnostic::{Diagnostic, Error};
use crate::common::program::Source;
use crate::description::subtarget::Subtarget;

/// A way to run kernels. Only this crate implements it.
pub trait Engine: sealed::Schedule + Debug + Sync + RefUnwindSafe {
    /// Builds a program once, and runs each launch.
    ///
    /// # Errors
    ///
    /// If the program does not build. A launch that fails is in the [`Runs`].
    fn run(
        &self,
        source: &Source,
        subtarget: &Subtarget,
        launches: Vec<Launch>,
    ) -> Result<Runs, Error>;
}

pub(crate) mod sealed {
    use std::num::NonZeroUsize;

    /// What a caller with many programs needs to know of an engine.
    pub trait Schedule {
        /// How many programs it may be given at once.
        fn concurrency(&self) -> NonZeroUsize;

        fn is_cancelled(&self) -> bool;
    }
}

/// The results of running a program that compiled.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Runs {
    pub(crate) diagnostics: Vec<Diagnostic>,
    #[serde(skip)]
    pub(crate) headers: Vec<PathBuf>,
    pub(crate) results: Vec<Result<Outputs, RunError>>,
}

impl Runs {
    pub(crate) fn empty(diagnostics: Vec<Diagnostic>, headers: Vec<PathBuf>) -> Runs {
        Runs {
            diagnostics,
            headers,
            results: Vec::new(),
        }
    }

    /// The compiler's warnings and notes.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The headers that the source included.
    pub fn headers(&self) -> &[PathBuf] {
        &self.headers
    }

    /// The result of each launch, in order.
    pub fn into_results(self) -> Vec<Result<Outputs, RunError>> {
        self.results
    }
}
