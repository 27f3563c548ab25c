//! The instructions on doubles, beside the host's arithmetic and the manual's examples.

use super::bench::{Bench, FLOAT_MODE, short};

const KEEP_SUBNORMALS: u32 = 0xc0;

/// R2.xy, R2.zw and R3.xy are the three sources.
fn bench(chip: &'static str, operands: &[[f64; 3]]) -> Bench {
    let words = |values: &[f64; 3]| {
        std::array::from_fn(|n| {
            values
                .get(n / 2)
                .map_or(0, |it| (it.to_bits() >> (n % 2 * 32)) as u32)
        })
    };
    Bench::new(chip, operands.iter().map(words))
}

/// `halves` says for each slot whether it reads the high words.
fn results(bench: &Bench, name: &str, sources: usize, halves: &str) -> Vec<f64> {
    let slots = "xyzw".chars().zip(halves.chars()).map(|(slot, half)| {
        let all = if half == 'h' {
            ["2.y", "2.w", "3.y"]
        } else {
            ["2.x", "2.z", "3.x"]
        };
        format!("{name} 4.{slot} {}", all[..sources].join(" "))
    });
    let r4 = bench
        .run(&short(&format!("ALU: {}", Vec::from_iter(slots).join(","))))
        .r4;
    let whole =
        |&[low, high, ..]: &[u32; 4]| f64::from_bits(u64::from(high) << 32 | u64::from(low));
    r4.iter().map(whole).collect()
}

fn truth(holds: bool) -> f64 {
    f64::from_bits(if holds { !0 } else { 0 })
}

#[test]
fn doubles_are_the_hosts() {
    let edges = [
        0.0,
        -0.0,
        1.0,
        -2.5,
        1e-310,
        f64::MIN_POSITIVE,
        f64::MAX,
        f64::INFINITY,
        f64::NAN,
    ];
    let mut random = fastrand::Rng::with_seed(64);
    let mut operands =
        Vec::from_iter((0..81).map(|n| [n / 9, n % 9, n * 5 / 2 % 9].map(|it| edges[it])));
    operands.extend((0..60).map(|_| [(); 3].map(|()| f64::from_bits(random.u64(..)))));
    operands.extend((0..60).map(|_| [(); 3].map(|()| 200.0 * random.f64() - 100.0)));
    type Expected = fn([f64; 3]) -> f64;
    let table: [(&str, usize, &str, Expected); 10] = [
        ("ADD_64", 2, "hl", |[a, b, _]| a + b),
        ("MUL_64", 2, "hhhl", |[a, b, _]| a * b),
        ("FMA_64", 3, "hhhl", |[a, b, c]| a.mul_add(b, c)),
        ("FRACT_64", 1, "hl", |[a, ..]| a - a.floor()),
        (
            "CNDNE_64",
            3,
            "hl",
            |[a, b, c]| if a != 0.0 { b } else { c },
        ),
        ("SETE_64", 2, "hl", |[a, b, _]| truth(a == b)),
        ("SETNE_64", 2, "hl", |[a, b, _]| truth(a != b)),
        ("SETGT_64", 2, "hl", |[a, b, _]| truth(a > b)),
        ("SETGE_64", 2, "hl", |[a, b, _]| truth(a >= b)),
        ("PRED_SETGT_64", 2, "hl", |[a, b, _]| {
            truth(a.partial_cmp(&b).is_none_or(|it| it.is_le()))
        }),
    ];
    for (chip, mode) in [("cypress", 0), ("cayman", KEEP_SUBNORMALS)] {
        let flush = |it: f64| {
            if it.is_subnormal() && mode == 0 {
                0.0 * it
            } else {
                it
            }
        };
        let bench = bench(chip, &operands).register(FLOAT_MODE, mode);
        for (name, sources, halves, expected) in table {
            for (values, actual) in operands.iter().zip(results(&bench, name, sources, halves)) {
                let expected = flush(expected(values.map(flush)));
                let is_same =
                    actual.to_bits() == expected.to_bits() || actual.is_nan() && expected.is_nan();
                assert!(
                    is_same,
                    "{name} {values:?} on {chip}: {actual}, not {expected}"
                );
            }
        }
    }
}

