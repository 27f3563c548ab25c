// Written by scripts/regenerate from td/. Do not edit.

use super::features::FeatureSet;
use crate::description::device::processor::{
    AbilityData, Backend, BackendData, ErratumData, LayoutSince, ProcessorData,
};

bitflags::bitflags! {
    /// What LLVM's back end can emit for a processor, whatever the silicon has.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Abilities: u32 {
        /// Loads and stores to global and local memory.
        const MEMORY_OPS = 1 << 0;
        /// Function calls, so recursion and indirect calls too.
        const CALLS = 1 << 1;
        /// Arithmetic on 64-bit floats.
        const FP64 = 1 << 2;
        /// Arithmetic on 16-bit floats, by way of 32-bit floats.
        const FP16 = 1 << 3;
        /// Fused multiply-add of 32-bit floats.
        const FMA_F32 = 1 << 4;
        /// Memory access through generic pointers.
        const FLAT_POINTERS = 1 << 5;
        /// Atomic operations on 64-bit integers.
        const ATOMICS_64 = 1 << 6;
        /// Global atomic operations whose result is used.
        const RETURNING_GLOBAL_ATOMICS = 1 << 7;
        /// Private memory outside the registers, for large arrays and spills.
        const SCRATCH_MEMORY = 1 << 8;
        /// Private arrays whose size is known only at run time.
        const DYNAMIC_ALLOCA = 1 << 9;
    }
}

pub(crate) static ABILITIES: [AbilityData; 10] = [
    AbilityData {
        name: "memory_ops",
        flag_bit: 0,
    },
    AbilityData {
        name: "calls",
        flag_bit: 1,
    },
    AbilityData {
        name: "fp64",
        flag_bit: 2,
    },
    AbilityData {
        name: "fp16",
        flag_bit: 3,
    },
    AbilityData {
        name: "fma_f32",
        flag_bit: 4,
    },
    AbilityData {
        name: "flat_pointers",
        flag_bit: 5,
    },
    AbilityData {
        name: "atomics_64",
        flag_bit: 6,
    },
    AbilityData {
        name: "returning_global_atomics",
        flag_bit: 7,
    },
    AbilityData {
        name: "scratch_memory",
        flag_bit: 8,
    },
    AbilityData {
        name: "dynamic_alloca",
        flag_bit: 9,
    },
];

bitflags::bitflags! {
    /// What a back end gets wrong.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Errata: u128 {
        /// Crashes on lanes of one vector that are chosen at run time.
        const VECTOR_LANES = 1 << 0;
        /// Cannot select a vector that is built from a shorter one.
        const SUBVECTORS = 1 << 1;
        /// Crashes on a vector of ids that is carried round a loop.
        const LOOPED_VECTORS = 1 << 2;
        /// Splits and merges some stores of short vectors of bytes without end.
        const NARROW_VECTORS = 1 << 3;
        /// Gives global atomics a byte address, where the hardware counts 32-bit words.
        const ATOMIC_ADDRESS = 1 << 4;
        /// Puts the comparand of a global compare-and-swap in channel W, where Mesa uses Z.
        const COMPARE_CHANNEL = 1 << 5;
        /// Expands an atomic increment that wraps to a compare-and-swap, and cannot select that.
        const WRAPPING_ATOMICS = 1 << 6;
        /// Cannot select an atomic on private memory.
        const PRIVATE_ATOMICS = 1 << 7;
        /// Cannot select an atomic on region memory.
        const REGION_ATOMICS = 1 << 8;
        /// Cannot select an atomic load or store of less than 32 bits.
        const NARROW_ATOMIC_ACCESSES = 1 << 9;
        /// Crashes on a read of local memory whose result is not used.
        const UNUSED_LOCAL_READS = 1 << 10;
        /// Cannot lower a memmove between an on-chip memory and another.
        const MOVES_ACROSS_SPACES = 1 << 11;
        /// Cannot select llvm.canonicalize.
        const CANONICALIZE = 1 << 12;
        /// Reads a constant table from the wrong memory unless the address plainly names it.
        const CONSTANT_TABLES = 1 << 13;
        /// Aborts on a shader's argument that is not marked inreg.
        const SHADER_ARGUMENTS = 1 << 14;
        /// Aborts on a shader's argument that is not a whole register of four words.
        const NARROW_SHADER_ARGUMENTS = 1 << 15;
        /// Reads a struct argument's first word as its address.
        const INDIRECT_ARGUMENTS = 1 << 16;
        /// Cannot load a kernel's argument that is a half.
        const HALF_ARGUMENTS = 1 << 17;
        /// Aborts on a freeze of a half.
        const FROZEN_HALVES = 1 << 18;
        /// Cannot select a fence.
        const FENCES = 1 << 19;
        /// Turns a trap into a call of abort, and has no calls.
        const TRAPS = 1 << 20;
        /// Crashes on a loop without an exit.
        const ENDLESS_LOOPS = 1 << 21;
        /// Has no addresses for variables in global memory.
        const GLOBAL_VARIABLES = 1 << 22;
        /// Has no addresses for functions.
        const FUNCTION_ADDRESSES = 1 << 23;
        /// Expands frem to a fused multiply-add, which some processors lack.
        const REMAINDERS = 1 << 24;
        /// Cannot select a shift from one word into another, which the processor has no instruction for.
        const FUNNEL_SHIFTS = 1 << 25;
        /// Cannot select a conversion of a half, which the processor has no instruction for.
        const HALF_CONVERSIONS = 1 << 26;
        /// Crashes when one compare-and-select of floats feeds another.
        const MIN_MAX_CHAINS = 1 << 27;
        /// Aborts on an atomic update of less than 32 bits.
        const NARROW_ATOMICS = 1 << 28;
        /// Has no private arrays whose size is known only at run time.
        const VARIABLE_ARRAYS = 1 << 29;
        /// Lays a kernel's own local arrays where Mesa puts its local arguments.
        const LOCAL_ARGUMENTS = 1 << 30;
        /// Puts a constant table of pointers in a writable section, which Mesa does not load.
        const POINTER_TABLES = 1 << 31;
        /// Reads the sizes of a launch from the kernel's own arguments, if asked as libclc 22 asks.
        const LAUNCH_SIZES = 1 << 32;
        /// Unless it optimises, expects the arguments' address in registers that Mesa does not set.
        const UNSUPPLIED_REGISTERS = 1 << 33;
        /// Aligns an argument that points to local memory to 4 bytes, where Mesa aligns it to 8.
        const LOCAL_POINTERS = 1 << 34;
        /// Moves private arrays to local memory by a wrong group size, so that work-items share them.
        const SHARED_ARRAYS = 1 << 35;
        /// Starts .text with a called function, whose code Mesa reads as a kernel's header.
        const FUNCTION_FIRST = 1 << 36;
        /// States no room for recursion, nor for arrays of variable size.
        const FIXED_STACK = 1 << 37;
        /// Allocates far more registers than a kernel with local memory uses.
        const PADDED_REGISTERS = 1 << 38;
        /// Gets floor of a tiny negative double wrong, and drops the sign of a zero from ceil and rint.
        const ROUNDED_DOUBLES = 1 << 39;
        /// Counts 31 leading or trailing zeros in a 64-bit 0, as in clz(0L).
        const WIDE_BIT_COUNTS = 1 << 40;
        /// Makes a > b ? a : b a maximum, which takes the wrong one of two zeros.
        const MIN_MAX_ZEROS = 1 << 41;
        /// Takes 0 - x on floats for -x, and so gives -0 for 0 - 0.
        const ZERO_MINUENDS = 1 << 42;
        /// Writes to both lanes or to neither for v[x & 1], where a whole wave has the same x.
        const SINGLE_BIT_LANES = 1 << 43;
        /// Counts in 32 bits for x ? clz(x) : -1, and so is wrong for a narrower x and aborts on a wider.
        const CHOSEN_BIT_COUNTS = 1 << 44;
        /// Gets some quotients wrong where it can see that the integers have fewer bits than their type.
        const SHORT_DIVISIONS = 1 << 45;
        /// Lets a value from one arm of a branch reach a phi along another path, where three paths meet.
        const HOISTED_PHI_VALUES = 1 << 46;
        /// Gives a work-item that left a loop early a uniform value of the wave's last iteration.
        const TEMPORAL_DIVERGENCE = 1 << 47;
        /// Reaches other registers by an index past a vector's end, even one behind a bounds check.
        const UNCHECKED_INDICES = 1 << 48;
        /// Merges (x + y) + carry into one addition, and so gets the carry out of it wrong.
        const MERGED_CARRIES = 1 << 49;
        /// Cuts some constants of 64 bits that start a loop to their low word.
        const WIDE_LITERALS = 1 << 50;
        /// Reads unaligned data by whole words in long copies, in volatile loads and at -O0.
        const UNALIGNED_LOADS = 1 << 51;
        /// Makes fmin(x - floor(x), 0x1.fffffep-1f) a v_fract, which gives NaN for an infinity.
        const INFINITE_FRACTIONS = 1 << 52;
        /// Lets an internal function overwrite registers that its caller keeps, such as its base pointer.
        const UNSAVED_REGISTERS = 1 << 53;
        /// Drops a phi's value on one edge of a loop that has several entries.
        const IRREDUCIBLE_PHIS = 1 << 54;
        /// Computes on halves as floats, and does not round between one operation and the next.
        const UNROUNDED_HALVES = 1 << 55;
        /// Crashes on some choices of a lane from a vector of integers whose sign bits are flipped.
        const VECTOR_SIGN_MASKS = 1 << 56;
        /// Reuses the register of a live lane after a write to another lane that is never read.
        const DEAD_LANES = 1 << 57;
        /// Cuts a negative offset that two addresses share to its low word.
        const NEGATIVE_OFFSETS = 1 << 58;
        /// Short of scalar registers, reloads part of a wide load from a wrong offset.
        const RELOADED_PARTS = 1 << 59;
        /// Loses the values of lanes that leave the inner of two loops with one header early.
        const SHARED_HEADERS = 1 << 60;
        /// Loses scalar registers that are first spilled inside a loop.
        const LOOP_SPILLS = 1 << 61;
        /// Makes a plain load of an atomic that changes nothing, which then looks like a race.
        const IDEMPOTENT_ATOMICS = 1 << 62;
        /// Loses one of two stores to parts of one word of a private array.
        const NEIGHBOURING_STORES = 1 << 63;
        /// Makes a > b ? a : b a maximum, which takes the wrong one of two zeros.
        const CHOSEN_ZEROS = 1 << 64;
        /// Converts a negative 64-bit integer to the wrong float.
        const NEGATIVE_CONVERSIONS = 1 << 65;
        /// Takes the constant -0 for +0, and so too INT_MIN where a comparison of floats chooses it.
        const SIGN_BITS = 1 << 66;
        /// Gives SIN and COS turns where they take radians, and multiplies their result by pi.
        const SCALED_SINES = 1 << 67;
        /// Crashes on some private arrays that it has turned into vectors.
        const PROMOTED_ARRAYS = 1 << 68;
    }
}

