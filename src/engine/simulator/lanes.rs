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

impl Default for AlignedLanes {
    fn default() -> Self {
        Self([0; LANES])
    }
}

/// The vector instructions that this host has.
#[derive(Clone, Copy, Default)]
pub(crate) struct HostVectors {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    pub avx2: Option<fearless_simd::Avx2>,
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

    /// Copies the `lanes` of `from`, and leaves the others.
    #[inline(always)]
    pub fn merge(self, lanes: u64, into: &mut Lanes, from: &Lanes) {
        if lanes == u64::MAX {
            *into = *from;
            return;
        }
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(avx2) = self.avx2 {
            let (into, from) = (into.as_chunks_mut().0, from.as_chunks().0);
            unrolled(
                #[inline(always)]
                |eight| {
                    let (half, first) = ((lanes >> (eight / 4 * 32)) as u32, eight as u32 % 4 * 8);
                    into[eight] = avx2::blend(avx2, half, first, into[eight], from[eight]);
                },
            );
            return;
        }
        for lane in 0..LANES {
            let mask = u32::from(contains(lanes, lane)).wrapping_neg();
            into[lane] ^= (into[lane] ^ from[lane]) & mask;
        }
    }

    /// The `lanes` of `words`, with the first of those in place of the others.
    #[inline(always)]
    pub fn or_first(self, lanes: u64, words: &Lanes) -> Lanes {
        let mut filled = [words[lanes.trailing_zeros() as usize % LANES]; LANES];
        self.merge(lanes, &mut filled, words);
        filled
    }

    /// Starts to load `words` into the cache.
    #[inline(always)]
    pub fn prefetch<T>(self, words: &Lanes<T>) {
        cfg_select! {
            any(target_arch = "x86", target_arch = "x86_64") => {
                let Some(avx2) = self.avx2 else { return };
                for line in words.as_chunks::<16>().0 {
                    avx2::prefetch(avx2, line.as_ptr().cast());
                }
            }
            _ => _ = words,
        }
    }

    /// Whether this is the wider version, which deserves more code.
    #[inline(always)]
    pub fn is_wide(self) -> bool {
        cfg_select! {
            any(target_arch = "x86", target_arch = "x86_64") => self.avx2.is_some(),
            _ => true,
        }
    }

    /// Whether the `key` of any word in these rows exceeds `bound`.
    #[inline(always)]
    pub fn any_above(self, rows: &[&Lanes], bound: u32, key: impl Fn(u32) -> u32) -> bool {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(avx2) = self.avx2 {
            use fearless_simd::{Simd, SimdBase, u32x8};
            let bound = avx2.splat_u32x8(bound);
            let mut greatest = bound;
            for row in rows {
                let keys = each(|lane| key(row[lane]));
                unrolled(
                    #[inline(always)]
                    |eight| {
                        let keys = u32x8::from_slice(avx2, &keys[8 * eight..][..8]);
                        greatest = avx2.max_u32x8(greatest, keys);
                    },
                );
            }
            return !avx2.all_true_mask32x8(avx2.simd_eq_u32x8(greatest, bound));
        }
        (rows.iter()).any(|row| extremes(&each(|lane| key(row[lane]))).1 > bound)
    }

    /// The lanes whose word is not 0.
    #[inline(always)]
    pub fn nonzero(self, words: &Lanes) -> u64 {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(avx2) = self.avx2 {
            let [low, high] = [&words.as_chunks().0[0], &words.as_chunks().0[1]];
            return !(u64::from(avx2::zeros(avx2, low)) | u64::from(avx2::zeros(avx2, high)) << 32);
        }
        set_where(|lane| words[lane] != 0)
    }
}

