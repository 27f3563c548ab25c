//! Runs each line of cases.txt in one wave, and reads its results from the trace of lane 5.

use std::collections::HashMap;
use std::sync::Mutex;

use radeon_target::simulate::TraceStep;
use test_support::llvm_mc;

use super::{CHIPS, rig};

const CASE_BYTES: u64 = 256;

fn bits(text: &str) -> u32 {
    match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).unwrap(),
        None if text.contains('.') => text.parse::<f32>().unwrap().to_bits(),
        None => text.parse::<i64>().unwrap() as u32,
    }
}

/// `v1 = 3` and `s12 = 3` are short for moves, and `MODE 0xf0` sets the low ten bits of that register.
fn expand(statement: &str) -> String {
    match (statement.split_once(" = "), statement.strip_prefix("MODE ")) {
        (Some((register, value)), _)
            if register.starts_with('v') && !register.starts_with("vcc") =>
        {
            format!("v_mov_b32 {register}, {:#x}\n", bits(value))
        }
        (Some((register, value)), _) => format!("s_mov_b32 {register}, {:#x}\n", bits(value)),
        (_, Some(mode)) => format!("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 10), {mode}\n"),
        _ => format!("{statement}\n"),
    }
}

#[test]
fn each_case_gives_what_the_manual_says() {
    let mut failures = Vec::new();
    for chip in CHIPS {
        let lines = include_str!("cases.txt")
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with('#'));
        let for_chip = |line: &'static str| match line.split_once(": ") {
            Some((only, rest)) if CHIPS.contains(&only) => (only == chip).then_some(rest),
            _ => Some(line),
        };
        let cases: Vec<_> = lines
            .filter_map(for_chip)
            .map(|line| line.split_once(" => ").unwrap())
            .collect();
        let text = |(code, _): &(&str, _)| {
            format!(
                ".balign {CASE_BYTES}\n{}s_endpgm\n",
                code.split("; ").map(expand).collect::<String>()
            )
        };
        let program = llvm_mc::assemble(chip, &cases.iter().map(text).collect::<String>());
        for (index, (code, expected)) in (0..).zip(cases) {
            let written = Mutex::new(HashMap::new());
            let note = |step: &TraceStep| {
                written
                    .lock()
                    .unwrap()
                    .extend(step.writes().map(|(place, bits)| (place.to_owned(), bits)))
            };
            let result = rig::dispatch(chip, index * CASE_BYTES, 1, 64)
                .trace([5, 0, 0], &note)
                .run(&rig::memory(&program));
            let written = written.into_inner().unwrap();
            let holds = |claim: &str| match claim.split_once(" = ").unwrap() {
                (place, "unwritten") => !written.contains_key(place),
                (place, "nan") => written
                    .get(place)
                    .is_some_and(|it| f32::from_bits(*it).is_nan()),
                (place, value) => written.get(place) == Some(&bits(value)),
            };
            let is_right = match (&result, expected.strip_prefix("fault: ")) {
                (Ok(()), None) => expected.split(", ").all(holds),
                (Err(error), Some(words)) => error.to_string().contains(words),
                _ => false,
            };
            if !is_right {
                let result = result.map_err(|error| error.to_string());
                failures.push(format!(
                    "{chip}: {code} => {expected}\n    {result:?} {written:x?}"
                ));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
