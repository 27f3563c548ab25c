//! Splitting a batch so that what devices share is done once.
//!
//! A task is one source for every device of a [`Class`], in a row on one worker, which links and
//! optimises it once. clang's work is shared further, among all devices of a [`Family`].

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::session::Session;
use crate::diagnostic::Error;
use crate::opencl::{Family, Translation};
use crate::pipeline::Output;
use crate::pipeline::optimizer_key::Class;
use crate::program::{Emit, Source};
use crate::subtarget::Subtarget;

/// `None` inside if the source does not compile for the family as a whole.
type Shared = Arc<OnceLock<Option<Translation>>>;

pub(super) struct Batch<'a> {
    sources: &'a [Source],
    subtargets: &'a [Subtarget],
    /// The indices of each class's subtargets.
    classes: Vec<Vec<usize>>,
    /// By source and family, with the number of devices that have yet to take it.
    translations: Mutex<HashMap<(usize, Family), (usize, Shared)>>,
}

impl<'a> Batch<'a> {
    pub(super) fn new(sources: &'a [Source], subtargets: &'a [Subtarget]) -> Batch<'a> {
        let mut classes: Vec<(Class, Vec<usize>)> = Vec::new();
        for (device, class) in subtargets.iter().map(Class::of).enumerate() {
            match classes.iter_mut().find(|(known, _)| *known == class) {
                Some((_, devices)) => devices.push(device),
                None => classes.push((class, vec![device])),
            }
        }
        // The back ends take turns, so that no thread starts by waiting for another's clang.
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
            translations: Mutex::default(),
        }
    }

    /// Those of one source are neighbours.
    pub(super) fn tasks(&self) -> usize {
        self.sources.len() * self.classes.len()
    }

    /// Each result comes with the indices of its source and its subtarget.
    pub(super) fn compile(
        &self,
        session: &mut Session<'_>,
        task: usize,
        emit: Emit,
    ) -> Vec<(usize, usize, Result<Output, Error>)> {
        let source = task / self.classes.len();
        // A clang that has seen another source gives the same program, but numbers its types and
        // metadata otherwise.
        let history_shows = matches!(emit, Emit::Ir | Emit::Bitcode);
        let devices = &self.classes[task % self.classes.len()];
        let families: Vec<_> = self
            .subtargets
            .iter()
            .map(|subtarget| Family::of(subtarget, &self.sources[source]))
            .collect();
        let compile = |&device: &usize| {
            let subtarget = &self.subtargets[device];
            let translation = self.translate(session, source, device, &families);
            if history_shows || task + 1 == self.tasks() && devices.last() == Some(&device) {
                session.front_end.wind_down();
            }
            let output = translation.and_then(|translation| {
                session.compile(&self.sources[source], translation, subtarget, emit)
            });
            (source, device, output)
        };
        devices.iter().map(compile).collect()
    }

    fn translate(
        &self,
        session: &mut Session<'_>,
        index: usize,
        device: usize,
        families: &[Family],
    ) -> Result<Translation, Error> {
        let (source, subtarget) = (&self.sources[index], &self.subtargets[device]);
        let family = &families[device];
        let members = families.iter().filter(|&other| other == family).count();
        if members > 1 {
            let shared = self.take((index, family.clone()), members);
            session.get_ready(source, subtarget)?;
            if let Some(translation) =
                shared.get_or_init(|| session.front_end.translate_shared(source, family))
            {
                return Ok(translation.clone());
            }
        }
        session.translate(source, subtarget)
    }

    fn take(&self, key: (usize, Family), members: usize) -> Shared {
        let mut translations = self
            .translations
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let (left, shared) = translations
            .remove(&key)
            .unwrap_or((members, Arc::default()));
        if left > 1 {
            translations.insert(key, (left - 1, shared.clone()));
        }
        shared
    }
}
