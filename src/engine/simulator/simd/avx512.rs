//! The operations of [`HostVectors`](super::HostVectors) in AVX-512, whose mask registers take a set of
//! lanes as it is.

use fearless_simd::{Avx512, Simd, SimdBase, kernel, u32x16};

use crate::engine::simulator::lanes::Lanes;

#[inline(always)]
fn quarter(avx512: Avx512, words: &Lanes, number: usize) -> u32x16<Avx512> {
    u32x16::from_slice(avx512, &words[16 * number..][..16])
}

kernel!(
    #[inline(always)]
    pub fn merge(avx512: Avx512, lanes: u64, into: &mut Lanes, from: &Lanes) {
        for number in 0..4 {
            let mask = avx512.from_bitmask_mask32x16(lanes >> (16 * number));
            let (old, new) = (quarter(avx512, into, number), quarter(avx512, from, number));
            into.as_chunks_mut().0[number] = avx512.select_u32x16(mask, new, old).into();
        }
    }
);

kernel!(
    #[inline(always)]
    pub fn any_above(avx512: Avx512, words: &Lanes, bound: u32) -> bool {
        let pair = |first| {
            avx512.max_u32x16(
                quarter(avx512, words, first),
                quarter(avx512, words, first + 1),
            )
        };
        let greatest = avx512.max_u32x16(pair(0), pair(2));
        avx512.any_true_mask32x16(avx512.simd_gt_u32x16(greatest, avx512.splat_u32x16(bound)))
    }
);

kernel!(
    #[inline(always)]
    pub fn nonzero(avx512: Avx512, words: &Lanes) -> u64 {
        let mut zeros = 0;
        for number in 0..4 {
            let mask =
                avx512.simd_eq_u32x16(quarter(avx512, words, number), avx512.splat_u32x16(0));
            zeros |= avx512.to_bitmask_mask32x16(mask) << (16 * number);
        }
        !zeros
    }
);
