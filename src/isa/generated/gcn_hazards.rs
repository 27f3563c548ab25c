// Written by scripts/regenerate from td/isa/. Do not edit.

use crate::isa::gcn::form::Hazard;
use crate::isa::table::Encodings;

pub(crate) const LANE_SELECT_HAZARD: Hazard = Hazard { wait_states: 4, required: Encodings(0b110000), guarded: Encodings(0b110000) };
pub(crate) const DIV_FMAS_HAZARD: Hazard = Hazard { wait_states: 4, required: Encodings(0b110000), guarded: Encodings(0b110000) };
pub(crate) const ZERO_FLAG_HAZARD: Hazard = Hazard { wait_states: 5, required: Encodings(0b110000), guarded: Encodings(0b110000) };
pub(crate) const SCALAR_LOAD_HAZARD: Hazard = Hazard { wait_states: 4, required: Encodings(0b010000), guarded: Encodings(0b010000) };
pub(crate) const VECTOR_MEMORY_HAZARD: Hazard = Hazard { wait_states: 5, required: Encodings(0b000000), guarded: Encodings(0b110000) };
pub(crate) const SCALAR_DESCRIPTOR_HAZARD: Hazard = Hazard { wait_states: 4, required: Encodings(0b010000), guarded: Encodings(0b010000) };
pub(crate) const SCALAR_OFFSET_HAZARD: Hazard = Hazard { wait_states: 4, required: Encodings(0b000000), guarded: Encodings(0b010000) };
pub(crate) const MESSAGE_HAZARD: Hazard = Hazard { wait_states: 1, required: Encodings(0b000000), guarded: Encodings(0b110000) };
pub(crate) const GETREG_HAZARD: Hazard = Hazard { wait_states: 2, required: Encodings(0b110000), guarded: Encodings(0b110000) };
pub(crate) const SETREG_HAZARD: Hazard = Hazard { wait_states: 1, required: Encodings(0b110000), guarded: Encodings(0b110000) };
pub(crate) const HARDWARE_REGISTER_HAZARD: Hazard = Hazard { wait_states: 2, required: Encodings(0b000000), guarded: Encodings(0b110000) };
pub(crate) const VSKIP_HAZARD: Hazard = Hazard { wait_states: 2, required: Encodings(0b000000), guarded: Encodings(0b110000) };
pub(crate) const WIDE_STORE_HAZARD: Hazard = Hazard { wait_states: 1, required: Encodings(0b100000), guarded: Encodings(0b110000) };
pub(crate) const INTERPOLATION_HAZARD: Hazard = Hazard { wait_states: 1, required: Encodings(0b000000), guarded: Encodings(0b010000) };
pub(crate) const MOST_SAFE_STORE_WORDS: u32 = 2;
pub(crate) const MOST_NOP_STATES: u32 = 8;
pub(crate) const MODE_REGISTER: u32 = 1;
pub(crate) const VSKIP_BIT: u32 = 28;
pub(crate) const VCCZ_HAZARD: Encodings = Encodings(0b110000);
pub(crate) const LATE_STORE_DATA: Encodings = Encodings(0b010000);
