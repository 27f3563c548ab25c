//! Loads and stores of private arrays, in registers and in scratch memory. A *row* is one register
//! or one element of scratch memory.

use smallvec::SmallVec;

use super::memory::MemOperand;
use super::{Selector, ZERO};
use crate::back::ir::{Operand, VReg};
use crate::back::isel::Op::*;
use crate::back::isel::fold::low_bits;
use crate::back::isel::integer::WideValue;
use crate::back::terascale::arrays::ArrayStorage;
use crate::back::terascale::ir::{Inst, InstKind, ScratchWords};

type RowWords = SmallVec<[Operand; 4]>;

impl Selector {
    /// The words that hold `bytes` bytes. There are several only at the start of a packed row.
    pub(super) fn load_private(
        &mut self,
        mem: MemOperand,
        storage: ArrayStorage,
        bytes: u32,
    ) -> WideValue {
        let (row, channel) = self.row_and_channel(mem, storage);
        if let Some(channel) = channel.constant() {
            let words = self.read_row(storage, row, channel as u8, bytes.div_ceil(4) as u8);
            return WideValue::from_fn(32 * words.len() as u32, |it| words[it]);
        }
        let words = self.read_row(storage, row, 0, 4);
        self.select_channel(&words, channel).into()
    }

    /// One of four words, by the low two bits of `channel`.
    pub(super) fn select_channel(&mut self, words: &[Operand], channel: Operand) -> Operand {
        let [is_odd, is_high] = [1, 2].map(|bit: u32| self.op(And, [channel, bit.into()]));
        let [low, high] = [0, 2].map(|it| self.select_word(is_odd, words[it + 1], words[it]));
        self.select_word(is_high, high, low)
    }

    pub(super) fn store_private(
        &mut self,
        mem: MemOperand,
        storage: ArrayStorage,
        piece: &WideValue,
    ) {
        let (row, channel) = self.row_and_channel(mem, storage);
        let known = channel.constant().map(|it| it as u8);
        if let Some(channel) = known.filter(|_| piece.bits >= 32) {
            return self.write_row(storage, row, channel, &piece.words);
        }
        let [mask, value] = self.within_word(mem, piece);
        let (first, count) = known.map_or((0, 4), |it| (it, 1));
        let mut words = self.read_row(storage, row, first, count);
        for (number, word) in (u32::from(first)..).zip(&mut words) {
            let is_it = self.op(Eq, [channel, number.into()]);
            let mask = self.op(And, [is_it, mask]);
            *word = self.op(Bfi, [mask, value, *word]);
        }
        self.write_row(storage, row, first, &words);
    }

    fn row_and_channel(&mut self, mem: MemOperand, storage: ArrayStorage) -> (Operand, Operand) {
        let offset = mem.offset.wrapping_sub(storage.address());
        let address = self.address(MemOperand { offset, ..mem });
        let channel = match storage.is_packed && mem.alignment < 16 {
            true => {
                let word = self.op(LShr, [address, 2.into()]);
                self.op(And, [word, 3.into()])
            }
            false => ZERO,
        };
        let shift = if storage.is_packed { 4 } else { 2 };
        (self.scaled_down(address, shift), channel)
    }

    /// `address >> shift`, which usually cancels the shift that scaled an index.
    pub(super) fn scaled_down(&mut self, address: Operand, shift: u32) -> Operand {
        let (scaled, added) = match self.def(address) {
            Some((Add, [scaled, Operand::Constant(added), _])) => (scaled, added),
            _ => (address, 0),
        };
        match self.def(scaled) {
            Some((Shl, [index, Operand::Constant(count), _])) if count == shift => {
                let sum = self.op(Add, [index, (added >> shift).into()]);
                self.op(And, [sum, (u32::MAX >> shift).into()])
            }
            _ => self.op(LShr, [address, shift.into()]),
        }
    }

    fn read_row(&mut self, storage: ArrayStorage, row: Operand, first: u8, count: u8) -> RowWords {
        let results: SmallVec<[VReg; 4]> = (0..count).map(|_| self.vreg(32)).collect();
        if storage.registers.is_none() {
            let (words, index) = self.scratch_words(row, first, count);
            let index = index.map(|it| self.in_register(it));
            let kind = InstKind::ReadScratch(words);
            self.push(Inst::new(kind, index.as_slice(), &results));
        }
        for (column, &result) in (first..).map_while(|it| storage.column(it)).zip(&results) {
            let kind = InstKind::ReadArray(column);
            self.push(Inst::new(kind, &[row], &[result]));
        }
        results.into_iter().map(Operand::VReg).collect()
    }

    fn write_row(&mut self, storage: ArrayStorage, row: Operand, first: u8, data: &[Operand]) {
        if storage.registers.is_none() {
            let (words, index) = self.scratch_words(row, first, data.len() as u8);
            let inputs = [index.as_slice(), data].concat();
            self.push(Inst::new(InstKind::WriteScratch(words), &inputs, &[]));
        }
        for (column, &word) in (first..).map_while(|it| storage.column(it)).zip(data) {
            // The bundle that loads the index may have taken both constant cache windows.
            let word = match word {
                Operand::Uniform(_) if row.constant().is_none() => self.in_register(word),
                _ => word,
            };
            let kind = InstKind::WriteArray(column);
            self.push(Inst::new(kind, &[row, word], &[]));
        }
    }

    /// Also returns the index, if one is needed. A constant row past the end is undefined
    /// behaviour; it gets an index, which the chip clamps, so that it cannot reach a spill slot.
    fn scratch_words(&self, row: Operand, first: u8, count: u8) -> (ScratchWords, Option<Operand>) {
        let element = row
            .constant()
            .filter(|&it| it < self.function.frame.array_elements);
        let channels = (low_bits(count.into()) << first) as u8;
        let index = element.is_none().then_some(row);
        (ScratchWords { element, channels }, index)
    }
}
