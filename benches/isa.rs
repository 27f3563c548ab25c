//! Reads the code of all of piglit's programs and the real ones, and assembles each listing again.
//! Then it times `disassemble` beside llvm-objdump, and `assemble` beside llvm-mc.
//!
//! With no argument it first compiles the programs, which takes a build with LLVM and some minutes.
//! An argument names a directory that holds objects already, in a folder for each chip.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use radeon_target::inspect::CompiledObject;
use radeon_target::isa::{Assembler, LineKind};
use radeon_target::machine_code::MachineCode;
use radeon_target::{Chip, Isa};
use test_support::{apps, contents, llvm_mc, piglit};

const COMMAND: &str = env!("CARGO_BIN_EXE_radeon-target");
const CHIPS: [&str; 4] = ["cypress", "cayman", "tahiti", "bonaire"];
const TIMED_BYTES: usize = 4 << 20;

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let given = std::env::args().skip(1).find(|it| !it.starts_with("--"));
    let directory = given.map_or_else(|| compile_all(scratch.path()), PathBuf::from);
    println!("| chip | objects | bytes | instructions | mnemonics | `.long` | `.int` | findings |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let [.., bonaire] = CHIPS.map(|chip| sweep(chip, &directory.join(chip)));
    time_listings(&bonaire, scratch.path());
    time_assembly(&bonaire, scratch.path());
}

fn compile_all(directory: &Path) -> PathBuf {
    for chip in CHIPS {
        fs::create_dir(directory.join(chip)).unwrap();
        let tests = piglit::programs()
            .into_iter()
            .map(|it| (it.name, it.source, it.options));
        let real = apps::names()
            .map(apps::app)
            .map(|it| (it.name.replace('/', "."), it.source, it.options));
        for (name, source, options) in tests.chain(real) {
            let mut command = Command::new(COMMAND);
            command.args(["compile", "-x", "cl"]).arg(source);
            command.arg(format!("--build-options={}", options.join(" ")));
            let object = directory.join(chip).join(name + ".o");
            // A program that is refused has no code to read.
            let output = command.args(["-d", chip, "-o"]).arg(object).output();
            output.unwrap();
        }
    }
    directory.into()
}

/// Prints a row about the objects in a folder, and gives all their code.
fn sweep(name: &str, folder: &Path) -> Vec<u8> {
    let chip: Chip = name.parse().unwrap();
    let entries = fs::read_dir(folder).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == "o"));
    assert!(!paths.is_empty(), "no objects: build with `llvm22-1`");
    paths.sort();
    let (mut all, mut mnemonics) = (Vec::new(), HashSet::new());
    let [mut instructions, mut unknown, mut as_words, mut findings] = [0; 4];
    for path in &paths {
        let object = CompiledObject::parse(&fs::read(path).unwrap()).unwrap();
        let code = MachineCode::of_object(&object, chip).unwrap();
        let start = all.len();
        for routine in code.routines() {
            all.extend(routine.code());
            let Ok(()) = routine.disassemble(|line| {
                match line.text().split(' ').next().unwrap() {
                    ".long" => unknown += 1,
                    ".int" => as_words += 1,
                    word if line.kind() == LineKind::Instruction => {
                        let mnemonic = word.trim_end_matches("_e32").trim_end_matches("_e64");
                        mnemonics.insert(mnemonic.to_owned());
                    }
                    _ => {}
                }
                instructions += usize::from(line.kind() == LineKind::Instruction);
                Ok::<_, std::convert::Infallible>(())
            });
            for finding in routine.verify() {
                eprintln!("{}: {routine}: {finding}", path.display());
                findings += 1;
            }
        }
        let text = listing(&code);
        let again = Assembler::new(chip).verify(false).object(&text);
        let again = again.unwrap_or_else(|error| panic!("{}:{error}", path.display()));
        let again = CompiledObject::parse(&again).unwrap();
        assert!(
            contents!(again) == contents!(object),
            "{} differs",
            path.display()
        );
        if chip.isa() == Isa::Gcn {
            let theirs = llvm_mc::assemble(name, &text);
            assert!(
                theirs == all[start..],
                "{} differs for llvm-mc",
                path.display()
            );
        }
    }
    let (objects, bytes, mnemonics) = (paths.len(), all.len(), mnemonics.len());
    println!(
        "| {name} | {objects} | {bytes} | {instructions} | {mnemonics} | {unknown} | {as_words} | \
         {findings} |"
    );
    all
}

