//! A card as a [`Device`].

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::code::CodeUse;
use super::memory::CardMemory;
use super::plan::{Plan, misplaced};
use super::queue::Queue;
use super::{CardError, KernelDriver, Record, Step};
use crate::description::stream::StreamBuffer;
use crate::description::subtarget::Subtarget;
use crate::object::CompiledObject;
use crate::runtime::loader::find_kernel;
use crate::runtime::{
    Buffer, BufferKind, Device, DeviceError, Dispatch, HostMemory, Launch, LoadedProgram, Outputs,
    RunError,
};

/// An Evergreen or Cayman card that has passed the basic steps of its [self-test](super::SelfTest).
///
/// It verifies each kernel, and refuses one that needs a step which it has not passed. It finds no faults:
/// a stray access can reach any global buffer. After a reset it takes no more work.
pub struct Card {
    subtarget: Subtarget,
    /// Reading takes a submission too.
    memory: Mutex<CardMemory>,
    pub(super) record: Record,
    /// The steps that work may need. During the self-test, those that precede the one on trial.
    pub(super) required: &'static [Step],
}

impl Card {
    /// The card behind `driver`, whose self-test is recorded in the directory `records`. This submits
    /// nothing.
    ///
    /// # Errors
    ///
    /// If it is not of a chip that can be driven, or has not passed the steps that all kernels need.
    pub fn new(driver: Box<dyn KernelDriver>, records: &Path) -> Result<Card, CardError> {
        let queue = Queue::new(driver)?;
        let path = Record::path(records, queue.identity.pci_id);
        let record = Record::of_card(&path, queue.identity.pci_id)?;
        let card = Card::unchecked(queue, record.ok_or(CardError::Untested(path))?);
        card.permit(&CodeUse::default())?;
        Ok(card)
    }

    pub(super) fn unchecked(queue: Queue, record: Record) -> Card {
        Card {
            subtarget: queue.identity.chip.into(),
            memory: Mutex::new(CardMemory::new(queue)),
            record,
            required: Step::all(),
        }
    }

    /// Replaces the subtarget, for its features.
    ///
    /// # Errors
    ///
    /// If it is for another chip.
    pub fn set_subtarget(&mut self, subtarget: &Subtarget) -> Result<(), CardError> {
        let (card, wanted) = (self.subtarget.nearest_chip(), subtarget.nearest_chip());
        if card != wanted {
            return Err(CardError::OtherChip { card, wanted });
        }
        self.subtarget = subtarget.clone();
        Ok(())
    }

    /// The bytes that its global buffers can take, with the gaps between them, if no other program uses
    /// the card.
    pub fn memory_size(&self) -> u64 {
        self.memory().queue.identity.memory
    }

    /// Whether it still takes work.
    ///
    /// # Errors
    ///
    /// If it has been reset or has hung.
    pub fn check(&self) -> Result<(), CardError> {
        self.memory().queue.check()
    }

    /// Loads `object`, runs [one launch](LoadedProgram::launch), and unloads it.
    ///
    /// # Errors
    ///
    /// If the launch does not suit the kernel or the card, or the card fails.
    pub fn run_object(
        &mut self,
        object: &CompiledObject,
        launch: &Launch,
    ) -> Result<Outputs, RunError> {
        let name = find_kernel(object, launch)?.name();
        let invalid = |error| RunError::invalid_launch(name, error);
        let program = LoadedProgram::load(self, object).map_err(invalid)?;
        let outputs = program.launch(self, launch);
        program.unload(self).map_err(invalid)?;
        outputs
    }

