//! Fills one bundle of ALU instructions.
//!
//! An LDS read takes two bundles: the request, and a pop from the queue. So does an indexed access,
//! which first loads the address register. The second half always starts the very next bundle.

use smallvec::SmallVec;

use super::{BlockScheduler, ScheduledItem, machine_operand};
use crate::back::ir::error::CodegenError;
use crate::back::ir::{Input, Operand, VReg};
use crate::back::terascale::bundle::{Bundle, MachineInst, MachineOperand};
use crate::back::terascale::ir::graphics::GraphicsOp;
use crate::back::terascale::ir::{Inst, InstKind, PReg, RegisterArray};
use crate::back::terascale::regalloc::CHANNELS;
use crate::isa::generated::terascale::{Opcode, OpcodeRole};
use crate::isa::terascale::group::TRANS;

/// After rejecting this many instructions, a bundle counts as full.
const MAX_REJECTIONS: usize = 12;

pub(super) fn is_alu(kind: InstKind) -> bool {
    use InstKind::{Alu, Barrier, Double, Graphics, Local, ReadArray, WriteArray};
    matches!(
        kind,
        Alu(_) | Double(_) | Local(_) | ReadArray(_) | WriteArray(_) | Barrier
    ) || matches!(
        kind,
        Graphics(GraphicsOp::Vector(_) | GraphicsOp::Kill(_), _)
    )
}

fn takes_two_bundles(inst: &Inst) -> bool {
    match inst.kind {
        InstKind::Local(opcode) => opcode.row().queued > 0,
        InstKind::ReadArray(_) | InstKind::WriteArray(_) => {
            inst.inputs[0].operand.constant().is_none()
        }
        _ => false,
    }
}

/// An index past the end is undefined behaviour, but must still name a register.
fn element(array: RegisterArray, index: Operand) -> MachineOperand {
    let Some(index) = index.constant() else {
        return MachineOperand::Indexed(array.first);
    };
    let register = array.first.register + index.min(u32::from(array.length) - 1) as u8;
    MachineOperand::Register(PReg {
        register,
        ..array.first
    })
}

