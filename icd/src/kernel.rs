//! A kernel, and the arguments that have been set for it.

use std::sync::{Arc, Weak};

use opencl_sys::*;
use parking_lot::Mutex;
use radeon_target::abi::{self, ArgumentKind, ImageType, ParameterType};
use radeon_target::emulate::Argument;
use radeon_target::inspect::{self, ImageAccess, Qualifiers};

use crate::device::Device;
use crate::error::{Result, ensure};
use crate::handle::{Handle, Kind, Object, Ref};
use crate::info::Info;
use crate::memory::Memory;
use crate::program::{Executable, Program};
use crate::sampler::Sampler;

pub struct Kernel {
    pub program: Ref<Program>,
    /// One for each device on which the program is built. Their parameters agree.
    codes: Vec<Code>,
    arguments: Mutex<Vec<Option<Setting>>>,
}

impl Kind for Kernel {
    const INVALID: cl_int = CL_INVALID_KERNEL;
}

/// The kernel as it was compiled for one device.
#[derive(Clone)]
pub struct Code {
    pub executable: Arc<Executable>,
    index: usize,
}

impl Code {
    pub fn kernel(&self) -> &inspect::Kernel {
        &self.executable.object.kernels()[self.index]
    }

    pub fn parameters(&self) -> &[abi::Argument] {
        self.kernel().layout().map_or(&[], |it| it.arguments())
    }

    fn qualifiers(&self, index: usize) -> Option<Qualifiers> {
        self.kernel().qualifiers()?.get(index).copied()
    }

    pub fn max_group_size(&self) -> usize {
        *self
            .kernel()
            .group_sizes(self.executable.device.chip())
            .end() as usize
    }

    pub fn required_group_size(&self) -> Option<[usize; 3]> {
        Some(
            self.kernel()
                .required_group_size()?
                .to_array()
                .map(|it| it as usize),
        )
    }
}

#[derive(Clone)]
enum Setting {
    Plain(Argument),
    Local(usize),
    /// OpenCL does not let a kernel keep its memory objects alive.
    Memory(Weak<Object<Memory>>),
}

/// An argument of a launch that has been enqueued.
pub enum Operand {
    Plain(Argument),
    Memory {
        memory: Ref<Memory>,
        may_be_written: bool,
    },
}

impl Kernel {
    pub fn new(program: Ref<Program>, name: &[u8]) -> Result<Ref<Kernel>> {
        let executables = program.executables()?;
        let find = |executable: &Arc<Executable>| {
            let index =
                (executable.object.kernels().iter()).position(|it| it.name().as_bytes() == name)?;
            Some(Code {
                executable: executable.clone(),
                index,
            })
        };
        let codes: Vec<_> = executables.iter().filter_map(find).collect();
        let parameters = codes.first().ok_or(CL_INVALID_KERNEL_NAME)?.parameters();
        let type_names = parameters.iter().map(|it| it.type_name());
        let agrees = |code: &Code| {
            code.parameters()
                .iter()
                .map(|it| it.type_name())
                .eq(type_names.clone())
        };
        ensure(
            codes.len() == executables.len() && codes.iter().all(agrees),
            CL_INVALID_KERNEL_DEFINITION,
        )?;
        let arguments = Mutex::new(vec![None; parameters.len()]);
        Ok(Object::new(Kernel {
            program,
            codes,
            arguments,
        }))
    }

    pub fn code_for(&self, device: &Ref<Device>) -> Option<&Code> {
        self.codes.iter().find(|it| it.executable.device == *device)
    }

    fn parameter(&self, index: usize) -> Result<&abi::Argument> {
        self.codes[0]
            .parameters()
            .get(index)
            .ok_or(CL_INVALID_ARG_INDEX)
    }

