//! PNG files, as libpng writes and reads them through Netpbm's tools.

use std::fs;
use std::path::Path;
use std::process::Command;

use radeon_target::abi::{ChannelType, Image};
use test_support::temp::directory;

use crate::{ROOT, assert_refused, command};

fn shell(directory: &Path, script: &str) -> Vec<u8> {
    let output = Command::new("sh")
        .args(["-c", script])
        .current_dir(directory)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{script}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

const SIZE: [usize; 2] = [13, 9];

/// A Netpbm file of one channel or three, whose samples go up to `most`.
fn netpbm(channels: usize, most: u32, sample: impl Fn(usize, usize) -> u32) -> String {
    let [width, height] = SIZE;
    let samples = (0..width * height * channels)
        .map(|it| format!("{} ", sample(it / channels, it % channels)));
    format!(
        "P{} {width} {height} {most}\n{}\n",
        2 + channels / 3,
        samples.collect::<String>()
    )
}

#[test]
fn each_kind_of_file_gives_its_colours() {
    // Channels, their greatest value, options, and the depth and colour type that the file must get.
    for (channels, most, options, kind) in [
        (1, 1, "-force", [1, 0]),
        (1, 3, "-force", [2, 0]),
        (1, 15, "-force", [4, 0]),
        (1, 255, "-force -gamma 0.45", [8, 0]),
        (1, 65535, "-force", [16, 0]),
        (1, 255, "-force -alpha alpha.pgm", [8, 4]),
        (1, 65535, "-force -alpha alpha.pgm", [16, 4]),
        (3, 1, "", [4, 3]),
        (3, 255, "", [8, 3]),
        (3, 255, "-alpha alpha.pgm", [8, 3]),
        (3, 255, "-force", [8, 2]),
        (3, 65535, "-force", [16, 2]),
        (3, 255, "-force -alpha alpha.pgm", [8, 6]),
        (3, 65535, "-force -alpha alpha.pgm", [16, 6]),
    ] {
        let sample =
            |pixel, channel| fastrand::Rng::with_seed((4 * pixel + channel) as u64).u32(..=most);
        let scratch = directory(&[
            ("in.pnm", &netpbm(channels, most, sample)),
            ("alpha.pgm", &netpbm(1, most, |pixel, _| sample(pixel, 3))),
        ]);
        let (ty, full) = match most {
            65535 => (ChannelType::UnormInt16, 65535),
            _ => (ChannelType::UnormInt8, 255),
        };
        let component = |place: usize| match (place / 4, place % 4) {
            (_, 3) if !options.contains("alpha") => full,
            (pixel, 3) => sample(pixel, 3) * (full / most),
            (pixel, channel) => sample(pixel, channel % channels) * (full / most),
        };
        let bytes = |place| component(place).to_le_bytes().into_iter().take(ty.bytes());
        let expected: Vec<_> = (0..4 * SIZE[0] * SIZE[1]).flat_map(bytes).collect();
        for interlace in ["", "-interlace"] {
            let file = shell(
                scratch.path(),
                &format!("pnmtopng {options} {interlace} in.pnm"),
            );
            assert_eq!(file[24..26], kind, "{most} {options}");
            let image = Image::from_png(&file).unwrap();
            assert_eq!(
                (image.channel_type(), image.pixels()),
                (ty, &expected[..]),
                "{kind:?} {interlace}"
            );
            assert_eq!(Image::from_png(&image.to_png()).unwrap(), image);
        }
    }
}

#[test]
fn a_damaged_or_huge_file_is_refused() {
    let file = fs::read(Path::new(ROOT).join("examples/discs.png")).unwrap();
    assert_refused(Image::from_png(&file[..file.len() / 2]), "cut short");
    assert_refused(Image::from_png(b"\xff\xd8\xff\xe0"), "not a PNG file");
    let mut changed = file.clone();
    changed[17] ^= 1;
    assert_refused(Image::from_png(&changed), "damaged");
    let huge = shell(Path::new("."), "pbmmake 9000 9000 | pnmtopng | head -c 100");
    assert_refused(
        Image::from_png(&huge),
        "9000x9000 pixels pass the limit of 256 MiB",
    );
}

const IDLE: &str = "kernel void k(global int *image) {}";

#[test]
fn each_format_is_filled_from_a_file_and_saved_to_one() {
    let scratch = directory(&[
        ("k.cl", IDLE),
        ("in.ppm", "P3 1 2 255  255 51 0  0 102 204\n"),
    ]);
    shell(scratch.path(), "pnmtopng in.ppm >in.png");
    let compiled = command(scratch.path(), "compile k.cl -d cypress -o k.o");
    compiled.unwrap();
    for (format, stored, saved) in [
        (
            "image2d:bgra",
            "uchar4[2] = 0 51 255 255, 204 102 0 255",
            "255 255 51 0 0 102 204",
        ),
        ("image2d:r:float", "float[2] = 1 0", "65535 65535 0"),
        (
            "image2d:ra:unorm_int16",
            "ushort2[2] = 65535 65535, 0 65535",
            "65535 65535 0",
        ),
        (
            "image2d:rg:snorm_int8",
            "char2[2] = 127 25, 0 51",
            "255 255 50 0 0 102 0",
        ),
        (
            "image3d:rg:signed_int32[1x1x2]",
            "int2[2] = 255 51, 0 102",
            "65535 255 51 0 0 102 0",
        ),
    ] {
        let run = format!("run k.o -a {format}=@in.png --print 0 --save 0=out.PNG");
        assert_eq!(
            command(scratch.path(), &run).unwrap(),
            format!("0: {stored}\n")
        );
        let read = shell(
            scratch.path(),
            "pngtopam out.PNG | pamtopnm -plain | tail -n +3 | xargs",
        );
        assert_eq!(String::from_utf8_lossy(&read).trim(), saved, "{format}");
    }
    let run = |argument| command(scratch.path(), &format!("run k.o -a {argument}=@in.png"));
    assert_refused(
        run("image2d:signed_int8"),
        "255 is out of range for signed_int8",
    );
    assert_refused(run("image2d[2x1]"), "its 1x2 pixels do not fit");
    assert_refused(run("uchar[]"), "a picture is passed as `image2d=@FILE`");
}

#[test]
fn integers_get_the_numbers_of_a_file_with_few_bits() {
    let scratch = directory(&[("k.cl", IDLE)]);
    command(scratch.path(), "compile k.cl -d cypress -o k.o").unwrap();
    for (bits, most) in [(1, 1), (2, 3), (4, 15)] {
        let script = format!("echo P2 3 1 {most} 0 1 {most} | pnmtopng -force | tee in.png");
        assert_eq!(shell(scratch.path(), &script)[24], bits, "the depth");
        for (format, values) in [
            ("signed_int8", format!("char[3] = 0 1 {most}")),
            ("unorm_int8", format!("uchar[3] = 0 {} 255", 255 / most)),
        ] {
            let run = format!("run k.o -a image2d:r:{format}=@in.png");
            let printed = command(scratch.path(), &run).unwrap();
            assert_eq!(printed, format!("0: {values}\n"));
        }
    }
}

#[test]
fn the_example_goes_from_png_to_png() {
    let scratch = directory(&[("edges.cl", include_str!("../../examples/edges.cl"))]);
    let picture = fs::read(Path::new(ROOT).join("examples/discs.png")).unwrap();
    fs::write(scratch.path().join("in.png"), &picture).unwrap();
    let picture = Image::from_png(&picture).unwrap();
    let sobel = |place| {
        let along = |weights| crate::convolve(&picture, place, weights);
        let across = along([-1., 0., 1., -2., 0., 2., -1., 0., 1.]);
        let down = along([-1., -2., -1., 0., 0., 0., 1., 2., 1.]);
        if place % 4 == 3 {
            255.0
        } else {
            across.hypot(down) / 4.0
        }
    };
    command(
        scratch.path(),
        "compile edges.cl -d cypress --emit clover -o edges.clover",
    )
    .unwrap();
    for program in ["edges.cl -d tahiti", "edges.clover -d cypress"] {
        let run = format!("run {program} -a image2d=@in.png -a image2d --save 1=out.png");
        command(scratch.path(), &run).unwrap();
        let result = Image::from_png(&fs::read(scratch.path().join("out.png")).unwrap()).unwrap();
        assert_eq!(result.size(), picture.size());
        crate::assert_rounded(&result, sobel, program);
    }
}
