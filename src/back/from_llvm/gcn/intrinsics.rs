//! GCN's own intrinsics, and those that need its frame.

use super::function::FunctionTranslator;
use super::launch::LaunchValue;
use crate::back::from_llvm::Translated;
use crate::back::from_llvm::instruction::unknown;
use crate::back::from_llvm::intrinsic::is_on_floats;
use crate::back::gcn::generic::Generic;
use crate::back::gcn::lower::Selector;
use crate::back::isel::integer::WideValue;
use crate::back::isel::{self, ZERO};
use crate::isa::generated::gcn_forms::Op::{self, *};
use crate::llvm::Value;
use crate::transforms::attributes::group_bounds;

/// The instruction for an intrinsic whose operands are its own, by the name after `amdgcn.`.
pub(super) fn instruction_for(name: &str, is_double: bool) -> Option<Op> {
    let either = |single, double| if is_double { double } else { single };
    Some(match name {
        "rcp" => either(VRcpF32, VRcpF64),
        "rsq" => either(VRsqF32, VRsqF64),
        "rsq.clamp" => either(VRsqClampF32, VRsqClampF64),
        "sqrt" => either(VSqrtF32, VSqrtF64),
        "fract" => either(VFractF32, VFractF64),
        "frexp.mant" => either(VFrexpMantF32, VFrexpMantF64),
        "frexp.exp" => either(VFrexpExpI32F32, VFrexpExpI32F64),
        "class" => either(VCmpClassF32, VCmpClassF64),
        "div.fixup" => either(VDivFixupF32, VDivFixupF64),
        "div.fmas" => either(VDivFmasF32, VDivFmasF64),
        "trig.preop" if is_double => VTrigPreopF64,
        "qsad.pk.u16.u8" => VQsadPkU16U8,
        "mqsad.pk.u16.u8" => VMqsadPkU16U8,
        _ if is_double => return None,
        "rcp.legacy" => VRcpLegacyF32,
        "rsq.legacy" => VRsqLegacyF32,
        "exp2" => VExpF32,
        "log" => VLogF32,
        "log.clamp" => VLogClampF32,
        "sin" => VSinF32,
        "cos" => VCosF32,
        "fmed3" => VMed3F32,
        "fmul.legacy" => VMulLegacyF32,
        "fmad.ftz" => VMadF32,
        "cubeid" => VCubeidF32,
        "cubema" => VCubemaF32,
        "cubesc" => VCubescF32,
        "cubetc" => VCubetcF32,
        "cvt.pk.u8" => VCvtPkU8F32,
        "sad.u16" => VSadU16,
        "msad.u8" => VMsadU8,
        "sffbh" => VFfbhI32,
        "mbcnt.lo" => VMbcntLoU32B32,
        "mbcnt.hi" => VMbcntHiU32B32,
        _ => return None,
    })
}

fn as_instruction(isel: &mut Selector, op: Op, inputs: &[&WideValue], bits: u32) -> WideValue {
    let result = isel.vector(op, inputs);
    if bits == 1 {
        isel.mask_to_boolean(result.low())
    } else {
        result
    }
}

impl FunctionTranslator<'_, '_> {
    pub fn intrinsic(&mut self, call: Value, name: &str) -> Translated<Vec<WideValue>> {
        if let Some(value) = LaunchValue::of(self.target, name) {
            return Ok(vec![self.launch_value(value)]);
        }
        let is_double = call.operand(0).ty().bits() == 64;
        if let Some(op) = name
            .strip_prefix("amdgcn.")
            .and_then(|it| instruction_for(it, is_double))
        {
            return self.each_lane(call, |this, inputs, bits| {
                Some(as_instruction(&mut this.isel, op, inputs, bits))
            });
        }
        let (kernel, lanes) = (self.family.function, self.target.chip.wavefront_size());
        match name {
            "amdgcn.s.barrier" => {
                self.wait();
                // One wave is always in step with itself.
                if !kernel.is_kernel() || group_bounds(kernel).is_none_or(|it| it.1 > lanes.into())
                {
                    self.isel.ordered(SBarrier, 0);
                }
            }
            "amdgcn.wave.barrier" => self.wait(),
            "amdgcn.s.sleep" => self
                .isel
                .ordered(SSleep, call.operand(0).as_int().unwrap_or(0) as u16),
            "amdgcn.wavefrontsize" => return Ok(vec![WideValue::constant(32, lanes.into())]),
            "amdgcn.readfirstlane" => {
                return self.each_lane(call, |this, inputs, _| {
                    Some(this.isel.first_lane(inputs[0]))
                });
            }
            "amdgcn.ballot" if call.ty().bits() == lanes => {
                let boolean = self.scalar(call.operand(0))?.low();
                let mask = self.isel.op(isel::Op::Ne, [boolean, ZERO]);
                return Ok(vec![self.isel.build(Generic::Ballot, &[mask], 2)]);
            }
            // No driver installs a trap handler.
            "trap" | "ubsantrap" => self.isel.ordered(SEndpgm, 0),
            "debugtrap" => {}
            "stacksave" => {
                return Ok(vec![
                    self.family
                        .growth
                        .map_or(ZERO.into(), |it| self.isel.load(it, 4)),
                ]);
            }
            "stackrestore" => {
                let taken = self.scalar(call.operand(0))?;
                self.family
                    .growth
                    .into_iter()
                    .for_each(|it| self.isel.store(it, &taken));
            }
            "convert.from.fp16" => {
                return self.each_lane(call, |this, inputs, bits| {
                    Some(this.isel.resize_real(inputs[0], bits))
                });
            }
            _ if name.starts_with("amdgcn.") && call.ty().is_void() => return Err(unknown(call)),
            _ if is_on_floats(call, name) => return self.real_intrinsic(call, name),
            _ => return self.common_intrinsic(call, name),
        }
        Ok(Vec::new())
    }
}
