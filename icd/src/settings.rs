//! The environment variables that configure the driver.

use std::env;
use std::error::Error;
use std::num::NonZeroU32;
use std::path::Path;

use radeon_target::card::{Card, open_node};
use radeon_target::simulate::Device;
use radeon_target::{Environment, Subtarget};

const DEFAULT_MEMORY_MIB: u32 = 2048;

pub struct Settings {
    pub card: Option<Card>,
    /// The simulated devices.
    pub subtargets: Vec<Subtarget>,
    /// Bytes of global memory on each device.
    pub memory: u64,
    pub tolerates_faults: bool,
    pub detects_races: bool,
    pub profiles: bool,
    pub environment: Environment,
}

impl Settings {
    /// `None` if no device is named, in which case nothing else is read.
    pub fn from_env() -> Result<Option<Settings>, String> {
        let devices = variable("RADEON_TARGET_SIMULATE");
        let node = env::var_os("RADEON_TARGET_CARD").filter(|it| !it.is_empty());
        if devices.is_none() && node.is_none() {
            return Ok(None);
        }
        let environment = Environment::from_env().map_err(|error| error.to_string())?;
        let memory = match variable("RADEON_TARGET_MEMORY") {
            Some(text) => text.parse().map(NonZeroU32::get).map_err(|_| {
                format!("RADEON_TARGET_MEMORY is `{text}`; give a number of MiB, such as 512")
            })?,
            None => DEFAULT_MEMORY_MIB,
        };
        let features = environment.features().unwrap_or("");
        let simulated = devices.map_or(Ok(Vec::new()), |it| subtargets(&it, features));
        let open = |node: &Path| {
            card(node, &environment)
                .map_err(|error| format!("RADEON_TARGET_CARD: {}: {error}", node.display()))
        };
        Ok(Some(Settings {
            subtargets: simulated.map_err(|error| format!("RADEON_TARGET_SIMULATE: {error}"))?,
            memory: u64::from(memory) << 20,
            tolerates_faults: switch("RADEON_TARGET_FAULTS", ["stop", "continue"])?,
            detects_races: switch("RADEON_TARGET_RACES", ["0", "1"])?,
            profiles: switch("RADEON_TARGET_PROFILE", ["0", "1"])?,
            card: node.map(|it| open(it.as_ref())).transpose()?,
            environment,
        }))
    }
}

fn card(node: &Path, environment: &Environment) -> Result<Card, Box<dyn Error>> {
    let mut card = Card::new(open_node(node)?, environment.self_test_records()?)?;
    let features = environment.features().unwrap_or("");
    card.set_subtarget(&subtargets(card.subtarget().device_name(), features)?[0])?;
    Ok(card)
}

fn subtargets(devices: &str, features: &str) -> Result<Vec<Subtarget>, Box<dyn Error>> {
    for subtarget in Subtarget::resolve_list(devices, features)? {
        subtarget.validate()?;
        if !subtarget.abi().has_driver() {
            let name = subtarget.device_name();
            return Err(format!("{name} runs no kernels; name Evergreen or a later chip").into());
        }
    }
    // The devices report images, so `__IMAGE_SUPPORT__` must be defined.
    Ok(Subtarget::resolve_list(
        devices,
        &format!("+soft-images,{features}"),
    )?)
}

/// A variable that is set and not blank.
fn variable(name: &str) -> Option<String> {
    let value = env::var_os(name)?.to_string_lossy().trim().to_owned();
    (!value.is_empty()).then_some(value)
}

fn switch(name: &str, [off, on]: [&str; 2]) -> Result<bool, String> {
    match variable(name) {
        Some(value) if value == on => Ok(true),
        Some(value) if value != off => Err(format!("{name} is `{value}`; use `{off}` or `{on}`")),
        _ => Ok(false),
    }
}
