// The chips. Sources:
//   compute units, engines, registers, slots   Linux 6.1, drivers/gpu/drm/radeon (*_gpu_init)
//   PCI ids                                    Linux 6.1, drm_pciids.h; 9513, 6609, 664d: pci.ids
//   wavefront sizes                            Mesa 22.3 r600, agreeing with AMD's OpenCL runtime
//   doubles, OpenCL names, CAL targets         AMD's OpenCL compiler (target_mappings.h, cal.h)
//   code names                                 pci.ids 2023.04.10
//   products                                   pci.ids and libdrm 2.4.114's amdgpu.ids; names in
//                                              neither (many FirePro and OEM) are model-labelled
//   gfx names                                  LLVM's AMDGPUUsage.rst
// `compute_units` is the full die: a board may have some fused off. Where two chips share a gfx
// name, it is an alias of the first.

//===-- R600 --===//

def ChipR600 : R600Chip<"r600", ProcR600, 4> {
  let needs_mova_gpr = true;
  let idles_after_indexed_write = true;
  let aliases = ["RV600"];
  let cal_targets = [0];
  let cal_target_names = ["600"];
  let pci_ids = [0x9400, 0x9401, 0x9402, 0x9403, 0x9405, 0x940a, 0x940b, 0x940f];
  let products = ["Radeon HD 2900", "FireGL V7600", "FireGL V8600", "FireGL V8650"];
}

def ChipRV610 : R600Chip<"rv610", ProcRS880, 2> {
  let needs_mova_gpr = true;
  let idles_after_indexed_write = true;
  let wavefront_size = 16;
  let register_file = 128;
  let aliases = ["M72", "M74"];
  let cal_targets = [1];
  let cal_target_names = ["610"];
  let pci_ids = [0x94c0, 0x94c1, 0x94c3, 0x94c4, 0x94c5, 0x94c6, 0x94c7, 0x94c8, 0x94c9, 0x94cb,
      0x94cc, 0x94cd];
  let products = ["Radeon HD 2350", "Radeon HD 2400", "Mobility Radeon HD 2400", "Radeon E2400"];
}

// Mesa compiles for r600; r630 is the processor with this wavefront size.
def ChipRV630 : R600Chip<"rv630", ProcR630, 3> {
  let needs_mova_gpr = true;
  let idles_after_indexed_write = true;
  let wavefront_size = 32;
  let register_file = 128;
  let aliases = ["M76", "r630"];
  let cal_targets = [2];
  let cal_target_names = ["630"];
  let pci_ids = [0x9580, 0x9581, 0x9583, 0x9586, 0x9587, 0x9588, 0x9589, 0x958a, 0x958b, 0x958c,
      0x958d, 0x958e, 0x958f];
  let products = ["Radeon HD 2600", "Mobility Radeon HD 2600", "Mobility Radeon HD 2700",
      "FireGL V3600", "FireGL V5600"];
}

// The only source for its doubles is LLVM (R600Processors.td of 2017).
def ChipRV670 : R600Chip<"rv670", ProcRV670, 4> {
  let device_class = ClassRV670;
  let register_file = 192;
  let aliases = ["R680", "M88"];
  let cal_targets = [3];
  let cal_target_names = ["670"];
  let pci_ids = [0x9500, 0x9501, 0x9504, 0x9505, 0x9506, 0x9507, 0x9508, 0x9509, 0x950f, 0x9511,
      0x9513, 0x9515, 0x9517, 0x9519];
  let products = ["Radeon HD 3690", "Radeon HD 3830", "Radeon HD 3850", "Radeon HD 3870",
      "Mobility Radeon HD 3850", "Mobility Radeon HD 3870", "FireGL V7700", "FireStream 9170"];
}

def ChipRV620 : R600Chip<"rv620", ProcRS880, 2> {
  let needs_mova_gpr = true;
  let idles_after_indexed_write = true;
  let wavefront_size = 16;
  let register_file = 128;
  let aliases = ["M82"];
  let pci_ids = [0x95c0, 0x95c2, 0x95c4, 0x95c5, 0x95c6, 0x95c7, 0x95c9, 0x95cc, 0x95cd, 0x95ce,
      0x95cf];
  let products = ["Radeon HD 3430", "Radeon HD 3450", "Radeon HD 3470", "Radeon HD 3550",
      "Radeon HD 3570", "Mobility Radeon HD 3410", "Mobility Radeon HD 3430",
      "Mobility Radeon HD 3450", "Mobility Radeon HD 3470", "FirePro 2260", "FirePro 2450",
      "FirePro V3700", "FireMV 2260", "FireMV 2450"];
}

def ChipRV635 : R600Chip<"rv635", ProcR630, 3> {
  let needs_mova_gpr = true;
  let idles_after_indexed_write = true;
  let wavefront_size = 32;
  let register_file = 128;
  let aliases = ["M86"];
  let pci_ids = [0x9590, 0x9591, 0x9593, 0x9595, 0x9596, 0x9597, 0x9598, 0x9599, 0x959b];
  let products = ["Radeon HD 3650", "Radeon HD 3730", "Radeon HD 3750", "Radeon HD 4570",
      "Radeon HD 4580", "Mobility Radeon HD 3650", "Mobility Radeon HD 3670",
      "Mobility FireGL V5700"];
}

