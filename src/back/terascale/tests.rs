//! Tests of single passes, on IR written as text.

use insta::assert_snapshot;

use super::arrays::ArraySizes;
use super::chip::ChipInfo;
use super::compile::{RegisterBudget, compile};
use super::constraints::constrain;
use super::insert_waits::insert_waits;
use crate::back::ir::error::CodegenError;
use crate::back::ir::tests::after;
use crate::back::passes::{Instrumentation, Pass};
use crate::back::terascale::ir::parse::parse;

/// Compiles a kernel for at most `max` registers, and returns what each pass printed.
fn listings(chip: &str, max: u32, text: &str) -> Result<Vec<(Pass, String)>, CodegenError> {
    let mut passes = Instrumentation {
        print_after: Pass::ALL.into(),
        listings: Vec::new(),
    };
    let budget = RegisterBudget { wanted: max, max };
    let arrays = ArraySizes {
        sizes: Vec::new(),
        is_mixed: false,
        inputs: 0,
    };
    let select = |_: &_| Ok::<_, CodegenError>(parse(text));
    compile(chip.parse().unwrap(), budget, &arrays, &mut passes, select)?;
    Ok(passes.listings)
}

fn allocated(chip: &str, text: &str) -> String {
    listings(chip, 16, text).unwrap().pop().unwrap().1
}

