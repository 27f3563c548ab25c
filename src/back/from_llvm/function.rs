//! Translates one function's blocks and values.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Translated, shape, unsupported};
use crate::back::ir::{self, Edge};
use crate::back::isel::integer::WideValue;
use crate::back::isel::{Selector, TargetLowering, edge};
use crate::llvm::{Block, Function, Layout, Opcode, Type, Value};
use crate::transforms::target::Target;

/// A value flattened into scalars; see `shape`.
pub(super) type Leaves = Rc<[WideValue]>;

/// What the translation does differently for each family of chips.
pub(super) trait Family: Sized {
    type Lowering: TargetLowering;

    /// Translates an instruction or a constant expression, and returns its leaves: none if it has no
    /// result. What is the same for all is left to [`Translator::common`].
    fn compute(
        this: &mut Translator<Self>,
        value: Value,
        opcode: Opcode,
    ) -> Translated<Vec<WideValue>>;

    /// Translates a `ret` or an `unreachable`.
    fn leave(this: &mut Translator<Self>, terminator: Value) -> Translated<()>;

    /// The address of a variable or a function.
    fn address(this: &mut Translator<Self>, global: Value) -> Option<WideValue>;

    /// The memory that `pointer` points into.
    fn memory(this: &Translator<Self>, pointer: Value) -> Option<Memory<Self>>;

    /// What the program sees added to a pointer of this address space; see `null`.
    fn pointer_bias(this: &Translator<Self>, space: u32) -> u32;

    /// Applies `fadd`, `fsub` or an intrinsic to numbers of the type `ty`, for an atomic.
    fn update_real(
        isel: &mut Selector<Self::Lowering>,
        name: &str,
        ty: Type,
        operands: [&WideValue; 2],
    ) -> Option<WideValue>;
}

pub(super) type Memory<F> = <<F as Family>::Lowering as TargetLowering>::Memory;

pub(super) struct Translator<'a, F: Family> {
    pub target: &'a Target,
    pub layout: Layout,
    pub isel: Selector<F::Lowering>,
    pub family: F,
    values: FxHashMap<Value, Leaves>,
    blocks: FxHashMap<Block, ir::Block>,
    /// For each edge, the incoming values of its target's phis.
    passed: FxHashMap<(Block, Block), Vec<Value>>,
}

impl<'a, F: Family> Translator<'a, F> {
    pub fn new(target: &'a Target, layout: Layout, isel: Selector<F::Lowering>, family: F) -> Self {
        Translator {
            target,
            layout,
            isel,
            family,
            values: FxHashMap::default(),
            blocks: FxHashMap::default(),
            passed: FxHashMap::default(),
        }
    }

    pub fn define(&mut self, value: Value, leaves: impl Into<Leaves>) {
        self.values.insert(value, leaves.into());
    }

    /// Translates the blocks of `function`, once its parameters are defined.
    pub fn translate_body(&mut self, function: Function) -> Translated<()> {
        let blocks = function.blocks_in_order();
        for &block in &blocks {
            self.declare(block)?;
        }
        self.isel.jump(edge(self.blocks[&blocks[0]], &[]));
        for block in blocks {
            self.isel.move_to(self.blocks[&block]);
            for instruction in block.instructions() {
                (instruction.location().into_iter()).for_each(|it| self.isel.locate(it));
                let done = self.translate_instruction(instruction);
                done.map_err(|it| it.at(instruction.location()))?;
            }
        }
        Ok(())
    }

    /// Adds a block, with a parameter for each leaf of its phis.
    fn declare(&mut self, block: Block) -> Translated<()> {
        let phis = block.phis();
        let widths = phis.iter().map(|it| self.widths(it.ty()));
        let widths = widths.collect::<Translated<Vec<_>>>()?;
        let (id, parameters) = self.isel.add_block(&widths.concat());
        let mut parameters = parameters.into_iter();
        for (index, (phi, widths)) in phis.into_iter().zip(widths).enumerate() {
            let leaves = parameters.by_ref().take(widths.len()).collect();
            self.values.insert(phi, leaves);
            for (value, from) in phi.incoming() {
                // A phi names a block once for each of its edges.
                let passed = self.passed.entry((from, block)).or_default();
                passed.resize(index + 1, value);
            }
        }
        self.blocks.insert(block, id);
        Ok(())
    }

