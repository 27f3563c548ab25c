// The instructions of R600, R700, Evergreen and Cayman.
//
// Sources: AMD's instruction set manual of each generation (R600 chapter 8, R700 10, Evergreen 10,
// Cayman 9). The slots, and the instructions marked as Mesa's, follow Mesa 25.0 (r600_isa.c).

defvar TsR600 = [EncodingR600];
defvar TsR700 = [EncodingR700];
defvar TsEvergreen = [EncodingEvergreen];
defvar TsCayman = [EncodingCayman];
defvar TsEarly = TsR600 # TsR700;
defvar TsLate = TsEvergreen # TsCayman;
defvar TsFromR700 = TsR700 # TsLate;
defvar TsToEvergreen = TsEarly # TsEvergreen;
defvar TsAll = TsEarly # TsLate;

// A figure that all four generations share. It becomes a Rust constant of the type `ty`.
class TsConstant<string id, string ty, int figure, string text> {
  string name = id;
  string type = ty;
  int value = figure;
  string doc = text;
}

def TsRegisterCount : TsConstant<"REGISTER_COUNT", "usize", 128,
    "The general-purpose registers that an instruction can name.">;
def TsClauseSlots : TsConstant<"CLAUSE_SLOTS", "usize", 128,
    "The most instructions and pairs of literals in an ALU clause, which is all that `COUNT` can say.">;
def TsStackSubentries : TsConstant<"STACK_SUBENTRIES", "u32", 4,
    "The subentries in a stack entry. Narrow waves have twice as many.">;

// What a generation allows. The records follow the order of the encodings.
class TsLimits<Encoding set> {
  Encoding encoding = set;
  // Whether a group has a fifth slot, for the trans unit.
  bit has_trans = true;
  // The most instructions in a clause of fetches.
  int fetch_clause = 16;
  // A group reads constants through this many ports, each this many channels wide.
  int constant_ports = 2;
  int constant_port_channels = 2;
  // The last registers, which hold nothing from one clause to the next. The driver sets their
  // number; this is Mesa's.
  int clause_temporaries = 4;
  // Subentries that the stack needs besides those pushed. The manuals ask for 2 everywhere; this is
  // the least that they, Mesa or LLVM allow.
  int stack_reserve = 2;
  // Subentries that the direct back end adds to the stack size. This is what Mesa adds on Cayman,
  // which covers the one that it adds on Evergreen.
  int stack_allowance = 2;
  // The errata of ALU_PUSH_BEFORE. On some chips it fails inside more loops than this, and on others
  // when the push lies at the boundary of a stack entry. Mesa emits a separate PUSH in those cases.
  // The direct back end applies both workarounds to every chip from Evergreen on.
  int push_before_max_loops = 1;
  bit push_before_fails_at_boundary = true;
  // Waves no wider than this have eight subentries in a stack entry, and wider ones four.
  int narrow_wave = 32;
  // Whether ALU_ELSE_AFTER also pushes before its clause.
  bit else_after_pushes = true;
  // The channel from which a global compare-and-swap takes its comparand. The manuals give both Z
  // and W; this is Mesa's.
  int comparand_channel = 3;
  // The channels of the address register.
  int address_channels = 1;
  // Whether shifts and angles have a meaning only in their usual range: counts to 31, angles to pi.
  // For greater counts the manuals give 0, and Mesa relies on a mask.
  bit has_narrow_domains = false;
  // The number by which a fetch shader names vertex buffer 0 (Mesa's r600_asm.c).
  int first_vertex_buffer = 0;
  // Whether a gather gives OpenGL's third texel first (Mesa's sfn_instr_tex.cpp).
  bit rotates_gather = true;
  // Whether SIN and COS take radians, and not turns. R700's manual says so too, but Mesa and LLVM
  // both give it turns.
  bit takes_radians = false;
}

// Mesa never emits a separate PUSH before Evergreen.
let push_before_max_loops = 0xffff, push_before_fails_at_boundary = false,
    address_channels = 4, has_narrow_domains = true, first_vertex_buffer = 160 in {
def TsLimitsR600 : TsLimits<EncodingR600> {
  let takes_radians = true;
  let fetch_clause = 8;
  let constant_ports = 4;
  let constant_port_channels = 1;
}
def TsLimitsR700 : TsLimits<EncodingR700>;
}
def TsLimitsEvergreen : TsLimits<EncodingEvergreen> {
  let stack_reserve = 1;
  let else_after_pushes = false;
}
def TsLimitsCayman : TsLimits<EncodingCayman> {
  let has_trans = false;
  let stack_reserve = 0;
  let else_after_pushes = false;
  let comparand_channel = 2;
  let rotates_gather = false;
}

include "isa/terascale/registers.td"
include "isa/terascale/formats.td"
include "isa/terascale/control.td"
include "isa/terascale/alu.td"
include "isa/terascale/memory.td"
include "isa/terascale/state.td"
