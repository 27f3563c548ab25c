//! The kernels in `cases/`, which LLVM miscompiles: stock clang's object beside the pipeline's
//! from the same back end.

use radeon_target::codegen::{Backend, Emit, Options, Source};
use radeon_target::emulate::{Argument, Fault, Launch, RunError};
use radeon_target::inspect::CompiledObject;
use radeon_target::simulate::Simulator;

use crate::support::{compiler, compiler_with, subtarget};

/// What the cases need of a built-in library, for launches of one group.
const BUILT_INS: &str = r#"
#define get_local_id(d) __builtin_r600_read_tidig_x()
#define get_global_id(d) get_local_id(d)
#define barrier(flags) group_barrier()
#define atomic_add(p, v) __sync_fetch_and_add(p, v)
#define atomic_cmpxchg(p, old, new) __sync_val_compare_and_swap(p, old, new)
__attribute__((convergent)) void group_barrier(void) __asm("llvm.r600.group.barrier");
"#;

fn stock(chip: &str, source: &str) -> Vec<u8> {
    test_support::stock::object(chip, "cl", &format!("{BUILT_INS}{source}"))
}

fn ours(chip: &str, source: &str) -> Vec<u8> {
    let source = Source::memory("case.cl", source);
    let compiler = compiler_with(Options::new().backend(Backend::Llvm));
    let output = compiler.compile(&source, &subtarget(chip), Emit::Object);
    output.unwrap().bytes().to_vec()
}

/// The first buffer after the launch, or the fault.
fn run(chip: &str, object: &[u8], launch: &Launch) -> Result<Vec<u32>, Fault> {
    let object = CompiledObject::parse(object).unwrap();
    match Simulator::new().run_object(&object, &subtarget(chip), launch) {
        Ok(outputs) => Ok(outputs.buffer(0).unwrap()),
        Err(RunError::Fault { fault, .. }) => Err(fault),
        Err(other) => panic!("{other}"),
    }
}

/// Stock clang's outcome, and ours.
fn both(chip: &str, source: &str, launch: &Launch) -> [Result<Vec<u32>, Fault>; 2] {
    [stock, ours].map(|compile| run(chip, &compile(chip, source), launch))
}

fn launch(items: u32, buffers: &[&[u32]]) -> Launch {
    let launch = Launch::new(&[items]).group_size(&[items]);
    buffers
        .iter()
        .fold(launch, |launch, it| launch.argument(Argument::buffer(it)))
}

#[test]
fn stock_atomics_need_a_return_buffer() {
    let start = |kernel| launch(3, &[&[1; 6]]).kernel(kernel);
    let add = start("add").argument(Argument::scalar(2));
    let swap = start("swap")
        .argument(Argument::scalar(1))
        .argument(Argument::scalar(9));
    let byte = start("byte").argument(Argument::scalar(5i8));
    for chip in ["cypress", "cayman"] {
        let [stock, ours] = [stock, ours].map(|it| it(chip, include_str!("cases/atomics.cl")));
        for (launch, last) in [(&add, 7), (&swap, 9)] {
            let fault = run(chip, &stock, launch).unwrap_err().to_string();
            assert!(fault.contains("the return buffer of RAT 0"), "{fault}");
            assert_eq!(run(chip, &ours, launch), Ok(vec![1, 1, 1, 1, 1, last]));
        }
        assert_eq!(run(chip, &ours, &byte), Ok(vec![1, 1, 1, 1, 1, 5]));
        // Cayman's manual reserves the operation by which LLVM stores a byte.
        assert_eq!(run(chip, &stock, &byte).is_ok(), chip == "cypress");
    }
}

#[test]
fn a_wrapped_count_cuts_a_stock_clause_short() {
    let (source, launch) = (
        include_str!("../../isa/terascale/clause-overflow.cl"),
        launch(4, &[&[0; 4], &[5; 4]]),
    );
    let hash = |i: u32| (0..40).fold(5u32, |t, _| (t ^ i).wrapping_mul(16777619));
    let right = Ok(Vec::from_iter((0..4).map(hash)));
    let [stock, ours] = both("cayman", source, &launch);
    let fault = stock.unwrap_err().to_string();
    assert!(fault.contains("no end within its clause"), "{fault}");
    assert_eq!(ours, right);
    assert_eq!(both("cypress", source, &launch), [right.clone(), right]);
}

