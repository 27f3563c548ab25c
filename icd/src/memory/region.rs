//! A box of bytes: slices of rows, with gaps between both.

use std::ops::Range;

use opencl_sys::CL_INVALID_VALUE;

use crate::error::{Result, ensure};
use crate::host::Span;

/// The shape of a box. Its rows do not overlap, and its extent does not overflow.
#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    /// Bytes in a row, rows in a slice, and slices. None is 0.
    size: [usize; 3],
    /// The bytes from one to the next along each axis.
    steps: [usize; 3],
}

impl Layout {
    /// A pitch of 0 leaves no gap.
    pub fn new(size: [usize; 3], row_pitch: usize, slice_pitch: usize) -> Result<Layout> {
        ensure(!size.contains(&0), CL_INVALID_VALUE)?;
        let pitch = |given: usize, least: Option<usize>| match (given, least) {
            (0, Some(least)) => Ok(least),
            (given, Some(least)) if given >= least => Ok(given),
            _ => Err(CL_INVALID_VALUE),
        };
        let row_pitch = pitch(row_pitch, Some(size[0]))?;
        let slice_pitch = pitch(slice_pitch, row_pitch.checked_mul(size[1]))?;
        let total = slice_pitch.checked_mul(size[2]);
        ensure(
            total.is_some_and(|it| it <= isize::MAX as usize),
            CL_INVALID_VALUE,
        )?;
        let steps = [1, row_pitch, slice_pitch];
        Ok(Layout { size, steps })
    }

    pub fn line(size: usize) -> Result<Layout> {
        Layout::new([size, 1, 1], 0, 0)
    }

    /// The same size, with no gaps.
    pub fn packed(self) -> Layout {
        let [width, height, _] = self.size;
        Layout {
            steps: [1, width, width * height],
            ..self
        }
    }

    pub fn pitches(self) -> [usize; 2] {
        [self.steps[1], self.steps[2]]
    }

    /// The bytes from the first to just past the last.
    pub fn extent(self) -> usize {
        let last = (self.size.iter().zip(self.steps)).map(|(size, step)| (size - 1) * step);
        last.sum::<usize>() + 1
    }

    /// The offset of the byte at `origin`.
    pub fn offset(self, origin: [usize; 3]) -> Result<usize> {
        let add = |sum: usize, (at, step): (usize, usize)| sum.checked_add(at.checked_mul(step)?);
        (origin.into_iter().zip(self.steps).try_fold(0, add)).ok_or(CL_INVALID_VALUE)
    }

    /// The offset of each row, rising.
    fn rows(self) -> impl Iterator<Item = usize> {
        let ([_, rows, slices], [_, row_pitch, slice_pitch]) = (self.size, self.steps);
        (0..slices).flat_map(move |z| (0..rows).map(move |y| z * slice_pitch + y * row_pitch))
    }
}

/// A box at a place in memory.
pub struct Region {
    /// From its first byte to its last.
    pub bytes: Span,
    pub layout: Layout,
}

impl Region {
    /// The box that starts at `origin` in `memory`.
    pub fn new(memory: &Span, layout: Layout, origin: [usize; 3]) -> Result<Region> {
        let bytes = memory.part(layout.offset(origin)?, layout.extent());
        Ok(Region {
            bytes: bytes.ok_or(CL_INVALID_VALUE)?,
            layout,
        })
    }

    /// `source` must have the same size.
    pub fn copy_from(&self, source: &Region) {
        assert_eq!(self.layout.size, source.layout.size);
        if self.layout == self.layout.packed() && self.layout == source.layout {
            return self.bytes.copy(0, &source.bytes, 0, self.bytes.size());
        }
        for (to, from) in self.layout.rows().zip(source.layout.rows()) {
            self.bytes
                .copy(to, &source.bytes, from, self.layout.size[0]);
        }
    }

    /// Repeats `pattern` along each row.
    pub fn fill(&self, pattern: &[u8]) {
        for row in self.layout.rows() {
            self.bytes.fill(row, pattern, self.layout.size[0]);
        }
    }

    /// Whether they share a byte. Boxes whose rows only interleave do not.
    pub fn overlaps(&self, other: &Region) -> bool {
        let meet = |a: &Range<usize>, b: &Range<usize>| a.start < b.end && b.start < a.end;
        if !meet(&self.bytes.addresses(), &other.bytes.addresses()) {
            return false;
        }
        let mut others = other.row_addresses().peekable();
        self.row_addresses().any(|row| {
            while others.next_if(|it| it.end <= row.start).is_some() {}
            others.peek().is_some_and(|it| meet(&row, it))
        })
    }

    fn row_addresses(&self) -> impl Iterator<Item = Range<usize>> {
        let (start, width) = (self.bytes.addresses().start, self.layout.size[0]);
        (self.layout.rows()).map(move |row| start + row..start + row + width)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use radeon_target::simulate::HostMemory;

    use super::*;

    #[test]
    fn overlap_is_exactly_a_shared_byte() {
        let memory = Span::of(&HostMemory::zeroed(4096).unwrap());
        let mut random = fastrand::Rng::with_seed(1);
        let mut region = || {
            let size = [(); 3].map(|()| random.usize(1..4));
            let row_pitch = size[0] + random.usize(0..6);
            let layout = Layout::new(size, row_pitch, row_pitch * size[1] + random.usize(0..9));
            Region::new(&memory, layout.unwrap(), [random.usize(0..40), 0, 0]).unwrap()
        };
        let mut outcomes = [0; 2];
        for _ in 0..2000 {
            let (a, b) = (region(), region());
            let bytes: HashSet<_> = a.row_addresses().flatten().collect();
            let is_shared = b.row_addresses().flatten().any(|it| bytes.contains(&it));
            assert_eq!(a.overlaps(&b), is_shared);
            outcomes[usize::from(is_shared)] += 1;
        }
        assert!(outcomes.iter().all(|&count| count > 200), "{outcomes:?}");
    }
}
