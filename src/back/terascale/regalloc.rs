//! The registers, handed out a channel at a time.
//!
//! A value keeps one place for all its life. Blocks are taken in an order in which a value is made
//! before it is used, so the places of those alive on entry are known, and differ.

use super::constraints::ChannelTie;
use crate::back::ir::error::GenerateError;
use crate::back::ir::{Datum, GprWord, KernelIr, Temp, channels_in};

/// The chip writes the ids to this many registers, whether or not a kernel reads them.
const PRESET_REGISTERS: u32 = 2;

/// For each channel, a bit for each register.
#[derive(Clone, Copy, Default)]
pub(super) struct GprSet([u128; 4]);

impl GprSet {
    pub fn insert(&mut self, word: GprWord) {
        self.0[usize::from(word.channel)] |= 1 << word.register;
    }

    pub fn remove(&mut self, word: GprWord) {
        self.0[usize::from(word.channel)] &= !(1 << word.register);
    }

    pub fn contains(&self, word: GprWord) -> bool {
        self.0[usize::from(word.channel)] >> word.register & 1 != 0
    }

    pub fn len(&self) -> u32 {
        let [x, y, z, w] = self.0;
        x.count_ones() + y.count_ones() + z.count_ones() + w.count_ones()
    }

    /// The registers that a kernel with these words must state.
    pub fn count(&self) -> u32 {
        let any = self.0[0] | self.0[1] | self.0[2] | self.0[3];
        (u128::BITS - any.leading_zeros()).max(PRESET_REGISTERS)
    }

    /// The first register that has none of `channels` in the set.
    pub fn first_without(&self, channels: u8) -> u8 {
        let any = channels_in(channels).fold(0, |all, it| all | self.0[usize::from(it)]);
        any.trailing_ones() as u8
    }

    /// The first word of a channel that is not in the set.
    pub fn gap(&self, channel: u8) -> GprWord {
        let register = self.0[usize::from(channel)].trailing_ones() as u8;
        GprWord { register, channel }
    }
}

/// The order in which channels are taken. Writes and local memory can use none but x.
pub(super) const CHANNELS: [u8; 4] = [3, 2, 1, 0];

pub(super) struct RegisterPool<'a> {
    limit: u32,
    ties: &'a [Option<ChannelTie>],
    reserved: GprSet,
    pub taken: GprSet,
    /// All that has ever been taken.
    pub used: GprSet,
    places: Vec<Option<GprWord>>,
    /// How often the current block has yet to read each value.
    reads_left: Vec<u32>,
    bundle_registers: Vec<Option<u8>>,
    /// Values that edges pass to one another form a web. If they share a place, no copy is needed.
    webs: Vec<usize>,
    web_places: Vec<Option<GprWord>>,
}

impl<'a> RegisterPool<'a> {
    pub fn new(
        kernel: &KernelIr,
        ties: &'a [Option<ChannelTie>],
        reserved: GprSet,
        limit: u32,
    ) -> Self {
        RegisterPool {
            limit,
            ties,
            reserved,
            taken: reserved,
            used: reserved,
            places: vec![None; kernel.temps],
            reads_left: vec![0; kernel.temps],
            bundle_registers: vec![None; kernel.temps],
            webs: webs(kernel),
            web_places: vec![None; kernel.temps],
        }
    }

    /// Begins a block in which `live` are alive, and which reads `reads`. A value that outlives the
    /// block counts as read.
    pub fn enter(&mut self, live: &[Temp], reads: impl Iterator<Item = Temp>) {
        self.taken = self.reserved;
        for &temp in live {
            self.taken.insert(self.place(temp));
        }
        reads.for_each(|temp| self.reads_left[temp.index()] += 1);
    }

    pub fn place(&self, temp: Temp) -> GprWord {
        self.known_place(temp)
            .expect("a value is made before it is read")
    }

    pub fn known_place(&self, temp: Temp) -> Option<GprWord> {
        self.places[temp.index()]
    }

    pub fn is_read(&self, temp: Temp) -> bool {
        self.reads_left[temp.index()] > 0
    }

    /// Notes a read. The last one frees the value's place, even for a result of the same group.
    pub fn read(&mut self, temp: Temp) {
        self.reads_left[temp.index()] -= 1;
        self.free_if_unread(temp);
    }

    pub fn unread(&mut self, temp: Temp) {
        self.reads_left[temp.index()] += 1;
        self.taken.insert(self.place(temp));
    }

    pub fn free_if_unread(&mut self, temp: Temp) {
        if !self.is_read(temp) {
            self.taken.remove(self.place(temp));
        }
    }

    pub fn exists(&self, word: GprWord) -> bool {
        u32::from(word.register) < self.limit
    }

    /// Where a value must go, if a write has tied it.
    pub fn tied_place(&self, temp: Temp) -> Option<GprWord> {
        let tie = self.ties[temp.index()]?;
        let register = self.bundle_registers[tie.bundle];
        Some(GprWord {
            register: register.unwrap_or_else(|| self.taken.first_without(tie.channels)),
            channel: tie.channel,
        })
    }

    /// Where the rest of its web is. That may be taken.
    pub fn web_place(&self, temp: Temp) -> Option<GprWord> {
        self.web_places[self.webs[temp.index()]]
    }

    pub fn assign(&mut self, temp: Temp, place: GprWord) -> Result<(), GenerateError> {
        if !self.exists(place) {
            return Err(GenerateError::Registers);
        }
        self.places[temp.index()] = Some(place);
        self.web_places[self.webs[temp.index()]].get_or_insert(place);
        self.taken.insert(place);
        self.used.insert(place);
        if let Some(tie) = self.ties[temp.index()]
            && self.bundle_registers[tie.bundle].is_none()
        {
            self.bundle_registers[tie.bundle] = Some(place.register);
            for channel in channels_in(tie.channels) {
                self.taken.insert(GprWord { channel, ..place });
                self.used.insert(GprWord { channel, ..place });
            }
        }
        Ok(())
    }

    /// Places a block's parameters, each where `passed` or its web already is if that is free.
    pub fn assign_parameters(
        &mut self,
        parameters: &[Temp],
        passed: &[Datum],
    ) -> Result<(), GenerateError> {
        let mut rest = Vec::new();
        for (&parameter, value) in parameters.iter().zip(passed) {
            let given = value.temp().and_then(|it| self.known_place(it));
            let mut wishes = self.web_place(parameter).into_iter().chain(given);
            match wishes.find(|&it| !self.taken.contains(it)) {
                Some(place) => self.assign(parameter, place)?,
                None => rest.push(parameter),
            }
        }
        for parameter in rest {
            let gaps = CHANNELS.map(|it| self.taken.gap(it)).into_iter();
            let lowest = gaps.min_by_key(|it| it.register);
            self.assign(parameter, lowest.expect("there are four"))?;
        }
        for &parameter in parameters {
            self.web_places[self.webs[parameter.index()]] = self.known_place(parameter);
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
    let mut parents: Vec<_> = (0..kernel.temps).collect();
    // Later edges come first, so that a loop's own prevail over the one that enters it.
    for edge in kernel.blocks.iter().rev().flat_map(|it| &it.edges) {
        for (parameter, value) in kernel.blocks[edge.to].parameters.iter().zip(&edge.values) {
            if let Some(value) = value.temp().filter(|it| parents[it.index()] == it.index()) {
                parents[value.index()] = root(&mut parents, parameter.index());
            }
        }
    }
    (0..kernel.temps).map(|it| root(&mut parents, it)).collect()
}
