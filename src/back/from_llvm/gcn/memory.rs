//! Addresses, loads, stores, and the memory model.
//!
//! A compute unit's cache keeps the accesses of a work-group in order. For a wider scope, a load must
//! miss it, and an acquire must empty it. This follows LLVM's AMDGPUUsage, "Memory Model GFX6-GFX9".

use super::function::FunctionTranslator;
use crate::back::from_llvm::Translated;
use crate::back::from_llvm::instruction::unknown;
use crate::back::gcn::access::{Memory, Space};
use crate::back::isel::integer::Signedness::{self, Signed, Unsigned};
use crate::back::isel::integer::WideValue;
use crate::description::layout::AddressSpace;
use crate::isa::generated::gcn_forms::Op;
use crate::llvm::{Opcode, Type, Value};
use crate::toolchain::linked::DIALECT;
use crate::transforms::provenance::{UnderlyingObject, gep_terms};

/// Arrays may share their bytes, so all are in one class.
pub(super) const PRIVATE: Memory = Memory::new(Space::Private, 1);

/// How many instructions are looked through for the constant part of an index.
const MAX_DEPTH: u32 = 6;

pub(super) fn space_of(pointer: Type) -> Option<AddressSpace> {
    AddressSpace::from_number(pointer.scalar().space()?, DIALECT)
}

/// A generic pointer leads nowhere else, since a cast from another space is left to LLVM's back end.
pub(super) fn is_global(pointer: Type) -> bool {
    matches!(
        space_of(pointer),
        Some(AddressSpace::Global | AddressSpace::Constant | AddressSpace::Generic)
    )
}

/// `index`, once extended like this if it is, as `scale * rest + constant`.
#[derive(Clone, Copy)]
struct Linear {
    rest: Value,
    extension: Option<Signedness>,
    scale: i64,
    constant: i64,
}

impl Linear {
    /// Moves one instruction of `rest` into the scale or the constant. Under an extension, that takes a
    /// promise that it does not wrap.
    fn peeled(self, bits: u32) -> Option<Linear> {
        use Opcode::*;
        let (value, opcode) = (
            self.rest,
            self.rest.opcode().filter(|_| self.rest.is_instruction())?,
        );
        if let LLVMSExt | LLVMZExt = opcode {
            let sign = if opcode == LLVMSExt { Signed } else { Unsigned };
            let extension =
                Some(sign).filter(|_| self.extension.is_none() && value.ty().bits() == bits)?;
            return Some(Linear {
                rest: value.operand(0),
                extension: Some(extension),
                ..self
            });
        } else if !matches!(opcode, LLVMAdd | LLVMOr | LLVMShl | LLVMMul) {
            return None;
        }
        let (rest, mut number) = (value.operand(0), value.operand(1).as_int()?);
        if self.extension == Some(Unsigned) {
            number &= !(-1i64).unbounded_shl(value.ty().bits());
        }
        let is_exact = match (opcode, self.extension) {
            (LLVMOr, _) => value.is_disjoint(),
            (_, sign) => sign.is_none_or(|it| value.never_wraps(it == Signed)),
        };
        is_exact.then(|| match opcode {
            LLVMShl => Linear {
                rest,
                scale: self.scale.unbounded_shl(number as u32),
                ..self
            },
            LLVMMul => Linear {
                rest,
                scale: self.scale.wrapping_mul(number),
                ..self
            },
            _ => Linear {
                rest,
                constant: self.constant.wrapping_add(self.scale.wrapping_mul(number)),
                ..self
            },
        })
    }

    /// `stride * index` for addresses of `bits` bits, with as much as can be in the constant.
    fn of(index: Value, stride: i64, bits: u32) -> Linear {
        let extension = (index.ty().bits() < bits).then_some(Signed);
        let whole = Linear {
            rest: index,
            extension,
            scale: stride,
            constant: 0,
        };
        let steps =
            std::iter::successors(Some(whole), |it| it.peeled(bits)).take(1 + MAX_DEPTH as usize);
        // Looking further than the last constant would only repeat work.
        steps
            .reduce(|best, it| {
                if it.constant == best.constant {
                    best
                } else {
                    it
                }
            })
            .unwrap_or(whole)
    }
}

