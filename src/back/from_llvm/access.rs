//! The addresses of accesses, and loads of values of any type.

use super::function::{Family, Memory, Translator};
use super::{Translated, shape, unsupported};
use crate::back::isel::TargetLowering;
use crate::back::isel::integer::WideValue;
use crate::back::isel::memory::MemOperand;
use crate::llvm::{Opcode, Type, Value};
use crate::transforms::provenance::gep_terms;

impl<F: Family> Translator<'_, F> {
    pub fn mem_operand(
        &mut self,
        pointer: Value,
        alignment: u32,
        is_volatile: bool,
    ) -> Translated<MemOperand<Memory<F>>> {
        let (mut base, mut offset) = (pointer, 0);
        // Only an `inbounds` offset is certain not to wrap.
        if pointer.is_a(Opcode::LLVMGetElementPtr)
            && pointer.is_in_bounds()
            && let Some((constant, terms)) = gep_terms(self.layout, pointer)
            && terms.is_empty()
            && let Ok(constant @ 1..) = i32::try_from(constant)
        {
            (base, offset) = (pointer.operand(0), constant.cast_unsigned());
        }
        let refusal = || unsupported(format_args!("an access through `{}`", pointer.printed()));
        let kind = F::memory(self, pointer).ok_or_else(refusal)?;
        Ok(MemOperand {
            offset,
            is_volatile,
            ..MemOperand::new(kind, &self.scalar(base)?, alignment.max(1))
        })
    }

    pub fn load(&mut self, mem: MemOperand<Memory<F>>, ty: Type) -> Translated<Vec<WideValue>> {
        let leaves = shape::leaves(self.layout, ty)?;
        let end = leaves.last().map_or(0, |it| it.first_bit + it.bits);
        let isel = &mut self.isel;
        // Narrow lanes that must be loaded one by one are not joined only to be split again.
        if mem.alignment < 4 && leaves.iter().all(|it| it.bits == 8 * mem.alignment) {
            let load =
                |it: shape::Leaf| F::Lowering::load(isel, mem.after(it.first_bit / 8), it.bits / 8);
            return Ok(leaves.into_iter().map(load).collect());
        }
        let whole = F::Lowering::load(isel, mem, end.div_ceil(8));
        let extract = |it: shape::Leaf| isel.extract(&whole, it.first_bit, it.bits);
        Ok(leaves.into_iter().map(extract).collect())
    }
}
