//! The ALU's instructions of one slot, beside the host's arithmetic on edge and random operands.

use super::bench::{Bench, FLOAT_MODE, short};

type Expected = fn(u32, u32, u32) -> u32;

const INTEGER_EDGES: [u32; 10] = [0, 1, 2, 31, 32, 0xff_ffff, 0x80_0000, !0 >> 1, 1 << 31, !0];
const FLOAT_EDGES: [f32; 10] = [
    0.0,
    -0.0,
    1.0,
    -2.5,
    1e-40,
    f32::MIN_POSITIVE,
    f32::MAX,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::NAN,
];

/// Every pair of edges, and then random words. Half of those are floats of a moderate size.
fn operands(edges: [u32; 10]) -> Vec<[u32; 8]> {
    let mut random = fastrand::Rng::with_seed(13);
    let pairs = (0..100).map(|n| [n / 10, n % 10, n * 7 / 3 % 10].map(|place| edges[place]));
    let others = (0..156).map(|n| {
        [(); 3].map(|()| match n % 2 {
            0 => random.u32(..),
            _ => (200.0 * random.f32() - 100.0).to_bits(),
        })
    });
    let all = pairs.chain(others);
    all.map(|[a, b, c]| [a, b, c, 0, 0, 0, 0, 0]).collect()
}

/// On Cayman in all four slots, as some instructions must be.
fn results(bench: &Bench, chip: &str, name: &str, sources: usize) -> Vec<u32> {
    let slots = if chip == "cayman" { "xyzw" } else { "x" };
    let sources = ["2.x", "2.y", "2.z"][..sources].join(" ");
    let group = Vec::from_iter(
        slots
            .chars()
            .map(|slot| format!("{name} 4.{slot} {sources}")),
    );
    bench.x(&short(&format!("ALU: {}", group.join(","))))
}

fn check(edges: [u32; 10], table: &[(&str, usize, Expected)], same: fn(u32, u32) -> bool) {
    let inputs = operands(edges);
    for &(name, sources, expected) in table {
        let chips = ["cypress", "cayman"].into_iter();
        let has = |chip: &&str| crate::support::subtarget(chip).instruction_set().has(name);
        let chips = Vec::from_iter(chips.filter(has));
        assert!(!chips.is_empty(), "{name}");
        for chip in chips {
            let actual = results(&Bench::new(chip, inputs.clone()), chip, name, sources);
            for (&[a, b, c, ..], actual) in inputs.iter().zip(actual) {
                let expected = expected(a, b, c);
                assert!(
                    same(actual, expected),
                    "{name} {a:#x} {b:#x} {c:#x} on {chip}: {actual:#x}, not {expected:#x}"
                );
            }
        }
    }
}

fn s(a: u32) -> i128 {
    (a as i32).into()
}

fn u(a: u32) -> i128 {
    a.into()
}

fn s24(a: u32) -> i128 {
    u(a) % (1 << 24) - (u(a) & 1 << 23) * 2
}

fn all(holds: bool) -> u32 {
    if holds { !0 } else { 0 }
}

fn bit(a: u32, n: u32) -> bool {
    a >> n & 1 != 0
}

fn sad(a: u32, b: u32) -> i128 {
    let pairs = a.to_le_bytes().into_iter().zip(b.to_le_bytes());
    pairs
        .map(|(a, b)| (i128::from(a) - i128::from(b)).abs())
        .sum()
}

