//! The view of LLVM IR that the rewrites and checks work with.
//!
//! inkwell's typed values panic on types that they do not model and cannot see into constant
//! expressions, and a rewrite must take any valid module. These handles cover LLVM's C API instead.
//!
//! # Safety
//!
//! A handle is valid until its value is erased or a pass runs, so none is kept across either. Methods
//! that need a kind of value say so; all others check. Every `unsafe` block here rests on that.

mod body;
mod builder;
pub(crate) mod diagnostics;
mod extract;
mod function;
mod graph;
mod layout;
mod module;
mod orc;
mod shape;
mod types;
mod value;

pub(crate) use body::Block;
pub(crate) use builder::{Builder, UNNAMED};
pub(crate) use extract::extract;
pub(crate) use function::{Function, convention};
pub(crate) use graph::CallGraph;
pub(crate) use inkwell::llvm_sys::{
    LLVMIntPredicate as Predicate, LLVMOpcode as Opcode, LLVMTypeKind as Kind,
};
pub(crate) use layout::Layout;
pub(crate) use module::{ModuleExt, open_lazily, parse};
pub(crate) use orc::Jit;
pub(crate) use types::Type;
pub(crate) use value::{Access, Value};

use std::ffi::{CStr, c_char};

use crate::layout::AddressSpace;

/// The number that the linked LLVM gives to `space`.
pub(crate) fn space(space: AddressSpace) -> u32 {
    space
        .number(crate::toolchain::linked::DIALECT)
        .expect("LLVM numbers each space that the pipeline asks for")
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
pub(super) unsafe fn message(text: *mut c_char) -> String {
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
