//! Kernels that read global memory after they have written it.
//!
//! On TeraScale such a read must go past the cache (Evergreen manual, page 102). A fetch cannot ask for
//! that, and Clover binds the pool cached. So the kernel has a need, unless no read can meet a write or
//! each that can is served from registers.
//!
//! `accesses` lists the reads, writes and barriers, with the buffers that each may reach. `hazards`
//! follows the kernel's `flow` to the pairs of a write and a later read, and `dependence` compares their
//! `addresses`, each of which is a `polynomial`. `forward` keeps written values for the reads.

mod accesses;
mod addresses;
mod dependence;
mod flow;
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
use hazards::{Hazard, RecentWrite};

/// The attribute that says whether a kernel has the need.
const READS_BACK: &str = "radeon-target-reads-back";

/// Spares each kernel the need if it can, and notes whether it has.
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
                forward::keep_values(kernel, Layout::of(module), pairs);
                is_changed = true;
            }
            // Instruction selection knows a read-back by this.
            Err(_) if target.backend.record().forwards_stores => {
                (accesses.suspects().iter()).for_each(|it| make_volatile(it.instruction));
            }
            Err(_) => {}
        }
        kernel.set_string_attribute(READS_BACK, if plan.is_ok() { "no" } else { "yes" });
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
    has_read_cache(target) && (kernel.string_attribute(READS_BACK)).is_some_and(|it| it == "yes")
}

/// If [`resolve`] will leave `kernel` the need: the accesses that cause it, and the way out.
pub(crate) fn advice(target: &Target, module: &Module<'_>, kernel: Function) -> Option<String> {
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

/// The values to keep in registers, or why that is not enough.
fn plan(
    target: &Target,
    module: &Module<'_>,
    kernel: Function,
    accesses: &KernelAccesses,
) -> Result<Vec<RecentWrite>, Box<Hazard>> {
    let pairs = hazards::of(target, kernel, Layout::of(module), accesses)?;
    // More branches would be more ways for LLVM's back end to crash.
    let can_forward = target.backend.record().forwards_stores && forward::is_cheap(&pairs);
    let unserved = pairs.iter().filter(|_| !can_forward);
    // `restrict` does not help a pair within one buffer, so such a one is named first.
    match unserved.min_by_key(|it| it.write.parameter != it.read.parameter) {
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
