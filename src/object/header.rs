//! Writes the header of a GCN kernel (`amd_kernel_code_t`) and its record in `.AMDGPU.config`. They
//! are what LLVM writes for the same resources.

use crate::description::abi::stated::StatedBits;
use crate::description::device::Chip;
use crate::description::generated::abi::{self as bits, EntryValue};

/// Pairs of a register's address and its value.
pub(crate) type Record = Vec<[u32; 2]>;

pub(crate) struct KernelHeader<'a> {
    pub entry: &'a [EntryValue],
    pub registers: u32,
    /// With those that hold special registers.
    pub scalar_registers: u32,
    pub local_memory: u32,
    pub scratch: u32,
    pub has_dynamic_stack: bool,
    pub argument_bytes: u32,
    pub float_mode: u32,
}

pub(super) fn address(field: StatedBits) -> u32 {
    field.register.expect("td/abi.td has it in a register")
}

/// The word of a header that holds `field`.
fn word_of(words: &[u32], field: StatedBits) -> u32 {
    let word = field.header.and_then(|it| words.get(it / 4));
    word.map_or(0, |it| *it)
}

pub(crate) fn default_float_mode(chip: Chip) -> u32 {
    let blank = chip.processor().abi().data().blank_header;
    bits::FLOAT_MODE.of(word_of(blank, bits::FLOAT_MODE))
}

/// The record of a GCN function that is no entry point.
pub(crate) fn function_record() -> Record {
    vec![[address(bits::RSRC1), 0]]
}

impl KernelHeader<'_> {
    /// The fields that every GCN stage has in its first register.
    pub(super) fn granules(&self, chip: Chip) -> [(StatedBits, u32); 3] {
        let granules = |count: u32, size| count.max(1).div_ceil(size) - 1;
        [
            (
                bits::VGPR_GRANULES,
                granules(self.registers, chip.data().register_granule),
            ),
            (
                bits::SGPR_GRANULES,
                granules(self.scalar_registers, chip.data().scalar_register_granule),
            ),
            (bits::FLOAT_MODE, self.float_mode),
        ]
    }

    pub(super) fn wave_scratch_kib(&self, chip: Chip) -> u32 {
        (self.scratch.saturating_mul(chip.wavefront_size())).div_ceil(1024)
    }

    pub fn words(&self, chip: Chip) -> Vec<u32> {
        let abi = chip.processor().abi().data();
        let rules = || abi.entry.iter().filter(|it| self.entry.contains(&it.value));
        let fields = [
            (bits::VGPRS, self.registers),
            (bits::SGPRS, self.scalar_registers),
            (
                bits::USER_SGPRS,
                rules().filter(|it| it.from_driver).map(|it| it.words).sum(),
            ),
            (bits::LOCAL_BYTES, self.local_memory),
            (
                bits::LOCAL_GRANULES,
                self.local_memory.div_ceil(chip.data().local_memory_granule),
            ),
            (bits::PRIVATE_BYTES, self.scratch),
            (bits::DYNAMIC_STACK, self.has_dynamic_stack.into()),
            (bits::ARGUMENT_BYTES, self.argument_bytes),
        ];
        // The local ids share a field, and the last one that is asked for sets it.
        let enabled = rules().filter_map(|it| Some((it.enable?, it.enabled_from)));
        let mut words = chip.processor().blank_header();
        for (field, value) in fields.into_iter().chain(self.granules(chip)).chain(enabled) {
            field.set_in_header(&mut words, value);
        }
        words
    }

    /// The record that repeats the registers among its `words`.
    pub fn record(&self, words: &[u32], chip: Chip) -> Record {
        let repeated = |field| [address(field), word_of(words, field)];
        let ring = bits::WAVE_SCRATCH_KIB.set(0, self.wave_scratch_kib(chip));
        vec![
            repeated(bits::RSRC1),
            repeated(bits::RSRC2),
            [address(bits::WAVE_SCRATCH_KIB), ring],
        ]
    }
}
