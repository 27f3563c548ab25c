//! What the command says of a bad device, feature, option or file.

use serde_json::{Value, json};
use test_support::schema;

use crate::{command, fail, json, run};

/// The `error` of a run that must exit with `code` and print one document that fits the schema.
#[track_caller]
fn error(arguments: &str, code: i32) -> Value {
    let arguments: Vec<_> = arguments.split(' ').collect();
    let output = run(&mut command(&arguments), b"");
    assert_eq!(output.status.code(), Some(code), "{arguments:?}");
    let subcommand = arguments.iter().find(|it| !it.starts_with('-')).unwrap();
    schema::checked_report(subcommand, output.stdout)["error"].take()
}

#[test]
fn with_json_a_failure_is_json_too() {
    assert_eq!(
        error("describe --json cypres", 1),
        json!({
            "status": "refused",
            "message": "unknown device `cypres`; did you mean `cypress`?",
            "mistake": { "text": "cypres", "span": [0, 6], "suggestion": "cypress" },
            "diagnostics": [],
        })
    );
    let feature = error("--json flags -d cedar -F +debug,+fp46", 1);
    assert_eq!(feature["mistake"]["span"], json!([8, 12]));
    for (arguments, code, status, part) in [
        ("list --bogus --json", 2, "usage", "'--bogus'"),
        ("occupancy --json cedar --registers x", 2, "usage", "'x'"),
        ("describe --json", 2, "usage", "no device"),
        ("inspect --json absent.o", 1, "refused", "absent.o"),
        ("verify --json absent.o", 1, "refused", "absent.o"),
        ("disassemble --json Cargo.toml", 1, "refused", "not an ELF"),
        ("run --json absent.o", 1, "refused", "absent.o"),
    ] {
        let error = error(arguments, code);
        assert_eq!(error["status"], status, "{arguments}");
        assert!(error["message"].as_str().unwrap().contains(part), "{error}");
    }
    // After `--` it is only a word.
    fail(&mut command(["list", "--", "--json"]), 2);
}

#[cfg(feature = "_llvm")]
#[test]
fn a_failure_of_the_pipeline_has_its_diagnostics() {
    let library = error(
        "check --json examples/saxpy.cl -d cedar -l examples/saxpy.cl",
        1,
    );
    assert_eq!(library["diagnostics"][0]["remedy"], "relocatable_bitcode");
    let missing = error("run --json absent.cl -d cedar", 1);
    assert_eq!(missing["diagnostics"][0]["cause"], "input");
    // A batch has a report whatever becomes of its inputs.
    assert_eq!(error("check --json absent.cl -d cedar", 1), Value::Null);
}

#[test]
fn a_chip_that_is_too_new_is_told_so_wherever_it_is_named() {
    for arguments in [
        "describe gfx803",
        "layout polaris10",
        "compare cedar tonga",
        "flags -d cedar:fiji",
        "occupancy gfx900 --registers 4",
        "disassemble --raw Cargo.toml -d gfx803",
    ] {
        let said = fail(&mut command(arguments.split(' ')), 1);
        assert!(
            said.contains("too new") && !said.contains("did you mean"),
            "{said}"
        );
    }
    let identified = run(&mut command(["identify", "gfx803"]), b"");
    assert!(String::from_utf8_lossy(&identified.stderr).contains("`gfx803` is too new"));
    assert_eq!(
        json(&mut command(["identify", "Radeon RX 580"]))["outsiders"],
        json!([{ "text": "Radeon RX 580", "too_new": true }])
    );
    let kernel = "define amdgpu_kernel void @k() { ret void }";
    let object = crate::llc(
        &["-mtriple=amdgcn--", "-mcpu=gfx803", "-filetype=obj"],
        kernel,
    );
    let inspected = run(&mut command(["inspect", "-"]), &object.unwrap());
    assert!(String::from_utf8_lossy(&inspected.stderr).contains("too new"));
}

#[test]
fn spirv_is_told_so_whatever_the_file_is_called() {
    let kernel = "define spir_kernel void @k() { ret void }";
    let module = crate::llc(&["-mtriple=spirv64", "-filetype=obj"], kernel).unwrap();
    let directory = tempfile::tempdir().unwrap();
    let mut subcommands = vec!["inspect", "disassemble", "verify --raw -d cedar"];
    if cfg!(feature = "_llvm") {
        subcommands.extend(["compile -d cedar", "run -d cedar", "test -d cedar"]);
    }
    for name in ["k.spv", "k.cl", "k.bc"] {
        let file = directory.path().join(name);
        std::fs::write(&file, &module).unwrap();
        for subcommand in &subcommands {
            let output = run(command(subcommand.split(' ')).arg(&file), b"");
            let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert_eq!(output.status.code(), Some(1), "{subcommand} {name}");
            assert!(said.contains("is SPIR-V"), "{subcommand} {name}: {said}");
        }
    }
}
