//! The operations that instructions and constant expressions share.

use super::body::Body;
use super::{Result, Unsupported};
use crate::llvm::{Builder, Kind, Opcode, Predicate, Type, Value, null_is_all_ones};

impl Body<'_> {
    /// Translates anything but a terminator, and returns its result if it has one.
    pub fn operation(&mut self, device: Value) -> Result<Option<Value>> {
        use Opcode::*;
        let ty = self.host_type(device.ty());
        let unsupported = || Unsupported(format!("`{}`", device.printed()));
        let opcode = device.opcode().ok_or_else(unsupported)?;
        match opcode {
            LLVMPHI => return Ok(Some(self.builder.phi(ty))),
            LLVMCall => return self.call(device),
            LLVMAlloca => return self.alloca(device).map(Some),
            LLVMLoad | LLVMStore | LLVMAtomicRMW | LLVMAtomicCmpXchg => {
                return self.access(opcode, device);
            }
            _ => {}
        }
        let operands = self.operands(device)?;
        let builder = &self.builder;
        Ok(Some(match (opcode, &operands[..]) {
            (LLVMAdd | LLVMSub | LLVMMul | LLVMAnd | LLVMOr | LLVMXor, &[x, y])
            | (LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv | LLVMFRem, &[x, y]) => {
                builder.binary(opcode, x, y)
            }
            (LLVMShl | LLVMLShr | LLVMAShr, &[x, count]) => {
                builder.binary(opcode, x, wrap(builder, count, ty.bits()))
            }
            (LLVMUDiv | LLVMURem | LLVMSDiv | LLVMSRem, &[x, y]) => divide(builder, opcode, x, y),
            (LLVMFNeg, &[x]) => builder.negate_float(x),
            (LLVMICmp, &[x, y]) => builder.compare_like(device, x, y),
            (LLVMFCmp, &[x, y]) => builder.compare_floats(device.real_predicate(), x, y),
            (LLVMSelect, &[condition, then, otherwise]) => {
                builder.select(condition, then, otherwise)
            }
            (LLVMFreeze, &[x]) => x,

            (LLVMTrunc | LLVMZExt | LLVMPtrToInt | LLVMIntToPtr, &[x]) => {
                builder.resize_lanes(x, ty.bits(), false)
            }
            #[cfg(feature = "llvm22-1")]
            (LLVMPtrToAddr, &[x]) => builder.resize_lanes(x, ty.bits(), false),
            (LLVMSExt | LLVMBitCast | LLVMFPExt | LLVMFPTrunc | LLVMSIToFP | LLVMUIToFP, &[x]) => {
                builder.cast(opcode, x, ty)
            }
            (LLVMFPToSI | LLVMFPToUI, &[x]) => {
                // Out of range the result is undefined; saturating makes it the same on every host.
                let x = if x.ty().bits() < 32 {
                    builder.resize_float(x, x.ty().with_scalar(builder.float()))
                } else {
                    x
                };
                builder.intrinsic(
                    if opcode == LLVMFPToSI {
                        "fptosi.sat"
                    } else {
                        "fptoui.sat"
                    },
                    &[ty, x.ty()],
                    &[x],
                )
            }
            (LLVMAddrSpaceCast, &[x]) => {
                let is_null = builder.compare(
                    Predicate::LLVMIntEQ,
                    x,
                    null(device.operand(0).ty(), x.ty()),
                );
                builder.select(
                    is_null,
                    null(device.ty(), ty),
                    builder.resize_lanes(x, ty.bits(), false),
                )
            }
            (LLVMGetElementPtr, &[base, ref indices @ ..]) => self
                .element_address(device, base, indices)
                .ok_or_else(unsupported)?,

            (LLVMExtractElement, &[vector, index]) => {
                builder.extract_lane(vector, lane(builder, index, vector.ty()))
            }
            (LLVMInsertElement, &[vector, value, index]) => {
                builder.insert_lane(vector, value, lane(builder, index, ty))
            }
            (LLVMShuffleVector, &[x, y]) => builder.shuffle_like(device, x, y),
            (LLVMExtractValue, &[whole]) => device
                .member_path()
                .iter()
                .fold(whole, |part, &index| builder.member(part, index)),
            (LLVMInsertValue, &[whole, value]) => {
                insert(builder, whole, &device.member_path(), value)
            }

            (LLVMFence, _) => builder.sequential_fence(),
            _ => return Err(unsupported()),
        }))
    }

    /// `getelementptr`, in the pointer's own width.
    fn element_address(&self, device: Value, base: Value, indices: &[Value]) -> Option<Value> {
        let (builder, layout, ty) = (
            &self.builder,
            self.program.layout,
            self.host_type(device.ty()),
        );
        let mut indexed = device.element_type()?;
        let mut address = builder.broadcast(base, ty);
        for (position, &index) in indices.iter().enumerate() {
            let offset = if position > 0 && indexed.kind() == Kind::LLVMStructTypeKind {
                let field = builder.member(index, 0).as_int()? as u32;
                let offset = layout.offset(indexed, field);
                indexed = indexed.member(field);
                ty.splat(offset as i64)
            } else {
                if position > 0 {
                    indexed = indexed.element();
                }
                let index = builder.broadcast(builder.resize_lanes(index, ty.bits(), true), ty);
                builder.binary(
                    Opcode::LLVMMul,
                    index,
                    ty.splat(layout.size(indexed) as i64),
                )
            };
            address = builder.binary(Opcode::LLVMAdd, address, offset);
        }
        Some(address)
    }
}

/// What a generic null pointer becomes in the space of `pointer`.
fn null(pointer: Type, host: Type) -> Value {
    let is_all_ones = pointer.scalar().space().is_some_and(null_is_all_ones);
    host.splat(-i64::from(is_all_ones))
}

/// `value` modulo `limit`, as the devices take a shift count.
fn wrap(builder: &Builder, value: Value, limit: u32) -> Value {
    if limit.is_power_of_two() {
        builder.binary(Opcode::LLVMAnd, value, value.ty().splat((limit - 1).into()))
    } else {
        builder.binary(Opcode::LLVMURem, value, value.ty().splat(limit.into()))
    }
}

fn lane(builder: &Builder, index: Value, vector: Type) -> Value {
    wrap(
        builder,
        builder.resize_lanes(index, 32, false),
        vector.lanes().unwrap_or(1),
    )
}

/// Divides by 1 where the host would trap; a GPU gives some value and goes on.
fn divide(builder: &Builder, opcode: Opcode, dividend: Value, divisor: Value) -> Value {
    let ty = divisor.ty();
    let equal = |x, y| builder.compare(Predicate::LLVMIntEQ, x, y);
    let mut traps = equal(divisor, ty.zero());
    if matches!(opcode, Opcode::LLVMSDiv | Opcode::LLVMSRem) {
        let lowest = builder.binary(
            Opcode::LLVMShl,
            ty.splat(1),
            ty.splat((ty.bits() - 1).into()),
        );
        let overflows = builder.binary(
            Opcode::LLVMAnd,
            equal(dividend, lowest),
            equal(divisor, ty.splat(-1)),
        );
        traps = builder.binary(Opcode::LLVMOr, traps, overflows);
    }
    builder.binary(
        opcode,
        dividend,
        builder.select(traps, ty.splat(1), divisor),
    )
}

fn insert(builder: &Builder, whole: Value, path: &[u32], value: Value) -> Value {
    match *path {
        [] => value,
        [index, ref rest @ ..] => builder.with_member(
            whole,
            index,
            insert(builder, builder.member(whole, index), rest, value),
        ),
    }
}
