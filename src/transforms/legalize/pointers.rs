//! Pointers that were cast out of their address space are traced back to it.
//!
//! LLVM's `infer-address-spaces` does nothing for r600 and leaves volatile accesses alone, and a
//! chip without flat instructions needs every one.

use std::collections::{HashMap, HashSet};

use inkwell::module::Module;

use crate::common::diagnostic::Error;
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Builder, Function, ModuleExt, Opcode, Value};
use crate::transforms::passes;
use crate::transforms::target::Target;

/// Bounds the recursion of a rebuild; a longer chain is left, and reported by the check.
const LONGEST_CHAIN: usize = 1024;

pub(crate) fn any_generic_access(module: &Module<'_>) -> bool {
    let generic = llvm::space(AddressSpace::Generic);
    module
        .instructions()
        .into_iter()
        .flat_map(Value::accesses)
        .any(|access| access.space() == generic)
}

/// As [`infer_spaces`], where no optimiser follows to remove what is left dead.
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
            if let Some(space) = true_space(&[access.pointer]) {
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
            if let Some(space) = true_space(&sides) {
                let [left, right] = sides.map(|side| rebuilt.pointer(side, space, instruction));
                let comparison =
                    Builder::before(instruction).compare_like(instruction, left, right);
                instruction.replace(comparison);
            }
        } else if instruction.is_a(Opcode::LLVMPtrToInt)
            && let Some(space) = true_space(&[instruction.operand(0)])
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

/// Whether an address may become a generic pointer again, and so must keep that form.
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

/// The pointers that `value` is computed from; `None` if it is an origin itself.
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

/// Where `pointers` may come from, `undef` apart; `None` if the way there is too long.
pub(crate) fn origins(pointers: &[Value]) -> Option<Vec<Value>> {
    let (mut pending, mut seen, mut found) = (pointers.to_vec(), HashSet::new(), Vec::new());
    while let Some(value) = pending.pop() {
        if seen.insert(value) && !value.is_undef() {
            value.ty().space().filter(|_| seen.len() <= LONGEST_CHAIN)?;
            sources(value).map_or_else(|| found.push(value), |sources| pending.extend(sources));
        }
    }
    Some(found)
}

/// The one space that all of `pointers` come from, if it is not the one in their type.
fn true_space(pointers: &[Value]) -> Option<u32> {
    let (stated, generic) = (
        pointers[0].ty().space()?,
        llvm::space(AddressSpace::Generic),
    );
    let is_null = |origin: &Value| origin.is_zero() && origin.ty().space() == Some(generic);
    let mut spaces = origins(pointers)?
        .into_iter()
        .filter(|origin| !is_null(origin))
        .filter_map(|origin| origin.ty().space());
    spaces
        .next()
        .filter(|&space| space != stated && space != generic && spaces.all(|other| other == space))
}

/// Each pointer that has been computed again, by the space that it is now in.
#[derive(Default)]
struct Rebuilt(HashMap<(Value, u32), Value>);

impl Rebuilt {
    /// `value`, computed without casts. `user` is any instruction of the same function.
    fn pointer(&mut self, value: Value, space: u32, user: Value) -> Value {
        if let Some(&known) = self.0.get(&(value, space)) {
            return known;
        }
        // What is built from constants is folded, and inserted nowhere.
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

/// Makes `call` one of the intrinsic `stem`, in the form that suits its operands now.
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
