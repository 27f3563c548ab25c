//! The files that `--save` and `--save-text` write.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;

use radeon_target::abi::Image;
use radeon_target::emulate::DataType;
use radeon_target::report::RunReport;

use crate::compile::{Writer, is_stdout};
use crate::{Context, Failure, output};

/// Extensions that promise a format which is not written. Any unknown one is free for bare bytes.
const UNWRITTEN: &str = "avif bmp bz2 dds exr feather gif gz h5 hdf5 hdr heic html ico jpeg jpg json jsonl \
    jxl ktx mat npz ods pam parquet pbm pdf pfm pgm pickle pkl pnm ppm pt qoi safetensors svg tar tga \
    tif tiff toml wav webp xls xlsx xml xz yaml yml zip zst";

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Bytes,
    Npy,
    Png,
    /// An element a line, with this between its lanes.
    Text(&'static str),
}

/// One buffer, image or export to write.
pub struct Save<'a> {
    path: &'a Path,
    ty: DataType,
    format: Format,
}

impl<'a> Save<'a> {
    /// Chooses the format by the file's name. Errors call the data `what`.
    pub fn new(
        what: impl Display,
        path: &'a Path,
        ty: DataType,
        is_image: bool,
        as_text: bool,
    ) -> Result<Self, Failure> {
        let refuse = |why: &str| {
            let path = path.display();
            Err(Failure::usage(format_args!(
                "cannot save {what} as {path}: {why}"
            )))
        };
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let format = match extension.to_str().unwrap_or_default() {
            "csv" => Format::Text(","),
            "tsv" => Format::Text("\t"),
            "txt" => Format::Text(" "),
            "npy" | "png" if as_text => return refuse("that is no text file; use `--save`"),
            "npy" => Format::Npy,
            "png" if is_image => Format::Png,
            "png" => {
                return refuse(
                    "it has no width and height; save a render target, or pass it as an image",
                );
            }
            other if UNWRITTEN.split(' ').any(|it| it == other) => {
                return refuse(
                    "that format is not written; end the name in .npy, .csv, .tsv, .txt, .png or, for bare bytes, .bin",
                );
            }
            _ if as_text => Format::Text(" "),
            _ => Format::Bytes,
        };
        Ok(Save { path, ty, format })
    }

    fn is_text(&self) -> bool {
        matches!(self.format, Format::Text(_))
    }

    pub fn is_picture(&self) -> bool {
        self.format == Format::Png
    }

    pub fn of_image(&self, image: &Image) -> Cow<'static, [u8]> {
        match self.format {
            Format::Png => image.to_png().into(),
            _ => self.of_bytes(image.pixels()).into_owned().into(),
        }
    }

    pub fn of_bytes<'b>(&self, bytes: &'b [u8]) -> Cow<'b, [u8]> {
        match self.format {
            Format::Text(separator) => {
                let line = |element| self.ty.decode(element).join(separator) + "\n";
                let text: String = bytes.chunks(self.ty.size()).map(line).collect();
                text.into_bytes().into()
            }
            Format::Npy => self.ty.to_npy(bytes).into(),
            Format::Bytes | Format::Png => bytes.into(),
        }
    }
}

pub fn check_streams<T>(saves: &[(T, Save<'_>)], context: &Context) -> Result<(), Failure> {
    if context.json && saves.iter().any(|(_, save)| is_stdout(save.path)) {
        return Err(Failure::usage(
            "--json takes standard output, so nothing can be saved there; name a file",
        ));
    }
    Ok(())
}

/// Writes the files and the report. Standard output gets its data after the report, which starts with
/// what a kernel printed.
pub fn write_all<'b, T>(
    saves: &[(T, Save<'_>)],
    report: &RunReport<'_>,
    writer: &mut Writer,
    context: &Context,
    contents: impl Fn(&T, &Save<'_>) -> Result<Cow<'b, [u8]>, Failure>,
) -> Result<(), Failure> {
    let (streamed, filed): (Vec<_>, Vec<_>) = saves.iter().partition(|it| is_stdout(it.1.path));
    let mut write = |(output, save): &(T, Save<'_>)| {
        let contents = contents(output, save)?;
        writer.write(save.path, &contents).map_err(Failure::refused)
    };
    filed.into_iter().try_for_each(&mut write)?;
    if streamed.iter().all(|(_, save)| save.is_text()) {
        output::report(report, context)?;
    } else {
        output::eprint(report);
    }
    streamed.into_iter().try_for_each(write)
}
