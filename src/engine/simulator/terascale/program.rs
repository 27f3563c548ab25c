//! Decodes the reachable control-flow instructions, with their clauses.

use super::fetch::{self, DecodedFetch};
use super::hazards;
use super::lower::{self, RowPool};
use super::plain_flow::{self, PlainControl};
use super::setup::ChipSetup;
use super::shader::PixelMode;
use super::step::{ConstantWindow, DecodedClause};
use super::unsupported::{GRAPHICS, OTHER_STAGES, invalid, not_simulated, unsupported};
use crate::isa::generated::terascale::{Opcode, OpcodeRole, WordField, WordFormat};
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::WINDOW_FIELDS;
use crate::isa::terascale::program::{CONTROL_SIZE, Clause};
use crate::isa::terascale::tables::Section;
use crate::runtime::Fault;

pub(super) struct DecodedControl {
    pub(super) instruction: Instruction,
    pub(super) opcode: Opcode,
    /// The number of the instruction at `ADDR`.
    pub(super) target: usize,
    pub(super) pops: u32,
    /// Whether the active lanes pass `COND`.
    pub(super) passes: bool,
    pub(super) is_last: bool,
    pub(super) mode: PixelMode,
    pub(super) body: ControlWork,
}

#[repr(u8)]
pub(super) enum ControlWork {
    /// It works on the stack, or does nothing.
    Branch,
    /// It has no clause, and only a shader has it or its [`PixelMode`].
    Shader,
    Write,
    Alu(DecodedClause),
    /// With the offset of the first fetch.
    Fetches(u32, Vec<Result<DecodedFetch, Fault>>),
}

pub(super) struct DecodedProgram {
    /// By number. An instruction that no path reaches is left out.
    pub(super) control: Vec<Option<Result<DecodedControl, Box<Fault>>>>,
    /// The same, for the fast path.
    pub(super) plain: Vec<PlainControl>,
    pub(super) pool: RowPool,
    /// Roughly how much memory it takes.
    pub(super) bytes: usize,
}

impl DecodedProgram {
    #[inline(always)]
    pub(super) fn at(&self, number: usize) -> Option<&DecodedControl> {
        self.control.get(number)?.as_ref()?.as_ref().ok()
    }
}

struct ProgramDecoder<'a> {
    setup: &'a ChipSetup<'a>,
    code: &'a [u8],
    pool: RowPool,
    /// How many more bytes of clauses may be decoded. It keeps memory in proportion to the code.
    allowance: usize,
}

pub(super) fn decode(setup: &ChipSetup<'_>, code: &[u8]) -> DecodedProgram {
    let mut decoder = ProgramDecoder {
        setup,
        code,
        pool: RowPool::default(),
        allowance: 2 * code.len() + (1 << 16),
    };
    let (mut control, mut pending) = (Vec::new(), vec![0]);
    while let Some(number) = pending.pop() {
        if number >= code.len() / CONTROL_SIZE {
            continue;
        } else if number >= control.len() {
            control.resize_with(number + 1, || None);
        }
        control[number].get_or_insert_with(|| {
            let decoded = decoder.control(number * CONTROL_SIZE)?;
            let instruction = &decoded.instruction;
            let has_target = instruction.target().is_some() || decoded.opcode == Opcode::CallFs;
            pending.extend(has_target.then_some(decoded.target));
            pending.extend((!instruction.ends_flow()).then_some(number + 1));
            Ok(decoded)
        });
    }
    let bodies = control.iter().flatten().flatten().map(|it| match &it.body {
        // The steps, and their plain form.
        ControlWork::Alu(clause) => 2 * size_of_val(&clause.steps[..]),
        ControlWork::Fetches(_, fetches) => size_of_val(&fetches[..]),
        ControlWork::Branch | ControlWork::Shader | ControlWork::Write => 0,
    });
    let bytes = size_of_val(&control[..]) + control.len() * size_of::<PlainControl>();
    let mut program = DecodedProgram {
        bytes: bytes + bodies.sum::<usize>(),
        control,
        plain: Vec::new(),
        pool: decoder.pool,
    };
    let plain = |it| plain_flow::decode(it, |it| program.at(it)).unwrap_or(PlainControl::Other);
    program.plain = (0..program.control.len()).map(plain).collect();
    program
}

pub(super) fn control_at(setup: &ChipSetup<'_>, code: &[u8], offset: usize) -> Option<Instruction> {
    Instruction::decode(setup.encoding, Section::Control, code.get(offset..)?)
}

