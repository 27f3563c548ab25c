//! Each function of real numbers, its error in the specification of OpenCL 1.2, and its exact value.

use std::f64::consts::PI;

use test_support::host_float::Format;

use crate::mpfr::Exact;
use crate::operands::Operands;

pub struct MathFunction {
    /// OpenCL C in `x`, `y`, `z` and `n`, with `real` and `whole` to take a second result. `REAL`
    /// converts from integers, and `PAIR`, `TRIPLE` and `QUAD` make vectors of scalars.
    pub expression: &'static str,
    /// The greatest error on halves, floats and doubles, in units of the last place.
    pub bounds: [f64; 3],
    /// `None` where the specification leaves the result open.
    pub exact: fn(Operands, Format) -> Option<Exact>,
}

const ROUNDED: [f64; 3] = [0.5; 3];

/// The specification sets no bound on `lgamma`. This one holds where the result is not near zero.
const LGAMMA: [f64; 3] = [2.0, 16.0, 16.0];

fn e(value: f64) -> Exact {
    Exact::new(value)
}

macro_rules! functions {
    ($($expression:literal $bounds:tt |$operands:pat_param $(, $format:ident)?| $exact:expr;)*) => {
        &[$(MathFunction {
            expression: $expression,
            bounds: $bounds,
            exact: |$operands, _format| {
                $(let $format = _format;)?
                $exact.into()
            },
        }),*]
    };
}

