//! The one platform: its devices, and the compiler that they share.

use std::path::PathBuf;
use std::process;
use std::sync::LazyLock;

use opencl_sys::*;
use radeon_target::codegen::{Compiler, Options};
use radeon_target::simulate::Simulator;

use crate::device::{self, Device};
use crate::error::{Result, ensure, report};
use crate::handle::{Kind, Object, Ref};
use crate::host;
use crate::info::Info;
use crate::settings::Settings;

const WORKER: &str = "radeon-target-worker";

/// Never dropped: an application may call the driver from its own exit handlers.
pub static PLATFORM: LazyLock<Ref<Platform>> = LazyLock::new(|| Object::new(Platform::from_env()));

pub struct Platform {
    devices: Vec<Ref<Device>>,
    /// It starts no worker before the first build.
    pub compiler: Compiler,
    /// Each simulated device's simulator, which holds its profiles. A card comes after those devices.
    simulators: Vec<Simulator<'static>>,
    /// The process that made the platform, as opposed to its forks.
    process: u32,
}

impl Kind for Platform {
    const INVALID: cl_int = CL_INVALID_PLATFORM;
}

impl Platform {
    fn from_env() -> Platform {
        let settings = Settings::from_env().unwrap_or_else(|error| {
            report(format_args!("error: {error}"));
            None
        });
        let mut platform = Platform {
            devices: Vec::new(),
            compiler: compiler(settings.as_ref()),
            simulators: Vec::new(),
            process: process::id(),
        };
        let Some(settings) = settings else {
            return platform;
        };
        for subtarget in &settings.subtargets {
            let simulator = simulator(&settings);
            let device = Device::simulated(simulator.device(subtarget), settings.memory);
            platform.devices.push(Object::new(device));
            platform.simulators.push(simulator);
        }
        let card = settings.card.map(|it| Device::of_card(it, settings.memory));
        platform.devices.extend(card.map(Object::new));
        if settings.profiles {
            host::at_exit(print_profiles);
        }
        platform
    }

    pub fn devices(&self, ty: cl_device_type) -> Result<&[Ref<Device>]> {
        let known = CL_DEVICE_TYPE_DEFAULT
            | CL_DEVICE_TYPE_CPU
            | CL_DEVICE_TYPE_GPU
            | CL_DEVICE_TYPE_ACCELERATOR
            | CL_DEVICE_TYPE_CUSTOM;
        let is_valid = ty == CL_DEVICE_TYPE_ALL || (ty != 0 && ty & !known == 0);
        ensure(is_valid, CL_INVALID_DEVICE_TYPE)?;
        let found = if ty & CL_DEVICE_TYPE_GPU != 0 {
            &self.devices[..]
        } else if ty & CL_DEVICE_TYPE_DEFAULT != 0 {
            self.devices.get(..1).unwrap_or_default()
        } else {
            &[]
        };
        ensure(!found.is_empty(), CL_DEVICE_NOT_FOUND)?;
        Ok(found)
    }

    pub fn info(&self, name: cl_platform_info) -> Result<Info> {
        Ok(Info::text(match name {
            CL_PLATFORM_PROFILE => device::PROFILE,
            CL_PLATFORM_VERSION => device::VERSION,
            CL_PLATFORM_NAME | CL_PLATFORM_VENDOR => "radeon-target",
            CL_PLATFORM_EXTENSIONS => "cl_khr_icd",
            CL_PLATFORM_ICD_SUFFIX_KHR => "RADEON",
            _ => return Err(CL_INVALID_VALUE),
        }))
    }
}

fn simulator(settings: &Settings) -> Simulator<'static> {
    let mut simulator = Simulator::new();
    if settings.profiles {
        simulator = simulator.profile();
    }
    if settings.detects_races {
        simulator = simulator.detect_global_races();
    }
    if settings.tolerates_faults {
        simulator = simulator.tolerate_faults(|fault| report(format_args!("warning: {fault}")));
    }
    simulator
}

fn compiler(settings: Option<&Settings>) -> Compiler {
    // Without settings there is no device to build for.
    let Some(Settings { environment, .. }) = settings else {
        return Compiler::new(Options::new());
    };
    // Line tables let a fault name its line of source.
    let options = Options::new().line_tables(true).sub_buffers(true);
    let compiler = Compiler::new(options.environment(environment));
    match environment
        .worker()
        .map(Into::into)
        .or_else(installed_worker)
    {
        Some(worker) => compiler.worker(worker, &[]),
        None => compiler,
    }
}

/// The worker beside the driver, as in a build directory, or in the same prefix.
fn installed_worker() -> Option<PathBuf> {
    let driver = host::driver_path()?;
    let places =
        [driver.parent()?, &driver.parent()?.with_file_name("bin")].map(|it| it.join(WORKER));
    places.into_iter().find(|path| path.is_file())
}

extern "C" fn print_profiles() {
    if process::id() != PLATFORM.process {
        return;
    }
    for (device, simulator) in PLATFORM.devices.iter().zip(&PLATFORM.simulators) {
        for (kernel, profile) in simulator.profiles() {
            let (name, counts) = (device.subtarget.device_name(), profile.to_string());
            report(format_args!(
                "kernel `{kernel}` on {name}:\n{}",
                counts.trim_end()
            ));
        }
    }
}
