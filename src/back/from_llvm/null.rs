//! Keeps the null pointer distinct from the first buffer, where a driver puts that at offset 0.
//!
//! In a register, a pointer is the offset that instructions take. Wherever the program can see its
//! address (in memory, as an integer or in an ordered comparison), the family's bias is added. So
//! null is an offset that no buffer has, and a kernel that only dereferences its pointers pays
//! nothing.

use super::function::{Family, Translator};
use super::{Translated, shape};
use crate::back::isel::integer::WideValue;
use crate::llvm::Type;

impl<F: Family> Translator<'_, F> {
    /// A lane of a value of type `ty`, as the program sees it.
    pub fn exposed(&mut self, ty: Type, lane: &WideValue) -> WideValue {
        self.moved(ty.scalar().space(), lane, 1)
    }

    /// The inverse of [`exposed`](Self::exposed).
    pub fn in_register(&mut self, ty: Type, lane: &WideValue) -> WideValue {
        self.moved(ty.scalar().space(), lane, -1)
    }

    /// The leaves of a value as they lie in memory.
    pub fn all_exposed(&mut self, ty: Type, leaves: &[WideValue]) -> Translated<Vec<WideValue>> {
        self.all_moved(ty, leaves, 1)
    }

    /// The inverse of [`all_exposed`](Self::all_exposed).
    pub fn all_in_registers(
        &mut self,
        ty: Type,
        leaves: &[WideValue],
    ) -> Translated<Vec<WideValue>> {
        self.all_moved(ty, leaves, -1)
    }

    fn all_moved(&mut self, ty: Type, leaves: &[WideValue], by: i32) -> Translated<Vec<WideValue>> {
        let shapes = shape::leaves(self.layout, ty)?.into_iter();
        let moved = |(shape, leaf): (shape::Leaf, _)| self.moved(shape.space, leaf, by);
        Ok(shapes.zip(leaves).map(moved).collect())
    }

    /// Adds the bias `by` times.
    fn moved(&mut self, space: Option<u32>, leaf: &WideValue, by: i32) -> WideValue {
        match space.map_or(0, |it| F::pointer_bias(self, it)) {
            0 => leaf.clone(),
            bias => {
                let distance = WideValue::constant(leaf.bits, i64::from(bias) * i64::from(by));
                self.isel.add(leaf, &distance)
            }
        }
    }
}
