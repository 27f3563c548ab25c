//! The container that Mesa's Clover takes in `clCreateProgramWithBinary`: a table of kernels and
//! their arguments, followed by the ELF object. It has no magic number and no version, and uses the
//! host's byte order and `size_t`. Only 64-bit little-endian hosts are supported.

use std::collections::HashMap;

use super::compiled::CompiledObject;
use super::description::{KernelDescription, required_size_attribute};
use super::error::{InspectError, damaged};
use super::kernel::Kernel;
use super::wire::{WireReader, WireWriter, word_at};
use super::{elf, printf};
use crate::description::abi::{Abi, Argument, ParameterType, ValueType};
use crate::description::device::WorkGroupSize;
use crate::description::generated::abi::ArgumentKind;

// Kinds of argument.
const SCALAR: u32 = 0;
const GLOBAL: u32 = 2;
const LOCAL: u32 = 3;

// Argument semantics: set by the host, or added by Clover.
const OWN: u32 = 0;
const DIMENSIONS: u32 = 1;
const GLOBAL_OFFSET: u32 = 2;
const PRINTF_BUFFER: u32 = 6;

/// The id and the type of the section with the machine code.
const CODE_ID: u32 = 0;
const EXECUTABLE: u32 = 2;

/// The size of a `cl_mem` or a `size_t` on the host.
const HOST_POINTER_BYTES: u32 = 8;

/// The first word is the kernel count. A text file never starts with so small a number.
const MOST_KERNELS: u32 = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
struct TableArgument {
    kind: u32,
    host_size: u32,
    size: u32,
    align: u32,
    meaning: u32,
}

#[derive(PartialEq)]
struct TableKernel {
    name: String,
    required_group_size: Option<WorkGroupSize>,
    offset: u64,
    arguments: Vec<TableArgument>,
}

impl TableArgument {
    const IMPLICIT: [Self; 2] = [Self::implicit(DIMENSIONS), Self::implicit(GLOBAL_OFFSET)];

    const fn implicit(meaning: u32) -> Self {
        Self {
            kind: SCALAR,
            host_size: 4,
            size: 4,
            align: 4,
            meaning,
        }
    }

    /// It has the alignment of the implicit words before it.
    fn printf_buffer(size: u32) -> Self {
        Self {
            kind: GLOBAL,
            host_size: HOST_POINTER_BYTES,
            size,
            ..Self::implicit(PRINTF_BUFFER)
        }
    }

    /// Clover's argument kinds for constants, images and samplers bind resources that the compiled
    /// code never reads, so those are passed as global pointers and scalars.
    fn of(argument: &Argument) -> Self {
        let (kind, host_size) = match argument.kind() {
            ArgumentKind::Value | ArgumentKind::Sampler => (SCALAR, argument.size()),
            ArgumentKind::Local => (LOCAL, HOST_POINTER_BYTES),
            ArgumentKind::Global | ArgumentKind::Constant | ArgumentKind::Image => {
                (GLOBAL, HOST_POINTER_BYTES)
            }
        };
        Self {
            kind,
            host_size,
            size: argument.size(),
            align: argument.type_align(),
            meaning: OWN,
        }
    }

    fn parameter(&self) -> Option<ParameterType> {
        match (self.kind, self.meaning) {
            (SCALAR, OWN) => ValueType::new(self.size, self.align).map(ParameterType::Value),
            (LOCAL, OWN) => ValueType::new(self.align, self.align).map(ParameterType::Local),
            (GLOBAL, OWN) => Some(ParameterType::Global),
            _ => None,
        }
    }
}

impl TableKernel {
    fn of(kernel: &Kernel) -> Option<Self> {
        let own = kernel.layout()?.arguments().iter().map(TableArgument::of);
        let printf = kernel.layout()?.printf_buffer();
        let printf = printf.map(|place| TableArgument::printf_buffer(place.end - place.start));
        Some(Self {
            name: kernel.name().into(),
            required_group_size: kernel.required_group_size(),
            offset: kernel.symbol_offset(),
            arguments: own.chain(TableArgument::IMPLICIT).chain(printf).collect(),
        })
    }

    fn write(&self, writer: &mut WireWriter) {
        let required = self.required_group_size.map(WorkGroupSize::to_array);
        let attributes = required_size_attribute(self.required_group_size);
        writer.bytes(self.name.as_bytes());
        writer.bytes(attributes.as_bytes());
        writer.list(&required.unwrap_or_default(), |writer, &size| {
            writer.words(&[size, 0])
        });
        writer.words(&[CODE_ID, self.offset as u32]);
        writer.list(&self.arguments, |writer, it| {
            // The 0 selects zero extension of a shorter host value. The host value is never
            // shorter.
            writer.words(&[it.kind, it.host_size, it.size, it.align, 0, it.meaning]);
        });
    }

