//! Dependency files, in the part of make's syntax that ninja reads too.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// The rule that `output` depends on `inputs` and `headers`. Each header gets an empty rule, so that
/// make carries on when one is deleted.
pub fn rule(output: &Path, inputs: &[&Path], headers: &[&Path]) -> Result<Vec<u8>, String> {
    let mut text = [&escape(output)?[..], b":"].concat();
    for path in inputs.iter().chain(headers) {
        text.extend([b" \\\n  ", &escape(path)?[..]].concat());
    }
    text.push(b'\n');
    for header in headers {
        text.extend([&escape(header)?[..], b":\n"].concat());
    }
    Ok(text)
}

fn escape(path: &Path) -> Result<Vec<u8>, String> {
    let mut text = Vec::new();
    let mut backslashes = 0;
    for &byte in path.as_os_str().as_bytes() {
        match byte {
            // make would start a recipe, an assignment or a pattern, or ninja would end the name.
            _ if b"\n\r\t;=|%'\"&*?<>^`".contains(&byte) => {
                return Err(format!("a dependency file cannot name {path:?}; rename it"));
            }
            b' ' | b'#' | b':' => text.extend(std::iter::repeat_n(b'\\', backslashes + 1)),
            b'$' => text.push(b'$'),
            _ => {}
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
        text.push(byte);
    }
    Ok(text)
}
