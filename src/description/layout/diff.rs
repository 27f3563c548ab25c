//! What differs between two data layouts.

use alloc::vec::Vec;
use core::fmt;

use super::LayoutSubject::*;
use super::LayoutSubject::{self};
use super::{DataLayout, Type, parse};

/// The semantic differences between two layouts. It prints one change per line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LayoutDiff<'a>(Vec<LayoutChange<'a>>);

/// One specification whose effect differs between two layouts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LayoutChange<'a> {
    subject: LayoutSubject,
    before: Option<&'a str>,
    after: Option<&'a str>,
    moves_sizes: bool,
}

impl<'a> DataLayout<'a> {
    /// The changes from this layout to `other`. Order, old spellings and explicit defaults are
    /// ignored.
    ///
    /// ```
    /// use radeon_target::DataLayout;
    ///
    /// let diff = DataLayout::parse("e-p:32:32:32-i8:8:8")?.diff(&DataLayout::parse("e-p:64:64")?);
    /// assert!(diff.moves_sizes());
    /// assert_eq!(diff.to_string(), "pointers: p:32:32:32 -> p:64:64 (sizes move)");
    /// # Ok::<(), radeon_target::ParseError>(())
    /// ```
    pub fn diff(&self, other: &DataLayout<'a>) -> LayoutDiff<'a> {
        let mut subjects = Vec::new();
        for spec in self.specs.iter().chain(&other.specs) {
            if !subjects.contains(&spec.subject) {
                subjects.push(spec.subject);
            }
        }
        LayoutDiff(
            subjects
                .into_iter()
                .filter_map(|subject| self.change(other, subject))
                .collect(),
        )
    }

    fn change(&self, other: &Self, subject: LayoutSubject) -> Option<LayoutChange<'a>> {
        let (before, after) = (self.spec_text(subject), other.spec_text(subject));
        let compare = |ty| {
            let (old, new) = (self.measure(ty)?, other.measure(ty)?);
            Some((
                old != new,
                (old.bits(), old.align()) != (new.bits(), new.align()),
            ))
        };
        let (differs, moves_sizes) = match subject {
            Pointer(space) => (
                self.pointer(space) != other.pointer(space),
                compare(Type::Pointer(space))?.1,
            ),
            // A listed width also sets the alignment of unlisted widths near it.
            Integer(bits) if before.is_none() || after.is_none() => {
                let wider =
                    compare(Type::Integer(u32::MAX)).filter(|_| self.is_widest(other, bits));
                compare(Type::Integer(bits))?.max(wider.unwrap_or_default())
            }
            Integer(bits) => compare(Type::Integer(bits))?,
            Float(bits) => compare(Type::Float(bits))?,
            Vector(bits) => compare(Type::Vector(&Type::Integer(1), bits))?,
            Aggregate => compare(Type::Struct(&[]))?,
            Endianness => {
                let differs = self.is_little_endian() != other.is_little_endian();
                (differs, differs)
            }
            StackAlignment | AllocaSpace | GlobalSpace | ProgramSpace => {
                (self.number(subject) != other.number(subject), false)
            }
            StackObject => (false, false),
            FunctionPointer | Mangling | NativeIntegers | NonIntegralSpaces => {
                (before != after, false)
            }
        };
        differs.then_some(LayoutChange {
            subject,
            before,
            after,
            moves_sizes,
        })
    }

    fn is_widest(&self, other: &Self, bits: u32) -> bool {
        let mut specs = self.specs.iter().chain(&other.specs);
        bits > 64 && !specs.any(|spec| matches!(spec.subject, Integer(width) if width > bits))
    }

    fn spec_text(&self, subject: LayoutSubject) -> Option<&'a str> {
        self.spec(subject)
            .map(|spec| parse::spec_at(self.text, spec.start as usize))
    }
}

impl<'a> LayoutDiff<'a> {
    /// The changes, in the order of their first mention.
    pub fn changes(&self) -> &[LayoutChange<'a>] {
        &self.0
    }

    /// Whether the layouts are equivalent.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any change [moves sizes](LayoutChange::moves_sizes).
    pub fn moves_sizes(&self) -> bool {
        self.0.iter().any(|change| change.moves_sizes)
    }
}

impl<'a> LayoutChange<'a> {
    /// What the specification is about.
    pub fn subject(&self) -> LayoutSubject {
        self.subject
    }

    /// The specification in the first layout; `None` if that uses the default.
    pub fn before(&self) -> Option<&'a str> {
        self.before
    }

    /// The specification in the second layout; `None` if that uses the default.
    pub fn after(&self) -> Option<&'a str> {
        self.after
    }

    /// Whether the change affects memory layout: a size, an ABI alignment or the byte order.
    pub fn moves_sizes(&self) -> bool {
        self.moves_sizes
    }
}

impl fmt::Display for LayoutSubject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Pointer(0) => "pointers",
            Pointer(space) => return write!(f, "pointers to address space {space}"),
            Integer(bits) => return write!(f, "{bits}-bit integers"),
            Float(bits) => return write!(f, "{bits}-bit floats"),
            Vector(bits) => return write!(f, "{bits}-bit vectors"),
            Endianness => "byte order",
            Aggregate => "structs",
            StackAlignment => "stack alignment",
            StackObject => "stack objects",
            AllocaSpace => "address space of the stack",
            GlobalSpace => "address space of globals",
            ProgramSpace => "address space of functions",
            FunctionPointer => "function pointers",
            Mangling => "symbol mangling",
            NativeIntegers => "native integers",
            NonIntegralSpaces => "non-integral address spaces",
        })
    }
}

impl fmt::Display for LayoutChange<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [before, after] = [self.before, self.after].map(|spec| spec.unwrap_or("default"));
        let effect = if self.moves_sizes {
            " (sizes move)"
        } else {
            ""
        };
        write!(f, "{}: {before} -> {after}{effect}", self.subject)
    }
}

impl fmt::Display for LayoutDiff<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        for change in &self.0 {
            write!(f, "{}{change}", core::mem::replace(&mut separator, "\n"))?;
        }
        Ok(())
    }
}
