//! What a kernel must give, by the host's arithmetic.

use super::syntax::*;

/// What a launch leaves in its buffers.
pub struct Expected {
    /// For each work-item, a sum over all its variables.
    pub sums: Vec<u64>,
    /// The global counters, and then each group's local ones.
    pub counters: Vec<u32>,
}

/// The factor from one lane to the next in a work-item's sum.
pub const MIX: u64 = 31;

type Lanes = Vec<i128>;

pub fn store(bytes: &mut [u8], ty: Type, lanes: &[i128]) {
    for (slot, lane) in bytes.chunks_mut(ty.bits as usize / 8).zip(lanes) {
        slot.copy_from_slice(&lane.to_le_bytes()[..slot.len()]);
    }
}

fn load(bytes: &[u8], ty: Type) -> Lanes {
    let lane = |slot: &[u8]| {
        slot.iter()
            .rfold(0, |high, &byte| high << 8 | i128::from(byte))
    };
    bytes
        .chunks(ty.bits as usize / 8)
        .take(ty.lanes)
        .map(|slot| ty.wrap(lane(slot)))
        .collect()
}

fn apply(operator: Operator, ty: Type, x: i128, y: i128) -> i128 {
    let unsigned = Type {
        signed: false,
        ..ty
    };
    ty.wrap(match operator {
        Operator::Add => x + y,
        Operator::Subtract => x - y,
        Operator::Multiply => x.wrapping_mul(y),
        Operator::And => x & y,
        Operator::Or => x | y,
        Operator::Xor => x ^ y,
        Operator::ShiftLeft => x << y,
        Operator::ShiftRight => x >> y,
        Operator::Divide => x / y,
        Operator::Remainder => x % y,
        Operator::Min => x.min(y),
        Operator::Max => x.max(y),
        Operator::Rotate => {
            let (bits, by) = (unsigned.wrap(x), y.rem_euclid(ty.bits.into()));
            bits << by | bits >> (i128::from(ty.bits) - by)
        }
        Operator::MultiplyHigh => x.wrapping_mul(y) >> ty.bits,
        Operator::AddSaturating => (x + y).clamp(if ty.signed { !ty.max() } else { 0 }, ty.max()),
    })
}

impl Real {
    /// How far each operand is shifted right. It then has more bits than a product can keep.
    pub fn cut(self) -> u32 {
        match self {
            Real::Half => 56,
            Real::Float => 36,
            Real::Double => 32,
        }
    }

    fn apply(self, operator: Operator, [x, y]: [i128; 2]) -> i128 {
        let exactly = |x: f64, y: f64| match operator {
            Operator::Add => x + y,
            Operator::Subtract => x - y,
            _ => x * y,
        };
        let [x, y] = [x, y].map(|whole| (whole >> self.cut()) as f64);
        (match self {
            Real::Double => exactly(x, y),
            // A double holds any sum or product of two such floats exactly.
            Real::Float => f64::from(exactly(f64::from(x as f32), f64::from(y as f32)) as f32),
            Real::Half => {
                let exact = exactly(x, y);
                let unit = f64::from(1 << (exact.abs() as u32 | 0x400).ilog2()) / 1024.0;
                (exact / unit).round_ties_even() * unit
            }
        }) as i128
    }
}

/// How a statement ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Next,
    Break,
    Continue,
}

struct WorkItem<'a> {
    kernel: &'a Kernel,
    id: usize,
    bytes: Vec<u8>,
    /// The counters that it has updated, by their place among all, and with what.
    updates: Vec<(usize, i128)>,
}

