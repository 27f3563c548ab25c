//! Builds `y = a * x + y` with inkwell alone, and prints its assembly.
//!
//!     cargo run --example kernel --features llvm22-1 -- cayman

use radeon_target::codegen::{Codegen, Dimension, Emit, WorkItem};
use radeon_target::inkwell::context::Context;
use radeon_target::{AddressSpace, Subtarget};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let device = std::env::args().nth(1).unwrap_or("cypress".into());
    print!("{}", saxpy(&Subtarget::new(&device, "+mwgs-3-64-1-1")?)?);
    Ok(())
}

pub(crate) fn saxpy(subtarget: &Subtarget) -> Result<String, Box<dyn std::error::Error>> {
    let target = Codegen::new(subtarget)?;
    let context = Context::create();
    let module = target.module(&context, "saxpy");

    let float = context.f32_type();
    let buffer = target
        .pointer_type(&context, AddressSpace::Global)
        .ok_or("no global memory")?;
    let kernel = target.add_kernel(
        &module,
        "saxpy",
        &[buffer.into(), buffer.into(), float.into()],
    );
    let [y, x, a] = kernel.get_params()[..] else {
        unreachable!("it has three")
    };

    let builder = context.create_builder();
    builder.position_at_end(context.append_basic_block(kernel, "entry"));
    let id = target.build_work_item(&builder, WorkItem::GlobalId, Dimension::X)?;
    #[expect(unsafe_code)]
    // SAFETY: a single index is valid for a pointer to floats.
    let element = |buffer| unsafe { builder.build_gep(float, buffer, &[id], "") };
    let [y, x] = [y, x].map(|buffer| element(buffer.into_pointer_value()));
    let (y, x) = (y?, x?);
    let product = builder.build_float_mul(
        a.into_float_value(),
        builder.build_load(float, x, "x")?.into_float_value(),
        "",
    )?;
    let sum = builder.build_float_add(
        product,
        builder.build_load(float, y, "y")?.into_float_value(),
        "",
    )?;
    builder.build_store(y, sum)?;
    builder.build_return(None)?;

    let assembly = target.emit(target.prepare(module)?, Emit::Assembly)?;
    Ok(String::from_utf8(assembly.into_bytes())?)
}
