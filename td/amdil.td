// AMDIL's device classes: capability rules, limits and resource ids. Source: AMDIL*Device.cpp and
// AMDIL.h in Mesa 65917004d. Classes that AMDIL lacks are marked "Not in AMDIL".

class AmdilGeneration<string spelling, string prose> : Named<spelling, prose>;

def AmdilHd2xxx : AmdilGeneration<"hd2xxx", "R600, which AMDIL did not support.">;
def AmdilHd4xxx : AmdilGeneration<"hd4xxx", "R700.">;
def AmdilHd5xxx : AmdilGeneration<"hd5xxx", "Evergreen.">;
def AmdilHd6xxx : AmdilGeneration<"hd6xxx", "Northern Islands.">;
def AmdilHd7xxx : AmdilGeneration<"hd7xxx", "Southern Islands, and here also Sea Islands.">;

//===-- Rules --===//

// While `feature` is on and the CAL version is at least `min_cal`, the listed capabilities take
// their mode. A later rule wins over an earlier one.
class Rule<list<Capability> hard, list<Capability> soft = []> {
  list<Capability> hardware = hard;
  list<Capability> software = soft;
  list<Feature> features = [];
  int min_cal = 0;
}
class With<Feature feature, list<Capability> hard, list<Capability> soft = []> : Rule<hard, soft> {
  let features = [feature];
}
class FromCal<int version, list<Capability> hard> : Rule<hard> {
  let min_cal = version;
}

defvar CommonRules = [
  Rule<[CapConstantMem, CapPrivateMem],
       [CapHalfOps, CapByteOps, CapShortOps, CapLongOps, CapByteLdsOps, CapHw64BitDivMod]>,
  With<FeatureDebug, [], [CapConstantMem, CapPrivateMem]>,
  With<FeatureNoInline, [], [CapNoInline]>,
  With<FeatureMacroDb, [], [CapMacroDb]>,
  With<FeatureBarrierDetect, [], [CapBarrierDetect]>,
  With<FeatureSoftFp64, [], [CapDoubleOps]>,
];

defvar R700Rules = CommonRules # [Rule<[], [CapLocalMem]>];

defvar EvergreenRules = CommonRules # [
  Rule<[CapImages, CapArenaUav, CapTmrReg, CapLocalMem, CapRegionMem],
       [CapArenaSegment, CapSigned24BitOps, CapArenaVectors]>,
  With<FeatureDebug, [], [CapLocalMem, CapRegionMem]>,
  With<FeatureByteAddressableStore, [CapByteStores]>,
  With<FeatureNoAlias, [CapNoAlias]>,
  With<FeatureMultiUav, [CapMultiUav]>,
  FromCal<983, [CapByteLdsOps, CapArenaVectors]>,
  FromCal<991, [CapCachedMem]>,
  FromCal<1332, [CapLongOps]>,
  FromCal<1400, [CapHw64BitDivMod]>,
];

defvar EmulatedFma = Rule<[], [CapFma]>;
defvar Doubles = With<FeatureFp64, [CapDoubleOps]>;
defvar DoublesAndFma = With<FeatureFp64, [CapDoubleOps, CapFma]>;

//===-- Device classes --===//

class DeviceClass<string spelling, AmdilGeneration gen, list<Rule> ruleList> {
  string name = spelling;
  AmdilGeneration generation = gen;
  list<Rule> rules = ruleList;
  // The features that are on unless the feature string turns them off.
  list<Feature> implied = [];
  // What AMDIL reports. A strict subtarget uses the chip's value.
  int wavefront_size = 64;
  bit is_64bit = false;
  string layout = AmdilLayout32;
  list<int> default_size = [64, 1, 1];

  // Each memory is reported only while its capability is hardware.
  int lds_bytes = 0;
  int gds_bytes = 0;
  int constant_buffers = 8;
  int constant_buffer_bytes = 65536;
  int scratch_bytes = 65536;
  int stack_alignment = 16;
  int uavs = 1;

  // The raw UAV moved to another id in CAL `raw_uav_moved_in`.
  int raw_uav_id = 0;
  int old_raw_uav_id = 0;
  int raw_uav_moved_in = 990;
  // Also the id of global memory, and of any memory in software mode.
  int arena_uav_id = 0;
  // The id of LDS, GDS and scratch in hardware mode.
  int dedicated_id = 1;
}

class R700Class<string spelling, list<Rule> own = []>
    : DeviceClass<spelling, AmdilHd4xxx, R700Rules # own>;

class EvergreenClass<string spelling, AmdilGeneration gen, list<Rule> own = []>
    : DeviceClass<spelling, gen, EvergreenRules # own> {
  let implied = [FeatureByteAddressableStore, FeatureImages];
  let lds_bytes = 32768;
  let gds_bytes = 32768;
  let uavs = 12;
  let raw_uav_id = 11;
  let old_raw_uav_id = 7;
  let arena_uav_id = 8;
}

let wavefront_size = 16 in def ClassRV710 : R700Class<"rv710">;
let wavefront_size = 32 in def ClassR7xx : R700Class<"r7xx">;
let implied = [FeatureFp64] in
def ClassRV770 : R700Class<"rv770",
    [Rule<[], [CapBarrierDetect]>, With<FeatureFp64, [CapDoubleOps], [CapFma]>]>;

