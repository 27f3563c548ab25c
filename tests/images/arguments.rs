//! The buffer's format, and images and samplers in launches, on the command line and in test files.

use radeon_target::abi::{ChannelOrder, ChannelType, Image, ImageError, ImageType};
use radeon_target::emulate::piglit::TestFile;
use test_support::temp::directory;

use crate::{assert_refused, command};

fn plane(size: &[u32]) -> Result<Image, ImageError> {
    Image::new(
        ImageType::Image2d,
        size,
        ChannelOrder::R,
        ChannelType::UnormInt8,
    )
}

/// A buffer of version 1, word for word as the manual has it.
fn stored() -> Vec<u8> {
    let mut words = vec![0x474d_4952, 1, 0x10f1, 0x10b0, 0x10d2, 3, 2, 1];
    words.resize(16, 0);
    words.extend([0x0403_0201, 0x0605]);
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

#[test]
fn the_buffer_is_the_manuals() {
    let image = plane(&[3, 2])
        .unwrap()
        .with_pixels(&[1, 2, 3, 4, 5, 6])
        .unwrap();
    assert_eq!(Image::from_buffer(stored()).unwrap(), image);
    assert_eq!(image.into_buffer(), stored());
}

#[test]
fn what_is_no_image_is_refused() {
    let changed = |place: usize, byte| {
        let mut buffer = stored();
        buffer[place] = byte;
        Image::from_buffer(buffer)
    };
    assert_eq!(changed(0, 0), Err(ImageError::NoHeader));
    assert_eq!(changed(4, 2), Err(ImageError::Version(2)));
    assert_eq!(changed(20, 0), Err(ImageError::Size(ImageType::Image2d)));
    assert_eq!(changed(23, 9), Err(ImageError::TooLarge));
    assert_refused(changed(24, 3), "takes 76 bytes, and 72 are given");
    for place in [8, 12, 16, 28, 63] {
        assert_eq!(changed(place, 7), Err(ImageError::DamagedHeader));
    }
    assert_eq!(plane(&[1 << 24, 1 << 24]), Err(ImageError::TooLarge));
    assert_refused(plane(&[4]), "is two numbers above 0");
    assert_refused(plane(&[2, 2]).unwrap().with_pixels(&[0]), "takes 4 bytes");
    let swapped = Image::new(
        ImageType::Image1d,
        &[1],
        ChannelOrder::Bgra,
        ChannelType::Float,
    );
    assert_refused(swapped, "the order bgra cannot have the type float");
}

const PROBE: &str = "
    kernel void probe(global float4 *out, read_only image2d_t image, sampler_t sampler, float2 at) {
        *out = read_imagef(image, sampler, at);
    }
    kernel void stray(write_only image2d_t image) {
        write_imageui(image, (int2)(get_global_id(0), get_global_id(1)) - 1, (uint4)(300, 7, 0, 0));
    }
    kernel void idle(read_only image2d_t image, sampler_t sampler) {}";

#[test]
fn coordinates_that_opencl_leaves_undefined_stay_within_the_image() {
    let scratch = directory(&[("k.cl", PROBE)]);
    for engine in [
        "cypress --engine ir",
        "cypress --engine machine",
        "tahiti --engine machine",
    ] {
        let run = |rest: &str| command(scratch.path(), &format!("run k.cl -d {engine} {rest}"));
        for (sampler, at, red) in [
            ("none", "1e30,-inf", 2),
            ("normalized,repeat", "nan,inf", 1),
        ] {
            let image = "image2d:r:float[2x2]=1,2,3,4";
            let printed = run(&format!(
                "-k probe -a float4[1] -a {image} -a sampler={sampler} -a float2={at} --print 0"
            ));
            assert_eq!(
                printed.unwrap(),
                format!("0: float4[1] = {red} 0 0 1\n"),
                "{engine}"
            );
        }
        let printed = run("-k stray -g 8,8 -a image2d:rg:unsigned_int8[3x1]");
        assert_eq!(printed.unwrap(), "0: uchar2[3] = 255 7, 255 7, 255 7\n");
    }
}

#[test]
fn wrong_arguments_are_named() {
    let scratch = directory(&[("k.cl", PROBE), ("numbers.txt", "1 2 3")]);
    let run = |rest: &str| command(scratch.path(), &format!("run k.cl -d cypress {rest}"));
    for (image, sampler, why) in [
        (
            "uint[32]",
            "sampler",
            "argument 1 must be an image: the buffer does not begin",
        ),
        ("null", "sampler", "is null, but the parameter is an image"),
        (
            "image3d[1x1x1]",
            "sampler",
            "is an image3d, but the parameter is an image2d",
        ),
        (
            "image2d[1x1]",
            "int[1]",
            "is a buffer, but the parameter is a sampler",
        ),
        (
            "image2d[1x1]",
            "float=1",
            "is floating point, but the parameter is a sampler",
        ),
        (
            "image2d[1x1]",
            "sampler=repeat",
            "argument 2: the mode `repeat` needs normalized",
        ),
        (
            "image2d[1x1]",
            "sampler=linear,nearest",
            "unexpected `nearest`",
        ),
        (
            "image2d",
            "sampler",
            "argument 1: expected a size or a PNG file",
        ),
        ("image2d[2by2]", "sampler", "expected a size, as in"),
        ("image2d[99999x99999]", "sampler", "may have 1024 MiB"),
        (
            "image2d:rgb[1x1]",
            "sampler",
            "unexpected `rgb`: give at most one of r, rx",
        ),
        (
            "image2d:r[3x2]=@numbers.txt",
            "sampler",
            "3 pixels of uchar do not fill an image of 6",
        ),
        (
            "image2d=@numbers.txt",
            "sampler",
            "numbers.txt: it is not a PNG file",
        ),
    ] {
        let arguments = format!("-k probe -a float4[1] -a {image} -a {sampler} -a float2=0,0");
        assert_refused(run(&arguments), why);
    }
    assert_eq!(
        run("--engine ir -k idle -a null -a null"),
        Ok(String::new())
    );
}

#[test]
fn test_files_compare_images() {
    let file = |expected: &str| {
        format!(
            "/*!\n[test]\narg_in: 0 image uchar2 repeat 0 51 image_type 1d_array image_width 2 \\
                 image_array_size 3 image_channel_order ra image_channel_data_type UNORM_INT8
             arg_in: 1 sampler normalized_coords true addressing_mode REPEAT filter_mode linear
             arg_out: 2 image float {expected} image_type 3d image_width 1 image_height 1 \\
                 image_depth 2 image_channel_order A image_channel_data_type FLOAT tolerance 4 ulp\n!*/
             #pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
             kernel void k(read_only image1d_array_t in, sampler_t s, write_only image3d_t out) {{
                 write_imagef(out, (int4)(0, 0, 1, 0), read_imagef(in, s, (float2)(7.25f, 2)));
             }}"
        )
    };
    let scratch = directory(&[("right.cl", &file("0 0.2")), ("wrong.cl", &file("0 0.3"))]);
    let test = |name| {
        command(
            scratch.path(),
            &format!("test {name} -d cypress --strict -q"),
        )
    };
    assert_eq!(test("right.cl").unwrap(), "1 passed, 0 failed, 0 skipped\n");
    assert_refused(
        test("wrong.cl"),
        "argument 2[1]: expected 0.3 within 4 ulp, got 0.2",
    );
    for (from, to, why) in [
        ("image_depth 2", "", "`image_depth` is missing"),
        ("image_depth", "image_width", "unexpected `image_width`"),
        ("image uchar2", "image float2", "is a uchar2, not a float2"),
        ("repeat 0 51", "NULL", "an image cannot be null"),
        ("order ra", "order rgb", "unknown channel order `rgb`"),
        ("coords true", "coords 0", "needs normalized coordinates"),
    ] {
        let text = file("0 0").replace(from, to);
        assert_refused(TestFile::parse("t.cl", text.as_bytes()), why);
    }
}
