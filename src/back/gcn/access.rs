//! Accesses to memory, and which of them must keep their order.

use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Space {
    /// Constant memory too.
    Global,
    Local,
    Private,
}

impl Space {
    pub const ALL: [Space; 3] = [Space::Global, Space::Local, Space::Private];

    pub fn address_words(self) -> usize {
        1 + usize::from(self == Space::Global)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Memory {
    pub space: Space,
    /// A set of alias classes. Two accesses can overlap only if they share one, so memory that nothing
    /// writes has none.
    pub classes: u8,
    /// Whether a load must miss the compute unit's cache.
    pub is_coherent: bool,
}

/// A space, and one class in it.
pub(crate) type AliasClass = (Space, u8);

impl Memory {
    pub const CONSTANT: Memory = Memory::new(Space::Global, 0);

    pub const fn new(space: Space, classes: u8) -> Memory {
        Memory {
            space,
            classes,
            is_coherent: false,
        }
    }

    pub fn may_alias(self, other: Memory) -> bool {
        self.space == other.space && self.classes & other.classes != 0
    }

    pub fn alias_classes(self) -> SmallVec<[AliasClass; 4]> {
        let classes = (0..u8::BITS as u8).filter(|it| self.classes >> it & 1 != 0);
        classes.map(|it| (self.space, it)).collect()
    }

    pub fn all_alias_classes() -> SmallVec<[AliasClass; 4]> {
        let all = Space::ALL.map(|it| Memory::new(it, u8::MAX));
        all.into_iter().flat_map(Memory::alias_classes).collect()
    }
}

/// An access at a constant distance from the address in its first inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Access {
    pub memory: Memory,
    pub offset: i32,
    /// A distance up to `offset` that is known to give a valid address. Some instructions check an
    /// address before they add their own offset.
    pub anchor: i32,
    pub bytes: u8,
    /// Of the sum, up to 16.
    pub alignment: u8,
    /// For local memory, how far past `offset` a second element of the same size lies, or 0.
    pub second: u16,
    /// Whether a byte or a short is sign-extended.
    pub is_signed: bool,
    /// Whether no write can precede it, so that it can use the scalar cache, which sees none.
    pub is_unclobbered: bool,
}
