//! Peephole optimisations on the final instructions: of branches, of moves, and of repeated comparisons.

use super::emit::Reference;
use super::expand::{EXEC, Item, Unencoded};
use crate::back::ir::SourceLine;
use crate::isa::gcn::Operand;
use crate::isa::generated::gcn_forms::Op::{self, *};

/// Up to this many instructions are run with no lanes rather than jumped over.
const MAX_UNSKIPPED: usize = 10;

type Items = Vec<(Item, SourceLine)>;

pub(super) fn optimize(mut items: Items) -> Items {
    thread_jumps(&mut items);
    let items = drop_branches(items);
    let mut result = Items::with_capacity(items.len());
    // What `scc` is known to hold: this comparison's result.
    let mut compared: Option<Unencoded> = None;
    for (mut item, line) in items {
        match &mut item {
            Item::Inst(inst) if is_comparison(inst.op) => {
                if compared
                    .as_ref()
                    .is_some_and(|it| (it.op, &it.operands) == (inst.op, &inst.operands))
                    || is_known_by_result(&result, inst)
                {
                    continue;
                }
                compared = Some(inst.clone());
            }
            Item::Inst(inst) => {
                compared.take_if(|it| !keeps_scc(inst.op) || overwrites_operand(inst, it));
                if let Some((Item::Inst(earlier), _)) = result.last_mut()
                    && pair_up(earlier, inst)
                {
                    continue;
                }
            }
            _ => compared = None,
        }
        result.push((item, line));
    }
    result.iter_mut().for_each(|it| shorten(&mut it.0));
    result
}

fn target_of(item: &Item) -> Option<(Op, usize)> {
    match item {
        Item::Inst(Unencoded {
            op,
            reference: Some(Reference::Block(label)),
            ..
        }) => Some((*op, *label)),
        _ => None,
    }
}

fn label_positions(items: &Items) -> Vec<usize> {
    let mut positions = Vec::new();
    for (position, item) in items.iter().enumerate() {
        if let Item::Label(label) = item.0 {
            positions.resize(positions.len().max(label + 1), 0);
            positions[label] = position;
        }
    }
    positions
}

/// Leads a branch past the jumps that it would take next, and replaces a jump to the end with the end.
fn thread_jumps(items: &mut Items) {
    let positions = label_positions(items);
    for position in (0..items.len()).rev() {
        let Some((op, label)) = target_of(&items[position].0) else {
            continue;
        };
        let mut there = items[positions[label]..].iter().take(16).map(|it| &it.0);
        let Some(Item::Inst(next)) = there.find(|it| !matches!(it, Item::Label(_))).cloned() else {
            continue;
        };
        match &mut items[position].0 {
            Item::Inst(inst) if next.op == SBranch => inst.reference = next.reference,
            Item::Inst(inst)
                if next.op == SEndpgm && op == SBranch && positions[label] > position + 1 =>
            {
                *inst = next
            }
            _ => {}
        }
    }
}

/// Drops unreachable jumps, branches to the next instruction or over a few harmless ones, and then the labels
/// that nothing leads to.
fn drop_branches(items: Items) -> Items {
    let mut is_targeted = vec![false; label_positions(&items).len()];
    items
        .iter()
        .filter_map(|it| target_of(&it.0))
        .for_each(|it| is_targeted[it.1] = true);
    // Backwards, so that what a branch jumps over is final.
    let mut kept = Items::with_capacity(items.len());
    let mut items = items.into_iter().rev().peekable();
    while let Some((item, line)) = items.next() {
        let skipped = |label: usize| {
            let rest = kept.iter().rev().map(|it| &it.0).take(4 * MAX_UNSKIPPED);
            let count = rest
                .clone()
                .position(|it| matches!(it, Item::Label(found) if *found == label))?;
            Some(Vec::from_iter(
                rest.take(count).filter(|it| !matches!(it, Item::Label(_))),
            ))
        };
        let is_needless = match (&item, target_of(&item)) {
            (Item::Label(label), _) => !is_targeted[*label],
            (_, Some((op, label))) => skipped(label).is_some_and(|it| {
                it.is_empty()
                    || op == SCbranchExecz
                        && it.len() <= MAX_UNSKIPPED
                        && it.into_iter().all(is_harmless)
            }),
            _ => false,
        };
        let is_unreachable = target_of(&item).is_some()
            && matches!(
                items.peek(),
                Some((Item::Inst(Unencoded { op: SBranch, .. }), _))
            );
        if !is_needless && !is_unreachable {
            kept.push((item, line));
        }
    }
    kept.reverse();
    is_targeted.fill(false);
    kept.iter()
        .filter_map(|it| target_of(&it.0))
        .for_each(|it| is_targeted[it.1] = true);
    kept.retain(|it| !matches!(it.0, Item::Label(label) if !is_targeted[label]));
    kept
}

