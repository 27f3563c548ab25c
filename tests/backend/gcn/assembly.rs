//! Inline assembly.

use radeon_target::codegen::Emit;

use super::{NUMBER, assert_gives, each_item, kernel};
use crate::compile;

#[test]
fn operands_reach_the_registers_that_their_constraints_name() {
    let body = r#"
        uint scalar, sum = id; ulong wide;
        __asm("s_mul_i32 %0, %1, %2" : "=s"(scalar) : "s"(n), "i"(3));
        __asm("v_add_i32 %0, vcc, %1, %0" : "+v"(sum) : "s"(scalar) : "vcc");
        __asm("v_lshl_b64 %0, %1, 31" : "=&v"(wide) : "v"((ulong)sum));
        __asm volatile("v_mov_b32 v0, 0\n v_mov_b32 v1, 0\n s_mov_b32 s8, 0" ::: "v0", "v1", "s8");
        out[id] = (wide >> 30) + sum + n;"#;
    assert_gives(
        kernel("", body),
        &each_item(|id| 3 * (id + 3 * NUMBER) + NUMBER),
    );
}

#[test]
fn a_label_may_be_used_twice_and_a_load_is_waited_for() {
    let functions = r#"uint triangle(uint n) {
        uint sum;
        __asm("s_mov_b32 %0, 0\n again%=: s_add_u32 %0, %0, %1\n s_sub_u32 %1, %1, 1\n"
              "s_cmp_lg_u32 %1, 0\n s_cbranch_scc1 again%=" : "=&s"(sum), "+s"(n) :: "scc");
        return sum;
    }"#;
    let body = r#"
        local uint shared[70]; uint read;
        shared[id] = id;
        __asm volatile("s_mov_b32 m0, -1\n ds_read_b32 %0, %1" : "=v"(read) : "v"(shared + id) : "m0", "memory");
        out[id] = triangle(n) * triangle(n + 1) + read;"#;
    assert_gives(kernel(functions, body), &each_item(|id| 15 * 21 + id));
}

#[test]
fn a_mistake_is_an_error_that_quotes_it() {
    let source = kernel("", r#"__asm volatile("v_nonsense v0");"#)("tahiti");
    let error = compile(&source, "tahiti", Emit::Object).unwrap_err();
    assert!(error.to_string().contains("v_nonsense"), "{error}");
}
