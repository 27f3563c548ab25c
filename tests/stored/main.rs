//! Files that a release wrote must open whole in every later one.
//!
//! The samples are in `tests/data/stored/`, whose README says how each was made. Never regenerate one.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use radeon_target::abi::{ChannelOrder, ChannelType, Image, ImageType};
use radeon_target::card::{Record, StepOutcome};
use radeon_target::emulate::Argument;
use radeon_target::emulate::Launch;
use radeon_target::emulate::piglit::TestFile;
use radeon_target::inspect::{CompiledObject, ImageAccess};
use radeon_target::simulate::Simulator;
use serde_json::Value;
use test_support::schema::checked_report;

/// A device of each family.
const DEVICES: [&str; 2] = ["cypress", "tahiti"];

fn sample(name: &str) -> PathBuf {
    test_support::path("tests/data/stored").join(name)
}

fn read(name: &str) -> Vec<u8> {
    fs::read(sample(name)).unwrap()
}

/// The standard output of the command, which must succeed.
#[track_caller]
fn command(arguments: &str) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_radeon-target"))
        .args(arguments.split(' '))
        .current_dir(sample(""))
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{arguments}: {errors}");
    String::from_utf8(output.stdout).unwrap()
}

/// Runs both kernels of `mirror.cl` from the samples with this extension.
#[track_caller]
fn assert_mirror_runs(extension: &str) {
    for device in DEVICES {
        let run = format!("run mirror.{device}.{extension} -d {device} --print 0");
        let mirror = "-k mirror -g 4 --group-size 4 -a int[4] -a int[]=1,2,3,4 -a int=100";
        let fill = "-k fill -g 2 -a float[2] -a float2=4,1.5";
        let printed = [mirror, fill].map(|launch| command(&format!("{run} {launch}")));
        let expected = ["0: int[4] = 112 115 114 111\n", "0: float[2] = 2.5 2.5\n"];
        assert_eq!(printed, expected, "{device}");
    }
}

