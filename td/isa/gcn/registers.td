// GCN's registers and constants. An operand names one by a code of nine bits, of which narrower
// fields hold a part.

// Kinds of code, as the bits of a set.
class GcnCodeKind<int position> {
  int mask = !shl(1, position);
}

def GcnKindVector : GcnCodeKind<0>;
def GcnKindScalar : GcnCodeKind<1>;
def GcnKindM0 : GcnCodeKind<2>;
def GcnKindExec : GcnCodeKind<3>;
def GcnKindStatus : GcnCodeKind<4>;
def GcnKindInline : GcnCodeKind<5>;
def GcnKindLiteral : GcnCodeKind<6>;
def GcnKindLdsDirect : GcnCodeKind<7>;

// Numbered registers of 32 bits, with consecutive codes.
class GcnFile<string prefix, int firstCode, int number, string prose>
    : RegisterClass<prefix, number, 32, GcnBoth, prose> {
  int first = firstCode;
}

let per_work_item = true in
def GcnFileVector : GcnFile<"v", 256, 256, "Vector registers (VGPRs).">;
def GcnFileScalar : GcnFile<"s", 0, 104, "Scalar registers (SGPRs).">;
def GcnFileTrap : GcnFile<"ttmp", 112, 12, "Scalar registers of the trap handler.">;

// An operand with a name of its own. With `words` 0 it serves for any width.
class GcnSpecial<string spelling, int number, int size, GcnCodeKind codeKind, string prose,
                 list<Encoding> sets = GcnBoth> {
  string name = spelling;
  int value = number;
  int words = size;
  GcnCodeKind kind = codeKind;
  string doc = prose;
  list<Encoding> encodings = sets;
  // It lies this far below the top of a wave's SGPRs, which code that uses it must leave free.
  int reserves = 0;
}

// A register of 64 bits, and its halves.
multiclass GcnPair<string name, int value, GcnCodeKind kind, string prose, int depth = 0,
                   list<Encoding> sets = GcnBoth> {
  let reserves = depth in {
    def "" : GcnSpecial<name, value, 2, kind, prose, sets>;
    def Lo : GcnSpecial<name # "_lo", value, 1, kind, "The low half of `" # name # "`.", sets>;
    def Hi : GcnSpecial<name # "_hi", !add(value, 1), 1, kind,
                        "The high half of `" # name # "`.", sets>;
  }
  def Class : RegisterClass<name, 1, 64, sets, prose>;
}

defm GcnFlatScratch : GcnPair<"flat_scratch", 104, GcnKindScalar,
    "Where flat instructions find the wave's private memory.", 4, GcnCI>;
defm GcnVcc : GcnPair<"vcc", 106, GcnKindScalar,
    "The result of a vector comparison or carry, with a bit for each work-item.", 2>;
defm GcnTba : GcnPair<"tba", 108, GcnKindScalar, "The address of the trap handler.">;
defm GcnTma : GcnPair<"tma", 110, GcnKindScalar, "The address of the trap handler's data.">;
defm GcnExec : GcnPair<"exec", 126, GcnKindExec, "The work-items that are active, a bit each.">;

def GcnM0 : GcnSpecial<"m0", 124, 1, GcnKindM0,
    "The limit of local memory, an index of registers, or the data of a message.">;
def GcnVccz : GcnSpecial<"src_vccz", 251, 0, GcnKindStatus, "Whether `vcc` is zero.">;
def GcnExecz : GcnSpecial<"src_execz", 252, 0, GcnKindStatus, "Whether `exec` is zero.">;
def GcnScc : GcnSpecial<"src_scc", 253, 0, GcnKindStatus,
    "The result of a scalar comparison or carry.">;
def GcnLdsDirect : GcnSpecial<"src_lds_direct", 254, 1, GcnKindLdsDirect,
    "The word of local memory to which `m0` points.">;

def GcnM0Class : RegisterClass<"m0", 1, 32, GcnBoth, GcnM0.doc>;
def GcnSccClass : RegisterClass<"scc", 1, 1, GcnBoth, GcnScc.doc>;

// The constants that need no word of their own: 0 to `most`, then -1 to `least`, and the floats.
def GcnConstants {
  int zero = 128;
  int most = 64;
  int least = -16;
  int first_float = 240;
  list<string> floats = ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0"];
  // The code that stands for the word after the instruction.
  int literal = 255;
}
