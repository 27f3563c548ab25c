//! Where the manuals, other compilers and reports from cards differ, the code is what all of them allow.
//! The verifier passes each object, and the simulator takes the harshest reading.

use radeon_target::abi::Need;
use radeon_target::codegen::{Backend, Emit, Options, Source};
use radeon_target::emulate::{Argument, Launch};
use radeon_target::inspect::CompiledObject;
use radeon_target::simulate::Simulator;

use crate::{DEVICES, compile, compiler_with, subtarget};

fn object_of(text: &str, device: &str, backend: Backend) -> CompiledObject {
    let compiler = compiler_with(Options::new().backend(backend));
    let output = compiler.compile(
        &Source::memory("k.cl", text),
        &subtarget(device),
        Emit::Object,
    );
    output.unwrap().describe().unwrap()
}

/// Checks what a group of `items` leaves in `p`, on each device.
#[track_caller]
fn check(body: &str, backends: &[Backend], items: u32, start: &[u32], right: &[u32]) {
    let text =
        format!("kernel void k(global uint *p, uint n) {{ uint id = get_local_id(0); {body} }}");
    let launch = (Launch::new(&[items]).group_size(&[items]))
        .argument(Argument::buffer(start))
        .argument(Argument::scalar(5u32));
    for (device, &backend) in DEVICES
        .iter()
        .flat_map(|it| backends.iter().map(move |b| (it, b)))
    {
        let object = object_of(&text, device, backend);
        let outputs = Simulator::new().run_object(&object, &subtarget(device), &launch);
        let outputs = outputs.unwrap_or_else(|it| panic!("{device}, {backend:?}: {it}"));
        assert_eq!(
            outputs.buffer::<u32>(0).unwrap(),
            right,
            "{device}, {backend:?}"
        );
    }
}

const BOTH: [Backend; 2] = [Backend::Direct, Backend::Llvm];

#[test]
fn a_barrier_stands_apart_from_branches_and_indexed_arrays() {
    let sum = "local uint part[128]; part[id] = id;
        for (uint step = get_local_size(0) / 2; step > 0; step /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (id < step) part[id] += part[id + step];
        }
        if (id == 0) *p = part[0];";
    check(sum, &BOTH, 128, &[0], &[127 * 64]);
    let indexed = "local uint shared[128]; uint mine[40];
        for (uint i = 0; i < n; i++) mine[i] = i + id;
        shared[id] = mine[id >> 5];
        barrier(CLK_LOCAL_MEM_FENCE);
        uint found = mine[shared[id ^ 64] & 3];
        if (id == 1) *p = found;";
    check(indexed, &BOTH, 128, &[0], &[4]);
}

#[test]
fn bytes_and_shorts_leave_their_neighbours() {
    let bytes = "((global uchar *)p)[id + 1] = n + id;";
    check(bytes, &BOTH, 4, &[!0; 2], &[0x0706_05ff, 0xffff_ff08]);
    let shorts = "((global ushort *)p)[id + 1] = 0x1200 + n + id;";
    check(shorts, &BOTH, 2, &[!0; 2], &[0x1205_ffff, 0xffff_1206]);
}

#[test]
fn writes_that_may_meet_take_one_path() {
    let byte = "((global uchar *)p)[n & 3] = 0x22;";
    check(
        &format!("*p = 0x11111111; {byte}"),
        &BOTH,
        1,
        &[0],
        &[0x1111_2211],
    );
    check(&format!("{byte} if (n > 3) *p = 7;"), &BOTH, 1, &[0], &[7]);
    check("*p = 4; atomic_add(p, n);", &BOTH, 1, &[0], &[9]);
    let vector = "uint4 v = (uint4)(1, 2, 3, 4) * n;
        *(global uint4 *)p = v; atomic_add(p + (n & 3), v.w); ((global uint4 *)p)[n - 4] = v;";
    check(vector, &BOTH, 1, &[0; 8], &[5, 30, 15, 20, 5, 10, 15, 20]);
}

