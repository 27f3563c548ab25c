//! From a subtarget to inkwell's `TargetMachine`, modules and kernels.

use inkwell::builder::BuilderError;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::TargetMachine;
use inkwell::types::{BasicMetadataTypeEnum, PointerType};
use inkwell::values::{AnyValueEnum, FunctionValue, IntValue};

use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::common::program::{Backend, Options};
use crate::description::device::Chip;
use crate::description::layout::AddressSpace;
use crate::description::subtarget::Subtarget;
use crate::llvm::{Builder, convention};
use crate::runtime::ShaderStage;
use crate::toolchain::Environment;
use crate::toolchain::linked::DIALECT;
use crate::transforms::builtins::work_item;
use crate::transforms::builtins::work_item::{Dimension, WorkItem};
use crate::transforms::target::Target;

/// The pipeline for one subtarget, in this process.
///
/// Kernels, and TeraScale's vertex and pixel shaders, go to the direct [`Backend`](crate::codegen::Backend),
/// which reports failure as an [`Error`]. What that lacks goes to LLVM's back end, which aborts the process on a
/// failure that no check foresaw. Where that matters, hand
/// [`Source::module`](crate::codegen::Source::module) to a [`Compiler`](crate::codegen::Compiler), which
/// runs LLVM in a worker.
#[derive(Debug)]
pub struct Codegen {
    /// With the back end that was asked for, or the default one.
    pub(crate) target: Target,
    pub(super) environment: Environment,
}

/// Checks that code can be generated for a subtarget, and returns its chip.
pub(crate) fn validate(subtarget: &Subtarget) -> Result<Chip, Error> {
    let refuse = |why: String| Diagnostic::error(Cause::Request, why);
    let chip = subtarget
        .chip()
        .filter(|_| !subtarget.is_legacy())
        .ok_or_else(|| {
            refuse("a legacy subtarget only reproduces AMDIL's description, and code cannot be generated for it".into())
                .with_help("use `Subtarget::new`")
        })?;
    let unmet = subtarget.validate().err();
    let unmet = unmet.iter().flat_map(|error| error.unmet());
    Error::unless_clean(
        unmet
            .map(|unmet| {
                refuse(unmet.to_string()).with_help("change the feature string, or the device")
            })
            .collect(),
    )?;
    Ok(chip)
}

impl Codegen {
    /// The pipeline with default [`Options`].
    ///
    /// # Errors
    ///
    /// If the subtarget is a legacy one, or asks for more than its chip has.
    pub fn new(subtarget: &Subtarget) -> Result<Codegen, Error> {
        Codegen::with_options(subtarget, Options::new())
    }

    /// As [`new`](Self::new), with `options`.
    pub fn with_options(subtarget: &Subtarget, options: Options) -> Result<Codegen, Error> {
        let chip = validate(subtarget)?;
        let backend = options.settings.backend.unwrap_or(Backend::Direct);
        Ok(Codegen {
            target: Target::new(subtarget, chip, backend, options.settings)?,
            environment: options.environment,
        })
    }

    /// The subtarget that code is generated for.
    pub fn subtarget(&self) -> &Subtarget {
        &self.target.subtarget
    }

    /// LLVM's target machine for the subtarget. Code emitted with it directly gets no workarounds and no
    /// checks.
    ///
    /// Do not emit with it while another thread of this process compiles for GCN, which sets global LLVM
    /// options.
    pub fn target_machine(&self) -> &TargetMachine {
        &self.target.machine
    }

    /// An empty module with the device's triple and data layout.
    pub fn module<'ctx>(&self, context: &'ctx Context, name: &str) -> Module<'ctx> {
        let module = context.create_module(name);
        self.target.optimizer.retarget(&module);
        module
    }

    /// A pointer into `space`; `None` for a space that only AMDIL had.
    pub fn pointer_type<'ctx>(
        &self,
        context: &'ctx Context,
        space: AddressSpace,
    ) -> Option<PointerType<'ctx>> {
        Some(context.ptr_type(self.address_space(space)?))
    }

    /// The linked LLVM's number for `space`; `None` for a space that only AMDIL had.
    pub fn address_space(&self, space: AddressSpace) -> Option<inkwell::AddressSpace> {
        space.number(DIALECT)?.try_into().ok()
    }

    /// Adds a kernel, for the caller to give a body.
    pub fn add_kernel<'ctx>(
        &self,
        module: &Module<'ctx>,
        name: &str,
        parameters: &[BasicMetadataTypeEnum<'ctx>],
    ) -> FunctionValue<'ctx> {
        add_entry(module, name, parameters, convention::KERNEL)
    }

    /// Adds a shader, for the caller to give a body. Its parameters arrive in registers.
    pub fn add_shader<'ctx>(
        &self,
        module: &Module<'ctx>,
        name: &str,
        stage: ShaderStage,
        parameters: &[BasicMetadataTypeEnum<'ctx>],
    ) -> FunctionValue<'ctx> {
        let convention = match stage {
            ShaderStage::Vertex => convention::VERTEX,
            ShaderStage::Geometry => convention::GEOMETRY,
            ShaderStage::Pixel => convention::PIXEL,
            ShaderStage::Compute => convention::COMPUTE,
        };
        add_entry(module, name, parameters, convention)
    }

    /// Builds a work-item's id, or a size of the launch, as an `i32`.
    ///
    /// # Errors
    ///
    /// If `builder` is not positioned in a function.
    pub fn build_work_item<'ctx>(
        &self,
        builder: &inkwell::builder::Builder<'ctx>,
        what: WorkItem,
        dimension: Dimension,
    ) -> Result<IntValue<'ctx>, BuilderError> {
        Builder::borrow_for_value(builder, |builder| {
            work_item::query(builder, self.target.processor(), what, dimension)
        })
        .map(AnyValueEnum::into_int_value)
        .ok_or(BuilderError::UnsetPosition)
    }

    /// Builds a work-group barrier that also orders local and global memory.
    ///
    /// # Errors
    ///
    /// If `builder` is not positioned in a function.
    pub fn build_barrier(
        &self,
        builder: &inkwell::builder::Builder<'_>,
    ) -> Result<(), BuilderError> {
        Builder::borrow(builder, |builder| {
            work_item::barrier(builder, self.target.processor())
        })
        .ok_or(BuilderError::UnsetPosition)
    }
}

fn add_entry<'ctx>(
    module: &Module<'ctx>,
    name: &str,
    parameters: &[BasicMetadataTypeEnum<'ctx>],
    convention: u32,
) -> FunctionValue<'ctx> {
    let function = module.add_function(
        name,
        module.get_context().void_type().fn_type(parameters, false),
        None,
    );
    function.set_call_conventions(convention);
    function
}
