//! Results that are held, line for line, to a file in `tests/data/pinned/`.

use std::collections::BTreeSet;
use std::path::Path;

use radeon_target::Toolchain;

/// Fails on any difference, for better or worse. The file is that of the linked LLVM.
#[track_caller]
pub fn assert_pinned(name: &str, rows: BTreeSet<String>) {
    let name = format!("{name}.llvm{}.tsv", Toolchain::LINKED_LLVM.unwrap());
    let found = Path::new(env!("CARGO_TARGET_TMPDIR")).join(&name);
    std::fs::write(
        &found,
        rows.iter()
            .map(|row| format!("{row}\n"))
            .collect::<String>(),
    )
    .unwrap();
    let pinned = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/data/pinned")
        .join(name);
    let pinned = std::fs::read_to_string(pinned)
        .unwrap()
        .lines()
        .map(String::from)
        .collect();
    assert!(
        rows == pinned,
        "new: {:#?}\ngone: {:#?}\nIf that is right, copy {} to tests/data/pinned/",
        rows.difference(&pinned).collect::<Vec<_>>(),
        pinned.difference(&rows).collect::<Vec<_>>(),
        found.display()
    );
}
