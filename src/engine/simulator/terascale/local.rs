//! The instructions on local memory, and the atomic operations that global memory shares with them.

use super::float::{float, flushed};
use super::rows::LaneRow;
use super::running::RunningWave;
use crate::engine::simulator::gather;
use crate::engine::simulator::lanes;
use crate::engine::simulator::local::{LocalMemory, LocalShape};
use crate::engine::simulator::simd::HostVectors;
use crate::engine::simulator::wave::WaveFault;
use crate::isa::generated::terascale::Opcode;
use crate::runtime::Fault;

/// A word's new value, from its old one and two operands. Of two, the first is the mask or the
/// comparand.
pub(super) type AtomicUpdate = fn(u32, u32, u32) -> u32;

#[derive(Clone, Copy)]
pub(super) enum LocalAccess {
    Read { bytes: u32, is_signed: bool },
    Write { bytes: u32 },
    Update(AtomicUpdate),
}

impl LocalAccess {
    /// Returns the value that was read, if any.
    #[inline(always)]
    fn perform(
        self,
        local: &mut LocalMemory,
        address: u32,
        [a, b]: [u32; 2],
    ) -> Result<u32, Fault> {
        match self {
            LocalAccess::Read { bytes, is_signed } => Ok(gather::extend(
                local.read(address, bytes)?,
                bytes,
                is_signed,
            )),
            LocalAccess::Write { bytes } => local.write(address, bytes, a).map(|()| 0),
            LocalAccess::Update(update) => local.update(address, |old| update(old, a, b)),
        }
    }
}

/// One access to local memory. An instruction with two addresses has two.
pub(super) struct LocalStep {
    pub(super) access: LocalAccess,
    pub(super) address: LaneRow,
    pub(super) offset: u32,
    pub(super) operands: [LaneRow; 2],
    /// Where the old value goes.
    pub(super) into: Option<LaneRow>,
}

/// The update of an atomic operation on either memory.
pub(super) fn word_update(opcode: Opcode) -> Option<AtomicUpdate> {
    use Opcode::*;
    Some(match opcode {
        LdsAdd | LdsAddRet | RatAdd | RatAddRtn => |old, a, _| old.wrapping_add(a),
        LdsSub | LdsSubRet | RatSub | RatSubRtn => |old, a, _| old.wrapping_sub(a),
        LdsRsub | LdsRsubRet | RatRsub | RatRsubRtn => |old, a, _| a.wrapping_sub(old),
        LdsInc | LdsIncRet | RatIncUint | RatIncUintRtn => {
            |old, a, _| if old >= a { 0 } else { old + 1 }
        }
        LdsDec | LdsDecRet | RatDecUint | RatDecUintRtn => |old, a, _| old.wrapping_sub(1).min(a),
        LdsMinInt | LdsMinIntRet | RatMinInt | RatMinIntRtn => {
            |old, a, _| (old as i32).min(a as i32) as u32
        }
        LdsMaxInt | LdsMaxIntRet | RatMaxInt | RatMaxIntRtn => {
            |old, a, _| (old as i32).max(a as i32) as u32
        }
        LdsMinUint | LdsMinUintRet | RatMinUint | RatMinUintRtn => |old, a, _| old.min(a),
        LdsMaxUint | LdsMaxUintRet | RatMaxUint | RatMaxUintRtn => |old, a, _| old.max(a),
        LdsAnd | LdsAndRet | RatAnd | RatAndRtn => |old, a, _| old & a,
        LdsOr | LdsOrRet | RatOr | RatOrRtn => |old, a, _| old | a,
        LdsXor | LdsXorRet | RatXor | RatXorRtn => |old, a, _| old ^ a,
        LdsMskor | LdsMskorRet | RatMskor | RatMskorRtn => |old, mask, a| old & !mask | a,
        LdsXchgRet | LdsXchgRelRet | LdsXchg2Ret | RatXchgRtn => |_, a, _| a,
        RatStoreRawFdenorm | RatXchgFdenormRtn => |_, a, _| flushed(a, false),
        LdsCmpStore | LdsCmpXchgRet | RatCmpxchgInt | RatCmpxchgIntRtn => {
            |old, expected, a| if old == expected { a } else { old }
        }
        LdsCmpStoreSpf | LdsCmpXchgSpfRet | RatCmpxchgFlt | RatCmpxchgFltRtn => {
            |old, expected, a| {
                if float(old) == float(expected) {
                    a
                } else {
                    old
                }
            }
        }
        RatCmpxchgFdenorm | RatCmpxchgFdenormRtn => |old, expected, a| {
            let is_equal = float(flushed(old, false)) == float(flushed(expected, false));
            if is_equal { flushed(a, false) } else { old }
        },
        RatNop | RatNopRtn => |old, _, _| old,
        _ => return None,
    })
}