#[test]
#[rustfmt::skip]
fn integers_are_the_hosts() {
    check(INTEGER_EDGES, &[
        ("MOV", 1, |a, _, _| a),
        ("NOT_INT", 1, |a, _, _| !a),
        ("AND_INT", 2, |a, b, _| a & b),
        ("OR_INT", 2, |a, b, _| a | b),
        ("XOR_INT", 2, |a, b, _| a ^ b),
        ("ADD_INT", 2, |a, b, _| (u(a) + u(b)) as u32),
        ("SUB_INT", 2, |a, b, _| (u(a) - u(b)) as u32),
        ("ADDC_UINT", 2, |a, b, _| ((u(a) + u(b)) >> 32) as u32),
        ("SUBB_UINT", 2, |a, b, _| (u(a) - u(b) < 0) as u32),
        ("MAX_INT", 2, |a, b, _| s(a).max(s(b)) as u32),
        ("MIN_INT", 2, |a, b, _| s(a).min(s(b)) as u32),
        ("MAX_UINT", 2, |a, b, _| a.max(b)),
        ("MIN_UINT", 2, |a, b, _| a.min(b)),
        ("LSHL_INT", 2, |a, b, _| a << (b % 32)),
        ("LSHR_INT", 2, |a, b, _| a >> (b % 32)),
        ("ASHR_INT", 2, |a, b, _| (s(a) >> (b % 32)) as u32),
        ("MULLO_INT", 2, |a, b, _| (s(a) * s(b)) as u32),
        ("MULLO_UINT", 2, |a, b, _| (u(a) * u(b)) as u32),
        ("MULHI_INT", 2, |a, b, _| ((s(a) * s(b)) >> 32) as u32),
        ("MULHI_UINT", 2, |a, b, _| ((u(a) * u(b)) >> 32) as u32),
        ("MUL_UINT24", 2, |a, b, _| (u(a << 8 >> 8) * u(b << 8 >> 8)) as u32),
        ("MULHI_UINT24", 2, |a, b, _| ((u(a << 8) * u(b << 8)) >> 48) as u32),
        ("MULADD_UINT24", 3, |a, b, c| (u(a << 8 >> 8) * u(b << 8 >> 8) + u(c)) as u32),
        ("MUL_INT24", 2, |a, b, _| (s24(a) * s24(b)) as u32),
        ("MULHI_INT24", 2, |a, b, _| ((s24(a) * s24(b)) >> 32) as u32),
        ("MULADD_INT24", 3, |a, b, c| (s24(a) * s24(b) + u(c)) as u32),
        ("RECIP_UINT", 1, |a, _, _| ((1 << 32) / u(a).max(1)).min(u(!0)) as u32),
        ("BFE_UINT", 3, |a, b, c| ((u(a) >> (b % 32)) % (1 << (c % 32))) as u32),
        ("BFE_INT", 3, |a, b, c| match (b % 32, c % 32) {
            (_, 0) => 0,
            (offset, width) if offset + width < 32 => (s(a << (32 - offset - width)) >> (32 - width)) as u32,
            (offset, _) => (s(a) >> offset) as u32,
        }),
        ("BFI_INT", 3, |a, b, c| c ^ (a & (b ^ c))),
        ("BFM_INT", 2, |a, b, _| (((1 << (a % 32)) - 1u64) << (b % 32)) as u32),
        ("BIT_ALIGN_INT", 3, |a, b, c| ((u(a) << 32 | u(b)) >> (c % 32)) as u32),
        ("BYTE_ALIGN_INT", 3, |a, b, c| ((u(a) << 32 | u(b)) >> (c % 4 * 8)) as u32),
        ("BFREV_INT", 1, |a, _, _| (0..32).map(|n| u32::from(bit(a, n)) << (31 - n)).sum()),
        ("BCNT_INT", 1, |a, _, _| (0..32).filter(|&n| bit(a, n)).count() as u32),
        ("FFBL_INT", 1, |a, _, _| (0..32).find(|&n| bit(a, n)).unwrap_or(!0)),
        ("FFBH_UINT", 1, |a, _, _| (0..32).find(|&n| bit(a, 31 - n)).unwrap_or(!0)),
        ("FFBH_INT", 1, |a, _, _| (0..32).find(|&n| bit(a, 31 - n) != bit(a, 31)).unwrap_or(!0)),
        ("SAD_ACCUM_UINT", 3, |a, b, c| (sad(a, b) + u(c)) as u32),
        ("SAD_ACCUM_HI_UINT", 3, |a, b, c| (sad(a, b) * 65536 + u(c)) as u32),
        ("LERP_UINT", 3, |a, b, c| u32::from_le_bytes([0, 8, 16, 24].map(|n| {
            (((a >> n & 255) + (b >> n & 255) + (c >> n & 1)) >> 1) as u8
        }))),
        ("SETE_INT", 2, |a, b, _| all(a == b)),
        ("SETNE_INT", 2, |a, b, _| all(a != b)),
        ("SETGT_INT", 2, |a, b, _| all(s(a) > s(b))),
        ("SETGE_INT", 2, |a, b, _| all(s(a) >= s(b))),
        ("SETGT_UINT", 2, |a, b, _| all(a > b)),
        ("SETGE_UINT", 2, |a, b, _| all(a >= b)),
        ("PRED_SETGT_INT", 2, |a, b, _| one(s(a) <= s(b))),
        ("PRED_SETGE_UINT", 2, |a, b, _| one(a < b)),
        ("CNDE_INT", 3, |a, b, c| if a == 0 { b } else { c }),
        ("CNDGT_INT", 3, |a, b, c| if s(a) > 0 { b } else { c }),
        ("CNDGE_INT", 3, |a, b, c| if s(a) >= 0 { b } else { c }),
        ("INT_TO_FLT", 1, |a, _, _| (s(a) as f32).to_bits()),
        ("UINT_TO_FLT", 1, |a, _, _| (u(a) as f32).to_bits()),
        ("UBYTE2_FLT", 1, |a, _, _| f32::from(a.to_le_bytes()[2]).to_bits()),
    ], |a, b| a == b);
}

