//! Which values are alive when each block begins.

use super::error::GenerateError;
use super::ir::{KernelIr, Temp};

/// A block's own parameters are not listed. Giving up at `most` values keeps the time in proportion
/// to the kernel.
pub(super) fn live_on_entry(
    kernel: &KernelIr,
    most: usize,
) -> Result<Vec<Vec<Temp>>, GenerateError> {
    // What is preset belongs to block 0.
    let mut homes = vec![0; kernel.temps];
    let mut uses = Vec::new();
    for (number, block) in kernel.blocks.iter().enumerate() {
        let results = block.steps.iter().flat_map(|it| &it.results);
        for temp in block.parameters.iter().chain(results) {
            homes[temp.index()] = number;
        }
        let read = block.steps.iter().flat_map(|it| it.temps_read());
        let read = read.chain(block.temps_at_end());
        let foreign = read.filter(|temp| homes[temp.index()] != number);
        uses.extend(foreign.map(|temp| (temp.0, number)));
    }
    uses.sort_unstable();

    let predecessors = kernel.predecessors();
    let mut live = vec![Vec::new(); kernel.blocks.len()];
    let mut pending = Vec::new();
    for (temp, user) in uses {
        let temp = Temp(temp);
        pending.push(user);
        while let Some(block) = pending.pop() {
            if block == homes[temp.index()] || live[block].last() == Some(&temp) {
                continue;
            }
            if live[block].len() == most {
                return Err(GenerateError::Registers);
            }
            live[block].push(temp);
            pending.extend(&predecessors[block]);
        }
    }
    Ok(live)
}
