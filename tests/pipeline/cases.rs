//! Compiles at every optimisation level, for every chip, and the sample of piglit.

use radeon_target::codegen::OptLevel;
use radeon_target::inspect::CompiledObject;
use radeon_target::{Abilities, Chip};
use test_support::{outcome, piglit, snapshot, source};

use super::*;

#[test]
fn every_level_compiles_calls_and_built_ins() {
    let source = Source::file(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/data/cases/timing.cl"
    ));
    for level in ["1", "3", "s", "z"].map(|flag| OptLevel::from_flag(flag).unwrap()) {
        for device in ["cedar", "tahiti"] {
            assert_has(
                &text(build(
                    &source,
                    device,
                    options().opt_level(level),
                    Emit::Assembly,
                )),
                &["k:"],
            );
        }
    }
}

#[test]
fn piglit_gives_objects_for_every_chip_from_evergreen_on() {
    let wanted = [".scalar-arithmetic-int.cl", ".get-global-id.cl"];
    let programs = piglit::programs()
        .into_iter()
        .filter(|program| wanted.iter().any(|name| program.name.ends_with(name)));
    let sources: Vec<_> = programs.map(|program| source!(program)).collect();
    let chips: Vec<_> = Chip::all()
        .filter(|chip| chip.processor().abilities().contains(Abilities::MEMORY_OPS))
        .collect();
    let mut objects = 0;
    compiler(options()).compile_all(
        &sources,
        &chips
            .iter()
            .copied()
            .map(Subtarget::from)
            .collect::<Vec<_>>(),
        Emit::Object,
        |_, chip, result| {
            let bytes = result.unwrap().into_bytes();
            // `e_flags` follows three fields that are as wide as an address.
            let flags = if bytes[4] == 1 { bytes[36] } else { bytes[48] };
            assert_eq!(
                flags,
                chips[chip].processor().elf_machine(),
                "{}",
                chips[chip]
            );
            let object = CompiledObject::parse(&bytes).unwrap();
            assert!(!object.kernels().is_empty() && object.undefined_symbols().is_empty());
            objects += 1;
        },
    );
    assert_eq!(objects, 2 * 24);
}

/// The snapshot lists what is refused, and why. All the rest compiles.
#[test]
fn each_program_of_the_piglit_sample_has_its_outcome() {
    let mut programs = piglit::programs();
    programs.retain(|program| program.in_sample);
    let sources: Vec<_> = programs.iter().map(|it| source!(it)).collect();
    let devices = ["cypress", "tahiti"];
    let (mut refusals, mut results) = (std::collections::BTreeSet::new(), 0);
    compiler(options()).compile_all(
        &sources,
        &devices.map(subtarget),
        Emit::Object,
        |index, device, result| {
            let name = programs[index].test.file_name().unwrap().display();
            if let Err(error) = result {
                let causes = outcome(Some(error.causes()));
                refusals.insert(format!("{}\t{name}\t{causes}", devices[device]));
            }
            results += 1;
        },
    );
    assert_eq!(results, 2 * 261);
    snapshot::assert_rows("piglit-refusals", Toolchain::LINKED_LLVM.unwrap(), refusals);
}
