//! Chooses the back end for a module.
//!
//! Unless the user names one, the direct back end gets every module, except those with a construct that
//! only LLVM has. Such a construct counts only if it survives optimisation, and on TeraScale only if the
//! user wrote it. There is no fallback to LLVM after an error.

use inkwell::module::Module;

use crate::back::from_llvm::{foreign_definition, unsupported_on_gcn};
use crate::common::diagnostic::{Cause, Diagnostic, Error, Severity};
use crate::common::program::Backend;
use crate::description::device::shader::ShaderResources;
use crate::description::device::{Abilities, Isa};
use crate::description::generated::code_generators::TERASCALE;
use crate::description::layout::AddressSpace;
use crate::llvm::{self, CallGraph, ModuleExt, Value};
use crate::transforms::shaders::{self, buffer_space};
use crate::transforms::target::Target;

/// The function attribute that lists, across optimisation, the LLVM-only intrinsics that the user wrote.
const WRITTEN: &str = "radeon-target-written";

/// Records those intrinsics. Runs before the built-ins are linked and before the optimiser.
pub(super) fn note_written(module: &Module<'_>) {
    let functions = module.functions().into_iter();
    let stems = functions.filter_map(|it| llvm_only_stem(it.name().strip_prefix("llvm.")?));
    let written = stems.collect::<Vec<_>>().join(" ");
    if !written.is_empty() {
        for function in module.definitions() {
            function.set_string_attribute(WRITTEN, &written);
        }
    }
}

/// Removes that attribute, and returns its intrinsic stems.
fn take_written(module: &Module<'_>) -> String {
    let functions = module.definitions();
    let written = functions.iter().find_map(|it| it.string_attribute(WRITTEN));
    for function in functions {
        function.remove_string_attributes(|key| key == WRITTEN);
    }
    written.unwrap_or_default()
}

fn llvm_only_stem(intrinsic: &str) -> Option<&'static str> {
    let record = &TERASCALE;
    let mut stems = (record
        .missing_intrinsics
        .iter()
        .chain(record.shader_intrinsics))
    .copied();
    stems.find(|stem| llvm::is_under(intrinsic, stem))
}

/// The back end for one module.
#[derive(Debug)]
pub(super) struct Choice {
    /// Why the module needs LLVM's back end, where the direct one is the default.
    reason_for_llvm: Option<String>,
    /// Whether it has a kernel for R600 or R700. Only one that does nothing compiles there, so the back
    /// end is no news.
    has_idle_kernel: bool,
}

impl Choice {
    /// This is the one place that decides. `module` has been optimised.
    pub fn of(default: &Target, module: &Module<'_>) -> Choice {
        Choice {
            reason_for_llvm: reason_for_llvm(default, module),
            has_idle_kernel: default.settings().backend.is_none()
                && !default.can(Abilities::MEMORY_OPS)
                && !module.kernels().is_empty(),
        }
    }

    /// Says why the back end is not the default, if it is not.
    pub fn note(&self) -> Option<Diagnostic> {
        let reason = self
            .reason_for_llvm
            .as_ref()
            .filter(|_| !self.has_idle_kernel)?;
        let message = format!("the program goes to LLVM's back end, since it has {reason}");
        Some(Diagnostic::new(Severity::Note, Cause::Backend, message))
    }

    /// Runs `work` with the chosen back end. If that is not the default, an error gets a note that says
    /// why.
    pub fn run<T>(
        &self,
        default: &Target,
        work: impl FnOnce(&Target) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if !self.has_idle_kernel && self.reason_for_llvm.is_none() {
            return work(default);
        }
        let result = work(&default.with_backend(Backend::Llvm));
        result.map_err(|error| self.note().into_iter().fold(error, Error::noting))
    }
}

/// The construct for which an optimised module needs LLVM's back end, if the direct one is the default.
fn reason_for_llvm(target: &Target, module: &Module<'_>) -> Option<String> {
    let written = take_written(module);
    if target.settings().backend.is_some() || target.backend == Backend::Llvm {
        return None;
    } else if target.chip.isa() == Isa::Gcn {
        return unsupported_on_gcn(target, module);
    }
    let constant = Some(llvm::space(AddressSpace::Constant));
    let is_linked = |it: &Value| it.ty().space() == constant && !it.is_internal();
    let linked = module.variables().into_iter().find(is_linked);
    let linked = linked.filter(|_| target.settings().relocatable);
    let name_of = |variable: Value| format!("`{}`, a table for a linker", variable.name());
    (foreign_definition(module).or(linked.map(name_of)))
        .or_else(|| of_tables(target, module))
        .or_else(|| {
            let mut instructions = module.instructions().into_iter();
            instructions.find_map(|it| of_instruction(target, it, &written))
        })
}

/// From Evergreen on, LLVM's back end fetches a shader's tables as it does a kernel's.
fn of_tables(target: &Target, module: &Module<'_>) -> Option<String> {
    let mut functions = module.definitions();
    functions.retain(|&it| shaders::draws(it) && target.can(Abilities::MEMORY_OPS));
    let graph = functions.first().map(|_| CallGraph::new(module))?;
    let most = ShaderResources::get().table_bytes;
    let is_too_large = |it| shaders::table_bytes(target, &graph.reachable(it)) > most.into();
    (functions.into_iter().any(is_too_large))
        .then(|| format!("a shader with more than {most} bytes of tables"))
}

fn of_instruction(target: &Target, instruction: Value, written: &str) -> Option<String> {
    let is_in_shader = shaders::draws(instruction.block().function());
    if let Some(name) = instruction.intrinsic()
        && let Some(stem) = llvm_only_stem(&name)
        && !(is_in_shader && target.record().shader_intrinsics.contains(&stem))
        && written.split(' ').any(|it| it == stem)
    {
        return Some(format!("`llvm.{name}`"));
    }
    let assembly = instruction.called().and_then(Value::assembly);
    if assembly.is_some_and(|text| !text.trim().is_empty()) {
        return Some("inline assembly".into());
    }
    if is_in_shader {
        // Where LLVM has no memory operations either, the checks refuse them.
        let mut accesses = instruction.accesses().into_iter();
        let space = accesses
            .find_map(buffer_space)
            .filter(|_| target.can(Abilities::MEMORY_OPS));
        return space.map(|it| format!("a shader that uses {} memory", it.name()));
    }
    let mut spaces = instruction.accesses().into_iter().map(|it| it.space());
    let buffer = spaces.find(|it| ShaderResources::get().constant_spaces().contains(it));
    buffer.map(|number| format!("an access to address space {number}"))
}
