//! The interpreter.

use std::cell::Cell;

use smallvec::smallvec;

use super::{Lanes, arithmetic, load, store};
use crate::generated::syntax::*;

/// How a statement ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flow {
    Next,
    Break,
    Continue,
    Goto(Label),
}

pub struct WorkItem {
    pub bytes: Vec<u8>,
    /// For each atomic that it has done: whether it is local, the counter and the operand.
    pub atomics: Vec<(bool, usize, i128)>,
    has_underflowed: Cell<bool>,
}

/// Runs a statement of the kernel's outermost block.
pub fn run_group(group: &mut [WorkItem], statement: &Statement) {
    let Statement::Exchange {
        offer,
        source,
        result,
        ..
    } = statement
    else {
        for item in group {
            assert_eq!(item.step(statement, None), Flow::Next);
        }
        return;
    };
    let offers = Vec::from_iter(group.iter().map(|item| item.value(offer)));
    for item in group {
        item.write(result, &offers[item.scalar(source) as usize]);
    }
}

/// The statement of `block` that is the label, or has it inside.
fn find(block: &[Statement], label: Label) -> Option<usize> {
    block.iter().position(|statement| match statement {
        Statement::Label(this) => *this == label,
        Statement::If(_, then, otherwise) => find(then, label).or(find(otherwise, label)).is_some(),
        Statement::Block(body) | Statement::Loop { body, .. } | Statement::Switch(_, body) => {
            find(body, label).is_some()
        }
        _ => false,
    })
}

impl WorkItem {
    pub fn new(kernel: &Kernel, id: usize) -> WorkItem {
        let mut bytes = kernel.bytes.clone();
        for (offset, id) in [(GLOBAL_ID, id), (LOCAL_ID, id % kernel.grid.group_size)] {
            store(&mut bytes[offset..], Type::UINT, &[id as i128]);
        }
        for parameter in &kernel.parameters {
            if let Passed::Rows(offset, rows) = &parameter.passed {
                let size = rows.bytes.len() / kernel.grid.items();
                bytes[*offset..][..size].copy_from_slice(&rows.bytes[id * size..][..size]);
            }
        }
        WorkItem {
            bytes,
            atomics: Vec::new(),
            has_underflowed: Cell::new(false),
        }
    }

    pub fn has_underflowed(&self) -> bool {
        self.has_underflowed.get()
    }

    fn read(&self, offset: usize, ty: Type) -> Lanes {
        load(&self.bytes[offset..], ty).take(ty.lanes).collect()
    }

    fn write(&mut self, place: &Place, lanes: &[i128]) {
        let offset = self.offset(place, 0);
        store(&mut self.bytes[offset..], place.variable.ty, lanes);
    }

    /// Where a place lies, which may be up to `beyond` elements past the array's last.
    fn offset(&self, Place { variable, index }: &Place, beyond: usize) -> usize {
        let &Variable {
            offset,
            stride,
            length,
            pointer,
            ..
        } = variable;
        let start = pointer.map_or(offset as i128, |at| self.read(at, Type::POINTER)[0]);
        let found = (start + self.scalar(index) * stride as i128) as usize;
        let bounds = offset..offset + (length + beyond) * stride;
        assert!(
            bounds.contains(&found),
            "{} is out of bounds",
            variable.spelling
        );
        found
    }

    fn scalar(&self, expression: &Expression) -> i128 {
        self.value(expression)[0]
    }

    fn holds(&self, condition: &Expression) -> bool {
        self.scalar(condition) != 0
    }

    fn zip(&self, [x, y]: &[Expression; 2], apply: impl Fn(i128, i128) -> i128) -> Lanes {
        let (mut lanes, right) = (self.value(x), self.value(y));
        lanes
            .iter_mut()
            .zip(&right)
            .for_each(|(x, &y)| *x = apply(*x, y));
        lanes
    }

