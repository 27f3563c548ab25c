//! A function whose registers are allocated: what the rest of the code generator hands over.

use crate::back::ir::SourceLine;
use crate::common::diagnostic::Location;
use crate::description::abi::EntryRegister;
use crate::description::device::Chip;
use crate::description::generated::abi::EntryValue;
use crate::isa::gcn::Instruction;

/// A kernel, or a function that `s_swappc_b64` enters and `s_setpc_b64` leaves.
///
/// Every access has ended before either instruction, so no wait is needed after them.
#[derive(Clone, Debug, Default)]
pub(crate) struct MachineFunction {
    pub name: String,
    /// In layout order. Each falls through to the next, may be empty, and may have branches anywhere.
    pub blocks: Vec<Vec<MachineInst>>,
    pub locations: Vec<Location>,
    pub kernel: Option<KernelResources>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct MachineInst {
    pub instruction: Instruction,
    pub reference: Option<Reference>,
    pub line: SourceLine,
    /// Whether it is inline assembly. Such an `s_waitcnt` is never loosened, while any other loses
    /// the counters that are known to be low enough. Such a branch needs no `reference`: its own
    /// operand then counts the words of the instructions as they are given.
    pub is_inline: bool,
}

impl MachineInst {
    pub fn new(instruction: Instruction, line: SourceLine) -> Self {
        Self {
            instruction,
            reference: None,
            line,
            is_inline: false,
        }
    }
}

/// What replaces an operand once the code is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reference {
    /// The target of a branch. `vcc` and `scc` must be dead once the branch has read its condition,
    /// since a long branch overwrites them.
    Block(usize),
    /// The `Operand::Literal` of the `s_add_u32` after an `s_getpc_b64`: the low half of the
    /// distance to this many bytes past the symbol. Mesa reads an addend as 32 bits without a sign,
    /// so the offset must be from 0 to 2^30; add any other with instructions.
    Low(Symbol, i64),
    /// The high half, for the `s_addc_u32` after that.
    High(Symbol, i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    /// An index into the object's functions.
    Function(usize),
    /// The first byte of the constant variables.
    ConstantData,
    WritableData,
}

/// What a kernel's header states. Each count includes the functions that the kernel may call.
///
/// The header always has IEEE mode and DX10 clamping on, and private elements of 4 bytes.
#[derive(Clone, Debug, Default)]
pub(crate) struct KernelResources {
    /// The values that the code expects in registers at its start. Mesa supplies no `Queue`,
    /// `DispatchId`, `FlatScratch` or `PrivateSize`. With scratch memory, it must have
    /// `ScratchDescriptor` and `ScratchOffset`.
    pub entry: Vec<EntryValue>,
    /// One more than the highest VGPR. It is raised to cover `entry`.
    pub vector_registers: u32,
    /// One more than the highest numbered SGPR, without `vcc`. It is raised to cover `entry`, and then
    /// by 2 for `vcc`, or by 4 if `flat_scratch` is in `entry` or is used. The sum is at most 104.
    pub scalar_registers: u32,
    pub uses_flat_scratch: bool,
    /// The bytes of scratch memory of a work-item: all frames, and the room for a stack that grows.
    pub scratch_bytes: u32,
    /// Whether there is recursion, a call through a pointer, or an array of variable length.
    pub has_dynamic_stack: bool,
    /// The bytes of the kernel's own local arrays. If it has local arguments too, this is the base
    /// that it adds to them, since Clover allots the sum.
    pub local_bytes: u32,
    /// `ArgumentLayout::suffix_end`, or `suffix_offset` if no implicit argument is read.
    pub argument_bytes: u32,
    /// The field FLOAT_MODE. `None` rounds to nearest, and keeps subnormal doubles but not floats.
    pub float_mode: Option<u32>,
}

impl KernelResources {
    /// The registers in which each value of `entry` arrives. Every value moves those after it, so
    /// ask once `entry` is complete. `LocalIdX` is always there.
    pub fn entry_registers(&self, chip: Chip) -> Vec<EntryRegister> {
        chip.processor().abi().entry_registers(&self.entry)
    }
}
