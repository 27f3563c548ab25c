//! Arguments as the command line spells them.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::launch::Contents;
use super::number::Syntax;
use super::{Argument, DataError, DataType, npy};
use crate::input;

/// No device of these generations gives one buffer more.
const MAX_BYTES: usize = 1 << 30;

/// An [`Argument`] that was read from text, such as `float=2.5`, `int[256]=0,1`, `float[]=@FILE`,
/// `struct:int=1,2`, `local:1024` or `null`.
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
    file: Option<PathBuf>,
    warning: Option<String>,
}

impl TextArgument {
    /// Reads the text, and any file that it names after `@` or `raw@`.
    ///
    /// # Errors
    ///
    /// If it is none of the forms, or its values do not suit its type or its length.
    pub fn parse(text: &str) -> Result<TextArgument, DataError> {
        parse(text).map_err(|error| DataError(error.to_string()))
    }

    /// The type of its elements, if it is a buffer.
    pub fn element_type(&self) -> Option<DataType> {
        self.buffer
    }

    /// The file that it was read from.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Says so if its file could be read another way, as one with decimal commas may be.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }
}

impl From<TextArgument> for Argument {
    fn from(parsed: TextArgument) -> Argument {
        parsed.argument
    }
}

fn parse(text: &str) -> Result<TextArgument, Box<dyn std::error::Error>> {
    let (head, values) = text
        .split_once('=')
        .map_or((text, None), |(head, values)| (head, Some(values)));
    let head = head.trim();
    let file = values.and_then(|values| values.strip_prefix("raw@").or(values.strip_prefix('@')));
    let mut warning = None;
    let mut contents = |ty: DataType| -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let values = values.ok_or_else(|| format!("expected values, as in `{head}=1`"))?;
        let bytes;
        (bytes, warning) = match file {
            Some(path) => read(ty, path, values.starts_with("raw"))?,
            None => (
                ty.encode_doubting(values.as_bytes(), Syntax::Bounded)?.0,
                None,
            ),
        };
        match bytes.len() {
            0 => Err("there are no values".into()),
            length if length.is_multiple_of(ty.size()) => Ok(bytes),
            length => Err(format!("{length} bytes are not a whole number of {ty}").into()),
        }
    };

    let mut buffer = None;
    let argument = if text == "null" {
        Argument::null()
    } else if let Some(bytes) = text.strip_prefix("local:") {
        Argument::local(
            bytes
                .parse()
                .map_err(|_| "expected a number of bytes, as in `local:1024`")?,
        )
    } else if let Some(name) = head.strip_prefix("struct:") {
        let ty: DataType = name.parse()?;
        Argument(Contents::Value {
            bytes: contents(ty)?,
            float: None,
            alignment: Some(ty.size() as u32),
        })
    } else if let Some((name, length)) =
        head.strip_suffix(']').and_then(|head| head.split_once('['))
    {
        let ty = *buffer.insert(name.parse::<DataType>()?);
        Argument::bytes(match (buffer_size(ty, length)?, values) {
            (None, _) => contents(ty)?,
            (Some(size), None) => vec![0; size],
            (Some(size), Some(_)) => {
                let given = contents(ty)?;
                // A file of the wrong length is a mistake, not a pattern.
                if !size.is_multiple_of(given.len()) || file.is_some() && given.len() != size {
                    return Err(
                        format!("{} elements do not fill {head}", given.len() / ty.size()).into(),
                    );
                }
                given.repeat(size / given.len())
            }
        })
    } else {
        let ty = head.parse()?;
        let bytes = contents(ty)?;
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
        file: file.map(PathBuf::from),
        // A stated length has settled how many numbers there are.
        warning: warning.filter(|_| head.ends_with("[]")),
    })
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

/// The bytes for a file, and any warning about it.
fn read(ty: DataType, path: &str, is_raw: bool) -> Result<(Vec<u8>, Option<String>), String> {
    let file = File::open(path)
        .and_then(|file| input::read(file, MAX_BYTES))
        .map_err(|error| format!("cannot read {path}: {error}"))?;
    let is_npy = npy::is_npy(&file);
    if is_raw && !is_npy {
        return Ok((file, None));
    }
    let (bytes, doubt) = ty
        .encode_doubting(&file, Syntax::Bounded)
        .map_err(|error| {
            let is_binary = !is_npy && (file.contains(&0) || str::from_utf8(&file).is_err());
            let hint = if is_binary {
                "; `@` reads text, and `raw@` bytes"
            } else {
                ""
            };
            format!("{path}: {error}{hint}")
        })?;
    Ok((bytes, doubt.map(|doubt| format!("{path}: {doubt}"))))
}
