//! Tests of the printer, the verifier and single passes, on IR written as text.

use cranelift_entity::EntityRef;
use insta::assert_snapshot;

use super::dominators::DominatorTree;
use super::error::CodegenError;
use super::liveness::Liveness;
use super::loops::LoopForest;
use super::verify::{verify, verify_block_order};
use super::*;
use crate::back::terascale::ir::KernelIr;
use crate::back::terascale::ir::parse::parse;
use crate::back::terascale::spill;

/// Runs `pass` on a kernel, verifies it before and after, and prints the result.
pub(crate) fn after(text: &str, pass: impl FnOnce(&mut KernelIr)) -> String {
    let mut kernel = parse(text);
    verify(&kernel).unwrap();
    pass(&mut kernel);
    verify(&kernel).unwrap();
    verify_block_order(&kernel).unwrap();
    kernel.to_string()
}

#[test]
fn printing_gives_back_what_was_parsed() {
    let text = "\
live_in v0 = R1.z
scratch 3 elements, 2 for arrays
block0:
    v1 = ADD -|v0|, 0x3f800000
    v2, v3 = volatile fetch[global_pool, 8 bytes, +16, mutable] v0
    v4, v5 = ADD_64 -v3, arg10, v2, arg9
    v6 = LDS_READ_RET constant_data
    v7 = read_array[R2.w, 8] v0
    write_array[R2.w, 8] 3, v7
    v8, v9 = read_scratch[indexed, yw] v0
    write_scratch[2, x] v8
    write[ADD, x] v0, v1
    wait
    fence
    barrier
    branch PRED_SETGT_UINT v1, 7, block1(v4, 0), block2
block1(v10, v11):
    jump block2
block2:
    return
";
    assert_eq!(after(text, |_| {}), text);
}

#[test]
fn the_verifier_rejects_broken_ir() {
    // A bar stands for the end of a line.
    #[rustfmt::skip]
    let cases = [
        ("", "there are no blocks"),
        ("block0(v0):", "the entry block has parameters"),
        ("block0: | v0 = MOV 1 | v0 = MOV 2", "v0 is defined twice"),
        ("live_in v0 = R0.x | block0: | jump block1(1) | block1(v0):", "v0 is defined twice"),
        ("block0: | v0 = MOV v1", "v1 is used and never defined"),
        ("block0: | v0 = MOV v0", "v0 does not dominate"),
        ("block0: | v0 = MOV v1 | v1 = MOV 1", "v1 does not dominate"),
        ("block0: | branch PRED_SETE_INT arg9, 0, block1, block2 | block1: | v0 = MOV 1 | jump block2 | block2: | v1 = MOV v0", "v0 does not dominate"),
        ("block0: | jump block1(v0) | block1(v0):", "v0 does not dominate"),
        ("block0: | jump block1(1, 2) | block1(v0):", "has 2 edge arguments and needs 1"),
        ("block0: | jump block1 | block1(v0):", "has 0 edge arguments and needs 1"),
        ("block0: | jump block1", "a block that does not exist"),
        ("block0: | jump block0", "leads to the entry block"),
        ("block0: | jump block1, block1 | block1:", "several edges and no test"),
        ("block0: | branch PRED_SETE_INT 1, 2, block1 | block1:", "has 1 edges and needs 2"),
        ("block0: | v0 = ADD_INT 1", "has 1 operands and needs 2"),
        ("block0: | ADD_INT 1, 2", "has 0 results and needs 1"),
        ("block0: | v0, v1 = MUL_64 1, 2, 3, 4", "has 2 results and needs 4"),
        ("block0: | v0 = LDS_WRITE 0, 1", "has 1 results and needs 0"),
        ("block0: | write[STORE_RAW, xy] 0, 1", "has 2 operands and needs 3"),
        ("block0: | v0 = fetch[code, 4 bytes, +0, constant] 8", "address in a register"),
        ("block0: | v0 = read_scratch[0, x]", "outside scratch memory"),
        ("block0: | v0 = reload[1]", "outlived the spiller"),
        ("block0: | v0 = MULADD_IEEE |arg9|, 1, 2", "source modifier"),
        ("block0: | LDS_WRITE 0, -arg9", "source modifier"),
    ];
    for (text, expected) in cases {
        let error = verify(&parse(&text.replace(" | ", "\n"))).expect_err(text);
        assert!(error.contains(expected), "{text}: {error}");
    }
    let mut kernel = parse("block0:\n v0 = MOV 1");
    kernel.vreg_count = 0;
    assert_eq!(verify(&kernel).unwrap_err(), "v0 is out of range");
    let backwards = parse("block0:\n jump block2\n block1:\n block2:\n jump block1");
    assert_eq!(
        verify_block_order(&backwards).unwrap_err(),
        "block1 has no predecessor before it"
    );
}

