//! Calls and returns; `back::gcn::registers` has the convention.
//!
//! Arguments and results that the registers cannot hold lie in the caller's frame, and the last argument
//! register has their address.

use super::function::FunctionTranslator;
use super::launch::LaunchValues;
use super::memory::PRIVATE;
use crate::back::from_llvm::{Translated, shape, unsupported};
use crate::back::gcn::generic::LiveIn;
use crate::back::gcn::lower::{MemOperand, Selector};
use crate::back::gcn::opaque::{Constraint, Opaque, OpaqueBody};
use crate::back::gcn::registers::{
    Bank, CALL_TEMPORARY, FIRST_SCALAR_ARGUMENT, PReg, RETURN_ADDRESS, caller_saved,
};
use crate::back::ir::Operand;
use crate::back::isel::Op;
use crate::back::isel::integer::WideValue;
use crate::llvm::{Type, Value};

/// How many words of a call's arguments and result go in registers.
#[derive(Clone, Copy)]
struct Passing {
    /// The VGPR of the first argument.
    first: usize,
    arguments: usize,
    results: usize,
    /// Whether any do not.
    overflows: bool,
}

fn vector(number: usize) -> PReg {
    PReg::new(Bank::Vector, number as u32)
}

fn in_vectors(numbers: std::ops::Range<usize>) -> impl Iterator<Item = Constraint> {
    numbers.map(|it| Constraint::fixed(vector(it), 1))
}

impl FunctionTranslator<'_, '_> {
    pub fn call(&mut self, call: Value) -> Translated<Vec<WideValue>> {
        if call.called().is_some_and(Value::is_inline_asm) {
            self.inline_assembly(call)
        } else if let Some(name) = call.intrinsic_stem() {
            self.intrinsic(call, &name)
        } else {
            self.call_function(call)
        }
    }

    pub fn packed_words(&self, ty: Type) -> Translated<usize> {
        let leaves = if ty.is_void() {
            Vec::new()
        } else {
            shape::leaves(self.layout, ty)?
        };
        Ok(leaves.iter().map(|it| it.bits.div_ceil(32) as usize).sum())
    }

    /// A value as it is passed, with whole words for each leaf.
    pub fn packed(&mut self, value: Value) -> Translated<WideValue> {
        Ok(WideValue::of_words(
            self.value(value)?
                .iter()
                .flat_map(|it| it.words.iter().copied()),
        ))
    }

    fn unpacked(
        &mut self,
        ty: Type,
        words: &mut impl Iterator<Item = Operand>,
    ) -> Translated<Vec<WideValue>> {
        let widths = if ty.is_void() {
            Vec::new()
        } else {
            self.widths(ty)?
        };
        // A call whose type is not the callee's may leave other bits set.
        let leaf = |bits| {
            self.isel.clear_high_bits(WideValue::from_fn(bits, |_| {
                words.next().unwrap_or(0.into())
            }))
        };
        Ok(widths.into_iter().map(leaf).collect())
    }

    fn passing(&self, launch: LaunchValues, arguments: usize, results: usize) -> Passing {
        let (first, all) = (
            launch.vector_words(),
            caller_saved(self.family.program.callee_limit) as usize,
        );
        let overflows = first + arguments > all || results > all;
        Passing {
            first,
            arguments: arguments.min(all - first - usize::from(overflows)),
            results: results.min(all),
            overflows,
        }
    }

    /// Defines the parameters. Returns where the rest of the result goes, if the registers cannot hold it.
    pub fn receive_arguments(&mut self, results: usize) -> Translated<Option<MemOperand>> {
        let function = self.family.function;
        let parameters = function.parameters();
        let count = parameters
            .iter()
            .map(|it| self.packed_words(it.ty()))
            .sum::<Translated<usize>>()?;
        let passing = self.passing(
            self.family.program.launch_values[self.family.index],
            count,
            results,
        );
        let mut arriving = |index| {
            self.isel
                .live_in(LiveIn::Register(vector(passing.first + index)), 32)
        };
        let mut words = Vec::from_iter((0..passing.arguments).map(&mut arriving));
        let rest = passing
            .overflows
            .then(|| MemOperand::new(PRIVATE, &arriving(passing.arguments).into(), 4));
        words.extend(rest.into_iter().flat_map(|it| {
            self.isel
                .load(it, 4 * (count - passing.arguments) as u32)
                .words
        }));
        let mut words = words.into_iter();
        for (index, parameter) in parameters.into_iter().enumerate() {
            let mut value = self.unpacked(parameter.ty(), &mut words)?;
            if let Some((ty, alignment)) = function
                .passed_in_memory(index)
                .filter(|_| function.is_by_value(index))
            {
                let memory = self.memory_of(parameter).filter(|&it| it == PRIVATE);
                let memory = memory
                    .ok_or_else(|| unsupported("a `byval` parameter outside private memory"))?;
                value[0] = self.private_copy(
                    MemOperand::new(memory, &value[0], alignment.unwrap_or(1)),
                    ty,
                    alignment,
                );
            }
            self.define(parameter, value);
        }
        Ok(rest)
    }

