//! Constants, and the variables that they name.

use super::body::Body;
use super::{Result, Unsupported};
use crate::description::layout::AddressSpace;
use crate::engine::jit::runtime::{Storage, Variable};
use crate::llvm::ValueKind::*;
use crate::llvm::{Value, space};

impl Body<'_> {
    /// The host's value for a constant, or for something already translated.
    pub fn value(&mut self, device: Value) -> Result<Value> {
        if let Some(&host) = self.values.get(&device) {
            return Ok(host);
        }
        let ty = self.host_type(device.ty());
        let unsupported = || Unsupported(format!("the value `{}`", device.printed()));
        match device.kind() {
            _ if !device.is_constant() => Err(unsupported()),
            _ if device.is_blank() => Ok(ty.zero()),
            LLVMConstantIntValueKind
            | LLVMConstantFPValueKind
            | LLVMConstantDataArrayValueKind
            | LLVMConstantDataVectorValueKind => Ok(device),
            LLVMConstantStructValueKind
            | LLVMConstantArrayValueKind
            | LLVMConstantVectorValueKind => {
                let members = self.operands(device)?;
                Ok(self.builder.assemble(ty, |index| members[index as usize]))
            }
            // Its operands become numbers, so the builder folds it.
            LLVMConstantExprValueKind => self.operation(device)?.ok_or_else(unsupported),
            LLVMGlobalAliasValueKind => self.value(device.operand(0)),
            LLVMGlobalVariableValueKind => Ok(ty.splat(self.variable_address(device)? as i64)),
            _ if let Some(function) = device.as_function() => {
                Ok(ty.splat(self.program.function_address(function)? as i64))
            }
            _ => Err(unsupported()),
        }
    }

    fn variable_address(&mut self, variable: Value) -> Result<u64> {
        if let Some(&address) = self.program.addresses.get(&variable) {
            return Ok(address);
        }
        let name = format!("the variable `{}`", variable.name());
        let storage = match variable.ty().scalar().space() {
            Some(number) if number == space(AddressSpace::Local) => Storage::Local,
            _ if variable.is_read_only() => Storage::Constant,
            _ => Storage::Writable,
        };
        let Some(initializer) = variable.initializer() else {
            return Err(Unsupported(format!("{name}, defined elsewhere")));
        };
        let size = self.program.layout.size(variable.value_type());
        let Some(address) = self
            .program
            .requirements
            .free_addresses
            .take(size, variable.alignment().into())
        else {
            return Err(Unsupported(format!("{name} of {size} bytes")));
        };
        // Known before the initialiser is read, which may refer to the variable itself.
        self.program.addresses.insert(variable, address);
        let mut initial = vec![0; size as usize];
        self.serialize(initializer, &mut initial)?;
        self.program.requirements.variables.push(Variable {
            name,
            address,
            storage,
            initial,
        });
        Ok(address)
    }

    /// Writes a constant over zeros.
    fn serialize(&mut self, constant: Value, bytes: &mut [u8]) -> Result<()> {
        let (ty, layout) = (constant.ty(), self.program.layout);
        let unsupported = || Unsupported(format!("a variable that holds `{}`", constant.printed()));
        if constant.is_blank() {
            return Ok(());
        }
        if let Some(count) = ty.member_count().or(ty.lanes()) {
            for index in 0..count {
                let member = constant.member(index).ok_or_else(unsupported)?;
                self.serialize(
                    member,
                    bytes
                        .get_mut(layout.offset(ty, index) as usize..)
                        .ok_or_else(unsupported)?,
                )?;
            }
            return Ok(());
        }
        let number = Some(self.value(constant)?).filter(|number| number.ty().bits() != 0);
        let bits = number
            .and_then(|number| self.builder.bits_of(number).as_int())
            .ok_or_else(unsupported)?;
        let size = layout.stored_size(ty) as usize;
        bytes
            .get_mut(..size)
            .ok_or_else(unsupported)?
            .copy_from_slice(&bits.to_le_bytes()[..size]);
        Ok(())
    }
}
