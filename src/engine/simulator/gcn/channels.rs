//! Buffer data formats: how an element's channels are packed, and how each is converted.

use rustc_apfloat::Round;

use super::address::Descriptor;
use super::integer::{bit_field, signed_bit_field};
use crate::engine::simulator::float::{from_half, to_half};
use crate::isa::generated::gcn_state::{
    DESCRIPTOR_CHANNELS, DESCRIPTOR_LAYOUT, DESCRIPTOR_NUMBER_KIND, LAYOUTS,
};

/// In the order of their numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ChannelKind {
    Unorm,
    Snorm,
    Uscaled,
    Sscaled,
    Uint,
    Sint,
    SnormOgl,
    Float,
}

const KINDS: [ChannelKind; 8] = {
    use ChannelKind::*;
    [Unorm, Snorm, Uscaled, Sscaled, Uint, Sint, SnormOgl, Float]
};

/// `DST_SEL` values from this one on select a channel. Those below select the constant 0 or 1.
const FIRST_CHANNEL: u32 = 4;

pub(super) struct ElementFormat {
    widths: [u32; 4],
    kind: ChannelKind,
    /// The `DST_SEL` of each register.
    choices: [u32; 4],
}

impl ElementFormat {
    /// The instruction's own format if it has one, and otherwise the descriptor's.
    pub fn new(stated: Option<u32>, descriptor: Descriptor) -> Self {
        let own = (
            descriptor.get(DESCRIPTOR_LAYOUT),
            descriptor.get(DESCRIPTOR_NUMBER_KIND),
        );
        let (layout, kind) = stated.map_or(own, |format| (format & 15, format >> 4));
        let choice = |channel| match stated {
            Some(_) => FIRST_CHANNEL + channel,
            None => descriptor.get(DESCRIPTOR_CHANNELS) >> (3 * channel) & 7,
        };
        Self {
            widths: LAYOUTS[layout as usize],
            kind: KINDS[kind as usize],
            choices: [0, 1, 2, 3].map(choice),
        }
    }

    /// 0 for a layout that is not valid.
    pub fn bytes(&self) -> u32 {
        self.widths.iter().sum::<u32>() / 8
    }

    fn one(&self) -> u32 {
        if matches!(self.kind, ChannelKind::Uint | ChannelKind::Sint) {
            1
        } else {
            1_f32.to_bits()
        }
    }

    fn choose(&self, values: [u32; 4]) -> [u32; 4] {
        self.choices
            .map(|choice| match choice.checked_sub(FIRST_CHANNEL) {
                Some(channel) => values[channel as usize],
                None => self.one() * u32::from(choice == 1),
            })
    }

    /// The first bit and the width of each channel that there is.
    fn channels(&self) -> impl Iterator<Item = (u32, u32)> {
        let widths = self.widths.into_iter().take_while(|&width| width != 0);
        widths.scan(0, |next, width| {
            Some((std::mem::replace(next, *next + width), width))
        })
    }

    /// A missing fourth channel reads as 1, and the others as 0.
    pub fn unpack(&self, words: [u32; 4]) -> [u32; 4] {
        let mut values = [0, 0, 0, self.one()];
        for (value, (first, width)) in values.iter_mut().zip(self.channels()) {
            *value = self.kind.decode(
                bit_field(words[first as usize / 32].into(), first % 32, width),
                width,
            );
        }
        self.choose(values)
    }

    pub fn pack(&self, values: [u32; 4]) -> [u32; 4] {
        let mut words = [0; 4];
        for (value, (first, width)) in self.choose(values).into_iter().zip(self.channels()) {
            words[first as usize / 32] |=
                (bit_field(self.kind.encode(value, width) as u64, 0, width) as u32) << (first % 32);
        }
        words
    }
}

impl ChannelKind {
    fn decode(self, bits: u64, width: u32) -> u32 {
        let (signed, most) = (
            signed_bit_field(bits as i64, 0, width),
            ((1_u64 << width) - 1) as f64,
        );
        let float = match self {
            Self::Uint => return bits as u32,
            Self::Sint => return signed as u32,
            Self::Float if width == 32 => return bits as u32,
            // Floats of 10 and 11 bits are halves without their sign and lowest bits.
            Self::Float => {
                return from_half((bits << 15_u32.saturating_sub(width)) as u16).to_bits();
            }
            Self::Unorm => bits as f64 / most,
            Self::Snorm => (signed as f64 / (most / 2.0).floor()).max(-1.0),
            Self::SnormOgl => (2 * signed + 1) as f64 / most,
            Self::Uscaled => bits as f64,
            Self::Sscaled => signed as f64,
        };
        (float as f32).to_bits()
    }

    fn encode(self, value: u32, width: u32) -> i64 {
        let (float, most) = (f32::from_bits(value), (1_i64 << width) - 1);
        let rounded = |scale: i64| (f64::from(float) * scale as f64).round_ties_even() as i64;
        let (least_signed, most_signed) = (-most / 2 - 1, most / 2);
        match self {
            Self::Uint => i64::from(value).min(most),
            Self::Sint => i64::from(value as i32).clamp(least_signed, most_signed),
            Self::Float if width == 32 => value.into(),
            Self::Float if width == 16 => to_half(float, Round::NearestTiesToEven).into(),
            Self::Float if float.is_sign_negative() && !float.is_nan() => 0,
            Self::Float => (to_half(float, Round::TowardZero) >> (15 - width)).into(),
            Self::Unorm => rounded(most).clamp(0, most),
            Self::Snorm => rounded(most_signed).clamp(-most_signed, most_signed),
            Self::SnormOgl => (rounded(most) >> 1).clamp(least_signed, most_signed),
            Self::Uscaled => rounded(1).clamp(0, most),
            Self::Sscaled => rounded(1).clamp(least_signed, most_signed),
        }
    }
}
