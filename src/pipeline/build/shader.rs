//! The inputs and outputs of a TeraScale shader: uniforms, textures and exports.

use inkwell::builder::Builder;
use inkwell::values::{FloatValue, IntValue, VectorValue};

use super::{insert, misuse, unpositioned};
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::description::device::Isa;
use crate::description::device::shader::ShaderResources;
use crate::llvm::{Type, Value};
use crate::pipeline::Codegen;
use crate::runtime::Export;
use crate::transforms::shaders::exports::EXPORT;

impl Codegen {
    /// Builds a read of the `<4 x float>` at `index` in one of 16 constant buffers, which hold 4,096 each.
    ///
    /// An index that is no constant becomes a vertex fetch, for which the driver must also bind the
    /// buffer as the fetch resource of the same number. No texture can then have that number.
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
        self.texture_call(
            builder,
            "llvm.r600.tex",
            [texture, sampler],
            coordinates,
            None,
        )
    }

    /// As [`build_texture_fetch`](Self::build_texture_fetch), from the mipmap `level`, a `float` that
    /// takes the place of the fourth coordinate. This is the way to sample in a vertex shader, or where
    /// neighbouring pixels take different paths.
    ///
    /// # Errors
    ///
    /// As for that, and if `level` has another type.
    pub fn build_texture_fetch_at_level<'ctx>(
        &self,
        builder: &Builder<'ctx>,
        texture: u32,
        sampler: u32,
        coordinates: VectorValue<'ctx>,
        level: FloatValue<'ctx>,
    ) -> Result<VectorValue<'ctx>, Error> {
        self.texture_call(
            builder,
            "llvm.r600.txl",
            [texture, sampler],
            coordinates,
            Some(level),
        )
    }

    /// Calls one of the texture intrinsics, with `w` as the fourth coordinate if there is one.
    pub(super) fn texture_call<'ctx>(
        &self,
        builder: &Builder<'ctx>,
        intrinsic: &str,
        [texture, sampler]: [u32; 2],
        coordinates: VectorValue<'ctx>,
        w: Option<FloatValue<'ctx>>,
    ) -> Result<VectorValue<'ctx>, Error> {
        let coordinates = self.whole_register(builder, coordinates)?;
        let w = w
            .map(|it| of_type(Value::of(&it), coordinates.ty().scalar()))
            .transpose()?;
        let texel = insert(builder, |builder| {
            let coordinates = w.map_or(coordinates, |it| builder.insert(coordinates, it, 3));
            let (offsets, normalized) = ([0; 3], [1; 4]);
            let numbers = [&offsets[..], &[texture, sampler], &normalized].concat();
            let mut operands = vec![coordinates];
            operands.extend(numbers.into_iter().map(|it| builder.i32(it)));
            builder.call(intrinsic, coordinates.ty(), &operands)
        });
        Ok(texel?.into_vector_value())
    }

    /// Builds an export of `value`, a `<4 x float>`. It may stand on any path, and the last to each place
    /// counts. Whether the stage has that place is checked when the module is compiled.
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
            Export::ExtraPosition(number) => ("position", &resources.position, number),
            Export::Depth => ("depth", &resources.depth, 0),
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
            builder.call(EXPORT, builder.void(), &operands)
        })?;
        Ok(())
    }

    /// The type `<4 x float>`. Fails on GCN, whose shaders these methods do not support.
    pub(super) fn shader_register(&self, builder: &Builder<'_>) -> Result<Type, Error> {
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

    pub(super) fn whole_register(
        &self,
        builder: &Builder<'_>,
        value: VectorValue<'_>,
    ) -> Result<Value, Error> {
        of_type(Value::of(&value), self.shader_register(builder)?)
    }
}

pub(super) fn of_type(value: Value, wanted: Type) -> Result<Value, Error> {
    match value.ty() {
        ty if ty == wanted => Ok(value),
        ty => Err(misuse(format!("expected `{wanted}`, not `{ty}`"))),
    }
}

pub(super) fn check_number(what: &str, number: u64, count: u32) -> Result<(), Error> {
    if number < count.into() {
        return Ok(());
    }
    let last = count - 1;
    Err(misuse(format!(
        "there is no {what} {number}: they run from 0 to {last}"
    )))
}
