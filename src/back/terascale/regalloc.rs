//! Register allocation, one channel at a time. The scheduler calls it for each instruction that it
//! places.
//!
//! A value keeps one physical register for its whole live range. Blocks are visited after their
//! dominators, so the live-in values of each already have distinct registers.

use cranelift_entity::SecondaryMap;

use super::constraints::Constraints;
use crate::back::ir::error::CodegenError;
use crate::back::ir::{Operand, VReg};
use crate::back::terascale::ir::{KernelIr, PReg, channels_in};

/// The chip writes the work-item's ids to this many registers, whether or not the kernel reads
/// them.
const LIVE_IN_REGISTERS: u32 = 2;

/// A set of physical registers: for each channel, a bit for each register.
#[derive(Clone, Copy, Default)]
pub(super) struct PRegSet([u128; 4]);

impl PRegSet {
    pub fn insert(&mut self, preg: PReg) {
        self.0[usize::from(preg.channel)] |= 1 << preg.register;
    }

    pub fn remove(&mut self, preg: PReg) {
        self.0[usize::from(preg.channel)] &= !(1 << preg.register);
    }

    pub fn contains(&self, preg: PReg) -> bool {
        self.0[usize::from(preg.channel)] >> preg.register & 1 != 0
    }

    pub fn len(&self) -> u32 {
        let [x, y, z, w] = self.0;
        x.count_ones() + y.count_ones() + z.count_ones() + w.count_ones()
    }

    /// The register count that a kernel must declare to use this set.
    pub fn count(&self) -> u32 {
        self.end().max(LIVE_IN_REGISTERS)
    }

    /// The register after its last.
    pub fn end(&self) -> u32 {
        let any = self.0[0] | self.0[1] | self.0[2] | self.0[3];
        u128::BITS - any.leading_zeros()
    }

    /// The first register that has none of `channels` in the set.
    pub fn first_without(&self, channels: u8) -> u8 {
        let any = channels_in(channels).fold(0, |all, it| all | self.0[usize::from(it)]);
        any.trailing_ones() as u8
    }

    /// The first register of a channel that is not in the set.
    pub fn first_free(&self, channel: u8) -> PReg {
        let register = self.0[usize::from(channel)].trailing_ones() as u8;
        PReg { register, channel }
    }
}

/// The allocation order of channels. Channel x is last, since writes and LDS operations can use no
/// other.
pub(super) const CHANNELS: [u8; 4] = [3, 2, 1, 0];

pub(super) struct RegisterAllocator<'a> {
    limit: u32,
    constraints: &'a Constraints,
    reserved: PRegSet,
    pub taken: PRegSet,
    /// Every register that has been taken at some point.
    pub used: PRegSet,
    pregs: SecondaryMap<VReg, Option<PReg>>,
    /// How many uses of each value remain in the current block.
    reads_left: SecondaryMap<VReg, u32>,
    tuple_registers: Vec<Option<u8>>,
    /// Edge arguments and their parameters form a web. If a web shares a register, its copies are
    /// coalesced.
    webs: Webs,
    hints: SecondaryMap<VReg, Option<PReg>>,
}

impl<'a> RegisterAllocator<'a> {
    pub fn new(
        kernel: &KernelIr,
        constraints: &'a Constraints,
        reserved: PRegSet,
        limit: u32,
    ) -> Self {
        RegisterAllocator {
            limit,
            constraints,
            reserved,
            taken: reserved,
            used: reserved,
            pregs: SecondaryMap::with_capacity(kernel.vreg_count),
            reads_left: SecondaryMap::with_capacity(kernel.vreg_count),
            tuple_registers: vec![None; kernel.vreg_count],
            webs: Webs::of(kernel),
            hints: SecondaryMap::with_capacity(kernel.vreg_count),
        }
    }

    /// Begins a block with the live-in values `live` and the uses `reads`. Being live-out counts as
    /// a use.
    pub fn enter(&mut self, live: &[VReg], reads: impl Iterator<Item = VReg>) {
        self.taken = self.reserved;
        for &vreg in live {
            self.taken.insert(self.preg(vreg));
        }
        reads.for_each(|vreg| self.reads_left[vreg] += 1);
    }

    pub fn preg(&self, vreg: VReg) -> PReg {
        self.assignment(vreg)
            .expect("a definition dominates its uses")
    }

    pub fn assignment(&self, vreg: VReg) -> Option<PReg> {
        self.pregs[vreg]
    }

    pub fn is_read(&self, vreg: VReg) -> bool {
        self.reads_left[vreg] > 0
    }

