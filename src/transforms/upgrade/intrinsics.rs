//! Translates work-item and barrier intrinsics that LLVM has removed, or that belong to the other back end.
//!
//! libclc needs this too: it uses GCN's `exp2`.

use inkwell::module::Module;

use crate::description::device::Processor;
use crate::llvm::{Builder, Function, ModuleExt, Value};
use crate::transforms::builtins::work_item;
use crate::transforms::builtins::work_item::{Dimension, WorkItem};

enum Semantics {
    Query(WorkItem, Dimension),
    /// AMDIL's form, which gives a vector with every dimension.
    AllDimensions(WorkItem),
    Dimensions,
    Barrier,
    /// A function that libclc now has under this mangled name.
    Builtin(String),
    /// The same operation under a name that every back end takes.
    Portable(&'static str),
}

/// Whether `function` is one that only a toolchain before LLVM 4 knew.
pub(super) fn is_removed(function: Function) -> bool {
    function.is_declaration() && !function.is_intrinsic() && removed(&function.name()).is_some()
}

fn removed(name: &str) -> Option<Semantics> {
    let amdil = name
        .strip_prefix("llvm.AMDIL.")
        .or_else(|| name.strip_prefix("__amdil_"));
    let amdil = amdil.map(|name| name.replace('.', "_"));
    let amdil = amdil.as_deref().map(|name| name.trim_end_matches("_int"));
    if let Some((what, _)) = WorkItem::FUNCTIONS
        .iter()
        .find(|(_, query)| amdil == Some(query))
    {
        return Some(Semantics::AllDimensions(*what));
    }
    if WorkItem::FUNCTIONS.iter().any(|(_, query)| name == *query) {
        return Some(Semantics::Builtin(work_item::mangled(name)));
    }
    match amdil.unwrap_or(name) {
        "barrier"
        | "barrier_local"
        | "barrier_global"
        | "llvm.AMDGPU.barrier.local"
        | "llvm.AMDGPU.barrier.global" => Some(Semantics::Barrier),
        "get_work_dim"
        | "llvm.AMDGPU.read.workdim"
        | "llvm.r600.read.workdim"
        | "llvm.amdgcn.read.workdim" => Some(Semantics::Dimensions),
        _ => None,
    }
}

/// The semantics of an intrinsic that belongs to another back end than `processor`'s.
fn foreign(name: &str, processor: Processor) -> Option<Semantics> {
    let own = processor.backend();
    if name
        .strip_prefix("llvm.")?
        .starts_with(own.intrinsic_prefix)
    {
        return None;
    }
    if name == "llvm.amdgcn.exp2.f32" {
        return Some(Semantics::Portable("llvm.exp2.f32"));
    }
    let dimension = Dimension::ALL
        .into_iter()
        .find(|dimension| name.ends_with(dimension.suffix()));
    Processor::all()
        .map(Processor::backend)
        .find_map(|backend| {
            if name == backend.barrier {
                return Some(Semantics::Barrier);
            }
            let stems = [
                (backend.local_id, WorkItem::LocalId),
                (backend.group_id, WorkItem::GroupId),
                (backend.local_size, WorkItem::LocalSize),
                (backend.global_size, WorkItem::GlobalSize),
                (backend.group_count, WorkItem::GroupCount),
            ];
            let stem = name.strip_suffix(dimension?.suffix())?;
            Some(Semantics::Query(
                stems.into_iter().find(|(known, _)| *known == stem)?.1,
                dimension?,
            ))
        })
}

pub(crate) fn translate(module: &Module<'_>, processor: Processor) {
    for function in module
        .functions()
        .into_iter()
        .filter(|function| function.is_declaration())
    {
        let name = function.name();
        let Some(semantics) = removed(&name).or_else(|| foreign(&name, processor)) else {
            continue;
        };
        for call in function.calls() {
            // A call with another signature is left alone, and later reported as undefined.
            rewrite(call, &semantics, processor);
        }
        if !function.is_used() {
            function.erase();
        }
    }
}

fn rewrite(call: Value, semantics: &Semantics, processor: Processor) {
    let builder = &Builder::before(call);
    let (ty, int) = (call.ty(), builder.int(32));
    let first_argument = (call.operands().count() > 1).then(|| call.operand(0));
    let ask = |what, dimension| work_item::query(builder, processor, what, dimension);
    let result = match (semantics, first_argument) {
        (Semantics::Barrier, _) if ty.is_void() => {
            work_item::barrier(builder, processor);
            return call.erase();
        }
        (Semantics::Query(what, dimension), _) if ty == int => ask(*what, *dimension),
        (Semantics::Dimensions, _) if ty == int => work_item::dimensions(builder, processor),
        (Semantics::AllDimensions(what), _) if ty == int.vector(4) => Dimension::ALL
            .into_iter()
            .fold(ty.zero(), |vector, dimension| {
                builder.insert(vector, ask(*what, dimension), dimension as u32)
            }),
        (Semantics::Builtin(name), Some(dimension))
            if ty.int_width().is_some() && dimension.ty() == int =>
        {
            let size = builder.int(
                processor
                    .data_layout(crate::toolchain::linked::DIALECT)
                    .pointer_bits(0),
            );
            builder.resize(builder.call(name, size, &[dimension]), ty)
        }
        (Semantics::Portable(name), Some(argument)) => builder.call(name, ty, &[argument]),
        _ => return,
    };
    call.replace(result);
}
