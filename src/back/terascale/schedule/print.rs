//! Scheduled and allocated code as text. Braces enclose a bundle or a fetch clause.

use std::fmt::{self, Display, Formatter};

use super::{ScheduledItem, ScheduledKernel};
use crate::back::ir::print::{comma_separated, terminator};
use crate::back::terascale::bundle::MachineOperand;

impl Display for MachineOperand {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            MachineOperand::Register(preg) => write!(f, "{preg}"),
            MachineOperand::Indexed(first) => write!(f, "{first}[AR]"),
            MachineOperand::Queue => f.write_str("queue"),
            MachineOperand::Fixed(operand) => write!(f, "{operand}"),
        }
    }
}

impl Display for ScheduledItem {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let lines = match self {
            ScheduledItem::Control(instruction, _) => return write!(f, "{instruction}"),
            ScheduledItem::Fetches(all) => Vec::from_iter(all.iter().map(|it| it.0.to_string())),
            ScheduledItem::Bundle(bundle) => {
                let literals = Some(&bundle.literals).filter(|it| !it.is_empty());
                let literals = literals.map(|it| format!("literals {}", comma_separated(it)));
                (bundle.members().map(|it| it.0.to_string()).chain(literals)).collect()
            }
        };
        write!(f, "{{ {} }}", lines.join("\n      "))
    }
}

impl Display for ScheduledKernel {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "registers {}", self.used.count())?;
        for (id, block) in &self.blocks {
            writeln!(f, "{id}:")?;
            (block.items.iter()).try_for_each(|item| writeln!(f, "    {item}"))?;
            let targets = Vec::from_iter(block.edges.iter().map(|it| it.to.to_string()));
            writeln!(f, "    {}", terminator(block.test, &targets))?;
            for edge in &block.edges {
                for copy in &edge.copies {
                    let operands = copy
                        .result
                        .into_iter()
                        .chain(copy.sources.iter().map(|it| it.0));
                    let (name, operands) = (copy.opcode.row().name(), comma_separated(operands));
                    writeln!(f, "      to {}: {name} {operands}", edge.to)?;
                }
            }
        }
        Ok(())
    }
}
