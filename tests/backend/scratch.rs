//! Scratch memory: when a kernel needs it, how much, and the instructions that access it.

use radeon_target::abi::Need;
use radeon_target::codegen::{Cause, Emit, Source};
use radeon_target::emulate::{Argument, Launch};
use radeon_target::inspect::Kernel;

use crate::objects::assert_refused;
use crate::{compile, run};

/// Writes every 61st element and the last, and reads two back.
fn with_array(attribute: &str, length: u32) -> Source {
    let text = format!(
        "kernel {attribute} void k(global int *p) {{
            int a[{length}];
            for (int i = 0; i < {length}; i += p[0]) a[i] = 3 * i;
            a[p[1]] = 7;
            p[0] = a[p[2]] + a[{length} - 1];
        }}"
    );
    Source::memory("test.cl", text)
}

fn described(source: &Source) -> Kernel {
    let output = compile(source, "cypress", Emit::Object).unwrap();
    output.describe().unwrap().kernels()[0].clone()
}

#[test]
fn an_array_may_have_64_kib() {
    for length in [100, 400, 2048, 4096, 16384] {
        let last = length as i32 - 1;
        let launch = Launch::new(&[1]).argument(Argument::buffer(&[61, last, last / 62 * 61]));
        let outputs = run(&with_array("", length), "cayman", vec![launch]);
        assert_eq!(outputs[0].buffer::<i32>(0).unwrap()[0], last / 62 * 183 + 7);
    }
    let (large, cause) = (with_array("", 16385), Cause::PrivateMemory);
    assert_refused(&large, "cypress", Emit::Object, cause, "65540 bytes");
}

#[test]
fn scratch_memory_is_a_requirement_that_clover_does_not_meet() {
    let source = with_array("", 4096);
    let kernel = described(&source);
    assert_eq!(
        (kernel.needs(), kernel.scratch()),
        (&[Need::ScratchRing][..], 16384)
    );
    assert_refused(
        &source,
        "cypress",
        Emit::Clover,
        Cause::Launch,
        "scratch ring",
    );
}

#[test]
fn registers_come_first_as_far_as_the_group_allows() {
    let required = "__attribute__((reqd_work_group_size(256, 1, 1)))";
    let [fits, larger, crowded] =
        [("", 200), ("", 400), (required, 400)].map(|it| described(&with_array(it.0, it.1)));
    assert!(fits.needs().is_empty() && fits.registers() <= 62);
    assert!(larger.needs().is_empty() && larger.registers() > 100);
    assert!(crowded.needs() == [Need::ScratchRing] && crowded.registers() <= 62);
}

/// Mesa 22.3.6 gives these words on cypress and cayman, under `R600_DEBUG=cs`, for an `int a[300]` of a
/// GLSL compute shader that is written and read at variable indices. Only the registers may differ.
#[test]
fn the_words_are_those_of_mesas_compiler() {
    let write = [(0xc180_6000, 0x3fbf_8000u32), (0x9400_112b, 0)];
    let wait = [(0, 0), (0x8680_0000, 0)];
    let read = [
        (0x0002_1862, 0x037f_0000),
        (0x189f_f001, 0x1f_fe7f),
        (0x12b0_0000, 0),
        (0, 0),
    ];
    let required = "__attribute__((reqd_work_group_size(256, 1, 1)))";
    for device in ["cypress", "cayman"] {
        let output = compile(&with_array(required, 300), device, Emit::Object).unwrap();
        let words = output.object().as_chunks().0.iter();
        let words: Vec<_> = words.map(|&it| u32::from_le_bytes(it)).collect();
        for expected in [&write[..], &wait, &read] {
            let is_it = |found: &[u32]| {
                (found.iter().zip(expected)).all(|(word, (bits, free))| (word ^ bits) & !free == 0)
            };
            assert!(
                words.windows(expected.len()).any(is_it),
                "{device}: {expected:x?}"
            );
        }
    }
}
