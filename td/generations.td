// Generations, and what their chips have in common. Sources:
//   local memory, group size, register limit   Mesa 22.3 (r600, radeonsi, ac_gpu_info.c)
//   the occupancy model                        AMD CodeXL (CLCUInfoBase.cpp), with Mesa's granules

class Generation<string spelling, string display, list<string> also, string prose>
    : Named<spelling, prose> {
  string title = display;
  list<string> aliases = also;
}

def GenR600 : Generation<"r600", "R600", ["r6xx", "hd2xxx"], "Radeon HD 2000 and 3000.">;
def GenR700 : Generation<"r700", "R700", ["r7xx", "hd4xxx"], "Radeon HD 4000.">;
def GenEvergreen : Generation<"evergreen", "Evergreen", ["eg", "hd5xxx"], "Radeon HD 5000.">;
def GenNorthernIslands : Generation<"northern-islands", "Northern Islands", ["ni", "hd6xxx"],
    "Radeon HD 6000.">;
def GenSouthernIslands : Generation<"southern-islands", "Southern Islands",
    ["si", "gcn1", "gfx6", "hd7xxx"], "Radeon HD 7000: the first GCN.">;
def GenSeaIslands : Generation<"sea-islands", "Sea Islands", ["ci", "cik", "gcn2", "gfx7"],
    "Radeon R7 260, R9 290 and the first GCN APUs.">;

class Isa<string spelling, string prose> : Named<spelling, prose>;

def IsaVliw5 : Isa<"vliw5", "TeraScale with five slots in an instruction.">;
def IsaVliw4 : Isa<"vliw4", "TeraScale with four slots in an instruction.">;
def IsaGcn : Isa<"gcn", "Graphics Core Next: scalar and vector units.">;

class Chip<string spelling, Processor mcpu, int units> {
  string name = spelling;
  // Its other names. Case, spaces, `-` and `_` are ignored.
  list<string> aliases = [];
  // Names that may also mean another chip.
  list<string> shared_names = [];
  // Retail names. `identify` derives the HD series, such as "Radeon HD 5800 Series", from these.
  list<string> products = [];
  Processor processor = mcpu;
  Generation generation;
  string architecture;
  Isa isa = IsaVliw5;
  DeviceClass device_class;
  // Its own flag, or that of the chip that AMD's compiler treats it as; otherwise 0.
  int device_flag = 0;
  bit integrated = false;
  list<int> cal_targets = [];
  // The enumerators of those values, after CAL_TARGET_.
  list<string> cal_target_names = [];
  list<int> pci_ids = [];
  // The oldest and the default CAL driver, unset if AMD's compiler had no target for the chip. No
  // source gives a minimum, so chips newer than AMDIL's version table start at its last entry.
  CalVersion oldest_cal = CalSC135;
  CalVersion default_cal = CalSC150;

  // Unset where no source gives it.
  int compute_units = units;
  int shader_engines = 1;
  int wavefront_size = 64;
  // False where no source gives it, and that of the chip's processor is assumed.
  bit wavefront_sourced = true;
  // What Mesa launches for LLVM binaries. It has no compute before Evergreen; those chips carry
  // the same figure so that a size can be checked.
  int max_work_group_size = 256;
  // What Mesa launches for OpenGL compute shaders.
  int max_shader_group_size = 1024;
  int local_memory_per_compute_unit = 32768;
  int local_memory_per_group = 32768;
  int local_memory_granule = 1;

  // A work-item's share of one register.
  int register_bytes = 16;
  // Registers per lane of a SIMD.
  int register_file = 256;
  // Two sets of four clause temporaries.
  int reserved_registers = 8;
  int register_granule = 1;
  // The entries of control-flow stack that a compute unit's waves share, where a driver launches
  // kernels. Mesa's evergreen_compute.c allots them as NUM_LS_STACK_ENTRIES.
  int stack_entries = ?;
  // These three are for the command stream, where td/stream.td has one for the chip. The first is the
  // waves of a kernel that a shader engine runs at once: Mesa's NUM_LS_THREADS.
  int compute_waves = ?;
  // Linux's max_pipes. Mesa counts a group's waves as if each had 16 work-items for each pipe.
  int quad_pipes = 4;
  // Without one, fetches go through the texture cache. From Mesa's r600_pipe.c.
  bit has_vertex_cache = true;
  int max_registers_per_work_item = 124;
  int scalar_register_file = ?;
  int scalar_register_granule = 1;
  int max_scalar_registers = ?;
  // Two errata of indexed registers, from Mesa's r600_asm.c: the index must be loaded by
  // MOVA_GPR_INT, and an idle group must follow each indexed write.
  bit needs_mova_gpr = false;
  bit idles_after_indexed_write = false;

