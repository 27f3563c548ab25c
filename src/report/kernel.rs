//! One kernel of an object: what it uses, and how it is launched.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::occupancy::KernelOccupancy;
use super::table::{Table, field, listed, section};
use crate::description::abi::{Argument, ArgumentKind, ArgumentLayout, EntryRegister, LaunchField};
use crate::description::device::{Chip, WorkGroupSize};
use crate::object::{CompiledObject, Kernel, RegisterWord};

#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct KernelReport {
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
    /// Bytes of scratch memory per work-item.
    scratch: u32,
    /// Control-flow stack entries; null on GCN.
    stack_entries: Option<u32>,
    occupancy: KernelOccupancy,
    /// The allocated registers, which may be more than are used.
    allocated_registers: u32,
    allocated_scalar_registers: Option<u32>,
    /// The part of `scratch` reserved for recursion and variable-length arrays.
    stack_size: u32,
    /// The section that holds the code.
    section: String,
    /// The first instruction's offset in that section.
    entry_offset: u64,
    /// The explicit arguments, in order; null if the object does not record them.
    arguments: Option<Vec<ArgumentReport>>,
    /// What the driver adds to the argument buffer; null as above.
    implicit_arguments: Option<Vec<ImplicitReport>>,
    /// The size of the whole argument buffer; null as above.
    argument_bytes: Option<u32>,
    /// The required work-group size, if there is one.
    required_group_size: Option<[u32; 3]>,
    /// The fewest work-items in a group; null for a shader, or if no group launches.
    min_group_size: Option<u32>,
    /// The most work-items in a group; null as above.
    max_group_size: Option<u32>,
    /// The hardware registers that the driver programs.
    register_words: Vec<WordReport>,
    /// Where the first instruction finds ids and addresses.
    entry_registers: Vec<EntryReport>,
    /// Its runtime requirements that Mesa's Clover does not meet.
    needs: Vec<&'static str>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct ArgumentReport {
    /// Empty if it is not known.
    name: String,
    /// As OpenCL C spells it; empty if it is not known.
    r#type: String,
    /// value, global, constant, local, image or sampler.
    kind: &'static str,
    /// From the first byte of the buffer that the driver fills.
    offset: u32,
    size: u32,
    /// Relative to the first argument's offset.
    align: u32,
    /// For a local pointer, the alignment of the memory that it is given.
    pointee_align: Option<u32>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct ImplicitReport {
    name: &'static str,
    offset: u32,
    size: u32,
}

#[derive(Debug, Serialize, JsonSchema)]
struct WordReport {
    name: &'static str,
    address: u32,
    value: u32,
}

#[derive(Debug, Serialize, JsonSchema)]
struct EntryReport {
    value: &'static str,
    /// Such as `T1.x`, `s[4:5]` or `v0`.
    registers: String,
    /// Whether Mesa puts the value there.
    set: bool,
}

impl KernelReport {
    pub fn new(
        object: &CompiledObject,
        kernel: &Kernel,
        chip: Chip,
        size: Option<WorkGroupSize>,
    ) -> Self {
        let argument = |it: &Argument| ArgumentReport {
            name: it.name().into(),
            r#type: it.type_name().into(),
            kind: it.kind().name(),
            offset: it.offset(),
            size: it.size(),
            align: it.align(),
            pointee_align: (it.kind() == ArgumentKind::Local).then(|| it.type_align()),
        };
        let implicit = |it: LaunchField| ImplicitReport {
            name: it.value().name(),
            offset: it.offset(),
            size: it.width() * it.count(),
        };
        let word = |it: &RegisterWord| WordReport {
            name: it.name(),
            address: it.address(),
            value: it.value(),
        };
        let entry = |it: &EntryRegister| EntryReport {
            value: it.value().name(),
            registers: it.to_string(),
            set: it.is_set(),
        };
        let sizes =
            Some(kernel.group_sizes(chip)).filter(|it| !it.is_empty() && !kernel.is_shader());
        let layout = kernel.layout();
        KernelReport {
            name: kernel.name().into(),
            shader: kernel.is_shader(),
            code_size: kernel.code_size(),
            registers: kernel.registers(),
            scalar_registers: kernel.scalar_registers(),
            local_memory: kernel.local_memory(),
            scratch: kernel.scratch(),
            stack_entries: kernel.stack_entries(),
            occupancy: KernelOccupancy::of_kernel(chip, kernel, size),
            allocated_registers: kernel.allocated_registers(),
            allocated_scalar_registers: kernel.allocated_scalar_registers(),
            stack_size: kernel.stack_size(),
            section: object.sections()[kernel.section()].name().into(),
            entry_offset: kernel.entry_offset(),
            arguments: layout.map(|it| it.arguments().iter().map(argument).collect()),
            implicit_arguments: layout.map(|it| {
                let printf = it.printf_buffer().map(|place| ImplicitReport {
                    name: "printf_buffer",
                    offset: place.start,
                    size: place.end - place.start,
                });
                it.implicit_arguments()
                    .map(implicit)
                    .chain(printf)
                    .collect()
            }),
            argument_bytes: layout.map(ArgumentLayout::size),
            required_group_size: kernel.required_group_size().map(WorkGroupSize::to_array),
            min_group_size: sizes.as_ref().map(|it| *it.start()),
            max_group_size: sizes.as_ref().map(|it| *it.end()),
            register_words: kernel.register_words().iter().map(word).collect(),
            entry_registers: kernel.entry_registers().iter().map(entry).collect(),
            needs: kernel.needs().iter().map(|it| it.name()).collect(),
        }
    }

