//! What goes over a worker's standard input and output. Both ends are the same build.

use std::io::{self, Read, Write};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::common::diagnostic::{Diagnostic, Error};
use crate::common::program::{Emit, IrFile, Settings};
use crate::description::device::{Abilities, Chip};
use crate::description::subtarget::Subtarget;
use crate::pipeline::Output;
use crate::runtime::{Launch, Runs};
use crate::toolchain::linked::LLVM_VERSION;

/// The worker's first message, which identifies its build.
pub(super) fn greeting() -> String {
    format!(
        "radeon-target-worker {} for LLVM {LLVM_VERSION}\n",
        env!("CARGO_PKG_VERSION")
    )
}

/// A program, and what it is to be prepared for.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) device: String,
    pub(crate) features: String,
    pub(crate) settings: Settings,
    /// The modules that are linked to make the program.
    pub(crate) units: Vec<IrFile>,
}

impl Job {
    pub(super) fn abilities(&self) -> Abilities {
        self.device
            .parse()
            .map_or(Abilities::all(), |chip: Chip| chip.processor().abilities())
    }

    pub(crate) fn new(subtarget: &Subtarget, settings: Settings, units: Vec<IrFile>) -> Job {
        Job {
            device: subtarget.device_name().into(),
            features: subtarget.feature_string().to_string(),
            settings,
            units,
        }
    }
}

/// What a worker can be asked to do with a program.
pub(crate) trait Task {
    type Answer: Serialize + DeserializeOwned;

    fn into_request(self, job: Job) -> Request;

    /// How long it may take on top of the time allowed for compiling.
    fn extra_time(&self) -> Duration {
        Duration::ZERO
    }
}

impl Task for Emit {
    type Answer = Output;

    fn into_request(self, job: Job) -> Request {
        Request::Compile(job, self)
    }
}

/// Only checks that the units link.
pub(crate) struct TryLink;

impl Task for TryLink {
    type Answer = ();

    fn into_request(self, job: Job) -> Request {
        Request::TryLink(job)
    }
}

impl Task for Vec<Launch> {
    type Answer = Runs;

    fn into_request(self, job: Job) -> Request {
        Request::Run(job, self)
    }

    fn extra_time(&self) -> Duration {
        let limits = self.iter().map(|launch| launch.time_limit);
        limits.fold(Duration::ZERO, Duration::saturating_add)
    }
}

/// To the worker.
#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    /// A job like this one is coming. It has no answer.
    Prefetch(Job),
    Compile(Job, Emit),
    Run(Job, Vec<Launch>),
    TryLink(Job),
}

/// From the worker, for each task: any number of the others, then one `Done`.
#[derive(Serialize, Deserialize)]
pub(super) enum Message<Answer> {
    /// The input has parsed, and has these kernels.
    Loaded(Vec<String>),
    /// The passes' diagnostics so far, which a crash of the back end would otherwise lose.
    Prepared(Vec<Diagnostic>),
    Done(Result<Answer, Error>),
}

pub(super) fn send(to: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let bytes = postcard::to_stdvec(message).map_err(io::Error::other)?;
    to.write_all(&(bytes.len() as u64).to_le_bytes())?;
    to.write_all(&bytes)?;
    to.flush()
}

/// The bytes of one message, for [`decode`].
pub(super) fn receive(from: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    from.read_exact(&mut length)?;
    let mut bytes = Vec::new();
    from.take(u64::from_le_bytes(length))
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// `None` if the message was cut short.
pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}
