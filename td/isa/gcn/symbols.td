// The names that LLVM's syntax gives to the values of some fields.

// `group` is a variant of `Symbols` in src/isa/gcn/form.rs.
class GcnSymbol<string set, int number, string spelling> {
  string group = set;
  int value = number;
  string name = spelling;
}

multiclass GcnSymbols<int first, string prefix, list<string> names, string group = NAME> {
  foreach i = !range(names) in
    def Symbol # i : GcnSymbol<group, !add(first, i), prefix # names[i]>;
}

defm HardwareRegister : GcnSymbols<1, "HW_REG_",
    ["MODE", "STATUS", "TRAPSTS", "HW_ID", "GPR_ALLOC", "LDS_ALLOC", "IB_STS"]>;
defm DataLayout : GcnSymbols<0, "BUF_DATA_FORMAT_",
    ["INVALID", "8", "16", "8_8", "32", "16_16", "10_11_11", "11_11_10", "10_10_10_2", "2_10_10_10",
     "8_8_8_8", "32_32", "16_16_16_16", "32_32_32", "32_32_32_32", "RESERVED_15"]>;
defm NumberKind : GcnSymbols<0, "BUF_NUM_FORMAT_",
    ["UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "SNORM_OGL", "FLOAT"]>;
defm Parameter : GcnSymbols<0, "p", ["10", "20", "0"]>;

foreach i = 0...7 in def : GcnSymbol<"ExportTarget", i, "mrt" # i>;
def : GcnSymbol<"ExportTarget", 8, "mrtz">;
def : GcnSymbol<"ExportTarget", 9, "null">;
foreach i = 0...3 in def : GcnSymbol<"ExportTarget", !add(12, i), "pos" # i>;
foreach i = 0...31 in def : GcnSymbol<"ExportTarget", !add(32, i), "param" # i>;

// A message is its number, an operation from bit 4, and a geometry stream from bit 8.
def : GcnSymbol<"Message", 1, "MSG_INTERRUPT">;
def : GcnSymbol<"Message", 3, "MSG_GS_DONE, GS_OP_NOP">;
foreach message = [2, 3] in
  foreach operation = 1...3 in
    foreach stream = 0...3 in
      def : GcnSymbol<"Message", !or(message, !shl(operation, 4), !shl(stream, 8)),
                      !if(!eq(message, 2), "MSG_GS", "MSG_GS_DONE") # ", GS_OP_" #
                      ["NOP", "CUT", "EMIT", "EMIT_CUT"][operation] # ", " # stream>;
