//! The decoded instruction at an address. Code can jump anywhere, so each instruction is decoded when
//! a wave first reaches it, and kept in a page that all threads share.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::program::GcnProgram;
use super::step::GcnStep;
use crate::isa::gcn::instruction::Instruction;
use crate::run::Fault;

const PAGE_WORDS: usize = 256;
pub(super) const PAGE_BYTES: u64 = 4 * PAGE_WORDS as u64;
/// With more pages than these, all are forgotten, so that memory stays bounded.
const MOST_PAGES: usize = 512;
const NEAR_PAGES: usize = 16;

pub(super) struct CodePage([OnceLock<Box<GcnStep>>; PAGE_WORDS]);

#[derive(Default)]
pub(super) struct SharedPages(Mutex<HashMap<u64, Arc<CodePage>>>);

/// The pages that one wave ran last, which it finds without a lock.
#[derive(Default)]
pub(super) struct NearPages([Option<(u64, Arc<CodePage>)>; NEAR_PAGES]);

impl NearPages {
    pub fn page(&mut self, number: u64, shared: &SharedPages) -> &CodePage {
        let slot = &mut self.0[number as usize % NEAR_PAGES];
        slot.take_if(|(other, _)| *other != number);
        &slot.get_or_insert_with(|| (number, shared.page(number))).1
    }
}

impl SharedPages {
    fn page(&self, number: u64) -> Arc<CodePage> {
        let mut pages = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if pages.len() >= MOST_PAGES && !pages.contains_key(&number) {
            pages.clear();
        }
        let empty = || Arc::new(CodePage([const { OnceLock::new() }; _]));
        pages.entry(number).or_insert_with(empty).clone()
    }
}

impl CodePage {
    /// The instruction at `address`, which lies in this page.
    #[inline(always)]
    pub fn step(&self, address: u64, program: &GcnProgram<'_>) -> Result<&GcnStep, Box<Fault>> {
        let slot = &self.0[(address / 4) as usize % PAGE_WORDS];
        match slot.get() {
            Some(step) => Ok(step),
            None => program.decode_into(slot, address),
        }
    }
}

impl GcnProgram<'_> {
    #[cold]
    fn decode_into<'p>(
        &self,
        slot: &'p OnceLock<Box<GcnStep>>,
        address: u64,
    ) -> Result<&'p GcnStep, Box<Fault>> {
        let step = GcnStep::decode(self.instruction_at(address)?, address, self)?;
        Ok(slot.get_or_init(|| Box::new(step)))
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

    /// What a listing has at `address`.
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
