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

/// Each of `levels` functions calls the one before five times. `f0` has the body given.
fn tree_of_calls(levels: u32, body: &str) -> String {
    let mut text = format!("uint f0(uint x, uint y) {{ {body} return x; }}\n");
    for level in 1..=levels {
        let calls = format!("x = f{}(x, y); ", level - 1).repeat(5);
        text += &format!("uint f{level}(uint x, uint y) {{ {calls} return x ^ y; }}\n");
    }
    text + &format!(
        "kernel void k(global uint *o, global const uint *a) {{
             uint i = get_global_id(0);
             o[i] = f{levels}(a[i], a[i + 1]);
         }}"
    )
}

#[test]
fn a_program_that_is_too_large_only_until_it_is_optimised_gives_its_result() {
    fn call(level: u32, x: u32, y: u32) -> u32 {
        match level {
            0 => x.wrapping_add(1500).wrapping_mul(y),
            _ => (0..5).fold(x, |x, _| call(level - 1, x, y)) ^ y,
        }
    }
    let text = tree_of_calls(4, &("x++; ".repeat(1500) + "x *= y;"));
    let (source, input) = (Source::memory("tree.cl", text), [3, 5, 7, 9, 11]);
    let launch = Launch::new(&[ITEMS as u32])
        .argument(Argument::buffer(&[0u32; ITEMS]))
        .argument(Argument::buffer(&input));
    let expected = Vec::from_iter(input.windows(2).map(|it| call(4, it[0], it[1])));
    let compiler = compiler(OptLevel::O2);
    for device in ["cypress", "tahiti"].map(subtarget) {
        let runs = Simulator::with_compiler(&compiler).run(&source, &device, vec![launch.clone()]);
        let outputs = runs.unwrap().into_results().remove(0).unwrap();
        assert_eq!(outputs.buffer::<u32>(0).unwrap(), expected, "{device}");
        let ir = compiler.compile(&source, &device, Emit::Ir).unwrap();
        let ir = String::from_utf8(ir.into_bytes()).unwrap();
        assert!(!ir.contains("radeon-deferred") && !ir.contains("noinline"));
    }
}

#[test]
fn a_program_that_inlining_makes_too_large_is_refused_without_calls() {
    let source = Source::memory("tree.cl", tree_of_calls(20, "x = x * x + y;"));
    for level in [OptLevel::O0, OptLevel::O2] {
        let compile = |device| compiler(level).compile(&source, &subtarget(device), Emit::Object);
        let refusal = compile("cypress").unwrap_err().to_string();
        assert!(
            refusal.contains("limit of 2000000 instructions"),
            "{refusal}"
        );
        compile("tahiti").unwrap();
    }
}
