//! Every instruction of the tables is simulated, or refused by its name and for a reason.

use std::collections::BTreeMap;
use std::time::Duration;

use radeon_target::emulate::{Fault, RunError};
use radeon_target::isa::terascale::{Instruction, Section};

use super::bench::Bench;
use crate::support::subtarget;

/// The refusals besides those for graphics, images and the global data share.
const REFUSED: [(&str, &str); 4] = [
    ("which is for the chip's own use", "LDS_1A LDS_1A1D LDS_2A"),
    (
        "which reads the flags of float exceptions",
        "LOAD_STORE_FLAGS STORE_FLAGS",
    ),
    (
        "which the manuals do not describe fully",
        "ALU_REACTIVATE_BEFORE LDS_DEALLOC REACTIVATE SET_LDS_SIZE",
    ),
    (
        "which waits for the driver",
        "HALT INTERRUPT INTERRUPT_AND_SLEEP",
    ),
];

/// Programs with the instruction in each place where it might stand.
fn programs(bench: &Bench, instruction: Instruction) -> Vec<Vec<u8>> {
    let with = |name, value| instruction.with_field(name, value).unwrap_or(instruction);
    let patched = |body: &str, instructions: &[Instruction], at: Option<usize>| {
        let mut code = bench.code(body);
        let bytes = Vec::from_iter(instructions.iter().flat_map(|it| it.encode()));
        let at = at.unwrap_or(code.len() - bytes.len());
        code.splice(at..at + bytes.len(), bytes);
        code
    };
    match instruction.section() {
        Section::Control => {
            let (body, size) = match &instruction.info().name()[..2] {
                "AL" => ("ALU: NOP LAST", 8),
                "TC" | "VC" => ("TC: FETCH FORMAT=13", 16),
                _ => return vec![patched("NOP", &[with("ADDR", 2)], Some(8))],
            };
            let clause = (bench.code(body).len() as u32 - size) / 8;
            vec![patched(body, &[with("ADDR", clause)], Some(8))]
        }
        Section::Alu => Vec::from_iter([1, 4].map(|slots| {
            let group = Vec::from_iter((0..slots).map(|slot| {
                let member = with("WRITE_MASK", 1).with_field("DST_CHAN", slot).unwrap();
                member
                    .with_field("LAST", (slot + 1 == slots).into())
                    .unwrap()
            }));
            patched(
                &format!("ALU: {}", vec!["NOP"; group.len()].join(";")),
                &group,
                None,
            )
        })),
        _ => vec![patched("TC: FETCH", &[with("FORMAT", 13)], None)],
    }
}

#[test]
fn each_instruction_is_simulated_or_refused_for_a_reason() {
    let mut refused = BTreeMap::<String, Vec<&str>>::new();
    for chip in ["cypress", "cayman"] {
        let (set, mut bench) = (subtarget(chip).instruction_set(), Bench::counting(chip, 1));
        bench.time_limit = Duration::from_millis(200);
        for info in set.instructions() {
            for code in programs(&bench, Instruction::new(set.encoding(), info).unwrap()) {
                let Err(RunError::Fault {
                    fault: Fault::NotSimulated(what),
                    ..
                }) = bench.launch(&code)
                else {
                    continue;
                };
                let reason = what.strip_prefix(&format!("{}, ", info.name()));
                let reason = reason.unwrap_or_else(|| panic!("{info:?} on {chip}: {what}"));
                refused
                    .entry(reason.trim_end_matches(',').into())
                    .or_default()
                    .push(info.name());
            }
        }
    }
    for names in refused.values_mut() {
        names.sort();
        names.dedup();
    }
    for (reason, stems) in [
        ("which is for images", "SAMPLE GATHER4 GET_ SET_ KEEP_ LD"),
        (
            "which is for graphics",
            "EXPORT MEM_STREAM MEM_RING MEM_TF EMIT CUT KILL INTERP CUBE SEMANTIC CALL_FS PUSH_WQM POP_WQM ELSE_WQM REACTIVATE_WQM",
        ),
        (
            "which needs the global data share that no driver gives to an OpenCL kernel",
            "GDS GLOBAL_WAVE_SYNC",
        ),
    ] {
        for name in refused.remove(reason).expect(reason) {
            assert!(
                stems.split(' ').any(|it| name.starts_with(it)),
                "{name}, {reason}"
            );
        }
    }
    let others = refused
        .iter()
        .map(|(reason, names)| (reason.clone(), names.join(" ")));
    assert_eq!(
        Vec::from_iter(others),
        REFUSED.map(|(reason, names)| (reason.into(), names.into()))
    );
}
