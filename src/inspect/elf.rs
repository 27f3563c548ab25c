//! Finds the functions of an object and pairs each with the statement of its resources.

use std::collections::HashMap;

use object::read::elf::{ElfFile, FileHeader, Sym};
use object::{Endianness, FileKind, Object, ObjectSection, ObjectSymbol, elf};

use super::config::{self, Record};
use super::{CompiledObject, InspectError, Kernel};
use crate::{Chip, Processor};

/// The symbol type of a kernel that begins with a header.
const STT_AMDGPU_HSA_KERNEL: u8 = 10;

/// Mesa resolves these when it loads an `amdgcn--` kernel.
const DRIVER_SYMBOLS: [&str; 2] = ["SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1"];

/// clang 21 and later give each kernel a callable twin.
const KERNEL_TWIN: &str = "__clang_ocl_kern_imp_";

/// The alignment of the code of every entry point.
const ENTRY_ALIGNMENT: u64 = 256;

struct Function<'a> {
    name: String,
    /// Section and address.
    place: (usize, u64),
    bytes: &'a [u8],
    has_header: bool,
    exported: bool,
}

fn unreadable(error: object::Error) -> InspectError {
    damaged(&error.to_string())
}

fn damaged(reason: &str) -> InspectError {
    InspectError::Damaged(reason.into())
}

pub(super) fn read(bytes: &[u8]) -> Result<CompiledObject, InspectError> {
    if !bytes.starts_with(&elf::ELFMAG) {
        return Err(InspectError::NotElf);
    }
    match FileKind::parse(bytes).map_err(unreadable)? {
        FileKind::Elf32 => read_class::<elf::FileHeader32<Endianness>>(bytes),
        _ => read_class::<elf::FileHeader64<Endianness>>(bytes),
    }
}

fn read_class<Elf: FileHeader<Endian = Endianness>>(
    bytes: &[u8],
) -> Result<CompiledObject, InspectError> {
    let processor = processor(Elf::parse(bytes).map_err(unreadable)?)?;
    let file = ElfFile::<Elf>::parse(bytes).map_err(unreadable)?;
    let mut functions = Vec::new();
    let mut descriptors = HashMap::new();
    let mut undefined_symbols = Vec::new();
    for symbol in file.symbols() {
        let name = String::from_utf8_lossy(symbol.name_bytes().map_err(unreadable)?).into_owned();
        let Some(section) = symbol.section_index() else {
            if symbol.is_undefined() && !name.is_empty() && !DRIVER_SYMBOLS.contains(&&*name) {
                undefined_symbols.push(name);
            }
            continue;
        };
        let contents = || {
            let range = file
                .section_by_index(section)
                .map_err(unreadable)?
                .data_range(symbol.address(), symbol.size())
                .map_err(unreadable)?;
            range.ok_or_else(|| damaged("a symbol lies outside its section"))
        };
        let kind = symbol.elf_symbol().st_type();
        let has_header = kind.0 == STT_AMDGPU_HSA_KERNEL;
        if kind == elf::STT_FUNC || has_header {
            let place = (section.0, symbol.address());
            functions.push(Function {
                name,
                place,
                bytes: contents()?,
                has_header,
                exported: symbol.is_global(),
            });
        } else if let Some(kernel) = name.strip_suffix(".kd") {
            descriptors.insert(kernel.to_owned(), contents()?);
        }
    }
    // LLVM 19 gives a kernel a local alias, which must not stand in for it.
    functions.sort_by_key(|function| (function.place, !function.exported));
    functions.dedup_by_key(|function| function.place);

    let chip = processor.chip();
    let records = match file.section_by_name(".AMDGPU.config") {
        Some(section) => {
            let records = config::records(section.data().map_err(unreadable)?, chip.isa());
            records
                .and_then(|records| pair(&functions, records))
                .ok_or_else(|| damaged("its .AMDGPU.config does not match its functions"))?
        }
        None => vec![None; functions.len()],
    };
    let mut object = CompiledObject {
        processor,
        kernels: Vec::new(),
        functions: Vec::new(),
        undefined_symbols,
    };
    for (function, record) in functions.into_iter().zip(records) {
        match kernel(
            &function,
            record,
            descriptors.get(&function.name).copied(),
            chip,
        )? {
            Some(kernel) => object.kernels.push(Kernel {
                name: function.name,
                ..kernel
            }),
            None => object.functions.push(function.name),
        }
    }
    Ok(object)
}

fn processor(header: &impl FileHeader<Endian = Endianness>) -> Result<Processor, InspectError> {
    let endian = header.endian().map_err(unreadable)?;
    let machine = header.e_machine(endian);
    if machine != elf::EM_AMDGPU {
        return Err(InspectError::ForeignMachine(machine.0));
    }
    let flag = header.e_flags(endian).0 as u8;
    Processor::all()
        .find(|it| it.elf_machine() == flag)
        .ok_or(InspectError::UnknownProcessor(flag))
}

/// The record of each function. Records have no names: they follow the order of the code.
fn pair<'a>(functions: &[Function], records: Vec<Record<'a>>) -> Option<Vec<Option<Record<'a>>>> {
    if records.len() == functions.len() {
        return Some(records.into_iter().map(Some).collect());
    }
    // A private function has a record and no symbol; it shows only as a gap in the code.
    let mut spare = records.len().checked_sub(functions.len())?;
    let marked = functions.iter().any(|function| function.has_header);
    let (mut rest, mut paired) = (&records[..], Vec::new());
    let (mut end, mut after_gap) = (0, false);
    for function in functions {
        let address = function.place.1;
        after_gap |= address != end;
        end = address.saturating_add(function.bytes.len() as u64);
        let may_be_entry = if marked {
            function.has_header
        } else {
            address % ENTRY_ALIGNMENT == 0
        };
        let next_entry = rest
            .iter()
            .take(spare + 1)
            .position(|record| record.is_entry_point());
        if let Some(skipped) = next_entry.filter(|_| may_be_entry && after_gap) {
            (rest, spare, after_gap) = (&rest[skipped..], spare - skipped, false);
        }
        paired.push(Some(*rest.split_off_first()?));
    }
    (!rest.iter().any(|record| record.is_entry_point())).then_some(paired)
}

fn kernel(
    function: &Function,
    record: Option<Record>,
    descriptor: Option<&[u8]>,
    chip: Chip,
) -> Result<Option<Kernel>, InspectError> {
    let short = || damaged("a kernel's header is cut short");
    if function.has_header {
        return config::from_mesa_header(function.bytes, chip)
            .ok_or_else(short)
            .map(Some);
    }
    let callable = !function.exported || function.name.starts_with(KERNEL_TWIN);
    let kernel = match (descriptor, record) {
        (Some(descriptor), _) => config::from_descriptor(descriptor, chip).ok_or_else(short)?,
        (_, Some(record)) if record.is_entry_point() && !callable => record.kernel(chip),
        _ => return Ok(None),
    };
    Ok(Some(Kernel {
        code_size: function.bytes.len() as u64,
        ..kernel
    }))
}