    /// Records a use. The last one frees the register, even for a result of the same bundle.
    pub fn read(&mut self, vreg: VReg) {
        self.reads_left[vreg] -= 1;
        self.free_if_unread(vreg);
    }

    pub fn unread(&mut self, vreg: VReg) {
        self.reads_left[vreg] += 1;
        self.taken.insert(self.preg(vreg));
    }

    pub fn free_if_unread(&mut self, vreg: VReg) {
        if !self.is_read(vreg) {
            self.taken.remove(self.preg(vreg));
        }
    }

    pub fn exists(&self, preg: PReg) -> bool {
        u32::from(preg.register) < self.limit
    }

    /// The register that a constraint demands for `vreg`, if it has one.
    pub fn required_preg(&self, vreg: VReg) -> Option<PReg> {
        let constraint = self.constraints[vreg]?;
        let register = self.tuple_registers[constraint.tuple];
        Some(PReg {
            register: register.unwrap_or_else(|| self.taken.first_without(constraint.channels)),
            channel: constraint.channel,
        })
    }

    /// The coalescing hint: the register of its web, which may be taken.
    pub fn hint(&self, vreg: VReg) -> Option<PReg> {
        self.hints[self.webs.root(vreg)]
    }

    pub fn assign(&mut self, vreg: VReg, preg: PReg) -> Result<(), CodegenError> {
        if !self.exists(preg) {
            return Err(CodegenError::Registers);
        }
        self.pregs[vreg] = Some(preg);
        self.hints[self.webs.root(vreg)].get_or_insert(preg);
        self.taken.insert(preg);
        self.used.insert(preg);
        if let Some(constraint) = self.constraints[vreg]
            && self.tuple_registers[constraint.tuple].is_none()
        {
            self.tuple_registers[constraint.tuple] = Some(preg.register);
            for channel in channels_in(constraint.channels) {
                self.taken.insert(PReg { channel, ..preg });
                self.used.insert(PReg { channel, ..preg });
            }
        }
        Ok(())
    }

    /// Allocates a block's parameters, preferring the hint and then the register of the argument in
    /// `passed`.
    pub fn assign_parameters(
        &mut self,
        parameters: &[VReg],
        passed: &[Operand],
    ) -> Result<(), CodegenError> {
        let mut rest = Vec::new();
        for (&parameter, value) in parameters.iter().zip(passed) {
            let given = value.vreg().and_then(|it| self.assignment(it));
            let mut preferred = self.hint(parameter).into_iter().chain(given);
            match preferred.find(|&it| !self.taken.contains(it)) {
                Some(preg) => self.assign(parameter, preg)?,
                None => rest.push(parameter),
            }
        }
        for parameter in rest {
            let free = CHANNELS.map(|it| self.taken.first_free(it)).into_iter();
            let lowest = free.min_by_key(|it| it.register);
            self.assign(parameter, lowest.expect("there are four channels"))?;
        }
        for &parameter in parameters {
            self.hints[self.webs.root(parameter)] = self.assignment(parameter);
        }
        Ok(())
    }
}

/// Union-find over virtual registers. Each maps to its parent, or to `None` if it is a root.
struct Webs(SecondaryMap<VReg, Option<VReg>>);

impl Webs {
    /// A value joins the first block parameter that it is passed to, unless that closes a cycle.
    fn of(kernel: &KernelIr) -> Webs {
        let mut webs = Webs(SecondaryMap::new());
        // Later edges come first, so that a loop's back edge wins over the edge that enters it.
        for edge in kernel.blocks.values().rev().flat_map(|it| &it.edges) {
            for (&parameter, value) in kernel.blocks[edge.to].parameters.iter().zip(&edge.values) {
                if let Some(value) = value.vreg().filter(|&it| webs.0[it].is_none()) {
                    webs.0[value] = Some(webs.compress(parameter)).filter(|&root| root != value);
                }
            }
        }
        for block in kernel.blocks.values() {
            block.terminator_uses().for_each(|it| _ = webs.compress(it));
        }
        webs
    }

    /// Finds the root of `member`, and points every register on the way straight at it.
    fn compress(&mut self, mut member: VReg) -> VReg {
        let root = self.root(member);
        while let Some(parent) = &mut self.0[member] {
            member = std::mem::replace(parent, root);
        }
        root
    }

    fn root(&self, mut member: VReg) -> VReg {
        while let Some(parent) = self.0[member] {
            member = parent;
        }
        member
    }
}
