// Written by scripts/regenerate from td/. Do not edit.

use super::llvm::Encoding;
use crate::description::stream::writer::{Command, CommandSequence, OpcodeData};

/// What a packet of a command stream does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Opcode {
    /// Does nothing. Linux reads a relocation from it.
    Nop,
    /// Resets the context registers.
    ClearState,
    /// Releases a launch's context, on Cayman.
    DeallocState,
    /// Starts the work-groups.
    DispatchDirect,
    /// Says which state is loaded and shadowed.
    ContextControl,
    /// Copies memory.
    CpDma,
    /// Flushes or invalidates caches, and waits for that.
    SurfaceSync,
    /// Sends an event down the pipeline.
    EventWrite,
    /// Sets registers that all contexts share.
    SetConfigReg,
    /// Sets registers of a context.
    SetContextReg,
    /// Sets loop constants.
    SetLoopConst,
    /// Sets the descriptor of a fetch buffer.
    SetResource,
    /// Sets a constant of vertex fetches.
    SetCtlConst,
}

impl Opcode {
    /// Every value.
    pub const ALL: &'static [Self] = &[
        Self::Nop,
        Self::ClearState,
        Self::DeallocState,
        Self::DispatchDirect,
        Self::ContextControl,
        Self::CpDma,
        Self::SurfaceSync,
        Self::EventWrite,
        Self::SetConfigReg,
        Self::SetContextReg,
        Self::SetLoopConst,
        Self::SetResource,
        Self::SetCtlConst,
    ];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Nop => "NOP",
            Self::ClearState => "CLEAR_STATE",
            Self::DeallocState => "DEALLOC_STATE",
            Self::DispatchDirect => "DISPATCH_DIRECT",
            Self::ContextControl => "CONTEXT_CONTROL",
            Self::CpDma => "CP_DMA",
            Self::SurfaceSync => "SURFACE_SYNC",
            Self::EventWrite => "EVENT_WRITE",
            Self::SetConfigReg => "SET_CONFIG_REG",
            Self::SetContextReg => "SET_CONTEXT_REG",
            Self::SetLoopConst => "SET_LOOP_CONST",
            Self::SetResource => "SET_RESOURCE",
            Self::SetCtlConst => "SET_CTL_CONST",
        }
    }

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Nop => "Does nothing. Linux reads a relocation from it.",
            Self::ClearState => "Resets the context registers.",
            Self::DeallocState => "Releases a launch's context, on Cayman.",
            Self::DispatchDirect => "Starts the work-groups.",
            Self::ContextControl => "Says which state is loaded and shadowed.",
            Self::CpDma => "Copies memory.",
            Self::SurfaceSync => "Flushes or invalidates caches, and waits for that.",
            Self::EventWrite => "Sends an event down the pipeline.",
            Self::SetConfigReg => "Sets registers that all contexts share.",
            Self::SetContextReg => "Sets registers of a context.",
            Self::SetLoopConst => "Sets loop constants.",
            Self::SetResource => "Sets the descriptor of a fetch buffer.",
            Self::SetCtlConst => "Sets a constant of vertex fetches.",
        }
    }
}

/// A buffer whose address a command stream holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StreamBuffer {
    /// The section .text, with the tables that lie in it.
    Code,
    /// The argument buffer.
    Arguments,
    /// The pool of all global and constant buffers.
    GlobalPool,
    /// The return buffer. It needs no contents.
    Returns,
    /// The scratch ring of every shader engine. It needs no contents.
    ScratchRing,
    /// What a copy reads.
    Source,
    /// What a copy writes.
    Destination,
}

impl StreamBuffer {
    /// Every value.
    pub const ALL: &'static [Self] = &[
        Self::Code,
        Self::Arguments,
        Self::GlobalPool,
        Self::Returns,
        Self::ScratchRing,
        Self::Source,
        Self::Destination,
    ];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Code => "code",
            Self::Arguments => "arguments",
            Self::GlobalPool => "global_pool",
            Self::Returns => "returns",
            Self::ScratchRing => "scratch_ring",
            Self::Source => "source",
            Self::Destination => "destination",
        }
    }

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Code => "The section .text, with the tables that lie in it.",
            Self::Arguments => "The argument buffer.",
            Self::GlobalPool => "The pool of all global and constant buffers.",
            Self::Returns => "The return buffer. It needs no contents.",
            Self::ScratchRing => "The scratch ring of every shader engine. It needs no contents.",
            Self::Source => "What a copy reads.",
            Self::Destination => "What a copy writes.",
        }
    }
}

