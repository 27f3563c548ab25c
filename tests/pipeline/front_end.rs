//! What a source means depends on what clang reads in it, and on nothing else.

use radeon_target::codegen::{BuildOptions, Era};
use radeon_target::flags::BuildFlags;

use super::*;

/// 0.1 is a double only where doubles are on.
const ADDS: &str = "kernel void k(global float *o) { *o = (*o + 0.1) - *o; }\n";
const DOUBLES: &str = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";

fn with_options(source: Source, options: &str) -> Source {
    source.build_options(BuildOptions::parse(options).unwrap())
}

#[track_caller]
fn has_software_doubles(source: &Source) -> bool {
    let output = build(source, "cypress", options(), Emit::Object).unwrap();
    let mut notes = output.diagnostics().iter();
    notes.any(|note| note.cause() == Cause::Emulated && note.message().starts_with("double"))
}

#[test]
fn float_literals_stay_floats_unless_the_source_asks_for_doubles() {
    let body = "kernel void k(global float *o) { *o = sin(*o * 0.1); }";
    assert!(!ir(&cl(body), "cypress").contains("double"));
    let asks = |macro_name| {
        format!(
            "#ifdef {macro_name}\nkernel void with() {{}}\n#else\nkernel void without() {{}}\n#endif\n"
        )
    };
    assert_has(&ir(&cl(&asks("cl_khr_fp64")), "cypress"), &["@with("]);
    assert_has(&ir(&cl(&asks("cl_khr_fp64")), "barts"), &["@without("]);
    assert_has(
        &ir(&cl(&asks("cl_khr_fp64")), "tahiti -fp64"),
        &["@without("],
    );
    assert_has(
        &ir(&cl(&asks("cl_khr_int64_base_atomics")), "cypress"),
        &["@without("],
    );
}

#[test]
fn what_clang_skips_turns_nothing_on() {
    let skipped = [
        "#define N 1 // works without cl_khr_fp64\n",
        &format!("/*\n{DOUBLES}*/\n"),
        &format!("#ifdef WIDE\n{DOUBLES}typedef double number;\n#endif\n"),
        &format!("#if 1\n#elif defined cl_khr_fp64\n{DOUBLES}#endif\n"),
        "#define NAME \"cl_khr_fp64\"\n",
        "#define has_cl_khr_fp64 0\n",
        // Halves are asked for, in words that name doubles too.
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable // not cl_khr_fp64, no double\n",
        "#ifdef cl_khr_fp16\n#define DOUBLED\n#endif\n#ifndef DOUBLED\n#error doubled\n#endif\n",
    ];
    for front in skipped {
        let source = Source::memory("double.cl", format!("{front}{ADDS}"));
        assert!(!has_software_doubles(&source), "{front}");
    }
}

#[test]
fn what_clang_reads_turns_doubles_on() {
    let directory = directory(&[("wide.h", DOUBLES)]);
    let read = [
        DOUBLES,
        "#include \"wide.h\"\n",
        "#ifdef cl_khr_fp64\n#endif\n",
        "#if defined(cl_khr_\\\nfp64)\n#endif\n",
        "_Pragma(\"OPENCL EXTENSION cl_khr_fp64 : enable\")\n",
        "typedef double number;\n",
        &format!("#if 1\n#elif defined cl_khr_fp64\n#endif\n{DOUBLES}"),
        "typedef double4 numbers;\n",
        "#if 0\n#elif defined cl_khr_fp64\nconstant int J = 1;\n#endif\n",
        &format!("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n{DOUBLES}"),
    ];
    for front in read {
        let source = Source::memory(directory.path().join("k.cl"), format!("{front}{ADDS}"));
        assert!(has_software_doubles(&with_options(source, "-w")), "{front}");
    }
}

#[test]
fn a_header_in_the_options_turns_doubles_on() {
    let directory = directory(&[
        ("wide.h", DOUBLES),
        ("a\"b/wide.h", DOUBLES),
        ("src/k.cl", ADDS),
    ]);
    for here in ["", "a\"b"].map(|it| directory.path().join(it)) {
        let source = directory.path().join("src/k.cl");
        let options = "--build-options=-include wide.h";
        let arguments = ["check", source.to_str().unwrap(), "-dcypress", options];
        assert_has(&run(&here, &arguments, 0), &["double", "software"]);
    }
}

#[test]
fn a_header_in_the_options_sees_its_own_device() {
    let header = "#if RADEON_WAVEFRONT_SIZE == 32\n#define N 1\n#else\n#define N 2\n#endif\n";
    let directory = directory(&[("n.h", header)]);
    let include = format!("-include {}/n.h", directory.path().display());
    let source = with_options(cl(&STORE.replace('7', "N")), &include);
    let mut stored = Vec::new();
    compiler(options()).compile_all(
        &[source],
        &["cedar", "juniper"].map(subtarget),
        Emit::Ir,
        |_, _, result| {
            stored.push(text(result).contains("store i32 1,"));
        },
    );
    assert_eq!(stored, [true, false]);
}

