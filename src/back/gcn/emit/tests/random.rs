//! Random flow graphs of instructions that crowd a few registers, judged by the simulator.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::super::finish;
use super::{BOTH, assemble, function};
use crate::description::abi::NdRange;
use crate::description::device::Chip;
use crate::isa::{InstructionSet, StatedResources};
use crate::simulate::{Dispatch, Memory};

/// `A` and `B` become digits from 1 to 4. Every value is 0, so that each address is valid. `s[0:3]` is
/// only read and `s[4:7]` only written.
const STATEMENTS: &[&str] = &[
    "buffer_load_dword vA, vB, s[0:3], s1B offen",
    "buffer_load_dwordx2 v[A:A+1], off, s[0:3], 0",
    "buffer_store_dword vA, off, s[4:7], s1B",
    "buffer_store_dwordx4 v[A:A+3], off, s[4:7], 0",
    "buffer_atomic_or vA, off, s[4:7], 0 glc",
    "buffer_wbinvl1",
    "ds_read_b32 vA, v0",
    "ds_write_b32 v0, vA",
    "s_buffer_load_dword s1A, s[0:3], s1B",
    "s_mov_b32 s2, 64",
    "s_mov_b32 s1A, s1B",
    "s_mov_b32 vcc_lo, s1A",
    "s_setreg_b32 hwreg(HW_REG_MODE, 4, 2), s1A",
    "v_mov_b32 vA, vB",
    "v_add_i32 vA, vcc, s1B, vB",
    "v_readlane_b32 s1A, vB, s1B",
    "v_div_fmas_f32 vA, vB, vB, vB",
    "s_cbranch_vccz LA",
    "s_bitcmp1_b32 s8, A\n s_cbranch_scc1 LB",
];

fn program(blocks: &[Vec<(usize, u8, u8)>]) -> String {
    let mut text = String::from("s_mov_b32 m0, -1\n s_mov_b64 vcc, 0\n s_mov_b32 s8, 0\n");
    for n in 0..8 {
        text += &format!("v_mov_b32 v{n}, 0\n s_mov_b32 s1{n}, 0\n");
    }
    text += "ds_write_b32 v0, v0\n";
    for (number, block) in (1..).zip(blocks) {
        text +=
            &format!("L{number}: s_add_u32 s8, s8, 1\n s_bitcmp1_b32 s8, 5\n s_cbranch_scc1 end\n");
        for (statement, a, b) in block {
            let statement = STATEMENTS[*statement].replace('A', &a.to_string());
            text += &(statement.replace('B', &b.to_string()) + "\n");
        }
    }
    text + "s_branch L1\n end: s_endpgm"
}

fn run(chip: Chip, code: &[u8]) -> Result<(), String> {
    let mut memory = Memory::new();
    memory.map_read_only("code", 0x1_0000, code).unwrap();
    memory.map("input", 0x2000, &[0; 64]).unwrap();
    memory.map("output", 0x3000, &[0; 64]).unwrap();
    Dispatch::new("k", chip, 0x1_0000, NdRange::new(&[1], &[1]).unwrap())
        .register(0xb848, 3 | 3 << 6)
        .register(0xb84c, 8 << 1 | 1 << 15)
        .user_registers(&[0x2000, 0, 64, 0x2_7fac, 0x3000, 0, 64, 0x2_7fac])
        .run(&memory)
        .map_err(|it| it.to_string())
}

#[test]
fn the_simulator_accepts_what_is_emitted_and_the_verifier_finds_what_it_does_not() {
    let statement = (0..STATEMENTS.len(), 1..=4u8, 1..=4u8);
    let blocks = prop::collection::vec(prop::collection::vec(statement, 0..7), 4);
    let config = Config {
        failure_persistence: None,
        ..Config::with_cases(300)
    };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let faults = std::cell::Cell::new(0);
    let result = runner.run(&blocks, |blocks| {
        let text = program(&blocks);
        for chip in BOTH.iter().map(|it| it.parse::<Chip>().unwrap()) {
            let verify =
                |code| InstructionSet::from(chip).verify(code, &StatedResources::default());
            let (bare, emitted) = (assemble(chip, &text), finish(chip, &function(chip, &text)));
            let emitted = emitted.unwrap().bytes;
            prop_assert_eq!(run(chip, &emitted), Ok(()), "{}\n{}", chip, text);
            prop_assert_eq!(verify(&emitted), [], "{}\n{}", chip, text);
            if let Err(fault) = run(chip, &bare) {
                faults.set(faults.get() + 1);
                prop_assert!(!verify(&bare).is_empty(), "{chip}: {fault}\n{text}");
            }
        }
        Ok(())
    });
    result.unwrap_or_else(|error| panic!("{error}"));
    assert!(faults.get() > 300, "{faults:?}");
}