/// Whether an instruction takes little time and has no effect, if no lane is active. One that sets `exec`
/// would wake lanes.
fn is_harmless(item: &Item) -> bool {
    let Item::Inst(inst) = item else { return false };
    let is_arithmetic = matches!(
        inst.op.form().info().format,
        "VOP1" | "VOP2" | "VOP3" | "VOPC" | "SOP2" | "SOPC"
    ) || matches!(inst.op, SMovB32 | SMovB64);
    is_arithmetic
        && inst.operands.first() != Some(&EXEC)
        && !matches!(inst.op, VReadlaneB32 | VWritelaneB32 | VReadfirstlaneB32)
}

fn is_comparison(op: Op) -> bool {
    op.form().info().format == "SOPC"
}

fn keeps_scc(op: Op) -> bool {
    matches!(op, SMovB32 | SMovB64 | SCselectB32 | SCselectB64 | SMulI32)
        || op.form().info().format.starts_with('V')
}

fn scalars(operand: Operand) -> Option<std::ops::Range<u8>> {
    match operand {
        Operand::Scalar { first, count } => Some(first..first + count),
        // The halves of `vcc` are not told apart.
        Operand::Special(_) => Some(u8::MAX - 1..u8::MAX),
        _ => None,
    }
}

fn overlap(a: Operand, b: Operand) -> bool {
    scalars(a)
        .zip(scalars(b))
        .is_some_and(|(a, b)| a.start < b.end && b.start < a.end)
}

fn overwrites_operand(inst: &Unencoded, comparison: &Unencoded) -> bool {
    let mut results = inst.operands.iter().take(inst.op.result_types().count());
    results.any(|&result| comparison.operands.iter().any(|&it| overlap(result, it)))
}

/// Whether `comparison` asks if the last result is not 0, which its instruction has left in `scc`.
fn is_known_by_result(items: &Items, comparison: &Unencoded) -> bool {
    let Some((Item::Inst(last), _)) = items.last() else {
        return false;
    };
    let sets_scc = matches!(
        last.op,
        SAndB32
            | SOrB32
            | SXorB32
            | SAndn2B32
            | SOrn2B32
            | SXnorB32
            | SNotB32
            | SLshlB32
            | SLshrB32
            | SBfeU32
    ) || last.op == SCselectB32
        && matches!(
            last.operands[1..],
            [Operand::Integer(1 | -1), Operand::Integer(0)]
        );
    sets_scc
        && comparison.op == SCmpLgU32
        && comparison.operands[..] == [last.operands[0], Operand::Integer(0)]
}

/// Makes `first` a move of two words, if it moves one and `second` the other.
fn pair_up(first: &mut Unencoded, second: &Unencoded) -> bool {
    if (first.op, second.op) != (SMovB32, SMovB32) {
        return false;
    }
    let is_reversed = matches!(first.operands[0], Operand::Scalar { first, .. } if first % 2 == 1);
    let joined = |(&a, &b): (&Operand, &Operand)| match if is_reversed { (b, a) } else { (a, b) } {
        (Operand::Scalar { first, .. }, high)
            if first % 2 == 0 && high == Operand::scalar(first + 1) =>
        {
            Some(Operand::Scalar { first, count: 2 })
        }
        (low @ Operand::Integer(value), high) if high == Operand::Integer(value >> 7) => Some(low),
        _ => None,
    };
    let Some(operands) = first
        .operands
        .iter()
        .zip(&second.operands)
        .map(joined)
        .collect()
    else {
        return false;
    };
    (first.op, first.operands) = (SMovB64, operands);
    true
}

fn shorten(item: &mut Item) {
    if let Item::Inst(Unencoded {
        op: op @ SMovB32,
        operands,
        ..
    }) = item
        && let Operand::Literal(bits) = operands[1]
        && let Ok(short) = i16::try_from(bits.cast_signed())
    {
        (*op, operands[1]) = (SMovkI32, Operand::Immediate(short.cast_unsigned()));
    }
}
