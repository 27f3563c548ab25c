//! Each address in a kernel as a polynomial in unknown values, much as in LLVM's scalar evolution.
//!
//! An induction variable of an outermost loop is expressed in the loop's iteration number. Two parameters
//! are either the same buffer or disjoint, since OpenCL does not define a write to overlapping sub-buffers.
//! So addresses are compared as if all parameters were the same buffer.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use super::cfg::{Cfg, Scc};
use super::polynomial::Polynomial;
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Block, Function, Layout, Opcode, Value, ValueKind};
use crate::transforms::attributes::required_size;
use crate::transforms::provenance::gep_terms;
use crate::transforms::target::Target;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum AddressUnknown {
    /// The base address of the buffer.
    Buffer,
    Value(Value),
    /// The iteration number of the loop with this header.
    Iteration(Block),
}

pub(super) struct KernelAddresses<'a> {
    target: &'a Target,
    layout: Layout,
    cfg: &'a Cfg,
    /// The largest work-group size in each dimension.
    group_size: [u64; 3],
    unknowns: Vec<AddressUnknown>,
    numbers: HashMap<AddressUnknown, usize>,
    /// The polynomial of each instruction, with phis left as unknowns.
    computed: HashMap<Value, Polynomial>,
    /// For each value that is not loop-invariant, its loop.
    changing: HashMap<Value, Scc>,
    /// The instructions that are uniform across a work-group.
    uniform: HashSet<Value>,
}

impl<'a> KernelAddresses<'a> {
    pub fn of(target: &'a Target, kernel: Function, cfg: &'a Cfg, layout: Layout) -> Self {
        let largest = target.chip.max_work_group_size().into();
        let mut this = KernelAddresses {
            target,
            layout,
            cfg,
            group_size: required_size(kernel)
                .unwrap_or([largest; 3])
                .map(|it| it.clamp(1, largest)),
            unknowns: Vec::new(),
            numbers: HashMap::new(),
            computed: HashMap::new(),
            changing: HashMap::new(),
            uniform: HashSet::new(),
        };
        for &block in &cfg.blocks {
            let within = cfg.scc(block).filter(|it| it.is_loop);
            for value in block.instructions() {
                let changes = |it: Value| this.changing.get(&it).copied() == within;
                if let Some(scc) = within
                    && (!this.is_pure(value) || value.operands().any(changes))
                {
                    this.changing.insert(value, scc);
                }
                if this.is_pure(value)
                    && value.called().is_none_or(|it| this.is_uniform_query(it))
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
            let stepped = (self.induction(unknown)).map(|it| address.substituted(unknown, &it));
            stepped.filter(Polynomial::is_small).unwrap_or(address)
        });
        let buffer = Polynomial::unknown(self.number(AddressUnknown::Buffer));
        match self.base(&address) {
            Some(base) => address.substituted(base, &buffer),
            None => address,
        }
    }

    /// The unknown of `address` that is an iteration number of `scc`, and that loop's header.
    pub fn iteration_in(&self, address: &Polynomial, scc: Scc) -> Option<(usize, Block)> {
        address
            .unknowns()
            .find_map(|number| match self.unknowns[number] {
                AddressUnknown::Iteration(head) if self.changes_in(number, scc) => {
                    Some((number, head))
                }
                _ => None,
            })
    }

    /// Whether `address` is uniform across a work-group in each iteration.
    pub fn is_uniform(&self, address: &Polynomial) -> bool {
        address.unknowns().all(|it| match self.unknowns[it] {
            AddressUnknown::Value(value) => self.is_uniform_value(value),
            AddressUnknown::Buffer | AddressUnknown::Iteration(_) => true,
        })
    }

    /// Splits `address` into a uniform part and the range of what the local ids add to it, if it can.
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

    pub fn changes_in(&self, unknown: usize, scc: Scc) -> bool {
        Some(scc)
            == match self.unknowns[unknown] {
                AddressUnknown::Value(value) => self.changing.get(&value).copied(),
                AddressUnknown::Iteration(block) => self.cfg.scc(block),
                AddressUnknown::Buffer => None,
            }
    }

    /// Whether an unknown is a global size, local size or group count, and so at least 1.
    pub fn is_size(&self, unknown: usize) -> bool {
        let AddressUnknown::Value(value) = self.unknowns[unknown] else {
            return false;
        };
        let backend = self.target.processor().backend();
        let stems = [backend.global_size, backend.local_size, backend.group_count];
        (value.callee()).is_some_and(|callee| stems.iter().any(|it| callee.name().starts_with(it)))
    }

    /// The largest value of an unknown that is a local id.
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

    /// Whether a function is a work-item query with a uniform result.
    fn is_uniform_query(&self, function: Value) -> bool {
        let (backend, name) = (self.target.processor().backend(), function.name());
        let sizes = [backend.global_size, backend.local_size, backend.group_count];
        (sizes
            .iter()
            .chain(&[backend.group_id, backend.implicit_arguments]))
        .any(|it| name.starts_with(it))
    }

    /// The unknown for the parameter that an address is based on, if there is exactly one.
    fn base(&self, address: &Polynomial) -> Option<usize> {
        let mut bases = address.unknowns().filter_map(|it| match self.unknowns[it] {
            AddressUnknown::Value(value) if value.ty().space().is_some() => Some((it, value)),
            _ => None,
        });
        let (number, base) = bases.next().filter(|_| bases.next().is_none())?;
        (address.coefficient(&[number]) == 1 && base.kind() == ValueKind::LLVMArgumentValueKind)
            .then_some(number)
    }

    fn is_pure(&self, value: Value) -> bool {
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

    /// Arithmetic is modulo 2³², so narrower values, which wrap sooner, stay unknowns.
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

    /// An affine induction variable as its start plus its step times the iteration number.
    fn induction(&mut self, unknown: usize) -> Option<Polynomial> {
        let AddressUnknown::Value(phi) = self.unknowns[unknown] else {
            return None;
        };
        let scc = *(self.changing.get(&phi)).filter(|_| phi.is_a(Opcode::LLVMPHI))?;
        let (mut first, mut step) = (None, None);
        for (value, from) in phi.incoming() {
            let (known, found) = match self.cfg.scc(from) {
                None => continue,
                Some(other) if other != scc => (&mut first, self.polynomial(value)),
                Some(_) => {
                    let next = self.polynomial(value);
                    (&mut step, next.minus(&Polynomial::unknown(unknown)))
                }
            };
            if found.unknowns().any(|it| self.changes_in(it, scc))
                || *known.get_or_insert_with(|| found.clone()) != found
            {
                return None;
            }
        }
        let iteration = Polynomial::unknown(self.number(AddressUnknown::Iteration(phi.block())));
        Some(first?.plus(&step?.times(&iteration)))
    }
}
