//! LLVM's code must have no finding. Then one `s_nop` or `s_waitcnt` of it is weakened at a time, to count
//! how often the verifier objects.

use std::fmt;
use std::path::PathBuf;
use std::process::Command;

use radeon_target::Chip;
use radeon_target::inspect::CompiledObject;
use radeon_target::isa::gcn::{Instruction, Operand};
use radeon_target::isa::{InstructionSet, StatedResources};
use radeon_target::machine_code::MachineCode;
use test_support::{apps, piglit};

use super::CHIPS;

/// The lowest bit and the largest value of each counter of `s_waitcnt`.
const COUNTERS: [(u32, u32); 3] = [(0, 15), (4, 7), (8, 15)];

/// For each change, how many were found and how many were tried.
#[derive(Debug, Default)]
struct Tally {
    removed_nops: [usize; 2],
    shortened_nops: [usize; 2],
    removed_waits: [usize; 2],
    /// One counter is raised by 1.
    loosened_waits: [usize; 2],
}

impl Tally {
    /// Tries at most `most` of the code's `s_nop`s, and as many of its waits, evenly spread. The waits
    /// with which LLVM starts and ends a function are left out: they are its convention, and no rule.
    fn add(&mut self, chip: Chip, code: &[u8], most: usize) {
        let (mut instructions, mut rest) = (Vec::new(), code);
        while let Ok(it) = Instruction::decode(chip.processor().encoding(), rest) {
            instructions.push((code.len() - rest.len(), it));
            rest = &rest[it.size()..];
        }
        let sample = |name| {
            let pairs = instructions.array_windows().filter(|[it, next]| {
                let is_at_edge = it.0 == 0 || next.1.info().name() == "s_setpc_b64";
                it.1.info().name() == name && !is_at_edge
            });
            let all = pairs.map(|it| it[0]);
            let all = Vec::from_iter(all.map(|it| (it.0, it.1.words().sum::<u32>())));
            let step = all.len().div_ceil(most).max(1);
            all.into_iter().skip(step / 2).step_by(step)
        };
        let judge = |[found, tried]: &mut [usize; 2], mutant: Vec<u8>| {
            let findings = InstructionSet::from(chip).verify(&mutant, &StatedResources::default());
            let is_timing = |rule| ["missing-wait", "hazard"].contains(&rule);
            *found += usize::from(findings.iter().any(|it| is_timing(it.rule())));
            *tried += 1;
        };
        let replaced =
            |at: usize, word: u32| [&code[..at], &word.to_le_bytes(), &code[at + 4..]].concat();
        for (at, word) in sample("s_nop") {
            judge(&mut self.removed_nops, removed(code, &instructions, at));
            if word & 7 != 0 {
                judge(&mut self.shortened_nops, replaced(at, word - 1));
            }
        }
        for (at, word) in sample("s_waitcnt") {
            judge(&mut self.removed_waits, replaced(at, word | 0xf7f));
            for (first, _) in COUNTERS.iter().filter(|it| word >> it.0 & it.1 != it.1) {
                judge(&mut self.loosened_waits, replaced(at, word + (1 << first)));
            }
        }
    }
}

/// The code without the word at `at`, with the branches across it shortened.
fn removed(code: &[u8], instructions: &[(usize, Instruction)], at: usize) -> Vec<u8> {
    let mut code = code.to_vec();
    for (offset, instruction) in instructions {
        if let Some(Operand::Branch(words)) = instruction.operands().last() {
            let is_past = |offset: i64| i16::from(offset > at as i64);
            let next = *offset as i64 + 4;
            let words = words - is_past(next + 4 * i64::from(words)) + is_past(next);
            code[*offset..][..2].copy_from_slice(&words.to_le_bytes());
        }
    }
    code.drain(at..at + 4);
    code
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (change, [found, tried]) in [
            ("s_nop removed", self.removed_nops),
            ("s_nop shortened", self.shortened_nops),
            ("s_waitcnt removed", self.removed_waits),
            ("counter raised", self.loosened_waits),
        ] {
            writeln!(f, "{change}: {found} of {tried} are found")?;
        }
        Ok(())
    }
}

/// A program that is refused adds nothing, unless it is for a finding.
fn sweep(chip: &str, level: &str, programs: &[(PathBuf, Vec<String>)]) -> Tally {
    let mut tally = Tally::default();
    for (source, options) in programs {
        let mut command = Command::new(env!("CARGO_BIN_EXE_radeon-target"));
        command.args(["compile", "-x", "cl", "--backend", "llvm", "-o", "-"]);
        command.args(["-d", chip, "-O", level]).arg(source);
        command.arg(format!("--build-options={}", options.join(" ")));
        let output = command.output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(!errors.contains(" is invalid: "), "{errors}");
        if !output.status.success() {
            continue;
        }
        let object = CompiledObject::parse(&output.stdout).unwrap();
        let code = MachineCode::of_object(&object, object.chip()).unwrap();
        for routine in code.routines() {
            assert_eq!(routine.verify(), [], "{}", source.display());
            tally.add(object.chip(), routine.code(), 8);
        }
    }
    tally
}

/// The waits whose change is not found order memory, or are more than the registers need.
#[test]
fn most_weakened_waits_of_a_sample_of_piglit_are_found() {
    let programs = piglit::programs().into_iter().step_by(61);
    let programs = Vec::from_iter(programs.map(|it| (it.source, it.options)));
    for (chip, level) in CHIPS.into_iter().zip(["0", "2"]) {
        let tally = sweep(chip, level, &programs);
        for [found, tried] in [tally.removed_waits, tally.loosened_waits] {
            assert!(tried > 50 && 2 * found > tried, "{chip}:\n{tally}");
        }
    }
}

#[test]
#[ignore = "takes ten minutes in a release build, and the packages of the real programs"]
fn weakened_waits_of_all_programs() {
    let tests = piglit::programs()
        .into_iter()
        .map(|it| (it.source, it.options));
    let real = apps::names()
        .map(apps::app)
        .map(|it| (it.source, it.options));
    let programs = Vec::from_iter(tests.chain(real));
    for (chip, level) in CHIPS.into_iter().flat_map(|it| [(it, "0"), (it, "2")]) {
        println!("{chip} -O{level}\n{}", sweep(chip, level, &programs));
    }
}
