//! Runs one step on a device, and compares a card with the simulator.

use std::error::Error;

use super::steps::{Step, Work};
use crate::description::abi::BoundBuffer;
use crate::description::device::{Chip, Isa};
use crate::engine::card::CapturedLaunch;
use crate::engine::card::code::CodeUse;
use crate::engine::card::intercept::Intercept;
use crate::engine::card::queue::STAGING_BYTES;
use crate::engine::simulator::Simulator;
use crate::isa::Assembler;
use crate::object::CompiledObject;
use crate::runtime::{Argument, Buffer, BufferKind, Device, Launch, LoadedProgram};

const FRAME: &str = include_str!("kernels/frame.s");
const EMPTY: &str = ".kernel empty\n.registers 2\nNOP BARRIER\nEND_OF_PROGRAM";

/// The frame's arguments.
const BUFFERS: [&str; 3] = ["out", "in", "work"];
const WORK: usize = 2;

/// The contents of each buffer afterwards.
type Results = Vec<Vec<u8>>;
type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub(super) struct Trial {
    step: &'static Step,
    object: Option<CompiledObject>,
    used: CodeUse,
}

impl Trial {
    pub(super) fn new(step: &'static Step, chip: Chip) -> Trial {
        let source = match step.work {
            Work::Copy => None,
            Work::Empty => Some(EMPTY.into()),
            Work::Kernel(body) | Work::Overrun(body) => Some(source(step.name(), body, chip)),
        };
        let build = |source: String| -> Result<_> {
            let object = CompiledObject::parse(&Assembler::new(chip).object(&source)?)?;
            let launch = launch(step, |_| Argument::null());
            let used = CapturedLaunch::new(&object, &chip.into(), &launch)?.used;
            Ok((object, used))
        };
        let built = source.map(build).transpose();
        let (object, used) = built.expect("the tests run each step on each chip").unzip();
        let used = used.unwrap_or_default();
        Trial { step, object, used }
    }

    pub(super) fn used(&self) -> &CodeUse {
        &self.used
    }

    /// Runs the step on `card`. The error says how that failed, or how it differs from the simulator.
    pub(super) fn compare(&self, card: &mut dyn Device) -> std::result::Result<(), String> {
        let skews: &[i8] = if self.step.is_estimate {
            &[0, -1, 1]
        } else {
            &[0]
        };
        let simulate = |&skew: &i8| {
            let mut simulator = Simulator::new().skew_estimates(skew);
            if matches!(self.step.work, Work::Overrun(_)) {
                simulator = simulator.tolerate_faults(|_| ());
            }
            self.run(&mut simulator.device(card.subtarget()))
        };
        let expected = skews.iter().map(simulate).collect::<Result<Vec<_>>>();
        let expected = expected.map_err(|error| format!("in the simulator: {error}"))?;
        let found = self.run(card).map_err(|error| error.to_string())?;

        let word = |results: &Results, (buffer, index): (usize, usize)| {
            u32::from_le_bytes(results[buffer].as_chunks().0[index])
        };
        let places = found.iter().enumerate();
        let places =
            places.flat_map(|(buffer, bytes)| (0..bytes.len() / 4).map(move |it| (buffer, it)));
        let mut wrong =
            places.filter(|&at| expected.iter().all(|it| word(it, at) != word(&found, at)));
        let Some(first @ (buffer, index)) = wrong.next() else {
            return Ok(());
        };
        Err(format!(
            "word {index} of `{}` is {:#010x}, and the simulator has {:#010x}; {} more differ",
            BUFFERS[buffer],
            word(&found, first),
            word(&expected[0], first),
            wrong.count()
        ))
    }

    /// It frees all that it allocates, so that a step's addresses do not depend on the last one.
    fn run(&self, device: &mut dyn Device) -> Result<Results> {
        let mut buffers = Vec::new();
        let ended = match &self.object {
            Some(object) => self.launch(device, object, &mut buffers),
            None => copy(device, &mut buffers),
        };
        let read = |&buffer: &Buffer| {
            let mut bytes = vec![0; buffer.size() as usize];
            device.read(buffer, 0, &mut bytes)?;
            Ok(bytes)
        };
        let results = ended.and_then(|()| buffers.iter().map(read).collect());
        buffers.into_iter().try_for_each(|it| device.free(it))?;
        results
    }

