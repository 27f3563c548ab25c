//! Images and samplers.
//!
//! - `oclgrind`: the image functions, compared with Oclgrind's on launches from `random`.
//! - `arguments`, `pictures`: the image buffer, images as arguments, and PNG files.
//! - `code`: the generated code and the diagnostics.
//! - `programs`: kernels from piglit and FFmpeg.

mod arguments;
mod code;
mod oclgrind;
mod pictures;
mod programs;
mod random;

use std::path::Path;
use std::process::Command;

use radeon_target::Environment;
use radeon_target::abi::Image;
use radeon_target::codegen::{Compiler, Options};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn options() -> Options {
    Options::new().environment(&Environment::from_env().unwrap())
}

fn compiler(options: Options) -> Compiler {
    Compiler::new(options).worker(env!("CARGO_BIN_EXE_radeon-target-worker"), &[])
}

/// The standard output of the command if it succeeds in `directory`, and else all that it says.
fn command(directory: &Path, arguments: &str) -> Result<String, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_radeon-target"))
        .args(arguments.split_whitespace())
        .current_dir(directory)
        .env_remove(Environment::FEATURES)
        .output()
        .unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    match output.status.code() {
        Some(0) => Ok(stdout),
        Some(1) => Err(stderr + &stdout),
        _ => panic!("{arguments}: {}\n{stderr}", output.status),
    }
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, impl ToString>, why: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(why), "{message}");
}

/// The weighted sum of the three by three bytes around one, with the edges of the image continued.
fn convolve(image: &Image, place: usize, weights: [f64; 9]) -> f64 {
    let ([width, height], channels) = (
        [0, 1].map(|it| image.size()[it] as usize),
        image.order().channels(),
    );
    let (x, y) = (place / channels % width, place / channels / width);
    let term = |(step, weight): (usize, f64)| {
        let (x, y) = (
            (x + step % 3).clamp(1, width) - 1,
            (y + step / 3).clamp(1, height) - 1,
        );
        weight * f64::from(image.pixels()[(y * width + x) * channels + place % channels])
    };
    weights.into_iter().enumerate().map(term).sum()
}

/// Each byte must be its exact value, rounded and clamped.
#[track_caller]
fn assert_rounded(image: &Image, exact: impl Fn(usize) -> f64, label: &str) {
    for (place, &byte) in image.pixels().iter().enumerate() {
        let error = f64::from(byte) - exact(place).clamp(0.0, 255.0);
        assert!(
            error.abs() < 0.501,
            "{label}: byte {place} is off by {error}"
        );
    }
}
