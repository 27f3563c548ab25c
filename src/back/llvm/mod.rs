//! LLVM's back ends, and the workarounds for their faults.

pub(crate) mod bit_counts;
pub(crate) mod divisions;
pub(crate) mod edit;
pub(crate) mod entry;
pub(crate) mod gcn;
pub(crate) mod min_max;
pub(crate) mod r600;
