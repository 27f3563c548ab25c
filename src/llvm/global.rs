//! Global values: functions, variables and aliases.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::{LLVMLinkage, LLVMVisibility};

use super::{Type, Value};

/// For functions and variables only.
impl Value {
    pub(crate) fn is_declaration(self) -> bool {
        unsafe { LLVMIsDeclaration(self.0) != 0 }
    }

    /// The type of what a global holds, or of a function.
    pub(crate) fn value_type(self) -> Type {
        Type(unsafe { LLVMGlobalGetValueType(self.0) })
    }

    /// Its symbol name in the object. A leading `\x01` tells LLVM not to mangle the name, and is
    /// dropped.
    pub(crate) fn symbol(self) -> String {
        let name = self.name();
        name.strip_prefix('\u{1}').unwrap_or(&name).into()
    }

    /// Sets the section. An empty name selects LLVM's default.
    pub(crate) fn set_section(self, name: &str) {
        let name = std::ffi::CString::new(name).expect("internal names contain no NUL");
        unsafe { LLVMSetSection(self.0, name.as_ptr()) }
    }

    pub(crate) fn linkage(self) -> LLVMLinkage {
        unsafe { LLVMGetLinkage(self.0) }
    }

    pub(crate) fn set_linkage(self, linkage: LLVMLinkage) {
        unsafe { LLVMSetLinkage(self.0, linkage) }
    }

    pub(crate) fn is_internal(self) -> bool {
        matches!(
            self.linkage(),
            LLVMLinkage::LLVMInternalLinkage | LLVMLinkage::LLVMPrivateLinkage
        )
    }

    pub(crate) fn make_internal(self) {
        if !self.is_internal() {
            unsafe {
                LLVMSetVisibility(self.0, LLVMVisibility::LLVMDefaultVisibility);
                // An alias has no comdat.
                if LLVMIsAGlobalAlias(self.0).is_null() {
                    inkwell::llvm_sys::comdat::LLVMSetComdat(self.0, std::ptr::null_mut());
                }
            }
            self.set_linkage(LLVMLinkage::LLVMInternalLinkage);
        }
    }

    /// Whether a variable's initializer refers to a function or a variable.
    pub(crate) fn holds_addresses(self) -> bool {
        !super::call_graph::globals_in(self.initializer().into_iter()).is_empty()
    }

    /// Whether a variable is `constant`.
    pub(crate) fn is_read_only(self) -> bool {
        unsafe { LLVMIsGlobalConstant(self.0) != 0 }
    }

    /// A variable's initializer, if it has one.
    pub(crate) fn initializer(self) -> Option<Value> {
        Some(Value(unsafe { LLVMGetInitializer(self.0) })).filter(|value| !value.0.is_null())
    }

    /// Sets a variable's initializer.
    pub(crate) fn set_initializer(self, value: Value) {
        unsafe { LLVMSetInitializer(self.0, value.0) }
    }
}