    pub fn return_from_function(&mut self, result: &WideValue, rest: Option<MemOperand>) {
        let (mut inputs, mut words) = (Vec::new(), Vec::new());
        if !self.family.function.is_kernel() {
            let (near, far) = result.words.split_at(
                self.passing(LaunchValues::default(), 0, result.words.len())
                    .results,
            );
            rest.into_iter().for_each(|it| {
                self.isel
                    .store(it, &WideValue::of_words(far.iter().copied()))
            });
            words.extend([0, 1].map(|it| {
                self.isel
                    .live_in(LiveIn::Register(RETURN_ADDRESS.plus(it)), 32)
            }));
            words.extend(near);
            inputs.extend(
                [Constraint::fixed(RETURN_ADDRESS, 2)]
                    .into_iter()
                    .chain(in_vectors(0..near.len())),
            );
        }
        self.isel.opaque(
            Opaque {
                body: OpaqueBody::Return,
                results: Vec::new(),
                inputs,
                clobbers: Vec::new(),
            },
            &words,
        );
    }

    /// The registers that a call of one of these functions may overwrite.
    fn clobbers(&self, callees: &[usize], passing: Passing) -> Vec<std::ops::Range<PReg>> {
        let program = self.family.program;
        let most = [
            program.chip.scalar_registers(),
            caller_saved(program.callee_limit),
        ];
        let least = [
            FIRST_SCALAR_ARGUMENT.number().unwrap_or(0),
            passing.results as u32,
        ];
        let end = |bank: Bank| {
            let used = callees.iter().map(|&it| {
                self.family
                    .overwritten
                    .get(it)
                    .map_or(u32::MAX, |it| it[bank as usize])
            });
            PReg::new(
                bank,
                used.fold(least[bank as usize], u32::max)
                    .min(most[bank as usize]),
            )
        };
        vec![
            CALL_TEMPORARY..end(Bank::Scalar),
            vector(0)..end(Bank::Vector),
        ]
    }

    fn call_function(&mut self, call: Value) -> Translated<Vec<WideValue>> {
        let (program, called) = (self.family.program, call.called().expect("it is a call"));
        let direct = program.indices.get(&called).copied();
        if call.called_type().is_variadic() || direct.is_none() && called.as_function().is_some() {
            return Err(unsupported(format_args!("a call of `{}`", called.name())));
        }
        let callees = direct
            .as_ref()
            .map_or(&program.address_taken[..], std::slice::from_ref);
        let launch = callees
            .first()
            .map_or(LaunchValues::default(), |&it| program.launch_values[it]);
        let (mut arguments, results) = (Vec::new(), self.packed_words(call.ty())?);
        for argument in call.inputs() {
            arguments.extend(self.packed(argument)?.words);
        }
        let passing = self.passing(launch, arguments.len(), results);
        let far = WideValue::of_words(arguments.split_off(passing.arguments));
        let rest = passing.overflows.then(|| {
            let address =
                self.reserve(4 * far.words.len().max(results - passing.results) as u64, 4);
            arguments.push(address.low());
            MemOperand::new(PRIVATE, &address, 4)
        });
        rest.into_iter().for_each(|it| self.isel.store(it, &far));

        let growth = self.family.growth.map(|it| self.isel.load(it, 4).low());
        let growth = growth.map(|it| {
            self.isel
                .op(Op::Mul, [it, self.target.chip.wavefront_size().into()])
        });
        let mut inputs = Vec::from_iter(
            [Constraint::any(Bank::Scalar, 2)]
                .into_iter()
                .chain(growth.map(|_| Constraint::any(Bank::Vector, 1))),
        );
        inputs.extend(in_vectors(passing.first..passing.first + arguments.len()));
        for (value, register) in launch.registers() {
            let words = self.launch_value(value).words;
            inputs.push(Constraint::fixed(register, words.len()));
            arguments.extend(words);
        }
        let opaque = Opaque {
            body: OpaqueBody::Call {
                has_grown: growth.is_some(),
            },
            results: in_vectors(0..passing.results).collect(),
            inputs,
            clobbers: self.clobbers(callees, passing),
        };
        let target = WideValue::of_words(self.scalar(called)?.words.into_iter().chain(growth));
        let build = |isel: &mut Selector, target: &WideValue| {
            isel.opaque(opaque.clone(), &[&target.words[..], &arguments].concat())
        };
        // A wave can jump to only one address, and its callee has one frame.
        let mut words = match direct.is_some() && growth.is_none() {
            true => build(&mut self.isel, &target).words,
            false => {
                self.isel
                    .for_each_value(&target, passing.results as u32, build)
                    .words
            }
        };
        words.extend(rest.into_iter().flat_map(|it| {
            self.isel
                .load(it, 4 * (results - passing.results) as u32)
                .words
        }));
        self.unpacked(call.ty(), &mut words.into_iter())
    }
}
