//! Address space inference: rewrites accesses through generic pointers to use the original space.
//!
//! LLVM's `infer-address-spaces` does nothing for r600 and skips volatile accesses, but a chip without flat
//! instructions needs every access rewritten.

use std::collections::{HashMap, HashSet};

use inkwell::module::Module;

use crate::common::diagnostic::Error;
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Builder, Function, ModuleExt, Opcode, Value};
use crate::transforms::passes;
use crate::transforms::target::Target;

/// Bounds the recursion of the rewrite. A longer chain is left as it is, and the checks report it.
const MAX_CHAIN: usize = 1024;

pub(super) fn any_generic_access(module: &Module<'_>) -> bool {
    let generic = llvm::space(AddressSpace::Generic);
    module
        .instructions()
        .into_iter()
        .flat_map(Value::accesses)
        .any(|access| access.space() == generic)
}

/// Runs [`infer_spaces`] and then dead code elimination, for use after the optimiser.
pub(crate) fn infer_and_sweep(target: &Target, module: &Module<'_>) -> Result<(), Error> {
    if infer_spaces(module) {
        passes::run(&target.optimizer, module, "function(adce)")?;
    }
    Ok(())
}

/// Returns whether anything changed; the pointers that were replaced are left dead.
pub(crate) fn infer_spaces(module: &Module<'_>) -> bool {
    module
        .definitions()
        .into_iter()
        .filter(|&function| has_casts(function))
        .fold(false, |changed, function| infer_in(function) | changed)
}

fn has_casts(function: Function) -> bool {
    fn is_cast(value: Value) -> bool {
        value.is_a(Opcode::LLVMAddrSpaceCast)
            || value.is_constant()
                && value.is_a(Opcode::LLVMGetElementPtr)
                && is_cast(value.operand(0))
    }
    function
        .instructions()
        .into_iter()
        .any(|instruction| is_cast(instruction) || instruction.operands().any(is_cast))
}

fn infer_in(function: Function) -> bool {
    let mut rebuilt = Rebuilt::default();
    for instruction in function.instructions() {
        let accesses = instruction.accesses();
        let mut moved = false;
        for access in &accesses {
            if let Some(space) = inferred_space(&[access.pointer]) {
                instruction.set_operand(
                    access.operand,
                    rebuilt.pointer(access.pointer, space, instruction),
                );
                moved = true;
            }
        }
        if let Some(name) = instruction.intrinsic().filter(|_| moved) {
            redeclare(instruction, name.split(".p").next().unwrap_or_default());
        } else if instruction.is_a(Opcode::LLVMICmp) {
            let sides = [instruction.operand(0), instruction.operand(1)];
            if let Some(space) = inferred_space(&sides) {
                let [left, right] = sides.map(|side| rebuilt.pointer(side, space, instruction));
                let comparison =
                    Builder::before(instruction).compare_like(instruction, left, right);
                instruction.replace(comparison);
            }
        } else if instruction.is_a(Opcode::LLVMPtrToInt)
            && let Some(space) = inferred_space(&[instruction.operand(0)])
            && !is_cast_back(instruction)
        {
            instruction.set_operand(
                0,
                rebuilt.pointer(instruction.operand(0), space, instruction),
            );
        }
    }
    !rebuilt.0.is_empty()
}

/// Whether an integer may be converted back to a generic pointer, and so must keep its generic value.
fn is_cast_back(address: Value) -> bool {
    let generic = Some(llvm::space(AddressSpace::Generic));
    let (mut pending, mut seen) = (vec![address], HashSet::new());
    while let Some(value) = pending.pop() {
        if value.ty().space() == generic
            || value.is_a(Opcode::LLVMStore) && value.operand(0) == address
        {
            return true;
        }
        pending.extend(value.users().into_iter().filter(|&user| seen.insert(user)));
    }
    false
}

