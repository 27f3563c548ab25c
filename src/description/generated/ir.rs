// Written by scripts/regenerate from td/. Do not edit.

use super::abi::Need;
use super::llvm::Errata;
use crate::description::llvm_target::{ConventionData, DecliningAttribute, PassSwitch};

/// The calling convention that makes a function a kernel or a shader. Its name is its keyword in IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CallingConvention {
    /// A compute kernel.
    Kernel,
    /// A vertex shader.
    Vertex,
    /// A geometry shader.
    Geometry,
    /// A pixel shader.
    Pixel,
    /// A compute shader of a graphics API.
    Compute,
    /// A hull shader.
    Hull,
    /// A vertex shader before tessellation.
    Local,
    /// The stage before a geometry shader.
    Export,
}

impl CallingConvention {
    /// Every value.
    pub const ALL: &'static [Self] = &[
        Self::Kernel,
        Self::Vertex,
        Self::Geometry,
        Self::Pixel,
        Self::Compute,
        Self::Hull,
        Self::Local,
        Self::Export,
    ];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Kernel => "amdgpu_kernel",
            Self::Vertex => "amdgpu_vs",
            Self::Geometry => "amdgpu_gs",
            Self::Pixel => "amdgpu_ps",
            Self::Compute => "amdgpu_cs",
            Self::Hull => "amdgpu_hs",
            Self::Local => "amdgpu_ls",
            Self::Export => "amdgpu_es",
        }
    }

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Kernel => "A compute kernel.",
            Self::Vertex => "A vertex shader.",
            Self::Geometry => "A geometry shader.",
            Self::Pixel => "A pixel shader.",
            Self::Compute => "A compute shader of a graphics API.",
            Self::Hull => "A hull shader.",
            Self::Local => "A vertex shader before tessellation.",
            Self::Export => "The stage before a geometry shader.",
        }
    }
}

pub(crate) static CALLING_CONVENTIONS: [ConventionData; 8] = [
    ConventionData { number: 91 },
    ConventionData { number: 87 },
    ConventionData { number: 88 },
    ConventionData { number: 89 },
    ConventionData { number: 90 },
    ConventionData { number: 93 },
    ConventionData { number: 95 },
    ConventionData { number: 96 },
];

pub(crate) static DECLINING_ATTRIBUTES: [DecliningAttribute; 3] = [
    DecliningAttribute {
        name: "amdgpu-no-queue-ptr",
        unless: &[Need::Queue, Need::Apertures],
    },
    DecliningAttribute {
        name: "amdgpu-no-dispatch-id",
        unless: &[Need::DispatchId],
    },
    DecliningAttribute {
        name: "amdgpu-no-flat-scratch-init",
        unless: &[Need::Apertures],
    },
];

pub(crate) static PASS_SWITCHES: [PassSwitch; 1] = [PassSwitch {
    errata: Errata::SHARED_ARRAYS,
    feature: "-promote-alloca",
    feature_removed_in: 23,
    option: "-disable-promote-alloca-to-lds",
}];