/// A later report may have more keys. Occupancy is an estimate that the file does not store.
#[track_caller]
fn assert_includes(new: &Value, old: &Value, place: &str) {
    match old {
        Value::Object(fields) => {
            for (key, old) in fields.iter().filter(|(key, _)| *key != "occupancy") {
                assert_includes(&new[key], old, &format!("{place}.{key}"));
            }
        }
        Value::Array(items) => {
            assert_eq!(new.as_array().map(Vec::len), Some(items.len()), "{place}");
            for (index, old) in items.iter().enumerate() {
                assert_includes(&new[index], old, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(new, old, "{place}"),
    }
}

#[test]
fn inspect_reports_all_that_the_release_reported() {
    let mut count = 0;
    for path in test_support::data_files("stored") {
        let name = path.file_name().unwrap().to_str().unwrap();
        if name.ends_with(".o") || name.ends_with(".clover") {
            let old = serde_json::from_slice(&read(&format!("{name}.json"))).unwrap();
            let new = checked_report("inspect", command(&format!("inspect --json {name}")));
            assert_includes(&new, &old, name);
            count += 1;
        }
    }
    assert_eq!(count, 13);
}

#[test]
fn an_object_with_no_description_runs() {
    for device in DEVICES {
        let object = CompiledObject::parse(&read(&format!("mirror.{device}.bare.o"))).unwrap();
        assert!(object.kernel("mirror").unwrap().layout().is_none());
    }
    assert_mirror_runs("bare.o");
}

#[test]
fn an_object_with_a_description_of_version_1_runs() {
    assert_mirror_runs("v1.o");
}

#[test]
fn an_object_with_a_description_of_version_2_runs_and_prints() {
    for file in ["cypress.v2.o", "tahiti.v2.o", "tahiti.clover"] {
        let printed = command(&format!("run print.{file} -k print -a int=3 -a float=1.5"));
        assert_eq!(printed, "got 3 and 1.50\n", "{file}");
        let printed = command(&format!("run print.{file} -k silent -a int[1]"));
        assert_eq!(printed, "0: int[1] = 7\n", "{file}");
    }
}

/// Runs `qualified.cl`, and checks what the object says of its declarations.
#[track_caller]
fn assert_qualified(object: &CompiledObject, device: &str) {
    let [kernel, images] = ["qualified", "images"].map(|name| object.kernel(name).unwrap());
    assert_eq!(
        kernel.attributes(),
        "work_group_size_hint(2,1,1) vec_type_hint(float2)"
    );
    let qualifiers = kernel.qualifiers().unwrap().iter();
    let flags = qualifiers.map(|it| [it.is_const(), it.is_restrict(), it.is_volatile()]);
    assert_eq!(
        Vec::from_iter(flags),
        [[false, true, true], [true, false, false]]
    );
    let accesses = images
        .qualifiers()
        .unwrap()
        .iter()
        .map(|it| it.access().unwrap());
    assert_eq!(
        Vec::from_iter(accesses),
        [ImageAccess::ReadOnly, ImageAccess::WriteOnly]
    );

    // A product with a rounded third would differ.
    let launch = Launch::new(&[1])
        .kernel("qualified")
        .argument(Argument::buffer(&[0f32]))
        .argument(Argument::buffer(&[5f32]));
    let outputs = Simulator::new().run_object(object, &device.parse().unwrap(), &launch);
    assert_eq!(outputs.unwrap().buffer(0), Some(vec![5f32 / 3.0]));
}

#[test]
fn an_object_with_a_description_of_version_3_has_qualifiers() {
    for device in DEVICES {
        let parse = |name: String| CompiledObject::parse(&read(&name)).unwrap();
        assert_qualified(&parse(format!("qualified.{device}.v3.o")), device);
        let earlier = parse(format!("print.{device}.v2.o"));
        assert_eq!(earlier.kernel("print").unwrap().qualifiers(), None);
    }
}

#[cfg(feature = "llvm22-1")]
#[test]
fn a_library_of_units_links_and_is_written_back_unchanged() {
    use radeon_target::codegen::{Compiler, Emit, Options, Unit};

    let worker = env!("CARGO_BIN_EXE_radeon-target-worker");
    let compiler = Compiler::new(Options::new()).worker(worker, &[]);
    for device in DEVICES {
        let bytes = read(&format!("qualified.{device}.v1.unit"));
        let unit = Unit::parse(&bytes).unwrap();
        assert!(unit.is_library() && unit.to_bytes() == bytes);
        let output = compiler.link(&[unit], &device.parse().unwrap(), Emit::Object);
        assert_qualified(&output.unwrap().describe().unwrap(), device);
    }
}

#[test]
fn a_clover_binary_runs_and_is_written_back_unchanged() {
    assert_mirror_runs("clover");
    for name in ["mirror.cypress", "mirror.tahiti", "print.tahiti"] {
        let bytes = read(&format!("{name}.clover"));
        let written = CompiledObject::parse(&bytes).unwrap().to_clover().unwrap();
        assert!(written == bytes, "{name}");
    }
}

#[test]
fn an_image_buffer_opens_and_a_stored_kernel_reads_it() {
    let image = Image::from_buffer(read("pixels.v1.image")).unwrap();
    let (order, channel) = (ChannelOrder::Rgba, ChannelType::UnsignedInt8);
    let blank = Image::new(ImageType::Image2d, &[3, 2], order, channel).unwrap();
    assert_eq!(image, blank.with_pixels(&Vec::from_iter(1..=24)).unwrap());

    // The sampler is unnormalized, clamps to the edge and takes the nearest pixel.
    let launch = Launch::new(&[1])
        .argument(Argument::buffer(&[0u32; 4]))
        .argument(image.into())
        .argument(Argument::scalar(0x12u32));
    for device in DEVICES {
        let object = CompiledObject::parse(&read(&format!("sample.{device}.v1.o"))).unwrap();
        let outputs = Simulator::new().run_object(&object, &device.parse().unwrap(), &launch);
        let pixel = outputs.unwrap().buffer::<u32>(0).unwrap();
        assert_eq!(pixel, [21, 22, 23, 24], "{device}");
    }
}

#[test]
fn a_test_file_opens_with_all_its_cases() {
    assert_eq!(TestFile::read(sample("mirror.cl")).unwrap().case_count(), 2);
}

#[cfg(feature = "_llvm")]
#[test]
fn a_test_file_passes() {
    let printed = command("test mirror.cl -d cypress:tahiti");
    test_support::assert_has(&printed, &["4 passed, 0 failed, 0 skipped"]);
}

/// LLVM 22 wrote these, and LLVM does not read the IR of a later version.
#[cfg(feature = "llvm22-1")]
#[test]
fn emitted_ir_and_bitcode_compile_and_run() {
    assert_mirror_runs("ll");
    assert_mirror_runs("bc");
}

#[test]
fn the_record_of_a_self_test_opens_whole() {
    let record = Record::read(&sample("self-test.v1.txt")).unwrap().unwrap();
    assert_eq!(record.to_string().as_bytes(), read("self-test.v1.txt"));
    assert_eq!((record.pci_id(), record.results().len()), (0x68e0, 28));
    let count = |outcome| {
        record
            .results()
            .iter()
            .filter(|it| it.outcome() == outcome)
            .count()
    };
    let outcomes = [
        StepOutcome::Passed,
        StepOutcome::Failed,
        StepOutcome::Skipped,
        StepOutcome::Hung,
    ];
    assert_eq!(outcomes.map(count), [22, 4, 1, 1]);
}
