//! Instructions that only the direct back end emits, compared with those that Mesa's compiler gives a
//! similar OpenGL shader. Both are listed by our disassembler, without the numbers of their registers.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use radeon_target::Chip;
use regex_lite::Regex;

use crate::rig::{compile_c, drm_shim};
use crate::{binary, cl, command, listing, options};

static COMPILER: LazyLock<PathBuf> =
    LazyLock::new(|| compile_c("tests/mesa/shader.c", &["-lEGL", "-lOpenGL"]));

/// Lets a body be written once, in OpenCL C.
const GLSL: &str = "#version 430
    layout(local_size_x = 64) in;
    layout(std430, binding = 0) buffer Words { uint p[]; };
    layout(std430, binding = 1) buffer Doubles { double d[]; };
    shared uint l[64];
    #define id gl_LocalInvocationID.x
    #define AT(element) element
    #define atomic_add atomicAdd
    #define atomic_cmpxchg atomicCompSwap
    #define atomic_xchg atomicExchange
    #define as_float uintBitsToFloat
    #define as_uint floatBitsToUint
    #define native_sqrt sqrt
    #define __builtin_bitreverse32 bitfieldReverse
    #define barrier(flags) memoryBarrierBuffer(); barrier()
    #define DOUBLE(digits) digits##lf
    void main()";

const OPENCL: &str = "
    #define id get_local_id(0)
    #define AT(element) &element
    #define DOUBLE(digits) digits
    kernel void k(global uint *p, global double *d, local uint *l)";

/// The listing of Mesa's code, and its entries of stack.
fn mesas(device: &str, body: &str) -> (String, u32) {
    let chip: Chip = device.parse().unwrap();
    let output = Command::new(&*COMPILER)
        .arg(format!("{GLSL} {{ {body} }}"))
        .env("LD_PRELOAD", drm_shim())
        .env("MESA_LOADER_DRIVER_OVERRIDE", "r600")
        .env("MESA_SHADER_CACHE_DISABLE", "true")
        .env("RADEON_GPU_ID", format!("{:#x}", chip.pci_ids()[0]))
        .env("R600_DEBUG", "cs")
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stderr);
    let dump =
        Regex::new(r"(?s)bytecode (\d+) dw -- \d+ gprs -- (\d+) nstack(.*?)\n-{20}").unwrap();
    let dump = (dump.captures(&printed)).unwrap_or_else(|| panic!("{body}: {printed}"));
    let mut code = vec![0u32; dump[1].parse().unwrap()];
    let lines = Regex::new(r"(?m)^ ?(\d{4,})((?: [0-9A-F]{8})+)").unwrap();
    for line in lines.captures_iter(&dump[3]) {
        let words = line[2]
            .split_whitespace()
            .map(|it| u32::from_str_radix(it, 16).unwrap());
        let places = &mut code[line[1].parse().unwrap()..];
        places
            .iter_mut()
            .zip(words)
            .for_each(|(place, word)| *place = word);
    }
    let directory = tempfile::tempdir().unwrap();
    let bytes = Vec::from_iter(code.into_iter().flat_map(u32::to_le_bytes));
    std::fs::write(directory.path().join("code"), bytes).unwrap();
    let (text, _) = command(
        directory.path(),
        &format!("disassemble --raw code -d {device}"),
        0,
    );
    (String::from_utf8(text).unwrap(), dump[2].parse().unwrap())
}

/// What `pattern` captures of each line, with `R` for any place from which a value is read.
fn forms(listing: &str, pattern: &str) -> Vec<String> {
    let place = Regex::new(r"\b(R\d+|PV|KC\d\[\d+\])\.[xyzw]\b|\bPS\b|\bR\d+").unwrap();
    let pattern = Regex::new(pattern).unwrap();
    let of_line = |line: &str| {
        let found = pattern.captures(line.split(';').next()?.trim())?;
        let parts = Vec::from_iter(found.iter().skip(1).flatten().map(|it| it.as_str()));
        Some(place.replace_all(&parts.join(" "), "R").into_owned())
    };
    listing.lines().filter_map(of_line).collect()
}

/// Mesa's forms must be among ours, in a row.
#[track_caller]
fn assert_alike(devices: &[&str], body: &str, pattern: &str) {
    for device in devices {
        let ours = listing(&cl(&format!("{OPENCL} {{ {body} }}")), device, options());
        let [theirs, ours] = [mesas(device, body).0, ours].map(|it| forms(&it, pattern));
        assert!(
            !theirs.is_empty() && ours.windows(theirs.len()).any(|it| it == theirs),
            "{body} on {device}: Mesa has {theirs:#?}, and we have {ours:#?}"
        );
    }
}

