//! A kernel launch: checking its sizes, binding its memory, and running it on its device.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use opencl_sys::*;
use radeon_target::Limit;
use radeon_target::emulate::{Argument, Launch, Outputs, RunError};
use radeon_target::simulate::{Buffer, HostMemory};

use crate::device::Executor;
use crate::error::{Result, ensure, report};
use crate::event::Work;
use crate::handle::Ref;
use crate::host::{self, Span};
use crate::kernel::{Code, Kernel, Operand};
use crate::memory::Memory;
use crate::queue::Queue;

/// Each has one number for each dimension.
pub struct NdRange<'a> {
    pub offset: Option<&'a [usize]>,
    pub global_size: &'a [usize],
    pub group_size: Option<&'a [usize]>,
}

/// Checks a launch, and captures the kernel's arguments as they are now.
pub fn prepare(queue: &Queue, kernel: &Kernel, range: &NdRange<'_>) -> Result<Work> {
    let context = queue.context.clone();
    context.ensure_is(&kernel.program.context)?;
    let code = (kernel.code_for(&queue.device).cloned()).ok_or(CL_INVALID_PROGRAM_EXECUTABLE)?;
    let operands = kernel.operands()?;
    let launch = range.to_launch(&code)?;
    let local_memory = queue.device.subtarget.limit(Limit::LocalMemory);
    ensure(
        kernel.local_memory(&code) <= local_memory.into(),
        CL_OUT_OF_RESOURCES,
    )?;
    Ok(Box::new(move || match run(&code, launch, &operands) {
        Ok(outputs) => {
            host::print(outputs.printed());
            if outputs.is_print_cut() {
                report(format_args!(
                    "warning: kernel `{}` filled the printf buffer",
                    outputs.kernel()
                ));
            }
            Ok(())
        }
        Err(error) => {
            host::print(error.downcast_ref().map_or(&[], RunError::printed));
            context.report(error);
            Err(CL_OUT_OF_RESOURCES)
        }
    }))
}

impl NdRange<'_> {
    /// The launch, without its arguments.
    fn to_launch(&self, code: &Code) -> Result<Launch> {
        // The chips count work-items in 32 bits, even where `size_t` has 64.
        let narrow = |numbers: &[usize], code: cl_int| -> Result<Vec<u32>> {
            numbers
                .iter()
                .map(|&it| u32::try_from(it).map_err(|_| code))
                .collect()
        };
        let global_size = narrow(self.global_size, CL_INVALID_GLOBAL_WORK_SIZE)?;
        ensure(!global_size.contains(&0), CL_INVALID_GLOBAL_WORK_SIZE)?;
        let mut launch =
            (Launch::new(&global_size).kernel(code.kernel().name())).time_limit(Duration::MAX);
        if let Some(offset) = self.offset {
            let offset = narrow(offset, CL_INVALID_GLOBAL_OFFSET)?;
            let fits = offset
                .iter()
                .zip(&global_size)
                .all(|(offset, size)| offset.checked_add(*size).is_some());
            ensure(fits, CL_INVALID_GLOBAL_OFFSET)?;
            launch = launch.global_offset(&offset);
        }
        match self.group_size {
            Some(size) => {
                self.check_group_size(size, code)?;
                launch = launch.group_size(&narrow(size, CL_INVALID_WORK_ITEM_SIZE)?);
            }
            None => ensure(
                code.required_group_size().is_none(),
                CL_INVALID_WORK_GROUP_SIZE,
            )?,
        }
        Ok(launch)
    }

    fn check_group_size(&self, size: &[usize], code: &Code) -> Result {
        let most = code.executable.device.max_group_size();
        ensure(
            size.iter().all(|&side| side <= most),
            CL_INVALID_WORK_ITEM_SIZE,
        )?;
        let in_3d = [0, 1, 2].map(|axis| size.get(axis).copied().unwrap_or(1));
        let is_valid = self
            .global_size
            .iter()
            .zip(size)
            .all(|(all, &side)| all.is_multiple_of(side))
            && in_3d.iter().product::<usize>() <= code.max_group_size()
            && code.required_group_size().is_none_or(|it| it == in_3d);
        ensure(is_valid, CL_INVALID_WORK_GROUP_SIZE)
    }
}

