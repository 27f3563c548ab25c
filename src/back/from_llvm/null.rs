//! Keeps the null pointer distinct from the first buffer, which Clover puts at offset 0 of global
//! memory.
//!
//! In a register, a pointer is the offset that instructions take. Wherever the program can see its
//! address (in memory, as an integer or in an ordered comparison), [`GLOBAL_BASE`] is added. So
//! null is an offset that no buffer has, and a kernel that only dereferences its pointers pays
//! nothing.

use super::kernel::KernelTranslator;
use super::{Translated, shape};
use crate::back::ir::Operand;
use crate::back::terascale::isel::integer::WideValue;
use crate::description::device::shader::ShaderResources;
use crate::isa::generated::terascale::Opcode as Alu;
use crate::llvm::{self, Type};

/// It preserves any alignment, and leaves room for a pointer that steps below a buffer's start.
pub(super) const GLOBAL_BASE: u32 = 1 << 28;

impl KernelTranslator<'_> {
    /// A lane of a value of type `ty`, as the program sees it.
    pub fn exposed(&mut self, ty: Type, lane: &WideValue) -> WideValue {
        self.moved(ty.scalar().space(), lane, GLOBAL_BASE)
    }

    /// The inverse of [`exposed`](Self::exposed).
    pub fn in_register(&mut self, ty: Type, lane: &WideValue) -> WideValue {
        self.moved(ty.scalar().space(), lane, GLOBAL_BASE.wrapping_neg())
    }

    /// The leaves of a value as they lie in memory.
    pub fn all_exposed(&mut self, ty: Type, leaves: &[WideValue]) -> Translated<Vec<WideValue>> {
        self.all_moved(ty, leaves, GLOBAL_BASE)
    }

    /// The inverse of [`all_exposed`](Self::all_exposed).
    pub fn all_in_registers(
        &mut self,
        ty: Type,
        leaves: &[WideValue],
    ) -> Translated<Vec<WideValue>> {
        self.all_moved(ty, leaves, GLOBAL_BASE.wrapping_neg())
    }

    /// A buffer argument from a runtime that passes 0 only for null.
    pub fn nullable(&mut self, offset: Operand) -> WideValue {
        let null = GLOBAL_BASE.wrapping_neg().into();
        self.isel.op(Alu::CndeInt, [offset, null, offset]).into()
    }

    fn all_moved(&mut self, ty: Type, leaves: &[WideValue], by: u32) -> Translated<Vec<WideValue>> {
        let shapes = shape::leaves(self.layout, ty)?.into_iter();
        let moved = |(shape, leaf): (shape::Leaf, _)| self.moved(shape.space, leaf, by);
        Ok(shapes.zip(leaves).map(moved).collect())
    }

    fn moved(&mut self, space: Option<u32>, leaf: &WideValue, by: u32) -> WideValue {
        let arguments = self.target.processor().backend().implicit_arguments_space;
        let is_offset =
            |it| it == arguments || ShaderResources::get().constant_spaces().contains(&it);
        match space.is_some_and(|it| !is_offset(it) && !llvm::null_is_all_ones(it)) {
            true => self.isel.op(Alu::AddInt, [leaf.low(), by.into()]).into(),
            false => leaf.clone(),
        }
    }
}
