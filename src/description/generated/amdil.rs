// Written by scripts/regenerate from td/. Do not edit.

use super::capabilities::Capabilities;
use super::features::FeatureSet;
use crate::description::device::amdil_class::{DeviceClass, DeviceClassData, LegacyName, Rule};
use crate::description::device::cal::CalVersionData;

/// A generation as AMDIL names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AmdilGeneration {
    /// R600, which AMDIL did not support.
    Hd2xxx,
    /// R700.
    Hd4xxx,
    /// Evergreen.
    Hd5xxx,
    /// Northern Islands.
    Hd6xxx,
    /// Southern Islands, and here also Sea Islands.
    Hd7xxx,
}

impl AmdilGeneration {
    /// Every value.
    pub const ALL: &'static [Self] = &[
        Self::Hd2xxx,
        Self::Hd4xxx,
        Self::Hd5xxx,
        Self::Hd6xxx,
        Self::Hd7xxx,
    ];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Hd2xxx => "hd2xxx",
            Self::Hd4xxx => "hd4xxx",
            Self::Hd5xxx => "hd5xxx",
            Self::Hd6xxx => "hd6xxx",
            Self::Hd7xxx => "hd7xxx",
        }
    }

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Hd2xxx => "R600, which AMDIL did not support.",
            Self::Hd4xxx => "R700.",
            Self::Hd5xxx => "Evergreen.",
            Self::Hd6xxx => "Northern Islands.",
            Self::Hd7xxx => "Southern Islands, and here also Sea Islands.",
        }
    }
}

