//! What only a TeraScale pixel shader can do: interpolate, take derivatives, and discard.

use inkwell::builder::Builder;
use inkwell::values::{FloatValue, IntValue, VectorValue};

use super::shader::{check_number, of_type};
use super::{insert, misuse};
use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::description::device::shader::ShaderResources;
use crate::description::device::{ExecutionMode, Isa};
use crate::description::llvm_target::Dimension;
use crate::description::subtarget::{Operation, Subtarget};
use crate::llvm::{self, Value};
use crate::pipeline::Codegen;

/// What `llvm.amdgcn.interp.mov` calls the value at the provoking vertex.
const P0: u32 = 2;

impl Codegen {
    /// Builds the value at this pixel of one of the vertex shader's 32 parameters. The first two lanes of
    /// `barycentrics`, a `<4 x float>`, are the coordinates i and j, as in the shader's first register.
    ///
    /// # Errors
    ///
    /// Before Evergreen, where the parameters arrive interpolated, and on GCN. Also if `parameter` is out
    /// of range, if `barycentrics` has another type, or if `builder` is not positioned in a function.
    pub fn build_interpolation<'ctx>(
        &self,
        builder: &Builder<'ctx>,
        parameter: u32,
        barycentrics: VectorValue<'ctx>,
    ) -> Result<VectorValue<'ctx>, Error> {
        let barycentrics = self.whole_register(builder, barycentrics)?;
        self.read_parameter(builder, parameter, |builder, call| {
            let [i, j] = [0, 1].map(|it| builder.extract(barycentrics, it));
            call("p2", &[call("p1", &[i]), j])
        })
    }

    /// Builds the value of a parameter at the primitive's provoking vertex, for flat shading.
    ///
    /// # Errors
    ///
    /// As for [`build_interpolation`](Self::build_interpolation).
    pub fn build_flat_parameter<'ctx>(
        &self,
        builder: &Builder<'ctx>,
        parameter: u32,
    ) -> Result<VectorValue<'ctx>, Error> {
        self.read_parameter(builder, parameter, |builder, call| {
            call("mov", &[builder.i32(P0)])
        })
    }

    /// As [`build_texture_fetch`](Self::build_texture_fetch), with `bias` added to the mipmap level. It is
    /// a `float` that takes the place of the fourth coordinate.
    ///
    /// # Errors
    ///
    /// As for that, and if `bias` has another type.
    pub fn build_texture_fetch_with_bias<'ctx>(
        &self,
        builder: &Builder<'ctx>,
        texture: u32,
        sampler: u32,
        coordinates: VectorValue<'ctx>,
        bias: FloatValue<'ctx>,
    ) -> Result<VectorValue<'ctx>, Error> {
        self.texture_call(
            builder,
            "llvm.r600.txb",
            [texture, sampler],
            coordinates,
            Some(bias),
        )
    }

    /// Builds the change of `value`, a `<4 x float>`, from one pixel to the next in x or in y. The four
    /// pixels of a quad get the same result, and must all reach this point together.
    ///
    /// # Errors
    ///
    /// On GCN, for [`Dimension::Z`], if `value` has another type, or if `builder` is not positioned in a
    /// function.
    pub fn build_derivative<'ctx>(
        &self,
        builder: &Builder<'ctx>,
        value: VectorValue<'ctx>,
        dimension: Dimension,
    ) -> Result<VectorValue<'ctx>, Error> {
        let intrinsic = match dimension {
            Dimension::X => "llvm.r600.ddx",
            Dimension::Y => "llvm.r600.ddy",
            Dimension::Z => return Err(misuse("a pixel has neighbours in x and y, and none in z")),
        };
        self.texture_call(builder, intrinsic, [0, 0], value, None)
    }

    /// Builds a discard of the pixel if `condition`, an `i1`, holds. The shader runs on, so that its
    /// neighbours keep their derivatives.
    ///
    /// # Errors
    ///
    /// On GCN, if `condition` has another type, or if `builder` is not positioned in a function.
    pub fn build_discard<'ctx>(
        &self,
        builder: &Builder<'ctx>,
        condition: IntValue<'ctx>,
    ) -> Result<(), Error> {
        let float = self.shader_register(builder)?.scalar();
        let condition = of_type(Value::of(&condition), float.with_bits(1))?;
        insert(builder, |builder| {
            let sign = builder.select(condition, float.real(-1.0), float.real(0.0));
            builder.call("llvm.r600.kill", builder.void(), &[sign])
        })?;
        Ok(())
    }

    /// `lane` builds one lane, with a function that calls an `llvm.amdgcn.interp` intrinsic for it.
    fn read_parameter<'ctx>(
        &self,
        builder: &Builder<'ctx>,
        parameter: u32,
        lane: impl Fn(&llvm::Builder, &dyn Fn(&str, &[Value]) -> Value) -> Value,
    ) -> Result<VectorValue<'ctx>, Error> {
        let register = self.shader_register(builder)?;
        let interpolates =
            |it: &Subtarget| it.support(Operation::Interpolation) != ExecutionMode::Unsupported;
        if !interpolates(self.subtarget()) {
            let generation = self.target.chip.generation().title();
            let refusal = Diagnostic::error(
                Cause::Request,
                format!("on {generation} a pixel shader's parameters arrive interpolated"),
            )
            .possible_on(|chip| chip.isa() != Isa::Gcn && interpolates(&chip.into()))
            .with_help(format!("use the shader's parameter {parameter}"));
            return Err(refusal.into());
        }
        check_number(
            "parameter",
            parameter.into(),
            ShaderResources::get().parameters.count,
        )?;
        let value = insert(builder, |builder| {
            builder.assemble(register, |channel| {
                lane(builder, &|name, operands| {
                    let place = [channel, parameter, 0].map(|it| builder.i32(it));
                    let name = format!("llvm.amdgcn.interp.{name}");
                    builder.call(&name, register.scalar(), &[operands, &place].concat())
                })
            })
        });
        Ok(value?.into_vector_value())
    }
}
