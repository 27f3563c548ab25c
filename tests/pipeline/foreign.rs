//! Intrinsics and inline assembly that are meant for another chip. Whether a chip can take one is
//! decided by `llc`, and each device that a refusal names must compile the program.

use std::io::Write;
use std::process::Stdio;

use radeon_target::Chip;

use super::*;

/// One chip of each instruction set that has kernels.
const CHIPS: [&str; 4] = ["cypress", "cayman", "tahiti", "bonaire"];

fn calling(call: &str) -> String {
    let kept = match call.split_once(' ').unwrap().0 {
        "void" => format!("call {call}"),
        ty => format!("%v = call {call}\n store {ty} %v, ptr addrspace(1) %o"),
    };
    format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %o) {{
            %x = load i32, ptr addrspace(1) %o
            %wide = load i64, ptr addrspace(1) %o
            %half = load half, ptr addrspace(1) %o
            {kept}
            ret void
        }}"
    )
}

fn llc_takes(program: &str, device: &str) -> bool {
    let processor = device.parse::<Chip>().unwrap().processor();
    let mut llc = llvm_tool("llc")
        .arg(format!("-mtriple={}", processor.triple()))
        .arg(format!("-mcpu={}", processor.name()))
        .args(["-filetype=obj", "-o", "/dev/null"])
        .env("LLVM_DISABLE_SYMBOLIZATION", "1")
        .stdin(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut input = llc.stdin.take().unwrap();
    input.write_all(program.as_bytes()).unwrap();
    drop(input);
    llc.wait().unwrap().success()
}

#[test]
fn a_call_is_refused_just_where_llvm_fails_and_the_refusal_names_the_chips_that_can() {
    let compiler = compiler(options());
    for call in [
        "i32 @llvm.amdgcn.ds.bpermute(i32 %x, i32 %x)",
        "i32 @llvm.amdgcn.ds.swizzle(i32 %x, i32 31)",
        "i32 @llvm.amdgcn.mov.dpp.i32(i32 %x, i32 1, i32 15, i32 15, i1 true)",
        "i32 @llvm.amdgcn.udot4(i32 %x, i32 %x, i32 %x, i1 false)",
        "void @llvm.amdgcn.s.dcache.inv.vol()",
        "i64 @llvm.amdgcn.s.memrealtime()",
        "half @llvm.amdgcn.rcp.f16(half %half)",
        "void @llvm.amdgcn.buffer.wbinvl1.sc()",
        "void @llvm.amdgcn.s.waitcnt(i32 0)",
        "i32 @llvm.x86.sse42.crc32.32.32(i32 %x, i32 %x)",
        "i32 @llvm.nvvm.read.ptx.sreg.tid.x()",
        r#"i32 asm "V_AND_B32_e32 $0, $1, $1 ; v_perm_b32", "=v,v"(i32 %x)"#,
        r#"i32 asm "v_add_co_u32 $0, vcc, $1, $1", "=v,v,~{vcc}"(i32 %x)"#,
        r#"i32 asm "s_nop 0\0A v_perm_b32 $0, $1, 4, 8", "=v,v"(i32 %x)"#,
        r#"i64 asm "s_here: v_floor_f64 $0, $1", "=v,v"(i64 %wide)"#,
        r#"void asm sideeffect ".macro v_mine\0A s_nop 0\0A .endm\0A v_mine\0A s_nop 0", ""()"#,
        r#"i32 asm "", "=v,0"(i32 %x)"#,
    ] {
        let program = calling(call);
        let able: Vec<_> = CHIPS
            .into_iter()
            .filter(|device| llc_takes(&program, device))
            .collect();
        for device in CHIPS {
            let result = compiler.compile(&ll(&program), &subtarget(device), Emit::Object);
            assert_eq!(result.is_ok(), able.contains(&device), "{call} on {device}");
            let Err(error) = result else { continue };
            assert!(error.causes().all(|it| it != Cause::Crash), "{error}");
            let refusal = &error.diagnostics()[0];
            assert_eq!(refusal.kernel(), Some("k"), "{error}");
            let named: Vec<_> = CHIPS
                .into_iter()
                .filter(|chip| refusal.devices().any(|name| name == *chip))
                .collect();
            assert_eq!(named, able, "{error}");
        }
    }
}

#[test]
fn a_refusal_has_its_line_and_its_reason() {
    let assembly = |text: &str| {
        cl(&format!(
            "kernel void probe(global uint *w) {{\n uint r;
            __asm__ volatile(\"{text} %0, %1, 4, 8;\" : \"=v\"(r) : \"v\"(w[0]));\n w[0] = r; }}"
        ))
    };
    for (mnemonic, device, reason) in [
        ("V_BFE_U32", "cypress", "does not apply to a TeraScale chip"),
        ("v_mad_u64_u32", "tahiti", "has no instruction"),
        ("v_perm_b32", "hawaii", "any chip up to Sea Islands"),
    ] {
        let error = refused(&assembly(mnemonic), device, options(), Cause::Unsupported);
        assert_has(&error, &["k.cl:3", "probe", reason]);
    }
    let later = ll(&calling("i32 @llvm.amdgcn.perm(i32 %x, i32 1, i32 %x)"));
    for device in ["cypress", "hawaii"] {
        let error = refused(&later, device, options(), Cause::Unsupported);
        assert_has(&error, &["needs a later chip"]);
    }
}
