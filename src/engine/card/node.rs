//! The ioctls of a `radeon` node. The layouts and numbers are those of Linux's `drm.h` and `radeon_drm.h`.
//!
//! Every call goes through libc, so that a preloaded library can stand in for Linux.

#![expect(unsafe_code)]

use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::{io, ptr};

use super::{CardError, Domain, KernelDriver, ListedObject, Query};

const DRM: u32 = b'd' as u32;
const VERSION: libc::Ioctl = libc::_IOWR::<Version>(DRM, 0x00);
const GEM_CLOSE: libc::Ioctl = libc::_IOW::<Handle>(DRM, 0x09);
const GEM_INFO: libc::Ioctl = libc::_IOWR::<GemInfo>(DRM, 0x5c);
const GEM_CREATE: libc::Ioctl = libc::_IOWR::<GemCreate>(DRM, 0x5d);
const GEM_MMAP: libc::Ioctl = libc::_IOWR::<GemMmap>(DRM, 0x5e);
const GEM_WAIT_IDLE: libc::Ioctl = libc::_IOW::<Handle>(DRM, 0x64);
const CS: libc::Ioctl = libc::_IOWR::<Submission>(DRM, 0x66);
const INFO: libc::Ioctl = libc::_IOWR::<Info>(DRM, 0x67);

const CHUNK_RELOCS: u32 = 1;
const CHUNK_IB: u32 = 2;
const CHUNK_FLAGS: u32 = 3;
const KEEP_TILING_FLAGS: u32 = 1;
const RING_GFX: u32 = 0;
const PAGE: u64 = 4096;

#[repr(C)]
#[derive(Default)]
struct Version {
    numbers: [u32; 3],
    /// The length and the address of the name, the date and the description.
    texts: [[usize; 2]; 3],
}

#[repr(C)]
struct Handle {
    handle: u32,
    padding: u32,
}

#[repr(C)]
#[derive(Default)]
struct GemInfo {
    gart: u64,
    vram: u64,
    visible_vram: u64,
}

#[repr(C)]
#[derive(Default)]
struct GemCreate {
    size: u64,
    alignment: u64,
    handle: u32,
    domain: u32,
    flags: u32,
}

#[repr(C)]
#[derive(Default)]
struct GemMmap {
    handle: u32,
    padding: u32,
    offset: u64,
    size: u64,
    /// The answer: the object's offset in the node.
    place: u64,
}

#[repr(C)]
struct Chunk {
    kind: u32,
    length: u32,
    words: u64,
}

#[repr(C)]
#[derive(Default)]
struct Submission {
    count: u32,
    id: u32,
    /// The address of the chunks' addresses.
    chunks: u64,
    limits: [u64; 2],
}

#[repr(C)]
struct Info {
    request: u32,
    padding: u32,
    answer: u64,
}

pub(super) struct Node(File);

fn address<T>(pointer: *const T) -> u64 {
    pointer.expose_provenance() as u64
}

impl Node {
    pub(super) fn open(path: &Path) -> Result<Node, CardError> {
        // The flags keep a wrong path, such as that of a terminal or a pipe, from blocking.
        let flags = libc::O_NOCTTY | libc::O_NONBLOCK;
        let file = File::options()
            .read(true)
            .write(true)
            .custom_flags(flags)
            .open(path);
        file.map(Node).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => CardError::NoNode,
            io::ErrorKind::IsADirectory => CardError::NotANode,
            _ => CardError::of_call("open it")(error),
        })
    }

    /// # Safety
    ///
    /// `T` must be the argument of `request`, and each address in it valid for what the request does there.
    unsafe fn ioctl<T>(&self, request: libc::Ioctl, mut argument: T) -> io::Result<T> {
        // SAFETY: the caller's promise.
        while unsafe { libc::ioctl(self.0.as_raw_fd(), request, &raw mut argument) } != 0 {
            // Unlike libdrm this does not retry after EAGAIN, with which the driver reports a reset.
            let error = io::Error::last_os_error();
            if error.kind() != io::ErrorKind::Interrupted {
                return Err(error);
            }
        }
        Ok(argument)
    }

    /// Hands `access` the start of a mapping of the object's first `size` bytes.
    fn mapped(&self, handle: u32, size: usize, access: impl FnOnce(*mut u8)) -> io::Result<()> {
        let request = GemMmap {
            handle,
            size: size as u64,
            ..GemMmap::default()
        };
        // SAFETY: it holds no address.
        let place = unsafe { self.ioctl(GEM_MMAP, request) }?.place as i64;
        let (protection, node) = (libc::PROT_READ | libc::PROT_WRITE, self.0.as_raw_fd());
        // SAFETY: a new mapping disturbs no other. Linux refuses one that is larger than its object.
        let start = unsafe {
            libc::mmap64(
                ptr::null_mut(),
                size,
                protection,
                libc::MAP_SHARED,
                node,
                place,
            )
        };
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        access(start.cast());
        // SAFETY: this is the mapping from above, and `access` has ended.
        unsafe { libc::munmap(start, size) };
        Ok(())
    }
}

