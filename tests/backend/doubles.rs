//! The chips' instructions on doubles beside the host's, bit for bit, but for which NaN comes out.

use fastrand::Rng;
use radeon_target::Subtarget;
use radeon_target::codegen::{Emit, OptLevel, Source};
use radeon_target::emulate::{Argument, Launch};

use crate::{compiler, run};

type Operation = (&'static str, fn(f64, f64, f64) -> f64);

const OPERATIONS: [Operation; 12] = [
    ("x + z", |x, _, z| x + z),
    ("z - fabs(x)", |x, _, z| z - x.abs()),
    ("x + 1.5", |x, _, _| x + 1.5),
    ("x * y", |x, y, _| x * y),
    ("-x * x", |x, _, _| -x * x),
    ("x * 0.3", |x, _, _| x * 0.3),
    ("y * 3e-320", |_, y, _| y * 3e-320),
    ("fma(x, y, z)", f64::mul_add),
    ("fma(-y, fabs(x), -z)", |x, y, z| (-y).mul_add(x.abs(), -z)),
    ("fma(x, 0.7, 1e-310)", |x, _, _| x.mul_add(0.7, 1e-310)),
    ("fma(x, y, -0.0)", |x, y, _| x.mul_add(y, -0.0)),
    ("fma(p, q, r) + copysign(z, y)", |_, y, z| {
        PASSED[0].mul_add(PASSED[1], PASSED[2]) + z.copysign(y)
    }),
];

/// Arguments of the kernel, which instructions read without a register.
const PASSED: [f64; 3] = [3e-160, 7e-155, -1e-315];

fn source() -> Source {
    let stores = (OPERATIONS.iter().enumerate()).map(|(n, it)| format!("o[{n}] = {};\n", it.0));
    let text = format!(
        "kernel void k(global double *o, global const double *in, double p, double q, double r) {{
            in += 3 * get_global_id(0), o += {} * get_global_id(0);
            double x = in[0], y = in[1], z = in[2];
            {}
        }}",
        OPERATIONS.len(),
        stores.collect::<String>()
    );
    Source::memory("doubles.cl", text)
}

/// One with a biased exponent and long runs of equal bits, so that results often lie near a tie.
fn near(rng: &mut Rng, exponent: i32) -> f64 {
    let fraction = match rng.u8(..4) {
        0 => rng.u64(..),
        1 => rng.u64(..) << rng.u32(..53),
        2 => (rng.u64(..) << rng.u32(40..53)).wrapping_add_signed(rng.i64(-2..3)),
        _ => rng.u64(..) >> rng.u32(12..64),
    };
    let top = u64::from(rng.bool()) << 11 | exponent.clamp(0, 2046) as u64;
    f64::from_bits(top << 52 | fraction & !(!0 << 52))
}

fn operands(count: usize) -> Vec<[f64; 3]> {
    let (least, normal) = (f64::from_bits(1), f64::MIN_POSITIVE);
    let sizes = [
        0.0,
        least,
        normal.next_down(),
        normal,
        0.5,
        1.5,
        f64::MAX,
        f64::INFINITY,
    ];
    let edges = [&sizes[..], &sizes.map(|it| -it), &[f64::NAN]].concat();
    let pairs = edges
        .iter()
        .flat_map(|&x| edges.iter().map(move |&y| (x, y)));
    let mut all: Vec<_> =
        (pairs.flat_map(|(x, y)| edges.iter().map(move |&z| [x, y, z]))).collect();
    let rng = &mut Rng::with_seed(64);
    all.extend((0..count).map(|_| {
        let first = [rng.i32(-2..70), rng.i32(..2047) & 2047, rng.i32(960..1030)][rng.usize(..3)];
        let product = [rng.i32(-56..4), rng.i32(0..70), rng.i32(0..2050)][rng.usize(..3)];
        let (x, y) = (near(rng, first), near(rng, product + 1023 - first));
        let exponent = [rng.i32(-3..4), first + rng.i32(-2..3), rng.i32(0..2047)][rng.usize(..3)];
        let z = near(rng, exponent);
        [x, y, [z, z - x * y, -(x * y)][rng.usize(..3)]]
    }));
    all
}

fn assert_exact(device: &str, count: usize) {
    let operands = operands(count);
    let launch = Launch::new(&[operands.len() as u32])
        .argument(Argument::buffer(&vec![
            0f64;
            operands.len() * OPERATIONS.len()
        ]))
        .argument(Argument::buffer(operands.as_flattened()));
    let launch = (PASSED.map(Argument::scalar).into_iter()).fold(launch, Launch::argument);
    let results = run(&source(), device, vec![launch])[0]
        .buffer::<f64>(0)
        .unwrap();
    for (&[x, y, z], results) in operands.iter().zip(results.chunks(OPERATIONS.len())) {
        for ((text, on_host), found) in OPERATIONS.iter().zip(results) {
            let right = on_host(x, y, z);
            assert!(
                found.to_bits() == right.to_bits() || found.is_nan() && right.is_nan(),
                "{text} on {device} is {found:e}, not {right:e}, of {x:e}, {y:e}, {z:e}"
            );
        }
    }
}

#[test]
fn sums_and_products_are_exact_down_to_the_least_subnormal() {
    // With the 4,913 triples of edge values, these fill whole groups.
    assert_exact("cypress", 7375);
    assert_exact("cayman", 207);
}

#[test]
#[ignore = "takes minutes"]
fn a_million_more_are_exact() {
    assert_exact("cayman", (1 << 20) - 4913);
}

#[test]
fn software_is_left_to_chips_without_doubles_and_to_those_who_ask() {
    let source = "kernel void k(global double *p) { p[0] = fma(p[0] * p[1], p[2], p[3]) + p[4]; }";
    for (device, features, in_hardware) in [
        ("hemlock", "", true),
        ("aruba", "", true),
        ("cypress", "+soft-fp64", false),
        ("barts", "+soft-fp64", false),
    ] {
        let (source, subtarget) = (
            Source::memory("k.cl", source),
            Subtarget::new(device, features),
        );
        let output = compiler(OptLevel::O2).compile(&source, &subtarget.unwrap(), Emit::Assembly);
        let output = output.unwrap();
        let listing = String::from_utf8_lossy(output.bytes());
        let found = ["ADD_64", "MUL_64", "FMA_64"].map(|it| listing.contains(it));
        assert_eq!(found, [in_hardware; 3], "{device}");
        assert_eq!(output.diagnostics().is_empty(), in_hardware, "{device}");
    }
}
