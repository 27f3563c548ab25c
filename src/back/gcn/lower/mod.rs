//! What GCN adds to the shared builder, `back::isel`. It builds generic instructions.
//!
//! - `wide`: the instructions on integers of several words.
//! - `memory`: addresses, loads, stores and atomic operations.
//! - `real`: arithmetic on floats and doubles.
//! - `roots`: their correctly rounded quotients and square roots.
//! - `convert`: conversions, and halves.

mod convert;
mod memory;
mod real;
mod roots;
mod wide;

use rustc_hash::{FxHashMap, FxHashSet};

use super::access::Memory;
use super::chip::{ChipInfo, OperandType};
use super::compare::Comparison;
use super::generic::{Frame, FunctionInfo, Generic, GenericIr, Inst, Nonzero, ValueBits};
use super::opaque::{Opaque, by_word};
use crate::back::ir::{BranchTest, Operand, VReg};
use crate::back::isel::Op::{self, *};
use crate::back::isel::atomic::AtomicOp;
use crate::back::isel::integer::WideValue;
use crate::back::isel::{self, ONES, TargetLowering, ZERO};
use crate::isa::generated::gcn_forms::Op as Opcode;
pub(crate) use memory::MemOperand;
pub(crate) use real::Accuracy;

pub(crate) type Selector = isel::Selector<Gcn>;

pub(crate) struct Gcn {
    pub chip: ChipInfo,
    /// The operations of the current block, so that folding sees equal values as such.
    computed: FxHashMap<(Op, [Operand; 3]), VReg>,
    /// For an address of two words, the one that it is a constant distance from.
    offsets: FxHashMap<[Operand; 2], ([Operand; 2], i64)>,
    /// The low words of addresses at which whole words can be read, up to any that is read in part.
    word_buffers: Vec<Operand>,
    /// The results of arithmetic on floating-point numbers, by their low word.
    quiet: FxHashSet<VReg>,
}

impl TargetLowering for Gcn {
    type Kind = Generic;
    type Memory = Memory;

    fn has(&self, _: Op) -> bool {
        true
    }

    fn emit(isel: &mut Selector, op: Op, sources: [Operand; 3]) -> Operand {
        if let Some(&known) = isel.target.computed.get(&(op, sources)) {
            return Operand::VReg(known);
        } else if matches!(op, Carry | Borrow) {
            return isel.carry(op, sources[0], sources[1]);
        }
        let (result, inputs) = (isel.result_of(op, sources), &sources[..op.arity()]);
        let kind = Comparison::of(op, 1).map_or(Generic::Op(op), Generic::Compare);
        isel.push(Inst::new(kind, inputs, &[result]));
        isel.target.computed.insert((op, sources), result);
        Operand::VReg(result)
    }

    fn fold(isel: &mut Selector, op: Op, [a, b, c]: [Operand; 3]) -> Option<Operand> {
        let are_masks = isel.is_mask(a) && isel.is_mask(b) && isel.is_mask(c);
        Some(match (op, isel.def(a)) {
            // The instructions truncate by themselves.
            (FToU | FToS, Some((Trunc, [x, ..]))) => isel.op(op, [x]),
            (Rcp, Some((Sqrt, [x, ..]))) => isel.op(Rsq, [x]),
            // A shift by 31 stays, since it shows that two words are one sign-extended.
            (AShr, Some((Shl, [x, Operand::Constant(left @ ..32), _]))) => {
                let right = b.constant().filter(|it| (left.max(1)..31).contains(it))?;
                isel.op(SBfe, [x, (right - left).into(), (32 - right).into()])
            }
            (IfZero, _) if are_masks && (b == ZERO || c == ONES) => match b == ZERO {
                true => isel.op(And, [a, c]),
                false => isel.op(Or, [a, b]),
            },
            (IfZero, _) if are_masks && (c == ZERO || b == ONES) => {
                let inverse = isel.not(a);
                isel.op(IfZero, [inverse, c, b])
            }
            // Logic on a boolean from a phi or from memory is done on lane masks too.
            (And | Or | Xor, _) if isel.width(a).max(isel.width(b)) == 1 && b.vreg().is_some() => {
                isel.mask_of(a).or(isel.mask_of(b))?;
                let masks = [a, b].map(|it| isel.op(Ne, [it, ZERO]));
                let mask = isel.op(op, masks);
                isel.mask_to_boolean(mask).low()
            }
            _ => return None,
        })
    }

    fn wide(isel: &mut Selector, op: Op, a: &WideValue, b: &WideValue) -> Option<WideValue> {
        isel.on_several_words(op, a, b)
    }

