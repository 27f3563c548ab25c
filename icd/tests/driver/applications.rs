//! FFmpeg, OpenCV, darktable and hashcat, each against a reference.

use std::fs;
use std::process::Command;

use test_support::driver::{DEVICES, Home, PYTHON, run};

/// Each filter, and a kernel that it launches.
const FILTERS: [(&str, &str); 12] = [
    ("sobel_opencl", "sobel"),
    ("unsharp_opencl", "unsharp"),
    ("prewitt_opencl", "prewitt"),
    ("roberts_opencl", "roberts"),
    ("erosion_opencl", "erosion"),
    ("dilation_opencl", "dilation"),
    ("transpose_opencl", "transpose"),
    (
        "convolution_opencl=0m=1 2 1 2 4 2 1 2 1:0rdiv=0.0625",
        "convolution",
    ),
    ("avgblur_opencl", "avgblur"),
    ("boxblur_opencl", "avgblur"),
    ("pad_opencl=80:60:8:6", "pad"),
    ("nlmeans_opencl=p=3:r=5", "weight_accum"),
];

fn ffmpeg(filters: &[(&str, &str)]) {
    let home = Home::default();
    for (filter, kernel) in filters {
        let apply = |command: &mut Command, output: &str| {
            let input = "-v error -y -init_hw_device opencl=d:0.0 -filter_hw_device d -f lavfi -i testsrc2=size=64x48";
            let graph = format!("format=yuv420p,hwupload,{filter},hwdownload,format=yuv420p");
            command.args(input.split(' ')).args([
                "-frames:v",
                "1",
                "-vf",
                &graph,
                "-f",
                "rawvideo",
                output,
            ]);
            (
                run(command).assert_success(),
                fs::read(home.path(output)).unwrap(),
            )
        };
        let (_, reference) = apply(&mut home.on_pocl("ffmpeg"), "reference");
        for device in DEVICES {
            let (finished, frame) = apply(&mut home.exec(device, &["--profile"], "ffmpeg"), device);
            finished.assert_ran(&[kernel]);
            assert!(
                !frame.is_empty() && frame == reference,
                "{filter} on {device}"
            );
        }
    }
}

#[test]
fn two_filters_of_ffmpeg_equal_those_on_pocl() {
    ffmpeg(&FILTERS[..2]);
}

#[test]
#[ignore = "takes a minute"]
fn ten_more_filters_of_ffmpeg_equal_those_on_pocl() {
    ffmpeg(&FILTERS[2..]);
}

#[test]
fn opencv_gives_the_same_on_umat_as_on_arrays() {
    let kernels = "KF RGB2HSV threshold transpose flip morph median row_filter boxFilter resizeNN \
        calculate_histogram integral_sum reduce minmaxloc";
    let kernels: Vec<_> = kernels.split(' ').collect();
    for device in DEVICES {
        let home = Home::default();
        let mut command = home.exec(device, &["--profile"], PYTHON);
        command.arg(test_support::path("icd/tests/hosts/opencv.py"));
        let differences = run(&mut command)
            .assert_success()
            .assert_ran(&kernels)
            .stdout;
        let equal = differences.lines().filter(|it| it.ends_with(" 0.0"));
        assert_eq!(equal.count(), kernels.len(), "{differences}");
    }
}

/// It builds 36 programs before it starts.
fn darktable(device: &str) {
    let home = Home::default();
    let ffmpeg =
        |arguments: &str| run(home.command("ffmpeg").args(arguments.split(' '))).assert_success();
    ffmpeg("-f lavfi -i testsrc2=size=128x96 -frames:v 1 in.jpg");
    let export = |command: &mut Command, name: &str, choice: &str| {
        let arguments =
            format!("in.jpg {name}.tif --core --conf plugins/imageio/format/tiff/bpp=8 {choice}");
        let finished = run(command.args(arguments.split(' '))).assert_success();
        ffmpeg(&format!("-i {name}.tif -f rawvideo {name}"));
        (finished, fs::read(home.path(name)).unwrap())
    };
    let (_, reference) = export(
        &mut home.command("darktable-cli"),
        "reference",
        "--disable-opencl",
    );
    let (finished, pixels) = export(
        &mut home.exec(device, &["--profile"], "darktable-cli"),
        "ours",
        "--conf opencl=TRUE",
    );
    finished.assert_ran(&["colorin", "colorout"]);
    assert!(pixels.len() == 128 * 96 * 3 && pixels == reference);
}

#[test]
fn darktable_exports_the_same_picture_on_cypress() {
    darktable("cypress");
}

#[test]
#[ignore = "takes a minute"]
fn darktable_exports_the_same_picture_on_tahiti() {
    darktable("tahiti");
}

#[test]
fn hashcat_finds_the_text_of_a_hash() {
    let hash = "0aa0be2a866411d9ff03515227454947";
    for device in DEVICES {
        let home = Home::default();
        let mut command = home.exec(device, &["--profile"], "hashcat");
        command.args("-m 0 -a 3 --force --quiet -O -n 1 -u 32 -T 64".split(' '));
        let finished = run(command.args([hash, "?l?l?l"]))
            .assert_success()
            .assert_ran(&["m00000_s04"]);
        assert_eq!(finished.stdout.trim(), format!("{hash}:gpu"));
    }
}
