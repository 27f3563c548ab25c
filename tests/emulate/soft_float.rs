//! The software routines against the host, bit for bit, through the whole pipeline.
//!
//! The one freedom is which NaN comes out, since hosts differ in that.

use radeon_target::emulate::{Argument, Launch};
use test_support::host_float::Format::{self, Double, Float, Half};

use crate::support::with_emulator;

const RANDOM_OPERANDS: usize = 1_000_000;
const SUFFIXES: [&str; 4] = ["_rte", "_rtz", "_rtp", "_rtn"];

/// An OpenCL expression in `x`, `y` and `z`, and what the host makes of their bits.
struct Operation {
    expression: String,
    /// `None` for an integer.
    result: Option<Format>,
    reference: Box<dyn Fn([u64; 3]) -> u64>,
}

fn operation(
    expression: impl Into<String>,
    result: Option<Format>,
    reference: impl Fn([u64; 3]) -> u64 + 'static,
) -> Operation {
    Operation {
        expression: expression.into(),
        result,
        reference: Box::new(reference),
    }
}

fn check(format: Format, operations: Vec<Operation>) {
    let (name, bits) = (format.name(), format.bits_type());
    let mut source = String::from("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
    for (
        index,
        Operation {
            expression, result, ..
        },
    ) in operations.iter().enumerate()
    {
        let cast = result.map_or("(long)".into(), |result| {
            format!("as_{}", result.bits_type())
        });
        source += &format!(
            "kernel void k{index}(global ulong *out, global ulong *in, uint count) {{
                for (uint i = get_global_id(0); i < count; i += get_global_size(0)) {{
                    {name} x = as_{name}(({bits})in[3 * i]), y = as_{name}(({bits})in[3 * i + 1]), z = as_{name}(({bits})in[3 * i + 2]);
                    ulong n = in[3 * i] >> (in[3 * i + 1] & 63);
                    out[i] = {cast}({expression});
                }}
            }}\n"
        );
    }
    let operands = format.operands(RANDOM_OPERANDS);
    let launch = Launch::new(&[1024])
        .time_limit(std::time::Duration::MAX)
        .argument(Argument::buffer(&vec![0u64; operands.len()]))
        .argument(Argument::buffer(operands.as_flattened()))
        .argument(Argument::scalar(operands.len() as u32));
    with_emulator("cedar", "+soft-fp64", "soft.cl", &source, |emulator, ir| {
        for native in [
            "fadd",
            "fsub",
            "fmul",
            "fdiv",
            "fcmp",
            "fptosi",
            "sitofp",
            "@llvm.fma",
        ] {
            assert!(
                !ir.contains(native),
                "{native} is left, so the host would be compared with itself"
            );
        }
        for (
            index,
            Operation {
                expression,
                result,
                reference,
            },
        ) in operations.iter().enumerate()
        {
            let results = emulator
                .run(&launch.clone().kernel(format!("k{index}")))
                .unwrap()
                .buffer::<u64>(0)
                .unwrap();
            assert_eq!(results.len(), operands.len());
            for (&operands, actual) in operands.iter().zip(results) {
                let expected = reference(operands);
                let is_nan = |bits| result.is_some_and(|format| format.value(bits).is_nan());
                assert!(
                    actual == expected || (is_nan(actual) && is_nan(expected)),
                    "{name} {expression} of {operands:x?}: expected {expected:x}, got {actual:x}"
                );
            }
        }
    });
}

/// For a half, rounding the double's result again changes nothing: it has over twice the bits.
fn arithmetic(format: Format) -> Vec<Operation> {
    type Binary = fn(f64, f64) -> f64;
    let operations: [(&str, Binary); 15] = [
        ("x + y", |x, y| x + y),
        ("x - y", |x, y| x - y),
        ("x * y", |x, y| x * y),
        ("x / y", |x, y| x / y),
        ("sqrt(x)", |x, _| x.sqrt()),
        ("-x", |x, _| -x),
        ("fabs(x)", |x, _| x.abs()),
        ("copysign(x, y)", f64::copysign),
        ("floor(x)", |x, _| x.floor()),
        ("ceil(x)", |x, _| x.ceil()),
        ("trunc(x)", |x, _| x.trunc()),
        ("rint(x)", |x, _| x.round_ties_even()),
        ("round(x)", |x, _| x.round()),
        // The host's own leave the order of the two zeros open.
        ("fmin(x, y)", |x, y| {
            if x.is_nan() || (!y.is_nan() && y.total_cmp(&x).is_lt()) {
                y
            } else {
                x
            }
        }),
        ("fmax(x, y)", |x, y| {
            if x.is_nan() || (!y.is_nan() && y.total_cmp(&x).is_gt()) {
                y
            } else {
                x
            }
        }),
    ];
    let plain = operations.map(|(expression, host)| {
        operation(expression, Some(format), move |[x, y, _]| {
            format.nearest(host(format.value(x), format.value(y)))
        })
    });
    plain.into_iter().chain([fma(format)]).collect()
}

fn fma(format: Format) -> Operation {
    operation("fma(x, y, z)", Some(format), move |bits| {
        format.fma(bits.map(|bits| format.value(bits)))
    })
}

