//! Lifts an operation on one lane to a whole wave.

use rustc_apfloat::Round;

use super::float::PrecisionMode;
use super::rows::{LaneRow, Rows};
use crate::engine::simulator::lanes;
use crate::engine::simulator::simd::{self, HostVectors};

/// The operands of a formula.
#[derive(Clone, Copy)]
pub(super) struct FormulaRows {
    pub(super) into: LaneRow,
    pub(super) sources: [LaneRow; 3],
    pub(super) precision: PrecisionMode,
    /// The lanes that it may overwrite even if they are inactive: all or none.
    pub(super) spare: u64,
}

/// Computes the lanes that are selected.
pub(super) type CompiledFormula = &'static (dyn Fn(&mut Rows, &FormulaRows) + Send + Sync);

/// Gives the version of a formula that suits the host.
pub(super) type SlotFormula = fn() -> CompiledFormula;

simd::vectorizer!(fn vectorized(Rows, FormulaRows));

pub(super) fn compiled<W>(work: W) -> CompiledFormula
where
    W: Fn(HostVectors, &mut Rows, &FormulaRows) + Send + Sync + 'static,
{
    // Nothing is allocated, so nothing leaks.
    const { assert!(size_of::<W>() == 0) };
    Box::leak(vectorized(work))
}

#[inline(always)]
pub(super) fn for_all_lanes<const SOURCES: usize>(
    host: HostVectors,
    rows: &mut Rows,
    at: &FormulaRows,
    value: impl Fn([u32; 3], PrecisionMode) -> u32,
) {
    let source = |index: usize| &rows[at.sources[index.min(SOURCES - 1)]];
    let (a, b, c) = (source(0), source(1), source(2));
    let precision = PrecisionMode {
        rounding: Round::NearestTiesToEven,
        ..at.precision
    };
    let result = lanes::each(
        #[inline(always)]
        |lane| value([a[lane], b[lane], c[lane]], precision),
    );
    rows.write(host, at.into, &result, at.spare);
}

pub(super) fn lane_by_lane(
    rows: &mut Rows,
    at: &FormulaRows,
    value: fn([u32; 3], PrecisionMode) -> u32,
) {
    for lane in lanes::members(rows.wanted) {
        let [a, b, c] = at.sources;
        rows[at.into][lane] = value([rows[a][lane], rows[b][lane], rows[c][lane]], at.precision);
    }
}

/// A formula that the host's vector instructions can compute.
macro_rules! vector {
    (|$($source:tt),*; $precision:tt| $value:expr) => {
        || {
            compiled(
                #[inline(always)]
                |host, rows, at| {
                    for_all_lanes::<{ [$(stringify!($source)),*].len() }>(
                        host,
                        rows,
                        at,
                        #[inline(always)]
                        |[$($source,)* ..], $precision| $value,
                    )
                },
            )
        }
    };
    (|$($source:tt),*| $value:expr) => { vector!(|$($source),*; _| $value) };
}

/// A formula that is cheaper to compute for the active lanes alone.
macro_rules! scalar {
    (|$($source:tt),*; $precision:tt| $value:expr) => {
        || &|rows, at| lane_by_lane(rows, at, |[$($source,)* ..], $precision| $value)
    };
    (|$($source:tt),*| $value:expr) => { scalar!(|$($source),*; _| $value) };
}

/// A formula that depends on the rounding mode. The host's SIMD instructions round only to nearest.
macro_rules! rounded {
    ($mode:ident, $($formula:tt)*) => {
        if $mode.is_nearest() { vector!($($formula)*) } else { scalar!($($formula)*) }
    };
}

/// A formula that flushes its own sources, which `$short` can mostly skip.
macro_rules! unless_tiny {
    ($mode:ident, $short:ident, $($formula:tt)*) => {
        if !$mode.is_nearest() {
            scalar!($($formula)*)
        } else {
            || {
                use std::sync::LazyLock;
                static FLUSHING: LazyLock<CompiledFormula> = LazyLock::new(vector!($($formula)*));
                compiled(
                    #[inline(always)]
                    |host, rows, at| {
                        let [a, b, c] = at.sources;
                        match $short(host, [&rows[a], &rows[b], &rows[c]]) {
                            Some(result) => rows.write(host, at.into, &result, at.spare),
                            None => FLUSHING(rows, at),
                        }
                    },
                )
            }
        }
    };
}

pub(super) use {rounded, scalar, unless_tiny, vector};
