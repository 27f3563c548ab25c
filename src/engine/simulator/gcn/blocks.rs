//! The cache of decoded basic blocks. Code can jump anywhere, so a block is decoded when a wave
//! first reaches it, and kept in a page that all threads share.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::control::FlowStep;
use super::observe::register_name;
use super::program::GcnProgram;
use super::registers::CodeSet;
use super::step::{GcnAction, GcnStep, StepDetails};
use crate::isa::gcn::instruction::Instruction;
use crate::runtime::Fault;

const PAGE_WORDS: usize = 256;
const MAX_BLOCK_STEPS: usize = 32;
/// Past either limit the whole cache is dropped, so that memory stays bounded.
const MAX_PAGES: usize = 512;
const MAX_STEPS: usize = MAX_PAGES * PAGE_WORDS;
const CACHED_PAGES: usize = 16;

/// Consecutive instructions, entered at the first. A conditional branch may leave it early. It is
/// never empty, and only its first instruction may have a derived source.
type BasicBlock = Box<[GcnStep]>;

struct CodePage([OnceLock<BasicBlock>; PAGE_WORDS]);

#[derive(Default)]
pub(super) struct SharedPages {
    pages: Mutex<FxHashMap<u64, Arc<CodePage>>>,
    steps: AtomicUsize,
    has_foreign_code: AtomicBool,
}

/// The pages that one wave used last, which it finds without a lock.
#[derive(Default)]
pub(super) struct PageCache([Option<(u64, Arc<CodePage>)>; CACHED_PAGES]);

impl PageCache {
    #[inline(always)]
    pub fn block(
        &mut self,
        address: u64,
        program: &GcnProgram<'_>,
    ) -> Result<&[GcnStep], Box<Fault>> {
        let (number, word) = (
            address / 4 / PAGE_WORDS as u64,
            address / 4 % PAGE_WORDS as u64,
        );
        let cached = &mut self.0[number as usize % CACHED_PAGES];
        cached.take_if(|(other, _)| *other != number);
        let (_, page) = cached.get_or_insert_with(|| (number, program.pages.page(number)));
        let slot = &page.0[word as usize];
        match slot.get() {
            Some(block) => Ok(block),
            None => program.decode_into(slot, address),
        }
    }
}

impl SharedPages {
    /// Roughly how much memory they take.
    pub fn bytes(&self) -> usize {
        let pages = self.pages.lock().unwrap_or_else(PoisonError::into_inner);
        pages.len() * size_of::<CodePage>()
            + self.steps.load(Ordering::Relaxed) * (size_of::<GcnStep>() + size_of::<StepDetails>())
    }

    /// Whether a block lies in another buffer than the entry, so that it can change unnoticed.
    pub fn has_foreign_code(&self) -> bool {
        self.has_foreign_code.load(Ordering::Relaxed)
    }

    #[cold]
    fn page(&self, number: u64) -> Arc<CodePage> {
        let mut pages = self.pages.lock().unwrap_or_else(PoisonError::into_inner);
        let is_full = pages.len() >= MAX_PAGES || self.steps.load(Ordering::Relaxed) > MAX_STEPS;
        if is_full && !pages.contains_key(&number) {
            pages.clear();
            self.steps.store(0, Ordering::Relaxed);
        }
        let empty = || Arc::new(CodePage([const { OnceLock::new() }; _]));
        pages.entry(number).or_insert_with(empty).clone()
    }
}

/// Every integer addition writes a carry mask, which costs more than the sum and is usually dead.
fn drop_dead_carries(steps: &mut [GcnStep]) {
    // The masks that are certain to be overwritten before they are read.
    let mut overwritten = CodeSet::default();
    for step in steps.iter_mut().rev() {
        match &mut step.action {
            GcnAction::Vector(vector) => {
                let mask = vector.mask_result();
                if mask.combine(&overwritten, |a, b| a & !b).is_empty() {
                    vector.drop_carry(step.details.instruction.form.op);
                }
                overwritten = overwritten.combine(&mask, |a, b| a | b);
            }
            GcnAction::Scalar(_) | GcnAction::Masks(_) => {
                overwritten = overwritten.combine(&step.details.uses, |a, b| a & !b)
            }
            GcnAction::Vmem(_) | GcnAction::Control(FlowStep::Wait { .. }) => {}
            _ => overwritten = CodeSet::default(),
        }
        overwritten = overwritten.combine(&step.details.reads, |a, b| a & !b);
    }
}

