//! Functions and their attributes.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::{LLVMAttributeRef, LLVMContextRef};
use inkwell::llvm_sys::{
    LLVMAttributeFunctionIndex as WHOLE, LLVMAttributeReturnIndex as RESULT, LLVMLinkage,
};

use super::{Block, Builder, Type, Value, lent, list};

/// Calling conventions, as `llvm/IR/CallingConv.h` numbers them.
pub(crate) mod convention {
    use crate::description::llvm_target::CallingConvention;

    pub(crate) const C: u32 = 0;
    pub(crate) const KERNEL: u32 = CallingConvention::Kernel.number();
    pub(crate) const VERTEX: u32 = CallingConvention::Vertex.number();
    pub(crate) const GEOMETRY: u32 = CallingConvention::Geometry.number();
    pub(crate) const PIXEL: u32 = CallingConvention::Pixel.number();
    pub(crate) const COMPUTE: u32 = CallingConvention::Compute.number();
    /// `ptx_kernel` and `spir_kernel`, by which older front ends marked kernels.
    pub(crate) const FOREIGN_KERNELS: [u32; 2] = [71, 76];
    /// `ptx_device` and `spir_func`.
    pub(crate) const FOREIGN_FUNCTIONS: [u32; 2] = [72, 75];

    /// Whether it is that of a kernel or a shader.
    pub(crate) fn is_entry(number: u32) -> bool {
        CallingConvention::ALL
            .iter()
            .any(|it| it.number() == number)
    }
}

/// A function, defined or declared.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Function(pub(super) Value);

impl std::ops::Deref for Function {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}

pub(super) fn attribute_kind(name: &str) -> u32 {
    unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) }
}

impl Value {
    /// Adds a call-site attribute.
    pub(crate) fn add_call_attribute(self, name: &str) {
        unsafe {
            let attribute = LLVMCreateEnumAttribute(self.ty().context(), attribute_kind(name), 0);
            LLVMAddCallSiteAttribute(self.0, WHOLE, attribute);
        }
    }
}

impl Function {
    fn raw(self) -> inkwell::llvm_sys::prelude::LLVMValueRef {
        self.0.0
    }

    fn context(self) -> LLVMContextRef {
        unsafe { LLVMGetTypeContext(self.ty().0) }
    }

    pub(crate) fn convention(self) -> u32 {
        unsafe { LLVMGetFunctionCallConv(self.raw()) }
    }

    /// Sets the convention of the function and of its calls, which must agree.
    pub(crate) fn set_convention(self, convention: u32) {
        unsafe { LLVMSetFunctionCallConv(self.raw(), convention) };
        self.calls()
            .into_iter()
            .for_each(|call| call.set_call_convention(convention));
    }

    pub(crate) fn is_kernel(self) -> bool {
        !self.is_declaration() && self.convention() == convention::KERNEL
    }

    /// Whether this is a kernel or a shader.
    pub(crate) fn is_entry(self) -> bool {
        !self.is_declaration() && convention::is_entry(self.convention())
    }

    /// Whether the linked LLVM knows this as an intrinsic.
    pub(crate) fn is_intrinsic(self) -> bool {
        unsafe { LLVMGetIntrinsicID(self.raw()) != 0 }
    }

    pub(crate) fn is_external(self) -> bool {
        self.linkage() == LLVMLinkage::LLVMExternalLinkage
    }

    pub(crate) fn parameters(self) -> Vec<Value> {
        unsafe { list(LLVMGetFirstParam(self.raw()), LLVMGetNextParam) }
            .into_iter()
            .map(Value)
            .collect()
    }

    pub(crate) fn blocks(self) -> Vec<Block> {
        let raw = unsafe { list(LLVMGetFirstBasicBlock(self.raw()), LLVMGetNextBasicBlock) };
        raw.into_iter().map(Block).collect()
    }

    pub(crate) fn has_open_block(self) -> bool {
        self.blocks()
            .into_iter()
            .any(|block| unsafe { LLVMGetBasicBlockTerminator(block.0) }.is_null())
    }

    /// The terminator of each block, with the blocks that it may branch to.
    pub(crate) fn edges(self) -> Vec<(Value, Vec<Block>)> {
        let edges = |block: Block| {
            let end = Value(unsafe { LLVMGetBasicBlockTerminator(block.0) });
            (end, block.successors())
        };
        self.blocks().into_iter().map(edges).collect()
    }

    pub(crate) fn instructions(self) -> Vec<Value> {
        self.blocks()
            .into_iter()
            .flat_map(Block::instructions)
            .collect()
    }

    /// The direct calls of this function.
    pub(crate) fn calls(self) -> Vec<Value> {
        let mut calls = self.users();
        calls.retain(|user| user.callee() == Some(self));
        calls.dedup();
        calls
    }

