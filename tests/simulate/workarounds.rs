//! Expressions that stock LLVM miscompiles. With the workarounds they match the host's arithmetic.

use radeon_target::codegen::{Backend, OptLevel, Options, Source};
use radeon_target::emulate::{Argument, Engine, Launch};
use radeon_target::simulate::Simulator;

use crate::support::{CHIPS, compiler_with, subtarget};

/// Each work-item has one of `inputs` as `x`, and gives four words as the `ulong4` `results`.
#[track_caller]
fn assert_on_each(
    options: Options,
    results: &str,
    inputs: &[u64],
    expected: impl Fn(u64) -> [u64; 4],
) {
    let source = format!(
        "kernel void k(global ulong4 *out, global const ulong *in) {{
            ulong x = in[get_global_id(0)];
            out[get_global_id(0)] = {results};
        }}"
    );
    let expected: Vec<_> = inputs.iter().copied().flat_map(expected).collect();
    let launch = Launch::new(&[inputs.len() as u32])
        .argument(Argument::buffer(&vec![0u64; expected.len()]))
        .argument(Argument::buffer(inputs));
    let (compiler, source) = (compiler_with(options), Source::memory("k.cl", source));
    let simulator = Simulator::with_compiler(&compiler);
    for chip in CHIPS {
        let runs = simulator.run(&source, &subtarget(chip), vec![launch.clone()]);
        let outputs = runs.unwrap().into_results().remove(0).unwrap();
        assert_eq!(outputs.buffer::<u64>(0).unwrap(), expected, "{chip}");
    }
}

#[test]
fn doubles_are_rounded_to_whole_numbers() {
    let large = 2f64.powi(52);
    let sizes = [
        0.0,
        5e-324,
        1e-20,
        0.25,
        0.5,
        1.0,
        1.5,
        2.5,
        large - 0.5,
        large,
        f64::INFINITY,
    ];
    let inputs = sizes.map(|it| [it, -it].map(f64::to_bits)).concat();
    let each = ["floor", "ceil", "rint", "round"].map(|name| format!("{name}(as_double(x))"));
    let results = format!("as_ulong4((double4)({}))", each.join(", "));
    assert_on_each(Options::new(), &results, &inputs, |bits| {
        let x = f64::from_bits(bits);
        [x.floor(), x.ceil(), x.round_ties_even(), x.round()].map(f64::to_bits)
    });
}

#[test]
fn the_zeros_of_wide_numbers_are_counted() {
    let inputs = [0, 1, 6, 1 << 31, 1 << 32, 5 << 40, 1 << 63, u64::MAX];
    let results = "(ulong4)(clz((ulong2)(x, x >> 33)), x ? __builtin_ctzl(x) : 64, clz(x << 32))";
    assert_on_each(Options::new(), results, &inputs, |x| {
        let leading = [x, x >> 33, x << 32].map(u64::leading_zeros);
        [leading[0], leading[1], x.trailing_zeros(), leading[2]].map(u64::from)
    });
}

#[test]
fn a_zero_has_no_first_bit() {
    let results = "(ulong4)(x ? clz(x) : -1, x ? __builtin_ctzl(x) : -1,
        (ushort)((ushort)x ? clz((ushort)x) : -1), (uchar)((uchar)*in ? clz((uchar)*in) : -1))";
    let options = Options::new().backend(Backend::Llvm);
    assert_on_each(options, results, &[6, 0, 5 << 40 | 1], |x| match x {
        0 => [u64::MAX, u64::MAX, 0xffff, 5],
        _ => [
            x.leading_zeros(),
            x.trailing_zeros(),
            (x as u16).leading_zeros(),
            5,
        ]
        .map(u64::from),
    });
}

#[test]
fn zero_less_zero_is_positive() {
    let inputs = [0.0, -0.0, 2.5f32].map(|it| it.to_bits().into());
    let results = "(ulong4)(as_ulong((double)(0 - as_float((uint)x))), 0, 0, 0)";
    assert_on_each(Options::new(), results, &inputs, |x| {
        [f64::from(0.0 - f32::from_bits(x as u32)).to_bits(), 0, 0, 0]
    });
}

#[test]
fn only_the_chosen_lane_is_written() {
    let results = "({ ulong2 v = 0; v[(uint)*in & 1] = 63; (ulong4)(v.x + v.y, v, 0); })";
    for lane in [0, 1] {
        assert_on_each(Options::new(), results, &[lane], |x| {
            [63, 63 * (1 - x), 63 * x, 0]
        });
    }
}

