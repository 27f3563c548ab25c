//! A kernel or shader, with everything that a runtime needs to launch it.

use std::ops::RangeInclusive;

use super::config;
use super::description::KernelDescription;
use super::printf::PrintfFormat;
use super::qualifiers::Qualifiers;
use super::section::{FileBytes, Function};
use crate::description::abi::stated::StatedBits;
use crate::description::abi::{ArgumentLayout, EntryRegister};
use crate::description::device::{Chip, ResourceUsage, WorkGroupSize};
use crate::description::generated::abi::Need;

/// A kernel or shader in a [`CompiledObject`](crate::inspect::CompiledObject).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Kernel {
    pub(super) function: Function,
    pub(super) is_shader: bool,
    pub(crate) header: Option<FileBytes>,
    /// Its part of `.AMDGPU.config`.
    pub(crate) record: Option<FileBytes>,
    pub(super) register_words: Vec<RegisterWord>,
    pub(super) entry_registers: Vec<EntryRegister>,
    pub(super) registers: u32,
    pub(super) scalar_registers: Option<u32>,
    pub(super) allocated_registers: u32,
    pub(super) allocated_scalar_registers: Option<u32>,
    pub(super) local_memory: u32,
    pub(super) scratch: u32,
    pub(super) stack_entries: Option<u32>,
    pub(super) description: Option<KernelDescription>,
    pub(super) needs: Vec<Need>,
}

/// A value that the driver writes to one of the chip's registers before a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterWord {
    pub(super) name: &'static str,
    pub(super) address: u32,
    pub(super) value: u32,
}

impl RegisterWord {
    /// AMD's name for the register.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The register's byte address.
    pub fn address(self) -> u32 {
        self.address
    }

    /// The value, before the driver adds any local memory that arguments ask for.
    pub fn value(self) -> u32 {
        self.value
    }
}

impl Kernel {
    /// Its symbol.
    pub fn name(&self) -> &str {
        &self.function.name
    }

    /// Whether it is a graphics shader and not a compute kernel.
    pub fn is_shader(&self) -> bool {
        self.is_shader
    }

    /// Its machine code from the first instruction on, before relocation.
    pub fn code(&self) -> &[u8] {
        &self.function.code
    }

    /// The size of its machine code in bytes.
    pub fn code_size(&self) -> u64 {
        self.code().len() as u64
    }

    /// The index of its section among the object's.
    pub fn section(&self) -> usize {
        self.function.section
    }

    /// The offset of its first instruction in that section.
    pub fn entry_offset(&self) -> u64 {
        self.function.entry_offset
    }

    /// The `amd_kernel_code_t` that precedes the code of a GCN kernel for Mesa.
    pub fn header(&self) -> Option<&[u8]> {
        self.header.as_deref()
    }

    /// The value of a field of that header.
    pub(crate) fn stated(&self, field: StatedBits) -> Option<u32> {
        config::in_header(self.header()?, field)
    }

    /// Where its symbol points: at the header if there is one.
    pub(super) fn symbol_offset(&self) -> u64 {
        self.entry_offset() - self.header().map_or(0, |header| header.len() as u64)
    }

    /// The registers that a driver programs from the object.
    pub fn register_words(&self) -> &[RegisterWord] {
        &self.register_words
    }

    /// Where its first instruction finds ids and addresses; empty for a shader, and for GCN code
    /// that has no [`header`](Self::header).
    pub fn entry_registers(&self) -> &[EntryRegister] {
        &self.entry_registers
    }

    /// GPRs or VGPRs per work-item. Only GCN kernels for Mesa record exact counts. For other GCN
    /// code, this and the scalar count are the allocated numbers.
    pub fn registers(&self) -> u32 {
        self.registers
    }

    /// SGPRs per wave, on GCN.
    pub fn scalar_registers(&self) -> Option<u32> {
        self.scalar_registers
    }

    /// The GPRs or VGPRs allocated per work-item, which may be more than it uses.
    pub fn allocated_registers(&self) -> u32 {
        self.allocated_registers
    }

    /// The SGPRs allocated per wave, on GCN.
    pub fn allocated_scalar_registers(&self) -> Option<u32> {
        self.allocated_scalar_registers
    }

