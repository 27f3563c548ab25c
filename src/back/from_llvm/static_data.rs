//! Lays out a module's variables.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Translated, unsupported};
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Layout, Opcode, Value};
use crate::transforms::provenance::gep_terms;

/// The limit for the variables of one section. It keeps offsets far below the address bit that marks
/// constant data on TeraScale.
const MAX_BYTES: u64 = 1 << 28;

/// The bytes of some variables.
pub(super) struct StaticData {
    layout: Layout,
    pub ranges: FxHashMap<Value, Range<usize>>,
    pub bytes: Vec<u8>,
    pub alignment: u64,
    pub names: Vec<(String, Range<usize>)>,
    /// The offset of each pointer in the bytes, and the variable or function that it is so many bytes
    /// past.
    pub pointers: Vec<(usize, Value, i64)>,
}

fn alignment_of(layout: Layout, variable: Value) -> u64 {
    (layout.alignment(variable.value_type())).max(variable.alignment().into())
}

/// The address of each variable in local memory among `globals`, from `start` on, and the end of the
/// last. Their size has already been checked against the chip's limit.
pub(super) fn local_addresses(
    layout: Layout,
    globals: &[Value],
    start: u32,
) -> (Vec<(Value, u32)>, u32) {
    let local = Some(llvm::space(AddressSpace::Local));
    let variables = (globals.iter()).filter(|it| it.is_variable() && it.ty().space() == local);
    let mut end = u64::from(start);
    let place = |&variable: &Value| {
        let start = end.next_multiple_of(alignment_of(layout, variable));
        end = (start.saturating_add(layout.size(variable.value_type()))).min(u32::MAX.into());
        (variable, start as u32)
    };
    (variables.map(place).collect(), end as u32)
}

impl StaticData {
    /// Leaves out those that have no initializer.
    pub fn of(variables: impl Iterator<Item = Value>, layout: Layout) -> Translated<StaticData> {
        let mut data = StaticData {
            layout,
            ranges: FxHashMap::default(),
            bytes: Vec::new(),
            alignment: 4,
            names: Vec::new(),
            pointers: Vec::new(),
        };
        let (mut end, mut contents) = (0u64, Vec::new());
        for (variable, value) in variables.filter_map(|it| Some((it, it.initializer()?))) {
            let alignment = alignment_of(layout, variable).max(4);
            let start = end.next_multiple_of(alignment);
            end = start.saturating_add(layout.size(value.ty()));
            if end > MAX_BYTES {
                return Err(unsupported(format_args!(
                    "variables of more than {MAX_BYTES} bytes"
                )));
            }
            data.alignment = data.alignment.max(alignment);
            data.ranges.insert(variable, start as usize..end as usize);
            (data.names).push((variable.symbol(), start as usize..end as usize));
            contents.push((value, start as usize));
        }
        data.bytes = vec![0; end as usize];
        for (value, start) in contents {
            data.fill(value, start)?;
        }
        Ok(data)
    }

    fn fill(&mut self, value: Value, start: usize) -> Translated<()> {
        let ty = value.ty();
        let refusal = || unsupported(format_args!("`{}` in constant data", value.printed()));
        if value.is_blank() {
            return Ok(());
        }
        if let Some(count) = ty.member_count().or(ty.lanes()) {
            let is_packed = |_| 8 * self.layout.size(ty.element()) != u64::from(ty.bits());
            if ty.lanes().filter(|_| ty.bits() != 0).is_some_and(is_packed) {
                return self.pack(value, start).ok_or_else(refusal);
            }
            return (0..count).try_for_each(|index| {
                let offset = self.layout.offset(ty, index) as usize;
                self.fill(value.member(index).ok_or_else(refusal)?, start + offset)
            });
        }
        let words = match value.constant_words() {
            Some(words) => words,
            None => {
                let (global, offset) = self.pointee(value).ok_or_else(refusal)?;
                if let Some(global) = global {
                    self.pointers.push((start, global, offset));
                    return Ok(());
                }
                vec![offset as u32, (offset >> 32) as u32]
            }
        };
        let bytes = words.into_iter().flat_map(u32::to_le_bytes);
        let destination = &mut self.bytes[start..][..self.layout.stored_size(ty) as usize];
        destination
            .iter_mut()
            .zip(bytes)
            .for_each(|(to, byte)| *to = byte);
        Ok(())
    }

    /// Writes a vector whose lanes are packed without padding, such as one of `i1`.
    fn pack(&mut self, vector: Value, start: usize) -> Option<()> {
        let bits = vector.ty().bits() as usize;
        for index in 0..vector.ty().lanes()? {
            let lane = vector.member(index)?;
            if lane.is_blank() {
                continue;
            }
            let words = lane.constant_words()?;
            for bit in (0..bits).filter(|it| words[it / 32] >> (it % 32) & 1 != 0) {
                let position = index as usize * bits + bit;
                self.bytes[start + position / 8] |= 1 << (position % 8);
            }
        }
        Some(())
    }

    /// The variable or function from which a constant pointer is derived, if any, and the distance.
    fn pointee(&self, pointer: Value) -> Option<(Option<Value>, i64)> {
        let source = || pointer.operand(0);
        let keeps_bits = || self.layout.size(pointer.ty()) == self.layout.size(source().ty());
        match pointer.opcode() {
            None if pointer.is_blank() => Some((None, 0)),
            None => Some(pointer.as_int().map_or((Some(pointer), 0), |it| (None, it))),
            Some(Opcode::LLVMAddrSpaceCast) if source().is_zero() => Some((
                None,
                -i64::from(llvm::null_is_all_ones(pointer.ty().space()?)),
            )),
            Some(Opcode::LLVMIntToPtr) if source().opcode().is_none() => self.pointee(source()),
            Some(Opcode::LLVMPtrToInt | Opcode::LLVMIntToPtr | Opcode::LLVMAddrSpaceCast) => {
                self.pointee(source()).filter(|_| keeps_bits())
            }
            Some(Opcode::LLVMGetElementPtr) => {
                let (offset, variable) = gep_terms(self.layout, pointer)?;
                let (global, base) = self.pointee(source())?;
                variable
                    .is_empty()
                    .then_some((global, base.wrapping_add(offset)))
            }
            _ => None,
        }
    }
}