pub const FUNCTIONS: &[MathFunction] = functions! {
    "x / y"        [0.5, 2.5, 0.5]   |it| e(it.x).div(&e(it.y));
    "acos(x)"      [2.0, 4.0, 4.0]   |it| e(it.x).acos();
    "acosh(x)"     [2.0, 4.0, 4.0]   |it| e(it.x).acosh();
    "acospi(x)"    [2.0, 5.0, 5.0]   |it| e(it.x).acospi();
    "asin(x)"      [2.0, 4.0, 4.0]   |it| e(it.x).asin();
    "asinh(x)"     [2.0, 4.0, 4.0]   |it| e(it.x).asinh();
    "asinpi(x)"    [2.0, 5.0, 5.0]   |it| e(it.x).asinpi();
    "atan(x)"      [2.0, 5.0, 5.0]   |it| e(it.x).atan();
    "atan2(x, y)"  [2.0, 6.0, 6.0]   |it| e(it.x).atan2(&e(it.y));
    "atan2pi(x, y)" [2.0, 6.0, 6.0]  |it| e(it.x).atan2pi(&e(it.y));
    "atanh(x)"     [2.0, 5.0, 5.0]   |it| e(it.x).atanh();
    "atanpi(x)"    [2.0, 5.0, 5.0]   |it| e(it.x).atanpi();
    "cbrt(x)"      [2.0, 2.0, 2.0]   |it| e(it.x).cbrt();
    "ceil(x)"      ROUNDED           |it| e(it.x.ceil());
    "copysign(x, y)" ROUNDED         |it| (!it.y.is_nan()).then(|| e(it.x.copysign(it.y)));
    "cos(x)"       [2.0, 4.0, 4.0]   |it| e(it.x).cos();
    "cosh(x)"      [2.0, 4.0, 4.0]   |it| e(it.x).cosh();
    "cospi(x)"     [2.0, 4.0, 4.0]   |it| e(it.x).cospi();
    "degrees(x)"   [2.0, 2.0, 2.0]   |it| e(it.x).mul(&e(180.0)).div(&e(-1.0).acos());
    "distance(PAIR(x, y), PAIR(z, x))" [4.0, 6.5, 9.5] |it| length(&[e(it.x).sub(&e(it.z)), e(it.y).sub(&e(it.x))]);
    "distance(QUAD(x, y, 1, x), QUAD(y, z, 1, z))" [8.0, 10.5, 13.5] |it| length(&[(it.x, it.y), (it.y, it.z), (it.x, it.z)].map(|(a, b)| e(a).sub(&e(b))));
    "erf(x)"       [4.0, 16.0, 16.0] |it| e(it.x).erf();
    "erfc(x)"      [4.0, 16.0, 16.0] |it| e(it.x).erfc();
    "exp(x)"       [2.0, 3.0, 3.0]   |it| e(it.x).exp();
    "exp10(x)"     [2.0, 3.0, 3.0]   |it| e(it.x).exp10();
    "exp2(x)"      [2.0, 3.0, 3.0]   |it| e(it.x).exp2();
    "expm1(x)"     [2.0, 3.0, 3.0]   |it| e(it.x).expm1();
    "fabs(x)"      ROUNDED           |it| e(it.x.abs());
    "fdim(x, y)"   ROUNDED           |it| e(it.x).dim(&e(it.y));
    "floor(x)"     ROUNDED           |it| e(it.x.floor());
    "fma(x, y, z)" ROUNDED           |it| e(it.x).fma(&e(it.y), &e(it.z));
    "fmax(x, y)"   ROUNDED           |it| unless_zeros(it, it.x.max(it.y));
    "fmin(x, y)"   ROUNDED           |it| unless_zeros(it, it.x.min(it.y));
    "fmod(x, y)"   ROUNDED           |it| e(it.x).fmod(&e(it.y));
    "fract(x, &real)" ROUNDED        |it, format| fract(it.x, format);
    "(fract(x, &real), real)" ROUNDED |it| e(it.x.floor());
    "frexp(x, &whole)" ROUNDED       |it| e(it.x).mul_2si(-frexp(it.x));
    "(frexp(x, &whole), REAL(whole))" ROUNDED |it| e(frexp(it.x) as f64);
    "hypot(x, y)"  [2.0, 4.0, 4.0]   |it| e(it.x).hypot(&e(it.y));
    "REAL(clamp(ilogb(x), -2000, 2000))" ROUNDED |it| e(if it.x.is_nan() { 2000.0 } else { logb(it.x).clamp(-2000.0, 2000.0) });
    "ldexp(x, n)"  ROUNDED           |it| e(it.x).mul_2si(it.n.into());
    "length(PAIR(x, y))" [1.25, 3.75, 7.5] |it| length(&[it.x, it.y].map(e));
    "length(TRIPLE(x, y, z))" [1.75, 4.25, 8.5] |it| length(&[it.x, it.y, it.z].map(e));
    "length(QUAD(x, z, z, y))" [2.25, 4.75, 9.5] |it| length(&[it.x, it.z, it.z, it.y].map(e));
    "lgamma(x)"    LGAMMA            |it| lgamma(it.x);
    "lgamma_r(x, &whole)" LGAMMA     |it| lgamma(it.x);
    "(lgamma_r(x, &whole), REAL(whole))" ROUNDED |it| sign_of_gamma(it.x);
    "log(x)"       [2.0, 3.0, 3.0]   |it| e(it.x).log();
    "log10(x)"     [2.0, 3.0, 3.0]   |it| e(it.x).log10();
    "log1p(x)"     [2.0, 2.0, 2.0]   |it| e(it.x).log1p();
    "log2(x)"      [2.0, 3.0, 3.0]   |it| e(it.x).log2();
    "logb(x)"      ROUNDED           |it| e(logb(it.x));
    "maxmag(x, y)" ROUNDED           |it| unless_zeros(it, by_magnitude(it, f64::max));
    "minmag(x, y)" ROUNDED           |it| unless_zeros(it, by_magnitude(it, f64::min));
    "modf(x, &real)" ROUNDED         |it| e(if it.x.is_infinite() { 0.0 } else { it.x.fract() }.copysign(it.x));
    "(modf(x, &real), real)" ROUNDED |it| e(it.x.trunc());
    "nextafter(x, y)" ROUNDED        |it, format| e(next_after(it, format));
    "normalize(x)" ROUNDED           |it| normalized(&[it.x]);
    "normalize(PAIR(x, y)).x" [3.0, 4.0, 6.5] |it| normalized(&[it.x, it.y]);
    "normalize(TRIPLE(z, y, x)).z" [4.0, 5.0, 7.5] |it| normalized(&[it.x, it.y, it.z]);
    "normalize(QUAD(z, x, y, z)).y" [5.0, 6.0, 8.5] |it| normalized(&[it.x, it.y, it.z, it.z]);
    "pow(x, y)"    [4.0, 16.0, 16.0] |it| e(it.x).pow(&e(it.y));
    "pown(x, n)"   [4.0, 16.0, 16.0] |it| e(it.x).pow_si(it.n.into());
    "powr(x, y)"   [4.0, 16.0, 16.0] |it| if it.y.is_nan() { e(it.y) } else { e(it.x).powr(&e(it.y)) };
    "radians(x)"   [2.0, 2.0, 2.0]   |it| e(it.x).mul(&e(-1.0).acos()).div(&e(180.0));
    "remainder(x, y)" ROUNDED        |it| e(it.x).remainder(&e(it.y));
    "remquo(x, y, &whole)" ROUNDED   |it| e(it.x).remainder(&e(it.y));
    "(remquo(x, y, &whole), REAL(whole % 128))" ROUNDED |it| quotient(it);
    "rint(x)"      ROUNDED           |it| e(it.x.round_ties_even());
    "rootn(x, n)"  [4.0, 16.0, 16.0] |it| e(it.x).rootn_si(it.n.into());
    "round(x)"     ROUNDED           |it| e(it.x.round());
    "rsqrt(x)"     [1.0, 2.0, 2.0]   |it| e(1.0).div(&e(it.x).sqrt());
    "sign(x)"      ROUNDED           |it| (!it.x.is_nan()).then(|| e(if it.x == 0.0 { it.x } else { it.x.signum() }));
    "fabs(sign(x))" ROUNDED          |it| e(if it.x.abs() > 0.0 { 1.0 } else { 0.0 });
    "sin(x)"       [2.0, 4.0, 4.0]   |it| e(it.x).sin();
    "sincos(x, &real)" [2.0, 4.0, 4.0] |it| e(it.x).sin();
    "(sincos(x, &real), real)" [2.0, 4.0, 4.0] |it| e(it.x).cos();
    "sinh(x)"      [2.0, 4.0, 4.0]   |it| e(it.x).sinh();
    "sinpi(x)"     [2.0, 4.0, 4.0]   |it| e(it.x).sinpi();
    "sqrt(x)"      [0.5, 3.0, 0.5]   |it| e(it.x).sqrt();
    "step(x, y)"   ROUNDED           |it| e(if it.y < it.x { 0.0 } else { 1.0 });
    "tan(x)"       [2.0, 5.0, 5.0]   |it| e(it.x).tan();
    "tanh(x)"      [2.0, 5.0, 5.0]   |it| e(it.x).tanh();
    "tanpi(x)"     [2.0, 6.0, 6.0]   |it| e(it.x).tanpi();
    "tgamma(x)"    [4.0, 16.0, 16.0] |it| e(it.x).gamma();
    "trunc(x)"     ROUNDED           |it| e(it.x.trunc());
};

