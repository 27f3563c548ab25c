//! The instructions of a texture clause (Evergreen manual, section 9.4). Where the manuals do not say
//! which channel holds an operand or a result, this follows Mesa.

use std::array;

use super::control::whole_quads;
use super::sampling::{self, Lookup, Texel};
use crate::engine::simulator::lanes::{self, LANES, Lanes};
use crate::engine::simulator::terascale::float::{float, flushed};
use crate::engine::simulator::terascale::rows::LaneRow;
use crate::engine::simulator::terascale::running::RunningWave;
use crate::engine::simulator::terascale::unsupported::invalid;
use crate::engine::simulator::wave::POISON;
use crate::isa::generated::terascale::{Opcode, WordField};
use crate::isa::terascale::instruction::Instruction;
use crate::runtime::Fault;
use crate::runtime::shader::draw::Resource;
use crate::runtime::shader::{Draw, SamplerState, ShaderStage, Texture};

/// Four channels for each lane.
type Vectors = Lanes<[u32; 4]>;

/// What the instructions that begin with `SET_` have stored, each with the wave's clock at the time.
/// Another wave's clause may overwrite them, so they last for one clause.
#[derive(Default)]
pub(in crate::engine::simulator::terascale) struct ClauseOperands([Option<(u64, Box<Vectors>)>; 3]);

#[derive(Clone, Copy)]
enum Operand {
    Horizontal,
    Vertical,
    Offsets,
}

/// Where a sample's level of detail comes from, before any bias.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    Quad,
    Gradients,
    Explicit,
    Zero,
}

/// The source of a sample's level of detail, and whether w is a bias.
fn detail(opcode: Opcode) -> (Detail, bool) {
    use Opcode::*;
    match opcode {
        Sample | SampleC | GetCompTexLod => (Detail::Quad, false),
        SampleLb | SampleCLb => (Detail::Quad, true),
        SampleG | SampleCG => (Detail::Gradients, false),
        SampleGLb | SampleCGLb => (Detail::Gradients, true),
        SampleL | SampleCL | SampleGL | SampleCGL => (Detail::Explicit, false),
        _ => (Detail::Zero, false),
    }
}

/// The channel with the reference value, if it compares. A level or a bias displaces it from w.
fn reference_channel(opcode: Opcode) -> Option<usize> {
    use Opcode::*;
    match opcode {
        SampleC | SampleCLz | SampleCG | SampleCGLz | Gather4C | Gather4CO => Some(3),
        SampleCL | SampleCLb | SampleCGL | SampleCGLb => Some(2),
        _ => None,
    }
}

/// A field in two's complement.
fn signed(instruction: &Instruction, field: WordField) -> i32 {
    let unused = 32 - u32::from(instruction.place(field).1);
    (instruction.get(field) << unused) as i32 >> unused
}

/// The instruction's own offsets, in texels.
fn offsets(instruction: &Instruction) -> [f32; 3] {
    [WordField::OffsetX, WordField::OffsetY, WordField::OffsetZ]
        .map(|field| signed(instruction, field) as f32 / 2.0)
}

/// The differences across each quad, `step` lanes apart. A coarse one is that of the quad's first
/// row or column.
fn gradients(source: &Vectors, step: usize, is_fine: bool) -> Vectors {
    lanes::each(|lane| {
        let first = lane & !if is_fine { step } else { 3 };
        let channel = |lane: usize, channel: usize| float(flushed(source[lane][channel], false));
        array::from_fn(|n| {
            flushed(
                (channel(first + step, n) - channel(first, n)).to_bits(),
                false,
            )
        })
    })
}

