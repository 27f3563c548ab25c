//! `convert_…` and `vstore_half…` in each rounding mode, against the host.

use radeon_target::emulate::{Argument, Launch};
use test_support::host_float::Format::{self, Double, Float, Half};

use crate::support::{HALVES_ON, Way, opencl};

const SUFFIXES: [&str; 5] = ["", "_rte", "_rtz", "_rtp", "_rtn"];
const FORMATS: [Format; 3] = [Half, Float, Double];

/// With the least and the greatest value.
fn integers() -> impl Iterator<Item = (String, i128, i128)> {
    let widths = [("char", 8), ("short", 16), ("int", 32), ("long", 64)].into_iter();
    widths.flat_map(|(name, bits)| {
        let half = 1 << (bits - 1);
        [
            (name.into(), -half, half - 1),
            (format!("u{name}"), 0, 2 * half - 1),
        ]
    })
}

/// An expression in the `ulong` `n`, and its value unless that is left open.
type Conversion = (String, Box<dyn Fn(u64) -> Option<u64>>);

/// Not NaNs, which may have any bits, nor subnormal floats, which may be flushed.
fn settled(format: Format, bits: u64) -> Option<u64> {
    let value = format.value(bits);
    (!value.is_nan() && (format != Float || !(value as f32).is_subnormal())).then_some(bits)
}

fn from_real(from: Format) -> Vec<Conversion> {
    let x = format!("as_{}(({})n)", from.name(), from.bits_type());
    let mut all: Vec<Conversion> = Vec::new();
    for suffix in SUFFIXES {
        for (name, least, greatest) in integers() {
            let round = match suffix {
                "_rte" => f64::round_ties_even,
                "_rtp" => f64::ceil,
                "_rtn" => f64::floor,
                _ => f64::trunc,
            };
            let value = move |n| {
                settled(from, n).or(from.value(n).is_nan().then_some(n))?;
                Some((round(from.value(n)) as i128).clamp(least, greatest) as u64)
            };
            all.push((format!("convert_{name}_sat{suffix}({x})"), Box::new(value)));
        }
        for to in FORMATS {
            let value = move |n| {
                let exact = from.value(settled(from, n)?);
                let nearest = to.nearest(exact);
                let is_flushed =
                    to == Float && exact != 0.0 && exact.abs() < f32::MIN_POSITIVE.into();
                (!is_flushed)
                    .then(|| to.directed(suffix, nearest, to.value(nearest).partial_cmp(&exact)))
            };
            all.push((
                format!("as_{}(convert_{}{suffix}({x}))", to.bits_type(), to.name()),
                Box::new(value),
            ));
            if to == Half && from != Half {
                all.push((
                    format!("(vstore_half{suffix}({x}, 0, (half *)&stored), stored)"),
                    Box::new(value),
                ));
            }
        }
    }
    all
}

fn from_integers(to: Format) -> Vec<Conversion> {
    let mut all: Vec<Conversion> = Vec::new();
    for suffix in SUFFIXES {
        for (name, least, greatest) in integers() {
            let value = move |n| {
                let exact = (i128::from(n) - least).rem_euclid(greatest - least + 1) + least;
                let nearest = to.nearest(if to == Float {
                    (exact as f32).into()
                } else {
                    exact as f64
                });
                Some(to.directed(
                    suffix,
                    nearest,
                    Some((to.value(nearest) as i128).cmp(&exact)),
                ))
            };
            all.push((
                format!(
                    "as_{}(convert_{}{suffix}(({name})n))",
                    to.bits_type(),
                    to.name()
                ),
                Box::new(value),
            ));
        }
    }
    all
}

fn failures(way: Way, conversions: Vec<Conversion>, mut inputs: Vec<u64>) -> Vec<String> {
    inputs.resize(inputs.len().next_multiple_of(64), 0);
    let stores = conversions
        .iter()
        .map(|(it, _)| format!("*out = {it}; out += get_global_size(0);\n"));
    let source = format!(
        "{HALVES_ON} kernel void k(global ulong *out, global ulong *in) {{
            ulong n = in[get_global_id(0)]; ushort stored; out += get_global_id(0); {} }}",
        stores.collect::<String>()
    );
    let launch = Launch::new(&[inputs.len() as u32])
        .argument(Argument::buffer(&vec![
            0u64;
            inputs.len() * conversions.len()
        ]))
        .argument(Argument::buffer(&inputs));
    let results = way.run(&opencl(&source, "-fno-strict-aliasing"), vec![launch])[0]
        .buffer::<u64>(0)
        .unwrap();
    let first_wrong = |((expression, value), results): (&Conversion, &[u64])| {
        let (n, result) = inputs
            .iter()
            .zip(results)
            .find(|&(&n, &it)| value(n).is_some_and(|right| right != it))?;
        Some(format!(
            "{way:?}: {expression} of {n:x} is {result:x}, not {:x?}",
            value(*n)
        ))
    };
    conversions
        .iter()
        .zip(results.chunks(inputs.len()))
        .filter_map(first_wrong)
        .collect()
}

fn check(way: Way) {
    let mut rng = fastrand::Rng::with_seed(15);
    let mut wrong = Vec::new();
    for format in FORMATS {
        let near_powers =
            (0..64).flat_map(|bit| [-1, 0, 1].map(|step| (1u64 << bit).wrapping_add_signed(step)));
        let mut integers: Vec<_> = near_powers.collect();
        integers.extend((0..200).map(|_| rng.u64(..) >> rng.u32(..64)));
        integers.extend(integers.clone().into_iter().map(u64::wrapping_neg));
        let mut reals = format.edges();
        reals.extend(
            integers
                .iter()
                .map(|&it| format.nearest(it as i64 as f64 / [1.0, 2.0, 1e9][rng.usize(..3)])),
        );
        wrong.extend(failures(way, from_real(format), reals));
        wrong.extend(failures(way, from_integers(format), integers));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn on_terascale() {
    check(Way::Machine("cypress"));
}

#[test]
fn on_gcn() {
    check(Way::Machine("tahiti"));
}
