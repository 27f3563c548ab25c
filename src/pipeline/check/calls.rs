//! Checks calls: recursive, indirect, and of undefined functions.

use std::collections::HashSet;

use crate::common::diagnostic::{Cause, Diagnostic};
use crate::description::device::{Abilities, Capabilities};
use crate::llvm::{Function, Value};
use crate::object::functions::KERNEL_TWIN;
use crate::transforms::builtins::images::is_image_function;
use crate::transforms::builtins::mangle::Symbol;
use crate::transforms::target::Target;

/// `cycle` holds the recursive functions, if the instruction is in one.
pub(super) fn of_instruction(
    target: &Target,
    instruction: Value,
    cycle: Option<&HashSet<Function>>,
) -> Option<Diagnostic> {
    let called = instruction
        .called()
        .filter(|called| !called.is_inline_asm())?;
    let has_calls = target.can(Abilities::CALLS);
    let Some(callee) = called.as_function() else {
        let indirect = Diagnostic::error(
            Cause::IndirectCall,
            "a call through a pointer, and the back end has no calls",
        );
        return (!has_calls).then(|| {
            indirect
                .possible_with(Abilities::CALLS)
                .with_help("call each function by name")
        });
    };
    if callee.is_declaration() {
        let may_link_later =
            target.settings().relocatable && has_calls && !callee.name().starts_with("llvm.");
        return (!callee.is_intrinsic() && !may_link_later).then(|| undefined(target, callee));
    }
    if cycle.is_some_and(|cycle| cycle.contains(&callee)) {
        let recursion = |why| {
            Diagnostic::error(
                Cause::Recursion,
                format!("`{}` is recursive, and {why}", callee.name()),
            )
            .with_help("make it a loop")
        };
        return match (has_calls, target.settings().forbid_recursion) {
            (false, _) => {
                Some(recursion("the back end has no calls").possible_with(Abilities::CALLS))
            }
            (true, true) => Some(recursion("recursion is forbidden")),
            (true, false) => None,
        };
    }
    None
}

/// Explains why a call of `printf`, or of LLVM's HSA form of it, was not lowered.
fn printf_not_lowered(target: &Target, name: &str) -> Diagnostic {
    let refuse = |why: &str| Diagnostic::error(Cause::Printf, format!("`printf` {why}"));
    if name != "printf" {
        refuse("has been compiled for the buffer of an HSA runtime")
            .with_help("compile from the source, or from IR that still calls `printf`")
    } else if !target.can(Abilities::RETURNING_GLOBAL_ATOMICS) {
        refuse("needs the result of a global atomic, which LLVM's back end cannot get here")
            .possible_on(|chip| chip.processor().abilities().contains(Abilities::MEMORY_OPS))
            .with_help("use the direct back end, or write the values to a buffer")
    } else {
        refuse(
            "has a buffer only in the kernels of a whole program, and not in a library or a shader",
        )
        .with_help("write the values to a buffer")
    }
}

fn undefined(target: &Target, function: Function) -> Diagnostic {
    let symbol = function.name();
    let parsed = Symbol::parse(&symbol);
    let name = parsed.name.trim_start_matches(KERNEL_TWIN);
    let is_builtin = parsed.is_mangled();
    let types: Vec<_> = function
        .parameters()
        .into_iter()
        .map(Value::ty)
        .chain([function.value_type().result()])
        .collect();
    let takes = |spelling: &str| types.iter().any(|ty| ty.scalar().to_string() == spelling);

    if is_image_function(parsed) {
        if !target.subtarget.missing(Capabilities::IMAGES).is_empty() {
            return Diagnostic::error(Cause::Images, "images are used, and the device has none");
        }
        let message = format!("`{name}` (`{symbol}`) is not an image function of OpenCL 1.2");
        return Diagnostic::error(Cause::Images, message)
            .with_help("use `read_only` and `write_only` images without depth, samples or levels");
    }
    if matches!(name, "printf" | "__printf_alloc") {
        return printf_not_lowered(target, name);
    }
    if is_builtin
        && takes("double")
        && let Some(refusal) = super::operations::doubles_unavailable(target)
    {
        return refusal;
    }
    let (what, help) = match (is_builtin, symbol.starts_with("llvm.")) {
        (true, _) => (
            format!("`{name}` (`{symbol}`) is not in libclc"),
            "define it, or link a library that does",
        ),
        (_, true) => (
            format!("`{name}` is not an intrinsic of this LLVM"),
            "use its successor, or an OpenCL built-in",
        ),
        _ => (
            format!("`{name}` is undefined"),
            "define it, link a library that does, or on GCN ask for a relocatable object",
        ),
    };
    Diagnostic::error(Cause::Undefined, what).with_help(help)
}
