//! Live ranges, over the positions of instructions in their linear order.
//!
//! A vector register is live where some work-item's own path leads to a use, since lanes do not disturb
//! each other. A scalar one belongs to the wave, which may run any block on its way. So it is live from
//! its definition to its last use, and through every loop that uses it and does not define it.

use std::ops::Range;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use smallvec::SmallVec;

use crate::back::gcn::machine::{Frame, Inst, MachineIr, MachineOp, Reserved};
use crate::back::gcn::opaque::{OpaqueBody, Place};
use crate::back::gcn::registers::{Bank, PReg};
use crate::back::ir::linear::LoopNest;
use crate::back::ir::{Block, VReg};
use crate::isa::gcn::Special;
use crate::isa::generated::gcn_forms::Op;

/// Each instruction has four positions: an early read and write, and a late read and write.
pub(super) const STEP: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub start: u32,
    pub end: u32,
    /// The value that the register holds, if copies of it may share the register.
    pub value: Option<VReg>,
}

/// Disjoint segments, in order.
#[derive(Clone, Debug, Default)]
pub(super) struct LiveRange(pub SmallVec<[Segment; 2]>);

impl LiveRange {
    fn overlapping(&self, segment: Segment) -> Range<usize> {
        let first = match self.0.last() {
            Some(last) if last.end > segment.start => {
                self.0.partition_point(|it| it.end <= segment.start)
            }
            _ => self.0.len(),
        };
        let met = self.0[first..]
            .iter()
            .take_while(|it| it.start < segment.end);
        first..first + met.count()
    }

    pub fn conflicts_with(&self, other: &LiveRange) -> bool {
        let (short, long) = if self.0.len() < other.0.len() {
            (self, other)
        } else {
            (other, self)
        };
        short.0.iter().any(|&it| long.conflicts_with_segment(it))
    }

    pub fn conflicts_with_segment(&self, segment: Segment) -> bool {
        let first = self.0.partition_point(|it| it.end <= segment.start);
        let mut met = self.0[first..]
            .iter()
            .take_while(|it| it.start < segment.end);
        met.any(|it| it.value.is_none() || it.value != segment.value)
    }

    /// Whatever `segment` overlaps must have the same value.
    pub fn insert(&mut self, mut segment: Segment) {
        let met = self.overlapping(segment);
        if met.is_empty() {
            return self.0.insert(met.start, segment);
        }
        segment.start = segment.start.min(self.0[met.start].start);
        segment.end = segment.end.max(self.0[met.end - 1].end);
        self.0[met.start] = segment;
        self.0.drain(met.start + 1..met.end);
    }

    pub fn add(&mut self, other: &LiveRange) {
        other.0.iter().for_each(|&it| self.insert(it));
    }

    pub fn hull(&self) -> Range<u32> {
        (self.0.first().zip(self.0.last())).map_or(0..0, |(first, last)| first.start..last.end)
    }

    pub fn length(&self) -> u32 {
        self.0.iter().map(|it| it.end - it.start).sum()
    }
}

/// Whether the result may not overlap a source, as in LLVM.
fn is_early_clobber(op: Op) -> bool {
    matches!(op, Op::VQsadPkU16U8 | Op::VMqsadPkU16U8)
}

/// When an instruction reads an input, from its first position.
fn read_at(inst: &Inst, input: usize, frame: &Frame) -> u32 {
    let is_late = match inst.kind.op {
        MachineOp::Chain { .. } => input >= 2,
        MachineOp::Copy => input > 0,
        MachineOp::Vector(op) => is_early_clobber(op),
        MachineOp::Opaque(index) => match &frame.info.opaques[index as usize].body {
            OpaqueBody::Call { has_grown } => *has_grown && input == 2,
            _ => true,
        },
        _ => false,
    };
    2 * u32::from(is_late)
}

fn written_at(inst: &Inst, result: usize, frame: &Frame) -> u32 {
    let is_early = match inst.kind.op {
        MachineOp::Chain { .. } | MachineOp::Copy => result + 1 < inst.results.len(),
        MachineOp::Vector(op) => is_early_clobber(op),
        MachineOp::Opaque(index) => {
            let opaque = &frame.info.opaques[index as usize];
            let mut constraints = opaque.result_ranges().zip(&opaque.results);
            constraints.any(|it| it.0.contains(&result) && it.1.place == Place::EarlyClobber)
        }
        _ => false,
    };
    if is_early { 1 } else { 3 }
}

/// The registers that an instruction overwrites besides its results, and at which of its positions.
pub(super) fn clobbers<'a>(
    inst: &Inst,
    frame: &'a Frame,
) -> impl Iterator<Item = (Range<PReg>, Range<u32>)> + use<'a> {
    let vcc = PReg::special(Special::Vcc);
    let (uses_vcc, opaque) = match inst.kind.op {
        MachineOp::Chain { .. } => (frame.banks[inst.results[0]] == Bank::Vector, None),
        MachineOp::Vector(op) => (op.reads_vcc(), None),
        MachineOp::Branch(..) => (true, None),
        MachineOp::Opaque(index) => (true, Some(&frame.info.opaques[index as usize])),
        _ => (false, None),
    };
    let is_assembly = opaque.is_some_and(|it| matches!(it.body, OpaqueBody::Assembly(_)));
    let positions = if is_assembly { 0..STEP } else { 1..2 };
    let stated = opaque
        .into_iter()
        .flat_map(|it| it.clobbers.iter().cloned());
    // Inline assembly may name `vcc` as an operand, and says so if it overwrites it.
    let vcc = (uses_vcc && !is_assembly).then(|| vcc..vcc.plus(2));
    vcc.into_iter()
        .chain(stated)
        .map(move |it| (it, positions.clone()))
}

