//! Every instruction of the tables, and bytes that nobody wrote as code.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::time::Duration;

use radeon_target::emulate::{Fault, RunError};
use radeon_target::isa::gcn::{Instruction, Operand};
use radeon_target::{Chip, Encoding, Subtarget};

use super::{CHIPS, rig};

const END: u32 = 0xbf81_0000;

fn bytes(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

/// Each instruction, with operands that the rig has registers for. Every opcode lies in bits 8 to 31.
fn samples(encoding: Encoding) -> BTreeMap<&'static str, Instruction> {
    let is_small = |operand| match operand {
        Operand::Vector { first, count } | Operand::Scalar { first, count } => {
            u32::from(first) + u32::from(count) <= 32
        }
        Operand::Trap { .. } => false,
        _ => true,
    };
    let firsts = (0..1 << 16)
        .map(|high| high << 16)
        .chain((0..256).flat_map(|it| [0x7e00_0100 | it << 9, 0xbe80_0000 | it << 8]));
    let mut samples = BTreeMap::new();
    for first in firsts {
        // Three vector sources, and else none. A 1 names MODE where it names a hardware register.
        for words in [[first, 0x0402_0100], [first, 0], [first | 1, 0]] {
            if let Ok(instruction) = Instruction::decode(encoding, &bytes(words))
                && instruction.operands().all(is_small)
                && instruction.info().name().contains("etreg") == (words[0] & 1 == 1)
            {
                samples
                    .entry(instruction.info().name())
                    .or_insert(instruction);
            }
        }
    }
    samples
}

fn run(chip: &str, code: &[u8], items: u32) -> Result<(), RunError> {
    let dispatch = rig::dispatch(chip, 0, 1, items).threads(NonZeroUsize::MIN);
    dispatch
        .time_limit(Duration::from_millis(20))
        .run(&rig::memory(code))
}

#[test]
fn every_instruction_runs_or_is_refused_by_name_for_a_reason() {
    let mut refused = BTreeMap::<String, BTreeSet<_>>::new();
    for chip in CHIPS {
        let subtarget = Subtarget::new(chip, "").unwrap();
        let samples = samples(chip.parse::<Chip>().unwrap().processor().encoding());
        for name in subtarget
            .instruction_set()
            .instructions()
            .map(|it| it.name())
        {
            let sample = samples
                .get(name)
                .unwrap_or_else(|| panic!("no sample of {name}"));
            if let Err(RunError::Fault {
                fault: Fault::NotSimulated(what),
                ..
            }) = run(chip, &bytes(sample.words().chain([END])), 64)
            {
                let reason = what.strip_prefix(&format!("`{name}` ")).unwrap();
                let family = ["image_", "ds_gws_", "v_interp_"]
                    .into_iter()
                    .find(|it| name.starts_with(it));
                refused
                    .entry(reason.into())
                    .or_default()
                    .insert(family.unwrap_or(name));
            }
        }
    }
    let rows = refused
        .into_iter()
        .map(|(reason, names)| format!("{reason} {}", Vec::from_iter(names).join(" ")));
    assert_eq!(
        rows.collect::<Vec<_>>(),
        [
            "(a graphics instruction) exp v_interp_",
            "(an image instruction) image_",
            "(it needs the device's shared memory, which no launch allocates) ds_gws_ ds_ordered_count",
            "(it serves a debugger or a trap handler) s_getreg_regrd_b32 s_mov_fed_b32 s_mov_regrd_b32 s_rfe_b64 \
             s_sethalt s_setkill v_mov_fed_b32",
            "(it signals the host or the graphics pipeline) s_sendmsg s_sendmsghalt",
            "(no source says what it does) ds_condxchg32_rtn_b128",
        ]
    );
}

/// Random words mostly fault at once, so these are instructions with a few random bits, which get further.
#[test]
fn any_bytes_end_in_a_result_or_a_fault() {
    let rounds = std::env::var("RADEON_TARGET_GCN_ROUNDS").map_or(1500, |it| it.parse().unwrap());
    let (mut random, mut finished) = (fastrand::Rng::with_seed(13), 0);
    for chip in CHIPS {
        let encoding = chip.parse::<Chip>().unwrap().processor().encoding();
        let samples: Vec<_> = samples(encoding)
            .into_values()
            .filter(|it| !it.info().name().starts_with("image_"))
            .collect();
        for round in 0..rounds {
            let mut words = Vec::new();
            // Moves of edge values to low registers of both kinds, and to `m0`.
            for _ in 0..random.u32(..12) {
                let edges = [
                    0,
                    1,
                    4,
                    64,
                    1 << 31,
                    u32::MAX,
                    u32::MAX - 3,
                    0x7f80_0000,
                    random.u32(..),
                    random.u32(..1024),
                ];
                let moves = [
                    0xbe80_03ff | random.u32(..12) << 16,
                    0x7e00_02ff | random.u32(..8) << 17,
                    0xbefc_03ff,
                ];
                words.extend([random.choice(moves).unwrap(), random.choice(edges).unwrap()]);
            }
            for _ in 0..random.u32(1..6) {
                let sample = random.choice(&samples).unwrap();
                let noise = |random: &mut fastrand::Rng| {
                    (0..1 + round % 5).fold(u32::MAX, |bits, _| bits & random.u32(..))
                };
                words.extend(sample.words().map(|word| word ^ noise(&mut random)));
                words.push(0xbf8c_0000);
            }
            words.push(END);
            match run(chip, &bytes(words.clone()), [1, 64, 100][round % 3]) {
                Ok(()) => finished += 1,
                Err(RunError::Fault { .. }) => {}
                Err(other) => panic!("{words:x?}: {other}"),
            }
        }
    }
    assert!(finished > rounds / 10, "only {finished} ran to their end");
}
