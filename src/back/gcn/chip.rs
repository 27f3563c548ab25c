//! What the tables in `td/` say of a chip and its instructions, in the form that the passes need.

use crate::description::device::{Chip, Encoding};
use crate::isa::gcn::form::{NumberType, OperandField};
use crate::isa::gcn::{self, Modifier, Special};
use crate::isa::generated::gcn_forms::Op;
use crate::isa::generated::gcn_names::{
    FILE_SCALAR, INLINE_FLOATS, KIND_VECTOR, LEAST_INLINE, MOST_INLINE,
};
use crate::isa::generated::gcn_state::CHECKS_LOCAL_BASE;

#[derive(Clone, Copy)]
pub(crate) struct ChipInfo {
    pub chip: Chip,
    pub encoding: Encoding,
}

impl ChipInfo {
    pub fn of(chip: Chip) -> ChipInfo {
        let encoding = chip.processor().encoding();
        ChipInfo { chip, encoding }
    }

    pub fn has(self, op: Op) -> bool {
        op.exists_on(self.encoding)
    }

    /// The SGPRs that a wave can have besides `vcc`.
    pub fn scalar_registers(self) -> u32 {
        u32::from(FILE_SCALAR.count) - u32::from(Special::Vcc.data().reserves)
    }

    /// Whether an address in local memory must be in range before its offset is added.
    pub fn checks_local_base(self) -> bool {
        CHECKS_LOCAL_BASE.contains(self.encoding)
    }

    /// The most VGPRs that leave room for as many waves as `registers` do.
    pub fn registers_at_same_occupancy(self, registers: u32) -> u32 {
        let data = self.chip.data();
        let (all, granule) = (data.max_registers_per_work_item, data.register_granule);
        let waves = all / registers.max(1).next_multiple_of(granule);
        all / waves.clamp(1, data.max_waves_per_simd.unwrap_or(1)) / granule * granule
    }
}

/// The operand that gives a word without a literal.
pub(super) fn inline_word(bits: u32) -> Option<gcn::Operand> {
    let float = f32::from_bits(bits);
    inline_integer(bits.cast_signed().into()).or_else(|| inline_float(float.into()))
}

/// The same for two words, which an instruction reads as a double if `is_float`.
pub(super) fn inline_pair([low, high]: [u32; 2], is_float: bool) -> Option<gcn::Operand> {
    let bits = u64::from(high) << 32 | u64::from(low);
    inline_integer(bits.cast_signed())
        .or_else(|| inline_float(f64::from_bits(bits)).filter(|_| is_float))
}

fn inline_integer(value: i64) -> Option<gcn::Operand> {
    let fits = (LEAST_INLINE.into()..=MOST_INLINE.into()).contains(&value);
    fits.then_some(gcn::Operand::Integer(value as i8))
}

fn inline_float(value: f64) -> Option<gcn::Operand> {
    let found = INLINE_FLOATS.iter().find(|it| f64::from(it.0) == value);
    found.map(|it| gcn::Operand::Float(it.0))
}

/// An operand of a vector instruction.
#[derive(Clone, Copy)]
pub(super) struct OperandType {
    pub words: usize,
    pub number: NumberType,
    /// Whether it has a bit for each lane.
    pub is_mask: bool,
}

impl OperandType {
    const MASK: OperandType = OperandType {
        words: 2,
        number: NumberType::Integer,
        is_mask: true,
    };

    /// Its words before selection, when a lane mask is one.
    pub fn generic_words(self) -> usize {
        if self.is_mask { 1 } else { self.words }
    }

    fn of(field: &OperandField) -> OperandType {
        OperandType {
            words: field.words.into(),
            number: field.number,
            is_mask: field.words == 2 && field.kinds & KIND_VECTOR == 0,
        }
    }
}

impl Op {
    pub(super) fn result_types(self) -> impl Iterator<Item = OperandType> {
        let fields = self.form().layout().operands().iter();
        fields.filter(|it| it.written).map(OperandType::of)
    }

    /// `vcc` comes last if it is read implicitly.
    pub(super) fn source_types(self) -> impl Iterator<Item = OperandType> {
        let fields = self.form().layout().operands().iter();
        let stated = fields.filter(|it| !it.written).map(OperandType::of);
        stated.chain(self.reads_vcc().then_some(OperandType::MASK))
    }

    pub(super) fn reads_vcc(self) -> bool {
        self.form().implied == Some(Special::Vcc)
    }

    /// Whether equal sources can give different results in different lanes.
    pub(super) fn depends_on_lane(self) -> bool {
        matches!(self, Op::VMbcntLoU32B32 | Op::VMbcntHiU32B32)
    }

    /// Whether it has a form of one word, which can take a literal.
    pub(super) fn has_short_form(self) -> bool {
        self.form().layout().format().words == 1
    }

    pub(super) fn most(self, modifier: Modifier) -> u32 {
        let mut settings = self.form().layout().settings().iter();
        (settings.find(|it| it.modifier == modifier)).map_or(0, |it| it.place.max())
    }

    /// The vector instruction that takes its first two sources in the other order.
    pub(super) fn commuted(self) -> Option<Op> {
        use Op::*;
        const PAIRS: [[Op; 2]; 6] = [
            [VSubF32, VSubrevF32],
            [VSubI32, VSubrevI32],
            [VSubbU32, VSubbrevU32],
            [VLshlB32, VLshlrevB32],
            [VLshrB32, VLshrrevB32],
            [VAshrI32, VAshrrevI32],
        ];
        match self {
            VAddF32 | VMulF32 | VMacF32 | VMinF32 | VMaxF32 | VAddI32 | VAddcU32 | VMulU32U24
            | VMulI32I24 | VMinI32 | VMaxI32 | VMinU32 | VMaxU32 | VAndB32 | VOrB32 | VXorB32 => {
                Some(self)
            }
            _ => PAIRS
                .iter()
                .find(|it| it.contains(&self))
                .map(|it| it[usize::from(it[0] == self)]),
        }
    }
}
