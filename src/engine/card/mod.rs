//! Runs machine code on an Evergreen or Cayman card, through Linux's `radeon` driver.
//! `docs/cards.md` is its manual. **No card has been tried, and a failure can hang the display.**
//!
//! A [`SelfTest`] records what a card does right. A [`Card`] is then a [`Device`](crate::simulate::Device)
//! that gets only such work. [`CapturedLaunch`] needs no card: it has all that one would be sent.
//!
//! ```no_run
//! use radeon_target::Environment;
//! use radeon_target::card::{Card, SelfTest, open_node};
//! use radeon_target::emulate::{Argument, Launch};
//! use radeon_target::inspect::CompiledObject;
//!
//! let (node, environment) = ("/dev/dri/renderD128".as_ref(), Environment::from_env()?);
//! let records = environment.self_test_records()?;
//! print!("{}", SelfTest::new(open_node(node)?, records)?.run(|_| ())?);
//!
//! let object = CompiledObject::parse(&std::fs::read("double.o")?)?;
//! let launch = Launch::new(&[4]).argument(Argument::buffer(&[1, 2, 3, 4]));
//! let outputs = Card::new(open_node(node)?, records)?.run_object(&object, &launch)?;
//! assert_eq!(outputs.buffer::<i32>(0), Some(vec![2, 4, 6, 8]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The parts, in the order that a launch reaches them:
// - `engine`: builds a source, and runs its launches on a card.
// - `device`: `Card`. It lets through only what `self_test` has passed.
// - `memory`: where a card's buffers lie.
// - `plan`: turns a dispatch into a command stream.
// - `code`: verifies a kernel, and finds what it uses.
// - `queue`: submits streams, copies memory, and notices a reset.
// - `kernel_driver`: the trait for Linux's side. `node` implements it with ioctls.
//
// Beside them:
// - `capture`: a launch's stream and buffers, with no card.
// - `intercept`: a device whose dispatches go to a function.
// - `error`: why a card cannot be used.

mod capture;
mod code;
mod device;
mod engine;
mod error;
mod intercept;
mod kernel_driver;
mod memory;
#[cfg(all(target_os = "linux", target_endian = "little"))]
mod node;
mod plan;
mod queue;
mod self_test;

pub use capture::{BufferContents, CapturedLaunch};
pub use device::Card;
pub use engine::CardEngine;
pub use error::CardError;
pub use kernel_driver::{Domain, KernelDriver, ListedObject, Query, open_node};
pub use self_test::{Record, SelfTest, Step, StepOutcome, StepResult};
