//! Splitting a batch so that what devices share is done once.
//!
//! A task is one source for a class of devices, which are those with one [`OptimizerKey`]. They go in
//! a row to one worker, which links and optimises the source once. clang's work is shared further,
//! among all devices with one [`FrontEndKey`].

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::guard::WorkerGuard;
use crate::common::diagnostic::Error;
use crate::common::program::{Emit, Source};
use crate::description::subtarget::Subtarget;
use crate::front::{FrontEndKey, FrontEndOutput};
use crate::pipeline::Output;
use crate::transforms::optimizer::OptimizerKey;

/// `None` inside if the source does not compile for all devices of the key at once.
type Shared = Arc<OnceLock<Option<FrontEndOutput>>>;

pub(super) struct Batch<'a> {
    sources: &'a [Source],
    subtargets: &'a [Subtarget],
    /// The indices of each class's subtargets.
    classes: Vec<Vec<usize>>,
    /// By source and key, with the number of devices that have yet to take it.
    shared_ir: Mutex<HashMap<(usize, FrontEndKey), (usize, Shared)>>,
}

impl<'a> Batch<'a> {
    pub(super) fn new(sources: &'a [Source], subtargets: &'a [Subtarget]) -> Batch<'a> {
        let mut classes: Vec<(OptimizerKey, Vec<usize>)> = Vec::new();
        for (device, class) in subtargets.iter().map(OptimizerKey::of).enumerate() {
            match classes.iter_mut().find(|(known, _)| *known == class) {
                Some((_, devices)) => devices.push(device),
                None => classes.push((class, vec![device])),
            }
        }
        // Alternate between triples, so that no thread starts by waiting for another's clang.
        let triple = |index: usize| classes[index].0.processor.triple();
        let mut order: Vec<_> = (0..classes.len()).collect();
        order.sort_by_key(|&index| {
            (0..index)
                .filter(|&earlier| triple(earlier) == triple(index))
                .count()
        });
        let classes = order
            .into_iter()
            .map(|index| classes[index].1.clone())
            .collect();
        Batch {
            sources,
            subtargets,
            classes,
            shared_ir: Mutex::default(),
        }
    }

    /// The number of tasks. Those of one source are consecutive.
    pub(super) fn tasks(&self) -> usize {
        self.sources.len() * self.classes.len()
    }

    /// Each result comes with the indices of its source and its subtarget.
    pub(super) fn compile(
        &self,
        guard: &mut WorkerGuard<'_>,
        task: usize,
        emit: Emit,
    ) -> Vec<(usize, usize, Result<Output, Error>)> {
        let source = task / self.classes.len();
        let devices = &self.classes[task % self.classes.len()];
        let keys: Vec<_> = self
            .subtargets
            .iter()
            .map(|subtarget| FrontEndKey::of(subtarget, &self.sources[source]))
            .collect();
        let compile = |&device: &usize| {
            let subtarget = &self.subtargets[device];
            let front_end = self.run_front_end(guard, source, device, &keys);
            let output = front_end.and_then(|front_end| {
                guard.compile(&self.sources[source], front_end, subtarget, emit)
            });
            (source, device, output)
        };
        devices.iter().map(compile).collect()
    }

    fn run_front_end(
        &self,
        guard: &mut WorkerGuard<'_>,
        index: usize,
        device: usize,
        keys: &[FrontEndKey],
    ) -> Result<FrontEndOutput, Error> {
        let (source, subtarget) = (&self.sources[index], &self.subtargets[device]);
        let key = &keys[device];
        let members = keys.iter().filter(|&other| other == key).count();
        if members > 1 {
            let shared = self.take((index, key.clone()), members);
            guard.prepare(source, subtarget)?;
            if let Some(front_end) =
                shared.get_or_init(|| guard.front_end().compile_shared(source, subtarget))
            {
                return Ok(front_end.clone());
            }
        }
        guard.run_front_end(source, subtarget)
    }

    fn take(&self, key: (usize, FrontEndKey), members: usize) -> Shared {
        let mut shared_ir = self
            .shared_ir
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let (left, shared) = shared_ir.remove(&key).unwrap_or((members, Arc::default()));
        if left > 1 {
            shared_ir.insert(key, (left - 1, shared.clone()));
        }
        shared
    }
}
