use std::fmt::Write as _;
use std::io::Write as _;
use std::process::{Command, Stdio};

use super::fix_up_object;
use super::trace::{Semantics, trace};
use crate::isa::finding::StatedResources;
use crate::isa::set::InstructionSet;
use crate::object::CompiledObject;

/// Replaces libclc, so that only the back end is tested.
const PRELUDE: &str = "#define get_global_id(n) __builtin_r600_read_tidig_x()\n";

fn stock_clang(processor: &str, source: &str) -> CompiledObject {
    let spawn = |clang| {
        let mut clang = Command::new(clang);
        clang.args([
            "-target",
            "r600--",
            "-O2",
            "-cl-no-stdinc",
            "-Duint=unsigned",
            "-w",
        ]);
        clang.args([
            &format!("-mcpu={processor}"),
            "-x",
            "cl",
            "-c",
            "-",
            "-o",
            "-",
        ]);
        clang
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .ok()
    };
    let clang = ["clang-22", "clang-19"].into_iter().find_map(spawn);
    let mut clang = clang.expect("clang is missing: scripts/test installs it");
    write!(clang.stdin.take().unwrap(), "{PRELUDE}{source}").unwrap();
    CompiledObject::parse(&clang.wait_with_output().unwrap().stdout).expect(source)
}

fn fix_up(object: &CompiledObject) -> Option<CompiledObject> {
    let bytes = fix_up_object(object, |_| 0)?;
    Some(CompiledObject::parse(&bytes).unwrap())
}

fn broken_rules(object: &CompiledObject) -> Vec<&'static str> {
    let set = InstructionSet::from(object.chip());
    let findings = object.kernels().iter().flat_map(|kernel| {
        let stated = StatedResources::default().with_registers(kernel.registers());
        set.verify(kernel.code(), &stated)
    });
    findings.map(|finding| finding.rule()).collect()
}

/// Whether `code` computes on the chip what LLVM intended by `intended`, for several array indices.
fn computes(code: &CompiledObject, intended: &CompiledObject) -> bool {
    assert_eq!(code.kernels().len(), intended.kernels().len());
    code.kernels()
        .iter()
        .zip(intended.kernels())
        .all(|(new, old)| {
            assert_eq!((new.name(), new.entry_offset() % 256), (old.name(), 0));
            (2..10).all(|index| {
                trace(code, new, Semantics::Executed, index)
                    == trace(intended, old, Semantics::Intended, index)
            })
        })
}

/// Checks that an object breaks `rule`, and that after the fix-ups it is valid and equivalent.
fn assert_fixed(object: &CompiledObject, rule: &str) {
    assert!(broken_rules(object).contains(&rule));
    assert!(!computes(object, object));
    let fixed = fix_up(object).unwrap();
    assert_eq!(broken_rules(&fixed), [""; 0]);
    assert!(computes(&fixed, object));
    assert_eq!(fix_up(&fixed), None);
}

fn listing(object: &CompiledObject, kernel: &str) -> String {
    let (mut text, set) = (String::new(), InstructionSet::from(object.chip()));
    let code = object.kernel(kernel).unwrap().code();
    set.disassemble(code, |line| writeln!(text, "{line}"))
        .unwrap();
    text
}

#[test]
fn an_overfull_clause_is_cut() {
    let source = include_str!("../../../../../../tests/isa/terascale/clause-overflow.cl");
    assert_fixed(&stock_clang("cayman", source), "clause-length");
    assert_eq!(fix_up(&stock_clang("cypress", source)), None);
}

#[test]
fn a_read_is_separated_from_an_indexed_write() {
    let source = include_str!("../../../../../../tests/isa/terascale/indexed-write.cl");
    for processor in ["cypress", "cayman"] {
        assert_fixed(&stock_clang(processor, source), "indexed-write");
    }
}