    /// `value` reads the application's `size` bytes. It is called only once the size is known to be right.
    pub fn set_argument<'a>(
        &self,
        index: usize,
        size: usize,
        value: Option<&dyn Fn() -> &'a [u8]>,
    ) -> Result {
        let parameter = self.parameter(index)?;
        let bytes = |expected: usize| {
            let read = value.ok_or(CL_INVALID_ARG_VALUE)?;
            ensure(size == expected, CL_INVALID_ARG_SIZE).map(|()| read())
        };
        let setting = match (parameter.kind(), parameter.ty()) {
            (ArgumentKind::Sampler, _) => {
                let sampler = Object::<Sampler>::find(handle(bytes(size_of::<Handle>())?))?;
                ensure(sampler.context == self.program.context, CL_INVALID_SAMPLER)?;
                Setting::Plain(sampler.value.into())
            }
            (ArgumentKind::Image, _) => {
                let image = self.memory(handle(bytes(size_of::<Handle>())?))?;
                self.check_image(index, &image)?;
                Setting::Memory(Ref::downgrade(&image))
            }
            (_, ParameterType::Local(_)) => {
                ensure(value.is_none(), CL_INVALID_ARG_VALUE)?;
                ensure(size > 0, CL_INVALID_ARG_SIZE)?;
                Setting::Local(size)
            }
            (_, ParameterType::Value(ty)) => {
                Setting::Plain(Argument::value(bytes(ty.size() as usize)?))
            }
            _ => {
                ensure(size == size_of::<Handle>(), CL_INVALID_ARG_SIZE)?;
                match value.map(|read| handle(read())).filter(|it| !it.is_null()) {
                    None => Setting::Plain(Argument::null()),
                    Some(handle) => {
                        let buffer = self.memory(handle)?;
                        buffer.as_buffer()?;
                        Setting::Memory(Ref::downgrade(&buffer))
                    }
                }
            }
        };
        self.arguments.lock()[index] = Some(setting);
        Ok(())
    }

    fn memory(&self, handle: Handle) -> Result<Ref<Memory>> {
        let memory = Object::<Memory>::find(handle)?;
        ensure(
            memory.context == self.program.context,
            CL_INVALID_MEM_OBJECT,
        )?;
        Ok(memory)
    }

    fn check_image(&self, index: usize, image: &Memory) -> Result {
        let declared = self
            .parameter(index)?
            .type_name()
            .trim_end_matches("_t")
            .parse::<ImageType>();
        let ty = image.as_image()?.ty;
        ensure(
            declared.ok().is_none_or(|it| it == ty),
            CL_INVALID_ARG_VALUE,
        )?;
        let is_allowed = match self.codes[0].qualifiers(index).and_then(Qualifiers::access) {
            Some(ImageAccess::ReadOnly) => image.flags.kernel_reads(),
            Some(ImageAccess::WriteOnly) => image.flags.kernel_writes(),
            _ => true,
        };
        ensure(is_allowed, CL_INVALID_ARG_VALUE)
    }

    /// The arguments as they are now.
    pub fn operands(&self) -> Result<Vec<Operand>> {
        let settings = self.arguments.lock().clone();
        let operand = |(index, setting): (usize, Option<Setting>)| {
            Some(match setting? {
                Setting::Plain(argument) => Operand::Plain(argument),
                Setting::Local(size) => Operand::Plain(Argument::local(size as u64)),
                Setting::Memory(memory) => {
                    let (code, memory) = (&self.codes[0], memory.upgrade()?);
                    let access = code.qualifiers(index).and_then(Qualifiers::access);
                    let may_be_written = memory.flags.kernel_writes()
                        && code.parameters()[index].ty() != ParameterType::Constant
                        && access != Some(ImageAccess::ReadOnly);
                    Operand::Memory {
                        memory,
                        may_be_written,
                    }
                }
            })
        };
        let operands: Option<_> = settings.into_iter().enumerate().map(operand).collect();
        operands.ok_or(CL_INVALID_KERNEL_ARGS)
    }

    /// What the kernel declares, and what its arguments ask for so far.
    pub fn local_memory(&self, code: &Code) -> u64 {
        let arguments = self.arguments.lock();
        let sizes = arguments.iter().map(|setting| match setting {
            Some(Setting::Local(size)) => *size as u64,
            _ => 0,
        });
        sizes.fold(code.kernel().local_memory().into(), u64::saturating_add)
    }

    /// `device` may be left out if there is only one.
    pub fn work_group_info(
        &self,
        device: Option<&Ref<Device>>,
        name: cl_kernel_work_group_info,
    ) -> Result<Info> {
        let code = match (device, &self.codes[..]) {
            (Some(device), _) => self.code_for(device).ok_or(CL_INVALID_DEVICE)?,
            (None, [only]) => only,
            (None, _) => return Err(CL_INVALID_DEVICE),
        };
        Ok(match name {
            CL_KERNEL_WORK_GROUP_SIZE => code.max_group_size().into(),
            CL_KERNEL_COMPILE_WORK_GROUP_SIZE => {
                Info::list(code.required_group_size().unwrap_or_default())
            }
            CL_KERNEL_LOCAL_MEM_SIZE => self.local_memory(code).into(),
            CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => {
                (code.executable.device.chip().wavefront_size() as usize).into()
            }
            CL_KERNEL_PRIVATE_MEM_SIZE => u64::from(code.kernel().scratch()).into(),
            _ => return Err(CL_INVALID_VALUE),
        })
    }

    pub fn argument_info(&self, index: usize, name: cl_kernel_arg_info) -> Result<Info> {
        let parameter = self.parameter(index)?;
        // Clover's binaries and older objects lack them.
        let qualifiers =
            (self.codes[0].qualifiers(index)).ok_or(CL_KERNEL_ARG_INFO_NOT_AVAILABLE)?;
        Ok(match name {
            CL_KERNEL_ARG_NAME => Info::text(parameter.name()),
            CL_KERNEL_ARG_TYPE_NAME => Info::text(parameter.type_name()),
            CL_KERNEL_ARG_ADDRESS_QUALIFIER => match parameter.ty() {
                ParameterType::Global | ParameterType::Image => CL_KERNEL_ARG_ADDRESS_GLOBAL,
                ParameterType::Constant => CL_KERNEL_ARG_ADDRESS_CONSTANT,
                ParameterType::Local(_) => CL_KERNEL_ARG_ADDRESS_LOCAL,
                _ => CL_KERNEL_ARG_ADDRESS_PRIVATE,
            }
            .into(),
            CL_KERNEL_ARG_ACCESS_QUALIFIER => match qualifiers.access() {
                Some(ImageAccess::ReadOnly) => CL_KERNEL_ARG_ACCESS_READ_ONLY,
                Some(ImageAccess::WriteOnly) => CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
                Some(_) => CL_KERNEL_ARG_ACCESS_READ_WRITE,
                None => CL_KERNEL_ARG_ACCESS_NONE,
            }
            .into(),
            CL_KERNEL_ARG_TYPE_QUALIFIER => {
                // The answer is a bit field, though opencl-sys gives the constants 32 bits.
                let bits = [
                    (qualifiers.is_const(), CL_KERNEL_ARG_TYPE_CONST),
                    (qualifiers.is_restrict(), CL_KERNEL_ARG_TYPE_RESTRICT),
                    (qualifiers.is_volatile(), CL_KERNEL_ARG_TYPE_VOLATILE),
                ];
                bits.iter()
                    .filter(|it| it.0)
                    .map(|it| u64::from(it.1))
                    .sum::<u64>()
                    .into()
            }
            _ => return Err(CL_INVALID_VALUE),
        })
    }
}

impl Object<Kernel> {
    pub fn info(&self, name: cl_kernel_info) -> Result<Info> {
        let code = &self.codes[0];
        Ok(match name {
            CL_KERNEL_FUNCTION_NAME => Info::text(code.kernel().name()),
            CL_KERNEL_NUM_ARGS => (code.parameters().len() as u32).into(),
            CL_KERNEL_REFERENCE_COUNT => self.reference_count().into(),
            CL_KERNEL_CONTEXT => (&self.program.context).into(),
            CL_KERNEL_PROGRAM => (&self.program).into(),
            CL_KERNEL_ATTRIBUTES => Info::text(code.kernel().attributes()),
            _ => return Err(CL_INVALID_VALUE),
        })
    }
}

/// The handle that an argument's bytes hold.
fn handle(bytes: &[u8]) -> Handle {
    std::ptr::without_provenance_mut(bytes.try_into().map_or(0, usize::from_ne_bytes))
}
