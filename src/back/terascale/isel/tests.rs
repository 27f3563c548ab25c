//! Checks constant folding and the algebraic simplifications against the simulator, whose semantics
//! are written separately from them.

use cranelift_entity::EntityRef;
use fastrand::Rng;

use super::opcodes::OPCODES;
use super::*;
use crate::back::ir::Operand::Constant;
use crate::back::ir::error::CodegenError;
use crate::back::isel::Op::*;
use crate::back::isel::fold::{evaluate, low_bits};
use crate::back::passes::Instrumentation;
use crate::back::terascale::arrays::{ArrayLayout, ArraySizes};
use crate::back::terascale::compile::{RegisterBudget, compile};
use crate::back::terascale::ir::InstKind;
use crate::back::terascale::ir::parse::parse;
use crate::back::terascale::isel::memory::{GlobalPath, MemOperand, MemoryKind};
use crate::description::abi::{BoundBuffer, NdRange};
use crate::description::device::Chip;
use crate::description::generated::abi::GPRS;
use crate::engine::simulator::{Dispatch, Memory};

const CHIPS: [&str; 2] = ["cypress", "cayman"];
const GROUP_SIZE: u32 = 64;
#[rustfmt::skip]
const EDGE_VALUES: [u32; 16] = [
    0, 1, 2, 8, 16, 24, 31, 32, 33, 0xff, 0xffff, 0xff_ffff, 0x100_0000, SIGN - 1, SIGN, u32::MAX,
];

/// A kernel in which each work-item has a row of words: three inputs, and then its outputs.
struct RowKernel {
    chip: Chip,
    isel: Selector,
    row: MemOperand,
    row_words: usize,
    inputs: [Operand; 3],
    outputs: u32,
}

impl RowKernel {
    fn new(chip: &str, max_outputs: usize) -> RowKernel {
        let (chip, row_words) = (chip.parse().unwrap(), 3 + max_outputs);
        let mut isel = Selector::new(chip, &ArrayLayout::default(), GlobalPath::Cacheless);
        let (group, local) = (isel.group_id(0), isel.local_id(0));
        let first = TeraScale::emit(&mut isel, Mul, [group, GROUP_SIZE.into(), ZERO]);
        let id = TeraScale::emit(&mut isel, Add, [first, local, ZERO]);
        let base = TeraScale::emit(&mut isel, Mul, [id, Constant(4 * row_words as u32), ZERO]);
        let row = MemOperand::new(MemoryKind::Global, &base.into(), 4);
        let inputs = [0, 4, 8].map(|offset| isel.load(row.after(offset), 4).low());
        RowKernel {
            chip,
            isel,
            row,
            row_words,
            inputs,
            outputs: 0,
        }
    }

    /// Returns the index of the output.
    fn output(&mut self, value: Operand) -> usize {
        let mem = self.row.after(4 * (3 + self.outputs));
        self.isel.store(mem, &value.into()).unwrap();
        self.outputs += 1;
        self.outputs as usize - 1
    }

    /// Compiles and simulates it, and returns the outputs for each triple of inputs.
    fn run(self, inputs: &[[u32; 3]]) -> Vec<Vec<u32>> {
        const CODE: u64 = 1 << 20;
        const ROWS: u64 = 1 << 24;
        let (kernel, chip) = (self.isel.finish(), self.chip);
        let budget = RegisterBudget {
            wanted: 64,
            max: 64,
        };
        let arrays = ArraySizes {
            sizes: Vec::new(),
            is_mixed: false,
            inputs: 0,
        };
        let select = |_: &_| Ok::<_, CodegenError>(kernel.clone());
        let code = compile(
            chip,
            budget,
            &arrays,
            &mut Instrumentation::default(),
            select,
        )
        .unwrap();

        let row = |&[a, b, c]: &[u32; 3]| [a, b, c].into_iter().cycle().take(self.row_words);
        let rows = Vec::from_iter(inputs.iter().flat_map(row).flat_map(u32::to_le_bytes));
        let mut memory = Memory::new();
        memory.map_read_only("code", CODE, &code.bytes).unwrap();
        memory.map("rows", ROWS, &rows).unwrap();
        let range = NdRange::new(&[inputs.len() as u32], &[GROUP_SIZE]).unwrap();
        let mut dispatch = Dispatch::new("fold", chip, CODE, range)
            .register(GPRS.register.unwrap(), GPRS.set(0, code.registers));
        let bindings = chip.processor().abi().bindings().iter();
        for it in bindings.filter(|it| it.buffer() == BoundBuffer::GlobalPool) {
            dispatch = dispatch.bind(
                it.slot(),
                it.index(),
                ROWS..ROWS + rows.len() as u64,
                it.stride(),
            );
        }
        dispatch.run(&memory).unwrap();

        let bytes = memory.read(ROWS, rows.len()).unwrap();
        let words = Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it)));
        (words.chunks(self.row_words).map(|row| row[3..].to_vec())).collect()
    }
}

