//! Which OpenCL extensions clang is told of.
//!
//! One that is done in software is turned on only for a source that asks for it. Otherwise each
//! literal such as `0.5` would be a double, and each call such as `sqrt(2)` ambiguous.

use super::mentions::Mentions;
use super::server::Reply;
use crate::device::{Abilities, Capabilities, Feature};
use crate::diagnostic::Diagnostic;
use crate::subtarget::Subtarget;

struct Extension {
    /// The first is the one that sources name.
    macros: &'static [&'static str],
    /// What a source or an error of clang's says when the extension is wanted.
    signs: &'static [&'static str],
    capability: Option<Capabilities>,
    ability: Abilities,
}

const EXTENSIONS: [Extension; 4] = [
    Extension {
        macros: &["cl_khr_fp64", "__opencl_c_fp64"],
        signs: &["fp64", "double"],
        capability: Some(Capabilities::DOUBLE_OPS),
        ability: Abilities::FP64,
    },
    Extension {
        macros: &["cl_khr_fp16"],
        signs: &["fp16", "half"],
        capability: Some(Capabilities::HALF_OPS),
        ability: Abilities::FP16,
    },
    Extension {
        macros: &["cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"],
        signs: &["atom"],
        capability: None,
        ability: Abilities::ATOMICS_64,
    },
    Extension {
        macros: &[
            "cl_khr_global_int32_base_atomics",
            "cl_khr_global_int32_extended_atomics",
            "cl_khr_local_int32_base_atomics",
            "cl_khr_local_int32_extended_atomics",
        ],
        signs: &["atom"],
        capability: None,
        ability: Abilities::MEMORY_OPS,
    },
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    /// clang has it on already.
    Native,
    /// Off until the source mentions it.
    OnDemand,
    On,
    /// On only to get past clang, so that the checks can name the cause.
    Lacking,
}

/// The state of each of [`EXTENSIONS`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Extensions([State; EXTENSIONS.len()]);

/// Whether a program for `subtarget` may use the OpenCL extension `name`.
pub(crate) fn has_extension(subtarget: &Subtarget, name: &str) -> bool {
    if name == "cl_khr_byte_addressable_store" {
        return subtarget.missing(Capabilities::BYTE_STORES).is_empty();
    }
    let mut states = EXTENSIONS.iter().zip(Extensions::of(subtarget).0);
    states.any(|(extension, state)| extension.macros.contains(&name) && state != State::Lacking)
}

impl Extensions {
    pub(super) fn of(subtarget: &Subtarget) -> Extensions {
        Extensions(EXTENSIONS.map(|extension| {
            let is_native = subtarget
                .nearest_chip()
                .processor()
                .abilities()
                .contains(extension.ability);
            match extension.capability.map_or(is_native, |capability| {
                subtarget.missing(capability).is_empty()
            }) {
                false => State::Lacking,
                true if is_native => State::Native,
                true if extension.ability == Abilities::FP64
                    && subtarget.has_feature(Feature::SoftFp64) =>
                {
                    State::On
                }
                true => State::OnDemand,
            }
        }))
    }

    /// The value of `-cl-ext`.
    pub(super) fn switches(self) -> Option<String> {
        let changed = EXTENSIONS
            .iter()
            .zip(self.0)
            .filter(|(_, state)| *state != State::Native);
        let switches = changed.flat_map(|(extension, state)| {
            extension
                .macros
                .iter()
                .map(move |name| format!("{}{name}", if state == State::On { '+' } else { '-' }))
        });
        Some(switches.collect::<Vec<_>>().join(",")).filter(|list| !list.is_empty())
    }

    /// The macros whose mention must be an error, so that it is noticed.
    pub(super) fn watched(self) -> impl Iterator<Item = &'static str> {
        EXTENSIONS
            .iter()
            .zip(self.0)
            .filter(|(_, state)| *state == State::OnDemand)
            .flat_map(|(extension, _)| extension.macros)
            .copied()
    }

    /// Turns on each extension in the state `from` of which `wanted` holds.
    fn raise(mut self, from: State, wanted: impl Fn(&Extension) -> bool) -> Extensions {
        for (extension, state) in EXTENSIONS.iter().zip(&mut self.0) {
            if *state == from && wanted(extension) {
                *state = State::On;
            }
        }
        self
    }

    /// Has `compile` try a source with more and more extensions, for as long as its errors ask for them.
    pub(super) fn negotiate(
        self,
        source: &Mentions,
        mut compile: impl FnMut(Extensions) -> Result<Reply, Diagnostic>,
    ) -> Result<Reply, Diagnostic> {
        let is_named = |extension: &Extension| source.has_directive_with(extension.macros[0]);
        // Atomics only add functions, so a source that cannot ask about them may as well have them.
        // That spares a failure, which costs a clang.
        let cannot_tell = |extension: &Extension| {
            extension.capability.is_none()
                && !source.may_read_files()
                && !extension
                    .macros
                    .iter()
                    .any(|name| source.has_directive_with(name))
        };
        let mut attempt = self
            .raise(State::OnDemand, is_named)
            .raise(State::Lacking, cannot_tell);
        let mut reply = compile(attempt)?;
        while reply.bitcode.is_none() {
            let errors: Vec<_> = reply
                .messages
                .lines()
                .filter(|line| !line.contains("warning: "))
                .collect();
            let asked = |extension: &Extension| {
                errors
                    .iter()
                    .any(|line| extension.signs.iter().any(|sign| line.contains(sign)))
            };
            let Some(next) = [State::OnDemand, State::Lacking]
                .into_iter()
                .map(|from| attempt.raise(from, asked))
                .find(|next| *next != attempt)
            else {
                break;
            };
            attempt = next;
            reply = compile(attempt)?;
        }
        Ok(reply)
    }
}
