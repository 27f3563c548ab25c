//! Programs and buffers that stay on a device, as an OpenCL driver uses them.

use std::sync::Mutex;
use std::time::Duration;

use radeon_target::codegen::{Emit, Options, Source};
use radeon_target::emulate::{Access, Argument, Fault, Launch, Outputs, RunError};
use radeon_target::simulate::{
    Buffer, Device, HostMemory, LoadedProgram, SimulatedDevice, Simulator,
};

use crate::support::{CHIPS, assert_has, compiler_with, subtarget};

/// A program on a device.
struct Rig<'a> {
    device: SimulatedDevice<'a>,
    program: LoadedProgram,
}

impl<'a> Rig<'a> {
    /// One for each instruction set.
    fn each(simulator: &Simulator<'a>, features: &str, source: &str) -> [Rig<'a>; 4] {
        Rig::each_with(Options::new(), simulator, features, source)
    }

    fn each_with(
        options: Options,
        simulator: &Simulator<'a>,
        features: &str,
        source: &str,
    ) -> [Rig<'a>; 4] {
        let (compiler, source) = (compiler_with(options), Source::memory("k.cl", source));
        CHIPS.map(|chip| {
            let subtarget = subtarget(&format!("{chip} {features}"));
            let output = compiler.compile(&source, &subtarget, Emit::Object).unwrap();
            let mut device = simulator.device(&subtarget);
            let program = LoadedProgram::load(&mut device, &output.describe().unwrap()).unwrap();
            Rig { device, program }
        })
    }

    fn buffer(&mut self, words: usize) -> (HostMemory, Buffer) {
        let memory = HostMemory::zeroed(4 * words).unwrap();
        let buffer = self.device.attach("the buffer", &memory).unwrap();
        (memory, buffer)
    }

    fn run(&mut self, launch: &Launch) -> Result<Outputs, RunError> {
        self.program.launch(&mut self.device, launch)
    }
}

fn words(memory: &HostMemory) -> Vec<i32> {
    let mut bytes = vec![[0; 4]; memory.size() / 4];
    memory.read(0, bytes.as_flattened_mut()).unwrap();
    bytes.into_iter().map(i32::from_le_bytes).collect()
}

#[test]
fn devices_and_the_host_share_one_memory() {
    let source =
        "kernel void k(global int *n, int step, float f) { *n = *n * 10 + step + (int)-fabs(f); }";
    let memory = HostMemory::zeroed(4).unwrap();
    memory.write(0, &[9]).unwrap();
    for mut rig in Rig::each(&Simulator::new(), "", source) {
        let buffer = rig.device.attach("n", &memory).unwrap();
        // The second launch has other arguments, and a larger pool.
        for (step, f) in [(2, 1.0f32), (5, -3.0)] {
            let launch = Launch::new(&[1])
                .time_limit(Duration::MAX)
                .argument(buffer.into());
            let launch = launch
                .argument(Argument::scalar(step))
                .argument(Argument::scalar(f));
            rig.run(&launch).unwrap();
            rig.buffer(1);
        }
    }
    assert_eq!(words(&memory), [912_121_212]);
}

#[test]
fn a_kernel_may_have_more_arguments_than_keep_a_row() {
    let terms: Vec<_> = (0..300)
        .map(|n| format!("sum = sum * 3 + s.v[{n}];"))
        .collect();
    let source = format!(
        "typedef struct {{ uint v[300]; }} S;
        kernel void k(global uint *o, S s) {{ uint sum = 0; {} *o = sum; }}",
        terms.concat()
    );
    for mut rig in Rig::each(&Simulator::new(), "", &source) {
        for first in [1u32, 1000] {
            let values = Vec::from_iter(first..first + 300);
            let launch = Launch::new(&[1]).argument(Argument::buffer(&[0]));
            let outputs = rig.run(&launch.argument(Argument::value(&values))).unwrap();
            let sum = values
                .iter()
                .fold(0u32, |sum, it| sum.wrapping_mul(3).wrapping_add(*it));
            assert_eq!(outputs.buffer(0), Some(vec![sum]));
        }
    }
}

