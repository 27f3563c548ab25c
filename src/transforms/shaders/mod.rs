//! The passes over TeraScale's vertex and pixel shaders.
//!
//! - `protect`: keeps the optimiser from changing what a shader needs of its driver or its neighbours.
//! - `exports`: moves all exports to the shader's end.

pub(crate) mod exports;
pub(crate) mod protect;

use super::provenance;
use super::target::Target;
use crate::description::layout::AddressSpace;
use crate::llvm::{Function, Opcode, PointerUse, Value, convention};
use crate::toolchain::linked::DIALECT;

/// Whether `function` is a pixel shader; `None` if it is not a vertex shader either.
pub(crate) fn is_pixel_shader(function: Function) -> Option<bool> {
    match function.convention() {
        _ if function.is_declaration() => None,
        convention::PIXEL => Some(true),
        convention::VERTEX => Some(false),
        _ => None,
    }
}

/// Whether `function` is a vertex or a pixel shader.
pub(crate) fn draws(function: Function) -> bool {
    is_pixel_shader(function).is_some()
}

/// The address space of an access that needs what only a kernel's launch sets up: local memory, or a
/// buffer. A constant table is neither.
pub(crate) fn buffer_space(access: PointerUse) -> Option<AddressSpace> {
    let space = AddressSpace::from_number(access.space(), DIALECT)?;
    let is_buffer = match space {
        AddressSpace::Constant => {
            let mut roots = provenance::roots(access.pointer);
            roots.retain(|it| !it.is_blank());
            roots.is_empty() || roots.iter().any(|it| it.is_a(Opcode::LLVMIntToPtr))
        }
        _ => matches!(space, AddressSpace::Global | AddressSpace::Local),
    };
    is_buffer.then_some(space)
}

/// The size of the constant tables among `globals`.
pub(crate) fn table_bytes(target: &Target, globals: &[Value]) -> u64 {
    let tables = globals
        .iter()
        .filter(|it| it.is_variable() && it.is_read_only());
    (tables.map(|it| it.value_type().size(target.data()))).fold(0, u64::saturating_add)
}
