//! Separates kernels from other functions, and matches each with its resource record.

use std::collections::HashMap;

use super::compiled::CompiledObject;
use super::config::{self, ConfigRecord};
use super::description::KernelDescription;
use super::error::{InspectError, damaged};
use super::kernel::Kernel;
use super::section::{FileBytes, Function, Section};
use crate::description::device::Chip;
use crate::description::generated::abi::{EntryValue, Need};

/// The name prefix of the callable copy that clang 21 and later emit for each kernel.
pub(crate) const KERNEL_TWIN: &str = "__clang_ocl_kern_imp_";

pub(super) struct FunctionSymbol {
    /// Its code still includes any kernel header.
    pub function: Function,
    pub has_header: bool,
    pub exported: bool,
}

/// Fills in the object's kernels and functions. `records` is `None` if there is no `.AMDGPU.config`.
pub(super) fn classify(
    object: &mut CompiledObject,
    mut symbols: Vec<FunctionSymbol>,
    records: Option<Option<Vec<ConfigRecord>>>,
    descriptors: &HashMap<String, FileBytes>,
) -> Result<(), InspectError> {
    // LLVM 19 gives a kernel a local alias. Keep the exported symbol.
    let place = |it: &FunctionSymbol| (it.function.section, it.function.entry_offset);
    symbols.sort_by_key(|symbol| (place(symbol), !symbol.exported));
    symbols.dedup_by_key(|symbol| place(symbol));

    let chip = object.chip();
    let records = match records {
        Some(records) => records
            .and_then(|records| match_records(&symbols, records, chip))
            .ok_or_else(|| damaged("its .AMDGPU.config does not match its functions"))?,
        None => vec![None; symbols.len()],
    };
    for (mut symbol, record) in symbols.into_iter().zip(records) {
        let descriptor = descriptors.get(&symbol.function.name);
        match kernel(&mut symbol, record.as_ref(), descriptor, chip)? {
            Some(kernel) => object.kernels.push(Kernel {
                function: symbol.function,
                record: record.map(|record| record.0),
                ..kernel
            }),
            None => {
                object.function_names.push(symbol.function.name.clone());
                object.functions.push(symbol.function);
            }
        }
    }
    Ok(())
}

/// Attaches each kernel's description, and collects its runtime requirements from that and from the
/// object.
pub(super) fn describe(object: &mut CompiledObject, descriptions: Vec<KernelDescription>) {
    let mut by_name: HashMap<_, _> = (descriptions.into_iter())
        .map(|description| (description.name.clone(), description))
        .collect();
    // On TeraScale LLVM gives local arrays a writable section, which nothing refers to.
    let links = object.processor.abi().data().links;
    let has_variables = links && object.sections.iter().any(Section::is_writable);
    for kernel in &mut object.kernels {
        kernel.description = by_name.remove(kernel.name());
        let stated = kernel.description.as_ref().map_or(&[][..], |it| &it.needs);
        let asks_for_queue =
            (kernel.entry_registers.iter()).any(|it| it.value() == EntryValue::Queue);
        let is_needed = |need: &Need| match need {
            _ if stated.contains(need) => true,
            Need::WritableData => has_variables,
            Need::Queue => asks_for_queue,
            _ => false,
        };
        kernel.needs = Need::ALL.iter().copied().filter(is_needed).collect();
    }
}

/// Matches each function with its record. Records have no names: they are in the order in which
/// LLVM emitted the code.
fn match_records(
    symbols: &[FunctionSymbol],
    records: Vec<ConfigRecord>,
    chip: Chip,
) -> Option<Vec<Option<ConfigRecord>>> {
    let headers = symbols.iter().filter(|symbol| symbol.has_header).count();
    let mut entries = records.iter().filter(|record| record.is_entry_point());
    // If every entry point has a header, match only those. The other functions may be in any
    // section.
    if headers > 0 && headers == entries.clone().count() {
        let next = |it: &FunctionSymbol| it.has_header.then(|| entries.next().cloned())?;
        return Some(symbols.iter().map(next).collect());
    }
    if records.len() == symbols.len() {
        return Some(records.into_iter().map(Some).collect());
    }
    // A private function has a record and no symbol; it shows only as a gap in the code.
    let mut spare = records.len().checked_sub(symbols.len())?;
    let alignment = chip.processor().abi().data().code_alignment;
    let (mut rest, mut paired) = (&records[..], Vec::new());
    let (mut end, mut after_gap) = (0, false);
    for symbol in symbols {
        let address = symbol.function.entry_offset;
        after_gap |= address != end;
        end = address.saturating_add(symbol.function.code.len() as u64);
        let may_be_entry = match headers {
            0 => address % alignment == 0,
            _ => symbol.has_header,
        };
        let next_entry = || {
            rest.iter()
                .take(spare + 1)
                .position(|it| it.is_entry_point())
        };
        if let Some(skipped) = (may_be_entry && after_gap).then(next_entry).flatten() {
            (rest, spare, after_gap) = (&rest[skipped..], spare - skipped, false);
        }
        paired.push(Some(rest.split_off_first()?.clone()));
    }
    (!rest.iter().any(|record| record.is_entry_point())).then_some(paired)
}

/// The kernel for `symbol`, if it is one. Any header is split off its code.
fn kernel(
    symbol: &mut FunctionSymbol,
    record: Option<&ConfigRecord>,
    descriptor: Option<&FileBytes>,
    chip: Chip,
) -> Result<Option<Kernel>, InspectError> {
    let callable = !symbol.exported || symbol.function.name.starts_with(KERNEL_TWIN);
    let kernel = match (descriptor, record) {
        _ if symbol.has_header => split_header(&mut symbol.function, chip),
        (Some(descriptor), _) => config::from_descriptor(descriptor, chip),
        (_, Some(record)) if record.is_entry_point() && !callable => Some(record.kernel(chip)),
        _ => return Ok(None),
    };
    (kernel.map(Some)).ok_or_else(|| damaged("a kernel's header is truncated"))
}

fn split_header(function: &mut Function, chip: Chip) -> Option<Kernel> {
    let size = chip.processor().abi().data().header_bytes as u64;
    let header = function.code.part(0, size)?;
    function.code = function
        .code
        .part(size, function.code.len() as u64 - size)?;
    function.entry_offset += size;
    config::from_mesa_header(header, chip)
}
