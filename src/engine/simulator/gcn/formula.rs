//! Lifts an operation on one lane to a whole wave.
//!
//! A closure's types say how registers are read and written: an `f32` or `f64` is flushed as MODE
//! says, a 64-bit value takes two registers, and a `bool` result is the lane's bit of a mask. A
//! `wide` formula computes all lanes with the host's SIMD instructions. A `narrow` one loops over
//! the active lanes, for operations that are rare or do not vectorise.

use super::float_mode::FloatMode;
use super::registers::{GcnWave, ScalarPlace};
use crate::engine::simulator::lanes::{self, AlignedLanes, LANES, Lanes};
use crate::engine::simulator::simd::{self, HostVectors};

/// Writes the result's active lanes, and returns the mask that the instruction writes.
pub(super) type WaveFormula = Box<dyn Fn(&mut GcnWave, &FormulaOperands) -> u64 + Send + Sync>;

pub(super) struct FormulaOperands {
    /// The first row of each source, and of the result.
    pub sources: [u16; 3],
    pub result: u16,
    /// The first source, if it is the same in all lanes. It then has no row.
    pub uniform: Option<ScalarPlace>,
    /// The mask that the instruction reads.
    pub flags: ScalarPlace,
}

/// A lane's inputs besides its sources.
#[derive(Clone, Copy)]
pub(super) struct InLane<'a> {
    pub number: usize,
    /// Its bit of the mask that the instruction reads.
    pub flag: bool,
    pub mode: &'a FloatMode,
}

pub(super) trait LaneSource: Copy + 'static {
    const IS_WIDE: bool = false;
    fn read(low: u32, high: u32, mode: &FloatMode) -> Self;
}

pub(super) trait LaneResult: Copy + 'static {
    const WORDS: usize;
    const HAS_FLAG: bool = false;
    fn words(self, mode: &FloatMode) -> [u32; 2];

    #[inline(always)]
    fn flag(self) -> bool {
        false
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl LaneSource for $integer {
            const IS_WIDE: bool = Self::BITS == 64;

            #[inline(always)]
            fn read(low: u32, high: u32, _: &FloatMode) -> Self {
                (u64::from(high) << 32 | u64::from(low)) as Self
            }
        }

        impl LaneResult for $integer {
            const WORDS: usize = Self::BITS as usize / 32;

            #[inline(always)]
            fn words(self, _: &FloatMode) -> [u32; 2] {
                [self as u32, (self as u64 >> 32) as u32]
            }
        }
    )*};
}
integers!(u32, i32, u64, i64);

impl LaneSource for () {
    #[inline(always)]
    fn read(_: u32, _: u32, _: &FloatMode) {}
}

impl LaneResult for () {
    const WORDS: usize = 0;

    #[inline(always)]
    fn words(self, _: &FloatMode) -> [u32; 2] {
        [0; 2]
    }
}

impl<T: LaneResult> LaneResult for (T, bool) {
    const WORDS: usize = T::WORDS;
    const HAS_FLAG: bool = true;

    #[inline(always)]
    fn words(self, mode: &FloatMode) -> [u32; 2] {
        self.0.words(mode)
    }

    #[inline(always)]
    fn flag(self) -> bool {
        self.1
    }
}

/// The bounds on a closure in a [`WaveFormula`].
pub(super) trait Shareable: Copy + Send + Sync + 'static {}
impl<F: Copy + Send + Sync + 'static> Shareable for F {}

/// A function that reads a source in a given lane.
#[inline(always)]
fn source<'a, T: LaneSource>(
    rows: &'a [AlignedLanes],
    first: usize,
    mode: &'a FloatMode,
) -> impl Fn(usize) -> T + 'a {
    let row = |index: usize| match size_of::<T>() {
        0 => &[0; LANES],
        _ => &rows[index].0,
    };
    let (low, high) = (row(first), row(first + usize::from(T::IS_WIDE)));
    #[inline(always)]
    move |lane| T::read(low[lane], high[lane], mode)
}

impl FormulaOperands {
    #[inline(always)]
    pub fn source_rows(&self) -> [usize; 3] {
        let [a, b, c] = self.sources;
        [a.into(), b.into(), c.into()]
    }

    #[inline(always)]
    pub fn result_row(&self) -> usize {
        self.result.into()
    }

    #[inline(always)]
    pub fn uniform<T: LaneSource>(&self, wave: &GcnWave) -> Option<T> {
        let value = wave.scalars.get(self.uniform?);
        Some(T::read(value as u32, (value >> 32) as u32, &wave.floats))
    }
}

simd::vectorizer!(fn vectorized(GcnWave, FormulaOperands) -> u64);

