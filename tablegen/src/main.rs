//! Writes the generated files of radeon-target from td/.

mod abi;
mod code_generators;
mod emit;
mod intrinsics;
mod ir;
mod isa;
mod llvm;
mod matrix;
mod opencl;
mod records;
mod stream;
mod support;
mod tables;
mod workarounds;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use records::Records;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let write = |(path, text)| Ok(std::fs::write::<PathBuf, String>(path, text)?);
    match generate().and_then(|files| files.into_iter().try_for_each(write)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Each generated file, with the text that it should have.
fn generate() -> Result<Vec<(PathBuf, String)>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let records = Records::load(&root.join("td"))?;
    let modules = [
        ("abi", abi::abi(&records)?),
        ("amdil", tables::amdil(&records)?),
        ("capabilities", tables::capabilities(&records)?),
        ("chips", tables::chips(&records)?),
        (
            "code_generators",
            code_generators::code_generators(&records)?,
        ),
        ("features", tables::features(&records)?),
        ("intrinsics", intrinsics::intrinsics(&records)?),
        ("ir", ir::ir(&records)?),
        ("layouts", tables::layouts(&records)?),
        ("llvm", llvm::llvm(&records)?),
        ("opencl", opencl::opencl(&records)?),
        ("stream", stream::stream(&records)?),
        ("support", support::support(&records)?),
    ];
    let mut files = vec![
        (root.join("docs/matrix.md"), matrix::page(&records)?),
        (
            root.join("docs/llvm-workarounds.md"),
            workarounds::page(&records)?,
        ),
    ];
    for (module, text) in modules {
        files.push((
            root.join(format!("src/description/generated/{module}.rs")),
            rustfmt(&text)?,
        ));
    }
    for (name, text) in isa::files(&records)? {
        files.push((root.join("src/isa/generated").join(name), text));
    }
    Ok(files)
}

fn rustfmt(source: &str) -> Result<String> {
    let mut child = Command::new("rustfmt")
        .args(["--edition", "2024"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .map_err(|error| format!("cannot run rustfmt: {error}"))?;
    child
        .stdin
        .take()
        .ok_or("rustfmt has no input")?
        .write_all(source.as_bytes())?;
    let output = child.wait_with_output()?;
    if !output.status.success() {
        return Err("rustfmt refused the generated code".into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

#[test]
fn generated_files_are_current() {
    for (path, text) in generate().unwrap() {
        let current = std::fs::read_to_string(&path).is_ok_and(|committed| committed == text);
        assert!(
            current,
            "{} is stale: run scripts/regenerate",
            path.display()
        );
    }
}