pub(crate) static OPCODES: [OpcodeData; 13] = [
    OpcodeData {
        number: 0x10,
        first_register: 0x0,
    },
    OpcodeData {
        number: 0x12,
        first_register: 0x0,
    },
    OpcodeData {
        number: 0x14,
        first_register: 0x0,
    },
    OpcodeData {
        number: 0x15,
        first_register: 0x0,
    },
    OpcodeData {
        number: 0x28,
        first_register: 0x0,
    },
    OpcodeData {
        number: 0x41,
        first_register: 0x0,
    },
    OpcodeData {
        number: 0x43,
        first_register: 0x0,
    },
    OpcodeData {
        number: 0x46,
        first_register: 0x0,
    },
    OpcodeData {
        number: 0x68,
        first_register: 0x8000,
    },
    OpcodeData {
        number: 0x69,
        first_register: 0x28000,
    },
    OpcodeData {
        number: 0x6c,
        first_register: 0x3a200,
    },
    OpcodeData {
        number: 0x6d,
        first_register: 0x30000,
    },
    OpcodeData {
        number: 0x6f,
        first_register: 0x3cff0,
    },
];

pub(crate) const FILLER: u32 = 2147483648;

pub(crate) const STREAM_ALIGNMENT: u32 = 8;

pub(crate) const ADDRESS_SHIFT: u32 = 8;

pub(crate) const ADDRESS_BITS: u32 = 40;

pub(crate) const WAVE_SLOTS: u32 = 256;

pub(crate) const RETURN_WORDS_PER_WAVE: u32 = 64;

pub(crate) const PITCH_ALIGNMENT: u32 = 512;

pub(crate) const LANES_PER_PIPE: u32 = 16;

pub(crate) const MAX_CONSTANT_BYTES: u32 = 65536;

pub(crate) const MAX_COPY_BYTES: u32 = 1048576;

pub(crate) const CONSTANT_FORMAT: u32 = 35;

pub(crate) const SET_STAGE_SHARES: Command = Command {
    opcode: Opcode::SetConfigReg,
    name: "SQ_THREAD_RESOURCE_MGMT_1",
    address: Some(0x8c18),
    words: &[0x0, 0x0, 0x0, 0x0, 0x0],
    is_compute: false,
    encoding: Some(Encoding::Evergreen),
    vertex_cache: None,
};

