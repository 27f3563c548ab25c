//! OpenCL's constants for images and samplers.

/// An enum of constants, each with OpenCL's number for it and its name without the prefix.
macro_rules! constants {
    ($(#[$doc:meta])* $name:ident:
        $($(#[$meaning:meta])* $variant:ident = $code:literal, $spelling:literal;)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$meaning])* $variant,)*
        }

        impl $name {
            /// Every value.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in lower case.
            pub fn name(self) -> &'static str {
                [$($spelling),*][self as usize]
            }

            /// OpenCL's number for it.
            pub fn code(self) -> u32 {
                [$($code),*][self as usize]
            }

            /// The one with this number.
            pub fn from_code(code: u32) -> Option<Self> {
                Self::ALL.iter().copied().find(|it| it.code() == code)
            }
        }
    };
}

constants! {
    /// The type of an image, numbered as the host's `CL_MEM_OBJECT_…`.
    ImageType:
    /// `image1d_t`
    Image1d = 0x10f4, "image1d";
    /// `image1d_buffer_t`, which is read without a sampler.
    Image1dBuffer = 0x10f6, "image1d_buffer";
    /// `image1d_array_t`
    Image1dArray = 0x10f5, "image1d_array";
    /// `image2d_t`
    Image2d = 0x10f1, "image2d";
    /// `image2d_array_t`
    Image2dArray = 0x10f3, "image2d_array";
    /// `image3d_t`
    Image3d = 0x10f2, "image3d";
}

constants! {
    /// Which components a pixel holds. A missing colour reads as 0, and a missing alpha as 1.
    ChannelOrder:
    /// Red.
    R = 0x10b0, "r";
    /// Red, with a transparent border.
    Rx = 0x10ba, "rx";
    /// Alpha.
    A = 0x10b1, "a";
    /// One channel for all four components.
    Intensity = 0x10b8, "intensity";
    /// One channel for red, green and blue.
    Luminance = 0x10b9, "luminance";
    /// Red and green.
    Rg = 0x10b2, "rg";
    /// Red and green, with a transparent border.
    Rgx = 0x10bb, "rgx";
    /// Red and alpha.
    Ra = 0x10b3, "ra";
    /// Red, green, blue and alpha.
    Rgba = 0x10b5, "rgba";
    /// Blue, green, red and alpha.
    Bgra = 0x10b6, "bgra";
    /// Alpha, red, green and blue.
    Argb = 0x10b7, "argb";
}

constants! {
    /// How each channel of a pixel is stored.
    ChannelType:
    /// A `char`, normalized to the range -1 to 1.
    SnormInt8 = 0x10d0, "snorm_int8";
    /// A `short`, normalized to the range -1 to 1.
    SnormInt16 = 0x10d1, "snorm_int16";
    /// A `uchar`, normalized to the range 0 to 1.
    UnormInt8 = 0x10d2, "unorm_int8";
    /// A `ushort`, normalized to the range 0 to 1.
    UnormInt16 = 0x10d3, "unorm_int16";
    /// A `char`.
    SignedInt8 = 0x10d7, "signed_int8";
    /// A `short`.
    SignedInt16 = 0x10d8, "signed_int16";
    /// An `int`.
    SignedInt32 = 0x10d9, "signed_int32";
    /// A `uchar`.
    UnsignedInt8 = 0x10da, "unsigned_int8";
    /// A `ushort`.
    UnsignedInt16 = 0x10db, "unsigned_int16";
    /// A `uint`.
    UnsignedInt32 = 0x10dc, "unsigned_int32";
    /// A `half`.
    HalfFloat = 0x10dd, "half_float";
    /// A `float`.
    Float = 0x10de, "float";
}

constants! {
    /// What a read outside an image gives, numbered as a kernel's `CLK_ADDRESS_…`.
    Addressing:
    /// OpenCL leaves it undefined. Here it is the nearest pixel.
    None = 0, "none";
    /// The nearest pixel.
    ClampToEdge = 2, "clamp_to_edge";
    /// The border, which is black.
    Clamp = 4, "clamp";
    /// The image repeats. It needs normalized coordinates.
    Repeat = 6, "repeat";
    /// The image repeats, mirrored every other time. It needs normalized coordinates.
    MirroredRepeat = 8, "mirrored_repeat";
}

constants! {
    /// What a read between pixels gives, numbered as a kernel's `CLK_FILTER_…`.
    Filter:
    /// The pixel that the coordinates fall in.
    Nearest = 0x10, "nearest";
    /// A blend of the pixels around them.
    Linear = 0x20, "linear";
}

impl ImageType {
    /// The number of coordinates of a pixel, counting an array's layer.
    pub fn coordinates(self) -> usize {
        match self {
            Self::Image1d | Self::Image1dBuffer => 1,
            Self::Image1dArray | Self::Image2d => 2,
            Self::Image2dArray | Self::Image3d => 3,
        }
    }
}

impl ChannelOrder {
    /// The number of channels in a pixel.
    pub fn channels(self) -> usize {
        self.components().len()
    }

    /// For each channel, the component that is written to it: 0 for red, up to 3 for alpha.
    pub(crate) fn components(self) -> &'static [usize] {
        match self {
            Self::R | Self::Rx | Self::Intensity | Self::Luminance => &[0],
            Self::A => &[3],
            Self::Rg | Self::Rgx => &[0, 1],
            Self::Ra => &[0, 3],
            Self::Rgba => &[0, 1, 2, 3],
            Self::Bgra => &[2, 1, 0, 3],
            Self::Argb => &[3, 0, 1, 2],
        }
    }

    /// Whether OpenCL has the format of this order and `ty`.
    pub fn admits(self, ty: ChannelType) -> bool {
        match self {
            Self::Intensity | Self::Luminance => !ty.is_integer(),
            Self::Bgra | Self::Argb => ty.bytes() == 1,
            _ => true,
        }
    }
}

impl ChannelType {
    /// The size of a channel in bytes.
    pub fn bytes(self) -> usize {
        use ChannelType::*;
        match self {
            SnormInt8 | UnormInt8 | SignedInt8 | UnsignedInt8 => 1,
            SnormInt16 | UnormInt16 | SignedInt16 | UnsignedInt16 | HalfFloat => 2,
            SignedInt32 | UnsignedInt32 | Float => 4,
        }
    }

    /// Whether a kernel reads it as integers.
    pub(crate) fn is_integer(self) -> bool {
        (Self::SignedInt8.code()..=Self::UnsignedInt32.code()).contains(&self.code())
    }
}

/// How an image is read. A kernel takes it as a value of 32 bits.
///
/// ```
/// use radeon_target::abi::{Addressing, Filter, Sampler};
///
/// assert_eq!(Sampler::normalized(Addressing::Repeat, Filter::Linear).bits(), 0x27);
/// assert_eq!(Sampler::unnormalized(Addressing::Repeat, Filter::Linear), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler(u32);

impl Sampler {
    /// A sampler whose coordinates run from 0 to 1 across the image.
    pub fn normalized(addressing: Addressing, filter: Filter) -> Sampler {
        Sampler(1 | addressing.code() | filter.code())
    }

    /// A sampler whose coordinates count pixels; `None` if `addressing` repeats the image.
    pub fn unnormalized(addressing: Addressing, filter: Filter) -> Option<Sampler> {
        let repeats = matches!(addressing, Addressing::Repeat | Addressing::MirroredRepeat);
        (!repeats).then(|| Sampler(addressing.code() | filter.code()))
    }

    /// The value to pass: the bitwise or of its three `CLK_…` constants.
    pub fn bits(self) -> u32 {
        self.0
    }
}
