//! The addressing modes of each kind of memory.
//!
//! Global memory is reached through a buffer descriptor. That has the uniform part of an address as its
//! base, so the vector unit need only compute the rest.

use smallvec::{SmallVec, smallvec};

use super::Selection;
use super::scalar::is_literal;
use crate::back::gcn::access::{Access, Space};
use crate::back::gcn::generic::{Generic, Inst};
use crate::back::gcn::machine::{BufferMode, MachineOp, Reserved, Words};
use crate::back::gcn::registers::Bank;
use crate::back::gcn::uniformity::Class;
use crate::back::ir::Operand::{self, Constant};
use crate::back::isel::integer::WideValue;
use crate::back::isel::{ONES, ZERO};
use crate::isa::gcn::Modifier;
use crate::isa::generated::gcn_forms::Op::{self, *};
use crate::isa::generated::gcn_names::{LITERAL_OFFSETS, OFFSET_IS_IMMEDIATE};
use crate::isa::generated::gcn_state::{ADDRESS_BITS, UNTYPED_FORMAT};

/// An address in global memory as a sum, in the new registers.
#[derive(Clone, Copy)]
pub(super) struct BufferAddress {
    base: [Operand; 2],
    /// Whether `base` is a pointer that the program was given, and so has no bits past an address's.
    is_clean: bool,
    index: Option<[Operand; 2]>,
    /// Whether `index` is below 2^31.
    is_short: bool,
}

fn pair(words: &[Operand]) -> [Operand; 2] {
    [words[0], words[1]]
}

/// The instructions for a byte, a signed byte, a short, a signed short, and one to four words.
const BUFFER_LOADS: [Op; 8] = [
    BufferLoadUbyte,
    BufferLoadSbyte,
    BufferLoadUshort,
    BufferLoadSshort,
    BufferLoadDword,
    BufferLoadDwordx2,
    BufferLoadDwordx3,
    BufferLoadDwordx4,
];
const BUFFER_STORES: [Op; 8] = [
    BufferStoreByte,
    BufferStoreByte,
    BufferStoreShort,
    BufferStoreShort,
    BufferStoreDword,
    BufferStoreDwordx2,
    BufferStoreDwordx3,
    BufferStoreDwordx4,
];
const LOCAL_LOADS: [Op; 6] = [
    DsReadU8, DsReadI8, DsReadU16, DsReadI16, DsReadB32, DsReadB64,
];
const LOCAL_STORES: [Op; 6] = [
    DsWriteB8, DsWriteB8, DsWriteB16, DsWriteB16, DsWriteB32, DsWriteB64,
];
/// For two words and for two pairs; each with offsets in elements, and in units of 64 elements.
const PAIRED_LOADS: [[Op; 2]; 2] = [[DsRead2B32, DsRead2st64B32], [DsRead2B64, DsRead2st64B64]];
const PAIRED_STORES: [[Op; 2]; 2] = [
    [DsWrite2B32, DsWrite2st64B32],
    [DsWrite2B64, DsWrite2st64B64],
];
const SCALAR_LOADS: [Op; 5] = [
    SLoadDword,
    SLoadDwordx2,
    SLoadDwordx4,
    SLoadDwordx8,
    SLoadDwordx16,
];

fn opcode_of(inst: &Inst, access: Access) -> Op {
    let size = match usize::from(access.bytes) {
        bytes @ ..4 => 2 * (bytes - 1) + usize::from(access.is_signed),
        bytes => 3 + bytes / 4,
    };
    match (inst.kind, access.memory.space) {
        (Generic::Atomic(_, op), _) => op,
        (Generic::Load(_), Space::Local) => LOCAL_LOADS[size],
        (_, Space::Local) => LOCAL_STORES[size],
        (Generic::Load(_), _) => BUFFER_LOADS[size],
        _ => BUFFER_STORES[size],
    }
}

