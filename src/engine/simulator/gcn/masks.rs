//! The fast path of bitwise operations on lane masks, which most scalar instructions are.

use super::registers::{EXEC, GcnWave, ScalarPlace};
use super::scalar::{ScalarStep, SccRule};

pub(super) struct MaskStep {
    /// The value is the exclusive or of `a & b`, `a`, `b` and all ones, each under its mask here.
    terms: [u64; 4],
    /// The register pairs of `a` and `b`.
    sources: [u8; 2],
    /// The destination, and the pair that takes the value. Where they differ, the first saves `b`.
    result: u8,
    target: u8,
    pub writes_scc: bool,
}

impl MaskStep {
    /// `None` unless the step is bitwise, and all its registers are pairs.
    pub fn of(step: &ScalarStep) -> Option<Self> {
        let result = step.result.pair().filter(|_| step.is_bitwise)?;
        let [a, b, _] = step.sources;
        // A constant goes into the terms, so any pair can stand for it.
        let pair = |source: ScalarPlace| source.pair().or(source.as_constant().map(|_| result));
        let value = |first: u64, second: u64| {
            let [a, b] =
                [(a, first), (b, second)].map(|(it, bits)| it.as_constant().unwrap_or(bits));
            (step.formula)(a, b, 0, &mut false)
        };
        let [neither, only_a, only_b, both] =
            [value(0, 0), value(!0, 0), value(0, !0), value(!0, !0)];
        Some(Self {
            terms: [
                neither ^ only_a ^ only_b ^ both,
                neither ^ only_a,
                neither ^ only_b,
                neither,
            ],
            sources: [pair(a)?, pair(b)?],
            result,
            target: if step.rule == SccRule::SavesExec {
                EXEC.pair()?
            } else {
                result
            },
            writes_scc: step.rule != SccRule::Kept,
        })
    }

    #[inline(always)]
    pub fn run(&self, wave: &mut GcnWave) {
        let ([a, b], terms) = (self.sources.map(|it| wave.scalars.pair(it)), &self.terms);
        let value = a & (b & terms[0] ^ terms[1]) ^ b & terms[2] ^ terms[3];
        wave.scoreboard.scalar_writes_pair(self.result);
        wave.scalars.set_pair(self.result, b);
        wave.scalars.set_pair(self.target, value);
        if self.writes_scc {
            wave.scc = value != 0;
        }
    }
}
