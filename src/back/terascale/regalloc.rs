//! The registers, handed out a channel at a time.
//!
//! A value keeps one place for all its life. Blocks are taken in an order in which a value is made
//! before it is used, so the places of those alive on entry are known, and differ.

use super::constraints::ChannelConstraint;
use crate::back::ir::error::CodegenError;
use crate::back::ir::{KernelIr, Operand, PReg, VReg, channels_in};

/// The chip writes the ids to this many registers, whether or not a kernel reads them.
const LIVE_IN_REGISTERS: u32 = 2;

/// For each channel, a bit for each register.
#[derive(Clone, Copy, Default)]
pub(super) struct PRegSet([u128; 4]);

impl PRegSet {
    pub fn insert(&mut self, word: PReg) {
        self.0[usize::from(word.channel)] |= 1 << word.register;
    }

    pub fn remove(&mut self, word: PReg) {
        self.0[usize::from(word.channel)] &= !(1 << word.register);
    }

    pub fn contains(&self, word: PReg) -> bool {
        self.0[usize::from(word.channel)] >> word.register & 1 != 0
    }

    pub fn len(&self) -> u32 {
        let [x, y, z, w] = self.0;
        x.count_ones() + y.count_ones() + z.count_ones() + w.count_ones()
    }

    /// The registers that a kernel with these words must state.
    pub fn count(&self) -> u32 {
        let any = self.0[0] | self.0[1] | self.0[2] | self.0[3];
        (u128::BITS - any.leading_zeros()).max(LIVE_IN_REGISTERS)
    }

    /// The first register that has none of `channels` in the set.
    pub fn first_without(&self, channels: u8) -> u8 {
        let any = channels_in(channels).fold(0, |all, it| all | self.0[usize::from(it)]);
        any.trailing_ones() as u8
    }

    /// The first word of a channel that is not in the set.
    pub fn first_free(&self, channel: u8) -> PReg {
        let register = self.0[usize::from(channel)].trailing_ones() as u8;
        PReg { register, channel }
    }
}

/// The order in which channels are taken. Writes and local memory can use none but x.
pub(super) const CHANNELS: [u8; 4] = [3, 2, 1, 0];

pub(super) struct RegisterAllocator<'a> {
    limit: u32,
    constraints: &'a [Option<ChannelConstraint>],
    reserved: PRegSet,
    pub taken: PRegSet,
    /// All that has ever been taken.
    pub used: PRegSet,
    pregs: Vec<Option<PReg>>,
    /// How often the current block has yet to read each value.
    reads_left: Vec<u32>,
    tuple_registers: Vec<Option<u8>>,
    /// Values that edges pass to one another form a web. If they share a place, no copy is needed.
    webs: Vec<usize>,
    hints: Vec<Option<PReg>>,
}

impl<'a> RegisterAllocator<'a> {
    pub fn new(
        kernel: &KernelIr,
        constraints: &'a [Option<ChannelConstraint>],
        reserved: PRegSet,
        limit: u32,
    ) -> Self {
        RegisterAllocator {
            limit,
            constraints,
            reserved,
            taken: reserved,
            used: reserved,
            pregs: vec![None; kernel.vreg_count],
            reads_left: vec![0; kernel.vreg_count],
            tuple_registers: vec![None; kernel.vreg_count],
            webs: webs(kernel),
            hints: vec![None; kernel.vreg_count],
        }
    }

    /// Begins a block in which `live` are alive, and which reads `reads`. A value that outlives the
    /// block counts as read.
    pub fn enter(&mut self, live: &[VReg], reads: impl Iterator<Item = VReg>) {
        self.taken = self.reserved;
        for &vreg in live {
            self.taken.insert(self.preg(vreg));
        }
        reads.for_each(|vreg| self.reads_left[vreg.index()] += 1);
    }

    pub fn preg(&self, vreg: VReg) -> PReg {
        self.assignment(vreg)
            .expect("a value is made before it is read")
    }

    pub fn assignment(&self, vreg: VReg) -> Option<PReg> {
        self.pregs[vreg.index()]
    }

    pub fn is_read(&self, vreg: VReg) -> bool {
        self.reads_left[vreg.index()] > 0
    }

    /// Notes a read. The last one frees the value's place, even for a result of the same group.
    pub fn read(&mut self, vreg: VReg) {
        self.reads_left[vreg.index()] -= 1;
        self.free_if_unread(vreg);
    }

    pub fn unread(&mut self, vreg: VReg) {
        self.reads_left[vreg.index()] += 1;
        self.taken.insert(self.preg(vreg));
    }

    pub fn free_if_unread(&mut self, vreg: VReg) {
        if !self.is_read(vreg) {
            self.taken.remove(self.preg(vreg));
        }
    }

    pub fn exists(&self, word: PReg) -> bool {
        u32::from(word.register) < self.limit
    }

    /// Where a value must go, if a write has tied it.
    pub fn required_preg(&self, vreg: VReg) -> Option<PReg> {
        let constraint = self.constraints[vreg.index()]?;
        let register = self.tuple_registers[constraint.tuple];
        Some(PReg {
            register: register.unwrap_or_else(|| self.taken.first_without(constraint.channels)),
            channel: constraint.channel,
        })
    }

    /// Where the rest of its web is. That may be taken.
    pub fn hint(&self, vreg: VReg) -> Option<PReg> {
        self.hints[self.webs[vreg.index()]]
    }

    pub fn assign(&mut self, vreg: VReg, preg: PReg) -> Result<(), CodegenError> {
        if !self.exists(preg) {
            return Err(CodegenError::Registers);
        }
        self.pregs[vreg.index()] = Some(preg);
        self.hints[self.webs[vreg.index()]].get_or_insert(preg);
        self.taken.insert(preg);
        self.used.insert(preg);
        if let Some(constraint) = self.constraints[vreg.index()]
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

    /// Places a block's parameters, each where `passed` or its web already is if that is free.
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
            self.assign(parameter, lowest.expect("there are four"))?;
        }
        for &parameter in parameters {
            self.hints[self.webs[parameter.index()]] = self.assignment(parameter);
        }
        Ok(())
    }
}

/// For each value, one that stands for its web. A value joins the first parameter that it is passed
/// to, unless that would close a circle.
fn webs(kernel: &KernelIr) -> Vec<usize> {
    fn root(parents: &mut [usize], mut member: usize) -> usize {
        while parents[member] != member {
            parents[member] = parents[parents[member]];
            member = parents[member];
        }
        member
    }
    let mut parents: Vec<_> = (0..kernel.vreg_count).collect();
    // Later edges come first, so that a loop's own prevail over the one that enters it.
    for edge in kernel.blocks.iter().rev().flat_map(|it| &it.edges) {
        for (parameter, value) in kernel.blocks[edge.to].parameters.iter().zip(&edge.values) {
            if let Some(value) = value.vreg().filter(|it| parents[it.index()] == it.index()) {
                parents[value.index()] = root(&mut parents, parameter.index());
            }
        }
    }
    (0..kernel.vreg_count)
        .map(|it| root(&mut parents, it))
        .collect()
}
