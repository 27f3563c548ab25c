//! Work on a whole wave at once, with the host's vector instructions.
//!
//! A value is an array with an element for each lane, and a set of lanes is a `u64`. Plain loops
//! over such arrays become vector instructions. [`HostVectors::run`] compiles them twice, and takes
//! the wider copy if the host can run it. Only what is inlined there gains, hence `inline(always)`.

/// The work-items of the largest wave.
pub(crate) const LANES: usize = 64;

/// A value for each lane.
pub(crate) type Lanes<T = u32> = [T; LANES];

/// The vector instructions that this host has.
#[derive(Clone, Copy)]
pub(crate) struct HostVectors {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    avx2: Option<fearless_simd::Avx2>,
}

impl HostVectors {
    pub fn detect() -> Self {
        Self {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            avx2: fearless_simd::Level::new().as_avx2(),
        }
    }

    /// Calls `work`, which should be marked `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(avx2) = self.avx2 {
            return fearless_simd::Simd::vectorize(avx2, work);
        }
        baseline(work)
    }

    /// The lanes whose word is not 0.
    #[inline(always)]
    pub fn nonzero(self, words: &Lanes) -> u64 {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(avx2) = self.avx2 {
            use fearless_simd::{Simd, SimdBase, u32x8};
            let mut zeros = 0;
            for first in 0..LANES / 8 {
                let eight = u32x8::from_slice(avx2, &words[8 * first..8 * first + 8]);
                let are_zero = avx2.simd_eq_u32x8(eight, avx2.splat_u32x8(0));
                zeros |= avx2.to_bitmask_mask32x8(are_zero) << (8 * first);
            }
            return !zeros;
        }
        set_where(|lane| words[lane] != 0)
    }
}

/// Out of line, so that the caller of the wide copy sets up no stack frame for this one.
#[inline(never)]
fn baseline<R>(work: impl FnOnce() -> R) -> R {
    work()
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

/// Copies the lanes of `set` from `from`, and leaves the others.
#[inline(always)]
pub(crate) fn merge(into: &mut Lanes, from: &Lanes, set: u64) {
    if set == u64::MAX {
        *into = *from;
        return;
    }
    let taken = spread(set);
    for lane in 0..LANES {
        into[lane] ^= (into[lane] ^ from[lane]) & taken[lane];
    }
}

/// All ones for the lanes of a set, and else 0. The compiler cannot see that in the table's words, and
/// so makes no masked stores of them, which are slow on some hosts.
#[inline(always)]
pub(crate) fn spread(set: u64) -> Lanes {
    static BY_BYTE: [[u32; 8]; 256] = {
        let (mut table, mut index) = ([[0; 8]; 256], 0);
        while index < 8 * 256 {
            table[index / 8][index % 8] = (((index / 8) >> (index % 8)) as u32 & 1).wrapping_neg();
            index += 1;
        }
        table
    };
    let mut words = [0; LANES];
    for byte in 0..LANES / 8 {
        words.as_chunks_mut().0[byte] = BY_BYTE[usize::from((set >> (8 * byte)) as u8)];
    }
    words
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_and_arrays_agree() {
        let mut random = fastrand::Rng::with_seed(1);
        for set in [0, u64::MAX, 1, 1 << 63, random.u64(..), random.u64(..)] {
            let mut merged = [7; LANES];
            HostVectors::detect().run(|| merge(&mut merged, &each(|it| it as u32 + 8), set));
            assert_eq!(set_where(|lane| merged[lane] == lane as u32 + 8), set);
            assert_eq!(set_where(|lane| merged[lane] == 7), !set);
            assert_eq!(HostVectors::detect().nonzero(&spread(set)), set);
            assert_eq!(set_where(|lane| contains(set, lane)), set);
            assert_eq!(members(set).map(|lane| 1 << lane).sum::<u64>(), set);
        }
    }
}
