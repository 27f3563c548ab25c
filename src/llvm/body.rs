//! Building whole functions: blocks, branches and calls.

use std::ffi::CString;

use inkwell::llvm_sys::LLVMRealPredicate;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMBasicBlockRef;

use crate::common::graph::reverse_postorder;
use rustc_hash::FxHashMap;

use super::builder::UNNAMED;
use super::{Builder, Function, Predicate, Type, Value, list};

/// A basic block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Block(pub(super) LLVMBasicBlockRef);

impl Block {
    pub(crate) fn function(self) -> Function {
        Function(Value(unsafe { LLVMGetBasicBlockParent(self.0) }))
    }

    pub(crate) fn instructions(self) -> Vec<Value> {
        unsafe { list(LLVMGetFirstInstruction(self.0), LLVMGetNextInstruction) }
            .into_iter()
            .map(Value)
            .collect()
    }

    /// Nothing may branch to it.
    pub(crate) fn erase(self) {
        unsafe { LLVMDeleteBasicBlock(self.0) }
    }

    pub(crate) fn first(self) -> Value {
        Value(unsafe { LLVMGetFirstInstruction(self.0) })
    }

    pub(crate) fn terminator(self) -> Value {
        Value(unsafe { LLVMGetBasicBlockTerminator(self.0) })
    }

    /// Puts an empty block on each edge that leaves this one. No two may have the same target.
    pub(crate) fn split_edges(self) {
        let (end, successors) = (self.terminator(), self.successors());
        let new = Vec::from_iter(successors.iter().map(|_| self.function().append_block()));
        // The C API cannot change a phi's block. But replacing a block does that for the phis of its
        // successors. The first new block has none yet, so the way back restores only the branches.
        self.replace_uses(new[0]);
        new[0].replace_uses(self);
        for (&block, &next) in new.iter().zip(&successors).skip(1) {
            let jump = Builder::at_end(new[0]).jump(next);
            new[0].replace_uses(block);
            jump.erase();
        }
        for (index, (block, next)) in (0..).zip(new.into_iter().zip(successors)) {
            Builder::at_end(block).jump(next);
            unsafe {
                LLVMMoveBasicBlockAfter(block.0, self.0);
                LLVMSetSuccessor(end.0, index, block.0);
            }
        }
    }

    fn replace_uses(self, with: Block) {
        unsafe {
            LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(self.0), LLVMBasicBlockAsValue(with.0))
        }
    }

    pub(crate) fn successors(self) -> Vec<Block> {
        unsafe {
            let terminator = LLVMGetBasicBlockTerminator(self.0);
            (0..LLVMGetNumSuccessors(terminator))
                .map(|i| Block(LLVMGetSuccessor(terminator, i)))
                .collect()
        }
    }
}

impl Function {
    /// The blocks that can be reached, each after those that dominate it.
    pub(crate) fn blocks_in_order(self) -> Vec<Block> {
        let blocks = self.blocks();
        let numbers: FxHashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let mut is_new = vec![true; blocks.len()];
        let order = reverse_postorder(
            [0],
            |block| std::mem::take(&mut is_new[block]),
            |block| {
                blocks[block]
                    .successors()
                    .into_iter()
                    .map(|it| numbers[&it])
            },
        );
        order.into_iter().map(|it| blocks[it]).collect()
    }

    pub(crate) fn append_block(self) -> Block {
        Block(unsafe {
            LLVMAppendBasicBlockInContext(LLVMGetTypeContext(self.ty().0), self.0.0, UNNAMED)
        })
    }

    /// The function of this name in the same module.
    pub(crate) fn sibling(self, name: &str) -> Option<Function> {
        let name = CString::new(name).ok()?;
        let found = unsafe { LLVMGetNamedFunction(LLVMGetGlobalParent(self.0.0), name.as_ptr()) };
        (!found.is_null()).then_some(Function(Value(found)))
    }

    /// Adds a function to the same module.
    pub(crate) fn add_sibling(self, name: &str, signature: Type) -> Function {
        let function =
            Value(unsafe { LLVMAddFunction(LLVMGetGlobalParent(self.0.0), UNNAMED, signature.0) });
        function.set_name(name);
        Function(function)
    }
}

impl Builder {
    pub(crate) fn at_end(block: Block) -> Builder {
        let module = unsafe { LLVMGetGlobalParent(block.function().0.0) };
        let context = unsafe { LLVMGetModuleContext(module) };
        let builder = Builder {
            raw: unsafe { LLVMCreateBuilderInContext(context) },
            context,
            module,
            owned: true,
        };
        builder.move_to(block);
        builder
    }

    pub(crate) fn move_to(&self, block: Block) {
        unsafe { LLVMPositionBuilderAtEnd(self.raw, block.0) }
    }

    pub(crate) fn block(&self) -> Block {
        Block(unsafe { LLVMGetInsertBlock(self.raw) })
    }

    pub(crate) fn function(&self) -> Function {
        self.block().function()
    }

    pub(crate) fn float(&self) -> Type {
        Type(unsafe { LLVMFloatTypeInContext(self.context) })
    }

    pub(crate) fn double(&self) -> Type {
        Type(unsafe { LLVMDoubleTypeInContext(self.context) })
    }

    pub(crate) fn half(&self) -> Type {
        Type(unsafe { LLVMHalfTypeInContext(self.context) })
    }

    pub(crate) fn compare(&self, predicate: Predicate, left: Value, right: Value) -> Value {
        Value(unsafe { LLVMBuildICmp(self.raw, predicate, left.0, right.0, UNNAMED) })
    }

    pub(crate) fn compare_floats(
        &self,
        predicate: LLVMRealPredicate,
        left: Value,
        right: Value,
    ) -> Value {
        Value(unsafe { LLVMBuildFCmp(self.raw, predicate, left.0, right.0, UNNAMED) })
    }

    pub(crate) fn freeze(&self, value: Value) -> Value {
        Value(unsafe { LLVMBuildFreeze(self.raw, value.0, UNNAMED) })
    }

    pub(crate) fn call_function(&self, function: Function, arguments: &[Value]) -> Value {
        self.call_value(*function, function.value_type(), arguments)
    }

    /// Calls the intrinsic `llvm.{name}`, which must exist.
    pub(crate) fn intrinsic(&self, name: &str, overloads: &[Type], arguments: &[Value]) -> Value {
        let name = format!("llvm.{name}");
        let declaration = unsafe {
            let id = LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len());
            assert_ne!(id, 0, "LLVM has no {name}");
            LLVMGetIntrinsicDeclaration(
                self.module,
                id,
                overloads.as_ptr().cast_mut().cast(),
                overloads.len(),
            )
        };
        self.call_function(Function(Value(declaration)), arguments)
    }

    pub(crate) fn jump(&self, to: Block) -> Value {
        Value(unsafe { LLVMBuildBr(self.raw, to.0) })
    }

    pub(crate) fn branch(&self, condition: Value, then: Block, otherwise: Block) -> Value {
        Value(unsafe { LLVMBuildCondBr(self.raw, condition.0, then.0, otherwise.0) })
    }

    pub(crate) fn unreachable(&self) -> Value {
        Value(unsafe { LLVMBuildUnreachable(self.raw) })
    }

    pub(crate) fn ret(&self, value: Option<Value>) -> Value {
        Value(match value {
            Some(value) => unsafe { LLVMBuildRet(self.raw, value.0) },
            None => unsafe { LLVMBuildRetVoid(self.raw) },
        })
    }
}
