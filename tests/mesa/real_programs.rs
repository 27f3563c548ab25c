//! Mesa launches the direct back end's binaries of the real programs for GCN. The host must read back what
//! LLVM's code gives in the simulator alone.

use radeon_target::abi::{ArgumentKind, NdRange};
use radeon_target::codegen::{Backend, Options};
use radeon_target::emulate::TextArgument;
use radeon_target::simulate::Simulator;
use radeon_target::{Chip, Isa, Subtarget};
use test_support::{apps, launch, launches, source};

use crate::rig::{HostArgument, Mesa, Script, chips};
use crate::{binary, card, options};

fn host_argument(kind: ArgumentKind, text: &str, parsed: &TextArgument) -> HostArgument {
    match (kind, parsed.bytes()) {
        (ArgumentKind::Value, Some(bytes)) => HostArgument::Value(bytes.into()),
        (_, Some(bytes)) => HostArgument::Buffer(bytes.into()),
        (_, None) => HostArgument::Local(text["local:".len()..].parse().unwrap()),
    }
}

fn bytes_of(hex: &str) -> Vec<u8> {
    let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
    (0..hex.len()).step_by(2).map(byte).collect()
}

fn check(program: &str, chip: Chip) {
    let (source, rows) = (source!(apps::app(program)), launches::of(program));
    let [ours, theirs] = [Backend::Direct, Backend::Llvm].map(|backend| {
        let kernels = rows.iter().map(|it| it.kernel);
        let options = kernels.fold(options().backend(backend), Options::kernel);
        binary(&source, chip.name(), options)
    });
    let (mut script, mut expected) = (Script::new(), Vec::new());
    script.build("binary", &ours.to_clover().unwrap());
    for row in &rows {
        let (launch, texts) = launch!(row, ours);
        let parsed = TextArgument::parse_all(&texts).unwrap();
        let layout = ours.kernel(row.kernel).unwrap().layout().unwrap();
        let arguments = layout.arguments().iter().enumerate().map(|(index, it)| {
            let same = texts[index].strip_prefix("same:");
            let index = same.map_or(index, |it| it.parse().unwrap());
            host_argument(it.kind(), &texts[index], &parsed[index])
        });
        let range = NdRange::new(&row.global_size, &row.group_size).unwrap();
        script.launch(row.kernel, &Vec::from_iter(arguments), &range);
        script.say("read");
        let outputs = Simulator::new().run_object(&theirs, &Subtarget::from(chip), &launch);
        expected.push((row, texts, outputs.unwrap()));
    }
    let needs_scratch = ours.kernels().iter().any(|it| it.scratch() > 0);
    for mesa in Mesa::each(chip) {
        if needs_scratch && !mesa.has_scratch() {
            continue;
        }
        let printed = script.run(mesa, |dispatch, memory| {
            card::execute(chip, dispatch, memory)
        });
        let mut buffers = printed.lines().map(bytes_of);
        for (row, texts, outputs) in &expected {
            let read = |index| outputs.bytes(index).map(|_| buffers.next().unwrap());
            let found = Vec::from_iter((0..texts.len()).map(read));
            let difference = row.difference(texts, |it| [found[it].as_deref(), outputs.bytes(it)]);
            assert_eq!(difference, None, "{program}, {mesa}");
        }
    }
}

fn gcn_chips() -> Vec<Chip> {
    Vec::from_iter(chips().into_iter().filter(|it| it.isa() == Isa::Gcn))
}

#[test]
fn a_host_reads_back_the_results_of_some_real_programs() {
    let programs = [
        "opencv/canny1",
        "opencv/canny2",
        "opencv/farneback",
        "ffmpeg/pad",
        "clblast/dnrm2",
        "hashcat/m00500-optimized",
    ];
    for (program, &chip) in programs.into_iter().zip(gcn_chips().iter().cycle()) {
        check(program, chip);
    }
}

#[test]
#[ignore = "compiles all of the real programs"]
fn a_host_reads_back_the_results_of_all_real_programs() {
    for chip in gcn_chips() {
        apps::names().for_each(|program| check(program, chip));
    }
}
