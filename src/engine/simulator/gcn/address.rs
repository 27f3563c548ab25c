//! The address of each lane in a buffer or flat instruction (section 8.1.5 of the manual).

use super::registers::{GcnWave, ScalarFile, ScalarPlace, row};
use super::step::Decoding;
use crate::engine::simulator::coalesced::{LaneOffsets, WaveAddresses};
use crate::engine::simulator::lanes::{self, LANES, Lanes};
use crate::engine::simulator::simd::HostVectors;
use crate::isa::gcn::codes::Coded;
use crate::isa::gcn::semantics::AddressMode;
use crate::isa::generated::gcn_names::Modifier;
use crate::isa::generated::gcn_state::{
    ADDRESS_BITS, DESCRIPTOR_ADDS_LANE, DESCRIPTOR_ELEMENT_SIZE, DESCRIPTOR_INDEX_STRIDE,
    DESCRIPTOR_LAYOUT, DESCRIPTOR_RECORDS, DESCRIPTOR_STRIDE, DESCRIPTOR_SWIZZLES,
};
use crate::isa::table::BitRange;

/// A buffer address wraps around. LLVM relies on that: it puts a negative offset in a descriptor's
/// base.
const ADDRESS_MASK: u64 = !(u64::MAX << ADDRESS_BITS);

/// A buffer's descriptor, as two halves.
#[derive(Clone, Copy)]
pub(super) struct Descriptor([u64; 2]);

impl Descriptor {
    #[inline(always)]
    pub fn read(scalars: &ScalarFile, code: u16) -> Self {
        let pair = (code / 2) as u8;
        Self([scalars.pair(pair), scalars.pair(pair + 1)])
    }

    #[inline(always)]
    pub fn base(self) -> u64 {
        self.0[0] & ADDRESS_MASK
    }

    #[inline(always)]
    pub fn swizzles(self) -> bool {
        DESCRIPTOR_SWIZZLES.get(self.0[0]) != 0
    }

    #[inline(always)]
    fn stride(self) -> u32 {
        DESCRIPTOR_STRIDE.get(self.0[0])
    }

    /// A field of its second half.
    #[inline(always)]
    pub fn get(self, field: BitRange) -> u32 {
        field.get(self.0[1])
    }

    pub fn bytes(self) -> u64 {
        u64::from(self.get(DESCRIPTOR_RECORDS)) * u64::from(self.stride().max(1))
    }
}

pub(super) struct Addressing {
    /// The vector registers: an address of 64 bits, or else an index, an offset, both or none.
    pub registers: Coded,
    is_wide: bool,
    has_index: bool,
    has_offset: bool,
    /// Where the descriptor starts; a flat address has none.
    descriptor: Option<u16>,
    scalar_offset: ScalarPlace,
    pub offset: u32,
    /// Whether the instruction states its own format, so that the descriptor needs none.
    is_typed: bool,
}

impl Addressing {
    /// Its operands are the last of the sources, or for a flat address the first.
    pub fn decode(decoding: &Decoding<'_>, address_mode: AddressMode, is_typed: bool) -> Self {
        let is_flat = address_mode == AddressMode::Flat;
        let operands = &decoding.sources[if is_flat {
            0
        } else {
            decoding.sources.len() - 3
        }..];
        Self {
            registers: operands[0].registers,
            is_wide: is_flat || decoding.has(Modifier::Addr64),
            has_index: decoding.has(Modifier::Idxen),
            has_offset: decoding.has(Modifier::Offen),
            descriptor: (!is_flat).then(|| operands[1].registers.code),
            scalar_offset: if is_flat {
                ScalarPlace::NOWHERE
            } else {
                operands[2].place()
            },
            offset: decoding.instruction.modifier(Modifier::Offset),
            is_typed,
        }
    }

    #[inline(always)]
    pub fn descriptor(&self, wave: &GcnWave) -> Option<Descriptor> {
        Some(Descriptor::read(&wave.scalars, self.descriptor?))
    }

