//! `run`

use std::borrow::Cow;
use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::description::subtarget::Subtarget;
use crate::engine::simulator::Profile;
use crate::runtime::{DataType, Outputs};

/// The contents of the buffers after the launch.
#[derive(Debug, Serialize, JsonSchema)]
pub struct RunReport<'a> {
    device: &'a str,
    kernel: &'a str,
    group_size: [u32; 3],
    /// Buffers, and the pixels of images.
    buffers: Vec<BufferReport<'a>>,
    /// What the kernel wrote with `printf`, if anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    printed: Option<Cow<'a, str>>,
    /// True if that output was truncated for lack of space.
    #[serde(skip_serializing_if = "Option::is_none")]
    print_cut: Option<bool>,
    #[serde(skip)]
    outputs: &'a Outputs,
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
            outputs,
            profile: None,
        }
    }

    /// Also shows the pixels of these arguments. Any that is not an image is skipped.
    #[must_use]
    pub fn with_images(mut self, images: impl IntoIterator<Item = usize>) -> Self {
        for index in images {
            self.buffers
                .extend(self.outputs.pixels(index).map(|(ty, pixels)| BufferReport {
                    index,
                    r#type: ty.to_string(),
                    values: Elements(ty, pixels),
                }));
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
        for BufferReport {
            index,
            r#type,
            values,
        } in &self.buffers
        {
            write!(f, "{index}: {type}[{}] = ", values.spelled().len())?;
            let separator = if values.0.lanes() > 1 { ", " } else { " " };
            for (place, lanes) in values.spelled().enumerate() {
                write!(
                    f,
                    "{}{}",
                    if place == 0 { "" } else { separator },
                    lanes.join(" ")
                )?;
            }
            writeln!(f)?;
        }
        self.profile.iter().try_for_each(|profile| {
            write!(f, "kernel `{}`:\n{profile}", self.kernel.escape_debug())
        })
    }
}
