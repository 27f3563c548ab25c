//! Textures, derivatives, discards and interpolation, built with the helpers of `Codegen`.

use radeon_target::abi::{Addressing, Filter};
use radeon_target::codegen::{Backend, Codegen, Dimension, Error, Export, Options, ShaderStage};
use radeon_target::inkwell::FloatPredicate;
use radeon_target::inkwell::builder::Builder;
use radeon_target::inkwell::context::Context;
use radeon_target::inkwell::values::{FloatValue, VectorValue};
use radeon_target::inspect::CompiledObject;
use radeon_target::simulate::{Draw, SamplerState, Texture};
use test_support::assert_has;

use super::{CHIPS, compile, compile_with, draw, pixel_shader, results, row, square};
use crate::subtarget;

/// Compiles a pixel shader that exports what `body` makes of register 0, and of its last lane.
fn built(
    device: &str,
    body: impl for<'ctx> FnOnce(
        &Codegen,
        &Builder<'ctx>,
        VectorValue<'ctx>,
        FloatValue<'ctx>,
    ) -> Result<VectorValue<'ctx>, Error>,
) -> Result<CompiledObject, Error> {
    let (target, context) = (Codegen::new(&subtarget(device))?, Context::create());
    let module = target.module(&context, "ps");
    let shader = target.add_shader(
        &module,
        "ps",
        ShaderStage::Pixel,
        &[context.f32_type().vec_type(4).into()],
    );
    let builder = context.create_builder();
    builder.position_at_end(context.append_basic_block(shader, ""));
    let input = shader.get_params()[0].into_vector_value();
    let last = builder.build_extract_element(input, context.i32_type().const_int(3, false), "");
    let colour = body(&target, &builder, input, last.unwrap().into_float_value())?;
    target.build_export(&builder, Export::Pixel(0), colour)?;
    builder.build_return(None).unwrap();
    Ok(target.compile(module)?.describe().unwrap())
}

fn quad(inputs: [[f32; 4]; 4]) -> Draw {
    Draw::pixels(2, 2).register(0, inputs.as_flattened())
}

fn colours(object: &CompiledObject, device: &str, pixels: &Draw) -> Vec<f32> {
    draw(object, device, pixels).get(Export::Pixel(0)).unwrap()
}

/// Binds a texture of 8 by 8 texels as number 3, in which each texel holds its mipmap level.
fn with_levels(pixels: Draw) -> Draw {
    let level = |level: usize| square(&vec![(level as f32).to_bits(); 256 >> (2 * level)]);
    (pixels.texture(
        3,
        Texture::with_levels((0..4).map(level).collect()).unwrap(),
    ))
    .sampler(2, SamplerState::new(Addressing::Repeat, Filter::Nearest))
}

#[test]
fn a_level_replaces_the_computed_one_and_a_bias_adds_to_it() {
    // Neighbours are two texels apart, which makes level 1.
    let pixels = |w| {
        with_levels(quad(
            [[0.0, 0.0], [0.25, 0.0], [0.0, 0.25], [0.25, 0.25]].map(|[x, y]| [x, y, 0.0, w]),
        ))
    };
    for device in CHIPS {
        let plain = built(device, |target, builder, at, _| {
            target.build_texture_fetch(builder, 3, 2, at)
        });
        let level = built(device, |target, builder, at, w| {
            target.build_texture_fetch_at_level(builder, 3, 2, at, w)
        });
        let bias = built(device, |target, builder, at, w| {
            target.build_texture_fetch_with_bias(builder, 3, 2, at, w)
        });
        for (object, expected) in [(plain, 1.0), (level, 2.0), (bias, 3.0)] {
            assert_eq!(
                colours(&object.unwrap(), device, &pixels(2.0)),
                [expected; 16],
                "{device}"
            );
        }
    }
}

#[test]
fn texels_and_sizes_are_read_by_integers() {
    let call = |name| {
        pixel_shader(
            "",
            &format!(
        "%t = call <4 x i32> @llvm.r600.{name}(<4 x i32> %in, i32 0, i32 0, i32 0, i32 3, i32 2{})
        %r = extractelement <4 x i32> %t, i32 0", ", i32 0".repeat(4)
    ),
        )
    };
    let pixels = with_levels(row(&[[0, 0, 0, 0], [1, 1, 1, 1], [2, 2, 2, 2]]));
    for device in CHIPS {
        assert_eq!(
            results(&compile(&call("txq"), device), device, &pixels),
            [8, 4, 2]
        );
        let texels = with_levels(row(&[[7, 7, 0, 0], [1, 0, 0, 2]]));
        assert_eq!(
            results(&compile(&call("txf"), device), device, &texels),
            [0f32, 2.0].map(f32::to_bits)
        );
    }
}

#[test]
fn derivatives_outlive_a_discarded_neighbour() {
    let pixels = quad([
        [1.0, 2.0, 3.0, -1.0],
        [2.0, 4.0, 8.0, 1.0],
        [0.0, 7.0, 3.0, 2.0],
        [1.0, 9.0, 8.0, 4.0],
    ]);
    for device in CHIPS {
        for (dimension, expected) in [
            (Dimension::X, [1.0, 2.0, 5.0, 2.0]),
            (Dimension::Y, [-1.0, 5.0, 0.0, 3.0]),
        ] {
            let object = built(device, |target, builder, input, w| {
                let is_negative = builder.build_float_compare(
                    FloatPredicate::OLT,
                    w,
                    w.get_type().const_zero(),
                    "",
                );
                target.build_discard(builder, is_negative.unwrap())?;
                target.build_derivative(builder, input, dimension)
            });
            let exports = draw(&object.unwrap(), device, &pixels);
            assert_eq!(
                [0, 1, 2, 3].map(|it| exports.is_discarded(it)),
                [true, false, false, false]
            );
            assert_eq!(
                exports.get::<f32>(Export::Pixel(0)).unwrap()[4..],
                expected.repeat(3),
                "{device}"
            );
        }
    }
}

