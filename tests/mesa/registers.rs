//! The addresses of the registers that Mesa programs for a launch, from AMD's register guides.

// TeraScale's registers.
pub const SPI_COMPUTE_NUM_THREAD_X: u32 = 0x286ec;
pub const SQ_PGM_START_LS: u32 = 0x288d0;
pub const SQ_LDS_ALLOC: u32 = 0x288e8;
pub const CB_COLOR0_BASE: u32 = 0x28c60;
pub const ALU_CONST_CACHE_LS_0: u32 = 0x28f40;
pub const ALU_CONST_BUFFER_SIZE_LS_0: u32 = 0x28fc0;

// GCN's.
pub const SPI_SHADER_PGM_LO_PS: u32 = 0xb020;
pub const SPI_SHADER_PGM_LO_VS: u32 = 0xb120;
pub const COMPUTE_NUM_THREAD_X: u32 = 0xb81c;
pub const COMPUTE_PGM_LO: u32 = 0xb830;
pub const COMPUTE_PGM_HI: u32 = 0xb834;
pub const COMPUTE_PGM_RSRC2: u32 = 0xb84c;
pub const COMPUTE_TMPRING_SIZE: u32 = 0xb860;
pub const COMPUTE_USER_DATA_0: u32 = 0xb900;