pub(crate) static DEVICE_CLASSES: [DeviceClassData; 14] = [
    DeviceClassData {
        name: "rv710",
        generation: AmdilGeneration::Hd4xxx,
        rules: &[
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
                software: Capabilities::HALF_OPS
                    .union(Capabilities::BYTE_OPS)
                    .union(Capabilities::SHORT_OPS)
                    .union(Capabilities::LONG_OPS)
                    .union(Capabilities::BYTE_LDS_OPS)
                    .union(Capabilities::HW_64BIT_DIV_MOD),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
            },
            Rule {
                features: FeatureSet::NO_INLINE,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::NO_INLINE,
            },
            Rule {
                features: FeatureSet::MACRODB,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::MACRO_DB,
            },
            Rule {
                features: FeatureSet::BARRIER_DETECT,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::BARRIER_DETECT,
            },
            Rule {
                features: FeatureSet::SOFT_FP64,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::DOUBLE_OPS,
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::LOCAL_MEM,
            },
        ],
        implied: FeatureSet::empty(),
        wavefront_size: 16,
        is_64bit: false,
        layout: "e-p:32:32:32-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-f80:32:32-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-v2048:2048:2048-n8:16:32:64",
        default_size: [64, 1, 1],
        lds_bytes: 0,
        gds_bytes: 0,
        constant_buffers: 8,
        constant_buffer_bytes: 65536,
        scratch_bytes: 65536,
        stack_alignment: 16,
        uavs: 1,
        raw_uav_id: 0,
        old_raw_uav_id: 0,
        raw_uav_moved_in: 990,
        arena_uav_id: 0,
        dedicated_id: 1,
    },
    DeviceClassData {
        name: "r7xx",
        generation: AmdilGeneration::Hd4xxx,
        rules: &[
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
                software: Capabilities::HALF_OPS
                    .union(Capabilities::BYTE_OPS)
                    .union(Capabilities::SHORT_OPS)
                    .union(Capabilities::LONG_OPS)
                    .union(Capabilities::BYTE_LDS_OPS)
                    .union(Capabilities::HW_64BIT_DIV_MOD),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
            },
            Rule {
                features: FeatureSet::NO_INLINE,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::NO_INLINE,
            },
            Rule {
                features: FeatureSet::MACRODB,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::MACRO_DB,
            },
            Rule {
                features: FeatureSet::BARRIER_DETECT,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::BARRIER_DETECT,
            },
            Rule {
                features: FeatureSet::SOFT_FP64,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::DOUBLE_OPS,
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::LOCAL_MEM,
            },
        ],
        implied: FeatureSet::empty(),
        wavefront_size: 32,
        is_64bit: false,
        layout: "e-p:32:32:32-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-f80:32:32-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-v2048:2048:2048-n8:16:32:64",
        default_size: [64, 1, 1],
        lds_bytes: 0,
        gds_bytes: 0,
        constant_buffers: 8,
        constant_buffer_bytes: 65536,
        scratch_bytes: 65536,
        stack_alignment: 16,
        uavs: 1,
        raw_uav_id: 0,
        old_raw_uav_id: 0,
        raw_uav_moved_in: 990,
        arena_uav_id: 0,
        dedicated_id: 1,
    },
    DeviceClassData {
        name: "rv770",
        generation: AmdilGeneration::Hd4xxx,
        rules: &[
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
                software: Capabilities::HALF_OPS
                    .union(Capabilities::BYTE_OPS)
                    .union(Capabilities::SHORT_OPS)
                    .union(Capabilities::LONG_OPS)
                    .union(Capabilities::BYTE_LDS_OPS)
                    .union(Capabilities::HW_64BIT_DIV_MOD),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
            },
            Rule {
                features: FeatureSet::NO_INLINE,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::NO_INLINE,
            },
            Rule {
                features: FeatureSet::MACRODB,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::MACRO_DB,
            },
            Rule {
                features: FeatureSet::BARRIER_DETECT,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::BARRIER_DETECT,
            },
            Rule {
                features: FeatureSet::SOFT_FP64,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::DOUBLE_OPS,
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::LOCAL_MEM,
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::BARRIER_DETECT,
            },
            Rule {
                features: FeatureSet::FP64,
                min_cal: 0,
                hardware: Capabilities::DOUBLE_OPS,
                software: Capabilities::FMA,
            },
        ],
        implied: FeatureSet::FP64,
        wavefront_size: 64,
        is_64bit: false,
        layout: "e-p:32:32:32-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-f80:32:32-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-v2048:2048:2048-n8:16:32:64",
        default_size: [64, 1, 1],
        lds_bytes: 0,
        gds_bytes: 0,
        constant_buffers: 8,
        constant_buffer_bytes: 65536,
        scratch_bytes: 65536,
        stack_alignment: 16,
        uavs: 1,
        raw_uav_id: 0,
        old_raw_uav_id: 0,
        raw_uav_moved_in: 990,
        arena_uav_id: 0,
        dedicated_id: 1,
    },
    DeviceClassData {
        name: "cedar",
        generation: AmdilGeneration::Hd5xxx,
        rules: &[
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
                software: Capabilities::HALF_OPS
                    .union(Capabilities::BYTE_OPS)
                    .union(Capabilities::SHORT_OPS)
                    .union(Capabilities::LONG_OPS)
                    .union(Capabilities::BYTE_LDS_OPS)
                    .union(Capabilities::HW_64BIT_DIV_MOD),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
            },
            Rule {
                features: FeatureSet::NO_INLINE,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::NO_INLINE,
            },
            Rule {
                features: FeatureSet::MACRODB,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::MACRO_DB,
            },
            Rule {
                features: FeatureSet::BARRIER_DETECT,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::BARRIER_DETECT,
            },
            Rule {
                features: FeatureSet::SOFT_FP64,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::DOUBLE_OPS,
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::IMAGES
                    .union(Capabilities::ARENA_UAV)
                    .union(Capabilities::TMR_REG)
                    .union(Capabilities::LOCAL_MEM)
                    .union(Capabilities::REGION_MEM),
                software: Capabilities::ARENA_SEGMENT
                    .union(Capabilities::SIGNED_24BIT_OPS)
                    .union(Capabilities::ARENA_VECTORS),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::LOCAL_MEM.union(Capabilities::REGION_MEM),
            },
            Rule {
                features: FeatureSet::BYTE_ADDRESSABLE_STORE,
                min_cal: 0,
                hardware: Capabilities::BYTE_STORES,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::NOALIAS,
                min_cal: 0,
                hardware: Capabilities::NO_ALIAS,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::MULTI_UAV,
                min_cal: 0,
                hardware: Capabilities::MULTI_UAV,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 983,
                hardware: Capabilities::BYTE_LDS_OPS.union(Capabilities::ARENA_VECTORS),
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 991,
                hardware: Capabilities::CACHED_MEM,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 1332,
                hardware: Capabilities::LONG_OPS,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 1400,
                hardware: Capabilities::HW_64BIT_DIV_MOD,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::FMA,
            },
        ],
        implied: FeatureSet::BYTE_ADDRESSABLE_STORE.union(FeatureSet::IMAGES),
        wavefront_size: 16,
        is_64bit: false,
        layout: "e-p:32:32:32-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-f80:32:32-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-v2048:2048:2048-n8:16:32:64",
        default_size: [64, 1, 1],
        lds_bytes: 32768,
        gds_bytes: 32768,
        constant_buffers: 8,
        constant_buffer_bytes: 65536,
        scratch_bytes: 65536,
        stack_alignment: 16,
        uavs: 12,
        raw_uav_id: 11,
        old_raw_uav_id: 7,
        raw_uav_moved_in: 990,
        arena_uav_id: 8,
        dedicated_id: 1,
    },
    DeviceClassData {
        name: "redwood",
        generation: AmdilGeneration::Hd5xxx,
        rules: &[
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
                software: Capabilities::HALF_OPS
                    .union(Capabilities::BYTE_OPS)
                    .union(Capabilities::SHORT_OPS)
                    .union(Capabilities::LONG_OPS)
                    .union(Capabilities::BYTE_LDS_OPS)
                    .union(Capabilities::HW_64BIT_DIV_MOD),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
            },
            Rule {
                features: FeatureSet::NO_INLINE,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::NO_INLINE,
            },
            Rule {
                features: FeatureSet::MACRODB,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::MACRO_DB,
            },
            Rule {
                features: FeatureSet::BARRIER_DETECT,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::BARRIER_DETECT,
            },
            Rule {
                features: FeatureSet::SOFT_FP64,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::DOUBLE_OPS,
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::IMAGES
                    .union(Capabilities::ARENA_UAV)
                    .union(Capabilities::TMR_REG)
                    .union(Capabilities::LOCAL_MEM)
                    .union(Capabilities::REGION_MEM),
                software: Capabilities::ARENA_SEGMENT
                    .union(Capabilities::SIGNED_24BIT_OPS)
                    .union(Capabilities::ARENA_VECTORS),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::LOCAL_MEM.union(Capabilities::REGION_MEM),
            },
            Rule {
                features: FeatureSet::BYTE_ADDRESSABLE_STORE,
                min_cal: 0,
                hardware: Capabilities::BYTE_STORES,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::NOALIAS,
                min_cal: 0,
                hardware: Capabilities::NO_ALIAS,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::MULTI_UAV,
                min_cal: 0,
                hardware: Capabilities::MULTI_UAV,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 983,
                hardware: Capabilities::BYTE_LDS_OPS.union(Capabilities::ARENA_VECTORS),
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 991,
                hardware: Capabilities::CACHED_MEM,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 1332,
                hardware: Capabilities::LONG_OPS,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 1400,
                hardware: Capabilities::HW_64BIT_DIV_MOD,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::FMA,
            },
        ],
        implied: FeatureSet::BYTE_ADDRESSABLE_STORE.union(FeatureSet::IMAGES),
        wavefront_size: 32,
        is_64bit: false,
        layout: "e-p:32:32:32-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-f80:32:32-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-v2048:2048:2048-n8:16:32:64",
        default_size: [64, 1, 1],
        lds_bytes: 32768,
        gds_bytes: 32768,
        constant_buffers: 8,
        constant_buffer_bytes: 65536,
        scratch_bytes: 65536,
        stack_alignment: 16,
        uavs: 12,
        raw_uav_id: 11,
        old_raw_uav_id: 7,
        raw_uav_moved_in: 990,
        arena_uav_id: 8,
        dedicated_id: 1,
    },
    DeviceClassData {
        name: "evergreen",
        generation: AmdilGeneration::Hd5xxx,
        rules: &[
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
                software: Capabilities::HALF_OPS
                    .union(Capabilities::BYTE_OPS)
                    .union(Capabilities::SHORT_OPS)
                    .union(Capabilities::LONG_OPS)
                    .union(Capabilities::BYTE_LDS_OPS)
                    .union(Capabilities::HW_64BIT_DIV_MOD),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
            },
            Rule {
                features: FeatureSet::NO_INLINE,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::NO_INLINE,
            },
            Rule {
                features: FeatureSet::MACRODB,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::MACRO_DB,
            },
            Rule {
                features: FeatureSet::BARRIER_DETECT,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::BARRIER_DETECT,
            },
            Rule {
                features: FeatureSet::SOFT_FP64,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::DOUBLE_OPS,
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::IMAGES
                    .union(Capabilities::ARENA_UAV)
                    .union(Capabilities::TMR_REG)
                    .union(Capabilities::LOCAL_MEM)
                    .union(Capabilities::REGION_MEM),
                software: Capabilities::ARENA_SEGMENT
                    .union(Capabilities::SIGNED_24BIT_OPS)
                    .union(Capabilities::ARENA_VECTORS),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::LOCAL_MEM.union(Capabilities::REGION_MEM),
            },
            Rule {
                features: FeatureSet::BYTE_ADDRESSABLE_STORE,
                min_cal: 0,
                hardware: Capabilities::BYTE_STORES,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::NOALIAS,
                min_cal: 0,
                hardware: Capabilities::NO_ALIAS,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::MULTI_UAV,
                min_cal: 0,
                hardware: Capabilities::MULTI_UAV,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 983,
                hardware: Capabilities::BYTE_LDS_OPS.union(Capabilities::ARENA_VECTORS),
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 991,
                hardware: Capabilities::CACHED_MEM,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 1332,
                hardware: Capabilities::LONG_OPS,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 1400,
                hardware: Capabilities::HW_64BIT_DIV_MOD,
                software: Capabilities::empty(),
            },
        ],
        implied: FeatureSet::BYTE_ADDRESSABLE_STORE.union(FeatureSet::IMAGES),
        wavefront_size: 64,
        is_64bit: false,
        layout: "e-p:32:32:32-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-f80:32:32-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-v2048:2048:2048-n8:16:32:64",
        default_size: [64, 1, 1],
        lds_bytes: 32768,
        gds_bytes: 32768,
        constant_buffers: 8,
        constant_buffer_bytes: 65536,
        scratch_bytes: 65536,
        stack_alignment: 16,
        uavs: 12,
        raw_uav_id: 11,
        old_raw_uav_id: 7,
        raw_uav_moved_in: 990,
        arena_uav_id: 8,
        dedicated_id: 1,
    },
    DeviceClassData {
        name: "northern_islands",
        generation: AmdilGeneration::Hd6xxx,
        rules: &[
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
                software: Capabilities::HALF_OPS
                    .union(Capabilities::BYTE_OPS)
                    .union(Capabilities::SHORT_OPS)
                    .union(Capabilities::LONG_OPS)
                    .union(Capabilities::BYTE_LDS_OPS)
                    .union(Capabilities::HW_64BIT_DIV_MOD),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
            },
            Rule {
                features: FeatureSet::NO_INLINE,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::NO_INLINE,
            },
            Rule {
                features: FeatureSet::MACRODB,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::MACRO_DB,
            },
            Rule {
                features: FeatureSet::BARRIER_DETECT,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::BARRIER_DETECT,
            },
            Rule {
                features: FeatureSet::SOFT_FP64,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::DOUBLE_OPS,
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::IMAGES
                    .union(Capabilities::ARENA_UAV)
                    .union(Capabilities::TMR_REG)
                    .union(Capabilities::LOCAL_MEM)
                    .union(Capabilities::REGION_MEM),
                software: Capabilities::ARENA_SEGMENT
                    .union(Capabilities::SIGNED_24BIT_OPS)
                    .union(Capabilities::ARENA_VECTORS),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::LOCAL_MEM.union(Capabilities::REGION_MEM),
            },
            Rule {
                features: FeatureSet::BYTE_ADDRESSABLE_STORE,
                min_cal: 0,
                hardware: Capabilities::BYTE_STORES,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::NOALIAS,
                min_cal: 0,
                hardware: Capabilities::NO_ALIAS,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::MULTI_UAV,
                min_cal: 0,
                hardware: Capabilities::MULTI_UAV,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 983,
                hardware: Capabilities::BYTE_LDS_OPS.union(Capabilities::ARENA_VECTORS),
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 991,
                hardware: Capabilities::CACHED_MEM,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 1332,
                hardware: Capabilities::LONG_OPS,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 1400,
                hardware: Capabilities::HW_64BIT_DIV_MOD,
                software: Capabilities::empty(),
            },
        ],
        implied: FeatureSet::BYTE_ADDRESSABLE_STORE.union(FeatureSet::IMAGES),
        wavefront_size: 64,
        is_64bit: false,
        layout: "e-p:32:32:32-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-f80:32:32-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-v2048:2048:2048-n8:16:32:64",
        default_size: [64, 1, 1],
        lds_bytes: 32768,
        gds_bytes: 32768,
        constant_buffers: 8,
        constant_buffer_bytes: 65536,
        scratch_bytes: 65536,
        stack_alignment: 16,
        uavs: 12,
        raw_uav_id: 11,
        old_raw_uav_id: 7,
        raw_uav_moved_in: 990,
        arena_uav_id: 8,
        dedicated_id: 1,
    },
    DeviceClassData {
        name: "cypress",
        generation: AmdilGeneration::Hd5xxx,
        rules: &[
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
                software: Capabilities::HALF_OPS
                    .union(Capabilities::BYTE_OPS)
                    .union(Capabilities::SHORT_OPS)
                    .union(Capabilities::LONG_OPS)
                    .union(Capabilities::BYTE_LDS_OPS)
                    .union(Capabilities::HW_64BIT_DIV_MOD),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
            },
            Rule {
                features: FeatureSet::NO_INLINE,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::NO_INLINE,
            },
            Rule {
                features: FeatureSet::MACRODB,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::MACRO_DB,
            },
            Rule {
                features: FeatureSet::BARRIER_DETECT,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::BARRIER_DETECT,
            },
            Rule {
                features: FeatureSet::SOFT_FP64,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::DOUBLE_OPS,
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::IMAGES
                    .union(Capabilities::ARENA_UAV)
                    .union(Capabilities::TMR_REG)
                    .union(Capabilities::LOCAL_MEM)
                    .union(Capabilities::REGION_MEM),
                software: Capabilities::ARENA_SEGMENT
                    .union(Capabilities::SIGNED_24BIT_OPS)
                    .union(Capabilities::ARENA_VECTORS),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::LOCAL_MEM.union(Capabilities::REGION_MEM),
            },
            Rule {
                features: FeatureSet::BYTE_ADDRESSABLE_STORE,
                min_cal: 0,
                hardware: Capabilities::BYTE_STORES,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::NOALIAS,
                min_cal: 0,
                hardware: Capabilities::NO_ALIAS,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::MULTI_UAV,
                min_cal: 0,
                hardware: Capabilities::MULTI_UAV,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 983,
                hardware: Capabilities::BYTE_LDS_OPS.union(Capabilities::ARENA_VECTORS),
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 991,
                hardware: Capabilities::CACHED_MEM,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 1332,
                hardware: Capabilities::LONG_OPS,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 1400,
                hardware: Capabilities::HW_64BIT_DIV_MOD,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::FP64,
                min_cal: 0,
                hardware: Capabilities::DOUBLE_OPS.union(Capabilities::FMA),
                software: Capabilities::empty(),
            },
        ],
        implied: FeatureSet::BYTE_ADDRESSABLE_STORE
            .union(FeatureSet::FP64)
            .union(FeatureSet::IMAGES),
        wavefront_size: 64,
        is_64bit: false,
        layout: "e-p:32:32:32-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-f80:32:32-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-v2048:2048:2048-n8:16:32:64",
        default_size: [64, 1, 1],
        lds_bytes: 32768,
        gds_bytes: 32768,
        constant_buffers: 8,
        constant_buffer_bytes: 65536,
        scratch_bytes: 65536,
        stack_alignment: 16,
        uavs: 12,
        raw_uav_id: 11,
        old_raw_uav_id: 7,
        raw_uav_moved_in: 990,
        arena_uav_id: 8,
        dedicated_id: 1,
    },
    DeviceClassData {
        name: "cayman",
        generation: AmdilGeneration::Hd6xxx,
        rules: &[
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
                software: Capabilities::HALF_OPS
                    .union(Capabilities::BYTE_OPS)
                    .union(Capabilities::SHORT_OPS)
                    .union(Capabilities::LONG_OPS)
                    .union(Capabilities::BYTE_LDS_OPS)
                    .union(Capabilities::HW_64BIT_DIV_MOD),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
            },
            Rule {
                features: FeatureSet::NO_INLINE,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::NO_INLINE,
            },
            Rule {
                features: FeatureSet::MACRODB,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::MACRO_DB,
            },
            Rule {
                features: FeatureSet::BARRIER_DETECT,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::BARRIER_DETECT,
            },
            Rule {
                features: FeatureSet::SOFT_FP64,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::DOUBLE_OPS,
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::IMAGES
                    .union(Capabilities::ARENA_UAV)
                    .union(Capabilities::TMR_REG)
                    .union(Capabilities::LOCAL_MEM)
                    .union(Capabilities::REGION_MEM),
                software: Capabilities::ARENA_SEGMENT
                    .union(Capabilities::SIGNED_24BIT_OPS)
                    .union(Capabilities::ARENA_VECTORS),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::LOCAL_MEM.union(Capabilities::REGION_MEM),
            },
            Rule {
                features: FeatureSet::BYTE_ADDRESSABLE_STORE,
                min_cal: 0,
                hardware: Capabilities::BYTE_STORES,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::NOALIAS,
                min_cal: 0,
                hardware: Capabilities::NO_ALIAS,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::MULTI_UAV,
                min_cal: 0,
                hardware: Capabilities::MULTI_UAV,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 983,
                hardware: Capabilities::BYTE_LDS_OPS.union(Capabilities::ARENA_VECTORS),
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 991,
                hardware: Capabilities::CACHED_MEM,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 1332,
                hardware: Capabilities::LONG_OPS,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 1400,
                hardware: Capabilities::HW_64BIT_DIV_MOD,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::FP64,
                min_cal: 0,
                hardware: Capabilities::DOUBLE_OPS.union(Capabilities::FMA),
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::SIGNED_24BIT_OPS,
                software: Capabilities::empty(),
            },
        ],
        implied: FeatureSet::BYTE_ADDRESSABLE_STORE
            .union(FeatureSet::FP64)
            .union(FeatureSet::IMAGES),
        wavefront_size: 64,
        is_64bit: false,
        layout: "e-p:32:32:32-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-f80:32:32-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-v2048:2048:2048-n8:16:32:64",
        default_size: [64, 1, 1],
        lds_bytes: 32768,
        gds_bytes: 32768,
        constant_buffers: 8,
        constant_buffer_bytes: 65536,
        scratch_bytes: 65536,
        stack_alignment: 16,
        uavs: 12,
        raw_uav_id: 11,
        old_raw_uav_id: 7,
        raw_uav_moved_in: 990,
        arena_uav_id: 8,
        dedicated_id: 1,
    },
    DeviceClassData {
        name: "southern_islands",
        generation: AmdilGeneration::Hd7xxx,
        rules: &[
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
                software: Capabilities::HALF_OPS
                    .union(Capabilities::BYTE_OPS)
                    .union(Capabilities::SHORT_OPS)
                    .union(Capabilities::LONG_OPS)
                    .union(Capabilities::BYTE_LDS_OPS)
                    .union(Capabilities::HW_64BIT_DIV_MOD),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
            },
            Rule {
                features: FeatureSet::NO_INLINE,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::NO_INLINE,
            },
            Rule {
                features: FeatureSet::MACRODB,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::MACRO_DB,
            },
            Rule {
                features: FeatureSet::BARRIER_DETECT,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::BARRIER_DETECT,
            },
            Rule {
                features: FeatureSet::SOFT_FP64,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::DOUBLE_OPS,
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::IMAGES
                    .union(Capabilities::ARENA_UAV)
                    .union(Capabilities::TMR_REG)
                    .union(Capabilities::LOCAL_MEM)
                    .union(Capabilities::REGION_MEM),
                software: Capabilities::ARENA_SEGMENT
                    .union(Capabilities::SIGNED_24BIT_OPS)
                    .union(Capabilities::ARENA_VECTORS),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::LOCAL_MEM.union(Capabilities::REGION_MEM),
            },
            Rule {
                features: FeatureSet::BYTE_ADDRESSABLE_STORE,
                min_cal: 0,
                hardware: Capabilities::BYTE_STORES,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::NOALIAS,
                min_cal: 0,
                hardware: Capabilities::NO_ALIAS,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::MULTI_UAV,
                min_cal: 0,
                hardware: Capabilities::MULTI_UAV,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 983,
                hardware: Capabilities::BYTE_LDS_OPS.union(Capabilities::ARENA_VECTORS),
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 991,
                hardware: Capabilities::CACHED_MEM,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 1332,
                hardware: Capabilities::LONG_OPS,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 1400,
                hardware: Capabilities::HW_64BIT_DIV_MOD,
                software: Capabilities::empty(),
            },
        ],
        implied: FeatureSet::empty(),
        wavefront_size: 64,
        is_64bit: false,
        layout: "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-f80:32:32-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-v2048:2048:2048-n8:16:32:64",
        default_size: [64, 1, 1],
        lds_bytes: 32768,
        gds_bytes: 32768,
        constant_buffers: 8,
        constant_buffer_bytes: 65536,
        scratch_bytes: 65536,
        stack_alignment: 16,
        uavs: 12,
        raw_uav_id: 11,
        old_raw_uav_id: 7,
        raw_uav_moved_in: 990,
        arena_uav_id: 8,
        dedicated_id: 1,
    },
    DeviceClassData {
        name: "southern_islands",
        generation: AmdilGeneration::Hd7xxx,
        rules: &[
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
                software: Capabilities::HALF_OPS
                    .union(Capabilities::BYTE_OPS)
                    .union(Capabilities::SHORT_OPS)
                    .union(Capabilities::LONG_OPS)
                    .union(Capabilities::BYTE_LDS_OPS)
                    .union(Capabilities::HW_64BIT_DIV_MOD),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
            },
            Rule {
                features: FeatureSet::NO_INLINE,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::NO_INLINE,
            },
            Rule {
                features: FeatureSet::MACRODB,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::MACRO_DB,
            },
            Rule {
                features: FeatureSet::BARRIER_DETECT,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::BARRIER_DETECT,
            },
            Rule {
                features: FeatureSet::SOFT_FP64,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::DOUBLE_OPS,
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::IMAGES
                    .union(Capabilities::ARENA_UAV)
                    .union(Capabilities::TMR_REG)
                    .union(Capabilities::LOCAL_MEM)
                    .union(Capabilities::REGION_MEM),
                software: Capabilities::ARENA_SEGMENT
                    .union(Capabilities::SIGNED_24BIT_OPS)
                    .union(Capabilities::ARENA_VECTORS),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::LOCAL_MEM.union(Capabilities::REGION_MEM),
            },
            Rule {
                features: FeatureSet::BYTE_ADDRESSABLE_STORE,
                min_cal: 0,
                hardware: Capabilities::BYTE_STORES,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::NOALIAS,
                min_cal: 0,
                hardware: Capabilities::NO_ALIAS,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::MULTI_UAV,
                min_cal: 0,
                hardware: Capabilities::MULTI_UAV,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 983,
                hardware: Capabilities::BYTE_LDS_OPS.union(Capabilities::ARENA_VECTORS),
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 991,
                hardware: Capabilities::CACHED_MEM,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 1332,
                hardware: Capabilities::LONG_OPS,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 1400,
                hardware: Capabilities::HW_64BIT_DIV_MOD,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::FP64,
                min_cal: 0,
                hardware: Capabilities::DOUBLE_OPS,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::FMA,
                software: Capabilities::empty(),
            },
        ],
        implied: FeatureSet::BYTE_ADDRESSABLE_STORE.union(FeatureSet::FP64),
        wavefront_size: 64,
        is_64bit: true,
        layout: "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-f80:32:32-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-v2048:2048:2048-n8:16:32:64",
        default_size: [64, 1, 1],
        lds_bytes: 32768,
        gds_bytes: 32768,
        constant_buffers: 8,
        constant_buffer_bytes: 65536,
        scratch_bytes: 65536,
        stack_alignment: 16,
        uavs: 12,
        raw_uav_id: 11,
        old_raw_uav_id: 7,
        raw_uav_moved_in: 990,
        arena_uav_id: 8,
        dedicated_id: 1,
    },
    DeviceClassData {
        name: "sea_islands",
        generation: AmdilGeneration::Hd7xxx,
        rules: &[
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
                software: Capabilities::HALF_OPS
                    .union(Capabilities::BYTE_OPS)
                    .union(Capabilities::SHORT_OPS)
                    .union(Capabilities::LONG_OPS)
                    .union(Capabilities::BYTE_LDS_OPS)
                    .union(Capabilities::HW_64BIT_DIV_MOD),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
            },
            Rule {
                features: FeatureSet::NO_INLINE,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::NO_INLINE,
            },
            Rule {
                features: FeatureSet::MACRODB,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::MACRO_DB,
            },
            Rule {
                features: FeatureSet::BARRIER_DETECT,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::BARRIER_DETECT,
            },
            Rule {
                features: FeatureSet::SOFT_FP64,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::DOUBLE_OPS,
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::IMAGES
                    .union(Capabilities::ARENA_UAV)
                    .union(Capabilities::TMR_REG)
                    .union(Capabilities::LOCAL_MEM)
                    .union(Capabilities::REGION_MEM),
                software: Capabilities::ARENA_SEGMENT
                    .union(Capabilities::SIGNED_24BIT_OPS)
                    .union(Capabilities::ARENA_VECTORS),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::LOCAL_MEM.union(Capabilities::REGION_MEM),
            },
            Rule {
                features: FeatureSet::BYTE_ADDRESSABLE_STORE,
                min_cal: 0,
                hardware: Capabilities::BYTE_STORES,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::NOALIAS,
                min_cal: 0,
                hardware: Capabilities::NO_ALIAS,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::MULTI_UAV,
                min_cal: 0,
                hardware: Capabilities::MULTI_UAV,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 983,
                hardware: Capabilities::BYTE_LDS_OPS.union(Capabilities::ARENA_VECTORS),
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 991,
                hardware: Capabilities::CACHED_MEM,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 1332,
                hardware: Capabilities::LONG_OPS,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 1400,
                hardware: Capabilities::HW_64BIT_DIV_MOD,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::FP64,
                min_cal: 0,
                hardware: Capabilities::DOUBLE_OPS,
                software: Capabilities::empty(),
            },
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::FMA,
                software: Capabilities::empty(),
            },
        ],
        implied: FeatureSet::BYTE_ADDRESSABLE_STORE.union(FeatureSet::FP64),
        wavefront_size: 64,
        is_64bit: true,
        layout: "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-f80:32:32-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-v2048:2048:2048-n8:16:32:64",
        default_size: [64, 1, 1],
        lds_bytes: 65536,
        gds_bytes: 32768,
        constant_buffers: 8,
        constant_buffer_bytes: 65536,
        scratch_bytes: 65536,
        stack_alignment: 16,
        uavs: 12,
        raw_uav_id: 11,
        old_raw_uav_id: 7,
        raw_uav_moved_in: 990,
        arena_uav_id: 8,
        dedicated_id: 1,
    },
    DeviceClassData {
        name: "r6xx",
        generation: AmdilGeneration::Hd2xxx,
        rules: &[
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
                software: Capabilities::HALF_OPS
                    .union(Capabilities::BYTE_OPS)
                    .union(Capabilities::SHORT_OPS)
                    .union(Capabilities::LONG_OPS)
                    .union(Capabilities::BYTE_LDS_OPS)
                    .union(Capabilities::HW_64BIT_DIV_MOD),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
            },
            Rule {
                features: FeatureSet::NO_INLINE,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::NO_INLINE,
            },
            Rule {
                features: FeatureSet::MACRODB,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::MACRO_DB,
            },
            Rule {
                features: FeatureSet::BARRIER_DETECT,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::BARRIER_DETECT,
            },
            Rule {
                features: FeatureSet::SOFT_FP64,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::DOUBLE_OPS,
            },
        ],
        implied: FeatureSet::empty(),
        wavefront_size: 64,
        is_64bit: false,
        layout: "e-p:32:32:32-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-f80:32:32-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-v2048:2048:2048-n8:16:32:64",
        default_size: [64, 1, 1],
        lds_bytes: 0,
        gds_bytes: 0,
        constant_buffers: 8,
        constant_buffer_bytes: 65536,
        scratch_bytes: 65536,
        stack_alignment: 16,
        uavs: 1,
        raw_uav_id: 0,
        old_raw_uav_id: 0,
        raw_uav_moved_in: 990,
        arena_uav_id: 0,
        dedicated_id: 1,
    },
    DeviceClassData {
        name: "rv670",
        generation: AmdilGeneration::Hd2xxx,
        rules: &[
            Rule {
                features: FeatureSet::empty(),
                min_cal: 0,
                hardware: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
                software: Capabilities::HALF_OPS
                    .union(Capabilities::BYTE_OPS)
                    .union(Capabilities::SHORT_OPS)
                    .union(Capabilities::LONG_OPS)
                    .union(Capabilities::BYTE_LDS_OPS)
                    .union(Capabilities::HW_64BIT_DIV_MOD),
            },
            Rule {
                features: FeatureSet::DEBUG,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::CONSTANT_MEM.union(Capabilities::PRIVATE_MEM),
            },
            Rule {
                features: FeatureSet::NO_INLINE,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::NO_INLINE,
            },
            Rule {
                features: FeatureSet::MACRODB,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::MACRO_DB,
            },
            Rule {
                features: FeatureSet::BARRIER_DETECT,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::BARRIER_DETECT,
            },
            Rule {
                features: FeatureSet::SOFT_FP64,
                min_cal: 0,
                hardware: Capabilities::empty(),
                software: Capabilities::DOUBLE_OPS,
            },
            Rule {
                features: FeatureSet::FP64,
                min_cal: 0,
                hardware: Capabilities::DOUBLE_OPS,
                software: Capabilities::empty(),
            },
        ],
        implied: FeatureSet::FP64,
        wavefront_size: 64,
        is_64bit: false,
        layout: "e-p:32:32:32-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-f80:32:32-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-v2048:2048:2048-n8:16:32:64",
        default_size: [64, 1, 1],
        lds_bytes: 0,
        gds_bytes: 0,
        constant_buffers: 8,
        constant_buffer_bytes: 65536,
        scratch_bytes: 65536,
        stack_alignment: 16,
        uavs: 1,
        raw_uav_id: 0,
        old_raw_uav_id: 0,
        raw_uav_moved_in: 990,
        arena_uav_id: 0,
        dedicated_id: 1,
    },
];

