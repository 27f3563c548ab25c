//! Many programs and devices at once.

use std::collections::{BTreeSet, HashMap};

use radeon_target::codegen::OptLevel;
use radeon_target::{Abilities, Processor};
use test_support::schema;

use radeon_target::emulate::{Argument, Engine, Launch};
use radeon_target::simulate::Simulator;

use super::*;

#[test]
fn shared_work_gives_what_separate_work_gives() {
    let devices = [
        "rv770",
        "cedar",
        "cypress",
        "cayman",
        "barts",
        "tahiti",
        "oland",
        "bonaire",
        "hawaii",
        "cypress +debug",
        "cayman +debug",
    ]
    .map(subtarget);
    let asks = "#define JOIN(a, b) a##b\n#if JOIN(__cay, man__) || defined(FP_FAST_FMAF)\n#define N 1\n#else\n#define N 2\n#endif\n";
    let sources = [
        cl("kernel void k(global float *o) { o[get_global_id(0)] = exp(*o); }"),
        cl(&format!(
            "{asks} kernel void k(global int *o) {{ *o = N; }}"
        )),
    ];
    let compiler = compiler(options());
    let mut order = Vec::new();
    compiler.compile_all(
        &sources,
        &devices,
        Emit::Assembly,
        |source, device, together| {
            assert_eq!(
                together,
                compiler.compile(&sources[source], &devices[device], Emit::Assembly),
                "{source} on {:?}",
                devices[device]
            );
            order.push((source, device));
        },
    );
    assert!(order.is_sorted() && order.len() == 2 * devices.len());
}

#[test]
fn like_devices_share_one_run_of_clang() {
    let counting = format!(
        "#!/bin/sh\n[ $# = 1 ] || echo >> \"$0.log\"\nexec {} \"$@\"\n",
        llvm_tool("clang").get_program().display()
    );
    let directory = directory(&[
        ("a.cl", STORE),
        ("below/b.cl", STORE),
        ("script", &counting),
    ]);
    let clang = directory.path().join("counting");
    finish(
        Command::new("install")
            .arg(directory.path().join("script"))
            .arg(&clang),
        0,
    );
    let mut check = command(
        directory.path(),
        &["check", ".", "-d", "cedar:barts:tahiti:oland:hawaii", "-j1"],
    );
    finish(
        check
            .env(Environment::CLANG, &clang)
            .env(Environment::NO_VERSION_CHECK, "1"),
        0,
    );
    // Two sources and two back ends. The script does not count being asked for its version.
    assert_eq!(
        std::fs::read(clang.with_extension("log")).unwrap().len(),
        2 * 2
    );
}

/// Sharing clang's work rests on knowing each macro that differs within a family.
#[test]
fn no_macro_tells_processors_apart_unnoticed() {
    let table = include_str!("../../td/llvm.td");
    for (standard, splits) in [
        ("-cl-std=CL1.2", Abilities::MEMORY_OPS),
        (
            "-cl-std=CL3.0",
            Abilities::MEMORY_OPS | Abilities::FLAT_POINTERS,
        ),
    ] {
        let mut first_of_family = HashMap::new();
        for processor in Processor::all() {
            let mut clang = llvm_tool("clang");
            clang.args([
                "-target",
                processor.triple(),
                &format!("-mcpu={processor}"),
                standard,
                "-x",
                "cl",
                "-E",
                "-dM",
                "/dev/null",
            ]);
            let own: BTreeSet<_> = finish(&mut clang, 0).lines().map(String::from).collect();
            let first = first_of_family
                .entry((processor.triple(), processor.abilities() & splits))
                .or_insert(own.clone());
            for name in own
                .symmetric_difference(first)
                .map(|line| line.split(' ').nth(1).unwrap())
            {
                let is_known = table.contains(&format!("\"{name}\""))
                    || Processor::all().any(|other| name == format!("__{other}__"));
                assert!(is_known, "{processor} has {name}");
            }
        }
    }
}

/// libclc keeps only this file after version 22.
#[test]
fn the_hsa_build_of_libclc_serves_every_chip_alone() {
    let toolchain = Toolchain::discover(&Environment::from_env().unwrap());
    let (library, alone) = (toolchain.hsa_libclc().unwrap(), directory(&[]));
    std::os::unix::fs::symlink(&library, alone.path().join(library.file_name().unwrap())).unwrap();
    let lookup = |name: &str| (name == Environment::LIBCLC).then(|| alone.path().into());
    let options = Options::new().environment(&Environment::from_lookup(lookup).unwrap());
    let source = cl("kernel void k(global float *p, local float *near) {
        event_t copied = async_work_group_copy(near, p, 8, 0);
        wait_group_events(1, &copied);
        float4 x = vload4(get_work_dim(), near);
        vstore4(fma(rsqrt(x), exp(x), x), 1, p);
    }");
    let compiler = compiler(options);
    for device in ["cedar", "cypress", "cayman", "tahiti", "hawaii"] {
        let launch = Launch::new(&[4])
            .argument(Argument::buffer(&[4f32; 8]))
            .argument(Argument::local(32));
        let runs =
            Simulator::with_compiler(&compiler).run(&source, &subtarget(device), vec![launch]);
        let outputs = runs.unwrap().into_results().remove(0).unwrap();
        let result = outputs.buffer::<f32>(0).unwrap()[7];
        assert!(
            (result - (0.5 * 4f32.exp() + 4.0)).abs() < 1e-4,
            "{device}: {result}"
        );
    }
}

