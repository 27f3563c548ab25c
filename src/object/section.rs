//! The parts of an object that a runtime uploads.

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

/// A byte range of the shared file. Symbols and sections may overlap, so none gets its own copy.
#[derive(Clone, Default)]
pub(crate) struct FileBytes {
    file: Arc<[u8]>,
    pub(crate) range: Range<usize>,
}

impl FileBytes {
    pub(super) fn new(file: &[u8]) -> Self {
        Self {
            file: file.into(),
            range: 0..file.len(),
        }
    }

    /// The `size` bytes at `offset`; `None` if out of range.
    pub(super) fn part(&self, offset: u64, size: u64) -> Option<Self> {
        let start = self.range.start.checked_add(offset.try_into().ok()?)?;
        let end = start.checked_add(size.try_into().ok()?)?;
        (end <= self.range.end).then(|| Self {
            file: self.file.clone(),
            range: start..end,
        })
    }
}

impl Deref for FileBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.file[self.range.clone()]
    }
}

impl PartialEq for FileBytes {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for FileBytes {}

impl fmt::Debug for FileBytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{} bytes]", self.len())
    }
}

/// A section that is loaded into device memory: code, constant data or variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    pub(super) name: String,
    pub(super) bytes: FileBytes,
    pub(super) size: u64,
    pub(super) align: u64,
    pub(super) is_code: bool,
    pub(super) is_writable: bool,
    pub(super) relocations: Vec<Relocation>,
}

impl Section {
    /// Its name, such as `.text` or `.rodata`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its contents before relocation; empty if it is all zeros, as `.bss` is.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The bytes that it takes in memory.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The alignment of its address.
    pub fn align(&self) -> u64 {
        self.align
    }

    /// Whether it holds instructions. On TeraScale it may also hold constant data.
    pub fn is_code(&self) -> bool {
        self.is_code
    }

    /// Whether kernels may write to it.
    pub fn is_writable(&self) -> bool {
        self.is_writable
    }

    /// Its relocations.
    pub fn relocations(&self) -> &[Relocation] {
        &self.relocations
    }
}

/// A place in a [`Section`] that the loader fills in with an address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relocation {
    pub(super) offset: u64,
    pub(super) kind: u32,
    pub(super) symbol: Arc<str>,
    pub(super) target: Option<(usize, u64)>,
    pub(super) addend: Option<i64>,
}

impl Relocation {
    /// Its byte offset in the section.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Its ELF type, one of the `R_AMDGPU_*` numbers.
    pub fn kind(&self) -> u32 {
        self.kind
    }

    /// The name of the symbol, or of the section, whose address it takes.
    pub fn symbol(&self) -> &str {
        &self.symbol
    }

    /// The symbol's location: a section index and an offset in that section. `None` if the object
    /// does not define it.
    pub fn target(&self) -> Option<(usize, u64)> {
        self.target
    }

    /// The explicit addend; `None` if the addend is stored at the relocated location (`SHT_REL`).
    pub fn addend(&self) -> Option<i64> {
        self.addend
    }
}

/// A function that kernels call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Function {
    pub(super) name: String,
    pub(super) section: usize,
    pub(super) entry_offset: u64,
    pub(super) code: FileBytes,
}

impl Function {
    /// Its symbol.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The index of its section among the object's.
    pub fn section(&self) -> usize {
        self.section
    }

    /// The offset of its first instruction in that section.
    pub fn entry_offset(&self) -> u64 {
        self.entry_offset
    }

    /// Its machine code, before relocation.
    pub fn code(&self) -> &[u8] {
        &self.code
    }
}
