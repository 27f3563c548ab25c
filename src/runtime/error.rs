//! The errors of a launch, and the faults of a work-item.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Invocation, Printed};
use crate::common::diagnostic::Location;

/// Why a launch gave no results.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The launch names no kernel of the program, or none where the program has several.
    #[error("{}", no_such("kernel", .wanted.as_deref(), .kernels))]
    #[non_exhaustive]
    NoSuchKernel {
        /// The name in the launch.
        wanted: Option<String>,
        /// The program's kernels.
        kernels: Vec<String>,
    },
    /// The arguments or sizes do not suit the kernel or the device.
    #[error("cannot launch kernel `{kernel}`: {reason}")]
    #[non_exhaustive]
    InvalidLaunch {
        /// The kernel's name.
        kernel: String,
        /// What is wrong.
        reason: String,
    },
    /// The kernel is valid for the device, but has no meaning on the host.
    #[error("kernel `{kernel}` uses {what}, which the emulator cannot run")]
    #[non_exhaustive]
    Unsupported {
        /// The kernel's name.
        kernel: String,
        /// The construct.
        what: String,
    },
    /// A work-item faulted. If several did, this is the first in the lowest work-group.
    #[error("kernel `{kernel}`, {item}: {fault}{}", at(.place.as_deref()))]
    #[non_exhaustive]
    Fault {
        /// The kernel's name.
        kernel: String,
        /// The work-item.
        item: WorkItemId,
        /// What it did.
        fault: Fault,
        /// The instruction, where machine code was run.
        place: Option<Box<CodePlace>>,
        /// What the launch had written with `printf` by then.
        #[serde(default)]
        printed: Box<Printed>,
    },
    /// The host could not compile the kernel or give it memory.
    #[error("the host cannot run the kernel: {0}")]
    Host(String),
    /// The object has no shader of this name, or has several and none is named.
    #[error("{}", no_such("shader", .wanted.as_deref(), .shaders))]
    #[non_exhaustive]
    NoSuchShader {
        /// The name that was asked for.
        wanted: Option<String>,
        /// The object's shaders.
        shaders: Vec<String>,
    },
    /// The draw does not suit the shader or the device.
    #[error("cannot run shader `{shader}`: {reason}")]
    #[non_exhaustive]
    InvalidDraw {
        /// The shader's name.
        shader: String,
        /// What is wrong.
        reason: String,
    },
    /// A vertex or a pixel faulted. If several did, this is the first in the lowest wave.
    #[error("shader `{shader}`, {invocation}: {fault}{}", at(.place.as_deref()))]
    #[non_exhaustive]
    ShaderFault {
        /// The shader's name.
        shader: String,
        /// The vertex or the pixel.
        invocation: Invocation,
        /// What it did.
        fault: Fault,
        /// The instruction. A fetch shader's offsets follow those of its caller.
        place: Option<Box<CodePlace>>,
    },
    /// A card or its driver has failed.
    #[error("kernel `{kernel}`: {reason}")]
    #[non_exhaustive]
    Card {
        /// The kernel's name.
        kernel: String,
        /// What happened.
        reason: String,
    },
}

impl RunError {
    /// What the launch wrote with `printf` before it failed.
    pub fn printed(&self) -> &[u8] {
        match self {
            RunError::Fault { printed, .. } => printed.text(),
            _ => &[],
        }
    }

    pub(crate) fn invalid_launch(kernel: &str, reason: impl fmt::Display) -> RunError {
        RunError::InvalidLaunch {
            kernel: kernel.into(),
            reason: reason.to_string(),
        }
    }

    /// Picks the kernel that is `wanted`, or the only one.
    pub(crate) fn choose_kernel<T: Copy>(
        kernels: Vec<(String, T)>,
        wanted: Option<&str>,
    ) -> Result<T, RunError> {
        let found = match wanted {
            Some(wanted) => kernels.iter().find(|(name, _)| name == wanted),
            None => kernels.first().filter(|_| kernels.len() == 1),
        };
        found
            .map(|&(_, kernel)| kernel)
            .ok_or_else(|| RunError::NoSuchKernel {
                wanted: wanted.map(String::from),
                kernels: kernels.into_iter().map(|(name, _)| name).collect(),
            })
    }
}

fn no_such(what: &str, wanted: Option<&str>, names: &[String]) -> String {
    match (wanted, names.join(", ")) {
        _ if names.is_empty() => format!("the program has no {what}"),
        (Some(wanted), names) => format!("there is no {what} `{wanted}`; the program has {names}"),
        (None, names) => format!("the program has several {what}s; name one of {names}"),
    }
}

fn at(place: Option<&CodePlace>) -> String {
    place.map_or(String::new(), |place| format!("\n  at {place}"))
}

/// The place of a work-item in its launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorkItemId {
    pub(crate) global_id: [u32; 3],
    pub(crate) group_id: [u32; 3],
    pub(crate) local_id: [u32; 3],
}

impl WorkItemId {
    /// As `get_global_id` gives it.
    pub fn global_id(self) -> [u32; 3] {
        self.global_id
    }

    /// As `get_group_id` gives it.
    pub fn group_id(self) -> [u32; 3] {
        self.group_id
    }

