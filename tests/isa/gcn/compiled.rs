//! Compiled objects: sound ones, and one damaged for each rule.

use radeon_target::inspect::CompiledObject;
use radeon_target::machine_code::MachineCode;
use test_support::llvm_mc;
use test_support::stock;

use super::CHIPS;

/// The routine and rule of each finding.
fn findings(object: &[u8]) -> Vec<String> {
    let object = CompiledObject::parse(object).unwrap();
    let code = MachineCode::of_object(&object, object.chip()).unwrap();
    let mut found = Vec::new();
    for routine in code.routines() {
        found.extend(
            routine
                .verify()
                .iter()
                .map(|it| format!("{routine}: {}", it.rule())),
        );
    }
    found.dedup();
    found
}

/// Checks that an object is sound and that its listing reassembles, and gives that listing.
fn checked_listing(chip: &str, object: &[u8]) -> String {
    assert_eq!(findings(object), [""; 0]);
    let object = CompiledObject::parse(object).unwrap();
    let code = MachineCode::of_object(&object, object.chip()).unwrap();
    let mut listing = Vec::new();
    code.write_listing(&mut listing, true).unwrap();
    let listing = String::from_utf8(listing).unwrap();
    assert!(!listing.contains("    .long"), "{listing}");
    let bytes: Vec<_> = code.routines().iter().map(|it| it.code()).collect();
    assert!(llvm_mc::assemble(chip, &listing) == bytes.concat());
    listing
}

#[test]
fn stock_objects_are_sound_and_reassemble() {
    for chip in CHIPS {
        let listing = checked_listing(chip, &stock::object(chip, "cl", stock::PROGRAM));
        for part in ["walk: ; kernel", "step: ; function", "s_swappc_b64"] {
            assert!(listing.contains(part), "{part}: {listing}");
        }
    }
}

#[test]
fn a_shader_and_a_private_function_are_listed() {
    let module = r#"
        define private i32 @hidden(i32 %x) noinline {
          %y = mul i32 %x, 1234567
          ret i32 %y
        }
        define amdgpu_kernel void @"odd name"(ptr addrspace(1) %p, i32 %x) {
          %y = call i32 @hidden(i32 %x)
          store i32 %y, ptr addrspace(1) %p
          ret void
        }
        define amdgpu_cs float @compute_part(float %x) {
          %y = fadd float %x, %x
          ret float %y
        }
        define amdgpu_ps float @part(i32 inreg %m0, float %i) {
          %v = call float @llvm.amdgcn.interp.p1(float %i, i32 1, i32 2, i32 %m0)
          call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %v, float %v, float %v, float %v,
                                         i1 1, i1 1)
          ret float %v
        }"#;
    let listing = checked_listing("tahiti", &stock::object("tahiti", "ir", module));
    assert!(
        listing.lines().any(|it| it.starts_with("; function, ")),
        "{listing}"
    );
    for part in [
        "0x12d687",
        "\"odd name\": ; kernel",
        "part: ; shader",
        "attr2.y",
        "exp mrt0",
    ] {
        assert!(listing.contains(part), "{part}: {listing}");
    }
}

#[test]
fn each_rule_rejects_a_mutated_object() {
    /// Where `amd_kernel_code_t` has the counts of VGPRs and SGPRs.
    const RSRC1: usize = 48;
    let source = "kernel void k(global float16 *a, float16 x) {
        uint i = __builtin_amdgcn_workitem_id_x();
        if (i < 9) a[i] *= x;
    }";
    let sound = stock::object("tahiti", "cl", source);
    assert_eq!(findings(&sound), [""; 0]);
    let object = CompiledObject::parse(&sound).unwrap();
    let code = object.kernels()[0].code();
    let start = sound.windows(code.len()).position(|it| it == code).unwrap();
    let (rsrc1, last) = (start - 256 + RSRC1, start + code.len() - 4);
    let counts = u32::from_le_bytes(*sound[rsrc1..].first_chunk().unwrap());
    for (rule, place, words) in [
        ("registers", rsrc1, &[counts & !0x3f][..]),
        ("scalar-registers", rsrc1, &[counts & !0x3c0]),
        ("unknown-instruction", last, &[0xffff_ffff]),
        // s_dcache_inv_vol, s_endpgm
        ("missing-instruction", start, &[0xc740_0000, 0xbf81_0000]),
        // s_branch 0x7000
        ("jump-target", start, &[0xbf82_7000]),
        // v_add_f32_e64 v0, s0, s1; s_endpgm
        ("scalar-sources", start, &[0xd206_0000, 0x200, 0xbf81_0000]),
        // s_nop 0
        ("program-end", last, &[0xbf80_0000]),
    ] {
        let mut mutated = sound.clone();
        let bytes: Vec<_> = words.iter().flat_map(|it| it.to_le_bytes()).collect();
        mutated[place..][..bytes.len()].copy_from_slice(&bytes);
        assert_eq!(findings(&mutated), [format!("kernel `k`: {rule}")]);
    }
}

#[test]
fn overlapping_symbols_cannot_multiply_the_work() {
    let function = |n| format!(".type f{n},@function\n.size f{n}, 40000\nf{n}: s_nop 0\n");
    let text = (0..100).map(function).collect::<String>() + ".fill 10000, 4, 0xbf800000";
    let object = CompiledObject::parse(&llvm_mc::object("tahiti", &text)).unwrap();
    let error = MachineCode::of_object(&object, object.chip()).unwrap_err();
    assert!(error.to_string().contains("overlap"), "{error}");
}

/// `cargo bench --bench isa` does this for every program.
#[cfg(feature = "_llvm")]
#[test]
fn a_sample_of_piglit_is_sound_and_reassembles() {
    let directory = tempfile::tempdir().unwrap();
    let object = directory.path().join("a.o");
    let programs = test_support::piglit::programs();
    let mut compiled = 0;
    for (program, chip) in programs.iter().step_by(29).zip(CHIPS.iter().cycle()) {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_radeon-target"));
        command.args(["compile", "-x", "cl", "-d", chip, "-o"]);
        command.args([&object, &program.source]);
        command.arg(format!("--build-options={}", program.options.join(" ")));
        let output = command.output().unwrap();
        // Debian's libclc 19 lacks some built-ins, and a few programs need images.
        if output.status.code() != Some(1) {
            assert!(output.status.success(), "{}: {output:?}", program.name);
            checked_listing(chip, &std::fs::read(&object).unwrap());
            compiled += 1;
        }
    }
    assert!(compiled >= 20, "{compiled}");
}
