//! A `build.rs` that compiles `kernels/saxpy.cl` for two devices. The crate can then embed each
//! object with `include_bytes!(concat!(env!("OUT_DIR"), "/saxpy.cypress.o"))`.

use std::path::PathBuf;

use radeon_target::Subtarget;
use radeon_target::codegen::{Codegen, Emit, Source};

pub(crate) fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("Cargo runs this as build.rs")?);
    let source = Source::file("kernels/saxpy.cl");
    println!("cargo::rerun-if-changed={}", source.path().display());

    for gpu in Subtarget::resolve_list("cypress:tahiti", "")? {
        let output = match Codegen::new(&gpu)?.compile_source(&source, Emit::Object) {
            Ok(output) => output,
            Err(error) => {
                eprintln!("{error}");
                return Err(format!("the kernel does not compile for {gpu}").into());
            }
        };
        for header in output.headers() {
            println!("cargo::rerun-if-changed={}", header.display());
        }
        for warning in output.diagnostics().iter().map(ToString::to_string) {
            warning
                .lines()
                .for_each(|line| println!("cargo::warning={line}"));
        }
        std::fs::write(
            out.join(format!("saxpy.{}.o", gpu.device_name())),
            output.bytes(),
        )?;
    }
    Ok(())
}