impl WorkItem<'_> {
    fn offset(&self, Place { variable, index }: &Place) -> usize {
        variable.offset + self.value(index)[0] as usize % variable.length * variable.stride
    }

    fn value(&self, Expression { ty, form }: &Expression) -> Lanes {
        let each = |value, change: &dyn Fn(i128) -> i128| {
            self.value(value).into_iter().map(change).collect()
        };
        let bits = |lane| {
            Type {
                signed: false,
                ..*ty
            }
            .wrap(lane)
        };
        match form {
            Form::Constant(value) => vec![*value; ty.lanes],
            Form::LocalId => vec![(self.id % GROUP) as i128],
            Form::GlobalId => vec![self.id as i128],
            Form::Read(place) => load(&self.bytes[self.offset(place)..], *ty),
            Form::Binary(operator, operands) => {
                let [x, y] = operands.each_ref().map(|operand| self.value(operand));
                x.into_iter()
                    .zip(y)
                    .map(|(x, y)| apply(*operator, *ty, x, y))
                    .collect()
            }
            Form::LeadingZeros(value) => each(value, &|lane| {
                (bits(lane).leading_zeros() - (128 - ty.bits)).into()
            }),
            Form::CountOnes(value) => each(value, &|lane| bits(lane).count_ones().into()),
            Form::Convert(value) => each(value, &|lane| ty.wrap(lane)),
            Form::Swizzle(vector, lanes) => {
                let vector = self.value(vector);
                lanes.iter().map(|&lane| vector[lane]).collect()
            }
            Form::Join(parts) => parts.iter().flat_map(|part| self.value(part)).collect(),
            Form::Choose(operands) => {
                let [x, y, less, other] = operands.each_ref().map(|operand| self.value(operand));
                (0..ty.lanes)
                    .map(|i| if x[i] < y[i] { less[i] } else { other[i] })
                    .collect()
            }
            Form::Rounded(real, operator, operands) => {
                vec![real.apply(
                    *operator,
                    operands.each_ref().map(|operand| self.value(operand)[0]),
                )]
            }
        }
    }

    fn set(&mut self, offset: usize, ty: Type, lanes: &[i128]) {
        store(&mut self.bytes[offset..], ty, lanes);
    }

    fn run(&mut self, block: &[Statement]) -> Flow {
        let mut flows = block.iter().map(|statement| self.step(statement));
        flows.find(|&flow| flow != Flow::Next).unwrap_or(Flow::Next)
    }

    fn step(&mut self, statement: &Statement) -> Flow {
        match statement {
            Statement::Assign(place, value) => {
                self.set(self.offset(place), value.ty, &self.value(value))
            }
            Statement::AssignLane(place, lane, value) => {
                self.set(
                    self.offset(place) + lane * value.ty.size(),
                    value.ty,
                    &self.value(value),
                );
            }
            Statement::Copy(to, from) => {
                let (start, destination) = (self.offset(from), self.offset(to));
                self.bytes
                    .copy_within(start..start + from.variable.stride, destination);
            }
            Statement::If([x, y], then, otherwise) => {
                return self.run(if self.value(x) < self.value(y) {
                    then
                } else {
                    otherwise
                });
            }
            Statement::Loop {
                counter,
                turns,
                is_do,
                body,
            } => {
                for turn in 0.. {
                    self.set(counter.offset, counter.ty, &[turn]);
                    let goes_on = *is_do && turn == 0 || turn < self.value(turns)[0];
                    if !goes_on || self.run(body) == Flow::Break {
                        break;
                    }
                }
            }
            Statement::Switch(selector, cases) => {
                let first = (self.value(selector)[0] as usize).min(cases.len() - 1);
                if self.run(&cases[first..].concat()) == Flow::Continue {
                    return Flow::Continue;
                }
            }
            Statement::Break => return Flow::Break,
            Statement::Continue => return Flow::Continue,
            Statement::Call(number, result, pointee, arguments) => {
                let (function, pointee) = (&self.kernel.functions[*number], self.offset(pointee));
                for (parameter, argument) in function.parameters.iter().zip(arguments) {
                    self.set(parameter.offset, parameter.ty, &self.value(argument));
                }
                // The function has no other way to that variable, so a copy is as good as a pointer.
                let (copy, size) = (function.pointee.offset, function.pointee.ty.size());
                self.bytes.copy_within(pointee..pointee + size, copy);
                self.run(&function.body);
                self.bytes.copy_within(copy..copy + size, pointee);
                self.set(
                    self.offset(result),
                    function.result.ty,
                    &self.value(&function.result),
                );
            }
            Statement::Atomic {
                is_local,
                counter,
                value,
            } => {
                let set = if *is_local { 1 + self.id / GROUP } else { 0 };
                self.updates
                    .push((set * COUNTERS + counter, self.value(value)[0]));
            }
            Statement::Exchange(..) => unreachable!("the whole group does that"),
        }
        Flow::Next
    }

    fn sum(&self) -> u64 {
        let elements = self.kernel.results.iter().flat_map(|it| {
            (0..it.length)
                .flat_map(|index| load(&self.bytes[it.offset + index * it.stride..], it.ty))
        });
        elements.fold(0, |sum: u64, lane| {
            sum.wrapping_mul(MIX).wrapping_add(lane as u64)
        })
    }
}

pub fn run(kernel: &Kernel) -> Expected {
    let item = |id| WorkItem {
        kernel,
        id,
        bytes: kernel.bytes.clone(),
        updates: Vec::new(),
    };
    let mut items: Vec<_> = (0..GROUP * GROUPS).map(item).collect();
    for group in items.chunks_mut(GROUP) {
        for statement in &kernel.body {
            let Statement::Exchange(place, [offer, source]) = statement else {
                group.iter_mut().for_each(|item| _ = item.step(statement));
                continue;
            };
            let offers: Vec<_> = group.iter().map(|item| item.value(offer)).collect();
            for item in &mut *group {
                item.set(
                    item.offset(place),
                    offer.ty,
                    &offers[item.value(source)[0] as usize % GROUP],
                );
            }
        }
    }
    let mut counters = vec![COUNTER_START; (1 + GROUPS) * COUNTERS];
    for &(counter, value) in items.iter().flat_map(|item| &item.updates) {
        let old = counters[counter].into();
        counters[counter] = apply(ATOMICS[counter % COUNTERS], Type::UINT, old, value) as u32;
    }
    Expected {
        sums: items.iter().map(WorkItem::sum).collect(),
        counters,
    }
}
