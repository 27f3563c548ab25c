//! Kernels that read a buffer after writing it. The simulator binds global memory as Clover does unless a
//! kernel states the need, and so reports each stale read that the compiler has overlooked.

use std::fmt::Write;

use fastrand::Rng;
use radeon_target::abi::Need;
use radeon_target::codegen::{Backend, Emit, OptLevel, Options, Source};
use radeon_target::emulate::{Argument, Engine, Launch};
use radeon_target::simulate::Simulator;

use crate::{compiler_with, subtarget};

const WORDS: u32 = 512;

/// Runs each body as machine code and as IR, with each `(n, step)`. Gives whether each has the need.
fn needs_of(bodies: &[&str], options: Options, items: u32, values: &[(i32, i32)]) -> Vec<bool> {
    let mut text = String::new();
    for (number, body) in bodies.iter().enumerate() {
        let parameters = "global uint *restrict p, global uint *restrict q, int n, int step";
        let ids = "int id = get_global_id(0), all = get_global_size(0);";
        writeln!(
            text,
            "kernel void k{number}({parameters}) {{ {ids} {body} }}"
        )
        .unwrap();
    }
    let (source, device) = (Source::memory("k.cl", text), subtarget("cypress"));
    let compiler = compiler_with(options);
    let output = compiler.compile(&source, &device, Emit::Object).unwrap();
    let object = output.describe().unwrap();
    let start = Vec::from_iter((0..WORDS).map(|it| it.wrapping_mul(0x9e37_79b9)));
    let launch = |number: usize, &(n, step): &(i32, i32)| {
        let launch = Launch::new(&[items]).group_size(&[items]);
        (launch.kernel(format!("k{number}")))
            .argument(Argument::buffer(&start))
            .argument(Argument::buffer(&start))
            .argument(Argument::scalar(n))
            .argument(Argument::scalar(step))
    };
    let all = (0..bodies.len()).flat_map(|it| values.iter().map(move |values| (it, values)));
    let launches = Vec::from_iter(all.clone().map(|it| launch(it.0, it.1)));
    let as_ir = Engine::run(&compiler, &source, &device, launches).unwrap();
    for ((number, values), right) in all.zip(as_ir.into_results()) {
        let what = format!("{} with {values:?}", bodies[number]);
        let found = Simulator::new().run_object(&object, &device, &launch(number, values));
        let [found, right] =
            [found, right].map(|it| it.unwrap_or_else(|it| panic!("{what}: {it}")));
        assert!(
            (0..2).all(|it| found.bytes(it) == right.bytes(it)),
            "{what}"
        );
    }
    let needs = |number| object.kernel(&format!("k{number}")).unwrap().needs();
    Vec::from_iter((0..bodies.len()).map(|it| needs(it).contains(&Need::UncachedReads)))
}

/// No read meets a write.
const APART: [&str; 9] = [
    "for (int i = id; i < 9 * n; i += all) p[i] = 3 * p[i] + q[i];",
    "for (int i = 0; i < n; i++) p[8 * id + i] *= 3;",
    "for (int i = n; i > 0; i--) p[8 * id + i] += p[8 * id + i - 1];",
    "for (int i = 0; i < 3; i++) p[i * all + id] += n;",
    "p[2 * id] += n; q[id] = 1; p[2 * id + 1] ^= n;",
    "p[2 * id] = n; q[id] = p[2 * (q[id] & 63) + 1];",
    "for (global uint *at = p + 8 * id; n--; at++) *at = *at / 3;",
    "for (int i = 0; i < n; i++) { uint x = p[i * all + id]; barrier(CLK_LOCAL_MEM_FENCE); p[i * all + id] = ~x; }",
    "p[get_local_id(0)] = n; barrier(CLK_GLOBAL_MEM_FENCE); q[id] = p[256 + get_local_id(0)];",
];

