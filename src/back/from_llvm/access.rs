//! Addresses, loads and stores.

use super::instruction::unknown;
use super::kernel::KernelTranslator;
use super::{Translated, shape, unsupported};
use crate::back::terascale::isel::atomic::AtomicOp;
use crate::back::terascale::isel::integer::Signedness::Signed;
use crate::back::terascale::isel::integer::WideValue;
use crate::back::terascale::isel::memory::{MemOperand, MemoryKind};
use crate::description::layout::AddressSpace;
use crate::isa::generated::terascale::Opcode as Alu;
use crate::llvm::{Opcode, Type, Value};
use crate::toolchain::linked::DIALECT;
use crate::transforms::provenance::UnderlyingObject;
use crate::transforms::provenance::gep_terms;

impl KernelTranslator<'_> {
    pub fn element_address(&mut self, gep: Value) -> Translated<Vec<WideValue>> {
        let (offset, terms) = gep_terms(self.layout, gep).ok_or_else(|| unknown(gep))?;
        let mut addresses = Vec::new();
        for lane in 0..self.widths(gep.ty())?.len() {
            let word = |this: &mut Self, value| {
                let lanes = this.value(value)?;
                let lane = lanes.get(lane).unwrap_or(&lanes[0]);
                Translated::Ok(this.isel.resize(lane, 32, Signed).low())
            };
            let mut address = word(self, gep.operand(0))?;
            for &(index, stride) in &terms {
                let index = word(self, index)?;
                let distance = self.isel.op(Alu::MulloInt, [index, stride.into()]);
                address = self.isel.op(Alu::AddInt, [address, distance]);
            }
            addresses.push(self.isel.op(Alu::AddInt, [address, offset.into()]).into());
        }
        Ok(addresses)
    }

    fn memory_kind(&self, pointer: Value) -> Translated<MemoryKind> {
        let (space, origin) = (pointer.ty().space(), self.origins.get(pointer));
        if space == Some(self.target.processor().backend().implicit_arguments_space)
            && !self.isel.is_shader()
        {
            return Ok(MemoryKind::Arguments);
        }
        let kind = match (
            space.and_then(|it| AddressSpace::from_number(it, DIALECT)),
            origin,
        ) {
            (Some(AddressSpace::Private), UnderlyingObject::Array(slot)) => {
                Some(MemoryKind::Private(self.arrays[&slot]))
            }
            (Some(AddressSpace::Private), _) => self.frame.map(MemoryKind::Private),
            (Some(AddressSpace::Global | AddressSpace::Local), _) if self.isel.is_shader() => None,
            _ if self.isel.is_shader() => self.shader_memory(pointer),
            (Some(AddressSpace::Global), _) => Some(MemoryKind::Global),
            (Some(AddressSpace::Local), _) => Some(MemoryKind::Local),
            (Some(AddressSpace::Constant), UnderlyingObject::Variable) => {
                Some(MemoryKind::ConstantData)
            }
            (Some(AddressSpace::Constant), UnderlyingObject::Unknown) if self.has_constant_data => {
                Some(MemoryKind::AnyConstant)
            }
            (Some(AddressSpace::Constant), _) => Some(MemoryKind::ConstantBuffer),
            _ => None,
        };
        kind.ok_or_else(|| unsupported(format_args!("an access through `{}`", pointer.printed())))
    }

    pub fn mem_operand(
        &mut self,
        pointer: Value,
        alignment: u32,
        is_volatile: bool,
    ) -> Translated<MemOperand> {
        let (mut base, mut offset) = (pointer, 0);
        // Only an `inbounds` offset is certain not to wrap.
        if pointer.is_a(Opcode::LLVMGetElementPtr)
            && pointer.is_in_bounds()
            && let Some((constant, terms)) = gep_terms(self.layout, pointer)
            && terms.is_empty()
            && constant.cast_signed() > 0
        {
            (base, offset) = (pointer.operand(0), constant);
        }
        Ok(MemOperand {
            kind: self.memory_kind(pointer)?,
            base: self.scalar(base)?.low(),
            offset,
            alignment: alignment.max(1),
            is_volatile,
        })
    }

    pub fn load(&mut self, mem: MemOperand, ty: Type) -> Translated<Vec<WideValue>> {
        let leaves = shape::leaves(self.layout, ty)?;
        let end = leaves.last().map_or(0, |it| it.first_bit + it.bits);
        let isel = &mut self.isel;
        // Narrow lanes that must be loaded one by one are not joined only to be split again.
        if mem.alignment < 4 && leaves.iter().all(|it| it.bits == 8 * mem.alignment) {
            let load = |it: shape::Leaf| isel.load(mem.after(it.first_bit / 8), it.bits / 8);
            return Ok(leaves.into_iter().map(load).collect());
        }
        let whole = isel.load(mem, end.div_ceil(8));
        let extract = |it: shape::Leaf| isel.extract(&whole, it.first_bit, it.bits);
        Ok(leaves.into_iter().map(extract).collect())
    }

    /// A load, a store, a fence or an atomic.
    pub fn access(&mut self, access: Value, opcode: Opcode) -> Translated<Vec<WideValue>> {
        let Some(pointer) = access.accesses().first().map(|it| it.pointer) else {
            self.isel.fence();
            return Ok(Vec::new());
        };
        let is_volatile = access.is_volatile() || access.is_atomic();
        let mem = self.mem_operand(pointer, access.alignment(), is_volatile)?;
        let orders = access.orders_others();
        if orders {
            self.isel.fence();
        }
        let is_shared_word =
            mem.kind == MemoryKind::Local && access.is_atomic() && mem.alignment >= 4;
        let results = match opcode {
            // A plain access would race with the atomic ones of other waves.
            Opcode::LLVMLoad if is_shared_word && access.ty().bits() == 32 => {
                let old = (self.isel).atomic_rmw(mem, AtomicOp::Or, 0.into(), true);
                old.map(|it| vec![it.into()])
            }
            Opcode::LLVMStore if is_shared_word && access.operand(0).ty().bits() == 32 => {
                let value = self.scalar(access.operand(0))?.low();
                let old = (self.isel).atomic_rmw(mem, AtomicOp::Exchange, value, false);
                old.map(|_| Vec::new())
            }
            Opcode::LLVMLoad => Some(self.load(mem, access.ty())?),
            Opcode::LLVMStore => {
                let value = self.joined(access.operand(0))?;
                self.isel.store(mem, &value).map(|()| Vec::new())
            }
            _ => self.atomic(access, mem)?,
        };
        // A kernel's writes to global memory all take one path, which keeps them in order, so no
        // fence need follow one.
        if orders && (opcode == Opcode::LLVMLoad || mem.kind != MemoryKind::Global) {
            self.isel.fence();
        }
        let results = results.ok_or_else(|| unknown(access))?;
        // The driver passes a pointer as an offset in global memory, which needs no conversion.
        match results.is_empty() || mem.kind == MemoryKind::Arguments {
            true => Ok(results),
            false => self.all_in_registers(access.ty(), &results),
        }
    }
}
