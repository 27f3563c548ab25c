//! A compiled object, or a Clover binary.
#![no_main]

use radeon_target::inspect::CompiledObject;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(object) = CompiledObject::parse(bytes) else {
        return;
    };
    for kernel in object.kernels() {
        let size = object.chip().best_group_size(kernel.usage());
        let occupancy = object.chip().occupancy(kernel.usage(), size.unwrap_or(64));
        assert!(occupancy.waves() <= occupancy.max_waves());
        let best = kernel.best_group_size(object.chip());
        assert!(best.is_none_or(|size| kernel.group_sizes(object.chip()).contains(&size)));
    }
    // Whatever keeps the loader's rules is read back from its binary as it was.
    if let Ok(binary) = object.to_clover()
        && let Ok(again) = CompiledObject::parse(&binary)
    {
        assert_eq!(again.elf(), object.elf());
    }
});
