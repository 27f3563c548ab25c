//! Compiling and linking as separate steps.

use super::Compiler;
use super::guard::WorkerGuard;
use super::unit::{Member, Unit};
use super::worker::{Job, TryLink};
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::common::program::{Emit, OptLevel, Settings, Source};
use crate::description::subtarget::Subtarget;
use crate::pipeline::{Output, codegen};

impl Compiler {
    /// Runs only the front end, as `clCompileProgram` does. The source may use functions and
    /// variables that another unit defines.
    ///
    /// # Errors
    ///
    /// If the source does not compile. What the device cannot do shows only in [`link`](Self::link).
    pub fn compile_unit(&self, source: &Source, subtarget: &Subtarget) -> Result<Unit, Error> {
        codegen::validate(subtarget)?;
        let front_end = self.front_end().compile(source, subtarget)?;
        let build = source.options();
        let member = Member {
            ir: front_end.ir,
            opt_level: build.opt_level,
            exact_division: build.wants_exact_division(),
            debug_info: build.debug_info,
        };
        Ok(Unit {
            diagnostics: front_end.warnings,
            ..Unit::new(subtarget, vec![member])
        })
    }

    /// Joins units and libraries into a library, as `clLinkProgram` does with `-create-library`.
    /// Functions may stay undefined.
    ///
    /// # Errors
    ///
    /// If a unit is for another subtarget, or two define the same name.
    pub fn link_library(&self, units: &[Unit], subtarget: &Subtarget) -> Result<Unit, Error> {
        let job = self.job(units, subtarget)?;
        WorkerGuard::new(self).send(job, TryLink, &[])?;
        let members = units.iter().flat_map(|unit| unit.members.iter().cloned());
        Ok(Unit {
            is_library: true,
            ..Unit::new(subtarget, members.collect())
        })
    }

    /// Links units and libraries into a program that has all their kernels, and generates its code.
    ///
    /// Each unit keeps the floating-point rules of its build options. The program is optimised as a
    /// whole: not at all if any unit's options say so, and otherwise at the first level that one
    /// states. The output does not repeat the units' diagnostics.
    ///
    /// # Errors
    ///
    /// As for [`link_library`](Self::link_library) and [`compile`](Self::compile), and if a kernel
    /// uses something that no unit defines.
    pub fn link(&self, units: &[Unit], subtarget: &Subtarget, emit: Emit) -> Result<Output, Error> {
        let job = self.job(units, subtarget)?;
        WorkerGuard::new(self).send(job, emit, &[])
    }

    fn job(&self, units: &[Unit], subtarget: &Subtarget) -> Result<Job, Error> {
        codegen::validate(subtarget)?;
        if let Some(foreign) = units.iter().find(|unit| !unit.is_for(subtarget)) {
            let name = |it: &Unit| {
                format!("{} {}", it.device, it.features)
                    .trim_end()
                    .to_owned()
            };
            let message = format!(
                "a unit was compiled for `{}`, not for `{}`",
                name(foreign).escape_debug(),
                name(&Unit::new(subtarget, Vec::new()))
            );
            let help = "compile every unit for the device and the features that it is linked for";
            return Err(Diagnostic::error(Cause::Link, message)
                .with_help(help)
                .into());
        }
        let members = || units.iter().flat_map(|unit| &unit.members);
        let levels = members().filter_map(|it| it.opt_level);
        let own = &self.options.settings;
        let settings = Settings {
            opt_level: (levels.min_by_key(|&it| it != OptLevel::O0)).unwrap_or(own.opt_level),
            // The other units' divisions state an error bound, and so stay approximate.
            exact_division: members().any(|it| it.exact_division),
            debug_info: members().any(|it| it.debug_info),
            ..own.clone()
        };
        let modules = members().map(|it| it.ir.clone()).collect();
        Ok(Job::new(subtarget, settings, modules))
    }
}
