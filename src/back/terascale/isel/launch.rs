//! A work-item's ids and the sizes of its launch, from where the launch ABI puts them.

use super::Selector;
use crate::back::ir::Operand;
use crate::back::terascale::ir::PReg;
use crate::back::terascale::prologue::RETURN_INDEX;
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

    /// The work-item's word of the return buffer, which a prologue computes.
    pub(super) fn return_index(&mut self) -> Operand {
        self.live_in(RETURN_INDEX, u32::BITS)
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