    fn read(reader: &mut WireReader) -> Option<Self> {
        let (name, _attributes) = (reader.text()?, reader.bytes()?);
        let required_group_size = match reader.list(WireReader::words)?[..] {
            [[0, 0], [0, 0], [0, 0]] => None,
            [[x, 0], [y, 0], [z, 0]] => Some(WorkGroupSize::new(x, y, z)?),
            _ => return None,
        };
        let [CODE_ID, offset] = reader.words()? else {
            return None;
        };
        let arguments = reader.list(|reader| {
            // The fifth word selects zero or sign extension.
            let [kind, host_size, size, align, 0 | 1, meaning] = reader.words()? else {
                return None;
            };
            Some(TableArgument {
                kind,
                host_size,
                size,
                align,
                meaning,
            })
        })?;
        Some(Self {
            name,
            required_group_size,
            offset: offset.into(),
            arguments,
        })
    }

    /// A description from the table entry of a kernel that Mesa compiled; `None` if it has images
    /// or samplers.
    fn describe(&self, abi: Abi) -> Option<KernelDescription> {
        let own = self.arguments.strip_suffix(&TableArgument::IMPLICIT)?;
        let types: Option<Vec<_>> = own.iter().map(TableArgument::parameter).collect();
        let items = self.required_group_size.and_then(WorkGroupSize::items);
        Some(KernelDescription {
            name: self.name.clone(),
            layout: abi.layout(&types?).ok()?,
            required_group_size: self.required_group_size,
            group_items: items.map_or((1, u32::MAX), |items| (items, items)),
            stack_bytes: 0,
            needs: Vec::new(),
            formats: Default::default(),
            qualifiers: None,
            attributes: required_size_attribute(self.required_group_size),
        })
    }
}

/// Writes a Clover binary. The object must have no load errors.
pub(super) fn write(object: &CompiledObject) -> Vec<u8> {
    let kernels: Vec<_> = object.kernels.iter().filter_map(TableKernel::of).collect();
    let mut code = WireWriter::default();
    code.bytes(object.elf());
    let mut writer = WireWriter::default();
    writer.list(&kernels, |writer, kernel| kernel.write(writer));
    writer.list(&[code.0], |writer, code| {
        writer.words(&[CODE_ID, EXECUTABLE, object.elf().len() as u32]);
        writer.bytes(code);
    });
    let mut formats = object.kernels.iter().map(Kernel::printf_formats);
    printf::write(
        &mut writer,
        formats.find(|it| !it.is_empty()).unwrap_or_default(),
    );
    // The strings for `%s` are stored with the formats, not in the `printf` buffer.
    writer.words(&[0]);
    writer.0
}

pub(super) fn read(bytes: &[u8]) -> Result<CompiledObject, InspectError> {
    if word_at(bytes, 0).is_none_or(|kernels| kernels > MOST_KERNELS) {
        return Err(InspectError::NotElf);
    }
    let (table, code) = split(&mut WireReader(bytes))
        .ok_or_else(|| damaged("it starts like a Clover binary, but is incomplete or malformed"))?;
    let code = code.filter(|code| elf::is_elf(code));
    let code = code.ok_or(InspectError::NoMachineCode)?;
    let mut object = elf::read(code)?;
    object.clover_offset = Some(code.as_ptr().addr() - bytes.as_ptr().addr());

    let abi = object.processor.abi();
    let mut listed: HashMap<_, _> = table.iter().map(|it| (it.name.as_str(), it)).collect();
    let mut agrees = true;
    for kernel in &mut object.kernels {
        let entry = listed.remove(kernel.name());
        if kernel.description.is_some() {
            agrees &= entry == TableKernel::of(kernel).as_ref();
        } else if let Some(entry) = entry {
            agrees &= entry.offset == kernel.symbol_offset();
            kernel.description = entry.describe(abi);
        }
    }
    if !agrees || !listed.is_empty() {
        return Err(damaged("its table of kernels does not match its code"));
    }
    Ok(object)
}

/// The table, and the machine code if there is any.
fn split<'a>(reader: &mut WireReader<'a>) -> Option<(Vec<TableKernel>, Option<&'a [u8]>)> {
    let table = reader.list(TableKernel::read)?;
    let sections = reader.list(|reader| Some((reader.words()?, reader.bytes()?)))?;
    let _formats = printf::read(reader)?;
    let _strings_in_buffer = reader.word()?;
    let code = match sections
        .iter()
        .find(|([_, kind, _], _)| *kind == EXECUTABLE)
    {
        Some(&([id, _, size], bytes)) => {
            let is_sound = |code: &&[u8]| id == CODE_ID && code.len() == size as usize;
            Some(WireReader(bytes).bytes().filter(is_sound)?)
        }
        None => None,
    };
    reader.0.is_empty().then_some((table, code))
}
