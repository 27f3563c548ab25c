//! Checks code against the rules that docs/instructions.md lists for GCN.

mod timing;

use alloc::vec::Vec;

use crate::description::device::Encoding;
use crate::isa::finding::{Findings, StatedResources};
use crate::isa::gcn::form::{FieldRole, Flow, GENERATIONS};
use crate::isa::gcn::instruction::{DecodeError, Instruction};
use crate::isa::gcn::listing::WordSet;
use crate::isa::gcn::operand::Operand;

/// Follows every path from the start, so that data which the code jumps over is left alone.
struct Walk<'a> {
    encoding: Encoding,
    code: &'a [u8],
    stated: &'a StatedResources,
    findings: &'a mut Findings,
    pending: Vec<usize>,
    reached: WordSet,
    /// The second words of instructions.
    inner_words: WordSet,
    /// The offset and target of each jump that stays within the code.
    jumps: Vec<(usize, usize)>,
    has_indirect_jump: bool,
    has_exit: bool,
    /// The instruction that falls off the end of the code.
    runs_off: Option<usize>,
    /// One more than the highest SGPR, and where that is first named.
    scalars_used: (u32, usize),
    /// How many SGPRs at the top of a wave's allocation hold the special registers that are used.
    scalars_reserved: u32,
}

pub(crate) fn verify(
    encoding: Encoding,
    code: &[u8],
    stated: &StatedResources,
    findings: &mut Findings,
) {
    let mut walk = Walk {
        encoding,
        code,
        stated,
        findings,
        pending: Vec::from([0]),
        reached: WordSet::new(code),
        inner_words: WordSet::new(code),
        jumps: Vec::new(),
        has_indirect_jump: false,
        has_exit: false,
        runs_off: None,
        scalars_used: (0, 0),
        scalars_reserved: 0,
    };
    walk.follow_pending();
    // Such a jump may go anywhere, so all the rest is code too.
    if walk.has_indirect_jump {
        for offset in (0..code.len()).step_by(4) {
            if !walk.inner_words.contains(offset) {
                walk.pending.push(offset);
                walk.follow_pending();
            }
        }
    }
    if !stated.skips_timing {
        timing::check(encoding, code, &walk.reached, walk.findings);
    }
    walk.finish();
}

impl Walk<'_> {
    fn follow_pending(&mut self) {
        while let Some(mut offset) = self.pending.pop() {
            while offset < self.code.len()
                && !self.reached.contains(offset)
                && !self.inner_words.contains(offset)
            {
                self.reached.insert(offset);
                let Some(next) = self.step(offset) else { break };
                offset = next;
            }
        }
    }

    /// Checks an instruction, and returns the offset of the next if control can get there.
    fn step(&mut self, offset: usize) -> Option<usize> {
        let instruction = match Instruction::decode(self.encoding, &self.code[offset..]) {
            Ok(instruction) => instruction,
            Err(error) => match self.report_undecoded(offset, error) {
                Some(of_another_chip) => of_another_chip,
                None => return Some(offset + 4),
            },
        };
        let next = offset + instruction.size();
        if instruction.size() > 4 {
            self.inner_words.insert(offset + 4);
        }
        self.check_registers(offset, &instruction);
        self.check_scalar_sources(offset, &instruction);
        self.check_target(offset, &instruction);
        let flow = instruction.form.flow;
        self.has_indirect_jump |= flow == Flow::Indirect;
        self.has_exit |= matches!(flow, Flow::End | Flow::Indirect);
        if flow == Flow::Next && next == self.code.len() {
            self.runs_off = Some(offset);
        }
        flow.falls_through().then_some(next)
    }

    /// Returns the instruction that the bytes are on another generation, if any.
    fn report_undecoded(&mut self, offset: usize, error: DecodeError) -> Option<Instruction> {
        let bytes = &self.code[offset..];
        let mut readings = GENERATIONS.iter().map(|it| Instruction::decode(*it, bytes));
        let foreign = readings.find_map(Result::ok);
        if let Some(foreign) = foreign {
            let (theirs, ours) = (foreign.encoding(), self.encoding);
            let message = format_args!("`{foreign}` is of {theirs}, and this chip is of {ours}");
            self.findings.report(offset, "missing-instruction", message);
        } else {
            // It may have been the exit, and one finding for it is enough.
            self.has_exit = true;
            self.findings.report(offset, "unknown-instruction", error);
        }
        foreign
    }

    fn check_registers(&mut self, offset: usize, instruction: &Instruction) {
        let mut vectors_used = 0;
        for operand in instruction.operands() {
            let end = |first, count| u32::from(first) + u32::from(count);
            match operand {
                Operand::Vector { first, count } => {
                    vectors_used = vectors_used.max(end(first, count));
                }
                Operand::Scalar { first, count } if end(first, count) > self.scalars_used.0 => {
                    self.scalars_used = (end(first, count), offset);
                }
                Operand::Special(special) => {
                    self.scalars_reserved =
                        self.scalars_reserved.max(special.data().reserves.into());
                }
                _ => {}
            }
        }
        if let Some(stated) = self.stated.registers.filter(|it| vectors_used > *it) {
            let highest = vectors_used - 1;
            let message = format_args!(
                "`{instruction}` uses v{highest}, and the header asks for {stated} VGPRs"
            );
            self.findings.report(offset, "registers", message);
        }
    }

    fn check_scalar_sources(&mut self, offset: usize, instruction: &Instruction) {
        let counted = instruction
            .scalar_sources()
            .filter(|it| it.0 != FieldRole::Lane);
        let mut codes = counted.map(|(_, source)| source.code);
        if instruction.form.layout().format().one_scalar
            && let Some(first) = codes.next()
            && codes.any(|code| code != first)
        {
            let message = format_args!(
                "`{instruction}` reads two scalar values, and a vector instruction can read one"
            );
            self.findings.report(offset, "scalar-sources", message);
        }
    }

    /// The very end is a valid target: LLVM jumps there on unreachable paths.
    fn check_target(&mut self, offset: usize, instruction: &Instruction) {
        let Some(target) = instruction.target(offset) else {
            return;
        };
        match usize::try_from(target) {
            Ok(target) if target <= self.code.len() => {
                self.jumps.push((offset, target));
                self.pending.push(target);
            }
            _ => {
                // Its true target may have led to the exit.
                self.has_exit = true;
                let size = self.code.len();
                let message = format_args!("`{instruction}` jumps out of the {size} bytes of code");
                self.findings.report(offset, "jump-target", message);
            }
        }
    }

    fn finish(self) {
        for (offset, target) in self.jumps {
            if self.inner_words.contains(target) {
                let message = format_args!("it jumps to {target:#x}, inside an instruction");
                self.findings.report(offset, "jump-target", message);
            }
        }
        // Drivers join shaders from parts, of which only the last has an exit.
        let is_kernel = self.stated.registers.is_some() && !self.stated.is_shader;
        if let Some(offset) = self.runs_off.filter(|_| is_kernel && !self.has_exit) {
            let message = "the code ends here, and no path through it has an `s_endpgm`";
            self.findings.report(offset, "program-end", message);
        }
        let ((used, offset), reserved) = (self.scalars_used, self.scalars_reserved);
        if let Some(stated) = self.stated.scalar_registers
            && used + reserved > stated
        {
            let message = format_args!(
                "the code needs {used} SGPRs and {reserved} more for special registers, and the \
                 header asks for {stated}"
            );
            self.findings.report(offset, "scalar-registers", message);
        }
    }
}
