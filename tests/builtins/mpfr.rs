//! The reference: numbers of 192 bits in the system's MPFR, 4.2 or later.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

use std::ffi::{c_int, c_long, c_void};
use std::mem::MaybeUninit;

const PRECISION: c_long = 192;
const NEAREST: c_int = 0;

/// `mpfr_t`.
#[repr(C)]
pub struct Exact {
    precision: c_long,
    sign: c_int,
    exponent: c_long,
    digits: *mut c_void,
}

/// Declares each function of MPFR, and a method of the same name that calls it.
macro_rules! methods {
    ($($($name:ident)+ : $parameters:tt;)+) => {$($(methods!($name $parameters);)+)+};
    ($name:ident ($($parameter:ident: $ty:ty),*)) => {
        impl Exact {
            pub fn $name(&self, $($parameter: $ty),*) -> Exact {
                unsafe extern "C" {
                    #[link_name = concat!("mpfr_", stringify!($name))]
                    fn function(to: &mut Exact, x: &Exact, $($parameter: $ty,)* rounding: c_int) -> c_int;
                }
                let mut result = Exact::new(0.0);
                unsafe { function(&mut result, self, $($parameter,)* NEAREST) };
                result
            }
        }
    };
}

methods! {
    abs acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt cos cosh cospi erf erfc exp exp10
    exp2 expm1 gamma log log10 log1p log2 sin sinh sinpi sqrt tan tanh tanpi: ();
    atan2 atan2pi dim div fmod hypot mul pow powr remainder sub: (y: &Exact);
    fma: (y: &Exact, z: &Exact);
    mul_2si pow_si rootn_si: (n: c_long);
}

#[link(name = "libmpfr.so.6", modifiers = "+verbatim")]
unsafe extern "C" {
    fn mpfr_init2(x: *mut Exact, precision: c_long);
    fn mpfr_clear(x: &mut Exact);
    fn mpfr_set_d(x: &mut Exact, value: f64, rounding: c_int) -> c_int;
    fn mpfr_get_d(x: &Exact, rounding: c_int) -> f64;
    fn mpfr_regular_p(x: &Exact) -> c_int;
    fn mpfr_lgamma(to: &mut Exact, sign: &mut c_int, x: &Exact, rounding: c_int) -> c_int;
    fn mpfr_remquo(
        to: &mut Exact,
        bits: &mut c_long,
        x: &Exact,
        y: &Exact,
        rounding: c_int,
    ) -> c_int;
}

impl Exact {
    pub fn new(value: f64) -> Exact {
        let mut number = MaybeUninit::uninit();
        unsafe {
            mpfr_init2(number.as_mut_ptr(), PRECISION);
            mpfr_set_d(number.assume_init_mut(), value, NEAREST);
            number.assume_init()
        }
    }

    pub fn nearest(&self) -> f64 {
        unsafe { mpfr_get_d(self, NEAREST) }
    }

    /// The power of two of the leading digit; none for zero, an infinity or a NaN.
    pub fn binade(&self) -> Option<i64> {
        (unsafe { mpfr_regular_p(self) } != 0).then(|| self.exponent - 1)
    }

    /// The logarithm of the magnitude of Γ, and its sign.
    pub fn lgamma(&self) -> (Exact, i32) {
        let (mut result, mut sign) = (Exact::new(0.0), 0);
        unsafe { mpfr_lgamma(&mut result, &mut sign, self, NEAREST) };
        (result, sign)
    }

    /// The low bits of the quotient of `remainder`, with its sign.
    pub fn quotient_bits(&self, y: &Exact) -> i64 {
        let mut bits = 0;
        unsafe { mpfr_remquo(&mut Exact::new(0.0), &mut bits, self, y, NEAREST) };
        bits
    }
}

impl Drop for Exact {
    fn drop(&mut self) {
        unsafe { mpfr_clear(self) }
    }
}
