//! A wave's registers, and the decoded operands that refer to them.

use std::sync::atomic::AtomicU32;

use super::blocks::PageCache;
use super::float_mode::FloatMode;
use super::scoreboard::Scoreboard;
use crate::engine::simulator::lanes::{AlignedLanes, LANES};
use crate::engine::simulator::simd::HostVectors;
use crate::engine::simulator::wave::POISON;
use crate::isa::gcn::codes::Coded;
use crate::isa::generated::gcn_names::{FILE_VECTOR, SPECIALS, Special};

/// Extra rows after a wave's VGPRs, in which three sources of two words get their modifiers
/// applied.
const STAGING_ROWS: usize = 6;

pub(super) const fn special(special: Special) -> Coded {
    let data = &SPECIALS[special as usize];
    let words = if data.words == 0 { 1 } else { data.words };
    Coded {
        code: data.code,
        words,
    }
}

pub(super) const NO_REGISTERS: Coded = Coded {
    code: FILE_VECTOR.first,
    words: 0,
};
pub(super) const EXEC: ScalarPlace = ScalarPlace::of(special(Special::Exec));
pub(super) const VCC: ScalarPlace = ScalarPlace::of(special(Special::Vcc));
pub(super) const M0: ScalarPlace = ScalarPlace::of(special(Special::M0));

/// The number of the first VGPR of an operand.
#[inline(always)]
pub(super) fn row(registers: Coded) -> usize {
    usize::from(registers.code - FILE_VECTOR.first)
}

/// One or two scalar registers, or a constant, in a form that is read without a branch.
#[derive(Clone, Copy)]
pub(super) struct ScalarPlace {
    pub code: u8,
    /// The pair of registers that it lies in, and its first bit there.
    pair: u8,
    shift: u8,
    /// Its width as a mask. This is 0 for a constant, so that a write does nothing.
    pub mask: u64,
    constant: u64,
}

impl ScalarPlace {
    pub const NOWHERE: Self = Self::constant(0);

    pub const fn of(Coded { code, words }: Coded) -> Self {
        let mask = if words == 1 {
            u32::MAX as u64
        } else {
            u64::MAX
        };
        Self {
            code: code as u8,
            pair: code as u8 / 2,
            shift: code as u8 % 2 * 32,
            mask,
            constant: 0,
        }
    }

    pub const fn word(code: u16) -> Self {
        Self::of(Coded { code, words: 1 })
    }

    pub const fn constant(constant: u64) -> Self {
        Self {
            code: 0,
            pair: 0,
            shift: 0,
            mask: 0,
            constant,
        }
    }

    /// Its number for [`ScalarFile::pair`], if it is two registers.
    pub fn pair(self) -> Option<u8> {
        (self.mask == u64::MAX).then_some(self.pair)
    }

    pub fn as_constant(self) -> Option<u64> {
        (self.mask == 0).then_some(self.constant)
    }

    pub fn registers(self) -> Coded {
        Coded {
            code: self.code.into(),
            words: (self.mask.count_ones() / 32) as u8,
        }
    }
}

/// Every scalar register, by its operand code. A pair always starts at an even one. There are 256
/// entries so that indexing by a byte needs no bounds check.
pub(super) struct ScalarFile([u64; 256]);

impl ScalarFile {
    pub const POISONED: Self = Self([POISON as u64 * 0x1_0000_0001; _]);

    #[inline(always)]
    pub fn get(&self, place: ScalarPlace) -> u64 {
        self.0[usize::from(place.pair)] >> place.shift & place.mask | place.constant
    }

    /// The registers with the codes `2 * pair` and `2 * pair + 1`.
    #[inline(always)]
    pub fn pair(&self, pair: u8) -> u64 {
        self.0[usize::from(pair)]
    }

    #[inline(always)]
    pub fn set_pair(&mut self, pair: u8, value: u64) {
        self.0[usize::from(pair)] = value;
    }

    #[inline(always)]
    pub fn set(&mut self, place: ScalarPlace, value: u64) {
        let (pair, shift) = (&mut self.0[usize::from(place.pair)], place.shift);
        *pair ^= (*pair ^ value << shift) & place.mask << shift;
    }
}

/// A set of scalar and vector registers, by operand code.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct CodeSet([u64; 8]);

/// The part of a [`CodeSet`] that has the codes below 256, or the VGPRs.
pub(super) type HalfSet = [u64; 4];

