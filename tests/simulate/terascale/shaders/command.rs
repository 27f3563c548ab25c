//! `run` on shaders.

use radeon_target::abi::Image;
use serde_json::json;
use test_support::schema::checked_report;
use test_support::stock;

use super::{COLOUR, VERTEX, code};
use crate::support::{assert_has, command, directory};

const PIXELS: &str = "run --raw ps -d rv770 --stage pixel";
const VERTICES: &str = "run --raw vs -d rv770 --stage vertex";

/// `ps` tints a texture's right half and discards the rest, and `vs` looks its parameter up in a buffer.
fn with_shaders() -> tempfile::TempDir {
    let directory = directory(&[("hex", "00 00 00 00 00 00 20 80\n")]);
    let pixel = "TEX: SAMPLE SRC_SEL=1672 DST_GPR=1 DST_SEL=1672 NORMALIZED=15 RESOURCE=3 SAMPLER=1
                 ALU: MUL 1.x 1.x 256.x; KILLGT _.x 252 0.x";
    let vertex = "CALL_FS \n VTX: FETCH BUFFER=9 CONST_FIELDS DST_GPR=2 DST_SEL=1672";
    for (name, body, exports) in [("ps", pixel, COLOUR), ("vs", vertex, VERTEX)] {
        let code = code("rv770", &format!("{body}\n{exports}"));
        std::fs::write(directory.path().join(name), code).unwrap();
    }
    directory
}

#[test]
fn a_pixel_shader_is_drawn_into_a_picture() {
    let directory = with_shaders();
    let inputs = "--texture 3=image2d:rgba:float[2x1]=0,0,0,0,1,1,0,1 --constants 0=0.2";
    let run = |more: &str| command(directory.path(), &format!("{PIXELS} {inputs} {more}"), 0);
    assert_eq!(run("--save 0=out.png"), "discarded: 1\n");
    let picture =
        Image::from_png(&std::fs::read(directory.path().join("out.png")).unwrap()).unwrap();
    let samples = picture
        .pixels()
        .as_chunks()
        .0
        .iter()
        .map(|it| u16::from_le_bytes(*it));
    assert_eq!(picture.size(), [2, 1]);
    assert_eq!(
        Vec::from_iter(samples),
        [0, 0, 0, 0, 13107, 65535, 0, 65535]
    );

    let report = checked_report(
        "run",
        run("--sampler 1=linear --parameter 0=0.5,0,0,0 -g 1 --json"),
    );
    let wanted = json!([{ "name": "pixel0", "values": [0.1, 0.5, 0, 0.5] }]);
    assert_eq!(report["exports"], wanted);
    assert_has(
        &run("--register 0=position --trace 1,0 --profile"),
        &["PIXEL[0].y = 0x3f800000", "shader `main`:"],
    );
}

#[test]
fn a_vertex_shader_runs_to_its_exports() {
    let directory = with_shaders();
    let inputs = "--register 1=1,2,3,4,5,6,7,8 --buffer 9=float4[]=0,0,0,0,9,9,9,9";
    let run = |more: &str| command(directory.path(), &format!("{VERTICES} {inputs} {more}"), 0);
    assert_eq!(
        run(""),
        "position: float4[2] = 1 2 3 4, 5 6 7 8\nparameter0: float4[2] = 0 0 0 0, 9 9 9 9\n"
    );
    assert_eq!(
        run("--print 0 --save position=at.csv"),
        "parameter0: float4[2] = 0 0 0 0, 9 9 9 9\n"
    );
    let saved = std::fs::read_to_string(directory.path().join("at.csv"));
    assert_eq!(saved.unwrap(), "1,2,3,4\n5,6,7,8\n");
}

#[test]
fn a_shader_is_chosen_from_an_object_by_its_name_or_its_stage() {
    let source = "define amdgpu_ps void @red(<4 x float> inreg %in) {
          call void @llvm.r600.store.swizzle(<4 x float> <float 1.0, float 0.0, float 0.0, float 1.0>, i32 0, i32 0)
          ret void
        }
        define amdgpu_vs void @pass(<4 x float> inreg %ids, <4 x float> inreg %at) {
          call void @llvm.r600.store.swizzle(<4 x float> %at, i32 60, i32 1)
          call void @llvm.r600.store.swizzle(<4 x float> %at, i32 0, i32 2)
          ret void
        }
        declare void @llvm.r600.store.swizzle(<4 x float>, i32, i32)";
    let directory = directory(&[]);
    for chip in ["cedar", "cayman"] {
        std::fs::write(
            directory.path().join("s.o"),
            stock::object(chip, "ir", source),
        )
        .unwrap();
        for (arguments, code, wanted) in [
            ("-k red", 0, "pixel0: float4[1] = 1 0 0 1"),
            (
                "--stage vertex --register 1=1,2,3,4",
                0,
                "position: float4[1] = 1 2 3 4",
            ),
            ("", 1, "several shaders; name one of red, pass"),
            ("-k red --stage vertex", 1, "no vertex shader `red`"),
            ("-k red -d cypress", 1, "the device is cypress"),
        ] {
            let printed = command(directory.path(), &format!("run s.o {arguments}"), code);
            assert_has(&printed, &[wanted]);
        }
    }
}

