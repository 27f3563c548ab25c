//! Calls, and the stack.

use super::{ITEMS, NUMBER, assert_gives, each_item, kernel};
use crate::ir_for;

#[test]
fn each_work_item_recurses_to_its_own_depth() {
    fn fibonacci(n: u32) -> u32 {
        if n < 2 {
            n
        } else {
            fibonacci(n - 1) + fibonacci(n - 2)
        }
    }
    let source = kernel(
        "uint fibonacci(uint n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }",
        "out[id] = fibonacci(id % 9) * n + fibonacci(n);",
    );
    assert_gives(source, &each_item(|id| fibonacci(id % 9) * NUMBER + 5));
}

#[test]
fn recursive_frames_keep_their_arrays() {
    fn down(n: u32) -> u32 {
        n.checked_sub(1)
            .map_or(1, |less| down(less) * 3 + n + n % 4)
    }
    let source = kernel(
        "uint odd(uint n);
        CALLED uint even(uint n) {
            volatile uint a[4] = {n, n + 1, n + 2, n + 3};
            return n ? odd(n - 1) * 3 + a[n % 4] : 1;
        }
        CALLED uint odd(uint n) { return n ? even(n - 1) * 3 + n + n % 4 : 1; }",
        "out[id] = even(id % 7);",
    );
    assert_gives(source, &each_item(|id| down(id % 7)));
}

#[test]
fn arguments_and_results_may_outnumber_the_registers() {
    let source = kernel(
        "CALLED ulong16 mix(ulong16 a, uchar b, ulong16 c, ulong16 d, short e, ulong16 f) {
            return a * 2 + c.sfedcba9876543210 * 3 + d * 5 + f * 7 + (ulong)(b + e);
        }",
        "ulong16 v = (ulong16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) + id;
        ulong16 r = mix(v, id, v, v + 1, -n, v << 32);
        out[id] = r.s0 + r.sf * 2 + (r.s9 >> 32) + v.s3;",
    );
    let lane = |id: u32, at: u32| 7 * (at + id) + 3 * (15 - at + id) + 5 + id - NUMBER;
    let expected = |id| lane(id, 0) + 2 * lane(id, 15) + 7 * (9 + id) + 3 + id;
    assert_gives(source, &each_item(expected));
}

#[test]
fn a_callee_changes_only_its_copy_of_a_struct() {
    let source = kernel(
        "typedef struct { uint a[40]; } S;
        CALLED S bump(S s, uint at) { s.a[at] += 100; return s; }",
        "S s; for (uint i = 0; i < 40; i++) s.a[i] = i + n;
        S t = bump(s, id % 40);
        out[id] = t.a[id % 40] * 1000 + s.a[id % 40];",
    );
    assert_gives(source, &each_item(|id| (id % 40 + NUMBER) * 1001 + 100_000));
}

#[test]
fn a_callee_has_the_launch_local_memory_and_barriers() {
    let source = kernel(
        "constant uint table[] = {10, 20, 30};
        CALLED uint place() { return get_local_size(0) - 1 - get_local_id(0) + get_group_id(0); }
        CALLED uint swap(local uint *shared, uint *own) {
            shared[get_global_id(0)] = *own;
            barrier(CLK_LOCAL_MEM_FENCE);
            *own = table[*own % 3];
            return shared[place()] + get_work_dim();
        }",
        "local uint shared[70]; uint own = id; out[id] = swap(shared, &own); out[id] += own;",
    );
    assert_gives(source, &each_item(|id| ITEMS - id + 10 * (id % 3 + 1)));
}

#[test]
fn values_survive_a_call_that_only_some_work_items_make() {
    let source = kernel(
        "CALLED uint twice(uint x) { for (uint i = 0; i < x % 3; i++) x += x / 7 * 3; return x * 2; }",
        "uint sum = 0; bool flag = id & 4;
        for (uint i = 0; i < n; i++) { if ((id + i) % 3 == 0) sum += twice(i + id); sum += flag ? n : i; }
        out[id] = sum;",
    );
    let twice = |x: u32| (0..x % 3).fold(x, |x, _| x + x / 7 * 3) * 2;
    let step = |id: u32, i: u32| {
        u32::from((id + i).is_multiple_of(3)) * twice(i + id) + if id & 4 != 0 { NUMBER } else { i }
    };
    assert_gives(
        source,
        &each_item(|id| (0..NUMBER).map(|i| step(id, i)).sum()),
    );
}

