//! The operands to try: edge values, and then seeded random ones.

use std::f64::consts::{FRAC_PI_2, LN_2};

use fastrand::Rng;

use crate::host_float::Format;

/// Three real numbers of one format, and an integer.
#[derive(Clone, Copy, Debug)]
pub struct Operands {
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub n: i32,
}

const INTEGERS: [i32; 14] = [
    0,
    1,
    -1,
    2,
    -2,
    3,
    -3,
    24,
    -25,
    255,
    -1074,
    2098,
    i32::MAX,
    i32::MIN,
];

/// `takes` says whether the function has `y`, `z` or `n`, whose edge values are then paired with `x`'s.
pub fn operands(format: Format, takes: impl Fn(char) -> bool, random: usize) -> Vec<Operands> {
    let mut rng = Rng::with_seed(15);
    let mut edges: Vec<_> = format.edges().iter().map(|&it| format.value(it)).collect();
    // Where results overflow and underflow, and where they are zero or exact.
    let [top, bottom] = [
        format.bias() + 1,
        1 - format.bias() - i64::from(format.fraction_bits()),
    ];
    for value in [
        0.25,
        2.0,
        4.0,
        10.0,
        FRAC_PI_2,
        2.0 * FRAC_PI_2,
        top as f64 * LN_2,
        bottom as f64 * LN_2,
    ] {
        edges.extend([value, -value].map(|it| format.value(format.nearest(it))));
    }
    let seconds = if takes('y') {
        edges.len()
    } else if takes('n') {
        INTEGERS.len()
    } else {
        1
    };
    let mut all = Vec::new();
    for &x in &edges {
        all.extend((0..seconds).map(|index| Operands {
            x,
            y: edges[index],
            z: edges[rng.usize(..edges.len())],
            n: INTEGERS[index % INTEGERS.len()],
        }));
    }
    all.extend((0..random).map(|_| {
        let [x, y, z] = [(); 3].map(|()| format.value(any_bits(format, &mut rng)));
        Operands {
            x,
            y,
            z,
            n: rng.i32(..) >> rng.u32(..32).max(rng.u32(..32)).max(rng.u32(..32)),
        }
    }));
    all
}

/// Uniform bits alone seldom give a number for which a function has much to do.
fn any_bits(format: Format, rng: &mut Rng) -> u64 {
    let all = format.sign() | (format.sign() - 1);
    let unit = rng.f64() * 2.0 - 1.0;
    let close = unit * 0.5f64.powi(rng.i32(0..format.fraction_bits() as i32));
    format.nearest(match rng.u32(..10) {
        0 | 1 => return rng.u64(..) & all,
        2 => unit,
        3 => unit * 6.0,
        4 => unit * 40.0,
        5 => unit * 2f64.powi(rng.i32(5..11)),
        6 => unit * 2f64.powi(rng.i32(-60..60)),
        7 => 1f64.copysign(rng.f64() - 0.5) + close,
        8 => f64::from(rng.i32(-40..40)) / 2.0 + close,
        _ => f64::from(rng.i32(..) >> rng.u32(8..32)) * FRAC_PI_2,
    })
}