impl Selection<'_> {
    pub(super) fn tail_of_descriptors(&mut self) -> Words {
        self.emit(
            MachineOp::Copy,
            &[&[ONES], &[UNTYPED_FORMAT.into()]],
            &[(Bank::Scalar, 2)],
        )
    }

    fn is_scalar(&self, operands: &[Operand]) -> bool {
        operands
            .iter()
            .all(|&it| self.uniformity.class_of(it) == Class::Scalar)
    }

    fn buffer_address(&mut self, operands: &[Operand]) -> BufferAddress {
        if let Some(&known) = self.addresses.get(&pair(operands)) {
            return known;
        }
        let words = pair(&self.words(operands));
        let def = operands[1]
            .vreg()
            .map(|it| self.defs[it].map(|it| it.0.kind));
        let is_given = matches!(def, Some(Some(Generic::Address(..) | Generic::Load(_))));
        match self.is_scalar(operands) {
            true => BufferAddress {
                base: words,
                is_clean: is_given,
                index: None,
                is_short: false,
            },
            false => BufferAddress {
                base: [ZERO; 2],
                is_clean: true,
                index: Some(words),
                is_short: false,
            },
        }
    }

    fn with_base_moved(&mut self, address: BufferAddress, distance: &[Operand]) -> BufferAddress {
        let base = match address.base {
            [ZERO, ZERO] => pair(distance),
            base => pair(&self.chain(Bank::Scalar, false, &base, distance)),
        };
        BufferAddress {
            base,
            is_clean: false,
            ..address
        }
    }

    /// Computes the parts of an `Offset`, in case an access uses it.
    pub(super) fn note_address(&mut self, inst: &Inst, inputs: &[Operand]) {
        if self.is_scalar(inputs) {
            return;
        }
        let (address, distance) = (self.buffer_address(&inputs[..2]), self.words(&inputs[2..]));
        let sum = match address.index {
            _ if self.is_scalar(&inputs[2..]) => self.with_base_moved(address, &distance),
            Some(index) => {
                let index = Some(pair(&self.chain(Bank::Vector, false, &index, &distance)));
                BufferAddress {
                    index,
                    is_short: false,
                    ..address
                }
            }
            None => BufferAddress {
                index: Some(pair(&distance)),
                is_short: inputs[3] == ZERO && self.source.frame.bits_of(inputs[2]).width < 32,
                ..address
            },
        };
        self.addresses
            .insert([0, 1].map(|it| Operand::VReg(inst.results[it])), sum);
    }

    pub(super) fn access(&mut self, inst: &Inst, inputs: &[Operand]) -> Words {
        let access = inst.kind.access().expect("it accesses memory");
        let (address, data) = inputs.split_at(access.memory.space.address_words());
        if inst
            .results
            .first()
            .is_some_and(|&it| self.bank_for(it) == Bank::Scalar)
        {
            return self.scalar_load(access, address);
        }
        let (kind, tuples) = self.helper(|this| {
            let words = this.words(data);
            let data = this.in_bank(Bank::Vector, &words);
            match access.memory.space {
                Space::Local => this.local_access(inst, access, address[0], &data),
                _ => this.buffer_access(opcode_of(inst, access), access, address, data),
            }
        });
        let inputs: SmallVec<[&[Operand]; 4]> = tuples
            .iter()
            .filter(|it| !it.is_empty())
            .map(|it| &it[..])
            .collect();
        let results = [(Bank::Vector, inst.results.len())];
        self.emit(kind, &inputs, &results[..inst.results.len().min(1)])
    }

    fn scalar_load(&mut self, access: Access, address: &[Operand]) -> Words {
        let (words, mut base) = (usize::from(access.bytes) / 4, self.words(address));
        let offset = u32::try_from(access.offset).ok().filter(|it| it % 4 == 0);
        if offset.is_none() {
            base = self.chain(
                Bank::Scalar,
                false,
                &base,
                &WideValue::constant(64, access.offset.into()).words,
            );
        }
        let (base, offset) = (self.in_bank(Bank::Scalar, &base), offset.unwrap_or(0));
        let fits =
            offset / 4 < 1 << OFFSET_IS_IMMEDIATE.0 || LITERAL_OFFSETS.contains(self.chip.encoding);
        let register = if fits {
            Words::new()
        } else {
            self.in_bank(Bank::Scalar, &[offset.into()])
        };
        let kind = MachineOp::ScalarLoad {
            op: SCALAR_LOADS[words.ilog2() as usize],
            offset,
            memory: access.memory,
        };
        self.emit(
            kind,
            &[&base[..], &register][..2 - usize::from(fits)],
            &[(Bank::Scalar, words)],
        )
    }

    fn buffer_access(
        &mut self,
        op: Op,
        access: Access,
        address: &[Operand],
        data: Words,
    ) -> (MachineOp, SmallVec<[Words; 4]>) {
        let most = op.most(Modifier::Offset);
        let (index, descriptor, mut scalar_offset, offset) = match access.memory.space {
            Space::Global => self.global_address(access, address, most),
            _ => self.private_address(access, address[0], most),
        };
        if is_literal(scalar_offset) {
            scalar_offset = self.in_bank(Bank::Scalar, &[scalar_offset])[0];
        }
        let mode = [BufferMode::Offset, BufferMode::Offen, BufferMode::Addr64][index.len()];
        let kind = MachineOp::Buffer {
            op,
            mode,
            offset: offset as u16,
            memory: access.memory,
            writes: !data.is_empty(),
        };
        (
            kind,
            smallvec![
                data,
                self.in_bank(Bank::Vector, &index),
                descriptor,
                smallvec![scalar_offset]
            ],
        )
    }

    /// The vector address, the descriptor, the scalar offset, and the instruction's own up to `most`.
    fn global_address(
        &mut self,
        access: Access,
        operands: &[Operand],
        most: u32,
    ) -> (Words, Words, Operand, u32) {
        let (mut address, anchor) = (self.buffer_address(operands), access.anchor.min(0));
        if access.offset < 0 {
            address = self.with_base_moved(address, &WideValue::constant(64, anchor.into()).words);
        }
        let offset = (access.offset - if access.offset < 0 { anchor } else { 0 }).cast_unsigned();
        let high_bits = u32::MAX >> (64 - ADDRESS_BITS);
        let high = match address.base[1] {
            Constant(high) => Constant(high & high_bits),
            high if address.is_clean => high,
            // The rest of the word is a stride. Addresses wrap without those bits.
            high => self.scalar(SAndB32, &[high, high_bits.into()]),
        };
        let words = [
            address.base[0],
            high,
            self.descriptor_tail[0],
            self.descriptor_tail[1],
        ]
        .map(|it| [it]);
        let descriptor = self.emit(
            MachineOp::Copy,
            &words.each_ref().map(|it| &it[..]),
            &[(Bank::Scalar, 4)],
        );
        let index = address
            .index
            .iter()
            .flatten()
            .take(2 - usize::from(address.is_short));
        (
            index.copied().collect(),
            descriptor,
            (offset & !most).into(),
            offset & most,
        )
    }

    /// As `global_address`. The scalar offset is added after the words of the lanes are interleaved.
    fn private_address(
        &mut self,
        access: Access,
        base: Operand,
        most: u32,
    ) -> (Words, Words, Operand, u32) {
        let (descriptor, lanes) = (Reserved::Scratch.words(), self.chip.chip.wavefront_size());
        let def = base.vreg().and_then(|it| self.defs[it]).map(|it| it.0.kind);
        match (u32::try_from(access.offset), base) {
            (Ok(offset), ZERO) => (
                Words::new(),
                descriptor,
                (offset & !most).wrapping_mul(lanes).into(),
                offset & most,
            ),
            (Ok(offset), _) if offset <= most && def == Some(Generic::FrameAddress) => {
                (Words::new(), descriptor, Reserved::Frame.words()[0], offset)
            }
            _ => {
                let (index, offset) = self.checked_address(access, base, true, |it| it <= most);
                (smallvec![index], descriptor, ZERO, offset)
            }
        }
    }

    /// A register and an offset that `fits`. If the register `is_checked`, it must be in range by itself.
    fn checked_address(
        &mut self,
        access: Access,
        base: Operand,
        is_checked: bool,
        fits: impl Fn(u32) -> bool,
    ) -> (Operand, u32) {
        let is_valid =
            !is_checked || access.anchor == 0 || self.source.frame.bits_of(base).width < 32;
        let starts = is_valid.then_some(0).into_iter().chain([access.anchor]);
        let mut starts = starts.filter(|it| u32::try_from(access.offset - it).is_ok_and(&fits));
        let (start, word) = (starts.next().unwrap_or(access.offset), self.word(base));
        let moved = Constant(start.cast_unsigned());
        let register = match (self.function.bank_of(word), word) {
            _ if start == 0 => word,
            (_, Constant(base)) => Constant(base.wrapping_add_signed(start)),
            (Some(Bank::Scalar), _) => self.scalar(SAddI32, &[word, moved]),
            _ => self.chain(Bank::Vector, false, &[word], &[moved])[0],
        };
        (
            self.in_bank(Bank::Vector, &[register])[0],
            (access.offset - start).cast_unsigned(),
        )
    }

    fn local_access(
        &mut self,
        inst: &Inst,
        access: Access,
        base: Operand,
        data: &[Operand],
    ) -> (MachineOp, SmallVec<[Words; 4]>) {
        let (size, second, writes) = (
            u32::from(access.bytes),
            u32::from(access.second),
            !data.is_empty(),
        );
        let is_checked = self.chip.checks_local_base();
        let (op, address, offsets) = if second == 0 {
            let op = opcode_of(inst, access);
            let (address, offset) = self.checked_address(access, base, is_checked, |it| {
                it <= op.most(Modifier::Offset)
            });
            (op, address, [offset, 0])
        } else {
            let ops = if writes { PAIRED_STORES } else { PAIRED_LOADS }[size as usize / 8];
            let form = |offset: u32| {
                let fits = |unit: u32| {
                    offset.is_multiple_of(unit)
                        && second.is_multiple_of(unit)
                        && (offset + second) / unit <= ops[0].most(Modifier::Offset1)
                };
                ops.into_iter().zip([size, 64 * size]).find(|it| fits(it.1))
            };
            let (address, offset) =
                self.checked_address(access, base, is_checked, |it| form(it).is_some());
            let (op, unit) = form(offset).expect("`merge` pairs only what fits at offset 0");
            (op, address, [offset / unit, (offset + second) / unit])
        };
        let kind = MachineOp::Local {
            op,
            offsets: offsets.map(|it| it as u16),
            memory: access.memory,
            writes,
        };
        (
            kind,
            [smallvec![address]]
                .into_iter()
                .chain(data.chunks(size.div_ceil(4) as usize).map(Words::from))
                .collect(),
        )
    }
}