    pub(crate) fn erase(self) {
        unsafe { LLVMDeleteFunction(self.raw()) }
    }

    fn enum_attribute(self, name: &str) -> LLVMAttributeRef {
        unsafe { LLVMCreateEnumAttribute(self.context(), attribute_kind(name), 0) }
    }

    pub(crate) fn has_attribute(self, name: &str) -> bool {
        !unsafe { LLVMGetEnumAttributeAtIndex(self.raw(), WHOLE, attribute_kind(name)) }.is_null()
    }

    pub(crate) fn add_attribute(self, name: &str) {
        unsafe { LLVMAddAttributeAtIndex(self.raw(), WHOLE, self.enum_attribute(name)) }
    }

    /// Removes the attribute from the function and from its calls.
    pub(crate) fn remove_attribute(self, name: &str) {
        let kind = attribute_kind(name);
        unsafe { LLVMRemoveEnumAttributeAtIndex(self.raw(), WHOLE, kind) };
        for call in self.calls() {
            unsafe { LLVMRemoveCallSiteEnumAttribute(call.0, WHOLE, kind) };
        }
    }

    pub(crate) fn add_parameter_attribute(self, parameter: usize, name: &str) {
        unsafe {
            LLVMAddAttributeAtIndex(self.raw(), parameter as u32 + 1, self.enum_attribute(name))
        }
    }

    /// The type and stated alignment of a parameter that is passed `byref` or `byval`.
    pub(crate) fn passed_in_memory(self, parameter: usize) -> Option<(Type, Option<u32>)> {
        let find = |name| self.parameter_attribute(parameter, name);
        let ty =
            Type(unsafe { LLVMGetTypeAttributeValue(find("byref").or_else(|| find("byval"))?) });
        Some((ty, self.parameter_alignment(parameter)))
    }

    /// Whether a function works on a copy of what a parameter points to.
    pub(crate) fn is_by_value(self, parameter: usize) -> bool {
        self.parameter_attribute(parameter, "byval").is_some()
    }

    /// Marks a pointer parameter `byref(ty)`: it points to a value in the kernel's argument buffer.
    pub(crate) fn pass_by_reference(self, parameter: usize, ty: Type, alignment: u32) {
        unsafe {
            let byref = LLVMCreateTypeAttribute(self.context(), attribute_kind("byref"), ty.0);
            LLVMAddAttributeAtIndex(self.raw(), parameter as u32 + 1, byref);
            LLVMSetParamAlignment(LLVMGetParam(self.raw(), parameter as u32), alignment);
        }
    }

    /// The stated alignment of what a parameter points to.
    pub(crate) fn parameter_alignment(self, parameter: usize) -> Option<u32> {
        let align = self.parameter_attribute(parameter, "align")?;
        unsafe { LLVMGetEnumAttributeValue(align) }.try_into().ok()
    }

    fn parameter_attribute(self, parameter: usize, name: &str) -> Option<LLVMAttributeRef> {
        let found = unsafe {
            LLVMGetEnumAttributeAtIndex(self.raw(), parameter as u32 + 1, attribute_kind(name))
        };
        (!found.is_null()).then_some(found)
    }

    pub(crate) fn string_attribute(self, key: &str) -> Option<String> {
        let found = unsafe {
            LLVMGetStringAttributeAtIndex(self.raw(), WHOLE, key.as_ptr().cast(), key.len() as u32)
        };
        let mut length = 0;
        (!found.is_null()).then(|| unsafe {
            lent(
                LLVMGetStringAttributeValue(found, &mut length),
                length as usize,
            )
        })
    }

    pub(crate) fn set_string_attribute(self, key: &str, value: &str) {
        let (key_length, value_length) = (key.len() as u32, value.len() as u32);
        unsafe {
            let (key, value) = (key.as_ptr().cast(), value.as_ptr().cast());
            let attribute =
                LLVMCreateStringAttribute(self.context(), key, key_length, value, value_length);
            LLVMAddAttributeAtIndex(self.raw(), WHOLE, attribute);
        }
    }

    /// Removes each string attribute for whose key `unwanted` returns true.
    pub(crate) fn remove_string_attributes(self, unwanted: impl Fn(&str) -> bool) {
        for attribute in self.attributes(WHOLE) {
            if unsafe { LLVMIsStringAttribute(attribute) } != 0 {
                let mut length = 0;
                let key = unsafe { LLVMGetStringAttributeKind(attribute, &mut length) };
                if unwanted(&unsafe { lent(key, length as usize) }) {
                    unsafe { LLVMRemoveStringAttributeAtIndex(self.raw(), WHOLE, key, length) };
                }
            }
        }
    }

    fn attributes(self, index: u32) -> Vec<LLVMAttributeRef> {
        let count = unsafe { LLVMGetAttributeCountAtIndex(self.raw(), index) };
        let mut attributes = vec![std::ptr::null_mut(); count as usize];
        unsafe { LLVMGetAttributesAtIndex(self.raw(), index, attributes.as_mut_ptr()) };
        attributes
    }