fn edge_value(rng: &mut Rng) -> u32 {
    rng.choice(EDGE_VALUES).unwrap()
}

/// Half are edge values, and the rest have a random width.
fn random_inputs(rng: &mut Rng, count: u32) -> Vec<[u32; 3]> {
    let mut word = |()| match rng.bool() {
        true => edge_value(rng),
        false => rng.u32(..) >> (rng.u32(..32) * rng.u32(..2)),
    };
    (0..count).map(|_| [(); 3].map(&mut word)).collect()
}

fn edge_triples() -> impl Iterator<Item = [u32; 3]> {
    let pairs = EDGE_VALUES
        .into_iter()
        .flat_map(|a| EDGE_VALUES.map(|b| [a, b]));
    pairs.flat_map(|[a, b]| EDGE_VALUES.map(|c| [a, b, c]))
}

/// Found by trial, so that a new rule is tested without being listed here.
fn folded_opcodes() -> Vec<Op> {
    let is_folded = |&op: &Op| edge_triples().any(|it| evaluate(op, it).is_some());
    OPCODES.iter().map(|it| it.0).filter(is_folded).collect()
}

#[test]
fn constant_folding_agrees_with_the_simulator() {
    let opcodes = folded_opcodes();
    assert!(opcodes.contains(&Shl) && opcodes.contains(&SBfe));
    let inputs = Vec::from_iter(edge_triples().chain(random_inputs(&mut Rng::with_seed(1), 4096)));
    for chip in CHIPS {
        let mut kernel = RowKernel::new(chip, opcodes.len());
        for &opcode in &opcodes {
            let result = TeraScale::emit(&mut kernel.isel, opcode, kernel.inputs);
            kernel.output(result);
        }
        for (&sources, outputs) in inputs.iter().zip(kernel.run(&inputs)) {
            for (&opcode, simulated) in opcodes.iter().zip(outputs) {
                let folded = evaluate(opcode, sources).unwrap_or(simulated);
                assert_eq!(folded, simulated, "{chip}: {opcode:?} of {sources:#x?}");
            }
        }
    }
}

#[test]
fn a_left_shift_past_31_is_left_to_the_chip() {
    let mut isel = RowKernel::new(CHIPS[0], 0).isel;
    assert_eq!(isel.op(Shl, [1.into(), 31.into()]), Constant(SIGN));
    for count in [32, 33, u32::MAX] {
        assert_eq!(isel.op(Shl, [1.into(), count.into()]).constant(), None);
    }
}

/// Builds each instruction twice, plainly and simplified. The two must have the same value, and it
/// must fit its known bits.
struct RuleChecker {
    kernel: RowKernel,
    /// A description of each instruction, its result, and the outputs of its two forms.
    checks: Vec<(String, Operand, [usize; 2])>,
}

impl RuleChecker {
    const MAX_INSTRUCTIONS: usize = 150;

    fn new(chip: &str) -> RuleChecker {
        RuleChecker {
            kernel: RowKernel::new(chip, 2 * Self::MAX_INSTRUCTIONS),
            checks: Vec::new(),
        }
    }

    /// Returns the result, and whether a rule applied.
    fn add(&mut self, opcode: Op, sources: [Operand; 3]) -> (Operand, bool) {
        assert!(self.checks.len() < Self::MAX_INSTRUCTIONS);
        let plain = TeraScale::emit(&mut self.kernel.isel, opcode, sources);
        let folded = self.kernel.isel.fold(opcode, &mut sources.clone());
        let result = folded.unwrap_or(plain);
        let outputs = [plain, result].map(|it| self.kernel.output(it));
        self.checks
            .push((format!("{opcode:?} {sources:?}"), result, outputs));
        (result, folded.is_some())
    }

    fn run(self, inputs: &[[u32; 3]]) {
        let isel = &self.kernel.isel;
        let known = Vec::from_iter(
            self.checks
                .iter()
                .map(|it| (isel.width(it.1), isel.is_mask(it.1))),
        );
        for (inputs, outputs) in inputs.iter().zip(self.kernel.run(inputs)) {
            for ((what, _, indices), &(width, is_mask)) in self.checks.iter().zip(&known) {
                let [plain, result] = indices.map(|it| outputs[it]);
                assert_eq!(result, plain, "{what}, for the inputs {inputs:x?}");
                let fits =
                    result & !low_bits(width) == 0 && (!is_mask || [0, !0].contains(&result));
                assert!(
                    fits,
                    "{what} is {result:#x}, which contradicts its known bits"
                );
            }
        }
    }
}

