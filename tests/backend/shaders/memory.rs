//! Uniforms, private arrays, constant tables and scratch memory.

use radeon_target::codegen::{Backend, Cause, Emit, Options};
use test_support::assert_has;

use super::{CHIPS, assert_computes, compile, compile_with, listing, pixel_shader, results, row};
use crate::{compiler_with, ir, subtarget};

/// Fills an array with its indices times `%c`, stores `%d` at `%a`, and reads at `%b`.
fn with_array(length: u32) -> String {
    pixel_shader("", &format!(
        "%array = alloca [{length} x i32], addrspace(5); br label %fill
        fill:
        %i = phi i32 [ 0, %entry ], [ %next, %fill ]; %next = add i32 %i, 1; %v = mul i32 %i, %c
        %p = getelementptr i32, ptr addrspace(5) %array, i32 %i; store i32 %v, ptr addrspace(5) %p
        %more = icmp ult i32 %next, {length}; br i1 %more, label %fill, label %use
        use:
        %to = getelementptr i32, ptr addrspace(5) %array, i32 %a; store i32 %d, ptr addrspace(5) %to
        %from = getelementptr i32, ptr addrspace(5) %array, i32 %b; %r = load i32, ptr addrspace(5) %from"
    ))
}

#[test]
fn private_arrays_live_in_registers_and_then_in_scratch_memory() {
    for (length, needs_scratch) in [(20, false), (460, false), (600, true)] {
        let (text, last) = (with_array(length), length - 1);
        let inputs = [
            [0, 0, 3, 77],
            [last, last, 5, 78],
            [1, last, 7, 79],
            [last, 2, 9, 80],
        ];
        assert_computes(
            &text,
            &inputs,
            |[a, b, c, d]| if a == b { d } else { b * c },
        );
        for device in CHIPS {
            let output = compiler_with(Options::new())
                .compile(&ir(&text), &subtarget(device), Emit::Object)
                .unwrap();
            let is_warned = output
                .diagnostics()
                .iter()
                .any(|it| it.message().contains("scratch ring"));
            let scratch = output.describe().unwrap().kernels()[0].scratch();
            assert_eq!(
                (scratch >= 4 * length, is_warned),
                (needs_scratch, needs_scratch),
                "{device}"
            );
        }
    }
}

#[test]
fn values_past_a_cap_on_registers_are_spilled() {
    let mut body = "%v0 = add i32 %a, 0; %s0 = add i32 %b, 0\n".to_owned();
    // The second chain reads the first backwards, so all of the first is live at once.
    for n in 1..=60 {
        body += &format!(
            "%m{n} = mul i32 %v{}, %c; %v{n} = xor i32 %m{n}, {n}\n",
            n - 1
        );
    }
    for n in 1..=60 {
        body += &format!(
            "%t{n} = mul i32 %s{}, %v{}; %s{n} = xor i32 %t{n}, %d\n",
            n - 1,
            61 - n
        );
    }
    let text = pixel_shader("", &(body + "%r = xor i32 %s60, %v1"));
    let inputs = [[1u32, 2, 3, 4], [77, 1 << 31 | 1, 0x9e37_79b1, 12_345]];
    let expected = inputs.map(|[a, b, c, d]| {
        let chain = Vec::from_iter((1..=60).scan(a, |v, n| {
            *v = v.wrapping_mul(c) ^ n;
            Some(*v)
        }));
        chain.iter().rfold(b, |s, v| s.wrapping_mul(*v) ^ d) ^ chain[0]
    });
    for device in CHIPS {
        let object = compile_with(Options::new().max_registers(8), &text, device).unwrap();
        assert!(object.kernels()[0].registers() <= 8 && object.kernels()[0].scratch() > 0);
        assert_eq!(
            results(&object, device, &row(&inputs)),
            expected,
            "{device}"
        );
    }
}

#[test]
fn a_pointer_may_lead_to_either_of_two_tables() {
    let tables = "@short = internal addrspace(4) constant [3 x i16] [i16 1, i16 2, i16 3]
        @long = internal addrspace(4) constant [5 x i16] [i16 10, i16 20, i16 30, i16 40, i16 50]";
    let body = "%is_short = icmp eq i32 %a, 0; %table = select i1 %is_short, ptr addrspace(4) @short, ptr addrspace(4) @long
        %p = getelementptr i16, ptr addrspace(4) %table, i32 %b; %v = load i16, ptr addrspace(4) %p; %r = zext i16 %v to i32";
    let inputs = Vec::from_iter(
        (0..3)
            .map(|it| [0, it, 0, 0])
            .chain((0..5).map(|it| [1, it, 0, 0])),
    );
    assert_computes(&pixel_shader(tables, body), &inputs, |[a, b, ..]| {
        (b + 1) * (1 + 9 * a)
    });
}