const BOTH: &[&str] = &["cypress", "cayman"];

#[test]
fn a_local_swap_has_its_comparand_second() {
    let body = "p[id] = atomic_cmpxchg(AT(l[id]), 111111u, 222222u);";
    assert_alike(BOTH, body, r"(LDS_CMP\S*) .*?(0x\w+, 0x\w+)");
}

#[test]
fn a_global_atomic_is_awaited_before_its_result_is_fetched() {
    for atomic in [
        "add(AT(p[id]), 7u)",
        "xchg(AT(p[id]), 7u)",
        "cmpxchg(AT(p[id]), 5u, 7u)",
    ] {
        let pattern =
            r"^(MEM_RAT \w+_RTN .*|WAIT_ACK.*)|^(FETCH) .*(FORMAT\(FMT_32\) NUM_FORMAT\(INT\))";
        assert_alike(BOTH, &format!("p[id + 64u] = atomic_{atomic};"), pattern);
    }
}

#[test]
fn the_return_buffer_is_numbered_by_the_waves_place() {
    let body = "p[id + 64u] = atomic_add(AT(p[id]), 5u);";
    for pattern in [
        r"(MBCNT_32LO\w+)",
        r"(MBCNT_32HI\w+)",
        r"(MULADD_UINT24) .*(SE_ID, 0x100, HW_WAVE_ID)",
    ] {
        assert_alike(BOTH, body, pattern);
    }
}

#[test]
fn a_global_swap_has_its_operands_in_mesas_channels() {
    let body = "p[id + 64u] = atomic_cmpxchg(AT(p[id]), 111111u, 222222u);";
    for literal in [111_111, 222_222] {
        assert_alike(BOTH, body, &format!(r"MOV R\d+\.(.), {literal:#x}"));
    }
}

#[test]
fn a_write_is_awaited_before_it_is_read_back() {
    let body = "p[id] = 5u; barrier(CLK_GLOBAL_MEM_FENCE); p[id + 64u] = p[id ^ 1u];";
    assert_alike(BOTH, body, r"^(MEM_RAT).*(TYPE\S+ MARK)|^(WAIT_ACK.*|TC)");
}

/// Mesa does doubles in software on cypress.
#[test]
fn doubles_have_their_words_in_mesas_slots() {
    for value in [
        "d[id] + DOUBLE(1.1)",
        "d[id] * DOUBLE(1.1)",
        "fma(d[id], d[id + 1u], DOUBLE(1.1))",
    ] {
        assert_alike(
            &["cayman"],
            &format!("d[id] = {value};"),
            r"(\w+_64) [^,]*, (R\S+|PV\S+|0x\w+)(, (?:R\S+|PV\S+|0x\w+))+",
        );
    }
}

#[test]
fn single_instructions_are_mesas() {
    for (value, pattern) in [
        ("__builtin_bitreverse32(p[id])", r"(BFREV\w+)"),
        ("as_uint(native_sqrt(as_float(p[id])))", r"(SQRT\w+)"),
        // Our scale differs from Mesa's in its last digit, for a wider margin.
        (
            "p[id] / p[id + 1u]",
            r"(UINT_TO_FLT|RECIP\w+|FLT_TO_UINT)|(MUL_IEEE) .*(0x4f7ffff)",
        ),
    ] {
        assert_alike(&["cypress"], &format!("p[id] = {value};"), pattern);
    }
}

#[test]
fn the_stack_is_no_smaller_than_mesas() {
    let mut body = String::from("l[id] = l[id] * 3u + 1u;");
    for depth in 0..5 {
        body = format!(
            "l[id] += {depth}u; while (l[(id + {depth}u) & 63u] > 9u) {{ if (l[{depth}] < id) {{ {body} }} l[id] ^= 5u; }}"
        );
        for device in ["cedar", "cypress", "cayman"]
            .into_iter()
            .filter(|_| depth % 2 == 0)
        {
            let object = binary(&cl(&format!("{OPENCL} {{ {body} }}")), device, options());
            let (ours, theirs) = (object.kernels()[0].stack_entries(), mesas(device, &body).1);
            assert!(
                ours >= Some(theirs),
                "{ours:?} and {theirs} on {device}: {body}"
            );
        }
    }
}