def ChipRS780 : R600Chip<"rs780", ProcRS880, 2> {
  let wavefront_size = 16;
  let integrated = true;
  let register_file = 128;
  let aliases = ["RS780C", "RS780D", "RS780E", "RS780L", "RS780M", "RS780MC"];
  let pci_ids = [0x9610, 0x9611, 0x9612, 0x9613, 0x9614, 0x9615, 0x9616];
  let products = ["Radeon HD 3200", "Radeon HD 3300", "Mobility Radeon HD 3100",
      "Mobility Radeon HD 3200", "Radeon 3000", "Radeon 3100"];
}

def ChipRS880 : R600Chip<"rs880", ProcRS880, 2> {
  let wavefront_size = 16;
  let integrated = true;
  let register_file = 128;
  let aliases = ["RS880M"];
  let pci_ids = [0x9710, 0x9711, 0x9712, 0x9713, 0x9714, 0x9715];
  let products = ["Radeon HD 4200", "Radeon HD 4250", "Radeon HD 4290", "Mobility Radeon HD 4100",
      "Mobility Radeon HD 4200", "Mobility Radeon HD 4225", "Mobility Radeon HD 4250",
      "Mobility Radeon HD 4270"];
}

//===-- R700 --===//

def ChipRV770 : R700Chip<"rv770", ProcRV770, 10> {
  let idles_after_indexed_write = true;
  let device_class = ClassRV770;
  let device_flag = FlagRV770;
  let aliases = ["RV790", "M98"];
  let cal_targets = [5];
  let cal_target_names = ["770"];
  let pci_ids = [0x9440, 0x9441, 0x9442, 0x9443, 0x9444, 0x9446, 0x944a, 0x944b, 0x944c, 0x944e,
      0x9450, 0x9452, 0x9456, 0x945a, 0x945b, 0x945e, 0x9460, 0x9462, 0x946a, 0x946b, 0x947a,
      0x947b];
  let products = ["Radeon HD 4710", "Radeon HD 4730", "Radeon HD 4810", "Radeon HD 4830",
      "Radeon HD 4850", "Radeon HD 4860", "Radeon HD 4870", "Radeon HD 4890",
      "Mobility Radeon HD 4850", "Mobility Radeon HD 4870", "FirePro M7750", "FirePro V7760",
      "FirePro V8700", "FirePro V8750", "FireStream 9250", "FireStream 9270"];
}

def ChipRV730 : R700Chip<"rv730", ProcRV730, 8> {
  let device_flag = FlagRV730;
  let wavefront_size = 32;
  let register_file = 128;
  let aliases = ["M96"];
  let cal_targets = [7];
  let cal_target_names = ["730"];
  let pci_ids = [0x9480, 0x9487, 0x9488, 0x9489, 0x948a, 0x948f, 0x9490, 0x9491, 0x9495, 0x9498,
      0x949c, 0x949e, 0x949f];
  let products = ["Radeon HD 4650", "Radeon HD 4670", "Mobility Radeon HD 4650",
      "Mobility Radeon HD 4670", "Mobility Radeon HD 5165", "Mobility Radeon HD 560v",
      "Mobility Radeon HD 565v", "Radeon E4690", "FirePro V3750", "FirePro V5700", "FirePro V7750",
      "Mobility FireGL V5725"];
}

def ChipRV710 : R700Chip<"rv710", ProcRV710, 2> {
  let device_class = ClassRV710;
  let device_flag = FlagRV710;
  let wavefront_size = 32;
  let wave_slots = 192;
  let aliases = ["RV711", "M92", "M93"];
  let cal_targets = [6];
  let cal_target_names = ["710"];
  let pci_ids = [0x9540, 0x9541, 0x9542, 0x954e, 0x954f, 0x9552, 0x9553, 0x9555, 0x9557, 0x955f];
  let products = ["Radeon HD 4350", "Radeon HD 4450", "Radeon HD 4550", "Mobility Radeon HD 4330",
      "Mobility Radeon HD 4350", "Mobility Radeon HD 4530", "Mobility Radeon HD 4550",
      "Mobility Radeon HD 4570", "Mobility Radeon HD 5145", "Mobility Radeon HD 530v",
      "Mobility Radeon HD 540v", "Mobility Radeon HD 545v", "FirePro RG220"];
}

def ChipRV740 : R700Chip<"rv740", ProcRV770, 8> {
  let device_class = ClassRV770;
  let device_flag = FlagRV770;
  let aliases = ["M97"];
  let pci_ids = [0x94a0, 0x94a1, 0x94a3, 0x94b1, 0x94b3, 0x94b4, 0x94b5, 0x94b9];
  let products = ["Radeon HD 4750", "Radeon HD 4770", "Mobility Radeon HD 4830",
      "Mobility Radeon HD 4860", "FirePro M7740"];
}