    fn metadata_kind(self, name: &str) -> u32 {
        unsafe { LLVMGetMDKindIDInContext(self.context(), name.as_ptr().cast(), name.len() as u32) }
    }

    fn all_metadata(self) -> Vec<(u32, inkwell::llvm_sys::prelude::LLVMMetadataRef)> {
        let mut count = 0;
        unsafe {
            let entries = LLVMGlobalCopyAllMetadata(self.raw(), &mut count);
            let entry = |at| {
                (
                    LLVMValueMetadataEntriesGetKind(entries, at),
                    LLVMValueMetadataEntriesGetMetadata(entries, at),
                )
            };
            let all = (0..count as u32).map(entry).collect();
            LLVMDisposeValueMetadataEntries(entries);
            all
        }
    }

    /// The operands of the node attached as `name`.
    pub(crate) fn metadata(self, name: &str) -> Option<Vec<Value>> {
        let wanted = self.metadata_kind(name);
        let (_, node) = self
            .all_metadata()
            .into_iter()
            .find(|(kind, _)| *kind == wanted)?;
        Some(Value(unsafe { LLVMMetadataAsValue(self.context(), node) }).node_operands())
    }

    pub(crate) fn set_metadata(self, name: &str, operands: &[Value]) {
        unsafe {
            let mut raw: Vec<_> = operands
                .iter()
                .map(|operand| LLVMValueAsMetadata(operand.0))
                .collect();
            let node = LLVMMDNodeInContext2(self.context(), raw.as_mut_ptr(), raw.len());
            LLVMGlobalSetMetadata(self.raw(), self.metadata_kind(name), node);
        }
    }

    /// Drops a declaration's debug information, which is invalid on a definition.
    pub(crate) fn forget_declaration(self) {
        unsafe { LLVMGlobalEraseMetadata(self.raw(), self.metadata_kind("dbg")) }
    }

    /// Replaces a defined function by one with these parameter types, at the end of the module. For
    /// each parameter whose type changes, `convert` gets its index, the new parameter and the old
    /// type, and builds the value that replaces the old parameter.
    pub(super) fn retype(
        self,
        types: &[Type],
        convert: impl Fn(&Builder, usize, Value, Type) -> Value,
    ) {
        let function = self.with_parameters(types);
        let builder = Builder::before(function.instructions()[0]);
        let parameters = self.parameters().into_iter().zip(function.parameters());
        for (index, (old, new)) in parameters.enumerate() {
            old.replace_uses(match old.ty() == new.ty() {
                true => new,
                false => convert(&builder, index, new, old.ty()),
            });
        }
        self.erase();
    }

    pub(super) fn parameter_types(self) -> Vec<Type> {
        self.parameters().into_iter().map(Value::ty).collect()
    }

    /// Moves a defined function to the end of the module, which invalidates its handle.
    pub(crate) fn move_last(self) {
        self.retype(&self.parameter_types(), |_, _, new, _| new);
    }

    /// Moves the body, name and attributes to a new function with other parameter types.
    fn with_parameters(self, types: &[Type]) -> Function {
        let name = self.name();
        self.set_name("");
        unsafe {
            let ty = self.value_type().result().function(types);
            let new = Function(Value(LLVMAddFunction(
                LLVMGetGlobalParent(self.raw()),
                c"".as_ptr(),
                ty.0,
            )));
            new.set_name(&name);
            self.copy_properties_to(new);
            self.move_body_to(new);
            self.replace_uses(new.0);
            new
        }
    }

    /// Copies everything but the name and the body. A parameter whose type differs gets no
    /// attributes.
    pub(super) fn copy_properties_to(self, other: Function) {
        other.set_convention(self.convention());
        other.set_linkage(self.linkage());
        let parameters = self.parameters().into_iter().zip(other.parameters());
        let kept = parameters
            .zip(1..)
            .filter(|((old, new), _)| old.ty() == new.ty());
        unsafe {
            LLVMSetVisibility(other.raw(), LLVMGetVisibility(self.raw()));
            for index in kept.map(|(_, index)| index).chain([RESULT, WHOLE]) {
                self.attributes(index)
                    .into_iter()
                    .for_each(|one| LLVMAddAttributeAtIndex(other.raw(), index, one));
            }
            for (kind, node) in self.all_metadata() {
                LLVMGlobalSetMetadata(other.raw(), kind, node);
            }
        }
    }

    pub(super) fn move_body_to(self, other: Function) {
        for Block(block) in self.blocks() {
            unsafe {
                LLVMRemoveBasicBlockFromParent(block);
                LLVMAppendExistingBasicBlock(other.raw(), block);
            }
        }
    }
}
