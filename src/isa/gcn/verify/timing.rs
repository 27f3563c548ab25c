//! The rules `missing-wait` and `hazard`.

use alloc::vec::Vec;
use core::fmt;

use crate::description::device::Encoding;
use crate::isa::finding::Findings;
use crate::isa::gcn::instruction::Instruction;
use crate::isa::gcn::listing::WordSet;
use crate::isa::gcn::timing::Rules;
use crate::isa::gcn::timing::dataflow::{Node, State, solve};
use crate::isa::gcn::timing::effects::Effects;
use crate::isa::gcn::timing::hazards::{Cause, RecentWrites, Shortfall};
use crate::isa::gcn::timing::waits::InFlight;

#[derive(Clone, Default)]
struct Timing(InFlight, RecentWrites);

impl State for Timing {
    fn join(&mut self, other: &Self) -> bool {
        self.0.join(&other.0) | self.1.join(&other.1)
    }

    fn forget_excess(&mut self) {
        self.0.forget_excess();
        self.1.forget_excess();
    }
}

/// Nothing is taken to be pending at the start, or where only an indirect jump leads.
pub(super) fn check(encoding: Encoding, code: &[u8], reached: &WordSet, findings: &mut Findings) {
    let nodes = flow_graph(encoding, code, reached);
    let mut reported = [WordSet::new(code), WordSet::new(code)];
    let transfer = |index: usize, Timing(accesses, writes): &mut Timing| {
        let (instruction, offset) = (&nodes[index].instruction, nodes[index].note);
        let mut report = |is_hazard: bool, message: fmt::Arguments| {
            let (rule, seen) = (usize::from(is_hazard), &mut reported);
            if !seen[rule].contains(offset) {
                seen[rule].insert(offset);
                let message = format_args!("`{instruction}` {message}");
                findings.report(offset, ["missing-wait", "hazard"][rule], message);
            }
        };
        // Each goes on as if the code were mended, so that one mistake is one finding.
        let effects = Effects::of(instruction, Rules::Required);
        if let Some((wait, conflict)) = accesses.needed(&effects) {
            let (name, mend) = (conflict.registers, wait.instruction(encoding));
            let (this, other) = match conflict.is_source {
                true => ("overwrites", "a store or an export may still read"),
                false => ("uses", "a load may still write"),
            };
            let message = format_args!("{this} {name}, which {other}; put `{mend}` before it");
            report(false, message);
            accesses.wait(wait);
        }
        if accesses.reads_stale_vccz(&effects) {
            let message = format_args!(
                "tests `vccz`, which a scalar load or a write of half of `vcc` may have left wrong; \
                 put `s_waitcnt lgkmcnt(0)` and `s_mov_b64 vcc, vcc` before it"
            );
            report(true, message);
            accesses.wait(accesses.needed_for_vccz());
            accesses.repair_vccz();
        }
        if let Some(shortfall) = writes.shortfall(&effects) {
            report(true, format_args!("{shortfall}"));
            writes.pass(shortfall.missing);
        }
        accesses.issue(&effects);
        writes.issue(&effects);
    };
    solve(&nodes, Timing::default(), Rules::Required, transfer);
}

/// The instructions that are reached, each with its offset.
fn flow_graph(encoding: Encoding, code: &[u8], reached: &WordSet) -> Vec<Node<usize>> {
    let mut nodes: Vec<Node<usize>> = Vec::new();
    let offsets = (0..code.len()).step_by(4);
    for offset in offsets.filter(|it| reached.contains(*it)) {
        let Ok(instruction) = Instruction::decode(encoding, &code[offset..]) else {
            continue;
        };
        if let Some(last) = nodes.last_mut() {
            last.falls_through &= last.note + last.instruction.size() == offset;
        }
        nodes.push(Node {
            instruction,
            target: None,
            falls_through: instruction.form.flow.falls_through(),
            note: offset,
        });
    }
    for index in 0..nodes.len() {
        let target = nodes[index].instruction.target(nodes[index].note);
        let find = |target| {
            nodes
                .binary_search_by_key(&target, |it| it.note as i64)
                .ok()
        };
        nodes[index].target = target.and_then(find).map(|it| it as u32);
    }
    nodes
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, needed) = (self.registers, self.needed);
        let plural = if needed == 1 { "" } else { "s" };
        write!(f, "needs {needed} wait state{plural} after ")?;
        match self.cause {
            Cause::VectorWrite | Cause::Interpolation => {
                write!(f, "a vector instruction writes {name}")
            }
            Cause::ScalarWrite => write!(f, "a scalar instruction writes {name}"),
            Cause::WideStore => write!(f, "a wide store of {name}"),
            Cause::Setreg | Cause::Vskip => f.write_str("its hardware register is set"),
        }?;
        let (passed, operand) = (needed - self.missing, self.missing - 1);
        write!(f, ", and has {passed}; put `s_nop {operand}` before it")
    }
}