// The Wii U's GPU. CafeGLSL, the compiler of its homebrew programs, runs Mesa's r600 as for an RV730
// (cafe_glsl_compiler.cpp). No source gives its units, wavefront or registers, so the last two are
// RV730's. It is on no PCI bus.
def ChipLatte : R700Chip<"latte", ProcRV730, ?> {
  let integrated = true;
  let wavefront_size = ChipRV730.wavefront_size;
  let wavefront_sourced = false;
  let register_file = ChipRV730.register_file;
  let aliases = ["GPU7", "Wii U"];
  let products = ["Wii U"];
  let oldest_cal = ?;
  let default_cal = ?;
}

//===-- Evergreen --===//

def ChipCedar : EvergreenChip<"cedar", ProcCedar, 2> {
  let quad_pipes = 2;
  let has_vertex_cache = false;
  let device_class = ClassCedar;
  let device_flag = FlagCedar;
  let wavefront_size = 32;
  let wave_slots = 192;
  let aliases = ["Park", "Robson"];
  let cal_targets = [11];
  let cal_target_names = ["CEDAR"];
  let pci_ids = [0x68e0, 0x68e1, 0x68e4, 0x68e5, 0x68e8, 0x68e9, 0x68f1, 0x68f2, 0x68f8, 0x68f9,
      0x68fa, 0x68fe];
  let products = ["Radeon HD 5450", "Radeon HD 6350", "Radeon HD 7350", "Radeon HD 8350",
      "Radeon HD 6330M", "Radeon HD 6350M", "Radeon HD 6370M", "Radeon HD 7370M",
      "Radeon HD 7300 Series", "Radeon HD 5000/6000/7350/8350 Series", "Mobility Radeon HD 5430",
      "Mobility Radeon HD 5450", "Mobility Radeon HD 5470", "Radeon R5 220", "FirePro 2270",
      "FirePro 2460"];
}

def ChipRedwood : EvergreenChip<"redwood", ProcRedwood, 5> {
  let device_class = ClassRedwood;
  let device_flag = FlagRedwood;
  let aliases = ["Madison", "Pinewood"];
  let cal_targets = [10];
  let cal_target_names = ["REDWOOD"];
  let pci_ids = [0x68c0, 0x68c1, 0x68c7, 0x68c8, 0x68c9, 0x68d8, 0x68d9, 0x68da, 0x68de];
  let products = ["Radeon HD 5550", "Radeon HD 5570", "Radeon HD 5630", "Radeon HD 5670",
      "Radeon HD 5690", "Radeon HD 5730", "Radeon HD 6390", "Radeon HD 6490", "Radeon HD 6510",
      "Radeon HD 6610", "Radeon HD 7570", "Radeon HD 6530M", "Radeon HD 6550M", "Radeon HD 6570M",
      "Radeon HD 6550A", "Mobility Radeon HD 5570", "Mobility Radeon HD 5650",
      "Mobility Radeon HD 5730", "Mobility Radeon HD 5750", "Mobility Radeon HD 5770",
      "FirePro M5800", "FirePro V3800", "FirePro V4800"];
}

def ChipJuniper : EvergreenChip<"juniper", ProcJuniper, 10> {
  let device_flag = FlagJuniper;
  let aliases = ["Broadway", "Granville"];
  let cal_targets = [9];
  let cal_target_names = ["JUNIPER"];
  let pci_ids = [0x68a0, 0x68a1, 0x68a8, 0x68a9, 0x68b0, 0x68b8, 0x68b9, 0x68ba, 0x68be, 0x68bf];
  let products = ["Radeon HD 5670 640SP", "Radeon HD 5750", "Radeon HD 5770", "Radeon HD 6750",
      "Radeon HD 6770", "Radeon HD 6830M", "Radeon HD 6850M", "Radeon HD 6870M",
      "Mobility Radeon HD 5830", "Mobility Radeon HD 5850", "Mobility Radeon HD 5870",
      "FirePro M7820", "FirePro V5800"];
  let stack_entries = 512;
}

def ChipCypress : EvergreenChip<"cypress", ProcCypress, 20> {
  let device_class = ClassCypress;
  let device_flag = FlagCypress;
  let shader_engines = 2;
  let aliases = ["Lexington"];
  let cal_targets = [8];
  let cal_target_names = ["CYPRESS"];
  let pci_ids = [0x6880, 0x6888, 0x6889, 0x688a, 0x688c, 0x688d, 0x6898, 0x6899, 0x689b, 0x689e];
  let products = ["Radeon HD 5830", "Radeon HD 5850", "Radeon HD 5870", "Radeon HD 6550M",
      "Radeon HD 6800 Series", "FirePro V7800", "FirePro V7800P", "FirePro V8800", "FirePro V9800",
      "FirePro V9800P", "FireStream 9350", "FireStream 9370"];
  let stack_entries = 512;
}