    fn test(_: &Selector, condition: Operand) -> BranchTest<Nonzero> {
        BranchTest {
            condition: Nonzero,
            inputs: [condition, ZERO],
        }
    }

    fn forget_block(&mut self) {
        self.computed = FxHashMap::default();
    }

    fn load(isel: &mut Selector, mem: MemOperand, bytes: u32) -> WideValue {
        isel.load(mem, bytes)
    }

    fn store(isel: &mut Selector, mem: MemOperand, value: &WideValue) -> Option<()> {
        isel.store(mem, value);
        Some(())
    }

    fn atomic_rmw(
        isel: &mut Selector,
        mem: MemOperand,
        update: &AtomicOp,
        value: &WideValue,
        is_wanted: bool,
    ) -> Option<WideValue> {
        isel.atomic_rmw(mem, update, value, is_wanted)
    }
}

impl Selector {
    pub fn for_function(chip: ChipInfo, info: FunctionInfo) -> Selector {
        let target = Gcn {
            chip,
            computed: FxHashMap::default(),
            offsets: FxHashMap::default(),
            word_buffers: Vec::new(),
            quiet: FxHashSet::default(),
        };
        Selector::with_target(
            target,
            Frame {
                info,
                ..Frame::default()
            },
        )
    }

    pub fn finish_with_bits(mut self) -> GenericIr {
        for (vreg, known) in &self.known_bits {
            let (width, is_mask) = (known.width as u8, known.is_mask);
            self.function.frame.bits[vreg] = ValueBits { width, is_mask };
        }
        self.finish()
    }

    /// Builds an instruction with `results` words.
    pub fn build(&mut self, kind: Generic, inputs: &[Operand], results: usize) -> WideValue {
        let results: smallvec::SmallVec<[_; 4]> = (0..results).map(|_| self.vreg(32)).collect();
        self.push(Inst::new(kind, inputs, &results));
        WideValue::of_words(results.into_iter().map(Operand::VReg))
    }

    /// Notes that a word which was just built has only `width` bits.
    pub fn limit_width(&mut self, word: Operand, width: u32) {
        word.vreg()
            .into_iter()
            .for_each(|it| self.known_bits[it].width = width.min(32));
    }

    fn as_mask(&mut self, word: Operand) -> Operand {
        word.vreg()
            .into_iter()
            .for_each(|it| self.known_bits[it].is_mask = true);
        word
    }

    fn compare(&mut self, comparison: Comparison, inputs: &[Operand]) -> Operand {
        let mask = self.build(Generic::Compare(comparison), inputs, 1).low();
        self.as_mask(mask)
    }

    /// Builds an instruction of the vector unit. A lane mask among its operands is one word.
    pub fn vector(&mut self, op: Opcode, sources: &[&WideValue]) -> WideValue {
        let inputs = Vec::from_iter(sources.iter().flat_map(|it| it.words.iter().copied()));
        let words = op.result_types().map(OperandType::generic_words).sum();
        let result = self.build(Generic::Vector(op), &inputs, words);
        if op.result_types().any(|it| it.is_mask) {
            self.as_mask(result.word(words - 1));
        }
        result
    }

    pub fn ordered(&mut self, op: Opcode, immediate: u16) {
        self.build(Generic::Ordered(op, immediate), &[], 0);
    }

    pub fn opaque(&mut self, opaque: Opaque, inputs: &[Operand]) -> WideValue {
        let results = by_word(&opaque.results).count();
        let opaques = &mut self.function.frame.info.opaques;
        opaques.push(opaque);
        let kind = Generic::Opaque(opaques.len() as u32 - 1);
        self.build(kind, inputs, results)
    }

    pub fn first_lane(&mut self, value: &WideValue) -> WideValue {
        WideValue::from_fn(value.bits, |it| {
            self.build(Generic::FirstLane, &[value.word(it)], 1).low()
        })
    }

    /// A *waterfall loop*: builds `body` so that it runs once for each different value of `words` among
    /// the lanes. It gets that value as a scalar, and returns `results` words.
    pub fn for_each_value(
        &mut self,
        words: &WideValue,
        results: u32,
        body: impl Fn(&mut Self, &WideValue) -> WideValue,
    ) -> WideValue {
        let mut values = Vec::new();
        self.do_while(&[], |this, _| {
            let first = this.first_lane(words);
            let differs = this.is_unequal(words, &first);
            // The body must stay in the loop, since lanes that have left it run together again.
            values = this.if_else(differs, &[32 * results], |this, differs| match differs {
                true => vec![WideValue::constant(32 * results, 0)],
                false => vec![body(this, &first)],
            });
            (Vec::new(), differs)
        });
        values.remove(0)
    }
}
