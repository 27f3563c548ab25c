//! What only GCN has. Each kernel is `k`, takes a buffer of words and the number 5, and runs as two
//! waves, of which the second is not full.

mod assembly;
mod atomics;
mod calls;
mod intrinsics;

use radeon_target::codegen::{Backend, OptLevel, Options, Source};
use radeon_target::emulate::{Argument, Engine, Launch};
use radeon_target::simulate::Simulator;

use crate::{GCN, compiler_with, subtarget};

const ITEMS: u32 = 70;
const NUMBER: u32 = 5;

#[track_caller]
fn results(source: &Source, device: &str, options: Options, words: &[u32]) -> Vec<u32> {
    let launch = Launch::new(&[ITEMS]).group_size(&[ITEMS]).kernel("k");
    let launch = (launch.argument(Argument::buffer(words))).argument(Argument::scalar(NUMBER));
    let compiler = compiler_with(options);
    let runs = Simulator::with_compiler(&compiler).run(source, &subtarget(device), vec![launch]);
    let outputs = runs.unwrap().into_results().remove(0);
    outputs.unwrap().buffer(0).unwrap()
}

/// The buffer starts as zeros. Each chip runs the kernel unoptimised, optimised, and short of registers.
#[track_caller]
fn assert_gives(source: impl Fn(&str) -> Source, expected: &[u32]) {
    for device in GCN {
        let direct = || Options::new().backend(Backend::Direct);
        let ways = [
            direct().opt_level(OptLevel::O0),
            direct(),
            direct().max_registers(24),
        ];
        for (way, options) in ways.into_iter().enumerate() {
            let found = results(&source(device), device, options, &vec![0; expected.len()]);
            assert_eq!(found, expected, "{device}, way {way}");
        }
    }
}

/// `body` follows `functions`, and has `out`, `n` and `id`.
fn kernel(functions: &str, body: &str) -> impl Fn(&str) -> Source + use<> {
    let text = format!(
        "#define CALLED __attribute__((noinline))
        {functions}
        kernel void k(global uint *out, uint n) {{ uint id = get_global_id(0); {body} }}"
    );
    move |_| Source::memory("k.cl", &*text)
}

fn each_item(result: impl Fn(u32) -> u32) -> Vec<u32> {
    (0..ITEMS).map(result).collect()
}