fn listing(code: &MachineCode) -> String {
    let mut text = Vec::new();
    code.write_listing(&mut text, false).unwrap();
    String::from_utf8(text).unwrap()
}

/// llvm-objdump refuses our chips, so it gets those of the same instructions that gfx803 has.
fn time_listings(code: &[u8], scratch: &Path) {
    let filled =
        |code: &[u8]| -> Vec<u8> { code.iter().cycle().take(TIMED_BYTES).copied().collect() };
    let (ours, theirs, object) = (scratch.join("a"), scratch.join("b"), scratch.join("b.o"));
    let code = filled(code);
    fs::write(&ours, &code).unwrap();
    let text = listing(&MachineCode::raw(&code, "bonaire".parse().unwrap()));
    let lines = text.lines().filter(|line| !line.trim().starts_with('.'));
    let lines: Vec<_> = lines.map(|line| line.replace(".L", "0 ;")).collect();
    let encodings = llvm_mc::encodings("gfx803", &lines).into_iter().flatten();
    fs::write(&theirs, filled(&encodings.flatten().collect::<Vec<_>>())).unwrap();
    fs::write(
        &object,
        llvm_mc::object("gfx803", &format!(".incbin {theirs:?}")),
    )
    .unwrap();

    let mut objdump = Command::new("llvm-objdump-22");
    objdump.args(["-d", "--mcpu=gfx803"]).arg(&object);
    println!("\n| 4 MiB of code | ours | llvm-objdump | times faster |\n|---|--:|--:|--:|");
    for flags in [&[][..], &["--encodings"], &["--json"]] {
        let mut command = Command::new(COMMAND);
        command.args(["disassemble", "-d", "bonaire", "--raw"]);
        let ours = best_of(20, command.arg(&ours).args(flags));
        let peer = best_of(3, &mut objdump);
        let ratio = peer.as_secs_f64() / ours.as_secs_f64();
        let flags = flags.concat();
        println!("| `disassemble {flags}` | {ours:.1?} | {peer:.2?} | {ratio:.1} |");
    }
}

/// Both read one listing and write an object; only ours verifies.
fn time_assembly(code: &[u8], scratch: &Path) {
    // Whole copies, so that no branch leaves the code.
    let code = code.repeat(TIMED_BYTES.div_ceil(code.len()));
    let text = listing(&MachineCode::raw(&code, "bonaire".parse().unwrap()));
    // The verifier follows the flow, so this jump to anywhere makes it check all.
    let text = format!(
        ";! .kernel all\n;! .registers 256\n;! .scalar_registers 128\ns_setpc_b64 s[0:1]\n{text}"
    );
    let (source, outputs) = (
        scratch.join("a.s"),
        [scratch.join("a.o"), scratch.join("b.o")],
    );
    fs::write(&source, &text).unwrap();
    let mut command = Command::new(COMMAND);
    command
        .args(["assemble", "-d", "bonaire", "-o"])
        .args([&outputs[0], &source]);
    let mut peer = Command::new("llvm-mc-22");
    peer.args(["-triple=amdgcn", "-mcpu=bonaire", "-filetype=obj", "-o"])
        .args([&outputs[1], &source]);
    let (ours, peer) = (best_of(10, &mut command), best_of(3, &mut peer));
    let [our_object, their_object] =
        outputs.map(|it| CompiledObject::parse(&fs::read(it).unwrap()).unwrap());
    assert!(our_object.kernels()[0].code() == their_object.sections()[0].bytes());
    let (lines, ratio) = (
        text.lines().count(),
        peer.as_secs_f64() / ours.as_secs_f64(),
    );
    println!("\n| {lines} lines | ours | llvm-mc | times faster |\n|---|--:|--:|--:|");
    println!("| `assemble` | {ours:.1?} | {peer:.2?} | {ratio:.1} |");
}

fn best_of(runs: usize, command: &mut Command) -> Duration {
    // cargo sets this, and every program would first look for each of its libraries there.
    command.env_remove("LD_LIBRARY_PATH").stdout(Stdio::null());
    let time = |_| {
        let start = Instant::now();
        assert!(command.status().unwrap().success(), "{command:?}");
        start.elapsed()
    };
    (0..runs).map(time).min().unwrap()
}
