//! Two parameters may be one buffer, unless the kernel says that they are not.

use std::fmt::Write;

use fastrand::Rng;
use radeon_target::Subtarget;
use radeon_target::codegen::{Backend, Emit, OptLevel, Options, Source};
use radeon_target::emulate::{Argument, Engine, Launch};
use radeon_target::simulate::Simulator;

use crate::{DEVICES, compile, compiler_with, run, subtarget};

/// Runs a kernel whose first two parameters are one buffer, as Clover would, and gives that buffer.
fn with_one_buffer(body: &str, start: &[i32]) -> Vec<i32> {
    let text = format!("kernel void k(global int *a, global int *b, int n) {{ {body} }}");
    let source = Source::memory("k.cl", text);
    let launch = (Launch::new(&[1]).argument(Argument::buffer(start)))
        .argument(Argument::same(0))
        .argument(Argument::scalar(start.len() as i32));
    let results = DEVICES.map(|device| {
        let output = compile(&source, device, Emit::Clover).unwrap();
        let object = output.describe().unwrap();
        let outputs = Simulator::new().run_object(&object, &subtarget(device), &launch);
        outputs.unwrap().buffer::<i32>(0).unwrap()
    });
    assert!(results.iter().all(|it| *it == results[0]), "{body}");
    results[0].clone()
}

#[test]
fn a_read_sees_a_write_through_another_parameter() {
    for (body, right) in [
        ("a[0] = 1; b[0] = 2; a[1] = a[0];", [2, 2, 30]),
        ("a[0] = 5; a[1] = b[0];", [5, 5, 30]),
        (
            "for (int i = 0; i < n; i++) a[i] += 2 * b[i];",
            [30, 60, 90],
        ),
        (
            "for (int i = 1; i < n; i++) a[i] += b[i - 1];",
            [10, 30, 60],
        ),
        ("for (int i = 0; i < n; i++) *a += b[i];", [70, 20, 30]),
        (
            "((global char *)a)[n + 2] = 1; a[2] = b[1];",
            [10, 276, 276],
        ),
    ] {
        assert_eq!(with_one_buffer(body, &[10, 20, 30]), right, "{body}");
    }
}

const GATHER: &str = "kernel void k(global int *QUALIFIER to, global const int *from, int n) {
    for (int i = 0; i < n; i++) {
        int x = from[i * i];
        to[i] = x;
    }
}";

#[test]
fn a_refusal_names_restrict_and_both_lines() {
    let source = |qualifier| Source::memory("k.cl", GATHER.replace("QUALIFIER", qualifier));
    for backend in [Backend::Direct, Backend::Llvm] {
        let compiler = compiler_with(Options::new().backend(backend));
        let compile = |qualifier, features| {
            let device = Subtarget::new("cypress", features).unwrap();
            compiler.compile(&source(qualifier), &device, Emit::Clover)
        };
        let error = compile("", "").unwrap_err();
        let help = error.diagnostics().iter().find_map(|it| it.help()).unwrap();
        for part in ["`from` at k.cl:3", "`to` at k.cl:4", "`restrict`"] {
            assert!(help.contains(part), "{help}");
        }
        compile("restrict", "").unwrap();
        compile("", "+noalias").unwrap();
    }
}

#[test]
fn the_result_of_an_atomic_may_be_an_index() {
    let text = "kernel void k(global int *a, global int *n) { a[atomic_add(n, 2)] *= 3; }";
    let launch =
        (Launch::new(&[1]).argument(Argument::buffer(&[1, 1]))).argument(Argument::buffer(&[0]));
    let outputs = run(&Source::memory("k.cl", text), "cypress", vec![launch]);
    let buffers = [0, 1].map(|it| outputs[0].buffer::<i32>(it).unwrap());
    assert_eq!(buffers, [vec![3, 1], vec![2]]);
}