/// By definition, one block dominates another if removing it makes the other unreachable.
#[test]
fn dominators_match_their_definition_on_random_graphs() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let (mut kernel, count) = (KernelIr::default(), rng.usize(2..12));
        for _ in 0..count {
            let targets = (0..rng.u8(1..=2)).map(|_| Block::new(rng.usize(1..count)));
            let edges = targets
                .map(|to| Edge {
                    to,
                    values: Vec::new(),
                })
                .collect();
            kernel.blocks.push(BlockData {
                edges,
                ..BlockData::default()
            });
        }
        let tree = DominatorTree::of(&kernel);
        for dominator in kernel.blocks.keys() {
            let mut cut = kernel.clone();
            cut.blocks[dominator].edges.clear();
            for block in kernel.reverse_postorder() {
                let expected = block == dominator || !cut.reverse_postorder().contains(&block);
                assert_eq!(tree.dominates(dominator, block), expected, "{kernel}");
            }
        }
    }
}

#[test]
fn dce_removes_dead_cycles_and_unreachable_blocks_but_keeps_effects() {
    let text = "
        live_in v0 = R0.x
        live_in v1 = R0.y
        block0:
            v2 = fetch[global_pool, 4 bytes, +0, mutable] v0
            v3 = volatile fetch[global_pool, 4 bytes, +0, mutable] v0
            jump block3(v0, v1)
        block1: ; unreachable
            LDS_WRITE 0, v1
            jump block2
        block2:
            LDS_WRITE 4, v6
        block3(v4, v5):
            v6 = ADD_INT v4, 1
            v7 = ADD_INT v5, 1 ; only the next iteration reads it
            branch PRED_SETGT_INT 10, v6, block3(v6, v7), block2";
    assert_snapshot!(after(text, dce::eliminate_dead_code), @"
    live_in v0 = R0.x
    block0:
        v3 = volatile fetch[global_pool, 4 bytes, +0, mutable] v0
        jump block1(v0)
    block1(v4):
        v6 = ADD_INT v4, 1
        branch PRED_SETGT_INT 10, v6, block1(v6), block2
    block2:
        LDS_WRITE 4, v6
        return
    ");
}

fn sunk(text: &str, capacity: u32) -> String {
    after(text, |kernel| {
        sink::sink_instructions(kernel, &mut Liveness::of(kernel), capacity)
    })
}

#[test]
fn sinking_moves_definitions_to_their_uses_but_no_load_past_a_store() {
    let text = "
        block0:
            v0 = MOV arg9
            v1 = MOV arg10
            v2 = MOV arg11
            v3 = LDS_READ_RET 0
            LDS_WRITE 0, v0
            LDS_WRITE 4, v1
            LDS_WRITE 8, v2
            LDS_WRITE 12, v3";
    assert_snapshot!(sunk(text, 2), @"
    block0:
        v0 = MOV arg9
        v3 = LDS_READ_RET 0
        LDS_WRITE 0, v0
        v1 = MOV arg10
        LDS_WRITE 4, v1
        v2 = MOV arg11
        LDS_WRITE 8, v2
        LDS_WRITE 12, v3
        return
    ");
    assert_eq!(sunk(text, 4), parse(text).to_string());
}

fn spill_to(kernel: &KernelIr, capacity: u32, max_elements: u32) -> Result<KernelIr, CodegenError> {
    let (live, forest) = (Liveness::of(kernel), LoopForest::of(kernel));
    spill::spill(kernel.clone(), &live, &forest, capacity, max_elements)
}

fn spilled(text: &str, capacity: u32) -> String {
    after(text, |kernel| {
        *kernel = spill_to(kernel, capacity, 16).unwrap()
    })
}

#[test]
fn spilling_evicts_the_furthest_uses_with_one_write() {
    let text = "
        block0:
            v0 = LDS_READ_RET 0
            v1 = LDS_READ_RET 4
            v2 = LDS_READ_RET 8
            v3 = LDS_READ_RET 12
            v4 = LDS_READ_RET 16
            v5 = LDS_READ_RET 20
            LDS_WRITE v5, v4
            LDS_WRITE v3, v2
            LDS_WRITE v1, v0";
    assert_snapshot!(spilled(text, 5), @"
    scratch 1 elements, 0 for arrays
    block0:
        v0 = LDS_READ_RET 0
        v1 = LDS_READ_RET 4
        v2 = LDS_READ_RET 8
        v3 = LDS_READ_RET 12
        v4 = LDS_READ_RET 16
        write_scratch[0, xyzw] v1, v0, v3, v2
        v5 = LDS_READ_RET 20
        LDS_WRITE v5, v4
        v6 = read_scratch[0, z]
        v7 = read_scratch[0, w]
        LDS_WRITE v6, v7
        v8 = read_scratch[0, x]
        v9 = read_scratch[0, y]
        LDS_WRITE v8, v9
        return
    ");
    assert_eq!(Liveness::of(&parse(&spilled(text, 5))).peak(), 5);
    let error = spill_to(&parse(text), 5, 0).unwrap_err();
    assert_eq!(error, CodegenError::PrivateMemory(0));
}

/// `v0` and `v1` swap on the back edge, so each needs a second slot. `v2` stays in its register.
#[test]
fn spilling_passes_block_parameters_in_memory() {
    let text = "
        block0:
            jump block1(arg9, arg10, arg11, 0)
        block1(v0, v1, v2, v3):
            v4 = ADD_INT v3, 1
            branch PRED_SETGT_INT 10, v4, block1(v1, v0, v2, v4), block2
        block2:
            LDS_WRITE v2, v4";
    assert_snapshot!(spilled(text, 1), @"
    scratch 2 elements, 0 for arrays
    block0:
        write_scratch[0, xyz] arg9, arg10, 0
        jump block1(arg11)
    block1(v2):
        v0 = read_scratch[0, x]
        write_scratch[1, x] v0
        v1 = read_scratch[0, y]
        write_scratch[0, x] v1
        v5 = read_scratch[1, x]
        write_scratch[0, y] v5
        v6 = read_scratch[0, z]
        v4 = ADD_INT v6, 1
        write_scratch[0, w] v4
        write_scratch[0, z] v4
        branch PRED_SETGT_INT 10, v4, block1(v2), block2
    block2:
        v7 = read_scratch[0, w]
        LDS_WRITE v2, v7
        return
    ");
}

fn structured(text: &str) -> String {
    let kernel = parse(text);
    verify(&kernel).unwrap();
    structurize::structurize(&kernel, &LoopForest::of(&kernel)).to_string()
}

#[test]
fn a_diamond_in_a_loop_needs_no_next_block_variable() {
    let text = "
        block0:
            jump block1
        block1:
            branch PRED_SETE_INT arg9, 0, block2, block3
        block2:
            jump block4
        block3:
            jump block4
        block4:
            branch PRED_SETE_INT arg10, 0, block1, block5
        block5:";
    assert_snapshot!(structured(text), @"
    block0, rank 0
    edge 0 of block0
    loop:
        block1, rank 1
        if test(block1):
            edge 0 of block1
            block2, rank 2
            edge 0 of block2
        else:
            edge 1 of block1
            block3, rank 3
            edge 0 of block3
        block4, rank 4
        if test(block4):
        else:
            edge 1 of block4
            break
        edge 0 of block4
    block5, rank 5
    ");
}

#[test]
fn a_short_circuit_guards_the_shared_block() {
    let text = "
        block0:
            branch PRED_SETE_INT arg9, 0, block1, block2
        block1:
            branch PRED_SETE_INT arg10, 0, block2, block3
        block2:
            jump block3
        block3:";
    assert_snapshot!(structured(text), @"
    block0, rank 0
    if test(block0):
        edge 0 of block0
        block1, rank 1
        if test(block1):
            edge 0 of block1
            next = 2
        else:
            edge 1 of block1
            next = 3
    else:
        edge 1 of block0
        next = 2
    if next == 2:
        block2, rank 2
        edge 0 of block2
    block3, rank 3
    ");
}

#[test]
fn an_irreducible_loop_dispatches_on_the_next_block() {
    let text = "
        block0:
            branch PRED_SETE_INT arg9, 0, block1, block2
        block1:
            jump block2
        block2:
            branch PRED_SETE_INT arg10, 0, block1, block3
        block3:";
    assert_snapshot!(structured(text), @"
    block0, rank 0
    if test(block0):
        edge 0 of block0
        next = 2
    else:
        edge 1 of block0
        next = 1
    loop:
        if next == 1:
            block2, rank 1
            if test(block2):
            else:
                edge 1 of block2
                break
            edge 0 of block2
            next = 2
        if next == 2:
            block1, rank 2
            edge 0 of block1
            next = 1
    block3, rank 3
    ");
}