#[test]
fn a_write_shows_through_an_overlapping_argument() {
    let source = "
        kernel void once(global int *a, global int *b, global int *o) { a[32] = 1; o[0] = b[0]; }
        kernel void chain(global int *a, global int *b, global int *o) {
            for (int i = 0; i < o[1]; i++) b[i] = a[i] + 1;
            o[0] = b[64];
        }
        kernel void shared(global int *a, global int *b, global int *o) {
            a[32 + get_local_id(0)] = get_local_id(0);
            barrier(CLK_GLOBAL_MEM_FENCE);
            if (get_local_id(0) == 0) o[0] = b[127];
        }";
    for mut rig in Rig::each(&Simulator::new(), "", source) {
        for (kernel, items, expected) in [("once", 1, 1), ("chain", 1, 3), ("shared", 128, 127)] {
            let (_, whole) = rig.buffer(160);
            let launch = (Launch::new(&[items]).group_size(&[items]).kernel(kernel))
                .argument(whole.into())
                .argument(Argument::at(whole, 128))
                .argument(Argument::buffer(&[0, 96]));
            let outputs = rig.run(&launch).unwrap();
            assert_eq!(outputs.buffer(2), Some(vec![expected, 96]), "{kernel}");
        }
    }
}

#[test]
fn sub_buffers_may_overlap_at_any_offset() {
    // `b` is `a + 32`, and `o[1]` is 40.
    let bodies = [
        ("a[32] = 1; b[0] = 2; *o = a[32];", 2),
        (
            "a[35] = 1; for (int i = 0; i < o[1]; i++) b[i] = i; *o = a[35];",
            3,
        ),
        (
            "a[32] = 1; int s = 0; for (int i = 0; i < o[1]; i++) { b[i] = 5; s += a[i]; } *o = s;",
            40,
        ),
        ("atomic_add(b, 4); *o = a[32];", 4),
        ("*o = a[32]; ((global char *)b)[1] = 1; *o += a[32];", 256),
    ];
    let kernel = |(index, (body, _))| {
        format!("kernel void k{index}(global int *a, global int *b, global int *o) {{ {body} }}\n")
    };
    let source: String = bodies.into_iter().enumerate().map(kernel).collect();
    for mut rig in Rig::each_with(
        Options::new().sub_buffers(true),
        &Simulator::new(),
        "",
        &source,
    ) {
        for (index, (body, expected)) in bodies.into_iter().enumerate() {
            let (_, whole) = rig.buffer(160);
            let launch = (Launch::new(&[1]).kernel(format!("k{index}")))
                .argument(whole.into())
                .argument(Argument::at(whole, 128))
                .argument(Argument::buffer(&[0, 40]));
            assert_eq!(
                rig.run(&launch).unwrap().buffer(2),
                Some(vec![expected, 40]),
                "{body}"
            );
        }
    }
}

#[test]
fn a_plain_read_does_not_race_with_a_local_atomic() {
    let source = "
        kernel void k(global int *o) {
            volatile local int sum, most;
            int id = get_local_id(0), seen;
            if (id == 0) sum = most = 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            do seen = sum; while (atomic_cmpxchg(&sum, seen, seen + id) != seen);
            if (id > most) atomic_max(&most, id);
            barrier(CLK_LOCAL_MEM_FENCE);
            if (id == 0) o[0] = sum, o[1] = most;
        }";
    for mut rig in Rig::each(&Simulator::new(), "", source) {
        let launch = (Launch::new(&[256]).group_size(&[256])).argument(Argument::buffer(&[0, 0]));
        assert_eq!(
            rig.run(&launch).unwrap().buffer(0),
            Some(vec![255 * 128, 255])
        );
    }
}

#[test]
fn odd_buffers_and_sizes_get_an_error() {
    let source = "kernel void k(global int *o) { *o = atomic_inc(o + 1); }";
    for mut rig in Rig::each(&Simulator::new(), "", source) {
        let [(_, empty), (_, pair)] = [0, 2].map(|words| rig.buffer(words));
        let one = |argument| Launch::new(&[1]).argument(argument);
        let sized = |size: &[u32]| Launch::new(size).argument(pair.into());
        for (launch, reason) in [
            (one(empty.into()), "which has 0 bytes"),
            (one(Argument::null()), "out of bounds"),
            (one(Argument::at(pair, 8)), "offset 12 in the buffer"),
            (one(Argument::at(pair, u64::MAX)), "in a buffer of 8 bytes"),
            (sized(&[2]).global_offset(&[u32::MAX]), "too large"),
            (sized(&[u32::MAX; 3]), "too large"),
        ] {
            assert_has(&rig.run(&launch).unwrap_err().to_string(), &[reason]);
        }
        rig.run(&sized(&[1]).global_offset(&[u32::MAX])).unwrap();
        // 2^30 work-items, whose return buffer would take 4 GiB.
        let error = rig.run(&sized(&[1 << 15; 2]).time_limit(Duration::from_millis(1)));
        assert_has(&error.unwrap_err().to_string(), &["time limit"]);
    }
}

