//! Finds null checks of buffers. These go wrong where the driver passes the first buffer's address as 0.

use std::collections::{HashMap, HashSet};

use crate::description::abi::{ArgumentKind, ArgumentLayout};
use crate::description::layout::AddressSpace::{self, Constant, Generic, Global, Private};
use crate::llvm::{self, Block, Function, Layout, Opcode, Predicate, Value};
use crate::transforms::provenance::{Provenance, UnderlyingObject, gep_terms};
use crate::transforms::target::Target;

/// An instruction whose result may be wrong if a buffer is at address 0.
pub(super) fn find(
    target: &Target,
    kernel: Function,
    arguments: &ArgumentLayout,
    layout: Layout,
) -> Option<Value> {
    if !target.processor().abi().data().buffer_at_null {
        return None;
    }
    let instructions = kernel.instructions();
    // The direct back end gives null another value, so only the arguments' own values are ambiguous there.
    let mut own = instructions.iter().filter(|_| !target.record().remaps_null);
    if let Some(&test) = own.find(|&&it| relies_on_addresses(it, layout)) {
        return Some(test);
    }
    let provenance = Provenance::of(&instructions);
    let mut accessing = HashMap::<_, HashSet<_>>::new();
    for instruction in &instructions {
        // A `memcpy` may have length 0, so it does not prove that its pointer is valid.
        for access in instruction.accesses().iter().filter(|it| it.ty.is_some()) {
            if let UnderlyingObject::Parameter(parameter) = provenance.get(access.pointer) {
                accessing
                    .entry(parameter)
                    .or_default()
                    .insert(instruction.block());
            }
        }
    }
    let parameters = kernel.parameters().into_iter().zip(arguments.arguments());
    let mut buffers = parameters
        .filter(|it| matches!(it.1.kind(), ArgumentKind::Global | ArgumentKind::Constant));
    buffers.find_map(|(buffer, _)| {
        let accessing = accessing.remove(&buffer).unwrap_or_default();
        let is_unaccessed = accessing.is_empty();
        // Few buffers are compared at all, so rule that out before the costlier search of the CFG.
        null_test_of(buffer, &instructions, &provenance, None, is_unaccessed)?;
        let blocks = blocks_if_null(kernel, &accessing);
        null_test_of(
            buffer,
            &instructions,
            &provenance,
            Some(&blocks),
            is_unaccessed,
        )
    })
}

fn is_in(pointer: Value, spaces: &[AddressSpace]) -> bool {
    (spaces.iter()).any(|&it| pointer.ty().scalar().space() == Some(llvm::space(it)))
}

/// Whether it compares a pointer with null, or orders a pointer that has a negative offset.
fn relies_on_addresses(instruction: Value, layout: Layout) -> bool {
    let has_negative_offset = |it: Value| {
        it.is_a(Opcode::LLVMGetElementPtr)
            && gep_terms(layout, it).is_some_and(|(offset, _)| offset < 0)
    };
    instruction.is_a(Opcode::LLVMICmp)
        && is_in(instruction.operand(0), &[Global, Constant, Generic])
        && instruction.operands().any(|it| {
            let is_ordered = !matches!(
                instruction.predicate(),
                Predicate::LLVMIntEQ | Predicate::LLVMIntNE
            );
            let has_stepped = has_negative_offset(it)
                || it.is_a(Opcode::LLVMPHI) && it.operands().any(has_negative_offset);
            it.is_zero() || is_ordered && has_stepped
        })
}

/// The blocks that may run if a buffer is null: those on a path to an exit that avoids `accessing`.
fn blocks_if_null(kernel: Function, accessing: &HashSet<Block>) -> HashSet<Block> {
    let mut predecessors = HashMap::from([(kernel.blocks()[0], Vec::new())]);
    let (mut pending, mut ends) = (vec![kernel.blocks()[0]], Vec::new());
    while let Some(block) = pending.pop() {
        if accessing.contains(&block) {
            continue;
        }
        let successors = block.successors();
        ends.extend(successors.is_empty().then_some(block));
        for next in successors {
            pending.extend((!predecessors.contains_key(&next)).then_some(next));
            predecessors.entry(next).or_default().push(block);
        }
    }
    let mut blocks = HashSet::new();
    while let Some(block) = ends.pop() {
        if blocks.insert(block) {
            ends.extend(&predecessors[&block]);
        }
    }
    blocks
}

