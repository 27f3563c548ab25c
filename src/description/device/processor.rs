//! LLVM's processors and back ends.

use core::fmt;
use core::str::FromStr;

use super::{Abilities, Chip, Encoding, Errata, ParseError, ParseErrorKind, names};
use crate::description::generated::features::FeatureSet;
use crate::description::generated::llvm::{ABILITIES, BACKENDS, ERRATA, PROCESSORS};
use crate::description::layout::{DataLayout, Dialect};

/// What LLVM compiles for: a value of `-mcpu`. Several chips may share one.
///
/// ```
/// use radeon_target::{Abilities, Chip};
///
/// let processor = "hemlock".parse::<Chip>()?.processor();
/// assert_eq!((processor.name(), processor.triple()), ("cypress", "r600--"));
/// assert!(!processor.abilities().contains(Abilities::FP64));
/// # Ok::<(), radeon_target::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Processor(pub(crate) u8);

/// See `Processor` in td/llvm.td.
pub(crate) struct ProcessorData {
    pub name: &'static str,
    pub elf_machine: u8,
    pub backend: Backend,
    pub encoding: Encoding,
    pub libclc_file: Option<&'static str>,
    pub abilities: Abilities,
    #[cfg_attr(not(feature = "isa"), allow(dead_code))]
    pub gfx: u32,
    pub fast_fma: bool,
    pub errata: Errata,
}

/// See `Ability` in td/llvm.td.
pub(crate) struct AbilityData {
    pub name: &'static str,
    pub flag_bit: u8,
}

impl Abilities {
    /// Each ability with its name.
    pub(crate) fn spellings() -> impl Iterator<Item = (&'static str, Self)> + Clone {
        let spelling = |it: &AbilityData| (it.name, Self::from_bits_retain(1 << it.flag_bit));
        ABILITIES.iter().map(spelling)
    }
}

/// See `Erratum` in td/llvm.td.
pub(crate) struct ErratumData {
    pub name: &'static str,
    pub doc: &'static str,
    pub llvm: &'static [u32],
    pub silent: bool,
    pub workaround: &'static str,
}

impl ErratumData {
    /// Whether this major version of LLVM has it, or must be taken to.
    ///
    /// A version that was not searched may have the fault and merely not show it with the same program.
    /// So it inherits from the nearest searched version on each side: wrong code from either, and any
    /// other fault if both have it.
    fn affects(&self, llvm: u32) -> bool {
        if self.llvm.contains(&llvm) {
            return true;
        }
        let searched = Dialect::searched_llvms();
        let before = searched.clone().filter(|&it| it <= llvm).max();
        let after = searched.filter(|&it| it >= llvm).min();
        let mut neighbours = before.into_iter().chain(after);
        match self.silent {
            true => neighbours.any(|it| self.llvm.contains(&it)),
            false => neighbours.all(|it| self.llvm.contains(&it)),
        }
    }
}

impl Errata {
    /// Each erratum with its row of the table.
    ///
    /// This walks `FLAGS`, because `Errata::all().iter()` does set arithmetic for every flag.
    #[inline]
    pub(crate) fn rows() -> impl Iterator<Item = (Self, &'static ErratumData)> {
        let flags = <Self as bitflags::Flags>::FLAGS.iter();
        flags.map(|flag| *flag.value()).zip(&ERRATA)
    }
}

/// See `Intrinsics` in td/intrinsics.td.
#[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
pub(crate) struct IntrinsicsData {
    pub encodings: &'static [Encoding],
    pub stems: &'static [&'static str],
}

/// See `Assembler` in td/intrinsics.td.
#[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
pub(crate) struct AssemblerData {
    pub prefixes: &'static [&'static str],
    pub suffixes: &'static [&'static str],
    pub aliases: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub(crate) struct Backend(pub u8);

