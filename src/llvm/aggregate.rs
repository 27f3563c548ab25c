//! Uniform access to vector lanes and to struct and array members, for code that handles scalars,
//! vectors and aggregates alike.

use inkwell::llvm_sys::LLVMValueKind;
use inkwell::llvm_sys::core::*;

use super::builder::UNNAMED;
use super::{Builder, Kind, Opcode, Type, Value, message};

impl Type {
    pub(super) fn context(self) -> inkwell::llvm_sys::prelude::LLVMContextRef {
        unsafe { LLVMGetTypeContext(self.0) }
    }

    /// The element of an array or vector.
    pub(crate) fn element(self) -> Type {
        Type(unsafe { LLVMGetElementType(self.0) })
    }

    /// `scalar`, in as many lanes as this type has.
    pub(crate) fn with_scalar(self, scalar: Type) -> Type {
        self.lanes().map_or(scalar, |lanes| scalar.vector(lanes))
    }

    /// Integers of `bits` bits, in as many lanes as this type has.
    pub(crate) fn with_bits(self, bits: u32) -> Type {
        self.with_scalar(Type(unsafe { LLVMIntTypeInContext(self.context(), bits) }))
    }

    /// The width of one lane of a number; 0 for other types.
    pub(crate) fn bits(self) -> u32 {
        match self.scalar().kind() {
            Kind::LLVMIntegerTypeKind => unsafe { LLVMGetIntTypeWidth(self.scalar().0) },
            Kind::LLVMHalfTypeKind | Kind::LLVMBFloatTypeKind => 16,
            Kind::LLVMFloatTypeKind => 32,
            Kind::LLVMDoubleTypeKind => 64,
            _ => 0,
        }
    }

    /// Whether this is an integer or a vector of them.
    pub(crate) fn is_integer(self) -> bool {
        self.scalar().kind() == Kind::LLVMIntegerTypeKind
    }

    /// Whether this is a floating-point number or a vector of them.
    pub(crate) fn is_real(self) -> bool {
        self.bits() != 0 && !self.is_integer()
    }

    /// The number of members, if this is a struct or an array.
    pub(crate) fn member_count(self) -> Option<u32> {
        match self.kind() {
            Kind::LLVMStructTypeKind => Some(unsafe { LLVMCountStructElementTypes(self.0) }),
            Kind::LLVMArrayTypeKind => Some(unsafe { LLVMGetArrayLength2(self.0) } as u32),
            _ => None,
        }
    }

    /// A member of a struct, an array or a vector.
    pub(crate) fn member(self, index: u32) -> Type {
        match self.kind() {
            Kind::LLVMStructTypeKind => Type(unsafe { LLVMStructGetTypeAtIndex(self.0, index) }),
            _ => self.element(),
        }
    }

    /// The same shape with every scalar inside it replaced.
    pub(crate) fn map_scalars(self, replace: &dyn Fn(Type) -> Type) -> Type {
        let Some(count) = self.member_count() else {
            return self.with_scalar(replace(self.scalar()));
        };
        if self.kind() == Kind::LLVMArrayTypeKind {
            return Type(unsafe {
                LLVMArrayType2(self.element().map_scalars(replace).0, count.into())
            });
        }
        let mut members: Vec<_> = (0..count)
            .map(|i| self.member(i).map_scalars(replace).0)
            .collect();
        if (0..count).all(|i| self.member(i).0 == members[i as usize]) {
            return self;
        }
        Type(unsafe {
            LLVMStructTypeInContext(
                self.context(),
                members.as_mut_ptr(),
                count,
                LLVMIsPackedStruct(self.0),
            )
        })
    }

    /// An integer constant in every lane, sign-extended or truncated to the type's width.
    pub(crate) fn splat(self, value: i64) -> Value {
        let unused = 64u32.saturating_sub(self.bits());
        let lane = unsafe { LLVMConstInt(self.scalar().0, (value << unused >> unused) as u64, 1) };
        self.in_every_lane(Value(lane))
    }

    /// A floating-point constant in every lane.
    pub(crate) fn real(self, value: f64) -> Value {
        self.in_every_lane(Value(unsafe { LLVMConstReal(self.scalar().0, value) }))
    }

    fn in_every_lane(self, lane: Value) -> Value {
        self.lanes().map_or(lane, |lanes| {
            Value(unsafe { LLVMConstVector(vec![lane.0; lanes as usize].as_mut_ptr(), lanes) })
        })
    }
}

impl Value {
    pub(crate) fn kind(self) -> LLVMValueKind {
        unsafe { LLVMGetValueKind(self.0) }
    }

    /// A member of a constant struct, array or vector.
    pub(crate) fn member(self, index: u32) -> Option<Value> {
        Some(Value(unsafe { LLVMGetAggregateElement(self.0, index) }))
            .filter(|member| !member.0.is_null())
    }

    /// Whether a constant is all zeros, `undef` or `poison`.
    pub(crate) fn is_blank(self) -> bool {
        self.is_zero() || self.is_undef()
    }

    /// The operands; of a call, only the arguments.
    pub(crate) fn inputs(self) -> Vec<Value> {
        let mut operands: Vec<_> = self.operands().collect();
        operands.truncate(operands.len() - usize::from(self.is_a(Opcode::LLVMCall)));
        operands
    }

