//! The operations of generated shaders: the IR of each, and what the host makes of it.

use test_support::host_float::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Float,
    Int,
    Long,
    Bool,
}

impl Type {
    pub fn name(self) -> &'static str {
        ["float", "i32", "i64", "i1"][self as usize]
    }
}

/// The bits of a value; `None` if the chip need not agree with the host.
pub type Bits = Option<u64>;

pub struct Operation {
    pub inputs: &'static [Type],
    pub result: Type,
    /// Instructions with `;` between them. `$0` and so on are the inputs, and `$r` the result.
    pub ir: &'static str,
    pub host: fn(&[u64]) -> Bits,
}

pub fn real(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

/// The chips flush subnormals where LLVM's constant folder does not, and a NaN's bits are unspecified.
pub fn float(x: f32) -> Bits {
    (x.is_normal() || x == 0.0).then_some(x.to_bits().into())
}

fn int(x: u32) -> Bits {
    Some(x.into())
}

fn flag(holds: bool) -> Bits {
    Some(holds.into())
}

fn word(bits: u64) -> u32 {
    bits as u32
}

fn signed(bits: u64) -> i32 {
    bits as i32
}

/// A maximum or minimum may take either of two zeros.
fn unless_tied(it: &[u64], chosen: f32) -> Bits {
    float(chosen).filter(|_| it[0] == it[1] || real(it[0]) != real(it[1]))
}

fn to_half(x: f32) -> u64 {
    Format::Half.nearest(x.into())
}

macro_rules! operations {
    ($(($($input:ident)*) $result:ident, $ir:literal, $host:expr;)*) => {
        &[$(Operation { inputs: &[$(Type::$input),*], result: Type::$result, ir: $ir, host: $host }),*]
    };
}

/// What most shaders are made of, and LLVM's back end has too.
#[rustfmt::skip]
pub const PLAIN: &[Operation] = operations! {
    (Float Float) Float, "$r = fadd float $0, $1", |it| float(real(it[0]) + real(it[1]));
    (Float Float) Float, "$r = fsub float $0, $1", |it| float(real(it[0]) - real(it[1]));
    (Float Float) Float, "$r = fmul float $0, $1", |it| float(real(it[0]) * real(it[1]));
    (Float Float Float) Float, "$r.a = fmul float $0, $1; $r = fadd float $r.a, $2", |it| float(real(float(real(it[0]) * real(it[1]))?) + real(it[2]));
    (Float Float Float) Float, "$r.a = fmul float $0, $1; $r = fsub float $2, $r.a", |it| float(real(it[2]) - real(float(real(it[0]) * real(it[1]))?));
    (Float) Float, "$r = fneg float $0", |it| float(-real(it[0]));
    (Float) Float, "$r = call float @llvm.fabs.f32(float $0)", |it| float(real(it[0]).abs());
    (Float) Float, "$r = call float @llvm.floor.f32(float $0)", |it| float(real(it[0]).floor());
    (Float) Float, "$r = call float @llvm.ceil.f32(float $0)", |it| float(real(it[0]).ceil());
    (Float) Float, "$r = call float @llvm.rint.f32(float $0)", |it| float(real(it[0]).round_ties_even());
    (Float Float) Float, "$r = call float @llvm.maxnum.f32(float $0, float $1)", |it| unless_tied(it, real(it[0]).max(real(it[1])));
    (Float Float) Float, "$r = call float @llvm.minnum.f32(float $0, float $1)", |it| unless_tied(it, real(it[0]).min(real(it[1])));
    (Bool Float Float) Float, "$r = select i1 $0, float $1, float $2", |it| Some(it[2 - it[0] as usize]);
    (Int) Float, "$r.a = ashr i32 $0, 22; $r = sitofp i32 $r.a to float", |it| float((signed(it[0]) >> 22) as f32);
    (Int) Float, "$r.a = and i32 $0, 255; $r = uitofp i32 $r.a to float", |it| float((it[0] & 255) as f32);
    (Int Int) Int, "$r = add i32 $0, $1", |it| int(word(it[0] + it[1]));
    (Int Int) Int, "$r = sub i32 $0, $1", |it| int(word(it[0]).wrapping_sub(word(it[1])));
    (Int Int) Int, "$r = mul i32 $0, $1", |it| int(word(it[0] * it[1]));
    (Int Int) Int, "$r = and i32 $0, $1", |it| Some(it[0] & it[1]);
    (Int Int) Int, "$r = or i32 $0, $1", |it| Some(it[0] | it[1]);
    (Int Int) Int, "$r = xor i32 $0, $1", |it| Some(it[0] ^ it[1]);
    (Int Int) Int, "$r.a = and i32 $1, 31; $r = shl i32 $0, $r.a", |it| int(word(it[0]) << (it[1] & 31));
    (Int Int) Int, "$r.a = and i32 $1, 31; $r = lshr i32 $0, $r.a", |it| Some(it[0] >> (it[1] & 31));
    (Int Int) Int, "$r.a = and i32 $1, 31; $r = ashr i32 $0, $r.a", |it| int((signed(it[0]) >> (it[1] & 31)) as u32);
    (Int Int) Int, "$r = call i32 @llvm.smin.i32(i32 $0, i32 $1)", |it| int(signed(it[0]).min(signed(it[1])) as u32);
    (Int Int) Int, "$r = call i32 @llvm.umax.i32(i32 $0, i32 $1)", |it| Some(it[0].max(it[1]));
    (Bool Int Int) Int, "$r = select i1 $0, i32 $1, i32 $2", |it| Some(it[2 - it[0] as usize]);
    (Bool) Int, "$r = zext i1 $0 to i32", |it| Some(it[0]);
    (Float) Int, "$r = bitcast float $0 to i32", |it| Some(it[0]);
    (Float) Int, "$r.a = call float @llvm.minnum.f32(float $0, float 1.0e9); $r.b = call float @llvm.maxnum.f32(float $r.a, float -1.0e9); $r = fptosi float $r.b to i32", |it| int(real(it[0]).clamp(-1e9, 1e9) as i32 as u32);
    (Float Float) Bool, "$r = fcmp olt float $0, $1", |it| flag(real(it[0]) < real(it[1]));
    (Float Float) Bool, "$r = fcmp oge float $0, $1", |it| flag(real(it[0]) >= real(it[1]));
    (Float Float) Bool, "$r = fcmp une float $0, $1", |it| flag(real(it[0]) != real(it[1]));
    (Float) Bool, "$r = fcmp ogt float $0, 0.0", |it| flag(real(it[0]) > 0.0);
    (Int Int) Bool, "$r = icmp slt i32 $0, $1", |it| flag(signed(it[0]) < signed(it[1]));
    (Int Int) Bool, "$r = icmp ule i32 $0, $1", |it| flag(it[0] <= it[1]);
    (Int) Bool, "$r.a = and i32 $0, 4; $r = icmp eq i32 $r.a, 0", |it| flag(it[0] & 4 == 0);
    (Bool Bool) Bool, "$r = and i1 $0, $1", |it| Some(it[0] & it[1]);
    (Bool Bool) Bool, "$r = xor i1 $0, $1", |it| Some(it[0] ^ it[1]);
};

/// What R600 and R700 have no instruction for, and the like.
#[rustfmt::skip]
pub const RICH: &[Operation] = operations! {
    (Int) Int, "$r = call i32 @llvm.ctpop.i32(i32 $0)", |it| int(it[0].count_ones());
    (Int) Int, "$r = call i32 @llvm.ctlz.i32(i32 $0, i1 false)", |it| int(word(it[0]).leading_zeros());
    (Int) Int, "$r = call i32 @llvm.cttz.i32(i32 $0, i1 false)", |it| int(word(it[0]).trailing_zeros());
    (Int) Int, "$r = call i32 @llvm.bitreverse.i32(i32 $0)", |it| int(word(it[0]).reverse_bits());
    (Int) Int, "$r = call i32 @llvm.bswap.i32(i32 $0)", |it| int(word(it[0]).swap_bytes());
    (Int Int Int) Int, "$r = call i32 @llvm.fshl.i32(i32 $0, i32 $1, i32 $2)", |it| Some((it[0] << 32 | it[1]) << (it[2] & 31) >> 32);
    (Int Int Int) Int, "$r = call i32 @llvm.fshr.i32(i32 $0, i32 $1, i32 $2)", |it| int(word((it[0] << 32 | it[1]) >> (it[2] & 31)));
    (Int Int Int) Int, "$r.a = xor i32 $0, $1; $r.b = and i32 $r.a, $2; $r = xor i32 $r.b, $1", |it| Some(it[0] & it[2] | it[1] & !it[2]);
    (Int Int) Int, "$r.a = or i32 $1, 1; $r = udiv i32 $0, $r.a", |it| Some(it[0] / (it[1] | 1));
    (Int Int) Int, "$r.a = lshr i32 $1, 20; $r.b = add i32 $r.a, 1; $r = srem i32 $0, $r.b", |it| int((signed(it[0]) % (signed(it[1] >> 20) + 1)) as u32);
    (Int) Int, "$r = sdiv i32 $0, 7", |it| int((signed(it[0]) / 7) as u32);
    (Int Int) Int, "$r = call i32 @llvm.sadd.sat.i32(i32 $0, i32 $1)", |it| int(signed(it[0]).saturating_add(signed(it[1])) as u32);
    (Int Int) Int, "$r.a = trunc i32 $0 to i8; $r.b = trunc i32 $1 to i8; $r.c = mul i8 $r.a, $r.b; $r = sext i8 $r.c to i32", |it| int((it[0] * it[1]) as i8 as u32);
    (Int Int) Int, "$r.a = trunc i32 $0 to i16; $r.b = trunc i32 $1 to i16; $r.c = call i16 @llvm.smax.i16(i16 $r.a, i16 $r.b); $r = zext i16 $r.c to i32", |it| Some(((it[0] as i16).max(it[1] as i16) as u16).into());
    (Int Int) Int, "$r = call i32 @_Z6mul_hijj(i32 $0, i32 $1)", |it| Some((it[0] * it[1]) >> 32);
    (Int Int) Int, "$r = call i32 @_Z4haddii(i32 $0, i32 $1)", |it| int(((i64::from(signed(it[0])) + i64::from(signed(it[1]))) >> 1) as u32);
    (Long) Int, "$r = trunc i64 $0 to i32", |it| int(word(it[0]));
    (Long) Int, "$r.a = lshr i64 $0, 27; $r = trunc i64 $r.a to i32", |it| int(word(it[0] >> 27));
    (Float) Int, "$r = call i32 @llvm.fptoui.sat.i32.f32(float $0)", |it| int(real(it[0]) as u32);
    (Float) Int, "$r.a = fptrunc float $0 to half; $r.b = bitcast half $r.a to i16; $r = zext i16 $r.b to i32", |it| Some(to_half(real(it[0])));
    (Int) Float, "$r.a = trunc i32 $0 to i16; $r.b = and i16 $r.a, -16385; $r.c = bitcast i16 $r.b to half; $r = fpext half $r.c to float", |it| float(Format::Half.value(it[0] & 0xbfff) as f32);
    (Long) Float, "$r.a = sitofp i64 $0 to float; $r = fmul float $r.a, 0x3C80000000000000", |it| float(it[0] as i64 as f32 * 2f32.powi(-55));
    (Float) Float, "$r = call float @llvm.round.f32(float $0)", |it| float(real(it[0]).round());
    (Float Float) Float, "$r = call float @llvm.copysign.f32(float $0, float $1)", |it| float(real(it[0]).copysign(real(it[1])));
    (Float Float Float) Float, "$r = call float @llvm.fma.f32(float $0, float $1, float $2)", |it| float(real(it[0]).mul_add(real(it[1]), real(it[2])));
    (Int Int) Long, "$r.a = zext i32 $0 to i64; $r.b = zext i32 $1 to i64; $r.c = shl i64 $r.a, 32; $r = or i64 $r.c, $r.b", |it| Some(it[0] << 32 | it[1]);
    (Int) Long, "$r = sext i32 $0 to i64", |it| Some(i64::from(signed(it[0])) as u64);
    (Float) Long, "$r = call i64 @llvm.fptosi.sat.i64.f32(float $0)", |it| Some(real(it[0]) as i64 as u64);
    (Long Long) Long, "$r = add i64 $0, $1", |it| Some(it[0].wrapping_add(it[1]));
    (Long Long) Long, "$r = sub i64 $0, $1", |it| Some(it[0].wrapping_sub(it[1]));
    (Long Long) Long, "$r = mul i64 $0, $1", |it| Some(it[0].wrapping_mul(it[1]));
    (Long Long) Long, "$r.a = or i64 $1, 1; $r = udiv i64 $0, $r.a", |it| Some(it[0] / (it[1] | 1));
    (Long Long) Long, "$r.a = and i64 $1, 63; $r = shl i64 $0, $r.a", |it| Some(it[0] << (it[1] & 63));
    (Long Long) Long, "$r.a = and i64 $1, 63; $r = ashr i64 $0, $r.a", |it| Some((it[0] as i64 >> (it[1] & 63)) as u64);
    (Long Long) Long, "$r = call i64 @llvm.fshl.i64(i64 $0, i64 $0, i64 $1)", |it| Some(it[0].rotate_left(word(it[1] & 63)));
    (Long) Long, "$r = call i64 @llvm.ctlz.i64(i64 $0, i1 false)", |it| int(it[0].leading_zeros());
    (Long Long) Bool, "$r = icmp slt i64 $0, $1", |it| flag((it[0] as i64) < it[1] as i64);
};

/// Their results are near the host's, so nothing else reads them. The first [`NATIVE`] use one or two
/// of the chip's instructions, and the rest are OpenCL's built-ins. Each input is within 8 of 0.
#[rustfmt::skip]
pub const APPROXIMATE: &[Operation] = operations! {
    (Float) Float, "$r = call float @llvm.sin.f32(float $0)", |it| float(real(it[0]).sin());
    (Float) Float, "$r = call float @llvm.cos.f32(float $0)", |it| float(real(it[0]).cos());
    (Float) Float, "$r = call float @llvm.exp2.f32(float $0)", |it| float(real(it[0]).exp2());
    (Float) Float, "$r.a = fadd float $0, 9.0; $r = call float @llvm.log2.f32(float $r.a)", |it| float((real(it[0]) + 9.0).log2());
    (Float) Float, "$r.a = fadd float $0, 9.0; $r = call float @llvm.sqrt.f32(float $r.a)", |it| float((real(it[0]) + 9.0).sqrt());
    (Float Float) Float, "$r.a = fadd float $1, 9.0; $r = fdiv float $0, $r.a", |it| float(real(it[0]) / (real(it[1]) + 9.0));
    (Float) Float, "$r = call float @_Z3sinf(float $0)", |it| float(real(it[0]).sin());
    (Float) Float, "$r = call float @_Z3expf(float $0)", |it| float(real(it[0]).exp());
    (Float) Float, "$r = call float @llvm.atan.f32(float $0)", |it| float(real(it[0]).atan());
    (Float Float) Float, "$r.a = fadd float $0, 9.0; $r = call float @_Z3powff(float $r.a, float $1)", |it| float((real(it[0]) + 9.0).powf(real(it[1])));
};
pub const NATIVE: usize = 6;

pub const DECLARATIONS: &str = "declare i32 @_Z6mul_hijj(i32, i32)
declare i32 @_Z4haddii(i32, i32)
declare float @_Z3sinf(float)
declare float @_Z3expf(float)
declare float @_Z3powff(float, float)
";
