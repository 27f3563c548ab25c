// Written by scripts/regenerate from td/isa/. Do not edit.

use crate::isa::catalog::RegisterClass;
use crate::isa::table::{Encodings, Span};

pub(crate) static REGISTER_CLASSES: [RegisterClass; 1] = [
    RegisterClass { name: Span(0, 1), description: Span(1, 25), count: 256, bits: 32, per_work_item: true, encodings: Encodings(0b110000) }, // v
];

pub(crate) const STRINGS: &str = concat!(
    "vVector registers (VGPRs).",
);
