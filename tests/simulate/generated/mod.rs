//! The kernel fuzzer: seeded kernels run as machine code, and the host computes the right results.
//! `scripts/fuzz-kernels` runs any number of them.
//!
//! - `syntax`, `build`, `random`: the syntax tree, its constructors and the generator.
//! - `print`, `host`: the tree as OpenCL C, and its interpreter.
//! - `case`: a kernel with its inputs and expected results.
//! - `campaign`, `tally`, `reproducer`: run many cases, count outcomes, and save each failure.

mod build;
mod campaign;
mod case;
mod host;
mod print;
mod random;
mod reproducer;
mod syntax;
mod tally;

use std::ops::Range;

use radeon_target::codegen::{Backend, Options};

use crate::support::{assert_has, command, directory};
use campaign::{Campaign, Engine};
use case::Case;
use random::{KINDS, Kind};

/// Seeds among which each kind occurs.
const SAMPLE: Range<u64> = 0..96;

#[track_caller]
fn assert_all_pass(campaign: Campaign, seeds: Range<u64>) {
    let tally = campaign.run(seeds);
    println!("{tally}");
    assert_eq!(tally.seeds.failed, 0);
}

fn seed_of(kind: Kind) -> u64 {
    (0..)
        .find(|&seed| random::profile(seed).kinds == [kind])
        .unwrap()
}

#[test]
fn the_sample_has_every_kind() {
    for (kind, _) in KINDS {
        assert!(
            SAMPLE
                .into_iter()
                .any(|seed| random::profile(seed).has(kind)),
            "{kind:?}"
        );
    }
}

/// This checks the generator against LLVM's back end for the host.
#[test]
fn a_sample_is_right_as_ir() {
    assert_all_pass(
        Campaign::new(Engine::Ir, Options::new(), &["tahiti"], &["2"]),
        SAMPLE,
    );
}

#[test]
fn a_sample_is_right_on_gcn() {
    assert_all_pass(
        Campaign::new(
            Engine::Machine,
            Options::new(),
            &["tahiti", "bonaire"],
            &["0", "2"],
        ),
        SAMPLE,
    );
}

#[test]
fn a_sample_is_right_with_llvms_back_end_for_gcn() {
    let options = || Options::new().backend(Backend::Llvm);
    for (device, level) in [("tahiti", "2"), ("bonaire", "0")] {
        assert_all_pass(
            Campaign::new(Engine::Machine, options(), &[device], &[level]),
            SAMPLE,
        );
    }
}

#[test]
fn a_sample_is_right_on_terascale() {
    assert_all_pass(
        Campaign::new(
            Engine::Machine,
            Options::new(),
            &["cedar", "cayman"],
            &["2"],
        ),
        SAMPLE,
    );
    assert_all_pass(
        Campaign::new(Engine::Machine, Options::new(), &["cypress"], &["0"]),
        SAMPLE,
    );
}

/// LLVM's back end runs out of scalar registers here, and loads some arguments twice.
#[test]
fn arguments_are_right_when_loaded_again() {
    assert_all_pass(
        Campaign::new(
            Engine::Machine,
            Options::new().backend(Backend::Llvm),
            &["bonaire"],
            &["0"],
        ),
        9683..9684,
    );
}

#[test]
fn a_reproducer_is_a_test_file() {
    for kind in [Kind::NegativeOffset, Kind::FloatEdges, Kind::Sharing] {
        let case = Case::new(seed_of(kind));
        let file = reproducer::header(&case, "2") + &print::program([&case.kernel]);
        let output = command(
            directory(&[("k.cl", &file)]).path(),
            "test k.cl -d cypress",
            0,
        );
        assert_has(&output, &["1 passed, 0 failed, 0 skipped"]);
    }
}

#[test]
fn a_reproducer_has_a_command_where_a_test_file_cannot_state_the_arguments() {
    for kind in [Kind::StructArgument, Kind::Overlap] {
        let case = Case::new(seed_of(kind));
        let header = reproducer::header(&case, "2");
        let (line, results) = header.split_once("The right results:").unwrap();
        let arguments = line
            .split_once("radeon-target")
            .unwrap()
            .1
            .replace('\'', "");
        let arguments = arguments
            .replace("\"$FILE\"", "k.cl")
            .replace("\"$DEVICE\"", "tahiti");
        let file = header.clone() + &print::program([&case.kernel]);
        let output = command(directory(&[("k.cl", &file)]).path(), &arguments, 0);
        assert_has(
            &output,
            &Vec::from_iter(results.trim_end_matches("*/\n").trim().lines()),
        );
    }
}

#[test]
#[ignore = "scripts/fuzz-kernels runs it"]
fn any_number() {
    let setting = |name: &str| {
        let name = format!("FUZZ_KERNELS_{name}");
        std::env::var(&name).unwrap_or_else(|_| panic!("scripts/fuzz-kernels sets {name}"))
    };
    let [first, count] = ["FIRST", "COUNT"].map(|name| setting(name).parse::<u64>().unwrap());
    let [devices, levels] = ["DEVICES", "LEVELS"].map(setting);
    let [devices, levels] = [&devices, &levels].map(|list| Vec::from_iter(list.split(':')));
    let (engine, options) = match &*setting("BACKEND") {
        "default" => (Engine::Machine, Options::new()),
        "direct" => (Engine::Machine, Options::new().backend(Backend::Direct)),
        "llvm" => (Engine::Machine, Options::new().backend(Backend::Llvm)),
        "ir" => (Engine::Ir, Options::new()),
        other => panic!("there is no back end `{other}`; give default, direct, llvm or ir"),
    };
    assert_all_pass(
        Campaign::new(engine, options, &devices, &levels),
        first..first + count,
    );
}
