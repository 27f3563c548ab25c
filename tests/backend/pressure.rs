//! Random programs with more values and arrays than their registers hold. Each work-item takes a path
//! of its own through a flow graph that is mostly irreducible.

use std::fmt::Write;

use fastrand::Rng;
use radeon_target::codegen::{Cause, Emit, OptLevel, Options, Source};
use radeon_target::emulate::{Argument, Launch};
use radeon_target::simulate::Simulator;

use crate::{DEVICES, GCN, compiler_with, subtarget};

const ITEMS: u32 = 8;
/// A work-item takes no more edges backwards than this.
const FUEL: u32 = 6;
const FACTOR: u32 = 0x9e37_79b1;

/// The operands are the numbers of variables.
#[derive(Clone, Copy, Debug)]
enum Statement {
    Mix([usize; 3]),
    Swap([usize; 2]),
    /// Adds an element to the first variable, and then overwrites it. The second chooses the array of
    /// the two, and the element.
    Exchange([usize; 2], [usize; 2]),
    /// The same with four elements at once, at a multiple of four.
    Rotate([usize; 2], usize),
}

#[derive(Debug)]
struct Program {
    variables: usize,
    /// The bytes of each array's elements, and how many it has.
    arrays: Vec<(u32, u32)>,
    /// With the two blocks to which each may go. The second is a later one.
    blocks: Vec<(Vec<Statement>, [usize; 2])>,
}

impl Program {
    fn random(random: &mut Rng, variables: usize, longest: u32) -> Program {
        let array = |_| (1 << random.u32(..3), 4 * random.u32(1..=longest / 4));
        let arrays: Vec<_> = (0..if longest > 0 { 4 } else { 0 }).map(array).collect();
        let (count, is_mixed) = (random.usize(1..8), random.bool());
        let statement = |random: &mut Rng| {
            let [a, b, c] = [(); 3].map(|()| random.usize(..variables));
            let first = random.usize(..arrays.len().max(1));
            let alike = (0..arrays.len()).filter(|&it| arrays[it].0 == arrays[first].0);
            let second = random.choice(Vec::from_iter(alike));
            match (random.u32(..12), second) {
                (0 | 1, Some(second)) if is_mixed => Statement::Exchange([a, b], [first, second]),
                (0 | 1, Some(_)) => Statement::Exchange([a, b], [first; 2]),
                (2, Some(_)) => Statement::Rotate([a, b], first),
                (3 | 4, _) => Statement::Swap([a, b]),
                _ => Statement::Mix([a, b, c]),
            }
        };
        let block = |number: usize| {
            let statements = (0..random.usize(..variables)).map(|_| statement(random));
            let statements = statements.collect();
            let later = (number + random.usize(1..=2)).min(count);
            (statements, [random.usize(..=count), later])
        };
        let blocks = (0..count).map(block).collect();
        Program {
            variables,
            arrays,
            blocks,
        }
    }

    /// The variables at the end, and then a hash of the arrays.
    fn on_host(&self, id: u32) -> Vec<u32> {
        let start = |n: u32| (id + 1).wrapping_mul(FACTOR).rotate_left(n).wrapping_add(n);
        let cut = |array: usize, value: u32| value & u32::MAX >> (32 - 8 * self.arrays[array].0);
        let mut v: Vec<_> = (0..self.variables as u32).map(start).collect();
        let filled = |it: usize| (0..self.arrays[it].1).map(|n| cut(it, start(n))).collect();
        let mut arrays: Vec<Vec<_>> = (0..self.arrays.len()).map(filled).collect();
        let (mut block, mut fuel) = (0, FUEL);
        while let Some((statements, [first, second])) = self.blocks.get(block) {
            for &statement in statements {
                match statement {
                    Statement::Mix([a, b, c]) => v[a] ^= v[b].wrapping_mul(FACTOR) >> 1 ^ v[c] >> 3,
                    Statement::Swap([a, b]) => v.swap(a, b),
                    Statement::Exchange([a, b], choices) => {
                        let array = choices[v[b] as usize & 1];
                        let element = (v[b] >> 1) % self.arrays[array].1;
                        let element = &mut arrays[array][element as usize];
                        v[a] = v[a].wrapping_add(*element);
                        *element = cut(array, v[a]);
                    }
                    Statement::Rotate([a, b], array) => {
                        let first = 4 * (v[b] % (self.arrays[array].1 / 4)) as usize;
                        arrays[array][first..first + 4].rotate_left(1);
                        v[a] = v[a].wrapping_add(arrays[array][first]);
                    }
                }
            }
            let takes_first = v[block] >> 9 & 1 != 0 && fuel > 0;
            fuel -= u32::from(takes_first);
            block = if takes_first { *first } else { *second };
        }
        let hash = |hash: u32, it: &u32| hash.wrapping_mul(31).wrapping_add(*it);
        v.push(arrays.iter().flatten().fold(0, hash));
        v
    }