#[test]
fn an_error_is_the_sources_own() {
    for front in ["", DOUBLES, "#ifdef cl_khr_fp16\n#endif\n"] {
        let source = cl(&format!(
            "{front}kernel void k(global float *o) {{ *o = oops; }}"
        ));
        let said = refused(&source, "cypress", options(), Cause::Source);
        assert_has(&said, &["'oops'"]);
        assert_eq!(said.matches("error: ").count(), 1, "{said}");
    }
}

#[test]
fn each_kernel_keeps_the_bounds_that_it_states() {
    let header = "#define BIG __attribute__((amdgpu_flat_work_group_size(1, 256)))";
    let directory = directory(&[("bound.h", header)]);
    let cases = [
        ("BIG", "1,256"),
        (
            "__attribute__((__amdgpu_flat_work_group_size__(64, 1 << 8)))",
            "64,256",
        ),
        (
            "__attribute__((amdgpu_flat_work_group_size(1, 128)))",
            "1,128",
        ),
        ("/* amdgpu_flat_work_group_size */", "1,64"),
    ];
    for (attribute, bounds) in cases {
        let text = format!("#include \"bound.h\"\n{attribute} {STORE} kernel void plain() {{}}");
        let ir = ir(
            &Source::memory(directory.path().join("k.cl"), text),
            "tahiti +mwgs-1-64",
        );
        let bounds_of = |kernel: &str| {
            let head = ir.lines().find(|line| line.contains(kernel)).unwrap();
            let group = head.split(' ').find(|word| word.starts_with('#')).unwrap();
            let attributes = ir.split_once(&format!("attributes {group} ")).unwrap().1;
            let value = attributes
                .split_once("flat-work-group-size\"=\"")
                .unwrap()
                .1;
            value.split('"').next().unwrap().to_owned()
        };
        assert_eq!(
            [bounds_of("@k("), bounds_of("@plain(")],
            [bounds, "1,64"],
            "{attribute}"
        );
    }
}

