//! Control flow, predicates, indexed registers and constants, and the faults of each.

use std::time::Duration;

use radeon_target::emulate::Fault;

use super::bench::{Bench, POISON, RESOURCES, WORDS, short};

const CHIPS: [&str; 3] = ["cedar", "cypress", "cayman"];

fn expected(of: impl Fn(u32) -> u32) -> Vec<u32> {
    (0..70).map(of).collect()
}

#[test]
fn lanes_take_their_own_branches() {
    let program = short(
        "ALU_PUSH_BEFORE: PRED_SETGT_INT _.x 2.x 253 UPDATE_EXEC_MASK; 39
         JUMP ADDR=4
         ALU: MOV 4.x 250
         ELSE ADDR=6 POP_COUNT=1
         ALU_POP_AFTER: MOV 4.x 251",
    );
    for chip in CHIPS {
        let actual = Bench::counting(chip, 70).x(&program);
        assert_eq!(actual, expected(|n| if n > 39 { 1 } else { !0 }));
    }
}

/// The sum of the odd numbers up to the input. A lane that has left stays off through each `POP`.
#[test]
fn lanes_break_and_continue_on_their_own() {
    let program = short(
        "ALU: MOV 4.x 248, MOV 4.y 248
         LOOP_START_DX10 ADDR=13
         ALU_PUSH_BEFORE: PRED_SETE_INT _.x 4.y 2.x UPDATE_EXEC_MASK
         JUMP ADDR=7 POP_COUNT=1
         LOOP_BREAK ADDR=12
         POP POP_COUNT=1
         ALU_PUSH_BEFORE: ADD_INT 4.y 4.y 250; AND_INT _.x 4.y 250; PRED_SETE_INT _.x 254.x 248 UPDATE_EXEC_MASK
         JUMP ADDR=11 POP_COUNT=1
         LOOP_CONTINUE ADDR=12
         POP POP_COUNT=1
         ALU: ADD_INT 4.x 4.x 4.y
         LOOP_END ADDR=3",
    );
    for chip in CHIPS {
        let actual = Bench::counting(chip, 70).x(&program);
        assert_eq!(actual, expected(|n| n.div_ceil(2).pow(2)));
    }
}

/// Each shape of a conditional break, on stacks that fit and that overflow, and outside a loop. R4.y is the
/// wave's clock.
#[test]
fn the_fast_path_of_a_break_equals_the_general_one() {
    let test = "PRED_SETGE_INT _.x 4.x 2.x UPDATE_EXEC_MASK";
    let pushes = [
        format!("ALU: MOV 4.z 4.x \n PUSH ADDR=5 \n ALU: {test}"),
        format!("NOP \n ALU: MOV 4.z 4.x \n ALU_PUSH_BEFORE: {test}"),
        format!("PUSH ADDR=4 \n ALU: MOV 4.z 4.x \n ALU: {test}"),
    ];
    let loops = [["LOOP_START_DX10 ADDR=11", "LOOP_END ADDR=3"], ["NOP"; 2]];
    let mut outcomes = [0; 2];
    for (push, [start, end]) in pushes.iter().flat_map(|push| loops.map(|it| (push, it))) {
        let program = short(&format!(
            "ALU: MOV 4.x 248 \n {start} \n {push}
             JUMP ADDR=9 POP_COUNT=1 \n LOOP_BREAK ADDR=10 \n POP POP_COUNT=1
             ALU: ADD_INT 4.x 4.x 250 \n {end} \n ALU: MOV 4.y 228"
        ));
        for (chip, entries) in CHIPS.into_iter().flat_map(|it| [(it, 1), (it, 2)]) {
            let mut bench = Bench::counting(chip, 70).register(RESOURCES, 16 | entries << 8);
            let [fast, general] = [false, true].map(|profiles| {
                bench.profiles = profiles;
                let ended = bench.launch(&bench.code(&program));
                ended.map(|it| it.r4).map_err(|it| it.to_string())
            });
            assert_eq!(fast, general, "{chip} {program}");
            if let Ok(r4) = &fast {
                assert_eq!(Vec::from_iter(r4.iter().map(|it| it[0])), expected(|n| n));
            }
            outcomes[usize::from(fast.is_ok())] += 1;
        }
    }
    assert_eq!(outcomes, [27, 9]);
}

