//! What stock LLVM computes wrongly and the pipeline mends, beside the host's arithmetic.

use radeon_target::codegen::Source;
use radeon_target::emulate::{Argument, Engine, Launch};
use radeon_target::simulate::Simulator;

use crate::support::{CHIPS, compiler, subtarget};

/// Each work-item has one of `inputs` as `x`, and gives four words as the `ulong4` `results`.
#[track_caller]
fn assert_on_each(results: &str, inputs: &[u64], expected: impl Fn(u64) -> [u64; 4]) {
    let source = format!(
        "kernel void k(global ulong4 *out, global const ulong *in) {{
            ulong x = in[get_global_id(0)];
            out[get_global_id(0)] = {results};
        }}"
    );
    let expected: Vec<_> = inputs.iter().copied().flat_map(expected).collect();
    let launch = Launch::new(&[inputs.len() as u32])
        .argument(Argument::buffer(&vec![0u64; expected.len()]))
        .argument(Argument::buffer(inputs));
    let (compiler, source) = (compiler(), Source::memory("k.cl", source));
    let simulator = Simulator::with_compiler(&compiler);
    for chip in CHIPS {
        let runs = simulator.run(&source, &subtarget(chip), vec![launch.clone()]);
        let outputs = runs.unwrap().into_results().remove(0).unwrap();
        assert_eq!(outputs.buffer::<u64>(0).unwrap(), expected, "{chip}");
    }
}

#[test]
fn doubles_are_rounded_to_whole_numbers() {
    let large = 2f64.powi(52);
    let sizes = [
        0.0,
        5e-324,
        1e-20,
        0.25,
        0.5,
        1.0,
        1.5,
        2.5,
        large - 0.5,
        large,
        f64::INFINITY,
    ];
    let inputs = sizes.map(|it| [it, -it].map(f64::to_bits)).concat();
    let each = ["floor", "ceil", "rint", "round"].map(|name| format!("{name}(as_double(x))"));
    let results = format!("as_ulong4((double4)({}))", each.join(", "));
    assert_on_each(&results, &inputs, |bits| {
        let x = f64::from_bits(bits);
        [x.floor(), x.ceil(), x.round_ties_even(), x.round()].map(f64::to_bits)
    });
}

#[test]
fn the_zeros_of_wide_numbers_are_counted() {
    let inputs = [0, 1, 6, 1 << 31, 1 << 32, 5 << 40, 1 << 63, u64::MAX];
    let results = "(ulong4)(clz((ulong2)(x, x >> 33)), x ? __builtin_ctzl(x) : 64, clz(x << 32))";
    assert_on_each(results, &inputs, |x| {
        let leading = [x, x >> 33, x << 32].map(u64::leading_zeros);
        [leading[0], leading[1], x.trailing_zeros(), leading[2]].map(u64::from)
    });
}
