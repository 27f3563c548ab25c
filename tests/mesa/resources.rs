//! Stacks, registers and the sizes of groups: what an object states must be enough, and no more.

use std::process::Command;

use radeon_target::codegen::{Cause, Emit, Source};
use radeon_target::inspect::CompiledObject;
use radeon_target::{Chip, Toolchain};

use crate::launch::check_all;
use crate::{binary, build, cl, command, file, json, listing, on_llvm, options, path};

#[test]
fn a_stack_that_grows_gets_the_stated_size() {
    let pointer = "define internal void @f() noinline { %a = alloca i32, addrspace(5)
          store volatile i32 1, ptr addrspace(5) %a
          ret void }
        define amdgpu_kernel void @k(ptr addrspace(1) %o) { store volatile ptr @f, ptr addrspace(1) %o
          %f = load volatile ptr, ptr addrspace(1) %o
          call void %f()
          ret void }";
    let mut sources = vec![file("recursion.cl"), Source::memory("k.ll", pointer)];
    match build(
        &file("variable-array.ll"),
        "tahiti",
        options(),
        Emit::Clover,
    ) {
        Err(error) if Toolchain::LINKED_LLVM == Some(19) => {
            assert!(error.causes().eq([Cause::DynamicArray]))
        }
        _ => sources.push(file("variable-array.ll")),
    }
    for (source, options) in sources
        .iter()
        .flat_map(|it| [options, on_llvm].map(|options| (it, options)))
    {
        let objects = [
            options(),
            options().stack_size(0),
            options().stack_size(10_000),
        ]
        .map(|it| binary(source, "tahiti", it));
        let [default, none, large] = objects.each_ref().map(|it| &it.kernels()[0]);
        assert_eq!(
            [default.stack_size(), none.stack_size(), large.stack_size()],
            [4096, 0, 10_000]
        );
        assert_eq!(
            [default.scratch(), large.scratch()],
            [4096, 10_000].map(|it| it + none.scratch())
        );
        check_all(&objects);
        let error = build(
            source,
            "tahiti",
            options().stack_size(u32::MAX),
            Emit::Object,
        )
        .unwrap_err();
        assert!(error.causes().eq([Cause::PrivateMemory]), "{error}");
    }
    let fixed = binary(
        &file("function-first.cl"),
        "tahiti",
        options().stack_size(10_000),
    );
    assert!(fixed.kernels()[0].stack_size() == 0 && fixed.kernels()[0].scratch() < 1000);

    let ir = build(&file("recursion.cl"), "tahiti", options(), Emit::Ir)
        .unwrap()
        .into_bytes();
    let ir = String::from_utf8(ir).unwrap();
    let before_fib = ir
        .lines()
        .take_while(|line| !(line.starts_with("define") && line.contains("@fib")))
        .last();
    assert!(
        before_fib.is_some_and(|it| it.contains("Function Attrs") && !it.contains("norecurse")),
        "{ir}"
    );
    let report = json(
        &path(""),
        "check recursion.cl -d tahiti --stack-size 640 --report",
    );
    assert_eq!(
        report["results"][0]["report"]["kernels"][0]["stack_size"],
        640
    );
}

#[test]
fn the_default_stack_gives_way_to_large_frames() {
    for options in [options, on_llvm] {
        let source = cl("int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
        kernel void k(global int *o) { volatile int big[32500]; big[o[0]] = fib(o[1]); *o = big[o[2]]; }");
        let object = binary(&source, "tahiti", options());
        assert!(object.kernels()[0].scratch() == 131_056 && object.kernels()[0].stack_size() > 0);
    }
}

/// `llvm-mc` makes the same statements of the listing as the object has.
#[test]
fn llvms_listing_states_what_the_object_does() {
    for (name, target) in [
        ("recursion.cl", "tahiti"),
        ("padded-registers.cl", "tahiti +mwgs-3-64-1-1"),
        ("local-argument-and-array.cl", "tahiti"),
    ] {
        let saved = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&saved, listing(&file(name), target, on_llvm())).unwrap();
        let mut assembler = Command::new(format!("llvm-mc-{}", Toolchain::LINKED_LLVM.unwrap()));
        assembler.args([
            "-triple=amdgcn-mesa-mesa3d",
            "-mcpu=tahiti",
            "-filetype=obj",
        ]);
        let output = assembler.arg(saved.path()).output().unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        let [theirs, ours] = [
            CompiledObject::parse(&output.stdout).unwrap(),
            binary(&file(name), target, on_llvm()),
        ];
        let stated = |object: &CompiledObject| {
            let kernel = &object.kernels()[0];
            (
                kernel.register_words().to_vec(),
                kernel.usage(),
                kernel.scratch(),
                kernel.layout().cloned(),
            )
        };
        assert_eq!(stated(&theirs), stated(&ours), "{name}");
    }
}

