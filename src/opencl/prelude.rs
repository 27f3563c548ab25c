//! The text in front of a source.
//!
//! Whatever is said here instead of in an argument lets one clang serve more sources.

use std::ffi::OsString;
use std::fmt::Write;

/// As in clang's own prelude: what follows is a system header, and draws no warning.
const QUIET: &str = "# 1 \"<built-in>\" 3\n";

/// The user's macros and clang's default header, where a prelude can stand in for the arguments.
pub(super) struct Prelude(String);

impl Prelude {
    /// Takes `-D` and `-U` out of `arguments`. They come before the default header, so that moves too.
    pub(super) fn take_from(arguments: &mut Vec<OsString>) -> Prelude {
        let is_macro = |argument: &OsString| starts_with(argument, &["-D", "-U"]);
        let macros: Option<String> = arguments
            .iter()
            .filter(|argument| is_macro(argument))
            .map(|argument| directive(argument.to_str()?))
            .collect();
        let needs_own_header = arguments
            .iter()
            .any(|argument| starts_with(argument, &["-include", "-cl-no-stdinc", "-Wp,"]));
        let Some(macros) = macros.filter(|_| !needs_own_header) else {
            return Prelude(String::new());
        };
        arguments.retain(|argument| !is_macro(argument));
        arguments.extend(["-cl-no-stdinc", "-Xclang", "-fdeclare-opencl-builtins"].map(Into::into));
        Prelude(format!(
            "#line 1 \"<command line>\"\n{macros}{QUIET}#include <opencl-c-base.h>\n"
        ))
    }

    /// The prelude for the file `name`, in which any use of the `poisoned` names is an error.
    pub(super) fn text<'a>(&self, name: &str, poisoned: impl Iterator<Item = &'a str>) -> String {
        let mut text = format!("{}#line 1 \"<built-in>\"\n{QUIET}", self.0);
        for name in poisoned {
            let _ = writeln!(text, "#undef {name}\n#pragma GCC poison {name}");
        }
        let escape = |byte: u8| {
            if byte.is_ascii_alphanumeric() {
                char::from(byte).into()
            } else {
                format!("\\{byte:03o}")
            }
        };
        let name: String = name.bytes().map(escape).collect();
        text + &format!("# 1 \"<built-in>\"\n#line 1 \"{name}\"\n")
    }
}

pub(super) fn starts_with(argument: &OsString, flags: &[&str]) -> bool {
    flags
        .iter()
        .any(|flag| argument.as_encoded_bytes().starts_with(flag.as_bytes()))
}

/// The line that clang makes of `-D` or `-U`; `None` if it might run on into the next.
fn directive(argument: &str) -> Option<String> {
    if ["\n", "\r", "\\", "/*", "??"]
        .iter()
        .any(|mark| argument.contains(mark))
    {
        return None;
    }
    Some(match argument.split_at(2) {
        ("-U", name) => format!("#undef {name}\n"),
        (_, definition) => {
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            format!("#define {name} {value}\n")
        }
    })
}