    /// The addresses as one base and an offset for each lane, which most are.
    #[inline(always)]
    pub fn of_wave<'w>(
        &self,
        host: HostVectors,
        wave: &'w GcnWave,
        bytes: u32,
        words: usize,
    ) -> Option<WaveAddresses<'w>> {
        let (descriptor, lanes) = (self.descriptor(wave), wave.exec());
        let is_odd = |it: Descriptor| it.swizzles() || it.get(DESCRIPTOR_LAYOUT) == 0;
        if descriptor.is_some_and(is_odd) {
            return None;
        }
        let [low, high] = wave.rows[row(self.registers)..].first_chunk()?;
        let scalar_offset = wave.scalars.get(self.scalar_offset);
        let base = descriptor.map_or(0, Descriptor::base) + scalar_offset;
        let (base, added, end) = if self.is_wide {
            let shared = *high.0.get(lanes.trailing_zeros() as usize)?;
            if host.nonzero(&lanes::each(|lane| high.0[lane] ^ shared)) & lanes != 0 {
                return None;
            }
            let rest = u64::from(shared) << 32 | u64::from(self.offset);
            (base.wrapping_add(rest), 0, u64::MAX)
        } else {
            let descriptor = descriptor.filter(|it| it.stride() == 0)?;
            if self.has_index || !self.has_offset {
                return None;
            }
            let records = u64::from(descriptor.get(DESCRIPTOR_RECORDS));
            (base, self.offset, records.saturating_sub(scalar_offset))
        };
        Some(WaveAddresses {
            base,
            mask: if self.is_wide { self.mask() } else { u64::MAX },
            offsets: LaneOffsets {
                indices: &low.0,
                stride: 1,
                added,
            },
            end,
            lanes,
            bytes,
            words,
        })
    }

    /// The bits of a sum that make the address.
    #[inline(always)]
    fn mask(&self) -> u64 {
        self.descriptor.map_or(u64::MAX, |_| ADDRESS_MASK)
    }

    pub fn has_offset_register(&self) -> bool {
        self.scalar_offset.mask != 0
    }

    /// Fills in each lane's address, plus `further` bytes, and returns the lanes that are within
    /// the descriptor's range. The others load 0 and store nothing, which Mesa's shaders rely on.
    #[inline(always)]
    pub fn resolve(&self, wave: &GcnWave, further: u32, addresses: &mut Lanes<u64>) -> u64 {
        let (descriptor, scalar_offset) =
            (self.descriptor(wave), wave.scalars.get(self.scalar_offset));
        let (base, offset) = (
            descriptor.map_or(0, Descriptor::base) + scalar_offset,
            self.offset + further,
        );
        let rows = &wave.rows[row(self.registers)..];
        if !self.is_typed && descriptor.is_some_and(|it| it.get(DESCRIPTOR_LAYOUT) == 0) {
            return 0;
        }
        let Some(descriptor) = descriptor.filter(|_| !self.is_wide) else {
            let (low, high, start) = (&rows[0].0, &rows[1].0, base + u64::from(offset));
            for (lane, address) in addresses.iter_mut().enumerate() {
                let own = u64::from(high[lane]) << 32 | u64::from(low[lane]);
                *address = start.wrapping_add(own) & self.mask();
            }
            return u64::MAX;
        };
        let given = |is_given, index: usize| {
            if is_given {
                &rows[index].0
            } else {
                &[0; LANES]
            }
        };
        let (indices, offsets) = (
            given(self.has_index, 0),
            given(self.has_offset, self.has_index.into()),
        );
        let (adds_lane, stride) = (descriptor.get(DESCRIPTOR_ADDS_LANE), descriptor.stride());
        let indices = lanes::each(|lane| indices[lane].wrapping_add(adds_lane * lane as u32));
        let offsets = lanes::each(|lane| offsets[lane].wrapping_add(offset));
        let places = if descriptor.swizzles() {
            let (element, run) = (
                1 + descriptor.get(DESCRIPTOR_ELEMENT_SIZE),
                3 + descriptor.get(DESCRIPTOR_INDEX_STRIDE),
            );
            lanes::each(|lane| {
                let (index, offset) = (indices[lane], offsets[lane]);
                let whole = (index >> run)
                    .wrapping_mul(stride)
                    .wrapping_add(offset >> element << element);
                (whole << run)
                    .wrapping_add((index & !(!0 << run)) << element | offset & !(!0 << element))
            })
        } else {
            lanes::each(|lane| {
                indices[lane]
                    .wrapping_mul(stride)
                    .wrapping_add(offsets[lane])
            })
        };
        *addresses = lanes::each(|lane| base + u64::from(places[lane]));
        let records = descriptor.get(DESCRIPTOR_RECORDS);
        if stride == 0 {
            let end = records.saturating_sub(scalar_offset as u32);
            return lanes::set_where(|lane| places[lane] < end);
        }
        let end = if self.has_index || adds_lane != 0 {
            stride
        } else {
            u32::MAX
        };
        lanes::set_where(|lane| (indices[lane] < records) & (offsets[lane] < end))
    }
}
