//! Sizes and alignments of types, by the rules of LLVM's `DataLayout`.

use super::{DataLayout, LayoutSubject, Values};

/// An LLVM type, reduced to what determines its layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type<'a> {
    /// An integer of this many bits.
    Integer(u32),
    /// A float of this many bits.
    Float(u32),
    /// A pointer into the address space with this number.
    Pointer(u32),
    /// A vector of integers, floats or pointers, and its length.
    Vector(&'a Type<'a>, u32),
    /// An array and its length.
    Array(&'a Type<'a>, u64),
    /// A struct with padding.
    Struct(&'a [Type<'a>]),
    /// A struct without padding.
    PackedStruct(&'a [Type<'a>]),
}

/// The size and alignment of a [`Type`] under a [`DataLayout`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct TypeLayout {
    bits: u64,
    align: u64,
    preferred_align: u64,
}

impl TypeLayout {
    /// The bits that hold its value.
    pub fn bits(self) -> u64 {
        self.bits
    }

    /// The bytes that a store may overwrite.
    pub fn store_size(self) -> u64 {
        self.bits.div_ceil(8)
    }

    /// The bytes from one element of an array to the next: C's `sizeof`.
    pub fn size(self) -> u64 {
        self.store_size().next_multiple_of(self.align)
    }

    /// The alignment that the ABI requires, in bytes.
    pub fn align(self) -> u64 {
        self.align
    }

    /// The alignment that LLVM prefers, in bytes.
    pub fn preferred_align(self) -> u64 {
        self.preferred_align
    }

    fn new(bits: u64, alignments: Values) -> Self {
        let bytes = |bits: u16| u64::from(bits / 8);
        Self {
            bits,
            align: bytes(alignments.abi),
            preferred_align: bytes(alignments.preferred),
        }
    }
}

/// LLVM's default alignments for integers.
const DEFAULT_INTEGERS: [(u32, Values); 4] = [
    (8, Values::aligned(8, 8)),
    (16, Values::aligned(16, 16)),
    (32, Values::aligned(32, 32)),
    (64, Values::aligned(32, 64)),
];

impl DataLayout<'_> {
    /// The size and alignment of a type; `None` if LLVM has no such type (`i0`, a vector of
    /// structs) or its size in bits overflows `u64`.
    pub fn measure(&self, ty: Type<'_>) -> Option<TypeLayout> {
        Some(match ty {
            Type::Integer(0) | Type::Float(0) | Type::Vector(_, 0) => return None,
            Type::Integer(bits) => self.integer(bits),
            Type::Float(bits) => {
                self.exact_or_natural(Some(LayoutSubject::Float(bits)), bits.into())
            }
            Type::Pointer(space) => {
                let pointer = self.pointer(space);
                TypeLayout::new(pointer.size.into(), pointer)
            }
            Type::Vector(element, length) => {
                let element_bits = match *element {
                    Type::Integer(bits @ 1..) | Type::Float(bits @ 1..) => bits,
                    Type::Pointer(space) => self.pointer_bits(space),
                    _ => return None,
                };
                let bits = u64::from(element_bits) * u64::from(length);
                self.exact_or_natural(u32::try_from(bits).ok().map(LayoutSubject::Vector), bits)
            }
            Type::Array(element, length) => {
                let element = self.measure(*element)?;
                TypeLayout {
                    bits: element.size().checked_mul(length)?.checked_mul(8)?,
                    ..element
                }
            }
            Type::Struct(fields) => self.structure(fields, false)?,
            Type::PackedStruct(fields) => self.structure(fields, true)?,
        })
    }

    /// The offset in bytes of a field of a struct; `None` if there is no such field.
    pub fn field_offset(&self, ty: Type<'_>, index: usize) -> Option<u64> {
        let (Type::Struct(fields) | Type::PackedStruct(fields)) = ty else {
            return None;
        };
        let size = self.measure(*fields.get(index)?)?.size();
        let (end, _) = self.place(&fields[..=index], matches!(ty, Type::PackedStruct(_)))?;
        Some(end - size)
    }

    /// An integer takes the alignment of the narrowest listed width that holds it, or else of the
    /// widest.
    fn integer(&self, bits: u32) -> TypeLayout {
        let stated = self.specs.iter().filter_map(|spec| match spec.subject {
            LayoutSubject::Integer(width) => Some((width, spec.values)),
            _ => None,
        });
        let listed = [(1, Values::aligned(8, 8))]
            .into_iter()
            .chain(DEFAULT_INTEGERS)
            .chain(stated);
        // On a tie `max_by_key` takes the last, which is the one that applies.
        let best = listed.max_by_key(|&(width, _)| (width >= bits, !width.abs_diff(bits)));
        TypeLayout::new(bits.into(), best.unwrap_or_default().1)
    }

    fn exact_or_natural(&self, subject: Option<LayoutSubject>, bits: u64) -> TypeLayout {
        match subject.and_then(|subject| self.values(subject)) {
            Some(values) => TypeLayout::new(bits, values),
            None => {
                let align = bits.div_ceil(8).next_power_of_two();
                TypeLayout {
                    bits,
                    align,
                    preferred_align: align,
                }
            }
        }
    }

    fn structure(&self, fields: &[Type<'_>], packed: bool) -> Option<TypeLayout> {
        let (end, align) = self.place(fields, packed)?;
        let least = self
            .values(LayoutSubject::Aggregate)
            .unwrap_or(Values::aligned(8, 64));
        let least = TypeLayout::new(0, least);
        Some(TypeLayout {
            bits: end.checked_next_multiple_of(align)?.checked_mul(8)?,
            align: if packed { 1 } else { align.max(least.align) },
            preferred_align: align.max(least.preferred_align),
        })
    }

    /// Where the last field ends, and the strictest alignment.
    fn place(&self, fields: &[Type<'_>], packed: bool) -> Option<(u64, u64)> {
        fields
            .iter()
            .try_fold((0u64, 1), |(end, strictest), &field| {
                let field = self.measure(field)?;
                let align = if packed { 1 } else { field.align };
                Some((
                    end.checked_next_multiple_of(align)?
                        .checked_add(field.size())?,
                    align.max(strictest),
                ))
            })
    }
}
