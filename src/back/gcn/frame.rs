//! A function's frame in scratch memory, and the code that enters, leaves and calls functions.
//!
//! A frame has the private arrays, the spill slots, and then the VGPRs that the function must preserve.
//! A callee's frame follows its caller's.

use smallvec::smallvec;

use super::chip::ChipInfo;
use super::expand::{EXEC, Expander, VCC, constant};
use super::machine::MachineIr;
use super::regalloc::Allocation;
use super::registers::{Bank, CALL_TEMPORARY, FRAME, PReg, RETURN_ADDRESS, SCRATCH, caller_saved};
use crate::back::ir::VReg;
use crate::description::abi::EntryValue;
use crate::isa::gcn::{Modifier, Operand};
use crate::isa::generated::gcn_forms::Op::*;

/// Every frame starts at a multiple of this.
pub(crate) const FRAME_ALIGNMENT: u32 = 16;

#[derive(Clone)]
pub(super) struct FrameLayout {
    pub bytes: u32,
    slots_start: u32,
    /// Each register that is preserved, its offset, and whether that goes for inactive lanes too.
    saved: Vec<(PReg, u32, bool)>,
}

impl FrameLayout {
    /// `limit` is the most VGPRs that functions can have.
    pub fn of(function: &MachineIr, allocation: &Allocation, limit: u32) -> FrameLayout {
        let info = &function.frame.info;
        let slots_start = info.array_bytes.next_multiple_of(4);
        let slots_end = slots_start.saturating_add(4 * allocation.spills.scratch_words);
        let lanes = Vec::from_iter(
            allocation
                .spills
                .lanes
                .iter()
                .filter_map(|&it| allocation.registers[it]),
        );
        let mut used = Vec::from_iter(allocation.registers.values().flatten().copied().filter(
            |it| {
                !info.is_kernel
                    && (*it >= PReg::new(Bank::Vector, caller_saved(limit)) || lanes.contains(it))
            },
        ));
        used.sort_unstable();
        used.dedup();
        let saved = Vec::from_iter(
            used.into_iter()
                .zip((slots_end..).step_by(4))
                .map(|(it, at)| (it, at, lanes.contains(&it))),
        );
        let end = slots_end.saturating_add(4 * saved.len() as u32);
        FrameLayout {
            bytes: end
                .checked_next_multiple_of(FRAME_ALIGNMENT)
                .unwrap_or(u32::MAX),
            slots_start,
            saved,
        }
    }
}

/// The register in which a kernel gets its wave's offset in scratch memory.
fn scratch_offset(chip: ChipInfo, entry: &[EntryValue]) -> Option<PReg> {
    let registers = chip.chip.processor().abi().entry_registers(entry);
    let found = registers
        .iter()
        .find(|it| it.value() == EntryValue::ScratchOffset);
    found.map(|it| PReg::new(Bank::Scalar, it.register()))
}

impl Expander<'_> {
    fn lanes(&self) -> u32 {
        self.chip.chip.wavefront_size()
    }

    pub(super) fn prologue(&mut self) {
        if !self.function.frame.info.is_kernel {
            return self.transfer_saved(true);
        }
        if let Some(offset) = scratch_offset(self.chip, &self.allocation.entry) {
            let [low, high] = [0, 1].map(|it| SCRATCH.plus(it).operand(1));
            self.push(SAddU32, &[low, low, offset.operand(1)]);
            self.push(SAddcU32, &[high, high, constant(0)]);
        }
    }

    pub(super) fn epilogue(&mut self) {
        if self.function.frame.info.is_kernel {
            self.push(
                SEndpgm,
                &[Operand::Immediate(0)][..SEndpgm.source_types().count()],
            );
        } else {
            self.transfer_saved(false);
            self.push(SSetpcB64, &[RETURN_ADDRESS.operand(2)]);
        }
    }

    /// Saves or restores the registers that the function must preserve.
    fn transfer_saved(&mut self, saves: bool) {
        let saved = |is_whole| {
            Vec::from_iter(
                self.frame
                    .saved
                    .iter()
                    .filter(|it| it.2 == is_whole)
                    .map(|it| (it.0, it.1)),
            )
        };
        let (whole, active) = (saved(true), saved(false));
        active
            .into_iter()
            .for_each(|(register, offset)| self.access_frame(register, offset, saves));
        // Spilled scalars are in lanes that may be inactive, and that the caller may be using.
        if !whole.is_empty() {
            self.push(SOrSaveexecB64, &[VCC, constant(u32::MAX)]);
            whole
                .into_iter()
                .for_each(|(register, offset)| self.access_frame(register, offset, saves));
            self.push(SMovB64, &[EXEC, VCC]);
        }
    }

    /// Runs `access` with the frame register `bytes` further on. A kernel's frame starts at 0, so it sets
    /// the register only for this.
    fn with_frame_moved(&mut self, bytes: u32, access: impl FnOnce(&mut Self)) {
        let (frame, distance) = (FRAME.operand(1), constant(bytes.wrapping_mul(self.lanes())));
        if self.function.frame.info.is_kernel {
            self.push(SMovB32, &[frame, distance]);
            access(self);
        } else if bytes == 0 {
            access(self);
        } else {
            self.push(SAddI32, &[frame, frame, distance]);
            access(self);
            self.push(SSubI32, &[frame, frame, distance]);
        }
    }

    fn access_frame(&mut self, register: PReg, offset: u32, writes: bool) {
        let op = if writes {
            BufferStoreDword
        } else {
            BufferLoadDword
        };
        let near = offset & op.most(Modifier::Offset);
        let access = |this: &mut Self, base| {
            this.push(
                op,
                &[register.operand(1), Operand::Off, SCRATCH.operand(4), base],
            )
            .modifiers = smallvec![(Modifier::Offset, near)];
        };
        match self.function.frame.info.is_kernel && near == offset {
            true => access(self, constant(0)),
            false => self.with_frame_moved(offset - near, |this| access(this, FRAME.operand(1))),
        }
    }

    pub(super) fn access_slot(&mut self, vreg: VReg, slot: u32, writes: bool) {
        let register = self.register(vreg);
        if register.bank() == Bank::Vector {
            return self.access_frame(register, self.frame.slots_start + 4 * slot, writes);
        }
        let holder = self.register(self.allocation.spills.lanes[(slot / self.lanes()) as usize]);
        let (holder, scalar, lane) = (
            holder.operand(1),
            register.operand(1),
            constant(slot % self.lanes()),
        );
        match writes {
            true => self.push(VWritelaneB32, &[holder, scalar, lane]),
            false => self.push(VReadlaneB32, &[scalar, holder, lane]),
        };
    }

    /// `growth` is a VGPR with the bytes, for a wave, by which the frame has grown.
    pub(super) fn call(&mut self, target: Operand, growth: Option<Operand>) {
        let (frame, temporary) = (FRAME.operand(1), CALL_TEMPORARY.operand(1));
        let shift = |this: &mut Self, op| {
            if let Some(growth) = growth {
                this.push(VReadfirstlaneB32, &[temporary, growth]);
                this.push(op, &[frame, frame, temporary]);
            }
        };
        self.with_frame_moved(self.frame.bytes, |this| {
            shift(this, SAddI32);
            this.push(SSwappcB64, &[RETURN_ADDRESS.operand(2), target]);
            shift(this, SSubI32);
        });
    }
}
