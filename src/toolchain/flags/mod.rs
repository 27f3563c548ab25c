//! What a build system needs to compile for some devices with stock clang.
//!
//! [`BuildFlags`] holds the settings. `quote` escapes them for shells and for CMake.
//!
//! ```
//! use radeon_target::flags::BuildFlags;
//! use radeon_target::{Environment, Subtarget, Toolchain};
//!
//! let gpus = Subtarget::resolve_list("evergreen:cayman", "")?;
//! let flags = BuildFlags::new(&gpus, &Toolchain::discover(&Environment::default()));
//! assert!(flags.to_shell().contains("export RADEON_hemlock_PROCESSOR='cypress'\n"));
//! # Ok::<(), radeon_target::ParseError>(())
//! ```

mod quote;

use std::path::{Path, PathBuf};

use super::{HSA_LIBCLC, Toolchain, arguments};
use crate::description::device::{Errata, Processor};
use crate::description::layout::Dialect;
pub use crate::description::llvm_target::Erratum;
use crate::description::subtarget::Subtarget;

/// The settings for a list of devices, and the toolchain that was found for them.
#[derive(Clone, Debug)]
pub struct BuildFlags {
    llvm_major: u32,
    clang: Option<String>,
    problem: Option<String>,
    devices: Vec<DeviceFlags>,
}

/// The settings for one device.
#[derive(Clone, Debug)]
pub struct DeviceFlags {
    subtarget: Subtarget,
    dialect: Dialect,
    libclc: Option<String>,
}

enum VariableValue {
    Text(String),
    List(Vec<String>),
}

/// Whether the processor's own libclc reads the launch sizes in the way that LLVM miscompiles.
fn misreads_sizes(processor: Processor, llvm_major: u32) -> bool {
    llvm_major >= 22 && processor.errata(llvm_major).contains(Errata::LAUNCH_SIZES)
}

fn libclc(toolchain: &Toolchain, processor: Processor) -> Result<PathBuf, String> {
    let llvm = toolchain.llvm_major();
    let found = match misreads_sizes(processor, llvm) {
        // This build reads them from the dispatch packet, and the offsets and the number of
        // dimensions from where Clover puts them.
        true => toolchain.find_libclc(&HSA_LIBCLC, llvm),
        false => toolchain.libclc(processor),
    };
    found.map_err(|error| error.to_string())
}

impl BuildFlags {
    /// Looks for the toolchain's parts. One that is missing is a [`problem`](Self::problem).
    pub fn new(subtargets: &[Subtarget], toolchain: &Toolchain) -> Self {
        let mut problem = None;
        let mut usable = |found: Result<PathBuf, String>| {
            let as_text = |path: PathBuf| {
                path.into_os_string()
                    .into_string()
                    .map_err(|it| format!("{} is not UTF-8", it.display()))
            };
            let path = found.and_then(as_text);
            path.map_err(|error| _ = problem.get_or_insert(error)).ok()
        };
        let clang = usable(toolchain.clang().map_err(|error| error.to_string()));
        let dialect = Dialect::of_llvm(toolchain.llvm_major()).unwrap_or(Dialect::NEWEST);
        let device = |subtarget: &Subtarget| {
            let processor = subtarget.nearest_chip().processor();
            let libclc = processor
                .libclc_file()
                .and_then(|_| usable(libclc(toolchain, processor)));
            DeviceFlags {
                subtarget: subtarget.clone(),
                dialect,
                libclc,
            }
        };
        let devices = subtargets.iter().map(device).collect();
        Self {
            llvm_major: toolchain.llvm_major(),
            clang,
            problem,
            devices,
        }
    }

    /// The major version of LLVM that the settings are for.
    pub fn llvm_major(&self) -> u32 {
        self.llvm_major
    }

    /// The path of clang, if it was found.
    pub fn clang(&self) -> Option<&str> {
        self.clang.as_deref()
    }

    /// The directory in which that clang's LLVM is installed.
    pub fn llvm_prefix(&self) -> Option<String> {
        let real = Path::new(self.clang()?).canonicalize().ok()?;
        Some(real.parent()?.parent()?.to_str()?.into())
    }

