//! The control flow that only shaders have (R700 manual, sections 3.4.1 and 3.6).
//!
//! Helper pixels and discarded ones are invalid, but stay active so that their quads keep their
//! gradients. The manuals have helper pixels start inactive, but neither AMD's compiler nor Mesa
//! asks for whole quads before it computes a texture's coordinates.

use std::sync::{MutexGuard, PoisonError};

use super::{DrawState, inputs};
use crate::description::device::shader::{ExportSlots, ShaderResources};
use crate::engine::simulator::lanes;
use crate::engine::simulator::terascale::flow::call_count;
use crate::engine::simulator::terascale::program::DecodedControl;
use crate::engine::simulator::terascale::rows::LaneRow;
use crate::engine::simulator::terascale::running::{RunningWave, TeraScaleWave, blame};
use crate::engine::simulator::terascale::stack::StackResult;
use crate::engine::simulator::terascale::unsupported::{UNDOCUMENTED, invalid, not_simulated};
use crate::engine::simulator::wave::{POISON, WaveFault};
use crate::isa::generated::terascale::{Opcode, OpcodeRole, WordField};
use crate::isa::terascale::instruction::Instruction;
use crate::runtime::Fault;
use crate::runtime::shader::draw::VECTOR_BYTES;
use crate::runtime::shader::{Export, Exports, ShaderStage};

/// For which lanes a control-flow instruction is executed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::engine::simulator::terascale) enum PixelMode {
    Active,
    /// Those of the active ones that are valid.
    Valid,
    /// Each quad that has an active one.
    WholeQuad,
}

impl PixelMode {
    pub fn of(instruction: &Instruction, stage: Option<ShaderStage>) -> Result<Self, Fault> {
        let is_valid = instruction.is_set(WordField::ValidPixelMode)
            || instruction.opcode() == Opcode::AluValidPixelMode;
        match (is_valid, instruction.is_set(WordField::WholeQuadMode)) {
            _ if stage != Some(ShaderStage::Pixel) => Ok(PixelMode::Active),
            (true, true) => Err(invalid(
                "VALID_PIXEL_MODE and WHOLE_QUAD_MODE exclude each other",
            )),
            (true, false) => Ok(PixelMode::Valid),
            (false, true) => Ok(PixelMode::WholeQuad),
            (false, false) => Ok(PixelMode::Active),
        }
    }

    #[inline(always)]
    pub fn lanes(self, wave: &TeraScaleWave) -> u64 {
        match self {
            PixelMode::Active => wave.stack.active,
            PixelMode::Valid => wave.stack.active & !wave.shader.invalid,
            PixelMode::WholeQuad => whole_quads(wave.stack.active),
        }
    }
}

pub(super) fn whole_quads(lanes: u64) -> u64 {
    let pairs = lanes | lanes >> 1;
    ((pairs | pairs >> 2) & 0x1111_1111_1111_1111) * 15
}

/// The types of export that a stage must end, with their names.
fn export_types(stage: ShaderStage) -> Vec<(&'static ExportSlots, &'static str)> {
    let all = ShaderResources::get();
    match stage {
        ShaderStage::Pixel => vec![(&all.pixels, "PIXEL")],
        _ => vec![(&all.position, "POS"), (&all.parameters, "PARAM")],
    }
}

fn export_at(kind: u32, slot: u32) -> Option<Export> {
    let all = ShaderResources::get();
    let number = |of: &ExportSlots| {
        (slot.checked_sub(of.first)).filter(|&number| kind == of.kind && number < of.count)
    };
    match [&all.pixels, &all.depth, &all.position, &all.parameters].map(number) {
        [Some(number), ..] => Some(Export::Pixel(number)),
        [_, Some(_), ..] => Some(Export::Depth),
        [_, _, Some(0), _] => Some(Export::Position),
        [_, _, Some(number), _] => Some(Export::ExtraPosition(number)),
        [.., Some(number)] => Some(Export::Parameter(number)),
        _ => None,
    }
}

