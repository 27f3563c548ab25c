//! Converts between a vector's lanes and its bits, with shifts instead of `bitcast`.

use crate::llvm::{Builder, Opcode, Type, Value};

/// The bytes of a value, held as integers of one width, the lowest first.
pub(super) struct Pieces {
    values: Vec<Value>,
    bytes: u32,
}

impl Pieces {
    /// `values` are integers of `bytes` bytes each.
    pub(super) fn new(values: Vec<Value>, bytes: u32) -> Pieces {
        Pieces { values, bytes }
    }

    /// The lanes of a vector, or a scalar as one lane; each has `bytes` bytes.
    pub(super) fn of(builder: &Builder, value: Value, bytes: u32) -> Pieces {
        let lanes = value.ty().lanes().map_or(vec![value], |lanes| {
            (0..lanes)
                .map(|lane| builder.extract(value, lane))
                .collect()
        });
        Pieces::new(
            lanes
                .into_iter()
                .map(|lane| builder.cast(Opcode::LLVMBitCast, lane, builder.int(8 * bytes)))
                .collect(),
            bytes,
        )
    }

    /// The integer of `bytes` bytes at `offset`. One width must be a multiple of the other.
    pub(super) fn get(&self, builder: &Builder, offset: u32, bytes: u32) -> Value {
        let ty = builder.int(8 * bytes);
        let piece = |offset| self.values[(offset / self.bytes) as usize];
        if bytes <= self.bytes {
            return builder.resize(
                shift(
                    builder,
                    Opcode::LLVMLShr,
                    piece(offset),
                    offset % self.bytes,
                ),
                ty,
            );
        }
        // A poison lane, such as the fourth of a `char3`, must not poison its neighbours.
        let part = |byte| {
            shift(
                builder,
                Opcode::LLVMShl,
                builder.resize(builder.freeze(piece(offset + byte)), ty),
                byte,
            )
        };
        (self.bytes..bytes)
            .step_by(self.bytes as usize)
            .fold(part(0), |all, byte| {
                builder.binary(Opcode::LLVMOr, all, part(byte))
            })
    }

    /// The lane of type `element`, which has `bytes` bytes.
    pub(super) fn lane(&self, builder: &Builder, lane: u32, element: Type, bytes: u32) -> Value {
        builder.cast(
            Opcode::LLVMBitCast,
            self.get(builder, lane * bytes, bytes),
            element,
        )
    }
}

/// A vector of `lanes`, or the only one for a scalar type.
pub(super) fn assemble(builder: &Builder, ty: Type, lanes: impl Iterator<Item = Value>) -> Value {
    lanes.zip(0..).fold(ty.undef(), |all, (value, lane)| {
        ty.lanes()
            .map_or(value, |_| builder.insert(all, value, lane))
    })
}

/// The size of a lane, if that is whole bytes and the lane is not a pointer.
pub(super) fn lane_bytes(ty: Type) -> Option<u32> {
    use crate::llvm::Kind::*;
    match ty.scalar().kind() {
        LLVMHalfTypeKind => Some(2),
        LLVMFloatTypeKind => Some(4),
        LLVMDoubleTypeKind => Some(8),
        _ => ty
            .scalar()
            .int_width()
            .filter(|bits| bits % 8 == 0)
            .map(|bits| bits / 8),
    }
}

/// Replaces a `bitcast` that changes the number of lanes.
pub(super) fn expand_cast(cast: Value) {
    let (from, to) = (cast.operand(0), cast.ty());
    let (Some(from_bytes), Some(to_bytes)) = (lane_bytes(from.ty()), lane_bytes(to)) else {
        return;
    };
    if from.ty().lanes() != to.lanes() && from_bytes.max(to_bytes) % from_bytes.min(to_bytes) == 0 {
        let builder = &Builder::before(cast);
        let pieces = Pieces::of(builder, from, from_bytes);
        cast.replace(assemble(
            builder,
            to,
            (0..to.lanes().unwrap_or(1))
                .map(|lane| pieces.lane(builder, lane, to.scalar(), to_bytes)),
        ));
    }
}

/// Replaces a load or a store of a vector whose lanes are not whole bytes, such as `<8 x i1>`, by one
/// of an integer. Returns whether `access` was such a one.
pub(super) fn pack_bits(access: Value, ty: Type) -> bool {
    let (Some(lanes), Some(width)) = (
        ty.lanes(),
        ty.scalar().int_width().filter(|bits| bits % 8 != 0),
    ) else {
        return false;
    };
    let builder = &Builder::before(access);
    let whole = builder.int((lanes * width).next_multiple_of(8));
    let place = |lane: u32| whole.constant((lane * width).into());
    if access.is_a(Opcode::LLVMLoad) {
        let bits = builder.load(whole, access.operand(0), access.alignment());
        bits.set_volatile(access.is_volatile());
        let lane = |lane| {
            builder.resize(
                builder.binary(Opcode::LLVMLShr, bits, place(lane)),
                ty.scalar(),
            )
        };
        access.replace(assemble(builder, ty, (0..lanes).map(lane)));
    } else {
        let lane = |lane| {
            builder.resize(
                builder.freeze(builder.extract(access.operand(0), lane)),
                whole,
            )
        };
        let placed =
            (0..lanes).map(|index| builder.binary(Opcode::LLVMShl, lane(index), place(index)));
        access.set_operand(
            0,
            placed.fold(whole.zero(), |all, part| {
                builder.binary(Opcode::LLVMOr, all, part)
            }),
        );
    }
    true
}

fn shift(builder: &Builder, direction: Opcode, value: Value, bytes: u32) -> Value {
    if bytes == 0 {
        value
    } else {
        builder.binary(direction, value, value.ty().constant((8 * bytes).into()))
    }
}
