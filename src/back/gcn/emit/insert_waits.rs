//! Inserts `s_waitcnt`, as late and as loose as the registers allow. It also repairs `vccz`, since that
//! needs a wait for the scalar loads.

use super::body::{Body, BodyInst, scalar};
use crate::isa::gcn::form::Unit;
use crate::isa::gcn::timing::Rules;
use crate::isa::gcn::timing::dataflow::solve;
use crate::isa::gcn::timing::effects::Effects;
use crate::isa::gcn::timing::waits::{Counter, InFlight, Wait};
use crate::isa::gcn::{Operand, Special};
use crate::isa::generated::gcn_forms::Op;

/// How many instructions of a loop are searched for uses of what was loaded before it.
const HOISTING_WINDOW: usize = 128;

/// What goes before an instruction.
#[derive(Clone, Copy)]
struct Insertion {
    wait: Wait,
    repairs_vccz: bool,
}

pub(super) fn run(body: &mut Body) {
    let loop_lengths = add_preheaders(body);
    let nothing = Insertion {
        wait: Wait::NONE,
        repairs_vccz: false,
    };
    let (insts, mut insertions) = (&body.insts, vec![nothing; body.insts.len()]);
    let transfer = |index: usize, state: &mut InFlight| {
        let effects = Effects::of(&insts[index].instruction, Rules::Guarded);
        let repairs_vccz = state.reads_stale_vccz(&effects);
        let mut wait = needed(&insts[index], &effects, state);
        if repairs_vccz {
            wait = wait.and(state.needed_for_vccz());
        }
        // A wait in the loop would run on every trip.
        if state.has_pending_registers() {
            for inst in &insts[index + 1..][..loop_lengths[index].into()] {
                let needed = state.needed(&Effects::of(&inst.instruction, Rules::Guarded));
                wait = needed.map_or(wait, |it| wait.and(it.0));
            }
        }
        if wait != Wait::NONE {
            state.wait(wait);
        }
        if repairs_vccz {
            state.repair_vccz();
        }
        if !is_soft_wait(&insts[index]) {
            state.issue(&effects);
        }
        insertions[index] = Insertion { wait, repairs_vccz };
    };
    let entry = InFlight::at_entry(Rules::Guarded);
    solve(insts, entry, Rules::Guarded, transfer);
    apply(body, &insertions);
}

/// Such a wait is replaced by what is needed of it.
fn is_soft_wait(inst: &BodyInst) -> bool {
    inst.op() == Op::SWaitcnt && !inst.note.is_inline
}

fn needed(inst: &BodyInst, effects: &Effects, state: &InFlight) -> Wait {
    let asked = match inst.op() {
        _ if is_soft_wait(inst) => Wait::decode(effects.immediate()),
        // A barrier does not wait for accesses on these chips, so LLVM does.
        Op::SBarrier => Wait::ALL,
        _ if inst.needs_quiet() => Wait::ALL,
        // An invalidation must not overtake a load, which would fill the cache again.
        _ if effects.unit == Unit::Buffer && effects.reads.is_empty() => Wait::on(Counter::Vm, 0),
        _ => return state.needed(effects).map_or(Wait::NONE, |it| it.0),
    };
    state.loosen(asked)
}

/// Puts an idle soft wait before each loop, on all the edges that enter it from above. Returns, for each
/// of those, how many instructions to search after it, and 0 for any other instruction.
fn add_preheaders(body: &mut Body) -> Vec<u8> {
    let mut lengths = vec![0; body.insts.len()];
    for (index, inst) in body.insts.iter().enumerate() {
        if let Some(header) = inst.target.map(|it| it as usize).filter(|it| *it <= index) {
            lengths[header] = (index + 1 - header).min(HOISTING_WINDOW) as u8;
        }
    }
    if lengths.iter().all(|it| *it == 0) {
        return lengths;
    }
    let (idle, mut moved_lengths) = (Wait::NONE.instruction(body.encoding), Vec::new());
    body.rewrite(|index, inst, insts| {
        if lengths[index] != 0 {
            insts.push(inst.companion(idle));
            moved_lengths.push(lengths[index]);
        }
        insts.push(inst);
        moved_lengths.push(0);
    });
    for (index, inst) in (0..).zip(&mut body.insts) {
        if let Some(target) = inst.target.as_mut().filter(|it| **it < index) {
            *target += 1;
        }
    }
    moved_lengths
}

fn apply(body: &mut Body, insertions: &[Insertion]) {
    let mut is_target = vec![false; body.insts.len() + 1];
    for target in body.insts.iter().filter_map(|it| it.target) {
        is_target[target as usize] = true;
    }
    let (encoding, vcc) = (body.encoding, Operand::Special(Special::Vcc));
    // The last instruction so far, if it is a wait of ours that no branch bypasses.
    let mut open = None;
    body.rewrite(|index, inst, insts| {
        let Insertion {
            mut wait,
            repairs_vccz,
        } = insertions[index];
        open = open.filter(|_| !is_target[index]);
        if wait != Wait::NONE {
            if let Some(earlier) = open {
                wait = wait.and(earlier);
                insts.pop();
            }
            insts.push(inst.companion(wait.instruction(encoding)));
            open = Some(wait);
        }
        if repairs_vccz {
            insts.push(inst.companion(scalar(encoding, Op::SMovB64, &[vcc, vcc])));
        }
        if !is_soft_wait(&inst) {
            insts.push(inst);
            open = None;
        }
    });
}