// Two Cypress GPUs on a board; the figures are for one.
def ChipHemlock : EvergreenChip<"hemlock", ProcCypress, 20> {
  let device_class = ClassCypress;
  let device_flag = FlagCypress;
  let shader_engines = 2;
  let pci_ids = [0x689c, 0x689d];
  let products = ["Radeon HD 5970"];
  let stack_entries = 512;
}

def ChipPalm : EvergreenChip<"palm", ProcCedar, 2> {
  let quad_pipes = 2;
  let has_vertex_cache = false;
  let device_class = ClassCedar;
  let device_flag = FlagCedar;
  let wavefront_size = 32;
  let integrated = true;
  let wave_slots = 192;
  let aliases = ["Loveland", "Wrestler"];
  let cal_targets = [14];
  let cal_target_names = ["WRESTLER"];
  let pci_ids = [0x9802, 0x9803, 0x9804, 0x9805, 0x9806, 0x9807, 0x9808, 0x9809, 0x980a];
  let products = ["Radeon HD 6250", "Radeon HD 6290", "Radeon HD 6310", "Radeon HD 6320",
      "Radeon HD 7290", "Radeon HD 7310", "Radeon HD 7340"];
}

// AMD's own tables call this die SuperSumo, and the next one Sumo; pci.ids has it the other way.
def ChipSumo : EvergreenChip<"sumo", ProcSumo, 5> {
  let has_vertex_cache = false;
  let device_class = ClassRedwood;
  let device_flag = FlagRedwood;
  let integrated = true;
  let aliases = ["BeaverCreek"];
  let cal_targets = [13];
  let shared_names = ["SuperSumo"];
  let cal_target_names = ["SUPERSUMO"];
  let pci_ids = [0x9640, 0x9641, 0x9647, 0x9648, 0x964a, 0x964b, 0x964c, 0x964e, 0x964f];
  let products = ["Radeon HD 6480G", "Radeon HD 6520G", "Radeon HD 6620G", "Radeon HD 6530D",
      "Radeon HD 6550D"];
}

// The kernel gives it 248 wave slots; AMD's runtime uses 192, the safer figure.
def ChipSumo2 : EvergreenChip<"sumo2", ProcSumo, 2> {
  let has_vertex_cache = false;
  let device_class = ClassRedwood;
  let device_flag = FlagRedwood;
  let integrated = true;
  let wave_slots = 192;
  let aliases = ["WinterPark"];
  let cal_targets = [12];
  let shared_names = ["SuperSumo"];
  let cal_target_names = ["SUMO"];
  let pci_ids = [0x9642, 0x9643, 0x9644, 0x9645, 0x9649];
  let products = ["Radeon HD 6380G", "Radeon HD 6480G", "Radeon HD 6370D", "Radeon HD 6410D"];
  let stack_entries = 512;
}

//===-- Northern Islands --===//

def ChipBarts : NorthernIslandsChip<"barts", ProcBarts, 14> {
  let device_flag = FlagBarts;
  let shader_engines = 2;
  let aliases = ["Blackcomb"];
  let cal_targets = [17];
  let cal_target_names = ["BARTS"];
  let pci_ids = [0x6720, 0x6721, 0x6722, 0x6723, 0x6724, 0x6725, 0x6726, 0x6727, 0x6728, 0x6729,
      0x6738, 0x6739, 0x673e];
  let products = ["Radeon HD 6790", "Radeon HD 6850", "Radeon HD 6870", "Radeon HD 6950M",
      "Radeon HD 6970M", "Radeon HD 6990M", "FirePro M8900"];
  let stack_entries = 512;
}

def ChipTurks : NorthernIslandsChip<"turks", ProcTurks, 6> {
  let device_flag = FlagTurks;
  let aliases = ["Lombok", "Whistler", "Onega", "Thames"];
  let cal_targets = [18];
  let cal_target_names = ["TURKS"];
  let pci_ids = [0x6740, 0x6741, 0x6742, 0x6743, 0x6744, 0x6745, 0x6746, 0x6747, 0x6748, 0x6749,
      0x674a, 0x6750, 0x6751, 0x6758, 0x6759, 0x675b, 0x675d, 0x675f, 0x6840, 0x6841, 0x6842,
      0x6843, 0x6849, 0x6850, 0x6858, 0x6859];
  let products = ["Radeon HD 5570", "Radeon HD 6510", "Radeon HD 6570", "Radeon HD 6670",
      "Radeon HD 7510", "Radeon HD 7570", "Radeon HD 7670", "Radeon HD 8510", "Radeon HD 8550",
      "Radeon HD 6610M", "Radeon HD 6630M", "Radeon HD 6650M", "Radeon HD 6730M", "Radeon HD 6750M",
      "Radeon HD 6770M", "Radeon HD 7510M", "Radeon HD 7530M", "Radeon HD 7550M", "Radeon HD 7570M",
      "Radeon HD 7590M", "Radeon HD 7610M", "Radeon HD 7630M", "Radeon HD 7650M", "Radeon HD 7670M",
      "Radeon HD 7690M", "Radeon HD 6650A", "Radeon HD 7650A", "Radeon HD 7670A", "Radeon R5 230",
      "Radeon E6760", "FirePro M2000", "FirePro M5950", "FirePro V3900", "FirePro V4900"];
}

