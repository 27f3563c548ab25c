//! When scalar registers run out, the allocator repeats a load of 8 or 16 words instead of spilling it.
//! If only a part is needed it loads that part, but adds its offset in bytes where these chips count words.
//!
//! So a kernel that comes near the limit has no load of more than four words.

use inkwell::module::Module;

use super::pressure;
use crate::llvm::Opcode::LLVMLoad;
use crate::llvm::{Builder, Layout, Value, alignment_at};
use crate::transforms::attributes::FEATURES;

const WIDEST_BYTES: u32 = 16;

pub(crate) fn narrow(module: &Module<'_>) {
    for function in pressure::marked(module) {
        // That pass would merge the pieces again, and also adjacent arguments.
        let features = function.string_attribute(FEATURES).unwrap_or_default();
        let features = format!("{features},-load-store-opt");
        function.set_string_attribute(FEATURES, features.trim_start_matches(','));
        for load in function.instructions() {
            if load.is_a(LLVMLoad) && !load.is_volatile() && !load.is_atomic() {
                split(load, Layout::of(module));
            }
        }
    }
}

fn split(load: Value, layout: Layout) {
    let ty = load.ty();
    let Some(lanes) = ty.lanes() else {
        return;
    };
    let lane_bytes = layout.stored_size(ty.scalar()) as u32;
    let bytes = lanes * lane_bytes;
    if bytes <= WIDEST_BYTES || layout.stored_size(ty) != u64::from(bytes) {
        return;
    }
    let (builder, step) = (Builder::before(load), (WIDEST_BYTES / lane_bytes).max(1));
    let pieces = Vec::from_iter((0..lanes).step_by(step as usize).map(|first| {
        let (at, piece) = (
            first * lane_bytes,
            ty.scalar().vector(step.min(lanes - first)),
        );
        let pointer = builder.offset(load.operand(0), at);
        builder.load(piece, pointer, alignment_at(load.alignment(), at))
    }));
    load.replace(builder.assemble(ty, |lane| {
        builder.extract(pieces[(lane / step) as usize], lane % step)
    }));
}
