//! Entry points of extensions and later versions. A loader calls through any slot without looking,
//! so each has a function of its exact type that returns `CL_INVALID_OPERATION`.

use std::ffi::c_void;
use std::ptr;

use opencl_sys::*;

use super::ffi::pointer;
use crate::handle::Handle;

pub const fn unsupported<T: Slot>() -> Option<T> {
    Some(T::REFUSAL)
}

pub trait Slot {
    const REFUSAL: Self;
}

/// Implements `Slot` for functions with these parameters, and then for each shorter list.
macro_rules! slots {
    () => {};
    ($($all:ident)+) => {
        impl<$($all),+> Slot for unsafe extern "C" fn($($all),+) -> cl_int {
            const REFUSAL: Self = {
                extern "C" fn refuse<$($all),+>($(_: $all),+) -> cl_int {
                    CL_INVALID_OPERATION
                }
                refuse
            };
        }
        impl<$($all),+> Slot for unsafe extern "C" fn($($all),+, *mut cl_int) -> Handle {
            const REFUSAL: Self = {
                unsafe extern "C" fn refuse<$($all),+>($(_: $all),+, code: *mut cl_int) -> Handle {
                    pointer(code, || Err(CL_INVALID_OPERATION))
                }
                refuse
            };
        }
        slots!(@shorter $($all)+);
    };
    (@shorter $first:ident $($rest:ident)*) => { slots!($($rest)*); };
}

slots!(A B C D E F G H I J);

pub extern "C" fn svm_alloc(_: cl_context, _: cl_bitfield, _: usize, _: cl_uint) -> *mut c_void {
    ptr::null_mut()
}

pub extern "C" fn svm_free(_: cl_context, _: *mut c_void) {}
