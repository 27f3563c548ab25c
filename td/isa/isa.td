// The instruction sets: what both families share, and then each family. An `Encoding` of llvm.td
// names one set.

// A run of bits in an instruction. Bit 0 is the lowest of its first 32-bit word, bit 32 the lowest
// of its second, and so on.
class BitRange<int lowest, int bitCount> {
  int first = lowest;
  int width = bitCount;
}

// Registers of one kind, as a kernel can name them. A class of one register has `count` 1.
class RegisterClass<string spelling, int number, int bitsEach, list<Encoding> sets, string prose> {
  string name = spelling;
  int count = number;
  int width = bitsEach;
  list<Encoding> encodings = sets;
  string doc = prose;
  // Whether each work-item has its own; otherwise a wave shares it.
  bit per_work_item = false;
}

include "isa/terascale.td"
include "isa/gcn.td"
