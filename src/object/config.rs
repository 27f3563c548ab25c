//! Reads resource use from the three places where an object records it: the `.AMDGPU.config`
//! section, Mesa's kernel header and HSA's kernel descriptor.

use super::kernel::{Kernel, RegisterWord};
use super::section::FileBytes;
use super::wire::word_at;
use crate::description::abi::convention::{Abi, ProgramRegister};
use crate::description::abi::stated::StatedBits;
use crate::description::device::{Chip, Isa};
use crate::description::generated::abi as bits;
use crate::description::generated::intrinsics::STAGES;

pub(crate) const SECTION: &str = ".AMDGPU.config";

/// The size of an entry: a register's address and its value.
const PAIR: usize = 8;

/// The register settings of one function.
#[derive(Clone)]
pub(super) struct ConfigRecord(pub FileBytes);

fn register(abi: Abi, address: u32) -> Option<&'static ProgramRegister> {
    abi.data().registers.iter().find(|it| it.address == address)
}

/// Splits `.AMDGPU.config` into a record for each function; `None` if it is malformed.
pub(super) fn records(section: &FileBytes, abi: Abi) -> Option<Vec<ConfigRecord>> {
    let is_start = |pair: &[u8; PAIR]| {
        word_at(pair, 0)
            .and_then(|address| register(abi, address))
            .is_some_and(|it| it.begins_record)
    };
    let (pairs, []) = section.as_chunks() else {
        return None;
    };
    let mut offset = 0;
    let records = pairs.chunk_by(|_, next| !is_start(next)).map(|pairs| {
        let size = pairs.as_flattened().len() as u64;
        offset += size;
        section.part(offset - size, size).map(ConfigRecord)
    });
    pairs.first().is_none_or(is_start).then_some(())?;
    records.collect()
}

/// The offset in `record` of the word that holds `field`.
pub(crate) fn place_in_record(record: &[u8], field: StatedBits) -> Option<usize> {
    let register = field.register?;
    let index = (record.chunks(PAIR)).position(|pair| word_at(pair, 0) == Some(register))?;
    Some(index * PAIR + 4)
}

impl ConfigRecord {
    fn get(&self, field: StatedBits) -> Option<u32> {
        Some(field.of(word_at(&self.0, place_in_record(&self.0, field)?)?))
    }

    /// The value of its first register, which is the resource register of the function's shader
    /// stage.
    fn resources(&self) -> u32 {
        word_at(&self.0, 4).unwrap_or(0)
    }

    /// A work-item's share of the scratch ring, for which each TeraScale stage has a register.
    fn ring_words(&self) -> Option<u32> {
        let of_shaders = STAGES.iter().map(|it| Some(it.ring));
        let mut registers = [bits::RING_WORDS.register].into_iter().chain(of_shaders);
        registers.find_map(|register| {
            self.get(StatedBits {
                register,
                ..bits::RING_WORDS
            })
        })
    }

    /// LLVM writes a record of zeros for a GCN function that is not an entry point.
    pub fn is_entry_point(&self) -> bool {
        self.get(bits::RSRC1) != Some(0)
    }

    pub fn kernel(&self, chip: Chip) -> Kernel {
        let (abi, resources) = (chip.processor().abi(), self.resources());
        // Skip the pseudo-addresses under which LLVM records spill counts.
        let pairs = self.0.chunks(PAIR);
        let register_words = pairs
            .filter_map(|pair| register_word(abi, word_at(pair, 0), word_at(pair, 4)))
            .collect();
        if chip.isa() != Isa::Gcn {
            let words = self.get(bits::LOCAL_WORDS);
            return Kernel {
                is_shader: words.is_none(),
                register_words,
                entry_registers: words.map_or(Vec::new(), |_| abi.entry_registers(&[])),
                registers: bits::GPRS.of(resources),
                allocated_registers: bits::GPRS.of(resources),
                stack_entries: Some(bits::STACK_ENTRIES.of(resources)),
                local_memory: words.unwrap_or(0).saturating_mul(4),
                scratch: 4 * self.ring_words().unwrap_or(0),
                ..Kernel::default()
            };
        }
        let granules = self.get(bits::LOCAL_GRANULES).unwrap_or(0);
        let ring = (self.get(bits::WAVE_SCRATCH_KIB)).or(self.get(bits::SHADER_WAVE_SCRATCH_KIB));
        Kernel {
            is_shader: self.get(bits::RSRC1).is_none(),
            register_words,
            local_memory: granules * chip.data().local_memory_granule,
            scratch: ring.unwrap_or(0) * 1024 / chip.wavefront_size(),
            ..from_rsrc1(resources, chip)
        }
    }
}

/// The value of `field` in a kernel's header.
pub(super) fn in_header(header: &[u8], field: StatedBits) -> Option<u32> {
    Some(field.of(word_at(header, field.header?)?))
}

/// A Mesa kernel from its `amd_kernel_code_t`.
pub(super) fn from_mesa_header(header: FileBytes, chip: Chip) -> Option<Kernel> {
    let get = |field| in_header(&header, field);
    let abi = chip.processor().abi();
    let kernel = Kernel {
        registers: get(bits::VGPRS)?,
        scalar_registers: get(bits::SGPRS),
        entry_registers: abi.place_registers(get(bits::USER_SGPRS), |it| get(it).unwrap_or(0)),
        ..from_fields(get, chip)?
    };
    Some(Kernel {
        header: Some(header),
        ..kernel
    })
}

/// An HSA kernel from its `.kd` symbol.
pub(super) fn from_descriptor(bytes: &[u8], chip: Chip) -> Option<Kernel> {
    from_fields(|it| Some(it.of(word_at(bytes, it.descriptor?)?)), chip)
}

fn from_fields(get: impl Fn(StatedBits) -> Option<u32>, chip: Chip) -> Option<Kernel> {
    let word = |it: StatedBits| register_word(chip.processor().abi(), it.register, get(it));
    Some(Kernel {
        register_words: vec![word(bits::RSRC1)?, word(bits::RSRC2)?],
        local_memory: get(bits::LOCAL_BYTES)?,
        scratch: get(bits::PRIVATE_BYTES)?,
        ..from_rsrc1(get(bits::RSRC1)?, chip)
    })
}

fn from_rsrc1(rsrc1: u32, chip: Chip) -> Kernel {
    let registers = (bits::VGPR_GRANULES.of(rsrc1) + 1) * chip.data().register_granule;
    let scalar = (bits::SGPR_GRANULES.of(rsrc1) + 1) * chip.data().scalar_register_granule;
    Kernel {
        registers,
        scalar_registers: Some(scalar),
        allocated_registers: registers,
        allocated_scalar_registers: Some(scalar),
        ..Kernel::default()
    }
}

fn register_word(abi: Abi, address: Option<u32>, value: Option<u32>) -> Option<RegisterWord> {
    let register = register(abi, address?)?;
    Some(RegisterWord {
        name: register.name,
        address: register.address,
        value: value?,
    })
}
