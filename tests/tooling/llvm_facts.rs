//! Each fact in td/ that LLVM also knows, against stock clang and llc. docs/validation.md lists the
//! differences.

use std::process::Command;

use radeon_target::inspect::CompiledObject;
use radeon_target::{Abilities, Capability, Chip, Isa, Processor, ResourceUsage, Subtarget};

use crate::{llc, run};

fn compile(processor: Processor, options: &[&str], ir: &str) -> Option<Vec<u8>> {
    llc(
        &[
            &["-mtriple", processor.triple(), "-mcpu", processor.name()],
            options,
        ]
        .concat(),
        ir,
    )
}

fn kernel(body: &str) -> String {
    format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) #0 {{\n{}\nret void }}\n",
        body.replace("; ", "\n")
    )
}

fn clang(triple: &str, mcpu: &str) -> Command {
    let mut clang = Command::new("clang-22");
    clang.args([
        "-target",
        triple,
        &format!("-mcpu={mcpu}"),
        "-x",
        "cl",
        "-nogpulib",
        "-",
        "-o",
        "-",
    ]);
    clang
}

/// One processor for each ELF machine.
fn processors() -> Vec<Processor> {
    let mut processors: Vec<_> = Processor::all().collect();
    processors.dedup_by_key(|it| it.elf_machine());
    processors
}

#[test]
fn elf_machines_are_llcs() {
    for processor in Processor::all() {
        let object = compile(processor, &["-filetype=obj"], &kernel("")).unwrap();
        assert_eq!(
            CompiledObject::parse(&object)
                .unwrap()
                .processor()
                .elf_machine(),
            processor.elf_machine()
        );
    }
}

