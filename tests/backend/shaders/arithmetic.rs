//! What R600 and R700 have no instruction for, and OpenCL's built-ins.

use std::f32::consts::{FRAC_PI_2, PI};

use radeon_target::codegen::{Backend, Options};
use test_support::host_float::Format;

use super::{CHIPS, assert_computes, compile, compile_with, pixel_shader, results, row};

fn singly(words: impl IntoIterator<Item = u32>) -> Vec<[u32; 4]> {
    words.into_iter().map(|it| [it, 0, 0, 0]).collect()
}

#[test]
fn zeros_are_counted_around_every_power_of_two() {
    let inputs =
        singly((0..32).flat_map(|it| [1 << it, (1 << it) - 1, u32::MAX << it, !(1 << it) >> 1]));
    let count = |name| {
        pixel_shader(
            "",
            &format!("%r = call i32 @llvm.{name}.i32(i32 %a, i1 false)"),
        )
    };
    assert_computes(&count("cttz"), &inputs, |it| it[0].trailing_zeros());
    assert_computes(&count("ctlz"), &inputs, |it| it[0].leading_zeros());
}

/// The optimiser makes it a product of 33 bits.
#[test]
fn a_sum_in_a_loop_has_its_closed_form() {
    let body = "br label %loop
        loop:
        %i = phi i32 [ 0, %entry ], [ %next, %loop ]; %before = phi i32 [ 0, %entry ], [ %r, %loop ]
        %r = add i32 %before, %i; %next = add i32 %i, 1
        %more = icmp slt i32 %next, %a; br i1 %more, label %loop, label %done
        done:";
    let inputs = singly([0, 1, 2, 10, 65_536, 100_000]);
    assert_computes(&pixel_shader("", body), &inputs, |it| {
        (0..it[0]).fold(0, u32::wrapping_add)
    });
}

#[test]
fn halves_convert_in_both_directions() {
    let is_nan = |half: &u32| half & 0x7fff > 0x7c00;
    let edges = [0x3ff, 0x400, 0x7bff, 0x7c00, 0x8000, 0x8001, 0xfc00];
    let halves = Vec::from_iter(
        (0..1 << 16)
            .step_by(61)
            .chain(edges)
            .filter(|it| !is_nan(it)),
    );
    let value = |half: u32| (Format::Half.value(half.into()) as f32).to_bits();
    let widen = "%s = trunc i32 %a to i16; %h = bitcast i16 %s to half; %f = fpext half %h to float; %r = bitcast float %f to i32";
    assert_computes(&pixel_shader("", widen), &singly(halves.clone()), |it| {
        value(it[0])
    });

    // Each half, the tie above it if it is normal, and a float just past that.
    let finite = halves.iter().filter(|&it| it & 0x7fff < 0x7c00);
    let floats = finite.flat_map(|&it| [0, 0x1000, 0x1001].map(|more| value(it) + more));
    let floats = singly(floats.chain([1e9, f32::NEG_INFINITY, 3e-8, 2e-8].map(f32::to_bits)));
    let narrow =
        "%h = fptrunc float %x to half; %s = bitcast half %h to i16; %r = zext i16 %s to i32";
    assert_computes(&pixel_shader("", narrow), &floats, |it| {
        Format::Half.nearest(f32::from_bits(it[0]).into()) as u32
    });

    let nan = singly([0x7e00, 0xfc01]);
    assert!(
        results(
            &compile(&pixel_shader("", widen), "rv770"),
            "rv770",
            &row(&nan)
        )
        .iter()
        .all(|&it| f32::from_bits(it).is_nan())
    );
    let nan = singly([0x7fc0_0000, 0xff80_0001]);
    assert!(
        results(
            &compile(&pixel_shader("", narrow), "rv770"),
            "rv770",
            &row(&nan)
        )
        .iter()
        .all(is_nan)
    );
}

