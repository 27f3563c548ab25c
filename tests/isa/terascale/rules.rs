//! Each case is a sound program and one change to it, which must break one rule and no other.

use radeon_target::isa::StatedResources;

use super::builder::program;
use super::set_of;

fn broken_rules(chip: &str, text: &str) -> Vec<&'static str> {
    let end = if chip == "cayman" {
        "END"
    } else {
        "NOP END_OF_PROGRAM"
    };
    let text = if text.contains("END_OF_PROGRAM") || text.ends_with('\n') {
        text.into()
    } else {
        format!("{text}\n{end}")
    };
    let stated = StatedResources::default()
        .with_registers(10)
        .with_stack_entries(1);
    let findings = set_of(chip).verify(&program(set_of(chip), &text), &stated);
    let mut rules: Vec<_> = findings.iter().map(|it| it.rule()).collect();
    rules.dedup();
    rules
}

/// In `text`, `[sound|broken]` gives the two forms.
#[track_caller]
fn check(rule: &str, chip: &str, text: &str) {
    let (before, rest) = text.split_once('[').unwrap();
    let (choice, after) = rest.split_once(']').unwrap();
    let (sound, broken) = choice.split_once('|').unwrap();
    assert_eq!(
        broken_rules(chip, &[before, sound, after].concat()),
        [""; 0],
        "sound"
    );
    assert_eq!(
        broken_rules(chip, &[before, broken, after].concat()),
        [rule],
        "broken"
    );
}

#[test]
fn instructions_and_operands() {
    // ALU_INST 7, with LAST.
    check(
        "unknown-instruction",
        "cypress",
        "ALU: [NOP LAST|3850438180864]",
    );
    check("operand", "cypress", "ALU: MOV SRC0_SEL=[231|217] LAST");
    check(
        "operand",
        "cayman",
        "ALU: MOV LAST; MOV SRC0_SEL=[254|255] LAST",
    );
    let fused = program(set_of("cypress"), "ALU: FMA LAST\nNOP END_OF_PROGRAM");
    let rules = |chip| {
        set_of(chip)
            .verify(&fused, &StatedResources::default())
            .pop()
            .map(|it| it.rule())
    };
    assert_eq!(
        ["cypress", "barts"].map(rules),
        [None, Some("missing-instruction")]
    );
}

#[test]
fn clause_lengths() {
    check(
        "clause-length",
        "cypress",
        "ALU [|COUNT=0]: MOV; MOV DST_CHAN=1 LAST",
    );
    check(
        "clause-length",
        "cypress",
        "ALU [|COUNT=0]: MOV SRC0_SEL=253 LAST; 5",
    );
    check(
        "clause-length",
        "cypress",
        "ALU: MOV SRC0_SEL=253 SRC0_CHAN=[1|2] LAST; 5",
    );
    let fetches = "FETCH;".repeat(15);
    check(
        "clause-length",
        "cypress",
        &format!("TC: {fetches} [|FETCH;] FETCH"),
    );
    // The wrapped count ends the clause just where a group ends.
    let groups = "NOP LAST;".repeat(127);
    check(
        "clause-length",
        "cayman",
        &format!("ALU [COUNT=127:|COUNT=0: NOP LAST;] {groups} NOP LAST"),
    );
}

#[test]
fn clause_bounds_and_kinds() {
    check("clause-bounds", "cypress", "ALU [|COUNT=1]: NOP LAST");
    check("clause-bounds", "cypress", "NOP\nALU [|ADDR=0]: NOP LAST");
    check(
        "clause-bounds",
        "cypress",
        "ALU [|COUNT=1]: NOP LAST\nALU: NOP LAST",
    );
    check(
        "clause-bounds",
        "cypress",
        "TC COUNT=0 [|ADDR=3]: FETCH; FETCH",
    );
    check("clause-kind", "cypress", "[TC|VC]: SAMPLE");
    check("clause-kind", "cypress", "[GDS|TC]: GDS_ADD");
    check("clause-kind", "cayman", "[TC|GDS]: FETCH");
}

