//! The methods of `Codegen` that run the pipeline.

use inkwell::context::Context;
use inkwell::module::Module;

use super::choice::Choice;
use super::{Codegen, Output, check, emit, stages};
use crate::common::child::ChildLimits;
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::common::program::{Backend, Emit, IrFile, Language, Options, Settings, Source};
use crate::description::device::Chip;
use crate::front::{FrontEnd, FrontEndOutput};
use crate::llvm::ModuleExt;
use crate::transforms::upgrade::{self, ModuleRole};
use crate::transforms::{attributes, link};

/// A module that has passed every stage but the last: the IR that the back end gets.
#[derive(Debug)]
pub struct Prepared<'ctx> {
    pub(crate) module: Module<'ctx>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// What only the IR engine can run. These are warnings in `diagnostics`, and errors for [`Codegen::emit`].
    deferred_refusals: Vec<Diagnostic>,
    choice: Choice,
    /// The chip and the back end that it was legalised and checked for.
    made_for: (Chip, Backend),
}

impl<'ctx> Prepared<'ctx> {
    /// The IR. Changes made to it now are not checked again.
    pub fn module(&self) -> &Module<'ctx> {
        &self.module
    }

    /// The warnings and notes so far.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Refuses a `Codegen` for another chip or back end.
    pub(crate) fn check_target(&self, codegen: &Codegen) -> Result<(), Diagnostic> {
        let target = &codegen.target;
        let (chip, backend) = self.made_for;
        let whose = if chip != target.chip {
            format!("{chip}, not for {}", target.chip)
        } else if backend != target.backend {
            "another back end".into()
        } else {
            return Ok(());
        };
        let refusal = Diagnostic::error(
            Cause::Request,
            format!("the module was prepared for {whose}"),
        );
        Err(refusal.with_help("prepare it with the `Codegen` that will emit it"))
    }
}

impl Source {
    /// A copy of a module as it is now, for a [`Compiler`](crate::codegen::Compiler) or as a library.
    ///
    /// # Errors
    ///
    /// If a block has no terminator yet. Everything else is checked when it is compiled.
    pub fn module(module: &Module<'_>) -> Result<Source, Error> {
        check_finished(module)?;
        Ok(Source::memory(module.label(), module.bitcode()).language(Language::Ir))
    }
}

/// LLVM 19 crashes on copying a module that is still being built.
fn check_finished(module: &Module<'_>) -> Result<(), Diagnostic> {
    let why = "the module is not valid IR: a block has no terminator";
    match module
        .definitions()
        .into_iter()
        .any(|function| function.has_open_block())
    {
        true => Err(Diagnostic::error(Cause::InvalidIr, why)),
        false => Ok(()),
    }
}

impl Codegen {
    /// Compiles a module to an object.
    ///
    /// # Errors
    ///
    /// If the module cannot be compiled for the device. The error lists every cause that was found.
    pub fn compile(&self, module: Module<'_>) -> Result<Output, Error> {
        self.emit(self.prepare(module)?, Emit::Object)
    }

    /// Reports what [`compile`](Self::compile) would, and leaves the module as it is.
    ///
    /// # Errors
    ///
    /// As for [`compile`](Self::compile).
    pub fn check(&self, module: &Module<'_>) -> Result<Vec<Diagnostic>, Error> {
        check_finished(module)?;
        Ok(self.compile(module.duplicate())?.into_diagnostics())
    }

    /// Compiles OpenCL C, or IR of any era.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load) and [`compile`](Self::compile).
    pub fn compile_source(&self, source: &Source, emit: Emit) -> Result<Output, Error> {
        let front_end = self.run_front_end(source)?;
        let options = self.options(self.target.settings().for_source(source));
        let target = Codegen::with_options(&self.target.subtarget, options)?;
        let context = Context::create();
        let output = target
            .load_unit(&context, &front_end.ir, ModuleRole::Program)
            .and_then(|module| target.prepare_upgraded(module))
            .and_then(|prepared| target.emit(prepared, emit));
        Ok(output
            .map_err(|error| error.after(&front_end.warnings))?
            .of(front_end))
    }

