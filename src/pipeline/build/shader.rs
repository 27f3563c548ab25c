//! The inputs and outputs of a TeraScale shader: uniforms, textures and exports.

use inkwell::builder::Builder;
use inkwell::values::{IntValue, VectorValue};

use super::{insert, misuse, unpositioned};
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::description::device::Isa;
use crate::description::device::shader::ShaderResources;
use crate::llvm::{Type, Value};
use crate::pipeline::Codegen;

/// Where a shader sends four floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Export {
    /// The position of a vertex.
    Position,
    /// One of a vertex's 32 parameters, which are interpolated for the pixel shader.
    Parameter(u32),
    /// A pixel's colour for one of 8 render targets.
    Pixel(u32),
}

impl Codegen {
    /// Builds a read of the `<4 x float>` at `index` in one of 16 constant buffers, which hold 4,096 each.
    ///
    /// An index that is no constant becomes a vertex fetch, for which the driver must also bind the
    /// buffer as the fetch resource of the same number.
    ///
    /// # Errors
    ///
    /// On GCN, if a number is out of range, or if `builder` is not positioned in a function.
    pub fn build_uniform<'ctx>(
        &self,
        builder: &Builder<'ctx>,
        buffer: u32,
        index: IntValue<'ctx>,
    ) -> Result<VectorValue<'ctx>, Error> {
        let (register, resources) = (self.shader_register(builder)?, ShaderResources::get());
        check_number("constant buffer", buffer.into(), resources.constant_buffers)?;
        if let Some(index) = index.get_zero_extended_constant() {
            check_number("uniform", index, resources.constants_per_buffer)?;
        }
        let uniform = insert(builder, |builder| {
            let start = builder
                .pointer(resources.first_constant_space + buffer)
                .zero();
            let index = builder.resize(Value::of(&index), builder.int(32));
            builder.load_invariant(register, builder.gep(register, start, &[index]), 16)
        });
        Ok(uniform?.into_vector_value())
    }

    /// Builds a sample of a texture at `coordinates`, a `<4 x float>` whose lanes run from 0 to 1
    /// across it. `texture` and `sampler` are the numbers under which the driver binds them, and are
    /// checked when the module is compiled.
    ///
    /// # Errors
    ///
    /// On GCN, if `coordinates` has another type, or if `builder` is not positioned in a function.
    pub fn build_texture_fetch<'ctx>(
        &self,
        builder: &Builder<'ctx>,
        texture: u32,
        sampler: u32,
        coordinates: VectorValue<'ctx>,
    ) -> Result<VectorValue<'ctx>, Error> {
        let coordinates = self.whole_register(builder, coordinates)?;
        let texel = insert(builder, |builder| {
            let (offsets, normalized) = ([0; 3], [1; 4]);
            let numbers = [&offsets[..], &[texture, sampler], &normalized].concat();
            let mut operands = vec![coordinates];
            operands.extend(numbers.into_iter().map(|it| builder.i32(it)));
            builder.call("llvm.r600.tex", coordinates.ty(), &operands)
        });
        Ok(texel?.into_vector_value())
    }

    /// Builds an export of `value`, a `<4 x float>`. A vertex shader must export a position and at least
    /// one parameter, and a pixel shader at least one pixel.
    ///
    /// # Errors
    ///
    /// On GCN, if a number is out of range, if `value` has another type, or if `builder` is not
    /// positioned in a function.
    pub fn build_export<'ctx>(
        &self,
        builder: &Builder<'ctx>,
        export: Export,
        value: VectorValue<'ctx>,
    ) -> Result<(), Error> {
        let (value, resources) = (self.whole_register(builder, value)?, ShaderResources::get());
        let (what, slots, number) = match export {
            Export::Position => ("position", &resources.position, 0),
            Export::Parameter(number) => ("parameter", &resources.parameters, number),
            Export::Pixel(number) => ("render target", &resources.pixels, number),
        };
        check_number(what, number.into(), slots.count)?;
        insert(builder, |builder| {
            let operands = [
                value,
                builder.i32(slots.first + number),
                builder.i32(slots.kind),
            ];
            builder.call("llvm.r600.store.swizzle", builder.void(), &operands)
        })?;
        Ok(())
    }

    /// The type `<4 x float>`. Fails on GCN, whose shaders these methods do not support.
    fn shader_register(&self, builder: &Builder<'_>) -> Result<Type, Error> {
        if self.target.chip.isa() == Isa::Gcn {
            let why =
                "a shader for GCN takes its buffers and textures as descriptors, not by number";
            let refusal = Diagnostic::error(Cause::Request, why)
                .possible_on(|chip| chip.isa() != Isa::Gcn)
                .with_help("call LLVM's `llvm.amdgcn` intrinsics");
            return Err(refusal.into());
        }
        let context = builder
            .get_insert_block()
            .ok_or_else(unpositioned)?
            .get_context();
        Ok(Type::of(&context.f32_type().vec_type(4)))
    }

    fn whole_register(
        &self,
        builder: &Builder<'_>,
        value: VectorValue<'_>,
    ) -> Result<Value, Error> {
        let (value, register) = (Value::of(&value), self.shader_register(builder)?);
        match value.ty() {
            ty if ty == register => Ok(value),
            ty => Err(misuse(format!("expected `{register}`, not `{ty}`"))),
        }
    }
}

fn check_number(what: &str, number: u64, count: u32) -> Result<(), Error> {
    if number < count.into() {
        return Ok(());
    }
    let last = count - 1;
    Err(misuse(format!(
        "there is no {what} {number}: they run from 0 to {last}"
    )))
}