#[test]
fn llvms_back_end_does_not_pad_registers() {
    let arguments = "check padded-registers.cl -d SI -F +mwgs-3-64-1-1 --backend llvm --report";
    let kernel = &json(&path(""), arguments)["results"][0]["report"]["kernels"][0];
    assert_eq!(
        (&kernel["occupancy"]["waves"], &kernel["occupancy"]["limit"]),
        (&8.into(), &"local_memory".into())
    );
    assert_eq!(
        kernel["allocated_registers"],
        kernel["registers"].as_u64().unwrap().next_multiple_of(4)
    );
    assert!(
        String::from_utf8(command(&path(""), arguments, 0).0)
            .unwrap()
            .contains(" allocated)")
    );
    check_all(&[binary(
        &file("padded-registers.cl"),
        "tahiti +mwgs-3-64-1-1",
        on_llvm(),
    )]);

    // Padding that the source asks for stays.
    let few =
        cl("__attribute__((amdgpu_waves_per_eu(1, 2))) kernel void k(global int *o) { *o = 1; }");
    assert!(binary(&few, "tahiti", on_llvm()).kernels()[0].allocated_registers() > 84);
}

#[test]
fn a_kernel_fits_its_group_or_is_refused() {
    let cypress: Chip = "cypress".parse().unwrap();
    let text = std::fs::read_to_string(path("required-group-cannot-launch.cl")).unwrap();
    let fitted = binary(&cl(&text), "cypress", options());
    assert!(fitted.kernels()[0].registers() <= 62);
    assert_eq!(fitted.kernels()[0].group_sizes(cypress), 256..=256);
    check_all(&[fitted]);
    let [ir, machine] = ["ir", "machine"].map(|engine| {
        let arguments = "-g 256 -a float[32768]=0.5,0.25,-0.125,0.75,0.125,1,-0.5,0 -a int=2";
        let run =
            format!("run required-group-cannot-launch.cl -d cypress --engine {engine} {arguments}");
        json(&path(""), &run)
    });
    assert!(ir == machine);

    let free = text.replace("__attribute__((reqd_work_group_size(256, 1, 1)))", "");
    for (source, target) in [(&text, "cypress"), (&free, "cypress +mwgs-3-256-1-1")] {
        let with = |count| cl(&source.replace("32", count));
        let spilled = build(&with("64"), target, options(), Emit::Clover).unwrap_err();
        assert!(spilled.to_string().contains("scratch ring"), "{spilled}");
        let error = build(&with("45"), target, crate::on_llvm(), Emit::Object).unwrap_err();
        assert!(error.causes().eq([Cause::Registers]), "{error}");
        assert!(
            error
                .to_string()
                .contains("a group of 256 leaves each work-item 60"),
            "{error}"
        );
    }
    let object = binary(&cl(&free.replace("32", "64")), "cypress", options());
    let kernel = &object.kernels()[0];
    assert!(kernel.registers() > 60);
    assert_eq!(
        kernel.group_sizes(cypress),
        1..=240 / kernel.registers() * 64
    );
    assert!(
        kernel
            .group_sizes(cypress)
            .contains(&kernel.best_group_size(cypress).unwrap())
    );
}

/// On TeraScale Mesa gives each kernel at least the registers of the first.
#[test]
fn a_large_first_kernel_does_not_crowd_out_the_others() {
    let text = std::fs::read_to_string(path("required-group-cannot-launch.cl")).unwrap();
    let large = text
        .replace("32", "64")
        .replace("(256, 1, 1)", "(64, 1, 1)");
    let object = binary(
        &cl(&format!(
            "{large} kernel void small(global int *o) {{ *o = 1; }}"
        )),
        "cypress",
        options(),
    );
    assert_eq!(object.kernels()[0].name(), "small");
    assert_eq!(object.kernels()[0].group_sizes(object.chip()), 1..=256);
    check_all(&[object]);
}

#[test]
fn no_report_recommends_a_size_that_the_kernel_may_not_have() {
    let scratch = tempfile::tempdir().unwrap();
    for name in ["required-group.cl", "unoptimised.cl"] {
        std::fs::copy(path(name), scratch.path().join(name)).unwrap();
    }
    for (input, size) in [
        ("required-group.cl -d cypress", 64),
        ("required-group.cl -d cayman -F +mwgs-3-256-1-1", 64),
        ("unoptimised.cl -d cypress -F +mwgs-3-8-5-1", 40),
    ] {
        let compiled = json(scratch.path(), &format!("compile {input} --report -o k.o"));
        for report in [
            &compiled["results"][0]["report"],
            &json(scratch.path(), "inspect k.o"),
        ] {
            let kernel = &report["kernels"][0];
            let sizes = [
                &kernel["occupancy"]["group_size"],
                &kernel["occupancy"]["best_group_size"],
                &kernel["max_group_size"],
            ];
            assert_eq!(sizes, [size; 3], "{input}");
        }
        let other = &json(scratch.path(), "inspect k.o -g 128")["kernels"][0]["occupancy"];
        assert_eq!(
            (&other["groups"], &other["limit"]),
            (&0.into(), &"group_size".into())
        );
    }
}