pub(crate) static CAL_VERSIONS: [CalVersionData; 19] = [
    CalVersionData {
        name: "sc135",
        number: 950,
    },
    CalVersionData {
        name: "sc136",
        number: 982,
    },
    CalVersionData {
        name: "global-return-buffer",
        number: 990,
    },
    CalVersionData {
        name: "sc137",
        number: 1331,
    },
    CalVersionData {
        name: "append-buffer",
        number: 1340,
    },
    CalVersionData {
        name: "sc138",
        number: 1387,
    },
    CalVersionData {
        name: "sc139",
        number: 1387,
    },
    CalVersionData {
        name: "sc140",
        number: 1400,
    },
    CalVersionData {
        name: "sc141",
        number: 1420,
    },
    CalVersionData {
        name: "sc142",
        number: 1441,
    },
    CalVersionData {
        name: "sc143",
        number: 1441,
    },
    CalVersionData {
        name: "sc144",
        number: 1451,
    },
    CalVersionData {
        name: "sc145",
        number: 1451,
    },
    CalVersionData {
        name: "sc146",
        number: 1525,
    },
    CalVersionData {
        name: "sc147",
        number: 1525,
    },
    CalVersionData {
        name: "sc148",
        number: 1525,
    },
    CalVersionData {
        name: "sc149",
        number: 1700,
    },
    CalVersionData {
        name: "sc150",
        number: 1700,
    },
    CalVersionData {
        name: "last",
        number: 1848,
    },
];

