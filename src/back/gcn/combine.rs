//! Simplifies generic instructions by what their users need of them, which the builder could not know.

use std::mem;

use cranelift_entity::SecondaryMap;

use super::generic::{Generic, GenericIr, Inst};
use crate::back::ir::Operand::{self, Constant};
use crate::back::ir::{VReg, dce};
use crate::back::isel::Op::{self, *};
use crate::back::isel::ZERO;

pub(super) fn combine(function: &mut GenericIr) {
    let mut replacements = SecondaryMap::with_capacity(function.vreg_count);
    drop_unneeded_bits(function, &mut replacements);
    function.replace_uses(&replacements);
    dce::remove_unused_values(function);
    extend_in_loads(function);
}

/// Walks backwards, noting how many low bits of each value are needed.
fn drop_unneeded_bits(
    function: &mut GenericIr,
    replacements: &mut SecondaryMap<VReg, Option<Operand>>,
) {
    let mut needed = SecondaryMap::<VReg, u32>::with_capacity(function.vreg_count);
    for block in function.blocks.values_mut().rev() {
        block
            .terminator_uses()
            .for_each(|it| needed[it] = u32::BITS);
        for inst in block.insts.iter_mut().rev() {
            narrow(inst, |it| needed[it] > 0);
            let bits = inst.results.iter().map(|&it| needed[it]).max().unwrap_or(0);
            if let (Generic::Op(And), [value, mask]) = (inst.kind, &inst.inputs[..])
                && mask
                    .operand
                    .constant()
                    .is_some_and(|it| it.trailing_ones() >= bits)
            {
                replacements[inst.results[0]] = Some(value.operand);
            }
            for (index, input) in inst
                .inputs
                .iter()
                .enumerate()
                .filter(|_| bits > 0 || inst.has_effect())
            {
                if let Some(vreg) = input.operand.vreg() {
                    needed[vreg] = needed[vreg].max(needed_of_input(inst, index, bits).max(1));
                }
            }
        }
    }
}

fn needed_of_input(inst: &Inst, index: usize, bits: u32) -> u32 {
    let constant = |index: usize| inst.inputs.get(index).and_then(|it| it.operand.constant());
    match (inst.kind, index, constant(1), constant(2)) {
        (Generic::Op(And), _, Some(mask), _) => bits.min(u32::BITS - mask.leading_zeros()),
        (Generic::Op(Add | Sub | Mul | UMul24 | And | Or | Xor), ..)
        | (Generic::Op(IfZero), 1.., ..) => bits,
        (Generic::Op(Shl), 0, count, _) => bits.saturating_sub(count.unwrap_or(0) % 32),
        (Generic::Op(Shl | LShr | AShr), 1, ..) | (Generic::Op(AlignBit), 2, ..) => 5,
        (Generic::Op(UBfe | SBfe), 0, Some(first), Some(count)) => {
            (first % 32 + count % 32).min(32)
        }
        (Generic::Op(HalfToFloat), ..) => 16,
        (Generic::Wide(Shl | LShr | AShr), 2, ..) => 6,
        (Generic::Store(it), ..) if index >= it.memory.space.address_words() => {
            (8 * u32::from(it.bytes)).min(32)
        }
        _ => u32::BITS,
    }
}

/// Replaces an instruction on several words with one on a word, if only one of its results is used.
fn narrow(inst: &mut Inst, is_used: impl Fn(VReg) -> bool) {
    let mut used = (0..inst.results.len()).filter(|&it| is_used(inst.results[it]));
    let (Some(word), None) = (used.next(), used.next()) else {
        return;
    };
    let input = |index: usize| inst.inputs.get(index).map_or(ZERO, |it| it.operand);
    let (low, high, count) = (input(0), input(1), input(2));
    let (op, sources): (Op, [Operand; 3]) = match (inst.kind, word, count) {
        (Generic::Offset, 0, _) => (Add, [low, count, ZERO]),
        (Generic::Wide(op @ (Add | Sub)), 0, _) => (op, [low, input(inst.results.len()), ZERO]),
        (Generic::Wide(Shl), 0, Constant(_)) => (Shl, [low, count, ZERO]),
        (Generic::Wide(Shl), _, Constant(count)) => (AlignBit, [high, low, (32 - count).into()]),
        (Generic::Wide(LShr | AShr), 0, Constant(_)) => (AlignBit, [high, low, count]),
        (Generic::Wide(op @ (LShr | AShr)), _, Constant(_)) => (op, [high, count, ZERO]),
        _ => return,
    };
    *inst = Inst {
        line: inst.line,
        ..Inst::new(
            Generic::Op(op),
            &sources[..op.arity()],
            &[inst.results[word]],
        )
    };
}

/// Has a load of a byte or a short extend its sign, if that is all that is done with it.
fn extend_in_loads(function: &mut GenericIr) {
    let uses = function.use_counts();
    let mut loads = SecondaryMap::<VReg, Option<_>>::new();
    for block in function.blocks.keys() {
        for inst in mem::take(&mut function.blocks[block].insts) {
            let place = (block, function.blocks[block].insts.len());
            match (inst.kind, &inst.inputs[..]) {
                (Generic::Load(it), _) if it.bytes < 4 => loads[inst.results[0]] = Some(place),
                (Generic::Op(SBfe), [value, first, count]) if first.operand == ZERO => {
                    let only = value.operand.vreg().filter(|&it| uses[it] == 1);
                    let load = only
                        .and_then(|it| loads[it])
                        .map(|it| &mut function.blocks[it.0].insts[it.1]);
                    if let Some(Inst {
                        kind: Generic::Load(access),
                        results,
                        ..
                    }) = load
                        && count.operand == Constant(8 * u32::from(access.bytes))
                    {
                        (access.is_signed, results[0]) = (true, inst.results[0]);
                        continue;
                    }
                }
                _ => {}
            }
            function.blocks[block].insts.push(inst);
        }
    }
}