#[test]
fn doubles_are_exact() {
    let body = "%p = bitcast <4 x i32> %in to <2 x double>
        %u = extractelement <2 x double> %p, i32 0; %v = extractelement <2 x double> %p, i32 1
        %m = fmul double %u, %v; %s = fadd double %m, %u; %q = fdiv double %s, %v
        %bits = bitcast double %q to i64; %r = trunc i64 %bits to i32";
    let mut random = fastrand::Rng::with_seed(1);
    let pairs = Vec::from_iter((0..16).map(|_| [(); 2].map(|()| 9.0 * random.f64() - 4.0)));
    let words = |it: f64| [it.to_bits() as u32, (it.to_bits() >> 32) as u32];
    let inputs = Vec::from_iter(
        pairs
            .iter()
            .map(|it| <[u32; 4]>::try_from(it.map(words).as_flattened()).unwrap()),
    );
    let expected = Vec::from_iter(pairs.iter().map(|[u, v]| words((u * v + u) / v)[0]));
    for device in ["rv670", "rv770", "cypress", "cayman"] {
        assert_eq!(
            results(
                &compile(&pixel_shader("", body), device),
                device,
                &row(&inputs)
            ),
            expected,
            "{device}"
        );
    }
}

/// `error` gives the most by which a result may differ from the right one.
#[track_caller]
fn assert_near(
    options: Options,
    call: &str,
    xs: &[f32],
    host: impl Fn(f64) -> f64,
    error: impl Fn(f64) -> f64,
) {
    let (name, operands) = call.split_once('(').unwrap();
    let declaration = format!(
        "declare float {name}({})",
        vec!["float"; operands.split(',').count()].join(", ")
    );
    let text = pixel_shader(
        &declaration,
        &format!("%f = call float {call}; %r = bitcast float %f to i32"),
    );
    for device in CHIPS {
        let object = compile_with(options.clone(), &text, device).unwrap();
        let found = results(
            &object,
            device,
            &row(&singly(xs.iter().map(|it| it.to_bits()))),
        );
        for (found, &x) in found.into_iter().map(f32::from_bits).zip(xs) {
            let right = host(x.into());
            assert!(
                (f64::from(found) - right).abs() <= error(right),
                "{call} of {x} on {device} is {found}, not {right}"
            );
        }
    }
}

/// R600 takes radians, and the later chips turns.
#[test]
fn the_chips_own_sines_are_right_with_both_back_ends() {
    let xs = [0.0, 0.3, FRAC_PI_2, -FRAC_PI_2, 2.5, PI, -PI, 4.0, -20.0];
    for backend in [Backend::Direct, Backend::Llvm] {
        let options = || Options::new().backend(backend);
        assert_near(options(), "@llvm.sin.f32(float %x)", &xs, f64::sin, |_| {
            1e-5
        });
        assert_near(options(), "@llvm.cos.f32(float %x)", &xs, f64::cos, |_| {
            1e-5
        });
    }
}

#[test]
fn built_ins_keep_opencls_bounds() {
    let ulps = |count: f64| move |right: f64| count * right.abs() * f64::from(f32::EPSILON);
    let xs = [1e-3, 0.3, 1.0, FRAC_PI_2, 3.0, 1e4, 1e10];
    let options = Options::new;
    assert_near(options(), "@_Z3sinf(float %x)", &xs, f64::sin, ulps(4.0));
    assert_near(options(), "@_Z3cosf(float %x)", &xs, f64::cos, ulps(4.0));
    assert_near(
        options(),
        "@llvm.tan.f32(float %x)",
        &xs,
        f64::tan,
        ulps(5.0),
    );
    assert_near(
        options(),
        "@_Z3powff(float %x, float 2.5)",
        &xs,
        |it| it.powf(2.5),
        ulps(16.0),
    );
    assert_near(options(), "@_Z4cbrtf(float %x)", &xs, f64::cbrt, ulps(2.0));
}
