//! Keeps the time of LLVM's optimiser near to linear in the size of the program. Its passes cannot be
//! configured through the C API, so this prepares the module instead.

use std::collections::{HashMap, HashSet};

use inkwell::module::Module;

use super::late_inlining;
use super::optimizer::Optimizer;
use crate::common::diagnostic::Error;
use crate::common::program::{Backend, OptLevel};
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Builder, CallGraph, Function, ModuleExt, Opcode, Value};

/// Up to this depth of calls, the inliner keeps its own order.
const MAX_BOTTOM_UP_DEPTH: usize = 24;

/// The most loops that may follow each other with no write between them.
const MAX_LOOPS_WITHOUT_WRITES: usize = 32;

/// Both vectorisers skip a function with this attribute.
const NO_VECTORS: &str = "noimplicitfloat";

/// An intrinsic that counts as a write, but changes nothing that a program can read.
const DUMMY_WRITE: &str = "sideeffect";

/// Prepares the module for `passes`, has `run` run them, and then removes what was added.
pub(super) fn bounded(
    target: &Optimizer,
    module: &Module<'_>,
    passes: &str,
    run: impl Fn(&str) -> Result<(), Error>,
) -> Result<(), Error> {
    let graph = CallGraph::new(module);
    let is_optimized = target.settings.opt_level != OptLevel::O0;
    let has_dummy_writes = is_optimized && separate_loops(&graph);
    let inlines_late = is_optimized && late_inlining::defer(target, &graph)?;
    inline_chains_top_down(&graph, is_optimized);
    // The direct back end splits vectors again, and merges loads and stores itself.
    let skips_vectorizers = target.settings.backend != Some(Backend::Llvm);
    if skips_vectorizers {
        (module.definitions().iter()).for_each(|it| it.add_attribute(NO_VECTORS));
    }

    run(passes)?;
    if inlines_late {
        let graph = CallGraph::new(module);
        late_inlining::resume(target, module, &graph)?;
        inline_chains_top_down(&graph, is_optimized);
        run(late_inlining::PASSES)?;
    }

    if skips_vectorizers {
        (module.definitions().iter()).for_each(|it| it.remove_attribute(NO_VECTORS));
    }
    if has_dummy_writes {
        let calls = module.intrinsic_calls().into_iter();
        calls
            .filter(|(name, _)| name == DUMMY_WRITE)
            .for_each(|(_, call)| call.erase());
    }
    Ok(())
}

/// For each load that LICM hoists, MemorySSA walks back to the last write, at a cost that is quadratic
/// in the loops on the way. This adds dummy writes to end those walks, and says whether it added any.
fn separate_loops(graph: &CallGraph) -> bool {
    let (mut loops_at_exit, mut has_added) = (HashMap::new(), false);
    for function in graph.bottom_up() {
        let (mut loops, mut earlier) = (0, HashSet::new());
        for block in function.blocks() {
            for instruction in block.instructions() {
                if writes_shared_memory(instruction) {
                    loops = 0;
                } else if loops >= MAX_LOOPS_WITHOUT_WRITES && may_follow_a_write(instruction) {
                    Builder::before(instruction).intrinsic(DUMMY_WRITE, &[], &[]);
                    (loops, has_added) = (0, true);
                }
                let callee = instruction
                    .callee()
                    .filter(|it| !it.has_attribute("noinline"));
                loops += callee.and_then(|it| loops_at_exit.get(&it)).unwrap_or(&0);
            }
            earlier.insert(block);
            loops += usize::from(block.successors().iter().any(|it| earlier.contains(it)));
        }
        loops_at_exit.insert(function, loops);
    }
    has_added
}

/// Phis must come first, and a `ret` may have to follow its tail call at once.
fn may_follow_a_write(instruction: Value) -> bool {
    !instruction.is_a(Opcode::LLVMPHI) && !instruction.is_a(Opcode::LLVMRet)
}

/// Writes to private memory do not count, since most become registers.
fn writes_shared_memory(instruction: Value) -> bool {
    let shared = [AddressSpace::Global, AddressSpace::Local].map(llvm::space);
    (instruction.accesses().iter()).any(|it| it.writes && shared.contains(&it.space()))
}

/// Inlining a chain of calls from the bottom copies its end once for each link. `always-inline` takes
/// the functions in the module's order, so this puts callers first. It invalidates `graph`.
fn inline_chains_top_down(graph: &CallGraph, is_optimized: bool) {
    let (order, mut depths) = (graph.bottom_up(), HashMap::<Function, usize>::new());
    for &function in &order {
        let below = graph.callees(function).iter().map(|it| depths[it]).max();
        depths.insert(function, below.map_or(0, |it| it + 1));
    }
    for &function in order.iter().rev() {
        if depths[&function] <= MAX_BOTTOM_UP_DEPTH || !function.is_internal() {
            continue;
        }
        // The ordinary inliner would take such a function too.
        if is_optimized && function.users().len() == 1 && !function.has_attribute("noinline") {
            function.add_attribute("alwaysinline");
        }
        if function.has_attribute("alwaysinline") {
            function.move_last();
        }
    }
}
