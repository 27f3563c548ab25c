//! `flags`

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::toolchain::flags::{BuildFlags, DeviceFlags, Erratum};

/// Settings for a build system.
#[derive(Debug, Serialize, JsonSchema)]
pub struct FlagsReport<'a> {
    llvm: Llvm<'a>,
    devices: Vec<Device<'a>>,
    /// One for each erratum of the devices.
    warnings: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct Llvm<'a> {
    /// Whether clang, and libclc for each device that has one, were found in this version.
    found: bool,
    version: u32,
    prefix: Option<String>,
    clang: Option<&'a str>,
    /// What to install.
    problem: Option<&'a str>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct Device<'a> {
    device_name: &'a str,
    triple: &'static str,
    processor: &'static str,
    features: String,
    llvm_features: String,
    cal_version: Option<u32>,
    data_layout: &'static str,
    libclc: Option<&'a str>,
    defines: BTreeMap<String, u32>,
    clang_arguments: Vec<String>,
    /// The LLVM bugs that may miscompile code built with those arguments.
    errata: Vec<ErratumReport>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct ErratumReport {
    name: &'static str,
    description: &'static str,
}

impl<'a> FlagsReport<'a> {
    /// The same settings as the other formats of `flags` give.
    pub fn new(flags: &'a BuildFlags) -> Self {
        let llvm = Llvm {
            found: flags.problem().is_none(),
            version: flags.llvm_major(),
            prefix: flags.llvm_prefix(),
            clang: flags.clang(),
            problem: flags.problem(),
        };
        FlagsReport {
            llvm,
            devices: flags.devices().iter().map(device).collect(),
            warnings: flags.warnings(),
        }
    }
}

fn device(flags: &DeviceFlags) -> Device<'_> {
    let gpu = flags.subtarget();
    let erratum = |it: Erratum| ErratumReport {
        name: it.name(),
        description: it.description(),
    };
    Device {
        device_name: gpu.device_name(),
        triple: flags.processor().triple(),
        processor: flags.processor().name(),
        features: gpu.feature_string().to_string(),
        llvm_features: gpu.llvm_features().to_string(),
        cal_version: gpu.cal_version(),
        data_layout: flags.data_layout(),
        libclc: flags.libclc(),
        defines: flags.defines().into_iter().collect(),
        clang_arguments: flags.clang_arguments(),
        errata: flags.errata().into_iter().map(erratum).collect(),
    }
}
