//! The host's floating point as the reference for the software routines, and operands to try.

use std::cmp::Ordering;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Half,
    Float,
    Double,
}

/// The value of every positive finite half, and then 2^16, where the next one would be.
static HALVES: LazyLock<Vec<f64>> = LazyLock::new(|| {
    let step = |bits: i32| 2f64.powi((bits >> 10).max(1) - 25);
    (0..=0x7c00)
        .scan(0.0, |next, bits| {
            Some(std::mem::replace(next, *next + step(bits)))
        })
        .collect()
});

impl Format {
    pub fn name(self) -> &'static str {
        ["half", "float", "double"][self as usize]
    }

    /// The unsigned type of the same width.
    pub fn bits_type(self) -> &'static str {
        ["ushort", "uint", "ulong"][self as usize]
    }

    pub fn fraction_bits(self) -> u32 {
        [10, 23, 52][self as usize]
    }

    pub fn bias(self) -> i64 {
        [15, 127, 1023][self as usize]
    }

    pub fn sign(self) -> u64 {
        1 << [15, 31, 63][self as usize]
    }

    pub fn value(self, bits: u64) -> f64 {
        match self {
            Format::Double => f64::from_bits(bits),
            Format::Float => f32::from_bits(bits as u32).into(),
            Format::Half => {
                let magnitude = match bits & 0x7fff {
                    0x7c00 => f64::INFINITY,
                    0x7c01.. => f64::NAN,
                    finite => HALVES[finite as usize],
                };
                if bits & 0x8000 == 0 {
                    magnitude
                } else {
                    -magnitude
                }
            }
        }
    }

    /// The bits of the nearest number, ties to even.
    pub fn nearest(self, value: f64) -> u64 {
        match self {
            Format::Double => value.to_bits(),
            Format::Float => (value as f32).to_bits().into(),
            Format::Half if value.is_nan() => 0x7e00,
            Format::Half => {
                let magnitude = value.abs();
                let above = HALVES
                    .partition_point(|&half| half <= magnitude)
                    .min(0x7c00);
                let middle = (HALVES[above - 1] + HALVES[above]) / 2.0;
                let up = magnitude > middle || (magnitude == middle && above % 2 == 0);
                (above as u64 - u64::from(!up)) | if value.is_sign_negative() { 0x8000 } else { 0 }
            }
        }
    }

    /// Corrects `nearest` for a rounding suffix, given how its value compares with the exact one.
    pub fn directed(self, suffix: &str, nearest: u64, against_exact: Option<Ordering>) -> u64 {
        let negative = nearest & self.sign() != 0;
        let too_far = against_exact.map(|order| if negative { order.reverse() } else { order });
        let away = match suffix {
            "_rtz" => false,
            "_rtp" => !negative,
            "_rtn" => negative,
            _ => return nearest,
        };
        match too_far {
            Some(Ordering::Greater) if !away => nearest - 1,
            Some(Ordering::Less) if away => nearest + 1,
            _ => nearest,
        }
    }

    pub fn fma(self, [x, y, z]: [f64; 3]) -> u64 {
        match self {
            Format::Double => x.mul_add(y, z).to_bits(),
            Format::Float => (x as f32).mul_add(y as f32, z as f32).to_bits().into(),
            Format::Half => {
                // The product is exact. Making an inexact sum odd keeps it off the ties of a half.
                let (product, sum) = (x * y, x * y + z);
                let error = (product - (sum - (sum - product))) + (z - (sum - product));
                let inexact = sum.is_finite() && error != 0.0 && sum.to_bits() % 2 == 0;
                self.nearest(if !inexact {
                    sum
                } else if error > 0.0 {
                    sum.next_up()
                } else {
                    sum.next_down()
                })
            }
        }
    }

    pub fn edges(self) -> Vec<u64> {
        let (normal, infinity) = (1 << self.fraction_bits(), self.nearest(f64::INFINITY));
        let mut edges = vec![
            0,
            1,
            2,
            normal - 1,
            normal,
            normal + 1,
            infinity - 1,
            infinity,
            infinity + 1,
            self.nearest(f64::NAN) & !self.sign(),
        ];
        let last_fractional = 2f64.powi(self.fraction_bits() as i32);
        for value in [
            0.5,
            1.0,
            last_fractional,
            2f64.powi(31),
            2f64.powi(63),
            2f64.powi(64),
        ] {
            edges.extend([
                self.nearest(value) - 1,
                self.nearest(value),
                self.nearest(value) + 1,
            ]);
        }
        edges.extend(
            [
                1.5,
                2.5,
                3.0,
                0.5 / last_fractional,
                65520.0,
                2f64.powi(-25),
                2f64.powi(-150),
            ]
            .map(|value| self.nearest(value)),
        );
        edges
            .iter()
            .flat_map(|&bits| [bits, bits | self.sign()])
            .collect()
    }

    /// Every triple of edge values, then `random` seeded triples.
    pub fn operands(self, random: usize) -> Vec<[u64; 3]> {
        let edges = &self.edges();
        let mut triples: Vec<_> = edges
            .iter()
            .flat_map(|&x| {
                edges
                    .iter()
                    .flat_map(move |&y| edges.iter().map(move |&z| [x, y, z]))
            })
            .collect();
        let mut rng = fastrand::Rng::with_seed(600);
        let (all, fraction_bits) = (self.sign() | (self.sign() - 1), self.fraction_bits());
        triples.extend((0..random).map(|_| {
            // Uniform bits alone seldom give ties, cancellation, subnormals or numbers near 1.
            let mut fresh = |near: u64| {
                let fraction =
                    rng.u64(..1 << fraction_bits) >> (rng.u32(..2) * rng.u32(..fraction_bits));
                let fraction = (fraction << (rng.u32(..2) * rng.u32(..fraction_bits))
                    ^ (all * rng.u64(..2)))
                    % (1 << fraction_bits);
                let exponent =
                    (near >> fraction_bits).wrapping_add_signed(rng.i64(-70..70) >> rng.u32(..6));
                let bits = match rng.u32(..8) {
                    0 | 1 => rng.u64(..),
                    2 => near.wrapping_add_signed(rng.i64(-3..4)),
                    3 => rng.u64(..3) << fraction_bits | fraction,
                    _ => exponent << fraction_bits | fraction,
                };
                (bits ^ (self.sign() * rng.u64(..2))) & all
            };
            let x = fresh(self.nearest(1.0));
            let y = fresh(x);
            [x, y, fresh(self.nearest(self.value(x) * self.value(y)))]
        }));
        triples
    }
}
