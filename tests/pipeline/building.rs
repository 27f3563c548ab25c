//! `Codegen`'s helpers for kernels, and what may be done with a module that they have built.

use radeon_target::codegen::{Backend, Codegen, Dimension, WorkItem};
use radeon_target::emulate::{Argument, Emulator, Engine, Launch};
use radeon_target::inkwell::context::Context;
use radeon_target::inkwell::module::Module;
use radeon_target::inkwell::values::BasicValueEnum;
use radeon_target::simulate::Simulator;
use radeon_target::{AddressSpace, WorkGroupSize};

use super::*;

const TABLE: [u32; 4] = [7, 0x8000_0000, 30, 500];

fn target(device: &str) -> Codegen {
    Codegen::with_options(&subtarget(device), options()).unwrap()
}

/// Each of four work-items leaves `min(TABLE[id], 100)` in local memory, and stores its mirror's.
fn mirror<'ctx>(
    target: &Codegen,
    context: &'ctx Context,
) -> Result<Module<'ctx>, Box<dyn std::error::Error>> {
    let (module, int) = (target.module(context, "mirror"), context.i32_type());
    let number = |value: u32| int.const_int(value.into(), false);
    let table = target.add_constant_table(&module, "table", int.const_array(&TABLE.map(number)));
    let shared = target.add_local_array(&module, "shared", int.array_type(4));
    let buffer = target.pointer_type(context, AddressSpace::Global).unwrap();
    let kernel = target.add_kernel(&module, "mirror", &[buffer.into()]);
    target.require_group_size(kernel, "4".parse()?);

    let builder = context.create_builder();
    builder.position_at_end(context.append_basic_block(kernel, ""));
    #[expect(unsafe_code)]
    // SAFETY: one index suits a pointer to integers.
    let element = |array, index| unsafe { builder.build_gep(int, array, &[index], "") };
    let id = target.build_work_item(&builder, WorkItem::LocalId, Dimension::X)?;
    let entry = builder.build_load(int, element(table, id)?, "")?;
    let least = target.build_builtin(
        &builder,
        "min(uint, uint)",
        int,
        &[entry, number(100).into()],
    )?;
    builder.build_store(element(shared, id)?, least.into_int_value())?;
    target.build_barrier(&builder)?;
    let other = builder.build_int_sub(number(3), id, "")?;
    let mirrored = builder.build_load(int, element(shared, other)?, "")?;
    let out = kernel.get_first_param().unwrap().into_pointer_value();
    builder.build_store(element(out, id)?, mirrored)?;
    builder.build_return(None)?;
    Ok(module)
}

#[test]
fn a_built_module_runs_as_machine_code_from_a_worker() {
    let (context, compiler) = (Context::create(), compiler(options()));
    for device in ["cedar", "cayman", "tahiti"] {
        let (target, gpu) = (target(device), subtarget(device));
        let module = mirror(&target, &context).unwrap();
        let source = Source::module(&module).unwrap();
        // It states no size of group, so the required one is taken.
        let launch = Launch::new(&[4]).argument(Argument::bytes(vec![0; 16]));
        let runs = Simulator::with_compiler(&compiler).run(&source, &gpu, vec![launch]);
        let outputs = runs.unwrap().into_results().remove(0).unwrap();
        let expected = [100u32, 30, 100, 7].map(u32::to_le_bytes).concat();
        assert_eq!(outputs.bytes(0), Some(&expected[..]), "{device}");

        let object = target.compile(module).unwrap().describe().unwrap();
        let kernel = object.kernel("mirror").unwrap();
        assert_eq!(kernel.required_group_size(), WorkGroupSize::new(4, 1, 1));
        assert!(kernel.local_memory() >= 16);
    }
}

