//! Turns a worker's death into a diagnostic about the program that it was compiling.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use rustix::process::Signal;

use super::Job;
use crate::back::llvm::out_of_registers;
use crate::common::diagnostic::{Cause, Diagnostic};
use crate::common::program::is_bitcode;
use crate::description::device::Abilities;

/// In LLVM's trace. A back end without scratch memory crashes in this pass when it needs to spill,
/// and nothing short of running it can tell whether it will.
const REGISTER_ALLOCATOR: &str = "Running pass 'Greedy Register Allocator'";

/// What is known of a job while it runs.
pub(super) struct PostMortem {
    is_users_bitcode: bool,
    can_spill: bool,
    /// `None` until the input has parsed.
    pub(super) kernels: Option<Vec<String>>,
}

impl PostMortem {
    pub(super) fn of(job: &Job) -> PostMortem {
        PostMortem {
            is_users_bitcode: (job.units.iter()).any(|it| !it.from_clang && is_bitcode(&it.bytes)),
            can_spill: job.abilities().contains(Abilities::SCRATCH_MEMORY),
            kernels: None,
        }
    }

    /// Returns `failure`, or a more specific error if the crash has a known cause.
    pub(super) fn explain(
        self,
        failure: Diagnostic,
        status: Option<ExitStatus>,
        stderr: &str,
    ) -> Diagnostic {
        let was_killed =
            status.is_some_and(|status| status.signal() == Some(Signal::KILL.as_raw()));
        let crashed = failure.cause() == Cause::Crash && !was_killed;
        match self.kernels {
            Some(kernels) if crashed && !self.can_spill && stderr.contains(REGISTER_ALLOCATOR) => {
                blame(out_of_registers(), &kernels, stderr)
            }
            Some(kernels) => blame(failure, &kernels, stderr),
            // LLVM's reader trusts its input, and gives up on a broken module with debug information.
            None if crashed && (self.is_users_bitcode || stderr.contains("Broken module")) => {
                let message = format!(
                    "the module is damaged: on reading it, {}",
                    failure.message()
                );
                Diagnostic::error(Cause::InvalidIr, message).with_help("build it again")
            }
            None => failure,
        }
    }
}

/// Names the kernel that LLVM's trace names, or else those that it may have been.
fn blame(failure: Diagnostic, kernels: &[String], stderr: &str) -> Diagnostic {
    let passes: Vec<_> = stderr
        .lines()
        .filter(|line| line.contains("Running pass"))
        .collect();
    let is_named = |kernel: &&String| {
        passes.iter().any(|line| {
            line.contains(&format!("'@{kernel}'")) || line.ends_with(&format!("\"{kernel}\""))
        })
    };
    match (kernels.iter().find(is_named), kernels) {
        (_, []) => failure,
        (Some(kernel), _) | (None, [kernel]) => failure.in_kernel(kernel),
        (None, _) if kernels.len() <= 8 => failure.in_kernel(kernels.join("` or `")),
        (None, _) => failure.in_kernel(format!(
            "{}` or another of the {}, up to `{}",
            kernels[0],
            kernels.len(),
            kernels[kernels.len() - 1]
        )),
    }
}