#[test]
fn each_work_item_gets_its_own_atomic_result() {
    let source = "kernel void k(global int *n, global int *o) { o[atomic_inc(n)] = 1; }";
    for mut rig in Rig::each(&Simulator::new(), "", source) {
        let [(_, count), (seen, marks)] = [1, 4096].map(|words| rig.buffer(words));
        let launch = Launch::new(&[64, 64]).group_size(&[16, 8]);
        rig.run(&launch.argument(count.into()).argument(marks.into()))
            .unwrap();
        assert_eq!(words(&seen), [1; 4096]);
    }
}

#[test]
fn a_default_group_is_not_needlessly_small() {
    let source = "kernel void k() {}";
    for mut rig in Rig::each(&Simulator::new(), "", source) {
        let default = rig.device.subtarget().default_work_group_size().to_array();
        for (global, group) in [
            ([1024, 4, 1], default),
            ([1000, 4, 1], [50, 1, 1]),
            ([1, 1024, 1], [1, 256, 1]),
            ([3, 5, 7], [3, 5, 7]),
            ([257, 20, 20], [1, 20, 10]),
        ] {
            assert_eq!(rig.run(&Launch::new(&global)).unwrap().group_size(), group);
        }
    }
    for mut rig in Rig::each(&Simulator::new(), "+mwgs-3-8-1-1", source) {
        assert_eq!(
            rig.run(&Launch::new(&[6, 64])).unwrap().group_size(),
            [6, 1, 1]
        );
    }
}

/// The work-item, the fault and the line of each report since the last call.
fn drain(reports: &Mutex<Vec<RunError>>) -> Vec<(u32, Fault, u32)> {
    let parts = |report| match report {
        RunError::Fault {
            item, fault, place, ..
        } => (
            item.global_id()[0],
            fault,
            place.unwrap().location().unwrap().line(),
        ),
        other => panic!("{other}"),
    };
    reports.lock().unwrap().drain(..).map(parts).collect()
}

#[test]
fn a_tolerated_fault_is_reported_once_and_the_launch_goes_on() {
    let source = "kernel void stray(global int *o, global int *in, global int *null) {
            int i = get_global_id(0);
            int sum = in[i];
            sum += null[0];
            in[i] = 9;
            o[i] = sum + 1;
        }
        kernel void shared(global int *o, local int *s) {
            int i = get_local_id(0);
            s[i * (i == 70 ? 1000 : 1)] = 5;
            barrier(CLK_LOCAL_MEM_FENCE);
            o[i] = s[i == 70 ? 5000 : i];
        }
        kernel void racing(global int *o, volatile local int *s) {
            s[0] = get_local_id(0) / 64;
            o[get_local_id(0)] = s[0];
        }
        kernel void stuck(global int *o) { if (get_local_id(0) < 64) barrier(CLK_LOCAL_MEM_FENCE); }";
    let reports = Mutex::new(Vec::new());
    let simulator = Simulator::new().tolerate_faults(|it| reports.lock().unwrap().push(it.clone()));
    for mut rig in Rig::each(&simulator, "+debug", source) {
        let (results, out) = rig.buffer(128);
        let launch = |kernel| {
            Launch::new(&[128])
                .group_size(&[128])
                .kernel(kernel)
                .argument(out.into())
        };
        let stray = launch("stray")
            .argument(Argument::buffer(&[7; 100]))
            .argument(Argument::null());
        for _ in 0..2 {
            assert_eq!(rig.run(&stray).unwrap().buffer(1), Some(vec![9; 100]));
            assert_eq!(words(&results), [&[8; 100][..], &[1; 28]].concat());
            let mut found = drain(&reports);
            found.sort_by_key(|it| it.2);
            assert!(
                matches!(
                    found[..],
                    [
                        (
                            100,
                            Fault::OutOfBounds {
                                access: Access::Read,
                                offset: 400,
                                ..
                            },
                            3
                        ),
                        (0, Fault::WildPointer { .. }, 4),
                        (
                            100,
                            Fault::OutOfBounds {
                                access: Access::Write,
                                ..
                            },
                            5
                        ),
                    ]
                ),
                "{found:?}"
            );
        }

        rig.run(&launch("shared").argument(Argument::local(512)))
            .unwrap();
        assert_eq!(words(&results)[69..72], [5, 0, 5]);
        let found = drain(&reports);
        assert!(
            matches!(
                found[..],
                [(70, Fault::OutOfBounds { .. }, 10), (70, _, 12)]
            ),
            "{found:?}"
        );

        rig.run(&launch("racing").argument(Argument::local(4)))
            .unwrap();
        assert_eq!(words(&results), [[0; 64], [1; 64]].concat());
        let found = drain(&reports);
        assert!(
            matches!(found[..], [(64, Fault::LocalRace { .. }, 15)]),
            "{found:?}"
        );

        assert_has(
            &rig.run(&launch("stuck")).unwrap_err().to_string(),
            &["barrier"],
        );
        assert_eq!(drain(&reports), []);
    }
}

