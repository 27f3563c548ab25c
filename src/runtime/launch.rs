//! A launch's sizes and arguments, and its outputs, as plain data.

use std::num::NonZeroUsize;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::data::NumberKind;
use super::printf::Printed;
use super::{Buffer, DataType, RunError};
use crate::description::abi::ArgumentLayout;
use crate::object::printf::PrintfFormat;

/// One run of one kernel: its sizes and its arguments.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use]
pub struct Launch {
    pub(crate) kernel: Option<String>,
    pub(crate) global_size: Vec<u32>,
    pub(crate) group_size: Option<Vec<u32>>,
    pub(crate) global_offset: Vec<u32>,
    pub(crate) arguments: Vec<Argument>,
    pub(crate) time_limit: Duration,
    pub(crate) threads: Option<NonZeroUsize>,
    #[serde(default)]
    pub(crate) skips_bounds_checks: bool,
}

impl Launch {
    /// How long a launch may run unless it says otherwise.
    pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);

    /// A launch of this many work-items, in one, two or three dimensions.
    pub fn new(global_size: &[u32]) -> Self {
        Launch {
            kernel: None,
            global_size: global_size.to_vec(),
            group_size: None,
            global_offset: Vec::new(),
            arguments: Vec::new(),
            time_limit: Self::DEFAULT_TIME_LIMIT,
            threads: None,
            skips_bounds_checks: false,
        }
    }

    /// Names the kernel, which a program with only one does not need.
    pub fn kernel(mut self, name: impl Into<String>) -> Self {
        self.kernel = Some(name.into());
        self
    }

    /// Sets the size of a work-group, which must divide the global size.
    ///
    /// Otherwise it is the kernel's required size or, failing that, the subtarget's default
    /// (`+mwgs`), lowered in each dimension until it divides the global size and the kernel allows it.
    /// If that fills less than half a wave and no `+mwgs` was stated, it is the largest size that does both.
    pub fn group_size(mut self, size: &[u32]) -> Self {
        self.group_size = Some(size.to_vec());
        self
    }

    /// Sets the global id of the first work-item.
    pub fn global_offset(mut self, offset: &[u32]) -> Self {
        self.global_offset = offset.to_vec();
        self
    }

    /// Adds the argument for the kernel's next parameter.
    pub fn argument(mut self, argument: Argument) -> Self {
        self.arguments.push(argument);
        self
    }

    /// Limits the time that the kernel runs, which does not include compiling it. [`Duration::MAX`]
    /// is no limit.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = limit;
        self
    }

    /// Limits the threads that run work-groups. The default is one for each core, or one in all for
    /// a kernel that prints, so that its lines come in the same order each time.
    pub fn threads(mut self, threads: NonZeroUsize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Turns the checks of memory accesses on or off. They are on by default.
    ///
    /// Only the IR engine in a worker, `Compiler::run`, can do without them: there an access that is
    /// out of bounds gives wrong results or ends the worker. The simulator and `Emulator::run` always
    /// check.
    pub fn bounds_checks(mut self, bounds_checks: bool) -> Self {
        self.skips_bounds_checks = !bounds_checks;
        self
    }

    pub(crate) fn threads_for(&self, layout: &ArgumentLayout) -> Option<NonZeroUsize> {
        self.threads.or(layout.prints.then_some(NonZeroUsize::MIN))
    }
}

/// What a kernel's parameter receives.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Argument(pub(crate) Contents);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Contents {
    /// `float` is known where passing the wrong kind of number should be an error.
    Value {
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
        float: Option<bool>,
        /// Known for a struct that is given in its members' type.
        alignment: Option<u32>,
    },
    Buffer(#[serde(with = "serde_bytes")] Vec<u8>),
    /// The buffer of the earlier argument with this index.
    Same(usize),
    Local(u64),
    Null,
    /// OpenCL's size without a value: local memory for a `local` pointer, else a null pointer.
    LocalOrNull(u64),
    /// A buffer that is already on the device, from this offset on.
    DeviceBuffer(Buffer, u64),
}

impl Argument {
    /// A number.
    pub fn scalar<T: Element>(value: T) -> Self {
        Argument(Contents::Value {
            bytes: to_bytes(&[value]),
            float: Some(T::IS_FLOAT),
            alignment: None,
        })
    }

    /// A vector, a struct or anything else passed by value. Only its size is checked.
    pub fn value<T: Element>(lanes: &[T]) -> Self {
        Argument(Contents::Value {
            bytes: to_bytes(lanes),
            float: None,
            alignment: None,
        })
    }

    /// A scalar or vector from [`DataType::encode`].
    pub fn encoded(ty: DataType, bytes: Vec<u8>) -> Self {
        Argument(Contents::Value {
            bytes,
            float: Some(ty.class == NumberKind::Float),
            alignment: None,
        })
    }

    /// A buffer for a `global` or `constant` pointer, which starts as a copy of `elements`.
    pub fn buffer<T: Element>(elements: &[T]) -> Self {
        Argument::bytes(to_bytes(elements))
    }

    /// A buffer that starts as these bytes.
    pub fn bytes(bytes: Vec<u8>) -> Self {
        Argument(Contents::Buffer(bytes))
    }

    /// The buffer or image of the earlier argument number `index`, passed again, so that two
    /// parameters point to the same memory. [`Outputs`] has it under both numbers.
    pub fn same(index: usize) -> Self {
        Argument(Contents::Same(index))
    }