pub(super) fn wide<A: LaneSource, B: LaneSource, C: LaneSource, R: LaneResult>(
    of: impl Fn(A, B, C, InLane<'_>) -> R + Shareable,
) -> WaveFormula {
    vectorized(
        #[inline(always)]
        move |host, wave, operands| match operands.uniform(wave) {
            uniform if !host.is_wide() => on_all_lanes(host, wave, operands, uniform, of),
            Some(first) => on_all_lanes(host, wave, operands, Some(first), of),
            None => on_all_lanes(host, wave, operands, None, of),
        },
    )
}

/// Inlined twice for wide vectors, so that each copy knows whether there is a `uniform` first source.
#[inline(always)]
fn on_all_lanes<A: LaneSource, B: LaneSource, C: LaneSource, R: LaneResult>(
    host: HostVectors,
    wave: &mut GcnWave,
    operands: &FormulaOperands,
    uniform: Option<A>,
    of: impl Fn(A, B, C, InLane<'_>) -> R,
) -> u64 {
    let (mut words, mut made): ([Lanes; 2], Lanes) = ([[0; LANES]; 2], [0; LANES]);
    {
        let (mode, given) = (&{ wave.floats }, wave.scalars.get(operands.flags));
        let [a, b, c] = operands.source_rows();
        let (a, b, c) = (
            source(&wave.rows, if uniform.is_some() { 0 } else { a }, mode),
            source(&wave.rows, b, mode),
            source(&wave.rows, c, mode),
        );
        for number in 0..LANES {
            let lane = InLane {
                number,
                flag: lanes::contains(given, number),
                mode,
            };
            let result = of(uniform.unwrap_or(a(number)), b(number), c(number), lane);
            [words[0][number], words[1][number]] = result.words(mode);
            made[number] = u32::from(result.flag()).wrapping_neg();
        }
    }
    let flags = if R::HAS_FLAG { host.nonzero(&made) } else { 0 };
    for (index, words) in words[..R::WORDS].iter().enumerate() {
        host.merge(
            wave.exec(),
            &mut wave.rows[operands.result_row() + index].0,
            words,
        );
    }
    flags
}

/// Uses `flushing` only if `short` declines, because a value is near the subnormal range.
pub(super) fn unless_tiny(
    short: impl Fn(HostVectors, [&Lanes; 3]) -> Option<Lanes> + Shareable,
    flushing: WaveFormula,
) -> WaveFormula {
    vectorized(
        #[inline(always)]
        move |host, wave, operands| {
            let [a, b, c] = operands.source_rows();
            let (b, c) = (&wave.rows[b].0, &wave.rows[c].0);
            let result = match operands.uniform(wave) {
                Some(first) => short(host, [&[first; LANES], b, c]),
                None => short(host, [&wave.rows[a].0, b, c]),
            };
            let Some(result) = result else {
                return flushing(wave, operands);
            };
            host.merge(
                wave.exec(),
                &mut wave.rows[operands.result_row()].0,
                &result,
            );
            0
        },
    )
}

pub(super) fn narrow<A: LaneSource, B: LaneSource, C: LaneSource, R: LaneResult>(
    of: impl Fn(A, B, C, InLane<'_>) -> R + Shareable,
) -> WaveFormula {
    Box::new(move |wave, operands| {
        let (uniform, [a, b, c]) = (operands.uniform(wave), operands.source_rows());
        let (given, mut made) = (wave.scalars.get(operands.flags), 0);
        let (active, rows, mode) = (wave.exec(), &mut wave.rows, &wave.floats);
        for number in lanes::members(active) {
            let lane = InLane {
                number,
                flag: lanes::contains(given, number),
                mode,
            };
            let result = of(
                uniform.unwrap_or_else(|| source(rows, a, mode)(number)),
                source(rows, b, mode)(number),
                source(rows, c, mode)(number),
                lane,
            );
            for (index, &word) in result.words(mode)[..R::WORDS].iter().enumerate() {
                rows[operands.result_row() + index].0[number] = word;
            }
            made |= u64::from(result.flag()) << number;
        }
        made
    })
}

/// Shorthands for closures with fewer parameters.
macro_rules! by_sources {
    ($($name:ident = $full:ident($($source:ident: $of:ident),*) [$($unused:tt)*];)*) => {$(
        pub(super) fn $name<$($of: LaneSource,)* R: LaneResult>(of: impl Fn($($of),*) -> R + Shareable) -> WaveFormula {
            $full(#[inline(always)] move |$($source,)* $($unused,)* _| of($($source),*))
        }
    )*};
}

by_sources! {
    wide1 = wide(a: A) [() ()];
    wide2 = wide(a: A, b: B) [()];
    wide3 = wide(a: A, b: B, c: C) [];
    narrow1 = narrow(a: A) [() ()];
    narrow2 = narrow(a: A, b: B) [()];
    narrow3 = narrow(a: A, b: B, c: C) [];
}
