//! `printf` in both engines, compared with the host's C library.

use std::fmt::Write;
use std::process::Command;

use radeon_target::abi::Need;
use radeon_target::codegen::{Backend, Cause, Emit, OptLevel, Options, Source};
use radeon_target::emulate::{Argument, Launch};
use radeon_target::inspect::CompiledObject;
use test_support::schema;

use crate::RunAs::{self, Ir, MachineCode};
use crate::support::{assert_has, command, compiler, compiler_with, directory, subtarget};
use crate::{cl, run};

const TARGETS: [(&str, RunAs); 5] = [
    ("cypress", Ir),
    ("cypress", MachineCode),
    ("cayman", MachineCode),
    ("tahiti", Ir),
    ("tahiti", MachineCode),
];

/// Each type, its bytes, its modifier in a vector's conversion, and C's for a scalar.
const TYPES: [(&str, usize, &str, &str); 6] = [
    ("char", 1, "hh", "hh"),
    ("short", 2, "h", "h"),
    ("int", 4, "hl", ""),
    ("long", 8, "l", "l"),
    ("float", 4, "hl", ""),
    ("double", 8, "l", "l"),
];

/// The statements of a kernel and of a C program that print alike, and the bytes that both read.
#[derive(Default)]
struct Twins {
    kernel: String,
    host: String,
    data: Vec<u8>,
}

impl Twins {
    fn add(&mut self, random: &mut fastrand::Rng) {
        let (ty, size, in_vector, alone) = random.choice(TYPES).unwrap();
        let is_float = ["float", "double"].contains(&ty);
        let letters = if is_float { "aAeEfFgG" } else { "diouxX" };
        let letter = random.choice(letters.chars().collect::<Vec<_>>()).unwrap();
        let mut shape: String = "-+ #0".chars().filter(|_| random.u8(..4) == 0).collect();
        shape.extend(random.bool().then(|| random.u8(1..24).to_string()));
        shape.extend(random.bool().then(|| format!(".{}", random.u8(..20))));
        let lanes = random.choice([1, 1, 1, 1, 1, 1, 2, 3, 4, 8, 16]).unwrap();

        let start = self.data.len();
        for _ in 0..lanes {
            let special = [
                0.0,
                -0.0,
                0.5,
                2.5,
                1e-5,
                999_999.5,
                f64::INFINITY,
                f64::NAN,
            ];
            let float = match random.u8(..3) {
                0 => random.choice(special).unwrap(),
                _ => (random.f64() - 0.5) * 10f64.powi(random.i32(-12..20)),
            };
            let bits = match ty {
                "float" => (float as f32).to_bits().into(),
                "double" => float.to_bits(),
                _ => (random.i64(..) >> random.u8(..64)) as u64,
            };
            self.data.extend(&bits.to_le_bytes()[..size]);
        }
        self.data.resize(start + 128, 0);

        let (vector, length) = match lanes {
            1 => (String::new(), alone.into()),
            _ => (lanes.to_string(), format!("v{lanes}{in_vector}")),
        };
        let format = format!("%{shape}{length}{letter}");
        let line = |conversions: &str| format!("printf(\"%{format} [{conversions}]\\n\"");
        let value = format!("*(global {ty}{vector} *)(data + {start})");
        writeln!(self.kernel, "{}, {value});", line(&format)).unwrap();
        let each = vec![format!("%{shape}{alone}{letter}"); lanes].join(",");
        let values = (0..lanes).map(|lane| format!(", (({ty} *)(data + {start}))[{lane}]"));
        writeln!(self.host, "{}{});", line(&each), values.collect::<String>()).unwrap();
    }

    fn add_line(&mut self, line: &str) {
        writeln!(self.kernel, "{line}").unwrap();
        writeln!(self.host, "{line}").unwrap();
    }

    fn printed_by_the_host(&self) -> Vec<u8> {
        let data: String = self.data.iter().map(|byte| format!("{byte},")).collect();
        let program = format!(
            "#include <stdio.h>\n_Alignas(8) unsigned char data[] = {{{data}}};\n\
             int main(void) {{ {} }}",
            self.host
        );
        let directory = directory(&[("twin.c", &program)]);
        let mut cc = Command::new("cc");
        cc.args(["-w", "-fsigned-char", "twin.c", "-o", "twin"]);
        assert!(cc.current_dir(&directory).status().unwrap().success());
        let output = Command::new(directory.path().join("twin")).output();
        output.unwrap().stdout
    }
}

