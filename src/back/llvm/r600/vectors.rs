//! Scalarises vectors. r600 crashes on many forms: a dynamic lane index, a vector built from shorter ones,
//! a vector phi in a loop. It also hangs on some loads and stores of bytes and shorts, which it splits and
//! merges forever.
//!
//! The chip computes lane by lane and moves one, two or four words at a time, so only those forms are left.

use std::collections::HashSet;

use inkwell::module::Module;

use super::lanes::{self, Pieces};
use crate::common::diagnostic::Error;
use crate::common::program::OptLevel;
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Builder, ModuleExt, Opcode, Type, Value};
use crate::transforms::passes;
use crate::transforms::target::Target;

/// Splitting sixteen bytes and joining them again takes fewer instructions than this.
const MAX_TRACE: usize = 256;

pub(crate) fn scalarize(target: &Target, module: &Module<'_>) -> Result<(), Error> {
    // The back end would later merge adjacent accesses into vectors that it cannot select. So run that pass
    // now, and then disable it.
    if target.settings().opt_level != OptLevel::O0 {
        passes::run(&target.optimizer, module, "function(load-store-vectorizer)")?;
    }
    module
        .definitions()
        .into_iter()
        .for_each(|function| function.add_attribute("noimplicitfloat"));
    let on_chip = [AddressSpace::Local, AddressSpace::Private].map(llvm::space);
    let mut any_vector = false;
    for instruction in module.instructions() {
        any_vector |=
            instruction.ty().lanes().is_some() || instruction.is_a(Opcode::LLVMExtractElement);
        if instruction.is_a(Opcode::LLVMBitCast) {
            any_vector |= instruction.operand(0).ty().lanes().is_some();
            lanes::expand_cast(instruction);
            continue;
        }
        if accessed_type(instruction).is_some_and(|ty| lanes::pack_bits(instruction, ty)) {
            any_vector = true;
            continue;
        }
        let Some(access) = WideAccess::of(target, instruction) else {
            continue;
        };
        // These memories move a word at a time, and an unused word must not be loaded.
        if on_chip.contains(&instruction.accesses()[0].space()) {
            access.split(&[1]);
            any_vector = true;
        } else if !access.is_native() {
            access.split(&[4, 2, 1]);
        }
    }
    if !any_vector {
        return Ok(());
    }
    passes::run(
        &target.optimizer,
        module,
        "function(scalarizer,early-cse,bdce,adce)",
    )?;
    for store in module
        .instructions()
        .into_iter()
        .filter(|&instruction| mixes_lengths(target, instruction))
    {
        // Otherwise the back end merges the words into the same store again.
        store.set_volatile(true);
        WideAccess::of(target, store)
            .into_iter()
            .for_each(|access| access.split(&[1]));
    }
    Ok(())
}

/// Whether this stores words that were loaded as vectors of different lengths. The back end would treat
/// that as a shuffle, and widen the shorter vector with an `insert_subvector` that it cannot select.
fn mixes_lengths(target: &Target, store: Value) -> bool {
    use Opcode::*;
    if !store.is_a(LLVMStore) || !matches!(store.operand(0).ty().size(target.data()), 8 | 16) {
        return false;
    }
    let (mut pending, mut seen, mut lengths) =
        (vec![store.operand(0)], HashSet::new(), HashSet::new());
    while let Some(value) = pending.pop().filter(|_| seen.len() < MAX_TRACE) {
        // Constant lanes count as a vector of the store's own length.
        if value.is_a(LLVMInsertElement)
            && value
                .operands()
                .take(2)
                .any(|part| part.is_constant() && !part.is_undef())
        {
            lengths.insert(store.operand(0).ty().size(target.data()));
        }
        match value.opcode() {
            Some(LLVMLoad) => {
                lengths.extend(Some(value.ty().size(target.data())).filter(|&bytes| bytes > 4))
            }
            Some(
                LLVMInsertElement | LLVMExtractElement | LLVMBitCast | LLVMFreeze | LLVMTrunc
                | LLVMZExt | LLVMShl | LLVMLShr | LLVMOr | LLVMAnd,
            ) => {
                pending.extend(
                    value
                        .operands()
                        .filter(|&operand| operand.is_instruction() && seen.insert(operand)),
                );
            }
            _ => {}
        }
    }
    lengths.len() > 1
}

