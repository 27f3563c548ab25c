//! The prelude: text that is inserted before the source.

use std::fmt::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{self, Path, PathBuf};

/// clang's default maximum work-group size, for a kernel without a size attribute.
pub(crate) const DEFAULT_BOUND: u64 = 256;

/// Replaces an explicit maximum of `DEFAULT_BOUND`, so that the IR tells it from the default.
pub(crate) const STATED_BOUND: u64 = 0x7fff_0100;

/// Functions of AMD's OpenCL dialect that clang lacks: a pattern in clang's error, and the
/// declaration that fixes it.
const DECLARATIONS: [(&str, &str); 2] = [
    // clang 19 declares the media operations only in its full header.
    ("undeclared identifier 'amd_", "#include <opencl-c.h>\n"),
    // AMD offered `printf` before OpenCL C 1.2, where only a reserved name may be variadic.
    (
        "undeclared identifier 'printf'",
        "int __printf(constant char *, ...) __asm__(\"printf\");\n#define printf __printf\n",
    ),
];

/// The declarations that fix the errors in clang's `messages`.
pub(super) fn declarations(messages: &str) -> String {
    let missed = DECLARATIONS.iter().filter(|it| messages.contains(it.0));
    missed.map(|it| it.1).collect()
}

/// Makes any use of `name` that clang does not skip an error.
pub(super) fn poison(name: &str) -> String {
    format!("#undef {name}\n#pragma GCC poison {name}\n")
}

pub(super) fn define(name: &str, defined: bool) -> String {
    match defined {
        true => format!("#define {name} 1\n"),
        false => format!("#undef {name}\n"),
    }
}

/// The directive for a `-include` option. Unlike `#include`, the option searches the current
/// directory first.
fn include(header: &Path) -> Vec<u8> {
    let here = path::absolute(header).ok().filter(|it| it.exists());
    let name = here.as_deref().unwrap_or(header).as_os_str().as_bytes();
    let (open, close) = match name.contains(&b'"') {
        true => (b"<", b">"),
        false => (b"\"", b"\""),
    };
    [b"#include ", &open[..], name, close, b"\n"].concat()
}

/// The prelude for the file `name`: these directives, and then the headers of the build options.
pub(super) fn text(name: &str, directives: &str, headers: &[PathBuf]) -> Vec<u8> {
    // As in clang's own prelude, flag 3 marks a system header, which suppresses warnings.
    let mut text = format!("#line 1 \"<built-in>\"\n# 1 \"<built-in>\" 3\n{directives}");
    for attribute in [
        "amdgpu_flat_work_group_size",
        "__amdgpu_flat_work_group_size__",
    ] {
        let most = format!(
            "(most) + ((most) == {DEFAULT_BOUND}) * {}",
            STATED_BOUND - DEFAULT_BOUND
        );
        let _ = writeln!(
            text,
            "#define {attribute}(least, most) {attribute}(least, {most})"
        );
    }
    let mut text = (text + "# 1 \"<built-in>\"\n").into_bytes();
    text.extend(headers.iter().flat_map(|header| include(header)));
    text.extend(first_line_of(name).bytes());
    text
}

/// The directive after which the file `name` starts.
pub(super) fn first_line_of(name: &str) -> String {
    let escape = |byte: u8| {
        if byte.is_ascii_alphanumeric() {
            char::from(byte).into()
        } else {
            format!("\\{byte:03o}")
        }
    };
    let name: String = name.bytes().map(escape).collect();
    format!("#line 1 \"{name}\"\n")
}
