//! Calls: direct, through a pointer, and of inline assembly.

use super::body::Body;
use super::{HostProgram, Result, Unsupported};
use crate::llvm::ValueKind::*;
use crate::llvm::{Builder, Function, Predicate, Type, Value};

impl Body<'_> {
    pub fn call(&mut self, call: Value) -> Result<Option<Value>> {
        let mut called = call.called().expect("this is a call");
        while called.kind() == LLVMGlobalAliasValueKind {
            called = called.operand(0);
        }
        if called.is_inline_asm() {
            return self.assembly(called, call);
        }
        if let Some((name, callee)) = call.intrinsic_stem().zip(call.callee()) {
            return self.intrinsic(&name, callee, call);
        }
        let signature = call.called_type();
        if signature.is_variadic() {
            return Err(Unsupported("a call with variable arguments".into()));
        }
        let arguments = [vec![self.item], self.operands(call)?].concat();
        let target = match called.as_function() {
            Some(callee) if callee.value_type() == signature => *self.program.defined(callee)?,
            _ => {
                let address = self.value(called)?;
                let address = self.builder.resize_lanes(address, 64, false);
                self.builder
                    .call_function(self.program.resolver(signature), &[self.item, address])
            }
        };
        self.program.requirements.has_calls = true;
        let parameters: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
        Ok(Some(self.builder.call_value(
            target,
            self.host_type(call.ty()).function(&parameters),
            &arguments,
        )))
    }

    /// Only empty assembly, which acts as an optimisation barrier, can run on the host.
    fn assembly(&mut self, assembly: Value, call: Value) -> Result<Option<Value>> {
        let is_empty = assembly.is_empty_assembly();
        match call.inputs()[..] {
            _ if is_empty && call.ty().is_void() => Ok(None),
            [input] if is_empty && input.ty() == call.ty() => self.value(input).map(Some),
            _ => Err(Unsupported("inline assembly".into())),
        }
    }
}

impl HostProgram {
    fn defined(&mut self, function: Function) -> Result<Function> {
        if function.is_declaration() {
            return Err(Unsupported(format!(
                "the undefined function `{}`",
                function.name()
            )));
        }
        Ok(self.function(function))
    }

    /// A function's address is a small number, at which no data lies.
    pub(super) fn function_address(&mut self, function: Function) -> Result<u64> {
        self.defined(function)?;
        let known = self.pointed_to.iter().position(|&known| known == function);
        self.pointed_to.extend(known.is_none().then_some(function));
        Ok(address_of(known.unwrap_or(self.pointed_to.len() - 1)))
    }

    /// The host function that maps a device address to the function of this signature there.
    fn resolver(&mut self, signature: Type) -> Function {
        let model = self.prelude["locate"];
        *self
            .resolvers
            .entry(signature)
            .or_insert_with(|| model.add_sibling("resolve", model.value_type()))
    }

    /// Call this once every function's address is known. A call to any other address traps.
    pub(super) fn define_resolvers(&self) {
        for (&signature, resolver) in &self.resolvers {
            resolver.make_internal();
            let (builder, parameters) = (
                Builder::at_end(resolver.append_block()),
                resolver.parameters(),
            );
            let (item, address) = (parameters[0], parameters[1]);
            for (index, function) in self
                .pointed_to
                .iter()
                .enumerate()
                .filter(|(_, function)| function.value_type() == signature)
            {
                let (found, next) = (resolver.append_block(), resolver.append_block());
                let matches = builder.compare(
                    Predicate::LLVMIntEQ,
                    address,
                    address.ty().constant(address_of(index) as i64),
                );
                builder.branch(matches, found, next);
                builder.move_to(found);
                builder.ret(Some(*self.functions[function]));
                builder.move_to(next);
            }
            builder.call_function(self.prelude["trap"], &[item]);
            builder.unreachable();
        }
    }
}

fn address_of(index: usize) -> u64 {
    4 * (index as u64 + 1)
}
