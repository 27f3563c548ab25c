//! Kernels that stock LLVM compiles to something that Mesa refuses, or launches wrongly.

use std::process::Command;

use radeon_target::abi::{ArgumentKind, EntryValue, NdRange, Need};
use radeon_target::codegen::{Cause, Emit, OptLevel, Severity};
use radeon_target::emulate::{Argument, Launch as EmulatedLaunch};
use radeon_target::flags::BuildFlags;
use radeon_target::inspect::CompiledObject;
use radeon_target::{Environment, Isa, Subtarget, Toolchain};

use crate::launch::{Launch, View, check_all};
use crate::rig::{HostArgument, Mesa, Script, chips, hex};
use crate::signatures::words_read;
use crate::{
    binary, build, card, cl, command, compiler, file, json, listing, on_llvm, options, path,
    with_options,
};

#[test]
fn mesa_launches_each_kernel_that_has_a_workaround() {
    for chip in chips() {
        let mut sources = Vec::from(
            [
                "function-first.cl",
                "local-argument-and-array.cl",
                "local-pointers.cl",
                "private-array-in-local-memory.cl",
                "relocatable-tables.cl",
                "required-group.cl",
                "stock-clang-flags.cl",
                "table-of-pointers.cl",
                "variable-dimension.cl",
            ]
            .map(file),
        );
        sources
            .extend(["-cl-opt-disable", "-g"].map(|it| with_options(file("unoptimised.cl"), it)));
        if chip.isa() == Isa::Gcn {
            sources.push(file("recursion.cl"));
            sources.push(with_options(
                file("function-first.cl"),
                "-g -cl-opt-disable",
            ));
            sources.push(cl(
                "kernel void k(global int *o) { if (o[0]) __builtin_trap(); o[1] = 1; }",
            ));
        }
        let also_llvm = (chip.isa() == Isa::Gcn).then(on_llvm);
        for options in [options()].into_iter().chain(also_llvm) {
            let build = |source| binary(source, chip.name(), options.clone());
            check_all(&Vec::from_iter(sources.iter().map(build)));
        }
    }
}

#[test]
fn what_clover_lacks_is_a_warning_a_stated_need_and_a_refusal() {
    for options in [options, on_llvm] {
        let hidden = "kernel void k(global int *o) { *o = __builtin_amdgcn_workgroup_size_x(); }";
        let number = "kernel void k(global long *o) { *o = (long)__builtin_amdgcn_queue_ptr(); }";
        for (source, need) in [
            (file("generic-pointer.cl"), Need::Apertures),
            (file("global-variable.cl"), Need::WritableData),
            (cl(hidden), Need::HiddenArguments),
            (cl(number), Need::Queue),
        ] {
            let source = with_options(source, "-cl-std=CL2.0");
            let output = build(&source, "bonaire", options(), Emit::Object).unwrap();
            let said: Vec<_> = output
                .diagnostics()
                .iter()
                .filter(|it| it.cause() != Cause::Backend)
                .map(|it| (it.severity(), it.cause(), it.kernel()))
                .collect();
            assert_eq!(
                said,
                [(Severity::Warning, Cause::Launch, Some("k"))],
                "{need:?}"
            );
            let object = output.describe().unwrap();
            assert_eq!(object.kernels()[0].needs()[0], need);
            assert_eq!(object.to_clover().unwrap_err().need(), Some(need));
            let error = build(&source, "bonaire", options(), Emit::Clover).unwrap_err();
            assert_eq!(error.causes().collect::<Vec<_>>(), [Cause::Launch]);
        }
    }
}

#[test]
fn a_generic_pointer_that_can_be_traced_needs_nothing() {
    for options in [options, on_llvm] {
        let source = "__attribute__((noinline)) int get(int *p, int i) { return p[i]; }
        kernel void k(global int *o, local int *l) { int own[2] = {o[2], o[3]}; *o = get(l, 1) + get(own, o[1]); }";
        for level in [OptLevel::O0, OptLevel::O2] {
            let source = with_options(cl(source), "-cl-std=CL2.0");
            assert!(!listing(&source, "bonaire", options().opt_level(level)).contains("flat_load"));
            check_all(&[binary(&source, "bonaire", options().opt_level(level))]);
        }
    }
}

#[test]
fn local_arguments_lie_past_the_kernels_own_arrays() {
    let odd = cl("kernel void k(global int *o, local float4 *arg) {
        local char own[5]; own[o[0]] = 1; arg[o[1]] = 2; barrier(CLK_LOCAL_MEM_FENCE); *o = own[o[2]] + arg[o[3]].x; }");
    for (source, base) in [(file("local-argument-and-array.cl"), 256), (odd, 16)] {
        for (chip, added) in [
            ("cypress", format!("{base}(")),
            ("bonaire", format!("offset:{base}")),
        ] {
            assert_eq!(
                binary(&source, chip, options()).kernels()[0].local_memory(),
                base
            );
            let shown = build(
                &source,
                chip,
                on_llvm().print_after("shift-locals"),
                Emit::Assembly,
            )
            .unwrap();
            let ir = shown.diagnostics()[0].message();
            assert!(
                ir.contains(&format!(
                    "getelementptr i8, ptr addrspace(3) %1, i32 {base}"
                )),
                "{ir}"
            );
            assert!(
                str::from_utf8(shown.bytes()).unwrap().contains(&added),
                "{chip} {base}"
            );
        }
    }
    let passed = command(
        &path(""),
        "test local-argument-and-array.cl -d cypress --engine machine",
        0,
    )
    .0;
    assert!(String::from_utf8(passed).unwrap().contains("1 passed"));
}

