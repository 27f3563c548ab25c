//! The checker is only worth its time if it finds wrong allocations.

use super::{Allocation, Demands, allocate, checker};
use crate::back::gcn::chip::ChipInfo;
use crate::back::gcn::machine::{Inst, MachineIr, MachineOp, Reserved};
use crate::back::gcn::registers::Bank;
use crate::back::ir::linear::LoopNest;
use crate::back::ir::{Block, BlockData, Edge, Operand, VReg};
use crate::isa::generated::gcn_forms::Op;

/// An `if` and its `else`. The first value is defined before them and read in the `else`, and the second
/// lives only in the `if`. The third lives through both.
fn diamond(bank: Bank) -> (MachineIr, Allocation, [VReg; 3]) {
    let mut function = MachineIr::default();
    function.frame.info.is_kernel = true;
    Reserved::all().for_each(|_| _ = function.new_vreg(Bank::Scalar));
    let values @ [early, inner, long] = [(); 3].map(|()| function.new_vreg(bank));
    let op = MachineOp::Ordered(Op::SNop, 0).into();
    let define = |it| Inst::new(op, &[], &[it]);
    let read = |it| Inst::new(op, &[Operand::VReg(it)], &[]);
    let blocks: [(_, &[u32]); 4] = [
        (vec![define(early), define(long)], &[1, 2]),
        (vec![define(inner), read(inner)], &[3]),
        (vec![read(early)], &[3]),
        (vec![read(long)], &[]),
    ];
    for (insts, successors) in blocks {
        let edge = |&to| Edge {
            to: Block::from_u32(to),
            values: Default::default(),
        };
        let edges = successors.iter().map(edge).collect();
        function.blocks.push(BlockData {
            insts,
            edges,
            ..BlockData::default()
        });
    }
    let chip = ChipInfo::of("tahiti".parse().unwrap());
    let demands = Demands {
        limit: 16,
        entry: Vec::new(),
        uses_scratch: false,
    };
    let (function, allocation) = allocate(chip, function, &LoopNest::default(), &demands).unwrap();
    (function, allocation, values)
}

/// Whether the checker accepts the allocation once two of the values share a register.
fn may_share(bank: Bank, kept: usize, moved: usize) -> bool {
    let (function, mut allocation, values) = diamond(bank);
    allocation.registers[values[moved]] = allocation.registers[values[kept]];
    checker::check(&function, &LoopNest::default(), &allocation).is_ok()
}

#[test]
fn values_that_are_live_at_once_may_not_share() {
    for bank in Bank::ALL {
        assert!(!may_share(bank, 2, 0) && !may_share(bank, 2, 1), "{bank:?}");
    }
}

/// A wave runs both sides of a branch, but each lane only one.
#[test]
fn only_vectors_may_share_across_the_sides_of_a_branch() {
    assert!(may_share(Bank::Vector, 0, 1) && !may_share(Bank::Scalar, 0, 1));
    let counts = Bank::ALL.map(|bank| diamond(bank).1.counts[bank as usize]);
    assert_eq!(counts, [3, 2]);
}
