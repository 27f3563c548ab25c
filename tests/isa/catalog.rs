//! What every chip's instruction set answers.

use std::collections::HashSet;

use radeon_target::isa::{InstructionSet, StatedResources};
use radeon_target::{Chip, Subtarget};

fn set_of(chip: &str) -> InstructionSet {
    Subtarget::new(chip, "").unwrap().instruction_set()
}

#[test]
fn instructions_belong_to_their_generations() {
    for (mnemonic, with, without) in [
        ("flat_load_dword", "kabini", "verde"),
        ("V_FLOOR_F64", "hawaii", "tahiti"),
        ("buffer_atomic_rsub", "oland", "bonaire"),
        ("s_endpgm", "tahiti", "cayman"),
        ("muladd_ieee", "cypress", "tahiti"),
    ] {
        assert!(set_of(with).has(mnemonic), "{mnemonic}");
        assert!(!set_of(without).has(mnemonic), "{mnemonic}");
    }
    let mut instructions = set_of("tahiti").instructions();
    let add = instructions.find(|it| it.name() == "v_add_f32").unwrap();
    assert_eq!((add.format(), add.opcode()), ("VOP2", 3));
}

#[test]
fn register_classes_belong_to_their_generations() {
    let class = |chip, name| {
        let found = set_of(chip).register_classes().find(|it| it.name() == name);
        found.map(|it| (it.count(), it.bits(), it.is_per_work_item()))
    };
    assert_eq!(class("tahiti", "v"), Some((256, 32, true)));
    assert_eq!(class("tahiti", "s"), Some((104, 32, false)));
    assert_eq!(class("kaveri", "flat_scratch"), Some((1, 64, false)));
    assert_eq!(class("tahiti", "flat_scratch"), None);
    assert_eq!(class("cypress", "v"), None);
}

#[test]
fn every_byte_of_junk_is_listed_once_on_every_encoding() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut seen = HashSet::new();
    for set in Chip::all().map(InstructionSet::from) {
        if !seen.insert(set.encoding()) {
            continue;
        }
        for size in (0..40).chain([4001]) {
            let code: Vec<_> = (0..size).map(|_| random.u8(..) & random.u8(..)).collect();
            let mut listed = Vec::new();
            let outcome = set.disassemble(&code, |line| {
                assert_eq!(line.offset(), listed.len(), "{line:?}");
                listed.extend_from_slice(line.bytes());
                Ok::<_, ()>(())
            });
            assert_eq!((outcome, &listed), (Ok(()), &code));
            let findings = set.verify(&code, &StatedResources::default());
            assert!(findings.is_sorted_by_key(|it| it.offset()));
        }
    }
    assert_eq!(seen.len(), 6);
}
