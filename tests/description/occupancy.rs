//! The occupancy model, against figures worked out from CodeXL's formulas and Mesa's pools.

use radeon_target::OccupancyLimit::*;
use radeon_target::{Chip, ResourceUsage};

use crate::chip;

#[test]
fn waves_and_limits_follow_the_model() {
    for (name, registers, scalar, local, size, waves, limit) in [
        ("cypress", 60, 0, 0, 256, 4, Registers),
        ("cypress", 61, 0, 0, 256, 0, Registers),
        ("cypress", 125, 0, 0, 64, 0, Registers),
        ("cypress", 4, 0, 0, 64, 8, GroupSlots),
        ("cypress", 4, 0, 0, 256, 24, WaveSlots),
        ("cypress", 4, 0, 10000, 128, 6, LocalMemory),
        ("cedar", 30, 0, 0, 256, 8, Registers),
        ("cedar", 31, 0, 0, 256, 0, Registers),
        ("cayman", 62, 0, 0, 256, 4, Registers),
        ("cayman", 63, 0, 0, 256, 0, Registers),
        ("cayman", 4, 0, 32768, 64, 0, LocalMemory),
        ("rv770", 4, 0, 4, 64, 0, LocalMemory),
        ("tahiti", 24, 48, 0, 64, 40, WaveSlots),
        ("tahiti", 24, 48, 0, 128, 32, GroupSlots),
        ("tahiti", 25, 48, 0, 256, 36, Registers),
        ("tahiti", 24, 97, 0, 64, 16, ScalarRegisters),
        ("tahiti", 4, 8, 4097, 64, 15, LocalMemory),
        ("bonaire", 4, 8, 4097, 64, 14, LocalMemory),
        ("tahiti", 4, 8, 32769, 64, 0, LocalMemory),
        ("bonaire", 4, 8, 65536, 256, 4, LocalMemory),
        ("bonaire", 4, 8, 0, 1025, 0, GroupSize),
        ("bonaire", 4, 8, 0, 0, 0, GroupSize),
    ] {
        let usage = ResourceUsage::new(registers)
            .with_scalar_registers(scalar)
            .with_local_memory(local);
        let occupancy = chip(name).occupancy(usage, size);
        assert_eq!(
            (occupancy.waves(), occupancy.limit()),
            (waves, limit),
            "{name} {usage:?} {size}"
        );
    }
}

#[test]
fn the_best_size_is_the_smallest_of_the_fullest() {
    assert_eq!(
        chip("cypress").best_group_size(ResourceUsage::new(4)),
        Some(192)
    );
    assert_eq!(
        chip("tahiti").best_group_size(ResourceUsage::new(4).with_local_memory(8192)),
        Some(256)
    );
    let most = ResourceUsage::new(u32::MAX)
        .with_scalar_registers(u32::MAX)
        .with_local_memory(u32::MAX);
    assert!(Chip::all().all(|chip| chip.best_group_size(most).is_none()));
}

#[test]
fn inferences_are_marked() {
    let is_estimate = |name, registers| {
        chip(name)
            .occupancy(ResourceUsage::new(registers), 256)
            .is_estimate()
    };
    assert!(is_estimate("rv770", 40) && is_estimate("cypress", 4));
    assert!(!is_estimate("cypress", 40) && !is_estimate("tahiti", 4));
}
