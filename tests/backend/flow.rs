//! Random flow graphs, most of them irreducible, in which each work-item takes a path of its own.

use std::fmt::Write;

use radeon_target::emulate::{Argument, Launch};

use crate::{DEVICES, GCN, ir_for, run};

const ITEMS: u32 = 64;
/// A work-item takes no more edges backwards than this.
const FUEL: u32 = 12;

/// For each block, the two to which it may go, the second of which is a later one. The block after
/// the last is the exit.
struct Graph(Vec<[usize; 2]>);

impl Graph {
    fn random(seed: u64) -> Graph {
        let mut random = fastrand::Rng::with_seed(seed);
        let count = random.usize(2..if seed.is_multiple_of(8) { 60 } else { 14 });
        let block = |number: usize| {
            let first = if random.bool() { 0 } else { number + 1 };
            let near = (number + random.usize(1..=2)).min(count);
            [random.usize(first..=count), near]
        };
        Graph((0..count).map(block).collect())
    }

    /// Each block hashes its number into one of three words, and rotates them.
    fn on_host(&self, id: u32) -> u32 {
        let (mut block, mut fuel, [mut a, mut b, mut c]) = (0, FUEL, [id, 1, 2]);
        while let Some(&[first, second]) = self.0.get(block) {
            let hash = (a ^ b ^ block as u32).wrapping_mul(0x9e37_79b1);
            let takes_first = hash >> 31 != 0 && fuel > 0;
            fuel -= u32::from(takes_first && first <= block);
            [a, b, c] = if takes_first {
                [hash, c, b]
            } else {
                [b, c, hash]
            };
            block = if takes_first { first } else { second };
        }
        a ^ b.wrapping_add(c) ^ fuel
    }

    /// The optimiser makes phis of the slots.
    fn kernel(&self, name: &str) -> String {
        let store = |values: [&str; 4]| -> String {
            let lines = values.iter().zip(["a", "b", "c", "fuel"]);
            (lines.map(|(value, slot)| format!("store i32 {value}, ptr addrspace(5) %{slot}\n")))
                .collect()
        };
        let for_slots = |line: &dyn Fn(&str) -> String| ["a", "b", "c", "fuel"].map(line).concat();
        let load = |n| for_slots(&|it| format!("%{it}{n} = load i32, ptr addrspace(5) %{it}\n"));
        let mut text = format!(
            "define amdgpu_kernel void @{name}(ptr addrspace(1) %out) {{\n{}\
             %id = call i32 @llvm.r600.read.tidig.x()\n{}br label %block0\n",
            for_slots(&|it| format!("%{it} = alloca i32, addrspace(5)\n")),
            store(["%id", "1", "2", &FUEL.to_string()]),
        );
        for (n, &[first, second]) in self.0.iter().enumerate() {
            let [hash, b, c, fuel, less] =
                ["hash", "b", "c", "fuel", "less"].map(|it| format!("%{it}{n}"));
            write!(
                text,
                "block{n}:\n{}%x{n} = xor i32 %a{n}, {b}\n%y{n} = xor i32 %x{n}, {n}\n\
                 {hash} = mul i32 %y{n}, -1640531535\n%high{n} = icmp slt i32 {hash}, 0\n\
                 %may{n} = icmp ne i32 {fuel}, 0\n%takes{n} = and i1 %high{n}, %may{n}\n\
                 {less} = sub i32 {fuel}, {}\nbr i1 %takes{n}, label %first{n}, label %second{n}\n\
                 first{n}:\n{}br label %block{first}\nsecond{n}:\n{}br label %block{second}\n",
                load(n),
                u32::from(first <= n),
                store([&hash, &c, &b, &less]),
                store([&b, &c, &hash, &fuel]),
            )
            .unwrap();
        }
        let n = self.0.len();
        format!(
            "{text}block{n}:\n{}%sum = add i32 %b{n}, %c{n}\n%mixed = xor i32 %a{n}, %sum\n\
             %result = xor i32 %mixed, %fuel{n}\n\
             %to = getelementptr i32, ptr addrspace(1) %out, i32 %id\n\
             store i32 %result, ptr addrspace(1) %to\nret void\n}}\n",
            load(n)
        )
    }
}

fn check(graphs: &[Graph], device: &str) {
    let kernels = (0..).zip(graphs).map(|(n, it)| it.kernel(&format!("k{n}")));
    let text = kernels.collect::<String>() + "declare i32 @llvm.r600.read.tidig.x()\n";
    let launch = |n| {
        let launch = Launch::new(&[ITEMS]).group_size(&[ITEMS]);
        (launch.kernel(format!("k{n}"))).argument(Argument::buffer(&[0u32; ITEMS as usize]))
    };
    let outputs = run(
        &ir_for(device, &text),
        device,
        (0..graphs.len()).map(launch).collect(),
    );
    for (graph, output) in graphs.iter().zip(outputs) {
        let expected = (0..ITEMS).map(|id| graph.on_host(id)).collect();
        assert_eq!(output.buffer(0), Some(expected), "{device}: {:?}", graph.0);
    }
}

#[test]
fn any_flow_graph_runs_as_on_the_host() {
    for (first, device) in (0..).step_by(40).zip(DEVICES.into_iter().chain(GCN)) {
        check(
            &Vec::from_iter((first..first + 40).map(Graph::random)),
            device,
        );
    }
}

#[test]
fn nesting_of_any_depth_fits_the_stack() {
    let count = 80;
    let exits = (0..count).map(|n| [count, n + 1]);
    let branches = (0..count).map(|n| [if n < count / 2 { count - n } else { n + 1 }, n + 1]);
    let loops = (0..count).map(|n| [if n < count / 2 { n + 2 } else { count - 1 - n }, n + 1]);
    let graphs = [exits.collect(), branches.collect(), loops.collect()];
    check(&graphs.map(Graph), "cedar");
}
