//! Tests of the passes, on assembly text.

mod nops;
#[cfg(feature = "_llvm")]
mod object;
mod random;
mod relaxation;
mod waits;

use super::body::Body;
use super::{MachineFunction, MachineInst, encode, relax};
use crate::back::ir::SourceLine;
use crate::description::device::Chip;
use crate::isa::Assembler;
use crate::isa::gcn::Instruction;

const BOTH: &[&str] = &["tahiti", "bonaire"];

fn assemble(chip: Chip, text: &str) -> Vec<u8> {
    let code = Assembler::new(chip).verify(false).code(text);
    code.unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn decode(chip: Chip, mut code: &[u8]) -> Vec<Instruction> {
    let mut instructions = Vec::new();
    while !code.is_empty() {
        let instruction = Instruction::decode(chip.processor().encoding(), code).unwrap();
        code = &code[instruction.size()..];
        instructions.push(instruction);
    }
    instructions
}

fn block(chip: Chip, text: &str) -> Vec<MachineInst> {
    let instructions = decode(chip, &assemble(chip, text)).into_iter();
    (instructions.map(|it| MachineInst::new(it, SourceLine(0)))).collect()
}

/// A function of one block, whose branches have no references.
fn function(chip: Chip, text: &str) -> MachineFunction {
    MachineFunction {
        blocks: vec![block(chip, text)],
        ..MachineFunction::default()
    }
}

/// `diff` has a statement on each line or between slashes. The pass must insert those that start with
/// `+`, and remove those with `-`. One with `!` is inline assembly.
#[track_caller]
fn check(pass: fn(&mut Body), chips: &[&str], diff: &str) {
    let statements = || {
        diff.split(['\n', '/'])
            .map(str::trim)
            .filter(|it| !it.is_empty())
    };
    let side = |other: char| statements().filter(move |it| !it.starts_with(other));
    let text = |other| {
        Vec::from_iter(side(other).map(|it| it.trim_start_matches(['+', '-', '!']))).join("\n")
    };
    for name in chips {
        let chip: Chip = name.parse().unwrap();
        let mut function = function(chip, &text('+'));
        let instructions = side('+').filter(|it| !it.ends_with(':'));
        for (inst, statement) in function.blocks[0].iter_mut().zip(instructions) {
            inst.is_inline = statement.starts_with('!');
        }
        let mut body = Body::of(chip.processor().encoding(), &function).unwrap();
        pass(&mut body);
        relax::run(&mut body).unwrap();
        let code = encode::run(&body, &function).unwrap();
        let expected = decode(chip, &assemble(chip, &text('-')));
        assert_eq!(decode(chip, &code.bytes), expected, "on {name}");
    }
}