#[test]
fn local_pointers_are_read_at_clovers_offsets() {
    for options in [options, on_llvm] {
        let source = file("local-pointers.cl");
        let object = binary(&source, "tahiti", options());
        for (kernel, offsets) in [("two", [0, 8, 16]), ("after_int", [0, 8, 16])] {
            let arguments = object
                .kernel(kernel)
                .unwrap()
                .layout()
                .unwrap()
                .arguments()
                .iter();
            assert_eq!(arguments.map(|it| it.offset()).collect::<Vec<_>>(), offsets);
            let read = words_read(&object, kernel);
            assert!(
                offsets.iter().all(|offset| read.contains(offset)),
                "{kernel}: {read:?}"
            );
        }
    }
}

#[test]
fn a_test_for_null_is_refused_where_the_first_buffer_is_at_0() {
    let tests = cl("kernel void k(global int *o, constant int *maybe) { if (maybe) *o = *maybe; }");
    let compares = |value| {
        cl(&format!(
            "kernel void k(global int *o, global int *p) {{ *o = {value}; }}"
        ))
    };
    for (source, chip, is_refused) in [
        (&file("null-pointer.cl"), "cypress", true),
        (&tests, "cayman", true),
        (&tests, "tahiti", false),
        (&compares("o == p"), "cypress", true),
        (&compares("(o == p) + *p"), "cypress", false),
        (&compares("(size_t)p & 15"), "cypress", false),
    ] {
        let error = build(source, chip, options(), Emit::Clover).err();
        let names_it = error.map(|it| it.to_string().contains("told from null by its address at "));
        assert_eq!(names_it, is_refused.then_some(true), "{chip}");
    }

    // Mesa does pass 0 for both.
    let plain =
        "kernel void null(global int *first, global int *none, global int *o) { *o = *first; }";
    let object = binary(&cl(plain), "cypress", options());
    let (kernel, mut script) = (&object.kernels()[0], Script::new());
    let arguments = [
        HostArgument::Buffer(vec![1; 4]),
        HostArgument::Null,
        HostArgument::Buffer(vec![2; 8]),
    ];
    script.build("binary", &object.to_clover().unwrap());
    script.launch("null", &arguments, &Launch::plain(&object, kernel).range);
    let mut pointers = Vec::new();
    script.run(Mesa::newest(object.chip()), |dispatch, memory| {
        let buffer = View::new(&object, kernel, dispatch, memory)
            .arguments()
            .unwrap();
        pointers.extend([36, 40].map(|offset| memory.number(buffer + offset, 4)));
    });
    assert_eq!(pointers, [0, 0]);
}

#[test]
fn each_work_item_has_its_own_private_array() {
    for options in [options, on_llvm] {
        let source = file("private-array-in-local-memory.cl");
        let object = binary(&source, "tahiti", options());
        assert_eq!(object.kernels()[0].local_memory(), 0);
        assert!(!listing(&source, "tahiti", options()).contains("ds_write"));
        // An array that fits in registers still goes there.
        let plain = cl(
            "kernel void k(global int *o) { int t[4] = {o[0], o[1], o[2], o[3]}; t[o[4]] = 1; *o = t[o[5]]; }",
        );
        assert_eq!(
            binary(&plain, "tahiti", options()).kernels()[0].scratch(),
            0
        );
    }
}

#[test]
fn llvms_unoptimised_code_finds_its_arguments() {
    for chip in ["tahiti", "bonaire"] {
        let object = binary(
            &file("unoptimised.cl"),
            chip,
            on_llvm().opt_level(OptLevel::O0),
        );
        let registers = object.kernels()[0].entry_registers();
        let arguments = registers
            .iter()
            .find(|it| it.value() == EntryValue::Arguments)
            .unwrap();
        assert!(arguments.is_set() && arguments.to_string() == "s[6:7]");
    }
}

