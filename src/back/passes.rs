//! The names of the passes, and what happens after each: printing on request, and in debug builds
//! verification.

use std::fmt::Display;

use crate::back::ir::error::CodegenError;
use crate::back::ir::verify::{verify, verify_block_order};
use crate::back::ir::{FunctionIr, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pass {
    Translate,
    Gvn,
    MergeAccesses,
    Isel,
    Dce,
    Combine,
    InsertWaits,
    Structurize,
    Constraints,
    Sink,
    Spill,
    Schedule,
    ExecMask,
    /// On TeraScale it schedules too.
    Regalloc,
}

impl Pass {
    /// Each target runs some of them.
    pub const ALL: [Pass; 14] = [
        Pass::Translate,
        Pass::Gvn,
        Pass::MergeAccesses,
        Pass::Isel,
        Pass::Dce,
        Pass::Combine,
        Pass::InsertWaits,
        Pass::Structurize,
        Pass::Constraints,
        Pass::Sink,
        Pass::Spill,
        Pass::Schedule,
        Pass::ExecMask,
        Pass::Regalloc,
    ];

    /// What users call it when they ask for its listing.
    pub fn name(self) -> &'static str {
        match self {
            Pass::Translate => "translate",
            Pass::Gvn => "gvn",
            Pass::MergeAccesses => "merge-accesses",
            Pass::Schedule => "schedule",
            Pass::ExecMask => "exec-mask",
            Pass::Isel => "isel",
            Pass::Dce => "dce",
            Pass::Combine => "combine",
            Pass::InsertWaits => "insert-waits",
            Pass::Structurize => "structurize-cfg",
            Pass::Constraints => "constraints",
            Pass::Sink => "sink",
            Pass::Spill => "spill",
            Pass::Regalloc => "regalloc",
        }
    }
}

/// Watches the passes over one kernel.
#[derive(Default)]
pub(crate) struct Instrumentation {
    pub print_after: Vec<Pass>,
    /// One for each run of those passes. A pass runs again when registers prove too few.
    pub listings: Vec<(Pass, String)>,
}

impl Instrumentation {
    /// Call this after each pass that changes the IR.
    pub(super) fn after<K: Kind>(
        &mut self,
        pass: Pass,
        kernel: &FunctionIr<K>,
    ) -> Result<(), CodegenError> {
        self.print(pass, kernel);
        if cfg!(debug_assertions) {
            let invalid = |reason| CodegenError::InvalidIr {
                pass: pass.name(),
                reason,
            };
            verify(kernel).map_err(invalid)?;
            if !matches!(pass, Pass::Translate | Pass::Isel) {
                verify_block_order(kernel).map_err(invalid)?;
            }
        }
        Ok(())
    }

    pub(super) fn print(&mut self, pass: Pass, result: &dyn Display) {
        if self.print_after.contains(&pass) {
            self.listings.push((pass, result.to_string()));
        }
    }
}
