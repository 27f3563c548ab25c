//! Whole programs, and the ways in which they come to a built-in.

use radeon_target::Environment;
use radeon_target::codegen::{Cause, Codegen, Emit, Options, Source};
use radeon_target::emulate::{Argument, Launch};
use test_support::host_float::Format::{Double, Float, Half};

use crate::accuracy::{Trial, named};
use crate::functions::MathFunction;
use crate::support::{Way, compiler, opencl, subtarget};

const MACHINES: [Way; 2] = [Way::Machine("cypress"), Way::Machine("tahiti")];

fn floats(way: Way, source: &Source, values: &[f32]) -> Vec<f32> {
    let launch = Launch::new(&[1]).argument(Argument::buffer(values));
    way.run(source, vec![launch])[0].buffer(0).unwrap()
}

#[test]
fn a_device_that_announces_halves_has_their_functions() {
    let source = opencl(include_str!("cases/half-functions.cl"), "");
    let sine = Half.value(Half.nearest(2f64.sin())) as f32;
    for way in MACHINES {
        assert_eq!(floats(way, &source, &[2.0]), [sine]);
    }
}

#[test]
fn division_and_roots_are_correctly_rounded_on_request() {
    let build = "-cl-fp32-correctly-rounded-divide-sqrt";
    let source = opencl(include_str!("cases/correctly-rounded.cl"), build);
    let rounded = named("/ sqrt").map(|it| MathFunction {
        bounds: [0.5; 3],
        ..*it
    });
    let rounded: Vec<_> = rounded.collect();
    for way in MACHINES {
        // The product of 5 and the reciprocal of 3 is one place off.
        let results = floats(way, &source, &[0.0, 5.0, 3.0, 0.0, 2.0]);
        assert_eq!([results[0], results[3]], [5.0 / 3.0, 2f32.sqrt()]);
        for lanes in [1, 3] {
            Trial {
                build,
                lanes,
                ..Trial::new(way, Float)
            }
            .check(&rounded);
        }
    }
}

#[test]
fn functions_of_half_precision_keep_their_bound() {
    let names = "cos exp exp10 exp2 log log10 log2 powr rsqrt sin sqrt tan";
    let of_half_precision = |it: &MathFunction| MathFunction {
        expression: format!("half_{}", it.expression).leak(),
        bounds: [8192.0; 3],
        ..*it
    };
    let functions: Vec<_> = named(names).map(of_half_precision).collect();
    for way in MACHINES {
        Trial::new(way, Float).check(&functions);
    }
}

#[test]
fn numbers_are_moved_compared_and_combined() {
    #[rustfmt::skip]
    let expected = [
        5.0, 7.0,  3.0, 2.0,  -4.0, 8.0,  38.0, 5.0,  4.0, 5.0,  0.5, 1.0,  0.0, 1.0,  1.5, 2.5,
        4.0, 12.0,  8.0, 6.0,  5.0, 2.0,  5.0, 2.0,  -1.0, 2.0,  1.0, 1.0,  -1.0, 0.0f32,
    ];
    for way in [
        Way::Machine("cypress"),
        Way::Ir("cayman"),
        Way::Machine("tahiti"),
    ] {
        for build in ["-DT=half -DI=short", "-DT=double -DI=long"] {
            let launch = Launch::new(&[1])
                .argument(Argument::buffer(&expected.map(|_| 0f32)))
                .argument(Argument::buffer(&[1f32, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]))
                .argument(Argument::buffer(&[0u64; 16]));
            let outputs = way.run(&opencl(include_str!("cases/plain.cl"), build), vec![launch]);
            assert_eq!(
                outputs[0].buffer::<f32>(0).unwrap(),
                expected,
                "{way:?} {build}"
            );
        }
    }
}

#[test]
fn intrinsics_are_as_accurate_as_the_built_ins() {
    // clang makes an intrinsic, or `frem`, of each of these.
    let common = "-Dsin=__builtin_elementwise_sin -Dexp=__builtin_elementwise_exp -Dpow=__builtin_elementwise_pow";
    for (format, suffix) in [(Float, "f"), (Double, "")] {
        let build =
            format!("{common} -Dfmod=__builtin_fmod{suffix} -Dldexp=__builtin_ldexp{suffix}")
                .leak();
        for way in MACHINES {
            Trial {
                build,
                ..Trial::new(way, format)
            }
            .thinned()
            .check(named("sin exp pow fmod ldexp"));
        }
    }
}

