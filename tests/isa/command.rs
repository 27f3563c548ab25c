//! `assemble`, `disassemble` and `verify`, through the built command.

use std::io::Read;
use std::process::{Command, Stdio};

use radeon_target::inspect::CompiledObject;
use radeon_target::machine_code::MachineCode;
use radeon_target::report::{ListingReport, write_json};
use serde_json::json;
use test_support::llvm_mc;
use test_support::schema::checked_report;
use test_support::stock;

fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_radeon-target"));
    command.env_remove("RADEON_TARGET_DEVICE");
    command.args(arguments.split(' '));
    command
}

fn file(bytes: &[u8]) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

/// The stdout and stderr of a run on `input` that must exit with `code`.
#[track_caller]
fn run(arguments: &str, input: &[u8], code: i32) -> [String; 2] {
    let input = file(input);
    let output = command(arguments).arg(input.path()).output().unwrap();
    assert_eq!(output.status.code(), Some(code), "{output:?}");
    [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap())
}

#[test]
fn objects_of_both_families_are_listed_and_verified() {
    for (chip, parts) in [
        (
            "cypress",
            &["ALU clause", " x: ", "LOOP_END", ".literal"][..],
        ),
        ("cayman", &["ALU clause", " w: ", "    END "]),
        ("tahiti", &["s_cbranch_exec", "buffer_store_dword"]),
        ("bonaire", &["s_endpgm", ":\n"]),
    ] {
        let object = stock::object(chip, "cl", stock::PROGRAM);
        let [listing, _] = run("disassemble", &object, 0);
        for part in parts.iter().chain(&["walk: ; kernel", "once: ; kernel"]) {
            assert!(listing.contains(part), "{chip}, {part}: {listing}");
        }
        let [once, _] = run("disassemble --kernel once", &object, 0);
        assert!(once.starts_with("once:") && !once.contains("walk"));
        assert!(once.lines().all(|line| listing.contains(line)));
        let [verdict, _] = run("verify", &object, 0);
        assert!(verdict.ends_with(&format!("for {chip} break no rule\n")));

        let [json, _] = run("disassemble --json -k walk", &object, 0);
        let report = checked_report("disassemble", json);
        let lines = report["routines"][0]["lines"].as_array().unwrap();
        let words = lines.iter().flat_map(|it| it["words"].as_array().unwrap());
        let bytes = words.flat_map(|word| (word.as_u64().unwrap() as u32).to_le_bytes());
        let parsed = CompiledObject::parse(&object).unwrap();
        assert!(bytes.eq(parsed.kernel("walk").unwrap().code().iter().copied()));
        let has_slots = lines
            .iter()
            .any(|it| it["slot"] == "x" && it["group"].is_u64());
        assert_eq!(has_slots, chip.starts_with('c'));
        let clauses = report["routines"][0]["program"]["clauses"].as_array();
        let sources = clauses
            .and_then(|it| it.last())
            .map(|it| &it["groups"][0][0]["sources"]);
        assert_eq!(
            sources.is_some_and(|it| it[0]["kind"].is_string()),
            has_slots
        );
    }
}

#[test]
fn the_fast_writer_of_listings_gives_the_same_json_as_serde() {
    let check = |code: &MachineCode| {
        let (report, mut fast, mut plain) = (ListingReport::new(code), Vec::new(), Vec::new());
        report.write_json(&mut fast).unwrap();
        write_json(&report, &mut plain).unwrap();
        let parse = |it: &[u8]| serde_json::from_slice::<serde_json::Value>(it).unwrap();
        assert_eq!(parse(&fast), parse(&plain));
    };
    let mut random = fastrand::Rng::with_seed(1);
    for chip in ["cypress", "tahiti"] {
        let object = CompiledObject::parse(&stock::object(chip, "cl", stock::PROGRAM)).unwrap();
        let mut code = MachineCode::of_object(&object, object.chip()).unwrap();
        check(&code);
        code.retain(|_| false);
        check(&code);
        for length in [0, 20_003] {
            let noise = Vec::from_iter((0..length).map(|_| random.u8(..)));
            check(&MachineCode::raw(&noise, object.chip()));
        }
    }
}

#[test]
fn raw_code_is_printed_for_the_assembler() {
    let text = "top: v_mov_b32 v0, 0x12345\n.long -1\ns_cbranch_scc1 top\n.byte 7";
    let code = llvm_mc::assemble("tahiti", text);
    let [listing, _] = run("disassemble -d tahiti --encodings --raw", &code, 0);
    let expected = "\
.L0:
    v_mov_b32_e32 v0, 0x12345                       ; 0000: 7e0002ff 00012345
    .long 0xffffffff                                ; 0008: ffffffff
    s_cbranch_scc1 .L0                              ; 000c: bf85fffc
    .byte 0x07                                      ; 0010:
";
    assert_eq!(listing, expected);
    assert_eq!(llvm_mc::assemble("tahiti", &listing), code);
    assert_eq!(run("disassemble -d tahiti --raw", b"", 0), ["", ""]);

    let mut piped = command("disassemble -e --raw -");
    piped.env("RADEON_TARGET_DEVICE", "verde");
    let output = piped.stdin(file(&code).reopen().unwrap()).output().unwrap();
    assert_eq!(output.stdout, expected.as_bytes());
}

