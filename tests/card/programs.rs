//! Compiled programs, executed from the submitted stream alone.

use radeon_target::Environment;
use radeon_target::abi::Need;
use radeon_target::card::CardEngine;
use radeon_target::codegen::{Compiler, Emit, Options, Source};
use radeon_target::emulate::piglit::{Status, TestFile, Tester};
use radeon_target::emulate::{Argument, Engine, Launch};
use radeon_target::inspect::CompiledObject;
use radeon_target::simulate::Simulator;
use test_support::piglit::programs;

use crate::CHIPS;
use crate::stand_in::StandIn;

fn compiler() -> Compiler {
    let options = Options::new().environment(&Environment::from_env().unwrap());
    Compiler::new(options).worker(env!("CARGO_BIN_EXE_radeon-target-worker"), &[])
}

/// It prints, draws tickets, reads what its group has written, and has a table and a large private array.
const ALL_NEEDS: &str = r#"
    constant int primes[] = {2, 3, 5, 7};
    kernel void k(global int *tickets, global int *out, local int *shared, int n) {
        int id = get_global_id(0) - get_global_offset(0), own[700];
        for (int i = 0; i < n; i++) own[(i * 97 + id) % 700] = i;
        shared[get_local_id(0)] = primes[id % 4];
        out[id] = id;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        int ticket = atomic_add(&tickets[id], 2);
        out[256 + id] = out[id ^ 127] + own[(97 * (n - 1) + id) % 700] + shared[1] + ticket;
        if (id == 5) printf("ticket %d\n", ticket);
    }"#;

#[test]
fn a_kernel_with_every_need_gives_the_hosts_results() {
    let compiler = compiler();
    let tickets = Vec::from_iter((0..256).map(|id| 1000 * id));
    let launch = Launch::new(&[256])
        .group_size(&[128])
        .global_offset(&[64])
        .argument(Argument::buffer(&tickets))
        .argument(Argument::buffer(&[0; 512]))
        .argument(Argument::local(512))
        .argument(Argument::scalar(9));
    let sums = (0..256).map(|id| (id ^ 127) + 8 + 3 + 1000 * id);
    let expected = Vec::from_iter((0..256).chain(sums));
    for card in CHIPS.map(StandIn::tested) {
        let source = Source::memory("k.cl", ALL_NEEDS);
        let output = compiler.compile(&source, &card.chip.into(), Emit::Object);
        let object = output.unwrap().describe().unwrap();
        for need in [Need::UncachedReads, Need::ReturnBuffer, Need::ScratchRing] {
            assert!(object.kernels()[0].needs().contains(&need));
        }
        let outputs = card.card().run_object(&object, &launch).unwrap();
        card.assert_content();
        assert_eq!(outputs.buffer::<i32>(1).as_ref(), Some(&expected));
        assert_eq!(outputs.printed(), b"ticket 5000\n");
    }
}

/// Each of every `stride`th program's cases must end as in the simulator. Returns how many pass.
fn run_piglit(chip: &str, first: usize, stride: usize) -> usize {
    let (compiler, mut passed) = (compiler(), 0);
    for program in programs().iter().skip(first).step_by(stride) {
        let (file, card) = (
            TestFile::read(&program.test).unwrap(),
            StandIn::tested(chip),
        );
        let run = |engine: &dyn Engine| {
            Tester::with_engine(engine)
                .run(&file, &card.chip.into())
                .unwrap()
        };
        let simulated = run(&Simulator::with_compiler(&compiler));
        let found = run(&CardEngine::with_compiler(card.card(), &compiler));
        let name = &program.name;
        assert_eq!(card.state().complaints, [""; 0], "{name} on {chip}");
        // A card finds no faults, so a case that the simulator fails may end in any way.
        for (found, simulated) in found.iter().zip(&simulated) {
            if simulated.outcome().status() != Status::Failed {
                assert_eq!(
                    found.outcome(),
                    simulated.outcome(),
                    "{name} on {chip}: {found:?}"
                );
                passed += usize::from(found.outcome().status() == Status::Passed);
            }
        }
    }
    println!("{chip}: {passed} cases pass");
    passed
}

macro_rules! piglit_on {
    ($($chip:ident from $first:literal),*) => {$(
        mod $chip {
            #[test]
            fn a_sample_of_piglit_ends_as_in_the_simulator() {
                assert!(super::run_piglit(stringify!($chip), $first, 37) > 50);
            }

            #[test]
            #[ignore = "takes many minutes, and needs a release build"]
            fn all_of_piglit_ends_as_in_the_simulator() {
                assert!(super::run_piglit(stringify!($chip), 0, 1) > 3600);
            }
        }
    )*};
}

piglit_on!(cedar from 9, cypress from 0, barts from 18, cayman from 27);

#[test]
fn compiled_code_numbers_the_return_buffer_by_the_wave_and_old_objects_by_the_launch() {
    let card = StandIn::failing("cypress", &["return_index"]);
    let source = Source::memory(
        "k.cl",
        "kernel void k(global int *n) { n[1] = atomic_inc(n); }",
    );
    let output = compiler().compile(&source, &card.chip.into(), Emit::Object);
    let launch = Launch::new(&[1]).argument(Argument::buffer(&[4, 0]));
    let outputs = card
        .card()
        .run_object(&output.unwrap().describe().unwrap(), &launch);
    assert_eq!(outputs.unwrap().buffer(0), Some(vec![5, 4]));

    let stored = std::fs::read(test_support::path("tests/data/stored/print.cypress.v2.o"));
    let old = CompiledObject::parse(&stored.unwrap()).unwrap();
    let launch = Launch::new(&[1])
        .kernel("print")
        .argument(Argument::scalar(3))
        .argument(Argument::scalar(1.5f32));
    let refusal = card.card().run_object(&old, &launch).unwrap_err();
    test_support::assert_has(&refusal.to_string(), &["`return_index`"]);
    let outputs = StandIn::tested("cypress").card().run_object(&old, &launch);
    assert_eq!(outputs.unwrap().printed(), b"got 3 and 1.50\n");
}
