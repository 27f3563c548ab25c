//! Sizes, alignments and offsets against LLVM's own, on random types.

use fastrand::Rng;
use inkwell::context::Context;
use inkwell::targets::TargetData;
use inkwell::types::{BasicType, BasicTypeEnum};
use radeon_target::{DataLayout, Dialect, Subtarget, Type};

use crate::{chip, golden_json};

fn scalar(rng: &mut Rng) -> Type<'static> {
    match rng.u8(..4) {
        0 => Type::Integer(rng.u32(1..200)),
        1 => Type::Integer(8 << rng.u32(..4)),
        2 => Type::Float(rng.choice([16, 32, 64, 80, 128]).unwrap()),
        _ => Type::Pointer(rng.u32(..11)),
    }
}

fn random(rng: &mut Rng, depth: u32) -> Type<'static> {
    match rng.u8(..if depth == 0 { 2 } else { 5 }) {
        0 => scalar(rng),
        1 => Type::Vector(Box::leak(scalar(rng).into()), rng.u32(1..=17)),
        2 => Type::Array(Box::leak(random(rng, depth - 1).into()), rng.u64(..6)),
        kind => {
            let fields = Vec::from_iter((0..rng.u8(..5)).map(|_| random(rng, depth - 1))).leak();
            if kind == 3 {
                Type::Struct(fields)
            } else {
                Type::PackedStruct(fields)
            }
        }
    }
}

fn in_llvm<'a>(context: &'a Context, ty: Type) -> BasicTypeEnum<'a> {
    match ty {
        Type::Integer(bits) => context
            .custom_width_int_type(bits.try_into().unwrap())
            .unwrap()
            .into(),
        Type::Float(16) => context.f16_type().into(),
        Type::Float(32) => context.f32_type().into(),
        Type::Float(64) => context.f64_type().into(),
        Type::Float(80) => context.x86_f80_type().into(),
        Type::Float(_) => context.f128_type().into(),
        Type::Pointer(space) => context.ptr_type(space.try_into().unwrap()).into(),
        Type::Vector(element, length) => match in_llvm(context, *element) {
            BasicTypeEnum::IntType(it) => it.vec_type(length).into(),
            BasicTypeEnum::FloatType(it) => it.vec_type(length).into(),
            other => other.into_pointer_type().vec_type(length).into(),
        },
        Type::Array(element, length) => in_llvm(context, *element).array_type(length as u32).into(),
        Type::Struct(fields) | Type::PackedStruct(fields) => {
            let fields: Vec<_> = fields
                .iter()
                .map(|field| in_llvm(context, *field))
                .collect();
            context
                .struct_type(&fields, matches!(ty, Type::PackedStruct(_)))
                .into()
        }
        _ => unreachable!(),
    }
}

#[test]
fn random_types_measure_as_in_llvm() {
    let historical = golden_json("layouts.json");
    let mut texts: Vec<_> = historical["layouts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["string"].as_str().unwrap())
        .collect();
    for name in ["cypress", "tahiti"] {
        let gpu = Subtarget::from(chip(name));
        texts.extend(
            [Dialect::Llvm19, Dialect::Llvm21, Dialect::Llvm22]
                .map(|it| gpu.data_layout(it).as_str()),
        );
    }
    texts.extend(["", "E-i24:16-i128:128-f64:32:64-v96:32-p2:16:8"]);

    let (context, mut rng) = (Context::create(), Rng::with_seed(6970));
    for text in texts {
        let (ours, llvm) = (DataLayout::parse(text).unwrap(), TargetData::create(text));
        for _ in 0..500 {
            let ty = random(&mut rng, 3);
            let (measured, theirs) = (ours.measure(ty).unwrap(), in_llvm(&context, ty));
            assert_eq!(
                [
                    measured.bits(),
                    measured.store_size(),
                    measured.size(),
                    measured.align(),
                    measured.preferred_align()
                ],
                [
                    llvm.get_bit_size(&theirs),
                    llvm.get_store_size(&theirs),
                    llvm.get_abi_size(&theirs),
                    llvm.get_abi_alignment(&theirs).into(),
                    llvm.get_preferred_alignment(&theirs).into(),
                ],
                "{ty:?} under {text}"
            );
            if let BasicTypeEnum::StructType(theirs) = theirs {
                for index in 0..theirs.count_fields() {
                    assert_eq!(
                        ours.field_offset(ty, index as usize),
                        llvm.offset_of_element(&theirs, index)
                    );
                }
            }
        }
    }
}