/// Defines a function that boxes an operation on a wave, compiled for this host. A call then goes
/// straight there, which is faster than through [`HostVectors::run`].
macro_rules! vectorizer {
    (fn $name:ident($state:ty, $operands:ty) $(-> $result:ty)?) => {
        fn $name(
            work: impl Fn(HostVectors, &mut $state, &$operands) $(-> $result)? + Send + Sync + 'static,
        ) -> Box<dyn Fn(&mut $state, &$operands) $(-> $result)? + Send + Sync> {
            // A closure has the target features of the function that it is written in.
            fearless_simd::kernel!(
                fn for_avx2(
                    avx2: Avx2,
                    work: impl Fn(HostVectors, &mut $state, &$operands) $(-> $result)?
                    + Send
                    + Sync
                    + 'static,
                ) -> Box<dyn Fn(&mut $state, &$operands) $(-> $result)? + Send + Sync> {
                    Box::new(move |state, at| work(HostVectors { avx2: Some(avx2) }, state, at))
                }
            );
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            if let Some(avx2) = HostVectors::detect().avx2 {
                return for_avx2(avx2, work);
            }
            Box::new(move |state, at| work(HostVectors::default(), state, at))
        }
    };
}
pub(crate) use vectorizer;

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod avx2 {
    #[cfg(target_arch = "x86")]
    use std::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::*;

    use fearless_simd::{Avx2, SimdBase, SimdFrom, kernel, u32x8};

    #[inline(always)]
    fn vector(avx2: Avx2, words: &[u32]) -> __m256i {
        u32x8::from_slice(avx2, words).into()
    }

    kernel!(
        /// `new` where the bits of `mask` from `first` on are set, and otherwise `old`. It blends bytes,
        /// since the compiler would turn a blend of words into a masked store, which is slow on some hosts.
        #[inline(always)]
        pub fn blend(avx2: Avx2, mask: u32, first: u32, old: [u32; 8], new: [u32; 8]) -> [u32; 8] {
            let lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
            let shifts = _mm256_sub_epi32(_mm256_set1_epi32(31 - first as i32), lanes);
            let signs = _mm256_sllv_epi32(_mm256_set1_epi32(mask as i32), shifts);
            let chosen = _mm256_srai_epi32::<31>(signs);
            let blended = _mm256_blendv_epi8(vector(avx2, &old), vector(avx2, &new), chosen);
            u32x8::simd_from(avx2, blended).into()
        }
    );

    kernel!(
        #[inline(always)]
        pub fn prefetch(_avx2: Avx2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address);
        }
    );

    kernel!(
        /// A bit for each word that is 0.
        #[inline(always)]
        pub fn zeros(avx2: Avx2, words: &[u32; 32]) -> u32 {
            // Packing saturates, so only a 0 gives 0. It interleaves the two halves of a vector.
            let low = _mm256_packs_epi32(vector(avx2, &words[..8]), vector(avx2, &words[8..16]));
            let high = _mm256_packs_epi32(vector(avx2, &words[16..24]), vector(avx2, &words[24..]));
            let are_zero = _mm256_cmpeq_epi8(_mm256_packs_epi16(low, high), _mm256_setzero_si256());
            let order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
            _mm256_movemask_epi8(_mm256_permutevar8x32_epi32(are_zero, order)) as u32
        }
    );
}

/// Out of line, so that the caller of the wide copy sets up no stack frame for this one.
#[inline(never)]
fn baseline<R>(work: impl FnOnce(HostVectors) -> R) -> R {
    work(HostVectors::default())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_and_arrays_agree() {
        let mut random = fastrand::Rng::with_seed(1);
        for set in [0, u64::MAX, 1, 1 << 63, random.u64(..), random.u64(..)] {
            for host in [HostVectors::default(), HostVectors::detect()] {
                let mut merged = [7; LANES];
                host.merge(set, &mut merged, &each(|it| it as u32 + 8));
                assert_eq!(set_where(|lane| merged[lane] == lane as u32 + 8), set);
                assert_eq!(set_where(|lane| merged[lane] == 7), !set);
                assert_eq!(host.nonzero(&merged.map(|it| it - 7)), set);
            }
            assert_eq!(set_where(|lane| contains(set, lane)), set);
            assert_eq!(members(set).map(|lane| 1 << lane).sum::<u64>(), set);
        }
    }
}
