//! Each address of a kernel as a polynomial in what the kernel cannot know.
//!
//! A value that an outermost loop steps evenly is written with the number of the loop's *round*.

use std::collections::HashMap;

use super::flow::{FlowRegion, KernelFlow};
use super::polynomial::Polynomial;
use crate::layout::AddressSpace;
use crate::llvm::{self, Block, Layout, Opcode, Value, ValueKind};
use crate::pipeline::Codegen;
use crate::pipeline::direct::gep_terms;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum AddressUnknown {
    Value(Value),
    /// How often a loop has come back to this, its first block.
    Round(Block),
}

pub(super) struct KernelAddresses<'a> {
    target: &'a Codegen,
    layout: Layout,
    flow: &'a KernelFlow,
    unknowns: Vec<AddressUnknown>,
    numbers: HashMap<AddressUnknown, usize>,
    /// In these, each phi is an unknown.
    computed: HashMap<Value, Polynomial>,
    /// The loop in which a value may change.
    changing: HashMap<Value, FlowRegion>,
}

impl<'a> KernelAddresses<'a> {
    pub fn of(target: &'a Codegen, flow: &'a KernelFlow, layout: Layout) -> Self {
        let mut this = KernelAddresses {
            target,
            layout,
            flow,
            unknowns: Vec::new(),
            numbers: HashMap::new(),
            computed: HashMap::new(),
            changing: HashMap::new(),
        };
        for &block in &flow.blocks {
            let within = flow.region(block).filter(|it| it.is_loop);
            for value in block.instructions() {
                let changes = |it: Value| this.changing.get(&it).copied() == within;
                if let Some(region) = within
                    && (!this.follows_from_operands(value) || value.operands().any(changes))
                {
                    this.changing.insert(value, region);
                }
                if let Some(polynomial) = this.compute(value).filter(Polynomial::is_small) {
                    this.computed.insert(value, polynomial);
                }
            }
        }
        this
    }

    pub fn address(&mut self, pointer: Value) -> Polynomial {
        let plain = self.polynomial(pointer);
        let mut unknowns = Vec::from_iter(plain.unknowns());
        unknowns.sort_unstable();
        unknowns.dedup();
        unknowns.into_iter().fold(plain, |address, unknown| {
            let stepped = (self.progression(unknown)).map(|it| address.substituted(unknown, &it));
            stepped.filter(Polynomial::is_small).unwrap_or(address)
        })
    }

    pub fn unknown(&self, number: usize) -> AddressUnknown {
        self.unknowns[number]
    }

    pub fn changes_in(&self, unknown: usize, region: FlowRegion) -> bool {
        Some(region)
            == match self.unknowns[unknown] {
                AddressUnknown::Value(value) => self.changing.get(&value).copied(),
                AddressUnknown::Round(block) => self.flow.region(block),
            }
    }

    /// Whether an unknown is a size of the launch, and so at least 1.
    pub fn is_size(&self, unknown: usize) -> bool {
        let AddressUnknown::Value(value) = self.unknowns[unknown] else {
            return false;
        };
        let backend = self.target.processor().backend();
        let stems = [backend.global_size, backend.local_size, backend.group_count];
        (value.callee()).is_some_and(|callee| stems.iter().any(|it| callee.name().starts_with(it)))
    }

    /// The parameter to which an address is an offset, if it has just one.
    pub fn base(&self, address: &Polynomial) -> Option<Value> {
        let mut bases = address.unknowns().filter_map(|it| match self.unknowns[it] {
            AddressUnknown::Value(value) if value.ty().space().is_some() => Some((it, value)),
            _ => None,
        });
        let (number, base) = bases.next().filter(|_| bases.next().is_none())?;
        (address.coefficient(&[number]) == 1 && base.kind() == ValueKind::LLVMArgumentValueKind)
            .then_some(base)
    }

    fn follows_from_operands(&self, value: Value) -> bool {
        let implicit = self.target.processor().backend().implicit_arguments_space;
        let is_fixed = |space| space == implicit || space == llvm::space(AddressSpace::Constant);
        !value.is_a(Opcode::LLVMPHI) && value.accesses().iter().all(|it| is_fixed(it.space()))
    }

    fn number(&mut self, unknown: AddressUnknown) -> usize {
        *self.numbers.entry(unknown).or_insert_with(|| {
            self.unknowns.push(unknown);
            self.unknowns.len() - 1
        })
    }

    fn polynomial(&mut self, value: Value) -> Polynomial {
        match (value.as_int(), self.computed.get(&value)) {
            (Some(constant), _) => Polynomial::constant(constant as i32),
            (_, Some(known)) => known.clone(),
            _ => Polynomial::unknown(self.number(AddressUnknown::Value(value))),
        }
    }

    /// Only the low word of a value counts, so it must have a whole one.
    fn compute(&mut self, value: Value) -> Option<Polynomial> {
        use Opcode::*;
        let has_word = |it: Value| it.ty().space().is_some() || it.ty().int_width() >= Some(32);
        let opcode = value.opcode().filter(|_| has_word(value))?;
        let mut operand = |index| self.polynomial(value.operand(index));
        Some(match opcode {
            LLVMAdd => operand(0).plus(&operand(1)),
            LLVMOr if value.is_disjoint() => operand(0).plus(&operand(1)),
            LLVMSub => operand(0).minus(&operand(1)),
            LLVMMul => operand(0).times(&operand(1)),
            LLVMShl => {
                let count = u32::try_from(value.operand(1).as_int()?).ok()?;
                operand(0).times(&Polynomial::constant(1i32.unbounded_shl(count)))
            }
            LLVMZExt | LLVMSExt | LLVMTrunc | LLVMPtrToInt | LLVMIntToPtr | LLVMFreeze
                if has_word(value.operand(0)) =>
            {
                operand(0)
            }
            LLVMGetElementPtr => {
                let base = operand(0);
                let (offset, terms) = gep_terms(self.layout, value)?;
                let start = base.plus(&Polynomial::constant(offset as i32));
                terms.into_iter().try_fold(start, |sum, (index, stride)| {
                    let index = has_word(index).then(|| self.polynomial(index))?;
                    Some(sum.plus(&index.times(&Polynomial::constant(stride as i32))))
                })?
            }
            _ => return None,
        })
    }

    /// A phi as its first value plus a step for each round, if it is such a one.
    fn progression(&mut self, unknown: usize) -> Option<Polynomial> {
        let AddressUnknown::Value(phi) = self.unknowns[unknown] else {
            return None;
        };
        let region = *(self.changing.get(&phi)).filter(|_| phi.is_a(Opcode::LLVMPHI))?;
        let (mut first, mut step) = (None, None);
        for (value, from) in phi.incoming() {
            let (known, found) = match self.flow.region(from) {
                None => continue,
                Some(other) if other != region => (&mut first, self.polynomial(value)),
                Some(_) => {
                    let next = self.polynomial(value);
                    (&mut step, next.minus(&Polynomial::unknown(unknown)))
                }
            };
            if found.unknowns().any(|it| self.changes_in(it, region))
                || *known.get_or_insert_with(|| found.clone()) != found
            {
                return None;
            }
        }
        let round = Polynomial::unknown(self.number(AddressUnknown::Round(phi.block())));
        Some(first?.plus(&step?.times(&round)))
    }
}
