//! No result that OpenCL bounds may depend on the direction in which the chip's estimates err.

use fastrand::Rng;
use radeon_target::codegen::{Emit, Source};
use radeon_target::emulate::{Argument, Launch};
use radeon_target::simulate::Simulator;

use crate::{compile, subtarget};

/// For each device and skew, the value of `expression` on each pair of words `a` and `b`.
fn evaluate(expression: &str, pairs: &[[u32; 2]], skews: &[i8]) -> Vec<Vec<u32>> {
    let text = format!(
        "uint half_bits(float x) {{ ushort h; vstore_half(x, 0, (half *)&h); return h; }}
        kernel void k(global uint *restrict out, global uint2 *in) {{
            uint a = in[get_global_id(0)].x, b = in[get_global_id(0)].y;
            float x = as_float(a), y = as_float(b);
            out[get_global_id(0)] = as_uint({expression});
        }}"
    );
    let launch = (Launch::new(&[pairs.len() as u32]))
        .argument(Argument::buffer(&vec![0u32; pairs.len()]))
        .argument(Argument::buffer(pairs.as_flattened()));
    let mut results = Vec::new();
    for device in ["redwood", "cayman"] {
        let output = compile(&Source::memory("k.cl", &*text), device, Emit::Object).unwrap();
        let object = output.describe().unwrap();
        for &skew in skews {
            let simulator = Simulator::new().skew_estimates(skew);
            let outputs = simulator.run_object(&object, &subtarget(device), &launch);
            results.push(outputs.unwrap().buffer(0).unwrap());
        }
    }
    results
}

#[test]
fn a_skew_moves_an_estimate_to_that_side() {
    let third = (1f32 / 3.0).to_bits();
    let pairs = [3f32, 4.0].map(|it| [it.to_bits(), 0]);
    let found = evaluate("native_recip(x)", &pairs, &[-2, -1, 0, 1, 2]);
    // The nearest float to a third is above it.
    let quarter = 0.25f32.to_bits();
    let right = [[-2, -1], [-1, 0], [0, 0], [0, 0], [1, 1]]
        .map(|[a, b]| vec![third.wrapping_add_signed(a), quarter.wrapping_add_signed(b)]);
    assert_eq!(found[..5], right);
}

#[test]
fn integer_division_is_exact() {
    let mut rng = Rng::with_seed(5);
    let mut pairs = vec![[u32::MAX, 104_755_300], [u32::MAX, u32::MAX]];
    pairs.extend((1..1023).map(|it| [u32::MAX, it]));
    pairs.extend((0..3072).map(|_| [rng.u32(..), (rng.u32(..) >> rng.u32(..32)).max(1)]));
    for found in evaluate("a / b + 7 * (a % b)", &pairs, &[-2, -1, 1, 2]) {
        for (&[a, b], found) in pairs.iter().zip(found) {
            assert_eq!(
                found,
                (a / b).wrapping_add((a % b).wrapping_mul(7)),
                "{a} / {b}"
            );
        }
    }
}

#[test]
fn floats_stay_within_opencls_bounds() {
    type OnHost = fn(f64, f64) -> f64;
    let functions: [(&str, f64, OnHost); 12] = [
        ("x / y", 2.5, |x, y| x / y),
        ("sqrt(x)", 3.0, |x, _| x.sqrt()),
        ("rsqrt(x)", 2.0, |x, _| x.sqrt().recip()),
        ("log(x)", 3.0, |x, _| x.ln()),
        ("log2(x)", 3.0, |x, _| x.log2()),
        ("exp(x)", 3.0, |x, _| x.exp()),
        ("exp2(x)", 3.0, |x, _| x.exp2()),
        ("sin(x)", 4.0, |x, _| x.sin()),
        ("tan(x)", 5.0, |x, _| x.tan()),
        ("atan2(x, y)", 6.0, f64::atan2),
        ("hypot(x, y)", 4.0, f64::hypot),
        ("fmod(x, y)", 0.0, |x, y| x % y),
    ];
    let mut rng = Rng::with_seed(6);
    let mut number = || rng.u32(2f32.powi(-6).to_bits()..64f32.to_bits());
    let pairs = Vec::from_iter((0..2048).map(|_| [number(), number()]));
    for (expression, bound, on_host) in functions {
        for found in evaluate(expression, &pairs, &[-1, 1]) {
            for (pair, found) in pairs.iter().zip(found) {
                let [x, y] = pair.map(|it| f64::from(f32::from_bits(it)));
                let exact = on_host(x, y);
                let unit = (exact.abs().log2().floor() - 23.0).exp2();
                let error = (f64::from(f32::from_bits(found)) - exact).abs();
                assert!(
                    error <= bound * unit,
                    "{expression} of {x}, {y}: {} ulp",
                    error / unit
                );
            }
        }
    }
}

#[test]
fn halves_round_to_nearest_however_the_instruction_rounds() {
    let value = |half: u32| match half >> 10 {
        0 => half as f32 * 2f32.powi(-24),
        exponent => (1024 + half % 1024) as f32 * 2f32.powi(exponent as i32 - 25),
    };
    let (mut pairs, mut right) = (
        vec![[1e30f32.to_bits(), 0], [0xff80_0000, 0]],
        vec![0x7c00, 0xfc00],
    );
    // Around the middle between two neighbours, the last of which is infinity.
    for half in (0..0x7c00).step_by(31).chain([0x3ff, 0x7bff]) {
        let middle = f32::midpoint(value(half), value(half + 1)).to_bits();
        for (bits, nearest) in [
            (middle - 1, half),
            (middle, half + half % 2),
            (middle + 1, half + 1),
        ] {
            pairs.extend([[bits, 0], [bits | 1 << 31, 0]]);
            right.extend([nearest, nearest | 1 << 15]);
        }
    }
    for found in evaluate("half_bits(x)", &pairs, &[-1, 0, 1]) {
        assert!(found == right);
    }
}
