//! What stock LLVM makes of a subtarget.

use core::fmt::{self, Display};

use super::Subtarget;
use crate::description::device::{Abilities, ParseError, Processor};
use crate::description::layout::{DataLayout, Dialect};
use crate::description::llvm_target::LlvmTarget;

/// # LLVM
///
/// What stock LLVM and clang need, and can do.
impl Subtarget {
    /// All that a front end needs to drive this major version of LLVM with a `TargetMachine` of its own.
    ///
    /// # Errors
    ///
    /// If the version has no [`Dialect`].
    pub fn llvm_target(&self, major: u32) -> Result<LlvmTarget, ParseError> {
        LlvmTarget::new(self, major)
    }

    /// The processor that LLVM compiles for. A legacy name that matches no chip gets the processor
    /// of the first chip in its device class.
    pub fn processor(&self) -> Processor {
        self.nearest_chip().processor()
    }

    /// The target triple of its processor.
    pub fn triple(&self) -> &'static str {
        self.processor().triple()
    }

    /// The features that LLVM understands. It leaves out `+mwgs`, `+cal` and most of AMDIL's, which LLVM
    /// would warn about. For a `TargetMachine` that compiles kernels, use [`LlvmTarget::features`].
    ///
    /// ```
    /// let gpu = radeon_target::Subtarget::new("cypress", "+mwgs-3-64-1-1,+cal=139,+fp64")?;
    /// assert_eq!(gpu.llvm_features().to_string(), "+fp64");
    /// # Ok::<(), radeon_target::ParseError>(())
    /// ```
    pub fn llvm_features(&self) -> impl Display {
        let understood = self.request.features & self.processor().backend().features;
        fmt::from_fn(move |f| {
            let mut separator = "";
            for feature in understood.members() {
                write!(f, "{}+{feature}", core::mem::replace(&mut separator, ","))?;
            }
            Ok(())
        })
    }

    /// The data layout in a dialect.
    pub fn data_layout(&self, dialect: Dialect) -> DataLayout<'static> {
        match dialect {
            Dialect::Amdil => DataLayout::from_table(self.class().layout),
            _ => self.processor().data_layout(dialect),
        }
    }

    /// What LLVM's own back end can emit for it. This library supports more: see
    /// [`support`](Self::support).
    pub fn abilities(&self) -> Abilities {
        self.processor().abilities()
    }
}