#[test]
fn a_wii_u_file_runs_and_can_go_on_past_a_lack_of_ports() {
    let source = "00 ALU:
          0 x: MUL R0.x, C0.x, C1.x
            y: MUL R0.y, C0.z, C1.x
        01 EXP_DONE: PIX0, R0.xy01
        END_OF_PROGRAM";
    let directory = directory(&[("s.psh", source)]);
    command(directory.path(), "assemble s.psh --no-verify -o s.gsh", 0);
    let run = "run s.gsh --constants 0=2,0,3,0,5";
    assert_has(&command(directory.path(), run, 1), &["no port left"]);
    assert_has(
        &command(directory.path(), &format!("{run} --keep-going"), 0),
        &[
            "pixel0: float4[1] = 10 15 0 1",
            "warning: shader `pixel0`, pixel (0, 0)",
        ],
    );
}

#[test]
fn a_discard_needs_kill_enable() {
    let source = "define amdgpu_ps void @ps(<4 x float> inreg %in) {
          call void @llvm.r600.kill(float -1.0)
          call void @llvm.r600.store.swizzle(<4 x float> %in, i32 0, i32 0)
          ret void
        }";
    let (mut object, directory) = (stock::object("cedar", "ir", source), directory(&[]));
    let control = [0x2880cu32, 0x40].map(u32::to_le_bytes).concat();
    let at = object.windows(8).position(|it| it == control).unwrap();
    for (value, code, wanted) in [(0x40, 0, "discarded: 1"), (0, 1, "lacks KILL_ENABLE")] {
        object[at + 4] = value;
        std::fs::write(directory.path().join("s.o"), &object).unwrap();
        assert_has(&command(directory.path(), "run s.o", code), &[wanted]);
    }
}

#[test]
fn inputs_that_do_not_suit_a_shader_are_refused() {
    let directory = with_shaders();
    for (start, arguments, code, wanted) in [
        (PIXELS, "", 1, "uses texture 3, which is not bound"),
        (PIXELS, "-a int=1", 2, "has no arguments"),
        (PIXELS, "-g 1,1,1", 2, "the width and the height"),
        (PIXELS, "-g 5000,5000", 1, "1 to 16777216 pixels"),
        (
            PIXELS,
            "--parameter 0=1,2",
            1,
            "--parameter 0: expected 4 floats, or 12",
        ),
        (
            PIXELS,
            "--texture 3=float[]=1",
            1,
            "--texture 3: expected the form `image2d=",
        ),
        (
            PIXELS,
            "--texture 3=image2d[4x4] --texture 3=image2d[4x4]",
            1,
            "level 1 must be",
        ),
        (
            PIXELS,
            "--texture 3=image2d[4x4] --buffer 3=1",
            1,
            "a texture has that number too",
        ),
        (
            PIXELS,
            "--sampler 0=cubic",
            1,
            "--sampler 0: unexpected `cubic`",
        ),
        (
            PIXELS,
            "--constants 0",
            2,
            "expected a number, `=` and a value",
        ),
        (VERTICES, "--save position=at.png", 2, "no width and height"),
        (
            VERTICES,
            "--buffer 9=1,2,3,4 --save 4=p.csv",
            1,
            "does not export parameter4, only: position",
        ),
        (VERTICES, "--buffer 9=1,2,3,4 --save 0=vs", 1, "input"),
        (
            "run --raw vs -d cypress",
            "--constants 0=1",
            2,
            "give `--stage`",
        ),
        ("run --raw vs -d rv770", "", 2, "give `--stage`"),
        ("run --raw hex -d rv770", "--stage pixel", 1, "hexadecimal"),
    ] {
        let printed = command(directory.path(), &format!("{start} {arguments}"), code);
        assert_has(&printed, &[wanted]);
    }
}

#[cfg(feature = "_llvm")]
#[path = "../../../../examples/shader.rs"]
#[allow(dead_code)]
mod example;

#[cfg(feature = "_llvm")]
#[test]
fn the_example_draws_its_tinted_texture() {
    let gpu = crate::support::subtarget("rv770");
    let target = radeon_target::codegen::Codegen::new(&gpu).unwrap();
    let [vertex, pixel] = [example::vertex, example::pixel].map(|build| build(&target).unwrap());
    let picture = example::draw(&gpu, &vertex, &pixel).unwrap();
    let (words, _) = picture.pixels().as_chunks();
    let (background, red_disc) = ([30., 36., 60., 255.], [230., 70., 60., 255.]);
    for (pixel, texel) in [(0, background), (28 * 384 + 48, red_disc)] {
        for (channel, tint) in [1.0, 0.8, 0.5, 1.0].into_iter().enumerate() {
            let got = f32::from_le_bytes(words[4 * pixel + channel]);
            assert!((got - texel[channel] / 255.0 * tint).abs() < 1e-6, "{got}");
        }
    }
}
