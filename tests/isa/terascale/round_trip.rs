use std::collections::HashMap;

use radeon_target::Encoding;
use radeon_target::isa::InstructionSet;
use radeon_target::isa::terascale::{Instruction, Section};

use super::builder::instruction;
use super::{CHIPS, set_of};

const SECTIONS: [Section; 3] = [Section::Control, Section::Alu, Section::Fetch];

#[test]
fn every_instruction_keeps_random_fields_through_encoding() {
    let mut random = fastrand::Rng::with_seed(600);
    for set in CHIPS.map(set_of) {
        for info in set.instructions() {
            let blank = Instruction::new(set.encoding(), info).unwrap();
            if info.format() == "RAT" {
                assert_eq!(blank.field("RAT_INST"), Some(info.opcode()));
            } else {
                assert_eq!(blank.info(), info);
            }
            for _ in 0..4 {
                let (mut built, mut values) = (blank, Vec::new());
                for (name, _) in blank.fields() {
                    let candidates = [random.u32(..); 33].into_iter().zip(0..);
                    let mut candidates = candidates.map(|(bits, shift)| bits.unbounded_shr(shift));
                    let value = candidates
                        .find(|&it| built.with_field(name, it).is_some())
                        .unwrap();
                    built = built.with_field(name, value).unwrap();
                    values.push((name, value));
                }
                let bytes: Vec<_> = built.encode().collect();
                assert_eq!(bytes.len(), built.section().instruction_size());
                let decoded = Instruction::decode(set.encoding(), built.section(), &bytes).unwrap();
                assert_eq!((decoded, decoded.info()), (built, blank.info()));
                assert_eq!(Vec::from_iter(decoded.fields()), values);
            }
        }
    }
}

#[test]
fn whatever_decodes_encodes_to_the_same_bytes() {
    let mut random = fastrand::Rng::with_seed(700);
    for (set, section) in CHIPS
        .map(set_of)
        .into_iter()
        .flat_map(|set| SECTIONS.map(|it| (set, it)))
    {
        let mut decoded = 0;
        for _ in 0..2000 {
            let bytes = &random.u128(..).to_le_bytes()[..section.instruction_size()];
            assert_eq!(
                Instruction::decode(set.encoding(), section, &bytes[1..]),
                None
            );
            if let Some(instruction) = Instruction::decode(set.encoding(), section, bytes) {
                assert!(instruction.encode().eq(bytes.iter().copied()));
                // A line is cut at 255 bytes.
                assert!(instruction.to_string().len() < 255, "{instruction}");
                decoded += 1;
            }
        }
        assert!((1000..2000).contains(&decoded), "{section:?}: {decoded}");
    }
}

#[test]
fn the_text_shows_every_field() {
    for set in CHIPS.map(set_of) {
        let one_of_each: HashMap<_, _> = set.instructions().map(|it| (it.format(), it)).collect();
        for info in one_of_each.into_values() {
            let blank = Instruction::new(set.encoding(), info).unwrap();
            for (name, value) in blank.fields() {
                let changed = blank.with_field(name, value ^ 1).into_iter();
                changed.for_each(|it| assert_ne!(it.to_string(), blank.to_string(), "{name}"));
            }
        }
    }
}

#[test]
fn each_chip_has_its_own_instructions() {
    let chips = ["r600", "rv770", "cedar", "cypress", "cayman"].map(set_of);
    for (mnemonic, expected) in [
        ("MOVA_FLOOR", [true, true, false, false, false]),
        ("LOCAL_DS_READ", [false, true, false, false, false]),
        ("ADD_64", [false, true, false, true, true]),
        ("FMA", [false, false, false, true, true]),
        ("LDS_READ_RET", [false, false, true, true, true]),
        ("RECIP_UINT", [true, true, true, true, false]),
        ("STORE_DWORD", [false, false, false, false, true]),
    ] {
        assert_eq!(chips.map(|set| set.has(mnemonic)), expected, "{mnemonic}");
    }
    let has_scalar = |set: InstructionSet| set.register_classes().any(|it| it.name() == "PS");
    assert_eq!(chips.map(has_scalar), [true, true, true, true, false]);
}

#[test]
fn what_does_not_fit_is_refused() {
    let set = set_of("cypress");
    let copy = instruction(set, Section::Alu, "MOV");
    assert_eq!(copy.with_field("DST_GPR", 128), None);
    assert_eq!(copy.with_field("SRC2_SEL", 0), None);
    assert_eq!(
        instruction(set, Section::Control, "MEM_RAT").with_field("RAT_INST", 33),
        None
    );
    assert_eq!(Instruction::new(Encoding::SeaIslands, copy.info()), None);
    assert_eq!(
        Instruction::decode(Encoding::SeaIslands, Section::Alu, &[0; 8]),
        None
    );
    let load = instruction(set, Section::Alu, "LDS_READ_RET").info();
    assert_eq!(Instruction::new(Encoding::R700, load), None);
}
