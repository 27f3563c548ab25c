//! What an object tells a driver of its source: parameters, attributes and lines.

use radeon_target::codegen::BuildOptions;
use radeon_target::emulate::{Argument, Launch};
use radeon_target::inspect::{CompiledObject, ImageAccess};
use radeon_target::simulate::Simulator;

use super::*;

fn object(source: &Source, target: &str, options: Options) -> CompiledObject {
    let output = build(source, target, options, Emit::Object).unwrap();
    output.describe().unwrap()
}

fn every_back_end() -> [(&'static str, Options); 3] {
    [
        ("cypress", options()),
        ("cypress", on_llvm()),
        ("tahiti", options()),
    ]
}

#[test]
fn parameters_are_described_as_opencl_wants() {
    use ImageAccess::*;
    // The declaration; its name and type name; const, restrict and volatile; its access.
    let table = [
        (
            "global const volatile unsigned int *restrict a",
            "a uint*",
            "crv",
            None,
        ),
        ("constant float4 *b", "b float4*", "c", None),
        ("local volatile unsigned char *c", "c uchar*", "v", None),
        (
            "global struct s *restrict const d",
            "d struct s*",
            "r",
            None,
        ),
        ("const unsigned long e", "e ulong", "", None),
        ("pair f", "f pair", "", None),
        ("image2d_t g", "g image2d_t", "", Some(ReadOnly)),
        ("write_only image2d_t h", "h image2d_t", "", Some(WriteOnly)),
        ("sampler_t i", "i sampler_t", "", None),
    ];
    let source = cl(&format!(
        "typedef struct s {{ int x, y; }} pair; kernel void k({}) {{}} kernel void none(void) {{}}",
        table.map(|it| it.0).join(", ")
    ));
    for (target, options) in every_back_end() {
        let object = object(&source, target, options);
        let kernel = object.kernel("k").unwrap();
        let arguments = kernel.layout().unwrap().arguments().iter();
        let found = arguments
            .zip(kernel.qualifiers().unwrap())
            .map(|(argument, it)| {
                let flags = [
                    (it.is_const(), "c"),
                    (it.is_restrict(), "r"),
                    (it.is_volatile(), "v"),
                ];
                let flags = String::from_iter(flags.iter().filter(|it| it.0).map(|it| it.1));
                (
                    format!("{} {}", argument.name(), argument.type_name()),
                    flags,
                    it.access(),
                )
            });
        assert_eq!(
            Vec::from_iter(found),
            table.map(|it| (it.1.into(), it.2.into(), it.3))
        );
        assert_eq!(object.kernel("none").unwrap().qualifiers(), Some(&[][..]));
    }
    let both = cl("kernel void k(read_write image2d_t i) {}")
        .build_options(BuildOptions::parse("-cl-std=CL2.0").unwrap());
    let object_of = |source| object(&source, "bonaire", options()).kernels()[0].clone();
    assert_eq!(
        object_of(both).qualifiers().unwrap()[0].access(),
        Some(ReadWrite)
    );
    let bare = ll("define amdgpu_kernel void @k(i32 %n) { ret void }");
    assert_eq!(object_of(bare).qualifiers(), None);
}

#[test]
fn attributes_are_those_of_the_source() {
    let all = [
        "",
        "reqd_work_group_size(8,2,1) work_group_size_hint(1,2,3) vec_type_hint(uchar16)",
        "work_group_size_hint(64,1,1)",
        "vec_type_hint(long)",
        "vec_type_hint(float3)",
    ];
    let kernels = all.iter().enumerate().map(|(n, attributes)| {
        let attributes = attributes.replace(' ', ",");
        format!("kernel __attribute__(({attributes})) void k{n}(sampler_t s) {{}}\n")
    });
    let source = cl(&kernels.collect::<String>());
    for (target, options) in every_back_end() {
        // These features give a hint to each kernel that has none.
        let object = object(&source, &format!("{target} +mwgs-3-64-1-1"), options);
        for (n, attributes) in all.iter().enumerate() {
            assert_eq!(
                object.kernel(&format!("k{n}")).unwrap().attributes(),
                *attributes
            );
        }
    }
}

#[test]
fn line_tables_name_the_line_of_a_fault_and_change_no_code() {
    let kernel = "void put(global int *o, int i);
        kernel void k(global int *o, int n) { for (int i = 0; i < n; i++) put(o, i * o[0]); }";
    let sources = [
        cl(kernel),
        Source::memory("put.cl", "void put(global int *o, int i) {\n o[i] = 9; }"),
    ];
    let launch = Launch::new(&[1])
        .argument(Argument::buffer(&[1; 4]))
        .argument(Argument::scalar(2));
    for target in ["cypress", "tahiti"] {
        let gpu = subtarget(target);
        let [without, with] = [false, true].map(|keep| {
            let compiler = compiler(options().line_tables(keep));
            let units = sources
                .each_ref()
                .map(|it| compiler.compile_unit(it, &gpu).unwrap());
            compiler
                .link(&units, &gpu, Emit::Object)
                .unwrap()
                .describe()
                .unwrap()
        });
        assert!(
            with.kernels()[0].code() == without.kernels()[0].code(),
            "{target}"
        );
        let fault = |object| {
            Simulator::new()
                .run_object(object, &gpu, &launch)
                .unwrap_err()
                .to_string()
        };
        assert!(!fault(&without).contains("put.cl"));
        assert_has(&fault(&with), &["put.cl:2"]);
    }
}

#[test]
fn line_tables_do_not_reorder_instructions() {
    // With the locations of its variables, GCN's back end schedules this differently.
    let source = cl("kernel void k(global int *out, int in) { *out = ~in; }");
    let [without, with] =
        [false, true].map(|it| object(&source, "tahiti", options().line_tables(it)));
    assert!(with.kernels()[0].code() == without.kernels()[0].code());
}
