//! Some cases in Rust as well, since llvmpipe shares Mesa's front end with the code under test.

use super::case::{Case, Pixel, SIDE, data};

fn hash(i: u32) -> [u32; 4] {
    [1, 300, 7000, 90000].map(|seed| {
        let h = (i + seed).wrapping_mul(2654435761);
        (h ^ h >> 15).wrapping_mul(2246822519)
    })
}

fn floats(name: &str, a: [f32; 4], b: [f32; 4], i: u32) -> Option<[f32; 4]> {
    let ([ax, ay, az, aw], [bx, by, bz, _]) = (a, b);
    Some(match name {
        "sines" => [
            (ax * 20.0 - 10.0).sin(),
            (ay * 20.0 - 10.0).cos(),
            (bx * 0.1).sin(),
            (ax - ay).cos(),
        ],
        "powers" => [
            (ax * 6.0 - 3.0).exp2(),
            (by + 0.01).log2(),
            (az + 0.5).powf(bz * 3.0),
            aw.exp() + (ay + 2.0).ln(),
        ],
        "large-array" => {
            let element = |k: u32| {
                if k == i % 150 {
                    b
                } else {
                    a.map(|it| it + k as f32)
                }
            };
            std::array::from_fn(|n| element(i * 7 % 150)[n] + element(40)[n])
        }
        _ => return None,
    })
}

fn integers(name: &str, i: u32) -> Option<Pixel> {
    let [x, y, z, w] = hash(i);
    Some(match name {
        "logic" => [
            x & y | !z,
            x ^ w,
            y.wrapping_sub(z).wrapping_add(w),
            x.wrapping_neg(),
        ],
        "shifts" => [
            x << (i % 31),
            y >> (i / 8),
            (z as i32 >> (i / 8)) as u32,
            w << 7,
        ],
        "division" => {
            let d = (y >> (i / 8)) + 1;
            [
                x / d,
                z % d,
                (w as i32 / (i as i32 * 2 - 255)) as u32,
                x / 7,
            ]
        }
        "loop" => {
            let (mut v, mut steps, mut odd) = (i + 1, 0, 0);
            while v != 1 && odd != 40 {
                (steps, odd) = (steps + 1, odd + v % 2);
                v = if v % 2 == 0 { v / 2 } else { 3 * v + 1 };
            }
            [steps, odd, v, 0]
        }
        _ => return None,
    })
}

/// The results of a case for vertices, if it is one of these.
pub fn results(case: &Case) -> Option<Vec<Pixel>> {
    let data = data();
    let floats_of = |i: u32, first: usize| {
        let (words, _) = data[32 * i as usize + first..].as_chunks();
        std::array::from_fn(|n| f32::from_le_bytes(words[n]))
    };
    let vertex = |i| {
        let floats = floats(case.name(), floats_of(i, 0), floats_of(i, 16), i);
        (floats.map(|it| it.map(f32::to_bits))).or_else(|| integers(case.name(), i))
    };
    (0..SIDE * SIDE)
        .map(|i| vertex(i).filter(|_| case.is_for_vertices))
        .collect()
}
