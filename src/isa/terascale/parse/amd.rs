//! The spellings of AMD's disassembler for R600 and R700, in which Wii U shaders are written.

use crate::isa::assembler::error::{Result, fail};
use crate::isa::assembler::scanner::numbered;
use crate::isa::generated::terascale::WordField;
use crate::isa::terascale::operand::SOURCE_FIELDS;
use crate::isa::terascale::packing::Literals;
use crate::isa::terascale::parse::alu::AluStatement;
use crate::isa::terascale::parse::fields::Reader;

/// The manuals' name of an instruction that the disassembler abbreviates.
pub(super) fn mnemonic(name: &str) -> Option<&'static str> {
    Some(match name {
        "EXP" => "EXPORT",
        "EXP_DONE" => "EXPORT_DONE",
        "LOOP" => "LOOP_START",
        "LOOP_DX10" => "LOOP_START_DX10",
        "LOOP_NO_AL" => "LOOP_START_NO_AL",
        "ENDLOOP" => "LOOP_END",
        "GET_TEXTURE_INFO" => "GET_TEXTURE_RESINFO",
        "GET_SAMPLE_INFO" => "GET_NUMBER_OF_SAMPLES",
        "MUL_e" => "MUL_IEEE",
        "MULADD_e" => "MULADD_IEEE",
        "DOT4_e" => "DOT4_IEEE",
        "SQRT_e" => "SQRT_IEEE",
        "RSQ_e" => "RECIPSQRT_IEEE",
        "RCP_e" => "RECIP_IEEE",
        "EXP_e" => "EXP_IEEE",
        "LOG_e" => "LOG_IEEE",
        "LOG_sat" => "LOG_CLAMPED",
        "PREDE" => "PRED_SETE",
        "PREDNE" => "PRED_SETNE",
        "PREDGT" => "PRED_SETGT",
        "PREDGE" => "PRED_SETGE",
        "PREDE_INT" => "PRED_SETE_INT",
        "PREDNE_INT" => "PRED_SETNE_INT",
        "PREDGT_INT" => "PRED_SETGT_INT",
        "PREDGE_INT" => "PRED_SETGE_INT",
        "I_TO_F" => "INT_TO_FLT",
        "U_TO_F" => "UINT_TO_FLT",
        "F_TO_I" => "FLT_TO_INT",
        "F_TO_U" => "FLT_TO_UINT",
        _ => return None,
    })
}

impl Reader<'_, '_> {
    /// As [`field`](Self::field), for AMD's names.
    pub(super) fn amd_field(&mut self, name: &str, at: usize) -> Result<bool> {
        let mut number = |field| self.enclosed(|it| it.value_until(field, b")"));
        match name {
            "POP_CNT" => number(WordField::PopCount),
            "BURSTCNT" => number(WordField::BurstCount),
            "CND" => number(WordField::Cond),
            "NO_BARRIER" => self.set(WordField::Barrier, 0, at),
            "VALID_PIX" => self.set(WordField::ValidPixelMode, 1, at),
            "WHOLE_QUAD" => self.set(WordField::WholeQuadMode, 1, at),
            "WHOLE_QUAD_MODE" => self.set(WordField::WholeQuad, 1, at),
            // R700 gave this bit another meaning.
            "USES_WATERFALL" => self.set(WordField::AltConst, 1, at),
            "PRED_SEL_OFF" | "PRED_SEL_ZERO" | "PRED_SEL_ONE" => {
                self.value(WordField::PredSel, &name["PRED_SEL_".len()..], at)
            }
            "NORM" | "DENORM" => {
                let (mask, old) = (
                    self.enclosed(Self::mask)?,
                    self.instruction.get(WordField::Normalized),
                );
                self.set(
                    WordField::Normalized,
                    if name == "NORM" {
                        old | mask
                    } else {
                        old & !mask
                    },
                    at,
                )
            }
            "LOD" => self.fixed_point(WordField::LodBias, 16.0, at),
            "XOFFSET" => self.fixed_point(WordField::OffsetX, 2.0, at),
            "YOFFSET" => self.fixed_point(WordField::OffsetY, 2.0, at),
            "ZOFFSET" => self.fixed_point(WordField::OffsetZ, 2.0, at),
            _ => match numbered(name, "i").filter(|_| self.is_amd) {
                Some(constant) => self.set(WordField::CfConst, constant, at),
                None => return Ok(false),
            },
        }
        .map(|()| true)
    }

    /// A signed field that counts in `1 / scale`.
    fn fixed_point(&mut self, field: WordField, scale: f32, at: usize) -> Result<()> {
        let text = self.enclosed(|it| Ok(it.scanner.until(b")")))?;
        let most = self.instruction.place(field).max();
        let (half, step) = ((most / 2 + 1) as i32, scale.recip());
        match text
            .trim_end_matches('f')
            .parse::<f32>()
            .map(|it| it * scale)
        {
            _ if most == 0 => self.set(field, 1, at),
            Ok(units)
                if units as i32 as f32 == units && (-half..half).contains(&(units as i32)) =>
            {
                self.set(field, units as i32 as u32 & most, at)
            }
            _ => fail!(
                at,
                "expected a multiple of {step}, at least -{0} and below {0}",
                half as f32 * step
            ),
        }
    }
}

/// A group's literals. Each source has its own, or the channel that it names, as in the shaders that
/// people have assembled. If those do not fit, there are none, and equal values will share.
pub(super) fn literals(group: &mut [AluStatement]) -> Literals {
    let mut pool = [None; 4];
    for statement in group {
        for (n, value) in statement.unpacked.literals.into_iter().enumerate() {
            if value.is_none() {
                continue;
            }
            let (instruction, field) = (
                &mut statement.unpacked.instruction,
                SOURCE_FIELDS[n].channel,
            );
            let named = statement.has_channel[n].then(|| instruction.get(field) as usize);
            let named = named.filter(|&it| pool[it].is_none() || pool[it] == value);
            let Some(channel) = named.or_else(|| pool.iter().position(Option::is_none)) else {
                return Literals::new();
            };
            pool[channel] = value;
            *instruction = instruction.with(field, channel as u8);
        }
    }
    let count = pool
        .iter()
        .rposition(Option::is_some)
        .map_or(0, |it| it + 1);
    pool[..count].iter().map(|it| it.unwrap_or(0)).collect()
}
