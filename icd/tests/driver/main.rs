//! Unmodified programs on the driver. The ignored tests are the full runs, of which the others are
//! samples: see `scripts/test driver` and `scripts/test driver-all`.

mod applications;
mod card;
mod hosts;
mod libraries;
mod piglit;
mod static_worker;
