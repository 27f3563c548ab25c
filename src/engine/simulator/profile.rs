//! Counts of what a kernel executed.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Bytes that work-items moved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "report", derive(schemars::JsonSchema))]
pub(super) struct Traffic {
    pub(super) read: u64,
    pub(super) written: u64,
}

/// What a kernel's waves executed. `Display` prints it for people.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "report", derive(schemars::JsonSchema))]
pub struct Profile {
    pub(super) waves: u64,
    /// Each counts once for its wave, and each slot of a TeraScale group counts.
    pub(super) instructions: u64,
    /// The groups of ALU instructions that TeraScale issued; 0 on GCN.
    pub(super) groups: u64,
    /// The slots of those groups that held an instruction.
    pub(super) slots_used: u64,
    /// All slots of those groups.
    pub(super) slots: u64,
    /// The active lanes, summed over the instructions that work on lanes.
    pub(super) lanes_used: u64,
    /// All lanes of those instructions.
    pub(super) lanes: u64,
    /// Bytes of global and constant memory.
    pub(super) global: Traffic,
    /// Bytes of local memory.
    pub(super) local: Traffic,
    /// Bytes of scratch memory.
    pub(super) scratch: Traffic,
}

impl Profile {
    /// The instructions executed. Each counts once for its wave, and each slot of a TeraScale group counts.
    pub fn instructions(&self) -> u64 {
        self.instructions
    }

    /// The groups of ALU instructions that TeraScale issued; 0 on GCN.
    pub fn groups(&self) -> u64 {
        self.groups
    }

    /// The share of those groups' slots that held an instruction; `None` without a group.
    pub fn slot_use(&self) -> Option<f64> {
        (self.slots > 0).then(|| self.slots_used as f64 / self.slots as f64)
    }

    /// The share of lanes that were active, over the instructions that work on lanes.
    pub fn lane_use(&self) -> Option<f64> {
        (self.lanes > 0).then(|| self.lanes_used as f64 / self.lanes as f64)
    }

    /// The bytes read from and written to global and constant memory.
    pub fn global_traffic(&self) -> (u64, u64) {
        (self.global.read, self.global.written)
    }

    /// The same for local memory.
    pub fn local_traffic(&self) -> (u64, u64) {
        (self.local.read, self.local.written)
    }

    /// The same for scratch memory.
    pub fn scratch_traffic(&self) -> (u64, u64) {
        (self.scratch.read, self.scratch.written)
    }

    pub(super) fn add(&mut self, other: &Profile) {
        self.waves += other.waves;
        self.instructions += other.instructions;
        self.groups += other.groups;
        self.slots_used += other.slots_used;
        self.slots += other.slots;
        self.lanes_used += other.lanes_used;
        self.lanes += other.lanes;
        let memories = [
            (&mut self.global, other.global),
            (&mut self.local, other.local),
            (&mut self.scratch, other.scratch),
        ];
        for (sum, part) in memories {
            sum.read += part.read;
            sum.written += part.written;
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "  waves           {}", self.waves)?;
        writeln!(f, "  instructions    {}", self.instructions)?;
        if let Some(share) = self.slot_use() {
            writeln!(
                f,
                "  slot use        {:.0}% of {} groups",
                100.0 * share,
                self.groups
            )?;
        }
        if let Some(share) = self.lane_use() {
            writeln!(f, "  lane use        {:.0}%", 100.0 * share)?;
        }
        let memories = [
            ("global memory", self.global),
            ("local memory", self.local),
            ("scratch memory", self.scratch),
        ];
        for (name, Traffic { read, written }) in memories {
            writeln!(f, "  {name:16}{read} B read, {written} B written")?;
        }
        Ok(())
    }
}
