//! Loads IR from any version of LLVM, and upgrades it to a valid module for the device and the linked LLVM.
//!
//! What LLVM cannot parse or change is edited as text:
//! - `tokens`: the lexer.
//! - `nesting`: refuses text that nests too deeply.
//! - `syntax`: upgrades old syntax.
//! - `era`: renumbers address spaces.
//! - `strict_math`: removes fast-math flags.
//!
//! On the parsed module:
//! - `kernels`: marks the kernels.
//! - `layout`: checks the triple and the data layout.
//! - `intrinsics`: translates removed and foreign intrinsics.
//! - `stack`: moves stack slots and variables out of address space 0.

mod era;
pub(super) mod intrinsics;
mod kernels;
mod layout;
mod nesting;
mod stack;
mod strict_math;
mod syntax;
mod tokens;

use inkwell::context::ContextRef;
use inkwell::module::Module;

use super::optimizer::Optimizer;
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::common::input;
use crate::common::program::{Era, IrFile, is_bitcode};
use crate::description::layout::{AddressSpace, DataLayout};
use crate::llvm::{self, ModuleExt, diagnostics};
use crate::toolchain::linked::LLVM_VERSION;
use tokens::Tokens;

/// The first LLVM with today's address spaces, and the first that wrote opaque pointers by default.
const RENUMBERED_IN: u32 = 7;
const OPAQUE_SINCE: u32 = 15;

/// Facts about a module as it was written, some of which parsing discards.
struct SourceInfo {
    triple: String,
    layout: String,
    has_typed_pointers: bool,
    /// Whether its syntax or its producer is older than the renumbering.
    predates_renumbering: bool,
}

/// What a module is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ModuleRole {
    Program,
    /// One of several that make a program, so it may well have no kernel.
    Unit,
    Library,
}

/// Parses and upgrades a module.
pub(crate) fn load<'ctx>(
    target: &Optimizer,
    context: ContextRef<'ctx>,
    unit: &IrFile,
    role: ModuleRole,
) -> Result<Module<'ctx>, Error> {
    let parse = || {
        if is_bitcode(&unit.bytes) {
            parse_bitcode(context, unit)
        } else {
            parse_text(target, context, unit)
        }
    };
    // LLVM warns here when it drops old debug information. The warning is of no use, so it is discarded.
    let (module, info) = diagnostics::capture(context, Cause::InvalidIr, parse).0?;
    let era = target
        .settings
        .era
        .filter(|_| role != ModuleRole::Library && !unit.from_clang);
    let module = upgrade_module(target, module, &info, era, role)?;
    module.set_name(&unit.name);
    module.set_source_file_name(&unit.name);
    Ok(module)
}

/// Upgrades a module that was built or parsed elsewhere.
pub(crate) fn existing<'ctx>(
    target: &Optimizer,
    module: Module<'ctx>,
) -> Result<Module<'ctx>, Error> {
    let info = info(&module, None);
    // A module that `load` returned has the device's layout, and must not be renumbered again.
    let era = target
        .settings
        .era
        .filter(|_| info.layout != target.layout().as_str());
    upgrade_module(target, module, &info, era, ModuleRole::Program)
}

fn info(module: &Module<'_>, producer: Option<u32>) -> SourceInfo {
    let before = |version| producer.is_some_and(|producer| producer < version);
    SourceInfo {
        triple: module.triple_string(),
        layout: module.layout_string(),
        has_typed_pointers: before(OPAQUE_SINCE),
        predates_renumbering: before(RENUMBERED_IN),
    }
}

