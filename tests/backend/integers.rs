//! Each operation on integers, at widths below, between and beyond those of OpenCL C.

use std::fmt::Write;

use radeon_target::emulate::{Argument, Launch};

use crate::{DEVICES, GCN, ir_for, run};

/// An integer of a width, as the host has it.
#[derive(Clone, Copy)]
struct Int {
    bits: u32,
    unsigned: u128,
    signed: i128,
}

impl Int {
    fn new(bits: u32, value: u128) -> Int {
        let (spare, top) = (128 - bits, value << (128 - bits));
        Int {
            bits,
            unsigned: top >> spare,
            signed: top.cast_signed() >> spare,
        }
    }

    fn greatest(self) -> i128 {
        i128::MAX >> (128 - self.bits)
    }

    fn count(self) -> u32 {
        (self.unsigned % u128::from(self.bits)) as u32
    }
}

/// IR that makes `%r` of `%a` and `%b`, and the same on the host. `T` is the type, `%n` is `%b` modulo
/// the width, `%d` is `%b` or else 1, and `%` begins no other name that is not the case's own.
type Operation = (&'static str, fn(Int, Int) -> u128);

#[rustfmt::skip]
const OPERATIONS: &[Operation] = &[
    ("%r = add T %a, %b", |a, b| a.unsigned.wrapping_add(b.unsigned)),
    ("%r = sub T %a, %b", |a, b| a.unsigned.wrapping_sub(b.unsigned)),
    ("%r = mul T %a, %b", |a, b| a.unsigned.wrapping_mul(b.unsigned)),
    ("%r = udiv T %a, %d", |a, b| a.unsigned / b.unsigned.max(1)),
    ("%r = urem T %a, %d", |a, b| a.unsigned % b.unsigned.max(1)),
    ("%h = ashr T %a, 1; %r = sdiv T %h, %d", |a, b| (a.signed >> 1).checked_div(b.signed).unwrap_or(a.signed >> 1) as u128),
    ("%h = ashr T %a, 1; %r = srem T %h, %d", |a, b| (a.signed >> 1).checked_rem(b.signed).unwrap_or(0) as u128),
    ("%r = udiv T %a, 7", |a, _| a.unsigned / 7),
    ("%r = urem T %a, 10", |a, _| a.unsigned % 10),
    ("%r = sdiv T %a, -3", |a, _| (a.signed / -3) as u128),
    ("%r = srem T %a, 8", |a, _| (a.signed % 8) as u128),
    ("%x = xor T %a, %n; %m = and T %x, %b; %r = xor T %n, %m", |a, b| a.unsigned & b.unsigned | u128::from(b.count()) & !b.unsigned),
    ("%r = shl T %a, %n", |a, b| a.unsigned << b.count()),
    ("%r = lshr T %a, %n", |a, b| a.unsigned >> b.count()),
    ("%r = ashr T %a, %n", |a, b| (a.signed >> b.count()) as u128),
    ("%c = icmp sle T %a, %b; %r = sext i1 %c to T", |a, b| -i128::from(a.signed <= b.signed) as u128),
    ("%c = icmp ugt T %a, %b; %r = zext i1 %c to T", |a, b| (a.unsigned > b.unsigned).into()),
    ("%r = call T @llvm.smin.T(T %a, T %b)", |a, b| a.signed.min(b.signed) as u128),
    ("%r = call T @llvm.umax.T(T %a, T %b)", |a, b| a.unsigned.max(b.unsigned)),
    ("%r = call T @llvm.abs.T(T %a, i1 0)", |a, _| a.signed.unsigned_abs()),
    ("%r = call T @llvm.ctpop.T(T %a)", |a, _| a.unsigned.count_ones().into()),
    ("%r = call T @llvm.ctlz.T(T %a, i1 0)", |a, _| (a.unsigned.leading_zeros() + a.bits - 128).into()),
    ("%r = call T @llvm.cttz.T(T %a, i1 0)", |a, _| a.unsigned.trailing_zeros().min(a.bits).into()),
    ("%r = call T @llvm.bitreverse.T(T %a)", |a, _| a.unsigned.reverse_bits() >> (128 - a.bits)),
    ("%r = call T @llvm.fshl.T(T %a, T %b, T %b)", |a, b| a.unsigned << b.count() | b.unsigned.unbounded_shr(a.bits - b.count())),
    ("%r = call T @llvm.fshr.T(T %a, T %b, T %b)", |a, b| b.unsigned >> b.count() | a.unsigned.unbounded_shl(a.bits - b.count())),
    ("%r = call T @llvm.usub.sat.T(T %a, T %b)", |a, b| a.unsigned.saturating_sub(b.unsigned)),
    ("%r = call T @llvm.uadd.sat.T(T %a, T %b)", |a, b| a.unsigned.saturating_add(b.unsigned).min(u128::MAX >> (128 - a.bits))),
    ("%r = call T @llvm.sadd.sat.T(T %a, T %b)", |a, b| a.signed.saturating_add(b.signed).clamp(!a.greatest(), a.greatest()) as u128),
    ("%r = call T @llvm.ssub.sat.T(T %a, T %b)", |a, b| a.signed.saturating_sub(b.signed).clamp(!a.greatest(), a.greatest()) as u128),
    ("%p = call {T, i1} @llvm.smul.with.overflow.T(T %a, T %b); %o = extractvalue {T, i1} %p, 1; %r = zext i1 %o to T",
     |a, b| a.signed.checked_mul(b.signed).is_none_or(|it| Int::new(a.bits, it as u128).signed != it).into()),
    ("%f = sitofp T %a to float; %h = fmul float %f, 0.25; %r = fptosi float %h to T", |a, _| (a.signed as f32 * 0.25) as i128 as u128),
];

fn kernel(index: usize, bits: u32, body: &str) -> String {
    let text = format!(
        "define amdgpu_kernel void @k{index}(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
         %id = call i32 @llvm.r600.read.tidig.x()
         %pa = getelementptr [2 x i128], ptr addrspace(1) %in, i32 %id, i32 0
         %pb = getelementptr [2 x i128], ptr addrspace(1) %in, i32 %id, i32 1
         %a = load T, ptr addrspace(1) %pa, align 16
         %b = load T, ptr addrspace(1) %pb, align 16
         %n = urem T %b, {bits}
         %d = call T @llvm.umax.T(T %b, T 1)
         {}
         %to = getelementptr i128, ptr addrspace(1) %out, i32 %id
         store T %r, ptr addrspace(1) %to, align 16
         ret void\n}}\n",
        body.replace(';', "\n")
    );
    text.replace('T', &format!("i{bits}"))
}

