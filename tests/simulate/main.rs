//! The simulator, and the compiler's machine code running in it.
//!
//! - `terascale`, `gcn`: single instructions, compared with the manuals and the host.
//! - `objects`: stock clang's objects. This and `terascale` build without an LLVM feature.
//! - `sources`, `piglit`: programs that are compiled and then run.
//! - `device`: programs and buffers that outlive a launch, tolerated faults and global races.
//! - `generated`: the kernel fuzzer, and a sample of its kernels.
//! - `flow_graphs`: a fuzzer for control flow with any `goto`s.
//! - `workarounds`: expressions that stock LLVM miscompiles.

#[cfg(feature = "_llvm")]
mod device;
#[cfg(feature = "_llvm")]
mod flow_graphs;
#[cfg(feature = "_llvm")]
mod gcn;
#[cfg(feature = "_llvm")]
mod generated;
mod objects;
#[cfg(feature = "_llvm")]
mod piglit;
#[cfg(feature = "_llvm")]
mod sources;
mod support;
mod terascale;
#[cfg(feature = "_llvm")]
mod workarounds;
