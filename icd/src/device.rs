//! A simulated chip or a card, and the answers about it, which come from its description.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use opencl_sys::*;
use parking_lot::Mutex;
use radeon_target::abi::{Image, ScalarType, ValueType};
use radeon_target::card::Card;
use radeon_target::simulate::{self, SimulatedDevice};
use radeon_target::{Chip, Extension, Limit, Operation, Subnormals, Subtarget};

use crate::error::{Result, ensure};
use crate::handle::{Kind, Ref};
use crate::info::Info;

pub const PROFILE: &str = "FULL_PROFILE";
pub const VERSION: &str = concat!("OpenCL 1.2 radeon-target ", env!("CARGO_PKG_VERSION"));

/// The alignment of a buffer or sub-buffer in bytes: that of `long16`, OpenCL's largest type.
pub const ALIGNMENT: usize = 128;

// Images are sampled in software, so these bounds are the driver's and not the chip's.
pub const MAX_IMAGE_SIDE: usize = 16384;
pub const MAX_IMAGE_DEPTH: usize = 2048;

/// The clock differs from board to board, and applications divide by it.
const NOMINAL_MHZ: u32 = 1000;

/// What holds a device's buffers and runs its kernels.
pub type Executor = dyn simulate::Device + Send;

pub struct Device {
    pub subtarget: Subtarget,
    /// Locked for the whole of a launch. Dropping a buffer or a program locks it too.
    pub executor: Mutex<Box<Executor>>,
    is_simulated: bool,
    memory: u64,
    reserved: AtomicU64,
}

impl Kind for Device {
    const INVALID: cl_int = CL_INVALID_DEVICE;
}

impl Device {
    pub fn simulated(simulator: SimulatedDevice<'static>, memory: u64) -> Device {
        Device::new(Box::new(simulator), true, memory)
    }

    pub fn of_card(card: Card, memory: u64) -> Device {
        // A quarter is left for the gaps between buffers, and for the display.
        let memory = memory.min(card.memory_size() / 4 * 3);
        Device::new(Box::new(card), false, memory)
    }

    fn new(executor: Box<Executor>, is_simulated: bool, memory: u64) -> Device {
        let subtarget = executor.subtarget().clone();
        // A quarter of the addresses is left for the gaps between buffers.
        let addressable = 3 << (8 * subtarget.abi().size_type().size() - 2);
        Device {
            subtarget,
            executor: Mutex::new(executor),
            is_simulated,
            memory: memory.min(addressable),
            reserved: AtomicU64::new(0),
        }
    }

    pub fn chip(&self) -> Chip {
        (self.subtarget.chip()).expect("only a legacy subtarget lacks a chip")
    }

    pub fn max_allocation(&self) -> u64 {
        self.memory / 2
    }

    /// The most bytes that an image's pixels may take.
    pub fn max_image_bytes(&self) -> usize {
        self.max_allocation().min(Image::MAX_BYTES as u64) as usize
    }

    /// The widest 1D image over a buffer, in pixels of up to 16 bytes.
    pub fn max_image_buffer_width(&self) -> usize {
        self.max_image_bytes() / 16
    }

    pub fn has_images(&self) -> bool {
        self.subtarget.support(Operation::Images) != radeon_target::ExecutionMode::Unsupported
    }

    pub fn max_group_size(&self) -> usize {
        self.subtarget.limit(Limit::WorkGroupSize) as usize
    }

