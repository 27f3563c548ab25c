//! The directives that describe a kernel or shader: reading them, and printing them for an object.

use std::sync::Arc;

use super::arguments::{self, Signature};
use super::state;
use crate::description::device::{Chip, Isa};
use crate::description::generated::abi::{self as bits, EntryValue, Need};
use crate::isa::assembler::Stage;
use crate::isa::assembler::error::{Error, Result, fail};
use crate::isa::assembler::output::{Entry, Output};
use crate::isa::assembler::scanner::Scanner;
use crate::isa::{InstructionSet, StatedResources};
use crate::object::description::KernelDescription;
use crate::object::header::default_float_mode;
use crate::object::kernel::Kernel;
use crate::object::printf::PrintfFormat;
use crate::object::raw::DEFAULT_ENTRY;

/// All that an object says about a kernel or shader besides its code.
#[derive(Clone)]
pub(crate) struct Declaration {
    /// `None` for a kernel.
    pub stage: Option<Stage>,
    pub registers: u32,
    pub scalar_registers: u32,
    pub stack_entries: u32,
    pub local_memory: u32,
    pub scratch: u32,
    pub float_mode: u32,
    /// Whether it discards pixels, on TeraScale.
    pub kills: bool,
    pub entry: Vec<EntryValue>,
    /// Words of the header and values of registers that replace the derived ones.
    pub header: Vec<[u32; 2]>,
    pub config: Vec<[u32; 2]>,
    pub description: Option<KernelDescription>,
}

/// The counts that the text states. The others follow from the code.
#[derive(Default)]
pub(crate) struct Counts {
    pub registers: Option<u32>,
    pub scalar_registers: Option<u32>,
    pub stack_entries: Option<u32>,
}

impl Declaration {
    fn new(stage: Option<Stage>, chip: Chip, code: &[u8]) -> Self {
        Self {
            stage,
            registers: 0,
            scalar_registers: 0,
            stack_entries: 0,
            local_memory: 0,
            scratch: 0,
            float_mode: default_float_mode(chip),
            kills: state::kills(chip, stage, code),
            entry: DEFAULT_ENTRY.into(),
            header: Vec::new(),
            config: Vec::new(),
            description: None,
        }
    }

    pub fn of_entries(output: &Output) -> Result<Vec<Self>> {
        let is_directive = |&&at: &&usize| output.source[at..].starts_with('.');
        if let Some(&at) = output.preamble.iter().find(is_directive) {
            fail!(
                at,
                "this describes a kernel or shader, and must follow its `.kernel` or `.shader`"
            );
        }
        let mut formats = Arc::default();
        let read = |entry| Self::read(output, entry, Counts::default(), &mut formats);
        output.entries.iter().map(read).collect()
    }

    /// `formats` are those of the last kernel that had any.
    pub fn read(
        output: &Output,
        entry: &Entry,
        mut counts: Counts,
        formats: &mut Arc<[PrintfFormat]>,
    ) -> Result<Self> {
        let chip = output.chip;
        let (mut this, mut signature) = (
            Self::new(entry.stage, chip, output.code_of(entry)),
            Signature::default(),
        );
        for &at in &entry.annotations {
            let scanner = &mut Scanner::new(output.source, at);
            if scanner.peek() != b'.' {
                continue;
            }
            let name = scanner.symbol();
            if !this.resource(name, &mut counts, chip, scanner, at)? {
                if entry.stage.is_some() {
                    fail!(at, "only a kernel has `{name}`");
                }
                signature.read(name, scanner)?;
            }
            scanner.expect_end()?;
        }
        this.count(counts, output, entry)?;
        if entry.stage.is_none() {
            if this.scratch > 0 && chip.isa() != Isa::Gcn {
                signature.needs.push(Need::ScratchRing);
            }
            let name = &output.symbols[entry.symbol].name;
            this.description = signature.describe(name, chip, formats, entry.at)?;
        }
        Ok(this)
    }

