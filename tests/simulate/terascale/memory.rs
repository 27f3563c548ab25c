//! Global, local and scratch memory.

use super::bench::{Bench, POISON, RETURNS, SCRATCH_WORDS, SHARED, WORDS, short};

const RETURN_BUFFER_1: u32 = 0x28b9c + 4;
const UNCACHED_RETURNS: (u32, u32) = (0x30000 + (816 + 3) * 32 + 12, 4);

type Update = fn(u32, u32) -> u32;

/// The number of each operation on a RAT, its name on local memory, and what it leaves in a word.
const ATOMICS: [(u32, &str, Update); 13] = [
    (2, "XCHG", |_, a| a),
    (7, "ADD", u32::wrapping_add),
    (8, "SUB", u32::wrapping_sub),
    (9, "RSUB", |old, a| a.wrapping_sub(old)),
    (10, "MIN_INT", |old, a| (old as i32).min(a as i32) as u32),
    (11, "MIN_UINT", u32::min),
    (12, "MAX_INT", |old, a| (old as i32).max(a as i32) as u32),
    (13, "MAX_UINT", u32::max),
    (14, "AND", |old, a| old & a),
    (15, "OR", |old, a| old | a),
    (16, "XOR", |old, a| old ^ a),
    (18, "INC", |old, a| if old >= a { 0 } else { old + 1 }),
    (
        19,
        "DEC",
        |old, a| if old == 0 || old > a { a } else { old - 1 },
    ),
];

#[test]
fn atomics_change_a_word_lane_by_lane_and_give_its_old_value() {
    let mut random = fastrand::Rng::with_seed(5);
    let values = Vec::from_iter((0..40).map(|n| {
        if n % 3 == 0 {
            random.u32(..)
        } else {
            random.u32(..4)
        }
    }));
    // R2 has the operand and the place of the result, and R3 the index.
    let inputs = (0..)
        .zip(&values)
        .map(|(item, &value)| [value, item, 0, 0, 0, 0, 0, 0]);
    let bench = Bench::new("cypress", inputs)
        .shared(&[9])
        .register(RETURN_BUFFER_1, (RETURNS >> 8) as u32)
        .register(UNCACHED_RETURNS.0, UNCACHED_RETURNS.1);
    for (number, name, update) in ATOMICS {
        let mut word = 9;
        let olds = Vec::from_iter(values.iter().map(|&value| {
            let new = update(word, value);
            std::mem::replace(&mut word, new)
        }));
        let rat = |number| {
            format!("MEM_RAT RAT_ID=1 RAT_INST={number} TYPE=3 RW_GPR=2 INDEX_GPR=3 COMP_MASK=15")
        };
        assert_eq!(bench.run(&rat(number)).shared, [word], "{name}");
        let read = "TC: FETCH BUFFER=3 DST_GPR=4 FORMAT=13 NUM_FORMAT=1";
        assert_eq!(
            bench.x(&format!("{}\n WAIT_ACK \n {read}", rat(number + 32))),
            olds,
            "{name}"
        );
        bench.assert_fault(
            &format!("{}\n {read}", rat(number + 32)),
            "no acknowledgement",
        );
        let local = format!("ALU: LDS_WRITE - 248 253; 9; LDS_{name}_RET - 248 2.x; MOV 4.x 221");
        assert_eq!(bench.x(&short(&local)), olds, "{name}");
    }
}

#[test]
fn the_comparand_is_in_the_chips_channel() {
    let swap = "MEM_RAT RAT_ID=1 RAT_INST=4 TYPE=1 RW_GPR=2 COMP_MASK=15";
    for (chip, expected) in [("cypress", [7, 5]), ("cayman", [5, 8])] {
        let bench = Bench::new(chip, [[5, 0, 7, 8, 0, 0, 0, 0]; 2]).shared(&[7, 8]);
        assert_eq!(bench.run(swap).shared, expected);
    }
}