    fn statement(&self, statement: Statement) -> String {
        let ty = |array: usize| type_name(self.arrays[array].0);
        match statement {
            Statement::Mix([a, b, c]) => format!("v{a} ^= v{b} * {FACTOR}u >> 1 ^ v{c} >> 3;"),
            Statement::Swap([a, b]) => format!("{{ uint t = v{a}; v{a} = v{b}; v{b} = t; }}"),
            Statement::Exchange([a, b], [even, odd]) => format!(
                "{{ {} *p = v{b} & 1 ? a{odd} + (v{b} >> 1) % {} : a{even} + (v{b} >> 1) % {}; \
                 *p = v{a} += *p; }}",
                ty(even),
                self.arrays[odd].1,
                self.arrays[even].1
            ),
            Statement::Rotate([a, b], array) => format!(
                "{{ {0}4 *p = ({0}4 *)a{array} + v{b} % {1}; *p = (*p).yzwx; v{a} += (*p).x; }}",
                ty(array),
                self.arrays[array].1 / 4
            ),
        }
    }

    fn source(&self) -> String {
        let mut text = format!(
            "#define START(n) (rotate((id + 1) * {FACTOR}u, (uint)n) + n)\n\
             #define EACH(length) _Pragma(\"nounroll\") for (uint n = 0; n < length; n++)\n\
             kernel void k(global uint *out) {{\n\
             uint id = get_global_id(0), fuel = {FUEL}, hash = 0;\n"
        );
        let mut line = |line: String| writeln!(text, "{line}").unwrap();
        (0..self.variables).for_each(|n| line(format!("uint v{n} = START({n});")));
        for (n, &(bytes, length)) in self.arrays.iter().enumerate() {
            let ty = type_name(bytes);
            line(format!(
                "{ty} a{n}[{length}] __attribute__((aligned(4 * {bytes})));"
            ));
            line(format!("EACH({length}) a{n}[n] = START(n);"));
        }
        for (n, (statements, [first, second])) in self.blocks.iter().enumerate() {
            line(format!("block{n}:"));
            statements.iter().for_each(|&it| line(self.statement(it)));
            line(format!(
                "if (v{n} >> 9 & 1 && fuel) {{ fuel--; goto block{first}; }}"
            ));
            line(format!("goto block{second};"));
        }
        line(format!(
            "block{}: out += id * {};",
            self.blocks.len(),
            self.variables + 1
        ));
        (0..self.variables).for_each(|n| line(format!("out[{n}] = v{n};")));
        for (n, (_, length)) in self.arrays.iter().enumerate() {
            line(format!("EACH({length}) hash = hash * 31 + a{n}[n];"));
        }
        line(format!("out[{}] = hash; }}", self.variables));
        text
    }
}

fn type_name(bytes: u32) -> &'static str {
    ["uchar", "ushort", "uint"][bytes.ilog2() as usize]
}

/// Returns whether the code uses scratch memory.
fn check(seed: u64, registers: u32, variables: usize, longest: u32) -> bool {
    check_on(
        DEVICES[seed as usize % 3],
        seed,
        registers,
        variables,
        longest,
    )
}

