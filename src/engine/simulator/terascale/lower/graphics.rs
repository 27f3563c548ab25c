//! The ALU instructions that only shaders have: interpolation, and the coordinates of a cube map.

use super::{ClauseLowering, GroupSources};
use crate::engine::simulator::terascale::arithmetic::CUBE;
use crate::engine::simulator::terascale::rows::LaneRow;
use crate::engine::simulator::terascale::unsupported::invalid;
use crate::isa::generated::terascale::{Opcode, SourceKind};
use crate::isa::terascale::group::{Group, Member};
use crate::isa::terascale::operand::AluSource;
use crate::runtime::Fault;

/// Whether its result comes from [`ClauseLowering::graphics`].
pub(super) fn is_graphics(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, Cube | InterpXy | InterpZw | InterpX | InterpZ)
        || matches!(opcode, InterpLoadP0 | InterpLoadP10 | InterpLoadP20)
}

impl ClauseLowering<'_> {
    /// Puts the results of such instructions into `results`.
    pub(super) fn graphics(
        &mut self,
        group: &Group,
        sources: &GroupSources,
        results: &mut [Option<LaneRow>; 5],
    ) -> Result<(), Fault> {
        for member in &group.members {
            if is_graphics(member.instruction.opcode()) {
                self.begin_instruction(member);
                results[usize::from(member.slot)] = Some(self.graphics_result(member, sources)?);
            }
        }
        Ok(())
    }

    fn graphics_result(
        &mut self,
        member: &Member,
        sources: &GroupSources,
    ) -> Result<LaneRow, Fault> {
        use Opcode::*;
        let (instruction, slot) = (&member.instruction, usize::from(member.slot));
        // The first slot of the pair that computes this slot's result.
        let pair = match (instruction.opcode(), slot) {
            // The first sources are z, z, x and y.
            (Cube, _) => return Ok(self.compute(CUBE[slot], &[2, 3, 0].map(|it| sources[it][0]))),
            (load @ (InterpLoadP0 | InterpLoadP10 | InterpLoadP20), _) => {
                let source = instruction.source(0);
                let [p0, p10, p20] = self.parameter(source, source.channel.into())?;
                return Ok(match load {
                    InterpLoadP0 => p0,
                    InterpLoadP10 => p10,
                    _ => p20,
                });
            }
            (InterpXy, 0 | 1) | (InterpZw, 2 | 3) => 2 * (slot % 2),
            (InterpX, 0) | (InterpZ, 2) => slot,
            _ => return Ok(LaneRow::UNDEFINED),
        };
        let [p0, p10, p20] = self.parameter(instruction.source(1), slot)?;
        let (j, i) = (sources[pair][0], sources[pair + 1][0]);
        let multiply_add = self.formula_of(MuladdIeee)?;
        let partial = self.compute(multiply_add, &[i, p10, p0]);
        Ok(self.compute(multiply_add, &[j, p20, partial]))
    }

    /// One channel of a parameter at the first corner, and its differences to the other two.
    fn parameter(&mut self, source: AluSource, channel: usize) -> Result<[LaneRow; 3], Fault> {
        if source.kind() != Some(SourceKind::Parameter) {
            return Err(invalid("it interpolates something that is no parameter"));
        }
        let number = source.index();
        let corners = (self.setup.shader).and_then(|it| it.draw.parameters.get(&number));
        let corners = corners.ok_or_else(|| Fault::Unbound(format!("parameter {number}")))?;
        let [p0, p1, p2] = corners.map(|corner| corner[channel]);
        Ok([p0, p1 - p0, p2 - p0].map(|value| self.constant_row(value.to_bits())))
    }
}