pub(crate) const SET_RAT_BASE: Command = Command {
    opcode: Opcode::SetContextReg,
    name: "CB_COLOR0_BASE",
    address: Some(0x28c60),
    words: &[0x0],
    is_compute: true,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SET_RAT_PITCH: Command = Command {
    opcode: Opcode::SetContextReg,
    name: "CB_COLOR0_PITCH",
    address: Some(0x28c64),
    words: &[0x0, 0x0, 0x0],
    is_compute: true,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SET_RAT_INFO: Command = Command {
    opcode: Opcode::SetContextReg,
    name: "CB_COLOR0_INFO",
    address: Some(0x28c70),
    words: &[0x4104134],
    is_compute: true,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SET_RAT_ATTRIB: Command = Command {
    opcode: Opcode::SetContextReg,
    name: "CB_COLOR0_ATTRIB",
    address: Some(0x28c74),
    words: &[0x10],
    is_compute: true,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SET_RAT_DIM: Command = Command {
    opcode: Opcode::SetContextReg,
    name: "CB_COLOR0_DIM",
    address: Some(0x28c78),
    words: &[0x0],
    is_compute: true,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SET_RAT_CMASK: Command = Command {
    opcode: Opcode::SetContextReg,
    name: "CB_COLOR0_CMASK",
    address: Some(0x28c7c),
    words: &[0x0, 0x0],
    is_compute: true,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SET_RAT_FMASK: Command = Command {
    opcode: Opcode::SetContextReg,
    name: "CB_COLOR0_FMASK",
    address: Some(0x28c84),
    words: &[0x0, 0x0],
    is_compute: true,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SET_RETURN_BASE: Command = Command {
    opcode: Opcode::SetContextReg,
    name: "CB_IMMED0_BASE",
    address: Some(0x28b9c),
    words: &[0x0],
    is_compute: true,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SET_CONSTANT_SIZE: Command = Command {
    opcode: Opcode::SetContextReg,
    name: "ALU_CONST_BUFFER_SIZE_LS_0",
    address: Some(0x28fc0),
    words: &[0x0],
    is_compute: true,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SET_CONSTANT_BASE: Command = Command {
    opcode: Opcode::SetContextReg,
    name: "ALU_CONST_CACHE_LS_0",
    address: Some(0x28f40),
    words: &[0x0],
    is_compute: true,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SET_FETCH_BUFFER: Command = Command {
    opcode: Opcode::SetResource,
    name: "SQ_VTX_CONSTANT_WORD0",
    address: Some(0x36600),
    words: &[0x0, 0x0, 0x0, 0x3440, 0x0, 0x0, 0x0, 0xc0000000],
    is_compute: true,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const FLUSH_VGT: Command = Command {
    opcode: Opcode::EventWrite,
    name: "VGT_FLUSH",
    address: None,
    words: &[0x24],
    is_compute: false,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SELECT_ENGINE: Command = Command {
    opcode: Opcode::SetConfigReg,
    name: "GRBM_GFX_INDEX",
    address: Some(0x802c),
    words: &[0x40000000],
    is_compute: false,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SELECT_ALL_ENGINES: Command = Command {
    opcode: Opcode::SetConfigReg,
    name: "GRBM_GFX_INDEX",
    address: Some(0x802c),
    words: &[0xc0000000],
    is_compute: false,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SET_RING_BASE: Command = Command {
    opcode: Opcode::SetConfigReg,
    name: "SQ_LSTMP_RING_BASE",
    address: Some(0x8e10),
    words: &[0x0],
    is_compute: false,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SET_RING_SIZE: Command = Command {
    opcode: Opcode::SetConfigReg,
    name: "SQ_LSTMP_RING_SIZE",
    address: Some(0x8e14),
    words: &[0x0],
    is_compute: false,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SET_RING_ITEM_SIZE: Command = Command {
    opcode: Opcode::SetContextReg,
    name: "SQ_LSTMP_RING_ITEMSIZE",
    address: Some(0x28830),
    words: &[0x0],
    is_compute: true,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SET_PROGRAM_START: Command = Command {
    opcode: Opcode::SetContextReg,
    name: "SQ_PGM_START_LS",
    address: Some(0x288d0),
    words: &[0x0],
    is_compute: true,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SET_PROGRAM_RESOURCES: Command = Command {
    opcode: Opcode::SetContextReg,
    name: "SQ_PGM_RESOURCES_LS",
    address: Some(0x288d4),
    words: &[0x200000],
    is_compute: true,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SET_FLOAT_MODES: Command = Command {
    opcode: Opcode::SetContextReg,
    name: "SQ_PGM_RESOURCES_2_LS",
    address: Some(0x288d8),
    words: &[0x0],
    is_compute: true,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SET_INDEX_COUNT: Command = Command {
    opcode: Opcode::SetConfigReg,
    name: "VGT_NUM_INDICES",
    address: Some(0x8970),
    words: &[0x0],
    is_compute: false,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SET_FIRST_GROUP: Command = Command {
    opcode: Opcode::SetConfigReg,
    name: "VGT_COMPUTE_START_X",
    address: Some(0x899c),
    words: &[0x0, 0x0, 0x0],
    is_compute: false,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SET_GROUP_ITEMS: Command = Command {
    opcode: Opcode::SetConfigReg,
    name: "VGT_COMPUTE_THREAD_GROUP_SIZE",
    address: Some(0x89ac),
    words: &[0x0],
    is_compute: false,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SET_GROUP_SIZE: Command = Command {
    opcode: Opcode::SetContextReg,
    name: "SPI_COMPUTE_NUM_THREAD_X",
    address: Some(0x286ec),
    words: &[0x0, 0x0, 0x0],
    is_compute: true,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const SET_LOCAL_MEMORY: Command = Command {
    opcode: Opcode::SetContextReg,
    name: "SQ_LDS_ALLOC",
    address: Some(0x288e8),
    words: &[0x0],
    is_compute: true,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const DISPATCH: Command = Command {
    opcode: Opcode::DispatchDirect,
    name: "",
    address: None,
    words: &[0x0, 0x0, 0x0, 0x1],
    is_compute: true,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const COPY: Command = Command {
    opcode: Opcode::CpDma,
    name: "",
    address: None,
    words: &[0x0, 0x80000000, 0x0, 0x0, 0x0],
    is_compute: false,
    encoding: None,
    vertex_cache: None,
};

pub(crate) const DEFAULT_STATE: CommandSequence = CommandSequence {
    commands: &[
        Command {
            opcode: Opcode::ContextControl,
            name: "",
            address: None,
            words: &[0x80000000, 0x80000000],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::EventWrite,
            name: "PS_PARTIAL_FLUSH",
            address: None,
            words: &[0x410],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::EventWrite,
            name: "CS_PARTIAL_FLUSH",
            address: None,
            words: &[0x407],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetConfigReg,
            name: "SQ_CONFIG",
            address: Some(0x8c00),
            words: &[0xe4f00003],
            is_compute: false,
            encoding: Some(Encoding::Evergreen),
            vertex_cache: Some(true),
        },
        Command {
            opcode: Opcode::SetConfigReg,
            name: "SQ_CONFIG",
            address: Some(0x8c00),
            words: &[0xe4f00002],
            is_compute: false,
            encoding: Some(Encoding::Evergreen),
            vertex_cache: Some(false),
        },
        Command {
            opcode: Opcode::SetConfigReg,
            name: "SQ_CONFIG",
            address: Some(0x8c00),
            words: &[0x2],
            is_compute: false,
            encoding: Some(Encoding::Cayman),
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetConfigReg,
            name: "SQ_GPR_RESOURCE_MGMT_1",
            address: Some(0x8c04),
            words: &[0x40000000],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetConfigReg,
            name: "SQ_GPR_RESOURCE_MGMT_2",
            address: Some(0x8c08),
            words: &[0x0, 0x0],
            is_compute: false,
            encoding: Some(Encoding::Evergreen),
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetConfigReg,
            name: "SQ_GLOBAL_GPR_RESOURCE_MGMT_1",
            address: Some(0x8c10),
            words: &[0x0, 0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetConfigReg,
            name: "SQ_DYN_GPR_CNTL_PS_FLUSH_REQ",
            address: Some(0x8d8c),
            words: &[0x100],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetConfigReg,
            name: "SQ_STATIC_THREAD_MGMT_1",
            address: Some(0x8e20),
            words: &[0xffffffff, 0xffffffff, 0xfffffffe],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetConfigReg,
            name: "SQ_LDS_RESOURCE_MGMT",
            address: Some(0x8e2c),
            words: &[0x20000000],
            is_compute: false,
            encoding: Some(Encoding::Evergreen),
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetConfigReg,
            name: "SPI_CONFIG_CNTL",
            address: Some(0x9100),
            words: &[0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetConfigReg,
            name: "SPI_CONFIG_CNTL_1",
            address: Some(0x913c),
            words: &[0x4],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetConfigReg,
            name: "PA_CL_ENHANCE",
            address: Some(0x8a14),
            words: &[0x7],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetConfigReg,
            name: "VGT_PRIMITIVE_TYPE",
            address: Some(0x8958),
            words: &[0x1],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "DB_DEPTH_CONTROL",
            address: Some(0x28800),
            words: &[0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "SX_MISC",
            address: Some(0x28350),
            words: &[0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "SX_SURFACE_SYNC",
            address: Some(0x28354),
            words: &[0xf],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "SQ_ESGS_RING_ITEMSIZE",
            address: Some(0x28900),
            words: &[0x0, 0x0, 0x0, 0x0, 0x0, 0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "SQ_GS_VERT_ITEMSIZE",
            address: Some(0x2891c),
            words: &[0x0, 0x0, 0x0, 0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "VGT_OUTPUT_PATH_CNTL",
            address: Some(0x28a10),
            words: &[0x0, 0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "VGT_HOS_MAX_TESS_LEVEL",
            address: Some(0x28a18),
            words: &[0x42800000, 0x3f800000],
            is_compute: false,
            encoding: Some(Encoding::Evergreen),
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "VGT_HOS_MAX_TESS_LEVEL",
            address: Some(0x28a18),
            words: &[0x42800000, 0x0],
            is_compute: false,
            encoding: Some(Encoding::Cayman),
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "VGT_HOS_REUSE_DEPTH",
            address: Some(0x28a20),
            words: &[0x10],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "VGT_GROUP_PRIM_TYPE",
            address: Some(0x28a24),
            words: &[0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "VGT_MAX_VTX_INDX",
            address: Some(0x28400),
            words: &[0xffffffff, 0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "VGT_SHADER_STAGES_EN",
            address: Some(0x28b54),
            words: &[0x0, 0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "VGT_TF_PARAM",
            address: Some(0x28b6c),
            words: &[0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "VGT_STRMOUT_DRAW_OPAQUE_OFFSET",
            address: Some(0x28b28),
            words: &[0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "VGT_STRMOUT_BUFFER_CONFIG",
            address: Some(0x28b98),
            words: &[0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "SQ_VTX_SEMANTIC_CLEAR",
            address: Some(0x288f0),
            words: &[0xffffffff],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetCtlConst,
            name: "SQ_VTX_BASE_VTX_LOC",
            address: Some(0x3cff0),
            words: &[0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "DB_RENDER_OVERRIDE2",
            address: Some(0x28010),
            words: &[0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "DB_STENCIL_CLEAR",
            address: Some(0x28028),
            words: &[0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "DB_SRESULTS_COMPARE_STATE0",
            address: Some(0x28ac0),
            words: &[0x0, 0x0, 0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "PA_SC_SCREEN_SCISSOR_TL",
            address: Some(0x28030),
            words: &[0x0, 0x40004000],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "PA_SC_GENERIC_SCISSOR_TL",
            address: Some(0x28240),
            words: &[0x0, 0x40004000],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "PA_SC_WINDOW_OFFSET",
            address: Some(0x28200),
            words: &[0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "PA_SC_CLIPRECT_RULE",
            address: Some(0x2820c),
            words: &[0xffff],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "PA_SC_EDGERULE",
            address: Some(0x28230),
            words: &[0xaaaaaaaa],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "PA_SU_HARDWARE_SCREEN_OFFSET",
            address: Some(0x28234),
            words: &[0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "PA_CL_NANINF_CNTL",
            address: Some(0x28820),
            words: &[0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "PA_SC_CENTROID_PRIORITY_0",
            address: Some(0x28bd4),
            words: &[0x76543210, 0xfedcba98],
            is_compute: false,
            encoding: Some(Encoding::Cayman),
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "GDS_ADDR_SIZE",
            address: Some(0x28724),
            words: &[0x3fff],
            is_compute: false,
            encoding: Some(Encoding::Cayman),
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "SPI_THREAD_GROUPING",
            address: Some(0x286c8),
            words: &[0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "SPI_FOG_CNTL",
            address: Some(0x286dc),
            words: &[0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "SPI_PS_IN_CONTROL_2",
            address: Some(0x286e4),
            words: &[0x0, 0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "SQ_LDS_ALLOC",
            address: Some(0x288e8),
            words: &[0x0, 0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "SQ_PGM_RESOURCES_2_PS",
            address: Some(0x28848),
            words: &[0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "SQ_PGM_RESOURCES_2_VS",
            address: Some(0x28864),
            words: &[0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "SQ_PGM_RESOURCES_2_GS",
            address: Some(0x2887c),
            words: &[0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "SQ_PGM_RESOURCES_2_ES",
            address: Some(0x28894),
            words: &[0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "SQ_PGM_RESOURCES_FS",
            address: Some(0x288a8),
            words: &[0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "SQ_PGM_RESOURCES_2_HS",
            address: Some(0x288c0),
            words: &[0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "SQ_PGM_RESOURCES_2_LS",
            address: Some(0x288d8),
            words: &[0x0],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "ALU_CONST_BUFFER_SIZE_PS_0",
            address: Some(0x28140),
            words: &[
                0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0,
            ],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "ALU_CONST_BUFFER_SIZE_VS_0",
            address: Some(0x28180),
            words: &[
                0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0,
            ],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "ALU_CONST_BUFFER_SIZE_GS_0",
            address: Some(0x281c0),
            words: &[
                0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0,
            ],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "ALU_CONST_BUFFER_SIZE_HS_0",
            address: Some(0x28f80),
            words: &[
                0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0,
            ],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "ALU_CONST_BUFFER_SIZE_LS_0",
            address: Some(0x28fc0),
            words: &[
                0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0,
            ],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetLoopConst,
            name: "SQ_LOOP_CONST_0",
            address: Some(0x3a200),
            words: &[0x1000fff],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetLoopConst,
            name: "SQ_LOOP_CONST_32",
            address: Some(0x3a280),
            words: &[0x1000fff],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetLoopConst,
            name: "SQ_LOOP_CONST_64",
            address: Some(0x3a300),
            words: &[0x1000fff],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetLoopConst,
            name: "SQ_LOOP_CONST_96",
            address: Some(0x3a380),
            words: &[0x1000fff],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetLoopConst,
            name: "SQ_LOOP_CONST_128",
            address: Some(0x3a400),
            words: &[0x1000fff],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "SPI_LDS_MGMT",
            address: Some(0x286fc),
            words: &[0xff00],
            is_compute: true,
            encoding: Some(Encoding::Cayman),
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "SQ_DYN_GPR_RESOURCE_LIMIT_1",
            address: Some(0x28838),
            words: &[0x3def7bde],
            is_compute: false,
            encoding: Some(Encoding::Evergreen),
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "SQ_DYN_GPR_RESOURCE_LIMIT_1",
            address: Some(0x28838),
            words: &[0x3def7bde],
            is_compute: true,
            encoding: Some(Encoding::Evergreen),
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "VGT_GS_MODE",
            address: Some(0x28a40),
            words: &[0x24000],
            is_compute: true,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "VGT_SHADER_STAGES_EN",
            address: Some(0x28b54),
            words: &[0x2],
            is_compute: true,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "SPI_COMPUTE_INPUT_CNTL",
            address: Some(0x286e8),
            words: &[0x7],
            is_compute: true,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetLoopConst,
            name: "SQ_LOOP_CONST_160",
            address: Some(0x3a480),
            words: &[0x1000fff],
            is_compute: true,
            encoding: None,
            vertex_cache: None,
        },
    ],
};

pub(crate) const BEFORE_LAUNCH: CommandSequence = CommandSequence {
    commands: &[
        Command {
            opcode: Opcode::SetConfigReg,
            name: "WAIT_UNTIL",
            address: Some(0x8040),
            words: &[0x8000],
            is_compute: false,
            encoding: Some(Encoding::Evergreen),
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::EventWrite,
            name: "PS_PARTIAL_FLUSH",
            address: None,
            words: &[0x410],
            is_compute: false,
            encoding: Some(Encoding::Cayman),
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::EventWrite,
            name: "CACHE_FLUSH_AND_INV_EVENT",
            address: None,
            words: &[0x16],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SurfaceSync,
            name: "",
            address: None,
            words: &[0x9800000, 0xffffffff, 0x0, 0xa],
            is_compute: false,
            encoding: None,
            vertex_cache: Some(true),
        },
        Command {
            opcode: Opcode::SurfaceSync,
            name: "",
            address: None,
            words: &[0x8800000, 0xffffffff, 0x0, 0xa],
            is_compute: false,
            encoding: None,
            vertex_cache: Some(false),
        },
    ],
};

pub(crate) const ENABLE_ONE_RAT: CommandSequence = CommandSequence {
    commands: &[
        Command {
            opcode: Opcode::SetContextReg,
            name: "CB_COLOR1_INFO",
            address: Some(0x28cac),
            words: &[0x0],
            is_compute: true,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "CB_COLOR2_INFO",
            address: Some(0x28ce8),
            words: &[0x0],
            is_compute: true,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "CB_COLOR3_INFO",
            address: Some(0x28d24),
            words: &[0x0],
            is_compute: true,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "CB_COLOR4_INFO",
            address: Some(0x28d60),
            words: &[0x0],
            is_compute: true,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "CB_COLOR5_INFO",
            address: Some(0x28d9c),
            words: &[0x0],
            is_compute: true,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "CB_COLOR6_INFO",
            address: Some(0x28dd8),
            words: &[0x0],
            is_compute: true,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "CB_COLOR7_INFO",
            address: Some(0x28e14),
            words: &[0x0],
            is_compute: true,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "CB_COLOR8_INFO",
            address: Some(0x28e50),
            words: &[0x0],
            is_compute: true,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "CB_COLOR9_INFO",
            address: Some(0x28e6c),
            words: &[0x0],
            is_compute: true,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "CB_COLOR10_INFO",
            address: Some(0x28e88),
            words: &[0x0],
            is_compute: true,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "CB_COLOR11_INFO",
            address: Some(0x28ea4),
            words: &[0x0],
            is_compute: true,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "CB_TARGET_MASK",
            address: Some(0x28238),
            words: &[0xf],
            is_compute: true,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "CB_SHADER_MASK",
            address: Some(0x2823c),
            words: &[0xf],
            is_compute: true,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetContextReg,
            name: "CB_COLOR_CONTROL",
            address: Some(0x28808),
            words: &[0xcc0010],
            is_compute: true,
            encoding: None,
            vertex_cache: None,
        },
    ],
};

pub(crate) const AFTER_LAUNCH: CommandSequence = CommandSequence {
    commands: &[
        Command {
            opcode: Opcode::SurfaceSync,
            name: "",
            address: None,
            words: &[0x9800000, 0xffffffff, 0x0, 0xa],
            is_compute: false,
            encoding: None,
            vertex_cache: Some(true),
        },
        Command {
            opcode: Opcode::SurfaceSync,
            name: "",
            address: None,
            words: &[0x8800000, 0xffffffff, 0x0, 0xa],
            is_compute: false,
            encoding: None,
            vertex_cache: Some(false),
        },
        Command {
            opcode: Opcode::EventWrite,
            name: "CS_PARTIAL_FLUSH",
            address: None,
            words: &[0x407],
            is_compute: false,
            encoding: Some(Encoding::Cayman),
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::DeallocState,
            name: "",
            address: None,
            words: &[0x0],
            is_compute: true,
            encoding: Some(Encoding::Cayman),
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::EventWrite,
            name: "PS_PARTIAL_FLUSH",
            address: None,
            words: &[0x410],
            is_compute: false,
            encoding: Some(Encoding::Cayman),
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SetConfigReg,
            name: "WAIT_UNTIL",
            address: Some(0x8040),
            words: &[0x8100],
            is_compute: false,
            encoding: Some(Encoding::Evergreen),
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::EventWrite,
            name: "FLUSH_AND_INV_CB_META",
            address: None,
            words: &[0x2e],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::EventWrite,
            name: "FLUSH_AND_INV_DB_META",
            address: None,
            words: &[0x2c],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::EventWrite,
            name: "CACHE_FLUSH_AND_INV_EVENT",
            address: None,
            words: &[0x16],
            is_compute: false,
            encoding: None,
            vertex_cache: None,
        },
        Command {
            opcode: Opcode::SurfaceSync,
            name: "",
            address: None,
            words: &[0x1797ffc0, 0xffffffff, 0x0, 0xa],
            is_compute: false,
            encoding: None,
            vertex_cache: Some(true),
        },
        Command {
            opcode: Opcode::SurfaceSync,
            name: "",
            address: None,
            words: &[0x1697ffc0, 0xffffffff, 0x0, 0xa],
            is_compute: false,
            encoding: None,
            vertex_cache: Some(false),
        },
        Command {
            opcode: Opcode::ClearState,
            name: "",
            address: None,
            words: &[0x0],
            is_compute: true,
            encoding: Some(Encoding::Cayman),
            vertex_cache: None,
        },
    ],
};

pub(crate) const BEFORE_COPY: CommandSequence = CommandSequence {
    commands: &[Command {
        opcode: Opcode::ContextControl,
        name: "",
        address: None,
        words: &[0x80000000, 0x80000000],
        is_compute: false,
        encoding: None,
        vertex_cache: None,
    }],
};
