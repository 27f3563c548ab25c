//! Compiles `out[id] = id * n` with plain inkwell, asking only the description. `docs/own-pipeline.md`
//! explains each step.
//!
//!     cargo run --example own_target_machine --features llvm22-1 -- tahiti > scale.o

use std::error::Error;
use std::io::Write;

use inkwell::attributes::AttributeLoc;
use inkwell::builder::Builder;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{FileType, Target, TargetMachine, TargetMachineOptions, TargetTriple};
use inkwell::types::{BasicType, BasicTypeEnum};
use inkwell::values::{BasicValueEnum, IntValue};
use inkwell::{OptimizationLevel, support};
use radeon_target::llvm_target::{
    CallingConvention, Dimension, Formula, LlvmTarget, Operator, WorkItem,
};
use radeon_target::{AddressSpace, Subtarget};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let device = std::env::args().nth(1).unwrap_or("tahiti".into());
    let object = compile(&device.parse()?, OptimizationLevel::Default)?;
    Ok(std::io::stdout().write_all(&object)?)
}

pub(crate) fn compile(gpu: &Subtarget, level: OptimizationLevel) -> Result<Vec<u8>> {
    let target = gpu.llvm_target(support::get_llvm_version().0)?;
    let machine = target_machine(&target, level)?;
    let context = Context::create();
    let module = context.create_module("scale");
    module.set_triple(&machine.get_triple());
    module.set_data_layout(&machine.get_target_data().get_data_layout());
    add_kernel(&target, &context, &module)?;

    if level != OptimizationLevel::None {
        module.run_passes("default<O2>", &machine, PassBuilderOptions::create())?;
    }
    let object = machine.write_to_memory_buffer(&module, FileType::Object)?;
    Ok(object.as_slice().to_vec())
}

fn target_machine(target: &LlvmTarget, level: OptimizationLevel) -> Result<TargetMachine> {
    Target::initialize_amd_gpu(&Default::default());
    let triple = TargetTriple::create(target.triple());
    let options = TargetMachineOptions::new()
        .set_cpu(target.processor().name())
        .set_features(&target.features())
        .set_level(level);
    let machine =
        Target::from_triple(&triple)?.create_target_machine_from_options(&triple, options);
    Ok(machine.ok_or("LLVM does not know the processor")?)
}

fn add_kernel<'ctx>(
    target: &LlvmTarget,
    context: &'ctx Context,
    module: &Module<'ctx>,
) -> Result<()> {
    let global = target
        .address_space(AddressSpace::Global)
        .ok_or("no global memory")?;
    let (int, buffer) = (
        context.i32_type(),
        context.ptr_type(u16::try_from(global)?.into()),
    );
    let signature = context
        .void_type()
        .fn_type(&[buffer.into(), int.into()], false);
    let kernel = module.add_function("scale", signature, None);
    kernel.set_call_conventions(CallingConvention::Kernel.number());
    for (key, value) in target.function_attributes() {
        kernel.add_attribute(
            AttributeLoc::Function,
            context.create_string_attribute(key, value),
        );
    }

    let builder = context.create_builder();
    builder.position_at_end(context.append_basic_block(kernel, "entry"));
    let [out, n] = kernel.get_params()[..] else {
        unreachable!("it has two")
    };
    let id = build(
        module,
        &builder,
        &target.work_item(WorkItem::GlobalId, Dimension::X),
    )?;
    #[expect(unsafe_code)]
    // SAFETY: a single index is valid for a pointer to integers.
    let element = unsafe { builder.build_gep(int, out.into_pointer_value(), &[id], "") }?;
    builder.build_store(element, builder.build_int_mul(id, n.into_int_value(), "")?)?;
    builder.build_return(None)?;
    Ok(())
}

/// Builds any id or size, on any chip.
fn build<'ctx>(
    module: &Module<'ctx>,
    builder: &Builder<'ctx>,
    formula: &Formula,
) -> Result<IntValue<'ctx>> {
    let context = module.get_context();
    let int = context.i32_type();
    let call = |name: &str, result: BasicTypeEnum<'ctx>| -> Result<BasicValueEnum<'ctx>> {
        let declare = || module.add_function(name, result.fn_type(&[], false), None);
        let call =
            builder.build_call(module.get_function(name).unwrap_or_else(declare), &[], "")?;
        Ok(call.try_as_basic_value().unwrap_basic())
    };
    Ok(match formula {
        Formula::Call(name) => call(name, int.into())?.into_int_value(),
        &Formula::Load {
            base,
            address_space,
            offset,
            bytes,
        } => {
            let pointer = context.ptr_type(u16::try_from(address_space)?.into());
            let base = call(base, pointer.into())?.into_pointer_value();
            let offset = [int.const_int(offset.into(), false)];
            #[expect(unsafe_code)]
            // SAFETY: a single index is valid for a pointer to bytes.
            let address = unsafe { builder.build_gep(context.i8_type(), base, &offset, "") }?;
            let field = context.custom_width_int_type((8 * bytes).try_into()?)?;
            let value = builder.build_load(field, address, "")?.into_int_value();
            builder.build_int_z_extend_or_bit_cast(value, int, "")?
        }
        Formula::Binary(operator, operands) => {
            let left = build(module, builder, &operands[0])?;
            let right = build(module, builder, &operands[1])?;
            match operator {
                Operator::Add => builder.build_int_add(left, right, "")?,
                Operator::Mul => builder.build_int_mul(left, right, "")?,
                Operator::Udiv => builder.build_int_unsigned_div(left, right, "")?,
            }
        }
    })
}