fn flush(value: f32) -> f32 {
    if value.is_subnormal() {
        0.0 * value
    } else {
        value
    }
}

/// A source, as the chip takes it in the mode that Mesa sets.
fn f(bits: u32) -> f64 {
    flush(f32::from_bits(bits)).into()
}

/// A result. A double has room enough that rounding twice changes no sum, product or root.
fn r(value: f64) -> u32 {
    flush(value as f32).to_bits()
}

fn one(holds: bool) -> u32 {
    r(u8::from(holds).into())
}

fn legacy(a: u32, b: u32) -> u32 {
    r(if f(a) == 0.0 || f(b) == 0.0 {
        0.0
    } else {
        f(a) * f(b)
    })
}

fn same_float(a: u32, b: u32) -> bool {
    a == b || f(a).is_nan() && f(b).is_nan()
}

#[test]
#[rustfmt::skip]
fn floats_are_the_hosts_and_flushed() {
    check(FLOAT_EDGES.map(f32::to_bits), &[
        ("ADD", 2, |a, b, _| r(f(a) + f(b))),
        ("MUL", 2, |a, b, _| legacy(a, b)),
        ("MUL_IEEE", 2, |a, b, _| r(f(a) * f(b))),
        ("MULADD", 3, |a, b, c| r(f(legacy(a, b)) + f(c))),
        ("MULADD_M4", 3, |a, b, c| r(4.0 * f(r(f(legacy(a, b)) + f(c))))),
        ("MULADD_IEEE", 3, |a, b, c| r(f(r(f(a) * f(b))) + f(c))),
        ("FMA", 3, |a, b, c| r((f(a) as f32).mul_add(f(b) as f32, f(c) as f32).into())),
        ("MAX", 2, |a, b, _| if f(a) >= f(b) { a } else { b }),
        ("MIN", 2, |a, b, _| if f(a) < f(b) { a } else { b }),
        ("MAX_DX10", 2, |a, b, _| if f(a).max(f(b)) == f(a) { a } else { b }),
        ("MIN_DX10", 2, |a, b, _| if f(a).min(f(b)) == f(b) { b } else { a }),
        ("FRACT", 1, |a, _, _| r(f(a) - f(a).floor())),
        ("TRUNC", 1, |a, _, _| r(f(a).trunc())),
        ("CEIL", 1, |a, _, _| r(f(a).ceil())),
        ("FLOOR", 1, |a, _, _| r(f(a).floor())),
        ("RNDNE", 1, |a, _, _| r(f(a).round_ties_even())),
        ("SQRT_IEEE", 1, |a, _, _| r(f(a).sqrt())),
        ("RECIP_IEEE", 1, |a, _, _| r(1.0 / f(a))),
        ("RECIP_CLAMPED", 1, |a, _, _| r((1.0 / f(a)).clamp(f32::MIN.into(), f32::MAX.into()))),
        ("RECIP_FF", 1, |a, _, _| r(if f(a) == 0.0 { f(a) } else { 1.0 / f(a) })),
        ("SETE", 2, |a, b, _| one(f(a) == f(b))),
        ("SETNE", 2, |a, b, _| one(f(a) != f(b))),
        ("SETGT", 2, |a, b, _| one(f(a) > f(b))),
        ("SETGE", 2, |a, b, _| one(f(a) >= f(b))),
        ("PRED_SETE", 2, |a, b, _| one(f(a) != f(b))),
    ], same_float);
}

