//! Compares results with those recorded in `tests/data/snapshots/`.

use std::collections::BTreeSet;

/// Fails on any difference from the rows recorded for this version of LLVM, even an improvement.
/// Run the test with `INSTA_UPDATE=always` to record them again.
pub fn assert_rows(name: &str, llvm: u32, rows: BTreeSet<String>) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(crate::path("tests/data/snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let text = Vec::from_iter(rows).join("\n");
    settings.bind(|| insta::assert_snapshot!(format!("{name}.llvm{llvm}"), text));
}
