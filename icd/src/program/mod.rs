//! A program, and its state on each device.
//!
//! - `binary`: what a build produces.
//! - `build`: compiling and linking, and their log.

mod binary;
mod build;

use std::sync::Arc;

use opencl_sys::*;
use parking_lot::Mutex;

use crate::context::Context;
use crate::device::Device;
use crate::error::{Result, ensure};
use crate::handle::{Kind, Object, Ref};
use crate::info::Info;
pub use binary::{Binary, Executable};

pub struct Program {
    pub context: Ref<Context>,
    pub devices: Vec<Ref<Device>>,
    source: Option<Vec<u8>>,
    /// One for each device.
    builds: Mutex<Vec<Build>>,
}

impl Kind for Program {
    const INVALID: cl_int = CL_INVALID_PROGRAM;
}

#[derive(Clone)]
struct Build {
    status: cl_build_status,
    options: String,
    log: String,
    binary: Option<Binary>,
}

impl Build {
    /// One that came as a binary is usable even before it is built, as under Clover.
    fn executable(&self) -> Option<&Arc<Executable>> {
        match (self.status, &self.binary) {
            (CL_BUILD_NONE | CL_BUILD_SUCCESS, Some(Binary::Executable(executable))) => {
                Some(executable)
            }
            _ => None,
        }
    }
}

impl Program {
    pub fn from_source(context: Ref<Context>, source: Vec<u8>) -> Ref<Program> {
        let devices = context
            .devices
            .iter()
            .map(|it| (it.clone(), None))
            .collect();
        Program::new(context, Some(source), devices)
    }

    pub fn from_binaries(
        context: Ref<Context>,
        binaries: Vec<(Ref<Device>, Option<Binary>)>,
    ) -> Ref<Program> {
        Program::new(context, None, binaries)
    }

    fn new(
        context: Ref<Context>,
        source: Option<Vec<u8>>,
        devices: Vec<(Ref<Device>, Option<Binary>)>,
    ) -> Ref<Program> {
        let unbuilt = |binary| Build {
            status: CL_BUILD_NONE,
            options: String::new(),
            log: String::new(),
            binary,
        };
        let (devices, builds) = (devices.into_iter())
            .map(|(it, binary)| (it, unbuilt(binary)))
            .unzip();
        Object::new(Program {
            context,
            devices,
            source,
            builds: Mutex::new(builds),
        })
    }

    fn index_of(&self, device: &Ref<Device>) -> Result<usize> {
        (self.devices.iter().position(|it| it == device)).ok_or(CL_INVALID_DEVICE)
    }

    /// One for each device on which it is built. It cannot be built again while any of them is held.
    pub fn executables(&self) -> Result<Vec<Arc<Executable>>> {
        let builds = self.builds.lock();
        let executables: Vec<_> = builds
            .iter()
            .filter_map(Build::executable)
            .cloned()
            .collect();
        ensure(!executables.is_empty(), CL_INVALID_PROGRAM_EXECUTABLE)?;
        Ok(executables)
    }

    pub fn kernel_names(&self) -> Result<Vec<String>> {
        let executables = self.executables()?;
        Ok((executables[0].object.kernels().iter())
            .map(|it| it.name().into())
            .collect())
    }

    /// One for each device. It is empty where there is none.
    pub fn binaries(&self) -> Vec<Vec<u8>> {
        let builds = self.builds.lock();
        let bytes = |build: &Build| build.binary.as_ref().map(Binary::to_bytes);
        builds
            .iter()
            .map(|it| bytes(it).unwrap_or_default())
            .collect()
    }

    pub fn build_info(&self, device: &Ref<Device>, name: cl_program_build_info) -> Result<Info> {
        let build = &self.builds.lock()[self.index_of(device)?];
        Ok(match name {
            CL_PROGRAM_BUILD_STATUS => build.status.into(),
            CL_PROGRAM_BUILD_OPTIONS => Info::text(&build.options),
            CL_PROGRAM_BUILD_LOG => Info::text(&build.log),
            CL_PROGRAM_BINARY_TYPE => (build.binary.as_ref())
                .map_or(CL_PROGRAM_BINARY_TYPE_NONE, Binary::ty)
                .into(),
            _ => return Err(CL_INVALID_VALUE),
        })
    }
}

impl Object<Program> {
    pub fn info(&self, name: cl_program_info) -> Result<Info> {
        Ok(match name {
            CL_PROGRAM_REFERENCE_COUNT => self.reference_count().into(),
            CL_PROGRAM_CONTEXT => (&self.context).into(),
            CL_PROGRAM_NUM_DEVICES => (self.devices.len() as u32).into(),
            CL_PROGRAM_DEVICES => Info::list(&self.devices),
            CL_PROGRAM_SOURCE => Info::text(self.source.as_deref().unwrap_or_default()),
            CL_PROGRAM_BINARY_SIZES => Info::list(self.binaries().iter().map(Vec::len)),
            CL_PROGRAM_NUM_KERNELS => self.kernel_names()?.len().into(),
            CL_PROGRAM_KERNEL_NAMES => Info::text(self.kernel_names()?.join(";")),
            _ => return Err(CL_INVALID_VALUE),
        })
    }
}