/// Either of two zeros may be the greater. Nor is it settled what a signalling NaN gives, but
/// operands come as quiet ones.
fn unless_zeros(it: Operands, result: f64) -> Option<Exact> {
    (it.x != 0.0 || it.y != 0.0).then(|| e(result))
}

fn by_magnitude(Operands { x, y, .. }: Operands, choose: fn(f64, f64) -> f64) -> f64 {
    match choose(x.abs(), y.abs()) {
        _ if x.abs() == y.abs() => choose(x, y),
        magnitude if magnitude == x.abs() => x,
        _ => y,
    }
}

fn fract(x: f64, format: Format) -> Exact {
    let below_one = format.value(format.nearest(1.0) - 1);
    match x - x.floor() {
        _ if x.is_infinite() || x == 0.0 => e(0f64.copysign(x)),
        rest if rest > below_one => e(below_one),
        _ => e(x).sub(&e(x.floor())),
    }
}

fn frexp(x: f64) -> i64 {
    e(x).binade().map_or(0, |it| it + 1)
}

fn logb(x: f64) -> f64 {
    e(x).binade().map_or(x.abs().log2(), |it| it as f64)
}

fn lgamma(x: f64) -> Option<Exact> {
    let (result, _) = e(x).lgamma();
    (x >= 0.0 || x.is_nan() || result.nearest().abs() > 2.0 * PI).then_some(result)
}

fn sign_of_gamma(x: f64) -> Option<Exact> {
    let is_pole = x <= 0.0 && x.fract() == 0.0;
    (x.is_finite() && !is_pole).then(|| e(e(x).lgamma().1.into()))
}

fn next_after(Operands { x, y, .. }: Operands, format: Format) -> f64 {
    match x.partial_cmp(&y) {
        None => f64::NAN,
        Some(order) if order.is_eq() => y,
        Some(_) if x == 0.0 => format.value(1).copysign(y),
        Some(order) if order.is_lt() == (x > 0.0) => format.value(format.nearest(x) + 1),
        Some(_) => format.value(format.nearest(x) - 1),
    }
}

/// OpenCL 1.2 sets no bound on the geometric functions, so theirs are those of OpenCL 3.0.
fn length(lanes: &[Exact]) -> Exact {
    lanes.iter().fold(e(0.0), |sum, it| it.fma(it, &sum)).sqrt()
}

/// The first lane, with the special cases of section 7.5.1.
fn normalized(lanes: &[f64]) -> Exact {
    let has_infinity = lanes.iter().any(|it| it.is_infinite());
    let bounded = |&it: &f64| match it.is_infinite() {
        true => e(it.signum()),
        false => e(if has_infinity { 0.0 * it } else { it }),
    };
    match lanes.iter().all(|&it| it == 0.0) {
        true => e(lanes[0]),
        false => bounded(&lanes[0]).div(&length(&lanes.iter().map(bounded).collect::<Vec<_>>())),
    }
}

fn quotient(Operands { x, y, .. }: Operands) -> Exact {
    let is_defined = x.is_finite() && !y.is_nan() && y != 0.0;
    e(if is_defined {
        (e(x).quotient_bits(&e(y)) % 128) as f64
    } else {
        0.0
    })
}
