//! Fuzzing of arbitrary flow graphs: a row of blocks, each of which may `goto` any other.
//!
//! Flags and a uniform value live across the jumps, since GCN keeps both in scalar registers that all
//! lanes share. The kernel fuzzer's code is mostly structured, and seldom has these shapes.

use std::fmt::{self, Display};
use std::ops::Range;

use fastrand::Rng;

use crate::support::{assert_has, command, directory};

const ITEMS: u32 = 16;
const FLAGS: usize = 3;

/// A kernel that runs more blocks than this in one work-item is dropped.
const MOST_STEPS: usize = 600;

/// A work-item's variables, by their names in the kernel.
struct State {
    /// Differs between work-items.
    x: u32,
    /// Differs only between work-items that took different paths.
    u: u32,
    /// The kernel's argument.
    s: u32,
    f: [bool; FLAGS],
    out: u32,
}

#[derive(Clone, Copy)]
enum Condition {
    Bits(u32),
    Above(u32),
    UniformBits(u32),
    Argument(u32),
    Flag(usize),
    FlagsDiffer(usize),
}

impl Condition {
    fn random(rng: &mut Rng) -> Condition {
        match rng.u8(..10) {
            0..4 => Condition::divergent(rng),
            4..6 => Condition::Flag(rng.usize(..FLAGS)),
            6 => Condition::FlagsDiffer(rng.usize(1..FLAGS)),
            7 => Condition::Argument(rng.u32(..4)),
            8 => Condition::UniformBits(rng.u32(1..4)),
            _ => Condition::Above(rng.u32(..)),
        }
    }

    fn divergent(rng: &mut Rng) -> Condition {
        Condition::Bits(rng.u32(1..4) << rng.u32(12..24))
    }

    fn holds(self, state: &State) -> bool {
        match self {
            Condition::Bits(mask) => state.x & mask != 0,
            Condition::Above(bound) => state.x > bound,
            Condition::UniformBits(mask) => state.u & mask != 0,
            Condition::Argument(value) => state.s == value,
            Condition::Flag(flag) => state.f[flag],
            Condition::FlagsDiffer(flag) => state.f[0] != state.f[flag],
        }
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Condition::Bits(mask) => write!(f, "(x & {mask}u) != 0"),
            Condition::Above(bound) => write!(f, "x > {bound}u"),
            Condition::UniformBits(mask) => write!(f, "(u & {mask}u) != 0"),
            Condition::Argument(value) => write!(f, "s == {value}"),
            Condition::Flag(flag) => write!(f, "f{flag}"),
            Condition::FlagsDiffer(flag) => write!(f, "f0 != f{flag}"),
        }
    }
}

#[derive(Clone, Copy)]
enum Statement {
    Advance,
    AdvanceUniform(u32),
    ResetUniform(u32),
    UseUniform,
    SetFlag(usize, Condition),
    /// The volatile read keeps this a branch, so that the flag gets a phi.
    SetFlagIf(usize, Condition),
    Count(Condition),
}

impl Statement {
    fn random(rng: &mut Rng) -> Statement {
        let (flag, condition) = (rng.usize(..FLAGS), Condition::random(rng));
        match rng.u8(..20) {
            0..5 => Statement::Advance,
            5..9 => Statement::SetFlag(flag, condition),
            9..12 => Statement::Count(condition),
            12..14 => Statement::AdvanceUniform(rng.u32(..100)),
            14 => Statement::ResetUniform(rng.u32(..100)),
            15..17 => Statement::UseUniform,
            _ => Statement::SetFlagIf(flag, condition),
        }
    }

    fn run(self, state: &mut State) {
        let step = |value: u32, factor, term| value.wrapping_mul(factor).wrapping_add(term);
        match self {
            Statement::Advance => state.x = step(state.x, 1_664_525, 1_013_904_223),
            Statement::AdvanceUniform(term) => state.u = step(state.u, 3, term),
            Statement::ResetUniform(term) => state.u = state.s + term,
            Statement::UseUniform => state.out = step(state.out, 3, state.u),
            Statement::SetFlag(flag, value) => state.f[flag] = value.holds(state),
            Statement::SetFlagIf(flag, guard) if guard.holds(state) => {
                state.f[flag] = state.out & 1 != 0;
            }
            Statement::SetFlagIf(..) => {}
            Statement::Count(which) => {
                state.out = step(state.out, 1, if which.holds(state) { 21 } else { 7 });
            }
        }
    }
}

impl Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Statement::Advance => write!(f, "x = x * 1664525 + 1013904223;"),
            Statement::AdvanceUniform(term) => write!(f, "u = u * 3 + {term};"),
            Statement::ResetUniform(term) => write!(f, "u = s + {term};"),
            Statement::UseUniform => write!(f, "out[id] = out[id] * 3 + u;"),
            Statement::SetFlag(flag, value) => write!(f, "f{flag} = {value};"),
            Statement::SetFlagIf(flag, guard) => write!(f, "if ({guard}) f{flag} = out[id] & 1;"),
            Statement::Count(which) => write!(f, "out[id] += {which} ? 21 : 7;"),
        }
    }
}