fn check_on(device: &str, seed: u64, registers: u32, variables: usize, longest: u32) -> bool {
    let program = Program::random(&mut Rng::with_seed(seed), variables, longest);
    let (text, target) = (program.source(), subtarget(device));
    let level = [OptLevel::O0, OptLevel::O2][seed as usize % 2];
    let compiler = compiler_with(Options::new().opt_level(level).max_registers(registers));
    let output = compiler.compile(&Source::memory("test.cl", &*text), &target, Emit::Object);
    let object = output
        .unwrap_or_else(|it| panic!("seed {seed}, {device}, {registers} registers: {it}\n{text}"))
        .describe()
        .unwrap();
    let expected: Vec<_> = (0..ITEMS).flat_map(|id| program.on_host(id)).collect();
    let launch = Launch::new(&[ITEMS]).argument(Argument::buffer(&vec![0u32; expected.len()]));
    let outputs = Simulator::new().run_object(&object, &target, &launch);
    let outputs = outputs.unwrap_or_else(|it| panic!("seed {seed}: {it}\n{text}"));
    assert_eq!(outputs.buffer(0), Some(expected), "seed {seed}:\n{text}");
    object.kernels()[0].scratch() > 0
}

#[test]
fn spilled_values_are_the_hosts() {
    assert!((0..12).all(|seed| check(seed, 6, 40, 0)));
}

#[test]
fn spills_and_arrays_are_right_on_gcn() {
    for (seed, longest) in (0..16).zip([0, 0, 0, 0, 200, 1600].into_iter().cycle()) {
        assert!(check_on(GCN[seed as usize / 8], seed, 16, 60, longest));
    }
}

/// Its arrays become vectors, and many indices are invariant in a loop. Each gives a mask for each element.
#[test]
fn masks_for_variable_indices_do_not_fill_the_registers_on_gcn() {
    assert!(check_on("bonaire", 107, 54, 282, 100));
}

#[test]
fn more_booleans_than_the_lanes_of_all_registers_hold_are_right_on_gcn() {
    let (count, items) = (700, 70);
    let tests = (0..count).map(|n| format!("bool b{n} = *p > {n}u;"));
    let uses = (0..count).map(|n| format!("*p = b{n} ? 3 : 5; p[128] = p[128] * 7 + *p + {n};"));
    let body = String::from_iter(tests.chain(uses));
    let text =
        format!("kernel void k(volatile global uint *p) {{ p += get_global_id(0); {body} }}");
    let input = Vec::from_iter((0..256).map(|n| 11 * n));
    let launch = Launch::new(&[items]).argument(Argument::buffer(&input));
    let (compiler, target) = (
        compiler_with(Options::new().max_registers(16)),
        subtarget("tahiti"),
    );
    let output = compiler.compile(&Source::memory("k.cl", text), &target, Emit::Object);
    let object = output.unwrap().describe().unwrap();
    let outputs = Simulator::new().run_object(&object, &target, &launch);
    let found: Vec<u32> = outputs.unwrap().buffer(0).unwrap();
    for item in 0..items as usize {
        let step = |sum: u32, n| {
            sum.wrapping_mul(7)
                .wrapping_add(n + if input[item] > n { 3 } else { 5 })
        };
        assert_eq!(found[128 + item], (0..count).fold(input[128 + item], step));
    }
}

#[test]
fn arrays_in_scratch_memory_match_the_host() {
    assert!((0..6).all(|seed| check(seed, 8, 30, 200)));
}

#[test]
fn arrays_that_fill_all_channels_of_the_registers_are_the_hosts() {
    assert!(!(0..6).any(|seed| check(seed, 100, 10, 88)));
}

#[test]
fn a_cap_that_leaves_no_room_to_compute_is_refused() {
    let source = Source::memory(
        "test.cl",
        "kernel void k(global int4 *p) { p[get_global_id(0)] *= p[1]; }",
    );
    let compiler = compiler_with(Options::new().max_registers(1));
    let error = compiler.check(&source, &subtarget("cypress")).unwrap_err();
    assert!(error.causes().eq([Cause::Registers]), "{error}");
}

#[test]
#[ignore = "takes minutes"]
fn many_more_are_the_hosts() {
    for seed in 100..300 {
        let mut random = Rng::with_seed(!seed);
        let longest = random.choice([0, 0, 16, 100, 400, 1600]).unwrap();
        check(seed, random.u32(5..24), random.usize(8..90), longest);
        let device = random.choice(GCN).unwrap();
        check_on(
            device,
            seed,
            random.u32(16..64),
            random.usize(8..300),
            longest,
        );
    }
}
