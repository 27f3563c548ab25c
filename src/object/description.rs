//! The description section, which this crate adds to record what ELF cannot: each kernel's
//! arguments, work-group sizes and runtime requirements. docs/abi.md gives its format.

use std::sync::Arc;

use super::error::{InspectError, damaged};
use super::printf::{self, PrintfFormat};
use super::qualifiers::Qualifiers;
use super::wire::WireReader;
use crate::description::abi::{Abi, ArgumentLayout, ParameterType};
use crate::description::device::WorkGroupSize;
use crate::description::generated::abi::{NEEDS, Need};

/// LLVM does not mark a section with this prefix as loaded.
pub(crate) const SECTION: &str = ".AMDGPU.comment.radeon_target";
/// The version that is written.
const VERSION: u32 = 3;
/// The versions that added to it. The earlier ones are read because users have stored such objects.
const PRINTF_SINCE: u32 = 2;
const QUALIFIERS_SINCE: u32 = 3;

/// How a kernel is to be launched.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct KernelDescription {
    pub name: String,
    pub layout: ArgumentLayout,
    pub required_group_size: Option<WorkGroupSize>,
    /// The minimum and maximum work-items in a group that it was compiled for.
    pub group_items: (u32, u32),
    /// The bytes of its private memory that are reserved for a dynamic stack.
    pub stack_bytes: u32,
    pub needs: Vec<Need>,
    /// The whole program's `printf` formats if this kernel prints; otherwise empty.
    pub formats: Arc<[PrintfFormat]>,
    /// One for each argument.
    pub qualifiers: Option<Vec<Qualifiers>>,
    /// The text for `CL_KERNEL_ATTRIBUTES`.
    pub attributes: String,
}

/// The attribute that requires `size`, or nothing.
pub(crate) fn required_size_attribute(size: Option<WorkGroupSize>) -> String {
    let spell = |[x, y, z]: [u32; 3]| format!("reqd_work_group_size({x},{y},{z})");
    size.map(|it| spell(it.to_array())).unwrap_or_default()
}

/// A linker concatenates the sections of its inputs, so the section may hold several blocks.
pub(super) fn read(section: &[u8], abi: Abi) -> Result<Vec<KernelDescription>, InspectError> {
    let (mut reader, mut kernels) = (WireReader(section), Vec::new());
    while !reader.0.is_empty() {
        let block = match reader.word() {
            Some(version @ 1..=VERSION) => read_block(&mut reader, version, abi),
            Some(later) if later > VERSION => {
                return Err(InspectError::LaterFormat(later));
            }
            _ => None,
        };
        kernels
            .extend(block.ok_or_else(|| damaged("its kernel description section is malformed"))?);
    }
    Ok(kernels)
}

fn read_block(reader: &mut WireReader, version: u32, abi: Abi) -> Option<Vec<KernelDescription>> {
    if version < PRINTF_SINCE {
        return reader.list(|reader| read_kernel(reader, abi));
    }
    let formats = Arc::<[_]>::from(printf::read(reader)?);
    reader.list(|reader| {
        let mut kernel = read_kernel(reader, abi)?;
        match reader.word()? {
            0 => {}
            1 => (kernel.layout.prints, kernel.formats) = (true, formats.clone()),
            _ => return None,
        }
        if version >= QUALIFIERS_SINCE {
            let listed = reader.list(|reader| Qualifiers::from_stored(reader.word()?))?;
            kernel.qualifiers = match listed.len() {
                count if count == kernel.layout.arguments().len() => Some(listed),
                0 => None,
                _ => return None,
            };
            kernel.attributes = reader.text()?;
        }
        Some(kernel)
    })
}

fn read_kernel(reader: &mut WireReader, abi: Abi) -> Option<KernelDescription> {
    let name = reader.text()?;
    let [x, y, z, least, most, stack_bytes] = reader.words()?;
    let needs = reader.list(|reader| {
        let number = reader.word()?;
        Some(Need::ALL[NEEDS.iter().position(|it| it.stored == number)?])
    })?;
    let mut places = Vec::new();
    let parameters = reader.list(|reader| {
        let (name, type_name) = (reader.text()?, reader.text()?);
        let [offset, kind, size, align] = reader.words()?;
        places.push((offset, size));
        Some((
            ParameterType::from_stored([kind, size, align])?,
            name,
            type_name,
        ))
    })?;
    let layout = abi.named_layout(parameters).ok()?;
    let derived = layout.arguments().iter().map(|it| (it.offset(), it.size()));
    derived.eq(places).then_some(())?;
    Some(KernelDescription {
        name,
        layout,
        required_group_size: WorkGroupSize::new(x, y, z),
        group_items: (least, most),
        stack_bytes,
        needs,
        formats: Arc::default(),
        qualifiers: None,
        attributes: required_size_attribute(WorkGroupSize::new(x, y, z)),
    })
}

/// A block has one table of `printf` formats, so a kernel with another begins a new block.
#[cfg(feature = "isa")]
pub(crate) fn write(kernels: &[KernelDescription]) -> Vec<u8> {
    let (mut bytes, mut start, mut formats) = (Vec::new(), 0, None);
    for (index, kernel) in kernels.iter().enumerate().filter(|it| it.1.layout.prints) {
        if formats
            .replace(&kernel.formats)
            .is_some_and(|it| *it != kernel.formats)
        {
            bytes.extend(write_block(
                &kernels[std::mem::replace(&mut start, index)..index],
            ));
        }
    }
    [bytes, write_block(&kernels[start..])].concat()
}

#[cfg(feature = "isa")]
fn write_block(kernels: &[KernelDescription]) -> Vec<u8> {
    let mut writer = super::wire::WireWriter::default();
    let printer = kernels.iter().find(|kernel| kernel.layout.prints);
    writer.words(&[VERSION]);
    printf::write(&mut writer, printer.map_or(&[], |kernel| &kernel.formats));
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
            writer.words(&[argument.offset()]);
            writer.words(&argument.stored());
        });
        writer.words(&[kernel.layout.prints.into()]);
        let qualifiers = kernel.qualifiers.as_deref().unwrap_or_default();
        writer.list(qualifiers, |writer, it| writer.words(&[it.stored()]));
        writer.bytes(kernel.attributes.as_bytes());
    });
    writer.0
}
