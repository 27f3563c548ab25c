//! The forms of GCN instructions. With no card to try them on, the direct back end may use only those
//! that LLVM's back end emits for the same programs, and those of Mesa's ACO in `aco.tsv`.

use std::collections::BTreeSet;

use radeon_target::isa::LineKind;
use radeon_target::isa::gcn::{Instruction, Modifier, Operand};
use radeon_target::machine_code::MachineCode;

/// Each is a format, a mnemonic and its flags, or a format and all that makes up its address.
pub type Forms = BTreeSet<String>;

pub fn of(code: &MachineCode<'_>) -> Forms {
    let (encoding, mut forms) = (code.chip().processor().encoding(), Forms::new());
    let mut seen = BTreeSet::new();
    for routine in code.routines() {
        let Ok(()) = routine.disassemble(|line| {
            if line.kind() == LineKind::Instruction && seen.insert(line.bytes().to_vec()) {
                let instruction = Instruction::decode(encoding, line.bytes()).unwrap();
                forms.insert(operation(&instruction));
                forms.extend(addressing(&instruction));
            }
            Ok::<_, std::convert::Infallible>(())
        });
    }
    forms
}

pub fn of_aco() -> impl Iterator<Item = String> {
    let rows = include_str!("aco.tsv").lines();
    rows.filter(|row| !row.starts_with('#')).flat_map(|row| {
        let [formats, forms, _source] = Vec::from_iter(row.split('\t')).try_into().expect(row);
        let in_format = move |format| forms.split(", ").map(move |it| format!("{format} {it}"));
        formats.split(' ').flat_map(in_format)
    })
}

/// The names of those of `modifiers` that are set, each after a space.
fn flags(instruction: &Instruction, modifiers: &[Modifier]) -> String {
    let set = modifiers
        .iter()
        .filter(|it| instruction.modifier(**it) != 0);
    set.map(|it| format!(" {it:?}").to_lowercase()).collect()
}

fn operation(instruction: &Instruction) -> String {
    use Modifier::*;
    let info = instruction.info();
    let flags = flags(
        instruction,
        &[Addr64, Idxen, Offen, Lds, Gds, Tfe, Clamp, Omod],
    );
    format!("{} {}{flags}", info.format(), info.name())
}

fn addressing(instruction: &Instruction) -> Option<String> {
    use Modifier::*;
    let format = instruction.info().format();
    if !["MUBUF", "MTBUF", "SMRD"].contains(&format) {
        return None;
    }
    let scalar_offset = match instruction.operands().last()? {
        Operand::Integer(0) => "zero",
        Operand::Integer(_) | Operand::Immediate(_) => "constant",
        Operand::Literal(_) => "literal",
        _ => "register",
    };
    let flags = flags(instruction, &[Addr64, Idxen, Offen, Offset, Glc, Slc]);
    Some(format!("{format} {scalar_offset}{flags}"))
}