#[test]
fn a_read_of_a_write_needs_an_acknowledgement_and_no_cache() {
    let bench = Bench::counting("cypress", 128);
    let program = |fields: &str, wait: &str, buffer: u32| {
        short(&format!(
            "MEM_RAT_CACHELESS RAT_ID=1 RAT_INST=2 RW_GPR=2 COMP_MASK=1 {fields}
             {wait}
             ALU: XOR_INT 5.x 0.x 253; 64; GROUP_BARRIER
             TC: FETCH BUFFER={buffer} SRC_GPR=5 DST_GPR=4 FORMAT=13 NUM_FORMAT=1"
        ))
    };
    let expected = Vec::from_iter((0..128).map(|n| n ^ 64));
    assert_eq!(bench.x(&program("TYPE=3", "WAIT_ACK", 2)), expected);
    bench.assert_fault(&program("TYPE=3", "WAIT_ACK", 1), "; the read is cached");
    bench.assert_fault(&program("TYPE=3", "", 2), "no acknowledgement");
    bench.assert_fault(
        &program("TYPE=3", "WAIT_ACK ADDR=1", 2),
        "no acknowledgement",
    );
    bench.assert_fault(&program("TYPE=1", "WAIT_ACK", 2), "no acknowledgement");
}

#[test]
fn a_masked_write_leaves_the_other_bytes_fresh() {
    let bench = Bench::new("cypress", [[0x7700, 0, 0, 0xff00, 0, 0, 0, 0]]).shared(&[0x11223344]);
    let program = |offset| {
        format!(
            "MEM_RAT RAT_ID=1 RAT_INST=17 TYPE=1 RW_GPR=2 COMP_MASK=15
             TC: FETCH BUFFER=1 DST_GPR=4 FORMAT=1 NUM_FORMAT=1 OFFSET={offset}"
        )
    };
    let results = bench.run(&program(2));
    assert_eq!((results.r4[0][0], results.shared[0]), (0x22, 0x11227744));
    bench.assert_fault(&program(1), "may read a stale value");
    Bench::counting("cayman", 1).assert_fault(&program(2), "in place of MSKOR");
}

#[test]
fn caymans_narrow_stores_count_in_their_own_size() {
    let bench = Bench::new("cayman", [[0xaabb_ccdd, 0, 0, 0, 3, 0, 0, 0]]).shared(&[!0; 2]);
    for (number, right) in [(22, [0xddff_ffff, !0]), (21, [!0, 0xccdd_ffff])] {
        let store =
            format!("MEM_RAT RAT_ID=1 RAT_INST={number} TYPE=1 RW_GPR=2 INDEX_GPR=3 COMP_MASK=1");
        assert_eq!(bench.run(&store).shared, right);
    }
}

#[test]
fn the_colour_cache_is_a_path_of_its_own() {
    let bench = Bench::counting("cypress", 4);
    let [past, through] = [("MEM_RAT_CACHELESS", 2), ("MEM_RAT", 1)].map(|(path, number)| {
        format!("{path} RAT_ID=1 RAT_INST={number} TYPE=3 RW_GPR=2 COMP_MASK=1 \n WAIT_ACK")
    });
    bench.assert_fault(&format!("{past}\n{through}"), "nothing orders the two");
    bench.assert_fault(&format!("{through}\n{past}"), "nothing orders the two");
    let uncached = "TC: FETCH BUFFER=2 DST_GPR=4 FORMAT=13 NUM_FORMAT=1";
    assert_eq!(bench.x(&format!("{past}\n{uncached}")), [0, 1, 2, 3]);
    bench.assert_fault(&format!("{through}\n{uncached}"), "which no fetch sees");
}

#[test]
fn what_cards_get_wrong_is_a_fault() {
    let bench = Bench::counting("barts", 1);
    for format in [44, 45] {
        bench.assert_fault(
            &format!("TC: FETCH BUFFER=1 DST_GPR=4 FORMAT={format}"),
            "not fetched reliably",
        );
    }
    bench.assert_fault(
        "PUSH ADDR=2 \n POP POP_COUNT=1 ADDR=3 END_OF_PROGRAM",
        "hangs the chip",
    );
}

