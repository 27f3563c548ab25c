//! The OpenCL extensions that depend on the device.

use crate::device::{Abilities, Capabilities, Feature};
use crate::subtarget::Subtarget;

pub(super) struct Extension {
    /// The first is the one that sources name.
    pub(super) macros: &'static [&'static str],
    /// What an error of clang's says when the extension is missed.
    #[cfg_attr(not(feature = "_llvm"), expect(dead_code))]
    pub(super) signs: &'static [&'static str],
    capability: Option<Capabilities>,
    ability: Abilities,
}

pub(super) const EXTENSIONS: [Extension; 4] = [
    Extension {
        macros: &["cl_khr_fp64", "__opencl_c_fp64"],
        signs: &["fp64", "double"],
        capability: Some(Capabilities::DOUBLE_OPS),
        ability: Abilities::FP64,
    },
    Extension {
        macros: &["cl_khr_fp16"],
        signs: &["fp16", "half", "HALF_", "_H'"],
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
pub(super) enum Support {
    /// clang has it on already.
    Native,
    /// Done in software, and so off unless the source does not compile without it.
    OnDemand,
    /// The same, for a source that is known not to ask.
    #[cfg(feature = "_llvm")]
    Unwatched,
    On,
    /// Off, unless clang misses it. It is then turned on, so that the checks can name the cause.
    Lacking,
}

/// The state of each of [`EXTENSIONS`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Extensions(pub(super) [Support; EXTENSIONS.len()]);

/// Whether a program for `subtarget` may use the OpenCL extension `name`.
pub(crate) fn has_extension(subtarget: &Subtarget, name: &str) -> bool {
    if name == "cl_khr_byte_addressable_store" {
        return subtarget.missing(Capabilities::BYTE_STORES).is_empty();
    }
    let mut states = EXTENSIONS.iter().zip(Extensions::of(subtarget).0);
    states.any(|(extension, state)| extension.macros.contains(&name) && state != Support::Lacking)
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
                false => Support::Lacking,
                true if is_native => Support::Native,
                true if extension.ability == Abilities::FP64
                    && subtarget.has_feature(Feature::SoftFp64) =>
                {
                    Support::On
                }
                true => Support::OnDemand,
            }
        }))
    }
}