    /// The cells of its row among the object's kernels.
    pub fn summary(&self) -> [String; 6] {
        let mut registers = self.registers.to_string();
        if let Some((scalar, allocated)) =
            self.scalar_registers.zip(self.allocated_scalar_registers)
        {
            registers += &format!(
                " + {scalar} scalar ({} + {allocated} allocated)",
                self.allocated_registers
            );
        }
        [
            self.name.escape_debug().to_string(),
            format!("{} B", self.code_size),
            registers,
            format!("{} B", self.local_memory),
            format!("{} B", self.scratch),
            self.occupancy.to_string(),
        ]
    }

    fn groups(&self) -> String {
        match (
            self.required_group_size,
            self.min_group_size.zip(self.max_group_size),
        ) {
            (_, None) => "none launches".into(),
            (Some([x, y, z]), _) => format!("{x}x{y}x{z} only"),
            (None, Some((least, most))) => format!("{least} to {most} work-items"),
        }
    }

    fn argument_table(&self) -> Option<Table> {
        let own = self.arguments.as_ref()?.iter().map(|it| {
            let [name, ty] = [&it.name, &it.r#type].map(|it| it.escape_debug().to_string());
            (it.offset, it.size, it.kind, name, ty)
        });
        let implicit = self.implicit_arguments.as_ref()?.iter();
        let implicit = implicit.map(|it| {
            (
                it.offset,
                it.size,
                "implicit",
                it.name.into(),
                String::new(),
            )
        });
        let mut rows: Vec<_> = own.chain(implicit).collect();
        rows.sort_by_key(|row| row.0);
        let mut table = Table::new(["  offset", "size", "kind", "argument", "type"]);
        for (offset, size, kind, name, ty) in rows {
            table.row([
                format!("  {offset}"),
                size.to_string(),
                kind.into(),
                name,
                ty,
            ]);
        }
        Some(table)
    }
}

/// Prints how the kernel is launched.
impl fmt::Display for KernelReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = if self.shader { "shader" } else { "kernel" };
        section(f, &format!("{noun} {}", self.name.escape_debug()))?;
        field(
            f,
            "entry",
            format_args!("{}+{:#x}", self.section.escape_debug(), self.entry_offset),
        )?;
        let words = self
            .register_words
            .iter()
            .map(|it| format!("{} {:#x}", it.name, it.value));
        field(f, "programs", listed(words))?;
        if self.shader {
            return Ok(());
        }
        field(f, "groups", self.groups())?;
        if !self.entry_registers.is_empty() {
            let entry = |it: &EntryReport| {
                let aside = if it.set { "" } else { " (not set by Mesa)" };
                format!("{} {}{aside}", it.registers, it.value)
            };
            field(
                f,
                "at entry",
                listed(self.entry_registers.iter().map(entry)),
            )?;
        }
        if self.stack_size > 0 {
            field(
                f,
                "stack",
                format_args!("{} B of its scratch", self.stack_size),
            )?;
        }
        if !self.needs.is_empty() {
            field(f, "needs", listed(&self.needs))?;
        }
        match self.argument_table() {
            Some(table) => table.fmt(f),
            None => field(f, "arguments", "not stated"),
        }
    }
}