    fn memory(&self) -> MutexGuard<'_, CardMemory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn permit(&self, used: &CodeUse) -> Result<(), CardError> {
        let mut needed = self.required.iter().filter(|step| step.is_needed_by(used));
        needed.try_for_each(|step| self.record.require(step))
    }

    /// Submits a launch that is allowed, and waits for it. The objects that it makes go to `temporary`.
    fn execute(
        memory: &mut CardMemory,
        (dispatch, plan): (&Dispatch<'_>, &Plan),
        temporary: &mut Vec<u32>,
    ) -> Result<(), DeviceError> {
        let mut handles = Vec::new();
        for &(buffer, size) in plan.stream.buffers() {
            let name = match buffer {
                StreamBuffer::Returns => "the return buffer",
                StreamBuffer::ScratchRing => "the scratch ring",
                _ => {
                    handles.push(memory.object_at(&plan.addresses(buffer))?);
                    continue;
                }
            };
            temporary.push(memory.create(name, size)?);
            handles.extend(temporary.last());
        }
        let snapshots = memory.upload(dispatch.passed.as_deref())?;
        (memory.queue).run(&plan.stream, &handles, dispatch.time_limit)?;
        snapshots.into_iter().try_for_each(|it| memory.download(it))
    }

    /// The plan of a launch that stays within the card's buffers, and needs only steps that it has passed.
    fn admit(&self, dispatch: &Dispatch<'_>, memory: &CardMemory) -> Result<Plan, String> {
        let chip = self.subtarget.nearest_chip();
        if dispatch.chip != chip {
            return Err(format!(
                "it is for {}, and the card is {chip}",
                dispatch.chip
            ));
        }
        let plan = Plan::new(dispatch, |code| memory.read_only_at(&code))?;
        let pool = plan.addresses(StreamBuffer::GlobalPool);
        if pool.start != 0 || pool.end > memory.global_pool().end {
            return Err(misplaced(StreamBuffer::GlobalPool));
        } else if memory
            .read_only_at(&plan.addresses(StreamBuffer::Arguments))
            .is_none()
        {
            return Err(misplaced(StreamBuffer::Arguments));
        }
        (self.permit(&plan.used))
            .map_err(|error| format!("{error}; the simulator can still run it"))?;
        Ok(plan)
    }
}

impl Device for Card {
    fn subtarget(&self) -> &Subtarget {
        &self.subtarget
    }

    fn allocate(&mut self, name: &str, kind: BufferKind, size: u64) -> Result<Buffer, DeviceError> {
        self.memory().allocate(name, kind, size, None)
    }

    fn attach(&mut self, name: &str, memory: &HostMemory) -> Result<Buffer, DeviceError> {
        let size = memory.size() as u64;
        (self.memory()).allocate(name, BufferKind::Global, size, Some(memory.clone()))
    }

    fn free(&mut self, buffer: Buffer) -> Result<(), DeviceError> {
        self.memory().free(buffer)
    }

    fn read(&self, buffer: Buffer, offset: u64, bytes: &mut [u8]) -> Result<(), DeviceError> {
        self.memory().read(buffer, offset, bytes)
    }

    fn write(&mut self, buffer: Buffer, offset: u64, bytes: &[u8]) -> Result<(), DeviceError> {
        self.memory().write(buffer, offset, bytes)
    }

    fn address(&self, buffer: Buffer) -> Result<u64, DeviceError> {
        self.memory().address(buffer)
    }

    fn global_pool(&self) -> Range<u64> {
        self.memory().global_pool()
    }

    /// TeraScale code never sees it.
    fn scratch_address(&self) -> u64 {
        0
    }

    fn submit(&mut self, dispatch: &Dispatch<'_>) -> Result<(), RunError> {
        let (memory, mut temporary) = (&mut *self.memory(), Vec::new());
        let plan = self
            .admit(dispatch, memory)
            .map_err(|it| dispatch.invalid(it))?;
        let ended = Card::execute(memory, (dispatch, &plan), &mut temporary);
        temporary.into_iter().for_each(|it| memory.queue.close(it));
        ended.map_err(|error| RunError::Card {
            kernel: dispatch.name.into(),
            reason: error.to_string(),
        })
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Card")
            .field("subtarget", &self.subtarget)
            .finish_non_exhaustive()
    }
}
