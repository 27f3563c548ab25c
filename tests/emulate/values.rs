//! Numbers as text and as bytes.

use radeon_target::emulate::DataType;
use test_support::host_float::Format;

fn ty(name: &str) -> DataType {
    name.parse().unwrap()
}

#[test]
fn printed_values_read_back() {
    let mut rng = fastrand::Rng::with_seed(1);
    for name in [
        "char", "uchar4", "short", "ushort", "int2", "uint", "long", "ulong16", "half", "float",
        "double",
    ] {
        let mut bytes = vec![0; 4096];
        rng.fill(&mut bytes);
        let printed = ty(name).decode(&bytes);
        let again = ty(name).encode(printed.join(" ")).unwrap();
        let width = ty(name).size() / ty(name).lanes();
        assert_eq!(printed.len(), 4096 / width);
        for ((text, before), after) in printed
            .iter()
            .zip(bytes.chunks(width))
            .zip(again.chunks(width))
        {
            assert!(before == after || text == "nan", "{name} {text}");
        }
    }
}

#[test]
fn hexadecimal_floats_round_as_in_c() {
    let cases = [
        ("0x1.8p1", 3.0),
        ("-0X.8", -0.5),
        ("0xdeadp1", 114_010.0),
        ("0x1.fffffffffffffp+1023", f64::MAX),
        ("0x1p-1074", f64::from_bits(1)),
        ("0x1p-1075", 0.0),
        ("0x1.8p-1074", f64::from_bits(2)),
        ("0x1.00000000000008", 1.0),
        (
            "0x1.000000000000080000000000000000000000001",
            1f64.next_up(),
        ),
        ("0x1p-2000000000", 0.0),
    ];
    for (text, expected) in cases {
        assert_eq!(
            ty("double").encode(text).unwrap(),
            expected.to_le_bytes(),
            "{text}"
        );
    }
}

/// As a double this is halfway between two floats, and would then round down.
#[test]
fn a_float_is_rounded_once() {
    let bytes = ty("float").encode("1.0000000596046447753906251").unwrap();
    assert_eq!(bytes, 1f32.next_up().to_le_bytes());
}

#[test]
fn halves_round_to_nearest() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..5000 {
        let value = f64::from(rng.i32(-8192..8192)) * 2f64.powi(rng.i32(-40..8));
        let nearest = Format::Half.nearest(value) as u16;
        let is_finite = nearest & 0x7fff != 0x7c00;
        assert_eq!(
            ty("half").encode(value.to_string()).ok(),
            is_finite.then(|| nearest.to_le_bytes().into()),
            "{value}"
        );
    }
}

#[test]
fn a_padded_integer_is_decimal_and_a_wrong_value_is_named() {
    assert_eq!(ty("uchar").encode("\u{feff}010,\r\n-1").unwrap(), [10, 255]);
    for (name, text, expected) in [
        ("char", "256", "`256` is out of range for char"),
        ("int2", "1 1.5", "`1.5` is not a valid int"),
        ("float", "1e39", "`1e39` is out of range for float"),
        ("half", "65520", "`65520` is out of range for half"),
        (
            "double",
            "0x1.fffffffffffff8p1023",
            "`0x1.fffffffffffff8p1023` is out of range for double",
        ),
        ("int", "--1", "`--1` is not a valid int"),
        ("float", "0x", "`0x` is not a valid float"),
        (
            "float3",
            "1 2",
            "float3 needs a multiple of 3 values, not 2",
        ),
    ] {
        assert_eq!(ty(name).encode(text).unwrap_err().to_string(), expected);
    }
}
