//! Listings of any bytes, assembled again.

use radeon_target::isa::InstructionSet;
use radeon_target::isa::terascale::{Instruction, Section};

use super::builder::{instruction, program};
use super::listing::SAMPLE;
use super::{CHIPS, lines, set_of};
use crate::assembler::unverified;

#[track_caller]
pub fn assert_reassembles(chip: &str, code: &[u8]) -> String {
    let lines = lines(set_of(chip), code).into_iter();
    let text = lines.map(|line| match (line.group, line.slot) {
        (Some(group), Some(slot)) => format!("{group} {slot}: {}\n", line.text),
        _ => line.text + "\n",
    });
    let text: String = text.collect();
    assert!(unverified(chip, &text) == code, "{chip}:\n{text}");
    text
}

/// A program whose first or only instruction of that section is this one.
fn around(set: InstructionSet, subject: Instruction, random: &mut fastrand::Rng) -> Vec<u8> {
    let (runner, count) = match subject.section() {
        Section::Control => return subject.encode().collect(),
        Section::Fetch => (if set.has("TC") { "TC" } else { "TEX" }, 0),
        _ => ("ALU", 2),
    };
    let runner = instruction(
        set,
        Section::Control,
        &format!("{runner} ADDR=2 COUNT={count}"),
    );
    let subject = subject.with_field("LAST", 1).unwrap_or(subject);
    let literals = (0..4 * count / 2).map(|_| {
        random
            .choice([0, 1 << 31, 0x7fc0_0001, 0x3fc0_0000])
            .unwrap()
    });
    let literals: Vec<_> = literals.flat_map(u32::to_le_bytes).collect();
    [
        runner.encode().collect(),
        vec![0; 8],
        subject.encode().collect(),
        literals,
    ]
    .concat()
}

#[test]
fn every_instruction_assembles_from_its_text_whatever_its_fields() {
    let mut random = fastrand::Rng::with_seed(24);
    for chip in CHIPS {
        let (set, mut code) = (set_of(chip), Vec::new());
        for info in set.instructions() {
            let blank = Instruction::new(set.encoding(), info).unwrap();
            let mut is_spelled = false;
            for sparseness in [1, 2, 3, 9] {
                let subject = blank.fields().fold(blank, |built, (name, _)| {
                    let is_source = name.starts_with("SRC") && name.ends_with("_SEL");
                    let bits = if is_source && random.bool() {
                        random.u32(240..256) << 23
                    } else {
                        random.u32(..)
                    };
                    let mut values =
                        (0..32).filter_map(|shift| built.with_field(name, bits >> shift));
                    values
                        .next()
                        .filter(|_| random.u8(..sparseness) == 0)
                        .unwrap_or(built)
                });
                code = around(set, subject, &mut random);
                let text = assert_reassembles(chip, &code);
                is_spelled |= text
                    .lines()
                    .any(|it| it.contains(blank.info().name()) && !it.starts_with(".inst"));
            }
            assert!(is_spelled, "{chip}: {info:?}, {code:x?}");
        }
    }
}

#[test]
fn damaged_code_assembles_from_its_listing() {
    let mut random = fastrand::Rng::with_seed(770);
    let mut sound = program(set_of("cypress"), SAMPLE);
    sound.resize(256, 0);
    sound.extend(program(set_of("cypress"), SAMPLE));
    for chip in CHIPS {
        for round in 0..400 {
            let mut code = sound.clone();
            for _ in 0..round % 16 {
                code[random.usize(..96) + 256 * random.usize(..2)] ^= 1 << random.u8(..8);
            }
            code.truncate(if round % 8 == 7 {
                random.usize(..400)
            } else {
                400
            });
            assert_reassembles(chip, &code);
        }
    }
}

#[test]
fn a_clause_whose_count_has_wrapped_assembles_as_it_was() {
    let text = format!(
        "ALU COUNT=0: {} NOP LAST\nNOP END_OF_PROGRAM",
        "NOP LAST;".repeat(128)
    );
    let text = assert_reassembles("cypress", &program(set_of("cypress"), &text));
    assert!(text.contains("longer than its COUNT"));
}
