//! Addresses, loads and stores.

use super::instruction::unknown;
use super::kernel::KernelTranslator;
use super::{Translated, lacks, shape};
use crate::back::terascale::isel::atomic::NativeUpdate;
use crate::back::terascale::isel::integer::Number;
use crate::back::terascale::isel::integer::Signedness::Signed;
use crate::back::terascale::isel::memory::{MemoryKind, MemoryPlace};
use crate::description::layout::AddressSpace;
use crate::isa::generated::terascale::Opcode as Alu;
use crate::llvm::{Opcode, Type, Value};
use crate::toolchain::linked::DIALECT;
use crate::transforms::provenance::PointerOrigin;
use crate::transforms::provenance::gep_terms;

impl KernelTranslator<'_> {
    pub fn element_address(&mut self, gep: Value) -> Translated<Vec<Number>> {
        let (offset, terms) = gep_terms(self.layout, gep).ok_or_else(|| unknown(gep))?;
        let mut addresses = Vec::new();
        for lane in 0..self.widths(gep.ty())?.len() {
            let word = |this: &mut Self, value| {
                let lanes = this.value(value)?;
                let lane = lanes.get(lane).unwrap_or(&lanes[0]);
                Translated::Ok(this.select.resize(lane, 32, Signed).low())
            };
            let mut address = word(self, gep.operand(0))?;
            for &(index, stride) in &terms {
                let index = word(self, index)?;
                let distance = self.select.op(Alu::MulloInt, [index, stride.into()]);
                address = self.select.op(Alu::AddInt, [address, distance]);
            }
            addresses.push(self.select.op(Alu::AddInt, [address, offset.into()]).into());
        }
        Ok(addresses)
    }

    fn memory_kind(&self, pointer: Value) -> Translated<MemoryKind> {
        let (space, origin) = (pointer.ty().space(), self.origins.get(pointer));
        if space == Some(self.target.processor().backend().implicit_arguments_space) {
            return Ok(MemoryKind::Arguments);
        }
        let kind = match (
            space.and_then(|it| AddressSpace::from_number(it, DIALECT)),
            origin,
        ) {
            (Some(AddressSpace::Global), _) => Some(MemoryKind::Global),
            (Some(AddressSpace::Local), _) => Some(MemoryKind::Local),
            (Some(AddressSpace::Constant), PointerOrigin::Variable) => Some(MemoryKind::Table),
            (Some(AddressSpace::Constant), PointerOrigin::Unknown) if self.has_tables => {
                Some(MemoryKind::AnyConstant)
            }
            (Some(AddressSpace::Constant), _) => Some(MemoryKind::ConstantBuffer),
            (Some(AddressSpace::Private), PointerOrigin::Array(slot)) => {
                Some(MemoryKind::Private(self.arrays[&slot]))
            }
            (Some(AddressSpace::Private), _) => self.frame.map(MemoryKind::Private),
            _ => None,
        };
        kind.ok_or_else(|| lacks(format_args!("an access through `{}`", pointer.printed())))
    }

    pub fn place(
        &mut self,
        pointer: Value,
        alignment: u32,
        is_volatile: bool,
    ) -> Translated<MemoryPlace> {
        let (mut base, mut offset) = (pointer, 0);
        // Only within one buffer is it certain that the sum does not wrap.
        if pointer.is_a(Opcode::LLVMGetElementPtr)
            && pointer.is_in_bounds()
            && let Some((constant, terms)) = gep_terms(self.layout, pointer)
            && terms.is_empty()
            && constant.cast_signed() > 0
        {
            (base, offset) = (pointer.operand(0), constant);
        }
        Ok(MemoryPlace {
            kind: self.memory_kind(pointer)?,
            base: self.scalar(base)?.low(),
            offset,
            alignment: alignment.max(1),
            is_volatile,
        })
    }

    pub fn load(&mut self, place: MemoryPlace, ty: Type) -> Translated<Vec<Number>> {
        let leaves = shape::leaves(self.layout, ty)?;
        let end = leaves.last().map_or(0, |it| it.first_bit + it.bits);
        let select = &mut self.select;
        // Narrow lanes that must be read one by one are not joined only to be parted again.
        if place.alignment < 4 && leaves.iter().all(|it| it.bits == 8 * place.alignment) {
            let load = |it: shape::Leaf| select.load(place.after(it.first_bit / 8), it.bits / 8);
            return Ok(leaves.into_iter().map(load).collect());
        }
        let whole = select.load(place, end.div_ceil(8));
        let extract = |it: shape::Leaf| select.extract(&whole, it.first_bit, it.bits);
        Ok(leaves.into_iter().map(extract).collect())
    }

    /// A load, a store, a fence or an atomic.
    pub fn access(&mut self, access: Value, opcode: Opcode) -> Translated<Vec<Number>> {
        let Some(pointer) = access.accesses().first().map(|it| it.pointer) else {
            self.select.fence();
            return Ok(Vec::new());
        };
        let is_volatile = access.is_volatile() || access.is_atomic();
        let place = self.place(pointer, access.alignment(), is_volatile)?;
        let orders = access.orders_others();
        if orders {
            self.select.fence();
        }
        let is_shared_word =
            place.kind == MemoryKind::Local && access.is_atomic() && place.alignment >= 4;
        let results = match opcode {
            // A plain access would race with the atomic ones of other waves.
            Opcode::LLVMLoad if is_shared_word && access.ty().bits() == 32 => {
                let old = (self.select).update_word(place, NativeUpdate::Or, 0.into(), true);
                old.map(|it| vec![it.into()])
            }
            Opcode::LLVMStore if is_shared_word && access.operand(0).ty().bits() == 32 => {
                let value = self.scalar(access.operand(0))?.low();
                let old = (self.select).update_word(place, NativeUpdate::Exchange, value, false);
                old.map(|_| Vec::new())
            }
            Opcode::LLVMLoad => Some(self.load(place, access.ty())?),
            Opcode::LLVMStore => {
                let value = self.joined(access.operand(0))?;
                self.select.store(place, &value).map(|()| Vec::new())
            }
            _ => self.atomic(access, place)?,
        };
        // Writes to global memory take one path, which keeps their order, so they need no wait of their own.
        if orders && (opcode == Opcode::LLVMLoad || place.kind != MemoryKind::Global) {
            self.select.fence();
        }
        let results = results.ok_or_else(|| unknown(access))?;
        // The driver passes an address as an offset in the pool.
        match results.is_empty() || place.kind == MemoryKind::Arguments {
            true => Ok(results),
            false => self.all_in_registers(access.ty(), &results),
        }
    }
}
