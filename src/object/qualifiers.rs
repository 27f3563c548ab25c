//! How the source qualifies a kernel's parameter.

/// What a kernel may do with an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageAccess {
    /// `read_only`, which is the default.
    ReadOnly,
    /// `write_only`.
    WriteOnly,
    /// `read_write`, of OpenCL C 2.0.
    ReadWrite,
}

/// The qualifiers of a kernel's parameter, as `clGetKernelArgInfo` reports them. A parameter that is
/// passed by value has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers {
    is_const: bool,
    is_restrict: bool,
    is_volatile: bool,
    access: Option<ImageAccess>,
}

/// A stored access is an index into this. Each has clang's name.
const ACCESSES: [(Option<ImageAccess>, &str); 4] = [
    (None, "none"),
    (Some(ImageAccess::ReadOnly), "read_only"),
    (Some(ImageAccess::WriteOnly), "write_only"),
    (Some(ImageAccess::ReadWrite), "read_write"),
];

impl Qualifiers {
    /// Whether it points to `const` data, or into the `constant` address space.
    pub fn is_const(self) -> bool {
        self.is_const
    }

    /// Whether it is a `restrict` pointer.
    pub fn is_restrict(self) -> bool {
        self.is_restrict
    }

    /// Whether it points to `volatile` data.
    pub fn is_volatile(self) -> bool {
        self.is_volatile
    }

    /// The access qualifier of an image; `None` for any other parameter.
    pub fn access(self) -> Option<ImageAccess> {
        self.access
    }

    pub(super) fn from_stored(word: u32) -> Option<Qualifiers> {
        Some(Qualifiers {
            is_const: word & 1 != 0,
            is_restrict: word & 2 != 0,
            is_volatile: word & 4 != 0,
            access: ACCESSES.get(word as usize >> 3)?.0,
        })
    }
}

#[cfg(feature = "_llvm")]
impl Qualifiers {
    /// From an entry of clang's `kernel_arg_type_qual`, and one of its `kernel_arg_access_qual`.
    pub(crate) fn from_metadata(of_type: &str, access: &str) -> Qualifiers {
        let has = |wanted| of_type.split(' ').any(|word| word == wanted);
        Qualifiers {
            is_const: has("const"),
            is_restrict: has("restrict"),
            is_volatile: has("volatile"),
            access: ACCESSES
                .iter()
                .find(|it| it.1 == access)
                .and_then(|it| it.0),
        }
    }
}

#[cfg(feature = "isa")]
impl Qualifiers {
    /// These and the qualifier that OpenCL C spells `word`, if there is one.
    pub(super) fn with(mut self, word: &str) -> Option<Qualifiers> {
        match word {
            "const" => self.is_const = true,
            "restrict" => self.is_restrict = true,
            "volatile" => self.is_volatile = true,
            _ => self.access = Some(ACCESSES.iter().find(|it| it.1 == word)?.0?),
        }
        Some(self)
    }

    pub(super) fn words(self) -> impl Iterator<Item = &'static str> {
        let flags = [
            (self.is_const, "const"),
            (self.is_restrict, "restrict"),
            (self.is_volatile, "volatile"),
        ];
        let accesses = ACCESSES.map(|it| (it.0.is_some() && it.0 == self.access, it.1));
        flags
            .into_iter()
            .chain(accesses)
            .filter(|it| it.0)
            .map(|it| it.1)
    }

    pub(super) fn stored(self) -> u32 {
        let access = ACCESSES.iter().position(|it| it.0 == self.access);
        u32::from(self.is_const)
            | u32::from(self.is_restrict) << 1
            | u32::from(self.is_volatile) << 2
            | (access.expect("every access is listed") as u32) << 3
    }
}
