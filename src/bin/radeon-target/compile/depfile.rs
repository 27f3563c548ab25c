//! Dependency files, in the subset of make's syntax that ninja also reads.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// A rule that makes `output` depend on `inputs` and `headers`. Each header also gets an empty
/// rule, so that make does not fail when one is deleted.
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
            // These cannot be escaped: make would read a recipe, an assignment or a pattern, or
            // ninja would end the name.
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
