//! Rewrites of what a device lacks, whichever back end it gets.
//!
//! - `arguments`: passes structs by value.
//! - `calls`: inlines where there are no calls.
//! - `pointers`: infers the address spaces of generic pointers.
//! - `atomics`: turns some atomic operations into others.
//! - `padding`: packs private memory that lies in registers.
//! - `swizzles`, `unspecified`: give clang's IR the meaning that OpenCL asks for.

pub(crate) mod arguments;
pub(crate) mod atomics;
pub(crate) mod calls;
pub(crate) mod padding;
pub(crate) mod pointers;
pub(crate) mod swizzles;
pub(crate) mod unspecified;
