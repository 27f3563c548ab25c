//! Private arrays. Those whose lifetimes lie apart share their bytes, and those of variable length follow
//! the frame.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::function::FunctionTranslator;
use super::memory::PRIVATE;
use crate::back::from_llvm::Translated;
use crate::back::from_llvm::copy::BlockCopy;
use crate::back::gcn::frame::FRAME_ALIGNMENT;
use crate::back::gcn::generic::Generic;
use crate::back::gcn::lower::{Gcn, MemOperand};
use crate::back::ir::Operand;
use crate::back::isel::integer::Signedness::Unsigned;
use crate::back::isel::integer::WideValue;
use crate::back::isel::{Op, ZERO};
use crate::llvm::{Block, Opcode, Type, Value};

/// Past this many arrays, no more share their bytes, which keeps the time linear.
const MAX_SHARING: usize = 512;

/// The span of the function's instructions, in any fixed order, outside which `array` is dead.
fn lifetime(
    array: Value,
    positions: &FxHashMap<Value, usize>,
    spans: &FxHashMap<Block, Range<usize>>,
) -> Option<Range<usize>> {
    let markers = |name: &str| {
        Vec::from_iter(
            array
                .users()
                .into_iter()
                .filter(|it| it.intrinsic_stem().as_deref() == Some(name)),
        )
    };
    let (mut ends, mut hull) = (
        FxHashMap::<Block, Vec<usize>>::default(),
        None::<Range<usize>>,
    );
    markers("lifetime.end")
        .into_iter()
        .for_each(|it| ends.entry(it.block()).or_default().push(positions[&it]));
    let mut pending = Vec::from_iter(
        markers("lifetime.start")
            .into_iter()
            .map(|it| (it.block(), positions[&it])),
    );
    let mut seen = FxHashSet::default();
    while let Some((block, from)) = pending.pop() {
        let end = ends
            .get(&block)
            .and_then(|it| it.iter().copied().filter(|&it| it >= from).min());
        let to = end.unwrap_or(spans[&block].end);
        hull = Some(hull.map_or(from..to, |it| it.start.min(from)..it.end.max(to)));
        let successors = block
            .successors()
            .into_iter()
            .filter(|&it| end.is_none() && seen.insert(it));
        pending.extend(successors.map(|it| (it, spans[&it].start)));
    }
    hull
}

impl FunctionTranslator<'_, '_> {
    /// Gives each array of fixed size its address.
    pub fn place_arrays(&mut self, instructions: &[Value]) -> Translated<()> {
        let (mut fixed, mut grows) = (Vec::new(), false);
        for &array in instructions.iter().filter(|it| it.is_a(Opcode::LLVMAlloca)) {
            match (
                array
                    .operand(0)
                    .as_int()
                    .filter(|_| array.is_in_entry_block()),
                array.element_type(),
            ) {
                (Some(count), Some(ty)) => fixed.push((
                    array,
                    self.layout.size(ty).saturating_mul(count.unsigned_abs()),
                )),
                _ => grows = true,
            }
        }
        let (mut positions, mut spans) = (
            FxHashMap::default(),
            FxHashMap::<_, Range<usize>>::default(),
        );
        for (position, &instruction) in instructions.iter().enumerate().filter(|_| fixed.len() > 1)
        {
            positions.insert(instruction, position);
            spans
                .entry(instruction.block())
                .or_insert(position..position)
                .end = position + 1;
        }
        // The largest come first, so that each slot has room for those that join it.
        fixed.sort_by_key(|it| Reverse(it.1));
        let mut slots = Vec::<(u64, u32, Vec<(Value, Range<usize>)>)>::new();
        for (rank, &(array, bytes)) in fixed.iter().enumerate() {
            let shares = fixed.len() > 1 && rank < MAX_SHARING;
            let live = shares
                .then(|| lifetime(array, &positions, &spans))
                .flatten()
                .unwrap_or(0..usize::MAX);
            let is_free = |members: &[(Value, Range<usize>)]| {
                members
                    .iter()
                    .all(|it| it.1.end <= live.start || live.end <= it.1.start)
            };
            match slots
                .iter_mut()
                .take_while(|_| shares)
                .find(|it| is_free(&it.2))
            {
                Some(slot) => {
                    slot.1 = slot.1.max(array.alignment());
                    slot.2.push((array, live));
                }
                None => slots.push((bytes, array.alignment(), vec![(array, live)])),
            }
        }
        // The smallest get the lowest addresses, which fit in instructions.
        for (bytes, alignment, members) in slots.into_iter().rev() {
            let address = self.reserve(bytes, alignment);
            members
                .into_iter()
                .for_each(|it| self.define(it.0, [address.clone()]));
        }
        if grows {
            let mem = MemOperand::new(PRIVATE, &self.reserve(4, 4), 4);
            self.isel.store(mem, &ZERO.into());
            self.family.growth = Some(mem);
        }
        Ok(())
    }

