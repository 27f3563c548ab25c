//! Storing a kernel's results where the host can compare them.

use super::Generator;
use crate::generated::syntax::*;

/// Up to this many lanes are stored as they are. More are hashed, which keeps the kernel short.
const STORED_LANES: usize = 20;

impl Generator {
    pub(super) fn store_results(&mut self) -> Vec<Statement> {
        let mut lanes = Vec::new();
        for variable in &self.scope.results {
            let parts = match variable.ty.lanes {
                1 => vec![variable.clone()],
                lanes => (0..lanes).map(|lane| variable.lane(lane)).collect(),
            };
            let places = (0..variable.length)
                .flat_map(|index| parts.iter().map(move |it| it.element(index)));
            lanes.extend(places.map(|place| place.get()));
        }
        if lanes.is_empty() {
            return Vec::new();
        }
        let is_hashed = lanes.len() > STORED_LANES;
        let words = Vec::from_iter(lanes.into_iter().flat_map(words));
        let out = self.output(if is_hashed { 1 } else { words.len() });
        if !is_hashed {
            return words
                .into_iter()
                .enumerate()
                .map(|(index, word)| out.element(index).set(word))
                .collect();
        }
        let hash = self.initialized(Type::UINT.constant(0));
        let mix = |word| {
            hash.set(
                hash.get()
                    .with(Operator::Multiply, 31)
                    .binary(Operator::Add, word),
            )
        };
        words
            .into_iter()
            .map(mix)
            .chain([out.set(hash.get())])
            .collect()
    }
}

/// The bits of a scalar, as `uint`s. All NaNs give the same, since their bits are the device's choice.
fn words(mut value: Expression) -> Vec<Expression> {
    if value.ty.is_float() {
        let (ty, is_nan) = (
            value.ty.unsigned(),
            value.clone().compare(Relation::NotEqual, value.clone()),
        );
        value = is_nan.choose(ty.constant(-1), value.unary(Unary::Reinterpret, ty));
    }
    let high = (value.ty.bits == 64).then(|| value.clone().with(Operator::ShiftRight, 32));
    [value]
        .into_iter()
        .chain(high)
        .map(|word| word.to(Type::UINT))
        .collect()
}
