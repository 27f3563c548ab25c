//! Operations on a whole wave in the host's SIMD instructions, and the choice among those.
//!
//! [`HostVectors::run`] compiles its work twice, and picks the wider version if the host supports it.
//! Only code that is inlined there benefits, hence `inline(always)`.

use super::lanes::{LANES, Lanes, contains, each, extremes, set_where, unrolled};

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
                    let (kept, byte) = ((!lanes >> (eight / 4 * 32)) as u32, eight as i8 % 4);
                    into[eight] = avx2::blend(avx2, kept, byte, into[eight], from[eight]);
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
        /// `old` where the bits of this byte of `kept` are set, and otherwise `new`. It blends bytes, since
        /// the compiler would turn a blend of words into a masked store, which is slow on some hosts.
        #[inline(always)]
        pub fn blend(avx2: Avx2, kept: u32, byte: i8, old: [u32; 8], new: [u32; 8]) -> [u32; 8] {
            // Word `n` gets bit `n` of each byte as that byte's sign. Four calls share this.
            let shifts = _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0);
            let signs = _mm256_sllv_epi32(_mm256_set1_epi32(kept as i32), shifts);
            let starts = _mm256_broadcastsi128_si256(_mm_setr_epi8(
                0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12,
            ));
            let keeps = _mm256_shuffle_epi8(signs, _mm256_add_epi8(starts, _mm256_set1_epi8(byte)));
            let blended = _mm256_blendv_epi8(vector(avx2, &new), vector(avx2, &old), keeps);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::simulator::lanes::members;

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