#[test]
fn an_intrinsic_may_have_two_results() {
    let ir = "define amdgpu_kernel void @k(ptr addrspace(1) %p) {
        %x = load <2 x double>, ptr addrspace(1) %p
        %both = call { <2 x double>, <2 x i32> } @llvm.frexp.v2f64.v2i32(<2 x double> %x)
        %fraction = extractvalue { <2 x double>, <2 x i32> } %both, 0
        %exponent = extractvalue { <2 x double>, <2 x i32> } %both, 1
        %real = sitofp <2 x i32> %exponent to <2 x double>
        %sum = fadd <2 x double> %fraction, %real
        store <2 x double> %sum, ptr addrspace(1) %p
        ret void
    }";
    let launch = Launch::new(&[1]).argument(Argument::buffer(&[12.0, 0.125]));
    let outputs = MACHINES[0].run(&Source::memory("k.ll", ir), vec![launch]);
    assert_eq!(
        outputs[0].buffer::<f64>(0).unwrap(),
        [0.75 + 4.0, 0.5 - 2.0]
    );
}

fn calling(callee: &str) -> Source {
    let ir = format!(
        "declare float @_Z3sinf(float)\ndeclare float @_Z6tgammaf(float)
        declare float @_Z11amd_unpack0j(float)
        define amdgpu_kernel void @k(ptr addrspace(1) %p, float %x) {{
            %y = call {callee}(float %x)
            store float %y, ptr addrspace(1) %p
            ret void
        }}"
    );
    Source::memory("k.ll", ir)
}

#[test]
fn an_intrinsic_that_may_be_approximate_stays() {
    for (flag, stays) in [("afn", true), ("", false)] {
        let source = calling(&format!("{flag} float @llvm.sin.f32"));
        let output = compiler()
            .compile(&source, &subtarget("cypress"), Emit::Ir)
            .unwrap();
        assert_eq!(
            String::from_utf8_lossy(output.bytes()).contains("@llvm.sin"),
            stays
        );
    }
}

#[test]
fn clang_is_needed_only_for_what_is_written_in_opencl_c() {
    let lookup = |name: &str| match name {
        Environment::CLANG => Some("/no/such/clang".into()),
        _ => std::env::var_os(name),
    };
    let options = Options::new().environment(&Environment::from_lookup(lookup).unwrap());
    let target = Codegen::with_options(&subtarget("cypress"), options).unwrap();
    let compile = |function: &str| target.compile_source(&calling(function), Emit::Object);
    assert_eq!(compile("float @_Z3sinf").unwrap().diagnostics(), []);
    // libclc has the first, but not as the specification asks.
    for (function, name) in [
        ("_Z6tgammaf", "`tgamma`"),
        ("_Z11amd_unpack0j", "`amd_unpack0`"),
    ] {
        let error = compile(&format!("float @{function}")).unwrap_err();
        assert!(error.causes().eq([Cause::Toolchain]), "{error}");
        for part in [name, "/no/such/clang", "install clang"] {
            assert!(error.to_string().contains(part), "{error}");
        }
    }
}

#[test]
fn a_long_chain_of_doubles_gives_the_hosts_result() {
    let start = [0.25, -0.5];
    let [p, q] = (0..64).fold(start, |[p, q]: [f64; 2], _| {
        let p = p.mul_add(q, p);
        [p, q.mul_add(p, q)]
    });
    for (target, ty, lanes) in [
        ("cedar +soft-fp64", "double", 1),
        ("cypress", "double16", 16),
    ] {
        let source = opencl(include_str!("cases/chain.cl"), &format!("-DT={ty}"));
        let launch =
            Launch::new(&[1]).argument(Argument::buffer(&start.map(|it| vec![it; lanes]).concat()));
        let results = Way::Machine(target).run(&source, vec![launch])[0]
            .buffer::<f64>(0)
            .unwrap();
        assert_eq!(results[..lanes], vec![p + q; lanes], "{target}");
    }
}
