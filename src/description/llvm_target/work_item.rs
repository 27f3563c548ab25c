//! How a kernel reads its ids and sizes.

use alloc::boxed::Box;
use alloc::string::String;

use crate::description::abi::{LaunchField, LaunchValue};
use crate::description::device::Processor;
use crate::description::layout::{AddressSpace, Dialect};

/// A dimension of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dimension {
    /// Dimension 0.
    X,
    /// Dimension 1.
    Y,
    /// Dimension 2.
    Z,
}

impl Dimension {
    /// Every value.
    pub const ALL: [Dimension; 3] = [Dimension::X, Dimension::Y, Dimension::Z];

    pub(crate) fn suffix(self) -> &'static str {
        [".x", ".y", ".z"][self as usize]
    }
}

/// What a work-item can ask about its place in a launch, as OpenCL's `get_…` functions do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WorkItem {
    /// Its index in its work-group.
    LocalId,
    /// The index of its work-group.
    GroupId,
    /// Its index in the launch, the global offset included.
    GlobalId,
    /// The work-items in a work-group.
    LocalSize,
    /// The work-items in the launch.
    GlobalSize,
    /// The work-groups in the launch.
    GroupCount,
    /// The global id of the launch's first work-item.
    GlobalOffset,
}

/// The instructions that compute an `i32` of a launch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    /// A call of the intrinsic of this name, whose type is `i32 ()`.
    Call(String),
    /// An aligned load of an integer, which is then zero-extended.
    Load {
        /// The intrinsic that gives the pointer. It takes no arguments.
        base: &'static str,
        /// The number of that pointer's address space.
        address_space: u32,
        /// The bytes to add to the pointer.
        offset: u32,
        /// The size of the integer.
        bytes: u32,
    },
    /// Arithmetic on two others.
    Binary(Operator, Box<[Formula; 2]>),
}

/// The instruction of a [`Formula::Binary`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// `add`
    Add,
    /// `mul`
    Mul,
    /// `udiv`
    Udiv,
}

impl Operator {
    fn of(self, left: Formula, right: Formula) -> Formula {
        Formula::Binary(self, Box::new([left, right]))
    }
}

impl Processor {
    pub(crate) fn work_item(self, what: WorkItem, dimension: Dimension) -> Formula {
        let (backend, index) = (self.backend(), dimension as u32);
        let ask = |other| self.work_item(other, dimension);
        let call = |stem: &str| Formula::Call([stem, dimension.suffix()].concat());
        let in_packet = |packet, value| {
            let space = AddressSpace::Constant.number(Dialect::NEWEST);
            let space = space.expect("LLVM has a constant space");
            load(packet, space, self.abi().dispatch_packet(), value, index)
        };
        match (what, backend.dispatch_packet) {
            (WorkItem::LocalId, _) => call(backend.local_id),
            (WorkItem::GroupId, _) => call(backend.group_id),
            (WorkItem::LocalSize, None) => call(backend.local_size),
            (WorkItem::GlobalSize, None) => call(backend.global_size),
            (WorkItem::GroupCount, None) => call(backend.group_count),
            (WorkItem::LocalSize, Some(packet)) => in_packet(packet, LaunchValue::LocalSize),
            (WorkItem::GlobalSize, Some(packet)) => in_packet(packet, LaunchValue::GlobalSize),
            (WorkItem::GroupCount, Some(_)) => {
                Operator::Udiv.of(ask(WorkItem::GlobalSize), ask(WorkItem::LocalSize))
            }
            (WorkItem::GlobalOffset, _) => self.implicit_argument(LaunchValue::GlobalOffset, index),
            (WorkItem::GlobalId, _) => {
                Operator::Add.of(self.index_in_launch(dimension), ask(WorkItem::GlobalOffset))
            }
        }
    }

    /// The global id less the global offset.
    pub(crate) fn index_in_launch(self, dimension: Dimension) -> Formula {
        let ask = |what| self.work_item(what, dimension);
        let first = Operator::Mul.of(ask(WorkItem::GroupId), ask(WorkItem::LocalSize));
        Operator::Add.of(first, ask(WorkItem::LocalId))
    }

    pub(crate) fn dimensions(self) -> Formula {
        self.implicit_argument(LaunchValue::Dimensions, 0)
    }

    fn implicit_argument(self, value: LaunchValue, index: u32) -> Formula {
        let (backend, fields) = (self.backend(), self.abi().data().suffix);
        let (base, space) = (backend.implicit_arguments, backend.implicit_arguments_space);
        load(base, space, fields, value, index)
    }
}

/// Item `index` of `value`, among the `fields` at the pointer that `base` gives.
fn load(
    base: &'static str,
    address_space: u32,
    fields: &[LaunchField],
    value: LaunchValue,
    index: u32,
) -> Formula {
    let field = fields.iter().find(|field| field.value() == value);
    let field = field.expect("td/abi.td passes each figure where td/llvm.td looks for it");
    Formula::Load {
        base,
        address_space,
        offset: field.offset() + index * field.width(),
        bytes: field.width(),
    }
}
