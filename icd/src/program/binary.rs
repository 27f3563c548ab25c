//! A program's binary for one device. Its bytes are the library's own stored formats.

use std::sync::Arc;

use opencl_sys::*;
use parking_lot::Mutex;
use radeon_target::codegen::Unit;
use radeon_target::emulate::{Launch, Outputs, RunError};
use radeon_target::inspect::CompiledObject;
use radeon_target::simulate::LoadedProgram;

use crate::device::{Device, Executor};
use crate::error::{Result, ensure};
use crate::handle::Ref;

#[derive(Clone)]
pub enum Binary {
    /// A compiled object or a library, which must still be linked.
    Unit(Unit),
    Executable(Arc<Executable>),
}

impl Binary {
    /// Takes a unit, an object or a Clover binary.
    pub fn parse(bytes: &[u8], device: &Ref<Device>) -> Result<Binary> {
        if let Ok(unit) = Unit::parse(bytes) {
            ensure(unit.is_for(&device.subtarget), CL_INVALID_BINARY)?;
            return Ok(Binary::Unit(unit));
        }
        let object = CompiledObject::parse(bytes).map_err(|_| CL_INVALID_BINARY)?;
        // Arguments cannot be set for a kernel that does not describe them.
        let is_described = object.kernels().iter().all(|it| it.layout().is_some());
        ensure(
            is_described && object.runs_on(device.chip()),
            CL_INVALID_BINARY,
        )?;
        Ok(Binary::Executable(Arc::new(Executable {
            device: device.clone(),
            object,
            bytes: bytes.into(),
            loaded: Mutex::default(),
        })))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        match self {
            Binary::Unit(unit) => unit.to_bytes(),
            Binary::Executable(executable) => executable.bytes.clone(),
        }
    }

    pub fn ty(&self) -> cl_program_binary_type {
        match self {
            Binary::Unit(unit) if unit.is_library() => CL_PROGRAM_BINARY_TYPE_LIBRARY,
            Binary::Unit(_) => CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
            Binary::Executable(_) => CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
        }
    }
}

pub struct Executable {
    pub device: Ref<Device>,
    pub object: CompiledObject,
    bytes: Vec<u8>,
    /// It is loaded at its first launch.
    loaded: Mutex<Option<LoadedProgram>>,
}

impl Executable {
    /// `executor` is that of its device, which the caller has locked.
    pub fn launch(
        &self,
        executor: &mut Executor,
        launch: &Launch,
    ) -> std::result::Result<Outputs, RunError> {
        let mut loaded = self.loaded.lock();
        let program = match &mut *loaded {
            Some(program) => program,
            unloaded => {
                let program = LoadedProgram::load(executor, &self.object);
                unloaded.insert(program.map_err(|error| RunError::Host(error.to_string()))?)
            }
        };
        program.launch(executor, launch)
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        if let Some(program) = self.loaded.get_mut().take() {
            // This cannot fail: it is the device that the program was loaded onto.
            let _ = program.unload(&mut **self.device.executor.lock());
        }
    }
}