fn parse_bitcode<'ctx>(
    context: ContextRef<'ctx>,
    unit: &IrFile,
) -> Result<(Module<'ctx>, SourceInfo), Diagnostic> {
    let module = llvm::parse(context, "", &unit.bytes).map_err(|message| {
        let why = message
            .trim_start_matches([':', ' '])
            .trim_start_matches("error: ")
            .trim_end();
        Diagnostic::error(
            Cause::InvalidIr,
            format!("{}: the bitcode cannot be read: {why}", unit.name),
        )
        .with_help(format!(
            "it must be complete, and come from an LLVM between 3.0 and {LLVM_VERSION}"
        ))
    })?;
    // Bitcode has named its producer since LLVM 3.8.
    let info = info(
        &module,
        Some(crate::toolchain::producer::major_version(&unit.bytes).unwrap_or(3)),
    );
    Ok((module, info))
}

/// Decodes the text. A byte that is not UTF-8 becomes `\XX`, which IR allows in any string or name.
fn decode(bytes: &[u8]) -> Result<String, Diagnostic> {
    let mut text = String::new();
    for chunk in input::program(bytes)?.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("\\{byte:02X}")));
    }
    Ok(input::unix_lines(&text))
}

fn parse_text<'ctx>(
    target: &Optimizer,
    context: ContextRef<'ctx>,
    unit: &IrFile,
) -> Result<(Module<'ctx>, SourceInfo), Diagnostic> {
    let text = decode(&unit.bytes)?;
    let mut tokens = Tokens::new(&text);
    nesting::check(&unit.name, &tokens)?;
    let mut info = SourceInfo {
        triple: tokens.take_target("triple"),
        layout: tokens.take_target("datalayout"),
        has_typed_pointers: (0..tokens.len()).any(|index| tokens.at(index) == "*"),
        predates_renumbering: false,
    };
    let module = parse_tokens(target, context, &unit.name, &tokens).or_else(|as_written| {
        let before = tokens.to_string();
        syntax::upgrade(&mut tokens);
        info.predates_renumbering = tokens.to_string() != before;
        if info.predates_renumbering {
            parse_tokens(target, context, &unit.name, &tokens)
        } else {
            Err(as_written)
        }
    })?;
    Ok((module, info))
}

/// Parses text without `target` lines under the device's layout, which decides unstated alignments.
fn parse_tokens<'ctx>(
    target: &Optimizer,
    context: ContextRef<'ctx>,
    name: &str,
    tokens: &Tokens<'_>,
) -> Result<Module<'ctx>, Diagnostic> {
    let text = format!("target datalayout = \"{}\"\n{tokens}", target.layout());
    llvm::parse(context, "ir", text.as_bytes()).map_err(|message| {
        let line = message
            .split(':')
            .nth(1)
            .and_then(|line| line.parse::<u32>().ok());
        let location = line.map(|line| {
            crate::common::diagnostic::Location::new(name.into(), line.saturating_sub(1).max(1))
        });
        let why = message
            .split_once("error: ")
            .map_or(message.as_str(), |(_, why)| why);
        let lines: Vec<String> = why
            .lines()
            .map(|line| line.chars().take(200).collect())
            .collect();
        Diagnostic::error(Cause::InvalidIr, lines.join("\n")).at(location)
    })
}

fn upgrade_module<'ctx>(
    target: &Optimizer,
    module: Module<'ctx>,
    info: &SourceInfo,
    era: Option<Era>,
    role: ModuleRole,
) -> Result<Module<'ctx>, Error> {
    let layout = Some(&info.layout)
        .filter(|text| !text.is_empty())
        .map(|text| DataLayout::parse(text))
        .transpose();
    let layout = layout.map_err(|error| {
        Diagnostic::error(
            Cause::InvalidIr,
            format!("the module's data layout does not parse: {error}"),
        )
    })?;
    let layout = layout.as_ref();

    // Without a triple the verifier accepts what `stack` fixes, and the rewrites can rely on the rest.
    module.set_triple(&inkwell::targets::TargetTriple::create(""));
    module.set_data_layout(&target.data.get_data_layout());
    kernels::mark(&module, false);
    verify(&module)?;

    let (module, era) = modernize(target, module, info, era, layout)?;
    if let Some(layout) = layout {
        layout::check(target, &module, layout, |space| {
            if era == Era::Amdil {
                era::renumbered(space, Some(layout))
            } else {
                space
            }
        })?;
    }
    layout::check_triple(target, &module, &info.triple)?;
    let module = if target.settings.relaxed_math == Some(false) {
        make_math_strict(target, module)?
    } else {
        module
    };
    if role == ModuleRole::Program && !target.settings.relocatable && !is_from_opencl_c(&module) {
        kernels::mark(&module, true);
    }
    if era == Era::Amdil {
        forget_local_initializers(&module);
    }
    intrinsics::translate(&module, target.processor());
    stack::move_out_of_generic_space(&module);
    target.retarget(&module);
    verify(&module)?;
    Ok(module)
}

