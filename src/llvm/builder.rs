//! Building instructions.

use std::ffi::{CString, c_char};

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::LLVMInstructionGetDebugLoc;
use inkwell::llvm_sys::prelude::{LLVMBuilderRef, LLVMContextRef, LLVMModuleRef};
use inkwell::llvm_sys::{LLVMAtomicOrdering, LLVMAttributeFunctionIndex, LLVMInlineAsmDialect};
use inkwell::values::AsValueRef;

use super::function::attribute_kind;
use super::{Opcode, Type, Value};

pub(super) const UNNAMED: *const c_char = c"".as_ptr();

/// Builds instructions at an insertion point. The caller must pass operands of valid types.
pub(crate) struct Builder {
    pub(super) raw: LLVMBuilderRef,
    pub(super) context: LLVMContextRef,
    pub(super) module: LLVMModuleRef,
    pub(super) owned: bool,
}

impl Builder {
    /// Inserts before `instruction`, with its debug location.
    pub(crate) fn before(instruction: Value) -> Builder {
        unsafe {
            let module = LLVMGetGlobalParent(instruction.block().function().0.0);
            let context = LLVMGetModuleContext(module);
            let raw = LLVMCreateBuilderInContext(context);
            LLVMPositionBuilderBefore(raw, instruction.0);
            LLVMSetCurrentDebugLocation2(raw, LLVMInstructionGetDebugLoc(instruction.0));
            Builder {
                raw,
                context,
                module,
                owned: true,
            }
        }
    }

    /// Calls `build` at the insertion point of a user's inkwell builder. Returns `None` if that is
    /// not in a function.
    pub(crate) fn borrow<T>(
        builder: &inkwell::builder::Builder<'_>,
        build: impl FnOnce(&Builder) -> T,
    ) -> Option<T> {
        let function = builder.get_insert_block()?.get_parent()?;
        let module = unsafe { LLVMGetGlobalParent(function.as_value_ref()) };
        Some(build(&Builder {
            raw: builder.as_mut_ptr(),
            context: unsafe { LLVMGetModuleContext(module) },
            module,
            owned: false,
        }))
    }

    pub(crate) fn int(&self, bits: u32) -> Type {
        Type(unsafe { LLVMIntTypeInContext(self.context, bits) })
    }

    pub(crate) fn void(&self) -> Type {
        Type(unsafe { LLVMVoidTypeInContext(self.context) })
    }

    pub(crate) fn pointer(&self, space: u32) -> Type {
        Type(unsafe { LLVMPointerTypeInContext(self.context, space) })
    }

    pub(crate) fn i32(&self, value: u32) -> Value {
        self.int(32).constant(value.into())
    }

    pub(crate) fn binary(&self, opcode: Opcode, left: Value, right: Value) -> Value {
        Value(unsafe { LLVMBuildBinOp(self.raw, opcode, left.0, right.0, UNNAMED) })
    }

    pub(crate) fn subtract_without_overflow(&self, left: Value, right: Value) -> Value {
        Value(unsafe { LLVMBuildNSWSub(self.raw, left.0, right.0, UNNAMED) })
    }

    pub(crate) fn cast(&self, opcode: Opcode, value: Value, ty: Type) -> Value {
        Value(unsafe { LLVMBuildCast(self.raw, opcode, value.0, ty.0, UNNAMED) })
    }

    /// Zero-extends or truncates.
    pub(crate) fn resize(&self, value: Value, ty: Type) -> Value {
        Value(unsafe { LLVMBuildIntCast2(self.raw, value.0, ty.0, 0, UNNAMED) })
    }

    /// Compares two values as the `icmp` instruction `like` does.
    pub(crate) fn compare_like(&self, like: Value, left: Value, right: Value) -> Value {
        Value(unsafe {
            LLVMBuildICmp(
                self.raw,
                LLVMGetICmpPredicate(like.0),
                left.0,
                right.0,
                UNNAMED,
            )
        })
    }

    pub(crate) fn select(&self, condition: Value, then: Value, otherwise: Value) -> Value {
        Value(unsafe { LLVMBuildSelect(self.raw, condition.0, then.0, otherwise.0, UNNAMED) })
    }

    pub(crate) fn phi(&self, ty: Type) -> Value {
        Value(unsafe { LLVMBuildPhi(self.raw, ty.0, UNNAMED) })
    }

    pub(crate) fn extract(&self, vector: Value, lane: u32) -> Value {
        Value(unsafe { LLVMBuildExtractElement(self.raw, vector.0, self.i32(lane).0, UNNAMED) })
    }

    pub(crate) fn insert(&self, vector: Value, element: Value, lane: u32) -> Value {
        Value(unsafe {
            LLVMBuildInsertElement(self.raw, vector.0, element.0, self.i32(lane).0, UNNAMED)
        })
    }

