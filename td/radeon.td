// Every device fact of radeon-target. After an edit, run scripts/regenerate.
//
// Records reach Rust in the order in which they are written here. A field's name is the name of
// its Rust field. Each file names the sources of its figures; none was measured on a GPU.

// A record that becomes a variant of a Rust enum.
class Named<string spelling, string prose> {
  string name = spelling;
  string doc = prose;
}

// A record that is also a bit of a public set. Users store such sets as numbers, so a released
// record must never change its bit.
class Flag<int number, string spelling, string prose> : Named<spelling, prose> {
  int flag_bit = number;
}

include "capabilities.td"
include "features.td"
include "layouts.td"
include "amdil.td"
include "llvm.td"
include "intrinsics.td"
include "opencl.td"
include "abi.td"
include "stream.td"
include "ir.td"
include "support.td"
include "generations.td"
include "chips.td"
include "isa/isa.td"
