//! The way to a card: submits streams one at a time, copies memory, and stops for good at a reset.

use std::io::ErrorKind;
use std::process;
use std::time::{Duration, Instant};

use super::{CardError, Domain, KernelDriver, ListedObject, Query};
use crate::description::device::{Chip, Isa};
use crate::description::stream::CommandStream;

/// The first version of the driver with [`Query::Resets`].
const OLDEST_DRIVER: [u32; 2] = [2, 43];

/// The host reads a card's memory slowly, and cannot map all of it. So the card copies to and from an
/// object of this size in the host's.
pub(super) const STAGING_BYTES: usize = 1 << 20;

/// Which card it is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Identity {
    pub(super) pci_id: u16,
    pub(super) chip: Chip,
    pub(super) driver_version: [u32; 2],
    /// The most that one object can take of the card's own memory.
    pub(super) memory: u64,
}

pub(super) struct Queue {
    driver: Box<dyn KernelDriver>,
    pub(super) identity: Identity,
    staging: u32,
    /// The driver's count when the card was opened.
    resets: u32,
    /// Why the card gets no more work.
    stopped: Option<CardError>,
    /// A forked child shares the node, and must leave its parent's objects alone.
    process: u32,
}

impl Queue {
    /// Checks that the card is one of ours. It submits nothing.
    pub(super) fn new(mut driver: Box<dyn KernelDriver>) -> Result<Queue, CardError> {
        let (name, driver_version) = driver.version().map_err(|_| CardError::NotANode)?;
        if name != "radeon" {
            return Err(CardError::OtherDriver(name));
        }
        let mut ask = |query| {
            driver
                .query(query)
                .map_err(CardError::of_call("query the card"))
        };
        let pci_id = ask(Query::DeviceId)? as u16;
        let chip = match Chip::from_pci_id(pci_id) {
            Some(chip) if chip.has_command_stream() => chip,
            Some(chip) if chip.isa() == Isa::Gcn => return Err(CardError::Gcn(chip)),
            _ => return Err(CardError::UnsupportedChip(pci_id)),
        };
        if driver_version < OLDEST_DRIVER {
            return Err(CardError::OldDriver);
        } else if ask(Query::AccelerationWorks)? == 0 {
            return Err(CardError::NoAcceleration);
        }
        // An engine that the stream does not know would use a stale ring.
        let (counted, resets) = (ask(Query::ShaderEngines)?, ask(Query::Resets)?);
        if counted != chip.shader_engines() {
            return Err(CardError::Engines { chip, counted });
        }
        // Linux makes no object that it could not evict to the GART.
        let [gtt, vram] = [Domain::Gtt, Domain::Vram].map(|it| {
            driver
                .capacity(it)
                .map_err(CardError::of_call("query the card's memory"))
        });
        let memory = gtt?.min(vram?);
        let staging = driver.create(STAGING_BYTES as u64, Domain::Gtt);
        Ok(Queue {
            staging: staging.map_err(CardError::of_call("allocate memory"))?,
            driver,
            identity: Identity {
                pci_id,
                chip,
                driver_version,
                memory,
            },
            resets,
            stopped: None,
            process: process::id(),
        })
    }

    /// Fails from the first reset on, whoever caused it: the card's memory may be lost.
    pub(super) fn check(&mut self) -> Result<(), CardError> {
        if process::id() != self.process {
            return Err(CardError::Forked);
        }
        if self.stopped.is_none() {
            self.stopped = match self.driver.query(Query::Resets) {
                Ok(resets) => (resets != self.resets).then_some(CardError::Reset),
                Err(error) => Some(CardError::of_call("query the card")(error)),
            };
        }
        self.stopped.clone().map_or(Ok(()), Err)
    }

    /// An object in the card's memory, with any contents.
    pub(super) fn create(&mut self, size: u64) -> Result<u32, CardError> {
        self.check()?;
        (self.driver.create(size.max(1), Domain::Vram))
            .map_err(CardError::of_call("allocate memory"))
    }

    pub(super) fn close(&mut self, handle: u32) {
        if process::id() == self.process {
            // If this fails, the object goes when the node is closed.
            let _ = self.driver.close(handle);
        }
    }

    /// Submits `stream` with an object for each of its buffers, and waits for it. Nothing can stop a card,
    /// so `limit` only ends the waiting, and only when the driver's own wait has run out.
    pub(super) fn run(
        &mut self,
        stream: &CommandStream,
        handles: &[u32],
        limit: Duration,
    ) -> Result<(), CardError> {
        self.check()?;
        let listed = handles.iter().zip(stream.buffers());
        let listed = Vec::from_iter(listed.map(|(&handle, (buffer, _))| ListedObject {
            handle,
            domain: if handle == self.staging {
                Domain::Gtt
            } else {
                Domain::Vram
            },
            is_written: buffer.is_written(),
        }));
        if let Err(error) = self.driver.submit(stream.words(), &listed) {
            self.check()?;
            return Err(match error.kind() {
                ErrorKind::OutOfMemory => CardError::OutOfMemory,
                _ => CardError::Refused(error.to_string()),
            });
        }
        let written = listed.iter().find(|it| it.is_written);
        let (written, start) = (
            written.expect("each stream writes a buffer"),
            Instant::now(),
        );
        loop {
            let waited = self.driver.wait_idle(written.handle);
            self.check()?;
            self.stopped = match waited {
                Ok(()) => return Ok(()),
                Err(error) if error.kind() == ErrorKind::ResourceBusy => {
                    (start.elapsed() >= limit).then_some(CardError::Hung)
                }
                Err(error) => Some(CardError::of_call("wait for the card")(error)),
            };
            self.check()?;
        }
    }

    /// Copies between two objects, each with an offset. All of it must lie in their first 4 GiB.
    pub(super) fn copy(
        &mut self,
        from: (u32, u64),
        to: (u32, u64),
        bytes: u64,
    ) -> Result<(), CardError> {
        let stream =
            CommandStream::copy(self.identity.chip, from.1 as u32, to.1 as u32, bytes as u32);
        let stream = stream.expect("the chip has streams, and the copy is within an object");
        self.run(&stream, &[from.0, to.0], Duration::ZERO)
    }

    pub(super) fn write(
        &mut self,
        (handle, offset): (u32, u64),
        bytes: &[u8],
    ) -> Result<(), CardError> {
        self.check()?;
        for (part, at) in bytes
            .chunks(STAGING_BYTES)
            .zip((offset..).step_by(STAGING_BYTES))
        {
            (self.driver.write(self.staging, part)).map_err(CardError::of_call("map memory"))?;
            self.copy((self.staging, 0), (handle, at), part.len() as u64)?;
        }
        Ok(())
    }

    pub(super) fn read(
        &mut self,
        (handle, offset): (u32, u64),
        bytes: &mut [u8],
    ) -> Result<(), CardError> {
        for (part, at) in bytes
            .chunks_mut(STAGING_BYTES)
            .zip((offset..).step_by(STAGING_BYTES))
        {
            self.copy((handle, at), (self.staging, 0), part.len() as u64)?;
            (self.driver.read(self.staging, part)).map_err(CardError::of_call("map memory"))?;
        }
        Ok(())
    }
}
