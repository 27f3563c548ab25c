//! What work-items do together.

use crate::generated::random::Generator;
use crate::generated::syntax::*;

impl Generator {
    pub(in crate::generated::random) fn atomic(&mut self) -> Statement {
        if !self
            .parameters
            .iter()
            .any(|it| matches!(it.passed, Passed::Counters))
        {
            self.parameter("global uint *counters".into(), Passed::Counters);
        }
        let (is_local, counter) = (self.rng.bool(), self.rng.usize(..COUNTERS));
        let atomic = |value| Statement::Atomic {
            is_local,
            counter,
            value,
        };
        let first = atomic(self.expression(Type::UINT, 1));
        if !self.one_in(4) {
            return first;
        }
        // One that changes nothing must stay atomic beside one that does.
        let identity = if matches!(ATOMICS[counter], Operator::And | Operator::Min) {
            -1
        } else {
            0
        };
        Statement::Block(vec![first, atomic(Type::UINT.constant(identity))])
    }

    pub(in crate::generated::random) fn exchange(&mut self) -> Statement {
        let variable = self.writable();
        let ty = variable.ty;
        // The widest would not fit in local memory beside the other arrays.
        let variable = if ty.size() > 64 {
            variable.lane(0)
        } else {
            variable
        };
        Statement::Exchange {
            array: self.local_array(variable.ty, variable.ty.size(), 1),
            offer: self.varying(variable.ty, 1),
            source: self.index(self.profile.grid.group_size, 1),
            result: self.place(&variable, 1),
        }
    }
}