    /// Like [`Value::intrinsic`], without the type suffixes of an overloaded intrinsic.
    pub(crate) fn intrinsic_stem(self) -> Option<String> {
        let is_type = |part: &str| {
            let digits = part.strip_prefix(['f', 'i', 'p', 'v']);
            digits.is_some_and(|digits| digits.starts_with(|c: char| c.is_ascii_digit()))
        };
        Some(
            self.intrinsic()?
                .split('.')
                .take_while(|part| !is_type(part))
                .collect::<Vec<_>>()
                .join("."),
        )
    }

    /// The value as textual IR.
    pub(crate) fn printed(self) -> String {
        unsafe { message(LLVMPrintValueToString(self.0)) }
            .trim()
            .into()
    }
}

impl Builder {
    /// Extends or truncates integers to `bits` bits per lane.
    pub(crate) fn resize_lanes(&self, value: Value, bits: u32, signed: bool) -> Value {
        let to = value.ty().with_bits(bits);
        Value(unsafe { LLVMBuildIntCast2(self.raw, value.0, to.0, signed.into(), UNNAMED) })
    }

    /// Extends or truncates floating-point values.
    pub(crate) fn resize_float(&self, value: Value, to: Type) -> Value {
        Value(unsafe { LLVMBuildFPCast(self.raw, value.0, to.0, UNNAMED) })
    }

    /// Bitcasts a number to integers of the same width.
    pub(crate) fn bits_of(&self, value: Value) -> Value {
        self.cast(
            Opcode::LLVMBitCast,
            value,
            value.ty().with_bits(value.ty().bits()),
        )
    }

    pub(crate) fn extract_lane(&self, vector: Value, index: Value) -> Value {
        Value(unsafe { LLVMBuildExtractElement(self.raw, vector.0, index.0, UNNAMED) })
    }

    pub(crate) fn insert_lane(&self, vector: Value, lane: Value, index: Value) -> Value {
        Value(unsafe { LLVMBuildInsertElement(self.raw, vector.0, lane.0, index.0, UNNAMED) })
    }

    /// Extracts a member of a struct, an array or a vector. A scalar is returned unchanged.
    pub(crate) fn member(&self, whole: Value, index: u32) -> Value {
        if whole.ty().member_count().is_some() {
            Value(unsafe { LLVMBuildExtractValue(self.raw, whole.0, index, UNNAMED) })
        } else if whole.ty().lanes().is_some() {
            self.extract(whole, index)
        } else {
            whole
        }
    }

    /// `whole` with one member replaced.
    pub(crate) fn with_member(&self, whole: Value, index: u32, member: Value) -> Value {
        if whole.ty().member_count().is_some() {
            Value(unsafe { LLVMBuildInsertValue(self.raw, whole.0, member.0, index, UNNAMED) })
        } else if whole.ty().lanes().is_some() {
            self.insert(whole, member, index)
        } else {
            member
        }
    }

    /// Builds a struct, an array, a vector or a scalar, member by member.
    pub(crate) fn assemble(&self, ty: Type, mut member: impl FnMut(u32) -> Value) -> Value {
        let count = ty.member_count().or(ty.lanes()).unwrap_or(1);
        (0..count).fold(ty.zero(), |whole, index| {
            self.with_member(whole, index, member(index))
        })
    }

    /// Builds the vector `ty` in a loop, so that the code of `lane` is emitted once. `lane` gets
    /// one lane of each operand. The loop ends the current block. It rotates the vectors on each
    /// iteration, since few back ends handle a variable lane index well.
    pub(crate) fn loop_over_lanes(
        &self,
        ty: Type,
        operands: &[Value],
        lane: impl FnOnce(&[Value]) -> Value,
    ) -> Value {
        let (before, count) = (self.block(), ty.lanes().unwrap_or(1));
        let [body, after] = [(); 2].map(|()| self.function().append_block());
        self.jump(body);
        self.move_to(body);
        let carried = |first: Value| {
            let phi = self.phi(first.ty());
            phi.add_incoming(first, before);
            phi
        };
        let (turns, result) = (carried(self.i32(count)), carried(ty.zero()));
        let operands: Vec<_> = operands.iter().copied().map(carried).collect();
        let firsts: Vec<_> = operands.iter().map(|&it| self.member(it, 0)).collect();
        let turn = |phi: Value, last: Value| {
            let next = self.assemble(phi.ty(), |index| match index + 1 < count {
                true => self.member(phi, index + 1),
                false => last,
            });
            phi.add_incoming(next, self.block());
            next
        };
        let result = turn(result, lane(&firsts));
        for (&operand, &first) in operands.iter().zip(&firsts) {
            turn(operand, first);
        }
        let turns_left = self.binary(Opcode::LLVMSub, turns, self.i32(1));
        turns.add_incoming(turns_left, self.block());
        self.branch(
            self.compare(super::Predicate::LLVMIntNE, turns_left, self.i32(0)),
            body,
            after,
        );
        self.move_to(after);
        result
    }

    /// `value` itself if it is a vector, else repeated in as many lanes as `shape` has.
    pub(crate) fn broadcast(&self, value: Value, shape: Type) -> Value {
        match value.ty().lanes() {
            Some(_) => value,
            None => self.assemble(shape.with_scalar(value.ty()), |_| value),
        }
    }
}