    /// A pointer `offset` bytes into a buffer that stays on its device, as for a sub-buffer.
    ///
    /// The offset must suit the alignment of the parameter's type. Accesses are checked against the
    /// whole buffer. If a kernel writes to arguments that overlap in part, compile it with
    /// [`Options::sub_buffers`](crate::codegen::Options::sub_buffers).
    pub fn at(buffer: Buffer, offset: u64) -> Self {
        Argument(Contents::DeviceBuffer(buffer, offset))
    }

    /// This many bytes in each work-group, for a `local` pointer.
    pub fn local(bytes: u64) -> Self {
        Argument(Contents::Local(bytes))
    }

    /// A null pointer.
    pub fn null() -> Self {
        Argument(Contents::Null)
    }
}

impl From<Buffer> for Argument {
    /// A buffer or an image that stays on its device, for [`LoadedProgram::launch`](super::LoadedProgram::launch).
    fn from(buffer: Buffer) -> Self {
        Argument::at(buffer, 0)
    }
}

/// What argument number `index` passes, looking through [`Argument::same`], or why it passes nothing.
pub(crate) fn resolve(arguments: &[Argument], index: usize) -> Result<&Contents, String> {
    let Contents::Same(target) = arguments[index].0 else {
        return Ok(&arguments[index].0);
    };
    let why = match arguments.get(target).map(|it| &it.0) {
        None => format!("the arguments count from 0 to {}", arguments.len() - 1),
        _ if target == index => "that is itself; name an earlier buffer".into(),
        _ if target > index => {
            "that comes later; give the buffer first, and repeat it there".into()
        }
        Some(buffer @ (Contents::Buffer(_) | Contents::DeviceBuffer(..))) => return Ok(buffer),
        Some(Contents::Same(first)) => format!("that repeats argument {first}; name that one"),
        Some(_) => "that is not a buffer".into(),
    };
    Err(format!("repeats argument {target}, but {why}"))
}

/// The buffers as a kernel left them, and what it printed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outputs {
    pub(crate) kernel: String,
    pub(crate) group_size: [u32; 3],
    pub(crate) buffers: Vec<Option<serde_bytes::ByteBuf>>,
    /// The parameters' types as the source spells them, where they are known.
    #[serde(default)]
    type_names: Vec<String>,
    printed: Printed,
}

impl Outputs {
    /// A kernel that has `formats` has printed to the last of `buffers`.
    pub(crate) fn new(
        kernel: String,
        group_size: [u32; 3],
        layout: Option<&ArgumentLayout>,
        mut buffers: Vec<Option<serde_bytes::ByteBuf>>,
        formats: Option<&[PrintfFormat]>,
    ) -> Outputs {
        let printed = formats.and_then(|formats| Some(Printed::of(&buffers.pop()??, formats)));
        let parameters = layout.map_or(&[][..], ArgumentLayout::arguments);
        Outputs {
            kernel,
            group_size,
            buffers,
            type_names: parameters.iter().map(|it| it.type_name().into()).collect(),
            printed: printed.unwrap_or_default(),
        }
    }

    /// Returns these outputs if the launch succeeded, or else its error with what it had printed.
    pub(crate) fn unless_failed(self, ended: Result<(), RunError>) -> Result<Outputs, RunError> {
        let Err(mut error) = ended else {
            return Ok(self);
        };
        if let RunError::Fault { printed, .. } = &mut error {
            **printed = self.printed;
        }
        Err(error)
    }

    /// The scalar or vector type that parameter number `index` is declared to point to, if any.
    pub fn declared_element_type(&self, index: usize) -> Option<DataType> {
        let name = self.type_names.get(index)?.strip_suffix('*')?;
        name.trim().parse().ok()
    }

    /// What it wrote with `printf`.
    pub fn printed(&self) -> &[u8] {
        self.printed.text()
    }

    /// Whether some of what it printed is missing because the buffer was full.
    pub fn is_print_cut(&self) -> bool {
        self.printed.is_cut()
    }

    /// The kernel that ran.
    pub fn kernel(&self) -> &str {
        &self.kernel
    }

    /// The size that its work-groups had.
    pub fn group_size(&self) -> [u32; 3] {
        self.group_size
    }

    /// The bytes of argument number `index`, if that is a buffer.
    pub fn bytes(&self, index: usize) -> Option<&[u8]> {
        Some(self.buffers.get(index)?.as_ref()?)
    }

    /// The elements of argument number `index`, if that is a buffer.
    pub fn buffer<T: Element>(&self, index: usize) -> Option<Vec<T>> {
        Some(T::read_all(self.bytes(index)?))
    }
}

/// A Rust number that OpenCL has too.
pub trait Element: sealed::Bytes {}

mod sealed {
    pub trait Bytes: Copy {
        const IS_FLOAT: bool;
        fn append_to(self, bytes: &mut Vec<u8>);
        fn read_all(bytes: &[u8]) -> Vec<Self>;
    }
}

macro_rules! elements {
    ($is_float:literal: $($number:ty)*) => {$(
        impl Element for $number {}
        impl sealed::Bytes for $number {
            const IS_FLOAT: bool = $is_float;
            fn append_to(self, bytes: &mut Vec<u8>) {
                bytes.extend_from_slice(&self.to_le_bytes());
            }
            fn read_all(bytes: &[u8]) -> Vec<Self> {
                bytes.as_chunks().0.iter().map(|&chunk| Self::from_le_bytes(chunk)).collect()
            }
        }
    )*};
}

elements!(false: i8 u8 i16 u16 i32 u32 i64 u64);
elements!(true: f32 f64);

pub(super) fn to_bytes<T: Element>(elements: &[T]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(size_of_val(elements));
    elements
        .iter()
        .for_each(|element| element.append_to(&mut bytes));
    bytes
}
