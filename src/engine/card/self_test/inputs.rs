//! The operands of the self-test's kernels. They are the same in every run, so that reports compare.

/// The four words of the work-item with this index.
pub(super) type Operands = fn(u32) -> [u32; 4];

const SIGN: u32 = 1 << 31;
const FRACTION: u32 = (1 << 23) - 1;

/// Words with no pattern.
pub(super) fn words(item: u32) -> [u32; 4] {
    [1, 2, 3, 4].map(|channel| {
        let spread = (4 * item + channel).wrapping_mul(0x9e37_79b9);
        (spread ^ spread >> 15).wrapping_mul(0x85eb_ca6b) ^ spread >> 13
    })
}

/// Its x is 0 in all of the first wave, 1 in all of the second, and mixed after that.
pub(super) fn conditions(item: u32) -> [u32; 4] {
    let [x, y, z, w] = words(item);
    [if item < 128 { item / 64 } else { x >> 31 }, y, z, w]
}

/// From 1/16 up to 16.
pub(super) fn positive_floats(item: u32) -> [u32; 4] {
    words(item).map(|word| (123 + (word >> 29)) << 23 | word & FRACTION)
}

pub(super) fn subnormal_floats(item: u32) -> [u32; 4] {
    words(item).map(|word| word & (SIGN | FRACTION))
}

/// Floats that are subnormal halves exactly, so that no rounding is involved.
pub(super) fn subnormal_halves(item: u32) -> [u32; 4] {
    words(item).map(|word| ((word % 1024) as f32 / (1 << 24) as f32).to_bits() | word & SIGN)
}

/// Two doubles, each with its low word first. Those of every eighth work-item have a subnormal product.
pub(super) fn doubles(item: u32) -> [u32; 4] {
    let least = if item.is_multiple_of(8) {
        1023 - 530
    } else {
        1020
    };
    let high = |word: u32| word & (SIGN | 0xf_ffff) | (least + (word >> 20) % 8) << 20;
    let [x, y, z, w] = words(item);
    [x, high(y), z, high(w)]
}
