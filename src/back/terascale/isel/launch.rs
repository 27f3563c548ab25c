//! A work-item's ids and the sizes of its launch, from where the launch ABI puts them.

use super::{Selector, ZERO};
use crate::back::ir::Operand;
use crate::back::isel::Op::{Add, Mul};
use crate::back::terascale::ir::PReg;
use crate::description::abi::EntryValue::{self, *};
use crate::description::abi::LaunchValue;

/// No group has 2^16 work-items.
const LOCAL_ID_BITS: u32 = 16;

impl Selector {
    pub fn local_id(&mut self, axis: usize) -> Operand {
        self.entry_value([LocalIdX, LocalIdY, LocalIdZ][axis], LOCAL_ID_BITS)
    }

    pub fn group_id(&mut self, axis: usize) -> Operand {
        self.entry_value([GroupIdX, GroupIdY, GroupIdZ][axis], u32::BITS)
    }

    /// One of the sizes that precede the arguments.
    pub fn launch_size(&self, value: LaunchValue, axis: usize) -> Operand {
        let field = (self.target.chip.abi.data().prefix.iter()).find(|it| it.value() == value);
        let first = field.expect("td/abi.td passes each size").offset() / 4;
        Operand::Argument(first as u8 + axis as u8)
    }

    /// The work-item's linear index in the launch, with x changing fastest.
    pub(super) fn compute_linear_id(&mut self) -> Operand {
        (0..3).rev().fold(ZERO, |outer, axis| {
            let size = |this: &Self, value| this.launch_size(value, axis);
            let (group, local) = (self.group_id(axis), self.local_id(axis));
            let rows = self.op(Mul, [outer, size(self, LaunchValue::GlobalSize)]);
            let groups = self.op(Mul, [group, size(self, LaunchValue::LocalSize)]);
            let within = self.op(Add, [groups, local]);
            self.op(Add, [rows, within])
        })
    }

    fn entry_value(&mut self, value: EntryValue, bits: u32) -> Operand {
        let mut registers = self.target.chip.abi.entry_registers(&[value]).into_iter();
        let register = registers.find(|it| it.value() == value);
        let register = register.expect("td/abi.td has each id in a register");
        let preg = PReg {
            register: register.register() as u8,
            channel: register.channel().unwrap_or(0) as u8,
        };
        self.live_in(preg, bits)
    }
}
