//! The extensions of OpenCL C that a subtarget has.

use super::Subtarget;
use crate::description::device::{Abilities, Capabilities, Encoding, Feature};
use crate::description::generated::opencl::{EXTENSIONS, Extension};

/// See `Extension` in td/opencl.td.
#[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
pub(crate) struct ExtensionData {
    pub error_patterns: &'static [&'static str],
    pub other_macros: &'static [&'static str],
    pub implemented: bool,
    pub capabilities: Capabilities,
    pub abilities: Abilities,
    pub announced: &'static [Encoding],
    pub announced_by: Option<Feature>,
    pub on_demand: bool,
}

impl Extension {
    pub(crate) fn data(self) -> &'static ExtensionData {
        &EXTENSIONS[self as usize]
    }
}

/// # This library's compiler: OpenCL C
impl Subtarget {
    /// Whether a kernel may use all of an extension, in hardware or in software.
    ///
    /// ```
    /// use radeon_target::{Extension, Subtarget};
    ///
    /// assert!(Subtarget::new("barts", "")?.has_extension(Extension::MediaOps));
    /// assert!(!Subtarget::new("barts", "")?.has_extension(Extension::Fp64));
    /// assert!(Subtarget::new("barts", "+soft-fp64")?.has_extension("cl_khr_fp64".parse()?));
    /// # Ok::<(), radeon_target::ParseError>(())
    /// ```
    pub fn has_extension(&self, extension: Extension) -> bool {
        let (needs, processor) = (extension.data(), self.nearest_chip().processor());
        needs.implemented
            && self.supported().contains(needs.capabilities)
            && processor.abilities().contains(needs.abilities)
    }

    /// The extensions that it has.
    pub fn extensions(&self) -> impl Iterator<Item = Extension> {
        let all = Extension::ALL.iter().copied();
        all.filter(|&extension| self.has_extension(extension))
    }
}
