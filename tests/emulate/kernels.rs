//! What kernels compute in the emulator.

use radeon_target::emulate::{Argument, Launch};

use crate::support::{FAMILIES, run, run_ir, with_emulator};

#[test]
fn every_id_and_size_in_three_dimensions() {
    let source = "kernel void ids(global uint *out) {
        uint x = get_global_id(0) - 5, y = get_global_id(1) - 6, z = get_global_id(2) - 7;
        out += ((z * 6 + y) * 4 + x) * 22;
        for (uint d = 0; d < 3; d++) {
            *out++ = get_global_id(d); *out++ = get_local_id(d); *out++ = get_group_id(d);
            *out++ = get_global_size(d); *out++ = get_local_size(d); *out++ = get_num_groups(d);
            *out++ = get_global_offset(d);
        }
        *out = get_work_dim();
    }";
    let (global, group, offset) = ([4, 6, 10], [2, 3, 5], [5, 6, 7]);
    let launch = Launch::new(&global)
        .group_size(&group)
        .global_offset(&offset)
        .argument(Argument::buffer(&[0u32; 240 * 22]));
    let mut expected = Vec::new();
    for item in 0..240 {
        for (d, id) in [item % 4, item / 4 % 6, item / 24].into_iter().enumerate() {
            expected.extend([
                id + offset[d],
                id % group[d],
                id / group[d],
                global[d],
                group[d],
                2,
                offset[d],
            ]);
        }
        expected.push(3);
    }
    for device in FAMILIES {
        assert_eq!(
            run(device, source, &launch)
                .unwrap()
                .buffer::<u32>(0)
                .unwrap(),
            expected,
            "{device}"
        );
    }
}

#[test]
fn the_default_group_size_comes_from_mwgs_unless_the_kernel_requires_one() {
    let source = "kernel void any(global uint *out) { *out = get_local_size(0) * 100 + get_local_size(1); }
        kernel __attribute__((reqd_work_group_size(2, 2, 1))) void fixed(global uint *out) { *out = get_local_size(0) * 100 + get_local_size(1); }";
    for device in FAMILIES {
        with_emulator(device, "+mwgs-2-8-4", "sizes.cl", source, |emulator, _| {
            for (kernel, global, expected) in [
                ("any", [16, 8], 804),
                ("any", [12, 7], 601),
                ("fixed", [16, 8], 202),
            ] {
                let outputs = emulator
                    .run(
                        &Launch::new(&global)
                            .kernel(kernel)
                            .argument(Argument::buffer(&[0u32])),
                    )
                    .unwrap();
                assert_eq!(outputs.buffer::<u32>(0).unwrap(), [expected]);
                assert_eq!(outputs.group_size(), [expected / 100, expected % 100, 1]);
            }
        });
    }
}

#[test]
fn barriers_order_local_memory_and_each_group_has_its_own() {
    let source = "kernel void sum(global int *total, global const int *in, local int *partial) {
        local int group;
        size_t id = get_local_id(0);
        if (id == 63) group = get_group_id(0);
        partial[id] = in[get_global_id(0)];
        for (size_t width = 32; width > 0; width /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (id < width) partial[id] += partial[id + width];
        }
        if (id == 0) total[group] = partial[0];
    }";
    // The larger launch gets optimised host code.
    for (device, items) in FAMILIES
        .into_iter()
        .flat_map(|device| [(device, 128), (device, 64 * 200)])
    {
        let input: Vec<i32> = (0..items).collect();
        let expected: Vec<i32> = input.chunks(64).map(|group| group.iter().sum()).collect();
        let launch = Launch::new(&[items as u32])
            .argument(Argument::buffer(&vec![0; expected.len()]))
            .argument(Argument::buffer(&input))
            .argument(Argument::local(256));
        assert_eq!(
            run(device, source, &launch)
                .unwrap()
                .buffer::<i32>(0)
                .unwrap(),
            expected
        );
    }
}

#[test]
fn atomics_hold_across_threads() {
    let source = "kernel void count(global int *bins) { for (int i = 0; i < 50; i++) atomic_inc(bins + i % 2); }";
    let launch = Launch::new(&[64 * 300])
        .threads(4.try_into().unwrap())
        .argument(Argument::buffer(&[0, 7]));
    for device in FAMILIES {
        assert_eq!(
            run(device, source, &launch)
                .unwrap()
                .buffer::<i32>(0)
                .unwrap(),
            [480_000, 480_007]
        );
    }
}

