//! The choices of a caller's that a diagnostic may point to.

use serde::{Deserialize, Serialize};

/// A choice that a [`Diagnostic`](super::Diagnostic)'s help is about. The help names no flag, so that
/// a program can add its own spelling of the choice.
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
