//! Every use of LLVM's C API, as the view of IR that the pipeline and the JIT work with.
//!
//! inkwell's typed values panic on types that they do not model and cannot see into constant
//! expressions, and a rewrite must take any valid module. So `value`, `global`, `types`, `function`,
//! `module` and `layout` wrap LLVM's own handles, and `shape` takes them apart into lanes and members.
//! `reading` has the rest of what a code generator asks of them, and `typed` trades them for inkwell's.
//! `builder`, `body` and `replica` build instructions, and `graph` follows calls. `library` keeps
//! bitcode open, `diagnostics` catches LLVM's messages, `emit` runs a back end, and `orc` loads code for
//! the host.
//!
//! # Safety
//!
//! A handle is valid until its value is erased or a pass runs, so none is kept across either. Methods
//! that need a kind of value say so; all others check. Every `unsafe` block here rests on that, and
//! no raw handle leaves this folder.

#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

mod body;
mod builder;
pub(crate) mod diagnostics;
mod emit;
mod function;
mod global;
mod graph;
mod layout;
mod library;
mod module;
mod orc;
mod reading;
mod replica;
mod shape;
mod typed;
mod types;
mod value;

use crate::description::layout::AddressSpace;
pub(crate) use body::Block;
pub(crate) use builder::Builder;
pub(crate) use emit::{PassRange, emit};
pub(crate) use function::{Function, convention};
pub(crate) use graph::CallGraph;
pub(crate) use inkwell::llvm_sys::{
    LLVMAtomicRMWBinOp as RmwOperation, LLVMIntPredicate as Predicate, LLVMLinkage as Linkage,
    LLVMOpcode as Opcode, LLVMRealPredicate as RealPredicate, LLVMTypeKind as Kind,
    LLVMValueKind as ValueKind,
};
pub(crate) use layout::{Layout, alignment_at};
pub(crate) use library::Library;
pub(crate) use module::{ModuleExt, parse};
pub(crate) use orc::Jit;
pub(crate) use types::Type;
pub(crate) use value::{PointerUse, Value};

use std::ffi::{CStr, c_char};

/// The number that the linked LLVM gives to `space`.
pub(crate) fn space(space: AddressSpace) -> u32 {
    space
        .number(crate::toolchain::linked::DIALECT)
        .expect("LLVM numbers each space that the pipeline asks for")
}

/// Whether a generic null pointer, cast to the space with this number, is all ones.
pub(crate) fn null_is_all_ones(number: u32) -> bool {
    let mut spaces = crate::description::generated::abi::ALL_ONES_NULLS.iter();
    spaces.any(|it| space(it.space) == number)
}

/// Has LLVM print the pass and the function that it is at, should the process crash.
pub(crate) fn trace_crashes() {
    unsafe { inkwell::llvm_sys::error_handling::LLVMEnablePrettyStackTrace() }
}

/// The contents of a buffer, without the NUL that inkwell counts in.
pub(crate) fn bytes(buffer: &inkwell::memory_buffer::MemoryBuffer<'_>) -> Vec<u8> {
    let length = unsafe { inkwell::llvm_sys::core::LLVMGetBufferSize(buffer.as_mut_ptr()) };
    buffer.as_slice()[..length].to_vec()
}

/// Copies text that LLVM lends.
unsafe fn lent(text: *const c_char, length: usize) -> String {
    if text.is_null() {
        return String::new();
    }
    String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(text.cast(), length) }).into_owned()
}

/// Copies and frees a message that LLVM hands over.
unsafe fn message(text: *mut c_char) -> String {
    if text.is_null() {
        return String::new();
    }
    let copy = unsafe { CStr::from_ptr(text) }
        .to_string_lossy()
        .into_owned();
    unsafe { inkwell::llvm_sys::core::LLVMDisposeMessage(text) };
    copy
}

/// Collects one of LLVM's linked lists, so that the caller may then change it.
unsafe fn list<T>(first: *mut T, next: unsafe extern "C" fn(*mut T) -> *mut T) -> Vec<*mut T> {
    let present = |item: *mut T| (!item.is_null()).then_some(item);
    std::iter::successors(present(first), |&item| present(unsafe { next(item) })).collect()
}
