//! Data layouts, address spaces, calling conventions and triples.

use radeon_target::AddressSpace::{Constant, Global, Local, Private};
use radeon_target::inspect::CompiledObject;
use radeon_target::llvm_target::CallingConvention;
use radeon_target::{Chip, Subtarget};

use crate::{clang, compile, versions};

#[test]
fn every_chip_has_the_layout_and_address_spaces_of_each_clang() {
    let source = "void f(private int *a, global int *b, constant int *c, local int *d) {}";
    for version in versions() {
        for chip in Chip::all() {
            let target = Subtarget::from(chip).llvm_target(version).unwrap();
            let ir = compile(version, &target, &["-x", "cl", "-S", "-emit-llvm"], source);
            let ir = String::from_utf8(ir).unwrap();
            let layout = format!("datalayout = \"{}\"", target.data_layout());
            assert!(ir.contains(&layout), "{chip} {version}: {ir}");
            let signature = ir.lines().find(|line| line.starts_with("define")).unwrap();
            let numbers = signature.split("ptr addrspace(").skip(1);
            let expected = [Private, Global, Constant, Local].map(|it| target.address_space(it));
            assert!(
                numbers.map(|rest| rest[..1].parse().ok()).eq(expected),
                "{signature}"
            );
        }
    }
}

#[test]
fn each_calling_convention_has_its_number() {
    let define =
        |it: &CallingConvention| format!("define cc {} void @{it}() {{ ret void }}\n", it.number());
    let source: String = CallingConvention::ALL.iter().map(define).collect();
    for version in versions() {
        let target = Subtarget::new("tahiti", "")
            .unwrap()
            .llvm_target(version)
            .unwrap();
        let ir = compile(version, &target, &["-x", "ir", "-S", "-emit-llvm"], &source);
        let ir = String::from_utf8(ir).unwrap();
        for it in CallingConvention::ALL {
            assert!(ir.contains(&format!("define {it} void @{it}(")), "{ir}");
        }
    }
}

#[test]
fn a_triple_names_the_chip_that_llvm_23_compiles_for() {
    for version in ["6.00", "6.01", "6.02", "7.00", "7.01", "7.03", "7.04"] {
        let triple = format!("amdgpu{version}-mesa-mesa3d");
        let object = clang(
            23,
            &["-target", &triple, "-x", "cl", "-c"],
            "kernel void k() {}",
        );
        let theirs = CompiledObject::parse(&object).unwrap().processor();
        let ours = Subtarget::new(&triple, "").unwrap().processor();
        assert_eq!(ours.elf_machine(), theirs.elf_machine(), "{triple}");
    }
}