fn comparisons(format: Format) -> Vec<Operation> {
    let smallest_normal = if format == Half {
        2f64.powi(-14)
    } else {
        f64::MIN_POSITIVE
    };
    let tests = [
        "x == y",
        "x != y",
        "x < y",
        "x <= y",
        "x > y",
        "isgreaterequal(x, y)",
        "islessgreater(x, y)",
        "isunordered(x, y)",
        "isnan(x)",
        "isinf(x)",
        "isfinite(x)",
        "isnormal(x)",
        "signbit(x)",
    ];
    let packed: Vec<_> = tests
        .iter()
        .enumerate()
        .map(|(bit, test)| format!("({test}) << {bit}"))
        .collect();
    vec![operation(packed.join(" | "), None, move |[x, y, _]| {
        let (x, y) = (format.value(x), format.value(y));
        let order = x.partial_cmp(&y);
        let normal = x.is_finite() && x.abs() >= smallest_normal;
        let answers = [
            x == y,
            x != y,
            x < y,
            x <= y,
            x > y,
            x >= y,
            order.is_some_and(|order| order.is_ne()),
            order.is_none(),
            x.is_nan(),
            x.is_infinite(),
            x.is_finite(),
            normal,
            x.is_sign_negative(),
        ];
        answers
            .iter()
            .rfold(0, |packed, &answer| packed << 1 | u64::from(answer))
    })]
}

fn to_integers(format: Format) -> Vec<Operation> {
    type Conversion = fn(f64) -> u64;
    let conversions: [(&str, Conversion); 8] = [
        ("convert_long_sat(x)", |x| x as i64 as u64),
        ("convert_ulong_sat(x)", |x| x as u64),
        ("convert_int_sat_rte(x)", |x| {
            x.round_ties_even() as i32 as u64
        }),
        ("convert_uint_sat_rtp(x)", |x| (x.ceil() as u32).into()),
        ("convert_short_sat_rtn(x)", |x| x.floor() as i16 as u64),
        ("convert_uchar_sat(x)", |x| (x as u8).into()),
        ("fabs(x) < 30000 ? (int)x : 0", |x| {
            if x.abs() < 30000.0 {
                x as i64 as u64
            } else {
                0
            }
        }),
        ("x >= 0 && x < 60000 ? (uint)x : 0", |x| {
            if x < 60000.0 { x as u64 } else { 0 }
        }),
    ];
    conversions
        .map(|(expression, host)| operation(expression, None, move |[x, ..]| host(format.value(x))))
        .into()
}

/// From `n`, an integer of any magnitude.
fn from_integers(to: Format) -> Vec<Operation> {
    type Source = fn(u64) -> i128;
    let sources: [(&str, Source); 3] = [
        ("n", |n| n.into()),
        ("(long)n", |n| (n as i64).into()),
        ("(int)n", |n| (n as i32).into()),
    ];
    let convert = |(source, integer): (&str, Source), suffix: &'static str| {
        let expression = if suffix.is_empty() {
            format!("({}){source}", to.name())
        } else {
            format!("convert_{}{suffix}({source})", to.name())
        };
        operation(expression, Some(to), move |[x, y, _]| {
            let exact = integer(x >> (y & 63));
            let nearest = to.nearest(exact as f64);
            to.directed(
                suffix,
                nearest,
                Some((to.value(nearest) as i128).cmp(&exact)),
            )
        })
    };
    sources
        .map(|source| convert(source, ""))
        .into_iter()
        .chain(SUFFIXES.map(|suffix| convert(sources[1], suffix)))
        .collect()
}

fn between(from: Format, to: Format, suffix: &'static str) -> Operation {
    operation(
        format!("convert_{}{suffix}(x)", to.name()),
        Some(to),
        move |[x, ..]| {
            let (exact, nearest) = (from.value(x), to.nearest(from.value(x)));
            to.directed(suffix, nearest, to.value(nearest).partial_cmp(&exact))
        },
    )
}

#[test]
fn double_arithmetic() {
    check(Double, arithmetic(Double));
}

#[test]
fn half_arithmetic() {
    check(Half, arithmetic(Half));
}

#[test]
fn float_fma_and_conversions() {
    let mut operations = vec![fma(Float), between(Float, Double, "")];
    operations.extend(SUFFIXES.map(|suffix| between(Float, Half, suffix)));
    check(Float, operations);
}

#[test]
fn double_comparisons_and_conversions() {
    let mut operations = vec![between(Double, Float, ""), between(Double, Half, "")];
    operations.extend(SUFFIXES.iter().flat_map(|suffix| {
        [
            between(Double, Float, suffix),
            between(Double, Half, suffix),
        ]
    }));
    operations.extend(
        [
            comparisons(Double),
            to_integers(Double),
            from_integers(Double),
            from_integers(Half),
        ]
        .into_iter()
        .flatten(),
    );
    check(Double, operations);
}

#[test]
fn half_comparisons_and_conversions() {
    check(
        Half,
        [
            comparisons(Half),
            to_integers(Half),
            vec![between(Half, Double, "")],
        ]
        .into_iter()
        .flatten()
        .collect(),
    );
}
