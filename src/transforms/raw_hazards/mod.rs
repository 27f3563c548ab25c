//! Read-after-write hazards in global memory.
//!
//! On TeraScale a read of what the kernel has written must bypass the cache (Evergreen manual, page 102). A
//! fetch cannot ask for that, and Clover binds global memory as cached. So the kernel gets the runtime
//! requirement `uncached_reads`, unless every read that may overlap a write can be served by store-to-load
//! forwarding.
//!
//! - `cfg`: the control-flow graph and its loops.
//! - `accesses`: the reads, writes and barriers, with the buffers that each may touch.
//! - `addresses`, `polynomial`: symbolic addresses.
//! - `dependence`: whether two addresses may overlap, and how many iterations apart.
//! - `hazards`: the search for pairs of a write and a later read.
//! - `forward`: store-to-load forwarding.

mod accesses;
mod addresses;
mod cfg;
mod dependence;
mod forward;
mod hazards;
mod polynomial;

use inkwell::module::Module;

use super::launch::{needs, parameters};
use super::passes;
use crate::common::diagnostic::Error;
use crate::description::device::Isa;
use crate::llvm::{Function, Layout, ModuleExt, Opcode, Value};
use crate::transforms::target::Target;
use accesses::KernelAccesses;
pub(crate) use accesses::mark_local_barriers;
use hazards::{ForwardedPair, Hazard};

/// The attribute that says whether a kernel requires uncached reads.
const UNCACHED_READS: &str = "radeon-target-reads-back";

/// Forwards stores to loads, or marks the kernel as requiring uncached reads.
pub(crate) fn resolve(target: &Target, module: &Module<'_>) -> Result<(), Error> {
    if !has_read_cache(target) {
        return Ok(());
    }
    let mut is_changed = false;
    for kernel in module.kernels() {
        let accesses = KernelAccesses::of(target, module, kernel);
        let plan = plan(target, module, kernel, &accesses);
        match &plan {
            Ok(pairs) if pairs.is_empty() => {}
            Ok(pairs) => {
                forward::forward_stores(kernel, Layout::of(module), pairs);
                is_changed = true;
            }
            // Instruction selection makes a volatile load wait for earlier writes.
            Err(_) if target.record().forwards_stores => {
                (accesses.reads_after_writes().iter()).for_each(|it| make_volatile(it.instruction));
            }
            Err(_) => {}
        }
        kernel.set_string_attribute(UNCACHED_READS, if plan.is_ok() { "no" } else { "yes" });
    }
    match is_changed {
        true => passes::run(
            &target.optimizer,
            module,
            "always-inline,globaldce,function(mem2reg,instsimplify,adce)",
        ),
        false => Ok(()),
    }
}

/// Whether a kernel that has been through [`resolve`] needs uncached reads.
pub(crate) fn remains(target: &Target, kernel: Function) -> bool {
    has_read_cache(target)
        && (kernel.string_attribute(UNCACHED_READS)).is_some_and(|it| it == "yes")
}

/// If [`resolve`] will mark `kernel`: the accesses that cause it, and how to avoid it.
pub(super) fn advice(target: &Target, module: &Module<'_>, kernel: Function) -> Option<String> {
    if !has_read_cache(target) {
        return None;
    }
    let accesses = KernelAccesses::of(target, module, kernel);
    let Hazard { write, read } = *plan(target, module, kernel, &accesses).err()?;
    let layout = parameters::layout(kernel, module, target.processor().abi()).ok()?;
    let name = |index: usize| match layout.arguments()[index].name() {
        "" => format!("argument {index}"),
        name => format!("`{name}`"),
    };
    let [read_line, write_line] =
        [Some(read), write].map(|it| it.map(|it| needs::cite(it.instruction)).unwrap_or_default());
    let Some(write) = write else {
        return Some(format!(
            "the atomic load{read_line} must see what others write; share through local memory"
        ));
    };
    Some(match (read.parameter, write.parameter) {
        (Some(from), Some(to)) if from != to => {
            let (from, to) = (name(from), name(to));
            format!(
                "the read of {from}{read_line} may follow the write to {to}{write_line}, and they may be \
                 one buffer; if they never are, declare either `restrict`, or use the feature `+noalias`"
            )
        }
        _ => format!(
            "the read{read_line} may follow the write{write_line} to the same place; write to another \
             buffer than is read and declare it `restrict`, or share through local memory"
        ),
    })
}

/// The pairs to forward, or a hazard that forwarding cannot remove.
fn plan(
    target: &Target,
    module: &Module<'_>,
    kernel: Function,
    accesses: &KernelAccesses,
) -> Result<Vec<ForwardedPair>, Box<Hazard>> {
    let pairs = hazards::of(target, kernel, Layout::of(module), accesses)?;
    // Forwarding adds branches, on which LLVM's back end may crash.
    let can_forward = target.record().forwards_stores && forward::is_cheap(&pairs);
    let unforwarded = pairs.iter().filter(|_| !can_forward);
    // `restrict` does not help a pair within one buffer, so report such a pair first.
    match unforwarded.min_by_key(|it| it.write.parameter != it.read.parameter) {
        Some(pair) => Err(Hazard::between(pair.write, pair.read)),
        None => Ok(pairs),
    }
}

fn make_volatile(read: Value) {
    match read.is_a(Opcode::LLVMLoad) {
        true => read.set_volatile(true),
        // The last argument of `memcpy` and `memmove`.
        false => read.set_operand(3, read.operand(3).ty().constant(1)),
    }
}

/// Whether the chip runs kernels whose loads go through a cache that their stores bypass.
fn has_read_cache(target: &Target) -> bool {
    target.chip.isa() != Isa::Gcn && target.processor().abi().has_driver()
}