    fn value(&self, expression: &Expression) -> Lanes {
        let ty = expression.ty;
        let lanes: Lanes = match &expression.form {
            Form::Constant(value) => smallvec![*value; ty.lanes],
            Form::LateZero(_, mask) => self.value(mask),
            Form::Read(place) => self.read(self.offset(place, 0), ty),
            Form::Address(place) => smallvec![self.offset(place, 1) as i128],
            Form::Unary(operator, operand) => {
                let apply = |&x| arithmetic::unary(*operator, operand.ty, ty, x);
                self.value(operand).iter().map(apply).collect()
            }
            Form::Binary(operator, pair) => {
                self.zip(pair, |x, y| arithmetic::binary(*operator, ty, x, y))
            }
            Form::NoWrap(operator, pair) => {
                self.zip(pair, |x, y| arithmetic::no_wrap(*operator, ty, x, y))
            }
            Form::InHalves(operator, pair) => {
                self.zip(pair, |x, y| arithmetic::in_halves(*operator, x, y))
            }
            Form::Compare(relation, pair) => {
                let truth = if ty.lanes == 1 { 1 } else { -1 };
                self.zip(pair, |x, y| {
                    truth * i128::from(arithmetic::compare(*relation, pair[0].ty, x, y))
                })
            }
            Form::Both(pair) => smallvec![pair.iter().all(|it| self.holds(it)).into()],
            Form::Either(pair) => smallvec![pair.iter().any(|it| self.holds(it)).into()],
            Form::Choose(operands) => match &**operands {
                [condition, then, otherwise] if condition.ty.lanes == 1 => {
                    self.value(if self.holds(condition) {
                        then
                    } else {
                        otherwise
                    })
                }
                operands => {
                    let [mask, then, otherwise] = operands.each_ref().map(|it| self.value(it));
                    (0..ty.lanes)
                        .map(|i| if mask[i] < 0 { then[i] } else { otherwise[i] })
                        .collect()
                }
            },
            Form::Swizzle(vector, lanes) => {
                let vector = self.value(vector);
                lanes.iter().map(|&lane| vector[lane]).collect()
            }
            Form::Join(parts) => match &parts[..] {
                [scalar] => smallvec![self.scalar(scalar); ty.lanes],
                _ => parts.iter().flat_map(|part| self.value(part)).collect(),
            },
        };
        if ty.is_float() && lanes.iter().any(|&lane| arithmetic::is_tiny(ty, lane)) {
            self.has_underflowed.set(true);
        }
        lanes
    }

    /// Runs a block from its start, or from the label `entry` inside it.
    fn run(&mut self, block: &[Statement], entry: Option<Label>) -> Flow {
        let first = entry.map_or(0, |label| find(block, label).unwrap());
        self.run_from(block, first, entry)
    }

    fn run_from(&mut self, block: &[Statement], mut next: usize, mut entry: Option<Label>) -> Flow {
        while let Some(statement) = block.get(next) {
            match self.step(statement, entry.take()) {
                Flow::Next => next += 1,
                Flow::Goto(label) if let Some(target) = find(block, label) => {
                    (next, entry) = (target, Some(label));
                }
                flow => return flow,
            }
        }
        Flow::Next
    }

    fn step(&mut self, statement: &Statement, mut entry: Option<Label>) -> Flow {
        match statement {
            Statement::Assign(place, value) => self.write(place, &self.value(value)),
            Statement::Copy(to, from) => {
                let (start, destination) = (self.offset(from, 0), self.offset(to, 0));
                self.bytes
                    .copy_within(start..start + from.variable.stride, destination);
            }
            Statement::Block(body) => return self.run(body, entry),
            Statement::If(condition, then, otherwise) => {
                let is_taken = match entry {
                    Some(label) => find(then, label).is_some(),
                    None => self.holds(condition),
                };
                return self.run(if is_taken { then } else { otherwise }, entry);
            }
            Statement::Loop {
                is_do,
                condition,
                step: (counter, next),
                body,
            } => {
                let mut goes_on = *is_do || entry.is_some() || self.holds(condition);
                while goes_on {
                    match self.run(body, entry.take()) {
                        Flow::Next | Flow::Continue => self.write(counter, &self.value(next)),
                        Flow::Break => break,
                        goto => return goto,
                    }
                    goes_on = self.holds(condition);
                }
            }
            Statement::Switch(selector, body) => {
                let case = |wanted| {
                    body.iter()
                        .position(|it| matches!(it, Statement::Case(this) if *this == wanted))
                };
                let first = match entry {
                    Some(label) => find(body, label),
                    None => case(Some(self.scalar(selector))).or(case(None)),
                };
                let flow = self.run_from(body, first.unwrap_or(body.len()), entry);
                if flow != Flow::Break {
                    return flow;
                }
            }
            Statement::Case(_) | Statement::Label(_) => {}
            Statement::Goto(label) => return Flow::Goto(*label),
            Statement::Break => return Flow::Break,
            Statement::Continue => return Flow::Continue,
            Statement::Call {
                function,
                arguments,
                pointee,
                result,
            } => {
                let value = self.call(function, arguments, pointee);
                self.write(result, &value);
            }
            Statement::Atomic {
                is_local,
                counter,
                value,
            } => {
                self.atomics.push((*is_local, *counter, self.scalar(value)));
            }
            Statement::Exchange { .. } => unreachable!("the whole group does that"),
        }
        Flow::Next
    }

    fn call(&mut self, function: &Function, arguments: &[Expression], pointee: &Place) -> Lanes {
        for (parameter, argument) in function.parameters.iter().zip(arguments) {
            self.write(&parameter.element(0), &self.value(argument));
        }
        // The function has no other way to that variable, so a copy is as good as a pointer.
        let (original, copy) = (self.offset(pointee, 0), function.pointee.offset);
        let size = function.pointee.ty.size();
        self.bytes.copy_within(original..original + size, copy);
        assert_eq!(self.run(&function.body, None), Flow::Next);
        self.bytes.copy_within(copy..copy + size, original);
        self.value(&function.result)
    }
}
