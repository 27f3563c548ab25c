//! Inserting code between an instruction and its users.

use crate::llvm::{Builder, Value};

/// Runs `build` directly after `instruction`, and makes the existing users use its result instead.
///
/// Unlike with `replace_uses`, the new code can use `instruction` itself.
pub(super) fn interpose(instruction: Value, build: impl FnOnce(&Builder) -> Value) {
    let users = instruction.users();
    let result = build(&Builder::before(instruction.next()));
    for user in users {
        user.swap_operand(instruction, result);
    }
}
