//! A function's instructions in one list, as the passes work on them.

use super::function::{MachineFunction, Reference};
use crate::back::ir::SourceLine;
use crate::back::ir::error::CodegenError;
use crate::description::device::Encoding;
use crate::isa::gcn::form::Flow;
use crate::isa::gcn::timing::dataflow::Node;
use crate::isa::gcn::{Instruction, Operand};
use crate::isa::generated::gcn_forms::Op;

/// The rest of a `MachineInst`.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub reference: Option<Reference>,
    pub line: SourceLine,
    pub is_inline: bool,
}

pub(super) type BodyInst = Node<Origin>;

pub(super) struct Body {
    pub encoding: Encoding,
    pub insts: Vec<BodyInst>,
}

impl BodyInst {
    pub fn op(&self) -> Op {
        self.instruction.form.op
    }

    /// An instruction that is inserted for this one.
    pub fn companion(&self, instruction: Instruction) -> Self {
        Self {
            instruction,
            target: None,
            falls_through: instruction.form.flow.falls_through(),
            note: Origin {
                reference: None,
                line: self.note.line,
                is_inline: false,
            },
        }
    }

    /// Whether the code after it is out of sight, so that nothing may be pending. Inline assembly that
    /// reads its own address counts too, since an instruction in its midst would change its distances.
    pub fn needs_quiet(&self) -> bool {
        matches!(self.instruction.form.flow, Flow::Indirect | Flow::Call)
            || self.note.is_inline && self.op() == Op::SGetpcB64
    }
}

impl Body {
    pub fn of(encoding: Encoding, function: &MachineFunction) -> Result<Self, CodegenError> {
        let starts = running_sums(function.blocks.iter().map(Vec::len));
        let mut insts = Vec::with_capacity(starts[function.blocks.len()]);
        insts.extend(function.blocks.iter().flatten().map(|it| Node {
            instruction: it.instruction,
            target: match it.reference {
                Some(Reference::Block(block)) => Some(starts[block] as u32),
                _ => None,
            },
            falls_through: it.instruction.form.flow.falls_through(),
            note: Origin {
                reference: it.reference,
                line: it.line,
                is_inline: it.is_inline,
            },
        }));
        let mut body = Self { encoding, insts };
        let lacks_target = |it: &BodyInst| it.instruction.form.is_branch && it.target.is_none();
        if body.insts.iter().any(lacks_target) {
            let offsets = body.offsets();
            let placed = body.insts.iter_mut().zip(&offsets);
            for (branch, &offset) in placed.filter(|it| lacks_target(it.0)) {
                let target = branch.instruction.target(offset);
                let target = target.and_then(|it| offsets.binary_search(&it.try_into().ok()?).ok());
                let stray = || CodegenError::StrayBranch(branch.instruction.to_string());
                branch.target = Some(target.ok_or_else(stray)? as u32);
            }
        }
        Ok(body)
    }

    /// The offset of each instruction, and of the end.
    pub fn offsets(&self) -> Vec<usize> {
        running_sums(self.insts.iter().map(|it| it.instruction.size()))
    }

    /// Replaces each instruction with those that `expand` appends, whose targets are indices into the
    /// old list. A branch then leads to the first of them.
    pub fn rewrite(&mut self, mut expand: impl FnMut(usize, BodyInst, &mut Vec<BodyInst>)) {
        let count = self.insts.len();
        let mut insts = Vec::with_capacity(count + count / 4);
        let mut moved = Vec::with_capacity(count + 1);
        for (index, inst) in self.insts.iter().enumerate() {
            moved.push(insts.len() as u32);
            expand(index, *inst, &mut insts);
        }
        moved.push(insts.len() as u32);
        for target in insts.iter_mut().filter_map(|it| it.target.as_mut()) {
            *target = moved[*target as usize];
        }
        self.insts = insts;
    }
}

/// 0, and the sum after each size.
pub(super) fn running_sums(sizes: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut sum = 0;
    let sums = sizes.map(|size| {
        sum += size;
        sum
    });
    [0].into_iter().chain(sums).collect()
}

/// One of the scalar instructions that the passes insert.
pub(super) fn scalar(encoding: Encoding, op: Op, operands: &[Operand]) -> Instruction {
    Instruction::of_op(encoding, op, operands, &[]).expect("every generation encodes these")
}
