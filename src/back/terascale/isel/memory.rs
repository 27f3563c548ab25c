//! Loads and stores of any size and alignment, in each kind of memory.

use smallvec::SmallVec;

use super::fold::low_bits;
use super::integer::Number;
use super::{Selector, ZERO};
use crate::back::ir::{Datum, FIRST_TABLE, IrStep, StepAction, Temp};
use crate::back::terascale::arrays::ArrayHome;
use crate::description::abi::BoundBuffer;
use crate::isa::generated::terascale::Opcode::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MemoryKind {
    Global,
    /// Global memory that the kernel does not write.
    ConstantBuffer,
    Table,
    /// One of those two, as the address says.
    AnyConstant,
    Arguments,
    Local,
    Private(ArrayHome),
}

/// How a kernel reaches global memory. Atomics, bytes and shorts can only go through the colour cache,
/// and nothing orders a write that goes past it with those (Evergreen registers, pages 76 and 82).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GlobalPath {
    /// It writes only whole words, up to four at once.
    Cacheless,
    Cached,
    /// Its volatile reads go through that cache too. On Turks even an uncached fetch misses what is
    /// written there (Mesa's commit b8324a7387d).
    CachedWithReads,
}

/// Where an access begins.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MemoryPlace {
    pub kind: MemoryKind,
    pub base: Datum,
    /// The sum with `base` does not wrap.
    pub offset: u32,
    /// Of that sum.
    pub alignment: u32,
    pub is_volatile: bool,
}

impl MemoryPlace {
    /// The place `bytes` further on.
    pub fn after(self, bytes: u32) -> MemoryPlace {
        MemoryPlace {
            offset: self.offset.wrapping_add(bytes),
            alignment: 1 << (self.alignment | bytes).trailing_zeros(),
            ..self
        }
    }

    /// The offsets and sizes of the accesses that reach `bytes` bytes from here.
    fn pieces(self, bytes: u32) -> impl Iterator<Item = (u32, u32)> {
        let is_by_words = match self.kind {
            MemoryKind::Private(home) => !home.is_packed || self.alignment < 16,
            kind => matches!(kind, MemoryKind::Arguments | MemoryKind::Local),
        };
        let widest = match self.alignment {
            narrow @ ..4 => narrow,
            _ if is_by_words => 4,
            _ => 16,
        };
        let mut done = 0;
        std::iter::from_fn(move || {
            let size = 1 << (bytes - done).min(widest).checked_ilog2()?;
            done += size;
            Some((done - size, size))
        })
    }
}

impl Selector {
    pub fn barrier(&mut self) {
        self.push(IrStep::new(StepAction::Barrier, &[], &[]));
    }

    pub fn fence(&mut self) {
        self.push(IrStep::new(StepAction::Fence, &[], &[]));
    }

    pub fn load(&mut self, place: MemoryPlace, bytes: u32) -> Number {
        if place.kind == MemoryKind::AnyConstant {
            let is_table = self.op(SetgeUint, [place.base, FIRST_TABLE.into()]);
            let mut loaded = self.either(is_table, &[8 * bytes], |this, is_table| {
                let kind = match is_table {
                    true => MemoryKind::Table,
                    false => MemoryKind::ConstantBuffer,
                };
                vec![this.load(MemoryPlace { kind, ..place }, bytes)]
            });
            return loaded.remove(0);
        }
        let mut whole = Number::constant(8 * bytes, 0);
        for (offset, size) in place.pieces(bytes) {
            let piece = self.load_piece(place.after(offset), size);
            self.deposit(&mut whole, 8 * offset, &piece);
        }
        whole
    }

    fn load_piece(&mut self, place: MemoryPlace, bytes: u32) -> Number {
        let word = match place.kind {
            MemoryKind::Local => {
                let opcode =
                    [LdsUbyteReadRet, LdsUshortReadRet, LdsReadRet][bytes.ilog2() as usize];
                let address = self.address(place);
                let read = self.local(opcode, &[address], 8 * bytes, place.is_volatile);
                return Number::narrow(8 * bytes, read);
            }
            MemoryKind::Private(home) => match self.load_private(place, home, bytes) {
                words if bytes >= 4 => return words,
                word => word.low(),
            },
            MemoryKind::Arguments => match self.address(place).constant().map(|it| it / 4) {
                Some(word @ ..256) => Datum::Argument(word as u8),
                _ => return self.fetch(place, BoundBuffer::Arguments, bytes),
            },
            MemoryKind::Table => {
                let base = self.op(AddInt, [place.base, Datum::TableBase]);
                return self.fetch(MemoryPlace { base, ..place }, BoundBuffer::Code, bytes);
            }
            MemoryKind::Global if place.is_volatile && self.path == GlobalPath::CachedWithReads => {
                let mut word = |index| self.read_through_cache(place.after(4 * index as u32));
                match bytes {
                    4.. => return Number::from_fn(8 * bytes, word),
                    _ => word(0),
                }
            }
            _ => return self.fetch(place, BoundBuffer::GlobalPool, bytes),
        };
        let field = match self.first_bit(place) {
            Datum::Constant(first) => return self.extract(&word.into(), first, 8 * bytes),
            first => self.op(BfeUint, [word, first, (8 * bytes).into()]),
        };
        Number::narrow(8 * bytes, field)
    }

