//! Programs.

use std::borrow::Cow;
use std::ffi::{OsStr, c_char, c_void};
use std::os::unix::ffi::OsStrExt;
use std::{ptr, slice};

use opencl_sys::*;

use super::ffi::*;
use crate::context::Context;
use crate::device::Device;
use crate::error::{Result, ensure};
use crate::handle::Ref;
use crate::info::Info;
use crate::program::{Binary, Program};

type BuildCallback = Option<unsafe extern "C" fn(cl_program, *mut c_void)>;

pub unsafe extern "C" fn create_program_with_source(
    context: cl_context,
    count: cl_uint,
    strings: *mut *const c_char,
    lengths: *const usize,
    code: *mut cl_int,
) -> cl_program {
    create(code, || {
        let (context, mut source) = (find(context)?, Vec::new());
        for (index, &text) in list(strings, count)?.iter().enumerate() {
            let length = if lengths.is_null() {
                0
            } else {
                lengths.add(index).read()
            };
            let mut text = match length {
                1.. if !text.is_null() => slice::from_raw_parts(text.cast(), length),
                _ => string(text)?,
            };
            // Applications often count the terminator.
            while let [before @ .., 0] = text {
                text = before;
            }
            source.extend_from_slice(text);
        }
        Ok(Program::from_source(context, source))
    })
}

pub unsafe extern "C" fn create_program_with_binary(
    context: cl_context,
    count: cl_uint,
    devices: *const cl_device_id,
    lengths: *const usize,
    binaries: *mut *const u8,
    statuses: *mut cl_int,
    code: *mut cl_int,
) -> cl_program {
    create(code, || {
        let context = find::<Context>(context)?;
        let devices = devices_of(&context, list(devices, count)?)?;
        let (lengths, binaries) = (list(lengths, count)?, list(binaries, count)?);
        let parse = |(index, device): (usize, Ref<Device>)| {
            let binary = ensure(
                lengths[index] > 0 && !binaries[index].is_null(),
                CL_INVALID_VALUE,
            )
            .and_then(|()| {
                Binary::parse(
                    slice::from_raw_parts(binaries[index], lengths[index]),
                    &device,
                )
            });
            if !statuses.is_null() {
                statuses
                    .add(index)
                    .write(binary.as_ref().err().copied().unwrap_or(CL_SUCCESS));
            }
            Ok((device, Some(binary?)))
        };
        // Each gets its status, even after one has failed.
        let parsed: Vec<Result<_>> = devices.into_iter().enumerate().map(parse).collect();
        Ok(Program::from_binaries(
            context,
            parsed.into_iter().collect::<Result<_>>()?,
        ))
    })
}

/// No device has any, so every name is invalid.
pub unsafe extern "C" fn create_program_with_built_in_kernels(
    context: cl_context,
    count: cl_uint,
    devices: *const cl_device_id,
    _: *const c_char,
    code: *mut cl_int,
) -> cl_program {
    pointer(code, || {
        let context = find::<Context>(context)?;
        devices_of(&context, list(devices, count)?).and(Err(CL_INVALID_VALUE))
    })
}

fn devices_of(context: &Context, handles: &[cl_device_id]) -> Result<Vec<Ref<Device>>> {
    let devices = find_all(handles)?;
    ensure(
        devices.iter().all(|it| context.devices.contains(it)),
        CL_INVALID_DEVICE,
    )?;
    Ok(devices)
}

/// What building, compiling and linking have in common.
struct Request<'a> {
    devices: Vec<Ref<Device>>,
    options: Cow<'a, str>,
    callback: BuildCallback,
    data: *mut c_void,
}

