//! Compiling and linking as separate steps.

use radeon_target::codegen::{BuildOptions, Unit};
use radeon_target::emulate::{Argument, Launch, Outputs};
use radeon_target::simulate::Simulator;

use super::*;

const DEVICES: [&str; 2] = ["cypress", "tahiti"];

struct Linker(Compiler, Subtarget);

impl Linker {
    fn new(device: &str) -> Linker {
        Linker(compiler(options()), subtarget(device))
    }

    /// A unit that has been stored and read back.
    fn unit(&self, name: &str, text: &str, options: &str) -> Unit {
        let source =
            Source::memory(name, text).build_options(BuildOptions::parse(options).unwrap());
        Unit::parse(&self.0.compile_unit(&source, &self.1).unwrap().to_bytes()).unwrap()
    }

    fn link(&self, units: &[Unit]) -> Result<Output, Error> {
        self.0.link(units, &self.1, Emit::Object)
    }

    fn run(&self, output: &Output, launch: Launch) -> Outputs {
        let outputs = Simulator::new().run_object(&output.describe().unwrap(), &self.1, &launch);
        outputs.unwrap()
    }
}

#[test]
fn units_share_functions_data_and_kernels_and_keep_what_is_their_own() {
    let first = r#"
        extern constant int table[2];
        int helper(int);
        kernel void second(global int *o);
        static int own(void) { return 1; }
        inline int inlined(void) { return 10; }
        kernel void first(global int *o) {
            printf("first;");
            o[1] = own() + inlined() + helper(table[1]);
            second(o);
        }"#;
    let helper = r#"
        constant int table[2] = {0, 5000};
        static int own(void) { return 2; }
        inline int inlined(void) { return 30; }
        int helper(int x) { printf("helper %d;", x); return x + 10 * (own() * 10 + inlined()) + 100; }"#;
    let second = "kernel void second(global int *o) { o[0] = 7; }";
    for linker in DEVICES.map(Linker::new) {
        let [first, helper, second] = [first, helper, second].map(|it| linker.unit("k.cl", it, ""));
        let library = linker.0.link_library(&[first, second], &linker.1).unwrap();
        let library = Unit::parse(&library.to_bytes()).unwrap();
        assert!(library.is_library() && !helper.is_library());
        let output = linker.link(&[helper, library]).unwrap();
        let launch = |name| {
            Launch::new(&[1])
                .kernel(name)
                .argument(Argument::buffer(&[0; 2]))
        };
        let outputs = linker.run(&output, launch("first"));
        assert_eq!(outputs.buffer(0), Some(vec![7, 5611]));
        assert_eq!(outputs.printed(), b"first;helper 5000;");
        assert_eq!(
            linker.run(&output, launch("second")).buffer(0),
            Some(vec![7, 0])
        );
    }
}

#[test]
fn a_name_that_is_defined_twice_or_never_is_an_error() {
    for linker in DEVICES.map(Linker::new) {
        for (name, text) in [
            ("k", STORE),
            ("f", "void f(void) {}"),
            ("c", "constant int c = 1;"),
        ] {
            let units = ["a.cl", "b.cl"].map(|file| linker.unit(file, text, ""));
            let library = linker.0.link_library(&units, &linker.1);
            for error in [linker.link(&units).unwrap_err(), library.unwrap_err()] {
                assert_eq!(Vec::from_iter(error.causes()), [Cause::Link]);
                assert_has(&error.to_string(), &[&format!("`{name}`"), "a.cl", "b.cl"]);
            }
        }
        for text in [
            "int absent(void); kernel void u(global int *o) { *o = absent(); }",
            "kernel void absent(void); kernel void u(void) { absent(); }",
            "extern constant int absent; kernel void u(global int *o) { *o = absent; }",
        ] {
            let units = [text, STORE].map(|it| linker.unit("k.cl", it, ""));
            let error = linker.link(&units).unwrap_err();
            assert_eq!(Vec::from_iter(error.causes()), [Cause::Undefined]);
            assert_has(&error.to_string(), &["`absent`"]);
        }
    }
}

