//! Sections, symbols and relocations: each must be as Mesa's loaders expect it.

use std::process::Command;

use radeon_target::codegen::{Emit, OptLevel, Source};

use crate::launch::check_all;
use crate::{binary, build, cl, file, listing, on_llvm, options, with_options};

#[test]
fn a_kernel_comes_first() {
    for options in [options, on_llvm] {
        let object = binary(&file("function-first.cl"), "tahiti", options());
        let (kernel, sections) = (&object.kernels()[0], object.sections());
        assert_eq!(sections[kernel.section()].name(), ".text");
        assert!(
            sections[kernel.section()]
                .bytes()
                .starts_with(kernel.header().unwrap())
        );
        assert_eq!(object.functions(), ["f"]);
    }
}

#[test]
fn relocatable_tables_do_not_become_a_clover_binary() {
    let (source, options) = (file("relocatable-tables.cl"), on_llvm().relocatable(true));
    let error = build(&source, "cypress", options.clone(), Emit::Clover).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("every global symbol as a kernel, and `A` is not one"),
        "{error}"
    );
    let output = build(&source, "cypress", options, Emit::Object).unwrap();
    assert!(output.diagnostics().is_empty() && output.describe().unwrap().to_clover().is_err());
}

#[test]
fn tables_of_pointers_lie_in_memory_that_is_loaded() {
    for (chip, names) in [
        ("cypress", &[".text"][..]),
        ("tahiti", &[".text", ".rodata"]),
    ] {
        let object = binary(&file("table-of-pointers.cl"), chip, options());
        assert_eq!(
            object
                .sections()
                .iter()
                .map(|it| it.name())
                .collect::<Vec<_>>(),
            names
        );
    }
    // Nothing relocates on TeraScale, so the table must hold the others' offsets as it is.
    let object = binary(&file("table-of-pointers.cl"), "cypress", on_llvm());
    let text = &object.sections()[0];
    let word = |at: usize| u32::from_le_bytes(*text.bytes()[at..].first_chunk().unwrap()) as usize;
    let code_end = object.kernels()[0].code().len();
    let in_table = text
        .relocations()
        .iter()
        .map(|it| it.offset() as usize)
        .filter(|&at| at >= code_end);
    assert_eq!(
        in_table
            .map(|at| [word(word(at)), word(word(at) + 4)])
            .collect::<Vec<_>>(),
        [[1, 2], [5, 6]]
    );
}

#[test]
fn debug_data_is_still_sound_without_its_relocations() {
    for options in [options, on_llvm] {
        let source = with_options(file("function-first.cl"), "-g");
        let object = binary(&source, "tahiti", options());
        let saved = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&saved, object.elf()).unwrap();
        let line_at = |address: u64| {
            let mut dump = Command::new("llvm-dwarfdump-22");
            let output = dump
                .arg(format!("--lookup={address}"))
                .arg(saved.path())
                .output()
                .unwrap();
            let text = String::from_utf8(output.stdout).unwrap();
            text.split_once("Line info: ")
                .map(|(_, it)| it.split(", ").nth(1).unwrap().to_owned())
        };
        let (kernel, sections) = (&object.kernels()[0], object.sections());
        let function = match sections {
            [first, second, ..] => first.size().next_multiple_of(second.align()),
            _ => object.function_code()[0].entry_offset(),
        };
        assert_eq!(
            line_at(kernel.entry_offset() + kernel.code_size() - 4).unwrap(),
            "line 3"
        );
        assert_eq!(line_at(function).unwrap(), "line 2");
    }
}

#[test]
fn unusual_ir_still_loads() {
    let source = Source::memory(
        "k.ll",
        r#"@unused = addrspace(1) constant i32 1
        @llvm.used = appending addrspace(1) global [1 x ptr] [ptr @kept], section "llvm.metadata"
        define internal void @kept() { ret void }
        @table = addrspace(4) constant [2 x i32] [i32 1, i32 2], section ".own"
        define weak amdgpu_kernel void @weak(ptr addrspace(1) %o, i32 %i) section ".elsewhere" {
          %p = getelementptr i32, ptr addrspace(4) @table, i32 %i
          %x = load i32, ptr addrspace(4) %p
          store i32 %x, ptr addrspace(1) %o
          ret void }
        define amdgpu_kernel void @0(i1 %flag, { i8, i64 } %pair, ptr addrspace(3) %l) { ret void }
        define amdgpu_kernel void @"\01bare"() { ret void }"#,
    );
    for (chip, options) in [
        ("cypress", options()),
        ("tahiti", options()),
        ("tahiti", on_llvm()),
    ] {
        let object = binary(&source, chip, options.opt_level(OptLevel::O0));
        assert_eq!(object.kernels().len(), 3);
        assert_eq!(
            object.kernel("weak").unwrap().layout().unwrap().arguments()[1].name(),
            "i"
        );
        check_all(&[object]);
    }
}

#[test]
fn tables_of_odd_sizes_load() {
    let source = cl(
        r#"constant uchar odd[3] = {1, 2, 3}; constant int even[2] = {40, 50};
        constant char *constant names[2] = {"ab", "cdef"};
        kernel void k(global int *o) { *o = odd[o[1]] + even[o[2]] + names[o[3]][o[4]]; }"#,
    );
    let objects =
        [OptLevel::O0, OptLevel::O2].map(|it| binary(&source, "cypress", options().opt_level(it)));
    let has = |bytes: &[u8]| {
        objects[0].sections()[0]
            .bytes()
            .windows(bytes.len())
            .any(|it| it == bytes)
    };
    assert!(has(&[1, 2, 3, 0]) && has(b"cdef\0\0\0\0"));
    check_all(&objects);
}

#[test]
fn a_kernel_with_no_defined_path_still_ends() {
    for options in [options, on_llvm] {
        let source = cl("kernel void k(global int *o) { __builtin_unreachable(); }");
        for level in [OptLevel::O0, OptLevel::O2] {
            assert!(listing(&source, "tahiti", options().opt_level(level)).contains("s_endpgm"));
        }
    }
}

#[test]
fn local_memory_that_a_loader_must_place_is_not_for_clover() {
    let source = Source::memory(
        "k.ll",
        "@shared = external addrspace(3) global [0 x i32]
        define amdgpu_kernel void @k() { store volatile i32 1, ptr addrspace(3) @shared
          ret void }",
    );
    let output = build(&source, "tahiti", on_llvm(), Emit::Object).unwrap();
    assert!(
        output.diagnostics()[0]
            .message()
            .contains("gives `shared` no address")
    );
    assert!(build(&source, "tahiti", options(), Emit::Clover).is_err());
}