    pub fn info(&self, name: cl_device_info) -> Result<Info> {
        let (subtarget, chip) = (&self.subtarget, self.chip());
        let limit = |limit| u64::from(subtarget.limit(limit));
        let has = |extension| u32::from(subtarget.has_extension(extension));
        let for_images = |count: u32| Info::from(count * u32::from(self.has_images()));
        Ok(match name {
            CL_DEVICE_TYPE => CL_DEVICE_TYPE_GPU.into(),
            CL_DEVICE_NAME => Info::text(self.name()),
            CL_DEVICE_VENDOR => Info::text("AMD"),
            CL_DEVICE_VENDOR_ID => u32::from(radeon_target::identify::AMD).into(),
            CL_DEVICE_PROFILE => Info::text(PROFILE),
            CL_DEVICE_VERSION => Info::text(VERSION),
            CL_DEVICE_OPENCL_C_VERSION => Info::text("OpenCL C 1.2 "),
            // Applications key their caches of binaries on this.
            CL_DRIVER_VERSION => Info::text(env!("CARGO_PKG_VERSION")),
            CL_DEVICE_EXTENSIONS => {
                let names = subtarget.extensions().map(Extension::name);
                Info::text(names.chain(["cl_khr_icd"]).collect::<Vec<_>>().join(" "))
            }
            CL_DEVICE_BUILT_IN_KERNELS => Info::text(""),

            CL_DEVICE_MAX_COMPUTE_UNITS => chip.compute_units().unwrap_or(1).into(),
            CL_DEVICE_MAX_CLOCK_FREQUENCY => NOMINAL_MHZ.into(),
            CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS => 3u32.into(),
            CL_DEVICE_MAX_WORK_ITEM_SIZES => Info::list([self.max_group_size(); 3]),
            CL_DEVICE_MAX_WORK_GROUP_SIZE => self.max_group_size().into(),
            CL_DEVICE_MAX_PARAMETER_SIZE => (limit(Limit::Arguments) as usize).into(),

            CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR | CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR => {
                self.vector_width(ScalarType::Char).into()
            }
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT | CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT => {
                self.vector_width(ScalarType::Short).into()
            }
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT | CL_DEVICE_NATIVE_VECTOR_WIDTH_INT => {
                self.vector_width(ScalarType::Int).into()
            }
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG | CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG => {
                self.vector_width(ScalarType::Long).into()
            }
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT | CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT => {
                self.vector_width(ScalarType::Float).into()
            }
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE | CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE => {
                (self.vector_width(ScalarType::Double) * has(Extension::Fp64)).into()
            }
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF | CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF => {
                (self.vector_width(ScalarType::Half) * has(Extension::Fp16)).into()
            }
            CL_DEVICE_HALF_FP_CONFIG => self.float_config(ScalarType::Half).into(),
            CL_DEVICE_SINGLE_FP_CONFIG => self.float_config(ScalarType::Float).into(),
            CL_DEVICE_DOUBLE_FP_CONFIG => self.float_config(ScalarType::Double).into(),

            CL_DEVICE_ADDRESS_BITS => (8 * subtarget.abi().size_type().size()).into(),
            CL_DEVICE_GLOBAL_MEM_SIZE => self.memory.into(),
            CL_DEVICE_MAX_MEM_ALLOC_SIZE => self.max_allocation().into(),
            CL_DEVICE_MEM_BASE_ADDR_ALIGN => (8 * ALIGNMENT as u32).into(),
            CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE => (ALIGNMENT as u32).into(),
            CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE => {
                limit(Limit::ConstantData).min(self.max_allocation()).into()
            }
            CL_DEVICE_LOCAL_MEM_TYPE => CL_LOCAL.into(),
            CL_DEVICE_LOCAL_MEM_SIZE => limit(Limit::LocalMemory).into(),
            CL_DEVICE_HOST_UNIFIED_MEMORY => chip.is_integrated().into(),
            CL_DEVICE_PRINTF_BUFFER_SIZE => (subtarget.abi().printf_buffer_size() as usize).into(),
            // No cache is described, and Mesa reports none either.
            CL_DEVICE_GLOBAL_MEM_CACHE_TYPE => CL_NONE.into(),
            CL_DEVICE_GLOBAL_MEM_CACHE_SIZE => 0u64.into(),
            CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE => 0u32.into(),

            CL_DEVICE_IMAGE_SUPPORT => self.has_images().into(),
            CL_DEVICE_IMAGE2D_MAX_WIDTH | CL_DEVICE_IMAGE2D_MAX_HEIGHT => MAX_IMAGE_SIDE.into(),
            CL_DEVICE_IMAGE3D_MAX_WIDTH
            | CL_DEVICE_IMAGE3D_MAX_HEIGHT
            | CL_DEVICE_IMAGE3D_MAX_DEPTH
            | CL_DEVICE_IMAGE_MAX_ARRAY_SIZE => MAX_IMAGE_DEPTH.into(),
            CL_DEVICE_IMAGE_MAX_BUFFER_SIZE => self.max_image_buffer_width().into(),

            // These are plain arguments, bounded only by their total size. OpenCL's minimums are stated.
            CL_DEVICE_MAX_READ_IMAGE_ARGS => for_images(128),
            CL_DEVICE_MAX_WRITE_IMAGE_ARGS => for_images(8),
            CL_DEVICE_MAX_SAMPLERS => for_images(16),
            CL_DEVICE_MAX_CONSTANT_ARGS => 8u32.into(),

            CL_DEVICE_EXECUTION_CAPABILITIES => CL_EXEC_KERNEL.into(),
            CL_DEVICE_QUEUE_PROPERTIES => QUEUE_PROPERTIES.into(),
            CL_DEVICE_PROFILING_TIMER_RESOLUTION => 1usize.into(),
            CL_DEVICE_ERROR_CORRECTION_SUPPORT => false.into(),
            CL_DEVICE_AVAILABLE
            | CL_DEVICE_COMPILER_AVAILABLE
            | CL_DEVICE_LINKER_AVAILABLE
            | CL_DEVICE_ENDIAN_LITTLE
            | CL_DEVICE_PREFERRED_INTEROP_USER_SYNC => true.into(),

            // It is a root device, and cannot be partitioned.
            CL_DEVICE_REFERENCE_COUNT => 1u32.into(),
            CL_DEVICE_PARTITION_MAX_SUB_DEVICES => 0u32.into(),
            CL_DEVICE_PARTITION_AFFINITY_DOMAIN => 0u64.into(),
            CL_DEVICE_PARENT_DEVICE | CL_DEVICE_PARTITION_PROPERTIES | CL_DEVICE_PARTITION_TYPE => {
                0usize.into()
            }
            _ => return Err(CL_INVALID_VALUE),
        })
    }

