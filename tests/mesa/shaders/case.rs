//! The cases of cases.glsl, and the data and textures that draw.c gives them.

use std::ffi::OsString;
use std::fmt;
use std::path::Path;

use radeon_target::abi::{Addressing, ChannelOrder, ChannelType, Filter, Image, ImageType};
use radeon_target::simulate::{Comparison, SamplerState, Texture};
use radeon_target::{Chip, Subtarget};

pub type Pixel = [u32; 4];

/// Each word of a pixel that nothing has drawn.
pub const DISCARDED: u32 = 0xd15_ca2d;

/// The side of the target.
pub const SIDE: u32 = 16;

pub struct Case {
    /// Its name, its type and its options.
    heading: Vec<&'static str>,
    body: &'static str,
    pub is_for_vertices: bool,
}

impl Case {
    pub fn all() -> Vec<Case> {
        let sections = include_str!("cases.glsl").split("\n//# ").skip(1);
        let both = sections.flat_map(|section| {
            let (heading, body) = section.split_once('\n').unwrap();
            [false, true].map(|is_for_vertices| Case {
                heading: heading.split(' ').collect(),
                body,
                is_for_vertices,
            })
        });
        let other_stage = |case: &Case| ["vertex", "pixel"][usize::from(case.is_for_vertices)];
        both.filter(|it| !it.has(other_stage(it))).collect()
    }

    pub fn name(&self) -> &'static str {
        self.heading[0]
    }

    fn has(&self, option: &str) -> bool {
        self.heading[2..].contains(&option)
    }

    fn stage(&self) -> &'static str {
        ["pixel", "vertex"][usize::from(self.is_for_vertices)]
    }

    pub fn gives_floats(&self) -> bool {
        self.heading[1] == "vec4"
    }

    pub fn suits(&self, chip: Chip) -> bool {
        !self.has("late") || is_late(chip)
    }

    fn source(&self) -> String {
        let version = if self.has("late") { 400 } else { 330 };
        let stage = ["", "#define FOR_VERTICES"][usize::from(self.is_for_vertices)];
        let (ty, body) = (self.heading[1], self.body);
        let function = format!("{ty} f(vec4 a, vec4 b, uint i) {{\n{body}\n}}");
        let frame = include_str!("frame.glsl").replace("FUNCTION", &function);
        format!("#version {version}\n{stage}\n{frame}")
    }

    /// With OpenGL's numbers for its minifying filter, its wrap and its comparison.
    pub fn sampler(&self) -> (SamplerState, [u32; 3]) {
        let [is_linear, is_trilinear] = ["linear", "trilinear"].map(|it| self.has(it));
        let minifying = match self.name() {
            "rectangle" => 0x2600,
            _ => 0x2700 + 2 * u32::from(is_trilinear),
        };
        let (addressing, wrap) = match () {
            _ if self.has("mirrored") => (Addressing::MirroredRepeat, 0x8370),
            _ if self.has("edge") => (Addressing::ClampToEdge, 0x812f),
            _ if self.has("border") => (Addressing::Clamp, 0x812d),
            _ => (Addressing::Repeat, 0x2901),
        };
        let (comparison, function) = match self.has("greater") {
            true => (Comparison::Greater, 0x204),
            false => (Comparison::LessEqual, 0x203),
        };
        let filter = |is_linear| [Filter::Nearest, Filter::Linear][usize::from(is_linear)];
        let sampler = SamplerState::new(addressing, filter(is_linear));
        (
            sampler.mipmaps(filter(is_trilinear)).compare(comparison),
            [minifying + u32::from(is_linear), wrap, function],
        )
    }

    /// The one texture that it names, as draw.c fills it.
    pub fn texture(&self) -> Option<Texture> {
        use ImageType::*;
        let mut names = self.body.split(['(', ',']);
        let name = names.find(|it| TEXTURES.split(' ').any(|name| name == *it))?;
        let data = data();
        let levels = (0..if name == "rectangle" { 1 } else { 4 }).map(|level| {
            let (wide, high) = (16 >> level, 8 >> level);
            let (ty, size) = match name {
                "line" => (Image1d, vec![wide]),
                "lines" => (Image1dArray, vec![wide, 3]),
                "planes" => (Image2dArray, vec![wide, high, 3]),
                "volume" => (Image3d, vec![wide, high, high]),
                "cube" => (Image2dArray, vec![high, high, 6]),
                _ => (Image2d, vec![wide, high]),
            };
            let order = [ChannelOrder::Rgba, ChannelOrder::R][usize::from(name == "shadow")];
            let image = Image::new(ty, &size, order, ChannelType::Float).unwrap();
            let texels = &data[4096 * level..][..image.pixels().len()];
            image.with_pixels(texels).unwrap()
        });
        let texture = match name {
            "cube" => Texture::cube(levels.collect()),
            _ => Texture::with_levels(levels.collect()),
        };
        Some(texture.unwrap())
    }
}

const TEXTURES: &str = "line lines plane planes rectangle volume cube shadow";

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.name(), self.stage())
    }
}

/// Whether it is of Evergreen or later.
pub fn is_late(chip: Chip) -> bool {
    Subtarget::from(chip).instruction_set().has("INTERP_XY")
}

/// Floats from 0 to 1, in steps of 1/1024.
pub fn data() -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(24);
    let floats = (0..1 << 13).map(|_| f32::from(random.u16(..1024)) / 1024.0);
    floats.flat_map(f32::to_le_bytes).collect()
}

/// The arguments of draw.c, whose files are written to `directory`.
pub fn arguments(cases: &[Case], directory: &Path) -> Vec<OsString> {
    let file = |name: &str, contents: &[u8]| {
        std::fs::write(directory.join(name), contents).unwrap();
        directory.join(name).into()
    };
    let mut arguments = vec![file("data", &data())];
    for case in cases {
        let source = file(&case.to_string(), case.source().as_bytes());
        arguments.extend([source, case.stage().into()]);
        arguments.extend(case.sampler().1.map(|it| it.to_string().into()));
    }
    arguments
}
