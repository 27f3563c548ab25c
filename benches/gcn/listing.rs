//! Listings that show how often each instruction ran.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::Mutex;

use radeon_target::Subtarget;
use radeon_target::emulate::Launch;
use radeon_target::inspect::CompiledObject;
use radeon_target::isa::LineKind;
use radeon_target::machine_code::{MachineCode, Routine};
use radeon_target::simulate::Simulator;

/// The object's code, with counts for the first wave of each launch, up to any fault.
pub fn with_counts<'a>(
    object: &CompiledObject,
    subtarget: &Subtarget,
    launches: impl Iterator<Item = (&'a str, &'a Launch)>,
) -> String {
    // By offset in the section of code.
    let counts = Mutex::new(HashMap::new());
    for (kernel, launch) in launches {
        let entry = object.kernel(kernel).unwrap().entry_offset() as i64;
        let simulator = Simulator::new().trace([0; 3], |step| {
            let offset = (entry + step.offset()) as usize;
            *counts.lock().unwrap().entry(offset).or_insert(0) += 1;
        });
        _ = simulator.run_object(object, subtarget, launch);
    }
    let (counts, mut text) = (counts.into_inner().unwrap(), String::new());
    let code = MachineCode::of_object(object, object.chip()).unwrap();
    for routine in code.routines() {
        writeln!(text, "\n; {routine}").unwrap();
        let start = start_of(routine, object);
        let mut lines = Vec::new();
        let Ok(()) = routine.disassemble(|line| {
            lines.push((line.kind(), line.offset(), line.text().to_owned()));
            Ok::<_, std::convert::Infallible>(())
        });
        let blocks = lines.chunk_by(|a, b| b.0 != LineKind::Label && !a.2.contains("branch"));
        for block in blocks {
            // A trace omits the vector instructions for which its work-item is off.
            let traced = block.iter().filter_map(|it| counts.get(&(start? + it.1)));
            let count = traced.max().map_or(String::new(), u32::to_string);
            for (kind, offset, line) in block {
                match kind {
                    LineKind::Label => writeln!(text, "{line}").unwrap(),
                    _ => writeln!(text, "{count:>6}  {line:60} ; {offset:06x}").unwrap(),
                }
            }
        }
    }
    text
}

/// `None` outside the kernels' section.
fn start_of(routine: &Routine<'_>, object: &CompiledObject) -> Option<usize> {
    if let Some(kernel) = routine.name().and_then(|it| object.kernel(it)) {
        return Some(kernel.entry_offset() as usize);
    }
    // A private function has no symbol.
    let section = &object.sections()[object.kernels()[0].section()];
    let mut places = section.bytes().windows(routine.code().len());
    places.position(|it| it == routine.code())
}