pub(crate) static ERRATA: [ErratumData; 69] = [
    ErratumData {
        name: "vector_lanes",
        doc: "Crashes on lanes of one vector that are chosen at run time.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "Vectors are scalarised.",
    },
    ErratumData {
        name: "subvectors",
        doc: "Cannot select a vector that is built from a shorter one.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "Vectors are scalarised.",
    },
    ErratumData {
        name: "looped_vectors",
        doc: "Crashes on a vector of ids that is carried round a loop.",
        llvm: &[19, 20, 22],
        silent: false,
        workaround: "Vectors are scalarised.",
    },
    ErratumData {
        name: "narrow_vectors",
        doc: "Splits and merges some stores of short vectors of bytes without end.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "Memory is moved in whole words.",
    },
    ErratumData {
        name: "atomic_address",
        doc: "Gives global atomics a byte address, where the hardware counts 32-bit words.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "The address is divided by 4.",
    },
    ErratumData {
        name: "compare_channel",
        doc: "Puts the comparand of a global compare-and-swap in channel W, where Mesa uses Z.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "A `MOV` in the object copies it to Z.",
    },
    ErratumData {
        name: "wrapping_atomics",
        doc: "Expands an atomic increment that wraps to a compare-and-swap, and cannot select that.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "`atomic_inc` and `atomic_dec` become an addition and a subtraction.",
    },
    ErratumData {
        name: "private_atomics",
        doc: "Cannot select an atomic on private memory.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "Refused.",
    },
    ErratumData {
        name: "region_atomics",
        doc: "Cannot select an atomic on region memory.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "Refused.",
    },
    ErratumData {
        name: "narrow_atomic_accesses",
        doc: "Cannot select an atomic load or store of less than 32 bits.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "Refused.",
    },
    ErratumData {
        name: "unused_local_reads",
        doc: "Crashes on a read of local memory whose result is not used.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "The read is dropped, or its result is copied.",
    },
    ErratumData {
        name: "moves_across_spaces",
        doc: "Cannot lower a memmove between an on-chip memory and another.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "It becomes a `memcpy`.",
    },
    ErratumData {
        name: "canonicalize",
        doc: "Cannot select llvm.canonicalize.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "It becomes a multiplication by 1.",
    },
    ErratumData {
        name: "constant_tables",
        doc: "Reads a constant table from the wrong memory unless the address plainly names it.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "Each read names its table. A pointer that may also be an argument is refused.",
    },
    ErratumData {
        name: "shader_arguments",
        doc: "Aborts on a shader's argument that is not marked inreg.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "Arguments are marked `inreg`.",
    },
    ErratumData {
        name: "narrow_shader_arguments",
        doc: "Aborts on a shader's argument that is not a whole register of four words.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "Refused.",
    },
    ErratumData {
        name: "indirect_arguments",
        doc: "Reads a struct argument's first word as its address.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "The struct is passed by value.",
    },
    ErratumData {
        name: "half_arguments",
        doc: "Cannot load a kernel's argument that is a half.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "It is passed as an integer.",
    },
    ErratumData {
        name: "frozen_halves",
        doc: "Aborts on a freeze of a half.",
        llvm: &[19, 20],
        silent: false,
        workaround: "The freeze is dropped.",
    },
    ErratumData {
        name: "fences",
        doc: "Cannot select a fence.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "The function's accesses become volatile.",
    },
    ErratumData {
        name: "traps",
        doc: "Turns a trap into a call of abort, and has no calls.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "Refused.",
    },
    ErratumData {
        name: "endless_loops",
        doc: "Crashes on a loop without an exit.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "An empty loop gets an exit that is never taken. Others are refused.",
    },
    ErratumData {
        name: "global_variables",
        doc: "Has no addresses for variables in global memory.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "Refused.",
    },
    ErratumData {
        name: "function_addresses",
        doc: "Has no addresses for functions.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "Refused.",
    },
    ErratumData {
        name: "remainders",
        doc: "Expands frem to a fused multiply-add, which some processors lack.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "`frem` calls `fmod`, or is refused.",
    },
    ErratumData {
        name: "funnel_shifts",
        doc: "Cannot select a shift from one word into another, which the processor has no instruction for.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "Refused.",
    },
    ErratumData {
        name: "half_conversions",
        doc: "Cannot select a conversion of a half, which the processor has no instruction for.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "Refused.",
    },
    ErratumData {
        name: "min_max_chains",
        doc: "Crashes when one compare-and-select of floats feeds another.",
        llvm: &[19, 21, 22],
        silent: false,
        workaround: "Empty inline assembly separates them.",
    },
    ErratumData {
        name: "narrow_atomics",
        doc: "Aborts on an atomic update of less than 32 bits.",
        llvm: &[19, 20],
        silent: false,
        workaround: "Refused.",
    },
    ErratumData {
        name: "variable_arrays",
        doc: "Has no private arrays whose size is known only at run time.",
        llvm: &[19],
        silent: false,
        workaround: "Refused.",
    },
    ErratumData {
        name: "local_arguments",
        doc: "Lays a kernel's own local arrays where Mesa puts its local arguments.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "The kernel adds the size of its arrays to each such argument.",
    },
    ErratumData {
        name: "pointer_tables",
        doc: "Puts a constant table of pointers in a writable section, which Mesa does not load.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "It goes with the other tables.",
    },
    ErratumData {
        name: "launch_sizes",
        doc: "Reads the sizes of a launch from the kernel's own arguments, if asked as libclc 22 asks.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "Sizes are read from the dispatch packet.",
    },
    ErratumData {
        name: "unsupplied_registers",
        doc: "Unless it optimises, expects the arguments' address in registers that Mesa does not set.",
        llvm: &[20, 21, 22],
        silent: true,
        workaround: "The kernel declines the registers that it does not read.",
    },
    ErratumData {
        name: "local_pointers",
        doc: "Aligns an argument that points to local memory to 4 bytes, where Mesa aligns it to 8.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "It is read from Mesa's offset.",
    },
    ErratumData {
        name: "shared_arrays",
        doc: "Moves private arrays to local memory by a wrong group size, so that work-items share them.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "They stay in registers or scratch memory.",
    },
    ErratumData {
        name: "function_first",
        doc: "Starts .text with a called function, whose code Mesa reads as a kernel's header.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "Functions get a section of their own.",
    },
    ErratumData {
        name: "fixed_stack",
        doc: "States no room for recursion, nor for arrays of variable size.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "The kernel gets [a stack of a stated size](launching.md#stacks).",
    },
    ErratumData {
        name: "padded_registers",
        doc: "Allocates far more registers than a kernel with local memory uses.",
        llvm: &[21, 22],
        silent: false,
        workaround: "The object states those that are used.",
    },
    ErratumData {
        name: "rounded_doubles",
        doc: "Gets floor of a tiny negative double wrong, and drops the sign of a zero from ceil and rint.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "`floor` is made from `trunc`, and the others take their operand's sign.",
    },
    ErratumData {
        name: "wide_bit_counts",
        doc: "Counts 31 leading or trailing zeros in a 64-bit 0, as in clz(0L).",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "Zero is counted apart.",
    },
    ErratumData {
        name: "min_max_zeros",
        doc: "Makes a > b ? a : b a maximum, which takes the wrong one of two zeros.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "One operand of the comparison is hidden.",
    },
    ErratumData {
        name: "zero_minuends",
        doc: "Takes 0 - x on floats for -x, and so gives -0 for 0 - 0.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "The zero is hidden.",
    },
    ErratumData {
        name: "single_bit_lanes",
        doc: "Writes to both lanes or to neither for v[x & 1], where a whole wave has the same x.",
        llvm: &[22],
        silent: true,
        workaround: "The index is hidden.",
    },
    ErratumData {
        name: "chosen_bit_counts",
        doc: "Counts in 32 bits for x ? clz(x) : -1, and so is wrong for a narrower x and aborts on a wider.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "Zero is counted apart.",
    },
    ErratumData {
        name: "short_divisions",
        doc: "Gets some quotients wrong where it can see that the integers have fewer bits than their type.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "One operand's known bits are hidden.",
    },
    ErratumData {
        name: "hoisted_phi_values",
        doc: "Lets a value from one arm of a branch reach a phi along another path, where three paths meet.",
        llvm: &[22],
        silent: true,
        workaround: "An empty block follows each jump to a phi.",
    },
    ErratumData {
        name: "temporal_divergence",
        doc: "Gives a work-item that left a loop early a uniform value of the wave's last iteration.",
        llvm: &[21, 22],
        silent: true,
        workaround: "Uses after the loop get a copy that cannot be folded.",
    },
    ErratumData {
        name: "unchecked_indices",
        doc: "Reaches other registers by an index past a vector's end, even one behind a bounds check.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "The index is clamped.",
    },
    ErratumData {
        name: "merged_carries",
        doc: "Merges (x + y) + carry into one addition, and so gets the carry out of it wrong.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "The carry is computed by a comparison.",
    },
    ErratumData {
        name: "wide_literals",
        doc: "Cuts some constants of 64 bits that start a loop to their low word.",
        llvm: &[22],
        silent: true,
        workaround: "The high word is hidden.",
    },
    ErratumData {
        name: "unaligned_loads",
        doc: "Reads unaligned data by whole words in long copies, in volatile loads and at -O0.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "Each word is loaded alone, and a long copy becomes a loop.",
    },
    ErratumData {
        name: "infinite_fractions",
        doc: "Makes fmin(x - floor(x), 0x1.fffffep-1f) a v_fract, which gives NaN for an infinity.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "The difference is hidden.",
    },
    ErratumData {
        name: "unsaved_registers",
        doc: "Lets an internal function overwrite registers that its caller keeps, such as its base pointer.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "Callees save their registers.",
    },
    ErratumData {
        name: "irreducible_phis",
        doc: "Drops a phi's value on one edge of a loop that has several entries.",
        llvm: &[21, 22],
        silent: true,
        workaround: "Each such edge gets a block.",
    },
    ErratumData {
        name: "unrounded_halves",
        doc: "Computes on halves as floats, and does not round between one operation and the next.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "Each result is hidden, and `fma` is done on doubles.",
    },
    ErratumData {
        name: "vector_sign_masks",
        doc: "Crashes on some choices of a lane from a vector of integers whose sign bits are flipped.",
        llvm: &[22],
        silent: false,
        workaround: "Such arithmetic with a constant is done lane by lane.",
    },
    ErratumData {
        name: "dead_lanes",
        doc: "Reuses the register of a live lane after a write to another lane that is never read.",
        llvm: &[21, 22],
        silent: true,
        workaround: "A vector that is written and leaves its block is built anew.",
    },
    ErratumData {
        name: "negative_offsets",
        doc: "Cuts a negative offset that two addresses share to its low word.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "The high word is hidden.",
    },
    ErratumData {
        name: "reloaded_parts",
        doc: "Short of scalar registers, reloads part of a wide load from a wrong offset.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "A kernel that uses most of them is compiled again, with loads of at most four words.",
    },
    ErratumData {
        name: "shared_headers",
        doc: "Loses the values of lanes that leave the inner of two loops with one header early.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "Each loop gets a header.",
    },
    ErratumData {
        name: "loop_spills",
        doc: "Loses scalar registers that are first spilled inside a loop.",
        llvm: &[20, 21, 22],
        silent: true,
        workaround: "A kernel that uses most of them is compiled again, with no value undefined on entry to a loop.",
    },
    ErratumData {
        name: "idempotent_atomics",
        doc: "Makes a plain load of an atomic that changes nothing, which then looks like a race.",
        llvm: &[19, 20, 21, 22],
        silent: false,
        workaround: "The operand is hidden.",
    },
    ErratumData {
        name: "neighbouring_stores",
        doc: "Loses one of two stores to parts of one word of a private array.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "Such stores become volatile.",
    },
    ErratumData {
        name: "chosen_zeros",
        doc: "Makes a > b ? a : b a maximum, which takes the wrong one of two zeros.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "The choice is made between integers.",
    },
    ErratumData {
        name: "negative_conversions",
        doc: "Converts a negative 64-bit integer to the wrong float.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "The magnitude is converted.",
    },
    ErratumData {
        name: "sign_bits",
        doc: "Takes the constant -0 for +0, and so too INT_MIN where a comparison of floats chooses it.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "The constant is computed.",
    },
    ErratumData {
        name: "scaled_sines",
        doc: "Gives SIN and COS turns where they take radians, and multiplies their result by pi.",
        llvm: &[19, 20, 21, 22],
        silent: true,
        workaround: "A polynomial replaces them.",
    },
    ErratumData {
        name: "promoted_arrays",
        doc: "Crashes on some private arrays that it has turned into vectors.",
        llvm: &[19, 22],
        silent: false,
        workaround: "A kernel's arrays stay arrays.",
    },
];

/// A set of machine instructions, with their bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// The instructions of R600.
    R600,
    /// The instructions of R700.
    R700,
    /// The instructions of Evergreen, and of the Northern Islands chips with five slots.
    Evergreen,
    /// The instructions of the chips with four slots.
    Cayman,
    /// The instructions of GCN 1.
    SouthernIslands,
    /// The instructions of GCN 2.
    SeaIslands,
}