#[test]
fn past_the_third_dimension_ids_are_0_and_sizes_1() {
    let source = cl("kernel void k(global uint *o, uint d) {
        if (get_global_id(0) != 12 || get_global_id(1) != 25) return;
        o[0] = get_global_id(d); o[1] = get_local_id(d); o[2] = get_group_id(d); o[3] = get_global_offset(d);
        o[4] = get_global_size(d); o[5] = get_local_size(d); o[6] = get_num_groups(d); o[7] = get_global_size(9); }");
    let past = [0, 0, 0, 0, 1, 1, 1, 1];
    let expected = [
        (0, [12, 0, 1, 10, 4, 2, 2, 1]),
        (1, [25, 2, 1, 20, 9, 3, 3, 1]),
        (3, past),
        (u32::MAX, past),
    ];

    // Mesa launches the machine code, with the simulator as its card.
    let range = NdRange::new(&[4, 9], &[2, 3]).unwrap();
    let range = range.with_offset(&[10, 20]).unwrap();
    for chip in chips() {
        let mut script = Script::new();
        let object = binary(&source, chip.name(), options());
        script.build("binary", &object.to_clover().unwrap());
        for (dimension, _) in expected {
            let out = HostArgument::Buffer(vec![9; 32]);
            let dimension = HostArgument::Value(dimension.to_le_bytes().into());
            script.launch("k", &[out, dimension], &range);
            script.say("read");
        }
        let buffers = expected.map(|(_, values)| hex(&values.map(u32::to_le_bytes).concat()));
        for mesa in Mesa::each(chip) {
            let printed = script.run(mesa, |dispatch, memory| {
                card::execute(chip, dispatch, memory)
            });
            assert_eq!(Vec::from_iter(printed.lines()), buffers, "{mesa}");
        }
    }

    // The IR engine fills in the same values by itself.
    let launches = expected.map(|(dimension, _)| {
        let launch = EmulatedLaunch::new(&[4, 9])
            .group_size(&[2, 3])
            .global_offset(&[10, 20]);
        launch
            .argument(Argument::buffer(&[9u32; 8]))
            .argument(Argument::scalar(dimension))
    });
    for chip in ["cypress", "tahiti"] {
        let runs = compiler(options())
            .run(&source, &chip.parse().unwrap(), launches.to_vec())
            .unwrap();
        for (result, (dimension, values)) in runs.into_results().into_iter().zip(expected) {
            assert_eq!(
                result.unwrap().buffer::<u32>(0).unwrap(),
                values,
                "{chip} {dimension}"
            );
        }
    }
}

#[test]
fn flags_warns_of_what_stock_clang_gets_wrong() {
    let directory = path("");
    let (flags, errors) = command(&directory, "flags -d tahiti --format clang", 0);
    let report = json(&directory, "flags -d tahiti");
    let toolchain = Toolchain::discover(&Environment::from_env().unwrap());
    let library = BuildFlags::new(&[Subtarget::new("tahiti", "").unwrap()], &toolchain);
    let errata = library.devices()[0].errata();
    assert!(errata.iter().any(|it| it.name() == "local_arguments"));
    assert!(
        !errata
            .iter()
            .any(|it| it.name() == "atomic_address" || it.name() == "min_max_chains")
    );
    for (index, erratum) in errata.iter().enumerate() {
        assert!(errors.contains(erratum.description()), "{errors}");
        assert_eq!(
            report["devices"][0]["errata"][index]["name"],
            erratum.name()
        );
        assert!(
            report["warnings"][index]
                .as_str()
                .unwrap()
                .contains(erratum.name())
        );
    }

    // Both take a launch's sizes from the dispatch packet.
    let (clang, flags) = (library.clang().unwrap(), String::from_utf8(flags).unwrap());
    let script = format!("{clang} {} -c stock-clang-flags.cl -o -", flags.trim());
    let stock = Command::new("sh")
        .args(["-c", &script])
        .current_dir(directory)
        .output()
        .unwrap();
    let ours = binary(&file("stock-clang-flags.cl"), "tahiti", options());
    let reads_packet = |object: &CompiledObject| {
        (object.kernels()[0].entry_registers().iter())
            .any(|it| it.value() == EntryValue::DispatchPacket)
    };
    assert!(reads_packet(&ours));
    let stock = CompiledObject::parse(&stock.stdout).unwrap();
    assert!(reads_packet(&stock));
}

#[test]
fn images_and_samplers_are_passed_as_buffers_and_words() {
    let source = cl(
        "typedef sampler_t S; kernel void k(S s, int n, read_only image2d_t i, sampler_t t, global int *o) { *o = n; }",
    );
    for (chip, offsets) in [
        ("cypress", [36, 40, 44, 48, 52]),
        ("tahiti", [0, 4, 8, 16, 24]),
    ] {
        use ArgumentKind::*;
        let object = binary(&source, chip, options());
        let found = object.kernels()[0]
            .layout()
            .unwrap()
            .arguments()
            .iter()
            .map(|it| (it.kind(), it.offset()));
        assert!(
            found.eq([Sampler, Value, Image, Sampler, Global]
                .into_iter()
                .zip(offsets)),
            "{object:#?}"
        );
        let read = words_read(&object, "k");
        assert!(
            read.contains(&offsets[1]) && read.contains(&offsets[4]),
            "{read:?}"
        );
        check_all(&[object]);
    }
}