fn accessed_type(instruction: Value) -> Option<Type> {
    match instruction.opcode()? {
        Opcode::LLVMLoad => Some(instruction.ty()),
        Opcode::LLVMStore => Some(instruction.operand(0).ty()),
        _ => None,
    }
}

/// A load or a store of a vector, or of a 64-bit scalar, which counts as one lane.
struct WideAccess {
    instruction: Value,
    builder: Builder,
    ty: Type,
    lanes: u32,
    lane_bytes: u32,
}

impl WideAccess {
    fn of(target: &Target, instruction: Value) -> Option<WideAccess> {
        let ty = accessed_type(instruction)?;
        let lane_bytes = ty.scalar().size(target.data()) as u32;
        let is_wide_scalar =
            lane_bytes == 8 && lanes::lane_bytes(ty).is_some() && instruction.alignment() >= 4;
        let lanes = ty.lanes().or(is_wide_scalar.then_some(1))?;
        let is_packed = ty
            .scalar()
            .int_width()
            .is_some_and(|bits| bits != 8 * lane_bytes);

        (!is_packed && !instruction.is_atomic()).then(|| WideAccess {
            instruction,
            builder: Builder::before(instruction),
            ty,
            lanes,
            lane_bytes,
        })
    }

    fn is_native(&self) -> bool {
        self.ty.lanes().is_none() || self.lane_bytes == 4 && matches!(self.lanes, 2 | 4)
    }

    /// `runs` are the allowed access sizes in words, largest first.
    fn split(self, runs: &[u32]) {
        let (builder, element, size) = (&self.builder, self.ty.scalar(), self.lane_bytes);
        let word = builder.int(32);
        let run = |words| if words == 1 { word } else { word.vector(words) };
        // The bytes that can be moved as whole words. The remaining lanes are moved one by one.
        let has_words = self.instruction.alignment() >= 4 && lanes::lane_bytes(self.ty).is_some();
        let word_bytes = if has_words {
            self.lanes * size / 4 * 4
        } else {
            0
        };
        let rest = word_bytes / size..self.lanes;
        if self.instruction.is_a(Opcode::LLVMStore) {
            let value = self.instruction.operand(0);
            let pieces = has_words.then(|| Pieces::of(builder, value, size));
            for (pieces, (offset, words)) in pieces.iter().cycle().zip(chunks(word_bytes, runs)) {
                self.store(
                    lanes::assemble(
                        builder,
                        run(words),
                        (0..words).map(|index| pieces.get(builder, offset + 4 * index, 4)),
                    ),
                    offset,
                );
            }
            rest.for_each(|lane| self.store(builder.extract(value, lane), lane * size));
            return self.instruction.erase();
        }
        let mut words = Vec::new();
        for (offset, count) in chunks(word_bytes, runs) {
            let chunk = self.load(run(count), offset);
            words.extend((0..count).map(|index| {
                if count == 1 {
                    chunk
                } else {
                    builder.extract(chunk, index)
                }
            }));
        }
        let words = Pieces::new(words, 4);
        let from_words = (0..rest.start).map(|lane| words.lane(builder, lane, element, size));
        let all = from_words.chain(rest.map(|lane| self.load(element, lane * size)));
        self.instruction
            .replace(lanes::assemble(builder, self.ty, all));
    }

    fn load(&self, ty: Type, offset: u32) -> Value {
        let load = self
            .builder
            .load(ty, self.address(offset), self.alignment(offset));
        load.set_volatile(self.instruction.is_volatile());
        load
    }

    fn store(&self, value: Value, offset: u32) {
        self.builder
            .store(value, self.address(offset), self.alignment(offset))
            .set_volatile(self.instruction.is_volatile());
    }

    fn address(&self, offset: u32) -> Value {
        self.builder
            .offset(self.instruction.accesses()[0].pointer, offset)
    }

    fn alignment(&self, offset: u32) -> u32 {
        llvm::alignment_at(self.instruction.alignment(), offset)
    }
}

/// Cuts `bytes` into runs of words, each with its offset.
fn chunks(bytes: u32, runs: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    let chunk = move |offset: u32| {
        runs.iter()
            .copied()
            .find(|words| offset + 4 * words <= bytes)
            .map(|words| (offset, words))
    };
    std::iter::successors(chunk(0), move |(offset, words)| chunk(offset + 4 * words))
}