#[test]
fn every_conversion_prints_as_in_c() {
    let (mut twins, mut random) = (Twins::default(), fastrand::Rng::with_seed(15));
    (0..160).for_each(|_| twins.add(&mut random));
    twins.add_line(r#"printf("100%% of %c%3c%-3c|%c\n", 'a', 'b', 'c', 0xe9);"#);
    twins
        .add_line(r#"printf("%s|%6s|%-6s|%.2s|%5.1s|%s\n", "a", "bc", "de", "fgh", "\xe9t", "");"#);
    twins.add_line(r#"printf("caf\xe9 %hhd %hu %d\n", 300, -1, 1, "left over");"#);
    twins.add_line(r#"printf("no conversion, and no end of line");"#);
    let expected = twins.printed_by_the_host();
    assert!(expected.len() > 4000);
    let source = format!("kernel void k(global char *data) {{ {} }}", twins.kernel);
    for target in TARGETS {
        let launch = Launch::new(&[1]).argument(Argument::bytes(twins.data.clone()));
        let outputs = run(&compiler(), &cl(&source, "-w"), target, vec![launch]);
        let lines = |text: &[u8]| -> Vec<_> {
            (text
                .split(|&it| it == b'\n')
                .map(|it| it.escape_ascii().to_string()))
            .collect()
        };
        let (found, expected) = (lines(outputs[0].printed()), lines(&expected));
        let wrong: Vec<_> = found
            .iter()
            .zip(&expected)
            .filter(|(a, b)| a != b)
            .collect();
        assert!(found == expected, "{target:?}: {wrong:#?}");
        assert!(!outputs[0].is_print_cut());
    }
}

#[test]
fn strings_and_formats_may_be_chosen_as_the_kernel_runs() {
    let source = r#"
        #pragma OPENCL EXTENSION cl_khr_fp16 : enable
        constant char rows[3][6] = {"zero", "one", "two"};
        constant char *constant names[] = {"red", "green", "blue"};
        __attribute__((noinline)) void say(constant char *format, constant char *what) {
            printf(format, what);
        }
        kernel void k(global int *o, char small) {
            int i = get_global_id(0);
            constant char *parity = i & 1 ? "odd" : "even";
            if (i == o[0]) printf("this: "); else printf("other: ");
            printf("%s %s %s %s ", parity, rows[i], names[i], rows[i] + 1);
            say("<%s> ", "said");
            printf("%d %v2hf %p\n", get_global_id(0), (half2)(small, 0.5h), (global int *)0x1c);
        }
        kernel void silent(global int *o) { *o = 1; }"#;
    let source = cl(source, "-w");
    for level in [OptLevel::O0, OptLevel::O2] {
        let compiler = compiler_with(Options::new().opt_level(level));
        for target in TARGETS {
            let launch = Launch::new(&[3]).group_size(&[1]).kernel("k");
            let arguments = [Argument::buffer(&[1]), Argument::scalar(-3i8)];
            let launch = arguments.into_iter().fold(launch, Launch::argument);
            let silent = Launch::new(&[1])
                .kernel("silent")
                .argument(Argument::buffer(&[0]));
            let outputs = run(&compiler, &source, target, vec![launch, silent]);
            assert_eq!(
                String::from_utf8_lossy(outputs[0].printed()),
                "other: even zero red ero <said> 0 -3.000000,0.500000 0x1c\n\
                 this: odd one green ne <said> 1 -3.000000,0.500000 0x1c\n\
                 other: even two blue wo <said> 2 -3.000000,0.500000 0x1c\n",
                "{target:?} at {level:?}"
            );
            assert_eq!(outputs[0].bytes(2), None);
            assert_eq!(
                (outputs[1].printed(), outputs[1].buffer(0)),
                (&[][..], Some(vec![1]))
            );
        }
    }
}

#[test]
fn a_function_that_is_not_inlined_finds_the_buffer() {
    let source = r#"void down(int n) { if (n) down(n - 1); printf("%d ", n); }
        kernel void k(char unaligned, int n) { down(n); }"#;
    for target in [
        ("tahiti", Ir),
        ("tahiti", MachineCode),
        ("bonaire", MachineCode),
    ] {
        let arguments = [Argument::scalar(0u8), Argument::scalar(3)];
        let launch = arguments
            .into_iter()
            .fold(Launch::new(&[1]), Launch::argument);
        let outputs = run(&compiler(), &cl(source, ""), target, vec![launch]);
        assert_eq!(outputs[0].printed(), b"0 1 2 3 ", "{target:?}");
    }
}

#[test]
fn a_library_prints_once_it_is_linked() {
    let library = cl(r#"void greet(int n) { printf("hello %d\n", n); }"#, "");
    let relocatable = compiler_with(Options::new().relocatable(true));
    let bitcode = relocatable.compile(&library, &subtarget("tahiti"), Emit::Bitcode);
    let library = Source::memory("greet.bc", bitcode.unwrap().into_bytes());
    let compiler = compiler_with(Options::new().library(&library).unwrap());
    let source = cl(
        r#"void greet(int); kernel void k() { printf("1: "); greet(2); }"#,
        "",
    );
    let outputs = run(
        &compiler,
        &source,
        ("tahiti", MachineCode),
        vec![Launch::new(&[1])],
    );
    assert_eq!(outputs[0].printed(), b"1: hello 2\n");
}

#[test]
fn a_full_buffer_drops_whole_lines_and_nothing_else() {
    const ITEMS: u32 = 9216;
    let source = r#"kernel void k(global int *o) {
        int i = get_global_id(0);
        o[i] = i % 5 ? printf("%d %v16ld\n", i, (long16)i) : printf("%d\n", i);
    }"#;
    let line = |i: usize| match i % 5 {
        0 => format!("{i}"),
        _ => format!("{i} {}", vec![i.to_string(); 16].join(",")),
    };
    for target in [
        ("tahiti", Ir),
        ("tahiti", MachineCode),
        ("cypress", MachineCode),
    ] {
        let launch = Launch::new(&[2 * ITEMS]).threads(2.try_into().unwrap());
        let launch = launch.argument(Argument::buffer(&[7; 2 * ITEMS as usize]));
        let outputs = run(&compiler(), &cl(source, ""), target, vec![launch]).remove(0);
        let results = outputs.buffer::<i32>(0).unwrap();
        assert!(results.iter().all(|it| [0, -1].contains(it)) && results.contains(&-1));
        let kept = (0..results.len()).filter(|&i| results[i] == 0);
        let bytes: usize = kept.clone().map(|i| if i % 5 == 0 { 8 } else { 136 }).sum();
        assert!(
            ((1 << 20) - 8 - 136..=(1 << 20) - 8).contains(&bytes),
            "{target:?}: {bytes}"
        );
        let mut expected: Vec<_> = kept.map(line).collect();
        let mut found: Vec<_> = str::from_utf8(outputs.printed()).unwrap().lines().collect();
        expected.sort();
        found.sort();
        assert!(found == expected && outputs.is_print_cut(), "{target:?}");
    }
}

#[test]
fn a_bad_format_is_refused_with_its_line() {
    let calls = [
        (r#""%n", o"#, "`%n` is no conversion"),
        (r#""%5""#, "`%5` is cut short"),
        (r#""%*d", 2, 3"#, "from an argument"),
        (r#""%9999d", 1"#, "limit of 4095"),
        (r#""%v5d", (int4)1"#, "`%v5d` names no vector"),
        (r#""%v2s", "a""#, "only a number"),
        (r#""%hld", 1"#, "for vectors"),
        (r#""%hhf", 1.0f"#, "for integers"),
        (r#""%3%""#, "written `%%`"),
        (r#""%d %d", 1"#, "more conversions than"),
        (r#""%d", 1.5f"#, "argument 2 must be an integer"),
        (r#""%d %f", 1, 1"#, "argument 3 must be a floating-point"),
        (r#""%v4hld", (int2)1"#, "a vector of 4 integers"),
        (r#""%d", (int2)1"#, "must be an integer"),
        (r#""%s", 1"#, "a string literal"),
        (r#""%s", given"#, "a string literal"),
        ("given, 1", "the format must be a string literal"),
    ];
    let lines: String = calls
        .iter()
        .map(|it| format!("printf({});\n", it.0))
        .collect();
    let source = format!("kernel void k(global int *o, constant char *given) {{\n{lines}}}");
    let error = compiler()
        .check(&cl(&source, "-w"), &subtarget("tahiti"))
        .unwrap_err();
    assert_eq!(error.diagnostics().len(), calls.len(), "{error}");
    for ((said, (_, why)), line) in error.diagnostics().iter().zip(calls).zip(2..) {
        assert_has(said.message(), &[why]);
        assert_eq!(
            (said.cause(), said.location().unwrap().line()),
            (Cause::Source, line)
        );
    }
}

const GREETS: &str = r#"kernel void k(global int *o) { printf("%d is %s\n", *o, "here"); }"#;

#[test]
fn terascale_states_what_it_needs_and_gcn_needs_nothing() {
    let (source, cypress) = (cl(GREETS, ""), subtarget("cypress"));
    let object = |device, emit| {
        let output = compiler()
            .compile(&source, &subtarget(device), emit)
            .unwrap();
        CompiledObject::parse(output.bytes()).unwrap()
    };
    assert_eq!(
        object("cypress", Emit::Object).kernels()[0].needs(),
        [Need::ReturnBuffer]
    );
    let refusal = compiler()
        .compile(&source, &cypress, Emit::Clover)
        .unwrap_err();
    assert_has(&refusal.to_string(), &["printf"]);
    let on_llvm = compiler_with(Options::new().backend(Backend::Llvm));
    assert!(
        on_llvm
            .check(&source, &cypress)
            .unwrap_err()
            .causes()
            .eq([Cause::Printf])
    );

    let binary = object("tahiti", Emit::Clover);
    let layout = binary.kernels()[0].layout().unwrap();
    assert_eq!(
        (layout.arguments().len(), layout.printf_buffer()),
        (1, Some(24..32))
    );
}

#[test]
fn a_call_that_is_never_made_asks_for_nothing() {
    let source = r#"static void say(int loud) { if (loud) printf("%n"); }
        kernel void k(global int *o) { say(0); *o = 1; }"#;
    let output = compiler().compile(&cl(source, "-w"), &subtarget("cypress"), Emit::Clover);
    let binary = CompiledObject::parse(output.unwrap().bytes()).unwrap();
    assert_eq!(binary.kernels()[0].layout().unwrap().printf_buffer(), None);
}

#[test]
fn the_command_shows_what_is_printed() {
    let case = "/*!\n[test]\nname: five\nkernel_name: k\narg_in: 0 buffer int[1] 5\n\
                arg_out: 0 buffer int[1] 5\n!*/\n";
    let directory = directory(&[("k.cl", &format!("{case}{GREETS}"))]);
    let say = |arguments: &str| command(directory.path(), arguments, 0);
    say("compile k.cl -d tahiti --emit clover -o k.clover");
    say("compile k.cl -d tahiti --emit llvm-ir -o k.ll");
    say("compile k.cl -d cypress -o k.o");
    for input in [
        "k.cl -d cypress",
        "k.cl -d tahiti --build-options=-cl-std=CL1.1",
        "k.ll -d tahiti --engine machine",
        "k.clover",
        "k.o",
    ] {
        assert_has(
            &say(&format!("run {input} -a int[]=5")),
            &["5 is here\n0: int[1] = 5\n"],
        );
    }
    assert_has(&say("inspect k.clover"), &["printf_buffer"]);
    assert_has(
        &say("test k.cl -d tahiti"),
        &["five prints:\n  5 is here\n"],
    );
    let report = schema::checked_report("run", say("run k.o -a int[]=5 --json"));
    assert_eq!(report["printed"], "5 is here\n");
    let report =
        schema::checked_report("test", say("test k.cl -d cypress --engine machine --json"));
    assert_eq!(report["cases"][0]["printed"], "5 is here\n");
}
