use std::collections::HashSet;

use radeon_target::isa::terascale::Section;
use radeon_target::isa::{LineKind, StatedResources};

use super::builder::{instruction, program};
use super::{CHIPS, lines, set_of};

pub const SAMPLE: &str = "
    ALU_PUSH_BEFORE KCACHE_MODE0=2 KCACHE_ADDR0=2 BARRIER: \
        ADD SRC0_SEL=130 SRC0_CHAN=1 SRC1_SEL=253 SRC1_NEG DST_GPR=2 WRITE_MASK BANK_SWIZZLE=1; \
        MOV SRC0_SEL=1 SRC0_ABS DST_GPR=3 WRITE_MASK LAST; 1069547520; \
        PRED_SETE_INT SRC0_SEL=254 SRC1_SEL=255 DST_CHAN=2 UPDATE_EXEC_MASK LAST
    JUMP ADDR=4 POP_COUNT=1
    TC: FETCH DST_GPR=4 DST_SEL=4088 SRC_GPR=2 BUFFER=1 FORMAT=13
    POP ADDR=4 POP_COUNT=1
    MEM_RAT RAT_INST=7 RW_GPR=4 INDEX_GPR=3 TYPE=1 COMP_MASK=1 END_OF_PROGRAM";

fn text(chip: &str, code: &[u8]) -> Vec<String> {
    let lines = lines(set_of(chip), code).into_iter();
    let text = lines.map(|line| match (line.group, line.slot) {
        (Some(group), slot) => format!("{group}{} {}", slot.unwrap_or(' '), line.text),
        _ => line.text,
    });
    text.collect()
}

#[test]
fn it_shows_clauses_groups_slots_literals_and_labels() {
    let mut code = program(set_of("cypress"), SAMPLE);
    code.extend([7, 0, 0, 0, 9]);
    let expected = [
        "ALU_PUSH_BEFORE .L0030 COUNT(4) KC0(CB0:32-63) BARRIER",
        "JUMP .L0020 POP_COUNT(1)",
        "TC .L0050 COUNT(1)",
        "POP .L0020 POP_COUNT(1)",
        ".L0020:",
        "MEM_RAT ADD RAT0, R4.x___, R3 TYPE(WRITE_IND) END_OF_PROGRAM",
        ".zero 8",
        ".L0030: ALU clause",
        "0x ADD R2.x, KC0[2].y, -0x3fc00000(1.5) VEC_021",
        "0t MOV R3.x, |R1.x|",
        "0  .literal 0x3fc00000, 0x00000000",
        "1z PRED_SETE_INT ____, PV.x, PS UPDATE_EXEC_MASK",
        ".L0050: fetch clause",
        "FETCH R4.x___, R2.x BUFFER(1) FORMAT(FMT_32)",
        ".long 0x00000007",
        ".byte 0x09",
    ];
    assert_eq!(text("cypress", &code), expected);
}

#[test]
fn an_unknown_word_is_data_and_the_listing_goes_on() {
    let mut code = program(set_of("cypress"), SAMPLE);
    let sound = text("cypress", &code);
    // CF_INST 12 and ALU_INST 7 are reserved.
    code[0x1c..0x20].copy_from_slice(&(12u32 << 22).to_le_bytes());
    code[0x3c..0x40].copy_from_slice(&(7u32 << 7).to_le_bytes());
    let mut expected = sound;
    expected.splice(
        8..11,
        [
            ".inst 0x021fa482, 0x00440010 ; ADD R2.x, KC0[2].y, -0x3fc00000(1.5) VEC_021".into(),
            ".inst 0x80000001, 0x00000380".into(),
            ".inst 0x3fc00000, 0x00000000".into(),
        ],
    );
    expected[3] = ".inst 0x00000004, 0x03000000".into();
    assert_eq!(text("cypress", &code), expected);
}

#[test]
fn a_whole_section_has_several_programs_and_then_tables() {
    let set = set_of("cypress");
    let mut code = Vec::new();
    for kernel in [SAMPLE, "NOP BARRIER END_OF_PROGRAM", SAMPLE] {
        code.resize(code.len().next_multiple_of(256), 0);
        code.extend(program(set, kernel));
    }
    let table = code.len();
    code.extend((0..400).flat_map(|it| (it as f32).sqrt().to_le_bytes()));
    let lines = lines(set, &code);
    assert!(
        lines
            .iter()
            .all(|it| it.text.starts_with(".long") == (it.offset >= table))
    );
    assert!(lines.iter().any(|it| it.text == "JUMP .L0220 POP_COUNT(1)"));
}

#[test]
fn padding_before_a_distant_clause_is_one_line() {
    let mut code = program(set_of("rv770"), "ALU ADDR=32 COUNT=0\nNOP END_OF_PROGRAM");
    code.resize(256, 0);
    code.extend(instruction(set_of("rv770"), Section::Alu, "NOP LAST").encode());
    assert_eq!(
        text("rv770", &code)[2..],
        [".zero 240", ".L0100: ALU clause", "0x NOP"]
    );
}

#[test]
fn each_program_of_a_whole_section_is_verified() {
    let set = set_of("cypress");
    let mut code = program(set, "NOP END_OF_PROGRAM");
    code.resize(256, 0);
    code.extend(program(
        set,
        "ALU: MOV SRC0_SEL=254 LAST\nNOP END_OF_PROGRAM",
    ));
    let findings = set.verify(&code, &StatedResources::default());
    assert_eq!(
        (findings[0].offset(), findings[0].rule()),
        (0x110, "carried-value")
    );
}

#[test]
fn damaged_code_is_listed_whole_and_verified() {
    let mut random = fastrand::Rng::with_seed(5870);
    let sound = program(set_of("cypress"), SAMPLE);
    let stated = StatedResources::default()
        .with_registers(5)
        .with_stack_entries(1);
    let mut rules = HashSet::new();
    for set in CHIPS.map(set_of) {
        for round in 0..1500 {
            let mut code = sound.clone();
            for _ in 0..=round % 24 {
                code[random.usize(..sound.len())] ^= 1 << random.u8(..8);
            }
            code.resize(
                if round % 8 == 0 {
                    random.usize(..400)
                } else {
                    sound.len()
                },
                random.u8(..),
            );
            lines(set, &code);
            for finding in set.verify(&code, &stated) {
                assert!(finding.offset() <= code.len(), "{finding}");
                rules.insert(finding.rule());
            }
        }
    }
    assert!(rules.len() >= 12, "{rules:?}");
}

#[test]
fn clauses_that_share_their_bytes_are_listed_and_checked_once() {
    const RUNNERS: usize = 4000;
    let set = set_of("cypress");
    let runner = instruction(set, Section::Control, "ALU COUNT=127");
    let read = program(set, "ALU: MOV SRC0_SEL=255 LAST")[16..].to_vec();
    for step in [0, 1] {
        let addresses = (0..RUNNERS).map(|it| (RUNNERS + it * step) as u32);
        let control = addresses.flat_map(|it| runner.with_field("ADDR", it).unwrap().encode());
        let code = [control.collect(), read.repeat(RUNNERS * step + 128)].concat();
        let shown = lines(set, &code)
            .into_iter()
            .filter(|it| it.kind != LineKind::Data);
        assert!(shown.count() <= code.len() / 8 + RUNNERS);
        let findings = set.verify(&code, &StatedResources::default());
        assert_eq!(
            findings.iter().any(|it| it.rule() == "clause-bounds"),
            step == 1
        );
    }
}