#[test]
fn doubles_round_as_the_mode_says() {
    let operands = [[1.0, 1e-30, 0.0], [-1.0, 1e-30, 0.0]];
    let sums = |rounding: u32| {
        let bench = bench("cypress", &operands).register(FLOAT_MODE, rounding << 2);
        results(&bench, "ADD_64", 2, "hl")
    };
    let inner = (-1f64).next_up();
    assert_eq!(
        [sums(1), sums(2), sums(3)],
        [[1f64.next_up(), inner], [1.0, -1.0], [1.0, inner]]
    );
}

/// Evergreen manual, pp. 203 to 259.
#[test]
fn the_manuals_examples_come_out() {
    let run = |chip, r2: [u32; 4], r3: [u32; 4], clause: &str| {
        let input = std::array::from_fn(|n| [r2, r3][n / 4][n % 4]);
        Bench::new(chip, [input])
            .run(&short(&format!("ALU: {clause}")))
            .r4[0]
    };
    let each = |name: &str, sources: [&str; 4]| {
        let slots = "xyzw".chars().zip(sources);
        Vec::from_iter(slots.map(|(slot, sources)| format!("{name} 4.{slot} {sources}"))).join(",")
    };
    let (one, two) = (
        ["2.x", "2.y", "2.z", "2.w"],
        ["2.x 3.x", "2.y 3.x", "2.z 3.z", "2.w 3.z"],
    );
    for (name, sources, r2, r3, expected) in [
        (
            "FLT32_TO_FLT64",
            one,
            [0x3f000000, 7, 0x3f800000, 7],
            [0; 4],
            [0, 0x3fe00000, 0, 0x3ff00000],
        ),
        (
            "FLT64_TO_FLT32",
            one,
            [0x3ff00000, 0, 0x40000000, 0],
            [0; 4],
            [0x3f800000, 0, 0x40000000, 0],
        ),
        (
            "FREXP_64",
            one,
            [0x40080000, 0, 7, 7],
            [0; 4],
            [0, 2, 0, 0x3fe80000],
        ),
        (
            "FRACT_64",
            one,
            [0x4021a0f4, 0xf077bca7, 0x402a39f1, 0xa0ac1721],
            [0; 4],
            [0x077bca70, 0x3fea0f4f, 0x560b9080, 0x3fbcf8d0],
        ),
        (
            "LDEXP_64",
            two,
            [0x47f00000, 0x6fc6a731, 0xc7effffe, 0xe072b19f],
            [0x2c6, 0, 0x15e, 0],
            [0x6fc6a731, 0x74500000, 0xe072b19f, 0xddcffffe],
        ),
        (
            "MUL_64",
            ["2.x 3.x", "2.x 3.x", "2.x 3.x", "2.y 3.y"],
            [0x40080000, 0, 0, 0],
            [0x40180000, 0, 0, 0],
            [0, 0x40320000, 0, 0x40320000],
        ),
    ] {
        assert_eq!(
            run("cypress", r2, r3, &each(name, sources)),
            expected,
            "{name}"
        );
    }
    let third = run(
        "cayman",
        [0x40080000, 0, 0, 0],
        [0; 4],
        &each("RECIP_64", ["2.x 2.y"; 4]),
    );
    assert_eq!(third[..2], [0, 0x3fd55555]);
}

#[test]
fn a_chip_without_doubles_refuses_them() {
    let sum = short("ALU: ADD_64 4.x 2.y 2.w, ADD_64 4.y 2.x 2.z");
    let code = Bench::counting("cypress", 1).code(&sum);
    let error = Bench::counting("cedar", 1).launch(&code).err().unwrap();
    assert!(
        error
            .to_string()
            .contains("only chips with doubles have ADD_64"),
        "{error}"
    );
}
