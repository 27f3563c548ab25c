//! Objects from stock clang, which need no build with LLVM.

use std::process::Command;

/// Two kernels, a loop, and on GCN a function that is called.
pub const PROGRAM: &str = "
#ifdef __AMDGCN__
#define ID __builtin_amdgcn_workitem_id_x()
__attribute__((noinline))
#else
#define ID __builtin_r600_read_tidig_x()
static inline __attribute__((always_inline))
#endif
int step(int n) { return n & 1 ? n * 0x12345 + 1 : n >> 1; }

kernel void walk(global int *a) {
    for (int n = a[ID], i = 0; i < n; i++)
        a[64 + i] = n * 0x12345;
}
kernel void once(global int *a) { a[ID] = step(a[ID]); }
";

fn triple(processor: &str) -> &'static str {
    match processor {
        "r600" | "rv770" | "cedar" | "cypress" | "cayman" => "r600--",
        "tahiti" | "bonaire" => "amdgcn-mesa-mesa3d",
        _ => panic!("no triple is listed for {processor}"),
    }
}

/// The object for a source in the language that clang's `-x` names.
pub fn object(processor: &str, language: &str, source: &str) -> Vec<u8> {
    compile(processor, language, source, "-c")
}

/// LLVM's assembly text for the same.
pub fn assembly(processor: &str, language: &str, source: &str) -> String {
    String::from_utf8(compile(processor, language, source, "-S")).unwrap()
}

fn compile(processor: &str, language: &str, source: &str, action: &str) -> Vec<u8> {
    let triple = triple(processor);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, source).unwrap();
    let mut clang = Command::new("clang-22");
    clang.args(["-target", triple, "-nogpulib", "-O2", action]);
    clang.args([&format!("-mcpu={processor}"), "-o", "-", "-x", language]);
    let output = clang.arg(file.path()).output();
    let output = output.expect("clang-22 is missing: scripts/test installs it");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
    output.stdout
}
