//! Builds a vertex and a pixel shader that draw a tinted texture on rv770, and prints their code.
//!
//!     cargo run --example shader --features llvm22-1

use radeon_target::Subtarget;
use radeon_target::codegen::{Codegen, Export, ShaderStage};
use radeon_target::inkwell::builder::Builder;
use radeon_target::inkwell::context::Context;
use radeon_target::inkwell::types::VectorType;
use radeon_target::inkwell::values::VectorValue;
use radeon_target::machine_code::MachineCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let target = Codegen::new(&Subtarget::new("rv770", "")?)?;
    print!("{}{}", vertex(&target)?, pixel(&target)?);
    Ok(())
}

/// Multiplies the position by a matrix, whose columns are the first four uniforms, and passes the
/// texture coordinates through.
pub(crate) fn vertex(target: &Codegen) -> Result<String> {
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
pub(crate) fn pixel(target: &Codegen) -> Result<String> {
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

/// Compiles a shader that takes `N` input registers, and disassembles it.
fn shader<const N: usize>(
    target: &Codegen,
    name: &str,
    stage: ShaderStage,
    body: impl for<'ctx> FnOnce(&'ctx Context, &Builder<'ctx>, [VectorValue<'ctx>; N]) -> Result<()>,
) -> Result<String> {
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

    let object = target.compile(module)?.describe()?;
    let mut listing = Vec::new();
    MachineCode::of_object(&object, object.chip())?.write_listing(&mut listing, false)?;
    Ok(String::from_utf8(listing)?)
}
