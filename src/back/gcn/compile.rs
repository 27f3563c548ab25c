//! Runs the passes over one function.

use rustc_hash::FxHashMap;

use super::chip::ChipInfo;
use super::emit::{self, FunctionCode, KernelResources, MachineFunction, MachineInst, Reference};
use super::expand::{self, Item};
use super::frame::FrameLayout;
use super::generic::{self, GenericIr};
use super::regalloc::{self, Demands};
use super::registers::Bank;
use super::uniformity::{self, Class};
use super::{combine, exec_mask, machine, merge, peephole, schedule, select};
use crate::back::ir::dominators::DominatorTree;
use crate::back::ir::error::CodegenError;
use crate::back::ir::linear::{self, LoopNest};
use crate::back::ir::{SourceLine, dce, gvn};
use crate::back::passes::{Instrumentation, Pass};
use crate::isa::gcn::{Instruction, Operand};

pub(crate) struct CompiledFunction {
    /// A kernel's resources are its own, without those of its callees.
    pub code: FunctionCode,
    /// For each bank, one more than the highest register that it names.
    pub registers: [u32; 2],
    pub frame_bytes: u32,
}

pub(crate) fn compile(
    chip: ChipInfo,
    name: String,
    mut function: GenericIr,
    demands: &Demands,
    passes: &mut Instrumentation,
) -> Result<CompiledFunction, CodegenError> {
    passes.after(Pass::Translate, &function)?;
    let nest = linear::linearize(&mut function);
    let tree = DominatorTree::of(&function);
    gvn::number_values(&mut function, (&nest, &tree), generic::mobility);
    passes.after(Pass::Gvn, &function)?;
    combine::combine(&mut function);
    passes.after(Pass::Combine, &function)?;

    // Uniform values and booleans go to vector registers only if there are too many to spill to their lanes.
    let copy = (function.vreg_count > 16 * demands.limit as usize).then(|| function.clone());
    let mut lower =
        |function, floor| allocated(chip, function, (&nest, &tree), floor, demands, passes);
    let (function, allocation) = match (lower(function, Class::Scalar), copy) {
        (Err(CodegenError::Registers), Some(copy)) => lower(copy, Class::Uniform),
        (result, _) => result,
    }?;

    let frame = FrameLayout::of(&function, &allocation, demands.limit);
    let (frame_bytes, most) = (
        frame.bytes,
        chip.chip.processor().abi().data().max_private_bytes,
    );
    if frame_bytes > most {
        return Err(CodegenError::PrivateMemory(most));
    }
    let items = peephole::optimize(expand::expand(chip, &function, &allocation, frame)?);
    let mut registers = allocation.counts;
    let blocks = encode(chip, items, &mut registers)?;
    let kernel = function.frame.info.is_kernel.then(|| KernelResources {
        entry: allocation.entry,
        ..KernelResources::default()
    });
    let code = emit::finish(
        chip.chip,
        &MachineFunction {
            name,
            blocks,
            locations: function.locations,
            kernel,
        },
    )?;
    Ok(CompiledFunction {
        code,
        registers,
        frame_bytes,
    })
}

fn allocated(
    chip: ChipInfo,
    mut generic: GenericIr,
    shape: (&LoopNest, &DominatorTree),
    floor: Class,
    demands: &Demands,
    passes: &mut Instrumentation,
) -> Result<(machine::MachineIr, regalloc::Allocation), CodegenError> {
    let uniformity = uniformity::analyze(&mut generic, shape.0, floor);
    merge::merge_accesses(chip, &mut generic, &uniformity);
    passes.after(Pass::MergeAccesses, &generic)?;
    let keeps_masks = floor == Class::Scalar;
    let mut function = select::select(chip, &generic, &uniformity, keeps_masks);
    drop(generic);
    dce::remove_unused_values(&mut function);
    gvn::number_values(&mut function, shape, machine::mobility);
    passes.after(Pass::Isel, &function)?;
    // The scheduler saves vector registers, and would keep the masks alive again for that.
    if keeps_masks {
        schedule::schedule(chip, &mut function, demands.limit);
    }
    passes.after(Pass::Schedule, &function)?;
    exec_mask::lower(&mut function, shape, &uniformity.frontiers);
    passes.print(Pass::ExecMask, &function);
    let (function, allocation) = regalloc::allocate(chip, function, shape.0, demands)?;
    passes.print(Pass::Regalloc, &regalloc::Listing(&function, &allocation));
    Ok((function, allocation))
}

/// Encodes the items into blocks, and raises `registers` to cover those that inline assembly names.
fn encode(
    chip: ChipInfo,
    items: Vec<(Item, SourceLine)>,
    registers: &mut [u32; 2],
) -> Result<Vec<Vec<MachineInst>>, CodegenError> {
    let labels = items.iter().filter_map(|it| match it.0 {
        Item::Label(label) => Some(label),
        _ => None,
    });
    let numbers = FxHashMap::<usize, usize>::from_iter(labels.zip(1..));
    let mut blocks = vec![Vec::new()];
    for (item, line) in items {
        let inst = match item {
            Item::Label(_) => {
                blocks.push(Vec::new());
                continue;
            }
            Item::Inline(instruction) => {
                for operand in instruction.operands() {
                    let (bank, end) = match operand {
                        Operand::Scalar { first, count } => {
                            (Bank::Scalar, u32::from(first) + u32::from(count))
                        }
                        Operand::Vector { first, count } => {
                            (Bank::Vector, u32::from(first) + u32::from(count))
                        }
                        _ => continue,
                    };
                    registers[bank as usize] = registers[bank as usize].max(end);
                }
                MachineInst {
                    is_inline: true,
                    ..MachineInst::new(instruction, line)
                }
            }
            Item::Inst(inst) => {
                let instruction =
                    Instruction::of_op(chip.encoding, inst.op, &inst.operands, &inst.modifiers)
                        .map_err(|error| {
                            let reason =
                                format!("`{} {:?}`: {error}", inst.op.mnemonic(), inst.operands);
                            CodegenError::InvalidIr {
                                pass: Pass::Isel.name(),
                                reason,
                            }
                        })?;
                let reference = inst.reference.map(|it| match it {
                    Reference::Block(label) => Reference::Block(numbers[&label]),
                    other => other,
                });
                MachineInst {
                    reference,
                    ..MachineInst::new(instruction, line)
                }
            }
        };
        blocks
            .last_mut()
            .expect("there is a first block")
            .push(inst);
    }
    Ok(blocks)
}
