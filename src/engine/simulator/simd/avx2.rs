//! The operations of [`HostVectors`](super::HostVectors) in AVX2.

#[cfg(target_arch = "x86")]
use std::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use fearless_simd::{Avx2, Simd, SimdBase, SimdFrom, kernel, u32x8};

use crate::engine::simulator::lanes::{Lanes, unrolled};

#[inline(always)]
fn eighth(avx2: Avx2, words: &Lanes, number: usize) -> u32x8<Avx2> {
    u32x8::from_slice(avx2, &words[8 * number..][..8])
}

kernel!(
    /// It blends bytes, since the compiler would turn a blend of words into a masked store, which is slow
    /// on some hosts.
    #[inline(always)]
    pub fn merge(avx2: Avx2, lanes: u64, into: &mut Lanes, from: &Lanes) {
        let shifts = _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0);
        let starts = _mm256_broadcastsi128_si256(_mm_setr_epi8(
            0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12,
        ));
        for half in 0..2 {
            // Word `n` gets bit `n` of each byte as that byte's sign.
            let kept = _mm256_set1_epi32((!lanes >> (32 * half)) as i32);
            let signs = _mm256_sllv_epi32(kept, shifts);
            for byte in 0..4 {
                let keeps =
                    _mm256_shuffle_epi8(signs, _mm256_add_epi8(starts, _mm256_set1_epi8(byte)));
                let number = 4 * half + byte as usize;
                let (old, new) = (eighth(avx2, into, number), eighth(avx2, from, number));
                let blended = _mm256_blendv_epi8(new.into(), old.into(), keeps);
                into.as_chunks_mut().0[number] = u32x8::simd_from(avx2, blended).into();
            }
        }
    }
);

kernel!(
    #[inline(always)]
    pub fn prefetch(_avx2: Avx2, address: *const i8) {
        _mm_prefetch::<_MM_HINT_T0>(address);
    }
);

kernel!(
    #[inline(always)]
    pub fn any_above(avx2: Avx2, words: &Lanes, bound: u32) -> bool {
        let bound = avx2.splat_u32x8(bound);
        let mut greatest = bound;
        unrolled(|number| greatest = avx2.max_u32x8(greatest, eighth(avx2, words, number)));
        !avx2.all_true_mask32x8(avx2.simd_eq_u32x8(greatest, bound))
    }
);

kernel!(
    #[inline(always)]
    pub fn nonzero(avx2: Avx2, words: &Lanes) -> u64 {
        // Packing saturates, so only a 0 gives 0. It interleaves the two halves of a vector.
        let pair = |first| {
            _mm256_packs_epi32(
                eighth(avx2, words, first).into(),
                eighth(avx2, words, first + 1).into(),
            )
        };
        let order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
        let mut zeros = 0;
        for half in 0..2 {
            let bytes = _mm256_packs_epi16(pair(4 * half), pair(4 * half + 2));
            let are_zero = _mm256_cmpeq_epi8(bytes, _mm256_setzero_si256());
            let bits = _mm256_movemask_epi8(_mm256_permutevar8x32_epi32(are_zero, order));
            zeros |= u64::from(bits as u32) << (32 * half);
        }
        !zeros
    }
);
