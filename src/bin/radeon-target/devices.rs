//! The arguments that name devices and features.

use radeon_target::{Chip, Environment, ParseError, ParseErrorKind, Subtarget};

use crate::{Context, Failure, detect};

/// The device name for this machine's primary card or, in a list, for all of its cards.
const NATIVE: &str = "native";

// `-F`, for a subcommand that takes its device as a positional argument.
#[derive(clap::Args)]
pub struct Features {
    /// Feature string, such as +mwgs-3-64-1-1,-fp64 [default: $RADEON_TARGET_FEATURES]
    #[arg(short = 'F', long, allow_hyphen_values = true)]
    features: Vec<String>,
}

// `-d` and `-F`.
#[derive(clap::Args)]
pub struct Targets {
    /// Devices and generations, separated by colons [default: $RADEON_TARGET_DEVICE]
    #[arg(short, long = "device", value_name = "DEVICES")]
    devices: Vec<String>,

    #[command(flatten)]
    features: Features,
}

/// A value from the command line or, failing that, from the environment `variable`.
struct Setting {
    text: String,
    variable: Option<&'static str>,
}

impl Setting {
    fn new(flag: Option<String>, variable: &'static str, default: Option<&str>) -> Self {
        let variable = Some(variable).filter(|_| flag.is_none());
        Self {
            text: flag.or(default.map(String::from)).unwrap_or_default(),
            variable,
        }
    }

    fn device(flag: Option<String>, context: &Context) -> Result<Self, Failure> {
        let default = context.environment.device();
        if flag.is_none() && default.is_none() {
            return Err(no_device());
        }
        Ok(Self::new(flag, Environment::DEVICE, default))
    }
}

impl Features {
    /// The subtarget for `device`, or for the environment's default device. It is not validated.
    pub fn one(&self, device: Option<&str>, context: &Context) -> Result<Subtarget, Failure> {
        let mut device = Setting::device(device.map(String::from), context)?;
        if is_native(&device.text) {
            device.text = native(context)?[0].name().into();
        }
        self.apply(&device, context, Subtarget::resolve)
    }

    /// Like [`one`](Self::one), but makes a legacy subtarget and does not resolve the name.
    pub fn legacy(&self, device: Option<&str>, context: &Context) -> Result<Subtarget, Failure> {
        self.apply(
            &Setting::device(device.map(String::from), context)?,
            context,
            Subtarget::legacy,
        )
    }

    /// The subtargets for lists of devices, or for the environment's default list. There is at
    /// least one, and no chip is repeated. They are not validated.
    pub fn all(&self, lists: &[String], context: &Context) -> Result<Vec<Subtarget>, Failure> {
        let mut subtargets = Vec::<Subtarget>::new();
        let lists = lists
            .iter()
            .cloned()
            .map(Some)
            .chain(lists.is_empty().then_some(None));
        for list in lists {
            let mut devices = Setting::device(list, context)?;
            if devices.text.split(':').any(is_native) {
                let cards = native(context)?
                    .into_iter()
                    .map(Chip::name)
                    .collect::<Vec<_>>()
                    .join(":");
                let entries = devices
                    .text
                    .split(':')
                    .map(|it| if is_native(it) { &cards } else { it });
                devices.text = entries.collect::<Vec<_>>().join(":");
            }
            for subtarget in self.apply(&devices, context, Subtarget::resolve_list)? {
                if subtargets.iter().all(|it| it.chip() != subtarget.chip()) {
                    subtargets.push(subtarget);
                }
            }
        }
        if subtargets.is_empty() {
            Err(no_device())
        } else {
            Ok(subtargets)
        }
    }

    fn stated(&self) -> Option<String> {
        (!self.features.is_empty()).then(|| self.features.join(","))
    }

    fn apply<T>(
        &self,
        device: &Setting,
        context: &Context,
        parse: fn(&str, &str) -> Result<T, ParseError>,
    ) -> Result<T, Failure> {
        let features = Setting::new(
            self.stated(),
            Environment::FEATURES,
            context.environment.features(),
        );
        parse(&device.text, &features.text).map_err(|error| {
            let at_fault = if error.kind() == ParseErrorKind::UnknownDevice {
                device
            } else {
                &features
            };
            Failure::parse(&error, &at_fault.text, at_fault.variable)
        })
    }
}

impl Targets {
    /// At least one subtarget, each chip once, in the order given. They are not validated.
    pub fn all(&self, context: &Context) -> Result<Vec<Subtarget>, Failure> {
        self.features.all(&self.devices, context)
    }

    /// The feature string, if the command line has one.
    pub fn stated_features(&self) -> Option<String> {
        self.features.stated()
    }

    /// Like [`all`](Self::all), but defaults to `chip` and not to the environment's devices.
    pub fn all_or(&self, chip: Chip, context: &Context) -> Result<Vec<Subtarget>, Failure> {
        match self.devices[..] {
            [] => self.features.all(&[chip.name().into()], context),
            _ => self.all(context),
        }
    }
}

/// The chip of a subtarget, which must not be a legacy one.
pub fn chip(subtarget: &Subtarget) -> Chip {
    subtarget.chip().expect("a strict subtarget has a chip")
}

/// The chip that an argument names.
pub fn named(device: &str, context: &Context) -> Result<Chip, Failure> {
    named_or_default(Some(device), context)
}

/// The chip that an argument names, or the environment's default.
pub fn named_or_default(device: Option<&str>, context: &Context) -> Result<Chip, Failure> {
    let none = Features {
        features: vec![String::new()],
    };
    Ok(chip(&none.one(device, context)?))
}

fn is_native(device: &str) -> bool {
    device.trim().eq_ignore_ascii_case(NATIVE)
}

/// The chips of this machine's cards, primary first. Fails if there are none.
fn native(context: &Context) -> Result<Vec<Chip>, Failure> {
    let chips: Vec<_> = detect::cards(None, context)?
        .iter()
        .filter_map(|card| card.chip())
        .collect();
    if chips.is_empty() {
        return Err(Failure::refused(format_args!(
            "`{NATIVE}` is this machine's card, but it has none from R600 to Sea Islands: name a device"
        )));
    }
    Ok(chips)
}

fn no_device() -> Failure {
    Failure::usage(format_args!(
        "no device was given: name one, or set {}; `radeon-target list` shows them",
        Environment::DEVICE
    ))
}