impl RunningWave<'_, '_> {
    #[inline(always)]
    pub(super) fn access_local(
        &mut self,
        host: HostVectors,
        step: &LocalStep,
        lanes: u64,
    ) -> Result<(), WaveFault> {
        match self.access_local_wave(host, step, lanes) {
            Some(()) => Ok(()),
            None => self.access_local_lanes(step, lanes),
        }
    }

    /// The fast path, for a read or a write.
    #[inline(always)]
    fn access_local_wave(&mut self, host: HostVectors, step: &LocalStep, lanes: u64) -> Option<()> {
        if self.group.is_observed() {
            return None;
        }
        let (rows, local) = (&mut self.wave.rows, &mut self.group.local);
        let (bases, offset) = (&rows[step.address], step.offset);
        let addresses = lanes::each(|lane| bases[lane].wrapping_add(offset));
        let at = (lanes, &addresses);
        let shape = |bytes, is_signed| LocalShape {
            bytes,
            words: 1,
            is_signed,
        };
        match (step.access, step.into) {
            (LocalAccess::Read { bytes, is_signed }, Some(into)) => {
                local.read_wave(host, at, shape(bytes, is_signed), u32::MAX, rows.only(into))
            }
            (LocalAccess::Write { bytes }, None) => {
                let values = rows.only(step.operands[0]);
                local.write_wave(host, at, shape(bytes, false), u32::MAX, values)
            }
            _ => None,
        }
    }

    /// The general path, which also finds the first faulting lane.
    #[inline(never)]
    fn access_local_lanes(&mut self, step: &LocalStep, lanes: u64) -> Result<(), WaveFault> {
        let traced = self.traced_among(lanes);
        for lane in lanes::members(lanes) {
            let rows = &self.wave.rows;
            let address = rows[step.address][lane].wrapping_add(step.offset);
            let [a, b] = step.operands.map(|row| rows[row][lane]);
            let old = match step.access.perform(&mut self.group.local, address, [a, b]) {
                Ok(old) => old,
                Err(fault) => {
                    self.tolerate(lane, fault)?;
                    let local = &mut self.group.local;
                    let detected = local.detect_races(false);
                    let old = step.access.perform(local, address, [a, b]);
                    local.detect_races(detected);
                    old.unwrap_or(0)
                }
            };
            if let Some(into) = step.into {
                self.wave.rows[into][lane] = old;
            }
            if traced == Some(lane) {
                let written = match step.access {
                    LocalAccess::Read { .. } => continue,
                    LocalAccess::Write { bytes } => a & u32::MAX >> (32 - 8 * bytes),
                    LocalAccess::Update(update) => update(old, a, b),
                };
                self.note(format!("local[{address:#x}]"), written);
            }
        }
        if let Some(profile) = &mut self.group.profile {
            let (read, written) = match step.access {
                LocalAccess::Read { bytes, .. } => (bytes, 0),
                LocalAccess::Write { bytes } => (0, bytes),
                LocalAccess::Update(_) => (4, 4),
            };
            profile.local.read += u64::from(read * lanes.count_ones());
            profile.local.written += u64::from(written * lanes.count_ones());
        }
        Ok(())
    }
}
