//! From a case to its launch, and from the outputs to a verdict.

use super::Outcome;
use super::argument::TestArgument;
use super::file::Case;
use super::report::Verdict;
use crate::description::subtarget::Subtarget;
use crate::runtime::{Fault, Launch, Outputs, RunError};

impl Case {
    pub fn to_launch(&self, subtarget: &Subtarget) -> Result<Launch, Verdict> {
        let mut launch = Launch::new(&self.global_size[..self.dimensions]);
        launch.kernel = self.kernel.clone();
        if let Some(offset) = &self.global_offset {
            launch = launch.global_offset(&offset[..self.dimensions]);
        }
        if let Some(size) = self
            .group_size
            .as_ref()
            .map(|size| &size[..self.dimensions])
        {
            let items: u128 = size.iter().map(|&size| u128::from(size)).product();
            if let Some(most) = subtarget
                .chip()
                .map(|chip| chip.max_work_group_size())
                .filter(|&most| items > most.into())
            {
                return Err((
                    Outcome::Unmet,
                    format!("needs groups of {items} work-items, and the device has {most}"),
                ));
            }
            launch = launch.group_size(size);
        }
        let count = self
            .inputs
            .iter()
            .chain(&self.outputs)
            .map(|(index, _)| index + 1)
            .max()
            .unwrap_or(0);
        (0..count).try_fold(launch, |launch, index| {
            let [input, output] = [&self.inputs, &self.outputs]
                .map(|arguments| arguments.iter().find(|(known, _)| *known == index));
            let argument = match (input, output) {
                (Some((_, input)), _) => input.to_input(index),
                (None, Some((_, output))) => output.to_zeros(),
                (None, None) => {
                    return Err((
                        Outcome::RunFailed,
                        format!("argument {index} has no `arg_in` or `arg_out`"),
                    ));
                }
            };
            Ok(launch.argument(argument))
        })
    }

    pub fn validate(&self, result: Result<Outputs, RunError>) -> Verdict {
        let outputs = match result {
            Ok(outputs) => outputs,
            Err(
                error @ (RunError::Unsupported { .. }
                | RunError::Fault {
                    fault: Fault::NotSimulated(_),
                    ..
                }),
            ) => {
                return (Outcome::NotEmulated, error.to_string());
            }
            Err(error @ RunError::Host(_)) => return (Outcome::Crashed, error.to_string()),
            Err(error) => return (Outcome::RunFailed, error.to_string()),
        };
        match (
            self.mismatches(&outputs, false),
            self.mismatches(&outputs, true),
        ) {
            (exact, _) if exact.is_empty() => (Outcome::Passed, exact),
            (exact, loose) if loose.is_empty() => {
                (Outcome::Tolerated, format!("{exact}, which piglit accepts"))
            }
            (exact, _) => (Outcome::WrongResult, exact),
        }
    }

    fn mismatches(&self, outputs: &Outputs, loosely: bool) -> String {
        let mismatches = self.outputs.iter().filter_map(|(index, expected)| {
            let (TestArgument::Buffer(expected), Some(actual)) = (expected, outputs.bytes(*index))
            else {
                return Some(format!("argument {index} is not a buffer"));
            };
            match (expected.mismatch(actual, loosely), self.expect_failure) {
                (Some(mismatch), false) => Some(format!("argument {index}{mismatch}")),
                (None, true) => Some(format!(
                    "argument {index} is as given, and is expected not to be"
                )),
                _ => None,
            }
        });
        mismatches.collect::<Vec<_>>().join("; ")
    }
}
