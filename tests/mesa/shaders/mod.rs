//! The simulator on code that this project did not make: GLSL that Mesa compiles for each TeraScale
//! generation. The results must be those of the host, which runs the same GLSL in llvmpipe.
//!
//! - `case`: the shaders of cases.glsl, and their data and textures.
//! - `host`: some of them in Rust.
//! - `card`: runs a draw that Mesa has submitted.
//! - `gcn`: the verifier on Mesa's code of the same shaders for GCN.

mod card;
mod case;
mod gcn;
mod host;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use radeon_target::{Chip, Isa};

use crate::rig::{Mesa, compile_c};
use case::{Case, DISCARDED, Pixel};

static DRAW: LazyLock<PathBuf> =
    LazyLock::new(|| compile_c("tests/mesa/shaders/draw.c", &["-lEGL", "-lOpenGL"]));

/// What llvmpipe draws for each case.
static ON_THE_HOST: LazyLock<BTreeMap<String, Vec<Pixel>>> = LazyLock::new(|| {
    let (cases, directory) = (Case::all(), tempfile::tempdir().unwrap());
    let output = Command::new(&*DRAW)
        .args(case::arguments(&cases, directory.path()))
        .env("RENDERS", "")
        .env("LIBGL_ALWAYS_SOFTWARE", "true")
        .env("GALLIUM_DRIVER", "llvmpipe")
        .env("GALLIVM_PERF", "no_rho_approx,no_quad_lod")
        .env("MESA_SHADER_CACHE_DISABLE", "true")
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
    let pictures = str::from_utf8(&output.stdout).unwrap().lines().map(|line| {
        let words = line.split(' ').map(|it| u32::from_str_radix(it, 16));
        let words: Vec<_> = words.map(Result::unwrap).collect();
        words.as_chunks().0.to_vec()
    });
    cases.iter().map(Case::to_string).zip(pictures).collect()
});

/// What the simulator makes of the code that Mesa gives each case, or its fault.
fn simulate(chip: Chip, debug: &str, cases: &[Case]) -> Vec<Result<Vec<Pixel>, String>> {
    let (directory, mut results) = (tempfile::tempdir().unwrap(), Vec::new());
    let mut host = Command::new(&*DRAW);
    host.args(case::arguments(cases, directory.path()))
        .env("R600_DEBUG", format!("nodma,{debug}"));
    if !case::is_late(chip) {
        // The shim reports too old a kernel for OpenGL 3.3 on R600.
        host.env("MESA_GL_VERSION_OVERRIDE", "3.3")
            .env("MESA_GLSL_VERSION_OVERRIDE", "330");
    }
    Mesa::each(chip)[0].run(&mut host, |state, memory| {
        if !card::is_blit(state) {
            results.push(card::draw(chip, &cases[results.len()], state, memory));
        }
    });
    assert_eq!(results.len(), cases.len());
    results
}

fn difference(case: &Case, got: &[Pixel], wanted: &[Pixel]) -> Option<String> {
    let agree = |(&got, &wanted): (&u32, &u32)| {
        let [a, b] = [got, wanted].map(f32::from_bits);
        let may_round = case.gives_floats() && got != DISCARDED && wanted != DISCARDED;
        let is_close = (a - b).abs() <= 2e-5 * b.abs().clamp(1.0, f32::MAX);
        got == wanted || may_round && (is_close || a.is_nan() && b.is_nan())
    };
    assert_eq!(got.len(), wanted.len());
    let at = (0..got.len()).find(|&at| !got[at].iter().zip(&wanted[at]).all(agree))?;
    let [got, wanted] = [got[at], wanted[at]].map(|it| (it, it.map(f32::from_bits)));
    Some(format!("at {at} it has {got:x?}, not {wanted:x?}"))
}

/// Mesa's optimiser crashes on scratch memory, and its TGSI compiler converts the wrong channel to a
/// double.
fn is_miscompiled(case: &Case, debug: &str) -> bool {
    match case.name() {
        "large-array" => debug == "use_tgsi",
        "doubles" => !debug.is_empty(),
        _ => false,
    }
}

/// `debug` chooses one of Mesa's compilers.
fn check(chip: &str, debug: &str) {
    let chip: Chip = chip.parse().unwrap();
    let mut cases = Case::all();
    cases.retain(|it| it.suits(chip) && !is_miscompiled(it, debug));
    let results = cases.iter().zip(simulate(chip, debug, &cases));
    let wrong = Vec::from_iter(results.filter_map(|(case, result)| {
        let wanted = &ON_THE_HOST[&case.to_string()];
        assert!(wanted.iter().any(|&it| it != [DISCARDED; 4]), "{case}");
        let why = result.map_or_else(Some, |got| {
            let mut references = host::results(case).into_iter().chain([wanted.clone()]);
            references.find_map(|wanted| difference(case, &got, &wanted))
        })?;
        Some(format!("{case}: {why}"))
    }));
    assert!(wrong.is_empty(), "{chip} {debug}:\n{}", wrong.join("\n"));
}

macro_rules! chips {
    ($($chip:ident)*) => {$(
        mod $chip {
            #[test]
            fn runs_the_code_of_mesas_nir_compiler() {
                super::check(stringify!($chip), "");
            }

            #[test]
            fn runs_the_code_of_mesas_tgsi_compiler() {
                super::check(stringify!($chip), "use_tgsi,nosb");
            }

            #[test]
            fn runs_that_code_after_mesas_optimiser() {
                super::check(stringify!($chip), "use_tgsi");
            }
        }
    )*};
}

chips!(r600 rv770 cypress cayman);

/// The others differ in the width of their waves and in their errata.
#[test]
#[ignore = "takes a minute"]
fn every_terascale_processor_runs_mesas_code() {
    let mut chips = Vec::from_iter(Chip::all().filter(|it| it.isa() != Isa::Gcn));
    chips.retain(|it| !it.pci_ids().is_empty());
    chips.dedup_by_key(|it| it.processor());
    chips.iter().for_each(|chip| check(chip.name(), ""));
}
