//! Evergreen and Cayman. `bench` runs programs that are written by hand, with which `arithmetic`,
//! `doubles`, `control` and `memory` hold single instructions to the host and the manuals. `coverage`
//! tries every instruction, and `garbage` any bytes. `stock` runs stock clang's objects beside ours.

mod arithmetic;
mod bench;
#[path = "../../isa/terascale/builder.rs"]
mod builder;
mod control;
mod coverage;
mod doubles;
mod garbage;
mod memory;
mod stock;
