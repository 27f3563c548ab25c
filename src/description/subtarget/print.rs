//! Subtargets as text.

use core::fmt::{self, Display};
use core::str::FromStr;

use super::{Subtarget, legacy};
use crate::description::device::amdil_class::LegacyName;
use crate::description::device::{ParseError, ParseErrorKind};

impl Subtarget {
    pub(super) fn write_entries(
        &self,
        f: &mut fmt::Formatter<'_>,
        mut separator: &str,
    ) -> fmt::Result {
        let mut entry =
            |text: fmt::Arguments| write!(f, "{}{text}", core::mem::replace(&mut separator, ","));
        if self.request.size_stated {
            let [x, y, z] = self.request.size;
            entry(format_args!("+mwgs-3-{x}-{y}-{z}"))?;
        }
        match self.cal_version() {
            // AMDIL parses a C int.
            Some(version) if self.legacy => entry(format_args!("+cal={}", version.cast_signed()))?,
            Some(version) => entry(format_args!("+cal={version}"))?,
            None => {}
        }
        let implied = match self.legacy {
            true => legacy::implied(LegacyName::matching(&self.name)),
            false => self.class().implied,
        };
        for feature in (self.request.features ^ implied).members() {
            let sign = if self.has_feature(feature) { '+' } else { '-' };
            entry(format_args!("{sign}{feature}"))?;
        }
        Ok(())
    }
}

impl Display for Subtarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.write_entries(f, ",")
    }
}

/// Reads `DEVICE[,FEATURES]` strictly. An error's span is in the whole text.
impl FromStr for Subtarget {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (device, features) = text.split_once(',').unwrap_or((text, ""));
        Self::new(device, features).map_err(|error| match error.kind() {
            ParseErrorKind::UnknownDevice => error,
            _ => error.shifted(device.len() + 1),
        })
    }
}

/// Serialises the text that `Display` prints. A legacy subtarget is refused, since it would be read
/// back as a strict one.
#[cfg(feature = "serde")]
impl serde::Serialize for Subtarget {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.legacy {
            let why = "a legacy subtarget cannot be serialised; store its name and feature string";
            return Err(serde::ser::Error::custom(why));
        }
        serializer.collect_str(self)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Subtarget {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        text.parse().map_err(serde::de::Error::custom)
    }
}
