//! A shader's parameters and constant memories, and the graphics intrinsics.
//!
//! `pipeline::check` has made sure that each immediate operand is a constant in range.

use super::kernel::Kernel;
use crate::back::from_llvm::function::Translator;
use crate::back::from_llvm::instruction::unknown;
use crate::back::from_llvm::{Translated, unsupported};
use crate::back::ir::Operand;
use crate::back::isel::Op;
use crate::back::isel::integer::WideValue;
use crate::back::terascale::ir::graphics::{GraphicsOp, ShaderEntry, TextureFetch};
use crate::back::terascale::isel::memory::MemoryKind;
use crate::common::diagnostic::{Cause, Diagnostic};
use crate::description::device::Chip;
use crate::description::device::shader::ShaderResources;
use crate::description::layout::AddressSpace;
use crate::isa::generated::terascale::Opcode as Alu;
use crate::llvm::{self, Function, Opcode, Value};
use crate::transforms::{provenance, shaders};

/// The most words that all of a shader's reads of tables may choose among. Each takes an instruction.
const MAX_TABLE_WORDS: usize = 1 << 19;

const TEXTURE_OPCODES: [(&str, Alu); 10] = [
    ("r600.tex", Alu::Sample),
    ("r600.texc", Alu::SampleC),
    ("r600.txl", Alu::SampleL),
    ("r600.txlc", Alu::SampleCL),
    ("r600.txb", Alu::SampleLb),
    ("r600.txbc", Alu::SampleCLb),
    ("r600.txf", Alu::Ld),
    ("r600.txq", Alu::GetTextureResinfo),
    ("r600.ddx", Alu::GetGradientsH),
    ("r600.ddy", Alu::GetGradientsV),
];

/// `None` for a kernel.
pub(super) fn entry_of(chip: Chip, function: Function) -> Translated<Option<ShaderEntry>> {
    let Some(is_pixel) = shaders::is_pixel_shader(function) else {
        return Ok(None);
    };
    let (inputs, most) = (
        function.parameters().len(),
        chip.max_registers_per_work_item() - 1,
    );
    if inputs > most as usize {
        let message = format!("the shader takes {inputs} registers, and the most is {most}");
        return Err(Diagnostic::error(Cause::Registers, message).with_help("pass fewer inputs"));
    }
    let inputs = inputs as u8;
    Ok(Some(ShaderEntry { is_pixel, inputs }))
}

fn immediate(call: Value, operand: u32) -> i64 {
    call.operand(operand).as_int().unwrap_or(0)
}

/// Whether a lane of `vector` is plainly `undef` or `poison`.
fn is_undefined(mut vector: Value, mut lane: u32) -> bool {
    while vector.is_instruction() {
        if vector.is_a(Opcode::LLVMShuffleVector) {
            let Some(chosen) = vector.shuffle_mask()[lane as usize] else {
                return true;
            };
            let lanes = vector.operand(0).ty().lanes().unwrap_or(1);
            (vector, lane) = (vector.operand(chosen as u32 / lanes), chosen as u32 % lanes);
        } else if vector.is_a(Opcode::LLVMInsertElement) {
            match vector.operand(2).as_int() {
                Some(it) if it == i64::from(lane) => return vector.operand(1).is_undef(),
                Some(_) => vector = vector.operand(0),
                None => return false,
            }
        } else {
            return false;
        }
    }
    vector.is_constant() && vector.member(lane).is_some_and(Value::is_undef)
}

impl Translator<'_, Kernel<'_>> {
    /// The constant buffer or the tables that a shader reads through `pointer`.
    pub fn shader_memory(&self, pointer: Value) -> Option<MemoryKind> {
        let (space, buffers) = (
            pointer.ty().space()?,
            ShaderResources::get().constant_spaces(),
        );
        if buffers.contains(&space) {
            return Some(MemoryKind::Uniforms((space - buffers.start) as u8));
        }
        (space == llvm::space(AddressSpace::Constant)).then_some(())?;
        let mut roots = provenance::roots(pointer);
        roots.retain(|it| !it.is_blank());
        let all = self.family.constant_data.range_of_all()?;
        let ranges = roots
            .iter()
            .map(|&it| self.family.constant_data.range_of(it).unwrap_or(all));
        let (start, end) = ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some(MemoryKind::Table(start, end))
    }

    pub fn check_table_reads(&self) -> Translated<()> {
        if self.isel.table_words() <= MAX_TABLE_WORDS {
            return Ok(());
        }
        let message = format!(
            "the shader's reads of constant tables need more than {MAX_TABLE_WORDS} instructions"
        );
        Err(Diagnostic::error(Cause::Unsupported, message)
            .with_help("put large tables in a constant buffer"))
    }

