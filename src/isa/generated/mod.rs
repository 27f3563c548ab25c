// Written by scripts/regenerate from td/isa/. Do not edit.

//! The tables of the instruction sets.

#[rustfmt::skip]
pub(crate) mod gcn_forms;
#[rustfmt::skip]
pub(crate) mod gcn_hazards;
#[rustfmt::skip]
pub(crate) mod gcn_names;
#[rustfmt::skip]
pub(crate) mod gcn_state;
#[rustfmt::skip]
pub(crate) mod registers;
#[rustfmt::skip]
pub(crate) mod terascale;
#[rustfmt::skip]
pub(crate) mod terascale_state;
