//! AMD's media operations, checked against their specification as the host computes it.

use radeon_target::codegen::{Backend, Emit, Options};
use radeon_target::emulate::{Argument, Launch};

use crate::RunAs::{self, Ir, MachineCode};
use crate::support::{assert_has, compiler, compiler_with, subtarget};
use crate::{cl, run};

const ITEMS: usize = 64;
/// Each work-item calls a function once in each width, on so many lanes in all.
const LANES: usize = 1 + 2 + 3 + 4 + 8 + 16;

/// A function, the type of its result and those of its parameters, and the bits of one lane's result.
type Function = (&'static str, &'static str, fn(u64, u64, u64) -> u64);

#[rustfmt::skip]
const FUNCTIONS: [Function; 27] = [
    ("unpack0", "float uint", |a, _, _| unpack(a, 0)),
    ("unpack1", "float uint", |a, _, _| unpack(a, 1)),
    ("unpack2", "float uint", |a, _, _| unpack(a, 2)),
    ("unpack3", "float uint", |a, _, _| unpack(a, 3)),
    ("bitalign", "uint uint uint uint", |a, b, c| (a << 32 | b) >> (c % 32)),
    ("bytealign", "uint uint uint uint", |a, b, c| (a << 32 | b) >> (c % 4 * 8)),
    ("lerp", "uint uint uint uint", |a, b, c| {
        (0..4).map(|n| ((byte(a, n) + byte(b, n) + byte(c, n) % 2) / 2) << (8 * n)).sum()
    }),
    ("sad", "uint uint uint uint", |a, b, c| distances(a, b, false) + c),
    ("sadhi", "uint uint uint uint", |a, b, c| (distances(a, b, false) << 16) + c),
    ("msad", "uint uint uint uint", |a, b, c| distances(a, b, true) + c),
    ("qsad", "ulong ulong uint ulong", |a, b, c| windows(a, b, c, false)),
    ("mqsad", "ulong ulong uint ulong", |a, b, c| windows(a, b, c, true)),
    ("sadw", "uint uint uint uint", |a, b, c| {
        (a >> 16).abs_diff(b >> 16) + (a % 65536).abs_diff(b % 65536) + c
    }),
    ("sadd", "uint uint uint uint", |a, b, c| a.abs_diff(b) + c),
    ("bfm", "uint uint uint", |a, b, _| ((1 << (a % 32)) - 1) << (b % 32)),
    ("bfe", "uint uint uint uint", |a, b, c| (a >> (b % 32)) % (1 << (c % 32))),
    ("bfe", "int int uint uint", signed_field),
    ("min3", "uint uint uint uint", |a, b, c| sorted([a, b, c], |it| it as f64)[0]),
    ("median3", "uint uint uint uint", |a, b, c| sorted([a, b, c], |it| it as f64)[1]),
    ("max3", "uint uint uint uint", |a, b, c| sorted([a, b, c], |it| it as f64)[2]),
    ("min3", "int int int int", |a, b, c| sorted([a, b, c], signed)[0]),
    ("median3", "int int int int", |a, b, c| sorted([a, b, c], signed)[1]),
    ("max3", "int int int int", |a, b, c| sorted([a, b, c], signed)[2]),
    ("min3", "float float float float", |a, b, c| sorted([a, b, c], float)[0]),
    ("median3", "float float float float", |a, b, c| sorted([a, b, c], float)[1]),
    ("max3", "float float float float", |a, b, c| sorted([a, b, c], float)[2]),
    // A field that reaches past the word's end has no sign of its own.
    ("char_of_bfe", "uint uint uint", |a, b, _| (a >> (b % 32)) as i8 as u64),
];

/// `OF` adds the width to a name.
const MACROS: &str = "
    #define amd_char_of_bfe(a, b) OF(convert_uint)(OF(convert_char)(amd_bfe(a, b, (OF(uint))8)))
    #define vload1(zero, p) *(p)
    #define vstore1(value, zero, p) *(p) = value
";

fn byte(word: u64, index: u32) -> u64 {
    word >> (8 * index) & 0xff
}

