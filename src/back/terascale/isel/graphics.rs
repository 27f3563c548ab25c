//! A shader's inputs, uniforms, texture fetches, interpolation, discards and exports.

use smallvec::SmallVec;

use super::memory::MemOperand;
use super::{Selector, ZERO};
use crate::back::ir::Uniform;
use crate::back::ir::{Input, Operand, VReg};
use crate::back::isel::Op::{self, Add, *};
use crate::back::terascale::bundle::MAX_LITERALS;
use crate::back::terascale::ir::graphics::{GraphicsOp, TextureFetch};
use crate::back::terascale::ir::{Inst, InstKind, PReg, channels_in};
use crate::description::device::shader::ShaderResources;
use crate::isa::generated::terascale::Opcode::{self, *};

/// Each comparison, and the instruction that discards a pixel if it holds.
const KILLS: [(Op, Opcode); 10] = [
    (FEq, Kille),
    (FNe, Killne),
    (FGt, Killgt),
    (FGe, Killge),
    (Eq, KilleInt),
    (Ne, KillneInt),
    (SGt, KillgtInt),
    (SGe, KillgeInt),
    (UGt, KillgtUint),
    (UGe, KillgeUint),
];

impl Selector {
    /// The four words with which a register arrives.
    pub fn input(&mut self, register: u8) -> [Operand; 4] {
        [0, 1, 2, 3].map(|channel| self.live_in(PReg { register, channel }, 32))
    }

    /// The word of a constant buffer that holds `mem`.
    pub(super) fn read_uniform(&mut self, buffer: u8, mem: MemOperand) -> Operand {
        let address = self.address(mem);
        if let Some(address) = address.constant() {
            // The optimiser may have made an address past the end, on a path that never runs.
            let word = (address / 4 % (4 * ShaderResources::get().constants_per_buffer)) as u16;
            return Operand::Uniform(Uniform { buffer, word });
        }
        // The words of one constant get the same index, and so share a fetch.
        let (start, channel) = match self.known_low_bits(address, 4) {
            (4.., low) => (
                self.op(Add, [address, (low % 16).wrapping_neg().into()]),
                (low / 4).into(),
            ),
            _ => (address, self.op(LShr, [address, 2.into()])),
        };
        let index = self.scaled_down(start, 4);
        let index = self.in_register(index);
        let words = self.graphics(GraphicsOp::ReadUniform(buffer), 0xf, vec![index.into()]);
        self.select_channel(&words, channel)
    }

    pub fn texture(&mut self, fetch: TextureFetch, coordinates: [Operand; 4]) -> Vec<Operand> {
        self.graphics(
            GraphicsOp::Texture(fetch),
            0xf,
            coordinates.map(Input::from).into(),
        )
    }

    /// As `llvm.r600.dot4`, in which 0 times anything is 0.
    pub fn dot_product(&mut self, a: [Operand; 4], b: [Operand; 4]) -> Operand {
        self.vector(Dot4, 0b1, &[a, b].concat())[0]
    }

    /// As `llvm.r600.cube`: the coordinates within a cube map's face, twice the major axis, and the face.
    pub fn cube(&mut self, [x, y, z, _]: [Operand; 4]) -> Vec<Operand> {
        self.vector(Cube, 0xf, &[z, z, x, y, y, x, z, z])
    }

    /// A word of the parameters, at the barycentric coordinates `i` and `j`.
    pub fn interpolate(&mut self, word: u8, [i, j]: [Operand; 2]) -> Operand {
        let [i, j] = [i, j].map(|it| self.in_register(it));
        let (opcode, slots) = if word % 4 < 2 {
            (InterpXy, 0b11)
        } else {
            (InterpZw, 0b1100)
        };
        let sources = [[j, i, j, i], parameter_around(word)].concat();
        self.vector(opcode, slots, &sources)[usize::from(word % 2)]
    }

