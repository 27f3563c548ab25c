//! `radeon-target list`

use radeon_target::{Abilities, Capabilities, Capability, Chip, Generation, Subtarget};
use schemars::JsonSchema;
use serde::Serialize;

use crate::facts::{ChipFacts, ability_names};
use crate::table::{Table, listed, size};
use crate::{Context, Failure, output};

#[derive(clap::Args)]
pub struct Args {
    /// Only chips of these generations, such as evergreen,ni
    #[arg(short, long, value_delimiter = ',', value_name = "GENERATIONS")]
    generation: Vec<Generation>,

    /// Only chips with these capabilities, in hardware or software, such as double_ops,fma
    #[arg(
        short,
        long,
        alias = "require",
        value_delimiter = ',',
        value_name = "CAPABILITIES"
    )]
    requires: Vec<Capability>,

    /// Only chips with these capabilities in hardware
    #[arg(long, value_delimiter = ',', value_name = "CAPABILITIES")]
    hardware: Vec<Capability>,

    /// Only chips for which LLVM can emit these, such as memory_ops,fp64
    #[arg(long, value_delimiter = ',', value_name = "ABILITIES", value_parser = ability)]
    emits: Vec<Abilities>,
}

/// The chips that pass the filters.
#[derive(Serialize, JsonSchema)]
pub struct ListReport {
    chips: Vec<ChipFacts>,
}

fn ability(name: &str) -> Result<Abilities, String> {
    Abilities::from_name(&name.trim().to_uppercase().replace('-', "_"))
        .ok_or_else(|| format!("choose from {}", listed(ability_names(Abilities::all()))))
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
    if context.json {
        return output::json(&ListReport {
            chips: chips.map(Into::into).collect(),
        });
    }
    let mut table = Table::new([
        "chip",
        "generation",
        "ISA",
        "units",
        "wavefront",
        "local",
        "doubles",
        "processor",
    ]);
    for chip in chips {
        let doubles = Subtarget::from(chip)
            .hardware()
            .contains(Capabilities::DOUBLE_OPS);
        table.row([
            chip.to_string(),
            chip.generation().to_string(),
            chip.isa().to_string(),
            chip.compute_units().to_string(),
            chip.wavefront_size().to_string(),
            size(chip.local_memory_per_group()),
            if doubles { "yes" } else { "no" }.to_string(),
            chip.processor().to_string(),
        ]);
    }
    output::print(table);
    Ok(())
}