    /// Programs with GCN assembly look for the `gfx` number in it.
    fn name(&self) -> String {
        let chip = self.chip();
        match chip.aliases().iter().find(|it| it.starts_with("gfx")) {
            Some(number) => format!("{chip} ({number}, simulated)"),
            None if self.is_simulated => format!("{chip} (simulated)"),
            None => chip.to_string(),
        }
    }

    /// How many values of this type fill a register.
    fn vector_width(&self, ty: ScalarType) -> u32 {
        (self.chip().register_bytes() / ValueType::scalar(ty).size()).max(1)
    }

    fn float_config(&self, ty: ScalarType) -> cl_device_fp_config {
        let Some(subnormals) = self.subtarget.subnormals(ty) else {
            return 0;
        };
        let subnormals = match subnormals {
            Subnormals::Kept => CL_FP_DENORM,
            _ => 0,
        };
        let particular = match ty {
            ScalarType::Float => CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
            // OpenCL 1.2 requires these of doubles. A kernel reaches them only through conversions.
            ScalarType::Double => CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF,
            _ => 0,
        };
        CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA | subnormals | particular
    }
}

/// The properties that a queue may have.
pub const QUEUE_PROPERTIES: cl_command_queue_properties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

/// A share of a device's global memory, which is given back when this is dropped.
pub struct Reservation {
    device: Ref<Device>,
    bytes: u64,
}

impl Reservation {
    pub fn new(device: &Ref<Device>, bytes: u64) -> Result<Reservation> {
        let add = |reserved: u64| {
            reserved
                .checked_add(bytes)
                .filter(|&it| it <= device.memory)
        };
        let fits = device.reserved.fetch_update(Relaxed, Relaxed, add).is_ok();
        ensure(fits, CL_MEM_OBJECT_ALLOCATION_FAILURE)?;
        let device = device.clone();
        Ok(Reservation { device, bytes })
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.device.reserved.fetch_sub(self.bytes, Relaxed);
    }
}
