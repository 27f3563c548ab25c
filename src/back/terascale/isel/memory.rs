//! Loads and stores of any size and alignment, in each kind of memory.

use smallvec::SmallVec;

use super::{Selector, ZERO};
use crate::back::ir::{Operand, VReg};
use crate::back::isel::Op::{Add, *};
use crate::back::isel::fold::low_bits;
use crate::back::isel::integer::WideValue;
use crate::back::isel::memory::{self, pieces};
use crate::back::terascale::arrays::ArrayStorage;
use crate::back::terascale::ir::{CONSTANT_DATA_BASE, Inst, InstKind};
use crate::description::abi::BoundBuffer;
use crate::isa::generated::terascale::Opcode::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MemoryKind {
    Global,
    /// Global memory that the kernel does not write.
    ConstantBuffer,
    ConstantData,
    /// A constant buffer or constant data; the address tells which at run time.
    AnyConstant,
    Arguments,
    Local,
    Private(ArrayStorage),
    /// A shader's constant buffer.
    Uniforms(u8),
    /// The constant data from one address up to another, for a shader.
    Table(u32, u32),
}

/// How a kernel writes global memory. Atomics, bytes and shorts must go through the colour cache,
/// and cacheless writes are not ordered with those (Evergreen registers, pages 76 and 82).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GlobalPath {
    /// It writes only whole words, up to four at once.
    Cacheless,
    Cached,
    /// Volatile reads go through the colour cache too. On Turks even an uncached fetch misses what
    /// was written there (Mesa's commit b8324a7387d).
    CachedWithReads,
}

pub(crate) type MemOperand = memory::MemOperand<MemoryKind>;

impl MemOperand {
    /// The most bytes that one instruction can access.
    fn widest(self) -> u32 {
        let is_by_words = match self.kind {
            MemoryKind::Private(storage) => !storage.is_packed || self.alignment < 16,
            MemoryKind::Uniforms(_) | MemoryKind::Table(..) => true,
            kind => matches!(kind, MemoryKind::Arguments | MemoryKind::Local),
        };
        match self.alignment {
            narrow @ ..4 => narrow,
            _ if is_by_words => 4,
            _ => 16,
        }
    }
}

impl Selector {
    pub fn barrier(&mut self) {
        self.push(Inst::new(InstKind::Barrier, &[], &[]));
    }

    pub fn fence(&mut self) {
        self.push(Inst::new(InstKind::Fence, &[], &[]));
    }

    pub fn load(&mut self, mem: MemOperand, bytes: u32) -> WideValue {
        if mem.kind == MemoryKind::AnyConstant {
            let is_constant_data = self.op(UGe, [mem.base, CONSTANT_DATA_BASE.into()]);
            let mut loaded =
                self.if_else(is_constant_data, &[8 * bytes], |this, is_constant_data| {
                    let kind = match is_constant_data {
                        true => MemoryKind::ConstantData,
                        false => MemoryKind::ConstantBuffer,
                    };
                    vec![this.load(MemOperand { kind, ..mem }, bytes)]
                });
            return loaded.remove(0);
        }
        let mut whole = WideValue::constant(8 * bytes, 0);
        for (offset, size) in pieces(bytes, mem.widest()) {
            let piece = self.load_piece(mem.after(offset), size);
            self.insert_bits(&mut whole, 8 * offset, &piece);
        }
        whole
    }

    fn load_piece(&mut self, mem: MemOperand, bytes: u32) -> WideValue {
        let word = match mem.kind {
            MemoryKind::Local => {
                let opcode =
                    [LdsUbyteReadRet, LdsUshortReadRet, LdsReadRet][bytes.ilog2() as usize];
                let address = self.address(mem);
                let read = self.local(opcode, &[address], 8 * bytes, mem.is_volatile);
                return WideValue::narrow(8 * bytes, read);
            }
            MemoryKind::Private(storage) => match self.load_private(mem, storage, bytes) {
                words if bytes >= 4 => return words,
                word => word.low(),
            },
            MemoryKind::Arguments => match self.address(mem).constant().map(|it| it / 4) {
                Some(word @ ..256) => Operand::Argument(word as u8),
                _ => return self.fetch(mem, BoundBuffer::Arguments, bytes),
            },
            MemoryKind::Uniforms(buffer) => self.read_uniform(buffer, mem),
            MemoryKind::Table(start, end) => self.read_table(mem, start..end),
            MemoryKind::ConstantData => {
                let base = self.op(Add, [mem.base, Operand::ConstantDataOffset]);
                return self.fetch(MemOperand { base, ..mem }, BoundBuffer::Code, bytes);
            }
            MemoryKind::Global
                if mem.is_volatile && self.target.path == GlobalPath::CachedWithReads =>
            {
                let mut word = |index| self.read_through_cache(mem.after(4 * index as u32));
                match bytes {
                    4.. => return WideValue::from_fn(8 * bytes, word),
                    _ => word(0),
                }
            }
            _ => return self.fetch(mem, BoundBuffer::GlobalPool, bytes),
        };
        let field = match self.first_bit(mem) {
            Operand::Constant(first) => return self.extract(&word.into(), first, 8 * bytes),
            first => self.op(UBfe, [word, first, (8 * bytes).into()]),
        };
        WideValue::narrow(8 * bytes, field)
    }

