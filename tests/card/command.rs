//! The command, with the library's own ioctls going to the stand-in.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use serde_json::Value;
use test_support::{assert_has, pm4, schema};

use crate::stand_in::{StandIn, checker, gpu};

const SAXPY: &str = "-g 4 -a float[4]=1 -a float[]=1,2,3,4 -a float=2.5 -a uint=4";

/// Standard output and standard error. The command runs beside the node, `node`, and must exit with `code`.
#[track_caller]
fn command(card: &StandIn, arguments: &str, code: i32) -> (String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_radeon-target"));
    let examples = test_support::path("examples");
    let arguments = arguments
        .split(' ')
        .map(|it| it.replace("EXAMPLES", examples.to_str().unwrap()));
    let command = card
        .offer_to(&mut command)
        .current_dir(card.home())
        .stdin(Stdio::null());
    let output = command.args(arguments).output().unwrap();
    let [printed, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert_eq!(
        output.status.code(),
        Some(code),
        "{command:?}\n{printed}{errors}"
    );
    (printed, errors)
}

#[test]
fn an_owner_gets_from_the_self_test_to_a_running_program() {
    let card = StandIn::untested("cedar");
    let run = format!("run EXAMPLES/saxpy.cl --card node {SAXPY} --print 0");
    assert_has(
        &command(&card, &run, 1).1,
        &["no self-test", "`radeon-target self-test --card node`"],
    );
    assert_eq!(card.state().submissions, 0);

    let (report, errors) = command(&card, "self-test --card node", 0);
    assert!(errors.starts_with("warning: a failure can hang the display"));
    assert_has(&errors, &["trying copy", "28 of 28 steps passed"]);
    assert_eq!(report, fs::read_to_string(card.record()).unwrap());
    assert_has(&report, &["card: 1002:68e0 cedar\ndriver: radeon 2.50\n"]);

    card.state().faults.clear();
    card.state().launches = 0;
    assert_eq!(command(&card, &run, 0).0, "0: float[4] = 3.5 6 8.5 11\n");
    command(&card, "compile EXAMPLES/saxpy.cl -d cedar -o saxpy.o", 0);
    let of_object = format!("run saxpy.o --card node -d cedar {SAXPY} --print 0");
    assert_eq!(
        command(&card, &of_object, 0).0,
        "0: float[4] = 3.5 6 8.5 11\n"
    );
    assert_has(
        &command(&card, "test EXAMPLES/reduce.cl --card node", 0).0,
        &["passed"],
    );
    assert!(card.state().launches > 2);
    card.assert_content();
}

#[test]
fn a_self_test_that_hangs_still_reports() {
    let card = StandIn::untested("cayman");
    card.state().tamper = Some(Box::new(|words| {
        pm4::remove(words, |it| it.opcode == pm4::DEALLOC_STATE)
    }));
    let (report, errors) = command(&card, "self-test --card node --json", 1);
    assert_has(&errors, &["1 of 2 steps passed", "`--retry`"]);
    let report = schema::checked_report("self-test", report.into_bytes());
    assert_eq!(
        [&report["chip"], &report["steps"][1]["outcome"]],
        ["cayman", "hung"]
    );
}

#[test]
fn test_ends_at_a_reset() {
    let card = StandIn::tested("cypress");
    card.state().tamper = Some(Box::new(|words| {
        pm4::change(words, gpu::CB_COLOR0_DIM, |_| !0)
    }));
    let (printed, errors) = command(
        &card,
        "test EXAMPLES/reduce.cl EXAMPLES/reduce.cl --card node",
        1,
    );
    assert_has(&(printed + &errors), &["Linux has reset the card"]);
    assert_eq!(card.state().launches, 1);
}

#[test]
fn a_wrong_node_or_flag_is_a_clear_error() {
    let card = StandIn::tested("cypress");
    fs::write(card.home().join("plain"), "text").unwrap();
    let run = "run EXAMPLES/saxpy.cl";
    for subcommand in ["self-test", run, "test EXAMPLES/reduce.cl"] {
        let refusal = |node| command(&card, &format!("{subcommand} --card {node}"), 1).1;
        assert_has(&refusal("missing"), &["missing: there is no such node"]);
        assert_has(&refusal("plain"), &["plain: this is no node"]);
        assert_has(&refusal("."), &["this is no node"]);
    }
    assert_eq!(fs::read(card.home().join("plain")).unwrap(), b"text");
    assert_has(
        &command(&card, "exec --card missing -- true", 1).1,
        &["no such node"],
    );
    assert_has(&command(&card, "self-test", 2).1, &["--card"]);
    for flag in [
        "--trace",
        "--profile",
        "--engine ir",
        "--no-bounds-checks",
        "--threads 2",
    ] {
        assert_has(
            &command(&card, &format!("{run} --card node {flag}"), 2).1,
            &["cannot be used with"],
        );
    }
    assert_has(
        &command(&card, "run EXAMPLES/ripple.ll --card node", 2).1,
        &["only kernels"],
    );
    assert_has(
        &command(&card, &format!("{run} --card node -d cayman"), 1).1,
        &["is cypress, not cayman"],
    );
    card.state().name = "i915";
    assert_has(
        &command(&card, "self-test --card node", 1).1,
        &["its driver is `i915`"],
    );
    assert_has(
        &command(&StandIn::untested("bonaire"), "self-test --card node", 1).1,
        &["GCN"],
    );
    assert_eq!(card.state().submissions, 0);
}

#[test]
fn a_node_that_may_not_be_opened_is_a_clear_error() {
    let directory = tempfile::tempdir().unwrap();
    let node = directory.path().join("node");
    fs::write(&node, "").unwrap();
    fs::set_permissions(&node, PermissionsExt::from_mode(0o0)).unwrap();
    // Root may open any file, unless it gives that right up.
    let is_root = fs::read(&node).is_ok();
    let mut command = Command::new("setpriv");
    let output = command
        .args(is_root.then_some("--bounding-set=-dac_override"))
        .args([env!("CARGO_BIN_EXE_radeon-target"), "self-test", "--card"])
        .arg(node)
        .env("XDG_STATE_HOME", directory.path())
        .output();
    assert_has(
        &String::from_utf8(output.unwrap().stderr).unwrap(),
        &["permission is denied", "`render`"],
    );
}

/// As one who drives a card without Linux would: from the JSON alone.
#[test]
fn the_json_of_stream_is_enough_to_run_the_kernel() {
    for chip in crate::CHIPS {
        let card = StandIn::untested(chip);
        command(
            &card,
            &format!("compile EXAMPLES/saxpy.cl -d {chip} -o saxpy.o"),
            0,
        );
        let (report, _) = command(&card, &format!("stream saxpy.o {SAXPY} --json"), 0);
        let report = schema::checked_report("stream", report.into_bytes());
        let (number, list) = (
            |it: &Value| it.as_u64().unwrap(),
            |it: &Value| it.as_array().unwrap().clone(),
        );

        let mut objects = Vec::new();
        for (buffer, place) in list(&report["buffers"]).iter().zip(1u64..) {
            let mut bytes = vec![0xa5; number(&buffer["size"]) as usize];
            for part in list(&buffer["contents"]) {
                let room = &mut bytes[number(&part["offset"]) as usize..]
                    [..number(&part["size"]) as usize];
                let digits = part["bytes"].as_str().unwrap();
                for (index, byte) in room.iter_mut().enumerate() {
                    *byte = digits
                        .get(2 * index..2 * index + 2)
                        .map_or(0, |it| u8::from_str_radix(it, 16).unwrap());
                }
            }
            let may_be_written = buffer["written"] == true;
            objects.push(gpu::Placed {
                address: place << 32,
                bytes,
                may_be_written,
            });
        }
        let mut words = Vec::from_iter(list(&report["words"]).iter().map(|it| number(it) as u32));
        let extents = Vec::from_iter(objects.iter().map(|it| [it.address, it.bytes.len() as u64]));
        let by_linux = checker::check(card.chip, &words, &extents);
        for it in list(&report["relocations"]) {
            let (word, address) = (
                number(&it["word"]) as usize,
                objects[number(&it["buffer"]) as usize].address,
            );
            let sum = u64::from(words[word]) + (address >> number(&it["shift"]));
            words[word] = sum as u32;
            it["high_word"]
                .as_u64()
                .into_iter()
                .for_each(|high| words[high as usize] |= (sum >> 32) as u32);
        }
        assert_eq!(by_linux.as_ref(), Ok(&words));

        gpu::Gpu::new(card.chip, 0, &mut objects, &mut Vec::new())
            .execute(&words)
            .unwrap();
        let first = number(&report["buffers"][2]["contents"][0]["offset"]) as usize;
        assert_eq!(
            objects[2].bytes[first..][..16],
            *[3.5f32, 6.0, 8.5, 11.0]
                .map(f32::to_le_bytes)
                .as_flattened()
        );
    }
}

#[test]
fn stream_refuses_what_no_card_could_be_sent() {
    let card = StandIn::untested("cypress");
    for chip in ["cypress", "tahiti"] {
        command(
            &card,
            &format!("compile EXAMPLES/saxpy.cl -d {chip} -o {chip}.o"),
            0,
        );
    }
    for (arguments, code, reason) in [
        (
            format!("tahiti.o {SAXPY}"),
            1,
            "only for Evergreen and Northern Islands",
        ),
        (
            format!("cypress.o -d cayman {SAXPY}"),
            1,
            "compiled for cypress",
        ),
        (format!("cypress.o -d evergreen {SAXPY}"), 2, "one device"),
        ("cypress.o -g 4".into(), 1, "argument"),
        ("EXAMPLES/saxpy.cl".into(), 1, "saxpy.cl"),
    ] {
        assert_has(
            &command(&card, &format!("stream {arguments}"), code).1,
            &[reason],
        );
    }
}
