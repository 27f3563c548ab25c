//! Any bytes, run as code, end in a result or a fault.

use std::time::Duration;

use radeon_target::emulate::RunError;
use radeon_target::isa::terascale::{Instruction, Section};

use super::bench::{Bench, SCRATCH_WORDS};
use crate::support::subtarget;

/// Random bytes seldom get past their first instruction, so most fields here are small or 0.
pub fn plausible(random: &mut fastrand::Rng, blanks: &[Instruction]) -> Instruction {
    let blank = blanks[random.usize(..blanks.len())];
    blank.fields().fold(blank, |instruction, (name, _)| {
        let value = match random.u8(..40) {
            _ if name == "LAST" || name == "WRITE_MASK" => u32::from(random.u8(..5) > 0),
            _ if name == "FORMAT" => random.u32(..50),
            0 => random.u32(..) >> random.u32(..32),
            1 => random.u32(217..256),
            2..8 => random.u32(..5),
            _ => 0,
        };
        instruction.with_field(name, value).unwrap_or(instruction)
    })
}

/// `GARBAGE_ROUNDS` asks for a longer run.
#[test]
fn any_code_ends_in_a_result_or_a_fault() {
    let rounds = std::env::var("GARBAGE_ROUNDS").map_or(400, |it| it.parse().unwrap());
    let (mut random, mut finished) = (fastrand::Rng::with_seed(7), 0);
    for chip in ["cedar", "cypress", "cayman"] {
        let set = subtarget(chip).instruction_set();
        let [control, alu, fetches] =
            [Section::Control, Section::Alu, Section::Fetch].map(|section| {
                let all = set
                    .instructions()
                    .filter_map(|it| Instruction::new(set.encoding(), it));
                let is_refused =
                    |it: &Instruction| ["MEM_GDS", "TEX"].contains(&it.info().format());
                Vec::from_iter(all.filter(|it| it.section() == section && !is_refused(it)))
            });
        let inputs = (0..70).map(|n| [n, 0, !0, random.u32(..), 1, 2, 1 << 31, 300]);
        let mut bench = Bench::new(chip, inputs)
            .register(SCRATCH_WORDS, 64)
            .register(0x28b9c, 0x5000)
            .register(0x9010, 0x4000)
            .register(0x3a200 + 160 * 4, 0xff00_1003);
        bench.time_limit = Duration::from_millis(20);
        let frame = bench.code(
            "NOP \n ALU KCACHE_MODE0=2 KCACHE_BANK0=1: MOVA_INT LAST; NOP LAST; NOP LAST; NOP LAST \n NOP \n NOP \n TC: FETCH BUFFER=1 FORMAT=1",
        );
        // The places of the three `NOP`s of control flow, those of the clause, and the fetch.
        let end = frame.len();
        let places = [
            (8, &control),
            (24, &control),
            (32, &control),
            (end - 16, &fetches),
        ];
        let places = [
            places.as_slice(),
            &[end - 40, end - 32, end - 24].map(|at| (at, &alu)),
        ]
        .concat();
        for round in 0..rounds {
            let mut code = frame.clone();
            for &(at, blanks) in &places {
                if random.u8(..3) == 0 {
                    let bytes = plausible(&mut random, blanks).encode();
                    code.splice(at..at + bytes.len(), bytes);
                }
            }
            match round % 8 {
                0 => code = Vec::from_iter((0..random.usize(..300)).map(|_| random.u8(..))),
                1 => code[random.usize(..end)] = random.u8(..),
                _ => {}
            }
            match bench.launch(&code) {
                Ok(_) => finished += 1,
                Err(RunError::Fault { .. }) => {}
                Err(other) => panic!("{code:x?} on {chip}: {other}"),
            }
        }
    }
    assert!(
        finished > rounds / 4,
        "only {finished} programs ran to their end"
    );
}
