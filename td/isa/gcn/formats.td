// How a GCN instruction is described. An instruction has one or more forms, and a form is a format,
// an opcode within it, and the fields that hold its operands and modifiers.

// A field that the decoder or the printer reads by name.
class GcnField<int first, int width> : BitRange<first, width>;

// The first word starts with the `prefix_width` bits of `prefix`; the longest match counts.
class GcnFormat<string spelling, string runBy, int size, int start, int startWidth,
                BitRange opcodeField> {
  string name = spelling;
  // What runs it: a variant of `Unit` in src/isa/gcn/form.rs.
  string unit = runBy;
  int words = size;
  int prefix = start;
  int prefix_width = startWidth;
  BitRange opcode = opcodeField;
  // Whether a vector unit runs it, which can read only one scalar value for an instruction.
  bit one_scalar = false;
  // Bits that its operands set outside their own fields.
  BitRange shared = BitRange<0, 0>;
}

def GcnSop2 : GcnFormat<"SOP2", "ScalarAlu", 1, 0b10, 2, BitRange<23, 7>>;
def GcnSopk : GcnFormat<"SOPK", "ScalarAlu", 1, 0b1011, 4, BitRange<23, 5>>;
def GcnSop1 : GcnFormat<"SOP1", "ScalarAlu", 1, 0b101111101, 9, BitRange<8, 8>>;
def GcnSopc : GcnFormat<"SOPC", "ScalarAlu", 1, 0b101111110, 9, BitRange<16, 7>>;
def GcnSopp : GcnFormat<"SOPP", "ScalarAlu", 1, 0b101111111, 9, BitRange<16, 7>>;
def GcnSmrd : GcnFormat<"SMRD", "ScalarMemory", 1, 0b11000, 5, BitRange<22, 5>>;
let one_scalar = true in {
  def GcnVop2 : GcnFormat<"VOP2", "VectorAlu", 1, 0b0, 1, BitRange<25, 6>>;
  def GcnVop1 : GcnFormat<"VOP1", "VectorAlu", 1, 0b0111111, 7, BitRange<9, 8>>;
  def GcnVopc : GcnFormat<"VOPC", "VectorAlu", 1, 0b0111110, 7, BitRange<17, 8>>;
  def GcnVop3 : GcnFormat<"VOP3", "VectorAlu", 2, 0b110100, 6, BitRange<17, 9>>;
}
def GcnVintrp : GcnFormat<"VINTRP", "Interpolation", 1, 0b110010, 6, BitRange<16, 2>>;
def GcnDs : GcnFormat<"DS", "DataShare", 2, 0b110110, 6, BitRange<18, 8>>;
def GcnMubuf : GcnFormat<"MUBUF", "Buffer", 2, 0b111000, 6, BitRange<18, 7>>;
def GcnMtbuf : GcnFormat<"MTBUF", "Buffer", 2, 0b111010, 6, BitRange<16, 3>>;
def GcnMimg : GcnFormat<"MIMG", "Image", 2, 0b111100, 6, BitRange<18, 7>>;
// Bit n turns on source n of an export.
def GcnExportEnable : GcnField<0, 4>;
let shared = GcnExportEnable in
def GcnExp : GcnFormat<"EXP", "Export", 2, 0b111110, 6, BitRange<0, 0>>;
def GcnFlat : GcnFormat<"FLAT", "Flat", 2, 0b110111, 6, BitRange<18, 7>>;

// What an operand holds. `number` is a variant of `NumberType` in src/isa/gcn/form.rs.
class GcnType<int size, string kind> {
  int words = size;
  string number = kind;
  bit is_float = !ne(kind, "Integer");
  // Whether LLVM takes `omod` for such a result.
  bit scales = is_float;
}

def GcnB32 : GcnType<1, "Integer">;
def GcnB64 : GcnType<2, "Integer">;
def GcnB128 : GcnType<4, "Integer">;
let scales = true in
def GcnTruncated : GcnType<1, "Integer">;
def GcnF16 : GcnType<1, "Half">;
def GcnF32 : GcnType<1, "Float">;
def GcnF64 : GcnType<2, "Float">;

// `role` is a variant of `FieldRole` in src/isa/gcn/form.rs, which says how the field is read.
class GcnOperand<string how, BitRange where> {
  string role = how;
  BitRange place = where;
  // The code of a register or constant is `base` plus the field shifted left by `shift`.
  int base = 0;
  int shift = 0;
  int words = 1;
  string number = "Integer";
  bit written = false;
  // The kinds of code that the chip takes here, and those of them that LLVM's assembler refuses.
  list<GcnCodeKind> kinds = [];
  list<GcnCodeKind> unspelled = [];
  // Which bit of the modifiers `neg` and `abs` applies to it, or which source of an export it is.
  int position = ?;
}

defvar GcnScalarRegisters = [GcnKindScalar, GcnKindM0, GcnKindExec];
defvar GcnScalarValues = GcnScalarRegisters # [GcnKindStatus, GcnKindInline];
defvar GcnValues = GcnScalarValues # [GcnKindVector, GcnKindLdsDirect];

class GcnValue<BitRange place, GcnType type, list<GcnCodeKind> taken,
               list<GcnCodeKind> refused = []>
    : GcnOperand<"Value", place> {
  let words = type.words;
  let number = type.number;
  let kinds = taken;
  let unspelled = refused;
}