#[test]
fn short_numbers_are_divided() {
    let near_multiples = (1..4096).step_by(13).map(|d| (0xff_ffff / d * d - 1, d));
    let edges = [
        (0xffff_ff9c, 7),
        (0x8000_0000, 0xffff_ffff),
        (0xbf_2758, 0xbf_2759),
    ];
    let pairs = near_multiples.chain(edges);
    let inputs: Vec<u64> = pairs.map(|(n, d)| d << 32 | n).collect();
    let results = "(ulong4)(((uint)x & 0xffffff) / ((uint)(x >> 32) & 0xffffff),
        (uint)(char)x / (uint)(ushort)(x >> 32),
        (ulong)(long)(int)x % (ushort)(x >> 32) + (ulong)(long)(short)x / 65535,
        (long)(int)x / (long)(int)(x >> 32))";
    for level in [OptLevel::O0, OptLevel::O2] {
        let options = Options::new().backend(Backend::Llvm).opt_level(level);
        assert_on_each(options, results, &inputs, |x| {
            let (n, d) = (x as u32, (x >> 32) as u32);
            [
                ((n & 0xff_ffff) / (d & 0xff_ffff)).into(),
                (n as i8 as u32 / (d & 0xffff)).into(),
                n as i32 as u64 % u64::from(d & 0xffff) + n as i16 as u64 / 65535,
                (i64::from(n as i32) / i64::from(d as i32)) as u64,
            ]
        });
    }
}

#[test]
fn the_least_numbers_keep_their_size() {
    let inputs = [
        -1,
        -5,
        -128,
        -32768,
        -1 << 32,
        -0x40d8_a7ff_1234_5678,
        i64::MIN,
        77,
    ]
    .map(i64::cast_unsigned);
    let results = "(ulong4)(as_uint((float)(long)x), (char)x / ((char)(x >> 16) | 1),
        (short)x / ((short)(x >> 16) | 1), mad_sat((long)((uint)x % 7), LONG_MAX, 65535L))";
    let options = Options::new().backend(Backend::Llvm);
    assert_on_each(options, results, &inputs, |x| {
        let of_chars = i64::from(x as i8) / i64::from((x >> 16) as i8 | 1);
        let of_shorts = i64::from(x as i16) / i64::from((x >> 16) as i16 | 1);
        [
            (x as i64 as f32).to_bits().into(),
            of_chars as u64,
            of_shorts as u64,
            (i128::from(x as u32 % 7) * i128::from(i64::MAX) + 65535).min(i64::MAX.into()) as u64,
        ]
    });
}

#[test]
fn floats_keep_their_signs_and_their_last_bits() {
    let values =
        [0.0, -0.0, 1.5, 0.499_999_97, -7.0, -1e19, f32::NAN].map(|it| u64::from(it.to_bits()));
    let inputs = values.map(|a| values.map(|b| b << 32 | a)).concat();
    let halves = |x: u64| [x as u32, (x >> 32) as u32].map(f32::from_bits);
    let results = |each: &str| {
        let each = each.replace('A', "as_float((uint)x)");
        format!(
            "(ulong4)({})",
            each.replace('B', "as_float((uint)(x >> 32))")
        )
    };
    for options in [Options::new(), Options::new().backend(Backend::Llvm)] {
        let choices = results(
            "as_uint(A > B ? A : B), as_uint(!(A >= B) ? A : B),
            as_uint(A < -5.0f ? -0.0f : B), A < -5.0f ? 0x80000000u : as_uint(B)",
        );
        assert_on_each(options.clone(), &choices, &inputs, |x| {
            let [a, b] = halves(x);
            let choose = |is_first: bool, first: f32| if is_first { first } else { b };
            let is_at_least = a >= b;
            let sign = choose(a < -5.0, -0.0);
            [choose(a > b, a), choose(!is_at_least, a), sign, sign].map(|it| it.to_bits().into())
        });
        let conversions = results(
            "convert_long_sat(A), convert_int_sat(A), as_uint((float)convert_uchar_sat(B)),
            B > 0.0f && A == A ? as_uint((float)((double)A / (double)B)) : 0",
        );
        assert_on_each(options, &conversions, &inputs, |x| {
            let [a, b] = halves(x);
            let quotient = if b > 0.0 && !a.is_nan() { a / b } else { 0.0 };
            let [byte, quotient] = [f32::from(b as u8), quotient].map(|it| it.to_bits().into());
            [a as i64 as u64, a as i32 as u64, byte, quotient]
        });
    }
}
