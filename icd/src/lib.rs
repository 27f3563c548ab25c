//! An OpenCL 1.2 installable client driver (ICD) whose devices are simulated Radeons, or a card.
//! `docs/driver.md` is its manual. Without the feature `llvm22-1` or `llvm19-1` this crate is empty.
//!
//! Two folders are `unsafe`:
//! - `api`: the entry points. They turn C's pointers into Rust's types, and call the rest.
//! - `host`: the application's memory, and what the driver needs of its C library.
//!
//! The rest is safe, and has a module for each kind of OpenCL object:
//! - `platform`, `device`, `context`: what `settings` names, and what the description says of it.
//! - `memory`, `transfer`, `sampler`: buffers and images, and the copies between them.
//! - `program`, `kernel`, `launch`: building in a worker process, and running on a device.
//! - `event`, `queue`: the order of commands.
//!
//! They share `handle`, which counts references and checks handles, `info`, the answer to a query,
//! and `error`.
//!
//! A queue has no thread of its own. A command runs on the thread that enqueues it or, if it has
//! to wait for an event, on the thread that completes that event. So a fork loses nothing.

#![cfg(any(feature = "llvm19-1", feature = "llvm22-1"))]

mod api;
mod context;
mod device;
mod error;
mod event;
mod handle;
mod host;
mod info;
mod kernel;
mod launch;
mod memory;
mod platform;
mod program;
mod queue;
mod sampler;
mod settings;
mod transfer;
