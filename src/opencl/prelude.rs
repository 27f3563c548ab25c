//! The text in front of a source.

use std::fmt::Write;

/// The most work-items that clang allows a kernel that states no bounds.
pub(crate) const DEFAULT_BOUND: u64 = 256;

/// What that bound becomes where a source states it, so that the two differ in the IR.
pub(crate) const STATED_BOUND: u64 = 0x7fff_0100;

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

/// The prelude for the file `name`, with these directives.
pub(super) fn text(name: &str, directives: &str) -> String {
    // As in clang's own prelude, the 3 makes what follows a system header, which draws no warning.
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
