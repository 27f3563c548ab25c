//! LLVM data layouts and address spaces.
//!
//! - `parse`: the syntax of a layout string.
//! - `types`: sizes and alignments of types under a layout.
//! - `diff`: the differences between two layouts.

mod diff;
mod parse;
mod types;

use core::fmt;

use smallvec::SmallVec;

pub use super::generated::layouts::{AddressSpace, Dialect};
pub use diff::{LayoutChange, LayoutDiff};
pub use types::{Type, TypeLayout};

use super::device::ParseError;
use super::generated::layouts::{ADDRESS_SPACES, DIALECTS};

/// A data layout string, parsed. It borrows the text and prints it back byte for byte.
///
/// Both the syntax of LLVM 3 and today's are read. Whatever the string leaves out has today's
/// default. Two layouts are equal if their text is; [`diff`](Self::diff) compares their meaning.
///
/// ```
/// use radeon_target::{DataLayout, Type};
///
/// let layout = DataLayout::parse("e-p:32:32-v96:128")?;
/// let float3 = layout.measure(Type::Vector(&Type::Float(32), 3)).unwrap();
/// assert_eq!((float3.store_size(), float3.size(), float3.align()), (12, 16, 16));
/// # Ok::<(), radeon_target::ParseError>(())
/// ```
#[derive(Clone)]
pub struct DataLayout<'a> {
    text: &'a str,
    specs: SmallVec<[Spec; 32]>,
}

/// What one specification of a data layout is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LayoutSubject {
    /// `e` or `E`.
    Endianness,
    /// `p`: pointers into the address space with this number.
    Pointer(u32),
    /// `i`: integers of this many bits.
    Integer(u32),
    /// `f`: floats of this many bits.
    Float(u32),
    /// `v`: vectors of this many bits.
    Vector(u32),
    /// `a`: the minimum alignment of structs.
    Aggregate,
    /// `S`: the natural alignment of the stack.
    StackAlignment,
    /// `s`: the alignment of stack objects, which LLVM now ignores.
    StackObject,
    /// `A`: the address space of `alloca`.
    AllocaSpace,
    /// `G`: the address space of global variables.
    GlobalSpace,
    /// `P`: the address space of functions.
    ProgramSpace,
    /// `F`: the alignment of function pointers.
    FunctionPointer,
    /// `m`: how symbols are mangled.
    Mangling,
    /// `n`: the native integer widths.
    NativeIntegers,
    /// `ni`: the address spaces whose pointers are not integers.
    NonIntegralSpaces,
}

#[derive(Clone, Copy)]
struct Spec {
    subject: LayoutSubject,
    values: Values,
    /// The offset of its text in the layout string.
    start: u32,
}

/// The numbers of a specification, in bits. A single number is stored in `size`.
#[derive(Clone, Copy, Default, PartialEq)]
struct Values {
    size: u32,
    index: u32,
    abi: u16,
    preferred: u16,
}

impl Values {
    const fn aligned(abi: u16, preferred: u16) -> Self {
        Self {
            size: 0,
            index: 0,
            abi,
            preferred,
        }
    }
}

impl<'a> DataLayout<'a> {
    /// Parses a layout. Those of real targets need no allocation.
    pub fn parse(text: &'a str) -> Result<Self, ParseError> {
        let mut layout = Self {
            text,
            specs: SmallVec::new(),
        };
        parse::specs(text, &mut layout.specs)?;
        Ok(layout)
    }

    pub(crate) fn from_table(text: &'a str) -> Self {
        Self::parse(text).expect("the layouts in td/ are valid")
    }

