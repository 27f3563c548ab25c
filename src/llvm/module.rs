//! Whole modules.

use std::ffi::{CStr, CString};
use std::ptr::null_mut;

use inkwell::context::AsContextRef;
use inkwell::llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::linker::LLVMLinkModules2;
use inkwell::llvm_sys::prelude::LLVMModuleRef;
use inkwell::module::Module;

use super::{Builder, Function, Type, Value, lent, list, message};

/// Parses text or bitcode. LLVM's message on failure starts with `name`.
pub(crate) fn parse<'ctx>(
    context: impl AsContextRef<'ctx>,
    name: &str,
    bytes: &[u8],
) -> Result<Module<'ctx>, String> {
    let name = CString::new(name).unwrap_or_default();
    let (mut module, mut error) = (null_mut(), null_mut());
    unsafe {
        let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(
            bytes.as_ptr().cast(),
            bytes.len(),
            name.as_ptr(),
        );
        // Its successor, which does not consume the buffer, is missing from LLVM 19.
        #[allow(deprecated)]
        let failed = inkwell::llvm_sys::ir_reader::LLVMParseIRInContext(
            context.as_ctx_ref(),
            buffer,
            &mut module,
            &mut error,
        );
        if failed != 0 {
            Err(message(error))
        } else {
            Ok(Module::new(module))
        }
    }
}

/// Adds to `module` an unnamed copy of `variable` in the address space `space`.
pub(super) fn copy_variable(variable: Value, module: LLVMModuleRef, space: u32) -> Value {
    let Type(ty) = variable.value_type();
    let copy = Value(unsafe { LLVMAddGlobalInAddressSpace(module, ty, c"".as_ptr(), space) });
    unsafe { LLVMSetGlobalConstant(copy.0, variable.is_read_only().into()) };
    copy.set_linkage(variable.linkage());
    copy.set_alignment(variable.alignment());
    if let Some(initializer) = variable.initializer() {
        copy.set_initializer(initializer);
    }
    copy
}

/// Module operations that inkwell lacks, or on which it panics for text that is not UTF-8.
pub(crate) trait ModuleExt<'ctx> {
    fn functions(&self) -> Vec<Function>;
    fn variables(&self) -> Vec<Value>;
    fn aliases(&self) -> Vec<Value>;
    /// Whether it has assembly outside its functions.
    fn has_assembly(&self) -> bool;
    /// The nodes of the named metadata `name`.
    fn named_nodes(&self, name: &CStr) -> Vec<Value>;
    fn int_type(&self, bits: u32) -> Type;
    fn pointer_type(&self, space: u32) -> Type;
    /// A metadata string.
    fn text_node(&self, text: &str) -> Value;
    /// Adds a section with these contents, and no symbol, to the object.
    fn add_section(&self, name: &str, bytes: &[u8]);
    /// Removes `llvm.global.annotations`, which would keep every annotated global alive.
    fn drop_annotations(&self);
    fn label(&self) -> String;
    fn layout_string(&self) -> String;
    fn triple_string(&self) -> String;
    fn text(&self) -> String;
    fn bitcode(&self) -> Vec<u8>;
    /// A copy, even of a module that does not verify.
    fn duplicate(&self) -> Module<'ctx>;
    /// The verifier's messages, if the module is invalid.
    fn verifier_errors(&self) -> Option<String>;
    /// Moves `variable` to the address space `space`. Its users get an `addrspacecast`.
    fn move_variable(&self, variable: Value, space: u32);
    /// Appends `bytes` zero bytes to `variable`, which must have an initializer.
    fn pad_variable(&self, variable: Value, bytes: u32);
    /// Adds to `llvm.compiler.used`, which leaves no trace in the object.
    fn mark_used(&self, functions: &[Function]);
    /// Removes the lists that keep unused functions and variables alive.
    fn drop_used_lists(&self);
    /// Links `library` in; a failure goes to the diagnostic handler.
    fn link_in(&self, library: Module<'ctx>) -> bool;

    fn definitions(&self) -> Vec<Function> {
        self.functions()
            .into_iter()
            .filter(|function| !function.is_declaration())
            .collect()
    }

    /// Each call of an intrinsic, with its name without `llvm.`.
    fn intrinsic_calls(&self) -> Vec<(String, Value)> {
        let intrinsics = self.functions().into_iter().filter(|it| it.is_intrinsic());
        let calls = intrinsics.flat_map(|function| function.calls());
        calls
            .filter_map(|call| Some((call.intrinsic()?, call)))
            .collect()
    }

    fn kernels(&self) -> Vec<Function> {
        let functions = self.functions().into_iter();
        functions.filter(|function| function.is_kernel()).collect()
    }

    /// Gives each kernel the parameter types that `types_of` returns, keeping the kernels in order.
    /// See [`Function::retype`] for `convert`.
    fn retype_kernels(
        &self,
        types_of: impl Fn(Function) -> Vec<Type>,
        convert: impl Fn(&Builder, usize, Value, Type) -> Value,
    ) {
        let planned = self.kernels().into_iter().map(|it| (it, types_of(it)));
        for (kernel, types) in planned.skip_while(|(it, types)| it.parameter_types() == *types) {
            kernel.retype(&types, &convert);
        }
    }

    fn instructions(&self) -> Vec<Value> {
        self.functions()
            .into_iter()
            .flat_map(Function::instructions)
            .collect()
    }

    /// The functions that are used but are neither defined nor intrinsics.
    fn undefined(&self) -> Vec<Function> {
        self.functions()
            .into_iter()
            .filter(|f| f.is_declaration() && f.is_used() && !f.is_intrinsic())
            .collect()
    }
}

