//! Addresses, loads and stores.

use super::kernel::Kernel;
use crate::back::from_llvm::Translated;
use crate::back::from_llvm::function::Translator;
use crate::back::from_llvm::instruction::unknown;
use crate::back::isel::atomic::AtomicOp;
use crate::back::isel::integer::Signedness::Signed;
use crate::back::isel::integer::WideValue;
use crate::back::isel::{Op, TargetLowering, ZERO};
use crate::back::terascale::isel::TeraScale;
use crate::back::terascale::isel::memory::MemoryKind;
use crate::description::layout::AddressSpace;
use crate::llvm::{Opcode, Value};
use crate::toolchain::linked::DIALECT;
use crate::transforms::provenance::{UnderlyingObject, gep_terms};

impl Translator<'_, Kernel<'_>> {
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
                let distance = self.isel.op(Op::Mul, [index, (stride as u32).into()]);
                address = self.isel.op(Op::Add, [address, distance]);
            }
            addresses.push(
                self.isel
                    .op(Op::Add, [address, (offset as u32).into()])
                    .into(),
            );
        }
        Ok(addresses)
    }

    pub fn memory_kind(&self, pointer: Value) -> Option<MemoryKind> {
        let (space, origin) = (pointer.ty().space(), self.family.origins.get(pointer));
        if space == Some(self.target.processor().backend().implicit_arguments_space)
            && !self.isel.is_shader()
        {
            return Some(MemoryKind::Arguments);
        }
        match (
            space.and_then(|it| AddressSpace::from_number(it, DIALECT)),
            origin,
        ) {
            (Some(AddressSpace::Private), UnderlyingObject::Array(slot)) => {
                Some(MemoryKind::Private(self.family.arrays[&slot]))
            }
            (Some(AddressSpace::Private), _) => self.family.frame.map(MemoryKind::Private),
            (Some(AddressSpace::Global | AddressSpace::Local), _) if self.isel.is_shader() => None,
            _ if self.isel.is_shader() => self.shader_memory(pointer),
            (Some(AddressSpace::Global), _) => Some(MemoryKind::Global),
            (Some(AddressSpace::Local), _) => Some(MemoryKind::Local),
            (Some(AddressSpace::Constant), UnderlyingObject::Variable) => {
                Some(MemoryKind::ConstantData)
            }
            (Some(AddressSpace::Constant), UnderlyingObject::Unknown)
                if self.family.has_constant_data =>
            {
                Some(MemoryKind::AnyConstant)
            }
            (Some(AddressSpace::Constant), _) => Some(MemoryKind::ConstantBuffer),
            _ => None,
        }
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
                let old =
                    TeraScale::atomic_rmw(&mut self.isel, mem, &AtomicOp::Or, &ZERO.into(), true);
                old.map(|it| vec![it])
            }
            Opcode::LLVMStore if is_shared_word && access.operand(0).ty().bits() == 32 => {
                let value = self.scalar(access.operand(0))?;
                let old =
                    TeraScale::atomic_rmw(&mut self.isel, mem, &AtomicOp::Exchange, &value, false);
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
