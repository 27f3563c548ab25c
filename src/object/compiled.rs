//! [`CompiledObject`]: a parsed object file.

use super::error::InspectError;
use super::kernel::Kernel;
use super::loader::{self, LoadError};
use super::section::{FileBytes, Function, Section};
use super::{clover, elf};
use crate::description::device::{Chip, Processor};

/// An ELF object for `r600--`, `amdgcn-mesa-mesa3d`, `amdgcn--` or `amdgcn-amd-amdhsa`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompiledObject {
    pub(super) processor: Processor,
    pub(super) file: FileBytes,
    /// The offset of the ELF file in its Clover binary, if it came in one.
    pub(super) clover_offset: Option<usize>,
    pub(super) sections: Vec<Section>,
    pub(super) kernels: Vec<Kernel>,
    pub(super) functions: Vec<Function>,
    pub(super) function_names: Vec<String>,
    pub(super) undefined_symbols: Vec<String>,
    pub(crate) linkage: Linkage,
    /// For a `.gsh` file, what it says about each of `kernels`.
    #[cfg(feature = "isa")]
    pub(super) gsh: Vec<super::gsh::Description>,
}

/// Linkage details that only the load checks and listings need.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Linkage {
    /// The global symbols that it defines, excluding weak ones.
    pub exported: Vec<String>,
    /// The sections that have relocations and are not loaded.
    pub relocated_unloaded: Vec<String>,
    /// Whether a linker has given its sections addresses.
    pub is_linked: bool,
    /// The index of the first `.text` section. Clover's kernel offsets are relative to it.
    pub text: Option<usize>,
    /// The section `.AMDGPU.config`.
    pub config: FileBytes,
    pub data_symbols: Vec<DataSymbol>,
}

/// A variable or table in a loaded section.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DataSymbol {
    pub name: String,
    pub section: usize,
    pub offset: u64,
    pub size: u64,
    pub is_global: bool,
}

impl CompiledObject {
    /// Reads an ELF object, or the one in a Clover binary. With the feature `isa`, it also reads a
    /// Wii U's `.gsh` file, whose shaders are named `vertex0`, `pixel0` and so on.
    ///
    /// # Errors
    ///
    /// If the bytes are in none of these formats, are damaged, or are for another machine.
    pub fn parse(bytes: &[u8]) -> Result<Self, InspectError> {
        #[cfg(feature = "isa")]
        if super::gsh::is_gsh(bytes) {
            return super::gsh::read(bytes);
        }
        if elf::is_elf(bytes) {
            elf::read(bytes)
        } else if crate::common::input::is_spirv(bytes) {
            Err(InspectError::SpirV)
        } else {
            clover::read(bytes)
        }
    }

    /// The processor in its ELF header. If two share a flag, such as pitcairn and verde, the first.
    pub fn processor(&self) -> Processor {
        self.processor
    }

    /// A chip that runs it: the one named like the processor, if there is one.
    pub fn chip(&self) -> Chip {
        self.processor.chip()
    }

    /// Whether it was compiled for `chip`'s processor. A `.gsh` file names only an instruction set.
    pub fn runs_on(&self, chip: Chip) -> bool {
        #[cfg(feature = "isa")]
        if !self.gsh.is_empty() {
            return chip.processor().encoding() == self.processor.encoding();
        }
        chip.processor().elf_machine() == self.processor.elf_machine()
    }

    /// Whether it was read from a Clover binary.
    pub fn is_clover(&self) -> bool {
        self.clover_offset.is_some()
    }

    /// The offset of a section's contents in the bytes that were parsed.
    #[cfg(feature = "report")]
    pub(crate) fn file_offset(&self, section: &Section) -> Option<usize> {
        let start = self.clover_offset.unwrap_or(0) + section.bytes.range.start;
        (!section.bytes.is_empty()).then_some(start)
    }

    /// The ELF file, without any Clover container; or the `.gsh` file.
    pub fn elf(&self) -> &[u8] {
        &self.file
    }

    /// The sections that are loaded into device memory.
    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    /// Its kernels and shaders, in the order of their code. A TeraScale object does not mark
    /// kernels, so there every exported function counts as one.
    pub fn kernels(&self) -> &[Kernel] {
        &self.kernels
    }

    /// The kernel or shader of this name.
    pub fn kernel(&self, name: &str) -> Option<&Kernel> {
        self.kernels.iter().find(|kernel| kernel.name() == name)
    }

    /// The names of its other functions.
    pub fn functions(&self) -> &[String] {
        &self.function_names
    }

    /// Its other functions, with their code. A function with private linkage has no symbol and is
    /// not listed.
    pub fn function_code(&self) -> &[Function] {
        &self.functions
    }

    /// The symbols that it uses and does not define, apart from those that the driver fills in.
    pub fn undefined_symbols(&self) -> &[String] {
        &self.undefined_symbols
    }

    /// Each reason why Mesa's Clover would refuse it or launch it wrongly.
    pub fn load_errors(&self) -> Vec<LoadError> {
        loader::check(self)
    }

    /// A binary for `clCreateProgramWithBinary` in Mesa's Clover, on a 64-bit little-endian host.
    ///
    /// # Errors
    ///
    /// With the first of [`load_errors`](Self::load_errors).
    pub fn to_clover(&self) -> Result<Vec<u8>, LoadError> {
        match self.load_errors().into_iter().next() {
            Some(error) => Err(error),
            None => Ok(clover::write(self)),
        }
    }
}
