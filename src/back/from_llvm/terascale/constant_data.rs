//! A module's constant variables, as the bytes that follow its code.

use inkwell::module::Module;

use super::kernel::GLOBAL_BASE;
use crate::back::from_llvm::static_data::StaticData;
use crate::back::from_llvm::{Translated, unsupported};
use crate::back::terascale::ir::CONSTANT_DATA_BASE;
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Layout, ModuleExt, Value};

pub(super) struct ConstantData(pub StaticData);

impl ConstantData {
    pub fn of(module: &Module<'_>, layout: Layout) -> Translated<ConstantData> {
        let constant = Some(llvm::space(AddressSpace::Constant));
        let variables = module.variables().into_iter();
        let variables = variables.filter(|it| it.ty().space() == constant && it.is_used());
        let mut data = ConstantData(StaticData::of(variables, layout)?);
        for (at, global, offset) in std::mem::take(&mut data.0.pointers) {
            let refusal = || {
                unsupported(format_args!(
                    "the address of `{}` in constant data",
                    global.name()
                ))
            };
            let (start, _) = data.range_of(global).ok_or_else(refusal)?;
            let address = (start + GLOBAL_BASE).wrapping_add(offset as u32);
            data.0.bytes[at..][..4].copy_from_slice(&address.to_le_bytes());
        }
        Ok(data)
    }

    /// The first address of a variable, and the one after its last.
    pub fn range_of(&self, variable: Value) -> Option<(u32, u32)> {
        let range = self.0.ranges.get(&variable)?;
        Some((
            CONSTANT_DATA_BASE + range.start as u32,
            CONSTANT_DATA_BASE + range.end as u32,
        ))
    }

    /// The same for all variables together, if there are any.
    pub fn range_of_all(&self) -> Option<(u32, u32)> {
        let end = CONSTANT_DATA_BASE + self.0.bytes.len() as u32;
        (!self.0.ranges.is_empty()).then_some((CONSTANT_DATA_BASE, end))
    }
}
