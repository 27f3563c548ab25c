//! Converts the colour of `clEnqueueFillImage` to a pixel, as `write_image…` would.

use half::f16;
use radeon_target::abi::{ChannelOrder, ChannelType};

use super::Format;

impl Format {
    /// `colour` has the bits of red, green, blue and alpha: floats, unless the format holds integers.
    pub fn encode(self, colour: [u32; 4]) -> Vec<u8> {
        let components: &[usize] = match self.order {
            ChannelOrder::A => &[3],
            ChannelOrder::Ra => &[0, 3],
            ChannelOrder::Bgra => &[2, 1, 0, 3],
            ChannelOrder::Argb => &[3, 0, 1, 2],
            _ => &[0, 1, 2, 3][..self.order.channels()],
        };
        let channels = components
            .iter()
            .map(|&it| channel(self.channel_type, colour[it]));
        let bytes = |channel: u32| {
            channel
                .to_le_bytes()
                .into_iter()
                .take(self.channel_type.bytes())
        };
        channels.flat_map(bytes).collect()
    }
}

fn channel(ty: ChannelType, bits: u32) -> u32 {
    use ChannelType::*;
    let (float, signed) = (f32::from_bits(bits), bits as i32);
    // Casts from floats saturate, and turn NaN into 0.
    let scaled = |factor: f32| (float * factor).round_ties_even();
    match ty {
        UnormInt8 => (scaled(255.0) as u8).into(),
        UnormInt16 => (scaled(65535.0) as u16).into(),
        SnormInt8 => scaled(127.0) as i8 as u32,
        SnormInt16 => scaled(32767.0) as i16 as u32,
        SignedInt8 => signed.clamp(i8::MIN.into(), i8::MAX.into()) as u32,
        SignedInt16 => signed.clamp(i16::MIN.into(), i16::MAX.into()) as u32,
        UnsignedInt8 => bits.min(u8::MAX.into()),
        UnsignedInt16 => bits.min(u16::MAX.into()),
        HalfFloat => f16::from_f32(float).to_bits().into(),
        _ => bits,
    }
}
