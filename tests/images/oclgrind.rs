//! The image functions, compared with those of Oclgrind, a simulator of OpenCL with real images.

use std::fmt::Write;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use radeon_target::Subtarget;
use radeon_target::abi::{Filter, Image, Sampler};
use radeon_target::codegen::{Backend, OptLevel, Options, Source};
use radeon_target::emulate::{Argument, Engine, Launch, Outputs};
use radeon_target::simulate::Simulator;

use crate::random::{self, Case, Input, LARGEST, Modes};
use crate::{ROOT, compiler, options};

const KERNELS: &str = include_str!("kernels.cl");

/// Each case, with its first argument as Oclgrind left it.
struct Answers(Vec<(Case, Vec<u8>)>);

static SAMPLE: LazyLock<Answers> = LazyLock::new(|| Answers::to(random::cases(1, 2)));

impl Answers {
    fn to(cases: Vec<Case>) -> Answers {
        let (root, scratch) = (Path::new(ROOT), tempfile::tempdir().unwrap());
        let [host, script] = ["host", "script"].map(|name| scratch.path().join(name));
        let library = scratch.path().join("libOpenCL.so");
        std::os::unix::fs::symlink("/usr/lib/oclgrind/liboclgrind-rt.so", &library).unwrap();
        let built = Command::new("cc")
            .arg(root.join("tests/images/oclgrind.c"))
            .arg("-I")
            .arg(root.join("target/debian/mesa/common/usr/include"))
            .arg(library)
            .arg("-o")
            .arg(&host)
            .status();
        assert!(built.unwrap().success(), "scripts/test installs Oclgrind");
        fs::write(&script, cases.iter().map(spell).collect::<String>()).unwrap();
        let output = Command::new(host)
            .arg(format!("#define REFERENCE\n{KERNELS}"))
            .env("LD_LIBRARY_PATH", scratch.path())
            .env("OCLGRIND_NUM_THREADS", "1")
            .stdin(File::open(script).unwrap())
            .output()
            .unwrap();
        let complaints = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.success() && complaints.is_empty(),
            "{complaints:.2000}"
        );
        let byte = |digits| u8::from_str_radix(str::from_utf8(digits).unwrap(), 16).unwrap();
        let lines = output.stdout.trim_ascii_end().split(|&it| it == b'\n');
        let answers: Vec<_> = lines.map(|it| it.chunks(2).map(byte).collect()).collect();
        assert_eq!(answers.len(), cases.len());
        Answers(cases.into_iter().zip(answers).collect())
    }

    fn hold(&self, engine: &dyn Engine, device: &str) {
        let launches = self.0.iter().map(|(case, _)| launch(case)).collect();
        let source = Source::memory("kernels.cl", KERNELS);
        let runs = engine.run(&source, &Subtarget::new(device, "").unwrap(), launches);
        let results = runs
            .unwrap_or_else(|error| panic!("{error}"))
            .into_results();
        let failures = self
            .0
            .iter()
            .zip(results)
            .filter_map(|((case, theirs), ours)| {
                let failure =
                    ours.map_or_else(|it| Some(it.to_string()), |it| differ(case, &it, theirs));
                let inputs = case
                    .inputs
                    .iter()
                    .filter(|it| !matches!(it, Input::Words(_)));
                Some(format!(
                    "{}: {}\n  {:?}",
                    case.kernel,
                    failure?,
                    Vec::from_iter(inputs)
                ))
            });
        let failures: Vec<_> = failures.collect();
        let (count, total, text) = (failures.len(), self.0.len(), failures.join("\n"));
        assert!(
            count == 0,
            "{device}: {count} of {total} differ\n{text:.20000}"
        );
        println!("{device}: {total} launches agree");
    }

    fn hold_machine_code(&self, options: Options, device: &str) {
        self.hold(&Simulator::with_compiler(&compiler(options)), device);
    }
}

/// A launch as `oclgrind.c` reads it.
fn spell(case: &Case) -> String {
    let hex = |bytes: &[u8]| {
        let digits = bytes.iter().map(|byte| format!("{byte:02x}"));
        format!("{} {}", bytes.len(), digits.collect::<String>())
    };
    let mut text = format!("{} {} {}\n", case.kernel, case.items, case.inputs.len());
    for input in &case.inputs {
        let line = match input {
            Input::Words(words) => {
                let bytes = words.as_flattened().iter().flat_map(|it| it.to_le_bytes());
                format!("b {}", hex(&Vec::from_iter(bytes)))
            }
            Input::Image(image) => {
                let [x, y, z] = [0, 1, 2].map(|axis| image.size().get(axis).unwrap_or(&1));
                let (ty, order) = (image.ty().code(), image.order().code());
                let (channel_type, pixels) = (image.channel_type().code(), hex(image.pixels()));
                format!("i {ty} {order} {channel_type} {x} {y} {z} {pixels}")
            }
            // From `CL_ADDRESS_NONE` and `CL_FILTER_NEAREST` on. Oclgrind blends wrongly in the mode
            // `none`, whose coordinates lie where the next mode must give the same.
            Input::Sampler(modes) => format!(
                "s {} {} {}",
                u8::from(modes.is_normalized),
                0x1130 + (modes.addressing as u32).max(modes.filter as u32),
                0x1140 + modes.filter as u32
            ),
        };
        writeln!(text, "{line}").unwrap();
    }
    text
}