    /// Bytes of local memory that it declares, not counting any passed as an argument.
    pub fn local_memory(&self) -> u32 {
        self.local_memory
    }

    /// Bytes of scratch memory for a work-item, [`stack_size`](Self::stack_size) included.
    pub fn scratch(&self) -> u32 {
        self.scratch
    }

    /// The bytes of scratch memory reserved for recursion and variable-length arrays; 0 if it has
    /// neither, or the object does not say.
    pub fn stack_size(&self) -> u32 {
        self.description.as_ref().map_or(0, |it| it.stack_bytes)
    }

    /// Entries of the control-flow stack, on TeraScale.
    pub fn stack_entries(&self) -> Option<u32> {
        self.stack_entries
    }

    /// Its allocated resources, for [`Chip::occupancy`].
    pub fn usage(&self) -> ResourceUsage {
        ResourceUsage::new(self.allocated_registers)
            .with_scalar_registers(self.allocated_scalar_registers.unwrap_or(0))
            .with_local_memory(self.local_memory)
    }

    /// Its argument layout. `None` for an ELF object without this crate's description section, such
    /// as one from another compiler.
    pub fn layout(&self) -> Option<&ArgumentLayout> {
        self.description.as_ref().map(|it| &it.layout)
    }

    /// The qualifiers of each parameter of its [`layout`](Self::layout). `None` if the object does not
    /// record them: it is from release 0.1.0 or another compiler, or from IR without clang's metadata.
    pub fn qualifiers(&self) -> Option<&[Qualifiers]> {
        self.description.as_ref()?.qualifiers.as_deref()
    }

    /// The attributes of its declaration, as `CL_KERNEL_ATTRIBUTES` has them, such as
    /// `reqd_work_group_size(64,1,1) vec_type_hint(float4)`. It is empty if there are none.
    pub fn attributes(&self) -> &str {
        self.description.as_ref().map_or("", |it| &it.attributes)
    }

    /// The whole program's `printf` formats if it prints; otherwise empty.
    pub(crate) fn printf_formats(&self) -> &[PrintfFormat] {
        self.description.as_ref().map_or(&[], |it| &it.formats)
    }

    /// Its runtime requirements beyond Clover's convention, as far as the object records them.
    pub fn needs(&self) -> &[Need] {
        &self.needs
    }

    /// Its required work-group size, if the object records one.
    pub fn required_group_size(&self) -> Option<WorkGroupSize> {
        self.description.as_ref()?.required_group_size
    }

    /// Whether a group of this many work-items is within any bounds that the object records.
    #[cfg(feature = "report")]
    pub(crate) fn is_compiled_for(&self, items: Option<u32>) -> bool {
        let mut bounds = self.description.iter().map(|it| it.group_items);
        bounds.all(|(least, most)| items.is_some_and(|it| (least..=most).contains(&it)))
    }

    /// The valid numbers of work-items in a group on `chip`: the range that it was compiled for,
    /// limited by its registers and its control-flow stack. The range is empty if no size can
    /// launch.
    pub fn group_sizes(&self, chip: Chip) -> RangeInclusive<u32> {
        let (least, most) = self
            .description
            .as_ref()
            .map_or((1, u32::MAX), |it| it.group_items);
        let (least, most) = (least.max(1), most.min(chip.max_work_group_size()));
        let fits = |&items: &u32| {
            chip.occupancy(self.usage(), items).groups() > 0
                && chip.holds_stacks(self.stack_entries.unwrap_or(0), items)
        };
        least..=(least..=most).rfind(fits).unwrap_or(0)
    }

    /// The smallest of [`group_sizes`](Self::group_sizes) that maximises resident work-items,
    /// preferring multiples of the wavefront.
    pub fn best_group_size(&self, chip: Chip) -> Option<u32> {
        let sizes = self.group_sizes(chip);
        let whole = (sizes.clone().rev()).filter(|size| size.is_multiple_of(chip.wavefront_size()));
        let best = whole.max_by_key(|&size| chip.occupancy(self.usage(), size).waves());
        best.or(sizes.last())
    }
}
