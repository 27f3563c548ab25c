//! Checks `--json` reports against the command's own schemas.

use std::ffi::OsStr;
use std::process::Command;

use serde_json::Value;

/// Parses what `subcommand` printed, which must fit what `radeon-target schema` says of it.
#[track_caller]
pub fn checked_report(subcommand: impl AsRef<OsStr>, printed: impl AsRef<[u8]>) -> Value {
    let program = std::env::var_os("CARGO_BIN_EXE_radeon-target");
    let mut command = Command::new(program.expect("run this test through cargo"));
    let schema = command.arg("schema").arg(subcommand).output().unwrap();
    let [schema, report]: [Value; 2] =
        [&schema.stdout, printed.as_ref()].map(|text| serde_json::from_slice(text).unwrap());

    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:report", schema).unwrap();
    let index = compiler.compile("urn:report", &mut schemas).unwrap();
    if let Err(error) = schemas.validate(&report, index) {
        panic!("{command:?}: {error:#}");
    }
    let empty = serde_json::json!({ "schema_version": 1 });
    assert!(
        schemas.validate(&empty, index).is_err(),
        "{command:?} demands nothing"
    );
    report
}
