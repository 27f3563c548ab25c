//! The pipeline in this process, on modules built with inkwell.

#[path = "../../examples/kernel.rs"]
#[allow(dead_code)]
mod kernel;

use radeon_target::codegen::{Codegen, DIALECT, Dimension, WorkItem};
use radeon_target::inkwell::context::Context;
use radeon_target::{AddressSpace, Chip};

use super::*;

#[test]
fn the_example_works() {
    assert_has(
        &kernel::saxpy(&subtarget("cypress")).unwrap(),
        &["saxpy:", "MEM_RAT_CACHELESS"],
    );
    assert_has(
        &kernel::saxpy(&subtarget("SI")).unwrap(),
        &["saxpy:", "buffer_store_dword"],
    );
    assert_has(
        &kernel::saxpy(&subtarget("rv770")).unwrap_err().to_string(),
        &["no memory operations"],
    );
}

#[test]
fn every_chip_has_a_machine_with_the_layout_of_the_tables() {
    let context = Context::create();
    for chip in Chip::all() {
        let target = Codegen::new(&chip.into()).unwrap();
        let module = target.module(&context, "empty");
        assert_eq!(
            module.get_data_layout().as_str().to_str().unwrap(),
            chip.processor().data_layout(DIALECT).as_str()
        );
        assert_eq!(
            module.get_triple().as_str().to_str().unwrap(),
            chip.processor().triple()
        );
        assert_eq!(
            target.target_machine().get_cpu().to_str().unwrap(),
            chip.processor().name()
        );
    }
}

#[test]
fn every_query_and_the_barrier_compile_for_both_families() {
    use WorkItem::*;
    for (device, barrier) in [("cedar", "GROUP_BARRIER"), ("hawaii", "s_barrier")] {
        let target = Codegen::new(&subtarget(device)).unwrap();
        let context = Context::create();
        let module = target.module(&context, "queries");
        let kernel = target.add_kernel(
            &module,
            "k",
            &[target
                .pointer_type(&context, AddressSpace::Global)
                .unwrap()
                .into()],
        );
        let builder = context.create_builder();
        assert!(target.build_barrier(&builder).is_err());
        builder.position_at_end(context.append_basic_block(kernel, ""));
        for what in [
            LocalId,
            GroupId,
            GlobalId,
            LocalSize,
            GlobalSize,
            GroupCount,
            GlobalOffset,
        ] {
            for dimension in [Dimension::X, Dimension::Y, Dimension::Z] {
                let value = target.build_work_item(&builder, what, dimension).unwrap();
                builder
                    .build_store(
                        kernel.get_first_param().unwrap().into_pointer_value(),
                        value,
                    )
                    .unwrap()
                    .set_volatile(true)
                    .unwrap();
            }
        }
        target.build_barrier(&builder).unwrap();
        // Unfinished, it is refused and not aborted on.
        assert_eq!(
            target.check(&module).unwrap_err().causes().next(),
            Some(Cause::InvalidIr)
        );
        builder.build_return(None).unwrap();
        assert_eq!(target.check(&module).unwrap(), []);
        assert_has(
            &text(target.emit(target.prepare(module).unwrap(), Emit::Assembly)),
            &[barrier],
        );
    }
}

#[test]
fn a_module_with_no_target_and_a_stack_slot_compiles() {
    let context = Context::create();
    let target = Codegen::new(&subtarget("cypress")).unwrap();
    let module = context.create_module("bare");
    let kernel = target.add_kernel(&module, "k", &[]);
    let builder = context.create_builder();
    builder.position_at_end(context.append_basic_block(kernel, ""));
    let slot = builder.build_alloca(context.i32_type(), "slot").unwrap();
    builder
        .build_store(slot, context.i32_type().const_zero())
        .unwrap()
        .set_volatile(true)
        .unwrap();
    builder.build_return(None).unwrap();
    assert_has(
        &target.prepare(module).unwrap().module().to_string(),
        &["store volatile i32 0, ptr addrspace(5)"],
    );
}

#[test]
fn this_process_and_a_worker_give_the_same_object() {
    let target = Codegen::with_options(&subtarget("cayman +mwgs-1-64"), options()).unwrap();
    let expected = build(&cl(STORE), "cayman +mwgs-1-64", options(), Emit::Object).unwrap();
    assert_eq!(
        target.compile_source(&cl(STORE), Emit::Object).unwrap(),
        expected
    );
    let context = Context::create();
    assert_eq!(
        target
            .compile(target.load(&context, &cl(STORE)).unwrap())
            .unwrap(),
        expected
    );
}
