//! The stages that run each time one of LLVM's back ends does.

use super::gcn::{
    self, callee_saves, carries, fract, indices, literals, loop_spills, shared_headers,
    structurize, temporal_divergence, unaligned, vectors, wide_loads,
};
use super::r600::{self, arrays};
use super::{entry, local_arguments, sections};
use crate::description::device::Errata;
use crate::llvm::CallGraph;
use crate::transforms::launch::stack;
use crate::transforms::stage::When::{Always, Suffers};
use crate::transforms::stage::Work::{Edit, EditFor, Try};
use crate::transforms::stage::{Stage, stage};
use crate::transforms::target::Target;

/// The faults for which GCN's back end is run in two halves.
pub(super) const TWO_HALVES: Errata = Errata::MERGED_CARRIES
    .union(Errata::UNCHECKED_INDICES)
    .union(Errata::UNALIGNED_LOADS)
    .union(Errata::VECTOR_SIGN_MASKS)
    .union(Errata::DEAD_LANES)
    .union(Errata::IRREDUCIBLE_PHIS)
    .union(Errata::HOISTED_PHI_VALUES)
    .union(Errata::TEMPORAL_DIVERGENCE)
    .union(Errata::SHARED_HEADERS)
    .union(Errata::LOOP_SPILLS)
    .union(Errata::RELOADED_PARTS)
    .union(Errata::NEGATIVE_OFFSETS)
    .union(Errata::UNSAVED_REGISTERS)
    .union(Errata::WIDE_LITERALS);

/// Some of these depend on figures from an earlier run; see `finalize`.
#[rustfmt::skip]
pub(crate) const BEFORE_BACK_END: &[Stage<Target>] = &[
    stage("address-words",      Suffers(Errata::ATOMIC_ADDRESS),       Edit(r600::atomics::address_words)),
    stage("keep-atomics",       Suffers(Errata::IDEMPOTENT_ATOMICS),   Edit(gcn::atomics::keep_idempotent)),
    stage("roll-copies",        Suffers(Errata::UNALIGNED_LOADS),      Try(gcn::copies::roll_unaligned)),
    stage("round-halves",       Suffers(Errata::UNROUNDED_HALVES),     Edit(gcn::halves::round_results)),
    stage("hide-fractions",     Suffers(Errata::INFINITE_FRACTIONS),   Edit(fract::hide_fractions)),
    stage("end-kernels",        Always,                                Edit(entry::end_each_kernel)),
    stage("private-arrays",     Suffers(Errata::SHARED_ARRAYS),        Try(entry::keep_arrays_private)),
    stage("keep-arrays",        Suffers(Errata::PROMOTED_ARRAYS),      EditFor(arrays::keep_as_arrays)),
    stage("reserve-stack",      Suffers(Errata::FIXED_STACK),          EditFor(|target, module| stack::reserve(target, module, &CallGraph::new(module)))),
    stage("describe",           Always,                                Try(sections::embed_description)),
    stage("shift-locals",       Suffers(Errata::LOCAL_ARGUMENTS),      Edit(local_arguments::shift_local_pointers)),
    stage("align-locals",       Suffers(Errata::LOCAL_POINTERS),       EditFor(local_arguments::align_local_pointers)),
];

/// These run within GCN's back end, between its passes over IR and instruction selection.
#[rustfmt::skip]
pub(crate) const BEFORE_SELECTION: &[Stage<Target>] = &[
    stage("expand-carries",     Suffers(Errata::MERGED_CARRIES),       Edit(carries::expand_overflow_intrinsics)),
    stage("clamp-indices",      Suffers(Errata::UNCHECKED_INDICES),    Edit(indices::clamp)),
    stage("split-loads",        Suffers(Errata::UNALIGNED_LOADS),      Edit(unaligned::split_loads)),
    stage("narrow-loads",       Suffers(Errata::RELOADED_PARTS),       Edit(wide_loads::narrow)),
    stage("split-masks",        Suffers(Errata::VECTOR_SIGN_MASKS),    Edit(vectors::split_masks)),
    stage("rebuild-vectors",    Suffers(Errata::DEAD_LANES),           Edit(vectors::rebuild_written)),
    stage("structurize",        Suffers(TWO_HALVES),                   Try(structurize::run)),
    stage("separate-loops",     Suffers(Errata::SHARED_HEADERS),       Edit(shared_headers::separate)),
    stage("define-loop-values", Suffers(Errata::LOOP_SPILLS),          Try(loop_spills::define_on_entry)),
    stage("copy-loop-values",   Suffers(Errata::TEMPORAL_DIVERGENCE),  Try(temporal_divergence::copy_escaping_values)),
    stage("save-registers",     Suffers(Errata::UNSAVED_REGISTERS),    Edit(callee_saves::require)),
    stage("hide-literals",      Suffers(Errata::WIDE_LITERALS),        Edit(literals::hide_high_words)),
    stage("hide-offsets",       Suffers(Errata::NEGATIVE_OFFSETS),     Edit(literals::hide_offsets)),
];