#[test]
fn a_stock_read_misses_the_indexed_write_beside_it() {
    let source = include_str!("../../isa/terascale/indexed-write.cl");
    let outcomes = both("cypress", source, &launch(4, &[&[0; 4], &[5; 40]]));
    assert_eq!(outcomes, [Ok(vec![5; 4]), Ok(vec![5, 5, 5, 1234])]);
}

#[test]
fn stock_code_loses_one_of_two_neighbouring_shorts() {
    let source = include_str!("cases/neighbouring-shorts.cl");
    let [stock, ours] = both("cypress", source, &launch(4, &[&[0; 4], &[5; 40]]));
    let lost = [Ok(vec![5, 5, 7, 5]), Ok(vec![5, 5, 5, 1])];
    assert!(lost.contains(&stock), "{stock:?}");
    assert_eq!(ours, Ok(vec![5, 5, 7, 1]));
}

#[test]
fn no_byte_of_a_private_vector_is_lost() {
    let object = ours("cypress", include_str!("cases/neighbouring-bytes.cl"));
    let outcome = run("cypress", &object, &launch(1, &[&[0], &[0x0201]]));
    assert_eq!(outcome, Ok(vec![0x02_0100]));
}

#[test]
fn stock_code_chooses_the_wrong_zero() {
    let source = include_str!("cases/signed-zero-max.cl");
    let outcomes = both("cypress", source, &launch(1, &[&[1], &[0; 2]]));
    assert_eq!(outcomes, [Ok(vec![1 << 31]), Ok(vec![0])]);
}

#[test]
fn stock_code_reads_a_store_back_through_the_cache() {
    let source = include_str!("cases/read-back.cl");
    let [stock, ours] = both("cypress", source, &launch(2, &[&[0; 2], &[0; 2]]));
    assert!(matches!(stock, Err(Fault::StaleRead(_))), "{stock:?}");
    assert_eq!(ours, Ok(vec![1, 1]));
}

#[test]
fn stock_code_looks_for_a_table_in_the_wrong_memory() {
    let object = stock("cypress", include_str!("cases/table-or-argument.cl"));
    let launch = launch(4, &[&[0; 4], &[7; 4]]).argument(Argument::scalar(4));
    assert_eq!(run("cypress", &object, &launch), Ok(vec![7; 4]));
    let launch = self::launch(4, &[&[0; 4], &[7; 4]]).argument(Argument::scalar(2));
    assert_ne!(run("cypress", &object, &launch), Ok(vec![7, 7, 30, 40]));
}

#[test]
fn one_wave_sums_in_lockstep_and_two_race() {
    let (source, launch) = (
        include_str!("cases/wavefront-lockstep.cl"),
        launch(64, &[&[1; 64]]),
    );
    let by_default = |chip| {
        let output = compiler().compile(
            &Source::memory("case.cl", source),
            &subtarget(chip),
            Emit::Object,
        );
        run(chip, output.unwrap().bytes(), &launch)
    };
    assert_eq!(
        ["cypress", "cayman"].map(|it| by_default(it).unwrap()[0]),
        [64; 2]
    );
    let narrow = by_default("cedar");
    assert!(matches!(narrow, Err(Fault::LocalRace { .. })), "{narrow:?}");
}

#[test]
fn a_patched_literal_changes_the_result() {
    let mut object = stock(
        "cayman",
        "kernel void k(global uint *p) { *p ^= 0x12345678; }",
    );
    let launch = launch(1, &[&[1]]);
    assert_eq!(run("cayman", &object, &launch), Ok(vec![0x12345679]));
    let literal = object
        .windows(4)
        .position(|it| it == 0x12345678u32.to_le_bytes());
    object[literal.unwrap() + 3] = 0x77;
    assert_eq!(run("cayman", &object, &launch), Ok(vec![0x77345679]));
}