fn unpack(word: u64, index: u32) -> u64 {
    (byte(word, index) as f32).to_bits().into()
}

fn distances(a: u64, b: u64, is_masked: bool) -> u64 {
    let counted = (0..4).filter(|&n| !is_masked || byte(b, n) != 0);
    counted.map(|n| byte(a, n).abs_diff(byte(b, n))).sum()
}

fn windows(a: u64, b: u64, c: u64, is_masked: bool) -> u64 {
    let sum = |n: u32| (c >> (16 * n)) % 65536 + distances(a >> (8 * n), b, is_masked);
    (0..4).map(|n| (sum(n) % 65536) << (16 * n)).sum()
}

fn signed_field(a: u64, b: u64, c: u64) -> u64 {
    let (a, offset, width) = (a as i32, b % 32, c % 32);
    match width {
        0 => 0,
        _ if offset + width < 32 => (a << (32 - offset - width) >> (32 - width)) as u64,
        _ => (a >> offset) as u64,
    }
}

fn signed(bits: u64) -> f64 {
    (bits as i32).into()
}

fn float(bits: u64) -> f64 {
    f32::from_bits(bits as u32).into()
}

fn sorted(mut values: [u64; 3], meaning: fn(u64) -> f64) -> [u64; 3] {
    values.sort_by(|&a, &b| meaning(a).total_cmp(&meaning(b)));
    values
}

fn size(ty: &str) -> usize {
    if ty == "ulong" { 8 } else { 4 }
}

/// Bytes at their extremes are common.
fn random_lane(random: &mut fastrand::Rng, ty: &str) -> u64 {
    if ty == "float" {
        return (random.i32(-999..999) as f32 / 8.0).to_bits().into();
    }
    let mut byte = || [0, 0xff, random.u64(..256), random.u64(..256)][random.usize(..4)];
    (0..size(ty)).fold(0, |lane, _| lane << 8 | byte())
}

fn to_bytes(lanes: &[u64], ty: &str) -> Vec<u8> {
    let bytes = |lane: &u64| lane.to_le_bytes().into_iter().take(size(ty));
    lanes.iter().flat_map(bytes).collect()
}

fn kernel(index: usize, (name, types, _): Function) -> String {
    let types: Vec<_> = types.split(' ').zip(["out", "a", "b", "c"]).collect();
    let list = |each: &dyn Fn(&str, &str) -> String, skipped| {
        let items = types.iter().skip(skipped).map(|(ty, name)| each(ty, name));
        items.collect::<Vec<_>>().join(", ")
    };
    let parameters = list(&|ty, name| format!("global {ty} *{name}"), 0);
    let mut text = format!("kernel void k{index}({parameters}) {{\n");
    text += &format!("uint at = get_global_id(0) * {LANES};\n");
    for lanes in [1, 2, 3, 4, 8, 16] {
        let suffix = if lanes == 1 {
            String::new()
        } else {
            format!("##{lanes}")
        };
        let arguments = list(&|_, name| format!("vload{lanes}(0, {name} + at)"), 1);
        text += &format!(
            "#define OF(name) name{suffix}\n\
             vstore{lanes}(amd_{name}({arguments}), 0, out + at); at += {lanes};\n#undef OF\n"
        );
    }
    text + "}\n"
}

