// Written by scripts/regenerate from td/isa/. Do not edit.

use crate::isa::catalog::RegisterClass;
use crate::isa::table::{Encodings, Span};

pub(crate) static REGISTER_CLASSES: [RegisterClass; 25] = [
    RegisterClass { name: Span(0, 1), description: Span(1, 67), count: 128, bits: 128, per_work_item: true, encodings: Encodings(0b001111) }, // R
    RegisterClass { name: Span(68, 2), description: Span(70, 56), count: 1, bits: 128, per_work_item: true, encodings: Encodings(0b001111) }, // PV
    RegisterClass { name: Span(126, 2), description: Span(128, 46), count: 1, bits: 32, per_work_item: true, encodings: Encodings(0b000111) }, // PS
    RegisterClass { name: Span(174, 2), description: Span(176, 85), count: 1, bits: 36, per_work_item: true, encodings: Encodings(0b000011) }, // AR
    RegisterClass { name: Span(174, 2), description: Span(261, 67), count: 1, bits: 9, per_work_item: true, encodings: Encodings(0b001100) }, // AR
    RegisterClass { name: Span(328, 4), description: Span(332, 70), count: 1, bits: 1, per_work_item: true, encodings: Encodings(0b001111) }, // PRED
    RegisterClass { name: Span(402, 8), description: Span(410, 57), count: 1, bits: 32, per_work_item: true, encodings: Encodings(0b001100) }, // LDS_OQ_A
    RegisterClass { name: Span(467, 8), description: Span(475, 58), count: 1, bits: 32, per_work_item: true, encodings: Encodings(0b001100) }, // LDS_OQ_B
    RegisterClass { name: Span(533, 3), description: Span(536, 74), count: 32, bits: 128, per_work_item: false, encodings: Encodings(0b001111) }, // KC0
    RegisterClass { name: Span(610, 3), description: Span(536, 74), count: 32, bits: 128, per_work_item: false, encodings: Encodings(0b001111) }, // KC1
    RegisterClass { name: Span(613, 3), description: Span(536, 74), count: 32, bits: 128, per_work_item: false, encodings: Encodings(0b001100) }, // KC2
    RegisterClass { name: Span(616, 3), description: Span(536, 74), count: 32, bits: 128, per_work_item: false, encodings: Encodings(0b001100) }, // KC3
    RegisterClass { name: Span(619, 1), description: Span(620, 31), count: 256, bits: 128, per_work_item: false, encodings: Encodings(0b000011) }, // C
    RegisterClass { name: Span(651, 1), description: Span(652, 25), count: 256, bits: 32, per_work_item: true, encodings: Encodings(0b110000) }, // v
    RegisterClass { name: Span(677, 2), description: Span(679, 40), count: 1, bits: 32, per_work_item: false, encodings: Encodings(0b001111) }, // AL
    RegisterClass { name: Span(719, 1), description: Span(720, 25), count: 104, bits: 32, per_work_item: false, encodings: Encodings(0b110000) }, // s
    RegisterClass { name: Span(745, 6), description: Span(751, 76), count: 2, bits: 8, per_work_item: false, encodings: Encodings(0b001100) }, // CF_IDX
    RegisterClass { name: Span(827, 4), description: Span(831, 37), count: 12, bits: 32, per_work_item: false, encodings: Encodings(0b110000) }, // ttmp
    RegisterClass { name: Span(868, 4), description: Span(872, 43), count: 1, bits: 64, per_work_item: false, encodings: Encodings(0b110000) }, // exec
    RegisterClass { name: Span(915, 12), description: Span(927, 55), count: 1, bits: 64, per_work_item: false, encodings: Encodings(0b100000) }, // flat_scratch
    RegisterClass { name: Span(982, 3), description: Span(985, 32), count: 1, bits: 64, per_work_item: false, encodings: Encodings(0b110000) }, // tba
    RegisterClass { name: Span(1017, 3), description: Span(1020, 39), count: 1, bits: 64, per_work_item: false, encodings: Encodings(0b110000) }, // tma
    RegisterClass { name: Span(1059, 3), description: Span(1062, 74), count: 1, bits: 64, per_work_item: false, encodings: Encodings(0b110000) }, // vcc
    RegisterClass { name: Span(1136, 2), description: Span(1138, 75), count: 1, bits: 32, per_work_item: false, encodings: Encodings(0b110000) }, // m0
    RegisterClass { name: Span(1213, 3), description: Span(1216, 43), count: 1, bits: 1, per_work_item: false, encodings: Encodings(0b110000) }, // scc
];

pub(crate) const STRINGS: &str = concat!(
    "RGeneral-purpose registers, each of the four channels x, y, z and w.PV",
    "The results of the previous group's slots x, y, z and w.PS",
    "The result of the previous group's trans slot.AR",
    "The address register: four indices for registers and constants, kept within a clause.",
    "The address register: an index for registers, kept within a clause.PRED",
    "The predicate, which switches single instructions off within a clause.LDS_OQ_A",
    "The head of the first queue of results from local memory.LDS_OQ_B",
    "The head of the second queue of results from local memory.KC0",
    "A window on a constant buffer, which a clause locks in the constant cache.KC1KC2KC3C",
    "The constant file of DirectX 9.vVector registers (VGPRs).AL",
    "The index of the innermost counted loop.sScalar registers (SGPRs).CF_IDX",
    "Indices that are added to the number of a buffer, sampler or other resource.ttmp",
    "Scalar registers of the trap handler.execThe work-items that are active, a bit each.",
    "flat_scratchWhere flat instructions find the wave's private memory.tba",
    "The address of the trap handler.tmaThe address of the trap handler's data.vcc",
    "The result of a vector comparison or carry, with a bit for each work-item.m0",
    "The limit of local memory, an index of registers, or the data of a message.scc",
    "The result of a scalar comparison or carry.",
);