/// The optimiser would sink both to their only use, where one pixel of the quad is left.
#[test]
fn a_derivative_stays_out_of_a_branch() {
    let body = format!(
        "%v = bitcast <4 x i32> %in to <4 x float>; %square = fmul <4 x float> %v, %v
        %all = call <4 x float> @llvm.r600.ddx(<4 x float> %square{})
        %is_set = icmp ne i32 %b, 0; br i1 %is_set, label %use, label %join
        use:
        %change = extractelement <4 x float> %all, i32 0; call void @llvm.r600.kill(float %change)
        %bits = bitcast float %change to i32; br label %join
        join:
        %r = phi i32 [ 0, %entry ], [ %bits, %use ]",
        ", i32 0".repeat(9)
    );
    let pixels = quad([
        [2.0, 1.0, 0.0, 0.0],
        [3.0, 0.0, 0.0, 0.0],
        [2.0, 0.0, 0.0, 0.0],
        [3.0, 0.0, 0.0, 0.0],
    ]);
    for device in CHIPS {
        assert_eq!(
            results(&compile(&pixel_shader("", &body), device), device, &pixels),
            [5f32.to_bits(), 0, 0, 0]
        );
    }
}

#[test]
fn parameters_are_interpolated_from_evergreen_on() {
    let corners = [
        [1.0, 2.0, 3.0, 4.0],
        [5.0, 2.0, -1.0, 12.0],
        [1.0, 10.0, 7.0, 0.0],
    ];
    let pixels = Draw::pixels(2, 2).parameter(31, corners);
    let at = |[i, j]: [f32; 2]| {
        [0, 1, 2, 3]
            .map(|it| corners[0][it] * (1.0 - i - j) + corners[1][it] * i + corners[2][it] * j)
    };
    let centres = [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]].map(at);
    // Apart, the two halves of GCN's interpolation are not one instruction.
    let apart = "%p = call float @llvm.amdgcn.interp.p1(float %x, i32 3, i32 31, i32 0); %q = fadd float %p, 1.0
        %f = call float @llvm.amdgcn.interp.p2(float %q, float %y, i32 3, i32 31, i32 0); %r = bitcast float %f to i32";
    for device in ["cedar", "cypress", "cayman"] {
        let smooth = built(device, |target, builder, input, _| {
            target.build_interpolation(builder, 31, input)
        });
        assert_eq!(
            colours(&smooth.unwrap(), device, &pixels),
            centres.as_flattened()
        );
        let flat = built(device, |target, builder, _, _| {
            target.build_flat_parameter(builder, 31)
        });
        assert_eq!(
            colours(&flat.unwrap(), device, &pixels),
            corners[0].repeat(4)
        );
        let found = results(&compile(&pixel_shader("", apart), device), device, &pixels);
        assert_eq!(found, centres.map(|it| (it[3] + 1.0).to_bits()));
    }
    let refusal = |device, parameter| {
        let object = built(device, |target, builder, input, _| {
            target.build_interpolation(builder, parameter, input)
        });
        object.unwrap_err().to_string()
    };
    assert_has(
        &refusal("rv770", 1),
        &["arrive interpolated", "parameter 1"],
    );
    assert_has(&refusal("cypress", 32), &["from 0 to 31"]);
    let error = compile_with(Options::new(), &pixel_shader("", apart), "rv770").unwrap_err();
    assert_has(
        &error.to_string(),
        &["`llvm.amdgcn.interp.p1`", "possible on"],
    );
}

#[test]
fn dot_products_and_cube_faces_are_those_of_llvms_back_end() {
    let body = "%v = bitcast <4 x i32> %in to <4 x float>; %face = call <4 x float> @llvm.r600.cube(<4 x float> %v)
        %u = load <4 x float>, ptr addrspace(8) null; %t = load <4 x float>, ptr addrspace(9) null
        %first = call float @llvm.r600.dot4(<4 x float> %face, <4 x float> %u)
        %second = call float @llvm.r600.dot4(<4 x float> %t, <4 x float> %u)
        %sum = fadd float %first, %second
        %mixed = shufflevector <4 x float> %v, <4 x float> %face, <4 x i32> <i32 3, i32 4, i32 3, i32 0>
        %more = insertelement <4 x float> %mixed, float %sum, i32 2; %negated = fneg <4 x float> %more
        %f = call float @llvm.r600.dot4(<4 x float> %negated, <4 x float> <float 3.0, float 5.0, float 1.0, float 7.0>)
        %r = bitcast float %f to i32";
    let pixels = quad([
        [4.0, 1.0, 2.0, 3.0],
        [1.0, -5.0, 2.0, 0.5],
        [1.0, 3.0, -8.0, 2.0],
        [-6.0, 2.0, 1.0, 1.0],
    ])
    .constants(0, &[1f32, 16.0, 256.0, 4096.0])
    .constants(1, &[2f32, 3.0, 5.0, 7.0]);
    for device in CHIPS {
        let [ours, llvms] = [Backend::Direct, Backend::Llvm].map(|backend| {
            let object = compile_with(
                Options::new().backend(backend),
                &pixel_shader("", body),
                device,
            );
            results(&object.unwrap(), device, &pixels)
        });
        assert!(ours.iter().all(|&it| f32::from_bits(it).is_normal()));
        assert_eq!(ours, llvms, "{device}");
    }
}
