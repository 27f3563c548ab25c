//! Finds the constant strings that a pointer may point to.

use std::collections::HashSet;

use crate::llvm::{Opcode, Value};

/// A constant array of characters, or of such arrays.
pub(super) struct Literal {
    pub variable: Value,
    pub bytes: Vec<u8>,
}

/// The operations to look through, besides `select`, `phi` and `freeze`.
#[derive(Clone, Copy)]
struct Steps {
    offsets: bool,
    /// Loads from a constant table of pointers.
    tables: bool,
}

/// The strings at whose start `pointer` may point; `None` if it may point elsewhere.
pub(super) fn whole(pointer: Value) -> Option<Vec<Literal>> {
    literals(pointer, false)
}

/// The strings into which `pointer` may point; `None` if it may point elsewhere.
pub(super) fn around(pointer: Value) -> Option<Vec<Literal>> {
    literals(pointer, true)
}

fn literals(pointer: Value, offsets: bool) -> Option<Vec<Literal>> {
    pointer.ty().space()?;
    let literal = |variable: Value| {
        let mut bytes = Vec::new();
        characters(variable.initializer()?, &mut bytes)?;
        Some(Literal { variable, bytes })
    };
    let tables = true;
    let variables = variables(pointer, Steps { offsets, tables })?;
    variables.into_iter().map(literal).collect()
}

fn variables(pointer: Value, steps: Steps) -> Option<Vec<Value>> {
    let (mut pending, mut seen, mut found) = (vec![pointer], HashSet::new(), Vec::new());
    while let Some(value) = pending.pop() {
        let is_table = value.is_constant() && value.ty().member_count().is_some();
        if !seen.insert(value) || value.is_blank() || !is_table && value.ty().space().is_none() {
            continue;
        }
        match value.opcode() {
            None if value.is_variable() && value.is_read_only() => found.push(value),
            None if is_table => pending.extend(value.operands()),
            Some(Opcode::LLVMSelect | Opcode::LLVMPHI | Opcode::LLVMFreeze) => {
                pending.extend(value.operands());
            }
            Some(Opcode::LLVMGetElementPtr) if steps.offsets => pending.push(value.operand(0)),
            Some(Opcode::LLVMLoad) if steps.tables => {
                let (offsets, tables) = (true, false);
                for table in variables(value.operand(0), Steps { offsets, tables })? {
                    pending.push(table.initializer()?);
                }
            }
            _ => return None,
        }
    }
    Some(found)
}

fn characters(constant: Value, bytes: &mut Vec<u8>) -> Option<()> {
    match constant.ty().member_count() {
        Some(count) => (0..count).try_for_each(|index| characters(constant.member(index)?, bytes)),
        None => (constant.ty().int_width() == Some(8))
            .then(|| bytes.push(constant.as_int().unwrap_or(0) as u8)),
    }
}
