//! Diagnostics as data.

use radeon_target::codegen::{Diagnostic, Remedy, Severity};

use super::*;

#[test]
fn each_of_clangs_messages_has_its_place() {
    let source = "#include \"h.h\"\nkernel void k(global int *o) {\n  *o == 1;\n  *o = absent; // error: no\n}";
    let name = "a: error: b.cl";
    let directory = directory(&[(name, source), ("h.h", "\nint f(void) { return 1 }")]);
    let source = Source::file(directory.path().join(name));
    let error = build(&source, "cedar", options(), Emit::Object).unwrap_err();
    let place = |it: &Diagnostic| {
        let place = it.location().unwrap();
        let file = place.file().rsplit('/').next().unwrap().to_owned();
        (it.severity(), file, place.line(), place.column())
    };
    assert_eq!(
        Vec::from_iter(error.diagnostics().iter().map(place)),
        [
            (Severity::Error, "h.h".into(), 2, Some(23)),
            (Severity::Warning, name.into(), 3, Some(6)),
            (Severity::Error, name.into(), 4, Some(8)),
        ],
        "{error}"
    );
    let [included, warning, last] = [0, 1, 2].map(|it| error.diagnostics()[it].message());
    assert_has(included, &["expected ';'", "In file included from"]);
    assert_has(warning, &["note: use '='"]);
    assert!(
        last.starts_with("use of undeclared identifier 'absent'\n"),
        "{last}"
    );
    assert!(last.trim_end_matches('~').ends_with('^'), "{last}");
}

#[test]
fn a_warning_of_a_program_that_compiles_has_its_place_too() {
    let source = cl("kernel void k(global int *o) {\n  *o == 1;\n}");
    let output = build(&source, "cedar", options(), Emit::Object).unwrap();
    let [warning] = output.diagnostics() else {
        panic!("{:?}", output.diagnostics())
    };
    assert!(
        warning.to_string().starts_with("k.cl:2:6: warning: "),
        "{warning}"
    );
}

#[test]
fn the_library_gives_a_remedy_and_the_command_its_flag() {
    let doubles = "kernel void k(global double *o) { *o *= 3; }";
    let error = build(&cl(doubles), "cedar", options(), Emit::Object).unwrap_err();
    assert_eq!(error.diagnostics()[0].remedy(), Some(Remedy::SoftDoubles));
    assert!(!error.to_string().contains("-F"), "{error}");
    let directory = directory(&[("k.cl", doubles)]);
    let said = run(directory.path(), &["check", "k.cl", "-d", "cedar"], 1);
    assert_has(&said, &["`-F +soft-fp64`"]);
}

#[test]
fn a_diagnostic_that_the_first_release_stored_still_opens() {
    let stored = r#"{ "severity": "error", "cause": "doubles", "message": "no", "kernel": null,
        "location": { "file": "k.cl", "line": 3 }, "devices": [], "help": null }"#;
    let diagnostic: Diagnostic = serde_json::from_str(stored).unwrap();
    assert_eq!(diagnostic.to_string(), "k.cl:3: error: no");
}
