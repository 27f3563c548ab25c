//! Kernels and their launches.

use std::ffi::{c_char, c_void};
use std::slice;

use opencl_sys::*;

use super::ffi::*;
use crate::error::{Result, ensure};
use crate::kernel::Kernel;
use crate::launch::{self, NdRange};
use crate::program::Program;

pub unsafe extern "C" fn create_kernel(
    program: cl_program,
    name: *const c_char,
    code: *mut cl_int,
) -> cl_kernel {
    create(code, || Kernel::new(find(program)?, string(name)?))
}

pub unsafe extern "C" fn create_kernels_in_program(
    program: cl_program,
    room: cl_uint,
    kernels: *mut cl_kernel,
    count: *mut cl_uint,
) -> cl_int {
    status(|| {
        let program = find::<Program>(program)?;
        let made = program
            .kernel_names()?
            .into_iter()
            .map(|name| Kernel::new(program.clone(), name.as_bytes()));
        // OpenCL passes over a kernel that differs between devices.
        let made: Vec<_> = made.filter_map(Result::ok).collect();
        if !kernels.is_null() {
            ensure(made.len() <= room as usize, CL_INVALID_VALUE)?;
            for (index, kernel) in made.iter().enumerate() {
                kernels.add(index).write(kernel.retain());
            }
        }
        store(count, made.len() as cl_uint);
        Ok(())
    })
}

pub unsafe extern "C" fn set_kernel_arg(
    kernel: cl_kernel,
    index: cl_uint,
    size: usize,
    value: *const c_void,
) -> cl_int {
    let read = || slice::from_raw_parts(value.cast(), size);
    status(|| {
        find::<Kernel>(kernel)?.set_argument(
            index as usize,
            size,
            (!value.is_null()).then_some(&read),
        )
    })
}

pub unsafe extern "C" fn get_kernel_info(
    kernel: cl_kernel,
    name: cl_kernel_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    Answer(size, value, size_ret).with(|| find::<Kernel>(kernel)?.info(name))
}

pub unsafe extern "C" fn get_kernel_arg_info(
    kernel: cl_kernel,
    index: cl_uint,
    name: cl_kernel_arg_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    Answer(size, value, size_ret)
        .with(|| find::<Kernel>(kernel)?.argument_info(index as usize, name))
}

pub unsafe extern "C" fn get_kernel_work_group_info(
    kernel: cl_kernel,
    device: cl_device_id,
    name: cl_kernel_work_group_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    Answer(size, value, size_ret).with(|| {
        let kernel = find::<Kernel>(kernel)?;
        let device = (!device.is_null()).then(|| find(device)).transpose()?;
        kernel.work_group_info(device.as_ref(), name)
    })
}

pub unsafe extern "C" fn enqueue_nd_range_kernel(
    queue: cl_command_queue,
    kernel: cl_kernel,
    dimensions: cl_uint,
    offset: *const usize,
    global_size: *const usize,
    group_size: *const usize,
    waits: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    Events(waits, wait_list, event).enqueue(queue, CL_COMMAND_NDRANGE_KERNEL, CL_FALSE, |queue| {
        let kernel = find::<Kernel>(kernel)?;
        ensure((1..=3).contains(&dimensions), CL_INVALID_WORK_DIMENSION)?;
        let range = NdRange {
            offset: list(offset, dimensions).ok(),
            global_size: list(global_size, dimensions).map_err(|_| CL_INVALID_GLOBAL_WORK_SIZE)?,
            group_size: list(group_size, dimensions).ok(),
        };
        launch::prepare(queue, &kernel, &range)
    })
}

pub unsafe extern "C" fn enqueue_task(
    queue: cl_command_queue,
    kernel: cl_kernel,
    waits: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    Events(waits, wait_list, event).enqueue(queue, CL_COMMAND_TASK, CL_FALSE, |queue| {
        let range = NdRange {
            offset: None,
            global_size: &[1],
            group_size: Some(&[1]),
        };
        let kernel = find::<Kernel>(kernel)?;
        launch::prepare(queue, &kernel, &range)
    })
}