/// An instruction in `blocks` that compares `buffer` with null or with another buffer, or lets it escape.
/// If the buffer is never accessed, only its address matters, and any comparison counts.
fn null_test_of(
    buffer: Value,
    instructions: &[Value],
    provenance: &Provenance,
    blocks: Option<&HashSet<Block>>,
    is_unaccessed: bool,
) -> Option<Value> {
    use Opcode::*;
    let may_run = |block: Block| blocks.is_none_or(|it| it.contains(&block));
    let (mut pending, mut seen, mut is_stored) = (vec![buffer], HashSet::new(), false);
    while let Some(value) = pending.pop() {
        for user in value.users().into_iter().filter(|it| may_run(it.block())) {
            let propagates = match user.opcode() {
                Some(LLVMICmp) if is_unaccessed || user.operands().any(Value::is_zero) => {
                    return Some(user);
                }
                // Null would equal the first buffer, so the kernel would wrongly skip the not-equal path.
                Some(LLVMICmp) if compares_two_buffers(user, provenance) => {
                    if unequal_successor(user).is_none_or(may_run) {
                        return Some(user);
                    }
                    false
                }
                Some(LLVMSwitch) => return Some(user),
                Some(LLVMStore) if user.operand(0) == value => {
                    if !is_in(user.operand(1), &[Private]) {
                        return Some(user);
                    }
                    // Any load of private memory may return the pointer, and any copy may let it escape.
                    let reads = |it: &&Value| {
                        (it.accesses().iter()).any(|it| !it.writes && is_in(it.pointer, &[Private]))
                    };
                    for &read in instructions.iter().take_while(|_| !is_stored).filter(reads) {
                        if !read.is_a(LLVMLoad) && !is_in(read.operand(0), &[Private]) {
                            return Some(user);
                        }
                        pending.extend((read.ty().scalar() == value.ty().scalar()).then_some(read));
                    }
                    is_stored = true;
                    false
                }
                Some(LLVMPHI) => (user.incoming().iter()).any(|it| it.0 == value && may_run(it.1)),
                Some(
                    LLVMPtrToInt | LLVMIntToPtr | LLVMAddrSpaceCast | LLVMBitCast | LLVMZExt
                    | LLVMSExt | LLVMTrunc | LLVMOr | LLVMFreeze | LLVMSelect | LLVMInsertElement
                    | LLVMExtractElement | LLVMShuffleVector | LLVMInsertValue | LLVMExtractValue,
                ) => true,
                _ => false,
            };
            pending.extend((propagates && seen.insert(user)).then_some(user));
        }
    }
    None
}

/// Whether it is an equality test of two pointers that may be in different buffers.
fn compares_two_buffers(comparison: Value, provenance: &Provenance) -> bool {
    let pointer = |it: Value| {
        if it.is_a(Opcode::LLVMPtrToInt) {
            it.operand(0)
        } else {
            it
        }
    };
    let [left, right] = [0, 1].map(|it| pointer(comparison.operand(it)));
    let is_one_buffer = matches!(
        (provenance.get(left), provenance.get(right)),
        (UnderlyingObject::Parameter(a), UnderlyingObject::Parameter(b)) if a == b
    );
    matches!(
        comparison.predicate(),
        Predicate::LLVMIntEQ | Predicate::LLVMIntNE
    ) && !is_one_buffer
}

/// The successor for unequal operands, if the comparison's only user is a branch.
fn unequal_successor(comparison: Value) -> Option<Block> {
    let [branch] = comparison.users()[..] else {
        return None;
    };
    let is_equality = comparison.predicate() == Predicate::LLVMIntEQ;
    (branch.is_a(Opcode::LLVMBr)).then(|| branch.block().successors()[usize::from(is_equality)])
}