fn every_function_is_right(options: Options, target: (&str, RunAs)) {
    let mut source = String::from(MACROS);
    let (mut random, mut launches, mut expected) = (fastrand::Rng::with_seed(9), vec![], vec![]);
    for (index, function @ (_, types, reference)) in FUNCTIONS.into_iter().enumerate() {
        source += &kernel(index, function);
        let types: Vec<_> = types.split(' ').collect();
        let inputs = [1, 2, 3].map(|place| {
            let lane = |_| {
                types
                    .get(place)
                    .map_or(0, |ty| random_lane(&mut random, ty))
            };
            (0..ITEMS * LANES).map(lane).collect::<Vec<_>>()
        });
        let results =
            (0..ITEMS * LANES).map(|n| reference(inputs[0][n], inputs[1][n], inputs[2][n]));
        let results = to_bytes(&results.collect::<Vec<_>>(), types[0]);
        let launch = Launch::new(&[ITEMS as u32]).kernel(format!("k{index}"));
        let inputs = inputs
            .iter()
            .zip(&types[1..])
            .map(|(it, ty)| to_bytes(it, ty));
        let buffers = [vec![0; results.len()]].into_iter().chain(inputs);
        launches.push(buffers.map(Argument::bytes).fold(launch, Launch::argument));
        expected.push(results);
    }

    source += "kernel void on_four(global uint2 *out, global uint4 *a, global float4 *b) {
        uint i = get_global_id(0);
        out[i] = (uint2)(amd_sad4(a[i], a[i ^ 1], i), amd_pack(b[i]));
    }";
    let words: Vec<_> = (0..4 * ITEMS).map(|_| random.u32(..)).collect();
    let floats: Vec<_> = (0..4 * ITEMS).map(|_| 600.0 * random.f32()).collect();
    let results = (0..ITEMS).flat_map(|i| {
        let word = |item: usize, lane: usize| u64::from(words[4 * item + lane]);
        let sums = (0..4).map(|lane| distances(word(i, lane), word(i ^ 1, lane), false));
        let packed = (0..4).map(|lane| (floats[4 * i + lane] as u64 & 0xff) << (8 * lane));
        [sums.sum::<u64>() + i as u64, packed.sum()]
    });
    expected.push(to_bytes(&results.collect::<Vec<_>>(), "uint"));
    let buffers = [
        Argument::buffer(&[0u64; ITEMS]),
        Argument::buffer(&words),
        Argument::buffer(&floats),
    ];
    let launch = Launch::new(&[ITEMS as u32]).kernel("on_four");
    launches.push(buffers.into_iter().fold(launch, Launch::argument));

    let outputs = run(&compiler_with(options), &cl(&source, ""), target, launches);
    for (index, (outputs, expected)) in outputs.iter().zip(&expected).enumerate() {
        let function = FUNCTIONS.get(index).map(|it| (it.0, it.1));
        assert!(
            outputs.bytes(0) == Some(expected),
            "{function:?} on {target:?}"
        );
    }
}

#[test]
fn every_function_is_right_on_terascale() {
    for target in [
        ("cypress", Ir),
        ("cedar", MachineCode),
        ("cayman", MachineCode),
    ] {
        every_function_is_right(Options::new().backend(Backend::Direct), target);
    }
}

#[test]
fn a_quad_sum_overwrites_none_of_its_sources() {
    let text = "kernel void k(global ulong *p) {
        p += 3 * get_local_id(0);
        *p = amd_mqsad(amd_qsad(p[0], (uint)p[1], p[2]), (uint)get_local_id(1), p[3]);
    }";
    let listing = compiler().compile(&cl(text, ""), &subtarget("bonaire"), Emit::Assembly);
    let listing = String::from_utf8(listing.unwrap().into_bytes()).unwrap();
    let numbers = |text: &str| {
        let words = text.split(|it: char| !it.is_ascii_digit());
        Vec::from_iter(words.filter_map(|it| it.parse::<u32>().ok()))
    };
    let lines = listing.lines().map(|it| it.split(';').next().unwrap());
    let sums = Vec::from_iter(lines.filter_map(|it| it.split_once("qsad_pk_u16_u8 ")));
    assert_eq!(sums.len(), 2, "{listing}");
    for (_, operands) in sums {
        let (result, sources) = operands.split_once(',').unwrap();
        let is_shared = |register: &u32| numbers(sources).contains(register);
        assert!(!numbers(result).iter().any(is_shared), "{operands}");
    }
}

#[test]
fn every_function_is_right_with_llvms_back_end_for_terascale() {
    every_function_is_right(
        Options::new().backend(Backend::Llvm),
        ("cypress", MachineCode),
    );
}

