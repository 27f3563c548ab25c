//! Runs an object, or bare code for the chip that the first byte chooses.
#![no_main]

use std::num::NonZeroUsize;
use std::time::Duration;

use radeon_target::Chip;
use radeon_target::abi::{BufferSlot, NdRange};
use radeon_target::emulate::{Argument, Launch};
use radeon_target::inspect::CompiledObject;
use radeon_target::simulate::{Dispatch, Memory, Simulator};

const LIMIT: Duration = Duration::from_millis(5);
const CODE: u64 = 1 << 20;

fn run_object(object: &CompiledObject) {
    for kernel in object.kernels().iter().take(2) {
        let launch = Launch::new(&[128])
            .kernel(kernel.name())
            .argument(Argument::buffer(&[1.0f32; 128]))
            .argument(Argument::buffer(&[2.0f32; 128]))
            .argument(Argument::scalar(3.0f32))
            .argument(Argument::scalar(100u32))
            .threads(NonZeroUsize::MIN)
            .time_limit(LIMIT);
        let _ = Simulator::new().run_object(object, &object.chip().into(), &launch);
    }
}

fn run_code(choice: u8, code: &[u8]) {
    let chip = ["cedar", "cypress", "cayman", "tahiti", "bonaire"][usize::from(choice) % 5];
    let chip: Chip = chip.parse().unwrap();
    let mut memory = Memory::new();
    memory.map("data", 0, &[0; 4096]).unwrap();
    memory.map_read_only("code", CODE, code).unwrap();
    let sink = |step: &radeon_target::simulate::TraceStep| drop(step.to_string());
    let mut dispatch = Dispatch::new("k", chip, CODE, NdRange::new(&[100], &[100]).unwrap())
        // Ample registers, stack, local and scratch memory, in each family's words.
        .register(0x288d4, 0x0878)
        .register(0x288e8, 256)
        .register(0xb848, 0x00c0_033f)
        .register(0xb84c, 0x0002_1789)
        .register(0xb860, 0x4000)
        .user_registers(&[0, 0, 4096, 0xf000])
        .scratch(1 << 32)
        .threads(NonZeroUsize::MIN)
        .time_limit(LIMIT);
    for slot in [
        BufferSlot::ConstantBuffer,
        BufferSlot::FetchBuffer,
        BufferSlot::Rat,
    ] {
        dispatch = dispatch.bind(slot, 0, 0..4096, 4);
    }
    let _ = match choice & 0x80 {
        0 => dispatch.run(&memory),
        _ => dispatch.trace([1, 0, 0], &sink).profile(&memory).map(drop),
    };
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(object) = CompiledObject::parse(bytes) {
        run_object(&object);
    } else if let Some((&choice, code)) = bytes.split_first() {
        run_code(choice, code);
    }
});