#[test]
fn a_required_size_replaces_the_bounds_of_a_loaded_kernel() {
    let (context, target) = (Context::create(), target("tahiti"));
    let bounded = cl("__attribute__((amdgpu_flat_work_group_size(1, 8))) kernel void k() {}");
    let module = target.load(&context, &bounded).unwrap();
    target.require_group_size(module.get_function("k").unwrap(), "16x4".parse().unwrap());
    let prepared = target.prepare(module).unwrap();
    assert_has(&prepared.module().to_string(), &[r#"size"="64,64""#]);
}

/// Each is given with the parameters that clang is to declare it with, where they are not in its name.
const CALLS: [(&str, &str); 14] = [
    ("sqrt", "float"),
    ("mad", "float4, float4, float4"),
    ("ldexp", "float3, int3"),
    ("select", "double2, double2, long2"),
    ("mix", "half8, half8, half"),
    ("abs", "char16"),
    ("get_work_dim", ""),
    ("upsample(short2, ushort2)", ""),
    ("shuffle2(uchar4, uchar4, uchar8)", ""),
    ("atomic_cmpxchg(volatile local uint *, uint, uint)", ""),
    ("vload4(size_t, const constant ulong *)", ""),
    ("remquo(float2, float2, global int2 *)", ""),
    ("fract(float4, private float4*)", ""),
    (
        "nine(int2, int4, const global int4 *, const global int4 *, global int4 *, int2, int4)",
        "",
    ),
];

#[test]
fn a_built_in_gets_the_name_that_clang_gives_it() {
    let mut source = String::from("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
    for (index, (name, parameters)) in CALLS.into_iter().enumerate() {
        let (plain, list) = name
            .trim_end_matches(')')
            .split_once('(')
            .unwrap_or((name, parameters));
        let types = list.split_terminator(',').enumerate();
        let declared: Vec<_> = types.clone().map(|(n, ty)| format!("{ty} a{n}")).collect();
        let passed: Vec<_> = types.map(|(n, _)| format!("a{n}")).collect();
        let list = if list.is_empty() { "void" } else { list };
        source += &format!(
            "__attribute__((overloadable)) void my_{plain}({list});
            void call{index}({}) {{ my_{plain}({}); }}\n",
            declared.join(","),
            passed.join(",")
        );
    }
    let context = Context::create();
    for device in ["cypress", "tahiti"] {
        let target = target(device);
        let module = target.load(&context, &cl(&source)).unwrap();
        let builder = context.create_builder();
        for (index, (name, _)) in CALLS.into_iter().enumerate() {
            let caller = module.get_function(&format!("call{index}")).unwrap();
            builder.position_at_end(context.append_basic_block(caller, ""));
            let (name, void) = (format!("my_{name}"), context.void_type());
            let known = module.get_functions().count();
            let call = target
                .build_builtin(&builder, &name, void, &caller.get_params())
                .unwrap();
            assert_eq!(module.get_functions().count(), known, "{device}: {call}");
        }
    }
}

#[test]
fn a_wrong_call_of_a_built_in_is_an_error() {
    let (context, target) = (Context::create(), target("cypress"));
    let (module, int) = (target.module(&context, "m"), context.i32_type());
    let buffer = target.pointer_type(&context, AddressSpace::Global).unwrap();
    let kernel = target.add_kernel(&module, "k", &[buffer.into(), int.into()]);
    let [pointer, number] = kernel.get_params()[..] else {
        panic!()
    };
    let builder = context.create_builder();
    let call = |name, arguments: &[BasicValueEnum<'_>]| {
        let called = target.build_builtin(&builder, name, int, arguments);
        called.map(|_| ()).unwrap_err().to_string()
    };
    assert_has(&call("abs", &[number]), &["not positioned"]);
    builder.position_at_end(context.append_basic_block(kernel, ""));
    for (name, argument, reason) in [
        ("atomic_inc", pointer, "a pointer needs its type"),
        ("atomic_inc(local int *)", pointer, "does not suit"),
        ("abs(float)", number, "does not suit"),
        ("abs(int *)", number, "does not suit"),
        ("abs(int5)", number, "unknown type `int5`"),
        ("min(int, int)", number, "2 types for 1 arguments"),
        ("a\0b", number, "expected a name"),
    ] {
        assert_has(&call(name, &[argument]), &[reason]);
    }
    assert!(Source::module(&module).is_err());
    target
        .build_builtin(&builder, "sqr", int, &[number])
        .unwrap();
    builder.build_return(None).unwrap();
    assert_has(&target.check(&module).unwrap_err().to_string(), &["`sqr`"]);
}

#[test]
fn a_prepared_module_is_only_for_its_own_chip_and_back_end() {
    let (context, own) = (Context::create(), target("cypress"));
    let prepared = || {
        own.prepare(own.load(&context, &cl(STORE)).unwrap())
            .unwrap()
    };
    let through_llvm = Codegen::with_options(own.subtarget(), options().backend(Backend::Llvm));
    for (other, reason) in [
        (target("tahiti"), "prepared for cypress, not for tahiti"),
        (target("rv770"), "prepared for cypress, not for rv770"),
        (through_llvm.unwrap(), "another back end"),
    ] {
        let error = other.emit(prepared(), Emit::Object).unwrap_err();
        assert_has(&error.to_string(), &[reason]);
        assert_has(
            &Emulator::new(&other, &prepared()).unwrap_err().to_string(),
            &[reason],
        );
    }
    assert!(target("cypress").emit(prepared(), Emit::Object).is_ok());
}

/// LLVM's back end would end the tests with SIGSEGV.
#[test]
fn more_values_than_registers_give_code_or_an_error_in_this_process() {
    let source = cl("kernel void k(volatile global int *p) {
        int v[600];
        _Pragma(\"unroll\") for (int i = 0; i < 600; i++) v[i] = p[i];
        _Pragma(\"unroll\") for (int i = 0; i < 600; i++) p[i] = v[599 - i];
    }");
    match target("cypress").compile_source(&source, Emit::Object) {
        Ok(output) => assert!(output.describe().unwrap().kernel("k").is_some()),
        Err(error) => assert!(error.causes().eq([Cause::Registers]), "{error}"),
    }
}

#[test]
fn printf_is_a_built_in_by_any_spelling() {
    let spellings = [
        "printf",
        "printf(constant char *, ...)",
        "printf(constant char *, int, float)",
    ];
    for (device, name) in ["cypress", "tahiti", "cayman"].into_iter().zip(spellings) {
        let (target, context) = (target(device), Context::create());
        let (module, builder) = (target.module(&context, "m"), context.create_builder());
        let (int, half) = (context.i32_type(), context.f32_type().const_float(0.5));
        let kernel = target.add_kernel(&module, "k", &[int.into()]);
        builder.position_at_end(context.append_basic_block(kernel, ""));
        let text = |text: &[u8]| {
            target.add_constant_table(&module, "text", context.const_string(text, true))
        };
        let number = kernel.get_params()[0];
        let arguments = [text(b"%d %.1f").into(), number, half.into()];
        target
            .build_builtin(&builder, name, int, &arguments)
            .unwrap();
        target
            .build_builtin(&builder, "printf", int, &[text(b"!").into()])
            .unwrap();
        let error = target
            .build_builtin(&builder, name, int, &[number])
            .unwrap_err();
        assert_has(&error.to_string(), &["a pointer to a format"]);
        builder.build_return(None).unwrap();

        let object = target.compile(module).unwrap().describe().unwrap();
        let launch = Launch::new(&[1]).argument(Argument::scalar(7));
        let outputs = Simulator::new().run_object(&object, &subtarget(device), &launch);
        assert_eq!(outputs.unwrap().printed(), b"7 0.5!", "{device}");
    }
}