def ChipCaicos : NorthernIslandsChip<"caicos", ProcCaicos, 2> {
  let quad_pipes = 2;
  let has_vertex_cache = false;
  let device_flag = FlagCaicos;
  let wave_slots = 192;
  let aliases = ["Seymour"];
  let cal_targets = [19];
  let cal_target_names = ["CAICOS"];
  let pci_ids = [0x6760, 0x6761, 0x6762, 0x6763, 0x6764, 0x6765, 0x6766, 0x6767, 0x6768, 0x6770,
      0x6771, 0x6772, 0x6778, 0x6779, 0x677b];
  let products = ["Radeon HD 6450", "Radeon HD 7450", "Radeon HD 7470", "Radeon HD 8450",
      "Radeon HD 8470", "Radeon HD 8490", "Radeon HD 6430M", "Radeon HD 6450M", "Radeon HD 6470M",
      "Radeon HD 6490M", "Radeon HD 7430M", "Radeon HD 7450M", "Radeon HD 7470M", "Radeon HD 7490M",
      "Radeon HD 6450A", "Radeon HD 7450A", "Radeon R5 230", "Radeon R5 235", "Radeon R5 235X",
      "Radeon R5 310", "Radeon E6460", "Radeon E6465", "FirePro M3900"];
}

// Mesa dispatches at most 8160 dwords of local memory. The kernel sets up 256 wave slots, of
// which AMD's runtime uses 248.
def ChipCayman : Vliw4Chip<"cayman", ProcCayman, 24> {
  let device_flag = FlagCayman;
  let shader_engines = 2;
  let aliases = ["Antilles"];
  let cal_targets = [15];
  let cal_target_names = ["CAYMAN"];
  let pci_ids = [0x6700, 0x6701, 0x6702, 0x6703, 0x6704, 0x6705, 0x6706, 0x6707, 0x6708, 0x6709,
      0x6718, 0x6719, 0x671c, 0x671d, 0x671f];
  let products = ["Radeon HD 6930", "Radeon HD 6950", "Radeon HD 6970", "Radeon HD 6990",
      "FirePro V5900", "FirePro V7900"];
}

def ChipAruba : Vliw4Chip<"aruba", ProcCayman, 6> {
  let oldest_cal = CalSC150;
  let device_flag = FlagCayman;
  let integrated = true;
  let aliases = ["Devastator", "Scrapper", "Trinity", "Richland"];
  let cal_targets = [23, 24];
  let cal_target_names = ["DEVASTATOR", "SCRAPPER"];
  let pci_ids = [0x9900, 0x9901, 0x9903, 0x9904, 0x9905, 0x9906, 0x9907, 0x9908, 0x9909, 0x990a,
      0x990b, 0x990c, 0x990d, 0x990e, 0x990f, 0x9910, 0x9913, 0x9917, 0x9918, 0x9919, 0x9990,
      0x9991, 0x9992, 0x9993, 0x9994, 0x9995, 0x9996, 0x9997, 0x9998, 0x9999, 0x999a, 0x999b,
      0x999c, 0x999d, 0x99a0, 0x99a2, 0x99a4];
  let products = ["Radeon HD 7400G", "Radeon HD 7420G", "Radeon HD 7500G", "Radeon HD 7520G",
      "Radeon HD 7600G", "Radeon HD 7620G", "Radeon HD 7640G", "Radeon HD 7660G", "Radeon HD 8310G",
      "Radeon HD 8350G", "Radeon HD 8410G", "Radeon HD 8450G", "Radeon HD 8510G", "Radeon HD 8550G",
      "Radeon HD 8610G", "Radeon HD 8650G", "Radeon HD 7480D", "Radeon HD 7540D", "Radeon HD 7560D",
      "Radeon HD 7660D", "Radeon HD 8370D", "Radeon HD 8470D", "Radeon HD 8550D", "Radeon HD 8570D",
      "Radeon HD 8650D", "Radeon HD 8670D", "FirePro A300", "FirePro A320"];
}

//===-- Southern Islands --===//

def ChipTahiti : SouthernIslandsChip<"tahiti", ProcTahiti, 32> {
  let device_flag = FlagTahiti;
  let shader_engines = 2;
  let aliases = ["Malta", "gfx600", "SI"];
  let cal_targets = [20];
  let cal_target_names = ["TAHITI"];
  let pci_ids = [0x6780, 0x6784, 0x6788, 0x678a, 0x6790, 0x6791, 0x6792, 0x6798, 0x6799, 0x679a,
      0x679b, 0x679e, 0x679f];
  let products = ["Radeon HD 7870 XT", "Radeon HD 7950", "Radeon HD 7970", "Radeon HD 7990",
      "Radeon HD 8950", "Radeon HD 8970", "Radeon HD 8990", "Radeon R9 280", "Radeon R9 280X",
      "Radeon R9 200 / HD 7900 Series", "FirePro D500", "FirePro D700", "FirePro S9000",
      "FirePro S9050", "FirePro S10000", "FirePro W8000", "FirePro W9000"];
}

