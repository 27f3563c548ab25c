//! `radeon-target list`

use radeon_target::report::ListReport;
use radeon_target::{Abilities, Capabilities, Capability, Chip, Generation, Subtarget};

use crate::{Context, Failure, output};

#[derive(clap::Args)]
pub struct Args {
    /// Only chips of these generations, such as evergreen,ni
    #[arg(short, long, value_delimiter = ',', value_name = "GENERATIONS")]
    generation: Vec<Generation>,

    /// Only chips with these capabilities, in hardware or software, such as double_ops,fma
    #[arg(short, long, value_delimiter = ',', value_name = "CAPABILITIES")]
    requires: Vec<Capability>,

    /// Only chips with these capabilities in hardware
    #[arg(long, value_delimiter = ',', value_name = "CAPABILITIES")]
    hardware: Vec<Capability>,

    /// Only chips for which LLVM can emit these, such as memory_ops,fp64
    #[arg(long, value_delimiter = ',', value_name = "ABILITIES", value_parser = ability)]
    emits: Vec<Abilities>,
}

fn ability(name: &str) -> Result<Abilities, String> {
    Abilities::from_name(&name.trim().to_uppercase().replace('-', "_")).ok_or_else(|| {
        let known = Abilities::all()
            .iter_names()
            .map(|(name, _)| name.to_lowercase());
        format!("choose from {}", known.collect::<Vec<_>>().join(", "))
    })
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let set = |capabilities: &[Capability]| {
        capabilities
            .iter()
            .map(|&it| it.into())
            .collect::<Capabilities>()
    };
    let chips = Chip::all().filter(|&chip| {
        let gpu = Subtarget::from(chip);
        (args.generation.is_empty() || args.generation.contains(&chip.generation()))
            && gpu.supported().contains(set(&args.requires))
            && gpu.hardware().contains(set(&args.hardware))
            && chip
                .processor()
                .abilities()
                .contains(args.emits.iter().copied().collect())
    });
    output::report(&ListReport::new(&chips.collect::<Vec<_>>()), context)
}