#[test]
fn output_does_not_depend_on_jobs_and_one_failure_stops_no_other() {
    let good: Vec<_> = (0..70)
        .map(|n| (format!("in/{n}.cl"), STORE.replace('7', &n.to_string())))
        .collect();
    let mut files: Vec<_> = good
        .iter()
        .map(|(name, text)| (name.as_str(), text.as_str()))
        .collect();
    files.extend([
        ("in/30-bad.cl", "kernel void k() { oops }"),
        ("in/notes.txt", ""),
    ]);
    let directory = directory(&files);
    let [one, three] = ["1", "3"].map(|jobs| {
        let said = run(
            directory.path(),
            &[
                "compile",
                "in",
                "-d",
                "cypress:cayman",
                "-j",
                jobs,
                "-o",
                jobs,
                "--emit",
                "llvm-bc",
            ],
            1,
        );
        let out = directory.path().join(jobs);
        (
            said,
            listing(&out)
                .into_iter()
                .map(|name| (std::fs::read(out.join(&name)).unwrap(), name))
                .collect::<Vec<_>>(),
        )
    });
    assert!(one == three && one.1.len() == 140);
    assert_has(&one.0, &["in/30-bad.cl:1:19: error", "2 of 142 failed"]);
}

#[test]
fn check_and_compile_report_the_same_json() {
    let directory = directory(&[("a.cl", STORE)]);
    let results = |subcommand| {
        let arguments = [subcommand, "a.cl", "-d", "rv770:SI", "--json", "--report"];
        schema::checked_report(subcommand, run(directory.path(), &arguments, 1))["results"].take()
    };
    let checked = results("check");
    assert_eq!(listing(directory.path()), ["a.cl"]);
    let mut compiled = results("compile");
    assert_eq!(compiled[1]["output"].take(), "a.SI.o");
    assert_eq!(checked, compiled);
    assert_eq!(
        (
            &checked[0]["status"],
            &checked[0]["diagnostics"][0]["cause"]
        ),
        (&"refused".into(), &"memory_ops".into())
    );
    assert_eq!(checked[1]["report"]["kernels"][0]["name"], "k");
}

/// Each source's result in one batch on one thread, which must be its result alone.
fn assert_order_is_unseen(sources: &[Source], device: &str, emit: Emit) {
    let compiler = compiler(options()).jobs(1.try_into().unwrap());
    compiler.compile_all(sources, &[subtarget(device)], emit, |index, _, together| {
        let alone = build(&sources[index], device, options(), emit).unwrap();
        assert!(together.unwrap() == alone, "{index} as {emit:?}");
    });
}

/// LLVM keeps whether GCN may have calls in a global, which a machine for r600 clears.
#[test]
fn a_terascale_device_before_does_not_change_gcn_code() {
    let call =
        "int twice(int x) { return 2 * x; } kernel void k(global int *o) { *o = twice(*o); }";
    let (source, options) = (cl(call), options().opt_level(OptLevel::O0));
    let alone = build(&source, "tahiti", options.clone(), Emit::Object).unwrap();
    let compiler = compiler(options).jobs(1.try_into().unwrap());
    compiler
        .compile(&source, &subtarget("cypress"), Emit::Object)
        .unwrap();
    let after = compiler.compile(&source, &subtarget("tahiti"), Emit::Object);
    assert!(after.unwrap() == alone);
}

#[test]
fn a_pragma_about_warnings_ends_with_its_source() {
    let pragma = "#pragma clang diagnostic error \"-Wunused-variable\"\n";
    let directory = directory(&[("strict.h", pragma)]);
    let unused = cl("kernel void k(global int *o) { int unused; *o = 1; }");
    let includes = Source::memory(directory.path().join("a.cl"), "#include \"strict.h\"\n");
    let beside = Source::memory(
        directory.path().join("b.cl"),
        "// includes nothing\nkernel void k() { int unused; }",
    );
    let sources = [cl(&format!("{pragma}{STORE}")), unused, includes, beside];
    assert_order_is_unseen(&sources, "cypress", Emit::Object);
}

#[test]
fn earlier_types_and_metadata_do_not_show() {
    let source = |attributes| {
        cl(&format!(
            "struct S {{ int a[5]; struct {{ char b[9]; }} c; }};
            {attributes} kernel void k(global struct S *s, int i) {{ s[i].a[i] = s->c.b[i]; }}"
        ))
    };
    let sources = [
        source("__attribute__((reqd_work_group_size(8, 1, 1)))"),
        source("__attribute__((vec_type_hint(int), reqd_work_group_size(8, 1, 1)))"),
    ];
    for emit in [Emit::Ir, Emit::Bitcode, Emit::Object] {
        assert_order_is_unseen(&sources, "tahiti", emit);
    }
}

#[test]
fn built_ins_that_were_linked_before_link_the_same_again() {
    let sources = [
        "log(*o)",
        "pow(*o, o[1]) + log(*o)",
        "log(*o)",
        "sin(*o)",
        "cos(*o)",
    ]
    .map(|value| {
        cl(&format!(
            "kernel void k(global float *o) {{ *o = {value}; }}"
        ))
    });
    for device in ["cypress", "tahiti"] {
        assert_order_is_unseen(&sources, device, Emit::Bitcode);
    }
}
