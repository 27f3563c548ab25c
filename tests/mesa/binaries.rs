//! Clover binaries: from the command to a host's result, from Mesa's own compiler, and damaged.

use std::process::Command;

use radeon_target::abi::ArgumentKind;
use radeon_target::codegen::{Cause, Emit, Source};
use radeon_target::inspect::{CompiledObject, InspectError};
use serde_json::json;

use crate::launch::{View, check_all};
use crate::rig::{Mesa, Script, chips, compile_c};
use crate::{binary, build, cl, command, file, json, options, with_options};

const SAXPY: &str = include_str!("../../examples/saxpy.cl");

fn directory(name: &str, source: &str) -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join(name), source).unwrap();
    directory
}

/// The test computes saxpy in the card's place, from nothing but what Mesa submits.
#[test]
fn the_manuals_host_reads_back_what_the_card_writes() {
    let (host, directory) = (
        compile_c("examples/host.c", &["-lOpenCL"]),
        directory("saxpy.cl", SAXPY),
    );
    // On bonaire, Mesa 25.0 copies buffers with a shader of its own, which nothing here runs.
    let versions = chips().into_iter().flat_map(Mesa::each);
    for mesa in versions.filter(|it| (it.chip.name(), it.version) != ("bonaire", "25.0")) {
        command(
            directory.path(),
            &format!(
                "compile saxpy.cl -d {} --emit clover -o saxpy.clover",
                mesa.chip
            ),
            0,
        );
        let saved = directory.path().join("saxpy.clover");
        let object = CompiledObject::parse(&std::fs::read(&saved).unwrap()).unwrap();
        let kernel = object.kernel("saxpy").unwrap();
        let printed = mesa.run(Command::new(&host).arg(saved), |dispatch, memory| {
            let view = View::new(&object, kernel, dispatch, memory);
            let [y, x, a, count] = [0, 1, 2, 3].map(|index| {
                let argument = &kernel.layout().unwrap().arguments()[index];
                memory.number(
                    view.arguments().unwrap() + u64::from(argument.offset()),
                    argument.size(),
                )
            });
            let (y, x, a) = (view.follow(y), view.follow(x), f32::from_bits(a as u32));
            for at in (0..count).map(|i| 4 * i) {
                let [x, old] = [x, y].map(|it| f32::from_bits(memory.number(it + at, 4) as u32));
                memory.write(y + at, &(a * x + old).to_le_bytes());
            }
        });
        assert_eq!(printed, "y = 1 3 5 ... 127\n", "{mesa}");
    }
}

#[test]
fn a_binary_that_mesa_compiled_is_read_with_the_same_arguments() {
    let source = "__attribute__((reqd_work_group_size(8, 2, 1)))
        kernel void k(char c, local float4 *l, short s, local int *m, global int *o, long4 v) { *o = c + s + v.y; }";
    for chip in [chips()[0], chips()[2]] {
        let mut script = Script::new();
        script.build("source", source.as_bytes());
        script.say("save saved");
        script.run(Mesa::newest(chip), |_, _| {});
        let theirs = CompiledObject::parse(&std::fs::read(script.path("saved")).unwrap()).unwrap();
        let ours = binary(&cl(source), chip.name(), options());
        let [theirs, ours] = [&theirs, &ours].map(|object| {
            let kernel = object.kernel("k").unwrap();
            let arguments = kernel
                .layout()
                .unwrap()
                .arguments()
                .iter()
                .map(|it| (it.ty(), it.offset()));
            (
                object.is_clover(),
                kernel.required_group_size(),
                arguments.collect::<Vec<_>>(),
            )
        });
        assert_eq!(theirs, ours);
    }
}

#[test]
fn inspect_prints_the_same_of_an_object_and_of_its_binary() {
    let directory = directory("saxpy.cl", SAXPY);
    let directory = directory.path();
    command(directory, "compile saxpy.cl -d cypress", 0);
    command(directory, "compile saxpy.cl -d cypress --emit clover", 0);
    let [object, clover] =
        ["o", "clover"].map(|it| json(directory, &format!("inspect saxpy.cypress.{it}")));
    assert_eq!(
        (&object["format"], &clover["format"]),
        (&json!("elf"), &json!("clover"))
    );
    assert_eq!(object["kernels"], clover["kernels"]);
    assert_eq!(
        clover["kernels"][0]["arguments"][2],
        json!({"name": "a", "type": "float", "kind": "value", "offset": 44, "size": 4, "align": 4, "pointee_align": null})
    );
    let bytes = std::fs::read(directory.join("saxpy.cypress.clover")).unwrap();
    let code = &bytes[clover["sections"][0]["file_offset"].as_u64().unwrap() as usize..];
    assert!(code.starts_with(CompiledObject::parse(&bytes).unwrap().kernels()[0].code()));

    std::fs::write(directory.join("cut.clover"), &bytes[..bytes.len() / 2]).unwrap();
    assert!(
        command(directory, "inspect cut.clover", 1)
            .1
            .contains("truncated or damaged")
    );
}