def ChipPitcairn : SouthernIslandsChip<"pitcairn", ProcPitcairn, 20> {
  let device_flag = FlagPitcairn;
  let shader_engines = 2;
  let aliases = ["Wimbledon", "Neptune", "Curacao", "Trinidad", "gfx601"];
  let cal_targets = [21];
  let cal_target_names = ["PITCAIRN"];
  let pci_ids = [0x6800, 0x6801, 0x6802, 0x6806, 0x6808, 0x6809, 0x6810, 0x6811, 0x6816, 0x6817,
      0x6818, 0x6819, 0x684c];
  let products = ["Radeon HD 7850", "Radeon HD 7870", "Radeon HD 8860", "Radeon HD 8870",
      "Radeon HD 7970M", "Radeon HD 8970M", "Radeon R7 265", "Radeon R7 370", "Radeon R9 270",
      "Radeon R9 270X", "Radeon R9 370", "Radeon R9 370X", "Radeon R9 M290X", "Radeon R9 M390",
      "Radeon R9 200 Series", "FirePro D300", "FirePro R5000", "FirePro S7000", "FirePro W5000",
      "FirePro W7000"];
}

def ChipVerde : SouthernIslandsChip<"verde", ProcVerde, 10> {
  let device_flag = FlagVerde;
  let aliases = ["Cape Verde", "Venus", "Heathrow", "Chelsea", "Tropo"];
  let cal_targets = [22];
  let shared_names = ["gfx601"];
  let cal_target_names = ["CAPEVERDE"];
  let pci_ids = [0x6820, 0x6821, 0x6822, 0x6823, 0x6824, 0x6825, 0x6826, 0x6827, 0x6828, 0x6829,
      0x682a, 0x682b, 0x682c, 0x682d, 0x682f, 0x6830, 0x6831, 0x6835, 0x6837, 0x6838, 0x6839,
      0x683b, 0x683d, 0x683f];
  let products = ["Radeon HD 7730", "Radeon HD 7750", "Radeon HD 7770", "Radeon HD 8730",
      "Radeon HD 8740", "Radeon HD 8760", "Radeon HD 7730M", "Radeon HD 7750M", "Radeon HD 7770M",
      "Radeon HD 7850M", "Radeon HD 7870M", "Radeon HD 8830M", "Radeon HD 8850M", "Radeon HD 8870M",
      "Radeon HD 8890M", "Radeon R7 250", "Radeon R7 250E", "Radeon R7 250X", "Radeon R7 450",
      "Radeon R7 M380", "Radeon R7 M465X", "Radeon R9 255", "Radeon R9 M265X", "Radeon R9 M270X",
      "Radeon R9 M275", "Radeon R9 M275X", "Radeon R9 M360", "Radeon R9 M365X", "Radeon R9 M370X",
      "Radeon R9 M375", "Radeon R9 M375X", "Radeon R9 M200X Series", "Radeon E8860",
      "Radeon 7700M Series", "Radeon 7800M Series", "Radeon R7 Series / HD 9000 Series",
     
      "FirePro M4000", "FirePro M5100", "FirePro M6000", "FirePro S4000X", "FirePro W600",
      "FirePro W4100", "FirePro W5130M", "FirePro W5170M"];
}

def ChipOland : SouthernIslandsChip<"oland", ProcOland, 6> {
  let aliases = ["Mars", "Opal", "gfx602"];
  let cal_targets = [25];
  let cal_target_names = ["OLAND"];
  let pci_ids = [0x6600, 0x6601, 0x6602, 0x6603, 0x6604, 0x6605, 0x6606, 0x6607, 0x6608, 0x6609,
      0x6610, 0x6611, 0x6613, 0x6617, 0x6620, 0x6621, 0x6623, 0x6631];
  let products = ["Radeon HD 8570", "Radeon HD 8670", "Radeon HD 8530M", "Radeon HD 8670M",
      "Radeon HD 8730M", "Radeon HD 8750M", "Radeon HD 8770M", "Radeon HD 8790M", "Radeon HD 8670A",
      "Radeon R5 240", "Radeon R5 330", "Radeon R5 340", "Radeon R5 340X", "Radeon R5 430",
      "Radeon R5 M240", "Radeon R7 240", "Radeon R7 250", "Radeon R7 340", "Radeon R7 350",
      "Radeon R7 350X", "Radeon R7 430", "Radeon R7 M260", "Radeon R7 M260X", "Radeon R7 M265",
      "Radeon R7 M270", "Radeon R7 M340", "Radeon R7 M350", "Radeon R7 M365X", "Radeon R7 M370",
      "Radeon R7 M465", "Radeon R7 200 Series", "Radeon 520", "FirePro M4100", "FirePro W2100",
      "FirePro W4170M", "FirePro W4190M"];
}

