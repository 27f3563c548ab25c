//! Which OpenCL extensions are enabled in clang.

use std::array;
use std::ffi::OsString;

use crate::description::subtarget::{Extension, Subtarget};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Support {
    On,
    /// Off, unless the source tests its macro or does not compile without it.
    OnDemand,
    /// Like `OnDemand`, but the source is known not to test the macro, so it is not poisoned.
    Unpoisoned,
    /// Off, unless clang's errors show that the source needs it. If the device lacks it, the later
    /// checks then report that, which is clearer than clang's error.
    Off,
}

/// The state of each extension.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Extensions([Support; Extension::ALL.len()]);

impl Extensions {
    pub(super) fn of(subtarget: &Subtarget) -> Extensions {
        let encoding = subtarget.nearest_chip().processor().encoding();
        Extensions(array::from_fn(|index| {
            let (extension, data) = (Extension::ALL[index], Extension::ALL[index].data());
            let is_announced = data.announced.contains(&encoding)
                || (data.announced_by).is_some_and(|it| subtarget.has_feature(it));
            match subtarget.has_extension(extension) {
                true if is_announced => Support::On,
                true if data.on_demand => Support::OnDemand,
                _ => Support::Off,
            }
        }))
    }

    /// The extensions in this state.
    pub(super) fn that_are(self, support: Support) -> impl Iterator<Item = Extension> {
        let all = Extension::ALL.iter().copied();
        all.filter(move |&extension| self.0[extension as usize] == support)
    }

    pub(super) fn with(mut self, extension: Extension, support: Support) -> Extensions {
        self.0[extension as usize] = support;
        self
    }

    /// clang's arguments for these.
    pub(super) fn switches(self) -> [OsString; 2] {
        let states = Extension::ALL.iter().zip(self.0);
        let switches = states.flat_map(|(&extension, support)| {
            let sign = if support == Support::On { '+' } else { '-' };
            macros(extension).map(move |name| format!("{sign}{name}"))
        });
        let switches = switches.collect::<Vec<_>>().join(",");
        ["-Xclang".into(), format!("-cl-ext={switches}").into()]
    }

    /// The macros to poison, so that any use of one is an error that can be detected.
    pub(super) fn poisoned_macros(self) -> impl Iterator<Item = &'static str> {
        self.that_are(Support::OnDemand).flat_map(macros)
    }
}

fn macros(extension: Extension) -> impl Iterator<Item = &'static str> {
    let others = extension.data().other_macros.iter().copied();
    [extension.name()].into_iter().chain(others)
}
