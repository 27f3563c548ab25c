//! The interface common to every instruction set. Each method dispatches to GCN or TeraScale.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use crate::description::device::{Chip, Encoding, Isa};
use crate::description::subtarget::Subtarget;
use crate::isa::catalog::{InstructionInfo, RegisterClass};
use crate::isa::finding::{Finding, Findings, StatedResources};
use crate::isa::generated::registers::REGISTER_CLASSES;
use crate::isa::line::{Line, Lines};
use crate::isa::{gcn, terascale};

/// The instructions and registers of a chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstructionSet {
    chip: Chip,
}

/// # The silicon's instructions
impl Subtarget {
    /// The chip's instructions and registers. The feature string does not affect them.
    pub fn instruction_set(&self) -> InstructionSet {
        self.nearest_chip().into()
    }
}

impl From<Chip> for InstructionSet {
    fn from(chip: Chip) -> Self {
        Self { chip }
    }
}

impl InstructionSet {
    /// The generation whose encoding it follows.
    pub fn encoding(self) -> Encoding {
        self.chip.processor().encoding()
    }

    pub(crate) fn is_gcn(self) -> bool {
        self.chip.isa() == Isa::Gcn
    }

    /// Every instruction that the chip has.
    pub fn instructions(self) -> impl Iterator<Item = InstructionInfo> {
        let gcn = self
            .is_gcn()
            .then(|| gcn::form::instructions(self.encoding()));
        let terascale = (!self.is_gcn()).then(|| terascale::instructions(self.chip));
        let gcn = gcn.into_iter().flatten();
        gcn.chain(terascale.into_iter().flatten())
    }

    /// Whether the chip has an instruction with this mnemonic, in either case.
    pub fn has(self, mnemonic: &str) -> bool {
        self.instructions()
            .any(|it| it.name.eq_ignore_ascii_case(mnemonic))
    }

    /// The chip's register files and special registers.
    pub fn register_classes(self) -> impl Iterator<Item = RegisterClass> {
        let encoding = self.encoding();
        let all = REGISTER_CLASSES.iter().copied();
        all.filter(move |class| class.encodings.contains(encoding))
    }

    /// Disassembles the code of one kernel or function, and calls `each` for every line until it
    /// fails. Every byte is in exactly one line; bytes that do not decode are shown as data.
    ///
    /// # Errors
    ///
    /// With the first error of `each`.
    pub fn disassemble<E>(
        self,
        code: &[u8],
        each: impl FnMut(&Line) -> Result<(), E>,
    ) -> Result<(), E> {
        self.disassemble_in(0, code, each)
    }

    /// Like [`disassemble`](Self::disassemble), with `scope` in the name of each label.
    pub(crate) fn disassemble_in<E>(
        self,
        scope: u32,
        code: &[u8],
        mut each: impl FnMut(&Line) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut outcome = Ok(());
        let lines = &mut Lines::new(
            code,
            #[inline(always)]
            |line: &Line| match each(line) {
                Ok(()) => ControlFlow::Continue(()),
                Err(error) => {
                    outcome = Err(error);
                    ControlFlow::Break(())
                }
            },
        );
        lines.scope = scope;
        let _ = if self.is_gcn() {
            gcn::listing::list(self.encoding(), code, lines)
        } else {
            terascale::list(self.chip, code, lines)
        };
        outcome
    }

    /// Checks the code of one kernel or function against the rules in AMD's manuals. The findings
    /// are in order of offset, with at most 100 for each rule. Valid code has none.
    pub fn verify(self, code: &[u8], stated: &StatedResources) -> Vec<Finding> {
        let mut findings = Findings::default();
        if self.is_gcn() {
            gcn::verify::verify(self.encoding(), code, stated, &mut findings);
        } else {
            terascale::verify(self.chip, code, stated, &mut findings);
        }
        findings.into_sorted()
    }
}
