//! The library's command stream for a launch, beside the one that Mesa submits for it.

use std::collections::{BTreeMap, BTreeSet};

use radeon_target::Chip;
use radeon_target::abi::{LaunchValue, NdRange};
use radeon_target::card::CapturedLaunch;
use radeon_target::emulate::{self, Argument};
use radeon_target::stream::StreamBuilder;
use test_support::pm4::{self, Packet};

use crate::launch::Launch;
use crate::rig::{HostArgument, Mesa, Script};
use crate::submission::Dispatch;
use crate::{binary, cl, options};

/// A register's address, and whether it is of the compute context.
type Register = (u32, bool);

/// Each register that may differ, with the reason. docs/streams.md has the same list.
const DIFFERENCES: [(&[u32], &str); 5] = [
    (
        &[0x28c78],
        "Mesa gives the RAT's size in bytes, four times too large",
    ),
    (
        &[0x28c7c, 0x28c80, 0x28c84, 0x28c88],
        "Clover leaves the RAT's masks at stale addresses",
    ),
    (
        &[0x2823c, 0x28808],
        "Clover inherits the colour buffer's mode and mask",
    ),
    (&[0x28830], "Clover leaves the ring's item size stale"),
    (
        &[0x28b5c, 0x28b60, 0x28b64, 0x28b68],
        "tessellation, which Mesa itself leaves out on caicos and Cayman",
    ),
];

/// The state in which the kernel starts.
fn registers(packets: &[Packet]) -> BTreeMap<Register, u32> {
    let before = packets
        .iter()
        .take_while(|it| it.opcode != pm4::DISPATCH_DIRECT);
    let writes = before.flat_map(|it| {
        it.writes()
            .into_iter()
            .map(|(at, value)| ((at, it.is_compute), value))
    });
    writes.collect()
}

/// The dispatch and all that follows it.
fn ending(packets: &[Packet]) -> Vec<(u32, bool, &[u32])> {
    let from = packets
        .iter()
        .skip_while(|it| it.opcode != pm4::DISPATCH_DIRECT);
    from.map(|it| (it.opcode, it.is_compute, &it.body[..]))
        .collect()
}

/// The launch in numbers, but for the sizes of its buffers.
fn builder(chip: Chip, launch: &Launch) -> StreamBuilder {
    let local = |it: &HostArgument| {
        if let HostArgument::Local(bytes) = it {
            *bytes
        } else {
            0
        }
    };
    let kernel = launch.kernel;
    StreamBuilder::new(chip, launch.range)
        .registers(kernel.registers())
        .stack_entries(kernel.stack_entries().unwrap())
        .local_memory(kernel.local_memory() + launch.arguments.iter().map(local).sum::<u32>())
}

/// What a card gets is that builder's stream, for the loader's own sizes.
fn assert_the_loader_agrees(chip: Chip, launch: &Launch) {
    let [global, group] =
        [LaunchValue::GlobalSize, LaunchValue::LocalSize].map(|it| launch.range.get(it));
    let arguments = launch.arguments.iter().cloned().map(|it| match it {
        HostArgument::Buffer(bytes) => Argument::bytes(bytes),
        HostArgument::Local(bytes) => Argument::local(bytes.into()),
        other => unimplemented!("{other:?}"),
    });
    let ours = emulate::Launch::new(&global)
        .group_size(&group)
        .kernel(launch.kernel.name());
    let ours = arguments.fold(ours, emulate::Launch::argument);
    let captured = CapturedLaunch::new(launch.object, &chip.into(), &ours).unwrap();
    let [code, arguments, pool] = [0, 1, 2].map(|it| captured.stream().buffers()[it].1);
    let builder = builder(chip, launch).code(code, launch.kernel.entry_offset());
    assert_eq!(
        *captured.stream(),
        builder
            .arguments(arguments)
            .global_pool(pool)
            .build()
            .unwrap()
    );
}

