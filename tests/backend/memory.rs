//! Accesses and copies in each kind of memory.

use radeon_target::codegen::Source;
use radeon_target::emulate::{Argument, Launch};

use crate::{DEVICES, GCN, ir_for, run};

/// Runs one group, whose first argument is `N` words of 0.
#[track_caller]
fn assert_gives<const N: usize>(
    source: impl Fn(&str) -> Source,
    items: u32,
    more: &[Argument],
    expected: [u32; N],
) {
    let launch = Launch::new(&[items]).group_size(&[items]);
    let launch = launch.argument(Argument::buffer(&[0u32; N]));
    let launch = more.iter().cloned().fold(launch, Launch::argument);
    for device in DEVICES.into_iter().chain(GCN) {
        let outputs = run(&source(device), device, vec![launch.clone()]);
        assert_eq!(outputs[0].buffer::<u32>(0).unwrap(), expected, "{device}");
    }
}

fn cl(text: &str) -> impl Fn(&str) -> Source {
    move |_| Source::memory("test.cl", text)
}

fn ir(text: &str) -> impl Fn(&str) -> Source {
    move |device| ir_for(device, text)
}

#[test]
fn a_table_may_point_to_tables_and_a_pointer_to_either_memory() {
    let source = cl("
        constant uint a[] = {1, 2}, b[] = {3, 4};
        constant uint *constant both[] = {a + 1, b};
        kernel void k(global uint *out, constant uint *given) {
            uint i = get_local_id(0);
            constant uint *volatile kept[] = {both[0], both[1], given};
            out[i] = *kept[i];
        }");
    assert_gives(source, 3, &[Argument::buffer(&[7u32])], [2, 3, 7]);
}

#[test]
fn a_pointer_may_lead_to_either_of_two_private_arrays() {
    let source = cl("
        kernel void k(global uint *out) {
            uint i = get_local_id(0), a[3] = {1, 2, 3}, b[5] = {4, 5, 6, 7, 8};
            (i & 1 ? a : b)[i / 2] += 10;
            out[i] = 100 * a[i / 2] + b[i / 2];
        }");
    assert_gives(source, 4, &[], [114, 1104, 215, 1205]);
}

#[test]
fn private_arrays_use_every_channel() {
    let source = cl("
        kernel void k(global uint *out) {
            uint i = get_local_id(0), a[100], b[100], c[100], d[100];
            for (uint j = 0; j < 100; j++) a[j] = j, b[j] = j << 8, c[j] = j << 16, d[j] = j << 24;
            out[i] = a[i] + b[i + 1] + c[i + 2] + d[99 - i];
        }");
    assert_gives(source, 2, &[], [0x6302_0100, 0x6203_0201]);
}

#[test]
fn local_arguments_lie_after_the_kernels_own_arrays() {
    let source = cl("
        kernel void k(global uint *out, local ushort *given) {
            local uchar own[5];
            uint i = get_local_id(0);
            own[i] = i + 1, given[i] = 256 * i;
            barrier(CLK_LOCAL_MEM_FENCE);
            out[i] = own[2 - i] + given[2 - i];
        }");
    assert_gives(source, 3, &[Argument::local(6)], [515, 258, 1]);
}

#[test]
fn moves_of_any_length_may_overlap() {
    let source = ir("
        define amdgpu_kernel void @k(ptr addrspace(1) %out) {
          %id = call i32 @llvm.r600.read.tidig.x()
          %bytes = alloca [8 x i8], align 4, addrspace(5)
          store i64 u0x0807060504030201, ptr addrspace(5) %bytes, align 4
          %from = getelementptr i8, ptr addrspace(5) %bytes, i32 2
          %to = getelementptr i8, ptr addrspace(5) %bytes, i32 %id
          %length = sub i32 6, %id
          call void @llvm.memmove.p5.p5.i32(ptr addrspace(5) %to, ptr addrspace(5) %from, i32 %length, i1 0)
          %own = getelementptr i64, ptr addrspace(1) %out, i32 %id
          call void @llvm.memcpy.p1.p5.i32(ptr addrspace(1) %own, ptr addrspace(5) %bytes, i32 8, i1 0)
          ret void
        }");
    let expected = std::array::from_fn::<_, 14, _>(|word| {
        let (id, mut bytes) = (word / 2, [1u8, 2, 3, 4, 5, 6, 7, 8]);
        bytes.copy_within(2..8 - id, id);
        u32::from_le_bytes(bytes.as_chunks().0[word % 2])
    });
    assert_gives(source, 7, &[], expected);
}

#[test]
fn local_memory_has_every_atomic() {
    let source = ir("
        @shared = internal addrspace(3) global [4 x i32] undef
        define amdgpu_kernel void @k(ptr addrspace(1) %out) {
          store <3 x i32> zeroinitializer, ptr addrspace(3) @shared, align 4
          call void @llvm.r600.group.barrier()
          %byte = getelementptr i8, ptr addrspace(3) @shared, i32 5
          %word = getelementptr i8, ptr addrspace(3) @shared, i32 8
          %a = atomicrmw fadd ptr addrspace(3) @shared, float 0.5 seq_cst
          %b = atomicrmw add ptr addrspace(3) %byte, i8 7 seq_cst
          %c = atomicrmw add ptr addrspace(3) %word, i32 1 seq_cst
          %d = atomicrmw add ptr addrspace(1) %out, i32 %c seq_cst
          %flag = getelementptr i8, ptr addrspace(3) @shared, i32 12
          %e = atomicrmw xchg ptr addrspace(3) %flag, i32 0 seq_cst
          store atomic i32 0, ptr addrspace(3) %flag seq_cst, align 4
          %f = load atomic i32, ptr addrspace(3) %flag seq_cst, align 4
          %g = atomicrmw add ptr addrspace(3) %flag, i32 %f seq_cst
          call void @llvm.r600.group.barrier()
          %all = load <3 x i32>, ptr addrspace(3) @shared, align 4
          %rest = getelementptr i32, ptr addrspace(1) %out, i32 1
          store <3 x i32> %all, ptr addrspace(1) %rest, align 4
          ret void
        }");
    assert_gives(source, 40, &[], [780, 20f32.to_bits(), 24 << 8, 40]);
}

#[test]
fn global_atomics_give_their_results() {
    let source = ir("
        define amdgpu_kernel void @k(ptr addrspace(1) %out) {
          %sum = getelementptr i32, ptr addrspace(1) %out, i32 1
          %real = getelementptr i32, ptr addrspace(1) %out, i32 2
          %byte = getelementptr i8, ptr addrspace(1) %out, i32 13
          %first = getelementptr i32, ptr addrspace(1) %out, i32 4
          %winners = getelementptr i32, ptr addrspace(1) %out, i32 5
          %ticket = atomicrmw add ptr addrspace(1) %out, i32 1 seq_cst
          %a = atomicrmw add ptr addrspace(1) %sum, i32 %ticket seq_cst
          %b = atomicrmw fadd ptr addrspace(1) %real, float 0.5 seq_cst
          %c = atomicrmw add ptr addrspace(1) %byte, i8 7 seq_cst
          %swap = cmpxchg ptr addrspace(1) %first, i32 0, i32 9 seq_cst seq_cst
          %won = extractvalue {i32, i1} %swap, 1
          %count = zext i1 %won to i32
          %d = atomicrmw add ptr addrspace(1) %winners, i32 %count seq_cst
          ret void
        }");
    assert_gives(source, 70, &[], [70, 2415, 35f32.to_bits(), 234 << 8, 9, 1]);
}