#[test]
fn groups_run_at_the_same_time() {
    let source = "kernel void meet(volatile global int *here) { here[get_group_id(0)] = 1; while (!here[1 - get_group_id(0)]); }";
    let launch = Launch::new(&[2])
        .group_size(&[1])
        .threads(2.try_into().unwrap())
        .argument(Argument::buffer(&[0, 0]));
    assert_eq!(
        run("cypress", source, &launch)
            .unwrap()
            .buffer::<i32>(0)
            .unwrap(),
        [1, 1]
    );
}

#[test]
fn pointers_have_the_width_of_the_device_and_survive_memory() {
    let source = "typedef struct { char tag; global int *to; int after; } link;
        constant int primes[] = { 2, 3, 5 };
        constant int *constant table[] = { primes + 2, primes };
        kernel void chase(global int *out, int i) {
            volatile link links[2] = { { 1, out + 1, 2 }, { 3, out + 2, 4 } };
            out[0] = sizeof(link);
            *links[i].to = links[i].after;
            *(global int *)((uintptr_t)links[1 - i].to) = *table[1 - i];
        }";
    let launch = Launch::new(&[1])
        .argument(Argument::buffer(&[0; 3]))
        .argument(Argument::scalar(1));
    for (device, size) in [("cypress", 12), ("tahiti", 24)] {
        assert_eq!(
            run(device, source, &launch)
                .unwrap()
                .buffer::<i32>(0)
                .unwrap(),
            [size, 5, 4]
        );
    }
}

#[test]
fn structs_vectors_and_halves_pass_by_value() {
    let source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable
        typedef struct { int a; int b[3]; } pack;
        kernel void mix(global float *out, char c, pack p, half h, float3 v, half2 w, double d) {
            out[0] = c + p.a + p.b[c]; out[1] = h * w.y; out[2] = v.z; out[3] = d / 4;
        }";
    let launch = Launch::new(&[1])
        .argument(Argument::buffer(&[0f32; 4]))
        .argument(Argument::scalar(2i8))
        .argument(Argument::value(&[10, 0, 0, 300]))
        .argument(Argument::scalar(0x4200u16))
        .argument(Argument::value(&[1f32, 2.0, 3.0, 0.0]))
        .argument(Argument::value(&[0u16, 0x3800]))
        .argument(Argument::scalar(5f64));
    for device in FAMILIES {
        assert_eq!(
            run(device, source, &launch)
                .unwrap()
                .buffer::<f32>(0)
                .unwrap(),
            [312.0, 1.5, 3.0, 1.25]
        );
    }
}

#[test]
fn a_division_that_would_trap_on_the_host_goes_on() {
    let source = "kernel void divide(global int *v) { v[4] = v[0] / v[1]; v[5] = v[2] % v[3]; v[6] = v[2] / v[3]; v[0] = 42; }";
    let launch = Launch::new(&[1]).argument(Argument::buffer(&[1, 0, i32::MIN, -1, 0, 0, 0]));
    assert_eq!(
        run("cypress", source, &launch)
            .unwrap()
            .buffer::<i32>(0)
            .unwrap()[0],
        42
    );
}

#[test]
fn recursion_keeps_a_private_array_for_each_call() {
    let source = "int sum(int n) { volatile int own[2] = { n, 0 }; if (n) own[1] = sum(n - 1); return own[0] + own[1]; }
        kernel void k(global int *v) { *v = sum(*v); }";
    let launch = Launch::new(&[1]).argument(Argument::buffer(&[100]));
    assert_eq!(
        run("tahiti", source, &launch)
            .unwrap()
            .buffer::<i32>(0)
            .unwrap(),
        [5050]
    );
}

#[test]
fn a_flat_pointer_reaches_each_space() {
    let ir = "@shared = internal addrspace(3) global i32 undef
        define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %which) {
          %slots = alloca [2 x ptr], addrspace(5)
          %flat = addrspacecast ptr addrspace(1) %out to ptr
          store volatile ptr %flat, ptr addrspace(5) %slots
          %second = getelementptr ptr, ptr addrspace(5) %slots, i32 1
          store volatile ptr addrspacecast (ptr addrspace(3) @shared to ptr), ptr addrspace(5) %second
          %slot = getelementptr ptr, ptr addrspace(5) %slots, i32 %which
          %chosen = load volatile ptr, ptr addrspace(5) %slot
          store i32 1, ptr addrspace(3) @shared
          store i32 9, ptr %chosen
          %seen = load i32, ptr addrspace(3) @shared
          %next = getelementptr i32, ptr addrspace(1) %out, i32 1
          store i32 %seen, ptr addrspace(1) %next
          ret void
        }";
    for (which, expected) in [(0, [9, 1]), (1, [0, 9])] {
        let launch = Launch::new(&[1])
            .argument(Argument::buffer(&[0, 0]))
            .argument(Argument::scalar(which));
        assert_eq!(
            run_ir("bonaire", ir, &launch)
                .unwrap()
                .buffer::<i32>(0)
                .unwrap(),
            expected
        );
    }
}

