//! GCN's waves.

use super::dispatch::Dispatch;
use super::memory::Memory;
use super::observe::Profile;
use crate::run::RunError;

pub(super) fn run(dispatch: &Dispatch<'_>, _: &Memory, _: bool) -> Result<Profile, RunError> {
    Err(dispatch.invalid("GCN is not simulated".into()))
}
