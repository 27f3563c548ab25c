//! Arguments as the command line spells them.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::sheet::Shape;
use super::text_image::{self, ImageRequest};
use super::{npy, png};
use crate::common::input;
use crate::description::abi::image::ImageHeader;
use crate::runtime::launch::Contents;
use crate::runtime::{Argument, DataError, DataType};

/// No device of these generations gives one buffer more.
const MAX_BYTES: usize = 1 << 30;

pub(super) type Unparsed = Box<dyn std::error::Error>;

/// An [`Argument`] that was read from text, such as `float=2.5`, `int[256]=0,1`, `float[]=@FILE`,
/// `struct:int=1,2`, `local:1024`, `null`, `same:0`, `image2d=@FILE.png` or `sampler=linear`.
///
/// ```
/// use radeon_target::emulate::{Launch, TextArgument};
///
/// let buffer = TextArgument::parse("int2[64]=1,-1")?;
/// assert_eq!(buffer.element_type(), Some("int2".parse()?));
/// let launch = Launch::new(&[64]).argument(buffer.into());
/// # Ok::<(), radeon_target::emulate::DataError>(())
/// ```
#[derive(Clone, Debug)]
pub struct TextArgument {
    argument: Argument,
    buffer: Option<DataType>,
    image: Option<ImageHeader>,
    file: Option<PathBuf>,
}

impl TextArgument {
    /// Reads the text, and any file that it names after `@` or `raw@`.
    ///
    /// # Errors
    ///
    /// If it is none of the forms, or its values do not suit its type or its length.
    pub fn parse(text: &str) -> Result<TextArgument, DataError> {
        parse(text, None).map_err(|error| DataError(error.to_string()))
    }

    /// Reads all the arguments of a launch. An image with neither a size nor values, such as a bare
    /// `image2d`, is a blank one like the first that has them. `same:N` gets the type and size of N.
    ///
    /// # Errors
    ///
    /// With the index of one that does not parse.
    pub fn parse_all(texts: &[impl AsRef<str>]) -> Result<Vec<TextArgument>, DataError> {
        let mut order: Vec<_> = texts.iter().map(AsRef::as_ref).enumerate().collect();
        order.sort_by_key(|(_, text)| {
            ImageRequest::parse(text.trim()).is_ok_and(|it| !it.has_size())
        });
        let (mut parsed, mut model) = (BTreeMap::new(), None);
        for (index, text) in order {
            let argument = parse(text, model)
                .map_err(|error| DataError(format!("argument {index}: {error}")))?;
            model = model.or(argument.image);
            parsed.insert(index, argument);
        }
        let mut parsed: Vec<_> = parsed.into_values().collect();
        for index in 0..parsed.len() {
            if let Contents::Same(earlier) = parsed[index].argument.0
                && earlier < index
            {
                (parsed[index].buffer, parsed[index].image) =
                    (parsed[earlier].buffer, parsed[earlier].image);
            }
        }
        Ok(parsed)
    }

    /// Its size along each coordinate, if it is an image.
    pub fn image_size(&self) -> Option<&[u32]> {
        self.image.as_ref().map(ImageHeader::size)
    }

    /// The type of its elements if it is a buffer, or of its pixels if it is an image.
    pub fn element_type(&self) -> Option<DataType> {
        self.buffer
    }