impl ProgramDecoder<'_> {
    fn control(&mut self, offset: usize) -> Result<DecodedControl, Fault> {
        let instruction = control_at(self.setup, self.code, offset);
        let instruction =
            instruction.ok_or_else(|| invalid("these bytes are no control-flow instruction"))?;
        let opcodes = [Some(instruction.opcode()), instruction.rat_operation()];
        let stage = self.setup.stage();
        if let Some(fault) = (opcodes.into_iter().flatten()).find_map(|it| unsupported(it, stage)) {
            return Err(fault);
        } else if instruction.is_set(WordField::WholeQuadMode) && stage.is_none() {
            return Err(not_simulated("WHOLE_QUAD_MODE", GRAPHICS));
        } else if instruction.is_set(WordField::AltConst) {
            return Err(not_simulated("ALT_CONST", OTHER_STAGES));
        } else if instruction.hangs_as_end() {
            return Err(invalid("END_OF_PROGRAM here hangs the chip"));
        } else if instruction.is_reserved_write() {
            return Err(invalid(
                "this generation has STORE_BYTE and STORE_SHORT in place of MSKOR",
            ));
        }
        let (opcode, mode) = (instruction.opcode(), PixelMode::of(&instruction, stage)?);
        let body = match Clause::named_by(&instruction, offset) {
            Some(clause) => self.clause(&instruction, clause)?,
            None if matches!(
                instruction.format(),
                WordFormat::Rat | WordFormat::BufferExport
            ) =>
            {
                ControlWork::Write
            }
            None if mode != PixelMode::Active
                || instruction.format() == WordFormat::Export
                || matches!(opcode, Opcode::CallFs | Opcode::Kill) =>
            {
                ControlWork::Shader
            }
            None => ControlWork::Branch,
        };
        let fetch_shader = self.setup.shader.and_then(|it| it.fetch_shader);
        hazards::check(self.setup, self.code, offset, &instruction)?;
        let boolean = || {
            self.setup
                .boolean_constant(instruction.get(WordField::CfConst))
        };
        Ok(DecodedControl {
            instruction,
            opcode,
            mode,
            target: match opcode {
                Opcode::CallFs => fetch_shader.unwrap_or(0) / CONTROL_SIZE,
                _ => instruction.get(WordField::Addr) as usize,
            },
            pops: instruction.get(WordField::PopCount) + u32::from(instruction.row().pops),
            passes: match instruction.get(WordField::Cond) {
                0 => true,
                1 => false,
                2 => boolean(),
                _ => !boolean(),
            },
            is_last: instruction.is_set(WordField::EndOfProgram) || opcode == Opcode::End,
            body,
        })
    }

    fn clause(&mut self, runner: &Instruction, clause: Clause) -> Result<ControlWork, Fault> {
        let (setup, bytes) = (self.setup, clause.bytes());
        if bytes.end > self.code.len() {
            return Err(invalid("its clause goes past the end of the code"));
        }
        let allowance = self.allowance.checked_sub(bytes.len());
        self.allowance = allowance
            .ok_or_else(|| not_simulated("this program", "whose clauses overlap many times"))?;
        if clause.role == OpcodeRole::AluClause {
            let windows = self.windows(runner, clause.runner);
            let steps = lower::clause(setup, &mut self.pool, self.code, bytes, windows);
            return Ok(ControlWork::Alu(steps));
        }
        let most = setup.limits.fetch_clause;
        if runner.clause_length() > most {
            return Err(invalid(format!("at most {most} fetches fit in a clause")));
        } else if !bytes
            .start
            .is_multiple_of(Section::Fetch.instruction_size())
        {
            return Err(invalid("fetches must begin at a multiple of 16 bytes"));
        }
        let fetches = fetch::decode(setup, &clause, &self.code[bytes]);
        Ok(ControlWork::Fetches(clause.start as u32, fetches))
    }

    fn windows(&self, runner: &Instruction, offset: usize) -> [ConstantWindow; 4] {
        let before = offset.checked_sub(CONTROL_SIZE);
        let extension = before.and_then(|before| control_at(self.setup, self.code, before));
        let extension = extension.filter(|it| it.format() == WordFormat::AluExtension);
        let index_fields = [
            WordField::BankIndex0,
            WordField::BankIndex1,
            WordField::BankIndex2,
            WordField::BankIndex3,
        ];
        [0, 1, 2, 3].map(|number| {
            let [mode, bank, line] = WINDOW_FIELDS[number];
            let locker = extension.filter(|it| it.has(mode)).unwrap_or(*runner);
            ConstantWindow {
                buffer: locker.get(bank) as u8,
                buffer_index: extension.map_or(0, |it| it.get(index_fields[number]) as u8),
                line: locker.get(line) as u8,
                constants: locker.locked_constants(number) as u8,
                follows_loop: locker.get(mode) == 3,
            }
        })
    }
}
