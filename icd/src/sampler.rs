//! A sampler, which a kernel takes as a 32-bit value.

use opencl_sys::*;
use radeon_target::abi::{self, Addressing, Filter};

use crate::context::Context;
use crate::error::Result;
use crate::handle::{Kind, Object, Ref};
use crate::info::Info;

pub struct Sampler {
    pub context: Ref<Context>,
    pub value: abi::Sampler,
    is_normalized: bool,
    addressing_mode: cl_addressing_mode,
    filter_mode: cl_filter_mode,
}

impl Kind for Sampler {
    const INVALID: cl_int = CL_INVALID_SAMPLER;
}

impl Sampler {
    pub fn new(
        context: Ref<Context>,
        normalized_coords: cl_bool,
        addressing_mode: cl_addressing_mode,
        filter_mode: cl_filter_mode,
    ) -> Result<Ref<Sampler>> {
        context.ensure_images()?;
        let addressing = match addressing_mode {
            CL_ADDRESS_NONE => Addressing::None,
            CL_ADDRESS_CLAMP_TO_EDGE => Addressing::ClampToEdge,
            CL_ADDRESS_CLAMP => Addressing::Clamp,
            CL_ADDRESS_REPEAT => Addressing::Repeat,
            CL_ADDRESS_MIRRORED_REPEAT => Addressing::MirroredRepeat,
            _ => return Err(CL_INVALID_VALUE),
        };
        let filter = match filter_mode {
            CL_FILTER_NEAREST => Filter::Nearest,
            CL_FILTER_LINEAR => Filter::Linear,
            _ => return Err(CL_INVALID_VALUE),
        };
        let value = match normalized_coords {
            CL_TRUE => Some(abi::Sampler::normalized(addressing, filter)),
            CL_FALSE => abi::Sampler::unnormalized(addressing, filter),
            _ => None,
        };
        Ok(Object::new(Sampler {
            context,
            value: value.ok_or(CL_INVALID_VALUE)?,
            is_normalized: normalized_coords == CL_TRUE,
            addressing_mode,
            filter_mode,
        }))
    }
}

impl Object<Sampler> {
    pub fn info(&self, name: cl_sampler_info) -> Result<Info> {
        Ok(match name {
            CL_SAMPLER_REFERENCE_COUNT => self.reference_count().into(),
            CL_SAMPLER_CONTEXT => (&self.context).into(),
            CL_SAMPLER_NORMALIZED_COORDS => self.is_normalized.into(),
            CL_SAMPLER_ADDRESSING_MODE => self.addressing_mode.into(),
            CL_SAMPLER_FILTER_MODE => self.filter_mode.into(),
            _ => return Err(CL_INVALID_VALUE),
        })
    }
}