/// The optimiser would rather choose between the addresses, and then the driver would have to bind the
/// buffer for fetches.
#[test]
fn a_choice_between_uniforms_needs_no_fetch() {
    let body = "%is_first = icmp eq i32 %a, 0; br i1 %is_first, label %first, label %second
        first:
        %u = load i32, ptr addrspace(9) inttoptr (i32 16 to ptr addrspace(9)); br label %join
        second:
        %at = getelementptr i32, ptr addrspace(9) null, i32 601; %v = load i32, ptr addrspace(9) %at; br label %join
        join:
        %r = phi i32 [ %u, %first ], [ %v, %second ]";
    let pixels = row(&[[0; 4], [1; 4]]).constants(1, &Vec::from_iter(0..604u32));
    for device in CHIPS {
        let object = compile(&pixel_shader("", body), device);
        assert!(!listing(&object).contains("FETCH"));
        assert_eq!(results(&object, device, &pixels), [4, 601]);
    }
}

#[test]
fn any_byte_of_a_constant_buffer_can_be_read() {
    let body = "%p = getelementptr i8, ptr addrspace(23) null, i32 %a; %r = load i32, ptr addrspace(23) %p, align 1";
    let bytes = Vec::from_iter(100..164u8);
    let pixels = row(&Vec::from_iter((0..32).map(|it| [it; 4]))).constants(15, &bytes);
    let expected = Vec::from_iter(
        bytes
            .windows(4)
            .take(32)
            .map(|it| u32::from_le_bytes(it.try_into().unwrap())),
    );
    for device in CHIPS {
        assert_eq!(
            results(&compile(&pixel_shader("", body), device), device, &pixels),
            expected
        );
    }
}

/// More than one clause of R600 holds, and more than the low bits of R700's count.
#[test]
fn many_fetches_are_split_into_clauses() {
    let mut body = "%s0 = add i32 %b, 0\n".to_owned();
    for n in 1..=16 {
        let pointer = format!("ptr addrspace({})", 7 + n);
        body += &format!("%p{n} = getelementptr <4 x i32>, {pointer} null, i32 %a; %v{n} = load i32, {pointer} %p{n}, align 16
            %s{n} = add i32 %s{}, %v{n}\n", n - 1);
    }
    let text = pixel_shader("", &(body + "%r = add i32 %s16, 0"));
    let pixels = (0..16).fold(row(&[[0; 4], [1, 5, 0, 0]]), |all, n| {
        all.constants(n, &[1 << n, 0, 0, 0, n, 0, 0, 0])
    });
    for device in CHIPS {
        assert_eq!(
            results(&compile(&text, device), device, &pixels),
            [0xffff, 125]
        );
    }
}

#[test]
fn what_needs_a_buffer_goes_to_llvms_back_end_where_that_has_a_way() {
    let global = pixel_shader(
        "",
        "%p = inttoptr i32 %a to ptr addrspace(1); %r = load i32, ptr addrspace(1) %p",
    );
    let table = pixel_shader(
        &format!(
            "@t = internal addrspace(4) constant [65540 x i8] c\"{}\"",
            "abcde".repeat(13_108)
        ),
        "%p = getelementptr i32, ptr addrspace(4) @t, i32 %a; %r = load i32, ptr addrspace(4) %p",
    );
    for (text, cause, words) in [
        (
            global,
            Cause::MemoryOps,
            ["global memory", "read a constant buffer"],
        ),
        (
            table,
            Cause::Unsupported,
            ["65540 bytes", "in a constant buffer"],
        ),
    ] {
        let of_llvm =
            compile_with(Options::new().backend(Backend::Llvm), &text, "cypress").unwrap();
        assert!(compile(&text, "cypress").elf() == of_llvm.elf());
        let error = compile_with(Options::new(), &text, "rv770").unwrap_err();
        assert!(error.causes().eq([cause]), "{error}");
        assert_has(&error.to_string(), &words);
    }
}