impl RunningWave<'_, '_> {
    /// Executes an instruction that has no clause, and returns the number of the next one.
    #[inline(never)]
    pub(in crate::engine::simulator::terascale) fn shader_control(
        &mut self,
        control: &DecodedControl,
        next: usize,
    ) -> StackResult<usize> {
        let state = self.setup.shader.expect("a kernel has no such instruction");
        let passing = control.mode.lanes(self.wave) * u64::from(control.passes);
        match control.opcode {
            Opcode::Export | Opcode::ExportDone => self.export(state, control, passing)?,
            Opcode::Kill => self.wave.shader.invalid |= passing,
            Opcode::CallFs => {
                let depth = call_count(&control.instruction);
                if passing != 0 && self.wave.stack.call(next, depth, self.setup)? {
                    inputs::load_given(self.wave, self.setup, state.draw, 1..);
                    return match state.fetch_shader {
                        Some(_) => Ok(control.target),
                        None => self.wave.stack.finish_call(),
                    };
                }
            }
            _ => return self.branch_in_mode(control, next, passing),
        }
        Ok(next)
    }

    fn branch_in_mode(
        &mut self,
        control: &DecodedControl,
        next: usize,
        passing: u64,
    ) -> StackResult<usize> {
        let (stack, invalid) = (&mut self.wave.stack, self.wave.shader.invalid);
        let role = control.instruction.role();
        match (control.opcode, role) {
            (Opcode::Jump, _) if passing != 0 => Ok(next),
            (Opcode::Push, _) if passing != 0 || control.target == next => {
                stack.push(self.setup)?;
                stack.active = passing;
                Ok(next)
            }
            (Opcode::Jump | Opcode::Push, _) => stack.pop(control.pops).map(|()| control.target),
            (Opcode::Pop, _) => {
                self.branch(control, next)?;
                self.wave.stack.active = control.mode.lanes(self.wave);
                Ok(next)
            }
            (_, OpcodeRole::Plain | OpcodeRole::End) => self.branch(control, next),
            (opcode, _) if control.mode == PixelMode::WholeQuad => {
                let what = format!("{} in WHOLE_QUAD_MODE", opcode.row().name());
                Err(not_simulated(&what, UNDOCUMENTED).into())
            }
            // Invalid pixels sit a loop out, and come back with those that broke out of it.
            (_, OpcodeRole::LoopStart) if passing == 0 => {
                stack.pop(control.pops).map(|()| control.target)
            }
            (_, OpcodeRole::LoopStart) => {
                let after = self.branch(control, next)?;
                if after == next {
                    self.wave.stack.leave(invalid, true)?;
                }
                Ok(after)
            }
            (_, OpcodeRole::LoopEnd | OpcodeRole::LoopExit) => {
                stack.leave(invalid, true)?;
                self.branch(control, next)
            }
            (Opcode::Else, _) => {
                stack.invert(if control.passes { u64::MAX } else { 0 })?;
                stack.active &= !invalid;
                match stack.active {
                    0 => stack.pop(control.pops).map(|()| control.target),
                    _ => Ok(next),
                }
            }
            _ if passing == 0 => Ok(next),
            _ => self.branch(control, next),
        }
    }

