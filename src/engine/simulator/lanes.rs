//! Operations on a whole wave at once, with the host's SIMD instructions.
//!
//! A value is an array with an element for each lane, and a set of lanes is a `u64`. Plain loops
//! over such arrays are vectorised. [`HostVectors::run`] compiles them twice, and picks the wider
//! version if the host supports it. Only code that is inlined there benefits, hence
//! `inline(always)`.

/// The work-items of the largest wave.
pub(crate) const LANES: usize = 64;

/// A value for each lane.
pub(crate) type Lanes<T = u32> = [T; LANES];

/// Aligned, so that no SIMD access crosses a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct AlignedLanes(pub Lanes);

/// The lanes that results are written to.
pub(crate) struct LaneMask {
    lanes: u64,
    /// All ones for those lanes and otherwise 0; not updated when all lanes are selected. With this
    /// in memory the compiler blends. It would otherwise use masked stores, which are slow on some
    /// hosts.
    words: AlignedLanes,
}

impl LaneMask {
    pub const ALL: LaneMask = LaneMask {
        lanes: u64::MAX,
        words: AlignedLanes([u32::MAX; LANES]),
    };

    #[inline(always)]
    pub fn lanes(&self) -> u64 {
        self.lanes
    }

    #[inline(always)]
    pub fn select(&mut self, lanes: u64) {
        if lanes != self.lanes {
            self.lanes = lanes;
            if lanes != u64::MAX {
                self.words.0 = each(|lane| u32::from(contains(lanes, lane)).wrapping_neg());
            }
        }
    }

    /// Copies its lanes from `from`, and leaves the others.
    #[inline(always)]
    pub fn write(&self, into: &mut Lanes, from: &Lanes) {
        if self.lanes == u64::MAX {
            *into = *from;
            return;
        }
        for lane in 0..LANES {
            into[lane] ^= (into[lane] ^ from[lane]) & self.words.0[lane];
        }
    }
}

/// The vector instructions that this host has.
#[derive(Clone, Copy, Default)]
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

    /// Calls `work`, which should be marked `#[inline(always)]`. It gets a copy of `self` that the
    /// compiler can constant-fold.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce(Self) -> R) -> R {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(avx2) = self.avx2 {
            return fearless_simd::Simd::vectorize(
                avx2,
                #[inline(always)]
                move || work(Self { avx2: Some(avx2) }),
            );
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
fn baseline<R>(work: impl FnOnce(HostVectors) -> R) -> R {
    work(HostVectors::default())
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
            let (mut merged, mut mask) = ([7; LANES], LaneMask::ALL);
            mask.select(!set);
            mask.select(set);
            HostVectors::detect().run(|_| mask.write(&mut merged, &each(|it| it as u32 + 8)));
            assert_eq!(set_where(|lane| merged[lane] == lane as u32 + 8), set);
            assert_eq!(set_where(|lane| merged[lane] == 7), !set);
            assert_eq!(HostVectors::detect().nonzero(&merged.map(|it| it - 7)), set);
            assert_eq!(set_where(|lane| contains(set, lane)), set);
            assert_eq!(members(set).map(|lane| 1 << lane).sum::<u64>(), set);
        }
    }
}
