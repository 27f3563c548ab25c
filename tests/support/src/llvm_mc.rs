//! LLVM's assembler, the reference for GCN listings and encodings.

use std::fs;
use std::process::{Command, Output};

fn run(chip: &str, text: &str, arguments: &[&str]) -> Output {
    let source = tempfile::NamedTempFile::new().unwrap();
    fs::write(&source, text).unwrap();
    let mut command = Command::new("llvm-mc-22");
    command.args(["-triple=amdgcn", "-mcpu", chip]);
    let output = command.args(arguments).arg(source.path()).output();
    output.expect("llvm-mc-22 is missing: scripts/test installs it")
}

/// The object that a listing assembles to.
pub fn object(chip: &str, text: &str) -> Vec<u8> {
    object_for("amdgcn", chip, text)
}

/// The same for another triple.
pub fn object_for(triple: &str, chip: &str, text: &str) -> Vec<u8> {
    let output = run(chip, text, &["-filetype=obj", "-triple", triple]);
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors:.2000}");
    output.stdout
}

/// The code in that object.
pub fn assemble(chip: &str, text: &str) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, object(chip, text)).unwrap();
    let mut command = Command::new("llvm-objcopy-22");
    command.args(["-O", "binary", "--only-section=.text"]);
    command.arg(file.path()).arg("-").output().unwrap().stdout
}

/// The bytes of each instruction, or why it is refused.
pub fn encodings(chip: &str, instructions: &[String]) -> Vec<Result<Vec<u8>, String>> {
    let output = run(chip, &(instructions.join("\n") + "\n"), &["-show-encoding"]);
    let mut results = vec![Ok(Vec::new()); instructions.len()];
    for line in String::from_utf8_lossy(&output.stderr).lines() {
        if let Some((place, error)) = line.split_once(": error: ") {
            let number: usize = place.rsplit(':').nth(1).unwrap().parse().unwrap();
            results[number - 1] = Err(error.into());
        }
    }
    let printed = String::from_utf8(output.stdout).unwrap();
    let mut lists = printed
        .lines()
        .filter_map(|it| it.split_once("encoding: ["));
    for bytes in results.iter_mut().flatten() {
        let list = lists.next().unwrap().1.trim_end_matches(']').split(',');
        bytes.extend(list.map(|byte| u8::from_str_radix(&byte[2..], 16).unwrap()));
    }
    results
}
