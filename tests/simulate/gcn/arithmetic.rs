//! Stock clang's code for each operation, against the host's arithmetic on edges and random operands.

use std::process::Command;

use radeon_target::emulate::{Argument, Launch};
use radeon_target::inspect::CompiledObject;
use radeon_target::simulate::Simulator;

use super::CHIPS;
use crate::support::subtarget;

/// An expression of `a`, `b` and `c`, which have the given type, and the bits that the host gets.
struct Operation(&'static str, &'static str, Box<dyn Fn([u64; 3]) -> u64>);

trait Bits {
    fn of(bits: u64) -> Self;
    fn bits(self) -> u64;
}

macro_rules! bits {
    ($($ty:ty: $of:expr, $bits:expr;)*) => {$(
        impl Bits for $ty {
            fn of(bits: u64) -> Self {
                ($of)(bits)
            }
            fn bits(self) -> u64 {
                ($bits)(self)
            }
        }
    )*};
}

// Every NaN counts as one, here and in the kernels.
bits! {
    u32: |it| it as u32, u64::from;
    i32: |it| it as i32, |it| u64::from(it as u32);
    u64: |it| it, |it| it;
    i64: |it| it as i64, |it| it as u64;
    f32: |it| f32::from_bits(it as u32), |it: f32| if it.is_nan() { u64::MAX } else { it.to_bits().into() };
    f64: f64::from_bits, |it: f64| if it.is_nan() { u64::MAX } else { it.to_bits() };
}

const PRELUDE: &str = "
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
#define OVERLOAD static inline __attribute__((overloadable))
typedef uint u32; typedef int i32; typedef ulong u64; typedef long i64; typedef float f32; typedef double f64;
OVERLOAD u64 bits(u32 x) { return x; }
OVERLOAD u64 bits(i32 x) { return (u32)x; }
OVERLOAD u64 bits(u64 x) { return x; }
OVERLOAD u64 bits(i64 x) { return x; }
OVERLOAD u64 bits(f32 x) { return x != x ? ~0ul : __builtin_astype(x, u32); }
OVERLOAD u64 bits(f64 x) { return x != x ? ~0ul : __builtin_astype(x, u64); }
#define OPERANDS(T, i) T a = *(global T *)(in + 3 * (i)), b = *(global T *)(in + 3 * (i) + 1), c = *(global T *)(in + 3 * (i) + 2)
#define KERNEL(name, T, i, expression) \\
    kernel void name(global u64 *restrict out, global const u64 *restrict in) { OPERANDS(T, i); out[i] = bits(expression); }
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define ITEM GROUP * 64 + __builtin_amdgcn_workitem_id_x()
";

fn operations() -> Vec<Operation> {
    macro_rules! list {
        ($a:ident $b:ident $c:ident $($($ty:ident)+ : $source:literal => $host:expr;)*) => {
            vec![$($(Operation(stringify!($ty), $source, Box::new(|bits| {
                #[allow(unused_variables)]
                let [$a, $b, $c] = bits.map(<$ty as Bits>::of);
                Bits::bits($host)
            })),)+)*]
        };
    }
    list! { a b c
        u32 i64: "a * b + (a - c)" => a.wrapping_mul(b).wrapping_add(a.wrapping_sub(c));
        u32 i32 u64 i64: "b == 0 || b == -1 ? c : a / b ^ a % b" => if b == 0 || b == !0 { c } else { (a / b) ^ (a % b) };
        u32 i32 u64 i64: "(a >> b) ^ (c << b)" => a.wrapping_shr(b as u32) ^ c.wrapping_shl(b as u32);
        u32 i32 u64 i64: "a < b ? (b <= c ? b : c) : a & ~b | c" => if a < b { b.min(c) } else { a & !b | c };
        u32 i32: "__builtin_elementwise_add_sat(a, b) ^ __builtin_elementwise_sub_sat(a, c)" => a.saturating_add(b) ^ a.saturating_sub(c);
        u32 u64: "__builtin_popcountg(a) + 128 * __builtin_clzg(b, 99) + 16384 * __builtin_ctzg(c, 99)" =>
            a.count_ones() + 128 * if b == 0 { 99 } else { b.leading_zeros() } + 16384 * if c == 0 { 99 } else { c.trailing_zeros() };
        u32: "__builtin_rotateleft32(a, b) ^ __builtin_bswap32(c) ^ __builtin_bitreverse32(b)" => a.rotate_left(b) ^ c.swap_bytes() ^ b.reverse_bits();
        u32: "(u64)a * b + c" => u64::from(a) * u64::from(b) + u64::from(c);
        i32: "(i64)a * b + (short)c * (char)(a >> 8)" => i64::from(a) * i64::from(b) + i64::from(c as i16) * i64::from((a >> 8) as i8);
        u32 i32 u64 i64 f64: "(f32)a" => a as f32;
        u32 i32 u64 i64 f32: "(f64)a" => a as f64;
        f32 f64: "a > -2e9f && a < 2e9f ? (i32)a : 0" => if a.abs() < 2e9 { a as i32 } else { 0 };
        f32 f64: "a >= 0 && a < 0x1p63f ? (u64)a : 0" => if (0.0..9223372036854775808.0).contains(&a) { a as u64 } else { 0 };
        f32 f64: "a * b + c" => a * b + c;
        f32 f64: "-a - __builtin_elementwise_abs(b)" => -a - b.abs();
        f32 f64: "__builtin_elementwise_fma(a, b, c)" => a.mul_add(b, c);
        f32 f64: "a / b" => a / b;
        f32: "__builtin_sqrtf(a)" => a.sqrt();
        f64: "__builtin_sqrt(a)" => a.sqrt();
        f32: "__builtin_elementwise_floor(a)" => a.floor();
        f32: "__builtin_elementwise_ceil(a)" => a.ceil();
        f32 f64: "__builtin_elementwise_trunc(a)" => a.trunc();
        f32: "__builtin_elementwise_roundeven(a)" => a.round_ties_even();
        // Between -1 and 0, LLVM's code for these three is wrong on Southern Islands.
        f64: "a > -1 && a <= 0 ? a : __builtin_floor(a)" => if a > -1.0 && a <= 0.0 { a } else { a.floor() };
        f64: "a > -1 && a <= 0 ? a : __builtin_ceil(a)" => if a > -1.0 && a <= 0.0 { a } else { a.ceil() };
        f64: "a > -1 && a <= 0 ? a : __builtin_rint(a)" => if a > -1.0 && a <= 0.0 { a } else { a.round_ties_even() };
        f32 f64: "__builtin_elementwise_round(a)" => a.round();
        f32 f64: "(a < b) + 2 * !(a >= c) + 4 * (a != b) + 8 * __builtin_isnormal(c)" =>
            u32::from(a < b) + 2 * u32::from(a.partial_cmp(&c).is_none_or(|it| it.is_lt())) + 4 * u32::from(a != b) + 8 * u32::from(c.is_normal());
        f32: "__builtin_ldexpf(a, __builtin_astype(b, i32) % 300)" => (f64::from(a) * 2_f64.powi(b.to_bits() as i32 % 300)) as f32;
    }
}

