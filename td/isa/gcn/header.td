// The keys of LLVM's directive `.amd_kernel_code_t`, and their bits in a kernel's header. The layout
// is that of Mesa's amd_kernel_code_t.h; tests compare each key with llvm-mc.

class GcnHeaderKey<string spelling, int offset, int low, int count> {
  string name = spelling;
  int first = !add(!mul(offset, 8), low);
  int width = count;
}

// Keys of one width, side by side.
multiclass GcnHeaderKeys<int offset, int low, int count, list<string> spellings> {
  foreach n = !range(spellings) in
  def : GcnHeaderKey<spellings[n], offset, !add(low, !mul(n, count)), count>;
}

defm : GcnHeaderKeys<0, 0, 32, ["amd_code_version_major", "amd_code_version_minor"]>;
defm : GcnHeaderKeys<8, 0, 16, ["amd_machine_kind", "amd_machine_version_major",
                                "amd_machine_version_minor", "amd_machine_version_stepping"]>;
def : GcnHeaderKey<"kernel_code_entry_byte_offset", 16, 0, 64>;
def : GcnHeaderKey<"kernel_code_prefetch_byte_size", 32, 0, 64>;

def : GcnHeaderKey<"granulated_workitem_vgpr_count", 48, 0, 6>;
def : GcnHeaderKey<"granulated_wavefront_sgpr_count", 48, 6, 4>;
def : GcnHeaderKey<"priority", 48, 10, 2>;
def : GcnHeaderKey<"float_mode", 48, 12, 8>;
defm : GcnHeaderKeys<48, 20, 1, ["priv", "enable_dx10_clamp", "debug_mode", "enable_ieee_mode"]>;

def : GcnHeaderKey<"enable_sgpr_private_segment_wave_byte_offset", 52, 0, 1>;
def : GcnHeaderKey<"user_sgpr_count", 52, 1, 5>;
defm : GcnHeaderKeys<52, 6, 1, ["enable_trap_handler", "enable_sgpr_workgroup_id_x",
    "enable_sgpr_workgroup_id_y", "enable_sgpr_workgroup_id_z", "enable_sgpr_workgroup_info"]>;
defm : GcnHeaderKeys<52, 11, 2, ["enable_vgpr_workitem_id", "enable_exception_msb"]>;
def : GcnHeaderKey<"granulated_lds_size", 52, 15, 9>;
def : GcnHeaderKey<"enable_exception", 52, 24, 7>;

defm : GcnHeaderKeys<56, 0, 1, !foreach(it, ["private_segment_buffer", "dispatch_ptr", "queue_ptr",
    "kernarg_segment_ptr", "dispatch_id", "flat_scratch_init", "private_segment_size",
    "grid_workgroup_count_x", "grid_workgroup_count_y", "grid_workgroup_count_z"], "enable_sgpr_" # it)>;
def : GcnHeaderKey<"enable_ordered_append_gds", 56, 16, 1>;
def : GcnHeaderKey<"private_element_size", 56, 17, 2>;
defm : GcnHeaderKeys<56, 19, 1, ["is_ptr64", "is_dynamic_callstack", "is_debug_enabled", "is_xnack_enabled"]>;

defm : GcnHeaderKeys<60, 0, 32, ["workitem_private_segment_byte_size",
                                 "workgroup_group_segment_byte_size", "gds_segment_byte_size"]>;
def : GcnHeaderKey<"kernarg_segment_byte_size", 72, 0, 64>;
def : GcnHeaderKey<"workgroup_fbarrier_count", 80, 0, 32>;
defm : GcnHeaderKeys<84, 0, 16, ["wavefront_sgpr_count", "workitem_vgpr_count", "reserved_vgpr_first",
    "reserved_vgpr_count", "reserved_sgpr_first", "reserved_sgpr_count",
    "debug_wavefront_private_segment_offset_sgpr", "debug_private_segment_buffer_sgpr"]>;
defm : GcnHeaderKeys<100, 0, 8, ["kernarg_segment_alignment", "group_segment_alignment",
                                 "private_segment_alignment", "wavefront_size"]>;
def : GcnHeaderKey<"call_convention", 104, 0, 32>;
def : GcnHeaderKey<"runtime_loader_kernel_symbol", 120, 0, 64>;

// LLVM prints these of later chips too. They have no bits here, and must be 0.
defm : GcnHeaderKeys<0, 0, 0, ["enable_wgp_mode", "enable_mem_ordered", "enable_fwd_progress",
                               "enable_wavefront_size32"]>;
