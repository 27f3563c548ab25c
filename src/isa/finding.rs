//! What the verifier is told about code, and what it answers.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

/// What an object states about a kernel. The rules that need a figure which is not given here are
/// not checked, so the default suits bare code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StatedResources {
    pub(crate) registers: Option<u32>,
    pub(crate) scalar_registers: Option<u32>,
    pub(crate) stack_entries: Option<u32>,
    pub(crate) is_shader: bool,
}

impl StatedResources {
    /// States the GPRs or VGPRs of a work-item.
    #[must_use]
    pub fn with_registers(mut self, count: u32) -> Self {
        self.registers = Some(count);
        self
    }

    /// States the SGPRs of a GCN wave, with those that hold `vcc` and `flat_scratch`.
    #[must_use]
    pub fn with_scalar_registers(mut self, count: u32) -> Self {
        self.scalar_registers = Some(count);
        self
    }

    /// States the entries of TeraScale's control-flow stack.
    #[must_use]
    pub fn with_stack_entries(mut self, count: u32) -> Self {
        self.stack_entries = Some(count);
        self
    }

    /// States whether it is a graphics shader and not a compute kernel.
    #[must_use]
    pub fn with_shader(mut self, is_shader: bool) -> Self {
        self.is_shader = is_shader;
        self
    }
}

/// A place at which code breaks a rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Finding {
    offset: usize,
    rule: &'static str,
    message: String,
}

impl Finding {
    /// Where the instruction is, in bytes from the start of the code.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The name of the rule, such as `jump-target`. Names do not change.
    pub fn rule(&self) -> &'static str {
        self.rule
    }

    /// What is wrong, for people.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}: {} [{}]", self.offset, self.message, self.rule)
    }
}

/// The most findings that are kept for one rule, so that junk takes little memory.
const MOST_FOR_A_RULE: usize = 100;

/// What a family's verifier writes to.
#[derive(Default)]
pub(crate) struct Findings {
    found: Vec<Finding>,
    counts: Vec<(&'static str, usize)>,
}

impl Findings {
    /// The message is formatted only if the finding is kept.
    #[cold]
    pub fn report(&mut self, offset: usize, rule: &'static str, message: impl fmt::Display) {
        match self.counts.iter_mut().find(|(name, _)| *name == rule) {
            Some((_, MOST_FOR_A_RULE)) => return,
            Some((_, count)) => *count += 1,
            None => self.counts.push((rule, 1)),
        }
        self.found.push(Finding {
            offset,
            rule,
            message: message.to_string(),
        });
    }

    pub fn into_sorted(mut self) -> Vec<Finding> {
        self.found.sort_by_key(Finding::offset);
        self.found
    }
}