    pub fn widths(&self, ty: Type) -> Translated<Vec<u32>> {
        let leaves = shape::leaves(self.layout, ty)?;
        Ok(leaves.iter().map(|it| it.bits).collect())
    }

    fn translate_instruction(&mut self, instruction: Value) -> Translated<()> {
        use Opcode::*;
        match instruction.opcode() {
            Some(LLVMPHI) => {}
            Some(LLVMAlloca) if self.values.contains_key(&instruction) => {}
            Some(LLVMRet | LLVMUnreachable) => F::leave(self, instruction)?,
            Some(LLVMBr) => match self.edges(instruction)?[..] {
                [ref then, ref otherwise] => {
                    let condition = self.scalar(instruction.condition())?.low();
                    (self.isel).branch(condition, then.clone(), otherwise.clone());
                }
                ref edges => self.isel.jump(edges[0].clone()),
            },
            Some(LLVMSwitch) => self.switch(instruction)?,
            _ => {
                let value = self.compute(instruction)?;
                self.values.insert(instruction, value.into());
            }
        }
        Ok(())
    }

    fn edges(&mut self, terminator: Value) -> Translated<Vec<Edge>> {
        let from = terminator.block();
        let edge_to = |to| {
            let mut leaves = Vec::new();
            for value in self.passed.get(&(from, to)).cloned().unwrap_or_default() {
                leaves.extend_from_slice(&self.value(value)?);
            }
            Ok(edge(self.blocks[&to], &leaves))
        };
        from.successors().into_iter().map(edge_to).collect()
    }

    /// Lowers a switch to a chain of comparisons.
    fn switch(&mut self, switch: Value) -> Translated<()> {
        let (selector, mut edges) = (self.scalar(switch.operand(0))?, self.edges(switch)?);
        let default = edges.remove(0);
        for (case, taken) in switch.cases().into_iter().zip(edges) {
            let case = self.scalar(case)?;
            let matches = self.isel.is_equal(&selector, &case);
            let (next, _) = self.isel.add_block(&[]);
            self.isel.branch(matches, taken, edge(next, &[]));
            self.isel.move_to(next);
        }
        self.isel.jump(default);
        Ok(())
    }

    pub fn scalar(&mut self, value: Value) -> Translated<WideValue> {
        match &*self.value(value)? {
            [only] => Ok(only.clone()),
            _ => Err(unsupported(format_args!("`{}` in this place", value.ty()))),
        }
    }

    /// A constant is materialized at each use, since a constant expression may need instructions.
    pub fn value(&mut self, value: Value) -> Translated<Leaves> {
        if let Some(known) = self.values.get(&value) {
            return Ok(known.clone());
        }
        let (ty, refusal) = (value.ty(), || {
            unsupported(format_args!("`{}`", value.printed()))
        });
        if let Some(words) = value.constant_words() {
            return Ok(Rc::new([WideValue::from_fn(ty.bits(), |it| {
                words[it].into()
            })]));
        }
        if let Some(address) = F::address(self, value) {
            return Ok(Rc::new([address]));
        }
        if value.is_blank() {
            let widths = self.widths(ty)?.into_iter();
            let zeros = Vec::from_iter(widths.map(|bits| WideValue::constant(bits, 0)));
            return Ok(self.all_in_registers(ty, &zeros)?.into());
        }
        if value.is_constant() && value.opcode().is_some() {
            return Ok(self.compute(value)?.into());
        }
        self.widths(ty)?;
        let count = (ty.member_count().or(ty.lanes())).filter(|_| value.is_constant());
        let mut leaves = Vec::new();
        for index in 0..count.ok_or_else(refusal)? {
            leaves.extend_from_slice(&self.value(value.member(index).ok_or_else(refusal)?)?);
        }
        Ok(leaves.into())
    }
}