/// The pointers that `value` is computed from; `None` if it is an underlying object itself.
fn sources(value: Value) -> Option<Vec<Value>> {
    match value.opcode()? {
        Opcode::LLVMAddrSpaceCast | Opcode::LLVMGetElementPtr | Opcode::LLVMFreeze => {
            Some(vec![value.operand(0)])
        }
        Opcode::LLVMSelect => Some(vec![value.operand(1), value.operand(2)]),
        Opcode::LLVMPHI => Some(value.operands().collect()),
        _ => None,
    }
}

/// The underlying objects of `pointers`, ignoring `undef`; `None` if the chain is too long.
pub(crate) fn underlying_objects(pointers: &[Value]) -> Option<Vec<Value>> {
    let (mut pending, mut seen, mut found) = (pointers.to_vec(), HashSet::new(), Vec::new());
    while let Some(value) = pending.pop() {
        if seen.insert(value) && !value.is_undef() {
            value.ty().space().filter(|_| seen.len() <= MAX_CHAIN)?;
            sources(value).map_or_else(|| found.push(value), |sources| pending.extend(sources));
        }
    }
    Some(found)
}

/// The one address space that all of `pointers` come from, if it differs from the one in their type.
fn inferred_space(pointers: &[Value]) -> Option<u32> {
    let (stated, generic) = (
        pointers[0].ty().space()?,
        llvm::space(AddressSpace::Generic),
    );
    let is_null = |object: &Value| object.is_zero() && object.ty().space() == Some(generic);
    let mut spaces = underlying_objects(pointers)?
        .into_iter()
        .filter(|object| !is_null(object))
        .filter_map(|object| object.ty().space());
    spaces
        .next()
        .filter(|&space| space != stated && space != generic && spaces.all(|other| other == space))
}

/// The rewritten pointers, by their original and their new address space.
#[derive(Default)]
struct Rebuilt(HashMap<(Value, u32), Value>);

impl Rebuilt {
    /// `value`, computed without casts. `user` is any instruction of the same function.
    fn pointer(&mut self, value: Value, space: u32, user: Value) -> Value {
        if let Some(&known) = self.0.get(&(value, space)) {
            return known;
        }
        // The builder folds constant operands, and then inserts nothing.
        let builder = Builder::before(if value.is_instruction() { value } else { user });
        let ty = builder.pointer(space);
        let new = match value.opcode() {
            Some(Opcode::LLVMAddrSpaceCast | Opcode::LLVMFreeze) => {
                self.pointer(value.operand(0), space, user)
            }
            Some(Opcode::LLVMGetElementPtr) => {
                let element = value.element_type().expect("a getelementptr has one");
                builder.gep(
                    element,
                    self.pointer(value.operand(0), space, user),
                    &value.operands().skip(1).collect::<Vec<_>>(),
                )
            }
            Some(Opcode::LLVMSelect) => {
                let [then, otherwise] =
                    [1, 2].map(|index| self.pointer(value.operand(index), space, user));
                builder.select(value.operand(0), then, otherwise)
            }
            Some(Opcode::LLVMPHI) => {
                let phi = builder.phi(ty);
                self.0.insert((value, space), phi);
                for (incoming, block) in value.incoming() {
                    phi.add_incoming(self.pointer(incoming, space, user), block);
                }
                phi
            }
            _ if value.ty() == ty => value,
            _ if value.is_undef() => ty.undef(),
            _ if llvm::null_is_all_ones(space) => {
                builder.cast(Opcode::LLVMIntToPtr, builder.int(32).constant(-1), ty)
            }
            _ => ty.zero(),
        };
        self.0.insert((value, space), new);
        new
    }
}

/// Replaces `call` with a call of the memory intrinsic `stem`, mangled for its current operand types.
pub(crate) fn redeclare(call: Value, stem: &str) {
    let arguments: Vec<_> = call.operands().take(4).collect();
    let spaces: String = arguments
        .iter()
        .filter_map(|argument| argument.ty().space())
        .map(|space| format!(".p{space}"))
        .collect();
    let builder = Builder::before(call);
    let new = builder.call(
        &format!("llvm.{stem}{spaces}.{}", arguments[2].ty()),
        builder.void(),
        &arguments,
    );
    for access in call.accesses() {
        new.set_argument_alignment(access.operand, call.argument_alignment(access.operand));
    }
    call.erase();
}