/// Only the steps that are not plain read the clock, so they also count the plain ones before them.
fn defer_ticks(steps: &mut [GcnStep]) {
    for next in 1..steps.len() {
        if matches!(&steps[next - 1].action, GcnAction::Vector(it) if it.is_plain()) {
            steps[next].ticks += std::mem::take(&mut steps[next - 1].ticks);
        }
    }
}

impl GcnProgram<'_> {
    /// An invalid instruction is a fault only once a wave reaches it.
    #[cold]
    fn decode_into<'p>(
        &self,
        slot: &'p OnceLock<BasicBlock>,
        address: u64,
    ) -> Result<&'p [GcnStep], Box<Fault>> {
        let decode = |address| {
            let step = self.step_at(address)?;
            self.check_store_hazard(&step).map(|()| step)
        };
        let block = std::iter::successors(Some(decode(address)?), |step| match &step.action {
            GcnAction::Control(control) if !control.falls_through() => None,
            _ => decode(step.next()).ok().filter(|it| !it.has_derived_source),
        });
        let mut steps: BasicBlock = block.take(MAX_BLOCK_STEPS).collect();
        if !self.is_traced {
            drop_dead_carries(&mut steps);
        }
        defer_ticks(&mut steps);
        let [own, home] =
            [address, self.entry].map(|it| self.memory.buffer_at(it).map(|buffer| buffer.address));
        self.pages
            .has_foreign_code
            .fetch_or(own != home, Ordering::Relaxed);
        self.pages.steps.fetch_add(steps.len(), Ordering::Relaxed);
        Ok(slot.get_or_init(|| steps))
    }

    fn step_at(&self, address: u64) -> Result<GcnStep, Fault> {
        GcnStep::decode(self.instruction_at(address)?, address, self)
    }

    /// The instruction after a store always runs, so this hazard is known without running either.
    fn check_store_hazard(&self, step: &GcnStep) -> Result<(), Fault> {
        let GcnAction::Vmem(store) = &step.action else {
            return Ok(());
        };
        let overwritten = store.exposed_data(self.encoding).and_then(|data| {
            let next = self.step_at(step.next()).ok()?;
            let is_alu = matches!(next.action, GcnAction::Vector(_) | GcnAction::CrossLane(_));
            let both = next
                .details
                .writes
                .combine(&CodeSet::of(data), |a, b| a & b);
            both.codes().next().filter(|_| is_alu)
        });
        overwritten.map_or(Ok(()), |code| {
            let name = register_name(code);
            Err(Fault::StaleRead(format!(
                "the next instruction overwrites {name} before this store has read it; one must stand between"
            )))
        })
    }

    fn instruction_at(&self, address: u64) -> Result<Instruction, Fault> {
        let bytes = self
            .memory
            .read(address, 8)
            .or_else(|| self.memory.read(address, 4));
        let outside = || format!("the wave has left its code, for the address {address:#x}");
        let bytes = bytes.ok_or_else(|| Fault::InvalidCode(outside()))?;
        Instruction::decode(self.encoding, &bytes)
            .map_err(|error| Fault::InvalidCode(error.to_string()))
    }

    /// The disassembly at `address`.
    pub fn text_at(&self, address: u64) -> String {
        let word = self
            .memory
            .read(address, 4)
            .and_then(|bytes| bytes.try_into().ok());
        match (self.instruction_at(address), word) {
            (Ok(instruction), _) => instruction.to_string(),
            (_, Some(word)) => format!(".long {:#010x}", u32::from_le_bytes(word)),
            (_, None) => "no instruction".into(),
        }
    }
}
