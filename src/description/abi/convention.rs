//! One family's calling convention.

use core::fmt;

use super::arguments::LaunchField;
use super::entry::EntryRule;
use super::types::ValueType;
use crate::description::device::{Encoding, Processor};
use crate::description::generated::abi::{BoundBuffer, BufferSlot, CONVENTIONS};
use crate::description::layout::AddressSpace;
use crate::description::subtarget::Subtarget;

/// See `Convention` in td/abi.td.
#[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
pub(crate) struct Convention {
    pub encodings: &'static [Encoding],
    pub driverless: &'static [Encoding],
    pub prefix: &'static [LaunchField],
    pub suffix: &'static [LaunchField],
    pub suffix_alignment: u32,
    pub address_bytes: u32,
    pub local_offset_bytes: u32,
    pub sampler_bytes: u32,
    #[cfg_attr(not(feature = "emulate"), allow(dead_code))]
    pub printf_buffer_bytes: u32,
    pub dispatch_packet: &'static [LaunchField],
    pub dispatch_packet_bytes: usize,
    pub bindings: &'static [Binding],
    pub needed_bindings: &'static [Binding],
    pub entry: &'static [EntryRule],
    pub buffer_at_null: bool,
    pub first_kernel_is_floor: bool,
    pub max_private_bytes: u32,
    pub max_ring_bytes: u32,
    pub default_stack_bytes: u32,
    pub registers: &'static [ProgramRegister],
    pub code_alignment: u64,
    pub header_bytes: usize,
    pub blank_header: &'static [u32],
    pub table_section: &'static str,
    pub links: bool,
    pub relocations: &'static [RelocationRule],
    pub driver_symbols: &'static [&'static str],
    #[cfg_attr(not(feature = "emulate"), allow(dead_code))]
    pub scratch_descriptor: &'static [u32],
}

#[cfg(any(feature = "inspect", feature = "isa"))]
impl Convention {
    /// How the loader applies a relocation of this ELF type, if it does.
    pub fn relocation(&self, kind: u32) -> Option<&RelocationRule> {
        self.relocations.iter().find(|rule| rule.kind == kind)
    }
}

/// See `RelocationRule` in td/abi.td.
#[cfg_attr(not(feature = "emulate"), allow(dead_code))]
pub(crate) struct RelocationRule {
    pub kind: u32,
    pub bytes: usize,
    pub first: u32,
    pub relative: bool,
}

/// See `AllOnesNull` in td/abi.td.
#[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
pub(crate) struct AllOnesNull {
    pub space: AddressSpace,
}

/// See `ProgramRegister` in td/abi.td.
#[cfg_attr(not(feature = "inspect"), allow(dead_code))]
pub(crate) struct ProgramRegister {
    pub name: &'static str,
    pub address: u32,
    pub begins_record: bool,
}

/// How Mesa's Clover launches a processor's kernels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Abi(Encoding);

impl Processor {
    /// How its kernels are launched.
    pub fn abi(self) -> Abi {
        Abi(self.encoding())
    }

    /// The words of the header of a GCN kernel that uses nothing.
    #[cfg(feature = "isa")]
    pub(crate) fn blank_header(self) -> alloc::vec::Vec<u32> {
        use crate::description::generated::abi::{MACHINE_MAJOR, MACHINE_MINOR, MACHINE_STEPPING};
        let mut words = self.abi().data().blank_header.to_vec();
        words.resize(self.abi().data().header_bytes / 4, 0);
        for (field, unit) in [
            (MACHINE_MAJOR, 100),
            (MACHINE_MINOR, 10),
            (MACHINE_STEPPING, 1),
        ] {
            field.set_in_header(&mut words, self.gfx() / unit % 10);
        }
        words
    }
}

/// # The driver
impl Subtarget {
    /// How its kernels are launched. No feature changes that.
    pub fn abi(&self) -> Abi {
        self.nearest_chip().processor().abi()
    }
}

impl Abi {
    pub(crate) fn data(self) -> &'static Convention {
        CONVENTIONS
            .iter()
            .find(|convention| convention.encodings.contains(&self.0))
            .expect("td/abi.td has a convention for each encoding")
    }

    /// Whether Mesa can launch kernels on the processor. It cannot on R600 and R700, where the
    /// other methods describe only what LLVM's code would expect.
    pub fn has_driver(self) -> bool {
        !self.data().driverless.contains(&self.0)
    }

    /// `size_t`, which is also the size and alignment of a pointer to global or constant memory.
    pub fn size_type(self) -> ValueType {
        ValueType::natural(self.data().address_bytes)
    }

    /// The bytes that the driver allots for what one launch prints.
    pub fn printf_buffer_size(self) -> u32 {
        self.data().printf_buffer_bytes
    }

    /// The buffers that the driver binds. There are none on GCN, whose code uses addresses.
    pub fn bindings(self) -> &'static [Binding] {
        self.data().bindings
    }

    /// What the driver writes in the dispatch packet. TeraScale has none.
    pub fn dispatch_packet(self) -> &'static [LaunchField] {
        self.data().dispatch_packet
    }
}

impl fmt::Debug for Abi {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Abi({})", self.0)
    }
}

/// A buffer, and the slot at which TeraScale code finds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    pub(crate) slot: BufferSlot,
    pub(crate) index: u32,
    pub(crate) buffer: BoundBuffer,
    pub(crate) stride: u32,
}

impl Binding {
    /// The kind of slot.
    pub fn slot(self) -> BufferSlot {
        self.slot
    }

    /// The slot's number among those of its kind.
    pub fn index(self) -> u32 {
        self.index
    }

    /// What is bound there.
    pub fn buffer(self) -> BoundBuffer {
        self.buffer
    }

    /// The size in bytes of one addressable element of the slot.
    pub fn stride(self) -> u32 {
        self.stride
    }
}
