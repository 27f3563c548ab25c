//! Writes small programs with the encoder, from a mnemonic and `FIELD=value` pairs for each
//! instruction.

use radeon_target::isa::InstructionSet;
use radeon_target::isa::terascale::{Instruction, Section};

pub fn instruction(set: InstructionSet, section: Section, text: &str) -> Instruction {
    let mut words = text.split_whitespace();
    let name = words.next().unwrap();
    let named = set.instructions().filter(|it| it.name() == name);
    let blank = named
        .map(|info| Instruction::new(set.encoding(), info).unwrap())
        .find(|it| it.section() == section);
    words.fold(blank.expect(text), |instruction, word| {
        let (field, value) = word.split_once('=').unwrap_or((word, "1"));
        instruction
            .with_field(field, value.parse().unwrap())
            .expect(word)
    })
}

/// A line is a control-flow instruction, and after a colon its clause, with `;` between the
/// instructions. A line gets its `ADDR` and `COUNT` unless it has them. In a clause, a number is a
/// pair of literals, the first with that value.
pub fn program(set: InstructionSet, text: &str) -> Vec<u8> {
    let lines: Vec<_> = text
        .lines()
        .map(str::trim)
        .filter(|it| !it.is_empty())
        .collect();
    let mut code = vec![0; (8 * lines.len()).next_multiple_of(16)];
    for (index, line) in lines.into_iter().enumerate() {
        let (control, clause) = line.split_once(':').unwrap_or((line, ""));
        let mut control = control.to_owned();
        if !clause.is_empty() {
            let section = if line.starts_with("ALU") {
                Section::Alu
            } else {
                Section::Fetch
            };
            code.resize(code.len().next_multiple_of(section.instruction_size()), 0);
            for (field, value) in [
                (" ADDR=", code.len() / 8),
                (" COUNT=", clause.split(';').count() - 1),
            ] {
                if !control.contains(field) {
                    control += &format!("{field}{value}");
                }
            }
            for item in clause.split(';') {
                match item.trim().parse::<u64>() {
                    Ok(bits) => code.extend(bits.to_le_bytes()),
                    Err(_) => code.extend(instruction(set, section, item).encode()),
                }
            }
        }
        code.splice(
            8 * index..8 * index + 8,
            instruction(set, Section::Control, &control).encode(),
        );
    }
    code
}
