//! Runs machine code as Evergreen, Cayman, Southern Islands and Sea Islands would, with no LLVM.
//!
//! A [`Dispatch`] is the lower call, for authors of emulators: it takes [`Memory`] and the state that a
//! driver programs. No result has been compared with a card's.
//!
//! `dispatch` checks that state, and `schedule` spreads its work-groups over threads and runs each
//! group's waves in turn. `wave` is what `terascale/` and `gcn/` implement for that, on whole `lanes`.
//! `memory` is global memory, and `local` a group's own. `observe` has the trace and the profile.

mod dispatch;
mod gcn;
mod lanes;
mod local;
mod memory;
mod observe;
mod schedule;
mod terascale;
mod wave;

pub use dispatch::Dispatch;
pub use memory::{MapError, Memory};
pub use observe::{Profile, TraceStep};
