use radeon_target::Subtarget;
use radeon_target::emulate::{Argument, Launch};
use radeon_target::inspect::CompiledObject;
use radeon_target::isa::Assembler;
use radeon_target::machine_code::MachineCode;
use radeon_target::simulate::Simulator;
use test_support::{llvm_mc, stock};

use super::assembler;
use super::errors::refused;

pub fn listing(object: &[u8]) -> String {
    let object = CompiledObject::parse(object).unwrap();
    let mut text = Vec::new();
    let code = MachineCode::of_object(&object, object.chip()).unwrap();
    code.write_listing(&mut text, false).unwrap();
    String::from_utf8(text).unwrap()
}

/// Checks that an object's listing assembles to the same sections, relocations and kernels.
#[track_caller]
fn round_trip(bytes: &[u8]) -> Vec<u8> {
    let (old, text) = (CompiledObject::parse(bytes).unwrap(), listing(bytes));
    let again = Assembler::new(old.chip()).object(&text);
    let again = again.unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(
        test_support::contents!(CompiledObject::parse(&again).unwrap()),
        test_support::contents!(old),
        "{text}"
    );
    again
}

/// What `scale(p, n)` leaves of `p` = [1, 2, 3], with n = 5.
fn run(chip: &str, object: &[u8]) -> Vec<i32> {
    let launch = Launch::new(&[3])
        .argument(Argument::buffer(&[1, 2, 3]))
        .argument(Argument::scalar(5));
    let (object, gpu) = (
        CompiledObject::parse(object).unwrap(),
        Subtarget::new(chip, "").unwrap(),
    );
    Simulator::new()
        .run_object(&object, &gpu, &launch)
        .unwrap()
        .buffer(0)
        .unwrap()
}

const SIGNATURE: &str = ".kernel scale\n.argument p, global int\n.argument n, int\n";

const TERASCALE: &str = "
    ALU BARRIER
        0 x: LSHL_INT ____, R0.x, 2
          y: LSHL_INT ____, R1.x, 2
        1 x: ADD_INT R2.x, PV.x, CB0[2].y
        2 x: LSHR_INT R3.x, PV.x, 2
    TC BARRIER
        FETCH R2.x___, R2.x BUFFER(1) FORMAT(FMT_32) NUM_FORMAT(INT) TYPE(NO_OFFSET) MEGA MEGA_COUNT(4)
    ALU BARRIER
        3 t: MULLO_INT R2.x, R2.x, CB0[2].z
    MEM_RAT_CACHELESS STORE_RAW RAT0, R2.x___, R3 BARRIER
    END_OF_PROGRAM";

const GCN: &str = "
    s_load_dwordx4 s[8:11], s[6:7], 0
    s_mov_b32 s12, factor@abs32@lo
    s_mov_b32 s13, factor@abs32@hi
    s_load_dword s12, s[12:13], 0
    v_lshlrev_b32 v0, 2, v0
    v_mov_b32 v1, 0
    s_waitcnt lgkmcnt(0)
    s_mul_i32 s12, s12, s10
    s_mov_b32 s10, 0
    s_mov_b32 s11, 0xf000
    buffer_load_dword v3, v[0:1], s[8:11], 0 addr64
    s_waitcnt vmcnt(0)
    v_mul_lo_u32 v3, v3, s12
    buffer_store_dword v3, v[0:1], s[8:11], 0 addr64
    s_endpgm
.rodata
.p2align 2
    .long 0
factor: .long 2";

#[test]
fn a_hand_written_kernel_gets_its_counts_and_runs() {
    for (chip, code, counts, result) in [
        ("cypress", TERASCALE, (4, None), [5, 10, 15]),
        ("tahiti", GCN, (4, Some(14)), [10, 20, 30]),
    ] {
        let bytes = assembler(chip)
            .object(&format!("{SIGNATURE}{code}"))
            .unwrap();
        let object = CompiledObject::parse(&bytes).unwrap();
        let kernel = object.kernel("scale").unwrap();
        assert_eq!((kernel.registers(), kernel.scalar_registers()), counts);
        assert_eq!(kernel.layout().unwrap().arguments()[0].type_name(), "int*");
        assert_eq!(object.load_errors(), []);
        assert_eq!(run(chip, &bytes), result);
        assert_eq!(run(chip, &round_trip(&bytes)), result);
    }
}