impl Encoding {
    /// Every value.
    pub const ALL: &'static [Self] = &[
        Self::R600,
        Self::R700,
        Self::Evergreen,
        Self::Cayman,
        Self::SouthernIslands,
        Self::SeaIslands,
    ];

    /// The spelling that `Display` prints and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::R600 => "r600",
            Self::R700 => "r700",
            Self::Evergreen => "evergreen",
            Self::Cayman => "cayman",
            Self::SouthernIslands => "southern-islands",
            Self::SeaIslands => "sea-islands",
        }
    }

    /// What it is, in a sentence.
    pub const fn description(self) -> &'static str {
        match self {
            Self::R600 => "The instructions of R600.",
            Self::R700 => "The instructions of R700.",
            Self::Evergreen => {
                "The instructions of Evergreen, and of the Northern Islands chips with five slots."
            }
            Self::Cayman => "The instructions of the chips with four slots.",
            Self::SouthernIslands => "The instructions of GCN 1.",
            Self::SeaIslands => "The instructions of GCN 2.",
        }
    }
}

pub(crate) static BACKENDS: [BackendData; 2] = [
    BackendData {
        triple: "r600--",
        layouts: &[
            LayoutSince {
                since: 19,
                text: "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1",
            },
            LayoutSince {
                since: 22,
                text: "e-m:e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1",
            },
        ],
        features: FeatureSet::FP64,
        intrinsic_prefix: "r600.",
        local_id: "llvm.r600.read.tidig",
        group_id: "llvm.r600.read.tgid",
        barrier: "llvm.r600.group.barrier",
        implicit_arguments: "llvm.r600.implicitarg.ptr",
        implicit_arguments_space: 7,
        dispatch_packet: None,
        local_size: "llvm.r600.read.local.size",
        global_size: "llvm.r600.read.global.size",
        group_count: "llvm.r600.read.ngroups",
        reserved_registers: 3,
        reserved_stack_bytes: 0,
        lowest_register_cap: 0,
        processor_macros: &["__HAS_FMAF__"],
    },
    BackendData {
        triple: "amdgcn-mesa-mesa3d",
        layouts: &[
            LayoutSince {
                since: 19,
                text: "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9",
            },
            LayoutSince {
                since: 21,
                text: "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9",
            },
            LayoutSince {
                since: 22,
                text: "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9",
            },
        ],
        features: FeatureSet::DUMPCODE.union(FeatureSet::FP64),
        intrinsic_prefix: "amdgcn.",
        local_id: "llvm.amdgcn.workitem.id",
        group_id: "llvm.amdgcn.workgroup.id",
        barrier: "llvm.amdgcn.s.barrier",
        implicit_arguments: "llvm.amdgcn.implicitarg.ptr",
        implicit_arguments_space: 4,
        dispatch_packet: Some("llvm.amdgcn.dispatch.ptr"),
        local_size: "llvm.r600.read.local.size",
        global_size: "llvm.r600.read.global.size",
        group_count: "llvm.r600.read.ngroups",
        reserved_registers: 0,
        reserved_stack_bytes: 4,
        lowest_register_cap: 16,
        processor_macros: &[
            "FP_FAST_FMAF",
            "__GFX6__",
            "__GFX7__",
            "__amdgcn_processor__",
            "__amdgcn_target_id__",
            "__gfx600__",
            "__gfx601__",
            "__gfx602__",
            "__gfx700__",
            "__gfx701__",
            "__gfx702__",
            "__gfx703__",
            "__gfx704__",
            "__gfx705__",
        ],
    },
];

