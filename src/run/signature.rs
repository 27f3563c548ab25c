//! What a kernel expects of a launch.

use super::Argument;
use super::launch::Contents;
use crate::abi::ArgumentLayout;

pub(crate) struct Signature {
    pub parameters: Vec<Parameter>,
    pub layout: ArgumentLayout,
    pub required_group_size: Option<[u32; 3]>,
    /// The most work-items in a group that the kernel was compiled for.
    pub max_group_items: Option<u32>,
}

pub(crate) struct Parameter {
    pub kind: ParameterKind,
    /// Its place in the argument buffer.
    pub offset: u64,
    pub size: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ParameterKind {
    Value {
        float: Option<bool>,
    },
    /// A value that the kernel sees through a pointer into the block of arguments.
    ByReference,
    Buffer,
    Local,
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
        let mut pairs = self.parameters.iter().zip(arguments).enumerate();
        pairs.try_for_each(|(index, (parameter, argument))| {
            parameter
                .check(&argument.0)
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
            (Contents::Value { bytes, .. }, Value { .. } | ByReference)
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
            (Contents::Value { .. }, Value { .. } | ByReference)
            | (Contents::Buffer(_) | Contents::Null | Contents::LocalOrNull(_), Buffer)
            | (Contents::Local(_) | Contents::LocalOrNull(_), Local) => return Ok(()),
            (given, wanted) => (
                match given {
                    Contents::Value { .. } => "a value",
                    Contents::Buffer(_) => "a buffer",
                    Contents::Local(_) => "local memory",
                    Contents::Null | Contents::LocalOrNull(_) => "null",
                },
                match wanted {
                    Value { .. } | ByReference => "a value",
                    Buffer => "a pointer to a buffer",
                    Local => "a pointer to local memory",
                },
            ),
        };
        Err(format!("is {given}, but the parameter is {wanted}"))
    }
}
