//! A context: a set of devices, and the application's callback for errors.

use std::fmt::Display;

use opencl_sys::*;

use crate::device::Device;
use crate::error::{self, Result, ensure};
use crate::handle::{Kind, Object, Ref};
use crate::info::Info;

pub type ErrorCallback = Box<dyn Fn(&str) + Send + Sync>;

pub struct Context {
    pub devices: Vec<Ref<Device>>,
    /// As the application gave them, with their terminating zero.
    properties: Vec<cl_context_properties>,
    on_error: Option<ErrorCallback>,
}

impl Kind for Context {
    const INVALID: cl_int = CL_INVALID_CONTEXT;
}

impl Context {
    pub fn new(
        given: &[Ref<Device>],
        properties: Vec<cl_context_properties>,
        on_error: Option<ErrorCallback>,
    ) -> Ref<Context> {
        let mut devices = Vec::new();
        for device in given {
            if !devices.contains(device) {
                devices.push(device.clone());
            }
        }
        Object::new(Context {
            devices,
            properties,
            on_error,
        })
    }

    /// Tells both the user and the application.
    pub fn report(&self, message: impl Display) {
        let message = message.to_string();
        error::report(format_args!("error: {message}"));
        if let Some(callback) = &self.on_error {
            callback(&message);
        }
    }

    pub fn ensure_images(&self) -> Result {
        let has_images = self.devices.iter().any(|it| it.has_images());
        ensure(has_images, CL_INVALID_OPERATION)
    }
}

impl Object<Context> {
    /// Checks that two objects belong to one context.
    pub fn ensure_is(&self, other: &Object<Context>) -> Result {
        ensure(self == other, CL_INVALID_CONTEXT)
    }

    pub fn info(&self, name: cl_context_info) -> Result<Info> {
        Ok(match name {
            CL_CONTEXT_REFERENCE_COUNT => self.reference_count().into(),
            CL_CONTEXT_NUM_DEVICES => (self.devices.len() as u32).into(),
            CL_CONTEXT_DEVICES => Info::list(&self.devices),
            CL_CONTEXT_PROPERTIES => Info::list(self.properties.iter().copied()),
            _ => return Err(CL_INVALID_VALUE),
        })
    }
}