#[test]
fn an_index_past_a_private_array_is_tolerated_on_terascale() {
    let source = "#define K(name, size) kernel void name(global int *o, int i) { \\
            int a[size]; for (int n = 0; n < size; n++) a[n] = o[n & 1] + n; a[i] = 7; o[0] = a[o[1]]; }
        K(in_registers, 40) K(in_scratch, 1024)";
    let reports = Mutex::new(Vec::new());
    let simulator = Simulator::new().tolerate_faults(|it| reports.lock().unwrap().push(it.clone()));
    for rig in &mut Rig::each(&simulator, "", source)[..2] {
        for kernel in ["in_registers", "in_scratch"] {
            let launch = Launch::new(&[1])
                .kernel(kernel)
                .argument(Argument::buffer(&[1, 9000]));
            let outputs = rig.run(&launch.argument(Argument::scalar(8000))).unwrap();
            assert_eq!(outputs.buffer(0), Some(vec![0, 9000]), "{kernel}");
            assert!(reports.lock().unwrap().drain(..).count() >= 2, "{kernel}");
        }
    }
}

#[test]
fn global_races_are_found_only_where_nothing_orders_the_accesses() {
    let (group, wave) = (
        Some("another work-group"),
        Some("another wave of its group"),
    );
    let cases = [
        ("o[0] = g;", group),
        ("o[g] = l / 64 + 1;", wave),
        ("o[i] = o[(i + 128) % 256] + 1;", group),
        ("o[i] = o[i ^ 64] + 1;", wave),
        (
            "o[i] = 1; barrier(CLK_GLOBAL_MEM_FENCE); o[256 + i] = o[i % 128];",
            group,
        ),
        ("if (i == 0) o[0] = 5; if (i == 128) atomic_inc(o);", group),
        ("if (l == 0) ((global char *)o)[1] = g + 1;", group),
        ("o[i] += i;", None),
        ("o[0] = 1;", None),
        (
            "o[0] = 1; barrier(CLK_GLOBAL_MEM_FENCE); o[1 + i] = o[0];",
            None,
        ),
        (
            "o[i] = 1; barrier(CLK_GLOBAL_MEM_FENCE); o[256 + i] = o[i ^ 64];",
            None,
        ),
        ("o[1 + i] = atomic_inc(o);", None),
        ("if (l % 64 == 0) ((global char *)o)[i / 64] += 1;", None),
        (
            "volatile global char *c = (global char *)o + i / 64; if (l % 64 == 0) { *c = 1; *c += 1; }",
            None,
        ),
    ];
    let kernel = |(number, (body, _)): (usize, &(&str, _))| {
        format!(
            "kernel void k{number}(global int *o) {{
                int i = get_global_id(0), l = get_local_id(0), g = get_group_id(0); {body} }}\n"
        )
    };
    let source: String = cases.iter().enumerate().map(kernel).collect();
    let launch = |number| {
        let launch = Launch::new(&[256])
            .group_size(&[128])
            .kernel(format!("k{number}"));
        launch.argument(Argument::buffer(&[0; 512]))
    };
    for mut rig in Rig::each(&Simulator::new().detect_global_races(), "", &source) {
        for (number, (body, other)) in cases.iter().enumerate() {
            match (rig.run(&launch(number)), other) {
                (Ok(_), None) => {}
                (
                    Err(RunError::Fault {
                        fault: race @ Fault::GlobalRace { .. },
                        ..
                    }),
                    Some(other),
                ) => assert_has(&race.to_string(), &["in argument 0", other]),
                (found, _) => panic!(
                    "{body} on {:?}: {:?}",
                    rig.device.subtarget().triple(),
                    found.err()
                ),
            }
        }
    }

    let reports = Mutex::new(Vec::new());
    let simulator = Simulator::new().tolerate_faults(|it| reports.lock().unwrap().push(it.clone()));
    let first = kernel((0, &cases[0]));
    for mut rig in Rig::each(&simulator, "+debug", &first) {
        rig.run(&launch(0)).unwrap();
        assert_eq!(drain(&reports), []);
    }
    for mut rig in Rig::each(&simulator.detect_global_races(), "+debug", &first) {
        assert_eq!(rig.run(&launch(0)).unwrap().buffer::<i32>(0).unwrap()[0], 1);
        assert!(matches!(
            drain(&reports)[..],
            [(128, Fault::GlobalRace { .. }, 2)]
        ));
    }
}
