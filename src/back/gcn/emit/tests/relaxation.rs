use super::super::{MachineFunction, Reference, finish};
use super::{block, decode, function};
use crate::back::ir::error::CodegenError;
use crate::description::abi::NdRange;
use crate::description::device::Chip;
use crate::simulate::{Dispatch, Memory};

/// Counts to 3 in a loop whose branches both cross `padding` words that must not run, and stores that.
fn far_loop(chip: Chip, padding: usize) -> MachineFunction {
    let mut blocks = vec![
        block(chip, "s_mov_b32 s4, 0"),
        block(chip, "s_add_u32 s4, s4, 1\n s_branch 0"),
        block(chip, "s_trap 2").repeat(padding),
        block(chip, "s_cmp_lt_u32 s4, 3\n s_cbranch_scc1 0"),
        block(
            chip,
            "v_mov_b32 v0, s4\n buffer_store_dword v0, off, s[0:3], 0\n s_endpgm",
        ),
    ];
    blocks[1][1].reference = Some(Reference::Block(3));
    blocks[3][1].reference = Some(Reference::Block(1));
    MachineFunction {
        blocks,
        ..MachineFunction::default()
    }
}

#[test]
fn branches_reach_their_targets_on_both_sides_of_the_limit() {
    let chip = "bonaire".parse().unwrap();
    for (padding, long_jumps) in [(32_764, 0), (32_765, 2), (100_000, 2)] {
        let code = finish(chip, &far_loop(chip, padding)).unwrap().bytes;
        let instructions = decode(chip, &code).into_iter();
        let jumps = instructions.filter(|it| it.info().name() == "s_setpc_b64");
        assert_eq!(jumps.count(), long_jumps);
        // Both jumps carry into the high word of the address.
        let (start, mut memory) = ((1 << 32) - 256, Memory::new());
        memory.map_read_only("code", start, &code).unwrap();
        memory.map("result", 0x2000, &[0; 4]).unwrap();
        Dispatch::new("k", chip, start, NdRange::new(&[1], &[1]).unwrap())
            .register(0xb84c, 4 << 1)
            .user_registers(&[0x2000, 0, 4, 0xf000])
            .run(&memory)
            .unwrap();
        assert_eq!(memory.read(0x2000, 4).unwrap(), [3, 0, 0, 0]);
    }
}

#[test]
fn a_branch_of_inline_assembly_must_be_short_and_reach_an_instruction() {
    let chip = "tahiti".parse().unwrap();
    let mut far = far_loop(chip, 40_000);
    far.blocks[1][1].is_inline = true;
    assert_eq!(finish(chip, &far).unwrap_err(), CodegenError::Length);
    for text in [
        "s_branch 1",
        "s_branch -2",
        "s_branch 1\n s_mov_b32 s0, 999",
    ] {
        let error = finish(chip, &function(chip, text)).unwrap_err();
        assert!(matches!(error, CodegenError::StrayBranch(_)), "{text}");
    }
}
