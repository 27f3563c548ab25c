//! The tables against their sources, and against themselves.

use radeon_target::{Capability, Chip, ExecutionMode, Generation, Processor, Subtarget};

use crate::{chip, golden_rows};

#[test]
fn chips_are_as_recorded() {
    let rows = golden_rows("chips.tsv");
    assert_eq!(rows.len(), 35);
    for row in rows {
        let chip = chip(&row[0]);
        let in_hardware =
            |it: Capability| Subtarget::from(chip).mode(it) == ExecutionMode::Hardware;
        let actual = [
            chip.generation().title().to_lowercase(),
            chip.isa().to_string(),
            chip.compute_units().unwrap().to_string(),
            chip.wavefront_size().to_string(),
            chip.local_memory_per_group().to_string(),
            in_hardware(Capability::DoubleOps).to_string(),
            in_hardware(Capability::Fma).to_string(),
        ];
        assert_eq!(actual, row[1..8], "{chip}");
        // LLVM has a closer processor than Mesa's for these three.
        let is_closer = ["rv630", "rv635", "rv670"].contains(&chip.name());
        assert_eq!(chip.processor().name() != row[8], is_closer, "{chip}");
    }
}

#[test]
fn the_consoles_chips_have_only_what_a_source_gives() {
    let facts = |name| {
        let chip = chip(name);
        let known = (chip.compute_units(), !chip.is_wavefront_size_assumed());
        (chip.generation(), chip.processor().name(), known)
    };
    assert_eq!(facts("Wii U"), (Generation::R700, "rv730", (None, false)));
    assert_eq!(
        facts("PS4"),
        (Generation::SeaIslands, "bonaire", (Some(20), true))
    );
}

#[test]
fn no_name_or_number_is_claimed_twice() {
    for chip in Chip::all() {
        for name in chip.aliases().iter().chain([&chip.name()]) {
            assert_eq!(name.to_uppercase().parse(), Ok(chip));
        }
        assert!(
            chip.pci_ids()
                .iter()
                .all(|&id| Chip::from_pci_id(id) == Some(chip))
        );
        assert!(
            chip.cal_targets()
                .iter()
                .all(|&it| Chip::from_cal_target(it) == Some(chip))
        );
        assert!(!chip.products().is_empty());
        assert_eq!(chip.pci_ids().is_empty(), chip.name() == "latte");
    }
    assert!(Processor::all().all(|it| it.to_string().parse() == Ok(it)));
    assert!(
        Generation::ALL
            .iter()
            .all(|it| it.title().parse() == Ok(*it))
    );
}

#[test]
fn lists_take_devices_generations_and_ids() {
    let names = |list| {
        let gpus = Subtarget::resolve_list(list, "").unwrap();
        gpus.iter()
            .map(Subtarget::device_name)
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        names(":cayman:: ni :Cayman:"),
        "cayman barts turks caicos aruba"
    );
    assert_eq!(
        names("SI:tahiti:r600:0x1002:0x6898:hd6870"),
        "SI r600 cypress barts"
    );
    assert_eq!(
        names("01:00.0 VGA compatible controller [0300]: AMD Cypress [1002:6898]"),
        "cypress"
    );
    assert_eq!(
        names("01:00.0 VGA compatible controller: AMD Cypress XT"),
        "cypress"
    );
    assert_eq!(names("all").split(' ').count(), Chip::all().len());
    for (list, at_fault, suggestion) in [
        ("cedar:evergren", "evergren", Some("evergreen")),
        ("cedar: cayman:cypres", "cypres", Some("cypress")),
        ("hd5870: bogus", "bogus", None),
        ("cedar:R7 250", "R7 250", None),
        ("cedar:1002", "1002", None),
    ] {
        let error = Subtarget::resolve_list(list, "").unwrap_err();
        assert_eq!(
            (&list[error.span()], error.suggestion()),
            (at_fault, suggestion)
        );
    }
}

#[test]
fn released_flags_keep_their_bits() {
    let capabilities = "HALF_OPS DOUBLE_OPS BYTE_OPS SHORT_OPS LONG_OPS IMAGES BYTE_STORES \
        CONSTANT_MEM LOCAL_MEM PRIVATE_MEM REGION_MEM FMA ARENA_SEGMENT MULTI_UAV RESERVED0 \
        NO_ALIAS SIGNED_24BIT_OPS DEBUG CACHED_MEM BARRIER_DETECT RESERVED1 BYTE_LDS_OPS \
        ARENA_VECTORS TMR_REG NO_INLINE MACRO_DB HW_64BIT_DIV_MOD ARENA_UAV PRIVATE_UAV";
    for (bit, name) in capabilities.split(' ').enumerate() {
        let capability: radeon_target::Capability = name.parse().unwrap();
        let set = radeon_target::Capabilities::from_name(name).unwrap();
        assert_eq!((set.bits(), set), (1 << bit, capability.into()), "{name}");
    }
    let abilities = "MEMORY_OPS CALLS FP64 FP16 FMA_F32 FLAT_POINTERS ATOMICS_64 \
        RETURNING_GLOBAL_ATOMICS SCRATCH_MEMORY DYNAMIC_ALLOCA";
    for (bit, name) in abilities.split(' ').enumerate() {
        let set = radeon_target::Abilities::from_name(name).unwrap();
        assert_eq!(set.bits(), 1 << bit, "{name}");
    }
}
