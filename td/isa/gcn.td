// The instructions of Southern Islands and Sea Islands.
//
// Sources: AMD's Southern Islands instruction set manual; CLRX's tables for what Sea Islands adds
// and drops; and llvm-mc 22 for names, the order of operands, and what its syntax can express.

defvar GcnSI = [EncodingSouthernIslands];
defvar GcnCI = [EncodingSeaIslands];
defvar GcnBoth = GcnSI # GcnCI;
defvar GcnNone = []<Encoding>;

include "isa/gcn/registers.td"
include "isa/gcn/formats.td"
include "isa/gcn/symbols.td"
include "isa/gcn/hazards.td"
include "isa/gcn/state.td"
include "isa/gcn/scalar.td"
include "isa/gcn/vector.td"
include "isa/gcn/memory.td"
include "isa/gcn/header.td"
