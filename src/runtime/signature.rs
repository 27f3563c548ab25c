//! A kernel's signature, and the check of a launch's arguments against it.

use std::ops::RangeInclusive;

use super::Argument;
use super::launch::{Contents, resolve};
use crate::description::abi::image::ImageHeader;
use crate::description::abi::{self, ArgumentKind, ArgumentLayout, ImageType};

#[derive(Clone, Debug)]
pub(crate) struct Signature {
    pub parameters: Vec<Parameter>,
    pub layout: ArgumentLayout,
    pub required_group_size: Option<[u32; 3]>,
    /// The numbers of work-items in a group that the kernel was compiled for.
    pub group_items: RangeInclusive<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub kind: ParameterKind,
    /// Its place in the argument buffer.
    pub offset: u64,
    pub size: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ParameterKind {
    Value {
        float: Option<bool>,
    },
    /// A value that the kernel sees through a pointer into the block of arguments.
    ByReference,
    Buffer,
    Local,
    /// With its type, unless a `typedef` hides that.
    Image(Option<ImageType>),
    Sampler,
    /// An image or a sampler that the kernel never looks at, for which any pointer will do.
    Ignored,
}

impl ParameterKind {
    /// The kind of `argument`, if that is an image or a sampler.
    pub fn of_image_or_sampler(argument: &abi::Argument) -> Option<ParameterKind> {
        let ty = argument.type_name().trim_end_matches("_t").parse();
        match argument.kind() {
            ArgumentKind::Image => Some(ParameterKind::Image(ty.ok())),
            ArgumentKind::Sampler => Some(ParameterKind::Sampler),
            _ => None,
        }
    }
}

impl Signature {
    /// Says why `arguments` cannot be passed.
    pub(crate) fn check(&self, arguments: &[Argument]) -> Result<(), String> {
        let (wanted, given) = (self.parameters.len(), arguments.len());
        if given != wanted {
            return Err(format!(
                "it has {wanted} parameters, but {given} arguments are given"
            ));
        }
        let mut parameters = self.parameters.iter().enumerate();
        parameters.try_for_each(|(index, parameter)| {
            resolve(arguments, index)
                .and_then(|argument| parameter.check(argument))
                .map_err(|reason| format!("argument {index} {reason}"))
        })
    }
}

impl Parameter {
    /// Says why `argument` cannot be passed here.
    pub fn check(&self, argument: &Contents) -> Result<(), String> {
        use ParameterKind::*;
        let number = |float| {
            if float {
                "floating point"
            } else {
                "an integer"
            }
        };
        let (given, wanted) = match (argument, self.kind) {
            (Contents::Value { bytes, .. }, Value { .. } | ByReference | Sampler | Ignored)
                if bytes.len() as u64 != self.size =>
            {
                return Err(format!(
                    "has {} bytes, but the parameter has {}",
                    bytes.len(),
                    self.size
                ));
            }
            (
                &Contents::Value {
                    float: Some(given), ..
                },
                Value {
                    float: Some(wanted),
                },
            ) if given != wanted => (number(given), number(wanted)),
            (
                Contents::Value {
                    float: Some(true), ..
                },
                Sampler,
            ) => (number(true), "a sampler"),
            (Contents::Buffer(bytes), Image(wanted)) => {
                return check_image(bytes, bytes.len(), wanted);
            }
            // The loader checks the header of an image that is on the device.
            (Contents::DeviceBuffer(..), Buffer | Image(_) | Ignored)
            | (Contents::Value { .. }, Value { .. } | ByReference | Sampler | Ignored)
            | (Contents::Buffer(_) | Contents::Null | Contents::LocalOrNull(_), Buffer | Ignored)
            | (Contents::Local(_) | Contents::LocalOrNull(_), Local) => return Ok(()),
            (given, wanted) => (
                match given {
                    Contents::Value { .. } => "a value",
                    Contents::Buffer(_) | Contents::DeviceBuffer(..) | Contents::Same(_) => {
                        "a buffer"
                    }
                    Contents::Local(_) => "local memory",
                    Contents::Null | Contents::LocalOrNull(_) => "null",
                },
                match wanted {
                    Value { .. } | ByReference => "a value",
                    Buffer => "a pointer to a buffer",
                    Local => "a pointer to local memory",
                    Image(_) => "an image",
                    Sampler => "a sampler",
                    Ignored => "an image or a sampler",
                },
            ),
        };
        Err(format!("is {given}, but the parameter is {wanted}"))
    }
}

/// Checks a buffer of `length` bytes that begins with `start`.
pub(super) fn check_image(
    start: &[u8],
    length: usize,
    wanted: Option<ImageType>,
) -> Result<(), String> {
    let header = ImageHeader::of_start(start, length)
        .map_err(|error| format!("must be an image: {error}"))?;
    match wanted.filter(|&wanted| wanted != header.ty) {
        Some(wanted) => Err(format!(
            "is an {}, but the parameter is an {wanted}",
            header.ty
        )),
        None => Ok(()),
    }
}
