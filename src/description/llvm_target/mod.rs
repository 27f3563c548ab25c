//! What a front end needs to drive one version of LLVM itself, with its own `TargetMachine`.
//!
//! [`LlvmTarget`] has the answers, and `docs/own-pipeline.md` the recipe.
//!
//! - `work_item`: how a kernel reads its ids and sizes.
//! - `erratum`: the faults of LLVM's back ends.
//!
//! ```
//! use radeon_target::llvm_target::{CallingConvention, Dimension, Formula, WorkItem};
//! use radeon_target::{AddressSpace, Subtarget};
//!
//! let target = Subtarget::new("tahiti", "")?.llvm_target(21)?;
//! assert_eq!((target.triple(), target.processor().name()), ("amdgcn-mesa-mesa3d", "tahiti"));
//! assert_eq!(target.address_space(AddressSpace::Local), Some(3));
//! assert_eq!(CallingConvention::Kernel.number(), 91);
//! assert!(target.function_attributes().any(|(key, _)| key == "amdgpu-no-queue-ptr"));
//!
//! let id = target.work_item(WorkItem::LocalId, Dimension::Y);
//! assert_eq!(id, Formula::Call("llvm.amdgcn.workitem.id.y".into()));
//! assert!(target.errata().any(|it| it.name() == "launch_sizes" && it.is_silent()));
//! # Ok::<(), radeon_target::ParseError>(())
//! ```

mod erratum;
mod work_item;

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::RangeInclusive;

pub use super::generated::ir::CallingConvention;
pub use erratum::Erratum;
pub use work_item::{Dimension, Formula, Operator, WorkItem};

use super::abi::Need;
use super::device::{Errata, ParseError, ParseErrorKind, Processor};
use super::generated::ir::{CALLING_CONVENTIONS, DECLINING_ATTRIBUTES, PASS_SWITCHES};
use super::layout::{AddressSpace, DataLayout, Dialect};
use super::subtarget::Subtarget;

/// The major versions for which the crate has a Cargo feature.
pub(crate) const LINKABLE_LLVMS: RangeInclusive<u32> = 19..=22;

/// The one that this build links.
pub(crate) const LINKED_LLVM: Option<u32> = match (
    cfg!(feature = "llvm19-1"),
    cfg!(feature = "llvm20-1"),
    cfg!(feature = "llvm21-1"),
    cfg!(feature = "llvm22-1"),
) {
    (false, false, false, false) => None,
    (true, false, false, false) => Some(19),
    (false, true, false, false) => Some(20),
    (false, false, true, false) => Some(21),
    (false, false, false, true) => Some(22),
    _ => panic!("the features `llvm19-1` to `llvm22-1` exclude each other"),
};

/// See `CallingConvention` in td/ir.td.
pub(crate) struct ConventionData {
    pub number: u32,
}

/// See `DecliningAttribute` in td/ir.td.
pub(crate) struct DecliningAttribute {
    pub name: &'static str,
    #[cfg_attr(not(feature = "_llvm"), expect(dead_code))]
    pub unless: &'static [Need],
}

/// See `PassSwitch` in td/ir.td.
pub(crate) struct PassSwitch {
    pub errata: Errata,
    pub feature: &'static str,
    pub feature_removed_in: u32,
    pub option: &'static str,
}

impl CallingConvention {
    /// Its number in LLVM's API, as inkwell's `set_call_conventions` takes it.
    pub const fn number(self) -> u32 {
        CALLING_CONVENTIONS[self as usize].number
    }
}

impl Processor {
    /// The attributes that keep LLVM from asking for registers which Mesa does not supply.
    pub(crate) fn declining_attributes(self) -> &'static [DecliningAttribute] {
        match self.abi().data().entry.iter().all(|it| it.supplied) {
            true => &[],
            false => &DECLINING_ATTRIBUTES,
        }
    }
}

/// A subtarget as one major version of LLVM sees it. [`Subtarget::llvm_target`] makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LlvmTarget {
    subtarget: Subtarget,
    dialect: Dialect,
    major: u32,
}