pub(crate) static LEGACY_NAMES: [LegacyName; 15] = [
    LegacyName {
        pattern: "rv710",
        offset: None,
        device_class: DeviceClass(0),
        device_flag: 0x1,
    },
    LegacyName {
        pattern: "rv730",
        offset: None,
        device_class: DeviceClass(1),
        device_flag: 0x2,
    },
    LegacyName {
        pattern: "rv770",
        offset: None,
        device_class: DeviceClass(2),
        device_flag: 0x4,
    },
    LegacyName {
        pattern: "cedar",
        offset: None,
        device_class: DeviceClass(3),
        device_flag: 0x8,
    },
    LegacyName {
        pattern: "redwood",
        offset: None,
        device_class: DeviceClass(4),
        device_flag: 0x10,
    },
    LegacyName {
        pattern: "juniper",
        offset: None,
        device_class: DeviceClass(5),
        device_flag: 0x20,
    },
    LegacyName {
        pattern: "cypress",
        offset: None,
        device_class: DeviceClass(7),
        device_flag: 0x40,
    },
    LegacyName {
        pattern: "barts",
        offset: None,
        device_class: DeviceClass(6),
        device_flag: 0x200,
    },
    LegacyName {
        pattern: "turks",
        offset: None,
        device_class: DeviceClass(6),
        device_flag: 0x100,
    },
    LegacyName {
        pattern: "caicos",
        offset: None,
        device_class: DeviceClass(6),
        device_flag: 0x80,
    },
    LegacyName {
        pattern: "cayman",
        offset: None,
        device_class: DeviceClass(8),
        device_flag: 0x400,
    },
    LegacyName {
        pattern: "SI",
        offset: None,
        device_class: DeviceClass(9),
        device_flag: 0x20,
    },
    LegacyName {
        pattern: "71",
        offset: Some(2),
        device_class: DeviceClass(0),
        device_flag: 0x4,
    },
    LegacyName {
        pattern: "77",
        offset: Some(2),
        device_class: DeviceClass(2),
        device_flag: 0x4,
    },
    LegacyName {
        pattern: "",
        offset: Some(0),
        device_class: DeviceClass(1),
        device_flag: 0x4,
    },
];
