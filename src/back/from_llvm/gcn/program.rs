//! What the functions of a module share: who may call whom, and where the variables are.

use inkwell::module::Module;
use rustc_hash::{FxHashMap, FxHashSet};

use super::launch::{self, LaunchValues};
use crate::back::from_llvm::Translated;
use crate::back::from_llvm::static_data::{StaticData, local_addresses};
use crate::back::gcn::chip::ChipInfo;
use crate::back::gcn::emit::Symbol;
use crate::common::diagnostic::{Cause, Diagnostic};
use crate::common::graph::reverse_postorder;
use crate::description::abi::ArgumentLayout;
use crate::llvm::{CallGraph, Function, Layout, ModuleExt, Value};
use crate::transforms::attributes::stated_group_items;
use crate::transforms::launch::stack::is_indirect_call;
use crate::transforms::launch::{parameters, rules};
use crate::transforms::target::Target;

pub(super) struct Program<'a> {
    pub target: &'a Target,
    pub graph: &'a CallGraph,
    pub chip: ChipInfo,
    pub layout: Layout,
    /// Callees come before their callers, except in a recursion. Kernels keep their order.
    pub functions: Vec<Function>,
    pub indices: FxHashMap<Value, usize>,
    /// For each function that is a kernel, its argument buffer.
    pub arguments: Vec<Option<ArgumentLayout>>,
    /// For each function, those that it may call.
    pub callees: Vec<Vec<usize>>,
    /// The functions that a pointer may lead to.
    pub address_taken: Vec<usize>,
    /// For each function, the values of the launch that it or its callees read.
    pub launch_values: Vec<LaunchValues>,
    /// The constant variables, and the writable ones.
    pub data: [StaticData; 2],
    /// The local variables that some callee names, which have the same address under every kernel.
    pub shared_locals: FxHashMap<Value, u32>,
    /// The most VGPRs of a function that kernels call.
    pub callee_limit: u32,
}

impl<'a> Program<'a> {
    pub fn of(target: &'a Target, module: &Module<'_>, graph: &'a CallGraph) -> Translated<Self> {
        let (layout, definitions) = (Layout::of(module), module.definitions());
        let is_address_taken = |it: &Function| {
            let only_calls = |user: &Value| {
                user.is_instruction() && user.callee() == Some(*it) && !user.inputs().contains(it)
            };
            !it.is_kernel() && !it.users().iter().all(only_calls)
        };
        let taken = Vec::from_iter(definitions.iter().copied().filter(is_address_taken));
        let callees_of = |function: Function| {
            let is_indirect =
                !taken.is_empty() && function.instructions().into_iter().any(is_indirect_call);
            Vec::from_iter(
                graph
                    .callees(function)
                    .iter()
                    .chain(taken.iter().filter(|_| is_indirect))
                    .copied(),
            )
        };
        let callees = FxHashMap::from_iter(definitions.iter().map(|&it| (it, callees_of(it))));
        let mut seen = FxHashSet::default();
        let mut functions = reverse_postorder(
            definitions.iter().copied(),
            |it| seen.insert(it),
            |it| callees[&it].iter().copied(),
        );
        functions.reverse();
        let indices = FxHashMap::from_iter(functions.iter().map(|it| **it).zip(0..));
        let numbered = |list: &[Function]| Vec::from_iter(list.iter().map(|it| indices[&**it]));
        let (callees, address_taken) = (
            Vec::from_iter(functions.iter().map(|it| numbered(&callees[it]))),
            numbered(&taken),
        );

        let in_memory =
            |it: &Value| super::memory::is_global(it.ty()) && !it.name().starts_with("llvm.");
        let variables = Vec::from_iter(
            module
                .variables()
                .into_iter()
                .filter(|it| in_memory(it) && (it.is_used() || !it.is_internal())),
        );
        let data = |is_constant| {
            StaticData::of(
                variables
                    .iter()
                    .copied()
                    .filter(|it| it.is_read_only() == is_constant),
                layout,
            )
        };
        let mut shared = Vec::from_iter(
            functions
                .iter()
                .filter(|it| !it.is_kernel())
                .flat_map(|&it| graph.references(it))
                .copied(),
        );
        let mut seen = FxHashSet::default();
        shared.retain(|&it| seen.insert(it));
        let kernels = functions.iter().filter(|it| it.is_kernel());
        let least = kernels
            .map(|&it| kernel_limit(target, it))
            .min()
            .unwrap_or(u32::MAX);
        let arguments = |&it: &Function| {
            it.is_kernel()
                .then(|| parameters::layout(it, module, target.processor().abi()))
                .transpose()
        };
        let arguments = functions.iter().map(arguments).collect::<Result<_, _>>();
        Ok(Program {
            arguments: arguments.map_err(|it| Diagnostic::error(Cause::Input, it.to_string()))?,
            chip: ChipInfo::of(target.chip),
            launch_values: launch::of_functions(target, module, &indices, &callees, &address_taken),
            data: [data(true)?, data(false)?],
            shared_locals: local_addresses(layout, &shared, 0).0.into_iter().collect(),
            callee_limit: least.clamp(
                target.processor().backend().lowest_register_cap,
                target.chip.max_registers_per_work_item(),
            ),
            target,
            graph,
            layout,
            functions,
            indices,
            callees,
            address_taken,
        })
    }

    pub fn register_limit(&self, function: Function) -> u32 {
        match function.is_kernel() {
            true if self.functions.iter().all(|it| it.is_kernel()) => {
                kernel_limit(self.target, function)
            }
            true => kernel_limit(self.target, function).max(self.callee_limit),
            false => self.callee_limit,
        }
    }

    /// The functions that may run under one, in their order.
    pub fn called_from(&self, root: usize) -> Vec<usize> {
        let mut seen = FxHashSet::default();
        let callees = |it: usize| self.callees[it].iter().copied();
        let mut called = reverse_postorder(callees(root), |it| seen.insert(it), callees);
        called.sort_unstable();
        called
    }

    /// The symbol from which a function or a variable is so many bytes.
    pub fn symbol_of(&self, global: Value) -> Option<(Symbol, u32)> {
        let sections = self
            .data
            .iter()
            .zip([Symbol::ConstantData, Symbol::WritableData]);
        let mut variables = sections
            .filter_map(|(data, symbol)| Some((symbol, data.ranges.get(&global)?.start as u32)));
        variables
            .next()
            .or_else(|| Some((Symbol::Function(*self.indices.get(&global)?), 0)))
    }
}

/// The most VGPRs that respect the user's cap, and let the work-groups of `kernel` be launched.
fn kernel_limit(target: &Target, kernel: Function) -> u32 {
    let items = stated_group_items(target, kernel).unwrap_or(target.chip.max_work_group_size());
    let (cap, lowest) = (
        target.settings().max_registers,
        target.processor().backend().lowest_register_cap,
    );
    // A cap that is too low to allocate within is checked in the object.
    rules::most_registers(target, items)
        .min(cap.unwrap_or(u32::MAX))
        .max(lowest / 2)
}
