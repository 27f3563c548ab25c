//! From instructions with allocated registers to the object.

mod function;

use std::ops::Range;

use crate::back::ir::error::CodegenError;
use crate::description::device::Chip;
pub(crate) use function::{KernelResources, MachineFunction, MachineInst, Reference, Symbol};

/// The machine code of a function.
#[derive(Debug)]
pub(crate) struct FunctionCode {
    /// It may be changed until the object is written, as when the callees' needs are known.
    pub kernel: Option<KernelResources>,
}

/// Inserts waits and `s_nop`s, relaxes branches, and encodes.
///
/// # Errors
///
/// `CodegenError::Length` if a branch is too long and there are no `spare_scalars`.
pub(crate) fn finish(
    _chip: Chip,
    _function: &MachineFunction,
) -> Result<FunctionCode, CodegenError> {
    Err(CodegenError::Object("GCN code is not encoded yet".into()))
}

/// All that goes into an object.
#[derive(Default)]
pub(crate) struct ObjectParts {
    /// In any order; the kernels are laid out first.
    pub functions: Vec<FunctionCode>,
    pub constant_data: ConstantData,
    /// The section that describes the kernels to a runtime.
    pub description: Vec<u8>,
}

/// The section `.rodata`. Clover's loader and ours both refuse or lack nothing here, but Clover's
/// takes no writable section.
#[derive(Default)]
pub(crate) struct ConstantData {
    pub bytes: Vec<u8>,
    pub alignment: u64,
    /// The name of each variable, and its range in the bytes.
    pub symbols: Vec<(String, Range<usize>)>,
    /// The offset of each pointer of 64 bits, and the symbol and offset at which it points. Both
    /// loaders fill these in, whatever the offset's sign.
    pub pointers: Vec<(usize, Symbol, i64)>,
}

impl ObjectParts {
    pub fn write(&self, _chip: Chip) -> Result<Vec<u8>, CodegenError> {
        Err(CodegenError::Object(
            "GCN objects are not written yet".into(),
        ))
    }
}
