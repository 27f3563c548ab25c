//! Puts an instruction on doubles in two or four slots of a group.
//!
//! The last of its slots reads the low words, and the others the high words. Each pair of slots gives
//! the result, with its low word first (Evergreen manual, pages 161 and 259).

use smallvec::SmallVec;

use super::{BlockScheduler, CodePiece, site};
use crate::back::ir::error::GenerateError;
use crate::back::ir::{GprWord, IrStep, SourceLine, Temp};
use crate::back::terascale::bundle::{AluPacket, PlacedAlu, Site};
use crate::back::terascale::regalloc::GprSet;
use crate::isa::generated::terascale::Opcode;

/// Each with its modifiers; the high words come first.
type DoubleSources = SmallVec<[(Site, bool, bool); 6]>;

impl BlockScheduler<'_, '_> {
    /// Unless it `is_forced`, it takes no register that has not been used yet.
    pub(super) fn try_double(
        &mut self,
        packet: &mut AluPacket,
        step: &IrStep,
        opcode: Opcode,
        is_forced: bool,
    ) -> Result<bool, GenerateError> {
        let inputs = step.inputs.iter();
        let sources = inputs.map(|it| (site(self.pool, it.datum), it.negate, it.absolute));
        let mut sources: DoubleSources = sources.collect();
        let before = self.pool.taken;
        if !is_forced && before.len() + step.results.len() as u32 > self.ceiling() {
            return Ok(false);
        }
        step.temps_read().for_each(|temp| self.pool.read(temp));
        let mut options = [0, 2].map(|first| self.double_places(&step.results, first));
        options.sort_by_key(|places| {
            let is_shared = self.pool.web_place(step.results[0]) == Some(places[0]);
            (!is_shared, places[0].register.max(places[1].register))
        });
        let limit = match is_forced {
            true => self.job.limit,
            false => self.pool.used.count(),
        };
        for places in options {
            if places.iter().any(|it| u32::from(it.register) >= limit) {
                continue;
            }
            let mut filled = self.with_double(packet, (opcode, step.line), &sources, &places);
            if filled.is_none() && is_forced {
                self.part_low_words(&mut sources, before)?;
                filled = self.with_double(packet, (opcode, step.line), &sources, &places);
            }
            if let Some(filled) = filled {
                *packet = filled;
                let mut results = step.results.iter().zip(places);
                results.try_for_each(|(&temp, place)| self.pool.assign(temp, place))?;
                return Ok(true);
            }
        }
        step.temps_read().for_each(|temp| self.pool.unread(temp));
        Ok(false)
    }

    /// A place for each result, in the channels from `first` on.
    fn double_places(&self, results: &[Temp], first: u8) -> SmallVec<[GprWord; 4]> {
        let taken = &self.pool.taken;
        let place = |(&result, channel): (&Temp, u8)| {
            let shared = self.pool.web_place(result);
            let shared = shared.filter(|&it| it.channel == channel && !taken.contains(it));

            shared.unwrap_or(taken.gap(channel))
        };
        let channels = (first..).map(|it| it % 4);
        results.iter().zip(channels).map(place).collect()
    }

    fn with_double(
        &self,
        packet: &AluPacket,
        (opcode, line): (Opcode, SourceLine),
        sources: &DoubleSources,
        places: &[GprWord],
    ) -> Option<AluPacket> {
        let (highs, lows) = sources.split_at(sources.len() / 2);
        let last = places.iter().map(|it| it.channel).max();
        let mut packet = packet.clone();
        let fits = places.iter().all(|&place| {
            let part = PlacedAlu {
                opcode,
                line,
                result: Some(Site::Register(place)),
                sources: if Some(place.channel) == last {
                    lows
                } else {
                    highs
                }
                .into(),
            };
            packet.try_add(self.job.chip, &part)
        });
        fits.then_some(packet)
    }

    /// A group reads each channel from three registers at most. So this copies the low words to a
    /// channel that has no high word, and to words that are not `taken`.
    fn part_low_words(
        &mut self,
        sources: &mut DoubleSources,
        mut taken: GprSet,
    ) -> Result<(), GenerateError> {
        let count = sources.len() / 2;
        let (highs, lows) = sources.split_at_mut(count);
        let has_high =
            |channel| (highs.iter()).any(|it| it.0.word().is_some_and(|it| it.channel == channel));
        for (low, ..) in lows {
            if !low.word().is_some_and(|it| has_high(it.channel)) {
                continue;
            }
            let mut gaps = (0..4).map(|channel| taken.gap(channel));
            let place = gaps.find(|&it| !has_high(it.channel) && self.pool.exists(it));
            let place = place.ok_or(GenerateError::Registers)?;
            taken.insert(place);
            self.pool.used.insert(place);
            let copy = PlacedAlu::new(Opcode::Mov, Some(Site::Register(place)), &[*low]);
            (self.pieces).push(CodePiece::Group(AluPacket::of(self.job.chip, &copy)));
            *low = Site::Register(place);
        }
        Ok(())
    }
}