    pub(crate) fn gep(&self, ty: Type, base: Value, indices: &[Value]) -> Value {
        let mut raw: Vec<_> = indices.iter().map(|index| index.0).collect();
        Value(unsafe {
            LLVMBuildGEP2(
                self.raw,
                ty.0,
                base.0,
                raw.as_mut_ptr(),
                raw.len() as u32,
                UNNAMED,
            )
        })
    }

    pub(crate) fn offset(&self, base: Value, bytes: u32) -> Value {
        self.gep(self.int(8), base, &[self.i32(bytes)])
    }

    /// An `alloca`, in the address space that the module's data layout specifies.
    pub(crate) fn alloca(&self, ty: Type, count: Value, alignment: u32) -> Value {
        let slot = Value(unsafe { LLVMBuildArrayAlloca(self.raw, ty.0, count.0, UNNAMED) });
        slot.set_alignment(alignment);
        slot
    }

    pub(crate) fn load(&self, ty: Type, pointer: Value, alignment: u32) -> Value {
        let load = Value(unsafe { LLVMBuildLoad2(self.raw, ty.0, pointer.0, UNNAMED) });
        load.set_alignment(alignment);
        load
    }

    /// A load with `!invariant.load`, which LLVM may merge and hoist.
    pub(crate) fn load_invariant(&self, ty: Type, pointer: Value, alignment: u32) -> Value {
        let load = self.load(ty, pointer, alignment);
        let name = "invariant.load";
        unsafe {
            let kind =
                LLVMGetMDKindIDInContext(self.context, name.as_ptr().cast(), name.len() as u32);
            let empty = LLVMMDNodeInContext2(self.context, std::ptr::null_mut(), 0);
            LLVMSetMetadata(load.0, kind, LLVMMetadataAsValue(self.context, empty));
        }
        load
    }

    pub(crate) fn store(&self, value: Value, pointer: Value, alignment: u32) -> Value {
        let store = Value(unsafe { LLVMBuildStore(self.raw, value.0, pointer.0) });
        store.set_alignment(alignment);
        store
    }

    pub(crate) fn fence(&self) {
        unsafe {
            LLVMBuildFence(
                self.raw,
                LLVMAtomicOrdering::LLVMAtomicOrderingAcquireRelease,
                0,
                UNNAMED,
            )
        };
    }

    /// Calls the function or intrinsic `name`, declaring it if need be.
    pub(crate) fn call(&self, name: &str, result: Type, arguments: &[Value]) -> Value {
        let ty = result.function(
            &arguments
                .iter()
                .map(|argument| argument.ty())
                .collect::<Vec<_>>(),
        );
        self.call_as(name, ty, arguments)
    }

    /// As [`call`](Self::call), with the function's type given.
    pub(crate) fn call_as(&self, name: &str, ty: Type, arguments: &[Value]) -> Value {
        let name = CString::new(name).expect("internal names contain no NUL");
        let mut callee = unsafe { LLVMGetNamedFunction(self.module, name.as_ptr()) };
        if callee.is_null() {
            callee = unsafe { LLVMAddFunction(self.module, name.as_ptr(), ty.0) };
        }
        self.call_value(Value(callee), ty, arguments)
    }

    /// Passes `value` through empty inline assembly, which hides it from the optimiser.
    pub(crate) fn opaque_copy(&self, value: Value, constraints: &str) -> Value {
        let ty = value.ty().function(&[value.ty()]);
        let dialect = LLVMInlineAsmDialect::LLVMInlineAsmDialectATT;
        let asm = unsafe {
            LLVMGetInlineAsm(
                ty.0,
                UNNAMED,
                0,
                constraints.as_ptr().cast(),
                constraints.len(),
                0,
                0,
                dialect,
                0,
            )
        };
        let call = self.call_value(Value(asm), ty, &[value]);
        // `memory(none)` lets loads and stores move past it. `convergent` keeps it from moving to
        // where other lanes are active.
        for name in ["memory", "nounwind", "willreturn", "convergent"] {
            unsafe {
                let attribute = LLVMCreateEnumAttribute(self.context, attribute_kind(name), 0);
                LLVMAddCallSiteAttribute(call.0, LLVMAttributeFunctionIndex, attribute);
            }
        }
        call
    }

    pub(crate) fn call_value(&self, callee: Value, ty: Type, arguments: &[Value]) -> Value {
        let mut raw: Vec<_> = arguments.iter().map(|argument| argument.0).collect();
        Value(unsafe {
            LLVMBuildCall2(
                self.raw,
                ty.0,
                callee.0,
                raw.as_mut_ptr(),
                raw.len() as u32,
                UNNAMED,
            )
        })
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        if self.owned {
            unsafe { LLVMDisposeBuilder(self.raw) }
        }
    }
}
