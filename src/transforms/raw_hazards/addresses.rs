//! Each address of a kernel as a polynomial in what the kernel cannot know.
//!
//! A value that an outermost loop steps evenly is written with the number of the loop's *round*. Two
//! parameters are either one buffer or apart, since OpenCL does not define a write to sub-buffers that
//! overlap. So addresses are compared as if all parameters were one.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use super::flow::{FlowRegion, KernelFlow};
use super::polynomial::Polynomial;
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Block, Function, Layout, Opcode, Value, ValueKind};
use crate::transforms::attributes::required_size;
use crate::transforms::provenance::gep_terms;
use crate::transforms::target::Target;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum AddressUnknown {
    /// Where the buffer starts.
    Buffer,
    Value(Value),
    /// How often a loop has come back to this, its first block.
    Round(Block),
}

pub(super) struct KernelAddresses<'a> {
    target: &'a Target,
    layout: Layout,
    flow: &'a KernelFlow,
    /// The most work-items of a group along each dimension.
    group_size: [u64; 3],
    unknowns: Vec<AddressUnknown>,
    numbers: HashMap<AddressUnknown, usize>,
    /// In these, each phi is an unknown.
    computed: HashMap<Value, Polynomial>,
    /// The loop in which a value may change.
    changing: HashMap<Value, FlowRegion>,
    /// The instructions that give all work-items of a group one value.
    uniform: HashSet<Value>,
}

impl<'a> KernelAddresses<'a> {
    pub fn of(target: &'a Target, kernel: Function, flow: &'a KernelFlow, layout: Layout) -> Self {
        let largest = target.chip.max_work_group_size().into();
        let mut this = KernelAddresses {
            target,
            layout,
            flow,
            group_size: required_size(kernel)
                .unwrap_or([largest; 3])
                .map(|it| it.clamp(1, largest)),
            unknowns: Vec::new(),
            numbers: HashMap::new(),
            computed: HashMap::new(),
            changing: HashMap::new(),
            uniform: HashSet::new(),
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
                if this.follows_from_operands(value)
                    && value.called().is_none_or(|it| this.describes_group(it))
                    && value.operands().all(|it| this.is_uniform_value(it))
                {
                    this.uniform.insert(value);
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
        let address = unknowns.into_iter().fold(plain, |address, unknown| {
            let stepped = (self.progression(unknown)).map(|it| address.substituted(unknown, &it));
            stepped.filter(Polynomial::is_small).unwrap_or(address)
        });
        let buffer = Polynomial::unknown(self.number(AddressUnknown::Buffer));
        match self.base(&address) {
            Some(base) => address.substituted(base, &buffer),
            None => address,
        }
    }

    /// The unknown of `address` that counts the rounds of `region`, and the block that begins each.
    pub fn round_in(&self, address: &Polynomial, region: FlowRegion) -> Option<(usize, Block)> {
        address
            .unknowns()
            .find_map(|number| match self.unknowns[number] {
                AddressUnknown::Round(head) if self.changes_in(number, region) => {
                    Some((number, head))
                }
                _ => None,
            })
    }

    /// Whether all work-items of a group have one address in each round.
    pub fn is_uniform(&self, address: &Polynomial) -> bool {
        address.unknowns().all(|it| match self.unknowns[it] {
            AddressUnknown::Value(value) => self.is_uniform_value(value),
            AddressUnknown::Buffer | AddressUnknown::Round(_) => true,
        })
    }

    /// A uniform address and the range of what the local ids add to that, if `address` is such a sum.
    pub fn over_group(&self, address: &Polynomial) -> Option<(Polynomial, RangeInclusive<i64>)> {
        let varying = address.with_any(|it| self.greatest_id(it).is_some());
        let (mut least, mut most) = (0, 0);
        for (monomial, coefficient) in varying.terms() {
            let [id] = monomial[..] else { return None };
            let furthest = i64::from(coefficient) * self.greatest_id(id)?;
            (least, most) = (least + furthest.min(0), most + furthest.max(0));
        }
        let uniform = address.minus(&varying);
        self.is_uniform(&uniform).then_some((uniform, least..=most))
    }

    pub fn changes_in(&self, unknown: usize, region: FlowRegion) -> bool {
        Some(region)
            == match self.unknowns[unknown] {
                AddressUnknown::Value(value) => self.changing.get(&value).copied(),
                AddressUnknown::Round(block) => self.flow.region(block),
                AddressUnknown::Buffer => None,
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

    /// The greatest value of an unknown that is a local id.
    fn greatest_id(&self, unknown: usize) -> Option<i64> {
        let AddressUnknown::Value(value) = self.unknowns[unknown] else {
            return None;
        };
        let name = value.callee()?.name();
        let suffix = name.strip_prefix(self.target.processor().backend().local_id)?;
        let axis = [".x", ".y", ".z"].iter().position(|&it| it == suffix)?;
        Some(self.group_size[axis] as i64 - 1)
    }

    fn is_uniform_value(&self, value: Value) -> bool {
        !value.is_instruction() || self.uniform.contains(&value)
    }

    /// Whether a function tells of the launch or of the whole group.
    fn describes_group(&self, function: Value) -> bool {
        let (backend, name) = (self.target.processor().backend(), function.name());
        let sizes = [backend.global_size, backend.local_size, backend.group_count];
        (sizes
            .iter()
            .chain(&[backend.group_id, backend.implicit_arguments]))
        .any(|it| name.starts_with(it))
    }

    /// The unknown for the parameter to which an address is an offset, if it has just one.
    fn base(&self, address: &Polynomial) -> Option<usize> {
        let mut bases = address.unknowns().filter_map(|it| match self.unknowns[it] {
            AddressUnknown::Value(value) if value.ty().space().is_some() => Some((it, value)),
            _ => None,
        });
        let (number, base) = bases.next().filter(|_| bases.next().is_none())?;
        (address.coefficient(&[number]) == 1 && base.kind() == ValueKind::LLVMArgumentValueKind)
            .then_some(number)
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