#[test]
fn a_clause_can_leave_a_loop() {
    for (chip, runner, field) in [
        ("cypress", "ALU_BREAK", ""),
        ("cayman", "ALU", "EXECUTE_MASK_OP=1"),
    ] {
        let program = short(&format!(
            "ALU: MOV 4.x 248
             LOOP_START_DX10 ADDR=6
             {runner}: PRED_SETGT_INT _.x 2.x 4.x UPDATE_EXEC_MASK {field}
             ALU: ADD_INT 4.x 4.x 250
             LOOP_END ADDR=3"
        ));
        assert_eq!(Bench::counting(chip, 70).x(&program), expected(|n| n));
    }
}

#[test]
fn a_counted_loop_indexes_constants_and_calls() {
    let program = short(
        "ALU: MOV 4.x 248
         LOOP_START ADDR=5 CF_CONST=1
         CALL ADDR=6
         LOOP_END ADDR=3
         JUMP ADDR=8 COND=1
         ALU KCACHE_MODE0=1 KCACHE_BANK0=1 KCACHE_ADDR0=1: ADD_INT 4.x 4.x 129.y[] INDEX_MODE=4
         RETURN",
    );
    // Three rounds, with the indices 2, 6 and 10.
    let bench = Bench::counting("cypress", 1).register(0x3a200 + 161 * 4, 3 | 2 << 12 | 4 << 24);
    let constant = |index: u32| 1000 + 4 * (16 + 1 + index) + 1;
    assert_eq!(
        bench.x(&program),
        [constant(2) + constant(6) + constant(10)]
    );
}

#[test]
fn an_index_chooses_a_constant_buffer() {
    for (chip, load) in [
        ("cypress", "MOVA_INT - 250; SET_CF_IDX0"),
        ("cayman", "MOVA_INT - 250 MOVA_DST=2"),
    ] {
        let program = short(&format!(
            "ALU: {load} \n ALU_EXTENDED KCACHE_MODE2=1 BANK_INDEX2=1 \n ALU: MOV 4.x 259.z"
        ));
        assert_eq!(Bench::counting(chip, 1).x(&program), [1014]);
    }
}

#[test]
fn the_predicate_switches_instructions_off_and_keeps_their_last_result() {
    let program = short(
        "ALU: PRED_SETGT_INT _.x 2.x 253 UPDATE_PRED; 9; MOV _.x 250 PRED_SEL=3, MOV 4.y 250 PRED_SEL=3; MOV _.x 251 PRED_SEL=2; MOV 4.x 254.x",
    );
    let r4 = Bench::counting("cypress", 70).run(&program).r4;
    for (n, [x, y, ..]) in r4.into_iter().enumerate() {
        assert_eq!([x, y], if n > 9 { [1, 1] } else { [!0, POISON] });
    }
}

#[test]
fn each_lane_indexes_its_own_registers() {
    let start = "ALU: MOV 8.x 248; MOV 9.x 250; AND_INT _.x 2.x 250; MOVA_INT - 254.x";
    let bench = Bench::counting("cypress", 70);
    let program = |rest: &str| short(&format!("{start}; {rest}"));
    assert_eq!(bench.x(&program("MOV 4.x 8.x[]")), expected(|n| n % 2));
    let written = bench.x(&program("MOV 8.x[] 2.x; NOP; MOV 4.x 9.x"));
    assert_eq!(written, expected(|n| if n % 2 == 1 { n } else { 1 }));
    bench.assert_fault(
        &program("MOV 8.x[] 2.x; MOV 4.x 9.x"),
        "may read a stale value",
    );
    bench.assert_fault(
        &program("MOV 9.x 2.x; MOV 4.x 8.x[]"),
        "may read a stale value",
    );
    assert_eq!(bench.fault(&program("MOV 8.x[] 2.x; MOV 4.x 10.x")), None);
    bench.assert_fault(
        &program("MOV 4.x 15.x[]"),
        "R16 is used, but 16 registers are stated",
    );
}