    /// Translates a call of a graphics intrinsic; `None` for any other.
    pub fn graphics(&mut self, call: Value) -> Translated<Option<Vec<WideValue>>> {
        let name = &*call.intrinsic().unwrap_or_default();
        let words = match name {
            "r600.dot4" => {
                let (a, b) = (self.register(call, 0)?, self.register(call, 1)?);
                vec![self.isel.dot_product(a, b)]
            }
            "r600.cube" => {
                let direction = self.register(call, 0)?;
                self.isel.cube(direction)
            }
            "r600.kill" => {
                let x = self.scalar(call.operand(0))?.low();
                self.isel.kill_if_negative(x);
                Vec::new()
            }
            "r600.store.swizzle" | "r600.store.stream.output" => {
                self.export(call)?;
                Vec::new()
            }
            "amdgcn.interp.mov" | "amdgcn.interp.p1" | "amdgcn.interp.p2" => {
                vec![self.interpolate(call, name)?]
            }
            _ => match TEXTURE_OPCODES.iter().find(|it| it.0 == name) {
                Some(&(_, opcode)) => self.texture(call, opcode)?,
                None => return Ok(None),
            },
        };
        Ok(Some(words.into_iter().map(WideValue::from).collect()))
    }

    fn register(&mut self, call: Value, operand: u32) -> Translated<[Operand; 4]> {
        let words = Vec::from_iter(
            self.value(call.operand(operand))?
                .iter()
                .map(WideValue::low),
        );
        words.try_into().map_err(|_| unknown(call))
    }

    fn texture(&mut self, call: Value, opcode: Alu) -> Translated<Vec<Operand>> {
        let fetch = TextureFetch {
            opcode,
            offsets: [1, 2, 3].map(|it| immediate(call, it) as i8),
            resource: immediate(call, 4) as u8,
            sampler: immediate(call, 5) as u8,
            normalized: (0..4).map(|it| (immediate(call, 6 + it) as u8) << it).sum(),
        };
        let coordinates = self.register(call, 0)?;
        Ok(self.isel.texture(fetch, coordinates))
    }

    /// An export leaves out its undefined lanes, as it does with LLVM's back end.
    fn export(&mut self, call: Value) -> Translated<()> {
        let (words, [first, second]) = (
            self.register(call, 0)?,
            [1, 2].map(|it| immediate(call, it)),
        );
        let (operation, channels) = match call.inputs().len() {
            3 => {
                let defined = (0..4).filter(|&it| !is_undefined(call.operand(0), it));
                let (slot, kind) = (first as u8, second as u8);
                (
                    GraphicsOp::Export { kind, slot },
                    defined.map(|it| 1 << it).sum(),
                )
            }
            _ => {
                let (first, buffer) = (first as u16, second as u8);
                (
                    GraphicsOp::Stream { buffer, first },
                    immediate(call, 3) as u8,
                )
            }
        };
        self.isel.export(operation, words, channels);
        Ok(())
    }

    /// GCN adds the terms of `i` and `j` one by one, with `p1` and `p2`. TeraScale has one instruction
    /// for the pair.
    fn interpolate(&mut self, call: Value, name: &str) -> Translated<Operand> {
        let word_of = |call: Value| {
            let channel = call.inputs().len() as u32 - 3;
            (4 * immediate(call, channel + 1) + immediate(call, channel)) as u8
        };
        let (word, first) = (word_of(call), call.operand(0));
        let (weight, slope, base) = match name {
            "amdgcn.interp.mov" => {
                let opcodes = [Alu::InterpLoadP10, Alu::InterpLoadP20, Alu::InterpLoadP0];
                let opcode = first
                    .as_int()
                    .and_then(|it| opcodes.get(usize::try_from(it).ok()?));
                let refusal = || unsupported("`llvm.amdgcn.interp.mov` of anything but 0, 1 and 2");
                return Ok(self.isel.load_parameter(*opcode.ok_or_else(refusal)?, word));
            }
            "amdgcn.interp.p1" => (
                first,
                Alu::InterpLoadP10,
                self.isel.load_parameter(Alu::InterpLoadP0, word),
            ),
            _ if first.is_instruction()
                && first.intrinsic().as_deref() == Some("amdgcn.interp.p1")
                && word_of(first) == word =>
            {
                let (i, j) = (
                    self.scalar(first.operand(0))?,
                    self.scalar(call.operand(1))?,
                );
                return Ok(self.isel.interpolate(word, [i.low(), j.low()]));
            }
            _ => (
                call.operand(1),
                Alu::InterpLoadP20,
                self.scalar(first)?.low(),
            ),
        };
        let (weight, slope) = (
            self.scalar(weight)?.low(),
            self.isel.load_parameter(slope, word),
        );
        Ok(self.isel.op(Op::FMad, [weight, slope, base]))
    }
}
