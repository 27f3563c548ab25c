//! The verifier on the GCN code of Mesa's two compilers: LLVM 15 in Mesa 22.3, and ACO in 25.0.

use std::collections::BTreeSet;
use std::process::Command;

use radeon_target::isa::{InstructionSet, StatedResources};

use super::DRAW;
use super::case::{self, Case};
use crate::registers::{SPI_SHADER_PGM_LO_PS, SPI_SHADER_PGM_LO_VS};
use crate::rig::Mesa;

/// The shaders of each draw, each with the rest of its buffer.
fn shaders(mesa: Mesa) -> BTreeSet<Vec<u8>> {
    let (directory, mut shaders) = (tempfile::tempdir().unwrap(), BTreeSet::new());
    let mut host = Command::new(&*DRAW);
    host.args(case::arguments(&Case::all(), directory.path()))
        .env("AMD_DEBUG", "nodma,notiling,useaco");
    mesa.run(&mut host, |state, memory| {
        for register in [SPI_SHADER_PGM_LO_PS, SPI_SHADER_PGM_LO_VS] {
            if let Some(&start) = state.registers.get(&register) {
                let rest = memory.rest_of_buffer(u64::from(start) << 8);
                let size = (rest.end - rest.start).min(1 << 15);
                shaders.insert(memory.read(rest.start, size as usize).to_vec());
            }
        }
    });
    shaders
}

#[test]
fn mesas_shaders_have_findings_only_without_their_waits() {
    for mesa in ["tahiti", "bonaire"]
        .map(|it| Mesa::each(it.parse().unwrap()))
        .concat()
    {
        let (set, stated) = (InstructionSet::from(mesa.chip), StatedResources::default());
        let mut with_waits = 0;
        for mut code in shaders(mesa) {
            assert_eq!(set.verify(&code, &stated), [], "{mesa}");
            for word in code.as_chunks_mut().0 {
                // s_waitcnt becomes s_nop.
                if let [_, _, 0x8c, 0xbf] = word {
                    *word = [0, 0, 0x80, 0xbf];
                }
            }
            with_waits += usize::from(!set.verify(&code, &stated).is_empty());
        }
        assert!(with_waits > 100, "{mesa}: {with_waits}");
    }
}
