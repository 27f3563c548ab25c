// Written by scripts/regenerate from td/isa/. Do not edit.

use crate::isa::catalog::RegisterClass;
use crate::isa::table::{Encodings, Span};

pub(crate) static REGISTER_CLASSES: [RegisterClass; 16] = [
    RegisterClass { name: Span(0, 1), description: Span(1, 25), count: 256, bits: 32, per_work_item: true, encodings: Encodings(0b110000) }, // v
    RegisterClass { name: Span(26, 1), description: Span(27, 67), count: 128, bits: 128, per_work_item: true, encodings: Encodings(0b001111) }, // R
    RegisterClass { name: Span(94, 2), description: Span(96, 56), count: 1, bits: 128, per_work_item: true, encodings: Encodings(0b001111) }, // PV
    RegisterClass { name: Span(152, 2), description: Span(154, 46), count: 1, bits: 32, per_work_item: true, encodings: Encodings(0b000111) }, // PS
    RegisterClass { name: Span(200, 2), description: Span(202, 85), count: 1, bits: 36, per_work_item: true, encodings: Encodings(0b000011) }, // AR
    RegisterClass { name: Span(200, 2), description: Span(287, 67), count: 1, bits: 9, per_work_item: true, encodings: Encodings(0b001100) }, // AR
    RegisterClass { name: Span(354, 4), description: Span(358, 70), count: 1, bits: 1, per_work_item: true, encodings: Encodings(0b001111) }, // PRED
    RegisterClass { name: Span(428, 8), description: Span(436, 57), count: 1, bits: 32, per_work_item: true, encodings: Encodings(0b001100) }, // LDS_OQ_A
    RegisterClass { name: Span(493, 8), description: Span(501, 58), count: 1, bits: 32, per_work_item: true, encodings: Encodings(0b001100) }, // LDS_OQ_B
    RegisterClass { name: Span(559, 3), description: Span(562, 74), count: 32, bits: 128, per_work_item: false, encodings: Encodings(0b001111) }, // KC0
    RegisterClass { name: Span(636, 3), description: Span(562, 74), count: 32, bits: 128, per_work_item: false, encodings: Encodings(0b001111) }, // KC1
    RegisterClass { name: Span(639, 3), description: Span(562, 74), count: 32, bits: 128, per_work_item: false, encodings: Encodings(0b001100) }, // KC2
    RegisterClass { name: Span(642, 3), description: Span(562, 74), count: 32, bits: 128, per_work_item: false, encodings: Encodings(0b001100) }, // KC3
    RegisterClass { name: Span(645, 1), description: Span(646, 31), count: 256, bits: 128, per_work_item: false, encodings: Encodings(0b000011) }, // C
    RegisterClass { name: Span(677, 2), description: Span(679, 40), count: 1, bits: 32, per_work_item: false, encodings: Encodings(0b001111) }, // AL
    RegisterClass { name: Span(719, 6), description: Span(725, 76), count: 2, bits: 8, per_work_item: false, encodings: Encodings(0b001100) }, // CF_IDX
];

pub(crate) const STRINGS: &str = concat!(
    "vVector registers (VGPRs).R",
    "General-purpose registers, each of the four channels x, y, z and w.PV",
    "The results of the previous group's slots x, y, z and w.PS",
    "The result of the previous group's trans slot.AR",
    "The address register: four indices for registers and constants, kept within a clause.",
    "The address register: an index for registers, kept within a clause.PRED",
    "The predicate, which switches single instructions off within a clause.LDS_OQ_A",
    "The head of the first queue of results from local memory.LDS_OQ_B",
    "The head of the second queue of results from local memory.KC0",
    "A window on a constant buffer, which a clause locks in the constant cache.KC1KC2KC3C",
    "The constant file of DirectX 9.ALThe index of the innermost counted loop.CF_IDX",
    "Indices that are added to the number of a buffer, sampler or other resource.",
);