/// Returns the addresses of the registers that differ.
fn compare(mesa: Mesa, launch: &Launch, submitted: &Dispatch) -> BTreeSet<u32> {
    let [arguments, pool, code] = [0, 1, 2].map(|it| submitted.fetch_buffers[&it].size.into());
    let builder = builder(mesa.chip, launch).code(code, launch.kernel.entry_offset());
    let ours = builder
        .arguments(arguments)
        .global_pool(pool)
        .build()
        .unwrap();
    let [ours, theirs] = [ours.words(), &submitted.words].map(pm4::packets);
    // Mesa 22.3 lacks Cayman's CLEAR_STATE.
    let lacks = |opcode| opcode == pm4::CLEAR_STATE && mesa.version == "22.3";
    let expected = Vec::from_iter(ending(&ours).into_iter().filter(|it| !lacks(it.0)));
    assert_eq!(expected, ending(&theirs), "{mesa}");

    let [ours, theirs] = [ours, theirs].map(|it| registers(&it));
    assert!(theirs.len() > 200);
    let all = ours.keys().chain(theirs.keys());
    let differing = BTreeSet::from_iter(all.filter(|it| ours.get(it) != theirs.get(it)));
    let unexplained = differing
        .iter()
        .filter(|it| DIFFERENCES.iter().all(|known| !known.0.contains(&it.0)));
    let unexplained = Vec::from_iter(unexplained.map(|it| (it, ours.get(it), theirs.get(it))));
    assert!(
        unexplained.is_empty(),
        "{mesa}: register, ours, Mesa's: {unexplained:x?}"
    );
    assert_eq!(
        [ours[&(0x28c78, true)], theirs[&(0x28c78, true)]],
        [pool as u32 / 4 - 1, pool as u32]
    );
    println!(
        "{mesa}: {} registers, of which {} differ",
        ours.len(),
        differing.len()
    );
    differing.into_iter().map(|it| it.0).collect()
}

/// The second kernel has at least the first one's registers and stack, which Mesa takes as a floor.
const KERNELS: &str = "
    kernel void first(global int *o) { *o = 1; }
    constant int table[] = {5, 7, 11, 13};
    kernel void second(global int *restrict o, global const int *restrict in, local int *shared) {
        local int own[100];
        int id = get_local_id(0), sum = 0;
        own[id] = shared[id % 5] = in[id];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < in[0]; i++) if (own[i]) sum += table[shared[i] & 3];
        o[id] = sum;
    }";

#[test]
fn every_register_is_mesas_or_has_a_reason() {
    let mut differing = BTreeSet::new();
    for chip in Chip::all().filter(|it| it.has_command_stream()) {
        let object = binary(&cl(KERNELS), chip.name(), options());
        let is_main = ["cedar", "cypress", "barts", "cayman"].contains(&chip.name());
        let ranges = [
            NdRange::new(&[1024], &[256]),
            NdRange::new(&[10, 21, 6], &[5, 7, 2]),
        ];
        for (kernel, range) in object.kernels().iter().zip(ranges) {
            let launch = Launch {
                range: range.unwrap(),
                ..Launch::plain(&object, kernel)
            };
            assert_the_loader_agrees(chip, &launch);
            let mut script = Script::new();
            script.build("binary", &object.to_clover().unwrap());
            script.launch(kernel.name(), &launch.arguments, &launch.range);
            for mesa in Mesa::each(chip).into_iter().skip(usize::from(!is_main)) {
                let mut dispatches = 0;
                script.run(mesa, |submitted, _| {
                    differing.extend(compare(mesa, &launch, submitted));
                    dispatches += 1;
                });
                assert_eq!(dispatches, 1);
            }
        }
    }
    let listed = DIFFERENCES.iter().flat_map(|it| it.0).copied();
    assert_eq!(
        differing,
        listed.collect(),
        "a stated difference no longer exists"
    );
}
