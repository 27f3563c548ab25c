//! Basic blocks, and building control flow and calls.

use std::ffi::CString;

use inkwell::llvm_sys::LLVMRealPredicate;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMBasicBlockRef;

use crate::common::graph::reverse_postorder;
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::UNNAMED;
use super::{Builder, Function, Opcode, Predicate, Type, Value, list};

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

    /// Deletes the block, which must have no predecessors.
    pub(crate) fn erase(self) {
        unsafe { LLVMDeleteBasicBlock(self.0) }
    }

    pub(crate) fn first(self) -> Value {
        Value(unsafe { LLVMGetFirstInstruction(self.0) })
    }

    pub(crate) fn terminator(self) -> Value {
        Value(unsafe { LLVMGetBasicBlockTerminator(self.0) })
    }

    /// If this block has phis, splits the edge from each `chosen` predecessor with an empty block.
    pub(crate) fn split_edges_to_phis(self, chosen: impl Fn(Block) -> bool) {
        let phis = self.phis();
        let mut between = FxHashMap::default();
        for (_, from) in phis.first().map(|it| it.incoming()).unwrap_or_default() {
            if chosen(from) {
                between.entry(from).or_insert_with(|| from.detour_to(self));
            }
        }
        // The C API cannot change a phi's incoming block, so rebuild each phi.
        for old in phis.into_iter().filter(|_| !between.is_empty()) {
            let (new, mut done) = (Builder::before(old).phi(old.ty()), FxHashSet::default());
            for (value, from) in old.incoming() {
                match between.get(&from) {
                    None => new.add_incoming(value, from),
                    Some(&block) if done.insert(block) => new.add_incoming(value, block),
                    Some(_) => {}
                }
            }
            old.replace(new);
        }
    }

    /// Sends the edges from `predecessors` through one new block before this, and returns that.
    pub(crate) fn split_predecessors(self, predecessors: &[Block]) -> Block {
        let joint = self.function().append_block();
        unsafe { LLVMMoveBasicBlockBefore(joint.0, self.0) };
        let jump = Builder::at_end(joint).jump(self);
        predecessors.iter().for_each(|it| it.redirect(self, joint));
        for old in self.phis() {
            let [outer, inner] = [jump, old].map(|it| Builder::before(it).phi(old.ty()));
            for (value, from) in old.incoming() {
                let phi = if predecessors.contains(&from) {
                    outer
                } else {
                    inner
                };
                phi.add_incoming(value, from);
            }
            inner.add_incoming(outer, joint);
            old.replace(inner);
        }
        joint
    }

    /// Redirects this block's branches to `target` through a new block, and returns that.
    fn detour_to(self, target: Block) -> Block {
        let detour = self.function().append_block();
        Builder::at_end(detour).jump(target);
        unsafe { LLVMMoveBasicBlockAfter(detour.0, self.0) };
        self.redirect(target, detour);
        detour
    }

    fn redirect(self, old: Block, new: Block) {
        for (index, _) in (0..).zip(self.successors()).filter(|it| it.1 == old) {
            unsafe { LLVMSetSuccessor(self.terminator().0, index, new.0) };
        }
    }

    pub(crate) fn phis(self) -> Vec<Value> {
        let instructions = self.instructions().into_iter();
        Vec::from_iter(instructions.take_while(|it| it.is_a(Opcode::LLVMPHI)))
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
    /// The reachable blocks in reverse postorder, so each follows its dominators.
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
