//! The platform, devices and contexts.

use std::ffi::{CString, c_char, c_void};
use std::{ptr, slice};

use opencl_sys::*;

use super::ffi::*;
use crate::context::{Context, ErrorCallback};
use crate::device::Device;
use crate::error::{Result, ensure};
use crate::handle::Ref;
use crate::platform::Platform;

type ContextCallback =
    Option<unsafe extern "C" fn(*const c_char, *const c_void, usize, *mut c_void)>;

/// A null handle means the default platform.
pub fn find_platform(handle: cl_platform_id) -> Result<Ref<Platform>> {
    if handle.is_null() {
        Ok(super::platform().clone())
    } else {
        find(handle)
    }
}

pub unsafe extern "C" fn get_platform_ids(
    room: cl_uint,
    platforms: *mut cl_platform_id,
    count: *mut cl_uint,
) -> cl_int {
    status(|| {
        ensure(!platforms.is_null() || !count.is_null(), CL_INVALID_VALUE)?;
        store_list([super::platform().handle()], room, platforms, count)
    })
}

pub unsafe extern "C" fn get_platform_info(
    platform: cl_platform_id,
    name: cl_platform_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    Answer(size, value, size_ret).with(|| find_platform(platform)?.info(name))
}

pub extern "C" fn unload_compiler() -> cl_int {
    CL_SUCCESS
}

/// This is a hint, and an idle worker costs the application's process nothing.
pub extern "C" fn unload_platform_compiler(platform: cl_platform_id) -> cl_int {
    status(|| find::<Platform>(platform).map(drop))
}

pub unsafe extern "C" fn get_extension_function_address(name: *const c_char) -> *mut c_void {
    match string(name) {
        Ok(b"clIcdGetPlatformIDsKHR") => get_platform_ids as *mut c_void,
        // ocl-icd asks for this one too.
        Ok(b"clGetPlatformInfo") => get_platform_info as *mut c_void,
        _ => ptr::null_mut(),
    }
}

pub unsafe extern "C" fn get_extension_function_address_for_platform(
    platform: cl_platform_id,
    name: *const c_char,
) -> *mut c_void {
    pointer(ptr::null_mut(), || {
        find::<Platform>(platform).map(|_| get_extension_function_address(name))
    })
}

pub unsafe extern "C" fn get_device_ids(
    platform: cl_platform_id,
    ty: cl_device_type,
    room: cl_uint,
    devices: *mut cl_device_id,
    count: *mut cl_uint,
) -> cl_int {
    status(|| {
        let platform = find_platform(platform)?;
        let is_valid = if devices.is_null() {
            !count.is_null()
        } else {
            room > 0
        };
        ensure(is_valid, CL_INVALID_VALUE)?;
        store(count, 0);
        store_list(
            platform.devices(ty)?.iter().map(|it| it.handle()),
            room,
            devices,
            count,
        )
    })
}

pub unsafe extern "C" fn get_device_info(
    device: cl_device_id,
    name: cl_device_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    Answer(size, value, size_ret).with(|| match (find::<Device>(device)?, name) {
        (_, CL_DEVICE_PLATFORM) => Ok(super::platform().into()),
        (device, _) => device.info(name),
    })
}

/// Root devices have no reference count.
pub extern "C" fn retain_or_release_device(device: cl_device_id) -> cl_int {
    status(|| find::<Device>(device).map(drop))
}

/// No device states a way to be partitioned, so any properties are invalid.
pub extern "C" fn create_sub_devices(
    device: cl_device_id,
    _: *const cl_device_partition_property,
    _: cl_uint,
    _: *mut cl_device_id,
    _: *mut cl_uint,
) -> cl_int {
    status(|| find::<Device>(device).and(Err(CL_INVALID_VALUE)))
}

pub unsafe extern "C" fn create_context(
    properties: *const cl_context_properties,
    count: cl_uint,
    devices: *const cl_device_id,
    callback: ContextCallback,
    data: *mut c_void,
    code: *mut cl_int,
) -> cl_context {
    create(code, || {
        let (properties, callback) = (context_properties(properties)?, on_error(callback, data)?);
        Ok(Context::new(
            &find_all(list(devices, count)?)?,
            properties,
            callback,
        ))
    })
}

pub unsafe extern "C" fn create_context_from_type(
    properties: *const cl_context_properties,
    ty: cl_device_type,
    callback: ContextCallback,
    data: *mut c_void,
    code: *mut cl_int,
) -> cl_context {
    create(code, || {
        let (properties, callback) = (context_properties(properties)?, on_error(callback, data)?);
        Ok(Context::new(
            super::platform().devices(ty)?,
            properties,
            callback,
        ))
    })
}

/// Checks a list of names and values that ends in 0, and copies it.
unsafe fn context_properties(
    properties: *const cl_context_properties,
) -> Result<Vec<cl_context_properties>> {
    if properties.is_null() {
        return Ok(Vec::new());
    }
    let mut names = Vec::new();
    while let Some(&name) = properties
        .add(2 * names.len())
        .as_ref()
        .filter(|it| **it != 0)
    {
        ensure(!names.contains(&name), CL_INVALID_PROPERTY)?;
        let value = properties.add(2 * names.len() + 1).read();
        match name {
            CL_CONTEXT_PLATFORM => drop(find::<Platform>(ptr::without_provenance_mut(
                value as usize,
            ))?),
            CL_CONTEXT_INTEROP_USER_SYNC if matches!(value, 0 | 1) => {}
            _ => return Err(CL_INVALID_PROPERTY),
        }
        names.push(name);
    }
    Ok(slice::from_raw_parts(properties, 2 * names.len() + 1).into())
}

unsafe fn on_error(callback: ContextCallback, data: *mut c_void) -> Result<Option<ErrorCallback>> {
    let Some(callback) = callback else {
        return ensure(data.is_null(), CL_INVALID_VALUE).map(|()| None);
    };
    let data = UserData::new(data);
    Ok(Some(Box::new(move |message| {
        let message = CString::new(message.replace('\0', " ")).unwrap_or_default();
        callback(message.as_ptr(), ptr::null(), 0, data.get());
    })))
}

pub unsafe extern "C" fn get_context_info(
    context: cl_context,
    name: cl_context_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    Answer(size, value, size_ret).with(|| find::<Context>(context)?.info(name))
}
