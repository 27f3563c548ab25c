//! Runs vertex and pixel shaders. They share the decoder and the ALU with kernels.
//!
//! - `bindings`: lays a draw out as memory and a dispatch, with a work-group for each wave.
//! - `inputs`: which lane has which vertex or pixel, and the registers that it starts with.
//! - `control`: exports, the call of the fetch shader, and the modes for helper pixels.
//! - `texture`: the instructions of a texture clause. `sampling` filters the texels.

mod bindings;
mod control;
mod inputs;
mod sampling;
mod texture;

use std::sync::Mutex;

use super::TeraScaleCore;
use super::program;
use super::running::TeraScaleWave;
use super::setup::ChipSetup;
use crate::description::device::Chip;
use crate::engine::simulator::context::{RunContext, Spares};
use crate::engine::simulator::launch::SimulatorOptions;
use crate::engine::simulator::memory::Memory;
use crate::engine::simulator::schedule;
use crate::engine::simulator::wave::{Core, GroupState, Position, WaveEnd, WaveFault, WavePlace};
use crate::isa::terascale::tables::is_terascale;
use crate::runtime::shader::{Draw, Exports, Shader, ShaderStage};
use crate::runtime::{Invocation, RunError};
pub(super) use bindings::VERTEX_BUFFERS;
pub(super) use control::PixelMode;
pub(super) use texture::ClauseOperands;

/// What the waves of a draw share.
pub(super) struct DrawState<'a> {
    pub(super) draw: &'a Draw,
    /// The offset of the fetch shader, which follows the shader's own code.
    pub(super) fetch_shader: Option<usize>,
    may_discard: bool,
    exports: Mutex<Exports>,
}

/// What a wave has besides a kernel's state.
#[derive(Default)]
pub(super) struct ShaderWave {
    /// The lanes of helper pixels and of discarded ones.
    pub(super) invalid: u64,
    /// The number of its first lane among all of the draw.
    first_lane: u32,
    /// A bit for each `TYPE` of export that has had its `EXPORT_DONE`.
    exports_done: u8,
    operands: ClauseOperands,
}

struct ShaderCore<'a> {
    core: TeraScaleCore<'a>,
    state: &'a DrawState<'a>,
}

pub(in crate::engine::simulator) fn run(
    shader: &Shader<'_>,
    chip: Chip,
    draw: &Draw,
    options: &SimulatorOptions<'_>,
) -> Result<Exports, RunError> {
    check(shader, chip, draw).map_err(|reason| shader.invalid(reason))?;
    let mut memory = Memory::new();
    let bound = bindings::bind(shader, chip, draw, &mut memory);
    let (mut dispatch, fetch_shader) = bound.map_err(|reason| shader.invalid(reason))?;
    if let Some((id @ [x, y, _], sink)) = &options.trace {
        let lane = inputs::lane_of(draw, *id).ok_or_else(|| {
            shader.invalid(format!(
                "there is no {} to trace",
                invocation(draw, [*x, *y])
            ))
        })?;
        dispatch.trace = Some(([lane, 0, 0], &**sink));
    }
    let tolerated = |error: &RunError| {
        let sink = options.fault_sink.iter();
        sink.for_each(|sink| sink(&of_shader(error.clone(), draw)));
    };
    let spares = Spares::default();
    let context = RunContext {
        profiles: options.profiles.is_some(),
        skew: options.skew,
        fault_sink: options.fault_sink.is_some().then_some(&tolerated),
        ..RunContext::new(&memory, &spares)
    };
    let state = DrawState {
        draw,
        fetch_shader,
        may_discard: shader.may_discard,
        exports: Mutex::new(Exports {
            size: draw.size,
            vectors: Default::default(),
            discarded: vec![false; draw.count()],
        }),
    };
    let mut setup = ChipSetup::new(&dispatch, &memory, options.skew);
    setup.shader = Some(&state);
    let program = program::decode(&setup, setup.code());
    let core = ShaderCore {
        core: TeraScaleCore::new(setup, &program, &spares),
        state: &state,
    };
    let profile = schedule::run(&core, &dispatch, &context);
    options.record(shader.name, &profile.map_err(|it| of_shader(it, draw))?);
    Ok(state.into_exports())
}

fn check(shader: &Shader<'_>, chip: Chip, draw: &Draw) -> Result<(), String> {
    let stage = shader.stage;
    if !is_terascale(chip.processor().encoding()) {
        return Err(format!(
            "only the shaders of TeraScale are simulated, and {chip} is of GCN"
        ));
    } else if let Some((object, _)) = shader.origin.filter(|it| !it.0.runs_on(chip)) {
        let processor = object.processor();
        return Err(format!("it is for {processor}, and the device is {chip}"));
    } else if !matches!(stage, ShaderStage::Vertex | ShaderStage::Pixel) {
        return Err(format!(
            "it is a {stage} shader, and only vertex and pixel shaders are simulated"
        ));
    } else if stage != draw.stage {
        let drawn = draw.stage;
        return Err(format!(
            "it is a {stage} shader, and the draw is for a {drawn} shader"
        ));
    }
    draw.check()
}

fn invocation(draw: &Draw, [x, y]: [u32; 2]) -> Invocation {
    match draw.stage {
        ShaderStage::Pixel => Invocation::Pixel(x, y),
        _ => Invocation::Vertex(x),
    }
}

/// Words the scheduler's error, which speaks of a kernel and its work-items, for a shader.
fn of_shader(error: RunError, draw: &Draw) -> RunError {
    match error {
        RunError::Fault {
            kernel,
            item,
            fault,
            place,
            ..
        } => RunError::ShaderFault {
            shader: kernel,
            invocation: invocation(draw, inputs::place_of(draw, item.global_id[0])),
            fault,
            place,
        },
        other => other,
    }
}

impl Core for ShaderCore<'_> {
    type Wave = TeraScaleWave;

    fn local_bytes(&self) -> u32 {
        0
    }

    fn scratch_bytes(&self) -> u64 {
        self.core.scratch_bytes()
    }

    fn new_wave(&self) -> TeraScaleWave {
        self.core.new_wave()
    }

    fn start(&self, wave: &mut TeraScaleWave, place: &WavePlace<'_>) {
        let (setup, draw) = (&self.core.setup, self.state.draw);
        let first_lane = place.group_id[0] * setup.wave_size;
        let items = place.items.min(inputs::lanes_in(draw) - first_lane);
        wave.start(&WavePlace { items, ..*place }, setup);
        wave.shader = ShaderWave {
            first_lane,
            ..ShaderWave::default()
        };
        inputs::start(wave, setup, draw);
    }

    fn run(
        &self,
        wave: &mut TeraScaleWave,
        group: &mut GroupState<'_>,
    ) -> Result<WaveEnd, WaveFault> {
        let end = self.core.run(wave, group)?;
        if end == WaveEnd::Finished {
            self.state.finish(wave)?;
        }
        Ok(end)
    }

    fn position(&self, wave: &TeraScaleWave) -> Position {
        wave.position()
    }

    fn describe(&self, position: Position) -> (i64, String) {
        self.core.describe(position)
    }
}
