//! Times a launch of one group that stores one word, beside ever more memory on the device.

use std::time::Instant;

use radeon_target::emulate::Launch;
use radeon_target::inspect::CompiledObject;
use radeon_target::simulate::{BufferKind, Device, LoadedProgram, Simulator};

const LAUNCHES: usize = 2001;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("| chip | buffers | bytes in each | work-items | median, µs |");
    println!("|---|--:|--:|--:|--:|");
    for chip in ["cypress", "tahiti"] {
        let root = env!("CARGO_MANIFEST_DIR");
        let bytes = std::fs::read(format!("{root}/tests/data/stored/print.{chip}.v2.o"))?;
        let object = CompiledObject::parse(&bytes)?;
        for (count, size, items) in [(1, 4, 1), (1, 1 << 30, 1), (50_000, 4, 1), (1, 4, 256)] {
            let mut device = Simulator::new().device(&chip.parse()?);
            let program = LoadedProgram::load(&mut device, &object)?;
            let buffers = (0..count).map(|_| device.allocate("it", BufferKind::Global, size));
            let buffers = buffers.collect::<Result<Vec<_>, _>>()?;
            let launch = Launch::new(&[items]).group_size(&[items]).kernel("silent");
            let launch = launch.argument(buffers[count / 2].into());
            let mut times = Vec::new();
            for _ in 0..LAUNCHES {
                let start = Instant::now();
                program.launch(&mut device, &launch)?;
                times.push(start.elapsed());
            }
            times.sort();
            let median = times[LAUNCHES / 2].as_secs_f64() * 1e6;
            println!("| {chip} | {count} | {size} | {items} | {median:.1} |");
        }
    }
    Ok(())
}