#[test]
fn the_stack_is_as_large_as_stated() {
    // Evergreen keeps one subentry for itself, and narrow waves have eight in an entry.
    for (chip, fitting) in [("cedar", 7), ("cypress", 3), ("cayman", 4)] {
        let bench = Bench::counting(chip, 1).register(RESOURCES, 16 | 1 << 8);
        let nested = |depth| "PUSH\n".repeat(depth) + &"POP POP_COUNT=1\n".repeat(depth);
        assert_eq!(bench.fault(&nested(fitting)), None);
        assert_eq!(
            bench.fault(&nested(fitting + 1)),
            Some(Fault::ControlStackOverflow(1))
        );
    }
}

#[test]
fn what_the_manual_leaves_undefined_is_a_fault() {
    let bench = Bench::counting("cypress", 70);
    for (program, part) in [
        ("POP POP_COUNT=1", "takes a mask from the stack"),
        ("PUSH", "its stack is not empty"),
        ("LOOP_BREAK", "is in none"),
        ("LOOP_END", "ends a loop"),
        ("RETURN", "no call on top"),
        ("JUMP ADDR=9999 COND=1", "leaves the code"),
        ("ALU ADDR=9999: NOP", "past the end of the code"),
        ("ALU COUNT=0: MOV 4.x 253; 1", "no end within its clause"),
        ("ALU: MOV 16.x 2.x", "R16 is used"),
        ("ALU: MOV 4.x 2.x \n ALU: MOV 4.x 254.x", "it reads PV"),
        (
            "ALU: MOV 127.x 2.x \n ALU: MOV 4.x 127.x",
            "clause temporary",
        ),
        ("ALU: MOVA_INT - 250 \n ALU: MOV 4.x 8.x[]", "it uses AR"),
        ("ALU: MOV 4.x 128", "0 constants are locked"),
        (
            "ALU KCACHE_MODE0=1: MOV 4.x 128",
            "constant buffer 0, which the driver has not",
        ),
        ("ALU: MOV 4.x 2.x, MOV 4.y 3.x", "no port left"),
        ("ALU: DOT4 4.x 2.x 3.x", "is missing from y"),
        (
            "ALU BARRIER=0: MOV 4.x 2.x",
            "uses R2.x before it has waited",
        ),
        (
            &format!("TC: FETCH DST_GPR=5 BUFFER=1 {WORDS}; FETCH SRC_GPR=5 BUFFER=1 {WORDS}"),
            "uses R5.x before",
        ),
    ] {
        bench.assert_fault(&short(program), part);
    }
    assert_eq!(bench.fault(&short("ALU BARRIER=0: MOV 5.x 0.x")), None);
}

#[test]
fn every_wave_must_reach_a_barrier() {
    let program = |limit| {
        short(&format!(
            "ALU_PUSH_BEFORE: PRED_SETGT_INT _.x 253 2.x UPDATE_EXEC_MASK; {limit}
             ALU_POP_AFTER: GROUP_BARRIER"
        ))
    };
    let bench = Bench::counting("cypress", 128);
    assert_eq!(bench.fault(&program(128)), None);
    assert_eq!(bench.fault(&program(64)), Some(Fault::MissedBarrier));
}

#[test]
fn an_endless_loop_meets_the_time_limit() {
    let mut bench = Bench::counting("cayman", 1);
    bench.time_limit = Duration::from_millis(20);
    bench.assert_fault("LOOP_START_DX10 ADDR=3 \n LOOP_END ADDR=2", "time limit");
}