#[test]
fn atomics_get_the_opcodes_and_channels_that_mesa_uses() {
    let operations = [
        ("fetch_and_add", "ADD"),
        ("fetch_and_sub", "SUB"),
        ("fetch_and_and", "AND"),
        ("fetch_and_or", "OR"),
        ("fetch_and_xor", "XOR"),
        ("fetch_and_min", "MIN_INT"),
        ("fetch_and_umax", "MAX_UINT"),
        ("lock_test_and_set", "STORE_TYPED"),
    ];
    let mut source = "kernel void swap(global int *p, int old, int new) {
        if (old > 3) __sync_val_compare_and_swap(p, old, new);
    }\n"
    .to_owned();
    for (builtin, name) in operations {
        let element = if builtin.contains("umax") {
            "uint"
        } else {
            "int"
        };
        writeln!(
            source,
            "kernel void {name}(global {element} *p, int v) {{ __sync_{builtin}(p, v); }}"
        )
        .unwrap();
    }
    for (processor, copies) in [("cypress", false), ("cayman", true)] {
        let object = stock_clang(processor, &source);
        let fixed = fix_up(&object).unwrap();
        assert!(broken_rules(&fixed).is_empty() && computes(&fixed, &object));
        for (_, name) in operations {
            assert!(listing(&object, name).contains("_RTN RAT0"));
            assert!(listing(&fixed, name).contains(&format!("MEM_RAT {name} RAT0")));
        }
        assert!(listing(&fixed, "STORE_TYPED").contains(".x___, R"));
        let swap = listing(&fixed, "swap");
        let (before, after) = swap.split_once("MEM_RAT CMPXCHG_INT RAT0, ").unwrap();
        let register = after.split_once('.').unwrap().0;
        let runs_one = before
            .lines()
            .next_back()
            .unwrap()
            .ends_with("COUNT(1) BARRIER");
        let copy = format!("MOV {register}.z, {register}.w\n");
        assert_eq!(runs_one && after.contains(&copy), copies, "{swap}");
    }
}

#[test]
fn a_kernel_that_ends_in_a_clause_gets_its_end() {
    let source = |last: &str| {
        format!(
            "kernel void k(global uint *o, volatile local uint *shared) {{
                uint i = get_global_id(0), t = o[i];
                if (t > 5) o[t] = i;
                _Pragma(\"unroll\") for (uint j = 0; j < 40; j++) t = (t ^ i) * 16777619u;
                shared[i] = t;
                {last}
            }}"
        )
    };
    for processor in ["cypress", "cayman"] {
        let unfinished = stock_clang(processor, &source(""));
        assert!(!broken_rules(&unfinished).is_empty());
        let fixed = fix_up(&unfinished).unwrap();
        assert_eq!(broken_rules(&fixed), [""; 0]);
        // With one more store LLVM finishes the kernel, which does the same until then.
        let finished = stock_clang(processor, &source("o[0] = 0;"));
        let expected = trace(&finished, &finished.kernels()[0], Semantics::Intended, 2);
        let done = trace(&fixed, &fixed.kernels()[0], Semantics::Executed, 2);
        assert_eq!(done, expected[..expected.len() - 1]);
    }
}

/// A kernel of multiplications, reads of a table and uses of an array, some of them in branches.
fn random_kernel(random: &mut fastrand::Rng, name: usize) -> String {
    let mut body = String::new();
    for _ in 0..random.usize(4..24) {
        let [x, y, z] = [(); 3].map(|()| random.choice(["p", "q", "r", "s"]).unwrap());
        let (element, constant) = (random.u8(0..8), random.u32(..) | 1);
        body += &match random.u8(0..8) {
            0 => format!(
                "_Pragma(\"unroll\") for (int j = 0; j < 30; j++) {x} = ({x} ^ i) * {constant}u;"
            ),
            1 => format!("{x} += table[{y} & 7];"),
            2 => format!("a[{element}] = {z}; a[{x} & 31] = {y}; {z} = a[{element}];"),
            3 => format!("a[{x} & 31] = {y}; {x} = a[{element}] + {z};"),
            4 => format!("{x} = a[{y} & 31] ^ {constant}u;"),
            5 => format!("if ({x} > {y}) {{ o[{z}] = {x}; a[{y} & 31] = {z}; }}"),
            _ => format!("{x} += {y} ^ {z}; {y} -= {z} >> {element};"),
        };
    }
    format!(
        "kernel void k{name}(global uint *o, global const uint *in) {{
            uint i = get_global_id(0), a[40], p = in[i], q = in[i + 1], r = in[i + 2], s = in[i + 3];
            _Pragma(\"nounroll\") for (uint j = 0; j < 40; j++) a[j] = in[j];
            {body}
            o[i] = p ^ q ^ r ^ s;
        }}\n"
    )
}

#[test]
fn random_kernels_keep_their_meaning_and_their_tables() {
    let mut random = fastrand::Rng::with_seed(12);
    // The address of a static table is in the code; another's is in its symbol.
    for (processor, linkage) in [("cypress", "static"), ("cayman", "static"), ("cayman", "")] {
        let mut source =
            format!("{linkage} constant uint table[8] = {{3, 1, 4, 1, 5, 9, 2, 6}};\n");
        source.extend((0..8).map(|name| random_kernel(&mut random, name)));
        let object = stock_clang(processor, &source);
        assert!(!object.sections()[0].relocations().is_empty());
        assert_fixed(&object, "indexed-write");
    }
}