    /// Reads OpenCL C, or IR of any era, as a module for the device, to which the caller may add.
    ///
    /// # Errors
    ///
    /// If the source does not compile or parse, or was built for a target with other sizes.
    pub fn load<'ctx>(
        &self,
        context: &'ctx Context,
        source: &Source,
    ) -> Result<Module<'ctx>, Error> {
        self.load_unit(
            context,
            &self.run_front_end(source)?.ir,
            ModuleRole::Program,
        )
    }

    /// Runs every stage but the last.
    ///
    /// # Errors
    ///
    /// As for [`compile`](Self::compile), except for the errors that only the back end finds.
    pub fn prepare<'ctx>(&self, module: Module<'ctx>) -> Result<Prepared<'ctx>, Error> {
        self.prepare_upgraded(upgrade::existing(&self.target.optimizer, module)?)
    }

    /// Runs the last stage on a module that this pipeline has prepared.
    ///
    /// # Errors
    ///
    /// If the module was prepared for another chip or back end, the back end reports an error, or
    /// a kernel is past a limit on registers or local memory.
    pub fn emit(&self, prepared: Prepared<'_>, emit: Emit) -> Result<Output, Error> {
        prepared.check_target(self)?;
        let Prepared {
            module,
            mut diagnostics,
            deferred_refusals,
            choice,
            ..
        } = prepared;
        diagnostics.retain(|it| !check::is_deferred(it));
        Error::unless_clean(deferred_refusals).map_err(|error| error.after(&diagnostics))?;
        let output = choice.run(&self.target, |target| emit::emit(target, module, emit));
        let output = output.map_err(|error| error.after(&diagnostics))?;
        diagnostics.extend(choice.note());
        Ok(output.after(&diagnostics))
    }

    fn options(&self, settings: Settings) -> Options {
        Options {
            settings,
            environment: self.environment.clone(),
        }
    }

    fn run_front_end(&self, source: &Source) -> Result<FrontEndOutput, Error> {
        let front_end = FrontEnd {
            options: &self.options(self.target.settings().clone()),
            limits: &ChildLimits::default(),
            worker: None,
        };
        front_end.compile(source, &self.target.subtarget)
    }

    fn load_unit<'ctx>(
        &self,
        context: &'ctx Context,
        unit: &IrFile,
        role: ModuleRole,
    ) -> Result<Module<'ctx>, Error> {
        let context = context.create_module("").get_context();
        let module = upgrade::load(&self.target.optimizer, context, unit, role)?;
        if unit.from_clang {
            attributes::forget_default_group_bounds(&module);
        }
        Ok(module)
    }

    /// Loads a program that is in one or more modules.
    pub(crate) fn link_units<'ctx>(
        &self,
        context: &'ctx Context,
        units: &[IrFile],
    ) -> Result<Module<'ctx>, Error> {
        if let [whole] = units {
            return self.load_unit(context, whole, ModuleRole::Program);
        }
        let load = |unit| self.load_unit(context, unit, ModuleRole::Unit);
        let modules = units.iter().map(load).collect::<Result<_, _>>()?;
        link::units(self.module(context, "linked"), modules)
    }

    fn prepare_upgraded<'ctx>(&self, module: Module<'ctx>) -> Result<Prepared<'ctx>, Error> {
        let diagnostics = stages::run_shared(&self.target.optimizer, &module)?;
        self.finish(module, diagnostics)
    }

    /// Prepares a module that has been through the shared stages.
    pub(crate) fn finish<'ctx>(
        &self,
        module: Module<'ctx>,
        diagnostics: Vec<Diagnostic>,
    ) -> Result<Prepared<'ctx>, Error> {
        let choice = Choice::of(&self.target, &module);
        let diagnostics = choice.run(&self.target, |target| {
            stages::run_device(target, &module, diagnostics)
        })?;
        let deferred = diagnostics.iter().filter(|it| check::is_deferred(it));
        Ok(Prepared {
            module,
            deferred_refusals: deferred.cloned().map(Diagnostic::into_error).collect(),
            diagnostics,
            choice,
            made_for: (self.target.chip, self.target.backend),
        })
    }
}
