//! Child processes and threads.

pub(crate) mod limits;

pub(crate) use limits::Limits;
