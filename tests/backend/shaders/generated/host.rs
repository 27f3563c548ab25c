//! A generated shader's inputs, and its interpreter, which uses the host's arithmetic.

use fastrand::Rng;
use radeon_target::abi::{Addressing, Filter};
use radeon_target::simulate::{Draw, SamplerState, Texture};

use super::operations::{Bits, float, real};
use super::program::{
    CONSTANTS, EXPORTS, Expression, Program, Statement, VARIABLES, random_float, random_int,
};
use crate::shaders::square;

pub const PLAIN_TEXTURE: u32 = 20;
pub const MIPMAPPED: u32 = 21;
/// The width and height of the textures.
pub const TEXELS: u32 = 4;
const WIDTH: usize = 8;
/// The pixels or vertices of a draw.
pub const LANES: usize = 32;

pub struct Inputs {
    /// Four words for each lane, for registers 1 and 2.
    registers: [Vec<u32>; 2],
    buffers: [Vec<u32>; 3],
    levels: [Vec<u32>; 2],
}

/// One pixel or vertex.
pub struct Lane {
    variables: [u64; VARIABLES],
    arrays: Vec<Vec<u64>>,
    pub exports: [Option<[u64; 4]>; EXPORTS],
    pub is_discarded: bool,
}

/// Why a list of statements ends before its last.
enum Exit {
    Break,
    Continue,
    Return,
}

impl Inputs {
    pub fn of(seed: u64) -> Inputs {
        let mut random = Rng::with_seed(!seed);
        let mut words = |count: usize, word: fn(&mut Rng) -> u32| {
            Vec::from_iter((0..4 * count).map(|_| word(&mut random)))
        };
        Inputs {
            registers: [random_float, random_int].map(|it| words(LANES, it)),
            buffers: [random_float, random_float, random_int]
                .map(|it| words(CONSTANTS as usize, it)),
            levels: [TEXELS, TEXELS / 2].map(|it| words((it * it) as usize, random_float)),
        }
    }

    pub fn draw(&self, is_pixel: bool) -> Draw {
        let draw = match is_pixel {
            true => Draw::pixels(WIDTH as u32, (LANES / WIDTH) as u32),
            false => Draw::vertices(LANES as u32),
        };
        let draw = (1..)
            .zip(&self.registers)
            .fold(draw, |draw, (n, it)| draw.register(n, it));
        let draw = (0..)
            .zip(&self.buffers)
            .fold(draw, |draw, (n, it)| draw.constants(n, it));
        let levels = Vec::from_iter(self.levels.iter().map(|it| square(it)));
        draw.texture(PLAIN_TEXTURE, Texture::new(levels[0].clone()))
            .texture(MIPMAPPED, Texture::with_levels(levels).unwrap())
            .sampler(0, SamplerState::new(Addressing::Repeat, Filter::Nearest))
    }
}

/// What each lane ends with; `None` if it met a value on which the chip need not agree with the host.
pub fn run(program: &Program, inputs: &Inputs) -> Vec<Option<Lane>> {
    let start = |lane: usize| {
        let variables: [u64; VARIABLES] =
            std::array::from_fn(|it| inputs.registers[it / 4][4 * lane + it % 4].into());
        let array = |&length: &u32| {
            Vec::from_iter((0..length).map(|it| u64::from(it.wrapping_add(variables[4] as u32))))
        };
        let arrays = program.arrays.iter().map(array).collect();
        Some(Lane {
            variables,
            arrays,
            exports: [None; EXPORTS],
            is_discarded: false,
        })
    };
    let (mut lanes, mut has_returned) = (Vec::from_iter((0..LANES).map(start)), [false; LANES]);
    for statement in &program.body {
        if let Statement::Derive(variable, is_in_y) = *statement {
            derive(&mut lanes, variable, if is_in_y { WIDTH } else { 1 });
            continue;
        }
        for (lane, has_returned) in lanes.iter_mut().zip(&mut has_returned).filter(|it| !*it.1) {
            match lane.as_mut().and_then(|lane| {
                Interpreter {
                    program,
                    inputs,
                    lane,
                }
                .statement(statement)
            }) {
                Some(result) => *has_returned = result.is_err(),
                None => *lane = None,
            }
        }
    }
    lanes
}

