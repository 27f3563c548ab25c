//! The call graph, including references to variables and to functions' addresses.

use std::collections::{HashMap, HashSet};

use inkwell::module::Module;

use super::{Function, ModuleExt, Value};

/// The calls and other references of a module's defined functions.
pub(crate) struct CallGraph {
    functions: Vec<Function>,
    /// The defined functions that each one calls, once for each call.
    callees: HashMap<Function, Vec<Function>>,
    /// The functions and variables that each function or variable refers to.
    references: HashMap<Value, Vec<Value>>,
}

impl CallGraph {
    pub(crate) fn new(module: &Module<'_>) -> CallGraph {
        let functions = module.definitions();
        let (mut callees, mut references) = (HashMap::new(), HashMap::new());
        for &function in &functions {
            let instructions = function.instructions();
            let called = instructions
                .iter()
                .filter_map(|instruction| instruction.callee());
            callees.insert(
                function,
                called.filter(|callee| !callee.is_declaration()).collect(),
            );
            references.insert(
                *function,
                globals_in(instructions.iter().flat_map(|one| one.operands())),
            );
        }
        for holder in module.variables().into_iter().chain(module.aliases()) {
            references.insert(holder, globals_in(holder.operands()));
        }
        CallGraph {
            functions,
            callees,
            references,
        }
    }

    pub(crate) fn callees(&self, function: Function) -> &[Function] {
        &self.callees[&function]
    }

    /// The functions and variables that `function` names.
    pub(crate) fn references(&self, function: Function) -> &[Value] {
        &self.references[&*function]
    }

    /// `root`, and every function and variable reachable from it.
    pub(crate) fn reachable(&self, root: Function) -> Vec<Value> {
        let (mut found, mut seen, mut next) = (vec![*root], HashSet::from([*root]), 0);
        while let Some(current) = found.get(next) {
            let named = self.references.get(current).into_iter().flatten();
            found.extend(named.filter(|&&global| seen.insert(global)));
            next += 1;
        }
        found
    }

    /// The functions from which no recursion is reachable, callees before callers.
    pub(crate) fn bottom_up(&self) -> Vec<Function> {
        let mut callers: HashMap<Function, Vec<Function>> = HashMap::new();
        let mut waiting = HashMap::new();
        for &function in &self.functions {
            waiting.insert(function, self.callees(function).len());
            self.callees(function)
                .iter()
                .for_each(|&callee| callers.entry(callee).or_default().push(function));
        }
        let mut order: Vec<_> = self
            .functions
            .iter()
            .copied()
            .filter(|function| waiting[function] == 0)
            .collect();
        let mut next = 0;
        while let Some(done) = order.get(next) {
            for caller in callers.remove(done).unwrap_or_default() {
                let calls = waiting.get_mut(&caller).expect("a caller is defined");
                *calls -= 1;
                if *calls == 0 {
                    order.push(caller);
                }
            }
            next += 1;
        }
        order
    }

    /// The instructions of each of [`bottom_up`](Self::bottom_up), once the callees for which
    /// `is_inlined` holds are inlined.
    pub(crate) fn inlined_sizes(
        &self,
        is_inlined: impl Fn(&Function) -> bool,
    ) -> HashMap<Function, u64> {
        let mut sizes = HashMap::new();
        for function in self.bottom_up() {
            let inlined = self.callees(function).iter().filter(|it| is_inlined(it));
            let own = function.instructions().len() as u64;
            let size = inlined.map(|it| sizes[it]).fold(own, u64::saturating_add);
            sizes.insert(function, size);
        }
        sizes
    }

    /// The functions that call themselves, directly or through others.
    pub(crate) fn recursive(&self) -> HashSet<Function> {
        let plain: HashSet<_> = self.bottom_up().into_iter().collect();
        let returns_to_itself = |start: &Function| {
            let (mut pending, mut seen) = (self.callees(*start).to_vec(), HashSet::new());
            while let Some(function) = pending.pop() {
                if !plain.contains(&function) && seen.insert(function) {
                    pending.extend(self.callees(function));
                }
            }
            seen.contains(start)
        };
        self.functions
            .iter()
            .copied()
            .filter(|function| !plain.contains(function))
            .filter(returns_to_itself)
            .collect()
    }
}

/// The functions and variables among `values` and inside their constant expressions.
pub(super) fn globals_in(values: impl Iterator<Item = Value>) -> Vec<Value> {
    let mut pending: Vec<_> = values.filter(|value| value.is_constant()).collect();
    pending.reverse();
    let (mut globals, mut seen) = (Vec::new(), HashSet::new());
    while let Some(value) = pending.pop() {
        if !seen.insert(value) {
            continue;
        }
        if value.is_variable() || value.as_function().is_some() {
            globals.push(value);
        } else {
            pending.extend(value.operands());
        }
    }
    globals
}
