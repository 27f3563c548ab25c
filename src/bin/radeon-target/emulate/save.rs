//! The files that `--save` and `--save-text` write.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use radeon_target::abi::Image;
use radeon_target::emulate::{DataType, Outputs, TextArgument};

use crate::Failure;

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

/// One buffer or image to write.
pub struct Save<'a> {
    pub index: usize,
    pub path: &'a Path,
    ty: DataType,
    is_image: bool,
    format: Format,
}

impl<'a> Save<'a> {
    /// Chooses the format by the file's name. `argument` must be a buffer or an image.
    pub fn new(
        (index, path): &'a (usize, PathBuf),
        argument: &TextArgument,
        as_text: bool,
    ) -> Result<Self, Failure> {
        let is_image = argument.image_size().is_some();
        let refuse = |why: &str| {
            let path = path.display();
            Err(Failure::usage(format_args!(
                "cannot save argument {index} as {path}: {why}"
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
            "png" => return refuse("a buffer has no width and height; pass it as an image"),
            other if UNWRITTEN.split(' ').any(|it| it == other) => {
                return refuse(
                    "that format is not written; end the name in .npy, .csv, .tsv, .txt, .png or, for bare bytes, .bin",
                );
            }
            _ if as_text => Format::Text(" "),
            _ => Format::Bytes,
        };
        Ok(Save {
            index: *index,
            path,
            ty: argument.element_type().expect("it is a buffer or an image"),
            is_image,
            format,
        })
    }

    pub fn is_text(&self) -> bool {
        matches!(self.format, Format::Text(_))
    }

    pub fn contents<'o>(&self, outputs: &'o Outputs) -> Result<Cow<'o, [u8]>, Failure> {
        let index = self.index;
        let lost = || {
            Failure::refused(format_args!(
                "the kernel overwrote the header of image {index}"
            ))
        };
        let image = self.is_image.then(|| outputs.image(index).ok_or_else(lost));
        let image: Option<Image> = image.transpose()?;
        let bytes: Cow<[u8]> = match &image {
            Some(image) if self.format == Format::Png => return Ok(image.to_png().into()),
            Some(image) => image.pixels().to_vec().into(),
            None => outputs.bytes(index).expect("it is a buffer").into(),
        };
        Ok(match self.format {
            Format::Text(separator) => {
                let line = |element| self.ty.decode(element).join(separator) + "\n";
                let text: String = bytes.chunks(self.ty.size()).map(line).collect();
                text.into_bytes().into()
            }
            Format::Npy => self.ty.to_npy(&bytes).into(),
            Format::Bytes | Format::Png => bytes,
        })
    }
}
