//! The values of a launch. A kernel gets them from the chip, and passes on those that its callees read.

use inkwell::module::Module;
use rustc_hash::FxHashMap;

use super::function::FunctionTranslator;
use crate::back::gcn::generic::LiveIn;
use crate::back::gcn::registers::{Bank, FIRST_SCALAR_ARGUMENT, PReg};
use crate::back::isel::ZERO;
use crate::back::isel::integer::WideValue;
use crate::description::abi::EntryValue;
use crate::llvm::{ModuleExt, Value};
use crate::transforms::attributes::{group_bounds, required_size};
use crate::transforms::target::Target;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LaunchValue {
    DispatchPacket,
    Arguments,
    ImplicitArguments,
    GroupId(usize),
    LocalId(usize),
}

use LaunchValue::*;

/// The addresses come first, so that their registers are aligned.
const ALL: [LaunchValue; 9] = [
    DispatchPacket,
    Arguments,
    ImplicitArguments,
    GroupId(0),
    GroupId(1),
    GroupId(2),
    LocalId(0),
    LocalId(1),
    LocalId(2),
];

/// A bit for each of `ALL`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct LaunchValues(u16);

impl LaunchValue {
    /// The value that an intrinsic reads, by its name without `llvm.`.
    pub fn of(target: &Target, intrinsic: &str) -> Option<LaunchValue> {
        let backend = target.processor().backend();
        let is = |name: &str, stem: &str| name.strip_prefix("llvm.") == Some(stem);
        let (stem, axis) = intrinsic.rsplit_once('.')?;
        match ["x", "y", "z"].iter().position(|&it| it == axis) {
            Some(axis) if is(backend.local_id, stem) => Some(LocalId(axis)),
            Some(axis) if is(backend.group_id, stem) => Some(GroupId(axis)),
            _ if is(backend.dispatch_packet?, intrinsic) => Some(DispatchPacket),
            _ if is(backend.implicit_arguments, intrinsic) => Some(ImplicitArguments),
            _ => (intrinsic == "amdgcn.kernarg.segment.ptr").then_some(Arguments),
        }
    }

    fn words(self) -> usize {
        if matches!(self, GroupId(_) | LocalId(_)) {
            1
        } else {
            2
        }
    }
}

impl LaunchValues {
    /// Each, with the register in which a callee gets it. Local ids come before its arguments.
    pub fn registers(self) -> impl Iterator<Item = (LaunchValue, PReg)> {
        let mut next = [FIRST_SCALAR_ARGUMENT, PReg::new(Bank::Vector, 0)];
        let present = ALL
            .into_iter()
            .zip(0..)
            .filter(move |it| self.0 >> it.1 & 1 != 0);
        present.map(move |(value, _)| {
            let next = &mut next[usize::from(matches!(value, LocalId(_)))];
            (value, std::mem::replace(next, next.plus(value.words())))
        })
    }

    pub fn vector_words(self) -> usize {
        self.registers()
            .filter(|it| it.1.bank() == Bank::Vector)
            .count()
    }
}

/// What each function and its callees read. All that a pointer may lead to get the same.
pub(super) fn of_functions(
    target: &Target,
    module: &Module<'_>,
    indices: &FxHashMap<Value, usize>,
    callees: &[Vec<usize>],
    address_taken: &[usize],
) -> Vec<LaunchValues> {
    let mut all = vec![LaunchValues::default(); callees.len()];
    for intrinsic in module
        .functions()
        .into_iter()
        .filter(|it| it.is_intrinsic())
    {
        let value = LaunchValue::of(target, &intrinsic.name()["llvm.".len()..]);
        if let Some(bit) = ALL.iter().position(|&it| Some(it) == value) {
            (intrinsic.calls().into_iter())
                .for_each(|it| all[indices[&*it.block().function()]].0 |= 1 << bit);
        }
    }
    loop {
        let before = all.clone();
        for (function, callees) in callees.iter().enumerate() {
            all[function].0 |= callees.iter().fold(0, |bits, &it| bits | all[it].0);
        }
        let shared = address_taken.iter().fold(0, |bits, &it| bits | all[it].0);
        address_taken.iter().for_each(|&it| all[it].0 = shared);
        if all == before {
            return all;
        }
    }
}

impl FunctionTranslator<'_, '_> {
    pub fn launch_value(&mut self, value: LaunchValue) -> WideValue {
        let (function, program) = (self.family.function, self.family.program);
        let kernel = function.is_kernel().then_some(function);
        let most_items = (kernel.and_then(group_bounds))
            .map_or(self.target.chip.max_work_group_size().into(), |it| it.1);
        let bits = match value {
            LocalId(axis) => {
                let most = kernel
                    .and_then(required_size)
                    .map_or(most_items, |it| it[axis]);
                u64::BITS - most.saturating_sub(1).leading_zeros()
            }
            _ => u32::BITS,
        };
        let entry = match value {
            _ if bits == 0 => return ZERO.into(),
            ImplicitArguments if kernel.is_some() => {
                let (start, arguments) = (self.launch_value(Arguments), self.family.arguments);
                return self.isel.offset(
                    &start,
                    &[],
                    arguments.map_or(0, |it| it.suffix_offset).into(),
                );
            }
            DispatchPacket => EntryValue::DispatchPacket,
            Arguments | ImplicitArguments => EntryValue::Arguments,
            GroupId(axis) => [
                EntryValue::GroupIdX,
                EntryValue::GroupIdY,
                EntryValue::GroupIdZ,
            ][axis],
            LocalId(axis) => [
                EntryValue::LocalIdX,
                EntryValue::LocalIdY,
                EntryValue::LocalIdZ,
            ][axis],
        };
        let mut passed = program.launch_values[self.family.index]
            .registers()
            .filter(|_| kernel.is_none());
        let register = passed.find(|it| it.0 == value);
        let place = |word: usize| {
            register.map_or(LiveIn::Entry(entry, word as u8), |it| {
                LiveIn::Register(it.1.plus(word))
            })
        };
        let words =
            WideValue::of_words((0..value.words()).map(|it| self.isel.live_in(place(it), bits)));
        if value.words() == 2 {
            self.isel.note_word_buffer(&words);
        }
        words
    }
}