  int simds_per_compute_unit = 1;
  // Shared by the compute units of an engine, on TeraScale.
  int wave_slots = 248;
  int max_waves_per_simd = ?;
  int max_groups_per_compute_unit = 8;
  // Groups of one wave need no barrier, which is what limits the others on GCN.
  int max_single_wave_groups = 8;
  // False where no vendor formula is known and Evergreen's is carried over.
  bit occupancy_sourced = true;
}

class TeraScale1Chip<string spelling, Processor mcpu, int units> : Chip<spelling, mcpu, units> {
  let architecture = "TeraScale 1";
  let max_shader_group_size = max_work_group_size;
  let local_memory_per_group = 0;
  let occupancy_sourced = false;
}

class R600Chip<string spelling, Processor mcpu, int units> : TeraScale1Chip<spelling, mcpu, units> {
  let generation = GenR600;
  let device_class = ClassR6xx;
  let oldest_cal = ?;
  let default_cal = ?;
  let local_memory_per_compute_unit = 0;
  let wave_slots = 192;
}

// R700 has an LDS that neither Mesa nor LLVM uses; the size is AMDIL's for the whole generation.
class R700Chip<string spelling, Processor mcpu, int units> : TeraScale1Chip<spelling, mcpu, units> {
  let generation = GenR700;
  let device_class = ClassR7xx;
  let local_memory_per_compute_unit = 16384;
}

class EvergreenChip<string spelling, Processor mcpu, int units> : Chip<spelling, mcpu, units> {
  let generation = GenEvergreen;
  let architecture = "TeraScale 2";
  let device_class = ClassEvergreen;
  // Mesa caps kernels at 240 registers to work around a hardware bug (SQ_DYN_GPR_RESOURCE_LIMIT_1).
  let reserved_registers = 16;
  let stack_entries = 256;
  let compute_waves = 128;
}

class NorthernIslandsChip<string spelling, Processor mcpu, int units>
    : EvergreenChip<spelling, mcpu, units> {
  let generation = GenNorthernIslands;
  let device_class = ClassNorthernIslands;
}

class Vliw4Chip<string spelling, Processor mcpu, int units>
    : NorthernIslandsChip<spelling, mcpu, units> {
  let architecture = "TeraScale 3";
  let isa = IsaVliw4;
  let device_class = ClassCayman;
  let local_memory_per_group = 32640;
  // It has no such cap, but Linux's ni.c and Mesa set up the clause temporaries here too.
  let reserved_registers = 8;
  // The whole stack, according to ni.c: Mesa does not divide it among stages here.
  let stack_entries = 512;
  // Likewise all of ni.c's max_threads.
  let compute_waves = 256;
  let has_vertex_cache = false;
}

class SouthernIslandsChip<string spelling, Processor mcpu, int units>
    : Chip<spelling, mcpu, units> {
  let generation = GenSouthernIslands;
  let architecture = "GCN 1";
  let isa = IsaGcn;
  let device_class = ClassSouthernIslands;
  let oldest_cal = CalSC150;
  let local_memory_per_compute_unit = 65536;
  let local_memory_granule = 256;
  let reserved_registers = 0;
  let register_bytes = 4;
  let register_granule = 4;
  let max_registers_per_work_item = 256;
  let scalar_register_file = 512;
  let scalar_register_granule = 8;
  // 104 addressable, and VCC and FLAT_SCRATCH in the next granule.
  let max_scalar_registers = 112;
  let simds_per_compute_unit = 4;
  let wave_slots = ?;
  let max_waves_per_simd = 10;
  let max_groups_per_compute_unit = 16;
  let max_single_wave_groups = 40;
}

class SeaIslandsChip<string spelling, Processor mcpu, int units>
    : SouthernIslandsChip<spelling, mcpu, units> {
  let generation = GenSeaIslands;
  let architecture = "GCN 2";
  let device_class = ClassSeaIslands;
  let local_memory_per_group = 65536;
  let local_memory_granule = 512;
}