#[test]
#[rustfmt::skip]
fn floats_are_compared_chosen_and_converted() {
    check(FLOAT_EDGES.map(f32::to_bits), &[
        ("SETE_DX10", 2, |a, b, _| all(f(a) == f(b))),
        ("SETNE_DX10", 2, |a, b, _| all(f(a) != f(b))),
        ("SETGT_DX10", 2, |a, b, _| all(f(a) > f(b))),
        ("SETGE_DX10", 2, |a, b, _| all(f(a) >= f(b))),
        ("CNDE", 3, |a, b, c| if f(a) == 0.0 { b } else { c }),
        ("CNDGT", 3, |a, b, c| if f(a) > 0.0 { b } else { c }),
        ("CNDGE", 3, |a, b, c| if f(a) >= 0.0 { b } else { c }),
        ("FLT_TO_UINT", 1, |a, _, _| f(a) as u32),
        ("FLT_TO_INT_TRUNC", 1, |a, _, _| if f(a).is_infinite() { f(a) as i32 as u32 } else { (f(a) % 2f64.powi(32)) as i64 as u32 }),
    ], |a, b| a == b);
}

#[test]
#[rustfmt::skip]
fn transcendentals_are_close_to_the_hosts() {
    use std::f64::consts::TAU;
    check(FLOAT_EDGES.map(f32::to_bits), &[
        ("RECIPSQRT_IEEE", 1, |a, _, _| r(1.0 / f(a).sqrt())),
        ("EXP_IEEE", 1, |a, _, _| r(f(a).exp2())),
        ("LOG_IEEE", 1, |a, _, _| r(f(a).log2())),
        ("SIN", 1, |a, _, _| r(if f(a).abs() > 256.0 { 0.0 } else { (f(a) * TAU).sin() })),
        ("COS", 1, |a, _, _| r(if f(a).abs() > 256.0 { 1.0 } else { (f(a) * TAU).cos() })),
    ], |a, b| same_float(a, b) || a.abs_diff(b) <= 1 || (f(a) - f(b)).abs() < 1e-12);
}

fn floats(chip: &'static str, values: [f32; 8]) -> Bench {
    Bench::new(chip, [values.map(f32::to_bits)])
}

