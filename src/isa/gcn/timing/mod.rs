//! What the chip leaves to the program: `s_waitcnt` for memory accesses, and the wait states of
//! hazards. The verifier reports what is missing, and the code generator inserts it. The simulator
//! judges both, and so shares only td/isa/gcn/hazards.td with them.
//!
//! - `effects`: the registers that an instruction reads and writes.
//! - `waits`: the accesses that may be in flight.
//! - `hazards`: the recent writes that are not interlocked.
//! - `dataflow`: carries either over the control-flow graph.

pub(crate) mod dataflow;
pub(crate) mod effects;
pub(crate) mod hazards;
pub(crate) mod waits;

/// What to assume where the sources differ, or where the code alone does not tell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rules {
    /// The best case, so that the verifier reports only what is surely wrong.
    Required,
    /// The worst case, for the code generator.
    Guarded,
}