#[test]
fn every_declaration_comes_back_in_the_listing() {
    let declaration = r#".kernel "k 1"
.argument a, const restrict global float4
.argument "", local bytes(16, 16), "struct s*"
.argument s, bytes(12, 4), "struct s"
.argument i, write_only image, "image2d_t"
.argument m, sampler
.group_size 8, 4, 1
.group_items 1, 64
.attributes "vec_type_hint(int)"
.stack_size 16
.needs nonzero_addresses
.printf_format "%d \"\xff\n\x00", 4
.registers 9
.scalar_registers 20
.local_memory 100
.scratch 32
.float_mode 240
.entry scratch_descriptor, arguments, group_id_y, scratch_offset, local_id_x
.header 68, 0x5"#;
    let object = assembler("bonaire")
        .object(&format!("{declaration}\ns_endpgm"))
        .unwrap();
    let text = listing(&round_trip(&object)).replace(";! ", "");
    assert!(text.starts_with(declaration), "{text}");
}

#[test]
fn a_shader_states_its_stage_its_scratch_memory_and_that_it_discards() {
    let text = ".shader s, pixel\n.scratch 32\nALU\nx: KILLGT ____, R2.x, 0\nEND_OF_PROGRAM";
    for (chip, resources, ring) in [("rv770", 0x28850, 0x288bc), ("cayman", 0x28844, 0x28914)] {
        let object = round_trip(&assembler(chip).object(text).unwrap());
        let object = CompiledObject::parse(&object).unwrap();
        let words = object.kernels()[0]
            .register_words()
            .iter()
            .map(|it| (it.address(), it.value()));
        assert_eq!(
            Vec::from_iter(words),
            [(resources, 3), (0x2880c, 0x40), (ring, 8)]
        );
    }
}

#[test]
fn stock_objects_come_back_from_their_listings() {
    let tables = "constant int t[] = {1, 5, 7, 9}; constant char s[] = \"abcde\";
        kernel void k(global int *p) { *p = t[p[1]] + s[p[2]]; }";
    for chip in ["cypress", "cayman", "tahiti", "bonaire"] {
        round_trip(&stock::object(chip, "cl", stock::PROGRAM));
        round_trip(&stock::object(chip, "cl", tables));
    }
    for chip in ["r600", "rv770", "cypress", "cayman"] {
        round_trip(&stock::object(
            chip,
            "ir",
            include_str!("../terascale/shaders.ll"),
        ));
    }
    let module = "@count = addrspace(1) global [9 x i32] zeroinitializer
        @other = addrspace(1) global ptr addrspace(1) @count
        declare hidden void @elsewhere()
        define private void @helper() noinline { store i32 1, ptr addrspace(1) @count ret void }
        define amdgpu_kernel void @k() { call void @helper() call void @elsewhere() ret void }";
    round_trip(&stock::object("bonaire", "ir", module));
    let module = "define void @plain() { ret void }
        define amdgpu_ps float @part(float %x) { %y = fneg float %x ret float %y }
        define amdgpu_cs float @compute_part(float %x) { %y = fneg float %x ret float %y }";
    round_trip(&stock::object("bonaire", "ir", module));
}

#[test]
fn llvms_own_assembly_gives_the_object_that_llvm_mc_does() {
    let text = stock::assembly("bonaire", "cl", stock::PROGRAM);
    let contents = |object: &[u8]| test_support::contents!(CompiledObject::parse(object).unwrap());
    let theirs = llvm_mc::object_for("amdgcn-mesa-mesa3d", "bonaire", &text);
    assert_eq!(
        contents(&assembler("bonaire").object(&text).unwrap()),
        contents(&theirs)
    );

    let keys = text
        .lines()
        .filter_map(|it| Some(it.split_once(" = ")?.0.trim()));
    let is_of_later_chips = |key: &str| {
        ["wgp", "mem_ordered", "fwd", "wavefront_size"]
            .iter()
            .any(|it| key.contains(it))
    };
    let keys: std::collections::BTreeSet<_> = keys.filter(|it| !is_of_later_chips(it)).collect();
    assert!(keys.len() > 50);
    let header = |key| format!(".amd_kernel_code_t\n{key} = 1\n.end_amd_kernel_code_t\n");
    let text: String = keys.into_iter().map(header).collect();
    assert!(super::unverified("bonaire", &text) == llvm_mc::assemble("bonaire", &text));
}

#[test]
fn an_address_in_code_follows_its_function_when_code_before_that_grows() {
    let functions = ".section .text.f\n.type f, @function\nf: s_nop 1\n.type g, @function\ng: s_setpc_b64 s[0:1]";
    let text = format!(".kernel k\ns_mov_b32 s0, g@abs32@lo\ns_endpgm\n{functions}");
    let addend = |object: &[u8]| CompiledObject::parse(object).unwrap().kernels()[0].code()[4];
    let object = assembler("tahiti").object(&text).unwrap();
    let grown = listing(&object).replace("s_nop 1", "s_nop 1\ns_nop 2");
    assert_eq!(
        [
            addend(&object),
            addend(&assembler("tahiti").object(&grown).unwrap())
        ],
        [4, 8]
    );
}

