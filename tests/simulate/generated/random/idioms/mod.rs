//! Shapes of code that compilers match, and have got wrong, with their details left to chance.
//!
//! An idiom has no label and no jump out of it, so it can stand anywhere in a kernel. Each file has
//! those of one theme.

mod floats;
mod indices;
mod integers;
mod loops;
mod pointers;
mod sharing;
mod structs;

use super::{Generator, Kind};
use crate::generated::syntax::Statement;

impl Generator {
    pub(super) fn idiom(&mut self, kind: Kind) -> Vec<Statement> {
        match kind {
            Kind::UniformAfterLoop => self.uniform_after_loop(),
            Kind::SearchLoop => self.search_loop(),
            Kind::LoopConstant => self.loop_constant(),
            Kind::GuardedIndex => self.guarded_index(),
            Kind::LaneIndex => self.lane_index(),
            Kind::NegativeOffset => self.negative_offset(),
            Kind::Pointers => self.pointer_comparison(),
            Kind::Overlap => self.overlap(),
            Kind::StructCopy => self.struct_copy(),
            Kind::StructArgument => self.struct_argument(),
            Kind::Carry => self.carry_chain(),
            Kind::Division => self.division(),
            Kind::IntegerEdges => self.integer_edge(),
            Kind::FloatEdges => self.float_edge(),
            Kind::Sharing => (0..self.rng.usize(1..4)).map(|_| self.atomic()).collect(),
            Kind::Branches | Kind::General => unreachable!("{kind:?} is made of any statements"),
        }
    }
}