#[test]
fn the_mode_sets_rounding_and_flushing() {
    let (tiny, third) = (1e-40, 1.0 / 3.0);
    let bench = || floats("cypress", [1.0, 1e-10, -1.0, tiny, third, 0.0, 0.0, 0.0]);
    let sums =
        "ADD 4.x 2.x 2.y, ADD 4.y 2.z 2.y BANK_SWIZZLE=0; ADD 4.z 2.w 248; FLT32_TO_FLT16 4.w 3.x";
    let expected = [
        (0, [1.0, -1.0, 0.0], 0x3555),
        (1, [1f32.next_up(), (-1f32).next_up(), 0.0], 0x3556),
        (2, [1.0, -1.0, 0.0], 0x3555),
        (3, [1.0, (-1f32).next_up(), 0.0], 0x3555),
        (4, [1.0, -1.0, 0.0], 0x3555),
        (12, [1.0, -1.0, tiny], 0x3555),
    ];
    for (mode, [x, y, z], half) in expected {
        let expected = [x.to_bits(), y.to_bits(), z.to_bits(), half];
        let stated = bench().register(FLOAT_MODE, mode & 3 | mode >> 2 << 4);
        assert_eq!(stated.run(&short(&format!("ALU: {sums}"))).r4, [expected]);
        let switched = short(&format!("ALU: SET_MODE SRC0_SEL={mode}; {sums}"));
        assert_eq!(bench().run(&switched).r4, [expected]);
    }
    let next_clause = short("ALU: SET_MODE SRC0_SEL=12 \n ALU: ADD 4.x 2.w 248");
    assert_eq!(bench().x(&next_clause), [0]);
}

#[test]
fn slots_modifiers_and_forwarding_follow_the_manual() {
    let bench = floats("cypress", [1.5, -2.0, 3.0, 0.25, 2.0, 4.0, 8.0, 16.0]);
    let dot = "DOT4 4.x 2.x 3.x, DOT4 _.y 2.y 3.y, DOT4 4.z 2.z 3.z, DOT4 _.w 2.w 3.w";
    for (clause, expected) in [
        // A group reads before it writes.
        (
            "MOV 2.x 2.y, MOV 2.y 2.x; ADD 4.x 2.x 2.y SRC1_NEG",
            -3.5f32,
        ),
        ("MOV _.x 2.x, MOV _.x 2.z; ADD 4.x 254.x 255", 4.5),
        ("MOV 4.x 2.x, MOV 4.x 2.z", 3.0),
        ("MOV 4.x 2.x, MOV 4.x 2.z; MOV 4.x 254.x", 1.5),
        ("MOV 5.y 2.x; MOV 5.y 2.z, MOV 5.z 254.y; MOV 4.x 5.z", 1.5),
        ("ADD 4.x 2.y 2.y SRC0_ABS SRC1_ABS SRC1_NEG", 0.0),
        ("AND_INT 4.x 2.y 251 SRC0_ABS", 2.0),
        ("MUL 4.x 2.x 2.z OMOD=3", 2.25),
        ("MUL 4.x 2.x 2.z CLAMP", 1.0),
        ("MOV 4.x 2.y CLAMP", 0.0),
        ("MULADD 100.x 2.x 2.y 2.z; ADD 4.x 254.x 252", 0.5),
        (dot, 23.0),
        (
            "MAX4 4.x 2.x, MAX4 _.y 2.y, MAX4 _.z 2.z, MAX4 _.w 2.w",
            3.0,
        ),
        ("DOT 4.x 2.x 3.x, MUL _.y 2.y 3.y", -5.0),
        ("MUL_PREV 4.x 2.x, MUL _.z 2.z 3.z", 36.0),
        // Only the trans slot truncates.
        ("FLT_TO_INT _.x 2.x; INT_TO_FLT 4.x 254.x", 2.0),
        ("MOV _.x 2.x, FLT_TO_INT _.x 2.x; INT_TO_FLT 4.x 255", 1.0),
        ("FLT32_TO_FLT16 _.x 2.w; FLT16_TO_FLT32 4.x 254.x", 0.25),
    ] {
        let actual = bench.x(&short(&format!("ALU: {clause}")));
        assert_eq!(actual, [expected.to_bits()], "{clause}");
    }
}

#[test]
fn a_wave_has_the_chips_size() {
    let lane = short("ALU: MBCNT_32LO_ACCUM_PREV_INT 4.x 230, MBCNT_32HI_INT _.y 229");
    for (chip, size) in [("cedar", 32), ("cypress", 64), ("cayman", 64)] {
        let expected = Vec::from_iter((0..100).map(|item| item % size));
        assert_eq!(Bench::counting(chip, 100).x(&lane), expected);
    }
}
