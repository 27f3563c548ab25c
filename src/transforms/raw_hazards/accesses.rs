//! A kernel's reads and writes of global memory, and the points at which its work-items synchronise.
//!
//! Any two parameters may alias, unless one is `noalias` or an image: OpenCL does not let a kernel both
//! read and write one image. Nor does it let a kernel write what it reads as `constant`.

use std::collections::HashMap;

use inkwell::module::Module;

use super::cfg::Cfg;
use crate::description::abi::ArgumentKind;
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Block, Builder, Function, Layout, ModuleExt, Opcode, PointerUse, Value};
use crate::transforms::launch::parameters;
use crate::transforms::optimizer::Optimizer;
use crate::transforms::provenance::{Provenance, UnderlyingObject};
use crate::transforms::target::Target;

/// Marks a call of a barrier that need not order global memory.
const LOCAL_ONLY: &str = "radeon-target-local-barrier";
const CLK_LOCAL_MEM_FENCE: i64 = 1;

/// A set of alias classes. Bit 0 is the class of all parameters that may alias. Every other parameter has
/// its own bit, modulo 63.
type BufferSet = u64;

#[derive(Clone, Copy)]
pub(super) struct GlobalAccess {
    pub instruction: Value,
    pub usage: PointerUse,
    /// The parameter that its pointer is derived from.
    pub parameter: Option<usize>,
    pub buffers: BufferSet,
    /// An upper bound on its size.
    pub bytes: i64,
}

impl GlobalAccess {
    pub fn alignment(&self) -> u32 {
        match self.usage.ty {
            Some(_) => self.instruction.alignment(),
            None => self.instruction.argument_alignment(self.usage.operand),
        }
    }

    pub fn is_volatile(&self) -> bool {
        match self.usage.ty {
            Some(_) => self.instruction.is_volatile(),
            None => !self.instruction.operand(3).is_zero(),
        }
    }

    /// Two naturally aligned accesses of one size are either at one address or disjoint.
    pub fn is_naturally_aligned(&self) -> bool {
        self.bytes <= self.alignment().into()
    }
}

/// The strongest synchronisation that a work-item has passed since a write, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Synchronization {
    None,
    /// A barrier that orders only local memory.
    LocalBarrier,
    /// After this a work-item may read what its group wrote before.
    Barrier,
    /// A fence, or an atomic that may be a lock. It may synchronise with any other.
    Fence,
}

pub(super) enum MemoryEvent {
    Access(GlobalAccess),
    Synchronize(Synchronization),
}

impl MemoryEvent {
    fn writes(&self) -> BufferSet {
        match self {
            MemoryEvent::Access(access) if access.usage.writes => access.buffers,
            _ => 0,
        }
    }

    fn is_fence(&self) -> bool {
        matches!(self, MemoryEvent::Synchronize(Synchronization::Fence))
    }
}

pub(super) struct KernelAccesses {
    pub cfg: Cfg,
    pub events: HashMap<Block, Vec<MemoryEvent>>,
}

/// Replaces OpenCL's `barrier` where it orders only local memory, since the built-in drops the flags.
pub(crate) fn mark_local_barriers(target: &Optimizer, module: &Module<'_>) {
    if !crate::isa::terascale::tables::is_terascale(target.processor().encoding()) {
        return;
    }
    let barriers = (module.undefined().into_iter()).filter(|it| it.name() == "_Z7barrierj");
    for call in barriers.flat_map(Function::calls) {
        let flags = call.inputs().first().and_then(|it| it.as_int());
        if call.ty().is_void() && flags.is_some_and(|it| it & !CLK_LOCAL_MEM_FENCE == 0) {
            let builder = Builder::before(call);
            let barrier = builder.call(target.processor().backend().barrier, builder.void(), &[]);
            barrier.mark_call(LOCAL_ONLY);
            call.erase();
        }
    }
}

impl KernelAccesses {
    pub fn of(target: &Target, module: &Module<'_>, kernel: Function) -> KernelAccesses {
        let (layout, provenance) = (Layout::of(module), Provenance::of(&kernel.instructions()));
        let arguments = parameters::layout(kernel, module, target.processor().abi());
        let is_image = |index: usize| {
            let argument = arguments
                .as_ref()
                .ok()
                .and_then(|it| it.arguments().get(index));
            argument.is_some_and(|it| it.kind() == ArgumentKind::Image)
        };
        let buffers_of = |index| match kernel.is_noalias(index) || is_image(index) {
            true => 2 << (index % 63),
            false => 1,
        };
        let numbers: HashMap<_, _> = kernel.parameters().into_iter().zip(0..).collect();
        let access = |instruction: Value, usage: PointerUse| {
            let parameter = match provenance.get(usage.pointer) {
                UnderlyingObject::Parameter(parameter) => Some(numbers[&parameter]),
                _ => None,
            };
            let typed = usage.ty.map(|it| layout.stored_size(it) as i64);
            let stated = typed.or_else(|| instruction.operand(2).as_int());
            MemoryEvent::Access(GlobalAccess {
                instruction,
                usage,
                parameter,
                buffers: parameter.map_or(BufferSet::MAX, buffers_of),
                bytes: (stated.filter(|it| (0..1 << 32).contains(it))).unwrap_or(1 << 32),
            })
        };
        let of_instruction = |instruction: Value| {
            // A `memcpy` lists its write first, but reads first.
            let uses = instruction.accesses().into_iter().rev();
            let global = uses.filter(|it| it.space() == llvm::space(AddressSpace::Global));
            let synchronizes = synchronization(target, instruction).map(MemoryEvent::Synchronize);
            (synchronizes.into_iter()).chain(global.map(move |it| access(instruction, it)))
        };
        let cfg = Cfg::of(kernel);
        let of_block = |&block: &Block| {
            let events = block.instructions().into_iter().flat_map(of_instruction);
            (block, events.collect())
        };
        let events = cfg.blocks.iter().map(of_block).collect();
        KernelAccesses { cfg, events }
    }

