//! Versions of AMD's CAL driver.

use alloc::format;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use super::parse_error::{Quoted, trimmed_span};
use super::{Chip, ParseError, ParseErrorKind, names};
use crate::description::generated::amdil::CAL_VERSIONS;

#[derive(Clone, Copy)]
pub(crate) struct CalVersion(pub u8);

pub(crate) struct CalVersionData {
    pub name: &'static str,
    pub number: u32,
}

impl CalVersion {
    fn number(self) -> u32 {
        CAL_VERSIONS[usize::from(self.0)].number
    }
}

impl Chip {
    /// The CAL driver builds that one may target for it. AMD's compiler had none for R600.
    pub fn cal_versions(self) -> Option<RangeInclusive<u32>> {
        Some(self.data().oldest_cal?.number()..=CAL_VERSIONS.last()?.number)
    }

    /// The CAL driver build to target when none is chosen.
    pub fn default_cal_version(self) -> Option<u32> {
        self.data().default_cal.map(CalVersion::number)
    }

    /// Parses a CAL version by number (`1387`, `1.4.1387`) or by name (`sc139`,
    /// `CAL_VERSION_SC_139`), and checks that the chip allows it. The error lists the allowed
    /// versions.
    ///
    /// ```
    /// let tahiti: radeon_target::Chip = "tahiti".parse()?;
    /// assert_eq!(tahiti.parse_cal_version("sc150")?, 1700);
    /// assert!(tahiti.parse_cal_version("sc139").is_err());
    /// # Ok::<(), radeon_target::ParseError>(())
    /// ```
    pub fn parse_cal_version(self, text: &str) -> Result<u32, ParseError> {
        let error = |message: &str| {
            let message = format_args!(
                "{} is not a CAL version for {self}: {message}",
                Quoted(text)
            );
            ParseError::new(ParseErrorKind::BadCalVersion, trimmed_span(text), message)
        };
        let allowed = self
            .cal_versions()
            .ok_or_else(|| error("AMD's compiler never targeted it"))?;
        let typed = text.trim();
        let is_named = |version: &&CalVersionData| {
            names::same(version.name, typed)
                || names::same(&format!("CAL_VERSION_{}", version.name), typed)
        };
        let named = CAL_VERSIONS
            .iter()
            .find(is_named)
            .map(|version| version.number);
        let number = named.or_else(|| typed.strip_prefix("1.4.").unwrap_or(typed).parse().ok());
        number
            .filter(|number| allowed.contains(number))
            .ok_or_else(|| {
                let names: Vec<_> = CAL_VERSIONS
                    .iter()
                    .filter(|version| allowed.contains(&version.number))
                    .map(|version| format!("{} ({})", version.name, version.number))
                    .collect();
                let (oldest, newest) = allowed.into_inner();
                error(&format!(
                    "give a number from {oldest} to {newest}, or one of {}",
                    names.join(", ")
                ))
            })
    }
}
