//! The operands to try: edge values, and then seeded random ones.

use std::f64::consts::{FRAC_PI_2, LN_2};

use fastrand::Rng;
use test_support::host_float::Format;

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
        let [x, y, z] = match rng.u32(..5) {
            0 => alike(format, &mut rng),
            _ => [(); 3].map(|()| any_bits(format, &mut rng)),
        }
        .map(|bits| format.value(bits));
        Operands {
            x,
            y,
            z,
            n: rng.i32(..) >> rng.u32(..32).max(rng.u32(..32)).max(rng.u32(..32)),
        }
    }));
    all
}

/// Three numbers of about one size: near the least normal number, near its root, or anywhere.
fn alike(format: Format, rng: &mut Rng) -> [u64; 3] {
    let bias = format.bias() as u64;
    let field = match rng.u32(..3) {
        0 => rng.u64(..3),
        1 => bias / 2 + rng.u64(..6) - 3,
        _ => rng.u64(..2 * bias - 3),
    };
    let least = (field + 1) << format.fraction_bits();
    [(); 3]
        .map(|()| (least + rng.u64(..3 << format.fraction_bits())) | (format.sign() * rng.u64(..2)))
}

/// Operands whose result is near the least or the greatest normal number, where few others' is.
/// Each is found by bisection on `x`, between two of `known` whose results lie on either side.
pub fn near_limits(
    format: Format,
    known: &[Operands],
    exact: impl Fn(Operands) -> Option<f64>,
) -> Vec<Operands> {
    let mut rng = Rng::with_seed(20);
    let solve = |_| {
        let [start, other] = [(); 2].map(|()| known[rng.usize(..known.len())]);
        let goal = match rng.u32(..3) {
            0 => (0.5 + rng.f64() / 2.0) * format.value(format.nearest(f64::INFINITY) - 1),
            _ => (1.0 + rng.f64() * rng.f64() * 3.0) * format.value(1 << format.fraction_bits()),
        };
        let at = |bits| Operands {
            x: format.value(bits).copysign(start.x),
            ..start
        };
        let side = |bits| exact(at(bits))?.abs().partial_cmp(&goal);
        let [mut near, mut far] = [start, other].map(|it| format.nearest(it.x) & !format.sign());
        let first = side(near).filter(|&it| side(far).is_some_and(|other| other != it))?;
        while near.abs_diff(far) > 1 {
            let middle = near.midpoint(far);
            *(if side(middle)? == first {
                &mut near
            } else {
                &mut far
            }) = middle;
        }
        Some(at(near))
    };
    (0..known.len() / 2)
        .filter_map(solve)
        .take(known.len() / 25)
        .collect()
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