def ChipHainan : SouthernIslandsChip<"hainan", ProcHainan, 5> {
  let aliases = ["Sun", "Jet"];
  let cal_targets = [30];
  let shared_names = ["gfx602"];
  let cal_target_names = ["HAINAN"];
  let pci_ids = [0x6660, 0x6663, 0x6664, 0x6665, 0x6667, 0x666f];
  let products = ["Radeon HD 8550M", "Radeon HD 8570M", "Radeon HD 8670M", "Radeon HD 8690M",
      "Radeon HD 8570A", "Radeon HD 8670A", "Radeon R5 M230", "Radeon R5 M240", "Radeon R5 M320",
      "Radeon R5 M330", "Radeon R5 M335", "Radeon R5 M420", "Radeon R5 M430", "Radeon R5 M435",
      "Radeon R5 M200 Series", "Radeon R7 M260DX", "Radeon 520", "Radeon 610"];
}

//===-- Sea Islands --===//

def ChipBonaire : SeaIslandsChip<"bonaire", ProcBonaire, 14> {
  let shader_engines = 2;
  let aliases = ["Saturn", "Tobago", "gfx704"];
  let cal_targets = [26];
  let cal_target_names = ["BONAIRE"];
  let pci_ids = [0x6640, 0x6641, 0x6646, 0x6647, 0x6649, 0x664d, 0x6650, 0x6651, 0x6658, 0x665c,
      0x665d, 0x665f];
  let products = ["Radeon HD 7790", "Radeon HD 8770", "Radeon HD 8950", "Radeon HD 8930M",
      "Radeon R7 260", "Radeon R7 260X", "Radeon R7 360", "Radeon R7 200 Series", "Radeon R9 260",
      "Radeon R9 360", "Radeon R9 M270X", "Radeon R9 M280X", "Radeon R9 M380", "Radeon R9 M385",
      "Radeon R9 M385X", "Radeon R9 M470", "Radeon R9 M470X", "Radeon R9 M200X Series",
      "Radeon E8870", "FirePro M6100", "FirePro W4300", "FirePro W5100", "FirePro W6150M",
      "FirePro W6170M"];
}

def ChipKaveri : SeaIslandsChip<"kaveri", ProcKaveri, 8> {
  let integrated = true;
  let aliases = ["Spectre", "Spooky", "gfx700"];
  let cal_targets = [27, 28];
  let cal_target_names = ["SPECTRE", "SPOOKY"];
  let pci_ids = [0x1304, 0x1305, 0x1306, 0x1307, 0x1309, 0x130a, 0x130b, 0x130c, 0x130d, 0x130e,
      0x130f, 0x1310, 0x1311, 0x1312, 0x1313, 0x1315, 0x1316, 0x1317, 0x1318, 0x131b, 0x131c,
      0x131d];
  let products = ["Radeon R4 Graphics", "Radeon R5 Graphics", "Radeon R6 Graphics",
      "Radeon R7 Graphics"];
}

def ChipKabini : SeaIslandsChip<"kabini", ProcKabini, 2> {
  let integrated = true;
  let aliases = ["Kalindi", "Temash", "gfx703"];
  let cal_targets = [29];
  let cal_target_names = ["KALINDI"];
  let pci_ids = [0x9830, 0x9831, 0x9832, 0x9833, 0x9834, 0x9835, 0x9836, 0x9837, 0x9838, 0x9839,
      0x983a, 0x983b, 0x983c, 0x983d, 0x983e, 0x983f];
  let products = ["Radeon HD 8180", "Radeon HD 8210", "Radeon HD 8240", "Radeon HD 8250",
      "Radeon HD 8280", "Radeon HD 8330", "Radeon HD 8400", "Radeon HD 8210E", "Radeon HD 8280E",
      "Radeon HD 8310E", "Radeon HD 8330E", "Radeon HD 8400E", "Radeon HD 8280G",
      "Radeon HD 8200 / R3 Series", "Radeon R3 Series"];
}

def ChipHawaii : SeaIslandsChip<"hawaii", ProcHawaii, 44> {
  let shader_engines = 4;
  let aliases = ["Grenada", "Vesuvius", "gfx701", "gfx702"];
  let cal_targets = [31];
  let cal_target_names = ["HAWAII"];
  let pci_ids = [0x67a0, 0x67a1, 0x67a2, 0x67a8, 0x67a9, 0x67aa, 0x67b0, 0x67b1, 0x67b8, 0x67b9,
      0x67ba, 0x67be];
  let products = ["Radeon R9 290", "Radeon R9 290X", "Radeon R9 295X2", "Radeon R9 390",
      "Radeon R9 390X", "Radeon R9 200 Series", "FirePro S9100", "FirePro S9150", "FirePro S9170",
      "FirePro W8100", "FirePro W9100"];
}

