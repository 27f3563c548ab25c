//! What goes over a worker's standard input and output. Both ends are the same build.

use std::io::{self, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::device::{Abilities, Chip};
use crate::diagnostic::Error;
use crate::driver::Runs;
use crate::driver::run::Batch;
use crate::pipeline::Output;
use crate::program::{Emit, Settings, Unit};
use crate::subtarget::Subtarget;
use crate::toolchain::linked::LLVM_VERSION;

/// The worker's first message, by which one from another build is told.
pub(super) fn greeting() -> String {
    format!(
        "radeon-target-worker {} for LLVM {LLVM_VERSION}\n",
        env!("CARGO_PKG_VERSION")
    )
}

/// A program, and what it is to be prepared for.
#[derive(Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) device: String,
    pub(crate) features: String,
    pub(crate) settings: Settings,
    pub(crate) unit: Unit,
}

impl Job {
    pub(super) fn abilities(&self) -> Abilities {
        self.device
            .parse()
            .map_or(Abilities::all(), |chip: Chip| chip.processor().abilities())
    }

    pub(crate) fn new(subtarget: &Subtarget, settings: Settings, unit: Unit) -> Job {
        Job {
            device: subtarget.device_name().into(),
            features: subtarget.feature_string().to_string(),
            settings,
            unit,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    Compile(Job, Emit),
    Run(Job, Batch),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Response {
    Compiled(Output),
    Ran(Runs),
}

/// To the worker.
#[derive(Serialize, Deserialize)]
pub(super) enum Order {
    /// A job like this one is coming. It has no answer.
    Prefetch(Job),
    Request(Request),
}

/// From the worker: any number of `Loaded`, then one `Done`, for each request.
#[derive(Serialize, Deserialize)]
pub(super) enum Message {
    /// The input has parsed, and has these kernels.
    Loaded(Vec<String>),
    Done(Result<Response, Error>),
}

pub(super) fn send(to: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let bytes = postcard::to_stdvec(message).map_err(io::Error::other)?;
    to.write_all(&(bytes.len() as u64).to_le_bytes())?;
    to.write_all(&bytes)?;
    to.flush()
}

pub(super) fn receive<T: DeserializeOwned>(from: &mut impl Read) -> io::Result<T> {
    let mut length = [0; 8];
    from.read_exact(&mut length)?;
    let mut bytes = Vec::new();
    from.take(u64::from_le_bytes(length))
        .read_to_end(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}