    fn export(
        &mut self,
        state: &DrawState<'_>,
        control: &DecodedControl,
        lanes: u64,
    ) -> Result<(), Fault> {
        let (instruction, draw) = (&control.instruction, state.draw);
        let (kind, stage) = (instruction.get(WordField::Type), draw.stage);
        let types = export_types(stage);
        let Some((_, name)) = types.iter().find(|it| it.0.kind == kind) else {
            return Err(invalid(format!(
                "a {stage} shader has no export of this type"
            )));
        };
        if self.wave.shader.exports_done >> kind & 1 != 0 {
            return Err(invalid(format!(
                "its wave has already executed an EXPORT_DONE {name}"
            )));
        }
        self.wave.shader.exports_done |= u8::from(control.opcode == Opcode::ExportDone) << kind;
        for burst in 0..=instruction.get(WordField::BurstCount) {
            let slot = instruction.get(WordField::ArrayBase) + burst;
            let export = export_at(kind, slot);
            let export = export.ok_or_else(|| invalid(format!("there is no {name}[{slot}]")))?;
            let mut values = Vec::new();
            for (channel, select) in instruction.swizzle(WordField::SrcSel).enumerate() {
                let fields = [WordField::RwGpr, WordField::RwRel];
                let register = || self.register_in(instruction, fields, burst);
                values.extend(self.selected(select, register)?.map(|it| (channel, it)));
            }
            if let Some(lane) = self.traced_among(lanes) {
                for (channel, words) in &values {
                    let channel = char::from(b"xyzw"[*channel]);
                    self.note(format!("{name}[{slot}].{channel}"), words[lane]);
                }
            }
            let mut exports = state.exports();
            let unwritten = || POISON.to_le_bytes().repeat(4 * draw.count());
            let (vectors, _) =
                (exports.vectors.entry(export).or_insert_with(unwritten)).as_chunks_mut::<4>();
            for (lane, number) in state.invocations(self.wave, lanes) {
                for (channel, words) in &values {
                    vectors[4 * number + channel] = words[lane].to_le_bytes();
                }
            }
        }
        Ok(())
    }

    /// What one channel of a `SRC_SEL` selects; `None` if it is masked.
    pub(super) fn selected(
        &self,
        select: u32,
        register: impl Fn() -> Result<u32, Fault>,
    ) -> Result<Option<lanes::Lanes>, Fault> {
        Ok(match select {
            0..4 => Some(self.wave.rows[LaneRow::of(register()?, select)]),
            4 => Some([0; lanes::LANES]),
            5 => Some([1f32.to_bits(); lanes::LANES]),
            6 => return Err(invalid("this SRC_SEL is reserved")),
            _ => None,
        })
    }
}

impl DrawState<'_> {
    fn exports(&self) -> MutexGuard<'_, Exports> {
        self.exports.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Those of `lanes` that are no helper pixels, with the numbers of their vertices or pixels.
    fn invocations(
        &self,
        wave: &TeraScaleWave,
        lanes: u64,
    ) -> impl Iterator<Item = (usize, usize)> {
        let first = wave.shader.first_lane;
        lanes::members(lanes).filter_map(move |lane| {
            let place = inputs::place_of(self.draw, first + lane as u32);
            Some((lane, inputs::number_of(self.draw, place)?))
        })
    }

    /// Takes the end of a wave. A card would wait for ever for an `EXPORT_DONE` that is missing.
    pub(super) fn finish(&self, wave: &TeraScaleWave) -> Result<(), WaveFault> {
        for (slots, name) in export_types(self.draw.stage) {
            if wave.shader.exports_done >> slots.kind & 1 == 0 {
                let fault = invalid(format!("it ends without an EXPORT_DONE {name}"));
                return Err(blame(wave.lanes)(fault));
            }
        }
        for (lane, pixel) in self.invocations(wave, wave.shader.invalid) {
            if !self.may_discard {
                let fault = invalid("it is discarded, but DB_SHADER_CONTROL lacks KILL_ENABLE");
                return Err(blame(1 << lane)(fault));
            }
            self.exports().discarded[pixel] = true;
        }
        Ok(())
    }

    pub(super) fn into_exports(self) -> Exports {
        let mut exports = (self.exports.into_inner()).unwrap_or_else(PoisonError::into_inner);
        for vectors in exports.vectors.values_mut() {
            let pixels = vectors.chunks_mut(VECTOR_BYTES).zip(&exports.discarded);
            for (vector, _) in pixels.filter(|it| *it.1) {
                vector.as_chunks_mut().0.fill(POISON.to_le_bytes());
            }
        }
        exports
    }
}
