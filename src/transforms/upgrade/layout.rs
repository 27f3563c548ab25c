//! Whether a module's triple and data layout allow it to be compiled for the device.

use std::collections::HashSet;

use inkwell::module::Module;

use crate::common::diagnostic::{Cause, Diagnostic};
use crate::description::identify::triple::{ARCHITECTURE, gfx_name};
use crate::description::layout::{self, AddressSpace, DataLayout, LayoutSubject};
use crate::llvm::{self, Kind, ModuleExt, Opcode, Type, Value};
use crate::transforms::optimizer::Optimizer;

const ARCHITECTURES: [&str; 6] = ["", "amdil", "amdil64", "r600", "amdgcn", ARCHITECTURE];

const ACCESSES: [Opcode; 4] = [
    Opcode::LLVMLoad,
    Opcode::LLVMStore,
    Opcode::LLVMAtomicRMW,
    Opcode::LLVMAtomicCmpXchg,
];

/// Whether a toolchain for these GPUs wrote the layout: all of them listed OpenCL's 3-element vectors.
pub(super) fn is_radeon(layout: &DataLayout<'_>) -> bool {
    ["v24:32", "v48:64", "v96:128"]
        .iter()
        .all(|spec| layout.as_str().contains(spec))
}

pub(super) fn check_triple(
    target: &Optimizer,
    module: &Module<'_>,
    triple: &str,
) -> Result<(), Diagnostic> {
    let processor = target.processor();
    let uses_hidden_arguments = || {
        module
            .get_function(processor.backend().implicit_arguments)
            .is_some()
    };
    let architecture = triple.split('-').next().unwrap_or_default();
    let why = if !ARCHITECTURES.contains(&architecture) && gfx_name(triple).is_none() {
        "which is not an AMD GPU"
    } else if triple.contains("amdhsa") && uses_hidden_arguments() {
        "whose hidden kernel arguments are not Mesa's"
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(
        Cause::ForeignTarget,
        format!("the module was built for `{triple}`, {why}"),
    )
    .with_help(format!("build it for `{}`", processor.triple())))
}

/// `renumbered` gives today's number for each of the module's address spaces, which `module` uses already.
pub(super) fn check(
    target: &Optimizer,
    module: &Module<'_>,
    theirs: &DataLayout<'_>,
    renumbered: impl Fn(u32) -> u32,
) -> Result<(), Diagnostic> {
    let ours = target.layout();
    let diff = theirs.diff(&ours);
    if !diff.moves_sizes() {
        return Ok(());
    }
    // The spaces that have changed size from one of these toolchains to the next.
    let moved: Vec<_> = (0..10)
        .filter(|&space| theirs.pointer_bits(space) != ours.pointer_bits(renumbered(space)))
        .map(&renumbered)
        .collect();
    let buffers_agree = [AddressSpace::Global, AddressSpace::Constant]
        .iter()
        .all(|&space| !moved.contains(&llvm::space(space)));
    let pointers_can_move =
        is_radeon(theirs) && buffers_agree && !has_pointers_in_aggregates(module, &moved);
    let used = used_types(module);
    let their_space = |space| (0..10).find(|&it| renumbered(it) == space).unwrap_or(space);
    let agrees = |&ty: &Type| {
        size_and_alignment(ty, theirs, &their_space) == size_and_alignment(ty, &ours, &|it| it)
    };
    let is_pointer = |ty: &&Type| ty.scalar().space().is_some();
    let pointers_agree = used.iter().filter(is_pointer).all(agrees);
    let numbers_agree = used.iter().filter(|ty| !is_pointer(ty)).all(agrees);
    let harmless = |subject| match subject {
        LayoutSubject::Pointer(_) => pointers_can_move || pointers_agree,
        LayoutSubject::Integer(_) | LayoutSubject::Float(_) | LayoutSubject::Vector(_) => {
            numbers_agree
        }
        LayoutSubject::Aggregate => used.iter().all(|ty| ty.kind() != Kind::LLVMStructTypeKind),
        _ => false,
    };
    if diff
        .changes()
        .iter()
        .all(|change| !change.moves_sizes() || harmless(change.subject()))
    {
        return Ok(());
    }
    let changes: String = diff
        .changes()
        .iter()
        .map(|change| format!("\n    {change}"))
        .collect();
    let device = &target.device_name;
    Err(Diagnostic::error(
        Cause::ForeignTarget,
        format!("the module's data layout gives other sizes than that of {device}:{changes}"),
    )
    .with_help(format!("build it with the layout `{ours}`")))
}

/// Of a scalar, a vector or a pointer. `number` gives the layout's number for each address space.
fn size_and_alignment(
    ty: Type,
    layout: &DataLayout<'_>,
    number: &dyn Fn(u32) -> u32,
) -> Option<(u64, u64)> {
    let scalar = match ty.scalar().space() {
        Some(space) => layout::Type::Pointer(number(space)),
        None if ty.is_integer() => layout::Type::Integer(ty.bits()),
        None => layout::Type::Float(match ty.scalar().kind() {
            Kind::LLVMX86_FP80TypeKind => 80,
            Kind::LLVMFP128TypeKind | Kind::LLVMPPC_FP128TypeKind => 128,
            _ => ty.is_real().then(|| ty.bits())?,
        }),
    };
    let whole = ty
        .lanes()
        .map_or(scalar, |lanes| layout::Type::Vector(&scalar, lanes));
    layout.measure(whole).map(|it| (it.bits(), it.align()))
}

/// The types that an instruction addresses or a variable holds.
fn types_in_memory(module: &Module<'_>) -> Vec<Type> {
    let instructions = module.instructions().into_iter();
    let of_variables = module.variables().into_iter().map(Value::value_type);
    (instructions
        .filter_map(Value::element_type)
        .chain(of_variables))
    .collect()
}

/// The types whose layout matters to the module, with their members: those in memory or among its
/// parameters, and its pointers.
fn used_types(module: &Module<'_>) -> HashSet<Type> {
    let mut outermost = types_in_memory(module);
    for function in module.definitions() {
        for (index, parameter) in function.parameters().into_iter().enumerate() {
            outermost.push(parameter.ty());
            outermost.extend(function.passed_in_memory(index).map(|(ty, _)| ty));
        }
    }
    for instruction in module.instructions() {
        let operands = instruction
            .operands()
            .filter(|it| it.as_function().is_none());
        let is_access = ACCESSES.iter().any(|&opcode| instruction.is_a(opcode));
        let types = operands.chain([instruction]).map(Value::ty);
        outermost.extend(types.filter(|ty| is_access || ty.scalar().space().is_some()));
    }
    with_members(outermost)
}

fn with_members(mut pending: Vec<Type>) -> HashSet<Type> {
    let mut seen = HashSet::new();
    while let Some(ty) = pending.pop() {
        if seen.insert(ty) {
            pending.extend(ty.members());
        }
    }
    seen
}

/// Whether a struct or array holds a pointer into one of `spaces`, so that offsets may depend on its size.
fn has_pointers_in_aggregates(module: &Module<'_>, spaces: &[u32]) -> bool {
    let members = types_in_memory(module).into_iter().flat_map(Type::members);
    let mut inner = with_members(members.collect()).into_iter();
    inner.any(|ty| ty.space().is_some_and(|space| spaces.contains(&space)))
}
