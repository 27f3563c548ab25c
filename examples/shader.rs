//! Builds a vertex and a pixel shader that draw a tinted texture on rv770, prints their code, and
//! runs them in the simulator to make a picture.
//!
//!     cargo run --example shader --features llvm22-1 -- shader.png

use radeon_target::Subtarget;
use radeon_target::abi::{Addressing, Filter, Image};
use radeon_target::codegen::{Codegen, Export, ShaderStage};
use radeon_target::inkwell::builder::Builder;
use radeon_target::inkwell::context::Context;
use radeon_target::inkwell::types::VectorType;
use radeon_target::inkwell::values::VectorValue;
use radeon_target::inspect::CompiledObject;
use radeon_target::machine_code::MachineCode;
use radeon_target::simulate::{Draw, SamplerState, Shader, Simulator, Texture};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let gpu = Subtarget::new("rv770", "")?;
    let target = Codegen::new(&gpu)?;
    let (vertex, pixel) = (vertex(&target)?, pixel(&target)?);
    print!("{}{}", listing(&vertex)?, listing(&pixel)?);

    let path = std::env::args().nth(1).unwrap_or("shader.png".into());
    std::fs::write(&path, draw(&gpu, &vertex, &pixel)?.to_png())?;
    println!("wrote {path}");
    Ok(())
}

/// Runs the vertex shader for three corners of a rectangle, and the pixel shader for its inside.
pub(crate) fn draw(
    gpu: &Subtarget,
    vertex: &CompiledObject,
    pixel: &CompiledObject,
) -> Result<Image> {
    let identity: [f32; 16] = std::array::from_fn(|at| f32::from(at % 5 == 0));
    let positions: [[f32; 4]; 3] = [[-1., 1., 0., 1.], [1., 1., 0., 1.], [-1., -1., 0., 1.]];
    let slanted: [[f32; 4]; 3] = [[0., 0., 0., 1.], [3., 1., 0., 1.], [-0.5, 3., 0., 1.]];
    let corners = Draw::vertices(3)
        .register(1, positions.as_flattened())
        .register(2, slanted.as_flattened())
        .constants(0, &identity);
    let simulator = Simulator::new();
    let corners = simulator.run_shader(&Shader::of_object(vertex, None)?, gpu, &corners)?;
    let coordinates: Vec<f32> = corners.get(Export::Parameter(0)).ok_or("no parameter")?;

    let discs = Image::from_png(include_bytes!("discs.png"))?;
    let inside = Draw::pixels(384, 256)
        .parameter(0, coordinates.as_chunks().0.try_into()?)
        .constants(0, &[1f32, 0.8, 0.5, 1.0])
        .texture(0, Texture::new(discs))
        .sampler(0, SamplerState::new(Addressing::Repeat, Filter::Linear));
    let inside = simulator.run_shader(&Shader::of_object(pixel, None)?, gpu, &inside)?;
    Ok(inside.image(0).ok_or("no colour")?)
}

pub(crate) fn listing(object: &CompiledObject) -> Result<String> {
    let mut listing = Vec::new();
    MachineCode::of_object(object, object.chip())?.write_listing(&mut listing, false)?;
    Ok(String::from_utf8(listing)?)
}

/// Multiplies the position by a matrix, whose columns are the first four uniforms, and passes the
/// texture coordinates through.
pub(crate) fn vertex(target: &Codegen) -> Result<CompiledObject> {
    // Register 0 holds the vertex's ids, and its attributes follow.
    shader(
        target,
        "vertex",
        ShaderStage::Vertex,
        |context, builder, [_, position, coordinates]| {
            let int = context.i32_type();
            let term = |column: u64| -> Result<_> {
                let column = int.const_int(column, false);
                let lanes = VectorType::const_vector(&[column; 4]);
                let factor = builder.build_shuffle_vector(position, position, lanes, "")?;
                Ok(builder.build_float_mul(
                    target.build_uniform(builder, 0, column)?,
                    factor,
                    "",
                )?)
            };
            let mut sum = term(0)?;
            for column in 1..4 {
                sum = builder.build_float_add(sum, term(column)?, "")?;
            }
            target.build_export(builder, Export::Position, sum)?;
            Ok(target.build_export(builder, Export::Parameter(0), coordinates)?)
        },
    )
}

/// Multiplies a texel by the first uniform.
pub(crate) fn pixel(target: &Codegen) -> Result<CompiledObject> {
    // Up to R700, the hardware interpolates the parameters into registers 0 and up.
    shader(
        target,
        "pixel",
        ShaderStage::Pixel,
        |context, builder, [coordinates]| {
            let texel = target.build_texture_fetch(builder, 0, 0, coordinates)?;
            let tint = target.build_uniform(builder, 0, context.i32_type().const_zero())?;
            let colour = builder.build_float_mul(texel, tint, "")?;
            Ok(target.build_export(builder, Export::Pixel(0), colour)?)
        },
    )
}

/// Compiles a shader that takes `N` input registers.
fn shader<const N: usize>(
    target: &Codegen,
    name: &str,
    stage: ShaderStage,
    body: impl for<'ctx> FnOnce(&'ctx Context, &Builder<'ctx>, [VectorValue<'ctx>; N]) -> Result<()>,
) -> Result<CompiledObject> {
    let context = Context::create();
    let module = target.module(&context, name);
    let register = context.f32_type().vec_type(4);
    let shader = target.add_shader(&module, name, stage, &[register.into(); N]);
    let parameters = shader.get_params();

    let builder = context.create_builder();
    builder.position_at_end(context.append_basic_block(shader, "entry"));
    body(
        &context,
        &builder,
        std::array::from_fn(|index| parameters[index].into_vector_value()),
    )?;
    builder.build_return(None)?;

    Ok(target.compile(module)?.describe()?)
}
