//! Occupancy: how many waves of a kernel are resident in a compute unit. The model is that of AMD's
//! CodeXL, with the registers that Mesa makes available to kernels.

use super::Chip;

/// The resources that a kernel uses in a compute unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct ResourceUsage {
    registers: u32,
    scalar_registers: u32,
    local_memory: u32,
}

impl ResourceUsage {
    /// A kernel with this many registers per work-item: GPRs on TeraScale, VGPRs on GCN.
    pub const fn new(registers: u32) -> Self {
        Self {
            registers,
            scalar_registers: 0,
            local_memory: 0,
        }
    }

    /// Sets the SGPRs of a wave, VCC included. TeraScale has none and ignores this.
    pub const fn with_scalar_registers(self, scalar_registers: u32) -> Self {
        Self {
            scalar_registers,
            ..self
        }
    }

    /// Sets the bytes of local memory of a work-group.
    pub const fn with_local_memory(self, local_memory: u32) -> Self {
        Self {
            local_memory,
            ..self
        }
    }
}

/// The resource that keeps a compute unit from holding one more work-group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OccupancyLimit {
    /// The group is empty, or larger than the chip can launch.
    GroupSize,
    /// All wave slots are in use, so the kernel's resources are not the limit.
    WaveSlots,
    /// All work-group slots are in use. Larger groups would raise occupancy.
    GroupSlots,
    /// GPRs or VGPRs.
    Registers,
    /// SGPRs.
    ScalarRegisters,
    /// Local memory.
    LocalMemory,
}

impl OccupancyLimit {
    /// Every value.
    pub const ALL: &'static [Self] = &[
        Self::GroupSize,
        Self::WaveSlots,
        Self::GroupSlots,
        Self::Registers,
        Self::ScalarRegisters,
        Self::LocalMemory,
    ];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::GroupSize => "group_size",
            Self::WaveSlots => "wave_slots",
            Self::GroupSlots => "group_slots",
            Self::Registers => "registers",
            Self::ScalarRegisters => "scalar_registers",
            Self::LocalMemory => "local_memory",
        }
    }
}

/// The result of [`Chip::occupancy`]. All counts are for one compute unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Occupancy {
    groups: u32,
    waves: u32,
    max_waves: u32,
    limit: OccupancyLimit,
    #[cfg_attr(feature = "serde", serde(rename = "is_estimate"))]
    estimate: bool,
}

impl Occupancy {
    /// The resident work-groups; 0 if the kernel cannot launch at this size.
    pub fn groups(self) -> u32 {
        self.groups
    }

    /// The resident waves.
    pub fn waves(self) -> u32 {
        self.waves
    }

    /// The most waves that the unit can hold.
    pub fn max_waves(self) -> u32 {
        self.max_waves
    }

    /// The limiting resource.
    pub fn limit(self) -> OccupancyLimit {
        self.limit
    }

    /// Whether the result is an estimate. It always is on R600 and R700. On later TeraScale chips
    /// it is when the limit is wave slots, which the compute units share.
    pub fn is_estimate(self) -> bool {
        self.estimate
    }
}

impl Chip {
    /// How many waves of a kernel a compute unit holds with `group_size` work-items in a group.
    ///
    /// ```
    /// use radeon_target::{Chip, OccupancyLimit, ResourceUsage};
    ///
    /// let occupancy = "cypress".parse::<Chip>()?.occupancy(ResourceUsage::new(30), 256);
    /// assert_eq!((occupancy.waves(), occupancy.limit()), (8, OccupancyLimit::Registers));
    /// # Ok::<(), radeon_target::ParseError>(())
    /// ```
    pub fn occupancy(self, usage: ResourceUsage, group_size: u32) -> Occupancy {
        use OccupancyLimit::*;
        let chip = self.data();
        let waves_per_group = group_size.div_ceil(chip.wavefront_size).max(1);
        let max_waves = self.max_waves();
        // How many allocations of `used` fit in `pool`: none if it exceeds `most`, unlimited if it
        // is 0.
        let fit = |pool: u32, used: u32, granule: u32, most: u32| match used {
            0 => u32::MAX,
            _ if used > most => 0,
            _ => pool / used.next_multiple_of(granule),
        };
        let in_groups =
            |per_simd: u32| per_simd.saturating_mul(chip.simds_per_compute_unit) / waves_per_group;
        let registers = fit(
            chip.register_file - chip.reserved_registers,
            usage.registers.max(1),
            chip.register_granule,
            chip.max_registers_per_work_item,
        );
        let scalar = chip.scalar_register_file.zip(chip.max_scalar_registers);
        let scalar = scalar.map_or(u32::MAX, |(file, most)| {
            fit(
                file,
                usage.scalar_registers,
                chip.scalar_register_granule,
                most,
            )
        });
        let local_memory = fit(
            chip.local_memory_per_compute_unit,
            usage.local_memory,
            chip.local_memory_granule,
            chip.local_memory_per_group,
        );
        let launches = (1..=chip.max_shader_group_size).contains(&group_size);
        let group_slots = match waves_per_group {
            1 => chip.max_single_wave_groups,
            _ => chip.max_groups_per_compute_unit,
        };
        // A tie goes to the earlier limit, since relaxing the later one would gain nothing.
        let (limit, groups) = [
            (WaveSlots, max_waves / waves_per_group),
            (GroupSlots, group_slots),
            (Registers, in_groups(registers)),
            (ScalarRegisters, in_groups(scalar)),
            (LocalMemory, local_memory),
        ]
        .into_iter()
        .min_by_key(|&(_, groups)| groups)
        .filter(|_| launches)
        .unwrap_or((GroupSize, 0));
        let estimate = !chip.occupancy_sourced || limit == WaveSlots && chip.wave_slots.is_some();
        Occupancy {
            groups,
            waves: groups * waves_per_group,
            max_waves,
            limit,
            estimate,
        }
    }

    /// The smallest group size that maximises resident waves, among multiples of the wavefront up
    /// to [`max_work_group_size`](Self::max_work_group_size). `None` if no size can launch.
    pub fn best_group_size(self, usage: ResourceUsage) -> Option<u32> {
        let wave = self.wavefront_size();
        let sizes = (1..=self.max_work_group_size() / wave)
            .rev()
            .map(|waves| waves * wave);
        let waves = |size: &u32| self.occupancy(usage, *size).waves;
        sizes.max_by_key(waves).filter(|size| waves(size) > 0)
    }

    /// Whether a compute unit has `entries` control-flow stack entries for every wave of a group.
    pub(crate) fn holds_stacks(self, entries: u32, group_size: u32) -> bool {
        let waves = group_size.div_ceil(self.wavefront_size());
        (self.data().stack_entries).is_none_or(|pool| entries.saturating_mul(waves) <= pool)
    }

    fn max_waves(self) -> u32 {
        let chip = self.data();
        if let Some(per_simd) = chip.max_waves_per_simd {
            return per_simd * chip.simds_per_compute_unit;
        }
        let full_groups =
            chip.max_groups_per_compute_unit * chip.max_work_group_size / chip.wavefront_size;
        let share = |(slots, units)| slots * chip.shader_engines / units;
        let shared = chip.wave_slots.zip(chip.compute_units);
        shared.map_or(full_groups, share).min(full_groups)
    }
}