#[test]
fn slots() {
    check("slot", "cypress", "ALU: MOV; [MOV|BFM_INT] LAST");
    check("slot", "cypress", "ALU: [MOV|SIN]; COS LAST");
    check("slot", "cayman", "ALU: MOV; MOV DST_CHAN=[1|0] LAST");
    check(
        "slot",
        "cayman",
        "ALU: SIN; SIN DST_CHAN=1; SIN DST_CHAN=[2|3] LAST",
    );
    check(
        "slot",
        "cayman",
        "ALU: MULLO_INT; MULLO_INT DST_CHAN=1; MULLO_INT DST_CHAN=2 [; MULLO_INT DST_CHAN=3|] LAST",
    );
    check(
        "slot",
        "cypress",
        "ALU: ADD_64 DST_CHAN=[2|1]; ADD_64 DST_CHAN=3 LAST",
    );
    check(
        "slot",
        "cypress",
        "ALU: PRED_SETE; [SETE|PRED_SETNE] DST_CHAN=1 LAST",
    );
    check(
        "slot",
        "cypress",
        "ALU: MOV; MOV DST_CHAN=1; MOV DST_CHAN=2; MOV DST_CHAN=3; MOV [LAST|]; MOV LAST",
    );
    check(
        "slot",
        "cypress",
        "ALU: MOVA_INT LAST; [MOV|MOVA_INT] SRC0_SEL=250; MOV DST_CHAN=1 SRC0_SEL=2 SRC0_REL LAST",
    );
    check("slot", "r600", "ALU: [MOV|LSHL_INT]; MOV DST_CHAN=1 LAST");
}

#[test]
fn read_ports() {
    check(
        "read-port",
        "cypress",
        "ALU: MOV SRC0_SEL=1; MOV SRC0_SEL=2 DST_CHAN=1 BANK_SWIZZLE=[2|1] LAST",
    );
    check(
        "read-port",
        "cypress",
        "ALU: MOV SRC0_SEL=1 BANK_SWIZZLE=[0|4]; SIN SRC0_SEL=2 LAST",
    );
    // A square takes one port, and leaves the second cycle free.
    check(
        "read-port",
        "cayman",
        "ALU: MUL SRC0_SEL=1 SRC1_SEL=[1|3]; MOV SRC0_SEL=2 DST_CHAN=1 BANK_SWIZZLE=2 LAST",
    );
    check(
        "bank-swizzle",
        "cypress",
        "ALU: MOV BANK_SWIZZLE=[5|6] LAST",
    );
    check(
        "bank-swizzle",
        "cypress",
        "ALU: SIN BANK_SWIZZLE=[3|4] LAST",
    );
    check(
        "bank-swizzle",
        "cypress",
        "ALU: MUL_LIT SRC0_SEL=249 BANK_SWIZZLE=[1|0] LAST",
    );
    check(
        "constant-port",
        "cypress",
        "ALU: MUL_LIT SRC0_SEL=249 SRC1_SEL=249 SRC2_SEL=[0|249] BANK_SWIZZLE=1 LAST",
    );
    let constants =
        "ALU KCACHE_MODE0=1: MULADD SRC0_SEL=128 SRC1_SEL=129 SRC2_SEL=129 SRC2_CHAN=[1|2] LAST";
    check("constant-port", "rv770", constants);
    assert!(broken_rules("r600", &constants.replace("[1|2]", "2")).is_empty());
}

#[test]
fn constant_locks() {
    check(
        "constant-lock",
        "cypress",
        "ALU KCACHE_MODE0=[1|0]: MOV SRC0_SEL=143 LAST",
    );
    check(
        "constant-lock",
        "cypress",
        "ALU KCACHE_MODE1=[2|1]: MOV SRC0_SEL=176 LAST",
    );
    check(
        "constant-lock",
        "cypress",
        "[ALU_EXTENDED KCACHE_MODE2=1|NOP]\nALU: MOV SRC0_SEL=256 LAST",
    );
    check(
        "constant-lock",
        "cypress",
        "ALU KCACHE_MODE0=1: MOV SRC0_SEL=128 LAST\nALU ADDR=4 KCACHE_MODE0=[1|0]",
    );
}

