//! Instruction selection for TeraScale: what it adds to the shared builder, `back::isel`.
//!
//! This file builds single instructions, and reuses common subexpressions within a block.
//! - `opcodes`: the instruction for each operation.
//! - `float` and `doubles`: floating point.
//! - `memory`, `private` and `atomic`: loads, stores and atomic operations.
//! - `launch`: the work-item's ids and the launch's sizes.
//! - `expand`: stands in for the instructions that R600 and R700 lack.
//! - `graphics` and `table`: a shader's inputs, outputs, textures and constant tables.

mod atomic;
mod doubles;
mod expand;
mod float;
mod graphics;
mod launch;
pub(crate) mod memory;
mod opcodes;
mod private;
mod table;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::arrays::ArrayLayout;
use super::chip::ChipInfo;
use super::ir::graphics::{GraphicsOp, ShaderEntry};
use super::ir::{BranchTest, Frame, Inst, InstKind, Predicate};
use crate::back::ir::{Input, Operand, VReg};
use crate::back::isel::atomic::AtomicOp;
use crate::back::isel::integer::WideValue;
use crate::back::isel::{self, ONES, Op, SIGN, TargetLowering, ZERO};
use crate::description::device::Chip;
use crate::isa::generated::terascale::{AluType, Opcode};
use memory::{GlobalPath, MemOperand, MemoryKind};
use opcodes::opcode_of;

pub(crate) type Selector = isel::Selector<TeraScale>;

pub(crate) struct TeraScale {
    chip: ChipInfo,
    path: GlobalPath,
    /// The instructions of the current block, for common subexpression elimination.
    computed: FxHashMap<(Opcode, [Input; 3]), VReg>,
    /// The same for a shader's instructions that have several results.
    computed_vectors: FxHashMap<(GraphicsOp, Vec<Input>), Vec<Operand>>,
    /// The constant data, for a shader, whose code holds it.
    tables: Rc<[u8]>,
    /// How many words of them have been put in the code.
    table_words: usize,
}

impl TargetLowering for TeraScale {
    type Kind = InstKind;
    type Memory = MemoryKind;

    fn has(&self, op: Op) -> bool {
        self.chip.has(opcode_of(op))
    }

    fn emit(isel: &mut Selector, op: Op, sources: [Operand; 3]) -> Operand {
        match isel.target.has(op) {
            true => isel.alu(opcode_of(op), sources, |it| it.result_of(op, sources)),
            false => isel.expand(op, sources),
        }
    }

    fn fold(isel: &mut Selector, op: Op, sources: [Operand; 3]) -> Option<Operand> {
        isel.fold_carry(op, sources)
    }

    fn test(isel: &Selector, condition: Operand) -> BranchTest<Operand> {
        use Opcode::*;
        let def = isel.def(condition).filter(|_| isel.is_in_block(condition));
        let (opcode, inputs) = match def {
            Some((Op::Eq, [a, b, _])) => (PredSeteInt, [a, b]),
            Some((Op::Ne, [a, b, _])) => (PredSetneInt, [a, b]),
            Some((Op::SGt, [a, b, _])) => (PredSetgtInt, [a, b]),
            Some((Op::SGe, [a, b, _])) => (PredSetgeInt, [a, b]),
            Some((Op::UGt, [a, b, _])) => (PredSetgtUint, [a, b]),
            Some((Op::UGe, [a, b, _])) => (PredSetgeUint, [a, b]),
            _ => (PredSetneInt, [condition, ZERO]),
        };
        let condition = Predicate(opcode);
        BranchTest { condition, inputs }
    }

    fn forget_block(&mut self) {
        self.computed = FxHashMap::default();
        self.computed_vectors = FxHashMap::default();
    }

    fn load(isel: &mut Selector, mem: MemOperand, bytes: u32) -> WideValue {
        isel.load(mem, bytes)
    }

    fn store(isel: &mut Selector, mem: MemOperand, value: &WideValue) -> Option<()> {
        isel.store(mem, value)
    }

    fn atomic_rmw(
        isel: &mut Selector,
        mem: MemOperand,
        update: &AtomicOp,
        value: &WideValue,
        is_wanted: bool,
    ) -> Option<WideValue> {
        let word = (value.bits == 32).then(|| value.low())?;
        Some(isel.atomic_rmw(mem, update, word, is_wanted)?.into())
    }
}

impl Selector {
    /// For a kernel.
    pub fn new(chip: Chip, arrays: &ArrayLayout, path: GlobalPath) -> Selector {
        let mut selector = Selector::empty(chip, arrays);
        selector.target.path = path;
        selector
    }

    /// For a shader. `tables` is the module's constant data.
    pub fn for_shader(
        chip: Chip,
        arrays: &ArrayLayout,
        entry: ShaderEntry,
        tables: Rc<[u8]>,
    ) -> Selector {
        let mut selector = Selector::empty(chip, arrays);
        (selector.function.frame.shader, selector.target.tables) = (Some(entry), tables);
        selector
    }

    pub fn is_shader(&self) -> bool {
        self.function.frame.shader.is_some()
    }

    fn empty(chip: Chip, arrays: &ArrayLayout) -> Selector {
        let target = TeraScale {
            chip: ChipInfo::of(chip),
            path: GlobalPath::Cacheless,
            computed: FxHashMap::default(),
            computed_vectors: FxHashMap::default(),
            tables: Rc::default(),
            table_words: 0,
        };
        let frame = Frame {
            array_elements: arrays.scratch_elements,
            scratch_elements: arrays.scratch_elements,
            ..Frame::default()
        };
        Selector::with_target(target, frame)
    }

    /// Builds an instruction for which there is no [`Op`].
    fn own(&mut self, opcode: Opcode, sources: [Operand; 3]) -> Operand {
        self.alu(opcode, sources, |it| it.vreg(32))
    }

    fn alu(
        &mut self,
        opcode: Opcode,
        sources: [Operand; 3],
        result: impl FnOnce(&mut Self) -> VReg,
    ) -> Operand {
        let types = opcode.row().sources();
        let mut inputs = [Input::from(ZERO); 3];
        for (index, &ty) in types.iter().enumerate() {
            inputs[index] = match ty {
                AluType::Float => self.with_modifiers(sources[index], types.len() < 3),
                _ => sources[index].into(),
            };
        }
        self.fit_constant_ports(&mut inputs);
        let key = (opcode, inputs);
        if let Some(&known) = self.target.computed.get(&key) {
            return Operand::VReg(known);
        }
        let vreg = result(self);
        self.push(Inst {
            inputs: SmallVec::from_buf_and_len(inputs, types.len()),
            ..Inst::new(InstKind::Alu(opcode), &[], &[vreg])
        });
        self.target.computed.insert(key, vreg);
        Operand::VReg(vreg)
    }

    /// An instruction can always read two words of the constant cache, but not always three. This
    /// copies the rest to registers.
    fn fit_constant_ports(&mut self, inputs: &mut [Input]) {
        let is_cached =
            |it: &&mut Input| matches!(it.operand, Operand::Argument(_) | Operand::Uniform(_));
        for input in inputs.iter_mut().filter(is_cached).skip(2) {
            input.operand = self.in_register(input.operand);
        }
    }

    fn in_register(&mut self, operand: Operand) -> Operand {
        match operand {
            Operand::VReg(_) => operand,
            _ => self.alu(Opcode::Mov, [operand, ZERO, ZERO], |it| {
                it.vreg(it.width(operand))
            }),
        }
    }
}