let wavefront_size = 16 in def ClassCedar : EvergreenClass<"cedar", AmdilHd5xxx, [EmulatedFma]>;
let wavefront_size = 32 in def ClassRedwood : EvergreenClass<"redwood", AmdilHd5xxx, [EmulatedFma]>;
def ClassEvergreen : EvergreenClass<"evergreen", AmdilHd5xxx>;
def ClassNorthernIslands : EvergreenClass<"northern_islands", AmdilHd6xxx>;
let implied = [FeatureByteAddressableStore, FeatureFp64, FeatureImages] in {
def ClassCypress : EvergreenClass<"cypress", AmdilHd5xxx, [DoublesAndFma]>;
def ClassCayman : EvergreenClass<"cayman", AmdilHd6xxx, [DoublesAndFma, Rule<[CapSigned24BitOps]>]>;
}

// AMDIL's SI was a stub: no doubles, no FMA, and 32-bit despite its layout.
let implied = []<Feature>, layout = AmdilLayout64 in
def ClassOriginalSI : EvergreenClass<"southern_islands", AmdilHd7xxx>;

// Not in AMDIL: GCN as the hardware really is.
class GcnClass<string spelling> : EvergreenClass<spelling, AmdilHd7xxx, [Doubles, Rule<[CapFma]>]> {
  let implied = [FeatureByteAddressableStore, FeatureFp64];
  let is_64bit = true;
  let layout = AmdilLayout64;
}
def ClassSouthernIslands : GcnClass<"southern_islands">;
let lds_bytes = 65536 in def ClassSeaIslands : GcnClass<"sea_islands">;

// Not in AMDIL: R600, which has no local memory of any kind.
def ClassR6xx : DeviceClass<"r6xx", AmdilHd2xxx, CommonRules>;
let implied = [FeatureFp64] in
def ClassRV670 : DeviceClass<"rv670", AmdilHd2xxx, CommonRules # [Doubles]>;

//===-- CAL driver versions --===//

// The build number of a CAL driver (1.4.N), named for its shader compiler or for what it brought.
class CalVersion<string spelling, int build> {
  string name = spelling;
  int number = build;
}

def CalSC135 : CalVersion<"sc135", 950>;
def CalSC136 : CalVersion<"sc136", 982>;
def CalGlobalReturnBuffer : CalVersion<"global-return-buffer", 990>;
def CalSC137 : CalVersion<"sc137", 1331>;
def CalAppendBuffer : CalVersion<"append-buffer", 1340>;
def CalSC138 : CalVersion<"sc138", 1387>;
def CalSC139 : CalVersion<"sc139", 1387>;
def CalSC140 : CalVersion<"sc140", 1400>;
def CalSC141 : CalVersion<"sc141", 1420>;
def CalSC142 : CalVersion<"sc142", 1441>;
def CalSC143 : CalVersion<"sc143", 1441>;
def CalSC144 : CalVersion<"sc144", 1451>;
def CalSC145 : CalVersion<"sc145", 1451>;
def CalSC146 : CalVersion<"sc146", 1525>;
def CalSC147 : CalVersion<"sc147", 1525>;
def CalSC148 : CalVersion<"sc148", 1525>;
def CalSC149 : CalVersion<"sc149", 1700>;
def CalSC150 : CalVersion<"sc150", 1700>;
// Not in AMDIL.h, and unsourced: the build that the last Catalyst drivers are taken to report.
def CalLast : CalVersion<"last", 1848>;

//===-- Device flags (OCL_DEVICE_*) --===//

defvar FlagRV710 = 0x1;
defvar FlagRV730 = 0x2;
defvar FlagRV770 = 0x4;
defvar FlagCedar = 0x8;
defvar FlagRedwood = 0x10;
defvar FlagJuniper = 0x20;
defvar FlagCypress = 0x40;
defvar FlagCaicos = 0x80;
defvar FlagTurks = 0x100;
defvar FlagBarts = 0x200;
defvar FlagCayman = 0x400;
// The 2012 source leaves three bits of OCL_DEVICE_ALL unnamed. These names are from AMD's later
// AMDIL.h.
defvar FlagTahiti = 0x800;
defvar FlagPitcairn = 0x1000;
defvar FlagVerde = 0x2000;

//===-- How AMDIL looks up a device name --===//

// The first record that matches wins. `pattern` is compared with the whole name or, if there is
// an `offset`, with the bytes from there on. Only a whole name brings the implied features.
class LegacyName<string text, DeviceClass deviceClass, int flag> {
  string pattern = text;
  int offset = ?;
  DeviceClass device_class = deviceClass;
  int device_flag = flag;
}

def LegacyRV710 : LegacyName<"rv710", ClassRV710, FlagRV710>;
def LegacyRV730 : LegacyName<"rv730", ClassR7xx, FlagRV730>;
def LegacyRV770 : LegacyName<"rv770", ClassRV770, FlagRV770>;
def LegacyCedar : LegacyName<"cedar", ClassCedar, FlagCedar>;
def LegacyRedwood : LegacyName<"redwood", ClassRedwood, FlagRedwood>;
def LegacyJuniper : LegacyName<"juniper", ClassEvergreen, FlagJuniper>;
def LegacyCypress : LegacyName<"cypress", ClassCypress, FlagCypress>;
def LegacyBarts : LegacyName<"barts", ClassNorthernIslands, FlagBarts>;
def LegacyTurks : LegacyName<"turks", ClassNorthernIslands, FlagTurks>;
def LegacyCaicos : LegacyName<"caicos", ClassNorthernIslands, FlagCaicos>;
def LegacyCayman : LegacyName<"cayman", ClassCayman, FlagCayman>;
def LegacySI : LegacyName<"SI", ClassOriginalSI, FlagJuniper>;
let offset = 2 in {
def LegacyAny71 : LegacyName<"71", ClassRV710, FlagRV770>;
def LegacyAny77 : LegacyName<"77", ClassRV770, FlagRV770>;
}
let offset = 0 in def LegacyAnything : LegacyName<"", ClassR7xx, FlagRV770>;