impl LlvmTarget {
    pub(crate) fn new(subtarget: &Subtarget, major: u32) -> Result<Self, ParseError> {
        let unknown = || {
            let majors = Dialect::ALL.iter().filter_map(|it| it.llvm_major());
            let known = majors
                .map(|it| it.to_string())
                .collect::<Vec<_>>()
                .join(", ");
            let message = format_args!("LLVM {major} is not described: use one of {known}");
            ParseError::new(ParseErrorKind::UnknownName, 0..0, message)
        };
        Ok(Self {
            subtarget: subtarget.clone(),
            dialect: Dialect::of_llvm(major).ok_or_else(unknown)?,
            major,
        })
    }

    /// The triple of the `TargetMachine` and of each module.
    pub fn triple(&self) -> &'static str {
        self.processor().triple()
    }

    /// The processor, whose name is the `TargetMachine`'s CPU.
    pub fn processor(&self) -> Processor {
        self.subtarget.processor()
    }

    /// The feature string of the `TargetMachine`: the subtarget's [own](Subtarget::llvm_features), and
    /// those that turn off passes which break the launch ABI.
    pub fn features(&self) -> String {
        let switches = self
            .switches()
            .filter(|it| self.major < it.feature_removed_in);
        let own = self.subtarget.llvm_features().to_string();
        let all = own
            .split_terminator(',')
            .chain(switches.map(|it| it.feature));
        all.collect::<Vec<_>>().join(",")
    }

    /// Options of LLVM's command line, for passes that this version has no feature to turn off. Give them to
    /// `LLVMParseCommandLineOptions`, or to clang after `-mllvm`. There are none before LLVM 23.
    pub fn options(&self) -> impl Iterator<Item = &'static str> {
        let switches = self
            .switches()
            .filter(|it| self.major >= it.feature_removed_in);
        switches.map(|it| it.option)
    }

    fn switches(&self) -> impl Iterator<Item = &'static PassSwitch> + use<> {
        let errata = self.processor().errata(self.major);
        PASS_SWITCHES
            .iter()
            .filter(move |it| errata.contains(it.errata))
    }

    /// The data layout of each module.
    pub fn data_layout(&self) -> DataLayout<'static> {
        self.subtarget.data_layout(self.dialect)
    }

    /// The number of an address space, if LLVM has it. Stack slots must be in [`AddressSpace::Private`].
    pub fn address_space(&self, space: AddressSpace) -> Option<u32> {
        space.number(self.dialect)
    }

    /// The keys and values of the string attributes that each kernel needs, and each function that one calls.
    ///
    /// Without them LLVM may expect the arguments' address in other registers than Mesa sets. They rule out
    /// casts of local and private pointers to generic ones, for which Mesa supplies nothing.
    pub fn function_attributes(
        &self,
    ) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        let attributes = self.processor().declining_attributes().iter();
        attributes.map(|it| (it.name, ""))
    }

    /// How a kernel reads one of its ids or sizes.
    pub fn work_item(&self, what: WorkItem, dimension: Dimension) -> Formula {
        self.processor().work_item(what, dimension)
    }

    /// How a kernel reads the number of dimensions of its launch.
    pub fn dimensions(&self) -> Formula {
        self.processor().dimensions()
    }

    /// The intrinsic at which the work-items of a group wait for each other. Its type is `void ()`.
    pub fn barrier(&self) -> &'static str {
        self.processor().backend().barrier
    }

    /// Whether the barrier orders memory only with a `fence` before and after it. Where it does not need
    /// them, LLVM cannot compile them.
    pub fn barrier_needs_fences(&self) -> bool {
        !self.processor().errata(self.major).contains(Errata::FENCES)
    }

    /// The faults of this LLVM's back end that apply to the processor.
    pub fn errata(&self) -> impl Iterator<Item = Erratum> + use<> {
        Erratum::each_of(self.processor().errata(self.major), self.major)
    }
}