impl<'a> BlockScheduler<'a, '_> {
    /// Emits a bundle of `forced`, whatever registers it costs, and of the `candidates` that fit
    /// without raising the register count. Returns whether there was any to emit.
    pub(super) fn fill_bundle(
        &mut self,
        forced: Option<usize>,
        candidates: &[usize],
    ) -> Result<bool, CodegenError> {
        let begun = self.begun.take();
        if begun.is_none() && candidates.is_empty() {
            return Ok(false);
        }
        let (mut bundle, mut done) = (Box::<Bundle>::default(), SmallVec::<[usize; 5]>::new());
        // Both halves of an access are in one clause, so they share its windows.
        if let (Some(_), Some(ScheduledItem::Bundle(lead))) = (begun, self.items.last()) {
            bundle.windows = lead.windows;
        }
        let mut rejections = 0;
        let first = begun.or(forced);
        let others = candidates.iter().copied().filter(|&it| Some(it) != first);
        for index in first.into_iter().chain(others) {
            let (inst, is_first) = (&self.insts[index], Some(index) == first);
            let is_long = takes_two_bundles(inst);
            let is_lead = is_long && Some(index) != begun;
            // One access to local memory or an indexed array at a time.
            let is_busy = begun.is_some() || self.begun.is_some();
            let is_access = is_long || matches!(inst.kind, InstKind::Local(_));
            let stands_alone = inst.kind == InstKind::Barrier;
            if !is_first && (is_access && is_busy || stands_alone && !bundle.is_empty()) {
                continue;
            }
            // A kill ends its clause, which would part the two halves.
            let is_kill = matches!(inst.kind, InstKind::Graphics(GraphicsOp::Kill(_), _));
            if is_kill && bundle.leads || is_lead && bundle.has_role(OpcodeRole::Kill) {
                continue;
            }
            if !self.try_inst(&mut bundle, index, is_lead, is_first)? {
                if is_first {
                    return Err(CodegenError::Registers);
                }
                rejections += 1;
                match rejections < MAX_REJECTIONS {
                    true => continue,
                    false => break,
                }
            }
            match is_lead {
                true => self.begun = Some(index),
                false => done.push(index),
            }
            // A read beside an indexed write might be stale.
            let writes_at_index = matches!(inst.kind, InstKind::WriteArray(_)) && is_long;
            bundle.is_closed = stands_alone || writes_at_index && !is_lead;
            if bundle.is_full(self.scheduler.chip) {
                break;
            }
        }
        if bundle.is_empty() {
            return Ok(false);
        }
        if let (Some(_), Some(ScheduledItem::Bundle(lead))) = (begun, self.items.last_mut()) {
            lead.windows = bundle.windows;
        }
        self.retire(&done);
        self.items.push(ScheduledItem::Bundle(bundle));
        Ok(true)
    }

    /// The machine instruction for `inst` or one of its halves, with the inputs that it reads and
    /// the value that it defines. `is_lead` asks for the first half.
    fn instruction(
        &self,
        inst: &'a Inst,
        is_lead: bool,
    ) -> (MachineInst, &'a [Input], Option<VReg>) {
        let with_inputs = |opcode, result, inputs: &'a [Input], defined| {
            let source = |it: &Input| {
                (
                    machine_operand(self.regs, it.operand),
                    it.negate,
                    it.absolute,
                )
            };
            let machine_inst = MachineInst {
                opcode,
                result,
                sources: inputs.iter().map(source).collect(),
                line: inst.line,
            };
            (machine_inst, inputs, defined)
        };
        let (inputs, defined) = (&inst.inputs[..], inst.results.first().copied());
        let copy_of = |source| {
            let (copy, line) = (MachineInst::new(Opcode::Mov, None, &[source]), inst.line);
            (MachineInst { line, ..copy }, &[][..], defined)
        };
        match inst.kind {
            InstKind::Alu(opcode) | InstKind::Graphics(GraphicsOp::Kill(opcode), _) => {
                with_inputs(opcode, None, inputs, defined)
            }
            InstKind::Local(_) if defined.is_some() && !is_lead => copy_of(MachineOperand::Queue),
            InstKind::Local(opcode) => with_inputs(opcode, None, inputs, None),
            _ if is_lead => with_inputs(self.scheduler.chip.load_index, None, &inputs[..1], None),
            InstKind::ReadArray(array) => copy_of(element(array, inputs[0].operand)),
            InstKind::WriteArray(array) => {
                let element = element(array, inputs[0].operand);
                with_inputs(Opcode::Mov, Some(element), &inputs[1..], None)
            }
            _ => with_inputs(Opcode::GroupBarrier, None, &[], None),
        }
    }

    fn try_inst(
        &mut self,
        bundle: &mut Bundle,
        index: usize,
        is_lead: bool,
        is_forced: bool,
    ) -> Result<bool, CodegenError> {
        let (chip, insts) = (self.scheduler.chip, self.insts);
        if let InstKind::Double(opcode) = insts[index].kind {
            return self.try_double(bundle, &insts[index], opcode, is_forced);
        }
        if let InstKind::Graphics(GraphicsOp::Vector(opcode), slots) = insts[index].kind {
            return self.try_vector(bundle, &insts[index], (opcode, slots), is_forced);
        }
        let (mut machine_inst, inputs, defined) = self.instruction(&self.insts[index], is_lead);
        let most = self.pressure_limit().max(self.regs.taken.len());
        let read = || inputs.iter().filter_map(|it| it.operand.vreg());
        read().for_each(|vreg| self.regs.read(vreg));
        match defined {
            None if bundle.try_add(chip, &machine_inst) => return Ok(true),
            Some(defined) if is_forced || self.regs.taken.len() < most => {
                let is_last = self.window.is_last(index);
                let pregs = self.pregs(bundle, machine_inst.opcode, defined, is_last, is_forced);
                for preg in pregs.into_iter().flatten() {
                    machine_inst.result = Some(MachineOperand::Register(preg));
                    if bundle.try_add(chip, &machine_inst) {
                        return self.regs.assign(defined, preg).map(|()| true);
                    }
                }
            }
            _ => {}
        }
        read().for_each(|vreg| self.regs.unread(vreg));
        Ok(false)
    }

    /// The first register that a result may not take.
    pub(super) fn register_end(&self, is_forced: bool) -> u32 {
        let free = self.regs.used.count().max(self.scheduler.free_registers);
        self.scheduler
            .limit
            .min(if is_forced { u32::MAX } else { free })
    }

    /// The best register for a result in a vector slot, and then the best in the trans slot, which
    /// is the last choice. `is_last` says that no instruction of the block depends on it.
    fn pregs(
        &self,
        bundle: &Bundle,
        opcode: Opcode,
        defined: VReg,
        is_last: bool,
        is_forced: bool,
    ) -> [Option<PReg>; 2] {
        let regs = &*self.regs;
        let end = self.register_end(is_forced);
        let mut best = [None::<PReg>; 2];
        let mut consider = |preg: PReg| {
            if u32::from(preg.register) < end
                && let Some(slots) = bundle.slots_for(self.scheduler.chip, opcode, preg.channel)
            {
                let best = &mut best[usize::from(slots.start == TRANS)];
                if best.is_none_or(|it| preg.register < it.register) {
                    *best = Some(preg);
                }
            }
        };
        match (regs.required_preg(defined), regs.hint(defined)) {
            (Some(constrained), _) => consider(constrained),
            (None, Some(shared)) if !regs.taken.contains(shared) => consider(shared),
            // Waiting may free the hinted register, and save a copy.
            (None, Some(_)) if is_last && !is_forced && self.window.left > 5 => {}
            _ => CHANNELS
                .iter()
                .for_each(|&it| consider(regs.taken.first_free(it))),
        }
        best
    }
}