class GcnScalarResult<BitRange place, int size, list<GcnCodeKind> refused = []>
    : GcnValue<place, GcnType<size, "Integer">, GcnScalarRegisters, refused> {
  let written = true;
}

// Scalar registers of which the field leaves out the lowest bits.
class GcnAligned<BitRange place, int leftOut, int size>
    : GcnValue<place, GcnType<size, "Integer">, GcnScalarRegisters> {
  let shift = leftOut;
}

class GcnVectors<int first, int size, bit isResult = false, string how = "Value">
    : GcnOperand<how, BitRange<first, 8>> {
  let base = GcnFileVector.first;
  let words = size;
  let written = isResult;
  let kinds = [GcnKindVector];
}

// A setting besides the operands. `style` is a variant of `Style` in src/isa/gcn/form.rs.
class GcnModifier<string spelling, string how, string prose> {
  string name = spelling;
  string style = how;
  string doc = prose;
}

def GcnNeg : GcnModifier<"neg", "OnOperands", "Bit n negates source n.">;
def GcnAbs : GcnModifier<"abs", "OnOperands", "Bit n takes the absolute value of source n.">;
def GcnClamp : GcnModifier<"clamp", "Flag", "Limits the result to the range from 0 to 1.">;
def GcnOmod : GcnModifier<"omod", "Scale", "Multiplies the result: 1 by 2, 2 by 4, and 3 by 0.5.">;
def GcnOffset : GcnModifier<"offset", "Decimal", "Bytes to add to the address.">;
def GcnOffset0 : GcnModifier<"offset0", "Decimal", "The place of the first of two elements.">;
def GcnOffset1 : GcnModifier<"offset1", "Decimal", "The place of the second of two elements.">;
def GcnGds : GcnModifier<"gds", "Flag", "Uses the device's shared memory, not the group's.">;
def GcnIdxen : GcnModifier<"idxen", "Flag", "The address has an index.">;
def GcnOffen : GcnModifier<"offen", "Flag", "The address has an offset.">;
def GcnAddr64 : GcnModifier<"addr64", "Flag", "The address has 64 bits.">;
def GcnGlc : GcnModifier<"glc", "Flag", "Passes the first cache; an atomic returns the old value.">;
def GcnSlc : GcnModifier<"slc", "Flag", "Asks the second cache not to keep the data.">;
def GcnLds : GcnModifier<"lds", "Flag", "Loads into local memory, not into registers.">;
def GcnTfe : GcnModifier<"tfe", "Flag", "One more register tells whether the access failed.">;
def GcnDataFormat : GcnModifier<"format", "DataFormat",
    "The layout of an element in the low four bits, and its kind of number in the next three.">;
def GcnDmask : GcnModifier<"dmask", "Hex", "The channels of an image to read or write.">;
def GcnUnorm : GcnModifier<"unorm", "Flag", "Coordinates count texels.">;
def GcnR128 : GcnModifier<"r128", "Flag", "The image's descriptor has 128 bits.">;
def GcnLwe : GcnModifier<"lwe", "Flag", "Reports a level of detail that is not resident.">;
def GcnDa : GcnModifier<"da", "Flag", "The image is an array.">;
def GcnDone : GcnModifier<"done", "Flag", "It is the last export of its kind.">;
def GcnCompr : GcnModifier<"compr", "Flag", "Each register of an export holds two halves.">;
def GcnVm : GcnModifier<"vm", "Flag", "`exec` tells which pixels are valid.">;

// Where a form keeps a modifier. LLVM's assembler can set only the bits of `spelledBits`, and
// always sets the field if `always`.
class GcnSetting<GcnModifier which, BitRange where, int spelledBits = -1, bit always = false> {
  GcnModifier modifier = which;
  BitRange place = where;
  int spelled = !and(spelledBits, !sub(!shl(1, where.width), 1));
  bit forced = always;
}

class GcnForm<GcnFormat layout, int number, list<GcnOperand> fields, list<GcnSetting> options = [],
              string ending = "", bit known = true> {
  GcnFormat format = layout;
  int opcode = number;
  list<GcnOperand> operands = fields;
  list<GcnSetting> settings = options;
  // What follows the mnemonic, to tell the forms apart.
  string suffix = ending;
  // Whether LLVM's assembler has this form.
  bit in_llvm = known;
}

// The name of the def is the mnemonic.
class GcnInstruction<list<GcnForm> all> {
  list<GcnForm> forms = all;
  list<Encoding> encodings = GcnBoth;
  // The encodings for which LLVM's assembler knows it.
  list<Encoding> in_llvm = GcnBoth;
  // Where control goes next: a variant of `Flow` in src/isa/gcn/form.rs.
  string flow = "Next";
  // A scalar register that a vector instruction reads without naming it.
  GcnSpecial implied = ?;
  // What else its operands do not show: a variant of `Implicit` in src/isa/gcn/form.rs.
  string implicit = "Nothing";
  // What it does: a variant of `Semantics` in src/isa/gcn/semantics.rs, and then its fields.
  list<string> semantics = ["Other"];
}

// The semantics of the instructions of a family that differ only in its fields.
class GcnSemantics<list<string> what> {
  list<string> semantics = what;
}
class GcnRefused<string why> : GcnSemantics<["Refused", why]>;