/// Reads and writes of many sizes near one place. The types may alias, so the optimiser keeps them all.
const ACCESSORS: &str = "
#define TYPE(T, name, align) typedef T __attribute__((may_alias, aligned(align))) name;
TYPE(uchar, t0, 1) TYPE(ushort, t1, 2) TYPE(uint, t2, 4) TYPE(uint, t3, 1) TYPE(ulong, t4, 8)
TYPE(ulong, t5, 4)
typedef struct __attribute__((may_alias)) { uint w[3]; } triple;
";

fn random_body(rng: &mut Rng) -> String {
    let mut statement = |counter: &str| {
        let mut place = |ty: &str| {
            let buffer = rng.choice(["a", "b"]).unwrap();
            let offset = rng.choice(["0", "1", "2", "3", "step"]).unwrap();
            format!("(({ty} *)({buffer} + 64 + {counter}))[{offset}]")
        };
        let [to, from] = ["global TO", "global FROM"].map(&mut place);
        let [written, read] = [(); 2].map(|()| format!("t{}", rng.u8(..6)));
        match rng.u8(..8) {
            0 => format!("{{ triple t = {from}; {to} = t; }}")
                .replace("TO", "triple")
                .replace("FROM", "triple"),
            1 => format!("if (sum & 4) {to} = sum;").replace("TO", &written),
            _ => format!("sum = 5 * sum + {from}; {to} = sum;")
                .replace("TO", &written)
                .replace("FROM", &read),
        }
    };
    let before = statement("0") + &statement("0");
    let within = statement("0") + &statement("0");
    let moving = statement("4 * i");
    let repeated = rng.choice([within, moving]).unwrap();
    format!(
        "ulong sum = 1; {before} for (int i = 0; i < n; i++) {{ {repeated} }} *a = sum + b[64];"
    )
}

#[test]
fn random_accesses_of_any_size_agree_with_the_ir() {
    const KERNELS: usize = 30;
    let rng = &mut Rng::with_seed(7);
    let start = Vec::from_iter((0..256u32).map(|it| it.wrapping_mul(0x9e37_79b9)));
    for (level, device) in [(OptLevel::O0, "cayman"), (OptLevel::O2, "cypress")] {
        let bodies = Vec::from_iter((0..KERNELS).map(|_| random_body(rng)));
        let (mut text, mut launches) = (String::from(ACCESSORS), Vec::new());
        for (number, body) in bodies.iter().enumerate() {
            let parameters = "global uint *a, global uint *b, int n, int step";
            writeln!(text, "kernel void k{number}({parameters}) {{ {body} }}").unwrap();
            for (second, step) in [
                (Argument::same(0), 1),
                (Argument::same(0), -1),
                (Argument::buffer(&start), 2),
            ] {
                let arguments = [
                    Argument::buffer(&start),
                    second,
                    Argument::scalar(5),
                    Argument::scalar(step),
                ];
                let launch = Launch::new(&[1]).kernel(format!("k{number}"));
                launches.push(arguments.into_iter().fold(launch, Launch::argument));
            }
        }
        let (source, device) = (Source::memory("k.cl", text), subtarget(device));
        let compiler = compiler_with(Options::new().opt_level(level));
        let output = compiler.compile(&source, &device, Emit::Object).unwrap();
        let object = output.describe().unwrap();
        let as_ir = Engine::run(&compiler, &source, &device, launches.clone()).unwrap();
        for (index, right) in as_ir.into_results().into_iter().enumerate() {
            let body = &bodies[index / 3];
            let found = Simulator::new().run_object(&object, &device, &launches[index]);
            let [found, right] =
                [found, right].map(|it| it.unwrap_or_else(|it| panic!("{body}: {it}")));
            assert!(
                (0..2).all(|it| found.bytes(it) == right.bytes(it)),
                "{body}"
            );
        }
        let spared = object.kernels().iter().filter(|it| it.needs().is_empty());
        assert!(spared.count() >= KERNELS / 3);
    }
}