const _: () = assert!(FILE_VECTOR.first == 256);

impl CodeSet {
    #[inline(always)]
    pub fn insert(&mut self, Coded { code, words }: Coded) {
        let (bits, at) = (
            ((1u128 << words) - 1) << (code % 64),
            usize::from(code / 64),
        );
        self.0[at % 8] |= bits as u64;
        if bits >> 64 != 0 {
            self.0[(at + 1) % 8] |= (bits >> 64) as u64;
        }
    }

    pub fn of(registers: Coded) -> Self {
        let mut set = Self::default();
        set.insert(registers);
        set
    }

    #[inline(always)]
    pub fn combine(&self, other: &Self, how: impl Fn(u64, u64) -> u64) -> Self {
        let mut set = *self;
        for (own, other) in set.0.iter_mut().zip(other.0) {
            *own = how(*own, other);
        }
        set
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, bits| any | bits) == 0
    }

    /// The set folded into one word. Sets whose digests have no bit in common are disjoint.
    #[inline(always)]
    pub fn digest(&self) -> u64 {
        let [a, b, c, d, vectors @ ..] = self.0;
        // The low registers of either kind are the most used, so they are kept apart.
        (a | b | c | d).rotate_left(32) | vectors.iter().fold(0, |any, bits| any | bits)
    }

    /// Its scalar registers, and its vector registers.
    #[inline(always)]
    pub fn halves(&mut self) -> (&mut HalfSet, &mut HalfSet) {
        let [scalar, vector] = self.0.as_chunks_mut().0 else {
            unreachable!()
        };
        (scalar, vector)
    }

    pub fn of_vectors(vectors: HalfSet) -> Self {
        let mut set = Self::default();
        *set.halves().1 = vectors;
        set
    }

    pub fn codes(self) -> impl Iterator<Item = u16> {
        (0..512).filter(move |code| self.0[usize::from(code / 64)] >> (code % 64) & 1 != 0)
    }
}

/// The state of one wave.
pub(super) struct GcnWave {
    pub scalars: ScalarFile,
    pub scc: bool,
    /// Its vector registers, and then the staging rows.
    pub rows: Box<[AlignedLanes]>,
    /// Loaded values, before their active lanes are copied to the destination.
    pub results: [AlignedLanes; 4],
    /// The hardware register MODE, and its floating-point fields decoded.
    pub mode: u32,
    pub floats: FloatMode,
    /// The addresses of the next instruction and of the current one.
    pub next: u64,
    pub at: u64,
    pub scoreboard: Scoreboard,
    /// Its scratch memory, which grows on use.
    pub scratch: Vec<AtomicU32>,
    /// Its index in its group, and the number of barriers that it has passed.
    pub index: u32,
    pub barriers: u32,
    pub pages: PageCache,
}

impl GcnWave {
    pub fn new(vector_registers: usize) -> Self {
        let poisoned = AlignedLanes([POISON; LANES]);
        Self {
            scalars: ScalarFile::POISONED,
            scc: false,
            rows: vec![poisoned; vector_registers + STAGING_ROWS].into(),
            results: [poisoned; 4],
            mode: 0,
            floats: FloatMode::of(0),
            next: 0,
            at: 0,
            scoreboard: Scoreboard::new(),
            scratch: Vec::new(),
            index: 0,
            barriers: 0,
            pages: PageCache::default(),
        }
    }

    #[inline(always)]
    pub fn exec(&self) -> u64 {
        self.scalars.get(EXEC)
    }

    pub fn set_mode(&mut self, mode: u32) {
        (self.mode, self.floats) = (mode, FloatMode::of(mode));
    }

    /// Copies the active lanes of `results` to these VGPRs.
    #[inline(always)]
    pub fn keep_results(&mut self, host: HostVectors, registers: Coded) {
        let exec = self.exec();
        let rows = &mut self.rows[row(registers)..][..registers.words.into()];
        for (row, result) in rows.iter_mut().zip(&self.results) {
            host.merge(exec, &mut row.0, &result.0);
        }
    }

    /// One lane's value in one or two vector registers.
    #[inline(always)]
    pub fn lane_value(&self, first: usize, words: u8, lane: usize) -> u64 {
        let high = if words > 1 {
            self.rows[first + 1].0[lane]
        } else {
            0
        };
        u64::from(high) << 32 | u64::from(self.rows[first].0[lane])
    }
}
