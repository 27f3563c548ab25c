//! What the optimiser can see of a call does not change its result.

use radeon_target::emulate::{Argument, Launch};
use test_support::host_float::Format::{Double, Float};

use crate::accuracy::{Trial, named};
use crate::support::{Way, opencl};

/// The roots are there since LLVM folds a power to one only if the program has it.
#[test]
fn constant_exponents() {
    for constant in [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, 0.5, -0.5, 2f64.powi(40)] {
        for (way, format, lanes) in [
            (Way::Machine("cypress"), Float, 1),
            (Way::Machine("tahiti"), Float, 2),
            (Way::Ir("tahiti"), Double, 1),
        ] {
            let trial = Trial {
                constant: Some(constant),
                lanes,
                random: 100,
                ..Trial::new(way, format)
            };
            trial.check(named("pow pown powr rootn ldexp sqrt rsqrt cbrt"));
        }
    }
}

#[test]
fn only_the_flag_for_estimates_allows_them() {
    for way in [Way::Machine("cypress"), Way::Machine("tahiti")] {
        let trial = Trial {
            build: "-cl-no-signed-zeros",
            ..Trial::new(way, Float)
        };
        trial.check(named("exp exp2 log log2 log10"));
    }
}

fn results(program: &str, build: &str, values: &[f32]) -> [Vec<f32>; 2] {
    ["cypress", "tahiti"].map(|device| {
        let launch = Launch::new(&[1]).argument(Argument::buffer(values));
        let outputs = Way::Machine(device).run(&opencl(program, build), vec![launch]);
        outputs[0].buffer(0).unwrap()
    })
}

#[test]
fn relaxed_powers_are_rough_but_have_a_value() {
    let program = "kernel void k(global float *v) {
        float zero = v[0], minus_two = v[1];
        v[0] = pown(zero, (int)zero);
        v[1] = pow(minus_two, 3);
        v[2] = pow(zero, (float)(int)zero);
        v[3] = pow(minus_two / 2, 1e10f);
        v[4] = rootn(-8.0f, 3);
    }";
    for values in results(
        program,
        "-cl-fast-relaxed-math",
        &[0.0, -2.0, 0.0, 0.0, 0.0],
    ) {
        assert_eq!(values, [1.0, -8.0, 1.0, 1.0, -2.0]);
    }
}

#[test]
fn a_function_that_the_program_defines_is_not_folded() {
    let program = "__attribute__((overloadable)) float fmin(float a, float b) { return a + b; }
        __attribute__((overloadable)) float pow(float a, float b) { return a - b; }
        kernel void k(global float *v) { v[0] = fmin(v[0], v[1]); v[1] = pow(v[1], 2.0f); }";
    for values in results(program, "", &[3.0, 5.0]) {
        assert_eq!(values, [8.0, 3.0]);
    }
}
