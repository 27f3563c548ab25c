//! The kernels that a device has decoded, kept for their next launch.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::engine::simulator::{gcn, terascale};

/// Past this size the cache starts afresh.
const MAX_BYTES: usize = 32 << 20;

/// What a family keeps of one kernel. It decodes anew if that does not suit a dispatch.
#[derive(Default)]
pub(super) struct CachedKernel {
    pub(super) terascale: Option<terascale::DecodedKernel>,
    pub(super) gcn: Option<gcn::DecodedKernel>,
}

impl CachedKernel {
    fn bytes(&self) -> usize {
        self.terascale.as_ref().map_or(0, |it| it.bytes())
            + self.gcn.as_ref().map_or(0, |it| it.bytes())
    }
}

#[derive(Default)]
pub(super) struct CodeCache {
    /// By the address of the entry.
    kernels: BTreeMap<u64, CachedKernel>,
    bytes: usize,
}

impl CodeCache {
    pub(super) fn take(&mut self, entry: u64) -> CachedKernel {
        let kernel = self.kernels.remove(&entry).unwrap_or_default();
        self.bytes -= kernel.bytes();
        kernel
    }

    /// Keeps a kernel that was [taken](Self::take).
    pub(super) fn keep(&mut self, entry: u64, kernel: CachedKernel) {
        if self.bytes + kernel.bytes() > MAX_BYTES {
            *self = CodeCache::default();
        }
        self.bytes += kernel.bytes();
        self.kernels.insert(entry, kernel);
    }

    /// Drops the kernels of the buffer that has these addresses.
    pub(super) fn invalidate(&mut self, addresses: Range<u64>) {
        for (_, kernel) in self.kernels.extract_if(addresses, |_, _| true) {
            self.bytes -= kernel.bytes();
        }
    }
}