impl Request<'_> {
    /// With no list of devices, it is for `all`.
    unsafe fn new(
        all: &[Ref<Device>],
        (count, devices): (cl_uint, *const cl_device_id),
        options: *const c_char,
        callback: BuildCallback,
        data: *mut c_void,
    ) -> Result<Self> {
        ensure(callback.is_some() || data.is_null(), CL_INVALID_VALUE)?;
        let devices = match optional_list(devices, count)? {
            [] => all.into(),
            listed => find_all(listed)?,
        };
        let options = String::from_utf8_lossy(string(options).unwrap_or_default());
        Ok(Request {
            devices,
            options,
            callback,
            data,
        })
    }

    /// Calls back if the work was done, whether or not it succeeded.
    unsafe fn conclude(&self, program: cl_program, outcome: Result) -> Result {
        let was_done = matches!(
            outcome,
            Ok(())
                | Err(CL_BUILD_PROGRAM_FAILURE
                    | CL_COMPILE_PROGRAM_FAILURE
                    | CL_LINK_PROGRAM_FAILURE)
        );
        if let Some(callback) = self.callback.filter(|_| was_done) {
            callback(program, self.data);
        }
        outcome
    }
}

pub unsafe extern "C" fn build_program(
    handle: cl_program,
    count: cl_uint,
    devices: *const cl_device_id,
    options: *const c_char,
    callback: BuildCallback,
    data: *mut c_void,
) -> cl_int {
    status(|| {
        let program = find::<Program>(handle)?;
        let request = Request::new(&program.devices, (count, devices), options, callback, data)?;
        let outcome = program.build(
            &super::platform().compiler,
            &request.devices,
            &request.options,
        );
        request.conclude(handle, outcome)
    })
}

pub unsafe extern "C" fn compile_program(
    handle: cl_program,
    count: cl_uint,
    devices: *const cl_device_id,
    options: *const c_char,
    header_count: cl_uint,
    headers: *const cl_program,
    header_names: *mut *const c_char,
    callback: BuildCallback,
    data: *mut c_void,
) -> cl_int {
    status(|| {
        let program = find::<Program>(handle)?;
        let request = Request::new(&program.devices, (count, devices), options, callback, data)?;
        let headers = (optional_list(header_names, header_count)?.iter())
            .zip(optional_list(headers, header_count)?)
            .map(|(&name, &header)| Ok((OsStr::from_bytes(string(name)?).into(), find(header)?)))
            .collect::<Result<Vec<_>>>()?;
        let compiler = &super::platform().compiler;
        request.conclude(
            handle,
            program.compile(compiler, &request.devices, &request.options, &headers),
        )
    })
}

pub unsafe extern "C" fn link_program(
    context: cl_context,
    count: cl_uint,
    devices: *const cl_device_id,
    options: *const c_char,
    input_count: cl_uint,
    inputs: *const cl_program,
    callback: BuildCallback,
    data: *mut c_void,
    code: *mut cl_int,
) -> cl_program {
    let mut linked = ptr::null_mut();
    let outcome = status(|| {
        let context = find::<Context>(context)?;
        let request = Request::new(&context.devices, (count, devices), options, callback, data)?;
        let (compiler, inputs) = (
            &super::platform().compiler,
            find_all(list(inputs, input_count)?)?,
        );
        let (program, outcome) = Program::link(
            compiler,
            context,
            &request.devices,
            &request.options,
            &inputs,
        )?;
        linked = program.retain();
        request.conclude(linked, outcome)
    });
    store(code, outcome);
    linked
}

pub unsafe extern "C" fn get_program_info(
    program: cl_program,
    name: cl_program_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    Answer(size, value, size_ret).with(|| {
        let program = find::<Program>(program)?;
        if name != CL_PROGRAM_BINARIES {
            return program.info(name);
        }
        // The application passes a place for each binary, and gets its own pointers back.
        let mut places = vec![ptr::null_mut::<u8>(); program.devices.len()];
        if !value.is_null() && size >= size_of_val(&places[..]) {
            ptr::copy_nonoverlapping(value.cast(), places.as_mut_ptr(), places.len());
        }
        for (binary, &place) in program
            .binaries()
            .iter()
            .zip(&places)
            .filter(|it| !it.1.is_null())
        {
            ptr::copy_nonoverlapping(binary.as_ptr(), place, binary.len());
        }
        Ok(Info::list(places.iter().map(|it| it.addr())))
    })
}

pub unsafe extern "C" fn get_program_build_info(
    program: cl_program,
    device: cl_device_id,
    name: cl_program_build_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    Answer(size, value, size_ret)
        .with(|| find::<Program>(program)?.build_info(&find(device)?, name))
}
