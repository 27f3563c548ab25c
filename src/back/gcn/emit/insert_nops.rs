//! Inserts `s_nop` for the hazards of td/isa/gcn/hazards.td.

use super::body::{Body, scalar};
use crate::isa::gcn::Operand;
use crate::isa::gcn::timing::Rules;
use crate::isa::gcn::timing::dataflow::solve;
use crate::isa::gcn::timing::effects::Effects;
use crate::isa::gcn::timing::hazards::RecentWrites;
use crate::isa::generated::gcn_forms::Op;

pub(super) fn run(body: &mut Body) {
    let (insts, mut wait_states) = (&body.insts, vec![0; body.insts.len()]);
    let transfer = |index: usize, state: &mut RecentWrites| {
        let effects = Effects::of(&insts[index].instruction, Rules::Guarded);
        let mut missing = state.shortfall(&effects).map_or(0, |it| it.missing);
        if insts[index].needs_quiet() {
            // The jump is a wait state itself.
            missing = missing.max(state.until_safe().saturating_sub(1));
        }
        if missing > 0 {
            state.pass(missing);
        }
        state.issue(&effects);
        wait_states[index] = missing;
    };
    let entry = RecentWrites::at_entry(Rules::Guarded);
    solve(insts, entry, Rules::Guarded, transfer);
    if wait_states.iter().all(|it| *it == 0) {
        return;
    }
    let encoding = body.encoding;
    body.rewrite(|index, inst, insts| {
        if let Some(more) = wait_states[index].checked_sub(1) {
            let operand = Operand::Immediate(more.into());
            insts.push(inst.companion(scalar(encoding, Op::SNop, &[operand])));
        }
        insts.push(inst);
    });
}