#[test]
fn every_function_is_right_on_gcn() {
    for target in [
        ("tahiti", MachineCode),
        ("bonaire", MachineCode),
        ("bonaire", Ir),
    ] {
        every_function_is_right(Options::new(), target);
    }
}

#[test]
fn every_function_is_right_with_llvms_back_end_for_gcn() {
    for device in ["tahiti", "bonaire"] {
        every_function_is_right(Options::new().backend(Backend::Llvm), (device, MachineCode));
    }
}

#[test]
fn the_chips_own_instructions_are_used() {
    let calls = [
        ("bitalign(a, b, c)", "BIT_ALIGN_INT", "v_alignbit_b32"),
        ("bytealign(a, b, c)", "BYTE_ALIGN_INT", "v_alignbyte_b32"),
        ("lerp(a, b, c)", "LERP_UINT", "v_lerp_u8"),
        ("sad(a, b, c)", "SAD_ACCUM_UINT", "v_sad_u8"),
        ("sadhi(a, b, c)", "SAD_ACCUM_HI_UINT", "v_sad_hi_u8"),
        ("unpack0(a)", "UBYTE0_FLT", "v_cvt_f32_ubyte0"),
        ("unpack1(a)", "UBYTE1_FLT", "v_cvt_f32_ubyte1"),
        ("unpack2(a)", "UBYTE2_FLT", "v_cvt_f32_ubyte2"),
        ("unpack3(a)", "UBYTE3_FLT", "v_cvt_f32_ubyte3"),
        ("bfe((int)a, b, c)", "BFE_INT", "v_bfe_i32"),
        ("bfe(a, b, c)", "BFE_UINT", "v_bfe_u32"),
        ("bfm(a, b)", "BFM_INT", "v_bfm_b32"),
        ("msad(a, b, c)", "", "v_msad_u8"),
        ("sadw(a, b, c)", "", "v_sad_u16"),
        ("sadd(a, b, c)", "", "v_sad_u32"),
        ("qsad((ulong)a, b, (ulong)c)", "", "v_qsad_pk_u16_u8"),
        ("mqsad((ulong)a, b, (ulong)c)", "", "v_mqsad_pk_u16_u8"),
        ("min3(a, b, c)", "", "v_min3_u32"),
        ("max3((int)a, (int)b, (int)c)", "", "v_max3_i32"),
        ("median3(a, b, c)", "", "v_med3_u32"),
        ("median3((float)a, (float)b, (float)c)", "", "v_med3_f32"),
    ];
    let kernel = |(index, (call, ..)): (usize, &(&str, _, _))| {
        format!(
            "kernel void k{index}(global float *o, volatile global uint *p) {{
                p += get_local_id(0);
                uint a = p[0], b = p[1], c = p[2];
                o[get_local_id(0)] = amd_{call};
            }}\n"
        )
    };
    let source = cl(
        &calls.iter().enumerate().map(kernel).collect::<String>(),
        "",
    );
    for (device, backend, wanted) in [
        ("cypress", Backend::Direct, calls.map(|it| it.1)),
        ("bonaire", Backend::Direct, calls.map(|it| it.2)),
        ("bonaire", Backend::Llvm, calls.map(|it| it.2)),
    ] {
        let compiler = compiler_with(Options::new().backend(backend));
        let listing = compiler.compile(&source, &subtarget(device), Emit::Assembly);
        let listing = String::from_utf8(listing.unwrap().into_bytes()).unwrap();
        let missing: Vec<_> = wanted
            .into_iter()
            .filter(|it| !listing.contains(it))
            .collect();
        assert_eq!(missing, [""; 0], "{device}, {backend:?}");
    }
}

#[test]
fn a_source_may_have_its_own_function_of_such_a_name() {
    let source = "static uint amd_bitalign(uint a, uint b, uint c) { return 77; }
        kernel void k(global uint *o) { *o = amd_bitalign(o[1], o[2], o[3]); }";
    let ir = compiler().compile(&cl(source, ""), &subtarget("cypress"), Emit::Ir);
    assert_has(
        str::from_utf8(ir.unwrap().bytes()).unwrap(),
        &["store i32 77"],
    );
}
