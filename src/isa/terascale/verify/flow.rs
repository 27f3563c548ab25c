//! Checks control flow: visits each reachable instruction once, with the stack that it has there.

use alloc::vec;
use alloc::vec::Vec;

use crate::isa::generated::terascale::{Opcode, OpcodeRole, WordField};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::program::CONTROL_SIZE;
use crate::isa::terascale::verify::ProgramVerifier;

/// What is on the stack before an instruction.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct StackShape {
    /// Masks of active work-items, a subentry each.
    pushes: u32,
    /// Loops, an entry each.
    loops: u32,
    /// The offset of the innermost loop's start.
    innermost: Option<usize>,
}

#[derive(Default)]
struct FlowWalk {
    /// By instruction; `None` where no path has come yet.
    shapes: Vec<Option<StackShape>>,
    pending: Vec<usize>,
    /// The most entries that the stack needs, and where.
    deepest: (u32, usize),
}

impl FlowWalk {
    /// The stack just outside the innermost loop.
    fn outside(&self, shape: StackShape) -> Option<StackShape> {
        self.shapes[shape.innermost? / CONTROL_SIZE]
    }
}

impl ProgramVerifier<'_> {
    pub(super) fn flow(&mut self) {
        let mut walk = FlowWalk {
            shapes: vec![None; self.program.control_end / CONTROL_SIZE],
            ..FlowWalk::default()
        };
        self.reach(&mut walk, 0, 0, StackShape::default());
        while let Some(offset) = walk.pending.pop() {
            let shape = walk.shapes[offset / CONTROL_SIZE].unwrap_or_default();
            if let Some(instruction) = self.program.control_at(offset) {
                self.step(&mut walk, offset, &instruction, shape);
            }
        }
        let (needed, offset) = walk.deepest;
        if let Some(stated) = self.stated.stack_entries.filter(|&stated| needed > stated) {
            let message =
                format_args!("the stack needs {needed} entries here, but {stated} are stated");
            self.report(offset, "stack-size", message);
        }
    }

    /// Follows the edge from the instruction at `from` to that at `to`.
    fn reach(&mut self, walk: &mut FlowWalk, from: usize, to: usize, shape: StackShape) {
        let entries = self
            .limits()
            .stack_entries(shape.loops, shape.pushes, self.wavefront_size);
        if entries > walk.deepest.0 {
            walk.deepest = (entries, from);
        }
        match walk.shapes.get_mut(to / CONTROL_SIZE) {
            None => self.report(from, "program-end", "the control flow stops without an end"),
            Some(unknown @ None) => {
                *unknown = Some(shape);
                walk.pending.push(to);
            }
            Some(Some(known)) if *known == shape => {}
            Some(Some(_)) => {
                let message = format_args!("two paths come to {to:#x} with different stacks");
                self.report(from, "stack-balance", message);
            }
        }
    }

    fn step(
        &mut self,
        walk: &mut FlowWalk,
        offset: usize,
        instruction: &Instruction,
        before: StackShape,
    ) {
        let (row, next) = (instruction.row(), offset + CONTROL_SIZE);
        let target = instruction.target().filter(|&target| {
            let is_control = target < self.program.control_end;
            if !is_control {
                let message = format_args!(
                    "{} goes to {target:#x}, outside the control flow",
                    row.name()
                );
                self.report(offset, "jump-target", message);
            }
            is_control
        });
        let pop_count = instruction.get(WordField::PopCount);
        let else_pushes = row.opcode == Opcode::AluElseAfter && self.limits().else_after_pushes;
        let pushes = u32::from(row.pushes) + u32::from(else_pushes || row.role == OpcodeRole::Push);
        let pops = if row.role == OpcodeRole::Pop {
            pop_count
        } else {
            row.pops.into()
        };
        let mut after = self.pop(walk, offset, before, pops);
        after.pushes += pushes;
        let jump = match row.role {
            OpcodeRole::Jump => target.map(|it| (it, self.pop(walk, offset, after, pop_count))),
            // Compilers point a push that only saves the mask at the next instruction.
            OpcodeRole::Push if target == Some(next) => None,
            OpcodeRole::Push => target.map(|it| (it, self.pop(walk, offset, before, pop_count))),
            // A subroutine may be called at many depths, so it is checked on its own.
            OpcodeRole::Call => target.map(|it| (it, StackShape::default())),
            OpcodeRole::LoopStart => {
                after = StackShape {
                    loops: before.loops + 1,
                    innermost: Some(offset),
                    ..before
                };
                let end = target.and_then(|it| it.checked_sub(CONTROL_SIZE));
                if target.is_some() && !self.ends_loop(end, Some(offset)) {
                    self.report(
                        offset,
                        "jump-target",
                        "a loop's start must point just after its end",
                    );
                }
                None
            }
            OpcodeRole::LoopEnd => {
                after = walk.outside(before).unwrap_or(before);
                if target.is_some() && !self.ends_loop(Some(offset), before.innermost) {
                    self.report(
                        offset,
                        "jump-target",
                        "a loop's end must point just after its start",
                    );
                } else if after.pushes != before.pushes {
                    self.report(offset, "stack-balance", "the loop pushes more than it pops");
                }
                None
            }
            OpcodeRole::LoopExit
                if target.is_some() && !self.ends_loop(target, before.innermost) =>
            {
                let message = format_args!("{} must point at the end of its loop", row.name());
                self.report(offset, "jump-target", message);
                None
            }
            _ => None,
        };
        if let Some((target, shape)) = jump {
            self.reach(walk, offset, target, shape);
        }
        if !instruction.ends_flow() {
            self.reach(walk, offset, next, after);
        }
    }

    fn pop(&mut self, walk: &FlowWalk, offset: usize, shape: StackShape, count: u32) -> StackShape {
        let floor = walk.outside(shape).map_or(0, |outside| outside.pushes);
        if shape.pushes < floor + count {
            self.report(offset, "stack-balance", "it pops more than has been pushed");
        }
        StackShape {
            pushes: shape.pushes.saturating_sub(count).max(floor),
            ..shape
        }
    }

    /// Whether the instruction at `end` ends the loop that begins at `start`.
    fn ends_loop(&self, end: Option<usize>, start: Option<usize>) -> bool {
        let end = end.and_then(|end| self.program.control_at(end));
        end.zip(start).is_some_and(|(end, start)| {
            end.role() == OpcodeRole::LoopEnd && end.target() == Some(start + CONTROL_SIZE)
        })
    }
}
