//! Linux's own checker of command streams, built from what `scripts/unpack-linux` has unpacked.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use radeon_target::{Chip, Isa};

/// Builds `tests/card/linux/NAME.c` with these files of Linux's.
pub fn build(name: &str, of_linux: &[&str], flags: &[&str]) -> PathBuf {
    let (own, linux) = ["tests/card/linux", "target/debian/linux-radeon"]
        .map(test_support::path)
        .into();
    assert!(
        linux.is_dir(),
        "Linux's source is missing: scripts/unpack-linux unpacks it"
    );
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let fresh = tempfile::NamedTempFile::new_in(directory)
        .unwrap()
        .into_temp_path();
    let status = Command::new("cc")
        .args(["-w", "-I"])
        .arg(&own)
        .arg("-I")
        .arg(&linux)
        .arg(own.join(format!("{name}.c")))
        .args(of_linux.iter().map(|it| linux.join(it)))
        .args(flags)
        .arg("-o")
        .arg(&fresh)
        .status();
    assert!(status.unwrap().success(), "{name}.c does not build");
    // Another run of the tests may be using the last one.
    let built = directory.join(format!("card-{name}"));
    fresh.persist(&built).unwrap();
    built
}

static CHECKER: LazyLock<PathBuf> = LazyLock::new(|| {
    build(
        "checker",
        &["evergreen_cs.c", "packets.c", "formats.c"],
        &[],
    )
});

/// The stream as Linux relocates it for objects of these addresses and sizes, or Linux's messages. Even a
/// warning counts as a refusal.
pub fn check(chip: Chip, words: &[u32], objects: &[[u64; 2]]) -> Result<Vec<u32>, String> {
    let header = [
        (chip.isa() == Isa::Vliw4).into(),
        objects.len() as u64,
        words.len() as u64,
    ];
    let numbers = header.iter().chain(objects.as_flattened());
    let mut input = Vec::from_iter(numbers.flat_map(|it| it.to_ne_bytes()));
    input.extend(words.iter().flat_map(|it| it.to_ne_bytes()));
    let mut checker = Command::new(&*CHECKER);
    let checker = checker
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut checker = checker.spawn().unwrap();
    checker.stdin.take().unwrap().write_all(&input).unwrap();
    let output = checker.wait_with_output().unwrap();
    assert!(output.status.code().is_some(), "the checker crashed");
    if !output.status.success() || !output.stderr.is_empty() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(output
        .stdout
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(u32::from_ne_bytes)
        .collect())
}
