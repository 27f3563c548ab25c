//! Loads and stores of private arrays, in registers and in the scratch ring.

use smallvec::SmallVec;

use super::fold::low_bits;
use super::integer::Number;
use super::memory::MemoryPlace;
use super::{Selector, ZERO};
use crate::back::ir::{Datum, IrStep, RingWords, StepAction, Temp};
use crate::back::terascale::arrays::ArrayHome;
use crate::isa::generated::terascale::Opcode::*;

type RowWords = SmallVec<[Datum; 4]>;

impl Selector {
    /// The words that hold `bytes` bytes. There are several only at the start of a packed row.
    pub(super) fn load_private(
        &mut self,
        place: MemoryPlace,
        home: ArrayHome,
        bytes: u32,
    ) -> Number {
        let (row, channel) = self.row_and_channel(place, home);
        if let Some(channel) = channel.constant() {
            let words = self.read_row(home, row, channel as u8, bytes.div_ceil(4) as u8);
            return Number::from_fn(32 * words.len() as u32, |it| words[it]);
        }
        let words = self.read_row(home, row, 0, 4);
        let [is_odd, is_high] = [1, 2].map(|bit: u32| self.op(AndInt, [channel, bit.into()]));
        let [low, high] = [0, 2].map(|it| self.choose_word(is_odd, words[it + 1], words[it]));
        self.choose_word(is_high, high, low).into()
    }

    pub(super) fn store_private(&mut self, place: MemoryPlace, home: ArrayHome, piece: &Number) {
        let (row, channel) = self.row_and_channel(place, home);
        let known = channel.constant().map(|it| it as u8);
        if let Some(channel) = known.filter(|_| piece.bits >= 32) {
            return self.write_row(home, row, channel, &piece.words);
        }
        let [mask, value] = self.within_word(place, piece);
        let (first, count) = known.map_or((0, 4), |it| (it, 1));
        let mut words = self.read_row(home, row, first, count);
        for (number, word) in (u32::from(first)..).zip(&mut words) {
            let is_it = self.op(SeteInt, [channel, number.into()]);
            let mask = self.op(AndInt, [is_it, mask]);
            *word = self.op(BfiInt, [mask, value, *word]);
        }
        self.write_row(home, row, first, &words);
    }

    fn row_and_channel(&mut self, place: MemoryPlace, home: ArrayHome) -> (Datum, Datum) {
        let offset = place.offset.wrapping_sub(home.address());
        let address = self.address(MemoryPlace { offset, ..place });
        let channel = match home.is_packed && place.alignment < 16 {
            true => {
                let word = self.op(LshrInt, [address, 2.into()]);
                self.op(AndInt, [word, 3.into()])
            }
            false => ZERO,
        };
        let shift = if home.is_packed { 4 } else { 2 };
        (self.scaled_down(address, shift), channel)
    }

    /// `address >> shift`, which mostly undoes the scaling of an index.
    fn scaled_down(&mut self, address: Datum, shift: u32) -> Datum {
        let (scaled, added) = match self.maker(address) {
            Some((AddInt, [scaled, Datum::Constant(added), _])) => (scaled, added),
            _ => (address, 0),
        };
        match self.maker(scaled) {
            Some((LshlInt, [index, Datum::Constant(count), _])) if count == shift => {
                let sum = self.op(AddInt, [index, (added >> shift).into()]);
                self.op(AndInt, [sum, (u32::MAX >> shift).into()])
            }
            _ => self.op(LshrInt, [address, shift.into()]),
        }
    }

    fn read_row(&mut self, home: ArrayHome, row: Datum, first: u8, count: u8) -> RowWords {
        let results: SmallVec<[Temp; 4]> = (0..count).map(|_| self.temp(32)).collect();
        if home.registers.is_none() {
            let (words, index) = self.ring_words(row, first, count);
            let index = index.map(|it| self.in_register(it));
            let action = StepAction::ReadRing(words);
            self.push(IrStep::new(action, index.as_slice(), &results));
        }
        for (column, &result) in (first..).map_while(|it| home.column(it)).zip(&results) {
            let action = StepAction::ReadArray(column);
            self.push(IrStep::new(action, &[row], &[result]));
        }
        results.into_iter().map(Datum::Temp).collect()
    }

    fn write_row(&mut self, home: ArrayHome, row: Datum, first: u8, data: &[Datum]) {
        if home.registers.is_none() {
            let (words, index) = self.ring_words(row, first, data.len() as u8);
            let inputs = [index.as_slice(), data].concat();
            self.push(IrStep::new(StepAction::WriteRing(words), &inputs, &[]));
        }
        for (column, &word) in (first..).map_while(|it| home.column(it)).zip(data) {
            let action = StepAction::WriteArray(column);
            self.push(IrStep::new(action, &[row, word], &[]));
        }
    }

    /// With the index, if one is needed. An element past the end is undefined, and is given an index so
    /// that it cannot reach what is spilled.
    fn ring_words(&self, row: Datum, first: u8, count: u8) -> (RingWords, Option<Datum>) {
        let element = row.constant().filter(|&it| it < self.kernel.array_elements);
        let channels = (low_bits(count.into()) << first) as u8;
        let index = element.is_none().then_some(row);
        (RingWords { element, channels }, index)
    }
}