def ChipMullins : SeaIslandsChip<"mullins", ProcKabini, 2> {
  let integrated = true;
  let aliases = ["Godavari"];
  let cal_targets = [34];
  let shared_names = ["gfx703"];
  let cal_target_names = ["GODAVARI"];
  let pci_ids = [0x9850, 0x9851, 0x9852, 0x9853, 0x9854, 0x9855, 0x9856, 0x9857, 0x9858, 0x9859,
      0x985a, 0x985b, 0x985c, 0x985d, 0x985e, 0x985f];
  let products = ["Radeon R2 Graphics", "Radeon R3 Graphics", "Radeon R4 Graphics",
      "Radeon R5 Graphics", "Radeon R6 Graphics", "Radeon R1E Graphics", "Radeon R2E Graphics",
      "Radeon R3E Graphics", "Radeon R4E Graphics", "Radeon R5E Graphics"];
}

// The PlayStation 4's GPU, from fail0verflow's ports. That of Linux has the engines and the units
// (radeon/cik.c, which calls the units only probable). That of Mesa 13 has the generation, the id,
// the name Starsha and the processor.
def ChipLiverpool : SeaIslandsChip<"liverpool", ProcBonaire, 20> {
  let integrated = true;
  let shader_engines = 2;
  let aliases = ["Starsha", "PlayStation 4", "PS4"];
  let pci_ids = [0x9920];
  let products = ["PlayStation 4"];
  let oldest_cal = ?;
  let default_cal = ?;
}

//===-- Unsupported GPUs --===//

// The names by which `identify` recognises an older or a newer GPU (pci.ids, amdgpu.ids).
class UnsupportedGpus {
  // Code names of newer chips. Trailing digits are ignored: `polaris` covers POLARIS10.
  list<string> code_names;
  // Newer architectures and product lines, matched in the same way.
  list<string> families;
  // Retail names of newer GPUs outside those lines. Some are also names of chips above.
  list<string> products;
  // The first numbers after `gfx` and `gcn`, and the first low byte of e_flags, that are too new.
  int first_gfx;
  int first_gcn;
  int first_elf_machine;
  // Chips before R600 (Linux 6.1, radeon_family.h, and pci.ids).
  list<string> older_names;
  // Features of LLVM's that only newer chips have (AMDGPUUsage).
  list<string> features;
}

def OtherGpus : UnsupportedGpus {
  let code_names = ["amethyst", "antigua", "baffin", "barcelo", "bristol", "carrizo", "cezanne",
      "ellesmere", "fiji", "iceland", "lexa", "lucienne", "mendocino", "meso", "navi", "phoenix",
      "picasso", "polaris", "raphael", "raven", "rembrandt", "renoir", "stoney", "tonga", "topaz",
      "vangogh", "vega", "vegam", "wani", "weston", "aldebaran", "arcturus", "cichlid", "dimgrey",
      "krackan", "gladius", "ps4pro"];
  let families = ["cdna", "fury", "instinct", "mi", "rdna", "rx", "vi", "vii", "volcanic", "wx"];
  let products = ["Radeon R9 200 Series", "Radeon R7 M260", "Radeon R7 M265", "Radeon R7 M340",
      "Radeon R7 M465", "Radeon R5 M200 Series", "Radeon R2 Graphics", "Radeon R3 Graphics",
      "Radeon R4 Graphics", "Radeon R5 Graphics", "Radeon R6 Graphics", "Radeon R7 Graphics",
      "Radeon R1E Graphics", "Radeon R2E Graphics", "Radeon R4E Graphics", "Radeon R5E Graphics",
      "Radeon R9 285", "Radeon R9 380", "Radeon R9 380X", "Radeon R9 M295X", "Radeon R9 M390X",
      "Radeon R9 M395X", "Radeon 540", "Radeon 550", "Radeon 610M", "Radeon 660M", "Radeon 680M",
      "Radeon 740M", "Radeon 760M", "Radeon 780M", "Radeon 540X", "Radeon 550X", "Radeon R7 M360",
      "Radeon R5 M445", "Radeon E9171", "Radeon E9260", "Radeon E9390", "Radeon E9550",
      "FirePro S7100X", "FirePro S7150", "FirePro S9300", "FirePro W7100"];
  let features = ["xnack", "sramecc", "cumode", "tgsplit", "wavefrontsize32"];
  let first_gfx = 8;
  let first_gcn = 3;
  let first_elf_machine = 0x28;
  let older_names = ["r100", "rv100", "rs100", "rv200", "rs200", "r200", "rv250", "rs300", "rv280",
      "r300", "r350", "r360", "rv350", "rv360", "rv370", "rv380", "r420", "r423", "r430", "r480",
      "rv410", "rs400", "rs480", "rs482", "rs600", "rs690", "rs740", "rv515", "rv516", "r520",
      "rv530", "rv535", "rv560", "rv570", "r580"];
}
