//! Wrappers over LLVM's C API, through which the passes, the back ends and the JIT see IR.
//!
//! inkwell's typed values panic on types that they do not model and cannot look into constant
//! expressions, but a pass must accept any valid module. So these wrap LLVM's own handles.
//!
//! Reading and changing IR:
//! - `value`, `global`, `types`, `function`, `block`, `module`: one kind of handle each.
//! - `aggregate`: uniform access to vector lanes and to struct and array members.
//! - `query`: flags, predicates and constants that a code generator reads.
//! - `layout`: sizes and offsets.
//! - `call_graph`: calls and references between globals.
//!
//! Building IR:
//! - `builder`: the instruction builder.
//! - `rebuild`: instructions modelled on those of another module.
//! - `interop`: conversions to and from inkwell's values.
//!
//! Running LLVM:
//! - `library`: extracts functions from lazily loaded bitcode.
//! - `diagnostics`: captures LLVM's errors and warnings.
//! - `emit`: runs a code generator.
//! - `orc`: compiles and loads code for the host.
//!
//! # Safety
//!
//! A handle is valid until its value is erased or a pass runs, so none is kept across either. A
//! method that requires a particular kind of value says so; all others check. Every `unsafe` block
//! here relies on those two rules, and no raw handle leaves this folder.

#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

mod aggregate;
mod block;
mod builder;
mod call_graph;
pub(crate) mod diagnostics;
mod emit;
mod function;
mod global;
mod interop;
mod layout;
mod library;
mod module;
mod orc;
mod query;
mod rebuild;
mod types;
mod value;

use crate::description::layout::AddressSpace;
pub(crate) use block::Block;
pub(crate) use builder::Builder;
pub(crate) use call_graph::CallGraph;
pub(crate) use emit::{PassRange, emit};
pub(crate) use function::{Function, convention};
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

/// Makes LLVM print the current pass and function if the process crashes.
pub(crate) fn trace_crashes() {
    unsafe { inkwell::llvm_sys::error_handling::LLVMEnablePrettyStackTrace() }
}

/// The contents of a buffer, without the trailing NUL that inkwell includes.
pub(crate) fn bytes(buffer: &inkwell::memory_buffer::MemoryBuffer<'_>) -> Vec<u8> {
    let length = unsafe { inkwell::llvm_sys::core::LLVMGetBufferSize(buffer.as_mut_ptr()) };
    buffer.as_slice()[..length].to_vec()
}

/// Copies a string that LLVM owns.
unsafe fn lent(text: *const c_char, length: usize) -> String {
    if text.is_null() {
        return String::new();
    }
    String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(text.cast(), length) }).into_owned()
}

/// Whether an intrinsic's name starts with `stem`, up to a dot or the end.
pub(crate) fn is_under(intrinsic: &str, stem: &str) -> bool {
    let rest = intrinsic.strip_prefix(stem);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Copies and frees a message that the caller owns.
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

/// Collects one of LLVM's linked lists, so that the caller can change it while iterating.
unsafe fn list<T>(first: *mut T, next: unsafe extern "C" fn(*mut T) -> *mut T) -> Vec<*mut T> {
    let present = |item: *mut T| (!item.is_null()).then_some(item);
    std::iter::successors(present(first), |&item| present(unsafe { next(item) })).collect()
}
