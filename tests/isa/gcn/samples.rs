//! Seeded random instructions of every opcode of every format.

use radeon_target::Encoding;
use radeon_target::isa::gcn::Instruction;

/// From the manual: each format's leading bits and their count, and the lowest bit and the width
/// of its opcode.
const FORMATS: [(&str, u64, u32, u32, u32); 17] = [
    ("SOP2", 0b10, 2, 23, 7),
    ("SOPK", 0b1011, 4, 23, 5),
    ("SOP1", 0b1_0111_1101, 9, 8, 8),
    ("SOPC", 0b1_0111_1110, 9, 16, 7),
    ("SOPP", 0b1_0111_1111, 9, 16, 7),
    ("SMRD", 0b1_1000, 5, 22, 5),
    ("VOP2", 0b0, 1, 25, 6),
    ("VOP1", 0b011_1111, 7, 9, 8),
    ("VOPC", 0b011_1110, 7, 17, 8),
    ("VOP3", 0b11_0100, 6, 17, 9),
    ("VINTRP", 0b11_0010, 6, 16, 2),
    ("DS", 0b11_0110, 6, 18, 8),
    ("MUBUF", 0b11_1000, 6, 18, 7),
    ("MTBUF", 0b11_1010, 6, 16, 3),
    ("MIMG", 0b11_1100, 6, 18, 7),
    ("EXP", 0b11_1110, 6, 0, 0),
    ("FLAT", 0b11_0111, 6, 18, 7),
];

/// Words that have, or nearly have, a constant of their own as one type or another.
const LITERALS: [u32; 14] = [
    0,
    64,
    65,
    0xff,
    0x100,
    0x3c00,
    0xc400,
    0xfff0,
    0x3e22_f983,
    0x3f80_0000,
    0x3fe0_0000,
    0xc010_0000,
    0xffff_ffef,
    0xffff_fff0,
];

/// Evenly random bits would seldom be a special register, a literal or a plain instruction.
fn operand_bits(random: &mut fastrand::Rng) -> u64 {
    let mut bits = (0..random.u8(1..5)).fold(u64::MAX, |bits, _| bits & random.u64(..));
    for first in [0, 8, 16, 32, 41, 50] {
        let code = match random.u8(..12) {
            0 => random.u64(100..128),
            1 => random.u64(238..256),
            2 => 255,
            3..9 if first >= 32 => random.u64(256..512),
            _ => continue,
        };
        bits = bits & !(0x1ff << first) | code << first;
    }
    // LLVM has some instructions only with `gds`.
    bits |= u64::from(random.bool()) << 17;
    match random.u8(..4) {
        0 => bits & 0xffff_ffff | u64::from(random.choice(LITERALS).unwrap()) << 32,
        1 | 2 => bits & !(0x1f << 59 | 0xf << 8),
        _ => bits,
    }
}

/// `count` instructions of each form, with random bits in their unused fields too.
pub fn decoded(encoding: Encoding, count: usize) -> Vec<Instruction> {
    let mut random = fastrand::Rng::with_seed(12);
    let mut instructions = Vec::new();
    for (format, prefix, prefix_width, first, width) in FORMATS {
        let fixed = u64::from(u32::MAX << (32 - prefix_width)) | ((1 << width) - 1) << first;
        for opcode in 0..1 << width {
            let start = prefix << (32 - prefix_width) | opcode << first;
            let is_it = |it: &Instruction| it.info().format() == format;
            // With all its fields 0, any instruction is valid.
            if !Instruction::decode(encoding, &start.to_le_bytes()).is_ok_and(|it| is_it(&it)) {
                continue;
            }
            let bits = std::iter::repeat_with(|| start | operand_bits(&mut random) & !fixed);
            let valid = bits.flat_map(|bits| Instruction::decode(encoding, &bits.to_le_bytes()));
            // The few forms with the most fields get the most samples.
            let factor = if width < 4 || format == "MIMG" { 8 } else { 1 };
            for instruction in valid.take(count * factor) {
                assert!(is_it(&instruction) && u64::from(instruction.info().opcode()) == opcode);
                instructions.push(instruction);
            }
        }
    }
    instructions
}

/// The instruction as the encoder makes it from its mnemonic, operands and modifiers.
pub fn encoded_again(encoding: Encoding, instruction: &Instruction) -> Instruction {
    let text = instruction.to_string();
    let mnemonic = text.split(' ').next().unwrap();
    let operands: Vec<_> = instruction.operands().collect();
    let modifiers: Vec<_> = instruction.modifiers().collect();
    Instruction::new(encoding, mnemonic, &operands, &modifiers)
        .unwrap_or_else(|error| panic!("{text}: {error}"))
}

pub fn bytes(instruction: &Instruction) -> Vec<u8> {
    instruction.words().flat_map(u32::to_le_bytes).collect()
}