#[test]
fn a_program_needs_no_kernel() {
    let prints = "void f(int x) { printf(\"%d\", x); }";
    let uses_built_ins =
        "float f(read_only image2d_t i) { return sin(read_imagef(i, (int2)get_global_id(0)).x); }";
    for linker in DEVICES.map(Linker::new) {
        let mut outputs = vec![linker.link(&[])];
        for text in ["", "void f(void) {}", prints, uses_built_ins] {
            outputs.push(linker.link(&[linker.unit("k.cl", text, "")]));
            outputs.push(linker.0.compile(&cl(text), &linker.1, Emit::Object));
        }
        for output in outputs {
            assert_eq!(output.unwrap().describe().unwrap().kernels(), []);
        }
    }
}

#[test]
fn correct_rounding_holds_beside_a_unit_with_relaxed_maths() {
    let exact = "float2 exact(float x) { return (float2)(x / (x + 3), sqrt(x)); }";
    let kernel = "float2 exact(float);
        kernel void k(global float2 *o) { o += get_global_id(0); *o = exact(o->x); }";
    let inputs = Vec::from_iter((0..512).map(|n| 1.0 + n as f32 * 0.37));
    let wanted = Vec::from_iter(
        inputs
            .iter()
            .step_by(2)
            .flat_map(|x| [x / (x + 3.0), x.sqrt()]),
    );
    for linker in DEVICES.map(Linker::new) {
        let results = |options| {
            let relaxed = linker.unit("k.cl", kernel, "-cl-fast-relaxed-math");
            let output = linker.link(&[relaxed, linker.unit("e.cl", exact, options)]);
            let launch = Launch::new(&[256]).argument(Argument::buffer(&inputs));
            linker
                .run(&output.unwrap(), launch)
                .buffer::<f32>(0)
                .unwrap()
        };
        assert_eq!(results("-cl-fp32-correctly-rounded-divide-sqrt"), wanted);
        assert_ne!(results(""), wanted);
    }
}

#[test]
fn the_other_options_of_a_unit_keep_their_effect() {
    let linker = Linker::new("tahiti");
    let linked = |options| {
        let callee = linker.unit("f.cl", "float f(float x) { return x + 3; }", options);
        let kernel = "float f(float); kernel void k(global float *o) { *o = f(*o); }";
        let units = [linker.unit("k.cl", kernel, "-O3"), callee];
        text(linker.0.link(&units, &linker.1, Emit::Ir))
    };
    let plain = linked("");
    for (option, sign) in [
        ("-cl-opt-disable", "@f("),
        ("-g", "DILocalVariable(name: \"x\""),
        ("-cl-fast-relaxed-math", "fadd reassoc nnan"),
    ] {
        assert!(
            linked(option).contains(sign) && !plain.contains(sign),
            "{option}"
        );
    }
}

#[test]
fn a_unit_has_its_warnings_and_its_subtarget() {
    let linker = Linker::new("cypress +noalias");
    let unit = linker
        .0
        .compile_unit(&cl("#warning mind"), &linker.1)
        .unwrap();
    assert_has(&unit.diagnostics()[0].to_string(), &["k.cl:1", "mind"]);
    assert!(unit.is_for(&linker.1));
    for other in ["cypress", "cayman +noalias"].map(Linker::new) {
        assert!(!unit.is_for(&other.1));
        let error = other.link(std::slice::from_ref(&unit)).unwrap_err();
        assert_has(&error.to_string(), &["compiled for `cypress"]);
    }
}

#[test]
fn a_damaged_unit_is_refused() {
    let linker = Linker::new("cypress");
    let bytes = linker.unit("k.cl", STORE, "").to_bytes();
    assert!((0..bytes.len()).all(|end| Unit::parse(&bytes[..end]).is_err()));
    assert!(Unit::parse(&[&bytes[..], &[0]].concat()).is_err());
    let mut later = bytes.clone();
    later[Unit::MAGIC.len()] = 2;
    assert_has(&Unit::parse(&later).unwrap_err().to_string(), &["format 2"]);
    let mut garbled = bytes.clone();
    garbled[bytes.len() / 4..].fill(0xff);
    let error = linker.link(&[Unit::parse(&garbled).unwrap()]).unwrap_err();
    assert_eq!(Vec::from_iter(error.causes()), [Cause::InvalidIr]);
}