    pub(super) fn fetch(&mut self, place: MemoryPlace, buffer: BoundBuffer, bytes: u32) -> Number {
        // LLVM keeps the offset below 2^15 too.
        let (address, offset) = match i16::try_from(place.offset) {
            Ok(offset) => (place.base, offset.cast_unsigned()),
            Err(_) => (self.address(place), 0),
        };
        let address = self.in_register(address);
        let results: SmallVec<[Temp; 4]> = (0..bytes.div_ceil(4))
            .map(|_| self.temp(8 * bytes))
            .collect();
        let action = StepAction::Fetch {
            buffer,
            offset,
            bytes: bytes as u8,
            is_mutable: place.kind == MemoryKind::Global,
        };
        self.push(IrStep {
            is_volatile: place.is_volatile,
            ..IrStep::new(action, &[address], &results)
        });
        Number::from_fn(8 * bytes, |index| Datum::Temp(results[index]))
    }

    /// Stores the whole bytes that hold `value`. `None` if the memory cannot be written.
    pub fn store(&mut self, place: MemoryPlace, value: &Number) -> Option<()> {
        for (offset, bytes) in place.pieces(value.bits.div_ceil(8)) {
            let (place, piece) = (
                place.after(offset),
                self.extract(value, 8 * offset, 8 * bytes),
            );
            match place.kind {
                MemoryKind::Global => self.store_global(place, &piece),
                MemoryKind::Private(home) => self.store_private(place, home, &piece),
                MemoryKind::Local => {
                    let opcode = [LdsByteWrite, LdsShortWrite, LdsWrite][bytes.ilog2() as usize];
                    let address = self.address(place);
                    self.local(opcode, &[address, piece.low()], 0, false);
                }
                _ => return None,
            }
        }
        Some(())
    }

    fn store_global(&mut self, place: MemoryPlace, piece: &Number) {
        if piece.bits < 32 && self.chip.has(RatStoreByte) {
            let operation = if piece.bits == 8 {
                RatStoreByte
            } else {
                RatStoreShort
            };
            return self.write(place, operation, 0b1, &[piece.low()]);
        } else if piece.bits < 32 {
            let [mask, value] = self.within_word(place, piece);
            return self.write(place, RatMskor, 0b1001, &[value, mask]);
        } else if self.path != GlobalPath::Cacheless {
            for (offset, &word) in (0..).step_by(4).zip(&piece.words) {
                self.write(place.after(offset), RatStoreTyped, 0b1, &[word]);
            }
            return;
        }
        let operation = match self.chip.has(RatStoreRaw) {
            true => RatStoreRaw,
            false => RatStoreDword,
        };
        let channels = low_bits(piece.bits / 32) as u8;
        self.write(place, operation, channels, &piece.words);
    }

    /// The mask of a byte or a short within its word, and its value there.
    pub(super) fn within_word(&mut self, place: MemoryPlace, piece: &Number) -> [Datum; 2] {
        let first = self.first_bit(place);
        [low_bits(piece.bits).into(), piece.low()].map(|it| self.op(LshlInt, [it, first]))
    }

    pub(super) fn first_bit(&mut self, place: MemoryPlace) -> Datum {
        if place.alignment >= 4 {
            return ZERO;
        }
        let address = self.address(place);
        let byte = self.op(AndInt, [address, 3.into()]);
        self.op(LshlInt, [byte, 3.into()])
    }

    pub fn address(&mut self, place: MemoryPlace) -> Datum {
        self.op(AddInt, [place.base, place.offset.into()])
    }

    /// An operation on the word, short or byte of the pool that holds `place`.
    pub(super) fn write(
        &mut self,
        place: MemoryPlace,
        operation: Opcode,
        channels: u8,
        data: &[Datum],
    ) {
        let address = self.address(place);
        let index = match operation {
            RatStoreByte => address,
            RatStoreShort => self.op(LshrInt, [address, 1.into()]),
            _ => self.op(LshrInt, [address, 2.into()]),
        };
        let action = StepAction::Write {
            operation,
            channels,
        };
        self.push(IrStep::new(action, &[&[index], data].concat(), &[]));
    }

    /// An operation on local memory, and its result of `bits` bits if it has one.
    pub(super) fn local(
        &mut self,
        opcode: Opcode,
        sources: &[Datum],
        bits: u32,
        is_volatile: bool,
    ) -> Datum {
        let result = (opcode.row().queued > 0).then(|| self.temp(bits));
        let mut step = IrStep::new(StepAction::Local(opcode), sources, result.as_slice());
        self.fit_constant_ports(&mut step.inputs);
        self.push(IrStep {
            is_volatile,
            ..step
        });
        result.map_or(ZERO, Datum::Temp)
    }
}