#[test]
fn a_finding_names_its_kernel_offset_and_rule() {
    let source = "kernel void fine() {} kernel void broken() { __asm volatile(\".long -1\"); }";
    let object = stock::object("tahiti", "cl", source);
    let [found, error] = run("verify", &object, 1);
    let line = "kernel `broken`, offset 0x0: no instruction has this opcode [unknown-instruction]";
    assert!(found.lines().any(|it| it == line), "{found}");
    assert!(error.contains("the code breaks"), "{error}");
    run("verify -k fine", &object, 0);

    let [json, _] = run("verify --json -k broken", &object, 1);
    let report = checked_report("verify", json);
    let expected = json!([{
        "kernel": "broken", "routine": 0, "offset": 0, "rule": "unknown-instruction",
        "message": "no instruction has this opcode",
    }]);
    assert_eq!(
        (&report["findings"], &report["sound"]),
        (&expected, &json!(false))
    );
}

#[test]
fn bad_input_is_refused_with_the_way_out() {
    let object = stock::object("cypress", "cl", stock::PROGRAM);
    for subcommand in ["disassemble", "verify"] {
        for (flags, input, code, cause) in [
            ("", &b"\0\0\x81\xbf"[..], 1, "give --raw and -d DEVICE"),
            ("", &object[..100], 1, "damaged"),
            (" --raw", &object, 2, "no device was given"),
            (" --raw -d tahti", &object, 1, "did you mean `tahiti`"),
            (" --raw -d rv770", b"00000020 a0000000\n", 1, "xxd -r -p"),
            (" --raw -d tahiti", b"bf810000", 1, "xxd -r -p"),
            (" -d tahiti", &object, 1, "compiled for cypress"),
            (" -k wolk", &object, 1, "no kernel `wolk`, only: walk, "),
        ] {
            let [printed, error] = run(&format!("{subcommand}{flags}"), input, code);
            assert!(printed.is_empty() && error.contains(cause), "{error}");
        }
    }
}

#[test]
fn assemble_writes_each_format_and_nothing_after_a_mistake() {
    let directory = tempfile::tempdir().unwrap();
    let path = |name| directory.path().join(name);
    let assemble = |arguments: &str| {
        command(&format!("assemble {arguments}"))
            .current_dir(&directory)
            .output()
            .unwrap()
    };
    std::fs::write(path("a.vsh"), "00 EXP_DONE: POS0, R1").unwrap();
    std::fs::write(path("a.psh"), "00 EXP_DONE: PIX0, R0").unwrap();
    std::fs::write(path("b.psh"), "00 ALU:\n  0 x: MOV R0.x, PV0.x").unwrap();
    for (arguments, output, format, start) in [
        ("a.vsh a.psh", "a.gsh", "gsh", &b"Gfx2"[..]),
        ("a.psh -d r600", "a.o", "obj", b"\x7fELF"),
        (
            "b.psh -d rv770 --raw --no-verify",
            "a.bin",
            "raw",
            b"\x20\0\0\0",
        ),
    ] {
        let printed = assemble(&format!("{arguments} -o {output} --json")).stdout;
        let report = checked_report("assemble", String::from_utf8(printed).unwrap());
        let bytes = std::fs::read(path(output)).unwrap();
        assert!(
            bytes.starts_with(start) && report["size"] == bytes.len() && report["format"] == format
        );
    }
    for (arguments, code, cause) in [
        ("a.vsh b.psh -o b.gsh", 1, "b.psh:2:8"),
        ("b.psh -o b.gsh", 1, "--no-verify"),
        ("a.vsh a.psh -d rv770 -o b.o", 2, "several inputs"),
        ("a.psh -o b.o", 2, "no device"),
        ("a.o -d r600 -o b.o", 1, "binary"),
        ("a.psh -d r600 -o a.psh", 1, "not overwritten"),
    ] {
        let output = assemble(arguments);
        assert!(
            String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
        assert_eq!(output.status.code(), Some(code));
    }
    assert!(!path("b.gsh").exists() && !path("b.o").exists());
}

/// Either listing of this code is at least twice the memory that the command is given.
#[cfg(target_os = "linux")]
#[test]
fn a_listing_is_written_while_it_is_made_and_ends_with_its_reader() {
    let code = file(&vec![0xff; 12 << 20]);
    for flag in ["--encodings", "--json"] {
        let mut shell = Command::new("sh");
        shell.args(["-c", "ulimit -v 100000 && exec \"$@\"", "sh"]);
        shell.args([env!("CARGO_BIN_EXE_radeon-target"), "disassemble", flag]);
        shell.args(["-d", "tahiti", "--raw"]).arg(code.path());
        let mut child = shell.stdout(Stdio::piped()).spawn().unwrap();
        let mut start = [0; 4096];
        child.stdout.take().unwrap().read_exact(&mut start).unwrap();
        assert!(String::from_utf8_lossy(&start).contains(".long 0xffffffff"));
        assert!(child.wait().unwrap().success());
    }
}
#[cfg(feature = "_llvm")]
#[test]
fn a_clover_binary_is_read_as_its_object_is() {
    let source = b"kernel void k(global int *a) { *a = 7; }";
    for chip in ["cypress", "tahiti"] {
        let mut compile = command("compile -x cl - -o - -d");
        let output = compile
            .arg(chip)
            .stdin(file(source).reopen().unwrap())
            .output();
        let object = output.unwrap().stdout;
        let clover = CompiledObject::parse(&object).unwrap().to_clover().unwrap();
        for subcommand in ["disassemble", "verify"] {
            assert_eq!(run(subcommand, &clover, 0), run(subcommand, &object, 0));
        }
    }
}