fn operand(ty: &str, random: &mut fastrand::Rng) -> u64 {
    let (width, fraction) = if ty.ends_with("32") {
        (32, 23)
    } else {
        (64, 52)
    };
    let (sign, top) = (
        random.u64(..2) << (width - 1),
        (1_u64 << (width - 1 - fraction)) - 1,
    );
    let bits = match random.u32(..4) {
        0 => random
            .choice([0, 1, 2, u64::MAX, u64::MAX - 1, 1 << (fraction - 1)])
            .unwrap(),
        1 => random.u64(..) >> random.u32(..64),
        _ => random.u64(..),
    };
    if !ty.starts_with('f') {
        return bits ^ sign & random.u64(..);
    }
    let exponents = [
        0,
        1,
        top - 1,
        top,
        top / 2,
        top / 2 - 4 + random.u64(..70),
        random.u64(..=top),
        random.u64(..=top),
    ];
    sign | random.choice(exponents).unwrap() << fraction | bits & ((1 << fraction) - 1)
}

fn compile(chip: &str, source: &str) -> CompiledObject {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, source).unwrap();
    let mut clang = Command::new("clang-22");
    clang.args(["-target", "amdgcn-mesa-mesa3d", &format!("-mcpu={chip}")]);
    clang.args("-nogpulib -O2 -c -o - -x cl -cl-fp32-correctly-rounded-divide-sqrt".split(' '));
    clang.args(["-Xclang", "-fdenormal-fp-math-f32=ieee"]);
    let output = clang
        .arg(file.path())
        .output()
        .expect("clang-22 is missing: scripts/test installs it");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    CompiledObject::parse(&output.stdout).unwrap()
}

/// Each operation runs with operands of each lane's own, and with shared ones, which the scalar unit takes.
#[test]
fn stock_clang_s_code_gives_the_host_s_results() {
    let count = std::env::var("RADEON_TARGET_GCN_ROUNDS")
        .map_or(1024, |it| it.parse::<u32>().unwrap() / 64 * 64);
    let (operations, mut random, mut failures) =
        (operations(), fastrand::Rng::with_seed(13), Vec::new());
    let kernels = operations.iter().enumerate().map(|(index, Operation(ty, source, _))| {
        format!("KERNEL(own{index}, {ty}, ITEM, ({source}))\nKERNEL(shared{index}, {ty}, GROUP, ({source}))\n")
    });
    let source = String::from(PRELUDE) + &kernels.collect::<String>();
    for chip in CHIPS {
        let object = compile(chip, &source);
        for (index, Operation(ty, source, host)) in operations.iter().enumerate() {
            for (kernel, items, group) in [("own", count, 64), ("shared", count / 32, 1)] {
                let operands: Vec<_> = (0..3 * items).map(|_| operand(ty, &mut random)).collect();
                let launch = Launch::new(&[items])
                    .group_size(&[group])
                    .kernel(format!("{kernel}{index}"));
                let launch = launch
                    .argument(Argument::buffer(&vec![0_u64; items as usize]))
                    .argument(Argument::buffer(&operands));
                let outputs = Simulator::new().run_object(&object, &subtarget(chip), &launch);
                let results = outputs
                    .unwrap_or_else(|error| panic!("{chip}, {ty}, {source}: {error}"))
                    .buffer::<u64>(0)
                    .unwrap();
                let mut pairs = operands.as_chunks().0.iter().zip(results);
                if let Some((given, got)) = pairs.find(|(given, got)| host(**given) != *got) {
                    failures.push(format!(
                        "{chip}, {kernel} {ty}, {source}: {given:x?} gives {got:x}, not {:x}",
                        host(*given)
                    ));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
