//! Kernels so long that the pipeline prepares them for LLVM's optimiser.

use radeon_target::codegen::{Emit, OptLevel, Source};
use radeon_target::emulate::{Argument, Engine, Launch};
use radeon_target::simulate::Simulator;
use test_support::large;

use crate::{compiler, subtarget};

const ITEMS: usize = 4;
const COUNT: usize = 80;

/// `expected` gets the input and a work-item's id. Returns the optimised IR for each device.
fn check(text: &str, expected: impl Fn(&[u32], usize) -> u32) -> [String; 2] {
    let input = Vec::from_iter((0..COUNT as u32).map(|n| 3 + n % 3 * 2));
    let expected = Vec::from_iter((0..ITEMS).map(|item| expected(&input, item)));
    let source = Source::memory("large.cl", text);
    let launch = Launch::new(&[ITEMS as u32])
        .argument(Argument::buffer(&[0u32; ITEMS]))
        .argument(Argument::buffer(&input));
    ["cypress", "tahiti"].map(subtarget).map(|device| {
        for level in [OptLevel::O0, OptLevel::O2] {
            let compiler = compiler(level);
            let runs =
                Simulator::with_compiler(&compiler).run(&source, &device, vec![launch.clone()]);
            let outputs = runs.unwrap().into_results().remove(0).unwrap();
            assert_eq!(
                outputs.buffer::<u32>(0).unwrap(),
                expected,
                "{device}, {level:?}"
            );
        }
        let ir = compiler(OptLevel::O2).compile(&source, &device, Emit::Ir);
        String::from_utf8(ir.unwrap().into_bytes()).unwrap()
    })
}

#[test]
fn many_loops_give_their_result_and_keep_no_dummy_write() {
    let expected = |a: &[u32], i: usize| {
        let terms = a.iter().flat_map(|&rounds| &a[..rounds as usize]);
        terms.fold(a[i], |x, &term| x.wrapping_mul(a[i + 1]).wrapping_add(term))
    };
    for ir in check(&large::loops(COUNT), expected) {
        assert!(!ir.contains("call void @llvm.sideeffect") && !ir.contains("noimplicitfloat"));
    }
}

#[test]
fn a_chain_of_calls_gives_its_result_and_is_inlined_up_to_noinline() {
    fn call(n: u32, x: u32, y: u32) -> u32 {
        match n {
            0 => x ^ y,
            _ => call(n - 1, x.wrapping_mul(y).wrapping_add(n - 1), y) ^ x,
        }
    }
    let text = large::calls(COUNT).replace("uint f60(", "__attribute__((noinline)) uint f60(");
    let irs = check(&text, |a, i| call(COUNT as u32, a[i], a[i + 1]));
    // TeraScale has no calls.
    assert_eq!(irs.map(|ir| ir.matches("\ndefine ").count()), [1, 2]);
}
