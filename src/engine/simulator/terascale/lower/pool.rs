//! The rows of a program besides its registers.

use std::collections::HashMap;
use std::hash::Hash;

use crate::engine::simulator::float::SIGN;
use crate::engine::simulator::terascale::float::flushed;
use crate::engine::simulator::terascale::rows::LaneRow;
use crate::engine::simulator::terascale::setup::ChipSetup;
use crate::runtime::Fault;

/// The most constants, and the most uniforms, that keep a row for the whole dispatch. Others are
/// filled in at each use.
const KEPT_ROWS: usize = 256;

/// What an instruction does to a source before it uses it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SourceModifiers {
    pub(super) is_absolute: bool,
    pub(super) is_negated: bool,
    pub(super) flushes: bool,
}

impl SourceModifiers {
    pub(super) fn apply(self, bits: u32) -> u32 {
        let bits = if self.is_absolute { bits & !SIGN } else { bits };
        let bits = if self.is_negated { bits ^ SIGN } else { bits };
        flushed(bits, !self.flushes)
    }
}

/// A word of a constant buffer, such as an argument. It is fixed only for one dispatch.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Uniform {
    pub(super) buffer: u32,
    pub(super) word: u32,
}

#[derive(Default)]
pub(in crate::engine::simulator::terascale) struct RowPool {
    pub(super) count: u16,
    /// Temporaries for a clause's even groups and for its odd ones. They alternate because a group
    /// reads the results of the one before.
    pub(super) temps: [Vec<LaneRow>; 2],
    pub(super) queue: Vec<LaneRow>,
    pub constants: HashMap<u32, LaneRow>,
    uniforms: HashMap<(Uniform, SourceModifiers), LaneRow>,
    /// Whether a uniform lay outside its buffer, which was decoded as a fault.
    has_stray_uniform: bool,
}

impl RowPool {
    pub fn rows(&self) -> usize {
        LaneRow::FIRST_FREE.plus(self.count).0.into()
    }

    /// The `n`th row of a list, which grows as needed.
    pub(super) fn nth(count: &mut u16, list: &mut Vec<LaneRow>, n: usize) -> LaneRow {
        if n == list.len() {
            list.push(LaneRow::FIRST_FREE.plus(*count));
            *count += 1;
        }
        list[n]
    }

    pub(super) fn constant(&mut self, value: u32) -> Option<LaneRow> {
        kept(&mut self.count, &mut self.constants, value)
    }

    /// Faults if the uniform lies outside its buffer.
    pub(super) fn uniform(
        &mut self,
        setup: &ChipSetup<'_>,
        uniform: Uniform,
        modifiers: SourceModifiers,
    ) -> Result<Option<LaneRow>, Fault> {
        let value = setup.constant(uniform.buffer, uniform.word);
        value.inspect_err(|_| self.has_stray_uniform = true)?;
        Ok(kept(
            &mut self.count,
            &mut self.uniforms,
            (uniform, modifiers),
        ))
    }

    /// Each row of a uniform that lies within its buffer, with its value.
    pub fn uniform_values(&self, setup: &ChipSetup<'_>) -> impl Iterator<Item = (LaneRow, u32)> {
        self.uniforms
            .iter()
            .filter_map(|(&(uniform, modifiers), &row)| {
                let bits = setup.constant(uniform.buffer, uniform.word).ok()?;
                Some((row, modifiers.apply(bits)))
            })
    }

    /// Whether every uniform lay within its buffer when it was decoded, and does so in `setup`.
    pub fn has_same_bounds(&self, setup: &ChipSetup<'_>) -> bool {
        !self.has_stray_uniform && self.uniform_values(setup).count() == self.uniforms.len()
    }
}

/// The row that is kept for `key`, unless there are too many.
fn kept<K: Copy + Eq + Hash>(
    count: &mut u16,
    rows: &mut HashMap<K, LaneRow>,
    key: K,
) -> Option<LaneRow> {
    if rows.len() < KEPT_ROWS && !rows.contains_key(&key) {
        rows.insert(key, LaneRow::FIRST_FREE.plus(*count));
        *count += 1;
    }
    rows.get(&key).copied()
}
