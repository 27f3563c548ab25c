//! What an object states, and what gets none.

use radeon_target::abi::Need;
use radeon_target::codegen::{BuildOptions, Cause, Emit, Source};
use radeon_target::emulate::{Argument, Launch};
use radeon_target::simulate::Simulator;

use crate::{compile, ir, subtarget};

fn cl(text: &str) -> Source {
    Source::memory("test.cl", text)
}

#[track_caller]
pub fn assert_refused(source: &Source, device: &str, emit: Emit, cause: Cause, words: &str) {
    let error = compile(source, device, emit).unwrap_err();
    let mut found = error.diagnostics().iter();
    assert!(
        found.any(|it| it.cause() == cause && it.message().contains(words)),
        "{error}"
    );
}

#[test]
fn the_same_source_gives_the_same_bytes() {
    let source = cl(include_str!(
        "../data/direct/private-array-false-registers.cl"
    ));
    let [first, second] = [(); 2].map(|()| compile(&source, "cypress", Emit::Clover).unwrap());
    assert_eq!(first.bytes(), second.bytes());
}

#[test]
fn a_kernel_that_reads_its_writes_waits_and_states_its_need() {
    let source = cl(include_str!("../data/direct/read-back.cl"));
    let output = compile(&source, "cypress", Emit::Assembly).unwrap();
    assert!(String::from_utf8_lossy(output.bytes()).contains("WAIT_ACK"));
    assert_eq!(
        output.describe().unwrap().kernels()[0].needs(),
        [Need::UncachedReads]
    );
    assert_refused(&source, "cypress", Emit::Clover, Cause::Launch, "cache");
}

#[test]
fn the_result_of_a_global_atomic_is_a_need() {
    let source = cl("kernel void k(global int *p, global int *old) { *old = atomic_inc(p); }");
    let object = compile(&source, "cedar", Emit::Object)
        .unwrap()
        .describe()
        .unwrap();
    assert_eq!(object.kernels()[0].needs(), [Need::ReturnBuffer]);
    assert_refused(
        &source,
        "cedar",
        Emit::Clover,
        Cause::Launch,
        "return buffer",
    );
}

#[test]
fn one_that_writes_last_or_elsewhere_needs_nothing() {
    let source = cl("
        kernel void last(global int *p) { p[get_global_id(0)] *= 2; }
        kernel void elsewhere(global int *to, global int *from, int n) {
            for (int i = 0; i < n; i++) to[i] = from[i] + 1;
        }");
    let output = compile(&source, "cayman", Emit::Clover).unwrap();
    assert_eq!(output.diagnostics(), []);
}

#[test]
fn what_it_cannot_do_is_refused_by_name() {
    let refused =
        |source, device, cause, words| assert_refused(&source, device, Emit::Object, cause, words);
    let assembly = cl("__asm(\"s_nop 0\"); kernel void k() {}");
    refused(assembly, "tahiti", Cause::Unsupported, "assembly outside");
    refused(
        cl("kernel void k() {}"),
        "rv770",
        Cause::Unsupported,
        "kernels for R700",
    );
    let shader = ir("define amdgpu_gs void @primitives() { ret void }");
    refused(
        shader,
        "cypress",
        Cause::Unsupported,
        "`primitives`, which is no kernel",
    );
    let counter = ir("define amdgpu_kernel void @k(ptr addrspace(1) %p) {
        %t = call i64 @llvm.readcyclecounter()
        store i64 %t, ptr addrspace(1) %p
        ret void }");
    refused(counter, "cypress", Cause::Unsupported, "readcyclecounter");
}

#[test]
fn the_simulator_names_the_line_of_a_fault() {
    let source = cl("kernel void first(global int *p) { *p = 1; }
        kernel void k(global int *p, local int *shared, int read, int kept, int written) {
            int value = p[read];
            shared[kept] = value;
            barrier(CLK_LOCAL_MEM_FENCE);
            p[written] = shared[0];
        }");
    let source = source.build_options(BuildOptions::parse("-g").unwrap());
    let object = compile(&source, "cypress", Emit::Object)
        .unwrap()
        .describe()
        .unwrap();
    for (indices, line) in [([9, 0, 0], 3), ([0, 9999, 0], 4), ([0, 0, 9], 6)] {
        let buffers = [Argument::buffer(&[0; 2]), Argument::local(4)].into_iter();
        let arguments = buffers.chain(indices.map(Argument::scalar::<i32>));
        let launch = arguments.fold(Launch::new(&[1]).kernel("k"), Launch::argument);
        let fault = Simulator::new().run_object(&object, &subtarget("cypress"), &launch);
        let fault = fault.unwrap_err().to_string();
        assert!(fault.contains(&format!("test.cl:{line}")), "{fault}");
    }
}