#[derive(Clone, Default)]
struct Occurrences {
    /// The first definition.
    def: Option<(Block, u32)>,
    value: Option<VReg>,
    is_parameter: bool,
    /// For each block that uses it or defines it again, the end of its last occurrence there.
    ends: SmallVec<[(Block, u32); 2]>,
}

/// `lanes` are live everywhere.
pub(super) fn live_ranges(
    function: &MachineIr,
    nest: &LoopNest,
    lanes: &[VReg],
) -> SecondaryMap<VReg, LiveRange> {
    let mut spans = PrimaryMap::<Block, Range<u32>>::with_capacity(function.blocks.len());
    let mut all = SecondaryMap::<VReg, Occurrences>::with_capacity(function.vreg_count);
    let mut ranges = SecondaryMap::<VReg, LiveRange>::with_capacity(function.vreg_count);
    (function.blocks.values().flat_map(|it| &it.parameters))
        .for_each(|&it| all[it].is_parameter = true);
    for &(vreg, _) in &function.live_ins {
        (all[vreg].def, all[vreg].value) = (Some((Block::ENTRY, 0)), Some(vreg));
    }
    let (frame, mut position) = (&function.frame, 0);
    for (block, data) in &function.blocks {
        let span = position..position + STEP * data.insts.len() as u32;
        for inst in &data.insts {
            let touch = |it: &mut Occurrences, end: u32| match it.ends.last_mut() {
                Some(last) if last.0 == block => last.1 = last.1.max(end),
                _ => it.ends.push((block, end)),
            };
            for (index, input) in inst.inputs.iter().enumerate() {
                let end = position + read_at(inst, index, frame) + 1;
                match input.operand.vreg() {
                    Some(vreg) if all[vreg].is_parameter => ranges[vreg].insert(Segment {
                        start: span.start,
                        end,
                        value: Some(vreg),
                    }),
                    Some(vreg) => touch(&mut all[vreg], end),
                    None => {}
                }
            }
            for (index, &vreg) in inst.results.iter().enumerate() {
                let start = position + written_at(inst, index, frame);
                let source = inst
                    .inputs
                    .get(index)
                    .filter(|_| inst.kind.op == MachineOp::Copy)
                    .and_then(|it| it.operand.vreg());
                let source = source.filter(|&it| frame.banks[it] == frame.banks[vreg]);
                let value = source.and_then(|it| all[it].value).or(Some(vreg));
                let it = &mut all[vreg];
                if it.is_parameter {
                    // Each edge gives it another value, which need last only until the block ends.
                    ranges[vreg].insert(Segment {
                        start,
                        end: span.end,
                        value: value.filter(|&it| it != vreg),
                    });
                } else {
                    it.value = value.filter(|_| it.def.is_none());
                    it.def.get_or_insert((block, start));
                    touch(it, position + STEP);
                }
            }
            position += STEP;
        }
        spans.push(span);
    }

    let mut builder = RangeBuilder {
        spans,
        predecessors: function.predecessors(),
        ends: SecondaryMap::new(),
    };
    for (vreg, it) in all.iter().filter(|it| !Reserved::has(it.0)) {
        let Some((home, start)) = it.def else {
            continue;
        };
        let segment = |end| Segment {
            start,
            end,
            value: it.value,
        };
        let last = it.ends.last().copied().unwrap_or((home, start + 1));
        if last.0 == home {
            ranges[vreg].0.push(segment(last.1));
        } else if frame.banks[vreg] == Bank::Scalar {
            let end_of = |&(block, end): &(Block, u32)| match nest.left(block, home).last() {
                Some(outermost) => builder.spans[nest.loops[outermost].blocks.end.previous()].end,
                None => end,
            };
            ranges[vreg]
                .0
                .push(segment(it.ends.iter().map(end_of).fold(0, u32::max)));
        } else {
            ranges[vreg] = builder.along_paths(home, segment(start + 1), &it.ends);
        }
    }
    for &vreg in lanes {
        ranges[vreg].0.push(Segment {
            start: 0,
            end: position,
            value: None,
        });
    }
    ranges
}

struct RangeBuilder {
    spans: PrimaryMap<Block, Range<u32>>,
    predecessors: SecondaryMap<Block, Vec<Block>>,
    /// Working space: where the range ends in each block, or 0.
    ends: SecondaryMap<Block, u32>,
}

impl RangeBuilder {
    /// The range of a value that `home` defines at `def`, over all paths to its uses.
    fn along_paths(&mut self, home: Block, def: Segment, uses: &[(Block, u32)]) -> LiveRange {
        let (mut blocks, mut next) = (vec![home], 1);
        self.ends[home] = def.end;
        let mut reach = |blocks: &mut Vec<Block>, block: Block, end: u32| {
            blocks.extend((self.ends[block] == 0).then_some(block));
            self.ends[block] = self.ends[block].max(end);
        };
        uses.iter()
            .for_each(|&(block, end)| reach(&mut blocks, block, end));
        while let Some(&block) = blocks.get(next) {
            self.predecessors[block]
                .iter()
                .for_each(|&it| reach(&mut blocks, it, self.spans[it].end));
            next += 1;
        }
        blocks.sort_unstable();
        let mut range = LiveRange::default();
        for block in blocks {
            let start = if block == home {
                def.start
            } else {
                self.spans[block].start
            };
            let end = std::mem::take(&mut self.ends[block]);
            match range.0.last_mut() {
                Some(last) if last.end == start => last.end = end,
                _ => range.0.push(Segment { start, end, ..def }),
            }
        }
        range
    }
}