    /// Why the toolchain is not usable, and what to install.
    pub fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }

    /// A warning for each [erratum](DeviceFlags::errata), naming the devices that it affects.
    pub fn warnings(&self) -> Vec<String> {
        let mut concerned = Vec::<(Erratum, Vec<&str>)>::new();
        for device in &self.devices {
            let name = device.subtarget.device_name();
            for erratum in device.errata() {
                match concerned.iter_mut().find(|(known, _)| *known == erratum) {
                    Some((_, names)) => names.push(name),
                    None => concerned.push((erratum, vec![name])),
                }
            }
        }
        let warning = |(erratum, names): (Erratum, Vec<&str>)| {
            let (name, what, devices) = (erratum.name(), erratum.description(), names.join(", "));
            format!("stock clang may emit wrong code for {devices} ({name}): {what}")
        };
        concerned.into_iter().map(warning).collect()
    }

    /// The settings of each device.
    pub fn devices(&self) -> &[DeviceFlags] {
        &self.devices
    }

    /// `export` lines for `eval`. A list is one string of quoted words.
    pub fn to_shell(&self) -> String {
        let line = |(name, value)| match value {
            VariableValue::Text(text) => format!("export {name}={}\n", quote::shell(&text)),
            VariableValue::List(words) => {
                format!("export {name}={}\n", quote::shell(&quote::words(&words)))
            }
        };
        self.variables().into_iter().map(line).collect()
    }

    /// `set` commands for `include`.
    pub fn to_cmake(&self) -> String {
        let line = |(name, value)| match value {
            VariableValue::Text(text) => format!("set({name} {})\n", quote::cmake(&text, false)),
            VariableValue::List(items) => {
                let items: Vec<_> = items.iter().map(|item| quote::cmake(item, true)).collect();
                format!("set({name} {})\n", items.join(" "))
            }
        };
        self.variables().into_iter().map(line).collect()
    }

    /// clang's arguments, a line for each device, quoted for `sh` or a response file.
    pub fn to_clang(&self) -> String {
        self.devices
            .iter()
            .map(|device| quote::words(&device.clang_arguments()) + "\n")
            .collect()
    }

    fn variables(&self) -> Vec<(String, VariableValue)> {
        fn text(value: Option<impl ToString>) -> VariableValue {
            VariableValue::Text(value.map(|it| it.to_string()).unwrap_or_default())
        }
        let shared = [
            (
                "DEVICES",
                VariableValue::List(self.devices.iter().map(DeviceFlags::key).collect()),
            ),
            ("LLVM_FOUND", text(Some(u8::from(self.problem.is_none())))),
            ("LLVM_VERSION", text(Some(self.llvm_major))),
            ("LLVM_PREFIX", text(self.llvm_prefix())),
            ("LLVM_PROBLEM", text(self.problem())),
            ("CLANG", text(self.clang())),
        ];
        let mut variables =
            Vec::from(shared.map(|(name, value)| (format!("RADEON_{name}"), value)));
        for device in &self.devices {
            let gpu = &device.subtarget;
            let own = [
                ("TRIPLE", text(Some(device.processor().triple()))),
                ("PROCESSOR", text(Some(device.processor()))),
                ("FEATURES", text(Some(gpu.feature_string()))),
                ("LLVM_FEATURES", text(Some(gpu.llvm_features()))),
                ("CAL_VERSION", text(gpu.cal_version())),
                ("DATA_LAYOUT", text(Some(device.data_layout()))),
                ("LIBCLC", text(device.libclc())),
                (
                    "DEFINES",
                    VariableValue::List(device.definitions().collect()),
                ),
                ("CLANG_FLAGS", VariableValue::List(device.clang_arguments())),
            ];
            variables.extend(
                own.map(|(name, value)| (format!("RADEON_{}_{name}", device.key()), value)),
            );
        }
        variables
    }
}

impl DeviceFlags {
    /// The subtarget that the settings are for.
    pub fn subtarget(&self) -> &Subtarget {
        &self.subtarget
    }

    /// The LLVM processor, which also gives the triple.
    pub fn processor(&self) -> Processor {
        self.subtarget.nearest_chip().processor()
    }

    /// The data layout of the toolchain's LLVM.
    pub fn data_layout(&self) -> &'static str {
        self.subtarget.data_layout(self.dialect).as_str()
    }

    /// The path of libclc's bitcode, if there is one for the device and it was found.
    pub fn libclc(&self) -> Option<&str> {
        self.libclc.as_deref()
    }

    /// Macros for kernels: `RADEON_CAP_*` (0 unsupported, 1 software, 2 hardware), `RADEON_EMITS_*`
    /// (0 or 1) for what LLVM can emit, and three limits.
    pub fn defines(&self) -> Vec<(String, u32)> {
        arguments::macros(&self.subtarget)
    }

    /// The arguments that make clang compile OpenCL for the device.
    pub fn clang_arguments(&self) -> Vec<String> {
        let mut words = Vec::new();
        if misreads_sizes(self.processor(), self.llvm_major()) {
            // That libclc names another operating system in its triple.
            words.push("-Wno-linker-warnings");
        }
        if self.llvm_errata().contains(Errata::SHARED_ARRAYS) {
            words.extend(["-mllvm", "-disable-promote-alloca-to-lds"]);
        }
        let workarounds = words.into_iter().map(String::from);
        workarounds
            .chain(arguments::to_object(&self.subtarget, self.libclc()))
            .collect()
    }

    /// The LLVM bugs that may miscompile code built with those arguments.
    pub fn errata(&self) -> Vec<Erratum> {
        let present = self.llvm_errata() - Errata::LAUNCH_SIZES - Errata::SHARED_ARRAYS;
        let all = Erratum::each_of(present, self.llvm_major());
        all.filter(|it| it.is_silent()).collect()
    }

    fn llvm_major(&self) -> u32 {
        let major = self.dialect.llvm_major();
        major.expect("the dialect is one of LLVM's")
    }

    /// All errata, including those that the arguments work around.
    fn llvm_errata(&self) -> Errata {
        self.processor().errata(self.llvm_major())
    }

    fn definitions(&self) -> impl Iterator<Item = String> {
        self.defines()
            .into_iter()
            .map(|(name, value)| format!("{name}={value}"))
    }

    /// The device name as part of a variable name. A legacy name can be any text.
    fn key(&self) -> String {
        self.subtarget
            .device_name()
            .replace(|c: char| !c.is_ascii_alphanumeric(), "_")
    }
}
