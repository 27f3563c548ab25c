//! Where OpenCL's built-in functions come from.
//!
//! `work_item` builds ids, sizes and barriers as each back end spells them, and `queries` puts those
//! in place of the calls that ask for them. `libclc` cuts the rest out of that library.

pub(crate) mod libclc;
pub(super) mod queries;
pub(super) mod work_item;
