//! Lays out a module's constant variables, as the bytes that follow its code.

use std::collections::HashMap;
use std::ops::Range;

use inkwell::module::Module;

use super::null::GLOBAL_BASE;
use super::{Translated, unsupported};
use crate::back::ir::CONSTANT_DATA_BASE;
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Layout, ModuleExt, Opcode, Value};

/// The limit for all variables together. It keeps offsets far below the address bit that marks
/// constant data.
const MAX_BYTES: u64 = 1 << 28;

pub(super) struct ConstantData {
    layout: Layout,
    pub addresses: HashMap<Value, u32>,
    pub bytes: Vec<u8>,
    pub names: Vec<(String, Range<usize>)>,
}

impl ConstantData {
    pub fn of(module: &Module<'_>, layout: Layout) -> Translated<ConstantData> {
        let mut data = ConstantData {
            layout,
            addresses: HashMap::new(),
            bytes: Vec::new(),
            names: Vec::new(),
        };
        let constant = Some(llvm::space(AddressSpace::Constant));
        let variables = module.variables().into_iter();
        let variables = variables.filter(|it| it.ty().space() == constant && it.is_used());
        let (mut end, mut contents) = (0u64, Vec::new());
        for (variable, value) in variables.filter_map(|it| Some((it, it.initializer()?))) {
            let alignment = layout
                .alignment(value.ty())
                .max(variable.alignment().into());
            let start = end.next_multiple_of(alignment.max(4));
            end = start.saturating_add(layout.size(value.ty()));
            if end > MAX_BYTES {
                return Err(unsupported(format_args!(
                    "constant data of more than {MAX_BYTES} bytes"
                )));
            }
            data.addresses
                .insert(variable, CONSTANT_DATA_BASE + start as u32);
            (data.names).push((variable.symbol(), start as usize..end as usize));
            contents.push((value, start as usize));
        }
        data.bytes = vec![0; end as usize];
        for (value, start) in contents {
            data.fill(value, start)?;
        }
        Ok(data)
    }

    /// The first address of a variable, and the one after its last.
    pub fn range_of(&self, variable: Value) -> Option<(u32, u32)> {
        let start = *self.addresses.get(&variable)?;
        Some((
            start,
            start + self.layout.size(variable.value_type()) as u32,
        ))
    }

    /// The same for all variables together, if there are any.
    pub fn range_of_all(&self) -> Option<(u32, u32)> {
        let end = CONSTANT_DATA_BASE + self.bytes.len() as u32;
        (!self.addresses.is_empty()).then_some((CONSTANT_DATA_BASE, end))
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
        let words = (value.constant_words()).or_else(|| Some(vec![self.address(value)?]));
        let bytes = words
            .ok_or_else(refusal)?
            .into_iter()
            .flat_map(u32::to_le_bytes);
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

    /// The in-memory value of a constant pointer into constant data.
    fn address(&self, pointer: Value) -> Option<u32> {
        match pointer.opcode() {
            None => Some(self.addresses.get(&pointer)? + GLOBAL_BASE),
            Some(Opcode::LLVMPtrToInt) => self.address(pointer.operand(0)),
            Some(Opcode::LLVMIntToPtr) => pointer.operand(0).as_int().map(|it| it as u32),
            Some(Opcode::LLVMGetElementPtr) => {
                let (offset, variable) =
                    crate::transforms::provenance::gep_terms(self.layout, pointer)?;
                let base = self.address(pointer.operand(0))?;
                variable.is_empty().then_some(base.wrapping_add(offset))
            }
            _ => None,
        }
    }
}
