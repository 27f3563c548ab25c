//! Each read-modify-write, at each width, in global and in local memory.

use std::fmt::Write;

use super::{ITEMS, assert_gives};
use crate::ir_for;

/// The operation, and the host's result for an old value and an operand, both sign-extended.
type Row = (&'static str, fn(i64, i64) -> i64);

const ROWS: [Row; 13] = [
    ("xchg", |_, b| b),
    ("add", i64::wrapping_add),
    ("sub", i64::wrapping_sub),
    ("and", |a, b| a & b),
    ("nand", |a, b| !(a & b)),
    ("or", |a, b| a | b),
    ("xor", |a, b| a ^ b),
    ("min", i64::min),
    ("max", i64::max),
    ("umin", |a, b| (a as u64).min(b as u64) as i64),
    ("umax", |a, b| (a as u64).max(b as u64) as i64),
    (
        "uinc_wrap",
        |a, b| if a as u64 >= b as u64 { 0 } else { a + 1 },
    ),
    ("udec_wrap", |a, b| {
        if a == 0 || a as u64 > b as u64 {
            b
        } else {
            a - 1
        }
    }),
];

/// Neighbouring work-items own neighbouring cells, so narrow ones share a word. The result of a row is
/// three times the old value plus the new one, as a long.
fn kernel(bits: u32, space: u32) -> String {
    let mut text = format!(
        "@shared = internal addrspace(3) global [{ITEMS} x T] undef
        @cells = internal addrspace(1) global [{ITEMS} x T] zeroinitializer
        define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {{
          %id = call i32 @llvm.r600.read.tidig.x()
          %wide = zext i32 %id to i128
          %own = trunc i128 %wide to T
          %a = sub T %own, 30
          %b = sub T 20, %own
          %cell = getelementptr T, P @{}, i32 %id\n",
        if space == 3 { "shared" } else { "cells" }
    );
    for (row, (name, _)) in ROWS.iter().enumerate() {
        writeln!(
            text,
            "store atomic T %a, P %cell seq_cst, align 8
            %old{row} = atomicrmw {name} P %cell, T %b seq_cst
            %pair{row} = cmpxchg P %cell, T 77, T 0 seq_cst seq_cst
            %new{row} = extractvalue {{T, i1}} %pair{row}, 0
            %old_wide{row} = sext T %old{row} to i128
            %new_wide{row} = sext T %new{row} to i128
            %thrice{row} = mul i128 %old_wide{row}, 3
            %sum{row} = add i128 %thrice{row}, %new_wide{row}
            %result{row} = trunc i128 %sum{row} to i64
            %to{row} = getelementptr [{ITEMS} x i64], ptr addrspace(1) %out, i32 {row}, i32 %id
            store i64 %result{row}, ptr addrspace(1) %to{row}, align 4"
        )
        .unwrap();
    }
    (text + "ret void }")
        .replace("align 8", &format!("align {}", bits / 8))
        .replace('T', &format!("i{bits}"))
        .replace('P', &format!("ptr addrspace({space})"))
}

#[test]
fn integers_give_the_hosts_results() {
    let results = ROWS.iter().flat_map(|(_, host)| {
        (0..i64::from(ITEMS)).map(move |id| 3 * (id - 30) + host(id - 30, 20 - id))
    });
    let expected = Vec::from_iter(results.flat_map(|it| [it as u32, (it >> 32) as u32]));
    for (bits, space) in [8, 16, 32, 64]
        .into_iter()
        .flat_map(|it| [(it, 1), (it, 3)])
    {
        assert_gives(|device| ir_for(device, &kernel(bits, space)), &expected);
    }
}

#[test]
fn floats_and_doubles_lose_no_update() {
    let text = "
        define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
          %id = call i32 @llvm.r600.read.tidig.x()
          %float = uitofp i32 %id to float
          %double = uitofp i32 %id to double
          %second = getelementptr i32, ptr addrspace(1) %out, i32 1
          %third = getelementptr i32, ptr addrspace(1) %out, i32 2
          %a = atomicrmw fmax ptr addrspace(1) %out, float %float seq_cst
          %b = atomicrmw fsub ptr addrspace(1) %second, float %float seq_cst
          %c = atomicrmw fadd ptr addrspace(1) %third, double %double seq_cst
          ret void
        }";
    let sum = 2415f64.to_bits();
    let expected = [
        69f32.to_bits(),
        (-2415f32).to_bits(),
        sum as u32,
        (sum >> 32) as u32,
    ];
    assert_gives(|device| ir_for(device, text), &expected);
}