#[test]
fn a_wrong_declaration_is_refused() {
    refused(
        "cypress",
        Assembler::object,
        &[
            ("§NOP END_OF_PROGRAM", "needs `.kernel NAME`"),
            ("§.registers 2\n.kernel k", "must follow"),
            (".shader s, §pixle", "did you mean `pixel`"),
            (".shader s, pixel\n§.argument a, int", "only a kernel"),
            (".kernel k\n§.scalar_registers 2", "has no"),
            (".kernel k\n.argument a, §flaot", "float"),
            (".kernel k\n.needs §luck", "unknown need"),
            (
                ".kernel k\n.registers 2\nALU\nx: §MOV R2.x, 0\nEND_OF_PROGRAM",
                "[registers]",
            ),
            (
                ".kernel k\nALU\nx: §MOV R2[AL].x, 0\nEND_OF_PROGRAM",
                "`.registers`",
            ),
            (".kernel k\nNOP END_OF_PROGRAM\n§.org 4", "already reached"),
        ],
    );
}

#[test]
fn bare_code_becomes_a_kernel_and_comes_out_again() {
    for (chip, text) in [("cayman", "END"), ("tahiti", "v_mov_b32 v7, 0\ns_endpgm")] {
        let code = assembler(chip).code(text).unwrap();
        let object = CompiledObject::parse(&assembler(chip).wrap_kernel(&code).unwrap()).unwrap();
        assert_eq!(object.to_raw(), Some(&code[..]));
    }
    let with_table = assembler("tahiti")
        .object(&format!("{SIGNATURE}{GCN}"))
        .unwrap();
    assert_eq!(CompiledObject::parse(&with_table).unwrap().to_raw(), None);
}

#[test]
fn damaged_text_is_an_error_or_an_object() {
    let mut random = fastrand::Rng::with_seed(24);
    for (chip, code) in [("cypress", TERASCALE), ("tahiti", GCN)] {
        let object = assembler(chip)
            .object(&format!("{SIGNATURE}{code}"))
            .unwrap();
        let texts = [format!("{SIGNATURE}{code}"), listing(&object)];
        let mut outcomes = [0; 2];
        for text in texts.iter().cycle().take(600) {
            let mut pieces: Vec<_> = text.split_inclusive([' ', '\n', '.', '(']).collect();
            let [from, to] = [(); 2].map(|()| random.usize(..pieces.len()));
            pieces[to] = [pieces[from], "", "4294967295", "é", "\n"][random.usize(..5)];
            let result = assembler(chip).object(&pieces.concat());
            outcomes[usize::from(result.is_ok_and(|it| {
                CompiledObject::parse(&it)
                    .unwrap()
                    .runs_on(chip.parse().unwrap())
            }))] += 1;
        }
        assert!(outcomes.iter().all(|&it| it > 50), "{outcomes:?}");
    }
}

#[cfg(feature = "_llvm")]
#[test]
fn compiled_objects_keep_their_descriptions_and_results() {
    use radeon_target::codegen::{Backend, Compiler, Emit, Options, Source};
    let source = "constant int t[] = {3, 1, 4, 1, 5, 9};
        __attribute__((noinline)) int f(int x) { return t[x]; }
        kernel void scale(global int *restrict p, int n) { p[get_global_id(0)] *= f(n); }";
    let options = Options::new().environment(&radeon_target::Environment::from_env().unwrap());
    for (chip, backend) in [
        ("cypress", Backend::Direct),
        ("cayman", Backend::Llvm),
        ("bonaire", Backend::Llvm),
    ] {
        let compiler = Compiler::new(options.clone().backend(backend));
        let compiler = compiler.worker(env!("CARGO_BIN_EXE_radeon-target-worker"), &[]);
        let (source, gpu) = (
            Source::memory("k.cl", source),
            Subtarget::new(chip, "").unwrap(),
        );
        let object = compiler
            .compile(&source, &gpu, Emit::Object)
            .unwrap()
            .into_bytes();
        assert_eq!(run(chip, &round_trip(&object)), [9, 18, 27]);
        let raw = compiler
            .compile(&source, &gpu, Emit::Raw)
            .map(|it| it.into_bytes());
        match chip {
            "bonaire" => assert!(raw.unwrap_err().to_string().contains("bare code")),
            _ => assert_eq!(
                raw.unwrap(),
                assembler(chip).code(&listing(&object)).unwrap()
            ),
        }
    }
}