#[test]
fn values_that_last_for_a_clause() {
    for (writer, reader) in [
        ("MOV", "MOV SRC0_SEL=254"),
        ("SIN", "MOV SRC0_SEL=255"),
        ("MOVA_INT", "MOV SRC0_SEL=2 SRC0_REL"),
        ("PRED_SETE UPDATE_PRED", "MOV PRED_SEL=3"),
        ("MOV DST_GPR=127 WRITE_MASK", "MOV SRC0_SEL=127"),
    ] {
        check(
            "carried-value",
            "cypress",
            &format!("ALU: {writer} LAST [;|\nALU:] {reader} LAST"),
        );
    }
    check(
        "carried-value",
        "cypress",
        "ALU: MOV LAST; MOV SRC0_SEL=254 SRC0_CHAN=[0|1] LAST",
    );
    check(
        "carried-value",
        "cayman",
        "ALU: MOVA_INT MOVA_DST=[0|2] LAST; MOV SRC0_SEL=2 SRC0_REL LAST",
    );
}

#[test]
fn queues_of_local_memory() {
    check(
        "lds-queue",
        "cypress",
        "ALU: LDS_READ_RET LAST; MOV SRC0_SEL=[221|219] LAST",
    );
    check(
        "lds-queue",
        "cypress",
        "ALU: [LDS_READ_RET|LDS_WRITE] LAST; MOV SRC0_SEL=221 LAST",
    );
    check(
        "lds-queue",
        "cypress",
        "ALU: LDS_READ_RET LAST [;|\nALU:] MOV SRC0_SEL=221 LAST",
    );
    check(
        "lds-queue",
        "cypress",
        "ALU: [LDS_READ2_RET|LDS_READ_RET] LAST; ADD SRC0_SEL=221 SRC1_SEL=222 LAST",
    );
    check(
        "lds-queue",
        "cypress",
        "ALU: LDS_READ_RET LAST; ADD SRC0_SEL=221 SRC1_SEL=[221|219] LAST",
    );
    let two = "ALU: LDS_READ_RET LAST; LDS_READ_RET LAST; MOV SRC0_SEL=221 [LAST|]; MOV SRC0_SEL=221 DST_CHAN=1 LAST";
    check("lds-queue", "cayman", two);
}

#[test]
fn reads_after_an_indexed_write() {
    let write = "MOVA_INT LAST; MOV SRC0_SEL=249 DST_GPR=2 DST_REL WRITE_MASK";
    check(
        "indexed-write",
        "cypress",
        &format!("ALU: {write} LAST; [NOP LAST;|] ADD SRC0_SEL=4 LAST"),
    );
    check(
        "indexed-write",
        "cypress",
        &format!("ALU: {write}; MOV SRC0_SEL=4 SRC0_CHAN=[1|0] DST_CHAN=1 LAST"),
    );
    // R4.x is outside the array if the program computes in it.
    check(
        "indexed-write",
        "cypress",
        &format!("ALU: [ADD|MOV] DST_GPR=4 WRITE_MASK LAST; {write} LAST; MOV SRC0_SEL=4 LAST"),
    );
    // PS stands for R4.x as it was before the write.
    let forwarded = "ALU: MOVA_INT; MOV DST_GPR=[1|4] WRITE_MASK LAST; MOV DST_GPR=2 DST_REL WRITE_MASK; MOV SRC0_SEL=255 DST_CHAN=1 LAST";
    check("indexed-write", "cypress", forwarded);
}

