//! Values and sets that span a wave.
//!
//! A value is an array with an element for each lane, and a set of lanes is a `u64`. Plain loops over
//! such arrays are vectorised.

/// The work-items of the largest wave.
pub(crate) const LANES: usize = 64;

/// A value for each lane.
pub(crate) type Lanes<T = u32> = [T; LANES];

/// Aligned, so that no SIMD access crosses a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct AlignedLanes(pub Lanes);

impl Default for AlignedLanes {
    fn default() -> Self {
        Self([0; LANES])
    }
}

/// Calls `step` with 0 to 7, in straight-line code. Arrays that it indexes can then stay in registers.
#[inline(always)]
pub(crate) fn unrolled(mut step: impl FnMut(usize)) {
    step(0);
    step(1);
    step(2);
    step(3);
    step(4);
    step(5);
    step(6);
    step(7);
}

/// The value of `of` for each lane.
#[inline(always)]
pub(crate) fn each<T: Copy + Default>(of: impl Fn(usize) -> T) -> Lanes<T> {
    let mut values = [T::default(); LANES];
    for (lane, value) in values.iter_mut().enumerate() {
        *value = of(lane);
    }
    values
}

/// The least word and the greatest.
#[inline(always)]
pub(crate) fn extremes(words: &Lanes) -> (u32, u32) {
    let (mut least, mut greatest) = (u32::MAX, 0);
    for &word in words {
        (least, greatest) = (least.min(word), greatest.max(word));
    }
    (least, greatest)
}

/// Whether `lane` is in `set`, in a form that needs no vectors of 64-bit elements.
#[inline(always)]
pub(crate) fn contains(set: u64, lane: usize) -> bool {
    let half = if lane < 32 { set } else { set >> 32 };
    half as u32 & BITS[lane] != 0
}

/// Each lane's bit in its half of a set.
const BITS: Lanes = {
    let mut bits = [0; LANES];
    let mut lane = 0;
    while lane < LANES {
        bits[lane] = 1 << (lane % 32);
        lane += 1;
    }
    bits
};

/// The lanes for which `holds` is true.
#[inline(always)]
pub(crate) fn set_where(holds: impl Fn(usize) -> bool) -> u64 {
    let (mut low, mut high) = (0, 0);
    for (lane, bit) in BITS[..32].iter().enumerate() {
        low |= bit & u32::from(holds(lane)).wrapping_neg();
        high |= bit & u32::from(holds(lane + 32)).wrapping_neg();
    }
    u64::from(low) | u64::from(high) << 32
}

/// The lanes of a set, from the lowest.
#[inline(always)]
pub(crate) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (set != 0).then(|| set.trailing_zeros() as usize % LANES)?;
        set &= set - 1;
        Some(lane)
    })
}

/// Calls `visit` with each of [`members`], faster if that is every lane.
#[inline(always)]
pub(crate) fn for_members(set: u64, visit: impl FnMut(usize)) {
    match set {
        u64::MAX => (0..LANES).for_each(visit),
        _ => members(set).for_each(visit),
    }
}
