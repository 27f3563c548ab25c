//! TeraScale. `bench` runs programs that are written as instruction fields.
//!
//! - `arithmetic`, `doubles`, `control`, `memory`: single instructions, with results from the host
//!   and the manuals.
//! - `coverage`, `garbage`: every instruction, and random bytes.
//! - `shaders`: what only shaders have, on R600 and R700 too.
//! - `stock`: kernels that stock clang miscompiles.

mod arithmetic;
mod bench;
#[path = "../../isa/terascale/builder.rs"]
mod builder;
mod control;
mod coverage;
mod doubles;
mod garbage;
mod memory;
mod shaders;
#[cfg(feature = "_llvm")]
mod stock;
