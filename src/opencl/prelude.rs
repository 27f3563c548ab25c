//! The text in front of a source.

use std::fmt::Write;

/// The most work-items that clang allows a kernel that states no bounds.
pub(crate) const DEFAULT_BOUND: u64 = 256;

/// What that bound becomes where a source states it, so that the two differ in the IR.
pub(crate) const STATED_BOUND: u64 = 0x7fff_0100;

/// The prelude for the file `name`. Any use of a `poisoned` name that clang does not skip is an error.
pub(super) fn text<'a>(name: &str, poisoned: impl Iterator<Item = &'a str>) -> String {
    // As in clang's own prelude, the 3 makes what follows a system header, which draws no warning.
    let mut text = String::from("#line 1 \"<built-in>\"\n# 1 \"<built-in>\" 3\n");
    for name in poisoned {
        let _ = writeln!(text, "#undef {name}\n#pragma GCC poison {name}");
    }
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
