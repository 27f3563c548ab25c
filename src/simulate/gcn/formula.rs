//! Turns what an instruction does in one lane into what it does in a wave.
//!
//! The types of a closure say how registers are read and written: an `f32` or `f64` is flushed as the
//! mode says, a value of 64 bits takes two registers, and a `bool` result is the lane's bit of a mask.
//! A `wide` formula works on all lanes with the host's vectors. A `narrow` one visits the active lanes,
//! and is for what is rare or has no vector form.

use super::real::FloatMode;
use super::registers::VectorRow;
use crate::simulate::lanes::{self, HostVectors, LANES, Lanes};

/// Fills the results, and gives the mask that the instruction writes.
pub(super) type WaveFormula =
    Box<dyn Fn(&FormulaInput<'_>, &mut [Box<VectorRow>; 4]) -> u64 + Send + Sync>;

pub(super) struct FormulaInput<'a> {
    pub host: HostVectors,
    pub mode: &'a FloatMode,
    pub rows: &'a [Box<VectorRow>],
    /// The first row of each source.
    pub sources: &'a [usize; 3],
    /// The mask that the instruction reads.
    pub flags: u64,
    pub active: u64,
}

/// What a lane knows besides its sources.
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

/// What a closure must be to go into a [`WaveFormula`].
pub(super) trait Shareable: Send + Sync + 'static {}
impl<F: Send + Sync + 'static> Shareable for F {}

type SourceRows<'a> = [&'a Lanes; 2];

impl FormulaInput<'_> {
    #[inline(always)]
    fn rows_of<T: LaneSource>(&self, source: usize) -> SourceRows<'_> {
        let first = if size_of::<T>() == 0 {
            0
        } else {
            self.sources[source]
        };
        [
            &self.rows[first].0,
            &self.rows[first + usize::from(T::IS_WIDE)].0,
        ]
    }
}

#[inline(always)]
fn read<T: LaneSource>([low, high]: SourceRows<'_>, lane: usize, mode: &FloatMode) -> T {
    T::read(low[lane], high[lane], mode)
}

pub(super) fn wide<A: LaneSource, B: LaneSource, C: LaneSource, R: LaneResult>(
    of: impl Fn(A, B, C, InLane<'_>) -> R + Shareable,
) -> WaveFormula {
    Box::new(move |input, results| {
        input.host.run(
            #[inline(always)]
            || {
                let (a, b, c) = (
                    input.rows_of::<A>(0),
                    input.rows_of::<B>(1),
                    input.rows_of::<C>(2),
                );
                let (mode, [low, high, ..]) = (&{ *input.mode }, results);
                let (given, mut made) = (lanes::spread(input.flags), [0; LANES]);
                let (low, high) = (&mut low.0, &mut high.0);
                for number in 0..LANES {
                    let lane = InLane {
                        number,
                        flag: given[number] != 0,
                        mode,
                    };
                    let result = of(
                        read(a, number, mode),
                        read(b, number, mode),
                        read(c, number, mode),
                        lane,
                    );
                    let words = result.words(mode);
                    if R::WORDS > 0 {
                        low[number] = words[0];
                    }
                    if R::WORDS > 1 {
                        high[number] = words[1];
                    }
                    made[number] = u32::from(result.flag()).wrapping_neg();
                }
                if R::HAS_FLAG {
                    input.host.nonzero(&made)
                } else {
                    0
                }
            },
        )
    })
}

pub(super) fn narrow<A: LaneSource, B: LaneSource, C: LaneSource, R: LaneResult>(
    of: impl Fn(A, B, C, InLane<'_>) -> R + Shareable,
) -> WaveFormula {
    Box::new(move |input, [low, high, ..]| {
        let (a, b, c) = (
            input.rows_of::<A>(0),
            input.rows_of::<B>(1),
            input.rows_of::<C>(2),
        );
        let (mode, mut flags) = (input.mode, 0);
        for number in lanes::members(input.active) {
            let lane = InLane {
                number,
                flag: input.flags >> number & 1 != 0,
                mode,
            };
            let result = of(
                read(a, number, mode),
                read(b, number, mode),
                read(c, number, mode),
                lane,
            );
            [low.0[number], high.0[number]] = result.words(mode);
            flags |= u64::from(result.flag()) << number;
        }
        flags
    })
}

/// The same for closures that take only so many sources.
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
