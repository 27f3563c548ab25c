//! Flattens a value of any type into a list of scalars, its *leaves*.

use super::{Translated, unsupported};
use crate::llvm::{Layout, Type};

/// Compile time grows with the number of leaves, and with the square of an integer's width.
const MAX_LEAVES: usize = 4096;
const MAX_BITS: u32 = 2048;

#[derive(Clone, Copy)]
pub(super) struct Leaf {
    /// Its offset when the value is in memory.
    pub first_bit: u32,
    pub bits: u32,
    /// The address space, if it is a pointer.
    pub space: Option<u32>,
}

pub(super) fn leaves(layout: Layout, ty: Type) -> Translated<Vec<Leaf>> {
    let mut found = Vec::new();
    match add_leaves(layout, ty, 0, &mut found) {
        Some(()) => Ok(found),
        None => Err(unsupported(format_args!("values of the type `{ty}`"))),
    }
}

fn add_leaves(layout: Layout, ty: Type, first_bit: u32, found: &mut Vec<Leaf>) -> Option<()> {
    if let Some(count) = ty.member_count() {
        return (0..count).try_for_each(|index| {
            let offset = u32::try_from(layout.offset(ty, index)).ok()?;
            let first_bit = first_bit.checked_add(offset.checked_mul(8)?)?;
            (index as usize <= MAX_LEAVES).then_some(())?;
            add_leaves(layout, ty.member(index), first_bit, found)
        });
    }
    let (bits, lanes) = (lane_bits(layout, ty), ty.lanes().unwrap_or(1));
    let fits = (1..=MAX_BITS).contains(&bits) && found.len() + lanes as usize <= MAX_LEAVES;
    fits.then(|| {
        found.extend((0..lanes).map(|lane| Leaf {
            first_bit: first_bit + lane * bits,
            bits,
            space: ty.scalar().space(),
        }));
    })
}

/// The width of a scalar, or of a vector's lanes.
pub(super) fn lane_bits(layout: Layout, ty: Type) -> u32 {
    let space = ty.scalar().space();
    space.map_or_else(|| ty.bits(), |it| layout.pointer_bits(it))
}

/// The leaves of the member at the end of `path`, among those of the whole.
pub(super) fn member_leaves(
    layout: Layout,
    mut ty: Type,
    path: &[u32],
) -> Translated<std::ops::Range<usize>> {
    let mut start = 0;
    for &index in path {
        for earlier in 0..index {
            start += leaves(layout, ty.member(earlier))?.len();
        }
        ty = ty.member(index);
    }
    Ok(start..start + leaves(layout, ty)?.len())
}