#[test]
fn fetches_convert_their_formats() {
    let bench = Bench::counting("cypress", 2).shared(&[0x3c00_80ff, 0x3c00_80ff, 7]);
    let (one, bits) = (1f32.to_bits(), f32::to_bits);
    for (fields, expected) in [
        ("FORMAT=26 NUM_FORMAT=1", [0xff, 0x80, 0, 0x3c]),
        ("FORMAT=7 NUM_FORMAT=1 SIGNED", [!0, !0x7f, 0, 1]),
        ("FORMAT=7", [one, bits(128.0 / 255.0), 0, one]),
        ("FORMAT=7 SIGNED", [bits(-1.0 / 127.0), bits(-1.0), 0, one]),
        ("FORMAT=5 NUM_FORMAT=2", [bits(33023.0), 0, 0, one]),
        ("FORMAT=6 OFFSET=2", [one, 0, 0, one]),
        ("FORMAT=13 NUM_FORMAT=1 ENDIAN=2", [0xff80_003c, 0, 0, 1]),
        ("FORMAT=13 NUM_FORMAT=1 NO_STRIDE OFFSET=8", [7, 0, 0, 1]),
        // 0, 1, nothing, x.
        ("FORMAT=14 DST_SEL=492", [0, one, POISON, 0x3c00_80ff]),
    ] {
        let fetch = format!("TC: FETCH BUFFER=1 DST_GPR=4 DST_SEL=1672 {fields}");
        assert_eq!(bench.run(&fetch).r4, [expected; 2], "{fields}");
    }
    assert_eq!(bench.x("TC: GET_BUFFER_RESINFO BUFFER=1 DST_GPR=4"), [3; 2]);
}

#[test]
fn an_access_outside_a_buffer_is_a_fault() {
    let bench = Bench::counting("cypress", 9).shared(&[0; 8]);
    for (program, part) in [
        (
            "TC: FETCH BUFFER=1 FORMAT=13",
            "read of 4 bytes is out of bounds: offset 32 in shared",
        ),
        (
            "TC: FETCH BUFFER=9 FORMAT=13",
            "fetch buffer 9, which the driver has not set up",
        ),
        ("TC: FETCH BUFFER=1 FORMAT=13 OFFSET=2", "no multiple"),
        (
            "MEM_RAT RAT_ID=1 RAT_INST=7 TYPE=1",
            "write of 4 bytes is out of bounds: offset 32",
        ),
        ("MEM_RAT RAT_ID=1 RAT_INST=39", "the return buffer of RAT 1"),
        (
            "MEM_WR_SCRATCH COMP_MASK=1",
            "scratch memory, which the driver has not set up",
        ),
        (
            "ALU: LDS_WRITE - 253 2.x; 4096",
            "offset 4096 in local memory",
        ),
    ] {
        bench.assert_fault(&short(program), part);
    }
}

#[test]
fn scratch_memory_is_each_work_items_own() {
    let bench = Bench::new(
        "cayman",
        (0..70).map(|n| [n, n + 1, n + 2, n + 3, n % 3, 0, 0, 0]),
    );
    let bench = bench.register(SCRATCH_WORDS, 16);
    let program = |base: u32, size: u32, wait: &str, read: &str| {
        let array = format!("ARRAY_BASE={base} ARRAY_SIZE={size} ELEM_SIZE=3");
        format!(
            "MEM_WR_SCRATCH TYPE=3 RW_GPR=2 INDEX_GPR=3 COMP_MASK=11 {array}
             {wait}
             TC: MEM_RD_SCRATCH INDEXED SRC_GPR=3 DST_GPR=4 {WORDS} {array} {read}"
        )
    };
    let expected = Vec::from_iter((0..70).map(|n| [n, n + 1, POISON, n + 3]));
    assert_eq!(
        bench.run(&program(1, 2, "WAIT_ACK", "UNCACHED")).r4,
        expected
    );
    bench.assert_fault(&program(1, 2, "", "UNCACHED"), "no acknowledgement");
    bench.assert_fault(&program(1, 2, "WAIT_ACK", ""), "the read is cached");
    bench.assert_fault(
        &program(1, 1, "", ""),
        "offset 32 in an array in scratch memory",
    );
    bench.assert_fault(&program(2, 2, "", ""), "offset 64 in scratch memory");
}