#[test]
fn each_work_item_calls_through_its_own_pointer() {
    let text = "
        @table = internal addrspace(4) constant [3 x ptr] [ptr @double, ptr @square, ptr @both]
        define internal i32 @double(i32 %x) { %r = add i32 %x, %x  ret i32 %r }
        define internal i32 @square(i32 %x) { %r = mul i32 %x, %x  ret i32 %r }
        define internal i32 @both(i32 %x) {
          %which = and i32 %x, 1
          %at = getelementptr ptr, ptr addrspace(4) @table, i32 %which
          %f = load ptr, ptr addrspace(4) %at
          %y = call i32 %f(i32 %x)
          %r = add i32 %y, %x
          ret i32 %r
        }
        define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
          %id = call i32 @llvm.r600.read.tidig.x()
          %which = urem i32 %id, 3
          %at = getelementptr ptr, ptr addrspace(4) @table, i32 %which
          %f = load ptr, ptr addrspace(4) %at
          %a = call i32 %f(i32 %id)
          %is_five = icmp eq i32 %n, 5
          %g = select i1 %is_five, ptr @double, ptr @square
          %b = call i32 %g(i32 %a)
          %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
          store i32 %b, ptr addrspace(1) %to
          ret void
        }";
    let called = |x: u32| [2 * x, x * x, [2 * x, x * x][x as usize % 2] + x][x as usize % 3];
    assert_gives(
        |device| ir_for(device, text),
        &each_item(|id| 2 * called(id)),
    );
}

#[test]
fn an_array_of_variable_length_outlasts_a_call_and_is_freed_by_a_loop() {
    let text = "
        define internal void @overwrite_stack(i32 %n) noinline {
          %a = alloca [16 x i32], addrspace(5)
          call void @llvm.memset.p5.i32(ptr addrspace(5) %a, i8 -1, i32 64, i1 true)
          ret void
        }
        define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
        entry:
          %id = call i32 @llvm.r600.read.tidig.x()
          %last = urem i32 %id, %n
          %length = add i32 %last, 1
          br label %loop
        loop:
          %i = phi i32 [0, %entry], [%next, %loop]
          %sum = phi i32 [0, %entry], [%more, %loop]
          %saved = call ptr addrspace(5) @llvm.stacksave.p5()
          %a = alloca i32, i32 %length, addrspace(5)
          %b = alloca i32, i32 %n, align 16, addrspace(5)
          %end = getelementptr i32, ptr addrspace(5) %a, i32 %last
          store volatile i32 %id, ptr addrspace(5) %end
          store volatile i32 %i, ptr addrspace(5) %b
          call void @overwrite_stack(i32 %n)
          %x = load volatile i32, ptr addrspace(5) %end
          %y = load volatile i32, ptr addrspace(5) %b
          call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
          %both = add i32 %x, %y
          %more = add i32 %sum, %both
          %next = add i32 %i, 1
          %again = icmp ult i32 %next, 1000
          br i1 %again, label %loop, label %done
        done:
          %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
          store i32 %more, ptr addrspace(1) %to
          ret void
        }";
    assert_gives(
        |device| ir_for(device, text),
        &each_item(|id| 1000 * id + 499_500),
    );
}

#[test]
fn uniform_values_and_flags_may_outnumber_the_scalar_registers() {
    let values =
        String::from_iter((0..150).map(|at| format!("uint u{at} = n * {at} + (n >> {at} % 3);")));
    let steps = String::from_iter((0..150).map(|at| format!("u{at} += u{} ^ i;", (at + 1) % 150)));
    let sum = String::from_iter((0..150).map(|at| format!("+ (id > {at} ? u{at} : 1) + u{at}")));
    let body = format!("{values} for (uint i = 0; i < n; i++) {{ {steps} }} out[id] = 0 {sum};");
    let mut u = Vec::from_iter((0..150).map(|at| NUMBER * at + (NUMBER >> (at % 3))));
    for (i, at) in (0..NUMBER).flat_map(|i| (0..150).map(move |at| (i, at))) {
        u[at] += u[(at + 1) % 150] ^ i;
    }
    let expected = |id| {
        (0..)
            .zip(&u)
            .map(|(at, &it)| it + if id > at { it } else { 1 })
            .sum()
    };
    assert_gives(kernel("", &body), &each_item(expected));
}