    /// Reads a directive's operands, or returns false if it is about the kernel's signature.
    fn resource(
        &mut self,
        name: &str,
        counts: &mut Counts,
        chip: Chip,
        scanner: &mut Scanner,
        at: usize,
    ) -> Result<bool> {
        let (abi, is_gcn) = (chip.processor().abi().data(), chip.isa() == Isa::Gcn);
        let has_header = is_gcn && self.stage.is_none();
        match name {
            ".registers" => counts.registers = Some(scanner.number(state::most_registers(chip))?),
            ".scalar_registers" if is_gcn => {
                counts.scalar_registers = Some(scanner.number(state::most_scalar_registers(chip))?)
            }
            ".stack_entries" if !is_gcn => {
                counts.stack_entries = Some(scanner.number(bits::STACK_ENTRIES.of(!0))?)
            }
            ".local_memory" if self.stage.is_none() => {
                self.local_memory = scanner.number(
                    chip.local_memory_per_compute_unit()
                        .max(chip.local_memory_per_group()),
                )?
            }
            ".scratch" => {
                self.scratch = scanner.number(abi.max_private_bytes.max(abi.max_ring_bytes))?
            }
            ".float_mode" if is_gcn => self.float_mode = scanner.number(bits::FLOAT_MODE.of(!0))?,
            ".entry" if has_header => {
                let rules = abi.entry.iter().map(|it| (it.value.name(), it.value));
                self.entry = arguments::names("value", rules, scanner)?;
            }
            ".header" if has_header => {
                let offset = scanner.number(abi.header_bytes as u32 - 4)?;
                if offset % 4 != 0 {
                    fail!(at, "the offset must be a multiple of 4");
                }
                scanner.expect(",")?;
                self.header.push([offset, scanner.number(u32::MAX)?]);
            }
            ".config" => {
                let address = if scanner.peek().is_ascii_digit() {
                    scanner.number(u32::MAX)?
                } else {
                    let (at, name) = (scanner.at, scanner.word());
                    let unknown = || {
                        Error::unknown(at, "register", name, abi.registers.iter().map(|it| it.name))
                    };
                    state::address_of(chip, name).ok_or_else(unknown)?
                };
                scanner.expect(",")?;
                self.config.push([address, scanner.number(u32::MAX)?]);
            }
            ".scalar_registers" | ".stack_entries" | ".local_memory" | ".float_mode" | ".entry"
            | ".header" => {
                let kind = self.stage.map_or("kernel", |_| "shader");
                fail!(at, "a {kind} for {chip} has no `{name}`")
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// A count that is not stated is the least that the verifier accepts and the launch fills.
    fn count(&mut self, counts: Counts, output: &Output, entry: &Entry) -> Result<()> {
        let (chip, code) = (output.chip, output.code_of(entry));
        let next = output.entries.partition_point(|it| it.at <= entry.at);
        let indexed = output.indexed[output.indexed.partition_point(|&it| it < entry.at)..].first();
        if let Some(&at) =
            indexed.filter(|&&at| output.entries.get(next).is_none_or(|it| at < it.at))
            && counts.registers.is_none()
        {
            fail!(
                at,
                "an index can reach any register, so state their number with `.registers`"
            );
        }
        let least = |rule, most: u32, with: fn(StatedResources, u32) -> StatedResources| {
            let breaks = |&count: &u32| {
                let stated = StatedResources {
                    skips_timing: true,
                    ..StatedResources::default()
                };
                let findings = InstructionSet::from(chip).verify(code, &with(stated, count));
                findings.iter().any(|it| it.rule() == rule)
            };
            Vec::from_iter(0..most).partition_point(breaks) as u32
        };
        let filled = |is_scalar| {
            let registers = chip
                .processor()
                .abi()
                .entry_registers(&self.entry_values())
                .into_iter();
            let registers = registers.filter(|it| {
                self.stage.is_none() && (it.bank() == bits::RegisterBank::Sgpr) == is_scalar
            });
            registers
                .map(|it| it.register() + it.words())
                .max()
                .unwrap_or(1)
        };
        let registers = || {
            least(
                "registers",
                state::most_registers(chip),
                StatedResources::with_registers,
            )
            .max(filled(false))
        };
        let scalars = || {
            least(
                "scalar-registers",
                state::most_scalar_registers(chip),
                StatedResources::with_scalar_registers,
            )
            .max(filled(true))
        };
        // The verifier allows the least that any source does, and one more entry covers them all.
        let stack = || match least(
            "stack-size",
            bits::STACK_ENTRIES.of(!0) - 1,
            StatedResources::with_stack_entries,
        ) {
            0 => u32::from(self.stage == Some(Stage::Vertex)),
            entries => entries + 1,
        };
        (self.registers, self.scalar_registers, self.stack_entries) = match chip.isa() {
            Isa::Gcn => (
                counts.registers.unwrap_or_else(registers),
                counts.scalar_registers.unwrap_or_else(scalars),
                0,
            ),
            _ => (
                counts.registers.unwrap_or_else(registers),
                0,
                counts.stack_entries.unwrap_or_else(stack),
            ),
        };
        Ok(())
    }

    /// Scratch memory needs two values more.
    pub fn entry_values(&self) -> Vec<EntryValue> {
        let scratch = [EntryValue::ScratchDescriptor, EntryValue::ScratchOffset].into_iter();
        self.entry
            .iter()
            .copied()
            .chain(scratch.filter(|_| self.scratch > 0))
            .collect()
    }

    /// The declaration that gives `kernel`'s header and record again.
    pub fn of(kernel: &Kernel, chip: Chip, has_scratch: bool) -> Self {
        let words = kernel.register_words();
        let is_kernel = kernel.header().is_some() || chip.isa() != Isa::Gcn && !kernel.is_shader();
        let stage = (!is_kernel).then(|| state::stage_of(words.first().map_or("", |it| it.name())));
        let mut this = Self {
            registers: kernel.registers(),
            scalar_registers: kernel.scalar_registers().unwrap_or(0),
            stack_entries: kernel.stack_entries().unwrap_or(0),
            local_memory: if is_kernel { kernel.local_memory() } else { 0 },
            scratch: kernel.scratch(),
            entry: kernel
                .entry_registers()
                .iter()
                .map(|it| it.value())
                .collect(),
            description: kernel.description.clone(),
            ..Self::new(stage, chip, kernel.code())
        };
        if let Some(first) = words.first().filter(|_| chip.isa() == Isa::Gcn) {
            this.float_mode = bits::FLOAT_MODE.of(first.value());
        }
        let (header, record) = this.state(chip, has_scratch);
        let stated = kernel.header().unwrap_or_default().as_chunks().0.iter();
        let pairs = (0..).step_by(4).zip(stated.zip(header.as_chunks::<4>().0));
        let differing = pairs.filter(|(_, (stated, derived))| stated != derived);
        this.header = differing
            .map(|(offset, it)| [offset, u32::from_le_bytes(*it.0)])
            .collect();
        // A header has all that counts of its kernel's record.
        let stated = words.iter().map(|it| [it.address(), it.value()]);
        this.config = stated
            .filter(|it| kernel.header().is_none() && !record.contains(it))
            .collect();
        this
    }

    /// The directives after `.kernel` or `.shader`. `formats` is as for [`read`](Self::read).
    pub fn lines(&self, chip: Chip, formats: &mut Arc<[PrintfFormat]>) -> Vec<String> {
        let (is_gcn, mut lines) = (chip.isa() == Isa::Gcn, Vec::new());
        match &self.description {
            Some(description) if self.stage.is_none() => {
                arguments::print(description, chip, formats, &mut lines)
            }
            None if self.stage.is_none() => lines.push(".unknown_arguments".into()),
            _ => {}
        }
        let counts = [
            ("registers", self.registers, true),
            ("scalar_registers", self.scalar_registers, is_gcn),
            ("stack_entries", self.stack_entries, !is_gcn),
            ("local_memory", self.local_memory, self.local_memory > 0),
            ("scratch", self.scratch, self.scratch > 0),
            (
                "float_mode",
                self.float_mode,
                self.float_mode != default_float_mode(chip),
            ),
        ];
        lines.extend(
            counts
                .iter()
                .filter(|it| it.2)
                .map(|(name, count, _)| format!(".{name} {count}")),
        );
        if is_gcn && self.stage.is_none() {
            lines.push(format!(
                ".entry {}",
                Vec::from_iter(self.entry.iter().map(|it| it.name())).join(", ")
            ));
        }
        lines.extend(
            self.header
                .iter()
                .map(|[offset, word]| format!(".header {offset}, {word:#x}")),
        );
        for &[address, value] in &self.config {
            let mut names = chip
                .processor()
                .abi()
                .data()
                .registers
                .iter()
                .map(|it| it.name);
            lines.push(
                match names.find(|it| state::address_of(chip, it) == Some(address)) {
                    Some(name) => format!(".config {name}, {value:#x}"),
                    None => format!(".config {address:#x}, {value:#x}"),
                },
            );
        }
        lines
    }
}
