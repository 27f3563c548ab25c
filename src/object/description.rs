//! Our own section, with what ELF cannot say of a kernel. docs/abi.md gives its format.

use super::error::{InspectError, damaged};
use super::wire::WireReader;
use crate::abi::{Abi, ArgumentLayout, ParameterType, ValueType};
use crate::device::WorkGroupSize;
use crate::generated::abi::{ArgumentKind, KINDS, NEEDS, Need};

pub(crate) const SECTION: &str = ".radeon_target.kernels";
const VERSION: u32 = 1;

/// How a kernel is to be launched.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct KernelDescription {
    pub name: String,
    pub layout: ArgumentLayout,
    pub required_group_size: Option<WorkGroupSize>,
    /// The fewest and the most work-items in a group that it was compiled for.
    pub group_items: (u32, u32),
    /// The part of its private memory that is there for a growing stack.
    pub stack_bytes: u32,
    pub needs: Vec<Need>,
}

/// A linker joins the sections of its inputs, so there may be several, one after another.
pub(super) fn read(section: &[u8], abi: Abi) -> Result<Vec<KernelDescription>, InspectError> {
    let (mut reader, mut kernels) = (WireReader(section), Vec::new());
    while !reader.0.is_empty() {
        let block = match reader.word() {
            Some(VERSION) => reader.list(|reader| read_kernel(reader, abi)),
            Some(later) if later > VERSION => return Err(InspectError::LaterFormat(later)),
            _ => None,
        };
        kernels.extend(block.ok_or_else(|| damaged("the description of its kernels is unsound"))?);
    }
    Ok(kernels)
}

fn read_kernel(reader: &mut WireReader, abi: Abi) -> Option<KernelDescription> {
    let name = reader.text()?;
    let [x, y, z, least, most, stack_bytes] = reader.words()?;
    let needs = reader.list(|reader| {
        let number = reader.word()?;
        Some(Need::ALL[NEEDS.iter().position(|it| it.stored == number)?])
    })?;
    let stored = reader.list(|reader| {
        let names = (reader.text()?, reader.text()?);
        let [kind, offset, size, align] = reader.words()?;
        let ty = match ArgumentKind::ALL[KINDS.iter().position(|it| it.stored == kind)?] {
            ArgumentKind::Value => ParameterType::Value(ValueType::new(size, align)?),
            ArgumentKind::Local => ParameterType::Local(ValueType::new(align, align)?),
            ArgumentKind::Global => ParameterType::Global,
            ArgumentKind::Constant => ParameterType::Constant,
            ArgumentKind::Image => ParameterType::Image,
            ArgumentKind::Sampler => ParameterType::Sampler,
        };
        Some((ty, (offset, size), names))
    })?;
    let types: Vec<_> = stored.iter().map(|&(ty, ..)| ty).collect();
    let mut layout = abi.layout(&types).ok()?;
    for (argument, (_, place, names)) in layout.arguments.iter_mut().zip(stored) {
        (argument.name, argument.type_name) = names;
        ((argument.offset(), argument.size()) == place).then_some(())?;
    }
    Some(KernelDescription {
        name,
        layout,
        required_group_size: WorkGroupSize::new(x, y, z),
        group_items: (least, most),
        stack_bytes,
        needs,
    })
}

#[cfg(feature = "_llvm")]
#[allow(dead_code)]
pub(crate) fn write(kernels: &[KernelDescription]) -> Vec<u8> {
    let mut writer = super::wire::WireWriter::default();
    writer.words(&[VERSION]);
    writer.list(kernels, |writer, kernel| {
        writer.bytes(kernel.name.as_bytes());
        writer.words(&(kernel.required_group_size).map_or([0; 3], WorkGroupSize::to_array));
        let (least, most) = kernel.group_items;
        writer.words(&[least, most, kernel.stack_bytes]);
        writer.list(&kernel.needs, |writer, &need| {
            writer.words(&[NEEDS[need as usize].stored]);
        });
        writer.list(kernel.layout.arguments(), |writer, argument| {
            writer.bytes(argument.name().as_bytes());
            writer.bytes(argument.type_name().as_bytes());
            let kind = KINDS[argument.kind() as usize].stored;
            writer.words(&[
                kind,
                argument.offset(),
                argument.size(),
                argument.type_align(),
            ]);
        });
    });
    writer.0
}