impl<'a> RunningWave<'a, '_> {
    #[inline(never)]
    pub(in crate::engine::simulator::terascale) fn texture_fetch(
        &mut self,
        instruction: &Instruction,
    ) -> Result<(), Fault> {
        use Opcode::*;
        let mut lanes = self.wave.stack.active;
        if instruction.is_set(WordField::WholeQuad) && self.draw().stage == ShaderStage::Pixel {
            lanes |= whole_quads(lanes & !self.wave.shader.invalid);
        }
        let source = self.source(instruction)?;
        let is_fine = instruction.is_set(WordField::InstMod);
        let results = match instruction.opcode() {
            SetGradientsH => return self.set(Operand::Horizontal, source),
            SetGradientsV => return self.set(Operand::Vertical, source),
            SetTextureOffsets => return self.set(Operand::Offsets, source),
            KeepGradients => {
                let [horizontal, vertical] = self.quad_gradients(&source, false)?;
                self.set(Operand::Horizontal, horizontal)?;
                return self.set(Operand::Vertical, vertical);
            }
            GetGradientsH => self.quad_gradients(&source, is_fine)?[0],
            GetGradientsV => self.quad_gradients(&source, is_fine)?[1],
            GetTextureResinfo => {
                let texture = self.texture(instruction)?;
                // Compilers give the level in x and in w, and the manuals name neither.
                source.map(|[x, .., w]| match x == w {
                    true => sampling::dimensions(texture, x),
                    false => [POISON; 4],
                })
            }
            Ld => {
                let (texture, offsets) = (self.texture(instruction)?, offsets(instruction));
                for_lanes(lanes, |lane| {
                    let at = array::from_fn(|n| {
                        i64::from(source[lane][n] as i32) + offsets[n].floor() as i64
                    });
                    sampling::load(texture, source[lane][3], at)
                })
            }
            _ => self.sample(instruction, &source, lanes)?,
        };
        for (channel, select) in (0..).zip(instruction.swizzle(WordField::DstSel)) {
            let value = |lane: usize| match select {
                0..4 => results[lane][select as usize],
                4 => 0,
                _ => 1f32.to_bits(),
            };
            if select < 6 {
                let fields = [WordField::DstGpr, WordField::DstRel];
                let row = LaneRow::of(self.register_in(instruction, fields, 0)?, channel);
                lanes::members(lanes).for_each(|lane| self.wave.rows[row][lane] = value(lane));
            }
        }
        Ok(())
    }

    fn sample(
        &self,
        instruction: &Instruction,
        source: &Vectors,
        lanes: u64,
    ) -> Result<Vectors, Fault> {
        use Opcode::*;
        let (texture, sampler) = (self.texture(instruction)?, self.sampler(instruction)?);
        let opcode = instruction.opcode();
        let (detail, is_biased) = detail(opcode);
        let gradients = match detail {
            Detail::Gradients => Some([
                self.stored(Operand::Horizontal, "SET_GRADIENTS_H")?,
                self.stored(Operand::Vertical, "SET_GRADIENTS_V")?,
            ]),
            Detail::Quad if texture.levels.len() > 1 || opcode == GetCompTexLod => {
                Some(self.quad_gradients(source, false)?)
            }
            _ => None,
        };
        let own_offsets = matches!(opcode, Gather4O | Gather4CO)
            .then(|| self.stored(Operand::Offsets, "SET_TEXTURE_OFFSETS"))
            .transpose()?;
        let (normalized, offsets) = (instruction.get(WordField::Normalized), offsets(instruction));
        let bias = signed(instruction, WordField::LodBias) as f32 / 16.0;
        Ok(for_lanes(lanes, |lane| {
            let operands = source[lane].map(float);
            let lookup = Lookup {
                texture,
                sampler,
                coordinates: array::from_fn(|n| operands[n]),
                is_normalized: array::from_fn(|n| normalized >> n & 1 != 0),
                offsets: own_offsets
                    .as_ref()
                    .map_or(offsets, |it| array::from_fn(|n| it[lane][n] as i32 as f32)),
                reference: reference_channel(opcode).map(|channel| operands[channel]),
            };
            let computed = gradients.as_ref().map_or(0.0, |[horizontal, vertical]| {
                lookup.level_of([horizontal[lane], vertical[lane]].map(|it| it.map(float)))
            });
            let takes_w = is_biased || detail == Detail::Explicit;
            let level = computed + bias + if takes_w { operands[3] } else { 0.0 };
            match opcode {
                // The Evergreen manual has these two the other way round.
                GetCompTexLod => [level, lookup.clamped(level), 0.0, 0.0].map(f32::to_bits),
                Fetch4 | Gather4 | Gather4C | Gather4O | Gather4CO => {
                    let [a, b, c, d] = lookup.gather(instruction.get(WordField::InstMod) as usize);
                    match self.setup.limits.rotates_gather {
                        true => [c, a, b, d],
                        false => [a, b, c, d],
                    }
                }
                _ => lookup.sample(level),
            }
        }))
    }

    fn draw(&self) -> &'a Draw {
        self.setup.shader.expect("a kernel has no textures").draw
    }

    /// The source of every lane, since a gradient reads inactive ones too.
    fn source(&self, instruction: &Instruction) -> Result<Vectors, Fault> {
        let register = || self.register_in(instruction, [WordField::SrcGpr, WordField::SrcRel], 0);
        let mut channels = [[POISON; LANES]; 4];
        for (channel, select) in (channels.iter_mut()).zip(instruction.swizzle(WordField::SrcSel)) {
            *channel = self.selected(select, register)?.unwrap_or(*channel);
        }
        Ok(lanes::each(|lane| array::from_fn(|n| channels[n][lane])))
    }

    fn quad_gradients(&self, source: &Vectors, is_fine: bool) -> Result<[Vectors; 2], Fault> {
        if self.draw().stage != ShaderStage::Pixel {
            return Err(invalid("it needs gradients, which only pixels have"));
        }
        Ok([1, 2].map(|step| gradients(source, step, is_fine)))
    }

    fn set(&mut self, operand: Operand, values: Vectors) -> Result<(), Fault> {
        self.wave.shader.operands.0[operand as usize] = Some((self.wave.clock, values.into()));
        Ok(())
    }

    fn stored(&self, operand: Operand, setter: &str) -> Result<Vectors, Fault> {
        match &self.wave.shader.operands.0[operand as usize] {
            Some((clock, values)) if *clock == self.wave.clock => Ok(**values),
            _ => Err(invalid(format!("no {setter} precedes it in its clause"))),
        }
    }

    fn texture(&self, instruction: &Instruction) -> Result<&'a Texture, Fault> {
        let [number, mode] =
            [WordField::Resource, WordField::ResourceIndex].map(|it| instruction.get(it));
        let number = self.resource(number, mode);
        match self.draw().resources.get(&number) {
            Some(Resource::Texture(texture)) => Ok(texture),
            _ => Err(Fault::Unbound(format!("texture {number}"))),
        }
    }

    fn sampler(&self, instruction: &Instruction) -> Result<SamplerState, Fault> {
        let [number, mode] =
            [WordField::Sampler, WordField::SamplerIndex].map(|it| instruction.get(it));
        let number = self.resource(number, mode);
        let sampler = self.draw().samplers.get(&number).copied();
        sampler.ok_or_else(|| Fault::Unbound(format!("sampler {number}")))
    }
}

fn for_lanes(lanes: u64, texel: impl Fn(usize) -> Texel) -> Vectors {
    let mut all = [[0; 4]; LANES];
    lanes::members(lanes).for_each(|lane| all[lane] = texel(lane));
    all
}