#[test]
fn jumps_and_the_end() {
    check("jump-target", "cypress", "JUMP ADDR=[1|2]");
    check(
        "jump-target",
        "cypress",
        "LOOP_START_DX10 ADDR=[3|2]\nLOOP_BREAK ADDR=2\nLOOP_END ADDR=1",
    );
    check(
        "jump-target",
        "cypress",
        "LOOP_START_DX10 ADDR=3\nLOOP_BREAK ADDR=[2|3]\nLOOP_END ADDR=1",
    );
    check(
        "jump-target",
        "cypress",
        "NOP\nLOOP_START_DX10 ADDR=3\nLOOP_END ADDR=[2|0]",
    );
    check(
        "program-end",
        "cypress",
        "ALU: NOP LAST\nNOP [END_OF_PROGRAM|]\n",
    );
    check("program-end", "cayman", "ALU: NOP LAST\n[END|NOP]\n");
    assert_eq!(broken_rules("cayman", "\n"), ["program-end"]);
}

#[test]
fn the_stack() {
    let pushes = |count| "ALU_PUSH_BEFORE: NOP LAST\n".repeat(count);
    for (chip, fitting) in [("rv770", 2), ("cypress", 3), ("cedar", 7), ("cayman", 4)] {
        check(
            "stack-size",
            chip,
            &format!("{}[ALU|ALU_PUSH_BEFORE]: NOP LAST", pushes(fitting)),
        );
    }
    check(
        "stack-size",
        "cypress",
        "LOOP_START_DX10 ADDR=4\n[NOP\nNOP|PUSH ADDR=2\nPOP ADDR=3 POP_COUNT=1]\nLOOP_END ADDR=1",
    );
    check(
        "stack-balance",
        "cypress",
        "ALU_PUSH_BEFORE: NOP LAST\n[ALU_POP_AFTER|ALU_POP2_AFTER]: NOP LAST",
    );
    check(
        "stack-balance",
        "cypress",
        "ALU_PUSH_BEFORE: NOP LAST\nJUMP ADDR=3 POP_COUNT=[1|0]\nPOP ADDR=3 POP_COUNT=1",
    );
}

#[test]
fn registers() {
    check("registers", "cypress", "ALU: MOV SRC0_SEL=[9|10] LAST");
    check(
        "registers",
        "cypress",
        "ALU: MOV DST_GPR=10 [|WRITE_MASK] LAST",
    );
    check("registers", "cypress", "TC: FETCH DST_GPR=[9|10]");
    check("registers", "cypress", "TC: SAMPLE SRC_GPR=[9|124]");
    check(
        "registers",
        "cypress",
        "MEM_RAT RAT_INST=1 COMP_MASK=1 INDEX_GPR=10 TYPE=[0|1]",
    );
    check("registers", "rv770", "EXPORT RW_GPR=8 BURST_COUNT=[1|2]");
}

#[test]
fn a_barrier_ends_its_clause() {
    let barrier = "GROUP_BARRIER LAST";
    check(
        "barrier",
        "cypress",
        &format!("ALU: NOP LAST; {barrier} [|; NOP LAST]"),
    );
    let indexed = "MOVA_INT LAST; MOV [|SRC0_REL] LAST";
    check("barrier", "cypress", &format!("ALU: {indexed}; {barrier}"));
    let predicate = "PRED_SETE_INT [|UPDATE_PRED] LAST";
    check("barrier", "cayman", &format!("ALU: {predicate}; {barrier}"));
}

#[test]
fn forms_that_cards_or_manuals_reject() {
    check("fetch-format", "barts", "TC: FETCH FORMAT=[47|44]");
    check("fetch-format", "barts", "TC: FETCH FORMAT=[31|45]");
    let pop = "PUSH ADDR=1\nPOP POP_COUNT=1 ADDR=2 [|END_OF_PROGRAM]\nNOP END_OF_PROGRAM";
    check("program-end", "turks", pop);
    let end = "LOOP_START_DX10 ADDR=2\nLOOP_END ADDR=1 [|END_OF_PROGRAM]\nNOP END_OF_PROGRAM";
    check("program-end", "turks", end);
    check("missing-instruction", "cayman", "MEM_RAT RAT_INST=[22|17]");
}
