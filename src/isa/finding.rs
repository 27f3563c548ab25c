//! The machine-code verifier's input and findings.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

/// The resources that an object declares for a kernel. A rule that needs a missing value is
/// skipped, so the default suits raw code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StatedResources {
    pub(crate) registers: Option<u32>,
    pub(crate) scalar_registers: Option<u32>,
    pub(crate) stack_entries: Option<u32>,
    pub(crate) is_shader: bool,
    /// Whether to leave out GCN's waits and hazards, which no count affects.
    pub(crate) skips_timing: bool,
}

impl StatedResources {
    /// Sets the GPRs or VGPRs per work-item.
    #[must_use]
    pub fn with_registers(mut self, count: u32) -> Self {
        self.registers = Some(count);
        self
    }

    /// Sets the SGPRs per GCN wave, including those that hold `vcc` and `flat_scratch`.
    #[must_use]
    pub fn with_scalar_registers(mut self, count: u32) -> Self {
        self.scalar_registers = Some(count);
        self
    }

    /// Sets the entries of TeraScale's control-flow stack.
    #[must_use]
    pub fn with_stack_entries(mut self, count: u32) -> Self {
        self.stack_entries = Some(count);
        self
    }

    /// Sets whether the code is a graphics shader and not a compute kernel.
    #[must_use]
    pub fn with_shader(mut self, is_shader: bool) -> Self {
        self.is_shader = is_shader;
        self
    }
}

/// A violation of one of the verifier's rules.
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

/// The most findings kept for one rule, which bounds memory use on garbage input.
const MOST_FOR_A_RULE: usize = 100;

/// Collects the findings of the GCN or TeraScale verifier.
#[derive(Default)]
pub(crate) struct Findings {
    /// What is added to each offset.
    pub base: usize,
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
            offset: self.base + offset,
            rule,
            message: message.to_string(),
        });
    }

    pub fn into_sorted(mut self) -> Vec<Finding> {
        self.found.sort_by_key(Finding::offset);
        self.found
    }
}
