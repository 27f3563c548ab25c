//! `run`

use std::borrow::Cow;
use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::description::subtarget::Subtarget;
use crate::engine::simulator::Profile;
use crate::runtime::data::NumberKind;
use crate::runtime::{DataType, Export, Exports, Outputs, Shader};

/// The contents of the buffers after the launch, or a shader's exports.
#[derive(Debug, Serialize, JsonSchema)]
pub struct RunReport<'a> {
    device: &'a str,
    /// The name of the kernel or the shader.
    kernel: &'a str,
    /// For a shader, the size of a wave.
    group_size: [u32; 3],
    /// Buffers, and the pixels of images.
    buffers: Vec<BufferReport<'a>>,
    /// Only for a shader.
    #[serde(skip_serializing_if = "Option::is_none")]
    exports: Option<Vec<ExportReport<'a>>>,
    /// The numbers of the pixels that a shader has discarded, counted row by row, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    discarded: Option<Vec<usize>>,
    /// What the kernel wrote with `printf`, if anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    printed: Option<Cow<'a, str>>,
    /// True if that output was truncated for lack of space.
    #[serde(skip_serializing_if = "Option::is_none")]
    print_cut: Option<bool>,
    #[serde(skip)]
    outputs: Option<&'a Outputs>,
    /// With `--profile`, what was executed.
    #[serde(skip_serializing_if = "Option::is_none")]
    profile: Option<Profile>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct BufferReport<'a> {
    /// Its index among the arguments, from 0.
    index: usize,
    r#type: String,
    /// Every lane of every element: a number, or "nan", "inf" or "-inf".
    #[schemars(with = "Vec<serde_json::Value>")]
    values: Elements<'a>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct ExportReport<'a> {
    /// Such as "position", "parameter0" or "pixel0".
    name: String,
    /// Four floats for each vertex or pixel, row by row: a number, or "nan", "inf" or "-inf".
    #[schemars(with = "Vec<serde_json::Value>")]
    values: Elements<'a>,
}

/// A buffer's bytes, formatted lazily as they are written.
#[derive(Debug)]
struct Elements<'a>(DataType, &'a [u8]);

impl Elements<'_> {
    /// Each element, as the text of its lanes.
    fn spelled(&self) -> impl ExactSizeIterator<Item = Vec<String>> {
        self.1
            .chunks(self.0.size())
            .map(|element| self.0.decode(element))
    }
}

impl fmt::Display for Elements<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}] = ", self.0, self.spelled().len())?;
        let separator = if self.0.lanes() > 1 { ", " } else { " " };
        for (place, lanes) in self.spelled().enumerate() {
            let before = if place == 0 { "" } else { separator };
            write!(f, "{before}{}", lanes.join(" "))?;
        }
        Ok(())
    }
}

impl Serialize for Elements<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let number = |text: String| text.parse().map_or(text.into(), serde_json::Value::Number);
        serializer.collect_seq(self.spelled().flatten().map(number))
    }
}

impl<'a> RunReport<'a> {
    /// Shows these arguments, each given by its index and its element type. Any that is not a
    /// buffer is skipped.
    pub fn new(
        subtarget: &'a Subtarget,
        outputs: &'a Outputs,
        buffers: impl IntoIterator<Item = (usize, DataType)>,
    ) -> Self {
        let buffer = |(index, ty): (usize, DataType)| {
            Some(BufferReport {
                index,
                r#type: ty.to_string(),
                values: Elements(ty, outputs.bytes(index)?),
            })
        };
        RunReport {
            device: subtarget.device_name(),
            kernel: outputs.kernel(),
            group_size: outputs.group_size(),
            buffers: buffers.into_iter().filter_map(buffer).collect(),
            printed: Some(String::from_utf8_lossy(outputs.printed())).filter(|it| !it.is_empty()),
            print_cut: outputs.is_print_cut().then_some(true),
            outputs: Some(outputs),
            profile: None,
            exports: None,
            discarded: None,
        }
    }

    /// Shows those of these exports that the shader has.
    pub fn of_shader(
        subtarget: &'a Subtarget,
        shader: &Shader<'a>,
        exports: &'a Exports,
        shown: impl IntoIterator<Item = Export>,
    ) -> Self {
        let vector = DataType {
            class: NumberKind::Float,
            lane_bytes: 4,
            lanes: 4,
        };
        let export = |export: Export| {
            Some(ExportReport {
                name: export.to_string(),
                values: Elements(vector, exports.bytes(export)?),
            })
        };
        let discarded = (0..exports.discarded.len()).filter(|&pixel| exports.is_discarded(pixel));
        RunReport {
            device: subtarget.device_name(),
            kernel: shader.name(),
            group_size: [subtarget.nearest_chip().wavefront_size(), 1, 1],
            buffers: Vec::new(),
            exports: Some(shown.into_iter().filter_map(export).collect()),
            discarded: Some(Vec::from_iter(discarded)).filter(|it| !it.is_empty()),
            printed: None,
            print_cut: None,
            outputs: None,
            profile: None,
        }
    }

    /// Also shows the pixels of these arguments. Any that is not an image is skipped.
    #[must_use]
    pub fn with_images(mut self, images: impl IntoIterator<Item = usize>) -> Self {
        for index in images {
            self.buffers
                .extend(
                    self.outputs
                        .and_then(|it| it.pixels(index))
                        .map(|(ty, pixels)| BufferReport {
                            index,
                            r#type: ty.to_string(),
                            values: Elements(ty, pixels),
                        }),
                );
        }
        self.buffers.sort_by_key(|buffer| buffer.index);
        self
    }

    /// Adds the execution profile.
    #[must_use]
    pub fn with_profile(self, profile: Option<Profile>) -> Self {
        RunReport { profile, ..self }
    }
}

impl fmt::Display for RunReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in self.printed.iter().flat_map(|it| it.split_terminator('\n')) {
            writeln!(f, "{line}")?;
        }
        for buffer in &self.buffers {
            writeln!(f, "{}: {}", buffer.index, buffer.values)?;
        }
        for export in self.exports.iter().flatten() {
            writeln!(f, "{}: {}", export.name, export.values)?;
        }
        if let Some(discarded) = &self.discarded {
            writeln!(f, "discarded: {}", discarded.len())?;
        }
        let what = if self.exports.is_some() {
            "shader"
        } else {
            "kernel"
        };
        self.profile.iter().try_for_each(|profile| {
            write!(f, "{what} `{}`:\n{profile}", self.kernel.escape_debug())
        })
    }
}