#[test]
fn what_is_written_through_the_cache_is_read_through_it() {
    let bytes = "global uchar *b = (global uchar *)p; b[id] = id + 1;
        barrier(CLK_GLOBAL_MEM_FENCE); b[4 + id] = b[id ^ 1];";
    check(
        bytes,
        &[Backend::Direct],
        4,
        &[0; 2],
        &[0x0403_0201, 0x0304_0102],
    );
    let counter =
        "atomic_inc(p); barrier(CLK_GLOBAL_MEM_FENCE); p[2 + id] = *(global ulong *)p >> 1;";
    check(
        counter,
        &[Backend::Direct],
        2,
        &[4, 1, 0, 0],
        &[6, 1, 0x8000_0003, 0x8000_0003],
    );

    let text = "kernel void k(global uint *p) { atomic_inc(p); p[1] = *p; }";
    let object = object_of(text, "turks", Backend::Direct);
    assert_eq!(
        object.kernels()[0].needs(),
        [Need::UncachedReads, Need::ReturnBuffer]
    );
}

#[test]
fn minima_and_maxima_are_flushed() {
    let body = "float a = as_float(p[0]), b = as_float(p[1]);
        p[0] = as_uint(fmax(a, b)); p[1] = as_uint(fmin(a, b));";
    check(body, &BOTH, 1, &[1, 7], &[0, 0]);
    check(body, &BOTH, 1, &[7, 0xbf80_0000], &[0, 0xbf80_0000]);
}

#[test]
fn a_group_has_only_the_registers_that_mesa_leaves() {
    let text = "__attribute__((reqd_work_group_size(256, 1, 1)))
        kernel void k(global uint4 *restrict out, global const uint4 *in, uint n) {
            uint4 v[ROWS];
            _Pragma(\"unroll\") for (int r = 0; r < ROWS; r++) v[r] = in[get_global_id(0) + r];
            _Pragma(\"nounroll\") for (uint t = 0; t < n; t++) {
                _Pragma(\"unroll\") for (int r = 0; r < ROWS; r++) v[r] += v[(r + 1) % ROWS] ^ t;
            }
            _Pragma(\"unroll\") for (int r = 0; r < ROWS; r++) out[get_global_id(0) * ROWS + r] = v[r];
        }";
    for (device, most) in [("cedar", 30), ("cypress", 60), ("cayman", 62)] {
        let object = object_of(
            &text.replace("ROWS", &most.to_string()),
            device,
            Backend::Direct,
        );
        let kernel = &object.kernels()[0];
        assert!(
            kernel.registers() <= most && kernel.needs() == [Need::ScratchRing],
            "{device}"
        );
    }
}

#[test]
fn a_groups_stacks_fit_the_pool() {
    let loops = (0..16).map(|it| format!("for (int i{it} = 0; i{it} < p[{it}]; i{it}++) "));
    let body = format!(
        "{{ int s = 0; {} s = 3 * s + 1; *o = s; }}",
        String::from_iter(loops)
    );
    let kernel = |attribute| {
        let head = "kernel void k(global volatile int *p, global int *o)";
        Source::memory("k.cl", format!("{attribute} {head} {body}"))
    };
    let object = compile(&kernel(""), "cedar", Emit::Clover)
        .unwrap()
        .describe()
        .unwrap();
    let (code, chip) = (&object.kernels()[0], "cedar".parse().unwrap());
    let waves = 256 / code.stack_entries().unwrap();
    assert!(waves < 8 && code.group_sizes(chip) == (1..=32 * waves));

    let required = kernel("__attribute__((reqd_work_group_size(256, 1, 1)))");
    let error = compile(&required, "cedar", Emit::Object).unwrap_err();
    assert!(error.to_string().contains("control-flow stack"), "{error}");
    compile(&required, "cypress", Emit::Clover).unwrap();
}
