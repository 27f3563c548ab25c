//! Vertex and pixel shaders, on a chip of each TeraScale generation.
//!
//! - `arithmetic`: what R600 and R700 have no instruction for, and OpenCL's built-ins.
//! - `exports`: exports on any path, missing ones, and what a stage may not do.
//! - `memory`: uniforms, private arrays, constant tables and scratch memory.
//! - `pixels`: textures, derivatives, discards and interpolation, built with the helpers of `Codegen`.
//! - `generated`: the shader fuzzer.

mod arithmetic;
mod exports;
mod generated;
mod memory;
mod pixels;

use radeon_target::abi::{ChannelOrder, ChannelType, Image, ImageType};
use radeon_target::codegen::{Emit, Error, Options};
use radeon_target::inspect::CompiledObject;
use radeon_target::machine_code::MachineCode;
use radeon_target::simulate::{Draw, Export, Exports, Shader, Simulator};

use crate::{compiler_with, ir, subtarget};

const CHIPS: [&str; 4] = ["r600", "rv770", "cypress", "cayman"];

/// A square image of these floats, four to a pixel.
fn square(words: &[u32]) -> Image {
    let side = (words.len() as u32 / 4).isqrt();
    let image = Image::new(
        ImageType::Image2d,
        &[side; 2],
        ChannelOrder::Rgba,
        ChannelType::Float,
    );
    image
        .unwrap()
        .with_pixels(&Vec::from_iter(
            words.iter().flat_map(|it| it.to_le_bytes()),
        ))
        .unwrap()
}

/// The instruction groups of an object's only shader.
fn groups(object: &CompiledObject) -> usize {
    let (code, mut numbers) = (
        MachineCode::of_object(object, object.chip()).unwrap(),
        Vec::new(),
    );
    let listed = code.routines()[0].disassemble(|line| {
        numbers.extend(line.group());
        Ok::<_, ()>(())
    });
    listed.unwrap();
    numbers.dedup();
    numbers.len()
}

/// A pixel shader whose `body` makes `%r`, an `i32`, of the four words of register 0. They are `%a` to
/// `%d`, and as floats `%x` to `%w`. A semicolon and a space end a line.
fn pixel_shader(globals: &str, body: &str) -> String {
    let lanes = (0..).zip(["a", "b", "c", "d"]).zip(["x", "y", "z", "w"]).map(|((lane, word), real)| {
        format!("%{word} = extractelement <4 x i32> %in, i32 {lane}; %{real} = bitcast i32 %{word} to float\n")
    });
    let text = format!(
        "{globals}
        define amdgpu_ps void @ps(<4 x i32> inreg %in) {{
        entry:
            {}{body}
            %result = bitcast i32 %r to float
            %out = insertelement <4 x float> zeroinitializer, float %result, i32 0
            call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
            ret void
        }}",
        String::from_iter(lanes)
    );
    text.replace("; ", "\n")
}

fn compile_with(options: Options, text: &str, device: &str) -> Result<CompiledObject, Error> {
    let output = compiler_with(options).compile(&ir(text), &subtarget(device), Emit::Object)?;
    Ok(output.describe().unwrap())
}

#[track_caller]
fn compile(text: &str, device: &str) -> CompiledObject {
    compile_with(Options::new(), text, device).unwrap_or_else(|error| panic!("{device}: {error}"))
}

#[track_caller]
fn draw(object: &CompiledObject, device: &str, draw: &Draw) -> Exports {
    let shader = Shader::of_object(object, None).unwrap();
    let exports = Simulator::new().run_shader(&shader, &subtarget(device), draw);
    exports.unwrap_or_else(|error| panic!("{device}: {error}\n{}", listing(object)))
}

/// A row of pixels, each with one of `inputs` in register 0.
fn row(inputs: &[[u32; 4]]) -> Draw {
    Draw::pixels(inputs.len() as u32, 1).register(0, inputs.as_flattened())
}

/// The `%r` of each pixel of a [`pixel_shader`].
#[track_caller]
fn results(object: &CompiledObject, device: &str, pixels: &Draw) -> Vec<u32> {
    let words = draw(object, device, pixels)
        .get::<u32>(Export::Pixel(0))
        .unwrap();
    words.into_iter().step_by(4).collect()
}

/// Checks a [`pixel_shader`] against `host` on each generation.
#[track_caller]
fn assert_computes(text: &str, inputs: &[[u32; 4]], host: impl Fn([u32; 4]) -> u32) {
    for device in CHIPS {
        let found = results(&compile(text, device), device, &row(inputs));
        assert_eq!(found.len(), inputs.len());
        for (found, &input) in found.into_iter().zip(inputs) {
            assert_eq!(found, host(input), "{device}: {input:x?}");
        }
    }
}

fn listing(object: &CompiledObject) -> String {
    let (code, mut text) = (
        MachineCode::of_object(object, object.chip()).unwrap(),
        Vec::new(),
    );
    code.write_listing(&mut text, false).unwrap();
    String::from_utf8(text).unwrap()
}
