//! What a kernel must give, by the host's arithmetic.
//!
//! `work_item` interprets the tree, and `arithmetic` has the operations. Both panic on undefined
//! behaviour, which is a mistake of the generator.

pub mod arithmetic;
mod work_item;

use smallvec::SmallVec;

use super::syntax::*;
use work_item::WorkItem;

pub type Lanes = SmallVec<[i128; 2]>;

pub fn store(bytes: &mut [u8], ty: Type, lanes: &[i128]) {
    for (slot, lane) in bytes.chunks_mut(ty.bits as usize / 8).zip(lanes) {
        slot.copy_from_slice(&lane.to_le_bytes()[..slot.len()]);
    }
}

fn load(bytes: &[u8], ty: Type) -> impl Iterator<Item = i128> {
    bytes.chunks(ty.bits as usize / 8).map(move |slot| {
        let bits = slot
            .iter()
            .rfold(0, |high, &byte| high << 8 | u64::from(byte));
        ty.wrap(bits.into())
    })
}

impl Data {
    /// Floats are listed as their bits.
    pub fn new(ty: Type, values: &[i128]) -> Data {
        let ty = if ty.is_float() { ty.unsigned() } else { ty }.element();
        let mut bytes = vec![0; values.len() * ty.size()];
        store(&mut bytes, ty, values);
        Data { ty, bytes }
    }

    pub fn values(&self) -> impl Iterator<Item = i128> {
        load(&self.bytes, self.ty)
    }
}

/// What the launch leaves in each buffer that it may write, by the parameter's index.
/// `None` if a float became subnormal, since devices differ in what they then give.
pub fn run(kernel: &Kernel) -> Option<Vec<(usize, Data)>> {
    let grid = kernel.grid;
    let mut items = Vec::from_iter((0..grid.items()).map(|id| WorkItem::new(kernel, id)));
    for group in items.chunks_mut(grid.group_size) {
        kernel
            .body
            .iter()
            .for_each(|statement| work_item::run_group(group, statement));
    }
    if items.iter().any(WorkItem::has_underflowed) {
        return None;
    }
    let buffers = kernel
        .parameters
        .iter()
        .enumerate()
        .filter_map(|(index, parameter)| {
            let data = match &parameter.passed {
                Passed::Rows(offset, Data { ty, bytes }) => {
                    let row = *offset..offset + bytes.len() / items.len();
                    let rows = items.iter().flat_map(|item| &item.bytes[row.clone()]);
                    Data {
                        ty: *ty,
                        bytes: rows.copied().collect(),
                    }
                }
                Passed::Counters => counters(grid, &items),
                _ => return None,
            };
            Some((index, data))
        });
    Some(buffers.collect())
}

fn counters(grid: Grid, items: &[WorkItem]) -> Data {
    let mut counters = Vec::from_iter(grid.counters().values());
    for (id, item) in items.iter().enumerate() {
        for &(is_local, counter, value) in &item.atomics {
            let set = if is_local {
                1 + id / grid.group_size
            } else {
                0
            };
            let word = &mut counters[set * COUNTERS + counter];
            *word = arithmetic::binary(ATOMICS[counter], Type::UINT, *word, value);
        }
    }
    Data::new(Type::UINT, &counters)
}
