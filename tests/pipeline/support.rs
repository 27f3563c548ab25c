//! Checks what a subtarget says of the pipeline against what the pipeline does, on every chip.

use std::collections::BTreeSet;

use radeon_target::abi::{Need, ScalarType};
use radeon_target::codegen::{ErrorKind, Severity};
use radeon_target::emulate::{Argument, Launch};
use radeon_target::machine_code::MachineCode;
use radeon_target::simulate::Simulator;
use radeon_target::{Chip, ExecutionMode, Isa, Limit, Operation, Subnormals};

use super::*;

/// A use of an operation.
enum Probe {
    /// IR that makes the `i32` `%r` of the `i32`s `%a` and `%b`. It serves in a shader too.
    Arithmetic(&'static str),
    /// The same, which may also use the buffer `%p` and the names in [`GLOBALS`].
    Memory(&'static str),
    /// The parameters and the body of a kernel in OpenCL C.
    OpenCl(&'static str),
    /// As `Arithmetic`, always in a pixel shader, where `%x` is `%a` as a float: for TeraScale, and for GCN.
    Pixels([&'static str; 2]),
}

const GLOBALS: &str = "
    @shared = internal addrspace(3) global [64 x i32] undef
    @variable = internal addrspace(1) global i32 5
    define internal i32 @fibonacci(i32 %n) {
        %is_small = icmp ult i32 %n, 2
        br i1 %is_small, label %small, label %large
    small:
        ret i32 %n
    large:
        %one = sub i32 %n, 1
        %two = sub i32 %n, 2
        %x = call i32 @fibonacci(i32 %one)
        %y = call i32 @fibonacci(i32 %two)
        %sum = add i32 %x, %y
        ret i32 %sum
    }";

/// The probe, and the mnemonics by which the code shows that the chip does it itself.
#[rustfmt::skip]
fn probe(operation: Operation) -> (Probe, &'static [&'static str]) {
    use Operation::*;
    use Probe::*;
    match operation {
        GlobalMemory => (Memory("%r = add i32 %a, %b"), &["STORE_RAW", "STORE_DWORD", "_store_dword"]),
        LocalMemory => (Memory(
            "%to = getelementptr i32, ptr addrspace(3) @shared, i32 %a; store i32 %b, ptr addrspace(3) %to
             call void @_Z7barrierj(i32 1); %r = load i32, ptr addrspace(3) @shared"), &["LDS_WRITE", "ds_write"]),
        ByteStores => (Memory(
            "%to = getelementptr i8, ptr addrspace(1) %p, i32 %a; store volatile i8 1, ptr addrspace(1) %to
             %r = add i32 %b, 0"), &["_store_byte"]),
        ReadBack => (Memory(
            "%to = getelementptr i32, ptr addrspace(1) %p, i32 %a; store i32 1, ptr addrspace(1) %to
             call void @_Z7barrierj(i32 2)
             %from = getelementptr i32, ptr addrspace(1) %p, i32 %b; %r = load i32, ptr addrspace(1) %from"),
            &["FETCH", "buffer_load_dword", "flat_load_dword"]),
        LargePrivateArrays => (Arithmetic(
            "%array = alloca [1024 x i32], addrspace(5)
             %to = getelementptr i32, ptr addrspace(5) %array, i32 %a; store volatile i32 %b, ptr addrspace(5) %to
             %r = load volatile i32, ptr addrspace(5) %array"), &["SCRATCH", "offen"]),
        DynamicArrays => (Memory(
            "%array = alloca i32, i32 %a, addrspace(5); store volatile i32 %b, ptr addrspace(5) %array
             %r = load volatile i32, ptr addrspace(5) %array"), &["s32", ", -16"]),
        GenericPointers => (Memory(
            "%global = addrspacecast ptr addrspace(1) %p to ptr; %is_first = icmp eq i32 %a, 0
             %either = select i1 %is_first, ptr %global, ptr addrspacecast (ptr addrspace(3) @shared to ptr)
             %r = load volatile i32, ptr %either"), &["flat_load"]),
        GlobalVariables => (Memory(
            "%r = load volatile i32, ptr addrspace(1) @variable; store i32 %a, ptr addrspace(1) @variable"), &["buffer_load_dword", "flat_load_dword"]),
        Recursion => (Memory("%r = call i32 @fibonacci(i32 %a)"), &["s_swappc"]),
        IndirectCalls => (Memory("%f = inttoptr i32 %a to ptr; %r = call i32 %f(i32 %b)"), &["s_swappc"]),
        GlobalAtomics => (Memory("atomicrmw add ptr addrspace(1) %p, i32 %a monotonic; %r = add i32 %b, 0"), &["MEM_RAT ADD ", "_atomic_add"]),
        AtomicResults => (Memory("%r = atomicrmw add ptr addrspace(1) %p, i32 %a monotonic"), &["ADD_RTN", "_atomic_add"]),
        LocalAtomics => (Memory("%r = atomicrmw xchg ptr addrspace(3) @shared, i32 %a monotonic"), &["LDS_XCHG", "ds_wrxchg"]),
        WideAtomics => (Memory(
            "%x = zext i32 %a to i64; %y = atomicrmw xchg ptr addrspace(1) %p, i64 %x monotonic; %r = trunc i64 %y to i32"),
            &["_atomic_swap_x2"]),
        FloatAtomics => (Memory(
            "%x = bitcast i32 %a to float; %y = atomicrmw fadd ptr addrspace(1) %p, float %x monotonic
             %r = bitcast float %y to i32"), &["_atomic_add_f32"]),
        LongArithmetic => (Arithmetic("%z = mul i64 %long, %long; %h = lshr i64 %z, 32; %r = trunc i64 %h to i32"), &["_mul_u64"]),
        IntegerDivision => (Arithmetic("%r = udiv i32 %a, %b"), &["DIV", "_div_"]),
        LongDivision => (Arithmetic("%z = urem i64 7777777777777, %long; %r = trunc i64 %z to i32"), &["DIV", "_div_"]),
        LongShifts => (Arithmetic("%n = zext i32 %b to i64; %z = lshr i64 %long, %n; %r = trunc i64 %z to i32"), &["_lshr_b64"]),
        BitCounts => (Arithmetic("%r = call i32 @llvm.ctpop.i32(i32 %a)"), &["BCNT", "_bcnt"]),
        FloatFma => (Arithmetic(
            "%x = bitcast i32 %a to float; %y = bitcast i32 %b to float
             %z = call float @llvm.fma.f32(float %x, float %x, float %y); %r = bitcast float %z to i32"), &["FMA ", "v_fma_f32"]),
        HalfArithmetic => (Arithmetic(
            "%s = trunc i32 %a to i16; %x = bitcast i16 %s to half; %y = fmul half %x, %x
             %t = bitcast half %y to i16; %r = zext i16 %t to i32"), &["v_mul_f16"]),
        DoubleArithmetic => (Arithmetic(
            "%x = bitcast i64 %long to double; %y = fmul double %x, %x; %z = bitcast double %y to i64; %r = trunc i64 %z to i32"),
            &["MUL_64", "v_mul_f64"]),
        DoubleDivision => (Arithmetic(
            "%x = bitcast i64 %long to double; %y = fdiv double 3.0, %x; %z = bitcast double %y to i64; %r = trunc i64 %z to i32"),
            &["RECIP_64", "v_div_fmas_f64"]),
        Images => (OpenCl("(write_only image2d_t i, uint4 v) { write_imageui(i, (int2)(0), v); }"), &["STORE_TYPED RAT1", "image_store"]),
        Printf => (OpenCl("(int x) { printf(\"%d\", x); }"), &[]),
        TextureSampling => (Pixels([
            "%at = bitcast <4 x i32> %in to <4 x float>
             %t = call <4 x float> @llvm.r600.txl(<4 x float> %at, i32 0, i32 0, i32 0, i32 0, i32 0, i32 1, i32 1, i32 1, i32 1)
             %y = extractelement <4 x float> %t, i32 0; %r = bitcast float %y to i32",
            "%image = shufflevector <4 x i32> %in, <4 x i32> %in, <8 x i32> zeroinitializer
             %y = call float @llvm.amdgcn.image.sample.l.1d.f32.f32(i32 1, float %x, float %x, <8 x i32> %image, <4 x i32> %in, i1 0, i32 0, i32 0)
             %r = bitcast float %y to i32"]), &["SAMPLE_L", "image_sample_l"]),
        Derivatives => (Pixels([
            "%at = bitcast <4 x i32> %in to <4 x float>
             %t = call <4 x float> @llvm.r600.ddx(<4 x float> %at, i32 0, i32 0, i32 0, i32 0, i32 0, i32 1, i32 1, i32 1, i32 1)
             %y = extractelement <4 x float> %t, i32 0; %r = bitcast float %y to i32",
            "%next = call i32 @llvm.amdgcn.ds.swizzle(i32 %a, i32 32853); %r = sub i32 %next, %a"]), &["GET_GRADIENTS"]),
        Discard => (Pixels([
            "call void @llvm.r600.kill(float %x); %r = add i32 %b, 0",
            "%stays = fcmp oge float %x, 0.0; call void @llvm.amdgcn.kill(i1 %stays); %r = add i32 %b, 0"]), &["KILL", "exec"]),
        Interpolation => (Pixels([
            "%p = call float @llvm.amdgcn.interp.p1(float %x, i32 0, i32 0, i32 0)
             %y = call float @llvm.amdgcn.interp.p2(float %p, float %x, i32 0, i32 0, i32 0); %r = bitcast float %y to i32"; 2]),
            &["INTERP_XY", "v_interp_p2"]),
        _ => panic!("{operation} needs a probe"),
    }
}

fn has_kernels(gpu: &Subtarget) -> bool {
    gpu.abi().has_driver()
}

/// A kernel, or a shader, that stores the `%r` of `body`.
fn entry(name: &str, body: &str, is_shader: bool) -> String {
    let (head, result) = match is_shader {
        true => (
            format!("amdgpu_ps void @{name}(<4 x i32> inreg %in) {{"),
            "%float = bitcast i32 %r to float; %out = insertelement <4 x float> zeroinitializer, float %float, i32 0
             call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)",
        ),
        false => (
            format!("amdgpu_kernel void @{name}(ptr addrspace(1) %p, ptr addrspace(1) %out, <4 x i32> %in) {{"),
            "store i32 %r, ptr addrspace(1) %out",
        ),
    };
    let inputs = "%a = extractelement <4 x i32> %in, i32 0; %b = extractelement <4 x i32> %in, i32 1
        %longs = bitcast <4 x i32> %in to <2 x i64>; %long = extractelement <2 x i64> %longs, i32 0";
    format!("define {head}\n{inputs}\n{body}\n{result}\nret void\n}}\n").replace("; ", "\n")
}

/// The probes of `operations`: one source for those that can share it, and one for each of the others.
fn sources(gpu: &Subtarget, operations: &[Operation]) -> Vec<(Source, Vec<Operation>)> {
    let mut ir = (
        format!("{GLOBALS}\ndeclare void @_Z7barrierj(i32)\n"),
        Vec::new(),
    );
    let mut sources = Vec::new();
    for &operation in operations {
        let name = format!("uses_{operation}");
        ir.0 += &match probe(operation).0 {
            Probe::Arithmetic(body) => entry(&name, body, !has_kernels(gpu)),
            // What its variable needs, every kernel of the object needs.
            Probe::Memory(body) if operation == Operation::GlobalVariables => {
                let own = format!("{GLOBALS}\n{}", entry(&name, body, false));
                sources.push((ll(&own), vec![operation]));
                continue;
            }
            Probe::Memory(body) => entry(&name, body, false),
            Probe::Pixels(bodies) => {
                let is_gcn = gpu.chip().unwrap().isa() == Isa::Gcn;
                let body = format!(
                    "%x = bitcast i32 %a to float; {}",
                    bodies[usize::from(is_gcn)]
                );
                let mut shader = entry(&name, &body, true);
                if is_gcn {
                    let export = "call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %float, float 0.0, float 0.0, float 0.0, i1 1, i1 1) ;";
                    shader = shader.replace("call void @llvm.r600.store.swizzle", export);
                }
                sources.push((ll(&shader), vec![operation]));
                continue;
            }
            Probe::OpenCl(rest) => {
                sources.push((cl(&format!("kernel void {name}{rest}")), vec![operation]));
                continue;
            }
        };
        ir.1.push(operation);
    }
    sources.extend((!ir.1.is_empty()).then(|| (ll(&ir.0), ir.1)));
    sources
}

/// The subtargets, in groups for which `key` is the same.
fn grouped<Key: PartialEq>(
    gpus: Vec<Subtarget>,
    key: impl Fn(&Subtarget) -> Key,
) -> Vec<Vec<Subtarget>> {
    let mut groups = Vec::<Vec<Subtarget>>::new();
    for gpu in gpus {
        match groups.iter_mut().find(|group| key(&group[0]) == key(&gpu)) {
            Some(group) => group.push(gpu),
            None => groups.push(vec![gpu]),
        }
    }
    groups
}

fn every_chip() -> Vec<Subtarget> {
    Chip::all().map(Subtarget::from).collect()
}

/// What the pipeline made of `operation`: its mode, and what its kernel needs.
fn observed(operation: Operation, gpu: &Subtarget, result: &Result<Output, Error>) -> String {
    let name = format!("uses_{operation}");
    let output = match result {
        Ok(output) => output,
        Err(error) => {
            let mut errors = error
                .diagnostics()
                .iter()
                .filter(|it| it.severity() == Severity::Error);
            let is_refused = error.kind() == ErrorKind::Refused
                && errors.any(|it| it.kernel().is_none_or(|it| it == name));
            return if is_refused {
                "unsupported []".into()
            } else {
                error.to_string()
            };
        }
    };
    let object = output.describe().unwrap();
    let mut code = MachineCode::of_object(&object, gpu.chip().unwrap()).unwrap();
    code.retain(|routine| routine.name() == Some(&name));
    let mut listing = Vec::new();
    code.write_listing(&mut listing, false).unwrap();
    let listing = String::from_utf8(listing).unwrap();
    let is_native = probe(operation)
        .1
        .iter()
        .any(|it| listing.split_once('\n').unwrap().1.contains(it));
    let mode = if is_native {
        ExecutionMode::Hardware
    } else {
        ExecutionMode::Software
    };
    // A shader has no description. Its scratch size says what it needs.
    match object.kernel(&name).unwrap() {
        it if it.is_shader() && it.scratch() > 0 => format!("{mode} {:?}", [Need::ScratchRing]),
        it => format!("{mode} {:?}", it.needs()),
    }
}

fn check_operations(gpus: Vec<Subtarget>, operations: &[Operation]) {
    let compiler = compiler(options());
    let is_refused =
        |gpu: &Subtarget, operation| gpu.support(operation) == ExecutionMode::Unsupported;
    let refusals =
        |gpu: &Subtarget| Vec::from_iter(operations.iter().map(|&it| is_refused(gpu, it)));
    let mut wrong = BTreeSet::new();
    for group in grouped(gpus, |gpu| {
        (
            refusals(gpu),
            has_kernels(gpu),
            gpu.chip().unwrap().isa() == Isa::Gcn,
        )
    }) {
        let (refused, accepted): (Vec<_>, Vec<_>) = operations
            .iter()
            .partition(|&&it| is_refused(&group[0], it));
        let probes = [sources(&group[0], &accepted), sources(&group[0], &refused)].concat();
        let (sources, probed): (Vec<_>, Vec<_>) = probes.into_iter().unzip();
        compiler.compile_all(&sources, &group, Emit::Object, |source, device, result| {
            let gpu = &group[device];
            for &operation in &probed[source] {
                let said = format!(
                    "{} {:?}",
                    gpu.support(operation),
                    gpu.need(operation).as_slice()
                );
                let found = observed(operation, gpu, &result);
                if said != found {
                    wrong.insert(format!("{operation} on {gpu}: says {said}, but is {found}"));
                }
            }
        });
    }
    assert!(wrong.is_empty(), "{}", Vec::from_iter(wrong).join("\n"));
}

#[test]
fn each_operation_is_native_emulated_or_refused_as_each_chip_says() {
    check_operations(every_chip(), Operation::ALL);
}

#[test]
fn features_change_the_answers_as_they_change_the_code() {
    let mut gpus = Vec::new();
    for features in [
        "-fp64,-byte_addressable_store",
        "+soft-fp64",
        "-fp64,+soft-fp64",
    ] {
        gpus.extend(Subtarget::resolve_list("rv770:cedar:cypress:tahiti", features).unwrap());
    }
    use Operation::*;
    check_operations(gpus, &[ByteStores, FloatFma, DoubleArithmetic]);
}

/// A program that takes `size` of what `limit` bounds.
fn of_size(limit: Limit, size: u32, is_shader: bool) -> Source {
    let entry = |body: &str| entry("k", body, is_shader);
    let indexed = |array: &str, space: u32| {
        entry(&format!(
            "{array}; %at = getelementptr i32, ptr addrspace({space}) %array, i32 %a
             %r = load volatile i32, ptr addrspace({space}) %at"
        ))
    };
    let words = format!("[{} x i32]", size.div_ceil(4));
    let of_variable = |kind: &str, space: u32| {
        let array = format!("%array = getelementptr i32, ptr addrspace({space}) @array, i32 0");
        format!(
            "@array = internal addrspace({space}) {kind}\n{}",
            indexed(&array, space)
        )
    };
    ll(&match limit {
        Limit::WorkGroupSize => {
            format!(
                "define amdgpu_kernel void @k() !reqd_work_group_size !{{i32 {size}, i32 1, i32 1}} {{ ret void }}"
            )
        }
        Limit::LocalMemory => of_variable(&format!("global {words} undef"), 3),
        Limit::PrivateMemory => indexed(&format!("%array = alloca {words}, addrspace(5)"), 5),
        Limit::ConstantData if is_shader => {
            of_variable(&format!("constant {words} zeroinitializer"), 4)
        }
        // It is counted before it is folded away, so that no object has to hold it.
        Limit::ConstantData => {
            let table =
                format!("@table = internal addrspace(4) constant {words} zeroinitializer\n");
            table + &entry("%r = load i32, ptr addrspace(4) @table")
        }
        Limit::Arguments => format!(
            "define amdgpu_kernel void @k(ptr addrspace(4) byref({words}) align 4 %s) {{ ret void }}"
        ),
        Limit::VectorLanes => entry(&format!(
            "%v = insertelement <{size} x i32> poison, i32 %a, i32 0; %r = extractelement <{size} x i32> %v, i32 0"
        )),
        Limit::IntegerBits => entry(&format!(
            "%v = zext i32 %a to i{size}; %r = trunc i{size} %v to i32"
        )),
        _ => panic!("{limit} needs a program"),
    })
}

#[test]
fn each_limit_is_reached_and_not_passed_on_each_chip() {
    let compiler = compiler(options());
    let mut wrong = BTreeSet::new();
    for &limit in Limit::ALL {
        for group in grouped(every_chip(), |gpu| (gpu.limit(limit), has_kernels(gpu))) {
            let most = group[0].limit(limit);
            let sizes: Vec<_> = [most, most + 1].into_iter().filter(|&it| it > 0).collect();
            let sources: Vec<_> = sizes
                .iter()
                .map(|&it| of_size(limit, it, !has_kernels(&group[0])))
                .collect();
            compiler.compile_all(&sources, &group, Emit::Object, |source, device, result| {
                let (size, gpu) = (sizes[source], &group[device]);
                let is_for_its_size = |error: &Error| {
                    error.kind() == ErrorKind::Refused
                        && error.causes().all(|it| it != Cause::InvalidIr)
                };
                match result {
                    Ok(_) if size <= most => {}
                    Err(error) if size > most && is_for_its_size(&error) => {}
                    result => {
                        _ = wrong.insert(format!("{limit} of {size} on {gpu}: {:?}", result.err()))
                    }
                }
            });
        }
    }
    assert!(wrong.is_empty(), "{}", Vec::from_iter(wrong).join("\n"));
}

/// These are kernels, so R600 and R700 are left out.
#[test]
fn subnormals_and_multiply_adds_come_out_as_each_chip_says() {
    // Each type's least normal number is halved, which gives a subnormal one.
    let halving = |ty: &str| {
        format!(
            "define amdgpu_kernel void @of_{ty}(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
                %x = load {ty}, ptr addrspace(1) %in
                %y = fmul {ty} %x, 0.5
                store {ty} %y, ptr addrspace(1) %out
                ret void
            }}\n"
        )
    };
    let multiply_add =
        "define amdgpu_kernel void @multiply_add(ptr addrspace(1) %out, ptr addrspace(1) %in) {
        %x = load float, ptr addrspace(1) %in
        %y = call float @llvm.fmuladd.f32(float %x, float %x, float -1.0)
        store float %y, ptr addrspace(1) %out
        ret void
    }";
    let in_opencl =
        cl("kernel void of_float(global float *out, global float *in) { *out = *in * 0.5f; }");
    let in_ir = ll(&(["half", "float", "double"].map(halving).concat() + multiply_add));
    let gpus = Subtarget::resolve_list("evergreen:ni:southern-islands:ci", "+soft-fp64").unwrap();
    let with_doubles = Subtarget::resolve_list("cypress:cayman", "").unwrap();
    let gpus = [gpus, with_doubles].concat();

    let mut objects = Vec::new();
    compiler(options()).compile_all(&[in_ir, in_opencl], &gpus, Emit::Object, |_, _, output| {
        objects.push(output.unwrap().describe().unwrap())
    });
    let (of_ir, of_opencl) = objects.split_at(gpus.len());
    for ((gpu, of_ir), of_opencl) in gpus.iter().zip(of_ir).zip(of_opencl) {
        let run = |object, kernel: &str, bits: u64| {
            let launch = Launch::new(&[1]).kernel(kernel);
            let launch = launch
                .argument(Argument::buffer(&[0u64]))
                .argument(Argument::buffer(&[bits]));
            Simulator::new()
                .run_object(object, gpu, &launch)
                .unwrap()
                .buffer::<u64>(0)
                .unwrap()[0]
        };
        for (ty, least_normal) in [
            (ScalarType::Half, 1 << 10),
            (ScalarType::Float, 1 << 23),
            (ScalarType::Double, 1 << 52),
        ] {
            let keeps = |object| run(object, &format!("of_{ty}"), least_normal) == least_normal / 2;
            let found = match keeps(of_ir) {
                true if ty == ScalarType::Float && !keeps(of_opencl) => Subnormals::Selectable,
                true => Subnormals::Kept,
                false => Subnormals::Flushed,
            };
            assert_eq!(gpu.subnormals(ty), Some(found), "{ty} on {gpu}");
        }
        let x = 1.0 + 2f32.powi(-12);
        let (once, twice) = (x.mul_add(x, -1.0), x * x - 1.0);
        assert_ne!(once, twice);
        let expected = if gpu.fuses_multiply_add() {
            once
        } else {
            twice
        };
        let found = run(of_ir, "multiply_add", x.to_bits().into());
        assert_eq!(found, u64::from(expected.to_bits()), "{gpu}");
    }
    assert_eq!(subtarget("cedar").subnormals(ScalarType::Double), None);
}