#[test]
fn the_scatter_buffer_is_written_and_read() {
    let bench = Bench::counting("cypress", 4).register(0x9010, (SHARED >> 8) as u32);
    let results = bench.run(
        "MEM_EXPORT TYPE=3 RW_GPR=2 COMP_MASK=1 ARRAY_BASE=1
         WAIT_ACK
         TC: MEM_RD_SCATTER INDEXED UNCACHED DST_GPR=4 FORMAT=13 NUM_FORMAT=1",
    );
    assert_eq!(results.shared[..5], [0, 0, 1, 2, 3]);
    assert_eq!(
        Vec::from_iter(results.r4.iter().map(|it| it[0])),
        [0, 0, 1, 2]
    );
}

#[test]
fn results_from_local_memory_wait_in_a_queue() {
    let bench = Bench::new("cypress", [[0x8182_8384, 5, 4, 8, 0, 0, 0, 0]]);
    let start = "ALU: LDS_WRITE_REL - 248 2.x 2.y IDX_OFFSET_1";
    for (rest, expected) in [
        (
            "LDS_READ2_RET - 248 2.w; MOV 4.x 221, MOV 4.y 222",
            [0x8182_8384, 5],
        ),
        (
            "LDS_READ_RET - 2.w; LDS_READ_RET - 2.z; MOV 4.x 221; MOV _.x 219; MOV 4.y 221",
            [5, POISON],
        ),
        (
            "LDS_BYTE_READ_RET - 250; LDS_USHORT_READ_RET - 248, MOV 4.y 221; MOV 4.x 221",
            [0x8384, !0x7c],
        ),
        (
            "LDS_BYTE_WRITE - 250 2.y; MOV 4.x 223, MOV 4.y 224; 8589934592",
            [0x8182_0584, 5],
        ),
        (
            "LDS_CMP_XCHG_RET - 2.w 2.y 2.z; LDS_READ_RET - 2.w; MOV 4.x 221; MOV 4.y 221",
            [5, 4],
        ),
    ] {
        let r4 = bench.run(&short(&format!("{start}; {rest}"))).r4;
        assert_eq!(r4[0][..2], expected, "{rest}");
    }
    bench.assert_fault(&short("ALU: MOV 4.x 221"), "the empty queue LDS_OQ_A_POP");
    bench.assert_fault(&short("ALU: LDS_READ_RET - 248"), "still in its queue");
}

#[test]
fn waves_share_local_memory_across_a_barrier_only() {
    let program = |between: &str| {
        short(&format!(
            "ALU: LSHL_INT 5.x 0.x 253; 2; LDS_WRITE - 5.x 2.x; {between}; XOR_INT 5.x 5.x 253; 256; LDS_READ_RET - 5.x; MOV 4.x 221"
        ))
    };
    let bench = Bench::counting("cypress", 128);
    let expected = Vec::from_iter((0..128).map(|n| n ^ 64));
    assert_eq!(bench.x(&program("GROUP_BARRIER")), expected);
    bench.assert_fault(&program("NOP"), "races with another wave");
    let in_turn = "ALU: LDS_WRITE - 248 248; GROUP_SEQ_BEGIN; LDS_READ_RET - 248; ADD_INT 4.x 221 250; LDS_WRITE - 248 4.x; GROUP_SEQ_END";
    let rounds = Vec::from_iter((0..128).map(|n| 1 + n / 64));
    assert_eq!(bench.x(&short(in_turn)), rounds);
}
