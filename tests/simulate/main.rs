//! Running machine code. `objects` needs no build with LLVM.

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
#[cfg(feature = "_llvm")]
mod terascale;
#[cfg(feature = "_llvm")]
mod workarounds;