/// See `Backend` in td/llvm.td.
#[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
pub(crate) struct BackendData {
    pub triple: &'static str,
    pub layouts: &'static [LayoutSince],
    pub features: FeatureSet,
    pub intrinsic_prefix: &'static str,
    pub local_id: &'static str,
    pub group_id: &'static str,
    pub barrier: &'static str,
    pub implicit_arguments: &'static str,
    pub implicit_arguments_space: u32,
    pub dispatch_packet: Option<&'static str>,
    pub local_size: &'static str,
    pub global_size: &'static str,
    pub group_count: &'static str,
    pub reserved_registers: u32,
    pub reserved_stack_bytes: u32,
    pub lowest_register_cap: u32,
    pub processor_macros: &'static [&'static str],
}

/// See `LayoutSince` in td/layouts.td.
pub(crate) struct LayoutSince {
    pub since: u32,
    pub text: &'static str,
}

impl Processor {
    /// Every processor, oldest first.
    pub fn all() -> impl ExactSizeIterator<Item = Self> + Clone {
        (0..PROCESSORS.len() as u8).map(Self)
    }

    fn data(self) -> &'static ProcessorData {
        &PROCESSORS[usize::from(self.0)]
    }

    pub(crate) fn backend(self) -> &'static BackendData {
        &BACKENDS[usize::from(self.data().backend.0)]
    }

    /// The name that `llc -mcpu` takes.
    pub fn name(self) -> &'static str {
        self.data().name
    }

    /// The target triple under which Mesa runs compute kernels.
    pub fn triple(self) -> &'static str {
        self.backend().triple
    }

    /// The low byte of `e_flags` in an object compiled for it.
    pub fn elf_machine(self) -> u8 {
        self.data().elf_machine
    }

    /// Its instruction encoding.
    pub fn encoding(self) -> Encoding {
        self.data().encoding
    }

    /// The name of its own file in libclc up to version 22; there is none before Evergreen.
    pub fn libclc_file(self) -> Option<&'static str> {
        self.data().libclc_file
    }

    /// What LLVM can emit for it.
    pub fn abilities(self) -> Abilities {
        self.data().abilities
    }

    pub(crate) fn has_fast_fma(self) -> bool {
        self.data().fast_fma
    }

    /// The errata of this major version of LLVM that affect it.
    pub(crate) fn errata(self, llvm: u32) -> Errata {
        let present = Errata::rows().filter(|(_, data)| data.affects(llvm));
        self.data().errata & present.map(|(erratum, _)| erratum).collect()
    }

    /// The oldest processor with the same back end that agrees on the abilities in `compared`.
    #[cfg(feature = "_llvm")]
    pub(crate) fn oldest_alike(self, compared: Abilities) -> Processor {
        let traits = |processor: Processor| (processor.triple(), processor.abilities() & compared);
        Processor::all()
            .find(|&other| traits(other) == traits(self))
            .unwrap_or(self)
    }

    /// The digits of a GCN processor's name, such as 704.
    #[cfg(feature = "isa")]
    pub(crate) fn gfx(self) -> u32 {
        self.data().gfx
    }

    /// Its data layout in a dialect.
    pub fn data_layout(self, dialect: Dialect) -> DataLayout<'static> {
        let mut layouts = self.backend().layouts.iter();
        let own = layouts.rfind(|it| dialect.llvm_major().is_some_and(|major| it.since <= major));
        let of_amdil = || self.chip().data().device_class.data().layout;
        DataLayout::from_table(own.map_or_else(of_amdil, |it| it.text))
    }

    /// A chip that runs its code: the one of the same name, or else the first with the same
    /// abilities.
    pub(crate) fn chip(self) -> Chip {
        Chip::named(self.name())
            .or_else(|| Chip::all().find(|chip| chip.processor().abilities() == self.abilities()))
            .expect("every processor is like that of some chip")
    }
}

impl FromStr for Processor {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let found = Self::all().find(|it| names::same(it.name(), text));
        found.ok_or_else(|| {
            let names = Self::all().map(Self::name);
            ParseError::unknown_gpu(ParseErrorKind::UnknownName, "processor", text, names)
        })
    }
}

impl fmt::Debug for Processor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Processor({self})")
    }
}
