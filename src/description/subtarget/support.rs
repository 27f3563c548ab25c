//! What the compiler supports on a subtarget: operations, limits and floating-point behaviour.

use super::Subtarget;
use crate::description::device::shader::ShaderResources;
use crate::description::device::{Abilities, Capabilities, Chip, Encoding, Errata, ExecutionMode};
use crate::description::generated::abi::{Need, ScalarType};
use crate::description::generated::features::FeatureSet;
use crate::description::generated::support::{
    LIMITS, Limit, OPERATIONS, Operation, SUBNORMAL_RULES, Subnormals,
};
use crate::description::llvm_target::{LINKABLE_LLVMS, LINKED_LLVM};

/// The LLVM that this build links, or else the newest that it can.
const LLVM: u32 = match LINKED_LLVM {
    Some(linked) => linked,
    None => *LINKABLE_LLVMS.end(),
};

/// See `Lowering` in td/support.td.
pub(crate) struct Lowering {
    pub native: bool,
    pub encodings: &'static [Encoding],
    pub abilities: Abilities,
    pub capabilities: Capabilities,
    pub features: FeatureSet,
    pub errata: Errata,
    pub need: Option<Need>,
}

pub(crate) struct OperationData {
    pub lowerings: &'static [Lowering],
}

pub(crate) struct LimitData {
    pub value: Option<u32>,
}

/// See `SubnormalRules` in td/support.td.
pub(crate) struct SubnormalRules {
    pub encodings: &'static [Encoding],
    pub halves: Subnormals,
    pub floats: Subnormals,
    pub doubles: Subnormals,
}

/// # This library's compiler
///
/// For stock LLVM use [`abilities`](Self::abilities), and for AMDIL [`mode`](Self::mode).
impl Subtarget {
    /// Whether an operation compiles to native instructions, is emulated, or is refused.
    ///
    /// The answer is for a kernel and the default back end. R600 and R700 have no kernels, so for
    /// them it is for a shader, as it is everywhere for what only shaders do. A vertex or pixel shader
    /// has all the arithmetic of its chip's kernels.
    ///
    /// ```
    /// use radeon_target::{ExecutionMode, Operation, Subtarget};
    ///
    /// let gpu = Subtarget::new("cypress", "")?;
    /// assert_eq!(gpu.support(Operation::FloatFma), ExecutionMode::Hardware);
    /// assert_eq!(gpu.support(Operation::Images), ExecutionMode::Software);
    /// assert_eq!(gpu.support(Operation::Recursion), ExecutionMode::Unsupported);
    /// # Ok::<(), radeon_target::ParseError>(())
    /// ```
    pub fn support(&self, operation: Operation) -> ExecutionMode {
        match self.lowering(operation) {
            Some(Lowering { native: true, .. }) => ExecutionMode::Hardware,
            Some(_) => ExecutionMode::Software,
            None => ExecutionMode::Unsupported,
        }
    }

    /// The operation's runtime requirement, if it has one that Mesa does not meet. A kernel that
    /// uses it compiles to an object, with a warning, but not to a Clover binary.
    pub fn need(&self, operation: Operation) -> Option<Need> {
        self.lowering(operation)?.need
    }

    /// The largest value that the compiler accepts with the default back end.
    pub fn limit(&self, limit: Limit) -> u32 {
        limit.on(self.nearest_chip())
    }

    /// How arithmetic treats subnormal numbers. `None` if the type is not a float, or is refused.
    pub fn subnormals(&self, ty: ScalarType) -> Option<Subnormals> {
        let encoding = self.processor().encoding();
        let modes = SUBNORMAL_RULES
            .iter()
            .find(|it| it.encodings.contains(&encoding))?;
        match ty {
            ScalarType::Half => self
                .lowering(Operation::HalfArithmetic)
                .and(Some(modes.halves)),
            ScalarType::Float => Some(modes.floats),
            ScalarType::Double => self
                .lowering(Operation::DoubleArithmetic)
                .and(Some(modes.doubles)),
            _ => None,
        }
    }

    /// Whether `llvm.fmuladd` on floats rounds once where subnormals are kept. Elsewhere it rounds
    /// the product and then the sum. `llvm.fma` always rounds once: see [`Operation::FloatFma`].
    pub fn fuses_multiply_add(&self) -> bool {
        self.processor().has_fast_fma()
    }

    fn lowering(&self, operation: Operation) -> Option<&'static Lowering> {
        let processor = self.processor();
        OPERATIONS[operation as usize]
            .lowerings
            .iter()
            .find(|lowering| {
                lowering.encodings.contains(&processor.encoding())
                    && processor.abilities().contains(lowering.abilities)
                    && self.supported().contains(lowering.capabilities)
                    && !self.request.features.intersects(lowering.features)
                    && !processor.errata(LLVM).intersects(lowering.errata)
            })
    }
}

impl Limit {
    /// The value, if it is the same for every chip.
    pub(crate) fn fixed(self) -> Option<u32> {
        LIMITS[self as usize].value
    }

    pub(crate) fn on(self, chip: Chip) -> u32 {
        let abi = chip.processor().abi();
        match self {
            Self::WorkGroupSize => chip.max_work_group_size(),
            Self::LocalMemory => chip.local_memory_per_group(),
            // Scratch memory is GCN's private segment, or the scratch ring under the direct back
            // end.
            Self::PrivateMemory if abi.has_driver() => {
                let bytes = abi.data().max_private_bytes.max(abi.data().max_ring_bytes);
                bytes - chip.processor().backend().reserved_stack_bytes
            }
            Self::PrivateMemory => ShaderResources::get().scratch_bytes,
            Self::ConstantData if !abi.has_driver() => ShaderResources::get().table_bytes,
            _ => self.fixed().expect(
                "td/support.td has a value for each limit that does not depend on the chip",
            ),
        }
    }
}

impl Chip {
    /// Without scratch memory, LLVM keeps private arrays in one channel of the registers.
    #[cfg_attr(not(feature = "_llvm"), allow(dead_code))]
    pub(crate) fn private_bytes_in_registers(self) -> u32 {
        4 * (self.max_registers_per_work_item() - self.processor().backend().reserved_registers)
    }
}