    pub fn in_block(&self, block: Block) -> impl Iterator<Item = &GlobalAccess> {
        self.events[&block].iter().filter_map(|event| match event {
            MemoryEvent::Access(access) => Some(access),
            MemoryEvent::Synchronize(_) => None,
        })
    }

    pub fn all(&self) -> impl Iterator<Item = &GlobalAccess> {
        self.cfg.blocks.iter().flat_map(|&it| self.in_block(it))
    }

    /// The reads that may follow a write to their buffer, at whatever address.
    pub fn reads_after_writes(&self) -> Vec<&GlobalAccess> {
        let published = self.published();
        self.reads_after(|event| event.writes() | if event.is_fence() { published } else { 0 })
    }

    /// A write, and a read that a fence may order after it in another work-item.
    ///
    /// The producer and the consumer may be in different branches, so no path need lead from one to the other.
    pub fn handed_over(&self) -> Option<(&GlobalAccess, &GlobalAccess)> {
        let published = self.published();
        let reads = self.reads_after(|event| if event.is_fence() { published } else { 0 });
        let read = *reads.first()?;
        let mut writes = self.all().filter(|it| it.usage.writes);
        Some((
            writes.find(|it| it.buffers & read.buffers & published != 0)?,
            read,
        ))
    }

    /// The buffers that are written before a fence, if the kernel reads anything that could be a flag.
    fn published(&self) -> BufferSet {
        let is_flag = |it: Value| {
            it.is_used() && (it.is_atomic() || it.is_a(Opcode::LLVMLoad) && it.is_volatile())
        };
        if !self
            .cfg
            .blocks
            .iter()
            .flat_map(|it| it.instructions())
            .any(is_flag)
        {
            return 0;
        }
        let events = self.propagate(MemoryEvent::writes).into_iter();
        events
            .filter(|it| it.0.is_fence())
            .fold(0, |all, it| all | it.1)
    }

    /// The reads of a buffer that `generates` gives for some earlier event.
    fn reads_after(&self, generates: impl Fn(&MemoryEvent) -> BufferSet) -> Vec<&GlobalAccess> {
        let events = self.propagate(generates).into_iter();
        let reads = events.filter_map(|(event, before)| match event {
            MemoryEvent::Access(read) if !read.usage.writes && read.buffers & before != 0 => {
                Some(read)
            }
            _ => None,
        });
        reads.collect()
    }

    /// Forward dataflow: each event, with the union of `generates` over the events that may precede it.
    fn propagate(
        &self,
        generates: impl Fn(&MemoryEvent) -> BufferSet,
    ) -> Vec<(&MemoryEvent, BufferSet)> {
        let entry = self.cfg.blocks[0];
        let (mut pending, mut live_in) = (vec![entry], HashMap::from([(entry, 0)]));
        while let Some(block) = pending.pop() {
            let live_out =
                (self.events[&block].iter()).fold(live_in[&block], |all, it| all | generates(it));
            for next in block.successors() {
                let merged = live_out | live_in.get(&next).unwrap_or(&0);
                if live_in.insert(next, merged) != Some(merged) {
                    pending.push(next);
                }
            }
        }
        let mut events = Vec::new();
        for block in &self.cfg.blocks {
            let mut live = live_in[block];
            for event in &self.events[block] {
                events.push((event, live));
                live |= generates(event);
            }
        }
        events
    }
}

fn synchronization(target: &Target, instruction: Value) -> Option<Synchronization> {
    let barrier = target.processor().backend().barrier;
    if instruction.callee().is_some_and(|it| it.name() == barrier) {
        return Some(match instruction.is_marked_call(LOCAL_ONLY) {
            true => Synchronization::LocalBarrier,
            false => Synchronization::Barrier,
        });
    }
    let is_lock = instruction.is_atomic() && instruction.is_used();
    (is_lock || instruction.is_a(Opcode::LLVMFence)).then_some(Synchronization::Fence)
}
