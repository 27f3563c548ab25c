//! Merges the loads, or the stores, of neighbouring words in a block into wider ones.
//!
//! A merged load stands where the first of its parts did, and a merged store where the last did.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::access::{Access, Memory, Space};
use super::chip::ChipInfo;
use super::generic::{Generic, GenericIr, Inst};
use super::uniformity::{Class, Uniformity};
use crate::back::ir::{Input, VReg};
use crate::isa::gcn::Modifier;
use crate::isa::generated::gcn_forms::Op;

/// No more groups are open at once, which keeps the time linear.
const MAX_GROUPS: usize = 32;
const MAX_MEMBERS: usize = 256;
/// How many instructions apart the parts of a vector access may be, since their values are live between.
const MAX_DISTANCE: usize = 96;

/// Accesses from one address, between which nothing conflicts with them.
struct Group {
    address: SmallVec<[Input; 2]>,
    memory: Memory,
    writes: bool,
    is_scalar: bool,
    /// Positions in the block.
    members: Vec<usize>,
}

struct Merger<'a> {
    chip: ChipInfo,
    insts: Vec<Option<Inst>>,
    vreg_count: &'a mut usize,
}

/// Some words that one instruction will access.
#[derive(Clone)]
struct Run {
    access: Access,
    /// For each word, the position of the instruction that accessed it, or `None` for a gap.
    words: SmallVec<[Option<usize>; 4]>,
}

pub(super) fn merge_accesses(chip: ChipInfo, function: &mut GenericIr, uniformity: &Uniformity) {
    for block in function.blocks.values_mut() {
        let groups = groups_of(&block.insts, uniformity);
        if groups.is_empty() {
            continue;
        }
        let insts = block.insts.drain(..).map(Some).collect();
        let mut merger = Merger {
            chip,
            insts,
            vreg_count: &mut function.vreg_count,
        };
        groups.iter().for_each(|it| merger.merge(it));
        block.insts.extend(merger.insts.into_iter().flatten());
    }
}

fn groups_of(insts: &[Inst], uniformity: &Uniformity) -> Vec<Group> {
    let (mut open, mut closed) = (Vec::<Group>::new(), Vec::new());
    for (position, inst) in insts.iter().enumerate() {
        let (access, writes) = match inst.kind {
            Generic::Load(access) if !inst.is_volatile => (access, false),
            Generic::Store(access) if !inst.is_volatile => (access, true),
            _ if inst.has_effect() => {
                closed.extend(open.extract_if(.., |it| it.memory.classes != 0));
                continue;
            }
            _ => continue,
        };
        let address = &inst.inputs[..access.memory.space.address_words()];
        let is_scalar = inst
            .results
            .iter()
            .any(|&it| uniformity.classes[it] == Class::Scalar);
        let is_own = |it: &Group| {
            (it.memory, it.writes, it.is_scalar, &it.address[..])
                == (access.memory, writes, is_scalar, address)
        };
        let overlaps = |&member: &usize| {
            let other = insts[member]
                .kind
                .access()
                .expect("it is a load or a store");
            other.offset < access.offset + i32::from(access.bytes)
                && access.offset < other.offset + i32::from(other.bytes)
        };
        let must_close = |it: &mut Group| match is_own(it) {
            true => it.members.len() == MAX_MEMBERS || writes && it.members.iter().any(overlaps),
            // A store moves down, and so past this access alone. A later load may move up past it.
            false
                if it.writes
                    && it.address[..] == *address
                    && it.memory.space == access.memory.space =>
            {
                it.members.iter().any(overlaps)
            }
            false => (writes || it.writes) && it.memory.may_alias(access.memory),
        };
        closed.extend(open.extract_if(.., must_close));
        match open.iter_mut().find(|it| is_own(it)) {
            Some(group) => group.members.push(position),
            None => {
                closed.extend((open.len() == MAX_GROUPS).then(|| open.remove(0)));
                let (address, memory, members) = (address.into(), access.memory, vec![position]);
                open.push(Group {
                    address,
                    memory,
                    writes,
                    is_scalar,
                    members,
                });
            }
        }
    }
    closed.extend(open);
    closed.retain(|it| it.members.len() > 1);
    closed
}

impl Run {
    fn end(&self) -> i32 {
        self.access.offset + i32::from(self.access.bytes)
    }

    fn positions(&self) -> impl Iterator<Item = usize> {
        self.words.iter().flatten().copied()
    }
}

/// One run for `parts`, which are in the order of their offsets.
fn joined(parts: &[Run], words: usize) -> Run {
    let access = Access {
        bytes: 4 * words as u8,
        ..parts[0].access
    };
    let mut run = Run {
        access,
        words: SmallVec::from_elem(None, words),
    };
    for part in parts {
        run.words[(part.access.offset - access.offset) as usize / 4] = part.words[0];
    }
    run
}

fn are_near(parts: &[Run]) -> bool {
    let positions = || parts.iter().flat_map(Run::positions);
    positions()
        .max()
        .zip(positions().min())
        .is_some_and(|(last, first)| last - first <= MAX_DISTANCE)
}