#[test]
fn emitted_ir_compiles_to_the_same_launch() {
    for (name, chip) in [
        ("local-argument-and-array.cl", "cypress"),
        ("local-pointers.cl", "tahiti"),
        ("recursion.cl", "tahiti"),
    ] {
        let ir = build(&file(name), chip, options(), Emit::Ir)
            .unwrap()
            .into_bytes();
        let [first, second] =
            [file(name), Source::memory("k.ll", ir)].map(|it| binary(&it, chip, options()));
        let [first, second] = [&first, &second].map(|object| {
            let kernel = &object.kernels()[0];
            (
                kernel.layout().unwrap(),
                kernel.local_memory(),
                kernel.stack_size(),
            )
        });
        assert_eq!(first, second, "{name}");
    }
}

#[test]
fn one_refused_kernel_does_not_cost_the_others() {
    let source = "int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
        kernel void refused(global int *o) { *o = fib(o[1]); }
        kernel void inner(global int *o, int n) { *o = n; }
        kernel void outer(global int *o) { inner(o, 3); }
        kernel void other(constant int *c, global int *o) { *o = *c; }";
    let directory = directory("k.cl", source);
    let directory = directory.path();
    command(
        directory,
        "compile k.cl -d cypress --emit clover -o k.clover",
        1,
    );
    command(
        directory,
        "compile k.cl -d cypress --emit clover -o k.clover --kernel outer --kernel other",
        0,
    );
    let object =
        CompiledObject::parse(&std::fs::read(directory.join("k.clover")).unwrap()).unwrap();
    assert_eq!(
        object
            .kernels()
            .iter()
            .map(|it| it.name())
            .collect::<Vec<_>>(),
        ["outer", "other"]
    );
    assert_eq!(
        object.kernels()[1].layout().unwrap().arguments()[0].kind(),
        ArgumentKind::Constant
    );
    check_all(&[object]);
    let (_, errors) = command(directory, "check k.cl -d cypress --kernel fib", 1);
    assert!(
        errors.contains("no kernel `fib`") && errors.contains("refused, inner, outer, other"),
        "{errors}"
    );

    // Nor does a variable that only another kernel uses.
    let text = "global int n; kernel void counts(global int *o) { *o = n++; } kernel void plain(global int *o) { *o = 1; }";
    let source = with_options(cl(text), "-cl-std=CL2.0");
    assert_eq!(
        binary(&source, "bonaire", options().kernel("plain"))
            .kernels()
            .len(),
        1
    );
}

#[test]
fn what_is_not_for_clover_is_refused_as_a_binary_only() {
    for (ir, chip, reason) in [
        (
            "define amdgpu_vs void @v() { ret void }",
            "tahiti",
            "this is a shader",
        ),
        (
            "define amdgpu_kernel void @k() { ret void }",
            "rv770",
            "before Evergreen",
        ),
    ] {
        let source = Source::memory("k.ll", ir);
        assert!(
            build(&source, chip, crate::on_llvm(), Emit::Object)
                .unwrap()
                .diagnostics()
                .is_empty()
        );
        let error = build(&source, chip, options(), Emit::Clover).unwrap_err();
        assert!(
            error.causes().eq([Cause::Launch]) && error.to_string().contains(reason),
            "{error}"
        );
    }
}

#[test]
fn damaged_and_foreign_binaries_are_errors() {
    let object = binary(&file("local-pointers.cl"), "tahiti", options());
    let bytes = object.to_clover().unwrap();
    let elf_start = bytes.len() - 8 - object.elf().len();
    let parse = |change: &dyn Fn(&mut Vec<u8>)| {
        let mut changed = bytes.clone();
        change(&mut changed);
        CompiledObject::parse(&changed)
    };
    let is_damaged = |result| matches!(result, Err(InspectError::Damaged(_)));
    assert!((4..bytes.len()).all(|length| is_damaged(parse(&|it| it.truncate(length)))));
    assert!(is_damaged(parse(&|it| it.push(0))));
    assert_eq!(
        parse(&|it| it[elf_start] = b'B'),
        Err(InspectError::NoMachineCode)
    );
    assert_eq!(
        parse(&|it| it[elf_start + 18] = 62),
        Err(InspectError::ForeignMachine(62))
    );
    assert_eq!(
        CompiledObject::parse(b"kernel void k() {}"),
        Err(InspectError::NotElf)
    );

    // The description starts with its version, its counts of formats and of kernels, and the first
    // kernel's name.
    let description = bytes
        .windows(19)
        .rposition(|it| it == b"\x03\0\0\0\0\0\0\0\x02\0\0\0\x03\0\0\0two")
        .unwrap();
    assert_eq!(
        parse(&|it| it[description] = 9),
        Err(InspectError::LaterFormat(9))
    );
    assert!(is_damaged(parse(&|it| it[description + 8] = 3)));

    // No change to the table passes, and none elsewhere panics.
    for index in 0..bytes.len() {
        let result = parse(&|it| it[index] ^= 0x55);
        assert!(index >= elf_start || result.is_err(), "byte {index}");
        result.iter().for_each(|object| drop(object.to_clover()));
    }
}
