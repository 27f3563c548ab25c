//! Why a card cannot be used.

use std::io;
use std::path::PathBuf;

use crate::description::device::Chip;
use crate::runtime::DeviceError;

/// Why a card cannot be used. The messages leave it to the caller to name the node.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CardError {
    /// The host is not little-endian Linux.
    #[error("cards are driven only on little-endian Linux")]
    UnsupportedHost,
    /// The node does not exist.
    #[error("there is no such node; a card's render node is one of /dev/dri/renderD*")]
    NoNode,
    /// The user may not use the node.
    #[error(
        "permission is denied; name the card's render node, and join the group that owns it, usually `render`"
    )]
    Permission,
    /// The file is no node of a graphics driver.
    #[error("this is no node of a graphics card; a card's render node is one of /dev/dri/renderD*")]
    NotANode,
    /// The node belongs to the driver of this name.
    #[error("its driver is `{}`, and only cards under `radeon` can be used", .0.escape_debug())]
    OtherDriver(String),
    /// The driver is too old to count resets.
    #[error("its driver does not count resets; use Linux 4.2 or later")]
    OldDriver,
    /// The card is of GCN.
    #[error(
        "it is {0}, a GCN chip, and only Evergreen and Northern Islands are driven; use Mesa's rusticl"
    )]
    Gcn(Chip),
    /// The card, with this PCI device id, is older than Evergreen or unknown.
    #[error("it is {}, and only Evergreen and Northern Islands are driven", describe(*.0))]
    UnsupportedChip(u16),
    /// Linux has not started the card's graphics engine.
    #[error("Linux has not started its graphics engine; `dmesg` says why, often missing firmware")]
    NoAcceleration,
    /// The driver counts other shader engines than the chip is known to have.
    #[error("Linux counts {counted} shader engines, and {chip} should have {}; please report this", .chip.shader_engines())]
    #[non_exhaustive]
    Engines {
        /// The card's chip.
        chip: Chip,
        /// Linux's count.
        counted: u32,
    },
    /// Linux refused a command stream, with this error.
    #[error("Linux refused the command stream: {0}; `dmesg` says why")]
    Refused(String),
    /// Linux found no room for the buffers.
    #[error("the card has no room for the buffers")]
    OutOfMemory,
    /// The card has been reset since it was opened.
    #[error(
        "Linux has reset the card, as it does after 10 s without progress, so all work on it has stopped"
    )]
    Reset,
    /// The card has not finished its work within the time limit.
    #[error("the card has not finished its work in time, so it gets no more")]
    Hung,
    /// The card was opened by the parent of this process.
    #[error("the card was opened before this process forked; open it in the child")]
    Forked,
    /// Another call of the driver has failed.
    #[error("cannot {what}: {reason}")]
    #[non_exhaustive]
    System {
        /// What was tried.
        what: &'static str,
        /// The system's error.
        reason: String,
    },
    /// No self-test has been recorded at this path.
    #[error("the card has had no self-test: there is no {}", .0.display())]
    Untested(PathBuf),
    /// The work needs a step of the self-test that the card has not passed.
    #[error("the card has not passed the step `{step}` of its self-test, which {}", .outcome.map_or("was not reached", |it| it.phrase()))]
    #[non_exhaustive]
    NotPassed {
        /// The step's name.
        step: &'static str,
        /// What the record has for it.
        outcome: Option<super::StepOutcome>,
    },
    /// The record of the self-test cannot be read or written.
    #[error("{}: {reason}", .path.display())]
    #[non_exhaustive]
    Record {
        /// The file.
        path: PathBuf,
        /// What is wrong.
        reason: String,
    },
    /// A subtarget is for another chip than the card's.
    #[error("the card is {card}, not {wanted}")]
    #[non_exhaustive]
    OtherChip {
        /// The card's chip.
        card: Chip,
        /// The subtarget's.
        wanted: Chip,
    },
}

fn describe(pci_id: u16) -> String {
    match Chip::from_pci_id(pci_id) {
        Some(chip) => format!("{chip}, of {}", chip.generation().title()),
        None => format!("the unknown chip 1002:{pci_id:04x}"),
    }
}

impl CardError {
    /// For `map_err` on a call of the driver that was to do `what`.
    pub(super) fn of_call(what: &'static str) -> impl Fn(io::Error) -> CardError {
        move |error| match error.kind() {
            io::ErrorKind::PermissionDenied => CardError::Permission,
            io::ErrorKind::OutOfMemory => CardError::OutOfMemory,
            _ => CardError::System {
                what,
                reason: error.to_string(),
            },
        }
    }
}

impl From<CardError> for DeviceError {
    fn from(error: CardError) -> Self {
        DeviceError::Card(error.to_string())
    }
}