pub(crate) static PROCESSORS: [ProcessorData; 27] = [
    ProcessorData {
        name: "r600",
        elf_machine: 0x1,
        backend: Backend(0),
        encoding: Encoding::R600,
        libclc_file: None,
        abilities: Abilities::empty(),
        gfx: 0,
        fast_fma: false,
        errata: Errata::VECTOR_LANES
            .union(Errata::SUBVECTORS)
            .union(Errata::LOOPED_VECTORS)
            .union(Errata::NARROW_VECTORS)
            .union(Errata::ATOMIC_ADDRESS)
            .union(Errata::WRAPPING_ATOMICS)
            .union(Errata::PRIVATE_ATOMICS)
            .union(Errata::REGION_ATOMICS)
            .union(Errata::NARROW_ATOMIC_ACCESSES)
            .union(Errata::UNUSED_LOCAL_READS)
            .union(Errata::MOVES_ACROSS_SPACES)
            .union(Errata::CANONICALIZE)
            .union(Errata::CONSTANT_TABLES)
            .union(Errata::SHADER_ARGUMENTS)
            .union(Errata::NARROW_SHADER_ARGUMENTS)
            .union(Errata::INDIRECT_ARGUMENTS)
            .union(Errata::HALF_ARGUMENTS)
            .union(Errata::FROZEN_HALVES)
            .union(Errata::FENCES)
            .union(Errata::TRAPS)
            .union(Errata::ENDLESS_LOOPS)
            .union(Errata::GLOBAL_VARIABLES)
            .union(Errata::FUNCTION_ADDRESSES)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::NEIGHBOURING_STORES)
            .union(Errata::CHOSEN_ZEROS)
            .union(Errata::PROMOTED_ARRAYS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::NEGATIVE_CONVERSIONS)
            .union(Errata::SIGN_BITS)
            .union(Errata::REMAINDERS)
            .union(Errata::FUNNEL_SHIFTS)
            .union(Errata::HALF_CONVERSIONS)
            .union(Errata::SCALED_SINES),
    },
    ProcessorData {
        name: "r630",
        elf_machine: 0x2,
        backend: Backend(0),
        encoding: Encoding::R600,
        libclc_file: None,
        abilities: Abilities::empty(),
        gfx: 0,
        fast_fma: false,
        errata: Errata::VECTOR_LANES
            .union(Errata::SUBVECTORS)
            .union(Errata::LOOPED_VECTORS)
            .union(Errata::NARROW_VECTORS)
            .union(Errata::ATOMIC_ADDRESS)
            .union(Errata::WRAPPING_ATOMICS)
            .union(Errata::PRIVATE_ATOMICS)
            .union(Errata::REGION_ATOMICS)
            .union(Errata::NARROW_ATOMIC_ACCESSES)
            .union(Errata::UNUSED_LOCAL_READS)
            .union(Errata::MOVES_ACROSS_SPACES)
            .union(Errata::CANONICALIZE)
            .union(Errata::CONSTANT_TABLES)
            .union(Errata::SHADER_ARGUMENTS)
            .union(Errata::NARROW_SHADER_ARGUMENTS)
            .union(Errata::INDIRECT_ARGUMENTS)
            .union(Errata::HALF_ARGUMENTS)
            .union(Errata::FROZEN_HALVES)
            .union(Errata::FENCES)
            .union(Errata::TRAPS)
            .union(Errata::ENDLESS_LOOPS)
            .union(Errata::GLOBAL_VARIABLES)
            .union(Errata::FUNCTION_ADDRESSES)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::NEIGHBOURING_STORES)
            .union(Errata::CHOSEN_ZEROS)
            .union(Errata::PROMOTED_ARRAYS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::NEGATIVE_CONVERSIONS)
            .union(Errata::SIGN_BITS)
            .union(Errata::REMAINDERS)
            .union(Errata::FUNNEL_SHIFTS)
            .union(Errata::HALF_CONVERSIONS)
            .union(Errata::SCALED_SINES),
    },
    ProcessorData {
        name: "rs880",
        elf_machine: 0x3,
        backend: Backend(0),
        encoding: Encoding::R600,
        libclc_file: None,
        abilities: Abilities::empty(),
        gfx: 0,
        fast_fma: false,
        errata: Errata::VECTOR_LANES
            .union(Errata::SUBVECTORS)
            .union(Errata::LOOPED_VECTORS)
            .union(Errata::NARROW_VECTORS)
            .union(Errata::ATOMIC_ADDRESS)
            .union(Errata::WRAPPING_ATOMICS)
            .union(Errata::PRIVATE_ATOMICS)
            .union(Errata::REGION_ATOMICS)
            .union(Errata::NARROW_ATOMIC_ACCESSES)
            .union(Errata::UNUSED_LOCAL_READS)
            .union(Errata::MOVES_ACROSS_SPACES)
            .union(Errata::CANONICALIZE)
            .union(Errata::CONSTANT_TABLES)
            .union(Errata::SHADER_ARGUMENTS)
            .union(Errata::NARROW_SHADER_ARGUMENTS)
            .union(Errata::INDIRECT_ARGUMENTS)
            .union(Errata::HALF_ARGUMENTS)
            .union(Errata::FROZEN_HALVES)
            .union(Errata::FENCES)
            .union(Errata::TRAPS)
            .union(Errata::ENDLESS_LOOPS)
            .union(Errata::GLOBAL_VARIABLES)
            .union(Errata::FUNCTION_ADDRESSES)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::NEIGHBOURING_STORES)
            .union(Errata::CHOSEN_ZEROS)
            .union(Errata::PROMOTED_ARRAYS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::NEGATIVE_CONVERSIONS)
            .union(Errata::SIGN_BITS)
            .union(Errata::REMAINDERS)
            .union(Errata::FUNNEL_SHIFTS)
            .union(Errata::HALF_CONVERSIONS)
            .union(Errata::SCALED_SINES),
    },
    ProcessorData {
        name: "rv670",
        elf_machine: 0x4,
        backend: Backend(0),
        encoding: Encoding::R600,
        libclc_file: None,
        abilities: Abilities::empty(),
        gfx: 0,
        fast_fma: false,
        errata: Errata::VECTOR_LANES
            .union(Errata::SUBVECTORS)
            .union(Errata::LOOPED_VECTORS)
            .union(Errata::NARROW_VECTORS)
            .union(Errata::ATOMIC_ADDRESS)
            .union(Errata::WRAPPING_ATOMICS)
            .union(Errata::PRIVATE_ATOMICS)
            .union(Errata::REGION_ATOMICS)
            .union(Errata::NARROW_ATOMIC_ACCESSES)
            .union(Errata::UNUSED_LOCAL_READS)
            .union(Errata::MOVES_ACROSS_SPACES)
            .union(Errata::CANONICALIZE)
            .union(Errata::CONSTANT_TABLES)
            .union(Errata::SHADER_ARGUMENTS)
            .union(Errata::NARROW_SHADER_ARGUMENTS)
            .union(Errata::INDIRECT_ARGUMENTS)
            .union(Errata::HALF_ARGUMENTS)
            .union(Errata::FROZEN_HALVES)
            .union(Errata::FENCES)
            .union(Errata::TRAPS)
            .union(Errata::ENDLESS_LOOPS)
            .union(Errata::GLOBAL_VARIABLES)
            .union(Errata::FUNCTION_ADDRESSES)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::NEIGHBOURING_STORES)
            .union(Errata::CHOSEN_ZEROS)
            .union(Errata::PROMOTED_ARRAYS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::NEGATIVE_CONVERSIONS)
            .union(Errata::SIGN_BITS)
            .union(Errata::REMAINDERS)
            .union(Errata::FUNNEL_SHIFTS)
            .union(Errata::HALF_CONVERSIONS)
            .union(Errata::SCALED_SINES),
    },
    ProcessorData {
        name: "rv710",
        elf_machine: 0x5,
        backend: Backend(0),
        encoding: Encoding::R700,
        libclc_file: None,
        abilities: Abilities::empty(),
        gfx: 0,
        fast_fma: false,
        errata: Errata::VECTOR_LANES
            .union(Errata::SUBVECTORS)
            .union(Errata::LOOPED_VECTORS)
            .union(Errata::NARROW_VECTORS)
            .union(Errata::ATOMIC_ADDRESS)
            .union(Errata::WRAPPING_ATOMICS)
            .union(Errata::PRIVATE_ATOMICS)
            .union(Errata::REGION_ATOMICS)
            .union(Errata::NARROW_ATOMIC_ACCESSES)
            .union(Errata::UNUSED_LOCAL_READS)
            .union(Errata::MOVES_ACROSS_SPACES)
            .union(Errata::CANONICALIZE)
            .union(Errata::CONSTANT_TABLES)
            .union(Errata::SHADER_ARGUMENTS)
            .union(Errata::NARROW_SHADER_ARGUMENTS)
            .union(Errata::INDIRECT_ARGUMENTS)
            .union(Errata::HALF_ARGUMENTS)
            .union(Errata::FROZEN_HALVES)
            .union(Errata::FENCES)
            .union(Errata::TRAPS)
            .union(Errata::ENDLESS_LOOPS)
            .union(Errata::GLOBAL_VARIABLES)
            .union(Errata::FUNCTION_ADDRESSES)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::NEIGHBOURING_STORES)
            .union(Errata::CHOSEN_ZEROS)
            .union(Errata::PROMOTED_ARRAYS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::NEGATIVE_CONVERSIONS)
            .union(Errata::SIGN_BITS)
            .union(Errata::REMAINDERS)
            .union(Errata::FUNNEL_SHIFTS)
            .union(Errata::HALF_CONVERSIONS),
    },
    ProcessorData {
        name: "rv730",
        elf_machine: 0x6,
        backend: Backend(0),
        encoding: Encoding::R700,
        libclc_file: None,
        abilities: Abilities::empty(),
        gfx: 0,
        fast_fma: false,
        errata: Errata::VECTOR_LANES
            .union(Errata::SUBVECTORS)
            .union(Errata::LOOPED_VECTORS)
            .union(Errata::NARROW_VECTORS)
            .union(Errata::ATOMIC_ADDRESS)
            .union(Errata::WRAPPING_ATOMICS)
            .union(Errata::PRIVATE_ATOMICS)
            .union(Errata::REGION_ATOMICS)
            .union(Errata::NARROW_ATOMIC_ACCESSES)
            .union(Errata::UNUSED_LOCAL_READS)
            .union(Errata::MOVES_ACROSS_SPACES)
            .union(Errata::CANONICALIZE)
            .union(Errata::CONSTANT_TABLES)
            .union(Errata::SHADER_ARGUMENTS)
            .union(Errata::NARROW_SHADER_ARGUMENTS)
            .union(Errata::INDIRECT_ARGUMENTS)
            .union(Errata::HALF_ARGUMENTS)
            .union(Errata::FROZEN_HALVES)
            .union(Errata::FENCES)
            .union(Errata::TRAPS)
            .union(Errata::ENDLESS_LOOPS)
            .union(Errata::GLOBAL_VARIABLES)
            .union(Errata::FUNCTION_ADDRESSES)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::NEIGHBOURING_STORES)
            .union(Errata::CHOSEN_ZEROS)
            .union(Errata::PROMOTED_ARRAYS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::NEGATIVE_CONVERSIONS)
            .union(Errata::SIGN_BITS)
            .union(Errata::REMAINDERS)
            .union(Errata::FUNNEL_SHIFTS)
            .union(Errata::HALF_CONVERSIONS),
    },
    ProcessorData {
        name: "rv770",
        elf_machine: 0x7,
        backend: Backend(0),
        encoding: Encoding::R700,
        libclc_file: None,
        abilities: Abilities::empty(),
        gfx: 0,
        fast_fma: false,
        errata: Errata::VECTOR_LANES
            .union(Errata::SUBVECTORS)
            .union(Errata::LOOPED_VECTORS)
            .union(Errata::NARROW_VECTORS)
            .union(Errata::ATOMIC_ADDRESS)
            .union(Errata::WRAPPING_ATOMICS)
            .union(Errata::PRIVATE_ATOMICS)
            .union(Errata::REGION_ATOMICS)
            .union(Errata::NARROW_ATOMIC_ACCESSES)
            .union(Errata::UNUSED_LOCAL_READS)
            .union(Errata::MOVES_ACROSS_SPACES)
            .union(Errata::CANONICALIZE)
            .union(Errata::CONSTANT_TABLES)
            .union(Errata::SHADER_ARGUMENTS)
            .union(Errata::NARROW_SHADER_ARGUMENTS)
            .union(Errata::INDIRECT_ARGUMENTS)
            .union(Errata::HALF_ARGUMENTS)
            .union(Errata::FROZEN_HALVES)
            .union(Errata::FENCES)
            .union(Errata::TRAPS)
            .union(Errata::ENDLESS_LOOPS)
            .union(Errata::GLOBAL_VARIABLES)
            .union(Errata::FUNCTION_ADDRESSES)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::NEIGHBOURING_STORES)
            .union(Errata::CHOSEN_ZEROS)
            .union(Errata::PROMOTED_ARRAYS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::NEGATIVE_CONVERSIONS)
            .union(Errata::SIGN_BITS)
            .union(Errata::REMAINDERS)
            .union(Errata::FUNNEL_SHIFTS)
            .union(Errata::HALF_CONVERSIONS),
    },
    ProcessorData {
        name: "cedar",
        elf_machine: 0x8,
        backend: Backend(0),
        encoding: Encoding::Evergreen,
        libclc_file: Some("cedar-r600--.bc"),
        abilities: Abilities::MEMORY_OPS,
        gfx: 0,
        fast_fma: false,
        errata: Errata::VECTOR_LANES
            .union(Errata::SUBVECTORS)
            .union(Errata::LOOPED_VECTORS)
            .union(Errata::NARROW_VECTORS)
            .union(Errata::ATOMIC_ADDRESS)
            .union(Errata::WRAPPING_ATOMICS)
            .union(Errata::PRIVATE_ATOMICS)
            .union(Errata::REGION_ATOMICS)
            .union(Errata::NARROW_ATOMIC_ACCESSES)
            .union(Errata::UNUSED_LOCAL_READS)
            .union(Errata::MOVES_ACROSS_SPACES)
            .union(Errata::CANONICALIZE)
            .union(Errata::CONSTANT_TABLES)
            .union(Errata::SHADER_ARGUMENTS)
            .union(Errata::NARROW_SHADER_ARGUMENTS)
            .union(Errata::INDIRECT_ARGUMENTS)
            .union(Errata::HALF_ARGUMENTS)
            .union(Errata::FROZEN_HALVES)
            .union(Errata::FENCES)
            .union(Errata::TRAPS)
            .union(Errata::ENDLESS_LOOPS)
            .union(Errata::GLOBAL_VARIABLES)
            .union(Errata::FUNCTION_ADDRESSES)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::NEIGHBOURING_STORES)
            .union(Errata::CHOSEN_ZEROS)
            .union(Errata::PROMOTED_ARRAYS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::NEGATIVE_CONVERSIONS)
            .union(Errata::SIGN_BITS)
            .union(Errata::REMAINDERS),
    },
    ProcessorData {
        name: "cypress",
        elf_machine: 0x9,
        backend: Backend(0),
        encoding: Encoding::Evergreen,
        libclc_file: Some("cypress-r600--.bc"),
        abilities: Abilities::MEMORY_OPS.union(Abilities::FMA_F32),
        gfx: 0,
        fast_fma: false,
        errata: Errata::VECTOR_LANES
            .union(Errata::SUBVECTORS)
            .union(Errata::LOOPED_VECTORS)
            .union(Errata::NARROW_VECTORS)
            .union(Errata::ATOMIC_ADDRESS)
            .union(Errata::WRAPPING_ATOMICS)
            .union(Errata::PRIVATE_ATOMICS)
            .union(Errata::REGION_ATOMICS)
            .union(Errata::NARROW_ATOMIC_ACCESSES)
            .union(Errata::UNUSED_LOCAL_READS)
            .union(Errata::MOVES_ACROSS_SPACES)
            .union(Errata::CANONICALIZE)
            .union(Errata::CONSTANT_TABLES)
            .union(Errata::SHADER_ARGUMENTS)
            .union(Errata::NARROW_SHADER_ARGUMENTS)
            .union(Errata::INDIRECT_ARGUMENTS)
            .union(Errata::HALF_ARGUMENTS)
            .union(Errata::FROZEN_HALVES)
            .union(Errata::FENCES)
            .union(Errata::TRAPS)
            .union(Errata::ENDLESS_LOOPS)
            .union(Errata::GLOBAL_VARIABLES)
            .union(Errata::FUNCTION_ADDRESSES)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::NEIGHBOURING_STORES)
            .union(Errata::CHOSEN_ZEROS)
            .union(Errata::PROMOTED_ARRAYS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::NEGATIVE_CONVERSIONS)
            .union(Errata::SIGN_BITS),
    },
    ProcessorData {
        name: "juniper",
        elf_machine: 0xa,
        backend: Backend(0),
        encoding: Encoding::Evergreen,
        libclc_file: Some("cedar-r600--.bc"),
        abilities: Abilities::MEMORY_OPS,
        gfx: 0,
        fast_fma: false,
        errata: Errata::VECTOR_LANES
            .union(Errata::SUBVECTORS)
            .union(Errata::LOOPED_VECTORS)
            .union(Errata::NARROW_VECTORS)
            .union(Errata::ATOMIC_ADDRESS)
            .union(Errata::WRAPPING_ATOMICS)
            .union(Errata::PRIVATE_ATOMICS)
            .union(Errata::REGION_ATOMICS)
            .union(Errata::NARROW_ATOMIC_ACCESSES)
            .union(Errata::UNUSED_LOCAL_READS)
            .union(Errata::MOVES_ACROSS_SPACES)
            .union(Errata::CANONICALIZE)
            .union(Errata::CONSTANT_TABLES)
            .union(Errata::SHADER_ARGUMENTS)
            .union(Errata::NARROW_SHADER_ARGUMENTS)
            .union(Errata::INDIRECT_ARGUMENTS)
            .union(Errata::HALF_ARGUMENTS)
            .union(Errata::FROZEN_HALVES)
            .union(Errata::FENCES)
            .union(Errata::TRAPS)
            .union(Errata::ENDLESS_LOOPS)
            .union(Errata::GLOBAL_VARIABLES)
            .union(Errata::FUNCTION_ADDRESSES)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::NEIGHBOURING_STORES)
            .union(Errata::CHOSEN_ZEROS)
            .union(Errata::PROMOTED_ARRAYS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::NEGATIVE_CONVERSIONS)
            .union(Errata::SIGN_BITS)
            .union(Errata::REMAINDERS),
    },
    ProcessorData {
        name: "redwood",
        elf_machine: 0xb,
        backend: Backend(0),
        encoding: Encoding::Evergreen,
        libclc_file: Some("cedar-r600--.bc"),
        abilities: Abilities::MEMORY_OPS,
        gfx: 0,
        fast_fma: false,
        errata: Errata::VECTOR_LANES
            .union(Errata::SUBVECTORS)
            .union(Errata::LOOPED_VECTORS)
            .union(Errata::NARROW_VECTORS)
            .union(Errata::ATOMIC_ADDRESS)
            .union(Errata::WRAPPING_ATOMICS)
            .union(Errata::PRIVATE_ATOMICS)
            .union(Errata::REGION_ATOMICS)
            .union(Errata::NARROW_ATOMIC_ACCESSES)
            .union(Errata::UNUSED_LOCAL_READS)
            .union(Errata::MOVES_ACROSS_SPACES)
            .union(Errata::CANONICALIZE)
            .union(Errata::CONSTANT_TABLES)
            .union(Errata::SHADER_ARGUMENTS)
            .union(Errata::NARROW_SHADER_ARGUMENTS)
            .union(Errata::INDIRECT_ARGUMENTS)
            .union(Errata::HALF_ARGUMENTS)
            .union(Errata::FROZEN_HALVES)
            .union(Errata::FENCES)
            .union(Errata::TRAPS)
            .union(Errata::ENDLESS_LOOPS)
            .union(Errata::GLOBAL_VARIABLES)
            .union(Errata::FUNCTION_ADDRESSES)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::NEIGHBOURING_STORES)
            .union(Errata::CHOSEN_ZEROS)
            .union(Errata::PROMOTED_ARRAYS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::NEGATIVE_CONVERSIONS)
            .union(Errata::SIGN_BITS)
            .union(Errata::REMAINDERS),
    },
    ProcessorData {
        name: "sumo",
        elf_machine: 0xc,
        backend: Backend(0),
        encoding: Encoding::Evergreen,
        libclc_file: Some("cedar-r600--.bc"),
        abilities: Abilities::MEMORY_OPS,
        gfx: 0,
        fast_fma: false,
        errata: Errata::VECTOR_LANES
            .union(Errata::SUBVECTORS)
            .union(Errata::LOOPED_VECTORS)
            .union(Errata::NARROW_VECTORS)
            .union(Errata::ATOMIC_ADDRESS)
            .union(Errata::WRAPPING_ATOMICS)
            .union(Errata::PRIVATE_ATOMICS)
            .union(Errata::REGION_ATOMICS)
            .union(Errata::NARROW_ATOMIC_ACCESSES)
            .union(Errata::UNUSED_LOCAL_READS)
            .union(Errata::MOVES_ACROSS_SPACES)
            .union(Errata::CANONICALIZE)
            .union(Errata::CONSTANT_TABLES)
            .union(Errata::SHADER_ARGUMENTS)
            .union(Errata::NARROW_SHADER_ARGUMENTS)
            .union(Errata::INDIRECT_ARGUMENTS)
            .union(Errata::HALF_ARGUMENTS)
            .union(Errata::FROZEN_HALVES)
            .union(Errata::FENCES)
            .union(Errata::TRAPS)
            .union(Errata::ENDLESS_LOOPS)
            .union(Errata::GLOBAL_VARIABLES)
            .union(Errata::FUNCTION_ADDRESSES)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::NEIGHBOURING_STORES)
            .union(Errata::CHOSEN_ZEROS)
            .union(Errata::PROMOTED_ARRAYS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::NEGATIVE_CONVERSIONS)
            .union(Errata::SIGN_BITS)
            .union(Errata::REMAINDERS),
    },
    ProcessorData {
        name: "barts",
        elf_machine: 0xd,
        backend: Backend(0),
        encoding: Encoding::Evergreen,
        libclc_file: Some("barts-r600--.bc"),
        abilities: Abilities::MEMORY_OPS,
        gfx: 0,
        fast_fma: false,
        errata: Errata::VECTOR_LANES
            .union(Errata::SUBVECTORS)
            .union(Errata::LOOPED_VECTORS)
            .union(Errata::NARROW_VECTORS)
            .union(Errata::ATOMIC_ADDRESS)
            .union(Errata::WRAPPING_ATOMICS)
            .union(Errata::PRIVATE_ATOMICS)
            .union(Errata::REGION_ATOMICS)
            .union(Errata::NARROW_ATOMIC_ACCESSES)
            .union(Errata::UNUSED_LOCAL_READS)
            .union(Errata::MOVES_ACROSS_SPACES)
            .union(Errata::CANONICALIZE)
            .union(Errata::CONSTANT_TABLES)
            .union(Errata::SHADER_ARGUMENTS)
            .union(Errata::NARROW_SHADER_ARGUMENTS)
            .union(Errata::INDIRECT_ARGUMENTS)
            .union(Errata::HALF_ARGUMENTS)
            .union(Errata::FROZEN_HALVES)
            .union(Errata::FENCES)
            .union(Errata::TRAPS)
            .union(Errata::ENDLESS_LOOPS)
            .union(Errata::GLOBAL_VARIABLES)
            .union(Errata::FUNCTION_ADDRESSES)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::NEIGHBOURING_STORES)
            .union(Errata::CHOSEN_ZEROS)
            .union(Errata::PROMOTED_ARRAYS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::NEGATIVE_CONVERSIONS)
            .union(Errata::SIGN_BITS)
            .union(Errata::REMAINDERS),
    },
    ProcessorData {
        name: "caicos",
        elf_machine: 0xe,
        backend: Backend(0),
        encoding: Encoding::Evergreen,
        libclc_file: Some("barts-r600--.bc"),
        abilities: Abilities::MEMORY_OPS,
        gfx: 0,
        fast_fma: false,
        errata: Errata::VECTOR_LANES
            .union(Errata::SUBVECTORS)
            .union(Errata::LOOPED_VECTORS)
            .union(Errata::NARROW_VECTORS)
            .union(Errata::ATOMIC_ADDRESS)
            .union(Errata::WRAPPING_ATOMICS)
            .union(Errata::PRIVATE_ATOMICS)
            .union(Errata::REGION_ATOMICS)
            .union(Errata::NARROW_ATOMIC_ACCESSES)
            .union(Errata::UNUSED_LOCAL_READS)
            .union(Errata::MOVES_ACROSS_SPACES)
            .union(Errata::CANONICALIZE)
            .union(Errata::CONSTANT_TABLES)
            .union(Errata::SHADER_ARGUMENTS)
            .union(Errata::NARROW_SHADER_ARGUMENTS)
            .union(Errata::INDIRECT_ARGUMENTS)
            .union(Errata::HALF_ARGUMENTS)
            .union(Errata::FROZEN_HALVES)
            .union(Errata::FENCES)
            .union(Errata::TRAPS)
            .union(Errata::ENDLESS_LOOPS)
            .union(Errata::GLOBAL_VARIABLES)
            .union(Errata::FUNCTION_ADDRESSES)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::NEIGHBOURING_STORES)
            .union(Errata::CHOSEN_ZEROS)
            .union(Errata::PROMOTED_ARRAYS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::NEGATIVE_CONVERSIONS)
            .union(Errata::SIGN_BITS)
            .union(Errata::REMAINDERS),
    },
    ProcessorData {
        name: "cayman",
        elf_machine: 0xf,
        backend: Backend(0),
        encoding: Encoding::Cayman,
        libclc_file: Some("cayman-r600--.bc"),
        abilities: Abilities::MEMORY_OPS.union(Abilities::FMA_F32),
        gfx: 0,
        fast_fma: false,
        errata: Errata::VECTOR_LANES
            .union(Errata::SUBVECTORS)
            .union(Errata::LOOPED_VECTORS)
            .union(Errata::NARROW_VECTORS)
            .union(Errata::ATOMIC_ADDRESS)
            .union(Errata::WRAPPING_ATOMICS)
            .union(Errata::PRIVATE_ATOMICS)
            .union(Errata::REGION_ATOMICS)
            .union(Errata::NARROW_ATOMIC_ACCESSES)
            .union(Errata::UNUSED_LOCAL_READS)
            .union(Errata::MOVES_ACROSS_SPACES)
            .union(Errata::CANONICALIZE)
            .union(Errata::CONSTANT_TABLES)
            .union(Errata::SHADER_ARGUMENTS)
            .union(Errata::NARROW_SHADER_ARGUMENTS)
            .union(Errata::INDIRECT_ARGUMENTS)
            .union(Errata::HALF_ARGUMENTS)
            .union(Errata::FROZEN_HALVES)
            .union(Errata::FENCES)
            .union(Errata::TRAPS)
            .union(Errata::ENDLESS_LOOPS)
            .union(Errata::GLOBAL_VARIABLES)
            .union(Errata::FUNCTION_ADDRESSES)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::NEIGHBOURING_STORES)
            .union(Errata::CHOSEN_ZEROS)
            .union(Errata::PROMOTED_ARRAYS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::NEGATIVE_CONVERSIONS)
            .union(Errata::SIGN_BITS)
            .union(Errata::COMPARE_CHANNEL),
    },
    ProcessorData {
        name: "turks",
        elf_machine: 0x10,
        backend: Backend(0),
        encoding: Encoding::Evergreen,
        libclc_file: Some("barts-r600--.bc"),
        abilities: Abilities::MEMORY_OPS,
        gfx: 0,
        fast_fma: false,
        errata: Errata::VECTOR_LANES
            .union(Errata::SUBVECTORS)
            .union(Errata::LOOPED_VECTORS)
            .union(Errata::NARROW_VECTORS)
            .union(Errata::ATOMIC_ADDRESS)
            .union(Errata::WRAPPING_ATOMICS)
            .union(Errata::PRIVATE_ATOMICS)
            .union(Errata::REGION_ATOMICS)
            .union(Errata::NARROW_ATOMIC_ACCESSES)
            .union(Errata::UNUSED_LOCAL_READS)
            .union(Errata::MOVES_ACROSS_SPACES)
            .union(Errata::CANONICALIZE)
            .union(Errata::CONSTANT_TABLES)
            .union(Errata::SHADER_ARGUMENTS)
            .union(Errata::NARROW_SHADER_ARGUMENTS)
            .union(Errata::INDIRECT_ARGUMENTS)
            .union(Errata::HALF_ARGUMENTS)
            .union(Errata::FROZEN_HALVES)
            .union(Errata::FENCES)
            .union(Errata::TRAPS)
            .union(Errata::ENDLESS_LOOPS)
            .union(Errata::GLOBAL_VARIABLES)
            .union(Errata::FUNCTION_ADDRESSES)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::NEIGHBOURING_STORES)
            .union(Errata::CHOSEN_ZEROS)
            .union(Errata::PROMOTED_ARRAYS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::NEGATIVE_CONVERSIONS)
            .union(Errata::SIGN_BITS)
            .union(Errata::REMAINDERS),
    },
    ProcessorData {
        name: "tahiti",
        elf_machine: 0x20,
        backend: Backend(1),
        encoding: Encoding::SouthernIslands,
        libclc_file: Some("tahiti-amdgcn-mesa-mesa3d.bc"),
        abilities: Abilities::MEMORY_OPS
            .union(Abilities::CALLS)
            .union(Abilities::FP64)
            .union(Abilities::FP16)
            .union(Abilities::FMA_F32)
            .union(Abilities::ATOMICS_64)
            .union(Abilities::RETURNING_GLOBAL_ATOMICS)
            .union(Abilities::SCRATCH_MEMORY)
            .union(Abilities::DYNAMIC_ALLOCA),
        gfx: 600,
        fast_fma: true,
        errata: Errata::MIN_MAX_CHAINS
            .union(Errata::NARROW_ATOMICS)
            .union(Errata::VARIABLE_ARRAYS)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::LAUNCH_SIZES)
            .union(Errata::UNSUPPLIED_REGISTERS)
            .union(Errata::LOCAL_POINTERS)
            .union(Errata::SHARED_ARRAYS)
            .union(Errata::FUNCTION_FIRST)
            .union(Errata::FIXED_STACK)
            .union(Errata::PADDED_REGISTERS)
            .union(Errata::WIDE_BIT_COUNTS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::MIN_MAX_ZEROS)
            .union(Errata::ZERO_MINUENDS)
            .union(Errata::SINGLE_BIT_LANES)
            .union(Errata::HOISTED_PHI_VALUES)
            .union(Errata::TEMPORAL_DIVERGENCE)
            .union(Errata::UNCHECKED_INDICES)
            .union(Errata::MERGED_CARRIES)
            .union(Errata::WIDE_LITERALS)
            .union(Errata::UNALIGNED_LOADS)
            .union(Errata::UNSAVED_REGISTERS)
            .union(Errata::IRREDUCIBLE_PHIS)
            .union(Errata::UNROUNDED_HALVES)
            .union(Errata::IDEMPOTENT_ATOMICS)
            .union(Errata::VECTOR_SIGN_MASKS)
            .union(Errata::DEAD_LANES)
            .union(Errata::NEGATIVE_OFFSETS)
            .union(Errata::RELOADED_PARTS)
            .union(Errata::LOOP_SPILLS)
            .union(Errata::SHARED_HEADERS)
            .union(Errata::ROUNDED_DOUBLES),
    },
    ProcessorData {
        name: "pitcairn",
        elf_machine: 0x21,
        backend: Backend(1),
        encoding: Encoding::SouthernIslands,
        libclc_file: Some("tahiti-amdgcn-mesa-mesa3d.bc"),
        abilities: Abilities::MEMORY_OPS
            .union(Abilities::CALLS)
            .union(Abilities::FP64)
            .union(Abilities::FP16)
            .union(Abilities::FMA_F32)
            .union(Abilities::ATOMICS_64)
            .union(Abilities::RETURNING_GLOBAL_ATOMICS)
            .union(Abilities::SCRATCH_MEMORY)
            .union(Abilities::DYNAMIC_ALLOCA),
        gfx: 601,
        fast_fma: false,
        errata: Errata::MIN_MAX_CHAINS
            .union(Errata::NARROW_ATOMICS)
            .union(Errata::VARIABLE_ARRAYS)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::LAUNCH_SIZES)
            .union(Errata::UNSUPPLIED_REGISTERS)
            .union(Errata::LOCAL_POINTERS)
            .union(Errata::SHARED_ARRAYS)
            .union(Errata::FUNCTION_FIRST)
            .union(Errata::FIXED_STACK)
            .union(Errata::PADDED_REGISTERS)
            .union(Errata::WIDE_BIT_COUNTS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::MIN_MAX_ZEROS)
            .union(Errata::ZERO_MINUENDS)
            .union(Errata::SINGLE_BIT_LANES)
            .union(Errata::HOISTED_PHI_VALUES)
            .union(Errata::TEMPORAL_DIVERGENCE)
            .union(Errata::UNCHECKED_INDICES)
            .union(Errata::MERGED_CARRIES)
            .union(Errata::WIDE_LITERALS)
            .union(Errata::UNALIGNED_LOADS)
            .union(Errata::UNSAVED_REGISTERS)
            .union(Errata::IRREDUCIBLE_PHIS)
            .union(Errata::UNROUNDED_HALVES)
            .union(Errata::IDEMPOTENT_ATOMICS)
            .union(Errata::VECTOR_SIGN_MASKS)
            .union(Errata::DEAD_LANES)
            .union(Errata::NEGATIVE_OFFSETS)
            .union(Errata::RELOADED_PARTS)
            .union(Errata::LOOP_SPILLS)
            .union(Errata::SHARED_HEADERS)
            .union(Errata::ROUNDED_DOUBLES),
    },
    ProcessorData {
        name: "verde",
        elf_machine: 0x21,
        backend: Backend(1),
        encoding: Encoding::SouthernIslands,
        libclc_file: Some("tahiti-amdgcn-mesa-mesa3d.bc"),
        abilities: Abilities::MEMORY_OPS
            .union(Abilities::CALLS)
            .union(Abilities::FP64)
            .union(Abilities::FP16)
            .union(Abilities::FMA_F32)
            .union(Abilities::ATOMICS_64)
            .union(Abilities::RETURNING_GLOBAL_ATOMICS)
            .union(Abilities::SCRATCH_MEMORY)
            .union(Abilities::DYNAMIC_ALLOCA),
        gfx: 601,
        fast_fma: false,
        errata: Errata::MIN_MAX_CHAINS
            .union(Errata::NARROW_ATOMICS)
            .union(Errata::VARIABLE_ARRAYS)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::LAUNCH_SIZES)
            .union(Errata::UNSUPPLIED_REGISTERS)
            .union(Errata::LOCAL_POINTERS)
            .union(Errata::SHARED_ARRAYS)
            .union(Errata::FUNCTION_FIRST)
            .union(Errata::FIXED_STACK)
            .union(Errata::PADDED_REGISTERS)
            .union(Errata::WIDE_BIT_COUNTS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::MIN_MAX_ZEROS)
            .union(Errata::ZERO_MINUENDS)
            .union(Errata::SINGLE_BIT_LANES)
            .union(Errata::HOISTED_PHI_VALUES)
            .union(Errata::TEMPORAL_DIVERGENCE)
            .union(Errata::UNCHECKED_INDICES)
            .union(Errata::MERGED_CARRIES)
            .union(Errata::WIDE_LITERALS)
            .union(Errata::UNALIGNED_LOADS)
            .union(Errata::UNSAVED_REGISTERS)
            .union(Errata::IRREDUCIBLE_PHIS)
            .union(Errata::UNROUNDED_HALVES)
            .union(Errata::IDEMPOTENT_ATOMICS)
            .union(Errata::VECTOR_SIGN_MASKS)
            .union(Errata::DEAD_LANES)
            .union(Errata::NEGATIVE_OFFSETS)
            .union(Errata::RELOADED_PARTS)
            .union(Errata::LOOP_SPILLS)
            .union(Errata::SHARED_HEADERS)
            .union(Errata::ROUNDED_DOUBLES),
    },
    ProcessorData {
        name: "oland",
        elf_machine: 0x3a,
        backend: Backend(1),
        encoding: Encoding::SouthernIslands,
        libclc_file: Some("tahiti-amdgcn-mesa-mesa3d.bc"),
        abilities: Abilities::MEMORY_OPS
            .union(Abilities::CALLS)
            .union(Abilities::FP64)
            .union(Abilities::FP16)
            .union(Abilities::FMA_F32)
            .union(Abilities::ATOMICS_64)
            .union(Abilities::RETURNING_GLOBAL_ATOMICS)
            .union(Abilities::SCRATCH_MEMORY)
            .union(Abilities::DYNAMIC_ALLOCA),
        gfx: 602,
        fast_fma: false,
        errata: Errata::MIN_MAX_CHAINS
            .union(Errata::NARROW_ATOMICS)
            .union(Errata::VARIABLE_ARRAYS)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::LAUNCH_SIZES)
            .union(Errata::UNSUPPLIED_REGISTERS)
            .union(Errata::LOCAL_POINTERS)
            .union(Errata::SHARED_ARRAYS)
            .union(Errata::FUNCTION_FIRST)
            .union(Errata::FIXED_STACK)
            .union(Errata::PADDED_REGISTERS)
            .union(Errata::WIDE_BIT_COUNTS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::MIN_MAX_ZEROS)
            .union(Errata::ZERO_MINUENDS)
            .union(Errata::SINGLE_BIT_LANES)
            .union(Errata::HOISTED_PHI_VALUES)
            .union(Errata::TEMPORAL_DIVERGENCE)
            .union(Errata::UNCHECKED_INDICES)
            .union(Errata::MERGED_CARRIES)
            .union(Errata::WIDE_LITERALS)
            .union(Errata::UNALIGNED_LOADS)
            .union(Errata::UNSAVED_REGISTERS)
            .union(Errata::IRREDUCIBLE_PHIS)
            .union(Errata::UNROUNDED_HALVES)
            .union(Errata::IDEMPOTENT_ATOMICS)
            .union(Errata::VECTOR_SIGN_MASKS)
            .union(Errata::DEAD_LANES)
            .union(Errata::NEGATIVE_OFFSETS)
            .union(Errata::RELOADED_PARTS)
            .union(Errata::LOOP_SPILLS)
            .union(Errata::SHARED_HEADERS)
            .union(Errata::ROUNDED_DOUBLES),
    },
    ProcessorData {
        name: "hainan",
        elf_machine: 0x3a,
        backend: Backend(1),
        encoding: Encoding::SouthernIslands,
        libclc_file: Some("tahiti-amdgcn-mesa-mesa3d.bc"),
        abilities: Abilities::MEMORY_OPS
            .union(Abilities::CALLS)
            .union(Abilities::FP64)
            .union(Abilities::FP16)
            .union(Abilities::FMA_F32)
            .union(Abilities::ATOMICS_64)
            .union(Abilities::RETURNING_GLOBAL_ATOMICS)
            .union(Abilities::SCRATCH_MEMORY)
            .union(Abilities::DYNAMIC_ALLOCA),
        gfx: 602,
        fast_fma: false,
        errata: Errata::MIN_MAX_CHAINS
            .union(Errata::NARROW_ATOMICS)
            .union(Errata::VARIABLE_ARRAYS)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::LAUNCH_SIZES)
            .union(Errata::UNSUPPLIED_REGISTERS)
            .union(Errata::LOCAL_POINTERS)
            .union(Errata::SHARED_ARRAYS)
            .union(Errata::FUNCTION_FIRST)
            .union(Errata::FIXED_STACK)
            .union(Errata::PADDED_REGISTERS)
            .union(Errata::WIDE_BIT_COUNTS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::MIN_MAX_ZEROS)
            .union(Errata::ZERO_MINUENDS)
            .union(Errata::SINGLE_BIT_LANES)
            .union(Errata::HOISTED_PHI_VALUES)
            .union(Errata::TEMPORAL_DIVERGENCE)
            .union(Errata::UNCHECKED_INDICES)
            .union(Errata::MERGED_CARRIES)
            .union(Errata::WIDE_LITERALS)
            .union(Errata::UNALIGNED_LOADS)
            .union(Errata::UNSAVED_REGISTERS)
            .union(Errata::IRREDUCIBLE_PHIS)
            .union(Errata::UNROUNDED_HALVES)
            .union(Errata::IDEMPOTENT_ATOMICS)
            .union(Errata::VECTOR_SIGN_MASKS)
            .union(Errata::DEAD_LANES)
            .union(Errata::NEGATIVE_OFFSETS)
            .union(Errata::RELOADED_PARTS)
            .union(Errata::LOOP_SPILLS)
            .union(Errata::SHARED_HEADERS)
            .union(Errata::ROUNDED_DOUBLES),
    },
    ProcessorData {
        name: "kaveri",
        elf_machine: 0x22,
        backend: Backend(1),
        encoding: Encoding::SeaIslands,
        libclc_file: Some("tahiti-amdgcn-mesa-mesa3d.bc"),
        abilities: Abilities::MEMORY_OPS
            .union(Abilities::CALLS)
            .union(Abilities::FP64)
            .union(Abilities::FP16)
            .union(Abilities::FMA_F32)
            .union(Abilities::ATOMICS_64)
            .union(Abilities::RETURNING_GLOBAL_ATOMICS)
            .union(Abilities::SCRATCH_MEMORY)
            .union(Abilities::DYNAMIC_ALLOCA)
            .union(Abilities::FLAT_POINTERS),
        gfx: 700,
        fast_fma: false,
        errata: Errata::MIN_MAX_CHAINS
            .union(Errata::NARROW_ATOMICS)
            .union(Errata::VARIABLE_ARRAYS)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::LAUNCH_SIZES)
            .union(Errata::UNSUPPLIED_REGISTERS)
            .union(Errata::LOCAL_POINTERS)
            .union(Errata::SHARED_ARRAYS)
            .union(Errata::FUNCTION_FIRST)
            .union(Errata::FIXED_STACK)
            .union(Errata::PADDED_REGISTERS)
            .union(Errata::WIDE_BIT_COUNTS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::MIN_MAX_ZEROS)
            .union(Errata::ZERO_MINUENDS)
            .union(Errata::SINGLE_BIT_LANES)
            .union(Errata::HOISTED_PHI_VALUES)
            .union(Errata::TEMPORAL_DIVERGENCE)
            .union(Errata::UNCHECKED_INDICES)
            .union(Errata::MERGED_CARRIES)
            .union(Errata::WIDE_LITERALS)
            .union(Errata::UNALIGNED_LOADS)
            .union(Errata::UNSAVED_REGISTERS)
            .union(Errata::IRREDUCIBLE_PHIS)
            .union(Errata::UNROUNDED_HALVES)
            .union(Errata::IDEMPOTENT_ATOMICS)
            .union(Errata::VECTOR_SIGN_MASKS)
            .union(Errata::DEAD_LANES)
            .union(Errata::NEGATIVE_OFFSETS)
            .union(Errata::RELOADED_PARTS)
            .union(Errata::LOOP_SPILLS)
            .union(Errata::SHARED_HEADERS)
            .union(Errata::INFINITE_FRACTIONS),
    },
    ProcessorData {
        name: "hawaii",
        elf_machine: 0x23,
        backend: Backend(1),
        encoding: Encoding::SeaIslands,
        libclc_file: Some("tahiti-amdgcn-mesa-mesa3d.bc"),
        abilities: Abilities::MEMORY_OPS
            .union(Abilities::CALLS)
            .union(Abilities::FP64)
            .union(Abilities::FP16)
            .union(Abilities::FMA_F32)
            .union(Abilities::ATOMICS_64)
            .union(Abilities::RETURNING_GLOBAL_ATOMICS)
            .union(Abilities::SCRATCH_MEMORY)
            .union(Abilities::DYNAMIC_ALLOCA)
            .union(Abilities::FLAT_POINTERS),
        gfx: 701,
        fast_fma: true,
        errata: Errata::MIN_MAX_CHAINS
            .union(Errata::NARROW_ATOMICS)
            .union(Errata::VARIABLE_ARRAYS)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::LAUNCH_SIZES)
            .union(Errata::UNSUPPLIED_REGISTERS)
            .union(Errata::LOCAL_POINTERS)
            .union(Errata::SHARED_ARRAYS)
            .union(Errata::FUNCTION_FIRST)
            .union(Errata::FIXED_STACK)
            .union(Errata::PADDED_REGISTERS)
            .union(Errata::WIDE_BIT_COUNTS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::MIN_MAX_ZEROS)
            .union(Errata::ZERO_MINUENDS)
            .union(Errata::SINGLE_BIT_LANES)
            .union(Errata::HOISTED_PHI_VALUES)
            .union(Errata::TEMPORAL_DIVERGENCE)
            .union(Errata::UNCHECKED_INDICES)
            .union(Errata::MERGED_CARRIES)
            .union(Errata::WIDE_LITERALS)
            .union(Errata::UNALIGNED_LOADS)
            .union(Errata::UNSAVED_REGISTERS)
            .union(Errata::IRREDUCIBLE_PHIS)
            .union(Errata::UNROUNDED_HALVES)
            .union(Errata::IDEMPOTENT_ATOMICS)
            .union(Errata::VECTOR_SIGN_MASKS)
            .union(Errata::DEAD_LANES)
            .union(Errata::NEGATIVE_OFFSETS)
            .union(Errata::RELOADED_PARTS)
            .union(Errata::LOOP_SPILLS)
            .union(Errata::SHARED_HEADERS)
            .union(Errata::INFINITE_FRACTIONS),
    },
    ProcessorData {
        name: "kabini",
        elf_machine: 0x25,
        backend: Backend(1),
        encoding: Encoding::SeaIslands,
        libclc_file: Some("tahiti-amdgcn-mesa-mesa3d.bc"),
        abilities: Abilities::MEMORY_OPS
            .union(Abilities::CALLS)
            .union(Abilities::FP64)
            .union(Abilities::FP16)
            .union(Abilities::FMA_F32)
            .union(Abilities::ATOMICS_64)
            .union(Abilities::RETURNING_GLOBAL_ATOMICS)
            .union(Abilities::SCRATCH_MEMORY)
            .union(Abilities::DYNAMIC_ALLOCA)
            .union(Abilities::FLAT_POINTERS),
        gfx: 703,
        fast_fma: false,
        errata: Errata::MIN_MAX_CHAINS
            .union(Errata::NARROW_ATOMICS)
            .union(Errata::VARIABLE_ARRAYS)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::LAUNCH_SIZES)
            .union(Errata::UNSUPPLIED_REGISTERS)
            .union(Errata::LOCAL_POINTERS)
            .union(Errata::SHARED_ARRAYS)
            .union(Errata::FUNCTION_FIRST)
            .union(Errata::FIXED_STACK)
            .union(Errata::PADDED_REGISTERS)
            .union(Errata::WIDE_BIT_COUNTS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::MIN_MAX_ZEROS)
            .union(Errata::ZERO_MINUENDS)
            .union(Errata::SINGLE_BIT_LANES)
            .union(Errata::HOISTED_PHI_VALUES)
            .union(Errata::TEMPORAL_DIVERGENCE)
            .union(Errata::UNCHECKED_INDICES)
            .union(Errata::MERGED_CARRIES)
            .union(Errata::WIDE_LITERALS)
            .union(Errata::UNALIGNED_LOADS)
            .union(Errata::UNSAVED_REGISTERS)
            .union(Errata::IRREDUCIBLE_PHIS)
            .union(Errata::UNROUNDED_HALVES)
            .union(Errata::IDEMPOTENT_ATOMICS)
            .union(Errata::VECTOR_SIGN_MASKS)
            .union(Errata::DEAD_LANES)
            .union(Errata::NEGATIVE_OFFSETS)
            .union(Errata::RELOADED_PARTS)
            .union(Errata::LOOP_SPILLS)
            .union(Errata::SHARED_HEADERS)
            .union(Errata::INFINITE_FRACTIONS),
    },
    ProcessorData {
        name: "bonaire",
        elf_machine: 0x26,
        backend: Backend(1),
        encoding: Encoding::SeaIslands,
        libclc_file: Some("tahiti-amdgcn-mesa-mesa3d.bc"),
        abilities: Abilities::MEMORY_OPS
            .union(Abilities::CALLS)
            .union(Abilities::FP64)
            .union(Abilities::FP16)
            .union(Abilities::FMA_F32)
            .union(Abilities::ATOMICS_64)
            .union(Abilities::RETURNING_GLOBAL_ATOMICS)
            .union(Abilities::SCRATCH_MEMORY)
            .union(Abilities::DYNAMIC_ALLOCA)
            .union(Abilities::FLAT_POINTERS),
        gfx: 704,
        fast_fma: false,
        errata: Errata::MIN_MAX_CHAINS
            .union(Errata::NARROW_ATOMICS)
            .union(Errata::VARIABLE_ARRAYS)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::LAUNCH_SIZES)
            .union(Errata::UNSUPPLIED_REGISTERS)
            .union(Errata::LOCAL_POINTERS)
            .union(Errata::SHARED_ARRAYS)
            .union(Errata::FUNCTION_FIRST)
            .union(Errata::FIXED_STACK)
            .union(Errata::PADDED_REGISTERS)
            .union(Errata::WIDE_BIT_COUNTS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::MIN_MAX_ZEROS)
            .union(Errata::ZERO_MINUENDS)
            .union(Errata::SINGLE_BIT_LANES)
            .union(Errata::HOISTED_PHI_VALUES)
            .union(Errata::TEMPORAL_DIVERGENCE)
            .union(Errata::UNCHECKED_INDICES)
            .union(Errata::MERGED_CARRIES)
            .union(Errata::WIDE_LITERALS)
            .union(Errata::UNALIGNED_LOADS)
            .union(Errata::UNSAVED_REGISTERS)
            .union(Errata::IRREDUCIBLE_PHIS)
            .union(Errata::UNROUNDED_HALVES)
            .union(Errata::IDEMPOTENT_ATOMICS)
            .union(Errata::VECTOR_SIGN_MASKS)
            .union(Errata::DEAD_LANES)
            .union(Errata::NEGATIVE_OFFSETS)
            .union(Errata::RELOADED_PARTS)
            .union(Errata::LOOP_SPILLS)
            .union(Errata::SHARED_HEADERS)
            .union(Errata::INFINITE_FRACTIONS),
    },
    ProcessorData {
        name: "gfx702",
        elf_machine: 0x24,
        backend: Backend(1),
        encoding: Encoding::SeaIslands,
        libclc_file: Some("tahiti-amdgcn-mesa-mesa3d.bc"),
        abilities: Abilities::MEMORY_OPS
            .union(Abilities::CALLS)
            .union(Abilities::FP64)
            .union(Abilities::FP16)
            .union(Abilities::FMA_F32)
            .union(Abilities::ATOMICS_64)
            .union(Abilities::RETURNING_GLOBAL_ATOMICS)
            .union(Abilities::SCRATCH_MEMORY)
            .union(Abilities::DYNAMIC_ALLOCA)
            .union(Abilities::FLAT_POINTERS),
        gfx: 702,
        fast_fma: true,
        errata: Errata::MIN_MAX_CHAINS
            .union(Errata::NARROW_ATOMICS)
            .union(Errata::VARIABLE_ARRAYS)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::LAUNCH_SIZES)
            .union(Errata::UNSUPPLIED_REGISTERS)
            .union(Errata::LOCAL_POINTERS)
            .union(Errata::SHARED_ARRAYS)
            .union(Errata::FUNCTION_FIRST)
            .union(Errata::FIXED_STACK)
            .union(Errata::PADDED_REGISTERS)
            .union(Errata::WIDE_BIT_COUNTS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::MIN_MAX_ZEROS)
            .union(Errata::ZERO_MINUENDS)
            .union(Errata::SINGLE_BIT_LANES)
            .union(Errata::HOISTED_PHI_VALUES)
            .union(Errata::TEMPORAL_DIVERGENCE)
            .union(Errata::UNCHECKED_INDICES)
            .union(Errata::MERGED_CARRIES)
            .union(Errata::WIDE_LITERALS)
            .union(Errata::UNALIGNED_LOADS)
            .union(Errata::UNSAVED_REGISTERS)
            .union(Errata::IRREDUCIBLE_PHIS)
            .union(Errata::UNROUNDED_HALVES)
            .union(Errata::IDEMPOTENT_ATOMICS)
            .union(Errata::VECTOR_SIGN_MASKS)
            .union(Errata::DEAD_LANES)
            .union(Errata::NEGATIVE_OFFSETS)
            .union(Errata::RELOADED_PARTS)
            .union(Errata::LOOP_SPILLS)
            .union(Errata::SHARED_HEADERS)
            .union(Errata::INFINITE_FRACTIONS),
    },
    ProcessorData {
        name: "gfx705",
        elf_machine: 0x3b,
        backend: Backend(1),
        encoding: Encoding::SeaIslands,
        libclc_file: Some("tahiti-amdgcn-mesa-mesa3d.bc"),
        abilities: Abilities::MEMORY_OPS
            .union(Abilities::CALLS)
            .union(Abilities::FP64)
            .union(Abilities::FP16)
            .union(Abilities::FMA_F32)
            .union(Abilities::ATOMICS_64)
            .union(Abilities::RETURNING_GLOBAL_ATOMICS)
            .union(Abilities::SCRATCH_MEMORY)
            .union(Abilities::DYNAMIC_ALLOCA)
            .union(Abilities::FLAT_POINTERS),
        gfx: 705,
        fast_fma: false,
        errata: Errata::MIN_MAX_CHAINS
            .union(Errata::NARROW_ATOMICS)
            .union(Errata::VARIABLE_ARRAYS)
            .union(Errata::LOCAL_ARGUMENTS)
            .union(Errata::POINTER_TABLES)
            .union(Errata::LAUNCH_SIZES)
            .union(Errata::UNSUPPLIED_REGISTERS)
            .union(Errata::LOCAL_POINTERS)
            .union(Errata::SHARED_ARRAYS)
            .union(Errata::FUNCTION_FIRST)
            .union(Errata::FIXED_STACK)
            .union(Errata::PADDED_REGISTERS)
            .union(Errata::WIDE_BIT_COUNTS)
            .union(Errata::CHOSEN_BIT_COUNTS)
            .union(Errata::SHORT_DIVISIONS)
            .union(Errata::MIN_MAX_ZEROS)
            .union(Errata::ZERO_MINUENDS)
            .union(Errata::SINGLE_BIT_LANES)
            .union(Errata::HOISTED_PHI_VALUES)
            .union(Errata::TEMPORAL_DIVERGENCE)
            .union(Errata::UNCHECKED_INDICES)
            .union(Errata::MERGED_CARRIES)
            .union(Errata::WIDE_LITERALS)
            .union(Errata::UNALIGNED_LOADS)
            .union(Errata::UNSAVED_REGISTERS)
            .union(Errata::IRREDUCIBLE_PHIS)
            .union(Errata::UNROUNDED_HALVES)
            .union(Errata::IDEMPOTENT_ATOMICS)
            .union(Errata::VECTOR_SIGN_MASKS)
            .union(Errata::DEAD_LANES)
            .union(Errata::NEGATIVE_OFFSETS)
            .union(Errata::RELOADED_PARTS)
            .union(Errata::LOOP_SPILLS)
            .union(Errata::SHARED_HEADERS)
            .union(Errata::INFINITE_FRACTIONS),
    },
];