    /// The text that was parsed.
    pub fn as_str(&self) -> &'a str {
        self.text
    }

    /// Whether the least significant byte comes first.
    pub fn is_little_endian(&self) -> bool {
        self.number(LayoutSubject::Endianness) == 0
    }

    /// The width of pointers into the address space with this number.
    pub fn pointer_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).size
    }

    /// The number of the address space that `alloca` uses.
    pub fn alloca_address_space(&self) -> u32 {
        self.number(LayoutSubject::AllocaSpace)
    }

    /// The number of the address space in which global variables are made by default.
    pub fn global_address_space(&self) -> u32 {
        self.number(LayoutSubject::GlobalSpace)
    }

    /// The last specification of a subject, which overrides any earlier one.
    fn spec(&self, subject: LayoutSubject) -> Option<&Spec> {
        self.specs.iter().rfind(|spec| spec.subject == subject)
    }

    fn values(&self, subject: LayoutSubject) -> Option<Values> {
        self.spec(subject).map(|spec| spec.values)
    }

    fn number(&self, subject: LayoutSubject) -> u32 {
        self.values(subject).map_or(0, |values| values.size)
    }

    fn pointer(&self, address_space: u32) -> Values {
        self.values(LayoutSubject::Pointer(address_space))
            .or_else(|| self.values(LayoutSubject::Pointer(0)))
            .unwrap_or(Values {
                size: 64,
                index: 64,
                abi: 64,
                preferred: 64,
            })
    }
}

impl PartialEq for DataLayout<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for DataLayout<'_> {}

#[cfg(feature = "serde")]
impl serde::Serialize for DataLayout<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.text)
    }
}

/// It borrows its text from the input, as it does in [`parse`](DataLayout::parse).
#[cfg(feature = "serde")]
impl<'de: 'a, 'a> serde::Deserialize<'de> for DataLayout<'a> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(<&str>::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

impl fmt::Display for DataLayout<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.text)
    }
}

impl fmt::Debug for DataLayout<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("DataLayout").field(&self.text).finish()
    }
}

pub(crate) struct AddressSpaceData {
    pub amdil: Option<u32>,
    pub llvm: Option<u32>,
}

impl AddressSpace {
    /// Its number in a dialect that has it.
    pub fn number(self, dialect: Dialect) -> Option<u32> {
        let numbers = &ADDRESS_SPACES[self as usize];
        if dialect == Dialect::Amdil {
            numbers.amdil
        } else {
            numbers.llvm
        }
    }

    /// The space that has this number in a dialect.
    pub fn from_number(number: u32, dialect: Dialect) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|space| space.number(dialect) == Some(number))
    }
}

/// See `Dialect` in td/layouts.td.
pub(crate) struct DialectData {
    pub llvm: Option<u32>,
    pub searched: bool,
}

impl Dialect {
    /// That of the newest LLVM that the description knows.
    pub const NEWEST: Self = Self::ALL[Self::ALL.len() - 1];

    /// The dialect of a major version of LLVM, if the description knows that version.
    ///
    /// ```
    /// use radeon_target::Dialect;
    ///
    /// assert_eq!(Dialect::of_llvm(21), Some(Dialect::Llvm21));
    /// assert_eq!(Dialect::Llvm21.llvm_major(), Some(21));
    /// ```
    pub const fn of_llvm(major: u32) -> Option<Self> {
        let mut index = 0;
        while index < Self::ALL.len() {
            if matches!(DIALECTS[index].llvm, Some(own) if own == major) {
                return Some(Self::ALL[index]);
            }
            index += 1;
        }
        None
    }

    /// The major version of its LLVM; `None` for AMDIL.
    pub fn llvm_major(self) -> Option<u32> {
        DIALECTS[self as usize].llvm
    }

    /// The major versions whose back ends were searched for faults.
    pub(crate) fn searched_llvms() -> impl Iterator<Item = u32> + Clone {
        DIALECTS
            .iter()
            .filter(|it| it.searched)
            .filter_map(|it| it.llvm)
    }
}

#[expect(clippy::derivable_impls, reason = "the enum is generated")]
impl Default for Dialect {
    fn default() -> Self {
        Self::Amdil
    }
}