impl<'ctx> ModuleExt<'ctx> for Module<'ctx> {
    fn functions(&self) -> Vec<Function> {
        let raw = unsafe { list(LLVMGetFirstFunction(self.as_mut_ptr()), LLVMGetNextFunction) };
        raw.into_iter()
            .map(|function| Function(Value(function)))
            .collect()
    }

    fn variables(&self) -> Vec<Value> {
        let raw = unsafe { list(LLVMGetFirstGlobal(self.as_mut_ptr()), LLVMGetNextGlobal) };
        raw.into_iter()
            .map(Value)
            .filter(|variable| !variable.name().starts_with("llvm."))
            .collect()
    }

    fn has_assembly(&self) -> bool {
        let mut length = 0;
        unsafe { LLVMGetModuleInlineAsm(self.as_mut_ptr(), &mut length) };
        length > 0
    }

    fn aliases(&self) -> Vec<Value> {
        let raw = unsafe {
            list(
                LLVMGetFirstGlobalAlias(self.as_mut_ptr()),
                LLVMGetNextGlobalAlias,
            )
        };
        raw.into_iter().map(Value).collect()
    }

    fn named_nodes(&self, name: &CStr) -> Vec<Value> {
        let count = unsafe { LLVMGetNamedMetadataNumOperands(self.as_mut_ptr(), name.as_ptr()) };
        let mut raw = vec![null_mut(); count as usize];
        unsafe { LLVMGetNamedMetadataOperands(self.as_mut_ptr(), name.as_ptr(), raw.as_mut_ptr()) };
        raw.into_iter().map(Value).collect()
    }

    fn int_type(&self, bits: u32) -> Type {
        Type(unsafe { LLVMIntTypeInContext(self.get_context().raw(), bits) })
    }

    fn pointer_type(&self, space: u32) -> Type {
        Type(unsafe { LLVMPointerTypeInContext(self.get_context().raw(), space) })
    }

    fn text_node(&self, text: &str) -> Value {
        let context = self.get_context().raw();
        let node = unsafe { LLVMMDStringInContext2(context, text.as_ptr().cast(), text.len()) };
        Value(unsafe { LLVMMetadataAsValue(context, node) })
    }

    fn add_section(&self, name: &str, bytes: &[u8]) {
        let contents = self.get_context().const_string(bytes, false);
        let space = super::space(crate::description::layout::AddressSpace::Constant)
            .try_into()
            .ok();
        let variable = self.add_global(contents.get_type(), space, "section");
        variable.set_initializer(&contents);
        variable.set_constant(true);
        variable.set_alignment(1);
        variable.set_linkage(inkwell::module::Linkage::Private);
        Value(inkwell::values::AsValueRef::as_value_ref(&variable)).set_section(name);
    }

    fn drop_annotations(&self) {
        if let Some(annotations) = self.get_global("llvm.global.annotations") {
            unsafe { annotations.delete() };
        }
    }

    fn label(&self) -> String {
        let mut length = 0;
        unsafe {
            lent(
                LLVMGetModuleIdentifier(self.as_mut_ptr(), &mut length),
                length,
            )
        }
    }

    fn layout_string(&self) -> String {
        unsafe { CStr::from_ptr(LLVMGetDataLayoutStr(self.as_mut_ptr())) }
            .to_string_lossy()
            .into_owned()
    }

    fn triple_string(&self) -> String {
        unsafe { CStr::from_ptr(LLVMGetTarget(self.as_mut_ptr())) }
            .to_string_lossy()
            .into_owned()
    }

    fn text(&self) -> String {
        unsafe { message(LLVMPrintModuleToString(self.as_mut_ptr())) }
    }

    fn bitcode(&self) -> Vec<u8> {
        super::bytes(&self.write_bitcode_to_memory())
    }

    fn duplicate(&self) -> Module<'ctx> {
        unsafe { Module::new(LLVMCloneModule(self.as_mut_ptr())) }
    }

    fn verifier_errors(&self) -> Option<String> {
        let mut text = null_mut();
        let action = LLVMVerifierFailureAction::LLVMReturnStatusAction;
        let broken = unsafe { LLVMVerifyModule(self.as_mut_ptr(), action, &mut text) } != 0;
        Some(unsafe { message(text) }).filter(|_| broken)
    }

    fn move_variable(&self, variable: Value, space: u32) {
        let name = variable.name();
        let moved = copy_variable(variable, self.as_mut_ptr(), space);
        unsafe {
            variable.replace_uses(Value(LLVMConstAddrSpaceCast(moved.0, variable.ty().0)));
            LLVMDeleteGlobal(variable.0);
            moved.set_name(&name);
        }
    }

    fn pad_variable(&self, variable: Value, bytes: u32) {
        let (name, data) = (variable.name(), super::Layout::of(self));
        let alignment = data.alignment(variable.value_type()) as u32;
        unsafe {
            let zeros = self.int_type(8).array(bytes.into()).zero();
            let mut members = [LLVMGetInitializer(variable.0), zeros.0];
            let context = self.get_context().raw();
            let contents = Value(LLVMConstStructInContext(
                context,
                members.as_mut_ptr(),
                2,
                1,
            ));
            let space = LLVMGetPointerAddressSpace(variable.ty().0);
            let padded = Value(LLVMAddGlobalInAddressSpace(
                self.as_mut_ptr(),
                contents.ty().0,
                c"".as_ptr(),
                space,
            ));
            LLVMSetGlobalConstant(padded.0, variable.is_read_only().into());
            padded.set_initializer(contents);
            padded.set_linkage(variable.linkage());
            padded.set_alignment(variable.alignment().max(alignment));
            let section = LLVMGetSection(variable.0);
            if !section.is_null() {
                LLVMSetSection(padded.0, section);
            }
            variable.replace_uses(padded);
            LLVMDeleteGlobal(variable.0);
            padded.set_name(&name);
        }
    }

    fn mark_used(&self, functions: &[Function]) {
        let (module, name) = (self.as_mut_ptr(), c"llvm.compiler.used");
        let mut members = Vec::from_iter(functions.iter().map(|it| it.0.0));
        let pointer = self.pointer_type(0);
        unsafe {
            let old = LLVMGetNamedGlobal(module, name.as_ptr());
            if !old.is_null() {
                let listed = Value(old)
                    .initializer()
                    .into_iter()
                    .flat_map(Value::operands);
                members.extend(listed.map(|it| LLVMConstPointerCast(it.0, pointer.0)));
                LLVMDeleteGlobal(old);
            }
            let members = LLVMConstArray2(pointer.0, members.as_mut_ptr(), members.len() as u64);
            let list = Value(LLVMAddGlobal(module, LLVMTypeOf(members), name.as_ptr()));
            list.set_initializer(Value(members));
            list.set_linkage(super::Linkage::LLVMAppendingLinkage);
            list.set_section("llvm.metadata");
        }
    }

    fn drop_used_lists(&self) {
        for list in ["llvm.used", "llvm.compiler.used"]
            .iter()
            .filter_map(|it| self.get_global(it))
        {
            unsafe { list.delete() };
        }
    }

    fn link_in(&self, library: Module<'ctx>) -> bool {
        let raw = library.as_mut_ptr();
        // The linker destroys the library, whether or not it succeeds.
        std::mem::forget(library);
        unsafe { LLVMLinkModules2(self.as_mut_ptr(), raw) == 0 }
    }
}
