//! Making buffers, images and samplers, and asking about them.

use std::ffi::c_void;
use std::ptr;

use opencl_sys::*;
use radeon_target::abi::ImageType;

use super::ffi::*;
use crate::context::Context;
use crate::error::{Result, ensure};
use crate::handle::Ref;
use crate::memory::{Flags, Format, ImageShape, Memory};
use crate::sampler::Sampler;

pub unsafe extern "C" fn create_buffer(
    context: cl_context,
    flags: cl_mem_flags,
    size: usize,
    host: *mut c_void,
    code: *mut cl_int,
) -> cl_mem {
    create(code, || {
        Memory::buffer(find(context)?, Flags::new(flags)?, size, span(host, size))
    })
}

pub unsafe extern "C" fn create_sub_buffer(
    buffer: cl_mem,
    flags: cl_mem_flags,
    ty: cl_buffer_create_type,
    region: *const c_void,
    code: *mut cl_int,
) -> cl_mem {
    create(code, || {
        let buffer = find::<Memory>(buffer)?;
        ensure(ty == CL_BUFFER_CREATE_TYPE_REGION, CL_INVALID_VALUE)?;
        let region = region
            .cast::<cl_buffer_region>()
            .as_ref()
            .ok_or(CL_INVALID_VALUE)?;
        buffer.sub_buffer(Flags::new(flags)?, region.origin, region.size)
    })
}

pub unsafe extern "C" fn create_image(
    context: cl_context,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    description: *const cl_image_desc,
    host: *mut c_void,
    code: *mut cl_int,
) -> cl_mem {
    create(code, || {
        image(context, flags, format, description.as_ref(), host)
    })
}

unsafe fn image(
    context: cl_context,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    description: Option<&cl_image_desc>,
    host: *mut c_void,
) -> Result<Ref<Memory>> {
    let (context, flags) = (find::<Context>(context)?, Flags::new(flags)?);
    context.ensure_images()?;
    let format = Format::new(*format.as_ref().ok_or(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)?)?;
    let description = description.ok_or(CL_INVALID_IMAGE_DESCRIPTOR)?;
    let shape = ImageShape::new(&context, format, description, !host.is_null())?;
    if description.buffer.is_null() {
        return Memory::image(context, flags, shape, span(host, shape.layout().extent()));
    }
    let buffer = find::<Memory>(description.buffer)
        .ok()
        .filter(|it| it.context == context);
    let image = buffer
        .ok_or(CL_INVALID_IMAGE_DESCRIPTOR)?
        .image_over(flags, shape)?;
    ensure(host.is_null(), CL_INVALID_HOST_PTR)?;
    Ok(image)
}

pub unsafe extern "C" fn create_image_2d(
    context: cl_context,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    width: usize,
    height: usize,
    row_pitch: usize,
    host: *mut c_void,
    code: *mut cl_int,
) -> cl_mem {
    let description = describe(CL_MEM_OBJECT_IMAGE2D, [width, height, 1], row_pitch, 0);
    create(code, || {
        image(context, flags, format, Some(&description), host).map_err(without_descriptor)
    })
}

pub unsafe extern "C" fn create_image_3d(
    context: cl_context,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    width: usize,
    height: usize,
    depth: usize,
    row_pitch: usize,
    slice_pitch: usize,
    host: *mut c_void,
    code: *mut cl_int,
) -> cl_mem {
    let description = describe(
        CL_MEM_OBJECT_IMAGE3D,
        [width, height, depth],
        row_pitch,
        slice_pitch,
    );
    create(code, || {
        image(context, flags, format, Some(&description), host).map_err(without_descriptor)
    })
}

fn describe(
    ty: cl_mem_object_type,
    [width, height, depth]: [usize; 3],
    row_pitch: usize,
    slice_pitch: usize,
) -> cl_image_desc {
    cl_image_desc {
        image_type: ty,
        image_width: width,
        image_height: height,
        image_depth: depth,
        image_array_size: 0,
        image_row_pitch: row_pitch,
        image_slice_pitch: slice_pitch,
        num_mip_levels: 0,
        num_samples: 0,
        buffer: ptr::null_mut(),
    }
}

/// The code as OpenCL 1.1 has it.
fn without_descriptor(code: cl_int) -> cl_int {
    match code {
        CL_INVALID_IMAGE_DESCRIPTOR => CL_INVALID_IMAGE_SIZE,
        other => other,
    }
}

pub unsafe extern "C" fn get_supported_image_formats(
    context: cl_context,
    flags: cl_mem_flags,
    ty: cl_mem_object_type,
    room: cl_uint,
    formats: *mut cl_image_format,
    count: *mut cl_uint,
) -> cl_int {
    status(|| {
        let has_images = find::<Context>(context)?.ensure_images().is_ok();
        Flags::new(flags)?;
        ImageType::from_code(ty).ok_or(CL_INVALID_VALUE)?;
        store_list(
            Format::all().filter(|_| has_images).map(Format::to_c),
            room,
            formats,
            count,
        )
    })
}

pub unsafe extern "C" fn get_mem_object_info(
    memory: cl_mem,
    name: cl_mem_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    Answer(size, value, size_ret).with(|| find::<Memory>(memory)?.info(name))
}

pub unsafe extern "C" fn get_image_info(
    image: cl_mem,
    name: cl_image_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    Answer(size, value, size_ret).with(|| find::<Memory>(image)?.image_info(name))
}

pub unsafe extern "C" fn set_mem_object_destructor_callback(
    memory: cl_mem,
    callback: Option<unsafe extern "C" fn(cl_mem, *mut c_void)>,
    data: *mut c_void,
) -> cl_int {
    status(|| {
        let (object, callback) = (find::<Memory>(memory)?, callback.ok_or(CL_INVALID_VALUE)?);
        let (memory, data) = (UserData::new(memory), UserData::new(data));
        object.add_destructor(Box::new(move || callback(memory.get(), data.get())));
        Ok(())
    })
}

pub unsafe extern "C" fn create_sampler(
    context: cl_context,
    is_normalized: cl_bool,
    addressing: cl_addressing_mode,
    filter: cl_filter_mode,
    code: *mut cl_int,
) -> cl_sampler {
    create(code, || {
        Sampler::new(find(context)?, is_normalized, addressing, filter)
    })
}

pub unsafe extern "C" fn get_sampler_info(
    sampler: cl_sampler,
    name: cl_sampler_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    Answer(size, value, size_ret).with(|| find::<Sampler>(sampler)?.info(name))
}
