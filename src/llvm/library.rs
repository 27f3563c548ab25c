//! Copies a few functions out of a large module, such as libclc, that stays loaded.
//!
//! The C API can copy between modules only by linking, which destroys the source. So each
//! function's body is moved to a stub in an empty module, that module is written as bitcode, and
//! the bodies are moved back.

use std::collections::HashSet;
use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use inkwell::context::Context;
use inkwell::llvm_sys::LLVMLinkage;
use inkwell::llvm_sys::bit_reader::LLVMGetBitcodeModuleInContext2;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMModuleRef;
use inkwell::module::Module;

use super::call_graph::globals_in;
use super::module::copy_variable;
use super::{Function, ModuleExt, Value, diagnostics};
use crate::common::diagnostic::{Cause, Diagnostic};

/// A lazily loaded bitcode module. A function's body is read only when it is needed.
pub(crate) struct Library {
    /// Declared first, so that it is dropped before its context.
    module: Module<'static>,
    _context: Context,
}

/// Pairs of a global and the stub that holds its uses and body. Dropping this moves them back.
struct RestoreGuard(Vec<(Value, Value)>);

impl Drop for RestoreGuard {
    fn drop(&mut self) {
        self.0.iter().for_each(|&(own, stub)| transfer(stub, own));
    }
}

impl Library {
    /// On failure, returns LLVM's message.
    pub(crate) fn open(path: &Path) -> Result<Library, String> {
        // LLVM maps a large file, so the functions that stay unused are never read.
        let path = CString::new(path.as_os_str().as_bytes()).map_err(|it| it.to_string())?;
        let (mut buffer, mut message) = (std::ptr::null_mut(), std::ptr::null_mut());
        unsafe {
            if LLVMCreateMemoryBufferWithContentsOfFile(path.as_ptr(), &mut buffer, &mut message)
                != 0
            {
                return Err(super::message(message));
            }
        }
        let (context, mut module) = (Context::create(), std::ptr::null_mut());
        let (failed, messages) = diagnostics::capture(&context, Cause::Link, || unsafe {
            LLVMGetBitcodeModuleInContext2(context.raw(), buffer, &mut module) != 0
        });
        if failed {
            return Err(messages.iter().map(Diagnostic::message).collect());
        }
        Ok(Library {
            module: unsafe { Module::new(module) },
            _context: context,
        })
    }

    /// Bitcode for the linker, with those of `names` that the library has and everything reachable
    /// from them. `retarget` sets the new module's triple and data layout. The library's module flags stay
    /// behind, since those of an older LLVM would not link.
    pub(crate) fn extract(&self, names: &[String], retarget: impl FnOnce(&Module<'_>)) -> Vec<u8> {
        let library = &self.module;
        let into = library.get_context().create_module("libclc");
        retarget(&into);
        let (from, to) = (library.as_mut_ptr(), into.as_mut_ptr());
        for alias in library.aliases() {
            alias.replace_uses(alias.operand(0));
        }
        let roots = names
            .iter()
            .filter_map(|name| CString::new(name.as_str()).ok())
            .map(|name| Value(unsafe { LLVMGetNamedFunction(from, name.as_ptr()) }))
            .filter(|function| !function.0.is_null());
        let pairs: Vec<_> = read_reachable(from, roots.collect())
            .into_iter()
            .map(|global| (global, stub(global, to)))
            .collect();

        pairs.iter().for_each(|&(own, stub)| transfer(own, stub));
        let _restore = RestoreGuard(pairs);
        into.bitcode()
    }
}

/// `found` and every global reachable from it, with their bodies materialised.
fn read_reachable(module: LLVMModuleRef, mut found: Vec<Value>) -> Vec<Value> {
    // A pass manager materialises the function that it runs on, even with no passes.
    let reader = unsafe { LLVMCreateFunctionPassManagerForModule(module) };
    let (mut seen, mut next) = (HashSet::<Value>::from_iter(found.clone()), 0);
    while let Some(&global) = found.get(next) {
        let named = match global.as_function() {
            Some(function) => {
                unsafe { LLVMRunFunctionPassManager(reader, global.0) };
                let instructions = function.instructions().into_iter();
                globals_in(instructions.flat_map(Value::operands))
            }
            None => globals_in(global.operands()),
        };
        found.extend(named.into_iter().filter(|&other| seen.insert(other)));
        next += 1;
    }
    unsafe { LLVMDisposePassManager(reader) };
    found
}

/// Copies `global` into `module`: a function without its body, or a variable with its initializer.
fn stub(global: Value, module: LLVMModuleRef) -> Value {
    let stub = match global.as_function() {
        Some(function) => {
            let ty = function.value_type().0;
            let stub = Function(Value(unsafe { LLVMAddFunction(module, c"".as_ptr(), ty) }));
            function.copy_properties_to(stub);
            stub.set_alignment(function.alignment());
            *stub
        }
        None => {
            let stub = copy_variable(global, module, global.ty().space().unwrap_or(0));
            unsafe { LLVMSetVisibility(stub.0, LLVMGetVisibility(global.0)) };
            stub
        }
    };
    stub.set_name(&global.name());
    if !global.is_declaration() && !global.is_internal() {
        stub.set_linkage(LLVMLinkage::LLVMLinkOnceODRLinkage);
    }
    unsafe { LLVMSetUnnamedAddress(stub.0, LLVMGetUnnamedAddress(global.0)) };
    stub
}

/// Moves the uses and the body of `from` to `to`.
fn transfer(from: Value, to: Value) {
    from.replace_uses(to);
    if let (Some(from), Some(to)) = (from.as_function(), to.as_function()) {
        from.move_body_to(to);
        for (old, new) in from.parameters().into_iter().zip(to.parameters()) {
            old.replace_uses(new);
        }
    }
}