/// Whether a clang that marks each kernel wrote the module.
fn is_from_opencl_c(module: &Module<'_>) -> bool {
    !module.named_nodes(c"opencl.ocl.version").is_empty()
}

/// Renumbers the address spaces of an old module. LLVM cannot change a type, so this goes through text.
fn modernize<'ctx>(
    target: &Optimizer,
    module: Module<'ctx>,
    info: &SourceInfo,
    era: Option<Era>,
    layout: Option<&DataLayout<'_>>,
) -> Result<(Module<'ctx>, Era), Error> {
    let known = era.or(layout.is_some_and(era::is_modern).then_some(Era::Modern));
    if known == Some(Era::Modern) {
        return Ok((module, Era::Modern));
    }
    let text = module.text();
    let mut tokens = Tokens::new(&text);
    if known.map_or_else(|| era::detect(&module, &tokens, info, layout), Ok)? == Era::Modern {
        return Ok((module, Era::Modern));
    }
    era::renumber(&mut tokens, layout);
    Ok((reparse(target, &module, tokens)?, Era::Amdil))
}

fn make_math_strict<'ctx>(
    target: &Optimizer,
    module: Module<'ctx>,
) -> Result<Module<'ctx>, Diagnostic> {
    let text = module.text();
    let mut tokens = Tokens::new(&text);
    if strict_math::remove_relaxations(&mut tokens) {
        reparse(target, &module, tokens)
    } else {
        Ok(module)
    }
}

/// Parses `tokens`, the edited text of `original`.
fn reparse<'ctx>(
    target: &Optimizer,
    original: &Module<'ctx>,
    mut tokens: Tokens<'_>,
) -> Result<Module<'ctx>, Diagnostic> {
    tokens.take_target("datalayout");
    let module = parse_tokens(
        target,
        original.get_context(),
        "the upgraded module",
        &tokens,
    )?;
    module.set_name(&original.label());
    Ok(module)
}

/// Old front ends gave `local` arrays a zero initializer, which no driver applied.
fn forget_local_initializers(module: &Module<'_>) {
    for variable in module.variables() {
        if variable.ty().space() == Some(llvm::space(AddressSpace::Local))
            && variable.initializer().is_some_and(|value| value.is_zero())
        {
            variable.set_initializer(variable.value_type().undef());
        }
    }
}

fn verify(module: &Module<'_>) -> Result<(), Diagnostic> {
    let Some(complaints) = module.verifier_errors() else {
        return Ok(());
    };
    let first: Vec<_> = complaints.lines().take(12).collect();
    Err(Diagnostic::error(
        Cause::InvalidIr,
        format!("the module is not valid IR: {}", first.join("\n  ")),
    ))
}

/// Runs all the code that reads a module before LLVM does, for `fuzz/`.
#[cfg(fuzzing)]
pub fn fuzz_rewrites(bytes: &[u8]) {
    crate::toolchain::producer::major_version(bytes);
    let Ok(text) = decode(bytes) else {
        return;
    };
    let mut tokens = Tokens::new(&text);
    assert_eq!(tokens.to_string(), text);
    tokens.take_target("datalayout");
    if nesting::check("", &tokens).is_ok() {
        syntax::upgrade(&mut tokens);
        era::renumber(&mut tokens, None);
        strict_math::remove_relaxations(&mut tokens);
    }
}
