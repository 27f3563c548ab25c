//! The options that a diagnostic's help may refer to.

use serde::{Deserialize, Serialize};

/// The option that a [`Diagnostic`](super::Diagnostic)'s help refers to. The help text names no
/// flag, so that each program can add its own spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "report", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Remedy {
    /// `Compiler::time_limit`.
    TimeLimit,
    /// `Compiler::memory_limit`.
    MemoryLimit,
    /// `Compiler::keep_reproducers`.
    KeepReproducers,
    /// `Options::backend`.
    Backend,
    /// `Options::era`.
    Era,
    /// `Source::language`.
    Language,
    /// `Options::relocatable`, with `Emit::Bitcode`.
    RelocatableBitcode,
    /// The feature `+soft-fp64`.
    SoftDoubles,
}