#[test]
fn the_bytes_of_a_string_are_its_own() {
    let size = |comment: &[u8], string: &[u8]| {
        let parts = [
            b"// ",
            comment,
            b"\nkernel void k(global int *o) { *o = sizeof \"",
            string,
            b"\"; }",
        ];
        ir(&Source::memory("k.cl", parts.concat()), "cypress")
    };
    assert_has(&size(b"caf\xe9", "\u{e9}".as_bytes()), &["store i32 3,"]);
    assert_has(&size("caf\u{e9}".as_bytes(), b"\xe9"), &["store i32 2,"]);

    let module = b"; caf\xe9\n@s = addrspace(4) constant [3 x i8] c\"\xc3\xa9\xe9\"";
    let kept = build(
        &Source::memory("k.ll", module),
        "tahiti",
        options().relocatable(true).era(Era::Modern),
        Emit::Ir,
    );
    assert_has(&text(kept), &[r#"c"\C3\A9\E9""#]);
}

#[test]
fn sources_see_the_macros_that_flags_gives() {
    let devices = ["cedar", "cypress", "cayman", "tahiti", "bonaire"].map(subtarget);
    let flags = BuildFlags::new(&devices, &Toolchain::discover(&Environment::default()));
    let names = flags.devices()[0]
        .defines()
        .into_iter()
        .map(|(name, _)| name);
    let stores: String = names.map(|name| format!("*o = {name};")).collect();
    let source = cl(&format!(
        "kernel void k(volatile global int *o) {{ {stores} }}"
    ));
    let mut seen = 0;
    compiler(options()).compile_all(&[source], &devices, Emit::Ir, |_, device, result| {
        let ir = text(result);
        let stored = ir.split("store volatile i32 ").skip(1);
        let stored = stored.map(|rest| rest.split(',').next().unwrap().parse::<u32>().unwrap());
        let defined = flags.devices()[device]
            .defines()
            .into_iter()
            .map(|(_, value)| value);
        assert!(stored.eq(defined), "{ir}");
        seen += 1;
    });
    assert_eq!(seen, devices.len());

    let own = cl(&STORE.replace('7', "RADEON_WAVEFRONT_SIZE"));
    let own = with_options(own, "-Werror -DRADEON_WAVEFRONT_SIZE=5");
    assert_has(&ir(&own, "cypress"), &["store i32 5,"]);
}

#[test]
fn the_ir_after_a_stage_is_shown_on_request() {
    let directory = directory(&[("k.cl", STORE)]);
    let check = |stage, code| {
        run(
            directory.path(),
            &["check", "k.cl", "-dcedar", "--print-after", stage],
            code,
        )
    };
    let (adapted, optimized) = (check("adapt", 0), check("optimize", 0));
    assert_has(&adapted, &["the IR after `adapt`", "alloca"]);
    assert!(optimized.contains("store i32 7") && !optimized.contains("alloca"));
    let selected = check("isel", 0);
    assert_has(&selected, &["the IR of `k` after `isel`", "arg"]);
    assert!(!selected.contains("store i32") && !selected.contains("`regalloc`"));
    let all = check("all", 0);
    assert!(all.contains("`pack-stack`") && !all.contains("`break-chains`"));
    assert_has(
        &check("optimise", 1),
        &["no stage `optimise`", "optimize, "],
    );
}

#[test]
fn sources_get_what_the_drivers_of_their_time_gave() {
    let version = "kernel void k(global int *v) { *v = __OPENCL_VERSION__; }";
    let chained = "kernel void k(global int *v) { v[0] = v[1] < v[2] < v[3]; }";
    let template = "template <class T> T same(T x) { return x; }
        kernel void k(global int *v) { *v = same(7); }";
    for (source, device, flags, wanted) in [
        (version, "cypress", "", "store i32 120"),
        (version, "bonaire", "-cl-std=CL2.0", "store i32 200"),
        (
            version,
            "cedar",
            "-Werror -D__OPENCL_VERSION__=110",
            "store i32 110",
        ),
        (chained, "cypress", "", "icmp"),
        (template, "tahiti", "-x clc++", "store i32 7"),
    ] {
        let options = radeon_target::codegen::BuildOptions::parse(flags).unwrap();
        assert_has(&ir(&cl(source).build_options(options), device), &[wanted]);
    }
}

#[test]
fn every_build_option_of_opencl_1_2_is_taken_without_a_warning() {
    let all = "-D A -DB=2 -I . -cl-single-precision-constant -cl-denorms-are-zero -cl-opt-disable \
        -cl-fp32-correctly-rounded-divide-sqrt -cl-strict-aliasing -cl-mad-enable -cl-no-signed-zeros \
        -cl-unsafe-math-optimizations -cl-finite-math-only -cl-fast-relaxed-math -Werror \
        -cl-std=CL1.1 -cl-kernel-arg-info";
    for device in ["cypress", "tahiti"] {
        let source = with_options(cl(&STORE.replace('7', "A + B")), all);
        let output = build(&source, device, options(), Emit::Object).unwrap();
        assert_eq!(output.diagnostics(), []);
    }
}

#[test]
fn a_definition_keeps_its_hashes_backslashes_and_escaped_quotes() {
    let given = r##"-D S(x)=#x -D "CAT(a, b)=a ## b" -D Q=\"a\tb\" -D 'H="#"' -D N=\'\n\' -DE="" -DP=a\ +\ b"##;
    let text = "kernel void k(global int *o) {
        int a = 1, b = 2;
        *o = sizeof S(four) * 1000 + CAT(1, 00) * Q[1] + H[0] + N E + P;
    }";
    let stored = format!("store i32 {}", 5000 + 900 + 35 + 10 + 3);
    assert_has(&ir(&with_options(cl(text), given), "tahiti"), &[&stored]);
    // A shell would take the rest for a comment.
    assert!(BuildOptions::parse("-w # -g").is_err());
}

#[test]
fn headers_in_memory_come_first_and_leave_no_trace() {
    let directory = directory(&[("a.h", "#error the file"), ("disk.h", "#define D 4000")]);
    let text =
        "#include \"a.h\"\n#include <foo/bar.h>\n#include \"../up.h\"\n#include \"disk.h\"\n";
    let source = cl(&(text.to_owned() + &STORE.replace('7', "A + B + C + D")))
        .header("a.h", "#define A 1")
        .header("a.h", "#error the second")
        .header("foo/bar.h", "#include \"sibling.h\"")
        .header("foo/sibling.h", "#define B 20")
        .header(
            "../up.h",
            "\n#warning here\nint f(void) { return 300; }\n#define C f()",
        )
        .build_options(
            BuildOptions::parse("-g")
                .unwrap()
                .include_dir(directory.path()),
        );
    let [output, again] = [(); 2].map(|()| build(&source, "tahiti", options(), Emit::Ir).unwrap());
    assert_has(
        &String::from_utf8_lossy(output.bytes()),
        &["store i32 4321"],
    );
    assert_has(
        &output.diagnostics()[0].to_string(),
        &["../up.h:2:2: warning: here"],
    );
    assert_eq!(output.headers(), [directory.path().join("disk.h")]);
    assert!(output == again);
}

#[test]
fn the_name_of_a_header_writes_nothing_outside() {
    let directory = directory(&[]);
    let outside = directory.path().join("x.h");
    let climbing = format!(
        "{}{}",
        "../".repeat(40),
        outside.strip_prefix("/").unwrap().display()
    );
    let source = cl(&format!("#include \"{climbing}\"")).header(&climbing, STORE);
    assert_has(&ir(&source, "cypress"), &["@k("]);
    for name in [outside.to_str().unwrap(), "", "a/..", "nul\0.h"] {
        let said = refused(
            &cl(STORE).header(name, ""),
            "cypress",
            options(),
            Cause::Input,
        );
        assert_has(&said, &["the header"]);
    }
    assert_eq!(listing(directory.path()), [""; 0]);
}
