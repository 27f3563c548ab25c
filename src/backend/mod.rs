//! A code generator for kernels on Evergreen and Northern Islands. It uses nothing of LLVM.
//!
//! `select/` builds a kernel in the small `ir`, whose steps are the chip's own operations on words
//! of 32 bits. `prune` drops what is not used, `acknowledge` adds the waits for writes, and `tie`
//! marks the values that a write needs in one register. `schedule` then takes each block, in an
//! `order` that its steps allow, and packs it into groups (`packet`). It gives each result one of
//! the `registers` as it goes, knowing what is `live`, and leaves `copies` on the edges.
//!
//! A work-item has registers of its own and runs only its own path, so all that is done on the
//! plain flow graph. Only then does `structure` nest the blocks in branches and in the `loops` that
//! it finds. `clauses` makes control flow of that, `encode` bytes, and `elf` an object. Every step
//! learns of the chip from `chip`, and gives up with an `error`.

mod acknowledge;
mod chip;
mod clauses;
mod copies;
pub(crate) mod elf;
mod encode;
pub(crate) mod error;
pub(crate) mod ir;
mod live;
mod loops;
mod order;
mod packet;
mod prune;
mod registers;
mod schedule;
pub(crate) mod select;
mod structure;
mod tie;

use crate::device::Chip;
use crate::isa::terascale::tables::is_terascale;
use chip::ChipRules;
pub(crate) use encode::KernelCode;
use error::GenerateError;
use ir::KernelIr;

/// How many steps ahead the scheduler looks, at each try. Looking further fills more slots, and
/// takes more registers.
const HORIZONS: [usize; 3] = [48, 8, 1];

/// Whether it makes code for a chip: one of TeraScale's whose kernels a driver launches.
pub(crate) fn serves(chip: Chip) -> bool {
    is_terascale(chip.processor().encoding()) && chip.processor().abi().has_driver()
}

/// Compiles a kernel, in no more than `wanted_registers` if it can.
pub(crate) fn generate(
    chip: Chip,
    mut kernel: KernelIr,
    wanted_registers: u32,
) -> Result<KernelCode, GenerateError> {
    let chip = ChipRules::of(chip);
    prune::remove_unused(&mut kernel);
    let is_acknowledged = acknowledge::insert_waits(&mut kernel);
    let ties = tie::tie_writes(&mut kernel);
    let live = live::live_on_entry(&kernel, 4 * chip.registers as usize)?;
    let job = schedule::ScheduleJob {
        chip: &chip,
        kernel: &kernel,
        ties: &ties,
        live: &live,
        is_acknowledged,
    };
    let mut tries = Vec::new();
    for scheduled in HORIZONS.into_iter().filter_map(|it| job.run(it).ok()) {
        let fits = scheduled.used.count() < wanted_registers;
        tries.push(scheduled);
        if fits {
            break;
        }
    }
    let best = tries.into_iter().min_by_key(|it| it.used.count());
    let best = best.ok_or(GenerateError::Registers)?;
    let program = clauses::assemble(&chip, best, &structure::nest(&kernel))?;
    encode::encode(&program, kernel.local_bytes)
}
