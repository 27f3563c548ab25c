//! Legalisation that every back end needs: rewrites IR that a device cannot run as it is.
//!
//! - `arguments`: passes structs by value.
//! - `calls`: inlines where there are no calls.
//! - `pointers`: infers the address spaces of generic pointers.
//! - `atomics`: lowers some atomic operations to others.
//! - `padding`: packs private memory that is kept in registers.
//! - `swizzles`, `unspecified`: give clang's IR the semantics that OpenCL requires.
//! - `comparisons`: keeps the optimiser from losing a test for NaN.

pub(crate) mod arguments;
pub(crate) mod atomics;
pub(crate) mod calls;
pub(crate) mod comparisons;
pub(crate) mod padding;
pub(crate) mod pointers;
pub(crate) mod swizzles;
pub(crate) mod unspecified;
