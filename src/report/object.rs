//! `inspect`, and what `compile --report` shares with it.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::kernel::KernelReport;
use super::table::{Table, field, listed, section};
use crate::description::abi::Binding;
use crate::description::device::{Chip, WorkGroupSize};
use crate::description::subtarget::Subtarget;
use crate::object::{CompiledObject, Kernel, LoadError, Relocation, Section};

/// What a compiled object holds. `Display` prints it for people.
#[derive(Debug, Serialize, JsonSchema)]
pub struct ObjectReport {
    /// LLVM's name for the processor.
    processor: &'static str,
    /// The low byte of `e_flags`.
    elf_machine: u8,
    /// The chip for which occupancy is computed.
    chip: &'static str,
    kernels: Vec<KernelReport>,
    /// Functions that are not kernels.
    functions: Vec<String>,
    undefined_symbols: Vec<String>,
    /// elf, or clover for an object in a Clover binary.
    format: &'static str,
    /// The sections that are loaded into device memory.
    sections: Vec<SectionReport>,
    /// The buffers that the driver binds; none on GCN.
    bindings: Vec<BindingReport>,
    /// Each reason why it cannot become a binary for Mesa's Clover.
    load_errors: Vec<LoadErrorReport>,
    /// Whether the text stops after the table of kernels.
    #[serde(skip)]
    is_summary: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
struct SectionReport {
    name: String,
    /// Where its bytes start in the file; null if it is all zeros.
    file_offset: Option<usize>,
    size: u64,
    align: u64,
    code: bool,
    writable: bool,
    relocations: Vec<RelocationReport>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct RelocationReport {
    offset: u64,
    /// One of ELF's `R_AMDGPU_*` numbers.
    r#type: u32,
    symbol: String,
    /// The index in `sections` of the symbol's section; null if the object does not hold it.
    target_section: Option<usize>,
    /// The symbol's offset there.
    target_offset: Option<u64>,
    /// Null if the addend is stored at the relocated location.
    addend: Option<i64>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct BindingReport {
    slot: &'static str,
    index: u32,
    buffer: &'static str,
    stride: u32,
}

#[derive(Debug, Serialize, JsonSchema)]
struct LoadErrorReport {
    /// Null if the error is about the whole object.
    kernel: Option<String>,
    message: String,
}

impl ObjectReport {
    /// Occupancy is for `chip`, at `group_size` or else at each kernel's best.
    pub fn new(object: &CompiledObject, chip: Chip, group_size: Option<WorkGroupSize>) -> Self {
        Self::with_sizes(object, chip, |_| group_size)
    }

    /// A shorter report, for an object compiled for `subtarget`. Occupancy is at the `+mwgs` size
    /// for each kernel that allows it.
    pub fn summary(object: &CompiledObject, subtarget: &Subtarget) -> Self {
        let stated = subtarget.stated_work_group_size();
        let size = |kernel: &Kernel| stated.filter(|it| kernel.is_compiled_for(it.items()));
        Self {
            is_summary: true,
            ..Self::with_sizes(object, subtarget.nearest_chip(), size)
        }
    }

    fn with_sizes(
        object: &CompiledObject,
        chip: Chip,
        size: impl Fn(&Kernel) -> Option<WorkGroupSize>,
    ) -> Self {
        let processor = if object.runs_on(chip) {
            chip.processor()
        } else {
            object.processor()
        };
        let kernel = |it| KernelReport::new(object, it, chip, size(it));
        let relocation = |it: &Relocation| RelocationReport {
            offset: it.offset(),
            r#type: it.kind(),
            symbol: it.symbol().into(),
            target_section: it.target().map(|(section, _)| section),
            target_offset: it.target().map(|(_, offset)| offset),
            addend: it.addend(),
        };
        let section = |it: &Section| SectionReport {
            name: it.name().into(),
            file_offset: object.file_offset(it),
            size: it.size(),
            align: it.align(),
            code: it.is_code(),
            writable: it.is_writable(),
            relocations: it.relocations().iter().map(relocation).collect(),
        };
        let binding = |it: &Binding| BindingReport {
            slot: it.slot().name(),
            index: it.index(),
            buffer: it.buffer().name(),
            stride: it.stride(),
        };
        let load_error = |it: &LoadError| LoadErrorReport {
            kernel: it.kernel().map(String::from),
            message: it.to_string(),
        };
        Self {
            processor: processor.name(),
            elf_machine: processor.elf_machine(),
            chip: chip.name(),
            kernels: object.kernels().iter().map(kernel).collect(),
            functions: object.functions().to_vec(),
            undefined_symbols: object.undefined_symbols().to_vec(),
            format: if object.is_clover() { "clover" } else { "elf" },
            sections: object.sections().iter().map(section).collect(),
            bindings: processor.abi().bindings().iter().map(binding).collect(),
            load_errors: object.load_errors().iter().map(load_error).collect(),
            is_summary: false,
        }
    }

    /// Prints the sections and bindings, and whether Clover can load the object.
    fn write_loading(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        section(f, "loading")?;
        let sections = self.sections.iter().map(|it| {
            let size = format!("{} {} B", it.name.escape_debug(), it.size);
            match it.relocations.len() {
                0 => size,
                1 => format!("{size} with 1 relocation"),
                count => format!("{size} with {count} relocations"),
            }
        });
        field(f, "sections", listed(sections))?;
        if !self.bindings.is_empty() {
            let bindings = self
                .bindings
                .iter()
                .map(|it| format!("{} {} {}", it.slot, it.index, it.buffer));
            field(f, "bindings", listed(bindings))?;
        }
        for error in &self.load_errors {
            let kernel = error
                .kernel
                .iter()
                .map(|it| format!("`{}`: ", it.escape_debug()));
            field(
                f,
                "not for Clover",
                kernel.collect::<String>() + &error.message,
            )?;
        }
        match self.format {
            _ if !self.load_errors.is_empty() => Ok(()),
            "clover" => field(f, "Clover", "loads this binary"),
            _ => field(f, "Clover", "loads this object in a Clover binary"),
        }
    }
}

impl fmt::Display for ObjectReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "processor: {}", self.processor)?;
        let occupancy = format!("occupancy on {}", self.chip);
        let mut table = Table::new([
            "kernel",
            "code",
            "registers",
            "local",
            "scratch",
            &occupancy,
        ]);
        for kernel in &self.kernels {
            table.row(kernel.summary());
        }
        if self.kernels.is_empty() {
            writeln!(f, "no kernels")
        } else {
            table.fmt(f)
        }?;
        for (label, names) in [
            ("other functions", &self.functions),
            ("undefined symbols", &self.undefined_symbols),
        ] {
            if !names.is_empty() {
                writeln!(
                    f,
                    "{label}: {}",
                    listed(names.iter().map(|name| name.escape_debug()))
                )?;
            }
        }
        if self.is_summary {
            return Ok(());
        }
        self.kernels.iter().try_for_each(|kernel| kernel.fmt(f))?;
        self.write_loading(f)
    }
}