#[test]
fn waits_precede_mutable_reads_and_barriers_even_across_a_back_edge() {
    let text = "
        live_in v0 = R0.x
        block0:
            v1 = fetch[global_pool, 4 bytes, +0, mutable] v0
            jump block1
        block1:
            v2 = fetch[global_pool, 4 bytes, +4, constant] v0
            v3 = fetch[global_pool, 4 bytes, +8, mutable] v0
            v4 = fetch[global_pool, 4 bytes, +12, mutable] v0
            write[STORE_RAW, x] v0, v3
            branch PRED_SETE_INT v4, 0, block1, block2
        block2:
            barrier";
    assert_snapshot!(after(text, |kernel| assert!(insert_waits(kernel))), @"
    live_in v0 = R0.x
    block0:
        v1 = fetch[global_pool, 4 bytes, +0, mutable] v0
        jump block1
    block1:
        v2 = fetch[global_pool, 4 bytes, +4, constant] v0
        wait
        v3 = fetch[global_pool, 4 bytes, +8, mutable] v0
        v4 = fetch[global_pool, 4 bytes, +12, mutable] v0
        write[STORE_RAW, x] v0, v3
        branch PRED_SETE_INT v4, 0, block1, block2
    block2:
        wait
        barrier
        return
    ");
    let only_writes = "block0:\n write[STORE_RAW, x] 0, 1\n write[STORE_RAW, x] 0, 2";
    assert!(!insert_waits(&mut parse(only_writes)));
}

#[test]
fn a_write_copies_only_what_cannot_be_computed_in_place() {
    let text = "
        live_in v0 = R0.x
        block0:
            v1 = ADD_INT v0, 1
            v2, v3 = fetch[global_pool, 8 bytes, +0, constant] v0
            write[STORE_RAW, xy] v1, v2, v3 ; the fetch fills this register exactly
            v4 = ADD_INT v0, 2
            write[STORE_RAW, xyzw] v0, v4, v4, 7, v2";
    let mut places = String::new();
    let listing = after(text, |kernel| {
        for (vreg, constraint) in
            constrain(&ChipInfo::of("cypress".parse().unwrap()), kernel).iter()
        {
            let line = constraint
                .map(|it| format!("{vreg}: tuple {}, channel {}\n", it.tuple, it.channel));
            places.extend(line);
        }
    });
    assert_snapshot!(listing + &places, @"
    live_in v0 = R0.x
    block0:
        v1 = ADD_INT v0, 1
        v2, v3 = fetch[global_pool, 8 bytes, +0, constant] v0
        write[STORE_RAW, xy] v1, v2, v3
        v4 = ADD_INT v0, 2
        v5 = MOV v0
        v6 = MOV v4
        v7 = MOV 7
        v8 = MOV v2
        write[STORE_RAW, xyzw] v5, v4, v6, v7, v8
        return
    v1: tuple 0, channel 0
    v2: tuple 1, channel 0
    v3: tuple 1, channel 1
    v4: tuple 3, channel 0
    v5: tuple 2, channel 0
    v6: tuple 3, channel 1
    v7: tuple 3, channel 2
    v8: tuple 3, channel 3
    ");
}

const INDEPENDENT_OPERATIONS: &str = "
    live_in v0 = R0.x
    block0:
        v1 = ADD_INT v0, 100
        v2 = XOR_INT v0, arg9
        v3 = MULLO_INT v0, v0
        v4 = SUB_INT v1, v2
        write[STORE_TYPED, x] v3, v4";

#[test]
fn evergreen_multiplies_in_the_trans_slot() {
    assert_snapshot!(allocated("cypress", INDEPENDENT_OPERATIONS), @"
    registers 2
    block0:
        { XOR_INT R0.z, R0.x, KC0[2].y
          ADD_INT R0.w, R0.x, LITERAL.x
          MULLO_INT R0.x, R0.x, R0.x
          literals 100 }
        { SUB_INT R1.x, R0.w, R0.z }
        MEM_RAT STORE_TYPED RAT0, R1.x___, R0 TYPE(WRITE_IND)
        return
    ");
}

#[test]
fn cayman_multiplies_in_four_slots() {
    assert_snapshot!(allocated("cayman", INDEPENDENT_OPERATIONS), @"
    registers 2
    block0:
        { XOR_INT R0.z, R0.x, KC0[2].y
          ADD_INT R0.w, R0.x, LITERAL.x
          literals 100 }
        { MULLO_INT R0.x, R0.x, R0.x
          MULLO_INT ____, R0.x, R0.x DST_CHAN(1)
          MULLO_INT ____, R0.x, R0.x DST_CHAN(2)
          MULLO_INT ____, R0.x, R0.x DST_CHAN(3) }
        { SUB_INT R1.x, R0.w, R0.z }
        MEM_RAT STORE_TYPED RAT0, R1.x___, R0 TYPE(WRITE_IND)
        return
    ");
}

#[test]
fn a_loop_counter_is_coalesced_and_a_swap_needs_no_spare_register() {
    let text = "
        live_in v0 = R0.x
        live_in v1 = R0.y
        block0:
            jump block1(0, v0, v1)
        block1(v2, v3, v4):
            LDS_WRITE v3, v2
            v5 = ADD_INT v2, 1
            branch PRED_SETGT_INT 10, v5, block1(v5, v4, v3), block2
        block2:";
    assert_snapshot!(allocated("cypress", text), @"
    registers 2
    block0:
        jump block1
          to block1: MOV R0.w, 0
    block1:
        { LDS_WRITE R0.x, R0.w
          ADD_INT R0.w, R0.w, 1 }
        branch PRED_SETGT_INT 10, R0.w, block1, block2
          to block1: XOR_INT R0.y, R0.y, R0.x
          to block1: XOR_INT R0.x, R0.y, R0.x
          to block1: XOR_INT R0.y, R0.y, R0.x
    block2:
        return
    ");
}

#[test]
fn sinking_is_tried_before_spilling_and_neither_runs_without_need() {
    use Pass::*;
    let passes = |registers, source| {
        let defs = (0..24).map(|it| format!("v{it} = {source} {it}\n"));
        let uses = (0..24).map(|it| format!("LDS_WRITE 0, v{it}\n"));
        let text = format!("block0:\n{}", String::from_iter(defs.chain(uses)));
        let listings = listings("cypress", registers, &text).unwrap();
        Vec::from_iter(listings.into_iter().map(|it| it.0))
    };
    let with = |more: &[Pass]| {
        [
            &[Isel, Dce, InsertWaits, Structurize, Constraints],
            more,
            &[Regalloc],
        ]
        .concat()
    };
    assert_eq!(passes(16, "MOV"), with(&[]));
    assert_eq!(passes(4, "MOV"), with(&[Sink]));
    // A load cannot sink past a store.
    assert_eq!(passes(4, "LDS_READ_RET")[5..8], [Sink, Spill, Constraints]);
}

#[test]
#[cfg(debug_assertions)]
fn invalid_ir_is_an_error_that_names_the_pass() {
    let error = listings("cypress", 16, "block0:\n v0 = MOV v1").unwrap_err();
    assert_snapshot!(error, @"the pass `isel` left invalid IR: block0: v1 is used and never defined");
}
