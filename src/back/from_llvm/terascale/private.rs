//! Collects a kernel's private arrays, and finds which of them each pointer points into.

use std::cmp::Reverse;

use crate::back::from_llvm::{Translated, unsupported};
use crate::back::terascale::arrays::ArraySizes;
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Function, Layout, Opcode, Value};
use crate::transforms::provenance::{Provenance, UnderlyingObject};

pub(super) struct PrivateArrays {
    /// Each `alloca`, in the order of `sizes`: the largest first.
    pub slots: Vec<Value>,
    pub sizes: ArraySizes,
    pub origins: Provenance,
}

impl PrivateArrays {
    /// `inputs` is the number of registers in which a shader's inputs arrive.
    pub fn of(kernel: Function, layout: Layout, inputs: u8) -> Translated<PrivateArrays> {
        let (instructions, mut sized) = (kernel.instructions(), Vec::new());
        let slots = instructions.iter().filter(|it| it.is_a(Opcode::LLVMAlloca));
        for (slot, ty) in slots.filter_map(|&it| Some((it, it.element_type()?))) {
            let count = slot.operand(0).as_int();
            let count = count.ok_or_else(|| unsupported("a private array of variable size"))?;
            let bytes = layout.size(ty).saturating_mul(count.unsigned_abs());
            let words = u32::try_from(bytes.div_ceil(4).max(1)).unwrap_or(u32::MAX);
            sized.push((slot, (words, slot.alignment().div_ceil(4).max(1))));
        }
        sized.sort_by_key(|it| Reverse(it.1));
        let (slots, mut sizes): (Vec<_>, Vec<_>) = sized.into_iter().unzip();

        let (origins, private) = (
            Provenance::of(&instructions),
            llvm::space(AddressSpace::Private),
        );
        let mut accesses = instructions.iter().flat_map(|it| it.accesses());
        let is_mixed = accesses.any(|it| {
            it.space() == private && !matches!(origins.get(it.pointer), UnderlyingObject::Array(_))
        });
        // With no array such an access is undefined behaviour. Give it a word that nothing else
        // uses.
        sizes.extend((is_mixed && slots.is_empty()).then_some((1, 1)));
        Ok(PrivateArrays {
            slots,
            sizes: ArraySizes {
                sizes,
                is_mixed,
                inputs,
            },
            origins,
        })
    }
}