/// Its statements, and then `if (condition) goto target`.
struct Block {
    statements: Vec<Statement>,
    condition: Condition,
    target: usize,
}

impl Block {
    fn random(rng: &mut Rng, index: usize, count: usize) -> Block {
        let last_target = if rng.bool() { count } else { index.max(1) };
        let mut block = Block {
            statements: Vec::from_iter((0..rng.u8(1..4)).map(|_| Statement::random(rng))),
            condition: Condition::random(rng),
            target: rng.usize(1..=last_target),
        };
        if index == 0 {
            // A jump from here enters the loops in their middle.
            block.target = rng.usize(1..count);
            block.condition = Condition::Argument(rng.u32(..2));
        } else if block.target <= index && rng.u8(..4) > 0 {
            // Most loops must end.
            block.statements.push(Statement::Advance);
            block.condition = Condition::divergent(rng);
        }
        block
    }
}

struct Kernel {
    seed: u64,
    argument: u32,
    blocks: Vec<Block>,
}

impl Kernel {
    fn new(seed: u64, most_blocks: usize) -> Kernel {
        let rng = &mut Rng::with_seed(seed);
        let count = rng.usize(3..=most_blocks);
        Kernel {
            seed,
            argument: rng.u32(..2),
            blocks: Vec::from_iter((0..count).map(|index| Block::random(rng, index, count))),
        }
    }

    fn result(&self, id: u32) -> Option<String> {
        let mut state = State {
            x: id.wrapping_mul(2_654_435_761),
            u: self.argument,
            s: self.argument,
            f: [false, true, id & 1 != 0],
            out: 0,
        };
        let mut next = 0;
        for _ in 0..MOST_STEPS {
            let Some(block) = self.blocks.get(next) else {
                return Some(state.out.to_string());
            };
            block.statements.iter().for_each(|it| it.run(&mut state));
            let jumps = block.condition.holds(&state);
            next = if jumps { block.target } else { next + 1 };
        }
        None
    }

    /// Its section of a test file.
    fn test(&self) -> Option<String> {
        let results: Option<Vec<_>> = (0..ITEMS).map(|id| self.result(id)).collect();
        let (seed, argument, results) = (self.seed, self.argument, results?.join(" "));
        Some(format!(
            "[test]\nname: seed {seed}\nkernel_name: k{seed}\nglobal_size: {ITEMS} 0 0\n\
             local_size: {ITEMS} 0 0\narg_in: 0 buffer uint[{ITEMS}] repeat 0\n\
             arg_out: 0 buffer uint[{ITEMS}] {results}\narg_in: 1 uint {argument}\n"
        ))
    }
}

impl Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seed = self.seed;
        writeln!(
            f,
            "kernel void k{seed}(volatile global uint *out, uint s) {{"
        )?;
        writeln!(
            f,
            "uint id = get_global_id(0), x = id * 2654435761u, u = s;"
        )?;
        writeln!(f, "bool f0 = false, f1 = true, f2 = id & 1;")?;
        for (index, block) in self.blocks.iter().enumerate() {
            write!(f, "b{index}:")?;
            for statement in &block.statements {
                write!(f, " {statement}")?;
            }
            writeln!(f, " if ({}) goto b{};", block.condition, block.target)?;
        }
        writeln!(f, "b{}:; }}", self.blocks.len())
    }
}

fn assert_all_pass(seeds: Range<u64>, most_blocks: usize, devices: &[&str], flags: &str) {
    let cases = seeds.map(|seed| Kernel::new(seed, most_blocks));
    let (tests, kernels): (Vec<_>, String) = cases
        .filter_map(|kernel| Some((kernel.test()?, kernel.to_string())))
        .unzip();
    let file = format!("/*!\n[config]\n{}!*/\n{kernels}", tests.concat());
    let arguments = format!("test k.cl {flags} -d {}", devices.join(":"));
    let output = command(directory(&[("k.cl", &file)]).path(), &arguments, 0);
    let runs = tests.len() * devices.len();
    assert_has(&output, &[&format!("{runs} passed, 0 failed, 0 skipped")]);
}

#[test]
fn a_sample_is_right() {
    assert_all_pass(0..200, 8, &["cypress", "tahiti"], "-O2");
    assert_all_pass(200..240, 40, &["bonaire"], "-O0");
}

#[test]
fn a_sample_is_right_with_llvms_back_end() {
    assert_all_pass(0..200, 8, &["tahiti"], "-O2 --backend llvm");
}

#[test]
#[ignore = "takes minutes"]
fn thousands_are_right() {
    for first in (0..4000).step_by(200) {
        for level in ["-O0", "-O2"] {
            let devices = ["cypress", "cayman", "tahiti", "bonaire"];
            assert_all_pass(first..first + 200, 8, &devices, level);
            assert_all_pass(first..first + 50, 40, &devices, level);
        }
    }
}