impl Merger<'_> {
    fn merge(&mut self, group: &Group) {
        let access_at = |this: &Self, position: usize| {
            this.insts[position]
                .as_ref()
                .and_then(|it| it.kind.access())
        };
        let accesses = Vec::from_iter(
            group
                .members
                .iter()
                .filter_map(|&it| Some((it, access_at(self, it)?))),
        );
        // Every address of the group is valid, so each can serve the others as their base.
        let anchor = accesses.iter().map(|it| it.1.anchor).min().unwrap_or(0);
        let mut parts = Vec::new();
        for (position, access) in accesses {
            let run = Run {
                access: Access { anchor, ..access },
                words: SmallVec::from_elem(Some(position), 1),
            };
            match access.bytes == 4 && group.memory.space != Space::Private {
                true => parts.push(run),
                false => self.rewrite(group, &run),
            }
        }
        parts.sort_by_key(|it| it.access.offset);
        let (mut runs, mut rest) = (Vec::new(), &parts[..]);
        while !rest.is_empty() {
            let (count, words) = match group.is_scalar {
                true => scalar_run(rest),
                false => self.vector_run(group, rest),
            };
            runs.push(joined(&rest[..count], words));
            rest = &rest[count..];
        }
        if group.memory.space == Space::Local {
            runs = paired(runs);
        }
        runs.iter().for_each(|it| self.rewrite(group, it));
    }

    /// How many of `parts` the next instruction takes, and its words.
    fn vector_run(&self, group: &Group, parts: &[Run]) -> (usize, usize) {
        let is_possible = |count: usize| match group.memory.space {
            Space::Local => count == 2 && parts[0].access.alignment >= 8,
            _ => count != 3 || self.chip.has(Op::BufferLoadDwordx3),
        };
        let fits = |parts: &[Run]| {
            parts
                .windows(2)
                .all(|it| it[0].end() == it[1].access.offset)
                && are_near(parts)
        };
        let count = (2..=parts.len().min(4)).rfind(|&it| is_possible(it) && fits(&parts[..it]));
        (count.unwrap_or(1), count.unwrap_or(1))
    }

    fn rewrite(&mut self, group: &Group, run: &Run) {
        let position = if group.writes {
            run.positions().max()
        } else {
            run.positions().min()
        };
        let position = position.expect("a run has an access");
        let kind = if group.writes {
            Generic::Store(run.access)
        } else {
            Generic::Load(run.access)
        };
        let mut merged = Inst {
            inputs: group.address[..].into(),
            ..Inst::new(kind, &[], &[])
        };
        for word in &run.words {
            let Some(part) = word.and_then(|it| self.insts[it].take()) else {
                merged.results.push(VReg::new(*self.vreg_count));
                *self.vreg_count += 1;
                continue;
            };
            merged
                .inputs
                .extend_from_slice(&part.inputs[group.address.len()..]);
            merged.results.extend(part.results);
            merged.line = if *word == Some(position) {
                part.line
            } else {
                merged.line
            };
        }
        self.insts[position] = Some(merged);
    }
}

/// As `vector_run`. A scalar load may read words that nothing needs, but not past the last that is needed.
fn scalar_run(parts: &[Run]) -> (usize, usize) {
    let start = parts[0].access.offset;
    let count_for = |words: usize| {
        let end = start + 4 * words as i32;
        let count = parts.partition_point(|it| it.end() <= end);
        let is_regular = parts[..count]
            .windows(2)
            .all(|it| it[0].end() <= it[1].access.offset && (it[1].access.offset - start) % 4 == 0);
        let is_bounded = parts[count - 1].end() == end
            || parts
                .get(count)
                .is_some_and(|it| it.access.offset <= end + 16);
        let is_full = parts[count - 1].end() > start + 2 * words as i32 && 2 * count >= words;
        (is_regular && is_bounded && is_full).then_some((count, words))
    };
    [16, 8, 4, 2]
        .into_iter()
        .find_map(count_for)
        .unwrap_or((1, 1))
}

/// Local memory has instructions for two elements of one size, each with an offset of its own.
fn paired(runs: Vec<Run>) -> Vec<Run> {
    let most = Op::DsRead2B32.most(Modifier::Offset1) as i32;
    let mut result = Vec::<Run>::with_capacity(runs.len());
    for run in runs {
        let partner = result.iter_mut().rev().take(4).find(|first| {
            let (distance, size) = (
                run.access.offset - first.access.offset,
                i32::from(run.access.bytes),
            );
            let reaches =
                |unit: i32| distance % unit == 0 && (1..=most).contains(&(distance / unit));
            (first.access.second, first.access.bytes) == (0, run.access.bytes)
                && distance <= u16::MAX.into()
                && (reaches(size) || reaches(64 * size))
                && are_near(&[(**first).clone(), run.clone()])
        });
        match partner {
            Some(first) => {
                first.access.second = (run.access.offset - first.access.offset) as u16;
                first.words.extend(run.words);
            }
            None => result.push(run),
        }
    }
    result
}