fn launch(case: &Case) -> Launch {
    let argument = |input: &Input| match *input {
        Input::Words(ref words) => Argument::buffer(words.as_flattened()),
        Input::Image(ref image) => image.clone().into(),
        Input::Sampler(Modes {
            is_normalized,
            addressing,
            filter,
        }) => match is_normalized {
            true => Sampler::normalized(addressing, filter).into(),
            false => Sampler::unnormalized(addressing, filter).unwrap().into(),
        },
    };
    let items = [case.items as u32];
    let launch = Launch::new(&items).group_size(&items).kernel(&case.kernel);
    case.inputs
        .iter()
        .map(argument)
        .fold(launch, Launch::argument)
}

/// The first value that is further from Oclgrind's than the specification allows.
fn differ(case: &Case, outputs: &Outputs, theirs: &[u8]) -> Option<String> {
    let (image, at) = match &case.inputs[..] {
        [Input::Image(_), ..] => return differ_in_pixels(&outputs.image(0).unwrap(), theirs),
        [_, Input::Image(image), Input::Words(at), ..] => (image, at),
        _ => {
            return (outputs.bytes(0) != Some(theirs))
                .then(|| format!("{outputs:?}, not {theirs:?}"));
        }
    };
    let is_linear = case.kernel == "constant_samplers"
        || matches!(case.inputs.last(), Some(Input::Sampler(modes)) if modes.filter == Filter::Linear);
    let is_normalized = image.channel_type().name().contains("norm");
    // Both are within 1.5 units in the last place. No bound is set for filtering.
    let relative = match (case.kernel.contains("_h_"), is_normalized) {
        (true, _) if is_linear || is_normalized => 2f32.powi(-10),
        (false, true) => 3.0 * f32::EPSILON,
        _ => 0.0,
    };
    let absolute = if is_linear {
        8.0 * f32::EPSILON * LARGEST
    } else {
        0.0
    };
    let theirs = theirs
        .as_chunks()
        .0
        .iter()
        .map(|&it| u32::from_le_bytes(it));
    let mut pairs = outputs
        .buffer::<u32>(0)
        .unwrap()
        .into_iter()
        .zip(theirs)
        .enumerate();
    pairs.find_map(|(place, (ours, theirs))| {
        let [a, b] = [ours, theirs].map(f32::from_bits);
        let bound = absolute + relative * b.abs();
        let (at, lane) = (at[place / 4], place % 4);
        (ours != theirs && !(bound > 0.0 && (a - b).abs() <= bound)).then(|| {
            let point = at.map(f32::from_bits);
            format!(
                "at {at:x?} {point:?}, lane {lane} is {ours:#x} ({a:e}), not {theirs:#x} ({b:e})"
            )
        })
    })
}

fn differ_in_pixels(ours: &Image, theirs: &[u8]) -> Option<String> {
    let ty = ours.channel_type();
    let number = |bytes: &[u8]| bytes.iter().rfold(0, |all, &it| all << 8 | u32::from(it));
    let [ours, theirs] = [ours.pixels(), theirs].map(|it| it.chunks(ty.bytes()).map(number));
    let (place, (ours, theirs)) = (ours.zip(theirs).enumerate()).find(|(_, (a, b))| a != b)?;
    Some(format!("channel {place} is {ours:#x}, not {theirs:#x}"))
}

#[test]
fn the_ir_agrees_with_oclgrind() {
    SAMPLE.hold(&compiler(options()), "cayman");
}

#[test]
fn terascale_code_agrees_with_oclgrind() {
    SAMPLE.hold_machine_code(options(), "cypress");
}

#[test]
fn gcn_code_agrees_with_oclgrind() {
    SAMPLE.hold_machine_code(options(), "tahiti");
}

#[test]
#[ignore = "takes minutes"]
fn every_type_and_format_agrees_with_oclgrind() {
    let answers = Answers::to(random::cases(2, 6));
    answers.hold(&compiler(options()), "tahiti");
    answers.hold_machine_code(options(), "cayman");
    answers.hold_machine_code(options(), "bonaire");
    answers.hold_machine_code(options().backend(Backend::Llvm), "cypress");
    answers.hold_machine_code(options().opt_level(OptLevel::O0), "cedar");
    answers.hold_machine_code(options().opt_level(OptLevel::O0), "tahiti");
}
