//! What a card needs of Linux's `radeon` driver.

use std::io;
use std::path::Path;

use super::CardError;

/// The calls of Linux's `radeon` driver that a [`Card`](super::Card) makes.
///
/// [`open_node`] gives the real one. A stand-in can take its place, in tests or where another program
/// drives the card. Each method is one ioctl of `radeon_drm.h`, and fails as that does. An *object* is a
/// block of memory, known by a handle.
pub trait KernelDriver: Send {
    /// `DRM_IOCTL_VERSION`: the driver's name, and its major and minor version.
    fn version(&mut self) -> io::Result<(String, [u32; 2])>;

    /// `RADEON_INFO`.
    fn query(&mut self, query: Query) -> io::Result<u32>;

    /// `GEM_INFO`: the bytes of a domain.
    fn capacity(&mut self, domain: Domain) -> io::Result<u64>;

    /// `GEM_CREATE`: makes an object of whole pages, with any contents, and returns its handle.
    fn create(&mut self, size: u64, domain: Domain) -> io::Result<u32>;

    /// `GEM_CLOSE`.
    fn close(&mut self, handle: u32) -> io::Result<()>;

    /// `GEM_MMAP`: copies `bytes` to the start of an object.
    fn write(&mut self, handle: u32, bytes: &[u8]) -> io::Result<()>;

    /// `GEM_MMAP`: fills `bytes` from the start of an object.
    fn read(&mut self, handle: u32, bytes: &mut [u8]) -> io::Result<()>;

    /// `RADEON_CS`: checks a stream, adds the addresses of `objects` to it, and queues it on the graphics
    /// ring.
    fn submit(&mut self, words: &[u32], objects: &[ListedObject]) -> io::Result<()>;

    /// `GEM_WAIT_IDLE`: waits for the work that uses an object. After 30 s it fails with
    /// [`ResourceBusy`](io::ErrorKind::ResourceBusy).
    fn wait_idle(&mut self, handle: u32) -> io::Result<()>;
}

/// A request of `RADEON_INFO`, with Linux's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Query {
    /// The PCI device id.
    DeviceId = 0x00,
    /// Whether the graphics engine runs.
    AccelerationWorks = 0x05,
    /// The number of shader engines.
    ShaderEngines = 0x12,
    /// How often the card has been reset.
    Resets = 0x26,
}

/// Where an object lies, with Linux's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Domain {
    /// The host's memory, which the card reaches through its GART.
    Gtt = 2,
    /// The card's own memory.
    Vram = 4,
}

/// An entry in a submission's list of objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListedObject {
    /// The object.
    pub handle: u32,
    /// Where it should lie.
    pub domain: Domain,
    /// Whether the card writes to it.
    pub is_written: bool,
}

/// Opens a card's render node, such as `/dev/dri/renderD128`. Nothing else in this crate opens one.
///
/// # Errors
///
/// If the node is missing or may not be opened, or the host is not little-endian Linux.
pub fn open_node(path: &Path) -> Result<Box<dyn KernelDriver>, CardError> {
    cfg_select! {
        all(target_os = "linux", target_endian = "little") => {
            Ok(Box::new(super::node::Node::open(path)?))
        }
        _ => {
            let _ = path;
            Err(CardError::UnsupportedHost)
        }
    }
}
