//! Other people's programs.

use std::path::Path;

use radeon_target::Subtarget;
use radeon_target::abi::{ChannelOrder, ChannelType, Image, ImageType};
use radeon_target::emulate::{Argument, Engine, Launch};
use radeon_target::simulate::Simulator;
use test_support::{apps, piglit, source};

use crate::{ROOT, assert_rounded, command, compiler, convolve, options};

#[test]
fn piglits_image_tests_pass_in_both_engines() {
    let paths = piglit::programs().into_iter().map(|it| it.source);
    let names = [
        "image-attributes.cl",
        "image-read-2d.cl",
        "image-write-2d.cl",
        "sampler.cl",
    ];
    let paths = paths.filter(|path| names.iter().any(|name| path.ends_with(name)));
    let files: String = paths
        .map(|it| format!("{} ", it.strip_prefix(ROOT).unwrap().display()))
        .collect();
    for engine in ["ir", "machine"] {
        let test = format!("test {files} -d cypress:cayman:tahiti --engine {engine} --strict -q");
        let printed = command(Path::new(ROOT), &test).unwrap();
        assert!(
            printed.ends_with("\n30 passed, 0 failed, 0 skipped\n"),
            "{printed}"
        );
    }
}

/// On a plane of a video and on packed pixels, both with rows that end within a word or a group.
#[test]
fn ffmpegs_convolution_runs_as_machine_code() {
    let (size, weights) = ([37, 11], [1., -3., 2., 0., 9., -1., 4., -2., 1.]);
    let pictures = [ChannelOrder::R, ChannelOrder::Bgra].map(|order| {
        let blank = Image::new(ImageType::Image2d, &size, order, ChannelType::UnormInt8).unwrap();
        let mut noise = blank.clone();
        fastrand::Rng::with_seed(7).fill(noise.pixels_mut());
        (blank, noise)
    });
    let launches = pictures.clone().map(|(blank, noise)| {
        let launch = Launch::new(&size).kernel("convolution_global");
        let (coefficients, side) = (
            Argument::buffer(&weights.map(|it| it as f32)),
            Argument::scalar(3),
        );
        let [factor, bias] = [1.0f32 / 11.0, 0.125].map(Argument::scalar);
        let arguments = [blank.into(), noise.into(), side, coefficients, factor, bias];
        arguments.into_iter().fold(launch, Launch::argument)
    });
    let (source, compiler) = (
        source!(apps::app("ffmpeg/convolution")),
        compiler(options()),
    );
    for device in ["cypress", "tahiti"] {
        let subtarget = Subtarget::new(device, "").unwrap();
        let runs = Simulator::with_compiler(&compiler).run(&source, &subtarget, launches.to_vec());
        for (outputs, (_, noise)) in runs.unwrap().into_results().into_iter().zip(&pictures) {
            let expected = |place| convolve(noise, place, weights) / 11.0 + 255.0 / 8.0;
            assert_rounded(&outputs.unwrap().image(0).unwrap(), expected, device);
        }
    }
}