/// The rules that random chains seldom or never reach. `v0` to `v2` are the inputs, and each
/// instruction defines the next register. A rule must apply to the last.
#[rustfmt::skip]
const PATTERNS: &[&str] = &[
    "LSHL_INT 0, v0",
    "BFI_INT 0xffffffff, v0, v1",
    "CNDE_INT 0, v0, v1",
    "AND_INT v0, 31 | BIT_ALIGN_INT 0, v1, v3",
    "AND_INT v0, 127 | BFE_INT v3, 0, 8",
    "AND_INT v0, 255 | BFE_INT v3, 0, 8",
    "BFE_UINT v0, 24, 8 | BFE_INT v3, 0, 8",
    "XOR_INT v0, v1 | AND_INT v3, v2 | XOR_INT v4, v1",
    "SETE_INT v0, v1 | XOR_INT v3, 0xffffffff",
    "SETNE_INT v0, v1 | XOR_INT v3, 0xffffffff",
    "SETE_INT v0, 0 | CNDE_INT v3, v1, v2",
    "SETNE_INT v0, 0 | CNDE_INT v3, v1, v2",
    "SETGT_INT v0, v1 | AND_INT v3, 1 | SETNE_INT v4, 0",
    "SETGT_INT v0, v1 | AND_INT v3, 1 | BFE_INT v4, 0, 1",
    "SETGT_INT v0, v1 | AND_INT v3, 1 | CNDE_INT v4, v1, v2",
    "SETGT_INT v0, v1 | AND_INT v3, 1 | SETGT_UINT v1, v2 | AND_INT v5, 1 | XOR_INT v4, v6",
    "SETGT_INT v0, v1 | AND_INT v3, 1 | SETGT_UINT v1, v2 | AND_INT v5, 1 | CNDE_INT v4, v6, 1",
    "AND_INT v0, 255 | UINT_TO_FLT v3",
    "BFE_UINT v0, 8, 8 | INT_TO_FLT v3",
    "BFE_UINT v0, 16, 8 | UINT_TO_FLT v3",
    "LSHR_INT v0, 24 | INT_TO_FLT v3",
    "AND_INT v0, 31 | AND_INT v1, 31 | LSHL_INT 0xffffffff, v3 | XOR_INT v5, 0xffffffff | LSHL_INT v6, v4",
];

#[test]
fn simplified_patterns_agree_with_the_simulator() {
    let mut checker = RuleChecker::new(CHIPS[0]);
    for pattern in PATTERNS {
        let kernel = parse(&format!("block0:\n{}", pattern.replace('|', "\n")));
        let (mut values, mut has_applied) = (checker.kernel.inputs.to_vec(), false);
        for inst in kernel.blocks.values().flat_map(|it| &it.insts) {
            let InstKind::Alu(opcode) = inst.kind else {
                panic!("`{inst}` is never folded")
            };
            let (opcode, _) = *OPCODES.iter().find(|it| it.1 == opcode).unwrap();
            let mut sources = [ZERO; 3];
            for (source, input) in sources.iter_mut().zip(&inst.inputs) {
                *source = input
                    .operand
                    .vreg()
                    .map_or(input.operand, |it| values[it.index()]);
            }
            let result;
            (result, has_applied) = checker.add(opcode, sources);
            values.push(result);
        }
        assert!(has_applied, "no rule applies to {pattern}");
    }
    checker.run(&random_inputs(&mut Rng::with_seed(2), 2048));
}

#[test]
fn simplified_random_chains_agree_with_the_simulator() {
    let mut opcodes = folded_opcodes();
    opcodes.extend([IfZero, Bfi, UBfe, UMin, UMax, PopCount, UToF, SToF]);
    // Most rules begin with one of these.
    opcodes.extend([And, And, And, Xor, Xor, IfZero]);
    let mut simplified = 0;
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let mut checker = RuleChecker::new(CHIPS[seed as usize % 2]);
        let mut values = checker.kernel.inputs.to_vec();
        for _ in 0..RuleChecker::MAX_INSTRUCTIONS {
            let opcode = opcodes[rng.usize(..opcodes.len())];
            // Rules look for a recent result on the left, and for a constant on the right.
            let sources = [0, 1, 2].map(|index| match rng.u8(..8) + 3 * u8::from(index > 0) {
                _ if index >= opcode_of(opcode).row().sources().len() => ZERO,
                0 | 3 => values[rng.usize(..3)],
                1 | 2 | 4..=6 => values[values.len() - rng.usize(1..=3)],
                8 => Constant(rng.u32(..2)),
                _ => Constant(edge_value(rng)),
            });
            let (result, has_applied) = checker.add(opcode, sources);
            simplified += usize::from(has_applied);
            values.extend(result.vreg().map(Operand::VReg));
        }
        checker.run(&random_inputs(rng, GROUP_SIZE));
    }
    assert!(
        simplified > 500,
        "only {simplified} instructions were simplified"
    );
}