    /// As `get_local_id` gives it.
    pub fn local_id(self) -> [u32; 3] {
        self.local_id
    }
}

impl fmt::Display for WorkItemId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [global, local, group] = [self.global_id, self.local_id, self.group_id]
            .map(|[x, y, z]| format!("({x}, {y}, {z})"));
        write!(f, "work-item {global}, local id {local} in group {group}")
    }
}

/// An instruction of machine code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CodePlace {
    pub(crate) offset: i64,
    pub(crate) instruction: String,
    pub(crate) location: Option<Location>,
}

impl CodePlace {
    /// Its distance in bytes from the kernel's first instruction. A function may lie before that.
    pub fn offset(&self) -> i64 {
        self.offset
    }

    /// The instruction, as `disassemble` prints it.
    pub fn instruction(&self) -> &str {
        &self.instruction
    }

    /// Its line of source, if the object has debug information.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }
}

impl fmt::Display for CodePlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{}:{}, ", location.file(), location.line())?;
        }
        let sign = if self.offset < 0 { "-" } else { "" };
        write!(
            f,
            "offset {sign}{:#x}: {}",
            self.offset.unsigned_abs(),
            self.instruction
        )
    }
}

/// What a work-item, a vertex or a pixel did wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// It accessed memory outside the buffer or variable that its pointer came from.
    #[error(
        "{access} of {bytes} bytes is out of bounds: offset {offset} in {object}, which has {size} bytes"
    )]
    #[non_exhaustive]
    OutOfBounds {
        /// Which way the data went.
        access: Access,
        /// The width of the access.
        bytes: u64,
        /// Its distance from the start of the object.
        offset: i64,
        /// A description of the buffer or variable.
        object: String,
        /// The object's size.
        size: u64,
    },
    /// It used a null pointer, or one that leads into no buffer or variable.
    #[error("{access} is out of bounds: {}", if *.address < 4096 { "the pointer is null".into() } else { format!("nothing lies at address {address:#x}") })]
    #[non_exhaustive]
    WildPointer {
        /// Which way the data went.
        access: Access,
        /// The address on the device.
        address: u64,
    },
    /// It wrote to the constant that this names.
    #[error("write to {0}, which is constant")]
    ReadOnly(String),
    /// The address of an atomic operation is not a multiple of its width.
    #[error("an atomic operation is not aligned to its width")]
    MisalignedAtomic,
    /// It ended, or waits at another barrier, while others of its group wait at a barrier.
    #[error("does not reach a barrier at which others of its group wait")]
    MissedBarrier,
    /// It was running when this time limit passed.
    #[error("still running at the time limit of {0:?}")]
    TimeLimit(Duration),
    /// Its calls or private variables outgrew its stack, or its scratch memory.
    #[error("stack overflow: the calls nest too deeply or the private variables are too large")]
    StackOverflow,
    /// It reached `unreachable` or a trap.
    #[error(
        "reached a trap, or code that the optimiser removed because its behaviour is undefined"
    )]
    Trap,
    /// It and another wave used these bytes of local memory with no barrier between, and one changed them.
    #[error(
        "races with another wave on local memory at offset {address}: no barrier stands between them"
    )]
    #[non_exhaustive]
    LocalRace {
        /// The first of the bytes.
        address: u32,
    },
    /// It and a work-item of another wave used these bytes of global memory, one changed them with a
    /// plain store, and no barrier orders the two. Only
    /// [`Simulator::detect_global_races`](crate::simulate::Simulator::detect_global_races) looks for this.
    #[error("{access} at offset {offset} in {object} races with {}", if *.is_within_group { "another wave of its group: no barrier stands between them" } else { "another work-group" })]
    #[non_exhaustive]
    GlobalRace {
        /// Which way the data went in this work-item's access.
        access: Access,
        /// The distance of that access from the start of the buffer.
        offset: u64,
        /// The buffer's name.
        object: String,
        /// Whether the other work-item is in the same work-group.
        is_within_group: bool,
    },
    /// It used the named register while a load into it was still pending.
    #[error("uses {0} before it has waited for the result")]
    UnawaitedResult(String),
    /// It read a value that the chip does not guarantee to be current: a cache was bypassed, or a
    /// hazard lacks its wait states. The text says which.
    #[error("may read a stale value: {0}")]
    StaleRead(String),
    /// It overflowed TeraScale's stack of lane masks, whose size the object states.
    #[error("stack overflow: the control flow needs more than the {0} entries that are stated")]
    ControlStackOverflow(u32),
    /// Its code does not decode, or does what the manuals forbid or leave undefined. The text says
    /// what.
    #[error("the code is not valid: {0}")]
    InvalidCode(String),
    /// It reached the named instruction or feature, which is not simulated.
    #[error("{0} is not simulated")]
    NotSimulated(String),
    /// A shader used the named buffer, texture, sampler or parameter, which its draw lacks.
    #[error("uses {0}, which is not bound")]
    Unbound(String),
}

/// The direction of a memory access. An atomic operation is a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Access {
    /// From memory.
    Read,
    /// To memory.
    Write,
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Access::Read => "read",
            Access::Write => "write",
        })
    }
}
