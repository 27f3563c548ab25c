//! Loads, stores, atomics and private variables, and the region behind each pointer.

use super::body::Body;
use super::{Result, Unsupported};
use crate::llvm::{Builder, Opcode, Type, Value};
use crate::runtime::Access;

impl Body<'_> {
    /// The region of a translated pointer, a parameter or a constant.
    pub fn region(&mut self, pointer: Value) -> Result<Value> {
        if let Some(&region) = self.regions.get(&pointer) {
            return Ok(region);
        }
        let region = match pointer.opcode() {
            Some(Opcode::LLVMGetElementPtr | Opcode::LLVMAddrSpaceCast) => {
                self.region(pointer.operand(0))?
            }
            _ => {
                let address = self.value(pointer)?;
                self.locate(&self.prologue, address)
            }
        };
        self.regions.insert(pointer, region);
        Ok(region)
    }

    /// Notes the region of an instruction's result: its operand's if it has one, else by address.
    pub fn trace_region(&mut self, pointer: Value) -> Result<()> {
        let region = match pointer.opcode() {
            Some(Opcode::LLVMAlloca) => return Ok(()),
            Some(Opcode::LLVMGetElementPtr) if let Some(original) = rebased(pointer) => {
                self.region(original)?
            }
            Some(Opcode::LLVMGetElementPtr | Opcode::LLVMAddrSpaceCast | Opcode::LLVMFreeze) => {
                self.region(pointer.operand(0))?
            }
            Some(Opcode::LLVMPHI) => self.builder.phi(self.item.ty()),
            Some(Opcode::LLVMSelect) => {
                let condition = self.value(pointer.operand(0))?;
                let (then, otherwise) = (
                    self.region(pointer.operand(1))?,
                    self.region(pointer.operand(2))?,
                );
                self.builder.select(condition, then, otherwise)
            }
            _ => self.locate(&self.builder, self.values[&pointer]),
        };
        self.regions.insert(pointer, region);
        Ok(())
    }

    fn locate(&self, builder: &Builder, address: Value) -> Value {
        builder.call_function(
            self.program.prelude["locate"],
            &[self.item, builder.resize_lanes(address, 64, false)],
        )
    }

    /// The host's pointer to `bytes` bytes at a device pointer, after the bounds check.
    pub fn host_pointer(&mut self, pointer: Value, bytes: Value, access: Access) -> Result<Value> {
        let (region, address) = (self.region(pointer)?, self.value(pointer)?);
        let [address, bytes] =
            [address, bytes].map(|number| self.builder.resize_lanes(number, 64, false));
        let helper = if self.program.bounds_checks {
            "checked"
        } else {
            "unchecked"
        };
        Ok(self.call_prelude(
            helper,
            &[
                region,
                address,
                bytes,
                self.long((access == Access::Write).into()),
            ],
        ))
    }

    pub fn alloca(&mut self, alloca: Value) -> Result<Value> {
        let element = self
            .program
            .layout
            .size(alloca.element_type().expect("this is an alloca"));
        let count = self.value(alloca.operand(0))?;
        let size = self.builder.binary(
            Opcode::LLVMMul,
            self.builder.resize_lanes(count, 64, false),
            self.long(element),
        );
        Ok(self.allocate(alloca, size, alloca.alignment().into()))
    }

    /// Gives `pointer` a new private variable, and returns the address.
    fn allocate(&mut self, pointer: Value, size: Value, alignment: u64) -> Value {
        let region = self.call_prelude("allocate", &[size, self.long(alignment)]);
        self.regions.insert(pointer, region);
        let address = self.builder.load(self.builder.int(64), region, 8);
        self.builder
            .resize_lanes(address, self.host_type(pointer.ty()).bits(), false)
    }

    /// Gives a `byval` parameter its own copy.
    pub fn copy_parameter(&mut self, parameter: Value, ty: Type) -> Result<()> {
        let size = self.long(self.program.layout.size(ty));
        let from = self.host_pointer(parameter, size, Access::Read)?;
        let copy = self.allocate(parameter, size, self.program.layout.alignment(ty));
        self.values.insert(parameter, copy);
        let to = self.host_pointer(parameter, size, Access::Write)?;
        self.builder.move_bytes(to, from, size);
        Ok(())
    }

    /// A load, a store or an atomic operation. All atomic ones are sequentially consistent.
    pub fn access(&mut self, opcode: Opcode, device: Value) -> Result<Option<Value>> {
        let (pointer, ty, access) = match opcode {
            Opcode::LLVMLoad => (device.operand(0), device.ty(), Access::Read),
            Opcode::LLVMStore => (device.operand(1), device.operand(0).ty(), Access::Write),
            _ => (device.operand(0), device.operand(1).ty(), Access::Write),
        };
        let bytes = self.program.layout.stored_size(ty);
        let host = self.host_pointer(pointer, self.long(bytes), access)?;
        let operands = self.operands(device)?;
        let volatile = device.is_volatile();
        match opcode {
            Opcode::LLVMLoad if !device.is_atomic() => {
                return Ok(Some(self.read(ty, host, volatile)));
            }
            Opcode::LLVMStore if !device.is_atomic() => {
                self.write(ty, operands[0], host, volatile);
                return Ok(None);
            }
            _ if bytes > 8 => return Err(Unsupported(format!("an atomic operation on {ty}"))),
            _ => {}
        }

        let address = self.value(pointer)?;
        self.call_prelude(
            "check_alignment",
            &[
                self.builder.resize_lanes(address, 64, false),
                self.long(bytes),
            ],
        );
        let builder = &self.builder;
        Ok(Some(match (device.rmw_operation(), opcode) {
            (Some(operation), _) => builder.sequential_update(operation, host, operands[1]),
            (_, Opcode::LLVMAtomicCmpXchg) => {
                builder.sequential_swap_if(host, operands[1], operands[2])
            }
            (_, Opcode::LLVMLoad) => builder
                .load(self.host_type(ty), host, bytes as u32)
                .make_sequential(),
            _ => builder
                .store(operands[0], host, bytes as u32)
                .make_sequential(),
        }))
    }

    /// Loads a device type. Aggregates go by member, since the host lays them out differently.
    pub fn read(&self, ty: Type, host: Value, volatile: bool) -> Value {
        if ty.member_count().is_some() {
            let member = |index| {
                self.read(
                    ty.member(index),
                    self.member_pointer(ty, host, index),
                    volatile,
                )
            };
            return self.builder.assemble(self.host_type(ty), member);
        }
        let load = self.builder.load(self.host_type(ty), host, 1);
        load.set_volatile(volatile);
        load
    }

    fn write(&self, ty: Type, value: Value, host: Value, volatile: bool) {
        let Some(count) = ty.member_count() else {
            return self.builder.store(value, host, 1).set_volatile(volatile);
        };
        for index in 0..count {
            self.write(
                ty.member(index),
                self.builder.member(value, index),
                self.member_pointer(ty, host, index),
                volatile,
            );
        }
    }

    fn member_pointer(&self, ty: Type, host: Value, index: u32) -> Value {
        self.builder.gep(
            self.builder.int(8),
            host,
            &[self.long(self.program.layout.offset(ty, index))],
        )
    }
}

/// `p`, if this is `base + (p - base)`: the pipeline's way to tell r600 that `p` leads into a table.
fn rebased(address: Value) -> Option<Value> {
    let operand_of = |value: Value, opcode| value.is_a(opcode).then(|| value.operand(0));
    let [base, offset] = address.inputs()[..] else {
        return None;
    };
    let difference = operand_of(offset, Opcode::LLVMFreeze).unwrap_or(offset);
    let original = operand_of(
        operand_of(difference, Opcode::LLVMSub)?,
        Opcode::LLVMPtrToInt,
    )?;
    (operand_of(difference.operand(1), Opcode::LLVMPtrToInt)? == base).then_some(original)
}