    fn launch(
        &self,
        device: &mut dyn Device,
        object: &CompiledObject,
        buffers: &mut Vec<Buffer>,
    ) -> Result<()> {
        let step = self.step;
        let items = 0..step.global_size.iter().product();
        let operands = Vec::from_iter(items.flat_map(step.operands).flat_map(u32::to_le_bytes));
        for name in BUFFERS {
            let buffer = device.allocate(name, BufferKind::Global, operands.len() as u64)?;
            buffers.push(buffer);
            // `out` starts as zeros, so that a kernel which never ran cannot pass.
            if name != BUFFERS[0] {
                device.write(buffer, 0, &operands)?;
            }
        }
        let middle = device.address(buffers[WORK])? + buffers[WORK].size() / 2;
        let device = &mut Intercept {
            device,
            submit: &mut |device, dispatch| {
                let mut dispatch = dispatch.clone();
                let bindings = dispatch.chip.processor().abi().bindings().iter();
                let of_pool = bindings.filter(|it| it.buffer() == BoundBuffer::GlobalPool);
                for it in of_pool.filter(|_| matches!(step.work, Work::Overrun(_))) {
                    let addresses = device.global_pool().start..middle;
                    dispatch = dispatch.bind(it.slot(), it.index(), addresses, it.stride());
                }
                device.submit(&dispatch)
            },
        };
        let program = LoadedProgram::load(device, object)?;
        let ended = program.launch(device, &launch(step, |index| buffers[index].into()));
        program.unload(device)?;
        Ok(ended.map(drop)?)
    }
}

fn launch(step: &Step, argument: impl Fn(usize) -> Argument) -> Launch {
    let count = if matches!(step.work, Work::Empty) {
        0
    } else {
        BUFFERS.len()
    };
    let launch = Launch::new(step.global_size).group_size(step.group_size);
    (0..count).map(argument).fold(launch, Launch::argument)
}

/// Writes at odd offsets, and more than one copy takes. The second buffer makes the pool grow and move.
fn copy(device: &mut dyn Device, buffers: &mut Vec<Buffer>) -> Result<()> {
    for (name, size) in BUFFERS.into_iter().zip([256, STAGING_BYTES + 256]) {
        let buffer = device.allocate(name, BufferKind::Global, size as u64)?;
        buffers.push(buffer);
        let bytes = Vec::from_iter((0..size - 10).map(|index| (index % 251 + 1) as u8));
        device.write(buffer, 3, &bytes)?;
    }
    Ok(())
}

/// The whole kernel around `body`, for one chip.
///
/// A line that starts with `vliw5` or `vliw4` is only for such chips. Cayman has no trans slot, so there
/// an instruction for it, which must be alone in its group, fills all four. It has no mega-fetches
/// either, whose fields come last in a line.
fn source(name: &str, body: &str, chip: Chip) -> String {
    let text = FRAME.replace("NAME", name).replace("BODY", body);
    let line_for_chip = |line: &str| {
        let line = match line
            .split_once(' ')
            .map(|(first, rest)| (first.parse::<Isa>(), rest))
        {
            Some((Ok(isa), rest)) => (isa == chip.isa()).then_some(rest)?,
            _ => line,
        };
        if chip.isa() == Isa::Vliw5 {
            return Some(format!("{line}\n"));
        }
        let Some((number, instruction)) = line.split_once(" t: ") else {
            return Some(format!("{}\n", line.split(" MEGA").next()?));
        };
        let (opcode, operands) = instruction.split_once(' ')?;
        let (result, sources) = operands.split_once(',')?;
        let in_slot = |slot: char| {
            let result = if result.ends_with(slot) {
                result
            } else {
                "____"
            };
            format!("{number} {slot}: {opcode} {result},{sources}\n")
        };
        Some("xyzw".chars().map(in_slot).collect())
    };
    text.lines().filter_map(line_for_chip).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_step_runs_in_the_simulator_on_each_chip_and_changes_a_buffer() {
        let is_small = |step: &&Step| step.global_size[0] <= 4096;
        for chip in Chip::all().filter(|it| it.has_command_stream()) {
            for step in Step::all().iter().filter(|it| it.is_for(chip)) {
                let trial = Trial::new(step, chip);
                if !is_small(&step) || trial.object.is_none() {
                    continue;
                }
                let simulator = match step.work {
                    Work::Overrun(_) => Simulator::new().tolerate_faults(|_| ()),
                    _ => Simulator::new(),
                };
                let results = trial.run(&mut simulator.device(&chip.into()));
                let results = results.unwrap_or_else(|error| panic!("{step:?} on {chip}: {error}"));
                let has_run = results[0].iter().any(|&it| it != 0) || results[1] != results[WORK];
                assert_eq!(has_run, step.name() != "empty", "{step:?} on {chip}");
            }
        }
    }

    #[test]
    fn a_step_uses_what_it_vouches_for() {
        for chip in ["cypress", "cayman"].map(|it| it.parse().unwrap()) {
            for step in Step::all().iter().filter(|it| it.restricts()) {
                assert!(
                    step.is_needed_by(Trial::new(step, chip).used()),
                    "{step:?} on {chip}"
                );
            }
        }
    }
}
