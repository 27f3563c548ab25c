//! When scalar registers run out, the allocator repeats a load of 8 or 16 words instead of spilling it.
//! If only a part is needed it loads that part, but adds its offset in bytes where these chips count words.
//!
//! So a kernel that comes near the limit is compiled again, with no load of more than four words.

use inkwell::module::Module;

use crate::llvm::Opcode::LLVMLoad;
use crate::llvm::{Builder, CallGraph, Function, Layout, ModuleExt, Value, alignment_at};
use crate::object::Kernel;
use crate::transforms::attributes::FEATURES;

const MARK: &str = "radeon-narrow-loads";

/// With fewer scalar registers in use, there was still room for an aligned group of 16.
const CROWDED: u32 = 80;

const WIDEST_BYTES: u32 = 16;

/// Returns whether the back end must run again.
pub(crate) fn mark_if_crowded(module: &Module<'_>, kernel: Function, code: &Kernel) -> bool {
    if code.scalar_registers() < Some(CROWDED) || kernel.string_attribute(MARK).is_some() {
        return false;
    }
    let reachable = CallGraph::new(module).reachable(kernel);
    let functions = reachable.into_iter().filter_map(|it| it.as_function());
    for function in functions.filter(|it| !it.is_declaration()) {
        function.set_string_attribute(MARK, "true");
    }
    true
}

pub(crate) fn narrow(module: &Module<'_>) {
    let functions = module.definitions().into_iter();
    for function in functions.filter(|it| it.string_attribute(MARK).is_some()) {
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
