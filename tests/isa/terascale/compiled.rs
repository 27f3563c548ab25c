//! Whole programs: what the pipeline emits is sound, and agrees with llc.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::{env, fs};

use radeon_target::codegen::{
    Backend, BuildOptions, Cause, Compiler, Emit, Options, Output, Source,
};
use radeon_target::inspect::CompiledObject;
use radeon_target::isa::LineKind;
use radeon_target::machine_code::MachineCode;
use radeon_target::{Environment, Subtarget};
use test_support::piglit;
use test_support::source;

use super::{lines, llc, set_of};

fn compiler() -> Compiler {
    let options = Options::new().environment(&Environment::from_env().unwrap());
    Compiler::new(options.backend(Backend::Llvm))
        .worker(env!("CARGO_BIN_EXE_radeon-target-worker"), &[])
}

/// The object, in which every word must be an instruction and no rule broken.
fn sound_object(output: &Output, chip: &str, name: &str) -> CompiledObject {
    let object = CompiledObject::parse(output.object()).unwrap();
    for routine in MachineCode::of_object(&object, object.chip())
        .unwrap()
        .routines()
    {
        assert_eq!(routine.verify(), [], "{name} on {chip}");
    }
    for kernel in object.kernels() {
        let mut lines = lines(set_of(chip), kernel.code()).into_iter();
        let unknown = lines.find(|it| {
            it.kind == LineKind::Data && !it.text.starts_with(".zero")
                || it.text.contains("RESERVED")
        });
        assert!(unknown.is_none(), "{name} on {chip}: {unknown:?}");
    }
    object
}

/// Returns how many programs compiled. One that fails a check does not stop the others.
fn sweep(chip: &str, programs: &[(String, Source)]) -> usize {
    let (compiler, subtarget) = (compiler(), Subtarget::new(chip, "").unwrap());
    let (mut compiled, mut instructions, mut failed) = (0, 0, Vec::new());
    for (name, source) in programs {
        match compiler.compile(source, &subtarget, Emit::Bitcode) {
            Ok(output) => {
                let check = || {
                    sound_object(&output, chip, name);
                    llc::assert_agrees(chip, output.bytes())
                };
                match catch_unwind(AssertUnwindSafe(check)) {
                    Ok(count) => instructions += count,
                    Err(_) => failed.push(name),
                }
                compiled += 1;
            }
            Err(error) if error.causes().any(|it| it == Cause::Crash) => {
                println!("{name}: {error}")
            }
            Err(_) => {}
        }
    }
    println!(
        "{chip}: {compiled} of {} programs, {instructions} instructions",
        programs.len()
    );
    assert!(failed.is_empty(), "{failed:?}");
    compiled
}

fn piglit_programs() -> impl Iterator<Item = (String, Source)> {
    piglit::programs()
        .into_iter()
        .map(|it| (it.name.clone(), source!(it)))
}

#[test]
fn a_sample_of_piglit_is_sound_and_agrees_with_llc() {
    let wanted = [
        "float-tan-1.0",
        "atomic_cmpxchg-",
        "atomic_xchg-local",
        "uchar-rotate",
        "for-loop",
        "constant-load",
    ];
    let sample = piglit_programs().filter(|it| wanted.iter().any(|part| it.0.contains(part)));
    let sample: Vec<_> = sample.collect();
    for chip in ["cedar", "cypress", "barts", "cayman"] {
        assert!(sweep(chip, &sample) >= 6);
    }
}

/// `SWEEP_CHIPS` has the chips, with commas between. `SWEEP_LIST` may name a file of more programs:
/// on each line a path from that file's directory, a tab, and build options.
#[test]
#[ignore = "takes some minutes"]
fn all_of_piglit_is_sound_and_agrees_with_llc() {
    let mut programs: Vec<_> = piglit_programs().collect();
    if let Ok(list) = env::var("SWEEP_LIST") {
        for line in fs::read_to_string(&list).unwrap().lines() {
            let (path, options) = line.split_once('\t').unwrap();
            let source = Source::file(Path::new(&list).with_file_name(path));
            programs.push((
                path.into(),
                source.build_options(BuildOptions::parse(options).unwrap()),
            ));
        }
    }
    for chip in env::var("SWEEP_CHIPS")
        .unwrap_or("cypress,cayman".into())
        .split(',')
    {
        assert!(sweep(chip, &programs) > 400);
    }
}

fn sound_case(text: &str, chip: &str) -> CompiledObject {
    let (source, subtarget) = (
        Source::memory("k.cl", text),
        Subtarget::new(chip, "").unwrap(),
    );
    sound_object(
        &compiler()
            .compile(&source, &subtarget, Emit::Object)
            .unwrap(),
        chip,
        text,
    )
}

#[test]
fn the_pipeline_fixes_up_what_llvm_gets_wrong() {
    let atomics = "kernel void k(global int *p) { atomic_add(p, 3); atomic_cmpxchg(p + 1, 4, 5); }";
    for chip in ["cypress", "cayman"] {
        sound_case(include_str!("clause-overflow.cl"), chip);
        sound_case(include_str!("indexed-write.cl"), chip);
        sound_case(
            "kernel void k(global int *p) { *p = 1; barrier(CLK_LOCAL_MEM_FENCE); }",
            chip,
        );
        let object = sound_case(atomics, chip);
        let lines = lines(set_of(chip), object.kernels()[0].code());
        let operations = lines
            .iter()
            .filter_map(|it| it.text.strip_prefix("MEM_RAT ")?.split(' ').next());
        assert_eq!(Vec::from_iter(operations), ["ADD", "CMPXCHG_INT"]);
    }
}

#[test]
fn an_array_that_only_an_index_reaches_is_among_the_stated_registers() {
    let source = "kernel void k(global uint *o, uint n) {
        uint a[40], i = get_global_id(0);
        _Pragma(\"nounroll\") for (uint j = 0; j < 40; j++) a[j] = j * n;
        o[i] = a[i];
    }";
    // The array begins at R2.
    assert_eq!(sound_case(source, "cypress").kernels()[0].registers(), 42);
}
