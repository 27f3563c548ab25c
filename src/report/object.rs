//! `inspect`, and what `compile --report` shares with it.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::occupancy::Fill;
use super::table::{Table, listed};
use crate::device::{Chip, WorkGroupSize};
use crate::object::{CompiledObject, Kernel};

/// What a compiled object holds. `Display` prints it for people.
#[derive(Debug, Serialize, JsonSchema)]
pub struct ObjectReport {
    /// LLVM's name for the processor.
    processor: &'static str,
    /// The low byte of `e_flags`.
    elf_machine: u8,
    /// The chip that occupancy is worked out for.
    chip: &'static str,
    kernels: Vec<KernelReport>,
    /// Functions that are not kernels.
    functions: Vec<String>,
    undefined_symbols: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct KernelReport {
    name: String,
    shader: bool,
    /// Bytes of machine code.
    code_size: u64,
    /// GPRs on TeraScale, VGPRs on GCN.
    registers: u32,
    /// SGPRs; null on TeraScale.
    scalar_registers: Option<u32>,
    /// Bytes that the kernel declares for a work-group.
    local_memory: u32,
    /// Bytes for a work-item.
    scratch: u32,
    /// Control-flow stack entries; null on GCN.
    stack_entries: Option<u32>,
    occupancy: Fill,
}

impl ObjectReport {
    /// Occupancy is for `chip`, at `group_size` or else at each kernel's best.
    pub fn new(object: &CompiledObject, chip: Chip, group_size: Option<WorkGroupSize>) -> Self {
        let report = |kernel: &Kernel| KernelReport {
            name: kernel.name().into(),
            shader: kernel.is_shader(),
            code_size: kernel.code_size(),
            registers: kernel.registers(),
            scalar_registers: kernel.scalar_registers(),
            local_memory: kernel.local_memory(),
            scratch: kernel.scratch(),
            stack_entries: kernel.stack_entries(),
            occupancy: Fill::new(chip, kernel.usage(), group_size),
        };
        let processor = if object.runs_on(chip) {
            chip.processor()
        } else {
            object.processor()
        };
        Self {
            processor: processor.name(),
            elf_machine: processor.elf_machine(),
            chip: chip.name(),
            kernels: object.kernels().iter().map(report).collect(),
            functions: object.functions().to_vec(),
            undefined_symbols: object.undefined_symbols().to_vec(),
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
            let registers = match kernel.scalar_registers {
                Some(scalar) => format!("{} + {scalar} scalar", kernel.registers),
                None => kernel.registers.to_string(),
            };
            table.row([
                kernel.name.escape_debug().to_string(),
                format!("{} B", kernel.code_size),
                registers,
                format!("{} B", kernel.local_memory),
                format!("{} B", kernel.scratch),
                kernel.occupancy.to_string(),
            ]);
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
        Ok(())
    }
}

impl CompiledObject {
    /// Whether its code is that of `chip`'s processor.
    pub fn runs_on(&self, chip: Chip) -> bool {
        chip.processor().elf_machine() == self.processor().elf_machine()
    }
}