    /// Its value, or the contents of its buffer. Those of an image start with its header.
    pub fn bytes(&self) -> Option<&[u8]> {
        match &self.argument.0 {
            Contents::Value { bytes, .. } | Contents::Buffer(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// The file that it was read from.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }
}

impl From<TextArgument> for Argument {
    fn from(parsed: TextArgument) -> Argument {
        parsed.argument
    }
}

fn parse(text: &str, model: Option<ImageHeader>) -> Result<TextArgument, Unparsed> {
    let (head, values) = text
        .split_once('=')
        .map_or((text, None), |(head, values)| (head, Some(values)));
    let head = head.trim();
    let file = values.and_then(|values| values.strip_prefix("raw@").or(values.strip_prefix('@')));
    let is_raw = values.is_some_and(|values| values.starts_with("raw@"));
    // A pipe can be read only once.
    let load = |path| {
        let bytes = File::open(path).and_then(|file| input::read(file, MAX_BYTES));
        let bytes = bytes.map_err(|error| format!("cannot read {path}: {error}"))?;
        Ok::<_, String>((path, bytes))
    };
    let loaded = file.map(load).transpose()?;
    let contents = |ty: DataType, loaded: Option<(&str, Vec<u8>)>| -> Result<Vec<u8>, Unparsed> {
        let values = values.ok_or_else(|| format!("expected values, as in `{head}=1`"))?;
        let shape = match (head.ends_with("[]"), &loaded) {
            (false, _) => Shape::List,
            (true, Some(_)) => Shape::Table,
            (true, None) => Shape::of_typed(values.as_bytes()),
        };
        let bytes = match loaded {
            Some((_, file)) if is_raw && !npy::is_npy(&file) => file,
            Some((path, file)) => decode(ty, path, &file, shape)?,
            None => ty.encode_as(values.as_bytes(), shape)?,
        };
        match bytes.len() {
            0 => Err("there are no values".into()),
            length if length.is_multiple_of(ty.size()) => Ok(bytes),
            length => Err(format!("{length} bytes are not a whole number of {ty}").into()),
        }
    };

    let (mut buffer, mut header) = (None, None);
    let argument = if text == "null" {
        Argument::null()
    } else if let Some(bytes) = text.strip_prefix("local:") {
        Argument::local(
            bytes
                .parse()
                .map_err(|_| "expected a number of bytes, as in `local:1024`")?,
        )
    } else if let Some(index) = text.strip_prefix("same:") {
        Argument::same(
            (index.trim().parse()).map_err(|_| "expected an argument's index, as in `same:0`")?,
        )
    } else if matches!(head, "sampler" | "sampler_t") {
        text_image::sampler(values.unwrap_or_default())?.into()
    } else if head.starts_with("image") {
        let request = ImageRequest::parse(head)?;
        let image = match loaded {
            Some((path, file)) if !is_raw && request.takes_picture(&file) => request
                .of_picture(&file)
                .map_err(|error| format!("{path}: {error}"))?,
            _ if values.is_some() => {
                request.of_values(file.is_some(), |ty| contents(ty, loaded))?
            }
            _ => request
                .header(model.filter(|_| !request.has_size()))?
                .blank(),
        };
        (buffer, header) = (Some(image.header.pixel_type()), Some(image.header));
        image.into()
    } else if let Some(name) = head.strip_prefix("struct:") {
        let ty: DataType = name.parse()?;
        Argument(Contents::Value {
            bytes: contents(ty, loaded)?,
            float: None,
            alignment: Some(ty.size() as u32),
        })
    } else if let Some((name, length)) =
        head.strip_suffix(']').and_then(|head| head.split_once('['))
    {
        let ty = *buffer.insert(name.parse::<DataType>()?);
        Argument::bytes(match (buffer_size(ty, length)?, values) {
            (None, _) => contents(ty, loaded)?,
            (Some(size), None) => vec![0; size],
            (Some(size), Some(_)) => {
                let given = contents(ty, loaded)?;
                fill(&given, size, file.is_some()).ok_or_else(|| {
                    format!("{} elements do not fill {head}", given.len() / ty.size())
                })?
            }
        })
    } else {
        let ty = head.parse()?;
        let bytes = contents(ty, loaded)?;
        if bytes.len() != ty.size() {
            return Err(
                format!("there are too many values for one {ty}; a buffer is `{ty}[]=…`").into(),
            );
        }
        Argument::encoded(ty, bytes)
    };
    Ok(TextArgument {
        argument,
        buffer,
        image: header,
        file: file.map(PathBuf::from),
    })
}

/// Repeats `given` to make `size` bytes. A file of the wrong length is a mistake, not a pattern.
pub(super) fn fill(given: &[u8], size: usize, is_file: bool) -> Option<Vec<u8>> {
    let fits = size.is_multiple_of(given.len()) && (!is_file || given.len() == size);
    fits.then(|| given.repeat(size / given.len()))
}

/// `None` if the values are to give it.
fn buffer_size(ty: DataType, length: &str) -> Result<Option<usize>, String> {
    if length.is_empty() {
        return Ok(None);
    }
    let most = MAX_BYTES / ty.size();
    let length = length
        .parse()
        .ok()
        .filter(|length| (1..=most).contains(length));
    Ok(Some(
        ty.size() * length.ok_or_else(|| format!("the length must be from 1 to {most}"))?,
    ))
}

/// The bytes for a file of numbers.
fn decode(ty: DataType, path: &str, file: &[u8], shape: Shape) -> Result<Vec<u8>, String> {
    ty.encode_as(file, shape).map_err(|error| {
        let hint = if png::is_png(file) {
            "; a picture is passed as `image2d=@FILE`"
        } else if !npy::is_npy(file) && (file.contains(&0) || str::from_utf8(file).is_err()) {
            "; `@` reads text, and `raw@` bytes"
        } else {
            ""
        };
        format!("{path}: {error}{hint}")
    })
}