fn check(bits: u32, device: &str) {
    let mut random = fastrand::Rng::with_seed(bits.into());
    let edges = [0, 1, u128::MAX, 1 << (bits - 1), (1 << (bits - 1)) - 1];
    let mut any = || {
        let value = random.u128(..) >> (128 - bits) >> random.u32(..bits);
        if random.bool() { value } else { !value }
    };
    let mut pairs = Vec::from_iter(edges.iter().flat_map(|&a| edges.map(|b| [a, b])));
    pairs.resize_with(64, || [any(), any()]);
    let pairs: Vec<_> = (pairs.iter().map(|pair| pair.map(|it| Int::new(bits, it)))).collect();
    let input = pairs
        .iter()
        .flatten()
        .flat_map(|it| it.unsigned.to_le_bytes());
    let input = Argument::bytes(input.collect());

    let (mut text, mut launches) = (String::new(), Vec::new());
    for (index, (body, _)) in OPERATIONS.iter().enumerate() {
        write!(text, "{}", kernel(index, bits, body)).unwrap();
        let launch = Launch::new(&[64])
            .group_size(&[64])
            .kernel(format!("k{index}"));
        launches.push((launch.argument(Argument::bytes(vec![0; 16 * 64]))).argument(input.clone()));
    }
    for ((body, on_host), output) in
        OPERATIONS
            .iter()
            .zip(run(&ir_for(device, &text), device, launches))
    {
        for (&[a, b], &bytes) in pairs.iter().zip(output.bytes(0).unwrap().as_chunks().0) {
            assert_eq!(
                u128::from_le_bytes(bytes),
                Int::new(bits, on_host(a, b)).unsigned,
                "i{bits} on {device}: {body} of {} and {}",
                a.signed,
                b.signed
            );
        }
    }
}

#[test]
fn each_operation_gives_the_hosts_result() {
    let widths = [5, 16, 24, 32, 33, 64, 96, 128];
    (widths.into_iter().zip(DEVICES.iter().cycle())).for_each(|(bits, device)| check(bits, device));
    (widths.into_iter().zip(GCN.iter().cycle())).for_each(|(bits, device)| check(bits, device));
}