/// A read may meet the last few writes of a store.
const KEPT: [&str; 12] = [
    "for (int i = 0; i < n; i++) { p[id] += q[64 + i]; q[id] ^= p[64 + i]; }",
    "for (int i = 0; i < n; i++) p[id + 4 * i * step] += i;",
    "for (int i = 0; i < 4; i++) p[id + 4 * i * step] *= 5;",
    "p[8 * id] = n; q[id] = p[8 * id + step];",
    "for (int i = 0; i < n; i++) { if (i & 1) p[id] *= 3; q[id] += i; if (i & 2) p[id] += 7; }",
    "((global float4 *)p)[id] = n; ((global uint4 *)q)[id] = ((global uint4 *)p)[id + 8 * step];",
    "for (int i = 1; i < n; i++) p[8 * id + i] += p[8 * id + i - 1];",
    "for (int i = 3; i < n; i++) p[8 * id + i] += p[8 * id + i - 3] * p[8 * id + i - 1];",
    "for (int i = 1; i < n; i++) { p[id + 4 * i * step] = i * n; q[id] += p[id + 4 * (i - 1) * step]; }",
    "p[id] = n; q[id] = ((global uchar *)p)[4 * id + step];",
    "((global uchar *)p)[4 * id + step] = n; q[id] = p[id];",
    "for (int i = 0; i < n; i++) { barrier(CLK_LOCAL_MEM_FENCE); p[id] = 3 * p[id] + i; }",
];

const READ_BACK: [&str; 8] = [
    "p[id] += 1; barrier(CLK_GLOBAL_MEM_FENCE); q[id] = p[id ^ 1];",
    "for (int i = 0; i < n; i++) p[8 * id + (q[i] & 3)] += 1;",
    "for (int i = 0; i < n; i++) p[16 * id + i + 6] += p[16 * id + i];",
    "p[id] += 1; barrier(CLK_LOCAL_MEM_FENCE); q[id] = p[id ^ 1];",
    "p[id] = n; q[id] = ((volatile global uint *)p)[id];",
    "atomic_add(p + id, n); q[id] = p[id];",
    "p[get_local_id(0)] = n; barrier(CLK_GLOBAL_MEM_FENCE); q[id] = p[1 + get_local_id(0)];",
    "((global uchar *)p)[id] = n; barrier(CLK_GLOBAL_MEM_FENCE); q[id] = ((global uchar *)p)[id ^ 1];",
];

const VALUES: [(i32, i32); 2] = [(7, 0), (6, 1)];

#[test]
fn only_a_true_read_back_is_a_need() {
    let bodies = [&APART[..], &KEPT, &READ_BACK].concat();
    for level in [OptLevel::O0, OptLevel::O2] {
        let needs = needs_of(&bodies, Options::new().opt_level(level), 4, &VALUES);
        for (body, has_need) in bodies.iter().zip(needs) {
            assert_eq!(has_need, READ_BACK.contains(body), "{body} at {level:?}");
        }
    }
}

#[test]
fn llvms_back_end_states_the_need_and_waits() {
    let bodies = [APART[0], APART[4], KEPT[1], READ_BACK[0], READ_BACK[4]];
    let needs = needs_of(&bodies, Options::new().backend(Backend::Llvm), 4, &VALUES);
    assert_eq!(needs, [false, false, true, true, true]);
}

fn random_body(rng: &mut Rng) -> String {
    let scales = ["0", "1", "2", "-1", "step", "all", "2 * all"];
    let usual = rng.choice(scales).unwrap();
    let statement = |rng: &mut Rng, counter: &str| {
        let mut element = || {
            let scale = if rng.u8(..6) > 0 {
                usual
            } else {
                rng.choice(scales).unwrap()
            };
            let offset = rng
                .choice(["0", "0", "0", "1", "-1", "2", "all", "step"])
                .unwrap();
            format!("p[64 + {counter} * {scale} + {offset}]")
        };
        let (written, read) = (element(), element());
        let test = rng
            .choice(["1", "1", "q[64 + n] >> (sum & 15) & 1"])
            .unwrap();
        format!("if ({test}) {{ sum = 3 * sum + {read}; {written} = sum; q[id] ^= 1; }}")
    };
    let mut block = |counter, most| {
        let count = rng.usize(0..=most);
        (0..count)
            .map(|_| statement(rng, counter))
            .collect::<String>()
    };
    let (before, within, after) = (block("0", 1), block("i", 2), block("0", 1));
    format!("uint sum = 1; {before} for (int i = 0; i < n; i++) {{ {within} }} {after} q[1] = sum;")
}

#[test]
fn random_updates_in_place_read_nothing_stale() {
    let rng = &mut Rng::with_seed(102);
    for level in [OptLevel::O0, OptLevel::O2] {
        let bodies = Vec::from_iter((0..40).map(|_| random_body(rng)));
        let bodies = Vec::from_iter(bodies.iter().map(String::as_str));
        let values = [(5, 0), (4, 1), (6, -2)];
        let needs = needs_of(&bodies, Options::new().opt_level(level), 1, &values);
        assert!(needs.iter().filter(|&&it| !it).count() >= 10, "{needs:?}");
    }
}
