//! The decoder and the encoder.

use std::collections::BTreeSet;

use radeon_target::Encoding::{self, SeaIslands, SouthernIslands};
use radeon_target::isa::gcn::{DecodeError, EncodeError, Instruction, Modifier, Operand, Special};

use super::samples::{bytes, decoded, encoded_again};
use super::{CHIPS, set_of};

#[test]
fn every_instruction_round_trips() {
    for set in CHIPS.map(set_of) {
        let encoding = set.encoding();
        let mut seen = BTreeSet::new();
        for instruction in decoded(encoding, 8) {
            let again = encoded_again(encoding, &instruction);
            assert_eq!(Instruction::decode(encoding, &bytes(&again)), Ok(again));
            assert_eq!(again.info(), instruction.info());
            assert!(again.operands().eq(instruction.operands()), "{again}");
            assert!(again.modifiers().eq(instruction.modifiers()), "{again}");
            // Only the unused bits may have been cleared.
            let mut words = again.words().zip(instruction.words());
            assert!(words.all(|(new, old)| new & !old == 0), "{again}");
            seen.insert(instruction.info().name());
        }
        assert_eq!(seen.len(), set.instructions().count());
        assert_eq!(seen, set.instructions().map(|it| it.name()).collect());
    }
}

#[test]
fn the_encoder_takes_the_shortest_form_that_fits() {
    let (v, s) = (Operand::vector, Operand::scalar);
    let text = |mnemonic, operands: &[Operand], modifiers: &[(Modifier, u32)]| {
        let instruction = Instruction::new(SouthernIslands, mnemonic, operands, modifiers);
        instruction.unwrap().to_string()
    };
    let plain = [v(0), s(1), v(2)];
    assert_eq!(text("v_mul_f32", &plain, &[]), "v_mul_f32_e32 v0, s1, v2");
    assert_eq!(
        text("v_mul_f32_e64", &plain, &[]),
        "v_mul_f32_e64 v0, s1, v2"
    );
    assert_eq!(
        text("v_mul_f32", &[v(0), v(2), s(1)], &[(Modifier::Neg, 2)]),
        "v_mul_f32_e64 v0, v2, -s1"
    );
}

#[test]
fn the_encoder_names_what_it_cannot_encode() {
    use {EncodeError as Error, Operand::*};
    let (v, s) = (Operand::vector, Operand::scalar);
    let pair = |first| Scalar { first, count: 2 };
    let flat_scratch = Operand::Special(self::Special::FlatScratch);
    let cases: [(&str, &[Operand], Error); 13] = [
        ("flat_load_dword", &[], Error::UnknownMnemonic),
        ("s_mov_b32", &[s(0)], Error::OperandCount(2)),
        ("s_mov_b32", &[v(0), s(0)], Error::Operand(0)),
        ("s_mov_b32", &[s(0), s(106)], Error::Operand(1)),
        ("s_mov_b32", &[s(0), Integer(65)], Error::Operand(1)),
        ("s_mov_b32", &[s(0), Float(3.0)], Error::Operand(1)),
        ("s_mov_b32", &[s(0), Off], Error::Operand(1)),
        ("s_mov_b64", &[pair(0), s(2)], Error::Operand(1)),
        ("s_mov_b64", &[pair(1), pair(2)], Error::Operand(0)),
        ("s_mov_b64", &[pair(0), flat_scratch], Error::Operand(1)),
        (
            "s_or_b32",
            &[s(0), Literal(1), Literal(2)],
            Error::Operand(1),
        ),
        ("v_mul_f32", &[v(0), v(0), Literal(9)], Error::Operand(2)),
        (
            "s_load_dword",
            &[s(0), pair(0), Immediate(256)],
            Error::Operand(2),
        ),
    ];
    for (mnemonic, operands, error) in cases {
        let result = Instruction::new(SouthernIslands, mnemonic, operands, &[]);
        assert_eq!(result, Err(error), "{mnemonic} {operands:?}");
    }
    for modifier in [(Modifier::Offset, 1 << 16), (Modifier::Glc, 1)] {
        let result = Instruction::new(SeaIslands, "ds_read_b32", &[v(0), v(1)], &[modifier]);
        assert_eq!(result, Err(Error::Modifier(modifier.0)));
    }
}

#[test]
fn the_decoder_says_why_bytes_are_no_instruction() {
    let error = |encoding, words: &[u32]| {
        let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        Instruction::decode(encoding, &bytes).unwrap_err()
    };
    let (end, with_literal, wide, odd_pair) = (0xbf81_0000, 0xbe80_03ff, 0xd206_0000, 0xbe81_0400);
    assert_eq!(error(SeaIslands, &[]), DecodeError::Truncated);
    assert_eq!(error(SeaIslands, &[with_literal]), DecodeError::Truncated);
    assert_eq!(error(SeaIslands, &[wide]), DecodeError::Truncated);
    assert_eq!(error(SeaIslands, &[!0]), DecodeError::UnknownOpcode);
    assert_eq!(error(Encoding::Cayman, &[end]), DecodeError::UnknownOpcode);
    assert_eq!(error(SeaIslands, &[odd_pair]), DecodeError::InvalidOperand);
    assert_eq!(error(SeaIslands, &[wide, 255]), DecodeError::InvalidOperand);
}