    pub(super) fn fetch(&mut self, mem: MemOperand, buffer: BoundBuffer, bytes: u32) -> WideValue {
        // LLVM keeps the offset below 2^15 too.
        let (address, offset) = match i16::try_from(mem.offset) {
            Ok(offset) => (mem.base, offset.cast_unsigned()),
            Err(_) => (self.address(mem), 0),
        };
        let address = self.in_register(address);
        let results: SmallVec<[VReg; 4]> = (0..bytes.div_ceil(4))
            .map(|_| self.vreg(8 * bytes))
            .collect();
        let kind = InstKind::Fetch {
            buffer,
            offset,
            bytes: bytes as u8,
            is_mutable: mem.kind == MemoryKind::Global,
        };
        self.push(Inst {
            is_volatile: mem.is_volatile,
            ..Inst::new(kind, &[address], &results)
        });
        WideValue::from_fn(8 * bytes, |index| Operand::VReg(results[index]))
    }

    /// Stores the whole bytes that hold `value`. `None` if the memory cannot be written.
    pub fn store(&mut self, mem: MemOperand, value: &WideValue) -> Option<()> {
        for (offset, bytes) in pieces(value.bits.div_ceil(8), mem.widest()) {
            let (mem, piece) = (
                mem.after(offset),
                self.extract(value, 8 * offset, 8 * bytes),
            );
            match mem.kind {
                MemoryKind::Global => self.store_global(mem, &piece),
                MemoryKind::Private(storage) => self.store_private(mem, storage, &piece),
                MemoryKind::Local => {
                    let opcode = [LdsByteWrite, LdsShortWrite, LdsWrite][bytes.ilog2() as usize];
                    let address = self.address(mem);
                    self.local(opcode, &[address, piece.low()], 0, false);
                }
                _ => return None,
            }
        }
        Some(())
    }

    fn store_global(&mut self, mem: MemOperand, piece: &WideValue) {
        if piece.bits < 32 && self.target.chip.has(RatStoreByte) {
            let operation = if piece.bits == 8 {
                RatStoreByte
            } else {
                RatStoreShort
            };
            return self.write(mem, operation, 0b1, &[piece.low()]);
        } else if piece.bits < 32 {
            let [mask, value] = self.within_word(mem, piece);
            return self.write(mem, RatMskor, 0b1001, &[value, mask]);
        } else if self.target.path != GlobalPath::Cacheless {
            for (offset, &word) in (0..).step_by(4).zip(&piece.words) {
                self.write(mem.after(offset), RatStoreTyped, 0b1, &[word]);
            }
            return;
        }
        let operation = match self.target.chip.has(RatStoreRaw) {
            true => RatStoreRaw,
            false => RatStoreDword,
        };
        let channels = low_bits(piece.bits / 32) as u8;
        self.write(mem, operation, channels, &piece.words);
    }

    /// An operation on the word, short or byte of global memory that contains `mem`.
    pub(super) fn write(
        &mut self,
        mem: MemOperand,
        operation: Opcode,
        channels: u8,
        data: &[Operand],
    ) {
        let address = self.address(mem);
        let index = match operation {
            RatStoreByte => address,
            RatStoreShort => self.op(LShr, [address, 1.into()]),
            _ => self.op(LShr, [address, 2.into()]),
        };
        let kind = InstKind::Write {
            operation,
            channels,
        };
        self.push(Inst::new(kind, &[&[index], data].concat(), &[]));
    }

    /// An operation on local memory, and its result of `bits` bits if it has one.
    pub(super) fn local(
        &mut self,
        opcode: Opcode,
        sources: &[Operand],
        bits: u32,
        is_volatile: bool,
    ) -> Operand {
        let result = (opcode.row().queued > 0).then(|| self.vreg(bits));
        let mut inst = Inst::new(InstKind::Local(opcode), sources, result.as_slice());
        self.fit_constant_ports(&mut inst.inputs);
        self.push(Inst {
            is_volatile,
            ..inst
        });
        result.map_or(ZERO, Operand::VReg)
    }
}
