//! One small program for each way in which stock LLVM fails, and a sample of piglit.

use radeon_target::codegen::{BuildOptions, OptLevel};
use radeon_target::inspect::CompiledObject;
use radeon_target::{Abilities, Chip};

use super::*;

/// What only LLVM 22 can emit for GCN.
const GCN_ON_LLVM_19: [(&str, &str); 2] = [
    ("atomic-subword-local.ll", "unsupported"),
    ("dynamic-alloca.ll", "dynamic_array"),
];

fn outcome(result: &Result<Output, Error>) -> String {
    let Err(error) = result else {
        return "ok".into();
    };
    let mut causes: Vec<_> = error
        .causes()
        .map(|cause| {
            serde_json::to_value(cause)
                .unwrap()
                .as_str()
                .unwrap()
                .to_owned()
        })
        .collect();
    causes.sort();
    causes.dedup();
    causes.join(",")
}

fn every_case_has_its_outcome(level: OptLevel) {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/cases");
    let mut rows = include_str!("../data/cases/outcomes.tsv")
        .lines()
        .map(|line| line.split('\t').collect::<Vec<_>>());
    let devices: Vec<_> = rows.next().unwrap()[2..]
        .iter()
        .map(|device| subtarget(device))
        .collect();
    let rows: Vec<_> = rows.collect();
    assert_eq!(rows.len() + 1, listing(&cases).len(), "a case has no row");
    let source = |row: &Vec<&str>| {
        Source::file(cases.join(row[0])).build_options(BuildOptions::parse(row[1]).unwrap())
    };
    let mut wrong = Vec::new();
    compiler(options().opt_level(level)).compile_all(
        &rows.iter().map(source).collect::<Vec<_>>(),
        &devices,
        Emit::Object,
        |row, device, result| {
            let is_gcn = devices[device].chip().unwrap().isa() == radeon_target::Isa::Gcn;
            let on_19 = GCN_ON_LLVM_19
                .iter()
                .find(|(file, _)| cfg!(feature = "llvm19-1") && is_gcn && *file == rows[row][0]);
            if outcome(&result) != on_19.map_or(rows[row][device + 2], |(_, outcome)| outcome) {
                wrong.push(format!(
                    "{} on {}: {}",
                    rows[row][0],
                    devices[device].device_name(),
                    result.err().map_or("ok".into(), |error| error.to_string())
                ));
            }
        },
    );
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn optimised() {
    every_case_has_its_outcome(OptLevel::O2);
}

#[test]
fn unoptimised() {
    every_case_has_its_outcome(OptLevel::O0);
}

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
    let sources: Vec<_> = programs.map(|program| program.to_source()).collect();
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
    assert_eq!(objects, 2 * 23);
}

/// The pinned file lists what is refused, and why. All the rest compiles.
#[test]
fn each_program_of_the_piglit_sample_has_its_outcome() {
    let mut programs = piglit::programs();
    programs.retain(|program| program.in_sample);
    let sources: Vec<_> = programs.iter().map(piglit::Program::to_source).collect();
    let devices = ["cypress", "tahiti"];
    let (mut refusals, mut results) = (std::collections::BTreeSet::new(), 0);
    compiler(options()).compile_all(
        &sources,
        &devices.map(subtarget),
        Emit::Object,
        |index, device, result| {
            let name = programs[index].test.file_name().unwrap().display();
            refusals.extend(
                result
                    .is_err()
                    .then(|| format!("{}\t{name}\t{}", devices[device], outcome(&result))),
            );
            results += 1;
        },
    );
    assert_eq!(results, 2 * 261);
    pinned::assert_pinned("piglit-refusals", refusals);
}
