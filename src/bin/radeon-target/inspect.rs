//! `radeon-target inspect`, and the report that `compile --report` shares.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use radeon_target::inspect::{CompiledObject, Kernel};
use radeon_target::{Chip, WorkGroupSize};
use schemars::JsonSchema;
use serde::Serialize;

use crate::occupancy::Occupancy;
use crate::table::{Table, listed};
use crate::{Context, Failure, devices, output};

const MAX_OBJECT_BYTES: u64 = 256 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// An ELF object for r600 or amdgcn, or - for standard input
    object: PathBuf,

    /// The device for which to work out occupancy [default: the object's processor]
    #[arg(short, long)]
    device: Option<String>,

    /// Work-items in a group, as 256 or 16x16 [default: the best for each kernel]
    #[arg(short, long, value_name = "SIZE")]
    group_size: Option<WorkGroupSize>,
}

/// What a compiled object holds. `Display` prints it for people.
#[derive(Serialize, JsonSchema)]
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

#[derive(Serialize, JsonSchema)]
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
    occupancy: Occupancy,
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
            occupancy: Occupancy::new(chip, kernel.usage(), group_size),
        };
        let processor = if runs_on(object, chip) {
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
            write!(f, "{table}")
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

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let refused = |error: &dyn fmt::Display| {
        Failure::refused(format_args!("{}: {error}", args.object.display()))
    };
    let bytes = read(&args.object).map_err(|error| refused(&error))?;
    let object = CompiledObject::parse(&bytes).map_err(|error| refused(&error))?;
    let chip = chip_for(&object, args.device.as_deref(), context, |why| {
        refused(&why)
    })?;
    let report = ObjectReport::new(&object, chip, args.group_size);
    if context.json {
        return output::json(&report);
    }
    output::print(report);
    Ok(())
}

/// The chip that `device` names, which must run the object, or else the object's own.
pub fn chip_for(
    object: &CompiledObject,
    device: Option<&str>,
    context: &Context,
    refused: impl FnOnce(String) -> Failure,
) -> Result<Chip, Failure> {
    let named = device.map(|device| devices::named(device, context));
    let chip = named.transpose()?.unwrap_or(object.chip());
    if chip != object.chip() && !runs_on(object, chip) {
        let processor = object.processor();
        return Err(refused(format!(
            "it was compiled for {processor}, not for {chip}"
        )));
    }
    Ok(chip)
}

fn runs_on(object: &CompiledObject, chip: Chip) -> bool {
    chip.processor().elf_machine() == object.processor().elf_machine()
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path)?)
    };
    let mut bytes = Vec::new();
    if source.take(MAX_OBJECT_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_OBJECT_BYTES {
        return Err(io::Error::other(format!(
            "it is larger than {} MiB",
            MAX_OBJECT_BYTES >> 20
        )));
    }
    Ok(bytes)
}
