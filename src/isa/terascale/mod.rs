//! The instructions of one family.

use core::ops::ControlFlow;

use crate::Chip;
use crate::isa::catalog::InstructionInfo;
use crate::isa::finding::{Findings, StatedResources};
use crate::isa::line::Lines;

pub(crate) fn instructions(_chip: Chip) -> impl Iterator<Item = InstructionInfo> {
    core::iter::empty()
}

pub(crate) fn list(_chip: Chip, _code: &[u8], _lines: &mut Lines) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

pub(crate) fn verify(_chip: Chip, _code: &[u8], _stated: &StatedResources, _: &mut Findings) {}
