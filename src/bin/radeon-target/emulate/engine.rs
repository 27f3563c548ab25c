//! The choice between the simulator, the IR engine and a card.

use std::path::PathBuf;

use radeon_target::card::Card;
use radeon_target::simulate::Simulator;

use crate::devices::Targets;
use crate::{Context, Failure, card, output};

#[derive(clap::Args)]
#[group(id = "engine_choice")]
pub struct Args {
    /// What is run [default: machine, or ir with --no-bounds-checks]
    #[arg(long, value_enum)]
    engine: Option<Engine>,

    /// Print each instruction of the work-item with this global id, and what it wrote [default id: 0]
    #[arg(long, value_name = "X[,Y[,Z]]", num_args = 0..=1, default_missing_value = "0", value_parser = global_id)]
    trace: Option<[u32; 3]>,

    /// Count each kernel's instructions, its use of slots and lanes, and its memory traffic
    #[arg(long)]
    profile: bool,

    /// Run the IR of a source, and do not check its memory accesses
    #[arg(long)]
    pub no_bounds_checks: bool,

    /// Run on the card with this render node, which must have passed `self-test`; its chip is the device
    #[arg(long, value_name = "NODE", conflicts_with_all = ["engine", "trace", "profile", "no_bounds_checks"])]
    pub card: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Engine {
    /// The IR that the back end would get, compiled for this machine
    Ir,
    /// The device's machine code, in a simulator
    Machine,
}

fn global_id(text: &str) -> Result<[u32; 3], &'static str> {
    let numbers: Result<Vec<u32>, _> = text
        .split(',')
        .map(|number| number.trim().parse())
        .collect();
    match numbers.as_deref() {
        Ok(&[x]) => Ok([x, 0, 0]),
        Ok(&[x, y]) => Ok([x, y, 0]),
        Ok(&[x, y, z]) => Ok([x, y, z]),
        _ => Err("expected one to three numbers, as in 5 or 5,2"),
    }
}

impl Args {
    /// The card, if one is named.
    pub fn card(&self, targets: &Targets, context: &Context) -> Result<Option<Card>, Failure> {
        let open = |node| card::open(node, targets, context);
        self.card.as_deref().map(open).transpose()
    }

    /// Whether machine code is to be run.
    pub fn is_machine(&self, is_object: bool) -> Result<bool, Failure> {
        let watches = self.trace.is_some() || self.profile;
        let is_machine = match self.engine {
            Some(Engine::Ir) if is_object => {
                return Err(Failure::usage(
                    "an object holds no IR: leave out `--engine ir`",
                ));
            }
            Some(Engine::Ir) if watches => {
                return Err(Failure::usage(
                    "--trace and --profile need `--engine machine`",
                ));
            }
            Some(engine) => engine == Engine::Machine,
            None => is_object || watches || !self.no_bounds_checks,
        };
        if is_machine && self.no_bounds_checks {
            output::warn("--no-bounds-checks has no effect on machine code");
        }
        Ok(is_machine)
    }

    pub fn configure<'a>(&self, mut simulator: Simulator<'a>, context: &Context) -> Simulator<'a> {
        if self.profile {
            simulator = simulator.profile();
        }
        match self.trace {
            // Standard output is the report's.
            Some(item) if context.json => simulator.trace(item, |step| errln!("{step}")),
            Some(item) => simulator.trace(item, |step| outln!("{step}")),
            None => simulator,
        }
    }
}
