//! The processor time from the prepared IR of each real program to its verified object.

use radeon_target::Subtarget;
use radeon_target::codegen::Backend;
use test_support::work::{in_parallel, mean_ratio};

use crate::Request;
use crate::prepared::PreparedIr;

const TURNS: usize = 3;

pub fn compare(request: &Request, subtarget: &Subtarget) -> Vec<String> {
    let (chip, programs) = (subtarget.chip().unwrap(), request.programs());
    let results = in_parallel(&programs, |it| seconds(request, it, subtarget));
    println!("\n| {chip} | direct, ms | LLVM, ms | times as fast |\n|---|--:|--:|--:|");
    let print = |name: &str, seconds: [f64; 2]| {
        let [ours, theirs] = seconds.map(|it| 1000.0 * it);
        println!(
            "| {name} | {ours:.1} | {theirs:.1} | {:.1} |",
            theirs / ours
        );
    };
    let (mut all, mut failures) = (Vec::new(), Vec::new());
    for (program, result) in programs.iter().zip(results) {
        match result {
            Ok(seconds) => {
                print(program, seconds);
                all.push(seconds);
            }
            Err(error) => failures.push(format!("{program}: {error}")),
        }
    }
    print(
        "sum",
        [0, 1].map(|side| all.iter().map(|it| it[side]).sum()),
    );
    let (count, mean) = (all.len(), 1.0 / mean_ratio(all));
    println!("| geometric mean of {count} programs | | | {mean:.1} |");
    failures
}

/// The least of some turns, for the direct back end and for LLVM's.
fn seconds(request: &Request, program: &str, subtarget: &Subtarget) -> Result<[f64; 2], String> {
    let prepare = |backend| PreparedIr::of_program(request, program, subtarget, backend);
    let sides = [prepare(Backend::Direct)?, prepare(Backend::Llvm)?];
    let mut least = [f64::INFINITY; 2];
    for side in [0, 1].repeat(TURNS) {
        least[side] = least[side].min(sides[side].generate()?.seconds);
    }
    Ok(least)
}
