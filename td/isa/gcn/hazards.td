// What the chip does not interlock, and leaves to the program. Each record becomes a Rust constant.
//
// Sources: section 4.5 of the Southern Islands manual; LLVM 22's GCNHazardRecognizer.cpp,
// SIInsertWaitcnts.cpp and GCNSubtarget.h; and Mesa's aco_insert_NOPs.cpp, for ACO.

// `states` instructions must stand between two others, of which `s_nop N` counts as N + 1.
class GcnHazard<int states, list<Encoding> by_all, list<Encoding> by_any = by_all> {
  int wait_states = states;
  // Where code without them is wrong, for the verifier and the simulator. Neither LLVM nor ACO
  // emits such code.
  list<Encoding> required = by_all;
  // Where the code generator keeps them, since either of the two does.
  list<Encoding> guarded = by_any;
}

// The vector ALU writes an SGPR, and then it is read:
// as the lane of `v_readlane_b32` or `v_writelane_b32` (the manual, LLVM, ACO);
def GcnLaneSelectHazard : GcnHazard<4, GcnBoth>;
// as the `vcc` of `v_div_fmas` (the manual, LLVM, ACO);
def GcnDivFmasHazard : GcnHazard<4, GcnBoth>;
// as `src_vccz` or `src_execz`, by the vector ALU (the manual);
def GcnZeroFlagHazard : GcnHazard<5, GcnBoth>;
// by a scalar load (LLVM, ACO);
def GcnScalarLoadHazard : GcnHazard<4, GcnSI>;
// by a vector memory access (ACO; LLVM only from Volcanic Islands on).
def GcnVectorMemoryHazard : GcnHazard<5, GcnNone, GcnBoth>;

// The scalar ALU writes an SGPR, and then it is read:
// as the descriptor of `s_buffer_load` (LLVM, ACO);
def GcnScalarDescriptorHazard : GcnHazard<4, GcnSI>;
// as its offset (LLVM);
def GcnScalarOffsetHazard : GcnHazard<4, GcnNone, GcnSI>;
// as the `m0` of a message, of `s_ttracedata` or of the device's shared memory (ACO).
def GcnMessageHazard : GcnHazard<1, GcnNone, GcnBoth>;

// A hardware register is set, and then:
// it is read (the manual, LLVM, ACO);
def GcnGetregHazard : GcnHazard<2, GcnBoth>;
// it is set again (LLVM, ACO);
def GcnSetregHazard : GcnHazard<1, GcnBoth>;
// any hardware register is read or set (ACO);
def GcnHardwareRegisterHazard : GcnHazard<2, GcnNone, GcnBoth>;
// a vector instruction follows a change of MODE's bit VSKIP (ACO).
def GcnVskipHazard : GcnHazard<2, GcnNone, GcnBoth>;

// The vector ALU overwrites the data of a store that has more than `GcnMostSafeStoreWords`, and no
// register as its offset (ACO; LLVM not on Southern Islands, where `expcnt` covers it).
def GcnWideStoreHazard : GcnHazard<1, GcnCI, GcnBoth>;
// `v_readlane_b32` or `v_readfirstlane_b32` reads the result of an interpolation (ACO).
def GcnInterpolationHazard : GcnHazard<1, GcnNone, GcnSI>;

class GcnHazardFigure<int number> {
  int value = number;
}
class GcnHazardQuirk<list<Encoding> sets> {
  list<Encoding> encodings = sets;
}

def GcnMostSafeStoreWords : GcnHazardFigure<2>;
// `s_nop` reads only the low three bits of its operand.
def GcnMostNopStates : GcnHazardFigure<8>;
// The number of the hardware register MODE, and that of its bit VSKIP.
def GcnModeRegister : GcnHazardFigure<1>;
def GcnVskipBit : GcnHazardFigure<28>;

// A scalar load corrupts `vccz` as it ends, and a write of half of `vcc` does not update it. The
// next write of all of `vcc` repairs it (LLVM). LLVM 22 always waits for the load before a branch,
// but its code can lack that write, so only the code generator insists on it after a load.
def GcnVcczHazard : GcnHazardQuirk<GcnBoth>;
// A store reads its registers late, and `expcnt` tells when (LLVM, ACO).
def GcnLateStoreData : GcnHazardQuirk<GcnSI>;