fn run(
    code: &Code,
    mut launch: Launch,
    operands: &[Operand],
) -> std::result::Result<Outputs, Box<dyn Error>> {
    let device = &code.executable.device;
    let mut executor = device.executor.lock();
    let mut copies = Copies {
        executor: &mut **executor,
        all: Vec::new(),
    };
    for (operand, parameter) in operands.iter().zip(code.parameters()) {
        let name = || {
            format!(
                "the buffer first passed to `{}` as `{}`",
                code.kernel().name(),
                parameter.name()
            )
        };
        launch = launch.argument(match operand {
            Operand::Plain(argument) => argument.clone(),
            Operand::Memory { memory, .. } if memory.is_on_devices() => Argument::at(
                memory.storage.buffer_on(device, copies.executor, name)?,
                memory.offset as u64,
            ),
            Operand::Memory { memory, .. } => {
                copies.bind(memory, &format!("`{}`", parameter.name()))?
            }
        });
    }
    let outputs = host::with_default_floats(|| code.executable.launch(copies.executor, &launch));
    // Stores made before a fault remain, as they do in memory that is used in place.
    for operand in operands {
        if let Operand::Memory {
            memory,
            may_be_written: true,
        } = operand
        {
            copies.write_back(memory);
        }
    }
    Ok(outputs?)
}

/// Copies, for one launch, of memory that a device cannot use where it lies.
struct Copies<'a> {
    executor: &'a mut Executor,
    all: Vec<StagedCopy<'a>>,
}

struct StagedCopy<'a> {
    /// The first argument that used it.
    of: &'a Ref<Memory>,
    /// An image's pixels, or the whole storage under a buffer.
    bytes: Span,
    buffer: Buffer,
}

impl<'a> Copies<'a> {
    /// Arguments that share bytes share their copy.
    fn find(&self, memory: &Ref<Memory>) -> Option<&StagedCopy<'a>> {
        self.all
            .iter()
            .find(|copy| match (&copy.of.image, &memory.image) {
                (None, None) => Arc::ptr_eq(&copy.of.storage, &memory.storage),
                _ => copy.of == memory,
            })
    }

    fn bind(
        &mut self,
        memory: &'a Ref<Memory>,
        name: &str,
    ) -> std::result::Result<Argument, Box<dyn Error>> {
        let offset = if memory.image.is_some() {
            0
        } else {
            memory.offset as u64
        };
        if let Some(copy) = self.find(memory) {
            return Ok(Argument::at(copy.buffer, offset));
        }
        let original = &memory.storage.bytes;
        let shared =
            HostMemory::zeroed(memory.image.map_or(original.size(), |it| it.buffer_size()))?;
        let mut bytes = Span::of(&shared);
        match memory.image {
            Some(shape) => {
                bytes = shape.write_header(&bytes);
                shape
                    .packed()
                    .whole(&bytes)
                    .copy_from(&shape.whole(&memory.bytes));
            }
            None => bytes.copy(0, original, 0, original.size()),
        }
        let buffer = self.executor.attach(name, &shared)?;
        self.all.push(StagedCopy {
            of: memory,
            bytes,
            buffer,
        });
        Ok(Argument::at(buffer, offset))
    }

    fn write_back(&self, memory: &Ref<Memory>) {
        let Some(StagedCopy { bytes, .. }) = self.find(memory) else {
            return;
        };
        match memory.image {
            Some(shape) => shape
                .whole(&memory.bytes)
                .copy_from(&shape.packed().whole(bytes)),
            None => memory
                .bytes
                .copy(0, bytes, memory.offset, memory.bytes.size()),
        }
    }
}

impl Drop for Copies<'_> {
    fn drop(&mut self) {
        for copy in &self.all {
            // This cannot fail: nothing else has had the handle.
            let _ = self.executor.free(copy.buffer);
        }
    }
}