#[test]
fn abilities_are_what_llc_can_emit() {
    let twice = |ty: &str, operation: &str| {
        kernel(&format!(
            "%x = load {ty}, ptr addrspace(1) %p; %y = {operation}; store {ty} %y, ptr addrspace(1) %p"
        ))
    };
    let indexed = |alloca: &str| {
        kernel(&format!(
            "%a = alloca {alloca}, addrspace(5); %s = getelementptr i32, ptr addrspace(5) %a, i32 %n; \
             store volatile i32 1, ptr addrspace(5) %s; %v = load volatile i32, ptr addrspace(5) %a; \
             store i32 %v, ptr addrspace(1) %p"
        ))
    };
    let probes = [
        (Abilities::MEMORY_OPS, twice("i32", "add i32 %x, 1")),
        (
            Abilities::CALLS,
            kernel("call void @f()") + "declare void @f()",
        ),
        (Abilities::FP64, twice("double", "fadd double %x, 1.0")),
        (
            Abilities::FMA_F32,
            twice(
                "float",
                "call float @llvm.fma.f32(float %x, float %x, float %x)",
            ),
        ),
        (
            Abilities::ATOMICS_64,
            kernel("atomicrmw add ptr addrspace(1) %p, i64 1 monotonic"),
        ),
        (
            Abilities::RETURNING_GLOBAL_ATOMICS,
            twice("i32", "atomicrmw add ptr addrspace(1) %p, i32 1 monotonic"),
        ),
        (
            Abilities::FLAT_POINTERS,
            kernel("%q = load volatile ptr, ptr addrspace(1) %p; store i32 1, ptr %q"),
        ),
        (Abilities::SCRATCH_MEMORY, indexed("[2000 x i32]")),
        (Abilities::DYNAMIC_ALLOCA, indexed("i32, i32 %n")),
    ];
    let mut wrong = Vec::new();
    for processor in processors() {
        for (ability, ir) in &probes {
            if compile(processor, &[], ir).is_some() != processor.abilities().contains(*ability) {
                wrong.push((processor, *ability));
            }
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn clang_takes_chip_names_and_aliases_to_the_same_processors() {
    for chip in Chip::all() {
        let gfx = chip
            .aliases()
            .iter()
            .copied()
            .filter(|name| name.starts_with("gfx"));
        // LLVM has no names for the consoles' chips.
        let own = Some(chip.name()).filter(|name| !["latte", "liverpool"].contains(name));
        for name in gfx.chain(own) {
            let object = run(clang(chip.processor().triple(), name).arg("-c"), b"");
            let macros = run(
                clang(chip.processor().triple(), name).args(["-E", "-dM"]),
                b"",
            );
            let macros = String::from_utf8(macros.stdout).unwrap();
            let defines = |name: &str| macros.contains(&format!("#define {name} "));
            let fma = Subtarget::from(chip)
                .hardware()
                .contains(Capability::Fma.into());
            assert_eq!(defines("__HAS_FMAF__"), fma, "{name}");
            // llc takes simple half arithmetic from Evergreen on, but clang offers it only on GCN.
            let fp16 = chip.processor().abilities().contains(Abilities::FP16);
            assert_eq!(defines("cl_khr_fp16"), fp16, "{name}");
            let theirs = CompiledObject::parse(&object.stdout).unwrap().processor();
            // clang sends the first two to plain r600; gfx702 is the Radeon edition of Hawaii.
            let differs = ["rv630", "rv635", "gfx702"].contains(&name);
            assert_eq!(
                theirs.elf_machine() != chip.processor().elf_machine(),
                differs,
                "{name}"
            );
        }
    }
}

#[test]
fn llc_understands_the_features_that_we_pass() {
    for version in [19, 22] {
        for name in ["cypress", "tahiti"] {
            let gpu = Subtarget::new(name, "+DumpCode,+debug,+noalias,+mwgs-1-8,+cal=990").unwrap();
            let triple = gpu.chip().unwrap().processor().triple();
            let arguments = [
                "-mtriple",
                triple,
                "-mcpu",
                name,
                &format!("-mattr={}", gpu.llvm_features()),
            ];
            let output = run(
                Command::new(format!("llc-{version}")).args(arguments),
                kernel("").as_bytes(),
            );
            assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        }
    }
}

#[test]
fn gcn_limits_are_llcs() {
    for chip in Chip::all().filter(|chip| chip.isa() == Isa::Gcn) {
        let using = |bytes| {
            let body = "%w = call i32 @llvm.amdgcn.wavefrontsize(); store volatile i32 %w, ptr addrspace(3) @lds";
            compile(
                chip.processor(),
                &[],
                &format!(
                    "@lds = addrspace(3) global [{bytes} x i8] poison\n{}",
                    kernel(body)
                ),
            )
        };
        let assembly = String::from_utf8(using(chip.local_memory_per_group()).unwrap()).unwrap();
        assert!(
            assembly.contains(&format!(
                "wavefront_size = {}\n",
                chip.wavefront_size().ilog2()
            )),
            "{chip}"
        );
        assert_eq!(using(chip.local_memory_per_group() + 1), None, "{chip}");
    }
}

#[test]
fn gcn_register_occupancy_is_llcs() {
    let chip: Chip = "bonaire".parse().unwrap();
    let most = chip.max_registers_per_work_item();
    let vector = [24, 25, 28, 29, 33, 37, 41, 49, 65, 85, 129, most].map(|count| (count, 16));
    for (vgprs, sgprs) in vector
        .into_iter()
        .chain([48, 49, 57, 65, 73, 81, 97].map(|count| (4, count)))
    {
        let clobber = format!(
            r#"call void asm sideeffect "", "~{{v{}}},~{{s{}}}"()"#,
            vgprs - 1,
            sgprs - 1
        );
        let ir = kernel(&clobber) + r#"attributes #0 = { "amdgpu-flat-work-group-size"="64,64" }"#;
        let assembly = String::from_utf8(compile(chip.processor(), &[], &ir).unwrap()).unwrap();
        let per_simd = chip
            .occupancy(ResourceUsage::new(vgprs).with_scalar_registers(sgprs), 64)
            .waves()
            / 4;
        // llc never goes below 5 waves for SGPRs, though 512 / 104 is 4.
        let expected = if sgprs > 96 { per_simd + 1 } else { per_simd };
        assert!(
            assembly.contains(&format!("; Occupancy: {expected}\n")),
            "{vgprs} VGPRs, {sgprs} SGPRs"
        );
    }
}