    /// A word of the parameters, as one of the `INTERP_LOAD` instructions gives it.
    pub fn load_parameter(&mut self, opcode: Opcode, word: u8) -> Operand {
        self.vector(opcode, 0xf, &parameter_around(word))[usize::from(word % 4)]
    }

    fn vector(&mut self, opcode: Opcode, slots: u8, sources: &[Operand]) -> Vec<Operand> {
        let has_modifiers = matches!(opcode, Dot4 | Cube);
        let input = |&it| {
            if has_modifiers {
                self.with_modifiers(it, true)
            } else {
                it.into()
            }
        };
        let mut inputs = Vec::from_iter(sources.iter().map(input));
        // One bundle can always read the words of one constant, and four literals.
        let (mut constant, mut literals) = (None, 0);
        for input in &mut inputs {
            let fits = match input.operand {
                Operand::Uniform(Uniform { buffer, word }) => {
                    *constant.get_or_insert((buffer, word / 4)) == (buffer, word / 4)
                }
                Operand::Constant(bits) if self.target.chip.inline_constant(bits).is_none() => {
                    literals += 1;
                    literals <= MAX_LITERALS
                }
                _ => true,
            };
            if !fits {
                input.operand = self.in_register(input.operand);
            }
        }
        self.graphics(GraphicsOp::Vector(opcode), slots, inputs)
    }

    /// Builds an instruction that has no effect, and a result for each of `channels`.
    fn graphics(
        &mut self,
        operation: GraphicsOp,
        channels: u8,
        inputs: Vec<Input>,
    ) -> Vec<Operand> {
        let key = (operation, inputs);
        if let Some(known) = self.target.computed_vectors.get(&key) {
            return known.clone();
        }
        let results: SmallVec<[VReg; 4]> =
            (0..channels.count_ones()).map(|_| self.vreg(32)).collect();
        self.push(Inst {
            inputs: key.1.iter().copied().collect(),
            ..Inst::new(InstKind::Graphics(operation, channels), &[], &results)
        });
        let results = Vec::from_iter(results.into_iter().map(Operand::VReg));
        self.target.computed_vectors.insert(key, results.clone());
        results
    }

    /// Discards the pixel if the float `x` is less than 0.
    pub fn kill_if_negative(&mut self, x: Operand) {
        let kills = |it: u32| f32::from_bits(it) <= -f32::MIN_POSITIVE;
        let (opcode, sources) = match self.def(x) {
            Some((IfZero, [test, Operand::Constant(otherwise), Operand::Constant(then)]))
                if kills(then) != kills(otherwise) =>
            {
                let compared = self.def(test).filter(|_| kills(then));
                let direct = compared.and_then(|(opcode, [a, b, _])| {
                    Some((KILLS.iter().find(|it| it.0 == opcode)?.1, [a, b]))
                });
                direct.unwrap_or((if kills(then) { KillneInt } else { KilleInt }, [test, ZERO]))
            }
            _ => (Killgt, [ZERO, x]),
        };
        let on_floats = matches!(opcode, Kille | Killne | Killgt | Killge);
        let input = |it| {
            if on_floats {
                self.with_modifiers(it, true)
            } else {
                it.into()
            }
        };
        self.push(Inst {
            inputs: sources.into_iter().map(input).collect(),
            ..Inst::new(InstKind::Graphics(GraphicsOp::Kill(opcode), 0), &[], &[])
        });
    }

    /// An export or a write to a stream, of those of `words` that have their bit in `channels`.
    pub fn export(&mut self, operation: GraphicsOp, words: [Operand; 4], channels: u8) {
        let inputs = Vec::from_iter(channels_in(channels).map(|it| words[usize::from(it)]));
        self.push(Inst::new(
            InstKind::Graphics(operation, channels),
            &inputs,
            &[],
        ));
    }
}

fn parameter_around(word: u8) -> [Operand; 4] {
    [0, 1, 2, 3].map(|channel| Operand::Parameter(word & !3 | channel))
}