impl FunctionTranslator<'_, '_> {
    pub fn element_address(&mut self, gep: Value) -> Translated<Vec<WideValue>> {
        let (offset, terms) = gep_terms(self.layout, gep).ok_or_else(|| unknown(gep))?;
        let widths = self.widths(gep.ty())?;
        let terms = Vec::from_iter(
            terms
                .into_iter()
                .map(|(index, stride)| Linear::of(index, stride, widths[0])),
        );
        let constant = terms
            .iter()
            .fold(offset, |sum, it| sum.wrapping_add(it.constant));
        let address = |(lane, bits): (usize, u32)| {
            let lane_of = |this: &mut Self, value| {
                this.value(value)
                    .map(|it| it.get(lane).unwrap_or(&it[0]).clone())
            };
            let (base, mut distances) = (lane_of(self, gep.operand(0))?, Vec::new());
            for term in &terms {
                let index = lane_of(self, term.rest)?;
                let index = self
                    .isel
                    .resize(&index, bits, term.extension.unwrap_or(Signed));
                distances.push(
                    self.isel
                        .multiply(&index, &WideValue::constant(bits, term.scale)),
                );
            }
            let unused = 64 - bits.min(64);
            Ok(self
                .isel
                .offset(&base, &distances, constant << unused >> unused))
        };
        widths.into_iter().enumerate().map(address).collect()
    }

    pub fn memory_of(&self, pointer: Value) -> Option<Memory> {
        let classes = match self.family.origins.get(pointer) {
            UnderlyingObject::Parameter(it) => {
                1 << self.family.classes.get(&it).copied().unwrap_or(0)
            }
            UnderlyingObject::Variable => 1,
            UnderlyingObject::Array(_) | UnderlyingObject::Unknown => u8::MAX,
        };
        match space_of(pointer.ty())? {
            AddressSpace::Constant => Some(Memory::CONSTANT),
            AddressSpace::Global | AddressSpace::Generic => {
                Some(Memory::new(Space::Global, classes))
            }
            AddressSpace::Local => Some(Memory::new(Space::Local, classes)),
            AddressSpace::Private => Some(PRIVATE),
            _ => None,
        }
    }

    /// Waits for every access so far. `emit` drops the counters that are known to be 0.
    pub fn wait(&mut self) {
        self.isel.ordered(Op::SWaitcnt, 0);
    }

    /// A load, a store, a fence or an atomic.
    pub fn access(&mut self, access: Value, opcode: Opcode) -> Translated<Vec<WideValue>> {
        let is_atomic = opcode == Opcode::LLVMFence || access.is_atomic();
        let (orders, is_wide) = (
            is_atomic && access.orders_others(),
            is_atomic && !access.is_within_work_group(),
        );
        if orders && opcode != Opcode::LLVMLoad {
            self.wait();
        }
        let mut results = Vec::new();
        if let Some(used) = access.accesses().first() {
            let is_volatile = access.is_volatile();
            let mut mem =
                self.mem_operand(used.pointer, access.alignment(), is_volatile || is_atomic)?;
            let is_global = mem.kind.space == Space::Global;
            mem.kind.is_coherent = is_global && (is_volatile || is_wide);
            if mem.kind.classes == 0 && used.writes {
                mem.kind.classes = u8::MAX;
            } else if is_global
                && !used.writes
                && !mem.is_volatile
                && access.has_metadata("invariant.load")
            {
                mem.kind.classes = 0;
            }
            match opcode {
                Opcode::LLVMLoad => results = self.load(mem, access.ty())?,
                Opcode::LLVMStore => {
                    let value = self.joined(access.operand(0))?;
                    self.isel.store(mem, &value);
                }
                _ => results = self.atomic(access, mem)?.ok_or_else(|| unknown(access))?,
            }
            if is_global && is_volatile && !is_atomic || orders && opcode != Opcode::LLVMStore {
                self.wait();
            }
        }
        if orders && is_wide && opcode != Opcode::LLVMStore {
            self.isel.ordered(Op::BufferWbinvl1, 0);
        }
        Ok(results)
    }
}