    fn frame_address(&mut self) -> WideValue {
        if self.family.function.is_kernel() {
            return ZERO.into();
        }
        let address = self.isel.build(Generic::FrameAddress, &[], 1);
        self.isel.limit_width(
            address.low(),
            self.target
                .processor()
                .abi()
                .data()
                .max_private_bytes
                .ilog2()
                + 1,
        );
        address
    }

    fn aligned_up(&mut self, address: Operand, alignment: u32) -> Operand {
        let raised = self.isel.op(Op::Add, [address, (alignment - 1).into()]);
        self.isel
            .op(Op::And, [raised, alignment.wrapping_neg().into()])
    }

    /// Adds to the frame, and returns the address. The back end refuses a frame that is too large.
    pub fn reserve(&mut self, bytes: u64, alignment: u32) -> WideValue {
        let is_kernel = self.family.function.is_kernel();
        let sure = if is_kernel {
            alignment.max(4)
        } else {
            alignment.clamp(4, FRAME_ALIGNMENT)
        };
        let size = &mut self.isel.function.frame.info.array_bytes;
        let start = u64::from(*size).next_multiple_of(sure.into());
        let end = start
            .saturating_add(bytes.max(1))
            .saturating_add(alignment.saturating_sub(sure).into());
        *size = end.min((u32::MAX / 2).into()) as u32;
        let frame = self.frame_address();
        let address = self.isel.offset(&frame, &[], start.cast_signed());
        match alignment > sure {
            true => self.aligned_up(address.low(), alignment).into(),
            false => address,
        }
    }

    /// Copies an argument that is passed by value in memory, and returns the address of the copy.
    pub fn private_copy(
        &mut self,
        from: MemOperand,
        ty: Type,
        alignment: Option<u32>,
    ) -> WideValue {
        let (bytes, alignment) = (
            self.layout.size(ty),
            alignment.unwrap_or(self.layout.alignment(ty) as u32),
        );
        let address = self.reserve(bytes, alignment);
        let to = MemOperand::new(PRIVATE, &address, alignment.max(4));
        BlockCopy::<Gcn> {
            to,
            from: Some(from),
            pattern: ZERO,
            may_overlap: false,
        }
        .run(&mut self.isel, (bytes as u32).into());
        address
    }

    /// An `alloca` that is not of the entry block, or has a variable length. Each work-item has its own.
    pub fn grow_frame(&mut self, array: Value) -> Translated<WideValue> {
        let growth = self.family.growth.expect("`place_arrays` has seen it");
        let count = self.scalar(array.operand(0))?;
        let count = self.isel.resize(&count, 32, Unsigned).low();
        let size = array.element_type().map_or(0, |it| self.layout.size(it)) as u32;
        let terms = [
            self.frame_address().low(),
            self.isel.build(Generic::FrameSize, &[], 1).low(),
        ];
        let (end, taken) = (
            self.isel.op(Op::Add, terms),
            self.isel.load(growth, 4).low(),
        );
        let top = self.isel.op(Op::Add, [end, taken]);
        let (start, bytes) = (
            self.aligned_up(top, array.alignment().max(1)),
            self.isel.op(Op::Mul, [count, size.into()]),
        );
        let top = self.isel.op(Op::Add, [start, bytes]);
        let top = self.aligned_up(top, FRAME_ALIGNMENT);
        let taken = self.isel.op(Op::Sub, [top, end]);
        self.isel.store(growth, &taken.into());
        Ok(start.into())
    }
}