impl KernelDriver for Node {
    fn version(&mut self) -> io::Result<(String, [u32; 2])> {
        let (mut name, mut request) = ([0u8; 64], Version::default());
        request.texts[0] = [name.len(), name.as_mut_ptr().expose_provenance()];
        // SAFETY: the name has the stated room, and the other texts have a length of 0.
        let Version { numbers, texts } = unsafe { self.ioctl(VERSION, request) }?;
        let name = String::from_utf8_lossy(&name[..texts[0][0].min(name.len())]);
        Ok((name.into(), [numbers[0], numbers[1]]))
    }

    fn query(&mut self, query: Query) -> io::Result<u32> {
        let mut answer = 0u32;
        let request = Info {
            request: query as u32,
            padding: 0,
            answer: address(&raw mut answer),
        };
        // SAFETY: the answer to each of these queries is one word.
        unsafe { self.ioctl(INFO, request) }?;
        Ok(answer)
    }

    fn capacity(&mut self, domain: Domain) -> io::Result<u64> {
        // SAFETY: it holds no address.
        let sizes = unsafe { self.ioctl(GEM_INFO, GemInfo::default()) }?;
        Ok(match domain {
            Domain::Gtt => sizes.gart,
            Domain::Vram => sizes.vram,
        })
    }

    fn create(&mut self, size: u64, domain: Domain) -> io::Result<u32> {
        let request = GemCreate {
            size,
            alignment: PAGE,
            domain: domain as u32,
            ..GemCreate::default()
        };
        // SAFETY: it holds no address.
        Ok(unsafe { self.ioctl(GEM_CREATE, request) }?.handle)
    }

    fn close(&mut self, handle: u32) -> io::Result<()> {
        // SAFETY: it holds no address.
        unsafe { self.ioctl(GEM_CLOSE, Handle { handle, padding: 0 }) }.map(drop)
    }

    fn write(&mut self, handle: u32, bytes: &[u8]) -> io::Result<()> {
        // SAFETY: the mapping is as long as `bytes`, and new.
        let copy = |start| unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), start, bytes.len()) };
        self.mapped(handle, bytes.len(), copy)
    }

    fn read(&mut self, handle: u32, bytes: &mut [u8]) -> io::Result<()> {
        let size = bytes.len();
        // SAFETY: as above.
        let copy =
            |start: *mut u8| unsafe { ptr::copy_nonoverlapping(start, bytes.as_mut_ptr(), size) };
        self.mapped(handle, size, copy)
    }

    fn submit(&mut self, words: &[u32], objects: &[ListedObject]) -> io::Result<()> {
        let entry = |it: &ListedObject| {
            let domain = it.domain as u32;
            [it.handle, domain, domain * u32::from(it.is_written), 0]
        };
        let list = Vec::from_iter(objects.iter().flat_map(entry));
        let flags = [KEEP_TILING_FLAGS, RING_GFX];
        let parts = [
            (CHUNK_IB, words),
            (CHUNK_RELOCS, &list),
            (CHUNK_FLAGS, &flags),
        ];
        let chunks = parts.map(|(kind, words)| Chunk {
            kind,
            length: words.len() as u32,
            words: address(words.as_ptr()),
        });
        let addresses = chunks.each_ref().map(|chunk| address(chunk));
        let request = Submission {
            count: addresses.len() as u32,
            chunks: address(&addresses),
            ..Submission::default()
        };
        // SAFETY: Linux only reads the chunks and their words, which outlive the call.
        unsafe { self.ioctl(CS, request) }.map(drop)
    }

    fn wait_idle(&mut self, handle: u32) -> io::Result<()> {
        // SAFETY: it holds no address.
        unsafe { self.ioctl(GEM_WAIT_IDLE, Handle { handle, padding: 0 }) }.map(drop)
    }
}
