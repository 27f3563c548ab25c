//! list, describe, layout, identify, compare, occupancy and export.

use serde_json::{Value, json};

use crate::{command, fail, json, json_with_input, run, text};

fn names(list: &Value, key: &str) -> String {
    list.as_array()
        .unwrap()
        .iter()
        .map(|it| it[key].as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn describe_legacy_prints_the_recorded_answers() {
    for line in include_str!("../data/golden/subtargets.jsonl")
        .lines()
        .step_by(5)
    {
        let row: Value = serde_json::from_str(line).unwrap();
        let [cpu, features] = ["cpu", "features"].map(|key| row[key].as_str().unwrap());
        let report = text(&mut command([
            "describe", "--legacy", "--json", cpu, "-F", features,
        ]));
        let report: Value = serde_json::from_str(&report).unwrap();
        for (key, expected) in row["expected"]
            .as_object()
            .unwrap()
            .iter()
            .filter(|(key, _)| *key != "layout")
        {
            assert_eq!(&report[key], expected, "{key} of {cpu:?} {features:?}");
        }
    }
    assert_eq!(
        json(&mut command(["describe", "bogus", "--legacy"]))["chip"],
        Value::Null
    );
}

#[test]
fn describe_warns_and_says_where_amdil_differed() {
    let report = json(&mut command(["describe", "cedar"]));
    assert_eq!(report["cal_version"], Value::Null);
    assert_eq!(report["amdil_differences"], json!(["the wavefront was 16"]));
    let output = run(&mut command(["describe", "barts", "-F", "+fp64"]), b"");
    assert!(output.status.success() && output.stderr.starts_with(b"warning: `+fp64`"));
}

#[test]
fn list_filters() {
    let listed =
        |arguments: &[&str]| names(&json(command(["list"]).args(arguments))["chips"], "name");
    assert_eq!(
        listed(&["-g", "evergreen,ni", "--requires", "double_ops"]),
        "cypress hemlock cayman aruba"
    );
    assert_eq!(listed(&["-g", "r700", "--requires", "fma"]), "rv770 rv740");
    assert_eq!(listed(&["-g", "r700", "--hardware", "fma"]), "");
    assert_eq!(
        listed(&["--emits", "flat_pointers"]),
        "bonaire kaveri kabini hawaii mullins liverpool"
    );
}

#[test]
fn layout_prints_and_compares() {
    let report = json(&mut command([
        "layout",
        "cedar",
        "--dialect",
        "llvm19",
        "--diff",
        "llvm22",
    ]));
    assert_eq!(report["address_spaces"]["private"], 5);
    assert_eq!(names(&report["changes"], "after"), "m:e");
}

#[test]
fn layout_fails_a_script_on_a_difference_if_asked() {
    let code = |dialect, other, flags: &[&str]| {
        let arguments = ["layout", "tahiti", "--dialect", dialect, "--diff", other];
        let output = run(command(arguments).args(flags), b"");
        assert!(!output.stdout.is_empty() && output.stderr.is_empty());
        output.status.code().unwrap()
    };
    assert_eq!(code("amdil", "llvm22", &[]), 0);
    assert_eq!(code("amdil", "llvm22", &["--exit-code"]), 1);
    assert_eq!(code("llvm20", "llvm21", &["--exit-code", "--json"]), 1);
    assert_eq!(code("llvm19", "llvm20", &["--exit-code"]), 0);
    assert!(fail(&mut command(["layout", "tahiti", "--exit-code"]), 2).contains("--diff"));
}

#[test]
fn describe_has_todays_answers_beside_amdils() {
    let report = json(&mut command(["describe", "hawaii"]));
    assert_eq!(
        [&report["generation"], &report["chip_generation"]],
        ["hd7xxx", "sea-islands"]
    );
    let layouts = &report["chip"]["data_layouts"];
    assert_eq!(report["data_layout"], layouts["amdil"]);
    assert_eq!(report["llvm_data_layout"], layouts["llvm23"]);
}

#[test]
fn what_no_source_gives_is_unknown() {
    let chip = &json(&mut command(["describe", "Wii U"]))["chip"];
    assert!(chip["compute_units"].is_null() && chip["wavefront_size_assumed"] == true);
    assert_eq!(
        text(&mut command(["describe", "latte"]))
            .matches("unknown")
            .count(),
        2
    );
}

#[test]
fn a_processor_without_a_chip_is_told_so() {
    let why = "no known chip has";
    assert!(fail(&mut command(["describe", "gfx705"]), 1).contains(why));
    let said = run(&mut command(["identify", "gfx705"]), b"").stderr;
    assert!(String::from_utf8(said).unwrap().contains(why));
}

#[test]
fn identify_reads_lines_however_they_were_saved() {
    let lines = "00:02.0 VGA compatible controller [0300]: Intel Corporation [8086:0166]\r\n\
                 01:00.0 VGA compatible controller [0300]: AMD Cypress [1002:6898]\r\nhd5870\r\nHD 6970";
    let utf16: Vec<u8> = format!("\u{feff}{lines}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for input in [
        lines.as_bytes(),
        &utf16,
        &[b"\xe9\n", lines.as_bytes()].concat(),
    ] {
        assert_eq!(
            json_with_input(&mut command(["identify"]), input)["chips"],
            json!(["cypress", "cayman"])
        );
    }
    assert_eq!(
        json(&mut command(["identify", "GeForce", "GTX", "580"]))["chips"],
        json!([])
    );
}

#[test]
fn compare_finds_the_common_ground() {
    let report = json(&mut command(["compare", "cedar:cypress", "SI"]));
    assert_eq!(names(&report["devices"], "device_name"), "cedar cypress SI");
    let common = &report["common"];
    assert_eq!(
        [&common["min_wavefront_size"], &common["max_wavefront_size"]],
        [32, 64]
    );
    assert!(
        common["software"]
            .as_array()
            .unwrap()
            .contains(&"fma".into())
    );
    assert!(
        !common["hardware"]
            .as_array()
            .unwrap()
            .contains(&"double_ops".into())
    );
}

#[test]
fn occupancy_takes_its_default_size_from_mwgs() {
    let report = json(&mut command([
        "occupancy",
        "cypress",
        "--gprs",
        "30",
        "-F",
        "+mwgs-2-16-16",
    ]));
    assert_eq!([&report["group_size"], &report["waves"]], [256, 8]);
    assert_eq!(report["limit"], "registers");
}

#[test]
fn export_has_the_whole_database() {
    let database = json(&mut command(["export"]));
    let devices = database["devices"].as_array().unwrap();
    assert_eq!(devices.len(), radeon_target::Chip::all().len());
    assert!(
        devices[0]["chip"]["pci_ids"]
            .as_array()
            .unwrap()
            .contains(&"0x9400".into())
    );
    assert_eq!(database["capabilities"].as_array().unwrap().len(), 29);
}