/// Each quad takes the difference from its first pixel to the one `step` further on.
fn derive(lanes: &mut [Option<Lane>], variable: usize, step: usize) {
    let values = Vec::from_iter(
        lanes
            .iter()
            .map(|it| Some(real(it.as_ref()?.variables[variable]))),
    );
    for (number, lane) in lanes.iter_mut().enumerate() {
        let first = number & !1 & !WIDTH;
        match (
            lane.as_mut(),
            values[first + step]
                .zip(values[first])
                .and_then(|(a, b)| float(a - b)),
        ) {
            (Some(lane), Some(change)) => lane.variables[variable] = change,
            _ => *lane = None,
        }
    }
}

struct Interpreter<'a> {
    program: &'a Program,
    inputs: &'a Inputs,
    lane: &'a mut Lane,
}

impl Interpreter<'_> {
    fn statements(&mut self, statements: &[Statement]) -> Option<Result<(), Exit>> {
        for statement in statements {
            if let Err(exit) = self.statement(statement)? {
                return Some(Err(exit));
            }
        }
        Some(Ok(()))
    }

    fn statement(&mut self, statement: &Statement) -> Option<Result<(), Exit>> {
        match statement {
            Statement::Assign(variable, value) => {
                self.lane.variables[*variable] = self.value(value)?
            }
            Statement::Store(array, index, value) => {
                let index = self.index(index, self.program.arrays[*array])?;
                self.lane.arrays[*array][index] = self.value(value)?;
            }
            Statement::Derive(..) => unreachable!("it needs the whole quad"),
            Statement::If(condition, arms) => {
                return self.statements(&arms[1 - self.value(condition)? as usize]);
            }
            Statement::Loop(count, body) => {
                for _ in 0..self.index(count, 8)? {
                    match self.statements(body)? {
                        Err(Exit::Break) => break,
                        Err(Exit::Return) => return Some(Err(Exit::Return)),
                        Ok(()) | Err(Exit::Continue) => {}
                    }
                }
            }
            Statement::Break => return Some(Err(Exit::Break)),
            Statement::Continue => return Some(Err(Exit::Continue)),
            Statement::Return => return Some(Err(Exit::Return)),
            Statement::Discard(condition) => self.lane.is_discarded |= self.value(condition)? != 0,
            Statement::Export(number, lanes) => {
                let [x, y, z, w] = lanes.each_ref().map(|it| match (number, it) {
                    (2, Expression::Apply(operation, inputs)) => {
                        let clamped = |it| float(real(self.value(it)?).clamp(-8.0, 8.0));
                        (operation.host)(&inputs.iter().map(clamped).collect::<Option<Vec<_>>>()?)
                    }
                    _ => self.value(it),
                });
                self.lane.exports[*number] = Some([x?, y?, z?, w?]);
            }
        }
        Some(Ok(()))
    }

    fn index(&self, index: &Expression, length: u32) -> Option<usize> {
        Some((self.value(index)? % u64::from(length)) as usize)
    }

    fn value(&self, expression: &Expression) -> Bits {
        let Interpreter {
            program,
            inputs,
            lane,
        } = self;
        Some(match expression {
            Expression::Constant(_, bits) => *bits,
            Expression::Variable(it) => lane.variables[*it],
            Expression::Apply(operation, inputs) => (operation.host)(
                &inputs
                    .iter()
                    .map(|it| self.value(it))
                    .collect::<Option<Vec<_>>>()?,
            )?,
            Expression::Uniform(buffer, word) => inputs.buffers[*buffer][*word as usize].into(),
            Expression::UniformAt(buffer, index) => {
                inputs.buffers[*buffer][self.index(index, 4 * CONSTANTS)?].into()
            }
            Expression::Element(array, index) => {
                lane.arrays[*array][self.index(index, program.arrays[*array])?]
            }
            Expression::Table(index) => {
                program.table[self.index(index, program.table.len() as u32)?].into()
            }
            Expression::Texel(channel, place, level) => {
                let level = level.as_ref().map_or(Some(0), |it| self.index(it, 2))?;
                let [x, y] = place
                    .each_ref()
                    .map(|it| Some(self.index(it, TEXELS)? >> level));
                inputs.levels[level][4 * (y? * (TEXELS as usize >> level) + x?) + channel].into()
            }
        })
    }
}
