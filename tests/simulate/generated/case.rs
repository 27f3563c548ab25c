//! A seed's kernel, its launch, and what that must give.

use std::num::NonZeroUsize;
use std::time::Duration;

use radeon_target::emulate::{Argument, Launch, Outputs};

use super::syntax::{Data, Kernel, Passed};
use super::{host, random};

pub struct Case {
    pub seed: u64,
    pub kernel: Kernel,
    /// By the index of the buffer's parameter.
    pub expected: Vec<(usize, Data)>,
}

impl Case {
    pub fn new(seed: u64) -> Case {
        let case = |kernel| {
            Some(Case {
                seed,
                expected: host::run(&kernel)?,
                kernel,
            })
        };
        random::kernels(seed).find_map(case).unwrap()
    }

    pub fn launch(&self) -> Launch {
        let grid = self.kernel.grid;
        let launch = Launch::new(&[grid.items() as u32])
            .kernel(&self.kernel.name)
            .group_size(&[grid.group_size as u32])
            .threads(NonZeroUsize::MIN)
            .time_limit(Duration::from_secs(120));
        let arguments = self.kernel.parameters.iter().map(|it| match &it.passed {
            Passed::Value(_, data) | Passed::Struct(data) => Argument::value(&data.bytes),
            Passed::Shared(data) | Passed::Rows(_, data) => Argument::bytes(data.bytes.clone()),
            Passed::Same(index) => Argument::same(*index),
            Passed::Local(bytes) => Argument::local(*bytes as u64),
            Passed::Counters => Argument::bytes(grid.counters().bytes),
        });
        arguments.fold(launch, Launch::argument)
    }

    /// Describes the first element that is wrong.
    pub fn difference(&self, outputs: &Outputs) -> Option<String> {
        self.expected.iter().find_map(|(index, expected)| {
            let bytes = outputs.bytes(*index).unwrap().to_vec();
            assert_eq!(bytes.len(), expected.bytes.len());
            let found = Data {
                ty: expected.ty,
                bytes,
            };
            let mut pairs = expected.values().zip(found.values()).enumerate();
            let (at, (expected, found)) = pairs.find(|(_, (expected, found))| expected != found)?;
            Some(format!(
                "argument {index}[{at}]: expected {expected}, got {found}"
            ))
        })
    }
}