#[test]
fn vector_built_ins_on_software_doubles_agree_with_libclc() {
    let source = "kernel void k(global double *out, global const double *in, global long *flags, global half *halves) {
        double4 x = vload4(0, in), y = vload4(1, in);
        vstore4(select(fmax(x, 1.0), clamp(y, -2.0, 2.0), isless(x, y)), 0, out);
        vstore4(shuffle2(x, y, (ulong4)(flags[0], 2, 13, 4)), 1, out);
        vstore3(bitselect(mad(x, y, x), min(x, y), (double4)-0.0).xyz, 3, out);
        vstore4(signbit(x) + 2 * isnan(y) + 4 * convert_long4_rtn(x), 0, flags);
        vstorea_half3_rtp(x.xyz, 1, halves);
    }";
    let launch = Launch::new(&[1])
        .argument(Argument::buffer(&[0f64; 12]))
        .argument(Argument::buffer(&[
            0.1,
            -7.25,
            3.5,
            0.5,
            4.0,
            -8.0,
            9.0,
            f64::NAN,
        ]))
        .argument(Argument::buffer(&[5i64, 0, 0, 0]))
        .argument(Argument::buffer(&[0u16; 8]));
    let [software, native] = FAMILIES.map(|device| run(device, source, &launch).unwrap());
    assert_eq!(
        software.buffer::<f64>(0).unwrap()[..8],
        [2.0, 1.0, 2.0, 1.0, -8.0, 3.5, -8.0, 4.0]
    );
    for index in [0, 2, 3] {
        assert_eq!(
            software.bytes(index),
            native.bytes(index),
            "argument {index}"
        );
    }
}

#[test]
fn a_call_through_a_table_of_functions() {
    let ir = "@table = internal addrspace(4) constant [3 x ptr] [ptr @twice, ptr @square, ptr inttoptr (i64 1 to ptr)]
        define internal i32 @twice(i32 %x) { %r = add i32 %x, %x  ret i32 %r }
        define internal i32 @square(i32 %x) { %r = mul i32 %x, %x  ret i32 %r }
        define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %which) {
          %slot = getelementptr ptr, ptr addrspace(4) @table, i32 %which
          %f = load ptr, ptr addrspace(4) %slot
          %r = call i32 %f(i32 7)
          store i32 %r, ptr addrspace(1) %out
          ret void
        }";
    let call = |which| {
        run_ir(
            "tahiti",
            ir,
            &Launch::new(&[1])
                .argument(Argument::buffer(&[0]))
                .argument(Argument::scalar(which)),
        )
    };
    assert_eq!(
        [0, 1].map(|which| call(which).unwrap().buffer::<i32>(0).unwrap()),
        [[14], [49]]
    );
    assert!(call(2).unwrap_err().to_string().contains("trap"));
}

#[test]
fn a_search_that_the_optimiser_solves_still_ends() {
    let source = "kernel void k(global uint *o, int n, uint a, uint b) {
        uint found = 99;
        for (int i = 0; i < n; i++) { found = min(a, b); if (found == i) break; }
        if (n == -1) for (;;);
        *o = found;
    }";
    let launch = |n: i32| {
        Launch::new(&[1])
            .argument(Argument::buffer(&[0u32]))
            .argument(Argument::scalar(n))
            .argument(Argument::scalar(3u32))
            .argument(Argument::scalar(5u32))
    };
    with_emulator("cypress", "", "search.cl", source, |emulator, _| {
        for (n, expected) in [(0, 99), (2, 3), (8, 3)] {
            let outputs = emulator.run(&launch(n)).unwrap();
            assert_eq!(outputs.buffer::<u32>(0).unwrap(), [expected]);
        }
        let endless = launch(-1).time_limit(std::time::Duration::from_millis(50));
        let error = emulator.run(&endless).unwrap_err().to_string();
        assert!(error.contains("still running"), "{error}");
    });
}
