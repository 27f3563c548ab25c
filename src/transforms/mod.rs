//! The passes over LLVM IR that are not particular to one back end. `pipeline/stages/` has their order.
//!
//! What a pass is given:
//! - `stage`: a pass with its name and its condition.
//! - `optimizer`: the context of the passes up to optimisation. It names no chip, so similar devices share
//!   a run.
//! - `target`: the context of the later passes.
//! - `machine`: creates LLVM's `TargetMachine` for both.
//!
//! The passes:
//! - `upgrade`: reads IR of any era, and gives it today's syntax and address spaces.
//! - `attributes`: function attributes, from the device, its features and the options.
//! - `link`, `builtins`: the user's libraries, and OpenCL's built-in functions.
//! - `passes`: LLVM's own optimiser, with `compile_time` and `late_inlining` to keep it fast.
//! - `legalize`: calls, pointers and atomics that a device lacks, and OpenCL's semantics where clang's IR
//!   says less.
//! - `soft_float`: doubles, halves and fused multiply-add in software.
//! - `printf`: lowers it to writes to a buffer.
//! - `raw_hazards`: loads that follow stores on TeraScale, with `provenance` to trace their pointers.
//! - `shaders`: the exports, derivatives and uniforms of TeraScale's shaders.
//! - `launch`: the launch ABI.

pub(crate) mod attributes;
pub(crate) mod builtins;
mod compile_time;
mod late_inlining;
pub(crate) mod launch;
pub(crate) mod legalize;
pub(crate) mod link;
mod machine;
pub(crate) mod optimizer;
pub(crate) mod passes;
pub(crate) mod printf;
pub(crate) mod provenance;
pub(crate) mod raw_hazards;
pub(crate) mod shaders;
pub(crate) mod soft_float;
pub(crate) mod stage;
pub(crate) mod target;
pub(crate) mod upgrade;
