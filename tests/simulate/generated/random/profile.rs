//! What a seed's kernel is made of.
//!
//! This is swarm testing (Groce and others, ISSTA 2012): each kernel leaves most features out, so that
//! the rest meet often. Small kernels find more faults for their time, and are easier to reduce.

use fastrand::Rng;

use crate::generated::syntax::{Grid, Operator};

/// A kind of code that a kernel concentrates on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Narrow and vector variables through `switch`, `goto` and loops.
    Branches,
    UniformAfterLoop,
    SearchLoop,
    /// A constant of 64 bits that a loop starts with.
    LoopConstant,
    GuardedIndex,
    /// A lane of a vector, by a variable index.
    LaneIndex,
    NegativeOffset,
    /// Null and ordered comparisons of pointers.
    Pointers,
    /// One buffer for two parameters.
    Overlap,
    StructCopy,
    StructArgument,
    Carry,
    Division,
    /// Bit counts, `abs` and saturation at the ends of a type's range.
    IntegerEdges,
    /// Signed zeros, infinities, NaNs and conversions.
    FloatEdges,
    /// Atomics, and values that cross a barrier.
    Sharing,
    /// A large kernel with calls, aggregates and deep expressions, and a little of the other kinds.
    General,
}

/// With how often each is chosen.
pub const KINDS: [(Kind, usize); 17] = [
    (Kind::Branches, 28),
    (Kind::UniformAfterLoop, 8),
    (Kind::SearchLoop, 5),
    (Kind::LoopConstant, 3),
    (Kind::GuardedIndex, 5),
    (Kind::LaneIndex, 3),
    (Kind::NegativeOffset, 4),
    (Kind::Pointers, 5),
    (Kind::Overlap, 4),
    (Kind::StructCopy, 4),
    (Kind::StructArgument, 4),
    (Kind::Carry, 5),
    (Kind::Division, 4),
    (Kind::IntegerEdges, 4),
    (Kind::FloatEdges, 8),
    (Kind::Sharing, 3),
    (Kind::General, 3),
];

/// The floating-point type that a kernel may use beside `float`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    Single,
    Double,
    Half,
}

#[derive(Clone, Debug)]
pub struct Profile {
    /// Most have one.
    pub kinds: Vec<Kind>,
    pub precision: Precision,
    pub grid: Grid,
    /// What variables are picked from.
    pub widths: Vec<u32>,
    pub lanes: Vec<usize>,
    pub operators: Vec<Operator>,
    /// How deep statements nest.
    pub nesting: u32,
    pub has_switches: bool,
    pub has_loops: bool,
    pub has_gotos: bool,
    /// Whether a `goto` may enter a block, which can make the control flow irreducible.
    pub jumps_in: bool,
    pub has_restrict: bool,
}

/// About half of `all`, and never none.
fn some_of<T: Copy>(rng: &mut Rng, all: &[T]) -> Vec<T> {
    let kept = rng.usize(..all.len());
    let some = all
        .iter()
        .enumerate()
        .filter(|&(index, _)| index == kept || rng.bool());
    some.map(|(_, &it)| it).collect()
}

fn kinds(rng: &mut Rng) -> Vec<Kind> {
    let weighted = Vec::from_iter(KINDS.iter().flat_map(|&(kind, weight)| vec![kind; weight]));
    let mut kinds = vec![weighted[rng.usize(..weighted.len())]];
    while rng.u8(..5) == 0 {
        kinds.extend(rng.choice(&weighted).filter(|&&it| it != Kind::General));
    }
    kinds.sort();
    kinds.dedup();
    kinds
}

impl Profile {
    pub fn new(rng: &mut Rng) -> Profile {
        use Operator::*;
        let kinds = kinds(rng);
        let has = |kind| kinds.contains(&kind);
        let is_general = has(Kind::General);
        let has_floats = is_general || has(Kind::FloatEdges);
        let precision = match rng.u8(..4) {
            _ if has(Kind::LoopConstant) => Precision::Double,
            0 if has_floats => Precision::Double,
            1 if is_general => Precision::Half,
            _ => Precision::Single,
        };
        // 80 is more than a wave, and no multiple of one.
        let (group_size, groups) = match rng.u8(..4) {
            _ if has(Kind::StructCopy) => (9, 2),
            1.. if !is_general => (80, 1),
            _ => (80, 2),
        };
        let plain = [
            Add, Add, Subtract, Multiply, And, Or, Xor, Xor, ShiftLeft, ShiftRight,
        ];
        let other = [
            Min,
            Max,
            Rotate,
            AddSaturating,
            SubtractSaturating,
            HalfSum,
            MultiplyHigh,
            Divide,
            Remainder,
        ];
        let (widths, lanes, operators) = match is_general {
            true => (
                vec![8, 16, 32, 32, 64],
                vec![1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 4, 4, 8, 16],
                [&plain[..], &other].concat(),
            ),
            false => (
                [some_of(rng, &[8, 8, 16, 64]), vec![32]].concat(),
                [some_of(rng, &[1, 1, 2, 2, 3, 4]), vec![1, 1]].concat(),
                some_of(rng, &plain),
            ),
        };
        Profile {
            precision,
            grid: Grid { group_size, groups },
            widths,
            lanes,
            operators,
            nesting: match is_general {
                true => 3,
                false if has(Kind::Branches) => rng.u32(2..4),
                false => rng.u32(..3) / 2,
            },
            has_switches: rng.u8(..4) > 0,
            has_loops: rng.u8(..4) > 0,
            has_gotos: rng.bool(),
            jumps_in: rng.u8(..4) == 0,
            has_restrict: rng.u8(..4) == 0,
            kinds,
        }
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.kinds.contains(&kind)
    }
}
